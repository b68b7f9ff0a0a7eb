//! Tries again what failed only for the size of an automaton.

use super::{Attempt, Goal, Tactic};
use crate::prove::Prover;

const MANY_STATES: usize = 1 << 20;

pub(super) struct MoreStates;

impl Tactic for MoreStates {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        let postponed = std::mem::take(&mut goal.postponed);
        // A third of the work is kept for what comes after.
        let share = prover.budget.share(2.0 / 3.0);
        let attempt = prover.under(share, |prover| {
            prover.try_each(postponed, |prover, plan| {
                prover.attempt(goal, plan, MANY_STATES)
            })
        });
        // What is too large even now gets no third attempt.
        goal.postponed.clear();
        attempt
    }
}
