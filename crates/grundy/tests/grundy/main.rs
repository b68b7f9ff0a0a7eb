//! The tests of this crate, a module for each of its own.

mod api;
mod play;
mod boards;
mod sweep;
