//! The rule language: text becomes a typed [`tree`], and the [`Interpreter`] says exactly what it means.
//!
//! Later stages make trees with [`build`], bound their values with [`interval`], and show them with [`print`](mod@print).
//!
//! ```
//! use grundy_lang::{Formula, Interpreter, Rules, Type, Value};
//!
//! let rules = Rules::from_text("param m = 2  state n  move n - k for k in 1..m")?;
//! let rules = rules.with_params(&[("m", Value::from(3))])?;
//! let budget = grundy_base::Budget::default();
//! let mut interpreter = Interpreter::new(&rules, &budget);
//!
//! let seven = interpreter.opening(&[Value::from(7)])?.expect("7 is a position");
//! assert_eq!(interpreter.options(&seven)?.len(), 3);
//! let formula = Formula::from_text(&rules, "n % (m + 1)", Type::Int)?;
//! assert_eq!(interpreter.formula(&formula, &[Value::from(7)])?, Value::from(3));
//! # Ok::<(), grundy_base::Error>(())
//! ```

pub mod arith;
pub mod build;
mod builtin;
mod check;
pub mod choices;
mod formula;
mod interpret;
pub mod interval;
pub mod limits;
mod parse;
pub mod print;
mod ranges;
mod rules;
mod suggest;
pub mod tree;
mod types;
mod value;
mod visit;

pub use builtin::Builtin;
pub use formula::{Formula, constants};
pub use grundy_base::Int;
pub use interpret::{Interpreter, Move, WORK_PER_STEP};
pub use rules::Rules;
pub use suggest::closest;
pub use types::{Kind, Type};
pub use value::{State, Value};
