//! What the page asks, and the lines that it gets back. A test writes these types to `web/src/protocol.ts`.
#![expect(missing_docs, reason = "the page is the only reader of these fields")]

use grundy::api::{self, AxisDescription, ParamDescription, word};
use grundy::emit::{Input, Language, Print};
use grundy::{About, Outcome, Status};
use serde::{Deserialize, Serialize};
#[cfg(feature = "typescript")]
use ts_rs::TS;

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Request {
    #[serde(default)]
    pub game: Game,
    pub question: Question,
}

/// A game as the editor and its form state it.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
#[serde(default)]
pub struct Game {
    pub rules: String,
    pub params: Vec<(String, String)>,
    /// These bound tables alone.
    pub ranges: Vec<(String, String)>,
    pub any: Vec<String>,
    pub misere: bool,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
#[serde(tag = "ask", rename_all = "lowercase")]
pub enum Question {
    Library,
    Shape,
    Table {
        picture: bool,
    },
    Graph(GraphOptions),
    Analyze,
    Prove {
        #[cfg_attr(feature = "typescript", ts(type = "About"))]
        about: About,
        formula: String,
    },
    Emit(ProgramOptions),
    Play {
        at: Sum,
    },
}

/// Opening positions as the user typed them, or states as an earlier answer printed them.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
#[serde(untagged)]
pub enum Sum {
    Typed(String),
    States(Vec<String>),
}

impl From<&Sum> for api::Sum {
    fn from(sum: &Sum) -> Self {
        match sum {
            Sum::Typed(text) => Self::Typed(text.clone()),
            Sum::States(states) => Self::States(states.clone()),
        }
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct GraphOptions {
    pub at: Sum,
    pub depth: Option<usize>,
    pub strategy: bool,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct ProgramOptions {
    #[serde(with = "word")]
    #[cfg_attr(feature = "typescript", ts(type = "Language"))]
    pub language: Language,
    #[serde(with = "word")]
    #[cfg_attr(feature = "typescript", ts(type = "Print"))]
    pub print: Print,
    #[serde(with = "word")]
    #[cfg_attr(feature = "typescript", ts(type = "Input"))]
    pub input: Input,
    pub sum: bool,
    pub first_wins: String,
    pub second_wins: String,
    pub p: Option<Found>,
    pub sg: Option<Found>,
}

/// A formula that the analysis gave.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Found {
    pub formula: String,
    #[cfg_attr(feature = "typescript", ts(type = "Status"))]
    pub status: Status,
}

/// One line of a response. Progress comes any number of times, and then one of the others.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
#[serde(rename_all = "lowercase")]
pub enum Line {
    Progress(Progress),
    Answer(Box<Answer>),
    Problem(Problem),
}

impl Line {
    /// The line as JSON, with its line end.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a line has only text for keys") + "\n"
    }

    /// Whether that JSON is progress, after which more lines follow.
    pub fn is_progress(json: &[u8]) -> bool {
        json.starts_with(br#"{"progress":"#)
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Progress {
    pub unit: String,
    pub done: u64,
    pub total: Option<u64>,
}

/// An error, a warning, or a limit that was reached.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub place: Option<Place>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Limit,
}

/// A range of one of the page's editors, in the UTF-16 units that it counts in.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Place {
    #[serde(rename = "in")]
    pub editor: Editor,
    pub from: usize,
    pub to: usize,
    pub line: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
#[serde(rename_all = "lowercase")]
pub enum Editor {
    Rules,
    Formula,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Answer {
    #[serde(flatten)]
    pub view: View,
    /// How the question was read, or what the answer rests on.
    pub notices: Vec<Problem>,
}

/// What is shown for the question of the same name.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
#[serde(tag = "ask", rename_all = "lowercase")]
pub enum View {
    Library(Library),
    Shape(Shape),
    Table(Table),
    Graph(Graph),
    Analyze(Box<Analysis>),
    Prove(Claim),
    Emit { source: String },
    Play(Turn),
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Library {
    pub examples: Vec<Example>,
    pub functions: Vec<Builtin>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Example {
    pub name: &'static str,
    pub summary: String,
    pub rules: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Builtin {
    pub name: &'static str,
    pub usage: String,
}

/// What can be set in a game.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Shape {
    pub params: Vec<ParamDescription>,
    pub axes: Vec<AxisDescription>,
    pub misere: bool,
    pub warnings: Vec<Problem>,
}

/// The last axis varies fastest.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Table {
    pub axes: Vec<Axis>,
    /// How many of the first axes are params.
    pub params: usize,
    pub cells: Vec<Cell>,
    pub stopped: Option<Problem>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Axis {
    pub name: String,
    pub numeric: bool,
    pub values: Vec<String>,
}

/// "?" where work stopped, a value, an outcome without a value, or null outside the game.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub enum Cell {
    #[serde(rename = "?")]
    Unknown,
    #[serde(untagged)]
    Value(u32),
    #[serde(untagged)]
    Outcome(#[cfg_attr(feature = "typescript", ts(type = "Outcome"))] Outcome),
    #[serde(untagged)]
    Outside,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Graph {
    pub axes: Vec<String>,
    pub svg: String,
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct GraphNode {
    pub id: String,
    pub parts: Vec<String>,
    #[cfg_attr(feature = "typescript", ts(type = "Outcome"))]
    pub outcome: Outcome,
    pub value: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct GraphEdge {
    pub from: String,
    pub to: String,
    pub label: String,
    pub winning: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Claim {
    pub formula: Option<String>,
    #[cfg_attr(feature = "typescript", ts(type = "Status"))]
    pub status: Status,
    /// The proof, or the counterexample, or the evidence and what stayed open.
    pub reasons: Vec<String>,
    pub certificate: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Analysis {
    /// The params for which all this holds: those with a value or a formula, and those that may have any.
    pub params: Vec<String>,
    pub any: Vec<String>,
    #[cfg_attr(feature = "typescript", ts(type = "Status"))]
    pub finite: Status,
    pub check: Vec<String>,
    pub p: Option<Claim>,
    pub sg: Option<Claim>,
    /// Proved losing positions that have no formula.
    pub automaton: Option<Claim>,
    pub strategy: Vec<String>,
    pub clues: Vec<String>,
    pub stopped: Option<Problem>,
}

/// A position in play: a sum of states.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Turn {
    pub axes: Vec<String>,
    pub parts: Vec<String>,
    /// For each part, its board as lines of text, if the game has one.
    pub pictures: Vec<Option<String>>,
    #[cfg_attr(feature = "typescript", ts(type = "Outcome"))]
    pub outcome: Outcome,
    pub value: Option<String>,
    /// Whether the verdict rests on a formula that is not proved.
    pub conjectured: bool,
    pub moves: Vec<Move>,
    /// The engine's choice among the moves, if there are any.
    pub best: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(TS))]
pub struct Move {
    /// The whole sum that it leaves.
    pub after: Vec<String>,
    pub label: String,
    pub winning: bool,
}
