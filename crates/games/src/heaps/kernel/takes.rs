//! Games without splits: subtraction sets and all-but sets, however large their members.

use grundy_base::{Budget, Instant, Reservation, Result};

use super::{Pace, set};
use crate::heaps::values::{Cell, checked_value, no_memory, with_cells};
use crate::heaps::{Code, Values};

/// Consecutive amounts that may be taken so as to leave a heap, both ends included.
#[derive(Clone, Copy)]
struct Interval {
    least: u64,
    most: u64,
}

/// Counts the options of each value as the heap grows, at a cost a heap that depends on the number of intervals alone.
pub(crate) struct Takes {
    code: Code,
    intervals: Vec<Interval>,
    /// The amounts one by one, if they are so few that the option values fit a word and that is the faster way.
    few: Option<Vec<usize>>,
    /// The heap whose options are to be counted next.
    heap: usize,
    /// For each value, how many options have it, and as bits whether any does.
    counts: Vec<u64>,
    present: Vec<u64>,
    /// No value below this is absent.
    floor: usize,
    pace: Pace,
    memory: Reservation,
}

impl Takes {
    pub fn new(code: &Code, budget: &Budget) -> Self {
        let mut intervals = Vec::<Interval>::new();
        let mut add = |least: u64, most: u64| match intervals.last_mut() {
            Some(last) if last.most + 1 == least => last.most = most,
            _ => intervals.push(Interval { least, most }),
        };
        if code.is_finite() {
            for (place, _) in code.digits().filter(|(_, digit)| digit.allows(1)) {
                add(place, place);
            }
        } else {
            let usual = code.tail()[0].allows(1);
            let mut next = 1;
            for (place, digit) in code.exceptions() {
                if usual && next < place {
                    add(next, place - 1);
                }
                if digit.allows(1) {
                    add(place, place);
                }
                next = place + 1;
            }
            if usual {
                add(next, u64::MAX - 1);
            }
        }
        let amounts = intervals
            .iter()
            .flat_map(|interval| interval.least..=interval.most);
        let amounts: Vec<_> = amounts
            .map(|amount| usize::try_from(amount).unwrap_or(usize::MAX))
            .take(63)
            .collect();
        let few = if amounts.len() < 63.min(8 * intervals.len()) {
            Some(amounts)
        } else {
            None
        };
        Self {
            code: code.clone(),
            intervals,
            few,
            heap: 0,
            counts: Vec::new(),
            present: Vec::new(),
            floor: 0,
            pace: Pace::new(16),
            memory: no_memory(budget),
        }
    }

    pub fn work_per_heap(&self) -> u64 {
        10 + 5 * self.intervals.len() as u64
    }

    pub fn step(&mut self, values: &mut Values, end: usize) -> Result<()> {
        let started = Instant::now();
        let heaps = if let Some(amounts) = &self.few {
            let heaps = self.pace.heaps.min(end - values.len());
            values.reserve(heaps)?;
            with_cells!(&mut values.cells, cells => extend_by_words(&self.code, amounts, cells, heaps));
            heaps
        } else {
            // After a checkpoint is loaded, the counts first catch up with its values.
            let heaps = self.pace.heaps.min(end - self.heap);
            for _ in 0..heaps {
                self.slide(values)?;
            }
            heaps
        };
        self.pace.adjust(heaps, started);
        Ok(())
    }

    /// Moves on by one heap. In each interval one option enters, and one leaves.
    fn slide(&mut self, values: &mut Values) -> Result<()> {
        let heap = self.heap as u64;
        for interval in self
            .intervals
            .iter()
            .take_while(|interval| interval.least < heap)
        {
            let entering = values.at((heap - interval.least) as usize);
            self.counts[entering as usize] += 1;
            set::insert(&mut self.present, entering);
            if heap > interval.most + 1 {
                let leaving = values.at((heap - interval.most - 1) as usize) as usize;
                self.counts[leaving] -= 1;
                let gone = self.counts[leaving] == 0;
                self.present[leaving / 64] ^= u64::from(gone) << (leaving % 64);
                self.floor = self.floor.min(if gone { leaving } else { usize::MAX });
            }
        }
        let value = self.mex(self.code.digit(heap).allows(0));
        if value >= self.counts.len() {
            let size = (value + 1).next_power_of_two().max(64);
            self.memory.resize(9 * size as u64)?;
            self.counts.resize(size, 0);
            self.present.resize(size / 64, 0);
        }
        self.heap += 1;
        if self.heap > values.len() {
            values.push(checked_value(value)?)
        } else {
            Ok(())
        }
    }

    /// The floor ignores the value 0, which a move that empties the heap reaches without being counted.
    fn mex(&mut self, may_empty: bool) -> usize {
        if !may_empty && !set::contains(&self.present, 0) {
            return 0;
        }
        self.floor = set::first_absent(&self.present, self.floor.max(1));
        self.floor
    }
}

/// With fewer than 63 amounts every value is below 64, so the options of a heap are the bits of one word.
fn extend_by_words<T: Cell>(code: &Code, amounts: &[usize], cells: &mut Vec<T>, heaps: usize) {
    let settled = if code.is_finite() {
        code.last_place()
    } else {
        u64::MAX
    };
    for heap in cells.len()..cells.len() + heaps {
        let empties = heap as u64 <= settled && code.digit(heap as u64).allows(0);
        let sources = amounts.iter().rev().filter(|&&amount| amount < heap);
        let options = sources.fold(u64::from(empties), |options, amount| {
            options | 1 << cells[heap - amount].wide()
        });
        cells.push(T::narrow(options.trailing_ones()));
    }
}
