//! What a game is, and nimber search for any: implement [`Game`], and ask a [`Solver`].
//!
//! ```
//! use grundy_base::{Budget, Result};
//! use grundy_games::search::{Game, Options, Solver};
//!
//! /// Knock down one pin of a row, or two that stand together.
//! struct Kayles;
//!
//! impl Game for Kayles {
//!     type Position = u32;
//!
//!     fn options(&self, &pins: &u32, options: &mut Options<u32>) -> Result<()> {
//!         for rest in (1..=2).filter_map(|down| pins.checked_sub(down)) {
//!             (0..=rest / 2).for_each(|left| options.push_sum([left, rest - left]));
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let solver = Solver::new(&Kayles, &Budget::default());
//! assert_eq!(solver.value(&[27])?, 8);
//! assert_eq!(solver.winning_moves(&[3, 2], 1).moves[0].to, [0, 2]);
//! # Ok::<(), grundy_base::Error>(())
//! ```
//!
//! The search solves components apart, and asks "is the value k?" instead of taking a full mex, after Lemoine and
//! Viennot, *Nimbers are inevitable*, and Beling and Rogalski, *On pruning search trees of impartial games*.

mod engine;
mod game;
mod known;
mod misere;
mod solver;
mod table;

pub(crate) use engine::Engine;
pub use game::{Game, Options};
pub(crate) use misere::Misere;
pub use solver::{Move, Solver, WinningMoves};
