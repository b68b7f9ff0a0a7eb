//! Guesses formulas for who wins a game and for its values, and tests them far beyond the table they were fitted on.
//!
//! A guess is never more than conjectured: proving it is the next stage's job.
//!
//! ```
//! use grundy_infer::find::{Request, find};
//!
//! let rules = grundy_lang::Rules::from_text("param m = 2 where m >= 1  state n  move n - k for k in 1..m")?;
//! let request = Request { any: vec!["m".into()], ..Request::default() };
//! let report = find(&rules, &request, &grundy_base::Budget::default())?;
//! assert_eq!(report.sg.expect("Bash's game has a formula").formula.text(), "n % (m + 1)");
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod clues;
mod data;
mod expr;
mod game;
mod parallel;
mod report;
mod rows;
mod search;

pub use clues::{Clues, Prefix};
pub use data::{Data, find_in_data};
pub use game::{DEFAULT_EFFORT, Refutation, Request, find};
pub use grundy_read::tables::Layout;
pub use report::{Checked, Guess, Report};
