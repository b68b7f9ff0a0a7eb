//! Builds on what the prover has proved before: outcomes follow from values.

use super::{Attempt, Declined, FEW_STATES, Goal, Tactic};
use crate::prove::plan::Plan;
use crate::prove::{About, Prover};

pub(super) struct Known;

impl Tactic for Known {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        goal.claim()?;
        let latest = prover.accepted.last().ok_or(Declined::NotApplicable)?;
        // An outcome formula that stands by itself has the plainer proof.
        if goal.about == About::P && prover.rules.program().start.is_none() {
            let plan = Plan {
                theory: prover.with_folds(latest.theory.clone()),
                invariant: None,
                by_item: false,
                defs: own_outline(goal, latest).defs,
                ..latest.clone()
            };
            let share = prover.budget.share(0.25);
            if let Ok(settled) =
                prover.under(share, |prover| prover.attempt(goal, plan, FEW_STATES / 4))
            {
                return Ok(settled);
            }
        }
        prover.try_each(prover.accepted.clone(), |prover, mut plan| {
            for def in own_outline(goal, &plan).defs {
                if !plan.defs.contains(&def) {
                    plan.defs.push(def);
                }
            }
            prover.attempt(goal, plan, FEW_STATES)
        })
    }

    fn is_speculative(&self) -> bool {
        true
    }
}

/// The goal's outline in the numeration of an earlier proof. It has the automata of the new claim's defs.
fn own_outline(goal: &Goal, earlier: &Plan) -> Plan {
    let mut outlines = goal.outlines.iter();
    let own = outlines.find(|own| own.theory.numeration == earlier.theory.numeration);
    own.cloned().unwrap_or_default()
}
