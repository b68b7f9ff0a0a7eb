//! What is drawn only when somebody looks.

use std::sync::Arc;

use grundy::Result;
use grundy::api::word::Word;
use grundy_render::draw::ReportOptions;
use pyo3::prelude::*;

use crate::answer::{json, style};
use crate::work::Budget;

#[pyclass(frozen, module = "grundy._native")]
pub struct Graph(pub grundy::Graph);

#[pymethods]
impl Graph {
    fn json(&self, py: Python) -> String {
        py.detach(|| json(&self.0))
    }

    fn mermaid(&self, py: Python) -> String {
        py.detach(|| grundy_render::text::mermaid(&self.0, style().locale))
    }

    fn dot(&self, py: Python) -> String {
        py.detach(|| grundy_render::text::dot(&self.0, style().locale))
    }

    fn svg(&self, py: Python, budget: &Budget) -> PyResult<String> {
        budget.run(py, |_| {
            grundy_render::draw::graph_svg(&self.0, style().locale)
        })
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Plot {
    title: String,
    table: Arc<grundy::Table>,
    outcomes: bool,
}

impl Plot {
    /// Fails at once if the table cannot be plotted.
    pub fn new(title: String, table: Arc<grundy::Table>, outcomes: bool) -> Result<Self> {
        let plot = Self {
            title,
            table,
            outcomes,
        };
        plot.plot()?;
        Ok(plot)
    }

    fn plot(&self) -> Result<grundy_render::draw::Plot<'_>> {
        let plot = grundy_render::draw::Plot::new(&self.title, &self.table)?;
        Ok(if self.outcomes {
            plot.outcomes_only()
        } else {
            plot
        })
    }
}

#[pymethods]
impl Plot {
    fn svg(&self, py: Python, budget: &Budget) -> PyResult<String> {
        budget.run(py, |_| Ok(self.plot()?.svg(style().locale)))
    }

    fn png(&self, py: Python, budget: &Budget) -> PyResult<Vec<u8>> {
        budget.run(py, |_| Ok(self.plot()?.png()))
    }

    fn text(&self, py: Python, budget: &Budget) -> PyResult<String> {
        let screen = grundy_render::draw::Screen {
            columns: style().width,
            colour: false,
            locale: style().locale,
        };
        budget.run(py, |_| Ok(self.plot()?.terminal(&screen)))
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Report {
    pub game: Arc<grundy::Game>,
    pub analysis: Box<grundy::Analysis>,
}

#[pymethods]
impl Report {
    /// The report in HTML and in Markdown, with its program in the language `lang`.
    fn pages(&self, py: Python, lang: &str, budget: &Budget) -> PyResult<(String, String)> {
        budget.run(py, |budget| {
            let options = ReportOptions {
                locale: style().locale,
                language: Word::from_word(lang)?,
            };
            let report =
                grundy_render::draw::Report::new(&self.game, &self.analysis, &options, budget)?;
            Ok((report.html(), report.markdown()))
        })
    }
}
