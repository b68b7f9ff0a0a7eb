//! The tests of this crate, a module for each of its own.

mod apply;
mod find;
mod prove;
