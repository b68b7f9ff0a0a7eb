//! The values of splits into any number of parts, under a restriction.

use grundy_base::{Budget, Reservation, Result};

use super::set;
use crate::heaps::values::no_memory;
use crate::heaps::{Digit, Restriction, Values};

/// For each total and each number of parts, the set of values of such splits. Part sizes are admitted one at a time,
/// as items are in a knapsack table, so the cost is quadratic whatever the number of parts.
pub(super) struct Knapsack {
    pub restriction: Restriction,
    /// The largest number of parts that is told apart.
    top: usize,
    /// Whether `top` stands for all larger numbers too.
    open_ended: bool,
    /// Totals below this have sets.
    totals: usize,
    words: usize,
    /// Sizes below this are admitted.
    sizes: usize,
    sets: Vec<u64>,
    memory: Reservation,
}

impl Knapsack {
    /// A table that serves `digits`, which share a restriction other than `=`.
    pub fn new(restriction: Restriction, digits: &[Digit], budget: &Budget) -> Self {
        let open_ended = digits.iter().any(|digit| digit.most_heaps().is_none());
        let top = digits
            .iter()
            .map(|digit| digit.uniform_from())
            .fold(3, u32::max)
            - u32::from(!open_ended);
        let memory = no_memory(budget);
        Self {
            restriction,
            top: top as usize,
            open_ended,
            totals: 0,
            words: 0,
            sizes: 1,
            sets: Vec::new(),
            memory,
        }
    }

    fn place(&self, total: usize, parts: usize) -> usize {
        (total * (self.top + 1) + parts) * self.words
    }

    /// Makes the sets right for every total up to the next heap of `values`.
    pub fn update(&mut self, values: &Values, words: usize, budget: &Budget) -> Result<()> {
        if values.len() >= self.totals || words != self.words {
            (self.totals, self.words, self.sizes) =
                (values.len() + values.len() / 2 + 16, words, 1);
            self.sets = Vec::new();
            self.memory.resize(8 * self.place(self.totals, 0) as u64)?;
            self.sets = vec![0; self.place(self.totals, 0)];
            if self.restriction != Restriction::NotAllEqual {
                set::insert(&mut self.sets, 0);
            }
        }
        while self.sizes < values.len() {
            budget.check()?;
            self.admit(self.sizes, values);
            self.sizes += 1;
        }
        Ok(())
    }

    fn admit(&mut self, size: usize, values: &Values) {
        let value = values.at(size);
        if self.restriction == Restriction::NotAllEqual {
            self.seed_unequal(size, values);
        }
        for step in 0..self.totals - size {
            // Going down uses the new size once at most; going up, any number of times.
            let descending = self.restriction == Restriction::PairwiseUnequal;
            let from = if descending {
                self.totals - size - 1 - step
            } else {
                step
            };
            for parts in 0..self.top + usize::from(self.open_ended) {
                let (source, target) = (
                    self.place(from, parts),
                    self.place(from + size, self.top.min(parts + 1)),
                );
                let (before, after) = self.sets.split_at_mut(target);
                set::add_xored(
                    &mut after[..self.words],
                    &before[source..source + self.words],
                    value,
                );
            }
        }
    }

    /// A split first stops being all equal when `size` joins copies of one smaller size.
    fn seed_unequal(&mut self, size: usize, values: &Values) {
        let most_copies = if self.open_ended {
            usize::MAX
        } else {
            self.top - 1
        };
        for smaller in 1..size {
            for copies in 1..=most_copies.min((self.totals - 1 - size) / smaller) {
                let place = self.place(size + copies * smaller, self.top.min(copies + 1));
                set::insert(
                    &mut self.sets[place..],
                    values.at(size) ^ (values.at(smaller) * (copies % 2) as u32),
                );
            }
        }
    }

    /// Adds the values of the splits of `total` that `digit` allows.
    pub fn add_splits(&self, options: &mut [u64], total: usize, digit: Digit) {
        for parts in (2..=self.top).filter(|&parts| digit.allows(parts as u64)) {
            set::add_all(
                options,
                &self.sets[self.place(total, parts)..][..self.words],
            );
        }
    }
}
