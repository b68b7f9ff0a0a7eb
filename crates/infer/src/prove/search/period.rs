//! Where the rules amount to a take-and-break code, a periodicity theorem gives all values.

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::plan::Invariant;
use crate::prove::{Prover, heap};

/// The kinds of code, which are worth trying at different points.
#[derive(PartialEq)]
pub(super) enum Periodicity {
    /// Induction seldom gets past a split, so this comes before it.
    FiniteWithSplits,
    FiniteWithoutSplits,
    /// Its values cost the most, and often have no period.
    Repeating,
}

impl Tactic for Periodicity {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        let suits = match self {
            Self::FiniteWithSplits => prover.rules.program().splits(),
            Self::FiniteWithoutSplits => !prover.rules.program().splits(),
            Self::Repeating => true,
        };
        if !suits || !prover.any.is_empty() {
            return Err(Declined::NotApplicable);
        }
        // With large numbers in the rules, reading the code is too costly to do twice.
        let guess = || heap::guess_code(prover.rules, &prover.budget);
        let code = goal
            .code
            .get_or_insert_with(guess)
            .clone()?
            .ok_or(Declined::NotApplicable)?;
        if code.repeating.is_empty() == (*self == Self::Repeating) {
            return Err(Declined::NotApplicable);
        }
        let period = heap::find_period(&code, &prover.budget)?.ok_or(Declined::NotApplicable)?;
        prover.try_invariant(goal, goal.outlines.clone(), Some(Invariant::Period(period)))
    }

    fn is_speculative(&self) -> bool {
        true
    }
}
