//! Where the claim says too little to prove itself, asks the prover's guesser for a formula about all states.

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::{About, Prover};

pub(super) struct Guess;

impl Tactic for Guess {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        goal.claim()?;
        let guesser = prover.guesser.ok_or(Declined::NotApplicable)?;
        let program = prover.rules.program();
        // Outcomes are the cheaper to find, and are often all that there is. A split may need the values.
        let wanted: &[About] = match (goal.about, program.start.is_some(), program.splits()) {
            (About::P, true, true) => &[About::P, About::Sg],
            (About::P, true, false) => &[About::P],
            (About::P, false, true) | (About::Sg, true, _) => &[About::Sg],
            _ => return Err(Declined::NotApplicable),
        };
        prover.require_rank(goal)?;
        let every_state = prover.rules.without_start();
        prover.try_each(wanted, |prover, &about| {
            let guess = guesser(&every_state, &prover.any, about, &prover.budget.share(0.5))?;
            prover.try_formula(goal, guess.ok_or(Declined::NotApplicable)?)
        })
    }
}
