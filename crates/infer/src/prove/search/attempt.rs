//! What the tactics are made of: a plan is put to the checker, and an invariant is tried in each theory.

use grundy_base::{ErrorKind, Status, msg, unless_failed};
use grundy_lang::Formula;
use grundy_verify::parts::{Decision, Topic, check};

use super::{Attempt, Declined, FEW_STATES, Goal};
use crate::prove::plan::{Invariant, Plan};
use crate::prove::{Certificate, Claim, Prover, Report};

fn open(topic: Topic) -> Declined {
    Declined::open(msg!(
        "it could not be shown that {obligation}",
        obligation = topic.describe()
    ))
}

impl Prover<'_> {
    /// Makes an attempt with each candidate, until one settles the goal.
    pub(super) fn try_each<T>(
        &mut self,
        candidates: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Attempt,
    ) -> Attempt {
        let mut reason = Declined::NotApplicable;
        for candidate in candidates {
            if self.budget.check().is_err() {
                return Err(reason.or(Declined::OutOfWork));
            }
            match attempt(self, candidate) {
                Ok(settled) => return Ok(settled),
                Err(declined) => reason = reason.or(declined),
            }
        }
        Err(reason)
    }

    /// Tries each outline with an invariant, or with the claim as its own.
    pub(super) fn try_invariant(
        &mut self,
        goal: &mut Goal,
        outlines: Vec<Plan>,
        invariant: Option<Invariant>,
    ) -> Attempt {
        self.try_each(outlines, |prover, outline| {
            let invariant = invariant.clone();
            prover.attempt(
                goal,
                Plan {
                    invariant,
                    ..outline
                },
                FEW_STATES,
            )
        })
    }

    /// Tries a formula over the fields as the invariant of the states that play can reach.
    pub(super) fn try_formula(&mut self, goal: &mut Goal, formula: Formula) -> Attempt {
        let (_, mut outlines) = self.outlines(goal.claim, Some(&formula))?;
        let first = outlines.first().ok_or(Declined::NotApplicable)?;
        let scope = unless_failed(self.scope(first))?.flatten();
        for outline in &mut outlines {
            outline.within.clone_from(&scope);
        }
        self.try_invariant(goal, outlines, Some(Invariant::Formula(formula)))
    }

    /// Finds a rank unless one is at hand, and declines if there is none.
    pub(super) fn require_rank(&mut self, goal: &Goal) -> Result<(), Declined> {
        if self.rank.is_none() && !self.rank_sought {
            self.rank = unless_failed(self.find_rank())?.flatten();
            // A move may call a recursive def, of which nothing is known without its automaton.
            if self.rank.is_none()
                && let Some(outline) = goal.outlines.iter().find(|plan| !plan.defs.is_empty())
            {
                self.rank = unless_failed(self.rank_by(std::slice::from_ref(outline)))?.flatten();
            }
            self.rank_sought = true;
        }
        if self.rank.is_none() {
            return Err(open(Topic::Termination));
        }
        Ok(())
    }

    /// Puts a plan to the checker. If only its last step fails, that may show a counterexample.
    pub(super) fn attempt(
        &mut self,
        goal: &mut Goal,
        mut plan: Plan,
        max_states: usize,
    ) -> Attempt {
        let needs_rank =
            plan.rank.is_empty() && !matches!(plan.invariant, Some(Invariant::Period(_)));
        if needs_rank && let Some(rank) = self.rank.clone() {
            plan.rank = rank.measures;
            plan.within = plan.within.or(rank.within);
        }
        let claim = goal
            .claim
            .map_or(Claim::Invariant, |claim| goal.about.claim(claim.text()));
        let mut certificate = Certificate::new(self.rules, &self.any, claim, plan.hints());
        let mut decision =
            check(&certificate, &self.budget, max_states).map_err(|error| match error.kind() {
                ErrorKind::Time | ErrorKind::Interrupted => Declined::OutOfWork,
                _ => Declined::Open(error),
            })?;
        if let Decision::Open(Topic::ReachesLoss | Topic::ReachesValues) = decision {
            for choice in self.choices(goal.claim) {
                let chosen = Plan {
                    choices: vec![choice],
                    ..plan.clone()
                };
                certificate.proof = chosen.hints();
                if let Some(better @ (Decision::Accepted | Decision::Open(Topic::Follows))) =
                    unless_failed(check(&certificate, &self.budget, max_states))?
                {
                    decision = better;
                    plan = chosen;
                    break;
                }
            }
        }
        match decision {
            Decision::Accepted => Ok(self.accept(goal, plan, certificate)),
            Decision::TooManyStates(limit) => {
                goal.postponed.push(plan);
                Err(Declined::TooManyStates(limit))
            }
            Decision::Open(topic) => {
                if topic == Topic::Follows
                    && let Some(claim) = goal.claim
                    && let Ok(Some(wrong)) = self.refute_by_invariant(claim, &plan)
                {
                    return Ok(goal.refuted_by(wrong));
                }
                Err(open(topic))
            }
        }
    }

    /// Remembers a plan whose certificate the checker has accepted, and writes its report.
    fn accept(&mut self, goal: &Goal, mut plan: Plan, certificate: Certificate) -> Report {
        if plan.invariant.is_none() {
            plan.invariant = goal.claim.cloned().map(Invariant::Formula);
        }
        let hints = plan.hints();
        self.accepted.retain(|known| known.hints() != hints);
        self.accepted.push(plan.clone());
        let proof = self.explain(plan, goal.claim);
        Report {
            status: Status::Proved,
            proof,
            strategy: self.strategy.clone(),
            certificate: Some(certificate),
            ..goal.unsettled.clone()
        }
    }
}
