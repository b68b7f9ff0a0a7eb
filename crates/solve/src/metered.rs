//! The interpreter, run at the expense of a [`Meter`].

use grundy_base::{Budget, Meter, Result, msg};
use grundy_lang::{Interpreter, Rules, WORK_PER_STEP};

/// A search that has solved more positions than this shows its own progress, in place of its table's.
pub(crate) const LONG_SEARCH: u64 = 1 << 12;
/// An evaluation may pass the budget's work by this many steps: enough that the meter then asks the budget.
const OVERRUN: u64 = 1 << 14;

/// A meter whose progress is counted in positions.
pub(crate) fn position_meter(budget: &Budget) -> Meter {
    Meter::counting(budget, msg!("positions"), None)
}

/// What is left of a meter's allowance, or the budget's error if that has stopped the work.
pub(crate) fn work_left(meter: &Meter) -> Result<u64> {
    if meter.left() == 0 {
        meter.budget().check()?;
    }
    Ok(meter.left())
}

/// How many steps an interpreter may take when its work is charged to `budget` by another.
pub(crate) fn steps_left(budget: &Budget) -> u64 {
    budget
        .work_left()
        .map_or(u64::MAX, |work| work / WORK_PER_STEP + OVERRUN)
}

type Inputs<'a> = (&'a Rules, Budget);

self_cell::self_cell!(
    /// An interpreter charges its budget, and so does the meter. So this one has a budget that counts no work.
    pub(crate) struct MeteredInterpreter<'a> {
        owner: Inputs<'a>,
        #[covariant]
        dependent: Interpreter,
    }
);

impl<'a> MeteredInterpreter<'a> {
    pub fn of(rules: &'a Rules, budget: &Budget) -> Self {
        Self::new((rules, budget.without_work_limit()), |(rules, budget)| {
            Interpreter::new(rules, budget)
        })
    }

    /// Runs `job` within what the meter allows, and spends its steps.
    pub fn run<T>(
        &mut self,
        meter: &Meter,
        job: impl FnOnce(&mut Interpreter) -> Result<T>,
    ) -> Result<T> {
        let allowed = (work_left(meter)? / WORK_PER_STEP + 1).min(steps_left(meter.budget()));
        self.with_dependent_mut(|_, interpreter| {
            let before = interpreter.steps();
            interpreter.limit_steps(allowed);
            let result = job(interpreter);
            meter.spend((interpreter.steps() - before + 1).saturating_mul(WORK_PER_STEP))?;
            result
        })
    }
}
