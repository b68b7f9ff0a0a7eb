//! Reports as text: for a terminal, and as CSV, Markdown, Mermaid and DOT.

mod answers;
mod escape;
mod formulas;
mod graph;
mod page;
mod table;

pub use answers::{catalogue, check, count, period, quotient, solution, summary};
pub use escape::{error, is_control, printable, printable_code, printable_line};
pub use formulas::{analysis, patterns, proof, verdict};
pub use graph::{dot, mermaid};
pub use page::Style;
pub use table::{TableFormat, TableView, write_table};
