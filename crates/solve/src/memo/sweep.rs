//! Fills the memo's grid row by row with compiled code, and grows it when moves leave it.

use grundy_base::Result;
use grundy_lang::{Interpreter, State};

use super::{Grid, Memo, advance};
use crate::jit::Sweeper;
use crate::key;
use crate::meter::Meter;

/// The grid may grow to this many times its first size, or to this many cells, before the hash table takes the rest.
const GROWTH: u64 = 16;
const SMALL: u64 = 1 << 20;

impl Memo<'_> {
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    pub fn take_grid(&mut self) -> Option<Grid> {
        self.sweeper = None;
        self.grid.take()
    }

    /// Keeps a grid that another engine has filled.
    pub fn adopt(&mut self, grid: Grid) {
        (self.grid, self.sweeper, self.most_cells) = (Some(grid), None, 0);
    }

    /// Stops the grid from growing.
    pub fn freeze(&mut self) {
        self.most_cells = 0;
    }

    pub(super) fn grow(&mut self, dims: Vec<u64>, meter: &mut Meter) -> Result<()> {
        let cells = dims.iter().copied().fold(1, u64::saturating_mul);
        if cells > self.most_cells || cells > meter.budget.memory_left() / 8 {
            self.freeze();
            return Ok(());
        }
        self.cover(dims, meter)
    }

    /// Makes the grid at least this large.
    fn cover(&mut self, dims: Vec<u64>, meter: &mut Meter) -> Result<()> {
        self.sweeper = None;
        let grid = match &self.grid {
            Some(grid) => grid.enlarged(
                dims.iter()
                    .zip(grid.dims())
                    .map(|(a, b)| *a.max(b))
                    .collect(),
                &meter.budget,
            )?,
            None => Grid::new(dims, &meter.budget)?,
        };
        self.sweeper = Sweeper::new(self.rules, self.grid.insert(grid), meter)?;
        Ok(())
    }

    /// Solves the box of these dimensions: in full from `wanted` on, and elsewhere as far as that is straightforward.
    ///
    /// A cell that nobody asked about may hold a fault or an endless game, so it is skipped if compiled code cannot
    /// solve it from its neighbours.
    pub fn sweep(
        &mut self,
        dims: &[u64],
        wanted: impl Fn(&[u64]) -> bool,
        meter: &mut Meter,
    ) -> Result<()> {
        self.cover(dims.to_vec(), meter)?;
        self.most_cells = dims
            .iter()
            .copied()
            .fold(GROWTH, u64::saturating_mul)
            .max(SMALL);
        let (budget, symmetric) = (meter.budget.clone(), self.rules.program().symmetric);
        let mut interpreter = Interpreter::new(self.rules, &budget);
        let (mut at, axis) = (vec![0; dims.len()], dims.len() - 1);
        loop {
            at[axis] = if symmetric && axis > 0 {
                at[axis - 1]
            } else {
                0
            };
            while at[axis] < dims[axis] && (!symmetric || at.is_sorted()) {
                if let (Some(grid), Some(sweeper)) = (&mut self.grid, &mut self.sweeper)
                    && sweeper.run(grid, &mut at, dims[axis] - 1, meter)?
                {
                    break;
                }
                meter.spend(super::LOOKUP)?;
                if wanted(&at) {
                    self.solve_point(&at, &mut interpreter, meter)?;
                }
                at[axis] += 1;
            }
            if !advance(&mut at[..axis], dims) {
                return Ok(());
            }
        }
    }

    fn solve_point(
        &mut self,
        at: &[u64],
        interpreter: &mut Interpreter,
        meter: &mut Meter,
    ) -> Result<()> {
        let state = State(at.iter().map(|&number| number.into()).collect());
        let key = key::of(&state)?;
        if meter
            .interpret(interpreter, |interpreter| interpreter.state(state.0))?
            .is_some()
        {
            return self.value(&key, meter).map(drop);
        }
        if let Some(grid) = &mut self.grid {
            grid.set(grid.index(at).unwrap_or_default(), crate::cell::OUTSIDE);
        }
        Ok(())
    }
}
