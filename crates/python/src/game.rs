//! A game, and the questions about it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use grundy::{About, Formulas, GraphOptions, Source, TableOptions, Value};
use grundy_lang::{Kind, Rules};
use pyo3::prelude::*;
use serde::Serialize;

use crate::answer::{self, Answer, json, style};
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

impl From<grundy::Game> for Game {
    fn from(game: grundy::Game) -> Self {
        Self {
            game: Arc::new(game),
            has_stand_ins: false,
        }
    }
}

/// Formulas for the losing positions and for the values.
type Claims = (Option<String>, Option<String>);

fn given((p, sg): &Claims) -> Vec<(About, &str)> {
    [(About::Sg, sg), (About::P, p)]
        .into_iter()
        .filter_map(|(about, text)| Some((about, text.as_deref()?)))
        .collect()
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn from_text(py: Python, text: &str, setup: Setup, budget: &Budget) -> PyResult<Self> {
        budget
            .run(py, |budget| {
                grundy::Game::from_text(text, &setup.read()?, budget)
            })
            .map(Self::from)
    }

    #[staticmethod]
    fn from_rules(
        py: Python,
        name: &str,
        text: &str,
        setup: Setup,
        budget: &Budget,
    ) -> PyResult<Self> {
        let source = Source::new(name, text);
        budget
            .run(py, |budget| {
                grundy::Game::from_rules(source, &setup.read()?, budget)
            })
            .map(Self::from)
    }

    #[staticmethod]
    fn open(py: Python, word: &str, setup: Setup, budget: &Budget) -> PyResult<Self> {
        budget
            .run(py, |budget| {
                grundy::Game::open(word, &setup.read()?, budget)
            })
            .map(Self::from)
    }

    #[staticmethod]
    fn from_listing(py: Python, listing: Listing, misere: bool, budget: &Budget) -> PyResult<Self> {
        let has_stand_ins = listing.has_sums();
        budget.run(py, |budget| {
            Ok(Self {
                has_stand_ins,
                ..listing.into_game(misere, budget)?.into()
            })
        })
    }

    fn describe(&self) -> String {
        #[derive(Serialize)]
        struct Description<'a> {
            name: &'a str,
            title: String,
            axes: Vec<String>,
            params: BTreeMap<String, Value>,
            misere: bool,
            remarks: Vec<String>,
        }
        let (game, style) = (&self.game, style());
        let warnings = game
            .warnings()
            .iter()
            .map(|warning| grundy_render::text::error(warning, style.locale, false));
        json(&Description {
            name: game.name(),
            title: grundy_render::draw::title(game),
            axes: game.axes(),
            params: game.params().into_iter().collect(),
            misere: game.is_misere(),
            remarks: warnings
                .chain(game.notices().iter().map(|notice| style.say_line(notice)))
                .collect(),
        })
    }

    /// What the command line says of these positions, and of the params of `any`, when it computes with the game.
    fn notices(&self, py: Python, words: Vec<String>, budget: &Budget) -> PyResult<Vec<String>> {
        budget.run(py, |budget| {
            let notices = self
                .game
                .example_notice()
                .into_iter()
                .chain(self.game.notices_on(&words, budget));
            Ok(notices.map(|notice| style().say_line(&notice)).collect())
        })
    }

    /// Fails if writing to `path` would replace a file that the game was read from.
    fn check_output(&self, py: Python, path: PathBuf) -> PyResult<()> {
        grundy::check_output(&path, &self.game.files()).map_err(|error| raise(py, &error))
    }

    fn rules(&self, py: Python, budget: &Budget) -> PyResult<Option<String>> {
        budget.run(py, |_| Ok(self.game.rules_text().ok()))
    }

    /// Whether a state has several fields, and whether a position is one string.
    fn shape(&self, py: Python, budget: &Budget) -> PyResult<(bool, bool)> {
        budget.run(py, |budget| {
            let Ok(text) = self.game.rules_text() else {
                return Ok((false, false));
            };
            let rules = Rules::parse(Source::new(self.game.name(), text), budget)?;
            Ok((
                rules.program().fields.len() > 1,
                matches!(rules.axes(), [axis] if axis.kind == Kind::String),
            ))
        })
    }

    fn analyze(&self, py: Python, budget: &Budget) -> PyResult<(String, Report)> {
        budget.run(py, |budget| {
            let analysis = self.game.analyze(budget)?;
            Ok((
                answer::analysis(&self.game, &analysis),
                Report::new(self.game.clone(), analysis),
            ))
        })
    }

    fn check(&self, py: Python, budget: &Budget) -> PyResult<String> {
        budget.run(py, |budget| {
            Ok(json(&answer::check(&self.game.check(budget)?)))
        })
    }

    #[pyo3(signature = (budget, *, outcomes = false, genus = false, canonical = false, cells = None))]
    fn table(
        &self,
        py: Python,
        budget: &Budget,
        outcomes: bool,
        genus: bool,
        canonical: bool,
        cells: Option<u64>,
    ) -> PyResult<Table> {
        let options = TableOptions {
            outcomes,
            genus,
            canonical,
            cells,
        };
        budget.run(py, |budget| {
            Ok(Table::new(self.game.table(&options, budget)?, outcomes))
        })
    }

    fn solve(
        &self,
        py: Python,
        words: Vec<String>,
        max_moves: usize,
        budget: &Budget,
    ) -> PyResult<String> {
        budget.run(py, |budget| {
            let sum = self.game.positions(&words, budget)?;
            let mut solution = self.game.solve(&sum, max_moves, budget)?;
            solution.moves_to_end.take_if(|_| self.has_stand_ins);
            let answer = Answer::new(&solution, |solution, style| {
                grundy_render::text::solution(&sum, solution, style)
            });
            Ok(json(&answer.stopped(&solution.stopped)))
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
        budget.run(py, |budget| {
            let sum = self.game.positions(&words, budget);
            let sum = if words.is_empty() {
                sum.unwrap_or_default()
            } else {
                sum?
            };
            self.game
                .graph(
                    &sum,
                    &GraphOptions {
                        depth,
                        strategy,
                        ..GraphOptions::default()
                    },
                    budget,
                )
                .map(Graph)
        })
    }

    fn find(&self, py: Python, budget: &Budget) -> PyResult<String> {
        budget.run(py, |budget| Ok(answer::patterns(&self.game.find(budget)?)))
    }

    fn prove(&self, py: Python, claims: Claims, budget: &Budget) -> PyResult<String> {
        budget.run(py, |budget| {
            let proofs = self.game.prove(&given(&claims), budget)?;
            Ok(json(&proofs.iter().map(answer::proof).collect::<Vec<_>>()))
        })
    }

    fn period(
        &self,
        py: Python,
        checkpoint: Option<PathBuf>,
        certify: bool,
        budget: &Budget,
    ) -> PyResult<String> {
        budget.run(py, |budget| {
            let period = self.game.period(checkpoint.as_deref(), budget)?;
            // A checkpoint that cannot be saved is a fault, unlike a limit.
            period
                .stopped
                .clone()
                .filter(|error| !error.is_limit())
                .map_or(Ok(()), Err)?;
            let certificate = if certify {
                self.game.period_certificate(&period, budget)?
            } else {
                None
            };
            Ok(json(
                &Answer::new(&period, grundy_render::text::period)
                    .stopped(&period.stopped)
                    .certified(&certificate),
            ))
        })
    }

    fn emit(
        &self,
        py: Python,
        program: Program,
        claims: Claims,
        certificate: Option<&str>,
        budget: &Budget,
    ) -> PyResult<String> {
        let given = given(&claims);
        let formulas = match certificate {
            Some(certificate) => Formulas::Certified(certificate),
            None if given.is_empty() => Formulas::Search,
            None => Formulas::Given(&given),
        };
        budget.run(py, |budget| {
            let program = self.game.emit(formulas, &program.read()?, budget)?;
            let notes: Vec<_> = program.notes.iter().map(|note| style().say(note)).collect();
            Ok(json(&serde_json::json!({ "source": program.source, "basis": program.basis, "notes": notes })))
        })
    }

    fn count(&self, py: Python, budget: &Budget) -> PyResult<String> {
        budget.run(py, |budget| {
            Ok(json(&Answer::new(
                &self.game.count(budget)?,
                grundy_render::text::count,
            )))
        })
    }

    fn quotient(&self, py: Python, max_order: usize, budget: &Budget) -> PyResult<String> {
        budget.run(py, |budget| {
            let quotient = self.game.quotient(max_order, budget)?;
            Ok(json(
                &Answer::new(&quotient, grundy_render::text::quotient).stopped(&quotient.stopped),
            ))
        })
    }
}

#[pyfunction]
pub fn catalogue() -> Vec<(&'static str, String)> {
    grundy::catalogue()
        .iter()
        .map(|entry| (entry.name, style().say(&entry.description)))
        .collect()
}

#[derive(FromPyObject)]
pub enum Certificate {
    Text(String),
    File(PathBuf),
}

#[pyfunction]
pub fn verify(py: Python, certificate: Certificate, budget: &Budget) -> PyResult<String> {
    budget.run(py, |budget| {
        let verdict = match certificate {
            Certificate::Text(text) => grundy::verify(&text, budget),
            Certificate::File(path) => grundy::verify(
                &Source::read(&path, grundy::CERTIFICATE_BYTES)?.text,
                budget,
            ),
        };
        Ok(json(&Answer::new(&verdict?, grundy_render::text::verdict)))
    })
}
