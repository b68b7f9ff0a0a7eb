//! A formula that is wrong in a few places often has the right one as a part. Once that is proved, it shows the places.

use grundy_base::unless_failed;

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::Prover;
use crate::prove::plan::Invariant;
use crate::prove::terms::pieces;

/// How many parts are compared with the table.
const MOST_PARTS: usize = 8;

pub(super) struct Part;

impl Tactic for Part {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        let claim = goal.claim()?;
        if prover.rank.is_none() {
            return Err(Declined::NotApplicable);
        }
        let axes = prover.rules.axes().len();
        for piece in pieces(claim, axes, claim.ty()).into_iter().take(MOST_PARTS) {
            let part = claim.with_expr(prover.rules, axes, piece)?;
            if unless_failed(prover.fits_small_cases(&part))? != Some(true) {
                continue;
            }
            if prover.rules.program().start.is_some() {
                return prover.try_lifts(goal, &part);
            }
            return prover.try_invariant(
                goal,
                goal.outlines.clone(),
                Some(Invariant::Formula(part)),
            );
        }
        Err(Declined::NotApplicable)
    }
}
