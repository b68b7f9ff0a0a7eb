//! The whole method: check, table, pattern, proof, strategy.

use std::time::Duration;

use grundy_base::{
    Budget, Error, ErrorKind, Message, Outcome, Result, Source, Status, msg, within_limits,
};
use grundy_infer::apply::{Claim, Claims};
use grundy_infer::find::{Clues, DEFAULT_EFFORT, Data, Guess, Refutation, Request};
use grundy_infer::prove::{About, Certificate, Comparison, Prover, Strategy};
use grundy_lang::{Formula, Rules};
use serde::Serialize;

use crate::{Check, Game, Proof, Table, TableOptions};

/// How long a search for formulas and proofs may take, unless the budget says.
pub(crate) const TIME: Duration = Duration::from_secs(10);
/// The shares of that time after which the finder must stop, and for one proof and one automaton.
const FINDING: f64 = 0.8;
const PROVING: f64 = 0.2;
const LEARNING: f64 = 0.1;
/// The part of the work, as a divisor, for comparing a guess with the table on the ranges that were set.
const COMPARING: u64 = 8;
/// The finder's default memory.
const MEMORY: u64 = 2 << 30;
/// How often the finder may guess again after the prover has refuted a guess.
const ROUNDS: usize = 3;
/// A param above this is beyond the tables that formulas are fitted to.
const HUGE: i64 = 10_000;

/// A formula, and how far it is established.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The formula in the rule language. Any defs stand on lines of their own before it.
    pub formula: String,
    /// Proved or conjectured.
    pub status: Status,
    /// Where it was checked against computed values: "checked on ...".
    pub checked: Message,
    /// The proof, one step a sentence.
    pub proof: Vec<Message>,
    /// If a proof was tried in vain, what stayed open.
    pub open: Vec<Message>,
    /// How to win, if a short way was found and proved.
    pub strategy: Option<Strategy>,
    /// What the checker accepted.
    #[serde(skip)]
    pub certificate: Option<Certificate>,
}

/// The formulas of a game or a table.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Patterns {
    /// Where the player to move loses.
    pub p: Option<Finding>,
    /// The value.
    pub sg: Option<Finding>,
    /// What the table looks like, where a formula is missing.
    pub clues: Option<Clues>,
    /// The limit that cut the search short.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

/// All that the method finds out about a game.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Whether it is finite.
    pub check: Check,
    /// A table that fits a screen, unless ranges were set; `None` if none could be computed.
    pub table: Option<Table>,
    /// Where the player to move loses.
    pub p: Option<Finding>,
    /// The value.
    pub sg: Option<Finding>,
    /// What the table looks like, where a formula is missing.
    pub clues: Option<Clues>,
    /// An automaton for the losing positions that is proved, where no formula for them is. It proves no formula.
    pub automaton: Option<Proof>,
    /// How to win.
    pub strategy: Option<Message>,
    /// The limit that cut the search short.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Outcomes,
    Values,
    Both,
}

impl From<Guess> for Finding {
    fn from(guess: Guess) -> Self {
        Self {
            formula: guess.formula.to_string(),
            status: guess.status,
            checked: guess.checked.summary,
            proof: Vec::new(),
            open: Vec::new(),
            strategy: None,
            certificate: None,
        }
    }
}

impl From<grundy_infer::find::Report> for Patterns {
    fn from(report: grundy_infer::find::Report) -> Self {
        Self {
            p: report.p.map(Into::into),
            sg: report.sg.map(Into::into),
            clues: report.clues,
            stopped: report.stopped,
        }
    }
}

impl Patterns {
    fn strategy(&self) -> Option<&Strategy> {
        self.p
            .iter()
            .chain(&self.sg)
            .find_map(|finding| finding.strategy.as_ref())
    }

    pub(crate) fn claims(&self, rules: &Rules) -> Result<Claims> {
        if let Some(error) = self
            .stopped
            .clone()
            .filter(|error| error.kind() == ErrorKind::Interrupted)
        {
            return Err(error);
        }
        let claim = |finding: &Option<Finding>, about: About| {
            let parsed =
                |finding: &Finding| Formula::from_text(rules, &finding.formula, about.ty());
            finding
                .as_ref()
                .map(|finding| {
                    Ok(Claim {
                        formula: parsed(finding)?,
                        status: finding.status,
                        checked: Some(finding.checked.clone()),
                    })
                })
                .transpose()
        };
        let winning = self
            .strategy()
            .map(|strategy| strategy.narrowed(rules, &Budget::unlimited()))
            .transpose()?;
        Ok(Claims {
            p: claim(&self.p, About::P)?,
            sg: claim(&self.sg, About::Sg)?,
            winning,
        })
    }
}

/// The budget of a search, and the time that it has.
pub(crate) fn timed(budget: &Budget) -> (Budget, Duration) {
    let time = budget.time_left().unwrap_or(TIME);
    (budget.clone().with_time(time), time)
}

/// Work is counted rather than timed, so that a formula does not depend on the machine. The time allowed scales it.
fn effort(budget: &Budget) -> u64 {
    let tenths = budget.time_allowed().unwrap_or(TIME).as_millis() / 100;
    (u128::from(DEFAULT_EFFORT) * tenths / 100)
        .try_into()
        .unwrap_or(u64::MAX)
}

/// The work that computing may take before a conjecture is relied on: about the time allowed.
pub(crate) fn patience(budget: &Budget) -> u64 {
    budget
        .time_allowed()
        .unwrap_or(TIME)
        .as_nanos()
        .try_into()
        .unwrap_or(u64::MAX)
}

/// The budget with a part of the time that is left, if it has a time limit.
pub(crate) fn share(budget: &Budget, part: f64) -> Budget {
    match budget.time_left() {
        Some(left) => budget.clone().with_time(left.mul_f64(part)),
        None => budget.clone(),
    }
}

/// Guesses formulas for a user's own table.
pub fn find_in(data: &Data, budget: &Budget) -> Patterns {
    grundy_infer::find::find_in_data(data, effort(budget), &timed(budget).0).into()
}

impl Game {
    fn request(
        &self,
        rules: &Rules,
        any: &[String],
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Request> {
        if rules.program().loopy {
            return Err(Error::unreached(msg!(
                "formulas are not looked for in a game with cycles"
            )));
        }
        let (outcomes, values) = (wanted != Wanted::Values, wanted != Wanted::Outcomes);
        let only_given_chars = self
            .setup
            .settings
            .iter()
            .any(|(name, _)| name.ends_with(".chars"));
        Ok(Request {
            any: any.to_vec(),
            outcomes,
            values,
            effort: effort(budget),
            only_given_chars,
            ..Request::default()
        })
    }

    /// Guesses formulas, and proves nothing. Ranges that were set are what they are fitted on.
    pub fn find(&self, budget: &Budget) -> Result<Patterns> {
        self.refuse_ranged_params(&self.setup.any)?;
        let rules = self.rules(budget)?;
        let request = Request {
            ranges: self.ranges.clone(),
            ..self.request(rules, &self.setup.any, Wanted::Both, budget)?
        };
        let within = timed(budget).0.with_default_memory(MEMORY);
        let mut patterns = Patterns::from(grundy_infer::find::find(rules, &request, &within)?);
        let prover = Prover::new(rules, &self.setup.any, &within.renewed())?;
        for (about, slot) in [(About::Sg, &mut patterns.sg), (About::P, &mut patterns.p)] {
            let Some(guess) = slot else { continue };
            let comparison = self.compare(
                &prover,
                rules,
                about,
                &guess.formula,
                patience(budget) / COMPARING,
            );
            if unless_guess_fails(comparison, rules)?
                .is_none_or(|comparison| comparison.counterexample.is_some())
            {
                *slot = None;
            }
        }
        Ok(patterns)
    }

    /// Compares a formula with the table on the ranges that were set, if any were.
    fn compare(
        &self,
        prover: &Prover,
        rules: &Rules,
        about: About,
        formula: &str,
        work: u64,
    ) -> Result<Comparison> {
        // Rules without their `start` have other axes.
        if self.ranges.is_empty() || rules.axes() != self.rules(&Budget::unlimited())?.axes() {
            return Ok(Comparison::default());
        }
        prover.compare_on(about, formula, &self.ranges, work)
    }

    /// Guesses formulas and tries to prove them. Ranges that were set only serve to refute a guess.
    pub(crate) fn patterns(
        &self,
        rules: &Rules,
        any: &[String],
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Patterns> {
        let Ok(request) = self.request(rules, any, wanted, budget) else {
            return Ok(Patterns::default());
        };
        self.search_widely(rules, request, &timed(budget))
    }

    /// Runs the whole method, in ten seconds unless the budget has a time limit.
    pub fn analyze(&self, budget: &Budget) -> Result<Analysis> {
        let (any, limits) = (&self.setup.any, timed(budget));
        let (within, time) = &limits;
        let check = self.check(within)?;
        let rules = self.stated_rules().filter(|rules| !rules.program().loopy);
        if let (Some(_), Some(_), Some(error)) = (rules, &check.cycle, &check.error) {
            return Err(error.clone());
        }
        let table = within_limits(self.table(
            &TableOptions::default(),
            &within.clone().with_time(time.mul_f64(PROVING)),
        ))?;
        let mut analysis = Analysis {
            check,
            table,
            p: None,
            sg: None,
            clues: None,
            automaton: None,
            strategy: None,
            stopped: None,
        };
        let Some(rules) = rules.filter(|rules| !rules.axes().is_empty() || !any.is_empty()) else {
            return Ok(analysis);
        };
        let request = Request {
            ranges: self.ranges.clone(),
            ..self.request(rules, any, Wanted::Both, budget)?
        };
        let patterns =
            within_limits(self.search_widely(rules, request, &limits))?.unwrap_or_default();
        let brief = || within.clone().with_time(time.mul_f64(LEARNING));
        if patterns
            .p
            .as_ref()
            .is_none_or(|p| p.status != Status::Proved)
        {
            let learned = within_limits(
                Prover::new(rules, any, &brief()).and_then(|mut prover| prover.learn(About::P)),
            )?;
            analysis.automaton = learned.filter(|proof| proof.status == Status::Proved);
        }
        let learned = analysis
            .automaton
            .as_ref()
            .and_then(|automaton| automaton.strategy.as_ref());
        if let Some(strategy) = patterns.strategy().or(learned) {
            analysis.strategy = Some(advice(strategy, rules, patterns.sg.is_some()));
        } else if let Some(claims) = within_limits(patterns.claims(rules))? {
            analysis.strategy = match any.is_empty() {
                true => {
                    let advice =
                        within_limits(grundy_infer::apply::how_to_win(rules, &claims, &brief()));
                    unless_guess_fails(advice, rules)?.flatten().flatten()
                }
                // Moves that were tried at one value of a param say nothing of the others.
                false => claims
                    .p
                    .filter(|_| rules.program().start.is_none() && !rules.program().splits())
                    .map(|p| {
                        let aim = msg!("Move to a position where the formula for losing holds.");
                        if p.status == Status::Proved {
                            aim
                        } else {
                            msg!("If the conjecture holds: {aim}", aim)
                        }
                    }),
            };
        }
        let Patterns {
            p,
            sg,
            clues,
            stopped,
        } = patterns;
        Ok(Analysis {
            p,
            sg,
            clues,
            stopped,
            ..analysis
        })
    }

    /// Proves or refutes formulas, values first, in ten seconds unless the budget has a time limit.
    ///
    /// With none, it tries those that [`find`](Self::find) gives, and failing that an automaton.
    pub fn prove(&self, claims: &[(About, &str)], budget: &Budget) -> Result<Vec<Proof>> {
        self.prove_for(&self.setup.any, claims, budget)
    }

    /// [`prove`](Self::prove), for all values of the params in `any`.
    pub(crate) fn prove_for(
        &self,
        any: &[String],
        claims: &[(About, &str)],
        budget: &Budget,
    ) -> Result<Vec<Proof>> {
        self.refuse_ranged_params(any)?;
        let (rules, (within, time)) = (self.rules(budget)?, timed(budget));
        if rules.program().loopy {
            return Err(Error::unreached(msg!(
                "nothing is proved about a game with cycles"
            )));
        }
        let mut claims: Vec<(About, String)> = claims
            .iter()
            .map(|&(about, text)| (about, text.to_owned()))
            .collect();
        for (about, text) in &claims {
            Formula::parse(
                rules,
                Source::new(if *about == About::P { "--p" } else { "--sg" }, text),
                about.ty(),
            )?;
        }
        let guessing = claims.is_empty();
        if guessing {
            let request = self.request(rules, any, Wanted::Both, budget)?;
            let found = grundy_infer::find::find(
                rules,
                &request,
                &within.clone().with_time(time.mul_f64(FINDING)),
            )?;
            claims.extend(
                [(About::Sg, found.sg), (About::P, found.p)]
                    .into_iter()
                    .filter_map(|(about, guess)| Some((about, guess?.formula.to_string()))),
            );
        }
        claims.sort_by_key(|(about, _)| *about == About::P);
        let (mut prover, mut proofs) = (Prover::new(rules, any, &within)?, Vec::new());
        for (done, (about, text)) in claims.iter().enumerate() {
            let sharers = claims.len() - done + usize::from(guessing);
            prover.set_budget(
                &within
                    .clone()
                    .with_time(within.time_left().unwrap_or(time) / sharers as u32),
            );
            let proof = self.settle(
                &mut prover,
                rules,
                *about,
                text,
                patience(budget) / 3 / sharers as u64,
            );
            if !guessing {
                proofs.push(proof?);
            } else if let Some(proof) = unless_guess_fails(proof, rules)?
                && proof.status != Status::Refuted
            {
                proofs.push(proof);
            }
        }
        if guessing && proofs.iter().all(|proof| proof.status != Status::Proved) {
            prover.set_budget(&within);
            let learned = prover.learn(About::P)?;
            if learned.status == Status::Proved || proofs.is_empty() {
                proofs.push(learned);
            }
        }
        Ok(proofs)
    }

    /// Tries a formula on the ranges that were set, with that much work, and then puts it to the prover.
    fn settle(
        &self,
        prover: &mut Prover,
        rules: &Rules,
        about: About,
        formula: &str,
        work: u64,
    ) -> Result<Proof> {
        let comparison = self.compare(prover, rules, about, formula, work)?;
        if let Some(refutation) = comparison.refutation(about, formula) {
            return Ok(refutation);
        }
        let mut proof = prover.prove(about, formula)?;
        proof.checked.extend(comparison.checked);
        Ok(proof)
    }
}

/// A proved strategy in words. Where there is a formula for the values, it also says how to play a sum.
fn advice(strategy: &Strategy, rules: &Rules, has_values: bool) -> Message {
    let how = &strategy.advice;
    let mut advice = match strategy.moves.len() {
        1 => msg!(
            "From a winning position, {how}. That leaves a losing one.",
            how = how.clone()
        ),
        _ => msg!(
            "From a winning position, {how}. Choose the one of these that leaves a losing position.",
            how = how.clone()
        ),
    };
    if rules.is_misere()
        || rules
            .program()
            .endings
            .iter()
            .any(|ending| ending.outcome == Outcome::N)
    {
        advice = msg!("Unless the game is won already: {advice}", advice);
    }
    if has_values && !rules.is_misere() {
        advice = msg!(
            "{alone} In a sum, move so that the values of all parts xor to 0.",
            alone = advice
        );
    }
    advice
}

/// Whether an error lies in a formula, and not in the rules.
pub(crate) fn is_in_formula(error: &Error, rules: &Rules) -> bool {
    !error.is_limit()
        && error
            .place()
            .is_some_and(|(source, _)| source.name != rules.source().name)
}

/// Goes on without a guess of our own that cannot be evaluated somewhere. That is no fault of the user's.
pub(crate) fn unless_guess_fails<T>(result: Result<T>, rules: &Rules) -> Result<Option<T>> {
    match result {
        Err(error) if is_in_formula(&error, rules) => Ok(None),
        result => result.map(Some),
    }
}

impl Game {
    /// No table shows what a huge param does, so a formula is sought for all its values first. Only a proved one is taken.
    fn search_widely(
        &self,
        rules: &Rules,
        request: Request,
        limits: &(Budget, Duration),
    ) -> Result<Patterns> {
        let params = rules.program().params.iter().zip(rules.param_values());
        let huge = params.filter(|(param, value)| {
            value.as_int() > Some(&HUGE.into()) && !request.any.contains(&param.name)
        });
        let huge: Vec<String> = huge.map(|(param, _)| param.name.clone()).collect();
        if huge.is_empty() {
            return self.search(rules, request, limits);
        }
        let wider = Request {
            any: [request.any.clone(), huge].concat(),
            effort: request.effort / 2,
            ..request.clone()
        };
        let half = (limits.0.clone().with_time(limits.1 / 2), limits.1);
        let proved = |found: &Patterns| {
            found
                .p
                .iter()
                .chain(&found.sg)
                .any(|finding| finding.status == Status::Proved)
        };
        match self.search(rules, wider, &half) {
            Ok(found) if proved(&found) => Ok(found),
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            _ => self.search(rules, request, limits),
        }
    }

    /// Guesses and proves in turn. A refuted guess is never shown; its counterexample goes back to the finder.
    fn search(
        &self,
        rules: &Rules,
        mut request: Request,
        (budget, time): &(Budget, Duration),
    ) -> Result<Patterns> {
        let budget = &budget.clone().with_default_memory(MEMORY);
        let finding = budget
            .clone()
            .with_time(budget.time_left().unwrap_or(*time).mul_f64(FINDING));
        let (mut prover, mut patterns) = (
            Prover::new(rules, &request.any, budget)?,
            Patterns::default(),
        );
        for _ in 0..ROUNDS {
            let report = grundy_infer::find::find(rules, &request, &finding)?;
            request.effort = request.effort.saturating_sub(report.work);
            let (mut found, refuted) = (Patterns::from(report), request.refuted.len());
            for (about, slot, earlier) in [
                (About::Sg, &mut found.sg, patterns.sg),
                (About::P, &mut found.p, patterns.p),
            ] {
                let Some(guess) = slot.take().filter(|_| earlier.is_none()) else {
                    *slot = earlier;
                    continue;
                };
                prover.set_budget(&budget.clone().with_time(time.mul_f64(PROVING)));
                let proof = within_limits(self.settle(
                    &mut prover,
                    rules,
                    about,
                    &guess.formula,
                    patience(budget) / COMPARING / 2,
                ));
                let Some(proof) = unless_guess_fails(proof, rules)? else {
                    continue;
                };
                *slot = match proof {
                    Some(Proof {
                        counterexample: Some(wrong),
                        ..
                    }) => {
                        request.refuted.push(Refutation {
                            formula: Formula::from_text(rules, &guess.formula, about.ty())?,
                            params: wrong.params.into_iter().collect(),
                            position: wrong.position,
                        });
                        None
                    }
                    Some(Proof {
                        status: Status::Proved,
                        proof,
                        strategy,
                        certificate,
                        ..
                    }) => Some(Finding {
                        status: Status::Proved,
                        proof,
                        strategy,
                        certificate,
                        ..guess
                    }),
                    proof => Some(Finding {
                        open: proof.map(|proof| proof.open).unwrap_or_default(),
                        ..guess
                    }),
                };
            }
            patterns = found;
            if request.refuted.len() == refuted {
                break;
            }
        }
        Ok(patterns)
    }
}
