//! Answers as text: for a terminal, and as CSV, Markdown, Mermaid and DOT.

mod answers;
mod escape;
mod formulas;
mod graph;
mod style;
mod table;

use grundy::api::Answer;

pub(crate) use answers::terminals;
pub use answers::{catalogue, check, count, period, quotient, solution, summary};
pub use escape::{error, is_control, printable, printable_code, printable_line};
pub(crate) use formulas::reasons;
pub use formulas::{analysis, patterns, proof, verdict};
pub use graph::{dot, mermaid};
pub use style::Style;
pub use table::{TableFormat, TableView, write_table};

/// An answer as its command prints it by default. One that only a form or a dialogue shows has no text.
pub fn answer(answer: &Answer, style: Style) -> String {
    match answer {
        Answer::Catalogue(entries) => catalogue(entries, style),
        Answer::Rules { rules, .. } => printable_code(rules.trim_end()) + "\n",
        Answer::Analysis(game, found) => analysis(game, found, style),
        Answer::Check(found) => check(found, style),
        Answer::Table(_, found) => table::text(found, style),
        Answer::Summary(found) => summary(found, style),
        Answer::Count(found) => count(found, style),
        Answer::Solution(sum, found) => solution(sum, found, style),
        Answer::Graph(found) => mermaid(found, style.locale),
        Answer::Patterns(found) => patterns(found, style),
        Answer::Proofs(proofs) => proofs.0.iter().map(|each| proof(each, style)).collect(),
        Answer::Verdict(found) => verdict(found, style),
        Answer::Period(found, _) => period(found, style),
        Answer::Quotient(found) => quotient(found, style),
        Answer::Program(program) => program.source.clone(),
        Answer::Description(_) | Answer::Match(_) | Answer::Moves(_) => String::new(),
    }
}
