//! The sizes past which rules are refused. The manual lists them.

/// Bytes in a rule file or a formula.
pub const SOURCE_BYTES: u64 = 16 << 20;
/// The height of an expression, counting each clause. Every stage recurses over expressions.
pub const NESTING: u32 = 500;
/// Expressions in all, once each def is copied for the types it is called with.
pub const EXPRESSIONS: usize = 4_000_000;
/// Calls of defs in progress at once.
pub const RECURSION: u32 = 200_000;
/// Items in a list, counting those of the lists directly in it.
pub const LIST_ITEMS: usize = 1 << 25;
/// Bits in an integer.
pub const INTEGER_BITS: u64 = 1 << 18;
/// Fields of a `symmetric` state, whose orderings are all tried.
pub const SYMMETRIC_FIELDS: usize = 8;
