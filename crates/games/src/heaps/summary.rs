//! Statistics of a range of heaps, without the table.

use std::ops::RangeInclusive;

use grundy_base::{Budget, Error, Message, Result};

use crate::heaps::run::Run;
use crate::heaps::sequence::STRETCH;
use crate::heaps::{Code, Statistics};

/// A sparse game keeps this many values at either end of its table, or more if it has rare heaps later.
const ENDS: usize = 1 << 21;

/// Counts over a range of heaps, or over as much of it as a limit allowed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// How many heaps are counted.
    pub count: u64,
    /// How many of them have the value 0.
    pub losing: u64,
    /// Item v counts the heaps of value v.
    pub histogram: Vec<u64>,
    /// These start from heap 0, wherever the range starts.
    pub statistics: Statistics,
    /// Which kernel did the work, and why.
    pub kernel: Message,
    /// The limit that stopped the work early, if one did.
    pub stopped: Option<Error>,
}

/// Counts the values of `heaps`. On a sparse game the memory is bounded, and with a proved period so is the time.
pub fn summary(code: &Code, heaps: RangeInclusive<u64>, budget: &Budget) -> Summary {
    summary_keeping(ENDS, code, heaps, budget)
}

pub(crate) fn summary_keeping(
    ends: usize,
    code: &Code,
    heaps: RangeInclusive<u64>,
    budget: &Budget,
) -> Summary {
    let mut run = Run::new(code, budget);
    run.ends = Some(ends);
    let end = heaps.end().saturating_add(1);
    let mut outcome = count_to(&mut run, end.min(*heaps.start()));
    let before = run.tally.histogram();
    outcome = outcome.and_then(|()| count_to(&mut run, end));
    let mut histogram = run.tally.histogram();
    // A run that was stopped just after a new start may not be back where the range begins.
    for (count, before) in histogram.iter_mut().zip(before) {
        *count = count.saturating_sub(before);
    }
    histogram.truncate(
        histogram
            .iter()
            .rposition(|&count| count > 0)
            .map_or(0, |last| last + 1),
    );
    Summary {
        count: histogram.iter().sum(),
        losing: histogram.first().copied().unwrap_or(0),
        histogram,
        statistics: run.tally.statistics(code),
        kernel: run.kernel.description(),
        stopped: outcome.err(),
    }
}

/// Brings the tally to `end` heaps, by the period once there is one.
fn count_to(run: &mut Run, end: u64) -> Result<()> {
    run.advance(end)?;
    let Some(period) = run.period() else {
        return Ok(());
    };
    // Twice the period, so that each heap keeps its parity.
    let (first, stride) = (run.tally.heaps, 2 * period.period);
    if period.saltus == 0 {
        for heap in first..end.min(first.saturating_add(stride)) {
            let value = run.values.at(period.fold(heap) as usize);
            let repeats = (end - 1 - heap) / stride;
            run.tally
                .repeat(value, repeats + 1, heap + repeats * stride);
        }
    }
    while run.tally.heaps < end {
        let first = run.tally.heaps;
        run.tally
            .extend(&period.unroll(&run.values, first..end.min(first + STRETCH))?)?;
        run.report(Some(end))?;
    }
    Ok(())
}
