//! Chooses how large the next table of a shape is, from what the last ones cost.
//!
//! Each table is compiled and solved afresh, so a few long leaps are cheapest. But a leap that fails wastes all its
//! work, and some games cost twice as much for each further cell.

use grundy_base::{ErrorKind, Result};
use grundy_lang::tree::Field;
use grundy_solve::{Solver, Table, Want};

use super::shape::Shape;

/// About what the solver spends on compiling for a table.
const OVERHEAD: u64 = 1_000_000;
/// A table this small is solved without compiling.
const FIRST_CELLS: u64 = 12;
const LONGEST_LEAP: u64 = 100;

pub(super) struct Growth {
    pub shape: Shape,
    /// The cells and the work of the present box, once it is solved.
    solved: Option<(u64, u64)>,
    /// Whether the present box holds a position of the game.
    pub has_positions: bool,
    /// The work is taken to grow as this power of the cells.
    exponent: u32,
}

/// Products alone, which round alike on every machine.
fn power(base: f64, exponent: u32) -> f64 {
    (0..exponent).fold(1.0, |product, _| product * base)
}

impl Growth {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            solved: None,
            has_positions: false,
            exponent: 2,
        }
    }

    pub fn is_solved(&self) -> bool {
        self.solved.is_some()
    }

    /// The largest box that is likely to be solved with `work`, or else the very next one. True if it is a leap.
    fn next(&self, axes: &[Field], most_cells: u64, work: u64) -> Option<(Shape, bool)> {
        let size = |shape: &Shape| shape.domain.size(axes);
        let first = if self.is_solved() {
            self.shape.grown()
        } else {
            Some(self.shape.clone())
        };
        let mut boxes =
            std::iter::successors(first, Shape::grown).take_while(|next| size(next) <= most_cells);
        let is_likely = |next: &Shape| match self.solved {
            None => size(next) <= FIRST_CELLS && self.exponent == 2,
            Some((cells, spent)) => {
                size(next) <= LONGEST_LEAP * cells
                    && spent as f64 * power(size(next) as f64 / cells as f64, self.exponent)
                        <= work as f64
            }
        };
        let nearest = boxes.next()?;
        Some(match boxes.take_while(is_likely).last() {
            Some(farthest) => (farthest, true),
            None => (nearest, false),
        })
    }

    fn record(&mut self, shape: Shape, cells: u64, spent: u64) {
        let spent = spent.checked_sub(OVERHEAD).unwrap_or(spent).max(20 * cells);
        if let Some((fewer, less)) = self.solved {
            let explains = |&exponent: &u32| {
                1.3 * power(cells as f64 / fewer as f64, exponent) >= spent as f64 / less as f64
            };
            self.exponent = (1..24)
                .find(explains)
                .unwrap_or(24)
                .max(self.exponent.div_ceil(2));
        }
        self.shape = shape;
        self.solved = Some((cells, spent));
    }

    /// The table of the largest box that `work` pays for, if that is larger than the present one.
    pub fn grow(
        &mut self,
        solver: &mut Solver,
        axes: &[Field],
        want: Want,
        most_cells: u64,
        work: u64,
    ) -> Result<Option<Table>> {
        let (end, mut newest) = (solver.work() + work.max(3 * OVERHEAD), None);
        while let Some(left @ 1..) = end.checked_sub(solver.work()) {
            let Some((next, is_leap)) = self.next(axes, most_cells.max(64), left / 2) else {
                break;
            };
            let (cells, before) = (next.domain.size(axes), solver.work());
            // A table that is little larger than the last one is not worth solving afresh.
            if newest.is_some()
                && self
                    .solved
                    .is_some_and(|(solved, _)| solved > 200 && 2 * cells < 3 * solved)
            {
                break;
            }
            match solver
                .limit_work(OVERHEAD + if is_leap { left * 2 / 3 } else { left })
                .table(&next.domain, want)
            {
                Ok(table) => {
                    self.record(next, cells, solver.work() - before);
                    self.has_positions |= table.cells().any(|cell| cell.outcome().is_some());
                    newest = Some(table);
                }
                Err(error) if self.shape.may_be_faulty && !error.is_limit() && !is_leap => break,
                Err(_) if self.shape.may_be_faulty && is_leap => {
                    self.exponent = (3 * self.exponent).min(200)
                }
                // A fault far out, such as an overflow, only ends the growth.
                Err(error)
                    if error.kind() == ErrorKind::Cycle
                        || (!error.is_limit() && !is_leap && cells <= FIRST_CELLS) =>
                {
                    return Err(error);
                }
                Err(_) if is_leap => self.exponent = (3 * self.exponent).min(200),
                Err(_) => break,
            }
        }
        Ok(newest)
    }
}
