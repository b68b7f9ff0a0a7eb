//! A table, whose cells go to NumPy a block at a time.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use grundy::{Axis, Outcome, Value};
use grundy_render::text::TableView;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::answer::{json, style};
use crate::error::raise;
use crate::listed::numbers;
use crate::pictures::Plot;
use crate::work::Budget;

#[pyclass(frozen, module = "grundy._native")]
pub struct Table {
    table: Arc<grundy::Table>,
    /// Whether outcomes alone were asked for.
    outcomes: bool,
}

/// An axis as its first number and its length, or as a name for each value.
#[derive(FromPyObject)]
enum Marks {
    Numbers(u64, usize),
    Names(Vec<String>),
}

impl From<Marks> for Axis {
    fn from(marks: Marks) -> Self {
        match marks {
            Marks::Numbers(first, count) => Self::Numbers { first, count },
            Marks::Names(names) => Self::Values(
                names
                    .iter()
                    .map(|name| Value::string(name.chars()))
                    .collect(),
            ),
        }
    }
}

/// Collects text until Ctrl-C.
struct Interruptible<'b> {
    text: Vec<u8>,
    budget: &'b grundy::Budget,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Table {
    pub fn new(table: grundy::Table, outcomes: bool) -> Self {
        Self {
            table: Arc::new(table),
            outcomes,
        }
    }

    /// Four bytes for each cell from `start` up to `end`. `fill` gives them a few at a time, from an index on.
    fn block<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        end: usize,
        fill: impl Fn(usize, &mut [i32]),
    ) -> PyResult<Bound<'py, PyBytes>> {
        let mut words = [0; 1024];
        PyBytes::new_with(py, 4 * (start..end.min(self.table.len())).len(), |bytes| {
            for (slots, first) in bytes
                .as_chunks_mut()
                .0
                .chunks_mut(words.len())
                .zip((start..).step_by(words.len()))
            {
                fill(first, &mut words[..slots.len()]);
                for (slot, word) in slots.iter_mut().zip(&words) {
                    *slot = word.to_ne_bytes();
                }
            }
            Ok(())
        })
    }
}

#[pymethods]
impl Table {
    /// For each axis its name, its length, and JSON of its first number or of all its values.
    fn axes(&self) -> Vec<(&str, usize, String)> {
        let marks = |axis: &Axis| match axis {
            Axis::Numbers { first, .. } => json(first),
            Axis::Values(values) => json(values),
        };
        self.table
            .axes
            .iter()
            .map(|(name, axis)| (name.as_str(), axis.len(), marks(axis)))
            .collect()
    }

    fn shape(&self) -> Vec<usize> {
        self.table.axes.iter().map(|(_, axis)| axis.len()).collect()
    }

    fn columns(&self) -> Vec<(&str, &[String])> {
        self.table
            .columns
            .iter()
            .map(|column| (column.name, column.texts.as_slice()))
            .collect()
    }

    /// The exception for the limit that left cells unknown.
    fn stopped(&self, py: Python) -> Option<PyErr> {
        self.table.stopped.as_ref().map(|error| raise(py, error))
    }

    /// As `int32`, with -1 for no value.
    fn values<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        end: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        self.block(py, start, end, |first, words| {
            if self.outcomes {
                words.fill(-1)
            } else {
                self.table.copy_values(first, words)
            }
        })
    }

    /// As `U1`, with the empty string for no outcome.
    fn outcomes<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        end: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let letter = |outcome| match outcome {
            Outcome::P => 'P',
            Outcome::N => 'N',
            Outcome::D => 'D',
        };
        self.block(py, start, end, |first, words| {
            for (word, index) in words.iter_mut().zip(first..) {
                *word = self.table.cell(index).outcome().map_or('\0', letter) as i32;
            }
        })
    }

    fn select(
        &self,
        py: Python,
        axes: Vec<(String, Marks)>,
        indices: &[u8],
        budget: &Budget,
    ) -> PyResult<Self> {
        let axes = axes
            .into_iter()
            .map(|(name, marks)| (name, marks.into()))
            .collect();
        let indices: Vec<usize> = numbers(indices).map(|index| index as usize).collect();
        budget.run(py, |budget| {
            Ok(Self::new(
                self.table.select(axes, &indices, budget)?,
                self.outcomes,
            ))
        })
    }

    fn text(&self, py: Python, budget: &Budget) -> PyResult<String> {
        budget.run(py, |budget| {
            let view = TableView {
                outcomes: self.outcomes,
                ..TableView::default()
            };
            let mut out = BufWriter::new(Interruptible {
                text: Vec::new(),
                budget,
            });
            // Only the budget makes this writer fail.
            let _ = grundy_render::text::write_table(&self.table, view, style(), &mut out)
                .and_then(|()| out.flush());
            budget.check()?;
            Ok(String::from_utf8_lossy(&out.get_ref().text).into())
        })
    }

    fn html(&self, py: Python) -> String {
        py.detach(|| grundy_render::draw::table_html(&self.table, style().locale))
    }

    fn plot(&self, py: Python, title: String) -> PyResult<Plot> {
        py.detach(|| Plot::new(title, self.table.clone(), self.outcomes))
            .map_err(|error| raise(py, &error))
    }
}
