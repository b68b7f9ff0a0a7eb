//! Misère play, in which whoever moves last loses: canonical forms, genus symbols, quotients and sums.
//!
//! It works on a [`Numbered`] game, such as a heap code. Every answer is exact, and none is a conjecture.
//!
//! ```
//! use grundy_base::{Budget, Outcome};
//! use grundy_games::heaps::Code;
//! use grundy_games::misere::{QuotientOptions, quotient, solve, table};
//!
//! let (kayles, budget) = (Code::parse("0.77")?, Budget::default());
//! assert_eq!(table(&kayles, 5, &budget)?.rows[5].genus.to_string(), "4^146");
//! assert_eq!(quotient(&kayles, QuotientOptions::default(), &budget)?.order, 40);
//! assert_eq!(solve(&kayles, &[1_000_000_007; 2], 10, &budget)?.outcome, Outcome::P);
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod bits;
mod engines;
mod forms;
mod genus;
mod interner;
mod moves;
mod notation;
mod numbered;
mod quotient;
mod race;
mod sequence;
mod solve;
mod strategy;
mod table;
mod tame;
mod tree;

pub use genus::{Class, Genus};
pub use notation::{CanonicalForm, CanonicalForms, canonical_forms};
pub use numbered::Numbered;
pub use quotient::{Generator, Quotient, QuotientOptions, Relation, quotient};
pub use solve::{engine, solve};
pub use strategy::{Strategy, Tables, strategy};
pub use table::{Row, Table, table};
pub use tame::{Tameness, tameness};
