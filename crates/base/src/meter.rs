//! Counts work, so that what a search finds does not depend on the machine or its load.

use std::cell::Cell;

use crate::{Budget, Error, ErrorKind, Message, Result, msg};

/// The work between looks at the budget: about a millisecond.
const UNITS_PER_CHECK: u64 = 1 << 20;
const UNITS_PER_ITEM: u64 = 16;

/// Counts the work of one thread, in units of about a nanosecond that are the same on every machine.
///
/// Counting costs an addition and a comparison. Now and then the count is passed on to the [`Budget`], which may stop
/// the work. A meter may also have an allowance of its own, past which it fails with [`ErrorKind::Unreached`].
#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    spent: Cell<u64>,
    /// How much of `spent` the budget knows of.
    passed_on: Cell<u64>,
    limit: Cell<u64>,
    next_check: Cell<u64>,
    /// Whether the budget has stopped the work.
    stopped: Cell<bool>,
    /// What progress is counted in, if it is reported.
    unit: Option<Message>,
    progress: Cell<(u64, Option<u64>)>,
}

impl Meter {
    /// A meter that only the budget stops, and that reports no progress.
    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: budget.clone(),
            spent: Cell::new(0),
            passed_on: Cell::new(0),
            limit: Cell::new(u64::MAX),
            next_check: Cell::new(UNITS_PER_CHECK),
            stopped: Cell::new(false),
            unit: None,
            progress: Cell::new((0, None)),
        }
    }

    /// A meter that reports progress in `unit`, a plural noun, towards `total` if that is known.
    pub fn counting(budget: &Budget, unit: Message, total: Option<usize>) -> Self {
        let mut meter = Self::new(budget);
        meter.unit = Some(unit);
        meter.reach(0, total.map(|total| total as u64));
        meter.next_check.set(0);
        meter
    }

    /// The same meter, with an allowance of `units` more.
    #[must_use]
    pub fn allowing(self, units: u64) -> Self {
        self.allow(units);
        self
    }

    /// The budget that it charges.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The work so far.
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// What is left of the allowance; 0 once the budget has stopped the work.
    pub fn left(&self) -> u64 {
        if self.stopped.get() {
            0
        } else {
            self.limit.get().saturating_sub(self.spent())
        }
    }

    /// Whether more than the allowance has been spent.
    pub fn is_overspent(&self) -> bool {
        self.spent() > self.limit.get()
    }

    /// Allows `units` more from now on, in place of any earlier allowance.
    pub fn allow(&self, units: u64) {
        self.set_limit(self.spent().saturating_add(units));
    }

    fn set_limit(&self, limit: u64) {
        self.limit.set(limit);
        self.next_check.set(self.next_check.get().min(limit));
    }

    /// Notes how far the job has come, and how far it will go if that is known.
    #[inline]
    pub fn reach(&self, done: u64, total: Option<u64>) {
        self.progress.set((done, total));
    }

    /// Notes that the job has come `count` small items further, and counts their work.
    #[inline]
    pub fn advance(&self, count: usize) -> Result<()> {
        let (done, total) = self.progress.get();
        self.reach(done + count as u64, total);
        self.spend(UNITS_PER_ITEM * count as u64)
    }

    /// Counts work, and fails if there may be no more.
    #[inline]
    pub fn spend(&self, units: u64) -> Result<()> {
        let spent = self.spent.get().saturating_add(units);
        self.spent.set(spent);
        if spent > self.next_check.get() {
            self.check()
        } else {
            Ok(())
        }
    }

    /// Counts work, and says whether to go on. It suits a search that keeps its best result when the work runs out.
    #[inline]
    pub fn goes_on(&self, units: u64) -> bool {
        let spent = self.spent.get().saturating_add(units);
        self.spent.set(spent);
        if spent - self.passed_on.get() > UNITS_PER_CHECK {
            // `left` remembers the answer.
            let _ = self.ask_budget();
        }
        self.left() > 0
    }

    /// Fails at once if work of this size cannot be finished.
    pub fn afford(&self, units: u64) -> Result<()> {
        if self.spent().saturating_add(units) > self.limit.get() {
            return Err(Error::unreached(msg!(
                "this needs more work than was allowed"
            )));
        }
        Ok(())
    }

    #[cold]
    fn check(&self) -> Result<()> {
        self.afford(0)?;
        self.next_check.set(
            self.spent()
                .saturating_add(UNITS_PER_CHECK)
                .min(self.limit.get()),
        );
        self.ask_budget()
    }

    #[cold]
    fn ask_budget(&self) -> Result<()> {
        self.pass_on();
        let (done, total) = self.progress.get();
        let answer = match &self.unit {
            Some(unit) => self.budget.report(unit.clone(), done, total),
            None => self.budget.check(),
        };
        self.stopped.set(answer.is_err());
        answer
    }

    fn pass_on(&self) {
        self.budget
            .charge(self.spent() - self.passed_on.replace(self.spent()));
    }

    /// Runs `job` with an allowance of `units`, even if that is more than is left.
    pub fn with_allowance<T>(&self, units: u64, job: impl FnOnce() -> T) -> T {
        let limit = self.limit.get();
        self.allow(units);
        let result = job();
        self.set_limit(limit);
        result
    }

    /// Runs `job` with one part in `parts` of what is left.
    pub fn share<T>(&self, parts: usize, job: impl FnOnce() -> T) -> T {
        self.with_allowance(self.left() / parts.max(1) as u64, job)
    }

    /// Tries a job that may take `units` at most; `None` if it needs more.
    pub fn within<T>(&self, units: u64, job: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match self.with_allowance(
            units.min(self.limit.get().saturating_sub(self.spent())),
            job,
        ) {
            Err(error) if error.kind() == ErrorKind::Unreached => self.afford(0).map(|()| None),
            result => result.map(Some),
        }
    }
}

/// Many short jobs must add up, though none lasts until a check.
impl Drop for Meter {
    fn drop(&mut self) {
        self.pass_on();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inner_allowance_ends_the_job_and_not_the_meter() {
        let meter = Meter::new(&Budget::unlimited()).allowing(100);
        assert!(meter.within(10, || meter.spend(11)).unwrap().is_none());
        assert!(meter.within(10, || meter.spend(10)).unwrap().is_some());
        assert_eq!(meter.left(), 79);
        assert_eq!(
            meter.within(1000, || meter.spend(80)).unwrap_err().kind(),
            ErrorKind::Unreached
        );
    }

    #[test]
    fn short_jobs_add_up_in_the_budget_and_in_what_it_is_a_share_of() {
        let whole = Budget::unlimited().with_work(1000);
        let half = whole.share(0.5);
        for _ in 0..6 {
            Meter::new(&half).spend(100).unwrap();
        }
        assert_eq!(half.check().unwrap_err().kind(), ErrorKind::Time);
        assert_eq!(
            (whole.check().is_ok(), whole.work_left()),
            (true, Some(400))
        );
    }
}
