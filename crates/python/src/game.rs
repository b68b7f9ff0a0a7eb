//! A game, and the questions about it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use grundy::api::{self, Answer, Cells, Claims, Document, Notice, Origin, Question, Sum};
use grundy::{Result, Value};
use pyo3::prelude::*;
use serde::Serialize;

use crate::answer::{json, notice_text, record, style};
use crate::error::raise;
use crate::listed::Listing;
use crate::pictures::{Graph, Report};
use crate::setup::{Program, Setup};
use crate::table::Table;
use crate::work::Budget;

#[pyclass(frozen, module = "grundy._native")]
pub struct Game {
    game: Arc<grundy::Game>,
    /// Whether Nim heaps stand in for sums. That keeps values, but not the length of play.
    has_stand_ins: bool,
}

impl Game {
    fn new(py: Python, origin: Origin, setup: Setup, budget: &Budget) -> PyResult<Self> {
        let game = budget.run(py, |budget| origin.open(&setup.read()?, budget))?;
        Ok(Self {
            game: Arc::new(game),
            has_stand_ins: false,
        })
    }

    /// Asks about the sum of these positions. `convert` runs without the GIL too.
    fn ask_at<T: Send>(
        &self,
        py: Python,
        words: Vec<String>,
        question: Question,
        budget: &Budget,
        convert: impl FnOnce(Answer) -> Result<T> + Send,
    ) -> PyResult<T> {
        let at = Sum::Words(words);
        budget.run_and_warn(py, |budget, notify| {
            convert(api::ask_about(&self.game, &at, &question, budget, notify)?)
        })
    }

    fn ask(&self, py: Python, question: Question, budget: &Budget) -> PyResult<String> {
        self.ask_at(py, Vec::new(), question, budget, |answer| record(&answer))
    }
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn from_text(py: Python, text: String, setup: Setup, budget: &Budget) -> PyResult<Self> {
        Self::new(py, Origin::Text(text), setup, budget)
    }

    #[staticmethod]
    fn from_rules(
        py: Python,
        name: String,
        text: String,
        setup: Setup,
        budget: &Budget,
    ) -> PyResult<Self> {
        Self::new(py, Origin::Rules { name, text }, setup, budget)
    }

    #[staticmethod]
    fn open(py: Python, word: String, setup: Setup, budget: &Budget) -> PyResult<Self> {
        Self::new(py, Origin::Word(word), setup, budget)
    }

    #[staticmethod]
    fn from_listing(py: Python, listing: Listing, misere: bool, budget: &Budget) -> PyResult<Self> {
        let has_stand_ins = listing.has_sums();
        let game = budget.run(py, |budget| listing.into_game(misere, budget))?;
        Ok(Self {
            game: Arc::new(game),
            has_stand_ins,
        })
    }

    /// What the package keeps as attributes, and what there is to say on opening the game.
    fn attributes(&self) -> String {
        #[derive(Serialize)]
        struct Attributes<'a> {
            name: &'a str,
            title: String,
            axes: Vec<String>,
            params: BTreeMap<String, Value>,
            misere: bool,
            remarks: Vec<String>,
        }
        let game = &self.game;
        json(&Attributes {
            name: game.name(),
            title: grundy_render::draw::title(game),
            axes: game.axes(),
            params: game.params().into_iter().collect(),
            misere: game.is_misere(),
            remarks: Notice::about(game).into_iter().map(notice_text).collect(),
        })
    }

    /// Fails if writing to `path` would replace a file that the game was read from.
    fn check_output(&self, py: Python, path: PathBuf) -> PyResult<()> {
        grundy::check_output(&path, &self.game.files()).map_err(|error| raise(py, &error))
    }

    fn rules(&self, py: Python, budget: &Budget) -> PyResult<Option<String>> {
        budget.run(py, |_| Ok(self.game.rules_text().ok()))
    }

    fn describe(&self, py: Python, budget: &Budget) -> PyResult<String> {
        self.ask(py, Question::Describe, budget)
    }

    fn analyze(&self, py: Python, budget: &Budget) -> PyResult<(String, Report)> {
        self.ask_at(py, Vec::new(), Question::Analyze, budget, |answer| {
            let record = record(&answer)?;
            let Answer::Analysis(game, analysis) = answer else {
                unreachable!("an analysis was asked for");
            };
            Ok((record, Report { game, analysis }))
        })
    }

    fn check(&self, py: Python, budget: &Budget) -> PyResult<String> {
        self.ask(py, Question::Check, budget)
    }

    #[pyo3(signature = (budget, *, outcomes = false, genus = false, canonical = false, picture = false))]
    fn table(
        &self,
        py: Python,
        budget: &Budget,
        outcomes: bool,
        genus: bool,
        canonical: bool,
        picture: bool,
    ) -> PyResult<Table> {
        let question = Question::Table {
            outcomes,
            genus,
            canonical,
            cells: if picture {
                Cells::PICTURE
            } else {
                Cells::default()
            },
        };
        self.ask_at(py, Vec::new(), question, budget, |answer| match answer {
            Answer::Table(_, table) => Ok(Table::new(table, outcomes)),
            _ => unreachable!("a table was asked for"),
        })
    }

    fn solve(
        &self,
        py: Python,
        words: Vec<String>,
        max_moves: usize,
        budget: &Budget,
    ) -> PyResult<String> {
        let question = Question::Solve { max_moves };
        self.ask_at(py, words, question, budget, |mut answer| {
            if self.has_stand_ins
                && let Answer::Solution(_, solution) = &mut answer
            {
                solution.moves_to_end = None;
            }
            record(&answer)
        })
    }

    fn graph(
        &self,
        py: Python,
        words: Vec<String>,
        depth: Option<usize>,
        strategy: bool,
        budget: &Budget,
    ) -> PyResult<Graph> {
        let question = Question::Graph {
            depth,
            strategy,
            max_nodes: None,
        };
        self.ask_at(py, words, question, budget, |answer| match answer {
            Answer::Graph(graph) => Ok(Graph(graph)),
            _ => unreachable!("a graph was asked for"),
        })
    }

    fn find(&self, py: Python, budget: &Budget) -> PyResult<String> {
        self.ask(py, Question::Find, budget)
    }

    fn prove(
        &self,
        py: Python,
        p: Option<String>,
        sg: Option<String>,
        budget: &Budget,
    ) -> PyResult<String> {
        self.ask(py, Question::Prove(Claims { p, sg }), budget)
    }

    fn period(
        &self,
        py: Python,
        checkpoint: Option<PathBuf>,
        certify: bool,
        budget: &Budget,
    ) -> PyResult<String> {
        self.ask(
            py,
            Question::Period {
                checkpoint,
                certify,
            },
            budget,
        )
    }

    fn emit(&self, py: Python, program: Program, budget: &Budget) -> PyResult<String> {
        let program = program.read().map_err(|error| raise(py, &error))?;
        self.ask(py, Question::Emit(program), budget)
    }

    fn count(&self, py: Python, budget: &Budget) -> PyResult<String> {
        self.ask(py, Question::Count, budget)
    }

    fn quotient(&self, py: Python, max_order: usize, budget: &Budget) -> PyResult<String> {
        self.ask(py, Question::Quotient { max_order }, budget)
    }
}

#[pyfunction]
pub fn catalogue() -> Vec<(&'static str, String)> {
    grundy::catalogue()
        .iter()
        .map(|entry| (entry.name, style().say(&entry.description)))
        .collect()
}

pub fn ask_without_game(py: Python, question: Question, budget: &Budget) -> PyResult<String> {
    let request = api::Request::new(question);
    budget.run_and_warn(py, |budget, notify| {
        record(&api::ask(&request, budget, notify)?)
    })
}

#[derive(FromPyObject)]
pub enum Certificate {
    Text(String),
    File(PathBuf),
}

#[pyfunction]
pub fn verify(py: Python, certificate: Certificate, budget: &Budget) -> PyResult<String> {
    let certificate = match certificate {
        Certificate::Text(text) => Document::Text(text),
        Certificate::File(path) => Document::File(path),
    };
    ask_without_game(py, Question::Verify { certificate }, budget)
}
