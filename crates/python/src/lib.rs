//! The module `grundy._native`, on which the package in `python/` rests.
//!
//! It only translates to `grundy::api`. Answers cross as JSON, which the package turns into its own classes, and
//! `python/grundy/_native.pyi` states the interface.

#![cfg(feature = "extension")]

mod answer;
mod error;
mod find;
mod game;
mod listed;
mod pictures;
mod setup;
mod sweep;
mod table;
mod work;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        find::{find_in_entries, find_in_file},
        game::{Game, catalogue, verify},
        pictures::{Graph, Plot, Report},
        sweep::{Sweep, analyse},
        table::Table,
        work::Budget,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const MAX_MOVES: usize = grundy::MAX_MOVES;

    #[pymodule_export]
    const MAX_ORDER: usize = grundy::MAX_ORDER;

    /// Runs the `grundy` command, and gives its exit code.
    #[pyfunction]
    fn command(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| grundy_cli::run(words))
    }
}
