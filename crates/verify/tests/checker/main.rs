//! The checker against the interpreter.

mod automata;
mod format;
mod periods;
mod translation;

/// How many times over the random tests run: once, or as `GRUNDY_ROUNDS` says.
fn rounds() -> u64 {
    std::env::var("GRUNDY_ROUNDS")
        .ok()
        .and_then(|rounds| rounds.parse().ok())
        .unwrap_or(1)
}
