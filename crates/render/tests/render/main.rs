//! The tests of this crate, a module for each of its own.

mod draw;
mod page;
mod typescript;
