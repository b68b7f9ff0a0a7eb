//! The tests of this crate, a module for each of its own.

mod graphs;
mod misere;
mod search;
