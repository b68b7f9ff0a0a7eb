//! Guess and check: the finder offers a formula, the prover proves or refutes it, and a counterexample goes back.
//!
//! Each step gets a share of the budget's counted work, so the result does not depend on the machine or its load.

mod patterns;

use grundy_base::{Budget, Error, ErrorKind, Result, Status, msg, within_limits};
use grundy_lang::{Formula, Rules, Type};
use grundy_solve::Range;

use crate::find::{self, DEFAULT_EFFORT, Data, Refutation, Request};
use crate::prove::{About, Comparison, Prover, Report};
pub use patterns::{Finding, Patterns};

/// The work of a search that is given no other allowance: about ten seconds of one core.
pub const DEFAULT_WORK: u64 = 10_000_000_000;
/// The parts of a search's work, as divisors: for one proof, and for comparing one guess with the ranges.
const PROVING: u64 = 5;
const COMPARING: u64 = 8;
/// The most work that the finder may do for one invariant.
const INVARIANT_EFFORT: u64 = DEFAULT_EFFORT / 3;
/// The finder's default memory.
const MEMORY: u64 = 2 << 30;
/// How often the finder may guess, where the prover refutes its guesses.
const ROUNDS: usize = 3;
/// A param above this is beyond the tables that formulas are fitted to.
const HUGE: i64 = 10_000;

fn allowance(budget: &Budget) -> u64 {
    budget.work_left().unwrap_or(DEFAULT_WORK)
}

/// The finder's part of the work that is left.
fn effort(budget: &Budget) -> u64 {
    (u128::from(allowance(budget)) * u128::from(DEFAULT_EFFORT) / u128::from(DEFAULT_WORK)) as u64
}

/// Runs the finder. Its threads count their work apart, and the budget is charged when they have ended.
fn find(rules: &Rules, request: &Request, budget: &Budget) -> Result<find::Report> {
    let own = budget.without_work_limit().with_default_memory(MEMORY);
    let report = find::find(rules, request, &own)?;
    // It may pass its effort to finish testing a guess, which must not cost that guess its proof.
    budget.charge(report.work.min(request.effort));
    Ok(report)
}

/// Guesses formulas for a user's own table.
pub fn guess_in(data: &Data, budget: &Budget) -> Patterns {
    find::find_in_data(data, effort(budget), &budget.without_work_limit()).into()
}

/// A prover that may ask the finder for an invariant.
pub fn prover<'a>(rules: &'a Rules, any: &[String], budget: &Budget) -> Result<Prover<'a>> {
    Ok(Prover::new(rules, any, budget)?.with_guesser(guess_invariant))
}

fn guess_invariant(
    rules: &Rules,
    any: &[String],
    about: About,
    budget: &Budget,
) -> Result<Option<Formula>> {
    let request = Request {
        any: any.to_vec(),
        outcomes: about == About::P,
        values: about == About::Sg,
        effort: allowance(budget).min(INVARIANT_EFFORT),
        ..Request::default()
    };
    let found = find(rules, &request, budget)?;
    Ok(found.p.or(found.sg).map(|guess| guess.formula))
}

/// Whether an error lies in a formula, and not in the rules.
pub fn is_in_formula(error: &Error, rules: &Rules) -> bool {
    !error.is_limit()
        && error
            .place()
            .is_some_and(|(source, _)| source.name != rules.source().name)
}

/// Goes on without a guess of our own that cannot be evaluated somewhere. That is no fault of the user's.
pub fn unless_guess_fails<T>(result: Result<T>, rules: &Rules) -> Result<Option<T>> {
    match result {
        Err(error) if is_in_formula(&error, rules) => Ok(None),
        result => result.map(Some),
    }
}

/// A search for the formulas of one game.
#[derive(Clone)]
pub struct Search<'a> {
    /// The game.
    pub rules: &'a Rules,
    /// What to look for. Its effort is set from the budget.
    pub request: Request,
    /// Ranges of axes and of open params, on which a formula is compared with the table before it is accepted.
    pub ranges: &'a [(String, Range)],
}

impl Search<'_> {
    fn request(&self, budget: &Budget) -> Request {
        Request {
            effort: effort(budget),
            ..self.request.clone()
        }
    }

    /// Guesses formulas, and proves nothing.
    pub fn guess(&self, budget: &Budget) -> Result<Patterns> {
        if self.rules.program().loopy {
            return Err(Error::unreached(msg!(
                "formulas are not looked for in a game with cycles"
            )));
        }
        let comparing = allowance(budget) / COMPARING;
        let mut found = find(self.rules, &self.request(budget), budget)?;
        // What was found before a deadline is still shown, and so must still be compared.
        let prover = Prover::new(self.rules, &self.request.any, &budget.renewed())?;
        for slot in [&mut found.sg, &mut found.p] {
            let Some(guess) = slot else { continue };
            let comparison =
                unless_guess_fails(self.compare(&prover, &guess.formula, comparing), self.rules)?;
            if comparison.is_none_or(|comparison| comparison.counterexample.is_some()) {
                *slot = None;
            }
        }
        Ok(found.into())
    }

    /// Guesses formulas and tries to prove them. A refuted guess is never shown. A game with cycles has none.
    pub fn guess_and_prove(&self, budget: &Budget) -> Result<Patterns> {
        if self.rules.program().loopy {
            return Ok(Patterns::default());
        }
        let work = allowance(budget);
        let mut huge = self.rules.params_above(HUGE);
        huge.retain(|name| !self.request.any.contains(name));
        // No table shows what a huge param does, so a formula is sought for all its values first.
        if !huge.is_empty() {
            let mut wider = self.clone();
            wider.request.any.extend(huge);
            match wider.rounds(work, &budget.clone().with_work(work / 2)) {
                Ok(found) if found.findings().any(Finding::is_proved) => return Ok(found),
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        self.rounds(work, budget)
    }

    /// Guesses and proves in turn. `work` is the allowance of the whole search, of which each proof gets a part.
    fn rounds(&self, work: u64, budget: &Budget) -> Result<Patterns> {
        let budget = &budget.clone().with_default_memory(MEMORY);
        let mut request = self.request(budget);
        let mut prover = prover(self.rules, &request.any, budget)?;
        let mut patterns = Patterns::default();
        for _ in 0..ROUNDS {
            let found = find(self.rules, &request, budget)?;
            request.effort = request.effort.saturating_sub(found.work);
            patterns.clues = found.clues;
            patterns.stopped = found.stopped;
            let refuted = request.refuted.len();
            for (slot, guess) in [(&mut patterns.sg, found.sg), (&mut patterns.p, found.p)] {
                // What an earlier round has found stands.
                let (None, Some(guess)) = (&slot, guess) else {
                    continue;
                };
                prover.set_budget(&budget.clone().with_work(work / PROVING));
                let report =
                    within_limits(self.settle(&mut prover, &guess.formula, work / COMPARING / 2));
                match unless_guess_fails(report, self.rules)? {
                    Some(Some(Report {
                        counterexample: Some(wrong),
                        ..
                    })) => request.refuted.push(Refutation {
                        formula: guess.formula,
                        params: wrong.params.into_iter().collect(),
                        position: wrong.position,
                    }),
                    Some(Some(report)) => *slot = Some(Finding::from(guess).after(report)),
                    Some(None) => *slot = Some(guess.into()),
                    None => {}
                }
            }
            if request.refuted.len() == refuted {
                break;
            }
        }
        Ok(patterns)
    }

    /// Proves or refutes formulas, values first. With none, it tries the finder's, and failing that an automaton.
    pub fn prove(&self, mut claims: Vec<Formula>, budget: &Budget) -> Result<Vec<Report>> {
        if self.rules.program().loopy {
            return Err(Error::unreached(msg!(
                "nothing is proved about a game with cycles"
            )));
        }
        let comparing = allowance(budget) / 3;
        let guessing = claims.is_empty();
        if guessing {
            let found = find(self.rules, &self.request(budget), budget)?;
            claims = [found.sg, found.p]
                .into_iter()
                .flatten()
                .map(|guess| guess.formula)
                .collect();
        }
        claims.sort_by_key(|claim| *claim.ty() == Type::Bool);
        let mut prover = prover(self.rules, &self.request.any, budget)?;
        let mut reports = Vec::new();
        for (done, claim) in claims.iter().enumerate() {
            // The claims to come share the work alike, and with them the automaton if one may be needed.
            let sharers = (claims.len() - done + usize::from(guessing)) as u64;
            prover.set_budget(&budget.share(1.0 / sharers as f64));
            let report = self.settle(&mut prover, claim, comparing / sharers);
            if !guessing {
                reports.push(report?);
            } else if let Some(report) = unless_guess_fails(report, self.rules)?
                && report.status != Status::Refuted
            {
                reports.push(report);
            }
        }
        if guessing && reports.iter().all(|report| report.status != Status::Proved) {
            prover.set_budget(budget);
            let learned = prover.learn(About::P)?;
            if learned.status == Status::Proved || reports.is_empty() {
                reports.push(learned);
            }
        }
        Ok(reports)
    }

    /// Compares a formula with the table on the ranges, if there are any.
    fn compare(&self, prover: &Prover, formula: &Formula, work: u64) -> Result<Comparison> {
        if self.ranges.is_empty() {
            return Ok(Comparison::default());
        }
        prover.compare_on(formula, self.ranges, work)
    }

    /// Tries a claim on the ranges, with that much work, and then puts it to the prover.
    fn settle(&self, prover: &mut Prover, claim: &Formula, work: u64) -> Result<Report> {
        let comparison = self.compare(prover, claim, work)?;
        if let Some(refutation) = comparison.refutation(claim) {
            return Ok(refutation);
        }
        let mut report = prover.prove(claim)?;
        if let Some(ranges) = comparison.checked {
            report.checked.push(ranges);
        }
        Ok(report)
    }
}
