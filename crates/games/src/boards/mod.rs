//! Games on boards and graphs that have solvers of their own: Cram, Chomp, Node and Arc Kayles, Hackenbush, geography.
//!
//! ```
//! use grundy_base::{Budget, Outcome};
//! use grundy_games::boards::{Board, Cram, Query, solve};
//!
//! let query = Query { misere: false, max_moves: 1 };
//! let solution = solve(&Cram, &[Cram.parse("3,6")?], query, &Budget::default())?;
//! assert_eq!((solution.outcome, solution.value), (Outcome::N, Some(4.into())));
//! println!("{}", solution.winning_moves[0].picture.as_ref().unwrap());
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod bits;
mod board;
mod chomp;
mod cram;
mod geography;
mod hackenbush;
mod judge;
mod kayles;
mod matching;
mod named;
mod network;
mod rectangle;
mod solve;

pub use board::Board;
pub use chomp::Chomp;
pub use cram::Cram;
pub use geography::Geography;
pub use hackenbush::Hackenbush;
pub use kayles::{Kayles, Variant};
pub use named::named_graph;
pub use network::Network;
pub use solve::{Query, engine, solve};
