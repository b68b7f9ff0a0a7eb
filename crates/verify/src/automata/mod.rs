//! Decides first-order arithmetic with finite automata, in base k and Zeckendorf numeration.
//!
//! State a question with [`Term`]s and [`Formula`]s over natural variables, and ask a [`Solver`] for its solutions.
//! Sums, order, constant moduli and the digit operations of the chosen [`Numeration`] are decided exactly. Any other
//! function is *opaque*: it may take every value that a fixed stock of true facts allows, so the solver may then
//! find too many solutions, but never too few. Hence a formula without solutions is certainly unsatisfiable.
//!
//! ```
//! use grundy_verify::automata::{Formula, Solver, Term, Theory};
//!
//! // Which is the least amount that coins of 3 and 5 cannot pay, from 5 up?
//! let [n, x, y] = [0, 1, 2].map(Term::variable);
//! let paid = Formula::exists([1, 2], n.equals(x * 3 + y * 5));
//! let mut solver = Solver::new(Theory::default(), &Default::default(), 10_000);
//! let found = solver.solve(&(n.at_least(5) & !paid))?;
//! assert_eq!(found.example().unwrap().get(0), 7.into());
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod decide;
mod dfa;
mod logic;
mod machine;
mod numeration;

pub use decide::{Example, Lemma, Solutions, Solver, Theory};
pub use logic::{
    Bitwise, Combine, Fold, Formula, Function, Graph, List, Point, Set, Term, Variable,
};
pub use machine::Machine;
pub use numeration::Numeration;
