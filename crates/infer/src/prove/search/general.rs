//! Proves a claim about a large param for all its values. That is easier, since an automaton grows with its moduli.

use grundy_base::{Status, msg};

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::Prover;

/// A param above this is a large one.
const LARGE: i64 = 100;

pub(super) struct General;

impl Tactic for General {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        let claim = goal.claim()?;
        let mut large = prover.rules.params_above(LARGE);
        large.retain(|name| !prover.any.contains(name));
        if large.is_empty() {
            return Err(Declined::NotApplicable);
        }
        let any = [&prover.any[..], &large[..]].concat();
        let mut wider = Prover::new(prover.rules, &any, &prover.budget.share(0.3))?;
        wider.guesser = prover.guesser;
        let mut report = wider.prove(claim)?;
        // A counterexample at another value of the param says nothing of this one.
        if report.status != Status::Proved {
            return Err(report
                .stopped
                .map_or(Declined::NotApplicable, Declined::from));
        }
        let scope = msg!(
            "It is shown for every allowed value of {names}.",
            names = large.join(", ")
        );
        report.proof.insert(0, scope);
        Ok(report)
    }

    fn is_speculative(&self) -> bool {
        true
    }
}
