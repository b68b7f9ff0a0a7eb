//! Finite codes that split a heap in two at most. This keeps the rare heaps, and picks the dense or the sparse kernel.

use grundy_base::{Budget, Instant, Reservation, Result};

use super::dense::{self, Solver};
use super::sparse::{self, Sparse};
use super::{Isa, Pace};
use crate::heaps::tally::{Mask, Tally, split_parity};
use crate::heaps::values::{Cell, no_memory, with_cells};
use crate::heaps::{Code, Restriction, Values};

/// The sparse kernel starts afresh at each new rare heap, which pays only if they are about this far apart.
const QUIET: usize = 1024;

/// One way to split a heap in two.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub take: usize,
    pub unequal: bool,
}

impl Split {
    /// The counters left of `heap`, and the most that the smaller part may have.
    #[inline(always)]
    pub fn of(self, heap: usize) -> (usize, usize) {
        let total = heap.saturating_sub(self.take);
        (total, total.saturating_sub(self.unequal.into()) / 2)
    }
}

/// The code, by kind of move, and what is known of its sparse space.
pub(super) struct Game {
    /// The heaps that may be emptied, ascending.
    pub empties: Vec<usize>,
    /// The amounts that may be taken so as to leave one heap.
    pub takes: Vec<usize>,
    pub splits: Vec<Split>,
    pub last_place: usize,
    pub mask: Mask,
    /// The non-empty rare heaps, ascending.
    pub rare: Vec<usize>,
    /// A power of two above every value so far.
    pub span: usize,
    /// Set once the middle of the table is cut out: how many values at either end are still whole.
    pub ends: Option<usize>,
    pub isa: Isa,
}

pub(crate) struct Breaks {
    game: Game,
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
        let game = Game {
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
            game,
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
        let last_rare = self.game.rare.last().copied().unwrap_or(0);
        let ends = self.game.ends.unwrap_or(ends.max(last_rare + 1));
        // Witnesses never reach past `ends`, and the kernel's windows are rounded up by less than a batch or two.
        let tail = ends + self.game.last_place + 4 * sparse::BATCH;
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
        (self.game.ends, self.listed) = (Some(ends), values.len());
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
        let clear = self.game.rare.last().unwrap_or(&0) + self.game.last_place + 1;
        if !self.is_quiet(start) {
            self.sparse = None;
            // Short batches let the mask keep up, and the sparse kernel start soon.
            let heaps = self.dense_pace.heaps.min(start / 16 + 16).min(end - start);
            dense::extend(&self.game, values, start + heaps, budget)?;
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
        self.game.span = (tally.largest() as usize + 1).next_power_of_two();
        if self.sparse.is_none() && self.game.ends.is_none() {
            self.list_rare(values)?;
            // A change rereads the table, so it must gain more than a trifle.
            let count = self.game.rare.len() as u64 + u64::from(self.game.mask.is_rare(0, 0));
            if let Some((mask, _)) = tally
                .best_mask(self.parity)
                .filter(|&(_, best)| best + best / 1024 < count)
            {
                (self.game.mask, self.listed) = (mask, 1);
                self.game.rare.clear();
                self.list_rare(values)?;
            }
        }
        Ok(())
    }

    fn list_rare(&mut self, values: &Values) -> Result<()> {
        while self.listed < values.len() {
            let (heaps, mask) = (
                self.listed..values.len().min(self.listed + (1 << 16)),
                self.game.mask,
            );
            // The vector doubles as it grows.
            self.memory
                .resize(16 * (self.game.rare.len() + heaps.len()) as u64)?;
            self.listed = heaps.end;
            with_cells!(&values.cells, cells => {
                self.game.rare.extend(heaps.filter(|&heap| mask.is_rare(cells[heap].wide(), heap)));
            });
        }
        Ok(())
    }

    /// Whether rare heaps have become scarce enough for the sparse kernel.
    fn is_quiet(&self, heaps: usize) -> bool {
        let Game {
            rare,
            span,
            last_place,
            ends,
            ..
        } = &self.game;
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
            .min((start - self.game.last_place - 1) / 2)
            .min(self.game.ends.unwrap_or(usize::MAX));
        let current = self
            .sparse
            .take()
            .filter(|sparse| 2 * sparse.reach() > reach && start < self.stale_at);
        if current.is_none() {
            self.stale_at = 2 * start;
        }
        let mut sparse = current.map_or_else(
            || Sparse::new(&self.game, values, largest, reach, budget),
            Ok,
        )?;
        self.has_been_sparse = true;
        let guess = sparse.guess(values, heaps);
        values.extend(&guess.values)?;
        let bits = guess.values.iter().fold(0, |all, value| all | value);
        self.game.span = self
            .game
            .span
            .max((usize::from(bits) + 1).next_power_of_two());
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
        self.sparse = guess.may_continue.then_some(sparse);
        Ok(())
    }

    /// The exact value of `heap`, unless that needs values that were cut out.
    fn solve(&self, values: &Values, heap: usize) -> Option<u32> {
        with_cells!(&values.cells, cells => Solver::exact(&self.game).solve(&cells[..heap]))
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
