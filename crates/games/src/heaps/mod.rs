//! Octal and other take-and-break games: codes, fast kernels and proved periods.
//!
//! ```
//! use grundy_base::Budget;
//!
//! let kayles = "0.77".parse()?;
//! let sequence = grundy_games::heaps::sequence(&kayles, 1_000_000_000_000, &Budget::default());
//! assert_eq!(sequence.period().map(|period| (period.preperiod, period.period)), Some((71, 12)));
//! assert_eq!(sequence.value(1_000_000_000_000), Some(1));
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod audit;
mod checkpoint;
mod code;
mod finding;
mod kernel;
mod moves;
mod period;
mod run;
mod sequence;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod theorems;
mod values;

pub use crate::period::Period;
pub use code::{Code, Digit, HeapMove, Restriction};
pub use moves::Moves;
pub use period::{PeriodOptions, PeriodReport, period};
pub use sequence::{Sequence, sequence, table, values};
pub use summary::{Summary, summary};
pub use tally::{SparseSpace, Statistics};
pub use theorems::Theorem;
pub use values::{Cells, Values};
