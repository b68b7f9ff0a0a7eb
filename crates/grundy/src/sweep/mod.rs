//! One analysis over a whole family of games.
//!
//! ```
//! use grundy::Budget;
//! use grundy::sweep::{Family, Request, Results, Subject};
//!
//! let subsets = vec![("S".into(), "1..4".into())];
//! let family = Family::new(Request { subsets, ..Request::new(Subject::Word("subtraction".into())) })?;
//! let budget = Budget::default();
//! let mut results = Results::new(&family, &budget);
//! family.run(&results.pending(), &budget, |index, row| results.add(index, row).map(drop))?;
//! assert_eq!(results.summary(&family).proved, 15);
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! The games of a family are numbered, so any part of it can run elsewhere: see [`Family::request`].

mod analysis;
mod family;
mod journal;
mod pool;
mod request;
mod results;
mod resume;
mod row;
mod settings;
mod summary;

pub use family::Family;
pub use request::{Analysis, Request, Subject};
pub use results::Results;
pub use row::{Formula, Row, Standing};
pub use summary::{Group, Summary, Unsolved};
