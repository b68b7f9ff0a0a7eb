//! Finds the period that explains the longest end of a table.

use grundy_base::{Budget, Result};

use crate::heaps::values::{Cell, with_cells};
use crate::heaps::{Period, Values};

/// Periods that are tested together.
const LANES: usize = 128;
/// Places at which each period is tested before it is followed item by item.
const FILTERS: usize = 6;

/// The pattern with the least preperiod plus period, and of those the least period.
/// It holds from its preperiod to the end of the table, and no earlier.
pub(super) fn apparent_period(
    values: &Values,
    with_saltus: bool,
    budget: &Budget,
) -> Result<Option<Period>> {
    let found = if with_saltus {
        let _memory = budget.reserve(4 * values.len() as u64)?;
        let steps = values
            .iter()
            .zip(values.iter().skip(1))
            .map(|(before, after)| after.wrapping_sub(before));
        longest_repeat(&steps.collect::<Vec<_>>(), budget)?
    } else {
        with_cells!(&values.cells, cells => longest_repeat(cells, budget)?)
    };
    Ok(found.and_then(|(start, period)| {
        let saltus = values.at(start + period).checked_sub(values.at(start))?;
        Some(Period {
            preperiod: start as u64,
            period: period as u64,
            saltus: saltus.into(),
        })
    }))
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
