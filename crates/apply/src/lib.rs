//! Puts a formula to work at sizes that no table reaches.

pub mod build;
mod claim;
pub mod game;
pub mod interval;
pub mod strategy;

pub use claim::{Claim, Claims};
