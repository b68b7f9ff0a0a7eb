//! Tables: cut from a box of states that is solved whole, or filled position by position.

use grundy_base::{Error, Result, msg};
use grundy_lang::Value;

use super::Solver;
use crate::axis::Axis;
use crate::cell::Cell;
use crate::domain::Domain;
use crate::engine::Engine;
use crate::evaluation::{Evaluation, Outcomes, Worth, adds};
use crate::metered::MeteredInterpreter;
use crate::table::{Table, Want, cell_count};

/// The work of making one cell's key.
const PACKING: u64 = 100;
/// A table of fewer cells is not worth compiling for.
const FEW_CELLS: u64 = 12;
/// A table that is less than this share of the box below it is solved position by position.
const SPARSE: u64 = 64;

impl Solver<'_> {
    /// The whole table over a domain of the game's axes.
    pub fn table(&mut self, domain: &Domain, want: Want) -> Result<Table> {
        self.partial_table(domain, want)?.whole()
    }

    /// As much of the table as the limits allow: see [`Table::stopped`].
    pub fn partial_table(&mut self, domain: &Domain, want: Want) -> Result<Table> {
        // Values solve the parts of a split apart, which saves far more than pruning does.
        let needs_values = self.rules.program().splits() && adds(&self.evaluation);
        if want != Want::PrunedOutcomes || needs_values {
            return self.tabulate(domain, want);
        }
        let mut solver = Solver::evaluating(Outcomes::of(self.rules), self.rules, self.budget)
            .with_engine(self.forced);
        // Its work counts as this solver's.
        std::mem::swap(&mut self.meter, &mut solver.meter);
        let table = solver.tabulate(domain, want);
        std::mem::swap(&mut self.meter, &mut solver.meter);
        self.used = solver.used;
        table
    }
}

fn cell_of(worth: impl Worth) -> Cell {
    worth.to_cell().unwrap_or(Cell::Unknown)
}

impl<E: Evaluation> Solver<'_, E> {
    fn tabulate(&mut self, domain: &Domain, want: Want) -> Result<Table> {
        let (axes, memory) = domain.axes(self.rules.axes(), self.budget)?;
        let mut table = match self.as_box(&axes) {
            Some((firsts, counts)) => self.box_table(&firsts, &counts, want)?,
            None => self.listed_table(axes)?,
        };
        table.memory.push(memory);
        Ok(table)
    }

    /// The first number and the count on each axis, if the table is best cut from a box of states.
    fn as_box(&self, axes: &[Axis]) -> Option<(Vec<u64>, Vec<u64>)> {
        if !self.is_dense() || self.rules.program().start.is_some() {
            return None;
        }
        let mut firsts = Vec::new();
        let mut counts = Vec::new();
        let mut below = 1u64;
        for axis in axes {
            let Axis::Numbers {
                first,
                count: count @ 1..,
            } = *axis
            else {
                return None;
            };
            below = below.saturating_mul(first.checked_add(count as u64)?);
            firsts.push(first);
            counts.push(count as u64);
        }
        let cells = cell_count(&counts);
        if self.forced.is_none() && (cells <= FEW_CELLS || below / SPARSE > cells) {
            return None;
        }
        Some((firsts, counts))
    }

    fn box_table(&mut self, firsts: &[u64], counts: &[u64], want: Want) -> Result<Table> {
        let symmetric = self.rules.program().symmetric;
        let mut dims: Vec<u64> = firsts
            .iter()
            .zip(counts)
            .map(|(first, count)| first + count)
            .collect();
        let mut least = firsts.to_vec();
        if symmetric {
            dims.sort_unstable();
            least.sort_unstable();
        }
        let wanted = |at: &[u64]| at.iter().zip(&least).all(|(at, least)| at >= least);
        let stopped = self
            .solve_box(self.structure(&dims), &dims, want, &wanted)
            .err();
        match self.memo(false)?.0.take_grid() {
            Some(grid) if grid.covers(&dims) && stopped.as_ref().is_none_or(Error::is_limit) => {
                let mut table = grid.into_table(firsts, counts, symmetric, self.budget)?;
                table.stopped = stopped;
                Ok(table)
            }
            _ => {
                Err(stopped
                    .unwrap_or_else(|| Error::unreached(msg!("the table could not be built"))))
            }
        }
    }

    fn listed_table(&mut self, axes: Vec<Axis>) -> Result<Table> {
        let mut interpreter = MeteredInterpreter::of(self.rules, self.budget);
        let cells = axes
            .iter()
            .map(|axis| axis.len() as u64)
            .fold(1, u64::saturating_mul);
        // A table that cannot fit is refused before any work.
        self.meter.afford(cells)?;
        drop(self.budget.reserve(cells.saturating_mul(4))?);
        // The last position is likely the largest, and the box below it then serves the rest. If it fails, it will again.
        if self.is_dense() && cells > FEW_CELLS {
            let last: Vec<_> = axes.iter().map(|axis| axis.value(axis.len() - 1)).collect();
            let _ = self.cell(&last, &mut interpreter);
        }
        let packs_axes = self.packs_axes();
        let mut key = Vec::new();
        Table::build_by_index(axes, self.budget, |table, index| {
            self.meter.reach(index as u64, Some(cells));
            if !(packs_axes && table.pack(index, &mut key)) {
                return self.cell(&table.position(index), &mut interpreter);
            }
            self.meter.spend(PACKING)?;
            let (memo, meter) = self.memo(false)?;
            memo.evaluate(&key, meter).map(cell_of)
        })
    }

    /// The cell at these values of the axes.
    fn cell(&mut self, axes: &[Value], interpreter: &mut MeteredInterpreter) -> Result<Cell> {
        match interpreter.run(&self.meter, |interpreter| interpreter.opening(axes))? {
            Some(state) => self.evaluate(&[state]).map(cell_of),
            None => Ok(Cell::Outside),
        }
    }

    /// Whether any values of the axes are a legal state as they stand, and one for the hash table.
    fn packs_axes(&self) -> bool {
        let program = self.rules.program();
        let plain = program.start.is_none() && program.condition.is_none() && !program.symmetric;
        plain
            && !self.keeps_sums_whole()
            && !self.is_dense()
            && matches!(self.forced, None | Some(Engine::Packed))
    }
}
