//! How much work a search may do.
//!
//! Work is counted rather than timed, so that the same input gives the same formula and the same proof on a loaded
//! machine. A time limit scales the allowance, and stays a hard deadline.

use std::time::Duration;

use grundy_base::Budget;
use grundy_infer::establish::DEFAULT_WORK;

/// About how long a search takes at most, unless the budget says.
const TIME: Duration = Duration::from_nanos(DEFAULT_WORK);
/// Without a time limit, the clock stops a search only if it runs this many times slower than its work is counted.
const BACKSTOP: u32 = 10;
/// On a machine too slow for a step's work, the step ends after this part of the time to a deadline. Otherwise a search
/// that fails would leave no time to compute the answer.
const BEFORE_DEADLINE: f64 = 0.8;

/// The work that is worth waiting for: the budget's own limit on work, or on time, and otherwise about ten seconds.
pub(crate) fn patience(budget: &Budget) -> u64 {
    match (budget.work_left(), budget.time_allowed()) {
        (Some(work), _) => work,
        (None, Some(time)) => time.as_nanos().try_into().unwrap_or(u64::MAX),
        (None, None) => DEFAULT_WORK,
    }
}

/// The budget of a search, which has no natural end.
pub(crate) fn for_a_search(budget: &Budget) -> Budget {
    for_a_step(budget, 1.0)
}

/// The budget of a step that may do a part of the work of a search.
pub(crate) fn for_a_step(budget: &Budget, part: f64) -> Budget {
    let work = patience(budget);
    let limited = budget.clone().with_work((work as f64 * part) as u64);
    if budget.time_allowed().is_some() {
        return limited;
    }
    limited.with_time(Duration::from_nanos(work).max(TIME) * BACKSTOP)
}

/// The budget of a step that must leave work for another. Without a limit there is nothing to divide.
pub(crate) fn share(budget: &Budget, part: f64) -> Budget {
    match budget.time_left() {
        Some(left) => for_a_step(budget, part).with_time(left.mul_f64(BEFORE_DEADLINE)),
        None => budget.share(part),
    }
}

/// The budget for computing after a search. A search looks at the clock only now and then, and may have run past its
/// [`share`]. That must not leave a conjecture in place of an answer that takes a moment.
pub(crate) fn after_a_search(budget: &Budget) -> Budget {
    let (Some(left), Some(allowed)) = (budget.time_left(), budget.time_allowed()) else {
        return budget.clone();
    };
    let kept = allowed.mul_f64(1.0 - BEFORE_DEADLINE);
    if left < kept {
        budget.renewed().with_time(kept)
    } else {
        budget.clone()
    }
}
