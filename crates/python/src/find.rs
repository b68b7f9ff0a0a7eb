//! Formulas for a user's own table.

use std::path::PathBuf;

use grundy::api::{Answer, Document, Question};
use grundy::{Data, Error, Value};
use grundy_base::msg;
use pyo3::prelude::*;

use crate::answer::record;
use crate::game::ask_without_game;
use crate::work::Budget;

#[derive(FromPyObject)]
pub enum Coordinate {
    Number(i64),
    List(Vec<i64>),
}

impl From<Coordinate> for Value {
    fn from(coordinate: Coordinate) -> Self {
        match coordinate {
            Coordinate::Number(number) => number.into(),
            Coordinate::List(items) => Self::list(items),
        }
    }
}

/// Each entry is a position with its value; for `outcomes`, with 1 if it is lost and else 0.
#[pyfunction]
pub fn find_in_entries(
    py: Python,
    names: Vec<String>,
    entries: Vec<(Vec<Coordinate>, i64)>,
    outcomes: bool,
    budget: &Budget,
) -> PyResult<String> {
    budget.run(py, |budget| {
        let entry = |(position, answer): (Vec<Coordinate>, _)| {
            (position.into_iter().map(Value::from).collect(), answer)
        };
        let entries: Vec<_> = entries.into_iter().map(entry).collect();
        let data = Data::from_entries(names, &entries, outcomes).ok_or_else(|| {
            Error::input(msg!(
                "{name} holds no answers, or has too many columns",
                name = "`values`"
            ))
        })?;
        record(&Answer::Patterns(Box::new(grundy::find_in(&data, budget))))
    })
}

#[pyfunction]
pub fn find_in_file(py: Python, path: PathBuf, first: u64, budget: &Budget) -> PyResult<String> {
    let question = Question::FindIn {
        data: Document::File(path),
        layout: None,
        first,
    };
    ask_without_game(py, question, budget)
}
