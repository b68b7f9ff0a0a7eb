//! A sweep, whose games run here or wherever Python sends them.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use grundy::api::word::Word;
use grundy::sweep::{Analysis, Family, Results, Row, Subject};
use grundy::{Error, ErrorKind, Message, Result};
use pyo3::prelude::*;

use crate::answer::{Record, json, style};
use crate::error::raise;
use crate::setup::Setup;
use crate::work::Budget;

/// A request as plain data, which can be sent to another machine.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    /// The word, or what to call the rules.
    name: String,
    rules: Option<String>,
    setup: Setup,
    subsets: Vec<(String, String)>,
    analysis: String,
}

impl Request {
    fn read(self) -> Result<grundy::sweep::Request> {
        let Self {
            name,
            rules,
            setup,
            subsets,
            analysis,
        } = self;
        let subject = match rules {
            Some(text) => Subject::Rules { name, text },
            None => Subject::Word(name),
        };
        let analysis = Analysis::from_word(&analysis)?;
        Ok(grundy::sweep::Request {
            subject,
            setup: setup.read()?,
            subsets,
            analysis,
        })
    }
}

/// The games that have a row.
struct Done {
    results: Results,
    /// The line of each game.
    lines: Vec<Option<String>>,
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Sweep {
    family: Family,
    done: Mutex<Done>,
}

impl Sweep {
    fn done(&self) -> MutexGuard<'_, Done> {
        self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, index: usize, row: Row) -> Result<()> {
        let mut done = self.done();
        let row = done.results.add(index, row)?;
        done.lines[index] = Some(row.line());
        Ok(())
    }
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(
        py: Python,
        request: Request,
        output: Option<PathBuf>,
        budget: &Budget,
    ) -> PyResult<Self> {
        budget.run(py, |budget| {
            let request = request.read()?;
            // A family keeps the contents of its files, and no longer their names.
            if let Some(path) = &output {
                grundy::check_output(path, &request.files())?;
            }
            let family = Family::new(request)?;
            let mut lines = vec![None; family.size()];
            let results = match output {
                Some(path) => Results::in_file(&family, &path, budget, |index, row| {
                    lines[index] = Some(row.line())
                })?,
                None => Results::new(&family, budget),
            };
            for index in results.pending() {
                lines[index] = None;
            }
            Ok(Self {
                family,
                done: Mutex::new(Done { results, lines }),
            })
        })
    }

    /// The request with its files read.
    fn request(&self) -> Request {
        let grundy::sweep::Request {
            subject,
            setup,
            subsets,
            analysis,
        } = self.family.request().clone();
        let (name, rules) = match subject {
            Subject::Word(word) => (word, None),
            Subject::Rules { name, text } => (name, Some(text)),
        };
        Request {
            name,
            rules,
            setup: setup.into(),
            subsets,
            analysis: analysis.word(),
        }
    }

    /// The numbers of the games that have no row that stands, or with `retry` no proof.
    fn remarks(&self) -> Vec<String> {
        let notices = self.family.notices().iter().cloned();
        notices.map(crate::answer::notice_text).collect()
    }

    fn pending(&self, retry: bool) -> Vec<usize> {
        if retry {
            self.done().results.unproved()
        } else {
            self.done().results.pending()
        }
    }

    fn run(&self, py: Python, indices: Vec<usize>, budget: &Budget) -> PyResult<()> {
        budget.run(py, |budget| {
            self.family
                .run(&indices, budget, |index, row| self.record(index, row))
        })
    }

    /// Records rows that [`analyse`] gave.
    fn add(&self, py: Python, rows: Vec<(usize, String)>) -> PyResult<()> {
        let add =
            |(index, line): &(usize, String)| self.record(*index, Row::parse(line.as_bytes())?);
        py.detach(|| rows.iter().try_for_each(add))
            .map_err(|error| raise(py, &error))
    }

    fn add_failure(&self, py: Python, index: usize, reason: &str) -> PyResult<()> {
        let row = self
            .family
            .failure(index, &Error::input(Message::verbatim(reason)));
        py.detach(|| self.record(index, row))
            .map_err(|error| raise(py, &error))
    }

    fn close(&self, py: Python) -> PyResult<()> {
        py.detach(|| self.done().results.close())
            .map_err(|error| raise(py, &error))
    }

    /// The summary, and the rows in the family's order.
    fn finish(&self, py: Python) -> (String, Vec<String>) {
        py.detach(|| {
            let mut done = self.done();
            let summary = done.results.summary(&self.family);
            let said = summary.lines(false);
            let text = said.iter().map(|line| style().say(line) + "\n").collect();
            let rows = std::mem::take(&mut done.lines).into_iter().flatten();
            (json(&Record::new(&summary, text)), rows.collect())
        })
    }
}

/// Analyses games in turn, and begins no new one after `seconds`. It finishes at least one, unless it is cancelled.
#[pyfunction]
pub fn analyse(
    py: Python,
    request: Request,
    indices: Vec<usize>,
    seconds: f64,
    budget: &Budget,
) -> PyResult<Vec<(usize, String)>> {
    budget.run(py, |budget| {
        let family = Family::new(request.read()?)?;
        let began = Instant::now();
        let mut rows = Vec::new();
        // `None` ends the run without a fault.
        let ended = family.run(
            &indices,
            budget,
            |index, row| -> Result<(), Option<Error>> {
                rows.push((index, row.line()));
                if began.elapsed().as_secs_f64() < seconds {
                    Ok(())
                } else {
                    Err(None)
                }
            },
        );
        match ended {
            Err(Some(error)) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => Ok(rows),
        }
    })
}
