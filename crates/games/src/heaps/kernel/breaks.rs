//! Finite codes that split a heap in two at most. This keeps the rare heaps, and picks the dense or the sparse kernel.
//!
//! A *mask* sorts values into two classes, by the parity of the bits that they share with it. They add as 0 and 1 do:
//! two *common* values xor to a *rare* one, and a rare with a common to a common one. In many games a mask exists for
//! which nearly all heaps are common. Then nearly all options are rare, and a common option needs one of the few rare heaps.

use grundy_base::{Budget, Instant, Reservation, Result};

use super::dense::{self, Solver};
use super::shape::{Shape, Split};
use super::sparse::{self, Sparse};
use super::{Isa, Pace};
use crate::heaps::tally::{Mask, Tally, split_parity};
use crate::heaps::values::{Cell, no_memory, with_cells};
use crate::heaps::{Code, Restriction, Values};

/// The sparse kernel starts afresh at each new rare heap, which pays only if they are about this far apart.
const QUIET: usize = 1024;

/// The state of both kernels.
pub(crate) struct Breaks {
    shape: Shape,
    parity: Option<u8>,
    /// The rare heaps below this are listed.
    listed: usize,
    sparse: Option<Sparse>,
    has_been_sparse: bool,
    /// How far the sparse kernel looks for the smaller part of a witness.
    reach: usize,
    /// The frequencies of values drift, so at this length the sparse kernel plans afresh.
    stale_at: usize,
    needs_the_middle: bool,
    dense_pace: Pace,
    sparse_pace: Pace,
    memory: Reservation,
}

impl Breaks {
    pub fn new(code: &Code, isa: Isa, budget: &Budget) -> Self {
        let leaving = |count| code.digits().filter(move |(_, digit)| digit.allows(count));
        let places = |count| leaving(count).map(|(place, _)| place as usize).collect();
        let splits = leaving(2).map(|(place, digit)| Split {
            take: place as usize,
            unequal: digit.restriction() != Restriction::None,
        });
        let shape = Shape {
            empties: places(0),
            takes: places(1),
            splits: splits.collect(),
            last_place: code.last_place() as usize,
            mask: Mask {
                bits: 1,
                parity: None,
            },
            rare: Vec::new(),
            span: 1,
            ends: None,
            isa,
        };
        Self {
            shape,
            parity: split_parity(code),
            listed: 1,
            sparse: None,
            has_been_sparse: false,
            reach: sparse::LEAST_REACH,
            stale_at: 0,
            needs_the_middle: false,
            dense_pace: Pace::new(4),
            sparse_pace: Pace::new(sparse::BATCH),
            memory: no_memory(budget),
        }
    }

    /// The dense kernel goes through the splits, and the sparse one through each label of each rare heap.
    /// The divisors are fitted to 0.007, 0.161, 0.354, 0.376 and Grundy's game.
    pub fn work_per_heap(&self, tally: &Tally) -> u64 {
        let span = (u64::from(tally.largest()) + 1).next_power_of_two();
        let rare = tally
            .best_mask(self.parity)
            .map_or(tally.heaps, |(_, rare)| rare);
        15 + self.shape.splits.len() as u64 * (tally.heaps / 20).min(rare * span / 1500)
    }

    pub fn has_been_sparse(&self) -> bool {
        self.has_been_sparse
    }

    /// Whether the next value cannot be had from the two ends of the table.
    pub fn needs_the_middle(&self) -> bool {
        self.needs_the_middle
    }

    /// Drops all but about `ends` values at either end of the table, if the game is sparse enough, and says how many went.
    /// The kernels then see a shorter game with the same rare heaps, and use no split whose smaller part is past `ends`.
    pub fn cut(&mut self, values: &mut Values, ends: usize) -> usize {
        let last_rare = self.shape.rare.last().copied().unwrap_or(0);
        let ends = self.shape.ends.unwrap_or(ends.max(last_rare + 1));
        // Witnesses never reach past `ends`, and the kernel's windows are rounded up by less than a batch or two.
        let tail = ends + self.shape.last_place + 4 * sparse::BATCH;
        let fits = self
            .sparse
            .as_ref()
            .is_some_and(|sparse| sparse.reach() <= ends);
        if !fits || self.listed != values.len() || values.len() < 2 * ends + tail {
            return 0;
        }
        // An even number, so that every heap keeps its parity.
        let dropped = (values.len() - ends - tail - 1) / 2 * 2;
        values.remove(ends + 1..ends + 1 + dropped);
        (self.shape.ends, self.listed) = (Some(ends), values.len());
        dropped
    }

    pub fn step(
        &mut self,
        values: &mut Values,
        tally: &Tally,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        self.revise(values, tally)?;
        let (start, started) = (values.len(), Instant::now());
        // The sparse kernel does not follow a plain take that lands on a rare heap.
        let clear = self.shape.rare.last().unwrap_or(&0) + self.shape.last_place + 1;
        if !self.is_quiet(start) {
            self.sparse = None;
            // Short batches let the mask keep up, and the sparse kernel start soon.
            let heaps = self.dense_pace.heaps.min(start / 16 + 16).min(end - start);
            dense::extend(&self.shape, values, start + heaps, budget)?;
            self.dense_pace.adjust(heaps, started);
        } else if start < clear {
            self.settle(values, start)?;
        } else {
            let heaps = self.sparse_pace.heaps.min(end - start);
            self.speculate(values, tally.largest(), heaps, budget)?;
            self.sparse_pace.adjust(values.len() - start, started);
        }
        Ok(())
    }

    /// Adopts a better mask if there is one, and lists the new rare heaps.
    fn revise(&mut self, values: &Values, tally: &Tally) -> Result<()> {
        self.shape.span = (tally.largest() as usize + 1).next_power_of_two();
        if self.sparse.is_none() && self.shape.ends.is_none() {
            self.list_rare(values)?;
            // A change rereads the table, so it must gain more than a trifle.
            let count = self.shape.rare.len() as u64 + u64::from(self.shape.mask.is_rare(0, 0));
            if let Some((mask, _)) = tally
                .best_mask(self.parity)
                .filter(|&(_, best)| best + best / 1024 < count)
            {
                (self.shape.mask, self.listed) = (mask, 1);
                self.shape.rare.clear();
                self.list_rare(values)?;
            }
        }
        Ok(())
    }

    fn list_rare(&mut self, values: &Values) -> Result<()> {
        while self.listed < values.len() {
            let heaps = self.listed..self.listed + (values.len() - self.listed).min(1 << 16);
            let mask = self.shape.mask;
            // The vector doubles as it grows.
            self.memory
                .resize(16 * (self.shape.rare.len() + heaps.len()) as u64)?;
            self.listed = heaps.end;
            with_cells!(&values.cells, cells => {
                self.shape.rare.extend(heaps.filter(|&heap| mask.is_rare(cells[heap].wide(), heap)));
            });
        }
        Ok(())
    }

    /// Whether rare heaps have become scarce enough for the sparse kernel.
    fn is_quiet(&self, heaps: usize) -> bool {
        let Shape {
            rare,
            span,
            last_place,
            ends,
            ..
        } = &self.shape;
        let since = |from: usize| rare.len() - rare.partition_point(|&heap| heap < from);
        let possible = heaps >= QUIET + 4 * last_place
            && *span <= sparse::LARGEST_SPAN
            && rare.len() < heaps / 4;
        ends.is_some()
            || (possible
                && (since(heaps - QUIET) == 0 || since(heaps - heaps / 8) * QUIET < heaps / 8))
    }

    /// Runs the sparse kernel, and keeps its values up to the first that is wrong.
    fn speculate(
        &mut self,
        values: &mut Values,
        largest: u32,
        heaps: usize,
        budget: &Budget,
    ) -> Result<()> {
        let start = values.len();
        let reach = self
            .reach
            .min((start - self.shape.last_place - 1) / 2)
            .min(self.shape.ends.unwrap_or(usize::MAX));
        let current = self
            .sparse
            .take()
            .filter(|sparse| 2 * sparse.reach() > reach && start < self.stale_at);

        let mut sparse = match current {
            Some(sparse) => sparse,
            None => {
                self.stale_at = 2 * start;
                Sparse::new(&self.shape, values, largest, reach, budget)?
            }
        };
        self.has_been_sparse = true;
        let guess = sparse.guess(values, heaps);
        values.extend(&guess.values)?;
        let bits = guess.values.iter().fold(0, |all, value| all | value);
        self.shape.span = self
            .shape
            .span
            .max((usize::from(bits) + 1).next_power_of_two());
        // A doubt is most often a witness beyond the reach, and seldom a new rare heap.
        for &heap in &guess.doubts {
            if self.solve(values, heap) != Some(values.at(heap)) {
                self.sparse_pace = Pace::new(sparse::BATCH);
                return self.settle(values, heap);
            }
        }
        if guess.doubts.len() > sparse::TOLERATED_DOUBTS {
            self.reach = (2 * self.reach).min(sparse::GREATEST_REACH);
        }
        self.listed = values.len();
        if guess.overflowed {
            return self.settle(values, values.len());
        }
        if guess.may_continue {
            self.sparse = Some(sparse);
        }
        Ok(())
    }

    /// The exact value of `heap`, unless that needs values that were cut out.
    fn solve(&self, values: &Values, heap: usize) -> Option<u32> {
        with_cells!(&values.cells, cells => Solver::exact(&self.shape).solve(&cells[..heap]))
    }

    /// Makes `heap` the last of the table, with its exact value.
    fn settle(&mut self, values: &mut Values, heap: usize) -> Result<()> {
        self.sparse = None;
        values.truncate(heap);
        let Some(value) = self.solve(values, heap) else {
            self.needs_the_middle = true;
            return Ok(());
        };
        values.push(value)
    }
}
