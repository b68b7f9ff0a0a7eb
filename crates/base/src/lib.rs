//! What every stage of Grundy shares: errors, messages, limits and verdicts.

mod budget;
mod error;
mod file;
mod machine;
mod message;
mod source;
mod translation;
mod verdict;

pub use budget::{Budget, Cancel, Progress, Reservation, format_bytes};
pub use error::{Error, ErrorKind, Result};
pub use file::replace_file;
pub use machine::resident_memory;
pub use message::{Argument, Locale, Message, ToArgument};
pub use source::{Source, Span, decode};
pub use translation::translate;
pub use verdict::{Basis, Outcome, Status};
