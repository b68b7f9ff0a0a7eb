//! Puts a formula to work at sizes that no table reaches: winning moves, strategies and counts.
//!
//! ```
//! use grundy_infer::apply::{Claim, Claims, solve};
//! use grundy_base::{Budget, Status};
//! use grundy_lang::{Formula, Rules, State, Type, Value};
//!
//! let rules = Rules::from_text("state n  move n - k for k in 1..n")?;
//! let formula = Formula::from_text(&rules, "n", Type::Int)?;
//! let claims = Claims { p: None, sg: Some(Claim { formula, status: Status::Proved, checked: None }), winning: None };
//! let sum = [10u64.pow(18), 7].map(|heap| State(vec![Value::from(heap)]));
//! let solution = solve(&rules, &claims, &sum, 100, &Budget::default())?;
//! assert_eq!(solution.winning_moves[0].to, [State(vec![Value::from(7)])]);
//! assert!(solution.winning_moves_complete);
//! # Ok::<(), grundy_base::Error>(())
//! ```
//!
//! The public modules are the parts that the writer of programs shares.

mod atoms;
mod bounds;
mod branch;
mod claim;
mod columns;
mod count;
mod estimate;
mod exact;
pub mod game;
mod search;
mod solution;
pub mod strategy;
mod terms;

pub use claim::{Claim, Claims};
pub use count::count;
pub use solution::solve;
pub use strategy::how_to_win;
