//! Games on explicit graphs, which may have cycles.
//!
//! ```
//! use grundy_base::{Budget, Outcome, Source};
//! use grundy_games::graphs::Analysis;
//! use grundy_read::{GraphFile, Header};
//!
//! let budget = Budget::default();
//! let file = GraphFile::read(&Source::new("game.dot", "digraph { a -> b -> a; b -> end }"), Header::Detect, &budget)?;
//! let analysis = Analysis::new(file.graph(), &budget)?;
//! let solution = analysis.solve(&[file.vertex("b")?], 10)?;
//! assert_eq!((solution.outcome, solution.moves_to_end), (Outcome::N, Some(1)));
//! assert_eq!(file.name(solution.winning_moves[0].to[0]), "end");
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod analysis;
mod retrograde;
mod values;

pub use analysis::{Analysis, engine};
pub use grundy_read::{Graph, Vertex};
pub use values::Value;
