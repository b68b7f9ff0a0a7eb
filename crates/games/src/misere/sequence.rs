//! The periodicity theorem of take-and-break games, for any value that adds and that the options' values determine.
//!
//! Let a move take at most t counters and leave at most m >= 1 heaps, and let n0 >= 1. Suppose that heaps n and n + p
//! have the same value whenever n0 <= n and n + p < N, where N >= m (n0 + p) + t. An option of heap N keeps at least
//! m (n0 + p) counters, so its largest heap has at least n0 + p. Taking p from that heap leaves it non-empty and of the
//! same value, and gives an option of N - p. In the same way the largest heap in an option of N - p has at least n0,
//! and can be given p. So heaps N and N - p have the same set of option values, and induction does the rest.

use grundy_base::{Budget, Reservation, Result};

use crate::misere::numbered::Take;
use crate::period::Period;

/// The least period of these values of heaps 0, 1, 2, ..., if the theorem proves it.
///
/// If it proves any, it proves the one with the least preperiod plus period, since that needs the fewest values.
fn proved_period(values: &[u32], takes: &[Take]) -> Option<Period> {
    let most_taken = takes.iter().map(|rule| rule.take).max().unwrap_or(0);
    let most_parts = takes
        .iter()
        .map(|rule| rule.parts)
        .max()
        .unwrap_or(0)
        .max(1);
    // This is quick beside computing the values, and is still wanted after a limit.
    let found = Period::apparent(values, &Budget::unlimited()).ok()??;
    let span = found.preperiod.max(1) + found.period;
    let needed = (u64::from(most_parts) * span).saturating_add(most_taken);
    if values.len() as u64 >= needed {
        Some(found)
    } else {
        None
    }
}

/// The values of a game's positions, which go on for ever once their period is proved.
pub(crate) struct Sequence<T> {
    pub values: Vec<T>,
    /// How many values stand before that of position 0.
    offset: usize,
    takes: Option<Vec<Take>>,
    period: Option<Period>,
    next_attempt: usize,
    memory: Reservation,
}

impl<T: Copy + Into<u32>> Sequence<T> {
    pub fn new(offset: usize, takes: Option<Vec<Take>>, budget: &Budget) -> Result<Self> {
        Ok(Self {
            values: Vec::new(),
            offset,
            takes,
            period: None,
            next_attempt: 0,
            memory: budget.reserve(0)?,
        })
    }

    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The values that were worked out, from position 0.
    pub fn computed(&self) -> &[T] {
        self.values.get(self.offset..).unwrap_or_default()
    }

    /// The values that a table needs: up to the end of the first period, or else all.
    pub fn essential(&self) -> &[T] {
        let all = self.computed();
        self.period.map_or(all, |period| {
            &all[..(period.preperiod + period.period) as usize]
        })
    }

    /// Whether the values are known up to `last`, or with `None` for ever.
    pub fn covers(&self, last: Option<u64>) -> bool {
        self.period.is_some() || last.is_some_and(|last| last < self.computed().len() as u64)
    }

    /// The value of a position that is covered.
    pub fn at(&self, position: u64) -> T {
        self.computed()[self.period.map_or(position, |period| period.fold(position)) as usize]
    }

    /// Claims the memory for the next value, and for the search for a period.
    pub fn make_room(&mut self) -> Result<()> {
        self.memory
            .resize(((self.values.len() + 1) * (2 * size_of::<T>() + size_of::<usize>())) as u64)
    }

    /// Adds a value. Looking for the period only as the length grows by an eighth keeps the total cost linear.
    pub fn push(&mut self, value: T) {
        self.values.push(value);
        if self.values.len() >= self.next_attempt {
            self.next_attempt = self.values.len() + self.values.len() / 8;
            self.try_to_close();
        }
    }

    /// Looks for a period that the theorem proves.
    pub fn try_to_close(&mut self) {
        if let Some(takes) = &self.takes {
            let values: Vec<u32> = self.computed().iter().map(|&value| value.into()).collect();
            self.period = proved_period(&values, takes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_ends_exactly_where_the_theorem_says() {
        let values: Vec<u32> = (0..40)
            .map(|heap| if heap < 3 { 9 } else { heap % 2 })
            .collect();
        for (parts, needed) in [(0, 9), (1, 9), (2, 14), (3, 19)] {
            let takes = [Take { take: 4, parts }];
            assert_eq!(proved_period(&values[..needed - 1], &takes), None);
            assert_eq!(
                proved_period(&values[..needed], &takes),
                Some(Period {
                    preperiod: 3,
                    period: 2,
                    saltus: 0
                })
            );
        }
    }

    #[test]
    fn a_preperiod_of_zero_counts_as_one() {
        // The first three heaps of 0.4 have no move, and the fourth has one.
        assert_eq!(
            proved_period(&[0, 0, 0], &[Take { take: 1, parts: 2 }]),
            None
        );
    }
}
