//! Values and outcomes over ranges.

mod json;
mod rules;

use grundy_base::{Budget, Error, Message, Result, msg};
use grundy_lang::Value;
use grundy_solve::{Axis, Cell};

use crate::grace::Grace;

/// What a table holds.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Whether outcomes are enough, which may be much faster.
    pub outcomes: bool,
    /// Whether to add misère values and genus symbols.
    pub genus: bool,
    /// Whether to add misère canonical forms.
    pub canonical: bool,
    /// About how many cells the axes without a range should make. By default they fit a screen.
    pub cells: Option<u64>,
}

/// A cell for each combination of values of the axes. The last axis varies fastest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// The params that have a range, then the game's axes.
    pub axes: Vec<(String, Axis)>,
    /// More about each cell.
    pub columns: Vec<Column>,
    /// What else was found.
    pub notes: Vec<Message>,
    /// Which engine did the work, and why.
    pub engine: Message,
    /// The limit that left some cells unknown.
    pub stopped: Option<Error>,
    /// How long it may take to write or draw it. There is no limit until one is set here.
    pub printing: Grace,
    pub(crate) cells: Cells,
}

/// One more text for each cell of a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column {
    /// Its key in JSON and CSV.
    pub name: &'static str,
    /// The texts. An empty or missing one says nothing.
    pub texts: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Cells {
    Words(grundy_solve::Table),
    /// From this heap on, at as few bytes as the values need.
    Heaps(u64, grundy_games::heaps::Values),
}

impl Table {
    fn new(names: Vec<String>, table: grundy_solve::Table, engine: Message) -> Self {
        let axes = names
            .into_iter()
            .zip(table.axes().iter().cloned())
            .collect();
        let stopped = table.stopped().cloned();
        Self::of_cells(axes, Cells::Words(table), engine, stopped)
    }

    /// A table whose first cells are these. Any others are unknown.
    pub(crate) fn of_listed(
        names: Vec<String>,
        axes: Vec<Axis>,
        cells: impl IntoIterator<Item = Cell>,
        engine: Message,
        budget: &Budget,
    ) -> Result<Self> {
        let mut cells = cells.into_iter();
        let table = grundy_solve::Table::build(axes, budget, |_| {
            Ok(cells.next().unwrap_or(Cell::Unknown))
        })?;
        Ok(Self::new(names, table, engine))
    }

    fn of_cells(
        axes: Vec<(String, Axis)>,
        cells: Cells,
        engine: Message,
        stopped: Option<Error>,
    ) -> Self {
        Self {
            axes,
            columns: Vec::new(),
            notes: Vec::new(),
            engine,
            stopped,
            printing: Grace::default(),
            cells,
        }
    }

    /// The limit for which cells are unknown, or were left out in printing.
    pub fn limit(&self) -> Option<&Error> {
        self.stopped.as_ref().or(self.printing.cut())
    }

    /// What follows its cells when it is written: the notes, and whether it is incomplete.
    pub fn closing_notes(&self) -> Vec<Message> {
        let mut notes = self.notes.clone();
        if let Some(limit) = self.limit() {
            notes.push(incomplete(limit));
        }
        notes
    }

    /// A table over other axes, whose cells are those at `indices` here. It has no columns.
    pub fn select(
        &self,
        axes: Vec<(String, Axis)>,
        indices: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        let (names, axes) = axes.into_iter().unzip();
        let cell = |&index: &usize| {
            if index < self.len() {
                self.cell(index)
            } else {
                Cell::Outside
            }
        };
        let cells = indices
            .iter()
            .map(cell)
            .chain(std::iter::repeat(Cell::Outside));
        Self::of_listed(names, axes, cells, self.engine.clone(), budget)
    }

    /// How many cells there are.
    pub fn len(&self) -> usize {
        self.axes.iter().map(|(_, axis)| axis.len()).product()
    }

    /// Whether there is no cell.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One cell.
    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        match &self.cells {
            Cells::Words(table) => table.cell(index),
            Cells::Heaps(first, values) => values
                .get(first + index as u64)
                .map_or(Cell::Unknown, Cell::Value),
        }
    }

    /// The cells, in order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.len()).map(|index| self.cell(index))
    }

    /// Fills `out` with the values of the cells from `start` on, and with -1 where a cell has none.
    pub fn copy_values(&self, start: usize, out: &mut [i32]) {
        let copy =
            |(slot, value): (&mut i32, Option<u32>)| *slot = value.map_or(-1, |value| value as i32);
        match &self.cells {
            Cells::Words(table) => out.iter_mut().zip(table.values_from(start)).for_each(copy),
            _ => out
                .iter_mut()
                .zip((start..self.len()).map(|at| self.cell(at).value()))
                .for_each(copy),
        }
    }

    /// The values of the axes at one cell.
    pub fn position(&self, index: usize) -> Vec<Value> {
        match &self.cells {
            Cells::Words(table) => table.position(index),
            Cells::Heaps(first, _) => {
                vec![(first + index as u64).into()]
            }
        }
    }

    /// The indices of the cells that are in the game and known, for as long as [`printing`](Self::printing) lasts.
    pub fn known(&self) -> impl Iterator<Item = usize> {
        self.printing
            .limit(0..self.len())
            .filter(|&index| self.cell(index).outcome().is_some())
    }
}

/// What a table or a graph says of itself when a limit has cut it short.
pub(crate) fn incomplete(limit: &Error) -> Message {
    msg!(
        "This is incomplete: {reason}.",
        reason = limit.message().clone()
    )
}

/// An axis of vertices: each is a number where that is how it is written.
pub(crate) fn axis_of_names(names: impl Iterator<Item = impl AsRef<str>>) -> Axis {
    let value = |name: &str| match name.parse::<u64>() {
        Ok(number) if number.to_string() == name => Value::from(number),
        _ => Value::string(name.chars()),
    };
    Axis::Values(names.map(|name| value(name.as_ref())).collect())
}
