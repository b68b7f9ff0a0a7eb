//! The plain proof: the claim is about every state, and holds by induction on a rank.

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::Prover;

pub(super) struct Induction;

impl Tactic for Induction {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        goal.claim()?;
        if prover.rules.program().start.is_some() {
            return Err(Declined::NotApplicable);
        }
        prover.require_rank(goal)?;
        prover.try_invariant(goal, goal.outlines.clone(), None)
    }
}
