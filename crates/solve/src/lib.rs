//! Values and outcomes of games in the rule language.
//!
//! A plain reference solver defines the truth. Each faster [`Engine`] looks at the structure of the rules, and accepts
//! the game or declines it. None recurses on the machine stack. What they compute of a position is an [`Evaluation`].
//!
//! With the feature `jit`, rules are compiled to machine code. Without it the interpreter does their work.
//!
//! ```
//! use grundy_solve::{Cell, Domain, Range, Solver, Want};
//!
//! let rules = grundy_lang::Rules::from_text("state n  move n - k for k in [1, 3, 4]")?;
//! let budget = grundy_base::Budget::default();
//! let table = Solver::new(&rules, &budget).table(&Domain(vec![Range::Numbers(0..=6)]), Want::Values)?;
//! assert_eq!(table.cell(6), Cell::Value(2));
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod axis;
mod cell;
mod domain;
mod engine;
mod evaluation;
mod expand;
mod faults;
mod grid;
#[cfg_attr(not(feature = "jit"), path = "no_jit.rs")]
mod jit;
mod key;
mod loopy;
mod memo;
mod metered;
mod options;
mod packed;
mod reachable;
mod reference;
mod searched;
mod solver;
mod structure;
mod sums;
mod survey;
mod table;

pub use axis::{Axis, AxisValues};
pub use cell::Cell;
pub use domain::{Domain, Range};
pub use engine::Engine;
pub use evaluation::{Evaluation, Outcomes, Values, Worth};
pub use loopy::Loopy;
pub use solver::Solver;
pub use structure::heap_code;
pub use survey::{Survey, survey};
pub use table::{Table, Want};
