//! Counts work in units that are the same on every machine, and roughly a nanosecond each.

use grundy_base::{Budget, Error, ErrorKind, Result, msg};
use grundy_lang::Interpreter;

const UNITS_PER_CHECK: u64 = 1 << 21;
const UNITS_PER_STEP: u64 = 100;

pub(crate) struct Meter {
    pub budget: Budget,
    work: u64,
    limit: u64,
    next_check: u64,
    /// Positions solved, and how many are wanted, for the progress bar.
    pub done: u64,
    pub total: Option<u64>,
    silent: bool,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: budget.clone(),
            work: 0,
            limit: u64::MAX,
            next_check: UNITS_PER_CHECK,
            done: 0,
            total: None,
            silent: false,
        }
    }

    /// A meter for work whose progress another reports.
    pub fn silent(budget: &Budget) -> Self {
        Self {
            silent: true,
            ..Self::new(budget)
        }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// The total at which work stops.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn set_limit(&mut self, limit: u64) {
        self.limit = limit;
        self.next_check = self.next_check.min(limit);
    }

    #[inline]
    pub fn spend(&mut self, units: u64) -> Result<()> {
        self.work = self.work.saturating_add(units);
        if self.work > self.next_check {
            self.check()
        } else {
            Ok(())
        }
    }

    /// Fails at once if work of this size cannot be finished.
    pub fn afford(&self, units: u64) -> Result<()> {
        if self.work.saturating_add(units) > self.limit {
            Err(too_much())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.afford(0)?;
        self.next_check = self.work.saturating_add(UNITS_PER_CHECK).min(self.limit);
        if self.silent {
            self.budget.check()
        } else {
            self.budget.report(msg!("positions"), self.done, self.total)
        }
    }

    /// Tries work that may take `units` at most; `None` if it needs more.
    pub fn within<T>(
        &mut self,
        units: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let limit = self.limit;
        self.set_limit(limit.min(self.work.saturating_add(units)));
        let result = work(self);
        self.set_limit(limit);
        match result {
            Err(error) if error.kind() == ErrorKind::Unreached => self.afford(0).map(|()| None),
            result => result.map(Some),
        }
    }

    /// Runs the interpreter at this meter's expense.
    pub fn interpret<'a, T>(
        &mut self,
        interpreter: &mut Interpreter<'a>,
        run: impl FnOnce(&mut Interpreter<'a>) -> Result<T>,
    ) -> Result<T> {
        let before = interpreter.steps();
        interpreter.limit_steps(self.limit.saturating_sub(self.work) / UNITS_PER_STEP + 1);
        let result = run(interpreter);
        self.spend((interpreter.steps() - before + 1).saturating_mul(UNITS_PER_STEP))?;
        result
    }
}

fn too_much() -> Error {
    Error::unreached(msg!("this needs more work than was allowed"))
}
