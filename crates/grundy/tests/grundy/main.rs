//! The tests of this crate, a module for each of its own.

mod api;
mod boards;
mod play;
mod sweep;
