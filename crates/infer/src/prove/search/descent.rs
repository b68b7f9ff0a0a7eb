//! Refutes a claim at the position of least rank where its induction fails.

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::Prover;

pub(super) struct Descent;

impl Tactic for Descent {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        let claim = goal.claim()?;
        prover.try_each(goal.outlines.iter().take(2), |prover, outline| {
            let wrong = prover.refute_by_descent(claim, outline)?;
            Ok(goal.refuted_by(wrong.ok_or(Declined::NotApplicable)?))
        })
    }
}
