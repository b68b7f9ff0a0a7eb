//! Finds the period that explains the longest end of a table.

use std::ops::{BitOr, BitXor};

use grundy_base::{Budget, Result};
use serde::Serialize;

/// Periods that are tested together.
const LANES: usize = 128;
/// Places at which each period is tested before it is followed item by item.
const FILTERS: usize = 6;

/// G(n + period) = G(n) + saltus for all n >= preperiod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Period {
    /// The first heap that follows the pattern, counting from heap 0.
    pub preperiod: u64,
    /// At least 1.
    pub period: u64,
    /// What each period adds to the values.
    #[serde(skip_serializing_if = "is_zero")]
    pub saltus: u64,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

/// A value, at any width.
pub trait Cell: Copy + Default + Eq + BitOr<Output = Self> + BitXor<Output = Self> {}

impl<T: Copy + Default + Eq + BitOr<Output = T> + BitXor<Output = T>> Cell for T {}

impl Period {
    /// The smallest heap that stands at the same place in the pattern as `heap`.
    pub fn fold(self, heap: u64) -> u64 {
        match heap.checked_sub(self.preperiod) {
            Some(past) => self.preperiod + past % self.period,
            None => heap,
        }
    }

    /// The period without a saltus that has the least preperiod plus period, and of those the least period.
    ///
    /// It holds from its preperiod to the end of the values, and no earlier. How much evidence that is, is for the
    /// caller to judge.
    pub fn apparent<T: Cell>(values: &[T], budget: &Budget) -> Result<Option<Self>> {
        let found = longest_repeat(values, budget)?;
        Ok(found.map(|(start, period)| Self {
            preperiod: start as u64,
            period: period as u64,
            saltus: 0,
        }))
    }

    /// The same, where each period may add a saltus to the values.
    pub fn apparent_with_saltus(
        values: impl Iterator<Item = u32> + Clone,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let _memory = budget.reserve(4 * values.size_hint().0 as u64)?;
        // With a saltus it is the differences that repeat.
        let pairs = values.clone().zip(values.skip(1));
        let steps: Vec<u32> = pairs
            .map(|(before, after)| after.wrapping_sub(before))
            .collect();
        let Some((start, period)) = longest_repeat(&steps, budget)? else {
            return Ok(None);
        };
        let rise: i64 = steps[start..start + period]
            .iter()
            .map(|&step| i64::from(step as i32))
            .sum();
        Ok(u64::try_from(rise).ok().map(|saltus| Self {
            preperiod: start as u64,
            period: period as u64,
            saltus,
        }))
    }
}

/// The start and the period of the longest end of `items` that matches itself when shifted.
fn longest_repeat<T: Cell>(items: &[T], budget: &Budget) -> Result<Option<(usize, usize)>> {
    let len = items.len();
    let (mut best, mut record) = (None, 0);
    // Distances from the end, none above the record. A better period must match at each.
    // The first is the record, and the others are where periods have lately failed.
    let mut filters = [0; FILTERS];
    let (mut period, mut work, mut failures) = (1, 0, 0);
    while period + record < len {
        if work > 1 << 22 {
            budget.charge(2 * work as u64);
            budget.check()?;
            work = 0;
        }
        work += FILTERS;
        if period + LANES + record <= len && !any_passes(items, period, &filters) {
            period += LANES;
            continue;
        }
        let end = period + LANES;
        while period < end && period + record < len {
            if filters
                .iter()
                .all(|&back| items[len - 1 - back] == items[len - 1 - back - period])
            {
                let matched = common_end(items, &items[..len - period]);
                work += matched / 16 + 64;
                failures += 1;
                filters[1 + failures % (FILTERS - 1)] = matched;
                if matched > record {
                    (best, record, filters[0]) =
                        (Some((len - period - matched, period)), matched, matched);
                }
                // By Fine and Wilf's theorem, a period that matches further is longer than this match.
                period = period.max(matched);
            }
            period += 1;
        }
    }
    Ok(best)
}

/// Whether any of the [`LANES`] periods from `first` on matches at every filter.
fn any_passes<T: Cell>(items: &[T], first: usize, filters: &[usize; FILTERS]) -> bool {
    let mut differences = [T::default(); LANES];
    for back in filters {
        let place = items.len() - 1 - back;
        let earlier = &items[place + 1 - first - LANES..][..LANES];
        for (difference, &earlier) in differences.iter_mut().zip(earlier) {
            *difference = *difference | (earlier ^ items[place]);
        }
    }
    // A fold is compiled to vector instructions, and a search is not.
    differences
        .iter()
        .fold(false, |any, &difference| any | (difference == T::default()))
}

/// How many items at the ends of `a` and `b` agree.
fn common_end<T: Cell>(a: &[T], b: &[T]) -> usize {
    let blocks = a
        .as_rchunks::<64>()
        .1
        .iter()
        .rev()
        .zip(b.as_rchunks::<64>().1.iter().rev());
    let whole = 64 * blocks.take_while(|(a, b)| a == b).count();
    whole
        + a.iter()
            .rev()
            .skip(whole)
            .zip(b.iter().rev().skip(whole))
            .take_while(|(a, b)| a == b)
            .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries every period.
    fn plainly(values: &[u32], with_saltus: bool) -> Option<Period> {
        let len = values.len();
        let fit = |period: usize| {
            let rise = |heap: usize| i64::from(values[heap + period]) - i64::from(values[heap]);
            let saltus = if with_saltus {
                rise(len - 1 - period)
            } else {
                0
            };
            let matched = (0..len - period)
                .rev()
                .take_while(|&heap| rise(heap) == saltus)
                .count();
            (len - matched, period, saltus, matched)
        };
        // Any one pair of values fits a saltus.
        let (end, period, saltus, _) = (1..len)
            .map(fit)
            .filter(|fit| fit.3 > usize::from(with_saltus))
            .min()?;
        Some(Period {
            preperiod: (end - period) as u64,
            period: period as u64,
            saltus: saltus.try_into().ok()?,
        })
    }

    #[test]
    fn the_fast_detection_agrees_with_trying_every_period() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
        for round in 0..1500 {
            let longest = if round % 5 == 0 { 400 } else { 12 };
            let (period, kinds, saltus) = (rng.usize(1..longest), rng.u32(1..5), rng.u32(..3));
            let mut values: Vec<u32> = (0..period + rng.usize(..longest))
                .map(|_| rng.u32(..kinds))
                .collect();
            for _ in 0..rng.usize(..3 * longest) {
                let flaw = u32::from(rng.usize(..2 * longest) == 0);
                values.push(values[values.len() - period] + saltus + flaw);
            }
            assert_eq!(
                Period::apparent(&values, &budget).unwrap(),
                plainly(&values, false),
                "{values:?}"
            );
            let found = Period::apparent_with_saltus(values.iter().copied(), &budget).unwrap();
            assert_eq!(found, plainly(&values, true), "{values:?}");
        }
    }
}
