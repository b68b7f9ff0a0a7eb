//! Tuned games on boards and graphs, behind one interface: Cram, Chomp, Node and Arc Kayles, Hackenbush, geography.
//!
//! ```
//! use grundy_base::{Budget, Outcome};
//! use grundy_games::boards::{Entry, Query};
//!
//! let budget = Budget::default();
//! let cram = Entry::named("cram").unwrap().open(&[], Default::default(), &budget)?;
//! let solution = cram.solve(&[cram.position("3,6")?], Query::default(), &budget)?;
//! assert_eq!((solution.outcome, solution.value), (Outcome::N, Some(4)));
//! println!("{}", solution.winning_moves[0].picture.as_ref().unwrap());
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod bits;
mod board;
mod catalogue;
mod chomp;
mod cram;
mod geography;
mod hackenbush;
mod kayles;
mod matching;
mod named;
mod network;
mod rectangle;
mod rules;
mod solve;

pub use board::{Board, Move, Position, Query, Solution, Table, TableEntry};
pub use catalogue::{Entry, Param};
pub use named::named_graph;
