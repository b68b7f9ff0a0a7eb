//! Solvers for the kinds of game that need no rule language: heap codes, boards, graphs, and misère play of them.

pub mod boards;
pub mod graphs;
pub mod heaps;
pub mod misere;
pub mod period;
pub mod search;
