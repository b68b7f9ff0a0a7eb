//! Fills the memo's grid row by row, with compiled code where that can, and grows it when moves leave it.

use grundy_base::{Meter, Result};
use grundy_lang::State;
use grundy_lang::choices::next_tuple;

use super::{LOOKUP, Memo};
use crate::cell::OUTSIDE;
use crate::evaluation::Evaluation;
use crate::grid::Grid;
use crate::jit::Sweeper;
use crate::key;
use crate::metered::MeteredInterpreter;
use crate::table::cell_count;

/// The grid may grow to this many times its first size, or to this many cells, before the hash table takes the rest.
const GROWTH: u64 = 16;
const SMALL: u64 = 1 << 20;

impl<E: Evaluation> Memo<'_, E> {
    pub fn grid(&self) -> Option<&Grid> {
        self.store.grid.as_ref()
    }

    pub fn take_grid(&mut self) -> Option<Grid> {
        self.sweeper = None;
        self.store.grid.take()
    }

    /// Keeps a grid that another engine has filled.
    pub fn adopt(&mut self, grid: Grid) {
        self.store.grid = Some(grid);
        self.sweeper = None;
        self.freeze();
    }

    /// Stops the grid from growing.
    pub fn freeze(&mut self) {
        self.most_cells = 0;
    }

    pub(super) fn grow(&mut self, dims: Vec<u64>, meter: &Meter) -> Result<()> {
        let cells = cell_count(&dims);
        if cells > self.most_cells || cells > meter.budget().memory_left() / 8 {
            self.freeze();
            return Ok(());
        }
        self.cover(dims, meter)
    }

    /// Makes the grid at least this large.
    fn cover(&mut self, dims: Vec<u64>, meter: &Meter) -> Result<()> {
        self.sweeper = None;
        let grid = match &self.store.grid {
            Some(grid) => grid.enlarged(&dims, meter.budget())?,
            None => Grid::new(dims, meter.budget())?,
        };
        let grid = self.store.grid.insert(grid);
        // The sweeper has the mex compiled in. Other evaluations get compiled moves from the expander.
        if E::FOLLOWS_FROM_VALUE {
            self.sweeper = Sweeper::new(self.rules, grid, meter)?;
        }
        Ok(())
    }

    /// Solves the box of these dimensions: in full from `wanted` on, and elsewhere as far as that is straightforward.
    ///
    /// A cell that nobody asked about may hold a fault or an endless game, so it is skipped if compiled code cannot
    /// solve it from its neighbours.
    pub fn sweep(
        &mut self,
        dims: &[u64],
        wanted: &dyn Fn(&[u64]) -> bool,
        meter: &Meter,
    ) -> Result<()> {
        self.cover(dims.to_vec(), meter)?;
        let cells = cell_count(dims);
        self.most_cells = cells.saturating_mul(GROWTH).max(SMALL);
        let symmetric = self.rules.program().symmetric;
        let mut interpreter = MeteredInterpreter::of(self.rules, meter.budget());
        let axis = dims.len() - 1;
        let mut at = vec![0; dims.len()];
        for row_start in (0..cells).step_by(dims[axis] as usize) {
            // Of a symmetric game only the ascending points are positions.
            at[axis] = if symmetric && axis > 0 {
                at[axis - 1]
            } else {
                0
            };
            while at[axis] < dims[axis] && (!symmetric || at.is_sorted()) {
                meter.reach(row_start + at[axis], Some(cells));
                if let (Some(grid), Some(sweeper)) = (&mut self.store.grid, &mut self.sweeper)
                    && sweeper.run(grid, &mut at, dims[axis] - 1, meter)?
                {
                    break;
                }
                meter.spend(LOOKUP)?;
                if wanted(&at) {
                    self.solve_point(&at, &mut interpreter, meter)?;
                }
                at[axis] += 1;
            }
            next_tuple(&mut at[..axis], dims);
        }
        Ok(())
    }

    fn solve_point(
        &mut self,
        at: &[u64],
        interpreter: &mut MeteredInterpreter,
        meter: &Meter,
    ) -> Result<()> {
        let state = State(at.iter().map(|&number| number.into()).collect());
        let key = key::of(&state)?;
        if interpreter
            .run(meter, |interpreter| interpreter.state(state.0))?
            .is_some()
        {
            self.evaluate(&key, meter)?;
        } else if let Some(grid) = &mut self.store.grid {
            grid.set(grid.index(at).unwrap_or_default(), OUTSIDE);
        }
        Ok(())
    }
}
