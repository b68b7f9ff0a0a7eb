//! Names for the target program, which stay clear of its keywords, its macros and each other.

use crate::dialect::Dialect;

/// Keywords of C++, Python and Rust, and the lower-case macros and built-ins that a variable could hide.
const RESERVED: &str = "abstract alignas alignof and and_eq as asm assert async auto await become bitand bitor bool box \
    break case catch char char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue crate decltype def default del delete do double dyn dynamic_cast elif else \
    enum errno except explicit export extern false final finally float fn for friend from gen global goto i386 if impl \
    import in inline int is lambda let linux long loop macro main match mod move mut mutable namespace new noexcept \
    nonlocal not not_eq nullptr offsetof operator or or_eq override pass priv private protected pub public raise ref \
    register reinterpret_cast requires return run sched_priority self short signed sizeof static static_assert \
    static_cast std stderr stdin stdout struct super switch template this thread_local throw trait true try type \
    typedef typeid typename typeof union unix unsafe unsigned unsized use using virtual void volatile wchar_t where \
    while with xor xor_eq yield";

/// The names in use: those of the whole program, then those of each open block.
#[derive(Default)]
pub struct Names {
    taken: Vec<String>,
}

/// The name in lower-case ASCII, without stray underscores; `v` if nothing is left of it.
pub fn plain(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("v{name}")
    }
}

impl Names {
    /// A free name, as like `wanted` as may be.
    pub fn fresh(&mut self, wanted: &str, dialect: &Dialect) -> String {
        let is_free = |name: &String| {
            !self.taken.contains(name)
                && !RESERVED.split(' ').any(|word| word == name)
                && !dialect.needs_name(name)
        };
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let name = [wanted.to_string()]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .expect("some number is free");
        self.taken.push(name.clone());
        name
    }

    /// A mark to [`release`](Self::release) back to.
    pub fn mark(&self) -> usize {
        self.taken.len()
    }

    /// Frees the names that were taken since `mark`.
    pub fn release(&mut self, mark: usize) {
        self.taken.truncate(mark);
    }
}
