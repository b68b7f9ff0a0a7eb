//! Reads users' files as people save them: graphs, lists and tables.
//!
//! What is guessed is said in a notice, and what is unclear is an error.

mod graph;
mod graphs;
pub mod tables;

pub use graph::{Graph, Vertex};
pub use graphs::{GraphFile, Header, List, read_integers, read_rows};
