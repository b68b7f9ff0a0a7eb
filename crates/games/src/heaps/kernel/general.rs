//! Every other code: splits into three or more, equal parts, and digits that repeat.

use grundy_base::{Budget, Instant, Reservation, Result};

use super::knapsack::Knapsack;
use super::{SLICE, set};
use crate::heaps::values::{Cell, checked_value, no_memory, with_cells};
use crate::heaps::{Code, Digit, Restriction, Values};

/// Builds the set of option values of each heap.
pub(crate) struct General {
    head: Vec<(usize, Digit)>,
    tail: Vec<Digit>,
    last_place: usize,
    /// The heap to be taken in next.
    heap: usize,
    largest: u32,
    /// For each heap modulo the tail's length, the values that the digits of the tail reach.
    by_tail: Vec<Vec<u64>>,
    /// The places of plain three-way splits, which are searched for each value in turn and never listed.
    triples: Vec<usize>,
    /// For each total, the values of its splits in two. Kept only for `triples`.
    pairs: Vec<Box<[u64]>>,
    /// The values of the even and of the odd heaps small enough to leave room for two equal parts, for each of `triples`.
    beside_twins: Vec<[Vec<u64>; 2]>,
    knapsacks: Vec<Knapsack>,
    pair_bytes: u64,
    memory: Reservation,
}

impl General {
    pub fn new(code: &Code, budget: &Budget) -> Self {
        let head = code
            .digits()
            .take_while(|&(place, _)| place <= code.last_place());
        let mut head: Vec<_> = head.map(|(place, digit)| (place as usize, digit)).collect();
        let mut triples = Vec::new();
        for (place, digit) in &mut head {
            if digit.most_heaps() == Some(3) && digit.restriction() == Restriction::None {
                triples.push(*place);
                *digit = Digit::new(digit.counts() & 7, Restriction::None);
            }
        }
        let tail = code.tail();
        let mut knapsacks = Vec::new();
        for restriction in [
            Restriction::None,
            Restriction::PairwiseUnequal,
            Restriction::NotAllEqual,
        ] {
            let digits = head
                .iter()
                .map(|&(_, digit)| digit)
                .chain(tail.iter().copied());
            let served: Vec<_> = digits
                .filter(|digit| digit.counts() >= 8 && digit.restriction() == restriction)
                .collect();
            if !served.is_empty() {
                knapsacks.push(Knapsack::new(restriction, &served, budget));
            }
        }
        Self {
            last_place: code.last_place() as usize,
            heap: 0,
            largest: 0,
            by_tail: vec![Vec::new(); tail.len()],
            pairs: Vec::new(),
            beside_twins: vec![Default::default(); triples.len()],
            knapsacks,
            pair_bytes: 0,
            memory: no_memory(budget),
            head,
            tail,
            triples,
        }
    }

    /// Each digit that splits goes through the pairs of parts, and each knapsack through a set for every total.
    pub fn work_per_heap(&self, heap: u64) -> u64 {
        let digits = self.head.iter().map(|(_, digit)| digit).chain(&self.tail);
        let of_digit = |digit: &Digit| match digit.restriction() {
            _ if digit.counts() < 4 => 5,
            Restriction::AllEqual => 4 * heap.isqrt(),
            _ => heap,
        };
        let sets = (30 * self.words() * self.knapsacks.len()) as u64;
        100 + digits.map(of_digit).sum::<u64>() + sets * heap
    }

    pub fn step(&mut self, values: &mut Values, end: usize, budget: &Budget) -> Result<()> {
        let started = Instant::now();
        if self.heap == 0 {
            self.largest = values.iter().max().unwrap_or(0);
        }
        // After a checkpoint is loaded, the tables first catch up with its values.
        while self.heap < end && started.elapsed() < SLICE {
            self.prepare(values, budget)?;
            if self.heap == values.len() {
                let value = checked_value(self.mex(values))?;
                self.largest = self.largest.max(value);
                values.push(value)?;
            }
            self.heap += 1;
        }
        Ok(())
    }

    fn words(&self) -> usize {
        set::words_for(self.largest)
    }

    /// Brings every table up to the options of `self.heap`.
    fn prepare(&mut self, values: &Values, budget: &Budget) -> Result<()> {
        let (heap, words) = (self.heap, self.words());
        let set_bytes = 8 * words as u64;
        if !self.triples.is_empty() {
            self.pair_bytes += set_bytes + 48;
        }
        self.memory.resize(
            self.pair_bytes + set_bytes * (self.tail.len() + 2 * self.triples.len()) as u64,
        )?;
        for knapsack in &mut self.knapsacks {
            knapsack.update(values, words, budget)?;
        }
        if !self.triples.is_empty() {
            let mut pairs = vec![0; words];
            with_cells!(&values.cells, cells => add_pairs(&mut pairs, cells, heap, heap / 2));
            self.pairs.push(pairs.into());
        }
        for (place, sets) in self.triples.iter().zip(&mut self.beside_twins) {
            for set in sets.iter_mut() {
                set.resize(words, 0);
            }
            if heap > place + 2 {
                let single = heap - place - 2;
                set::insert(&mut sets[single % 2], values.at(single));
            }
        }
        let mut by_tail = std::mem::take(&mut self.by_tail);
        for set in &mut by_tail {
            set.resize(words, 0);
        }
        if heap > self.last_place {
            for (offset, &digit) in self.tail.iter().enumerate() {
                let options = &mut by_tail[(heap + offset) % self.tail.len()];
                self.add_options(options, values, heap - self.last_place - 1, digit);
            }
        }
        self.by_tail = by_tail;
        Ok(())
    }

    fn mex(&self, values: &Values) -> usize {
        let heap = self.heap;
        let by_tail = heap
            .checked_rem(self.tail.len())
            .map(|residue| self.by_tail[residue].clone());
        let mut options = by_tail.unwrap_or_else(|| vec![0; self.words()]);
        for &(place, digit) in self.head.iter().take_while(|&&(place, _)| place <= heap) {
            self.add_options(&mut options, values, heap - place, digit);
        }
        let totals: Vec<_> = self
            .triples
            .iter()
            .map_while(|place| heap.checked_sub(*place))
            .collect();
        // Two equal parts cancel, which gives most values of the splits in three at once.
        for (total, sets) in totals.iter().zip(&self.beside_twins) {
            set::add_all(&mut options, &sets[total % 2]);
        }
        let mut value = set::first_absent(&options, 0);
        let mut part = 1;
        while let Some((least, total)) = with_cells!(&values.cells, cells => self.find_triple(cells, &totals, part, value as u32))
        {
            // A part that gives one missing value tends to give many, and the next is seldom far from it.
            set::add_xored(&mut options, &self.pairs[total - least], values.at(least));
            (part, value) = (least, set::first_absent(&options, value + 1));
        }
        value
    }

    /// A part and a total, of those in `totals`, of a split in three that has `value`. It searches outwards from `part`.
    fn find_triple<T: Cell>(
        &self,
        cells: &[T],
        totals: &[usize],
        part: usize,
        value: u32,
    ) -> Option<(usize, usize)> {
        const RUN: usize = 32;
        let end = totals.first()? / 3 + 1;
        (0..end).step_by(RUN).find_map(|distance| {
            let (above, below) = (part + distance, part.saturating_sub(distance));
            let runs = [above..above + RUN, below.saturating_sub(RUN).max(1)..below];
            totals.iter().find_map(|&total| {
                let parts = runs
                    .iter()
                    .flat_map(|run| run.start..run.end.min(total / 3 + 1));
                let mut found = parts.filter(|&least| {
                    set::contains(&self.pairs[total - least], value ^ cells[least].wide())
                });
                found.next().map(|least| (least, total))
            })
        })
    }

    /// Adds the values of what `digit` may leave of `total` counters.
    fn add_options(&self, options: &mut [u64], values: &Values, total: usize, digit: Digit) {
        if digit.allows(total.min(1) as u64) {
            set::insert(options, if total == 0 { 0 } else { values.at(total) });
        }
        match digit.restriction() {
            _ if total < 2 || digit.counts() < 4 => {}
            Restriction::AllEqual => {
                let divisors = (1..=total.isqrt()).filter(|&divisor| total.is_multiple_of(divisor));
                let counts = divisors.flat_map(|divisor| [divisor, total / divisor]);
                for count in counts.filter(|&count| count > 1 && digit.allows(count as u64)) {
                    set::insert(options, values.at(total / count) * (count % 2) as u32);
                }
            }
            restriction if digit.counts() >= 8 => {
                let served = self
                    .knapsacks
                    .iter()
                    .filter(|knapsack| knapsack.restriction == restriction);
                for knapsack in served {
                    knapsack.add_splits(options, total, digit);
                }
            }
            Restriction::None if !self.triples.is_empty() => {
                set::add_all(options, &self.pairs[total])
            }
            restriction => {
                let most = (total - usize::from(restriction != Restriction::None)) / 2;
                with_cells!(&values.cells, cells => add_pairs(options, cells, total, most));
            }
        }
    }
}

/// Adds the values of the splits of `total` in two whose smaller part is at most `most`.
fn add_pairs<T: Cell>(options: &mut [u64], cells: &[T], total: usize, most: usize) {
    if most > 0 {
        for (&small, &large) in cells[1..=most].iter().zip(cells[..total].iter().rev()) {
            set::insert(options, (small ^ large).wide());
        }
    }
}
