//! What every stage of Grundy shares: errors, messages, limits, integers and verdicts.

mod budget;
mod error;
mod file;
mod int;
mod machine;
mod message;
mod meter;
mod recover;
mod solution;
mod source;
mod translation;
mod verdict;

pub use budget::{Budget, Cancel, Progress, Reservation, format_bytes};
pub use error::{Error, ErrorKind, Result};
pub use file::replace_file;
pub use int::Int;
pub use machine::{is_stack_short, on_new_stack, resident_memory, with_large_stack, with_stack};
pub use message::{Argument, Locale, Message, ToArgument};
pub use meter::Meter;
pub use recover::{unless_failed, within_limits, within_reach};
pub use solution::{Solution, WinningMove};
pub use source::{Source, Span, decode};
pub use translation::translate;
pub use verdict::{Basis, Outcome, Status};
/// The clock: that of `std`, or in a browser the page's.
pub use web_time::Instant;
