//! The values of a game, as far as they are known.

use grundy_base::{Budget, Error, Message, Result, msg};

use crate::heaps::run::Run;
use crate::heaps::values::checked_value;
use crate::heaps::{Code, Period, Values};

/// Values that are written out between two looks at the budget.
pub(crate) const STRETCH: u64 = 1 << 18;

/// A table of values and, if one is proved, the period that continues it for ever.
#[derive(Debug)]
pub struct Sequence {
    pub(crate) code: Code,
    pub(crate) values: Values,
    pub(crate) period: Option<Period>,
    pub(crate) kernel: Message,
    pub(crate) stopped: Option<Error>,
}

/// Computes up to heap `last`, or until a period is proved if that is sooner. A limit leaves what was established.
pub fn sequence(code: &Code, last: u64, budget: &Budget) -> Sequence {
    let mut run = Run::new(code, budget);
    let outcome = run.advance(last.saturating_add(1));
    Sequence::of_run(run, outcome)
}

/// The values of the heaps from 0 to `last`, or of fewer, with the limit that stopped the work.
///
/// A table that cannot fit is refused before any work.
pub fn table(code: &Code, last: u64, budget: &Budget) -> Result<(Values, Option<Error>)> {
    let heaps = last.saturating_add(1);
    drop(budget.reserve(heaps)?);
    let Sequence {
        mut values,
        period,
        mut stopped,
        ..
    } = sequence(code, last, budget);
    if stopped.is_none()
        && let Some(period) = period
    {
        stopped = period.write_out(&mut values, heaps, budget).err();
    }
    match stopped {
        Some(error) if !error.is_limit() => Err(error),
        _ => Ok((values, stopped)),
    }
}

/// The values of the heaps from 0 to `last`.
pub fn values(code: &Code, last: u64, budget: &Budget) -> Result<Values> {
    match table(code, last, budget)? {
        (values, None) => Ok(values),
        (_, Some(limit)) => Err(limit),
    }
}

impl Sequence {
    /// What a run has established. It may have dropped nothing.
    pub(crate) fn of_run(run: Run, outcome: Result<()>) -> Self {
        Self {
            code: run.code.clone(),
            period: run.period(),
            kernel: run.kernel.description(),
            values: run.values,
            stopped: outcome.err(),
        }
    }

    /// The values that were computed, from heap 0 on.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The least period, if it is proved. The table then holds the preperiod and at least one period.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The value of a heap in the table, or of any heap if a period is proved and the value fits.
    #[inline]
    pub fn value(&self, heap: u64) -> Option<u64> {
        self.values
            .get(heap)
            .map(u64::from)
            .or_else(|| self.period?.value(&self.values, heap))
    }

    /// The limit that stopped the work early, if one did.
    pub fn stopped(&self) -> Option<&Error> {
        self.stopped.as_ref()
    }

    /// Which kernel did the work, and why.
    pub fn kernel(&self) -> &Message {
        &self.kernel
    }
}

impl Period {
    /// Continues `values` until there are `heaps`.
    fn write_out(self, values: &mut Values, heaps: u64, budget: &Budget) -> Result<()> {
        for first in (values.len() as u64..heaps).step_by(STRETCH as usize) {
            let stretch = self.unroll(values, first..heaps.min(first + STRETCH))?;
            values.extend(&stretch)?;
            budget.report(msg!("heaps"), first, Some(heaps))?;
        }
        Ok(())
    }

    /// The value of a heap past the preperiod.
    pub(crate) fn value(self, values: &Values, heap: u64) -> Option<u64> {
        let past = heap - self.preperiod;
        let base = values.get(self.preperiod + past % self.period)?;
        (past / self.period)
            .checked_mul(self.saltus)?
            .checked_add(base.into())
    }

    /// The values of some heaps past the preperiod.
    pub(crate) fn unroll(self, values: &Values, heaps: std::ops::Range<u64>) -> Result<Vec<u32>> {
        let mut stretch = Vec::<u32>::with_capacity((heaps.end - heaps.start) as usize);
        for heap in heaps {
            let value = match stretch.len().checked_sub(self.period as usize) {
                Some(earlier) => u64::from(stretch[earlier]) + self.saltus,
                None => self.value(values, heap).unwrap_or(u64::MAX),
            };
            stretch.push(checked_value(value)?);
        }
        Ok(stretch)
    }
}
