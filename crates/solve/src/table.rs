//! Values and outcomes over a domain.

use grundy_base::{Budget, Error, Reservation, Result};
use grundy_lang::Value;

use crate::axis::Axis;
use crate::cell::{Cell, UNKNOWN, Word, value_of};

/// What a table must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// Every value.
    Values,
    /// Who wins. Values come too where they cost no more.
    Outcomes,
    /// Who wins, by a search that stops at the first winning move. It may miss a fault or a cycle behind other moves.
    PrunedOutcomes,
}

/// A cell for each combination of values of the axes, at four bytes each. The last axis varies fastest.
#[derive(Debug)]
pub struct Table {
    axes: Vec<Axis>,
    pub(crate) words: Vec<Word>,
    pub(crate) stopped: Option<Error>,
    pub(crate) memory: Vec<Reservation>,
}

/// How many cells a box has, or `u64::MAX` if there are more.
pub(crate) fn cell_count(dims: &[u64]) -> u64 {
    dims.iter().copied().fold(1, u64::saturating_mul)
}

/// Zeroed words, claimed from the budget first.
pub(crate) fn allocate(
    sizes: impl IntoIterator<Item = u64>,
    budget: &Budget,
) -> Result<(Vec<Word>, Reservation)> {
    let count = sizes.into_iter().fold(1, u64::saturating_mul);
    let memory = budget.reserve(count.saturating_mul(size_of::<Word>() as u64))?;
    // The budget may be more than the machine will give, and a failed `vec!` aborts.
    if count > 1 << 24
        && Vec::<Word>::new()
            .try_reserve_exact(count as usize)
            .is_err()
    {
        Budget::unlimited()
            .with_memory(Budget::default().memory_left())
            .reserve(count.saturating_mul(4))?;
    }
    Ok((vec![UNKNOWN; count as usize], memory))
}

impl Table {
    pub(crate) fn new(axes: Vec<Axis>, words: Vec<Word>, memory: Reservation) -> Self {
        Self {
            axes,
            words,
            stopped: None,
            memory: vec![memory],
        }
    }

    /// Fills a table by asking about each position in turn. A limit leaves the rest unknown; other errors fail.
    pub fn build(
        axes: Vec<Axis>,
        budget: &Budget,
        mut cell: impl FnMut(&[Value]) -> Result<Cell>,
    ) -> Result<Self> {
        Self::build_by_index(axes, budget, |table, index| cell(&table.position(index)))
    }

    pub(crate) fn build_by_index(
        axes: Vec<Axis>,
        budget: &Budget,
        mut cell: impl FnMut(&Self, usize) -> Result<Cell>,
    ) -> Result<Self> {
        let (words, memory) = allocate(axes.iter().map(|axis| axis.len() as u64), budget)?;
        let mut table = Self::new(axes, words, memory);
        for index in 0..table.len() {
            match cell(&table, index) {
                Ok(cell) => table.words[index] = cell.into(),
                Err(error) if error.is_limit() => {
                    return Ok(Self {
                        stopped: Some(error),
                        ..table
                    });
                }
                Err(error) => return Err(error),
            }
        }
        Ok(table)
    }

    /// The table, or the limit that stopped it.
    pub(crate) fn whole(mut self) -> Result<Self> {
        match self.stopped.take() {
            Some(error) => Err(error),
            None => Ok(self),
        }
    }

    /// The axes.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// How many cells it has.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether it has no cell.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// One cell.
    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        self.words[index].into()
    }

    /// The cells, in order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.words.iter().map(|&word| word.into())
    }

    /// The values of the cells from `start` on, read more quickly than their cells.
    #[inline]
    pub fn values_from(&self, start: usize) -> impl Iterator<Item = Option<u32>> {
        self.words[start..].iter().map(|&word| value_of(word))
    }

    /// The values of the axes at one cell. A table of a symmetric game has every ordering of them.
    pub fn position(&self, mut index: usize) -> Vec<Value> {
        let place = |axis: &Axis| {
            let value = axis.value(index % axis.len());
            index /= axis.len();
            value
        };
        let mut position: Vec<Value> = self.axes.iter().rev().map(place).collect();
        position.reverse();
        position
    }

    /// The key of the state whose fields are the axes at one cell; false if they may need arranging first.
    pub(crate) fn pack(&self, index: usize, key: &mut Vec<u8>) -> bool {
        let mut stride = self.len();
        key.clear();
        self.axes.iter().all(|axis| {
            stride /= axis.len();
            axis.pack(index / stride % axis.len(), key)
        })
    }

    /// The positions that are in the game and known, with their cells.
    pub fn entries(&self) -> impl Iterator<Item = (Vec<Value>, Cell)> {
        let known = self
            .cells()
            .enumerate()
            .filter(|(_, cell)| cell.outcome().is_some());
        known.map(|(index, cell)| (self.position(index), cell))
    }

    /// The limit that left some cells unknown, if one did.
    pub fn stopped(&self) -> Option<&Error> {
        self.stopped.as_ref()
    }
}
