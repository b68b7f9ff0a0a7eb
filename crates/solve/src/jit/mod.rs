//! Compiles rules to machine code with Cranelift.
//!
//! Compiled code works on 64-bit words and never reports an error itself. Wherever it cannot be sure of the exact
//! result (overflow, a bad index, deep recursion) it gives up, and the interpreter redoes that one position.
//!
//! A list, a string or a stored tuple is the address of its length, which its items follow. Such blocks are never
//! changed once built, and live in an arena that is emptied for each position.

#![allow(
    unsafe_code,
    reason = "compiled code is called through pointers, and calls back with raw words"
)]

mod arithmetic;
mod bounds;
mod builtins;
mod code;
mod compiler;
mod expr;
mod list_keys;
mod loops;
mod machine;
mod moves;
mod repeats;
mod runtime;
mod writer;

pub(crate) use machine::{CompiledMoves, Sweeper};

/// What compiled code and its helpers return when they give up. A true result of this value is redone needlessly.
const GAVE_UP: i64 = i64::MIN;
