//! The check of a whole certificate.

use std::collections::BTreeMap;

use grundy_base::{Budget, Error, ErrorKind, Message, Result, msg};
use grundy_lang::{Kind, Rules, Type};
use serde::Serialize;

use crate::automata::Solver;
use crate::game::{Game, Property};
use crate::obligations::{Obligation, Topic};
use crate::symbolic::{Offer, Unit};
use crate::{About, Certificate, Claim, Invariant, Proof, period};

/// The most states that the checker lets an automaton have.
pub const MOST_STATES: usize = 1 << 21;

/// Terms and rules are of bounded depth, and this holds the deepest.
const STACK: usize = 256 << 20;

/// The work of translating a game of ordinary size, in about nanoseconds.
const WORK_PER_SESSION: u64 = 100_000;

/// Whether a certificate proves its claim.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it does.
    pub valid: bool,
    /// Why not.
    pub reason: Option<Message>,
    /// The text of the rules.
    pub rules: String,
    /// The params that have one value.
    pub params: BTreeMap<String, String>,
    /// The params that may have any value.
    pub any: Vec<String>,
    /// Whether the claim is about misère play, because the certificate or its rules say so.
    pub misere: bool,
    /// The claim, in words.
    pub claim: Message,
    /// The claim's formula for the losing positions, if it is one.
    pub p: Option<String>,
    /// The claim's formula for the values, if it is one.
    pub sg: Option<String>,
}

/// Checks the text of a certificate. It is an error if that is no certificate, or if time or memory runs out.
pub fn verify(text: &str, budget: &Budget) -> Result<Verdict> {
    let certificate = Certificate::parse(text)?;
    let reason = match on_large_stack(|| check(&certificate, budget, MOST_STATES)) {
        Ok(Decision::Accepted) => None,
        Ok(Decision::Open(topic)) => Some(msg!(
            "it does not show that {obligation}",
            obligation = topic.describe()
        )),
        Ok(Decision::TooManyStates(limit)) => Some(limit.message().clone()),
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::Time | ErrorKind::Memory | ErrorKind::Interrupted
            ) =>
        {
            return Err(error);
        }
        Err(error) => Some(error.message().clone()),
    };
    let game = match certificate.game(budget) {
        // A claim that is valid is never stated without what limits it.
        Err(limit) if reason.is_none() => return Err(limit),
        game => game.ok(),
    };
    let formula = |about| match certificate.claim.formula() {
        Some((own, text)) if own == about => Some(text.to_string()),
        _ => None,
    };
    let mut params = certificate.params.clone();
    params.retain(|name, _| !certificate.any.contains(name));
    Ok(Verdict {
        valid: reason.is_none(),
        reason,
        params,
        misere: game.as_ref().map_or(certificate.misere, Rules::is_misere),
        claim: describe(&certificate, game.as_ref()),
        p: formula(About::P),
        sg: formula(About::Sg),
        rules: certificate.rules,
        any: certificate.any,
    })
}

/// The claim in words, with all that limits it. The rules are missing only if the certificate is rejected.
fn describe(certificate: &Certificate, rules: Option<&Rules>) -> Message {
    let names: Vec<&str> = rules
        .iter()
        .flat_map(|rules| &rules.program().fields)
        .map(|field| field.name.as_str())
        .collect();
    let is_formula = certificate.claim.formula().is_some();
    let opens = rules.is_some_and(|rules| rules.program().start.is_some());
    let mut words = bare(&certificate.claim, &certificate.proof);
    if opens && !is_formula {
        words = msg!(
            "{words}, as read on the state ({fields}) and not on the arguments of `start`",
            words,
            fields = names.join(", ")
        );
    }
    if !is_formula && let Some(condition) = &certificate.proof.within {
        words = msg!("{words}, where {condition}", words, condition);
    }
    if rules.is_some_and(|rules| rules.program().symmetric) && !(opens && is_formula) {
        words = msg!(
            "{words}, where {condition}",
            words,
            condition = names.join(" <= ")
        );
    }
    if certificate.normal {
        words = msg!("{words}, under normal play whatever the rules say", words);
    }
    words
}

fn bare(claim: &Claim, proof: &Proof) -> Message {
    match (claim, &proof.invariant) {
        (Claim::P(formula), _) => msg!("the player to move loses exactly when {formula}", formula),
        (Claim::Sg(formula), _) => msg!("the value is {formula}", formula),
        (_, Some(Invariant::Period(found))) => {
            let step = if found.saltus > 0 {
                format!(" + {}", found.saltus)
            } else {
                String::new()
            };
            msg!(
                "G(n + {period}) = G(n){step} for all n >= {preperiod}",
                period = found.period,
                step,
                preperiod = found.preperiod
            )
        }
        (
            _,
            Some(Invariant::Automaton {
                about: About::P, ..
            }),
        ) => {
            msg!("the certificate's automaton gives the losing positions")
        }
        _ => msg!("the certificate's automaton gives the values"),
    }
}

/// Runs `work` on a stack that is deep enough for it.
pub fn on_large_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    grundy_base::with_large_stack(STACK, work)
}

/// For the prover, which has trees. The checker reads every formula from the certificate's text.
impl From<&grundy_lang::Formula> for Property {
    fn from(formula: &grundy_lang::Formula) -> Self {
        let unit = Unit {
            defs: formula.defs.as_slice().into(),
            source: formula.source.clone(),
        };
        Self::Formula(unit, formula.body.clone().into())
    }
}

/// A game's formulas, with the solver that a proof chooses.
pub struct Session {
    /// The formulas.
    pub game: Game,
    /// What decides them.
    pub solver: Solver,
}

impl Session {
    /// Translates the position; the moves are left to [`Game::read_moves`].
    pub fn new(
        rules: &Rules,
        any: &[String],
        proof: &Proof,
        lenient: bool,
        budget: &Budget,
        max_states: usize,
    ) -> Result<Self> {
        budget.charge(WORK_PER_SESSION);
        let solver = Solver::new(proof.theory.clone(), budget, max_states);
        let offer = |def: &crate::DefTable| {
            Ok(Offer {
                name: def.name.clone(),
                in_rules: def.in_rules,
                arity: def.arity as usize,
                lowers: def.lowers.clone(),
                graph: solver.graph(&def.machine, def.arity)?,
            })
        };
        let offers = proof.defs.iter().map(offer).collect::<Result<_>>()?;
        let mut game = Game::new(rules, any, proof.within.as_deref(), offers, lenient, budget)?;
        game.by_item = proof.by_item;
        game.choosers = proof
            .choices
            .iter()
            .map(|text| game.chooser(text))
            .collect::<Result<_>>()?;
        if let Some(machine) = &proof.running {
            let arity = u32::try_from(1 + game.evaluator.open_params.len()).unwrap_or(u32::MAX);
            game.running = Some(Property::Automaton(
                About::Sg,
                solver.graph(machine, arity)?,
            ));
        }
        Ok(Self { game, solver })
    }

    /// Reads formulas over the fields as a rank. Each is a number, unless it is the name of a `list`.
    fn rank(&self, texts: &[String]) -> Result<Vec<Property>> {
        let fields = &self.game.evaluator.rules.program().fields;
        let is_list = |text: &String| {
            fields
                .iter()
                .any(|field| field.name == *text && field.kind == Kind::List)
        };
        let ty = |text| {
            if is_list(text) {
                Kind::List.ty()
            } else {
                Type::Int
            }
        };
        texts
            .iter()
            .map(|text| self.game.property(text, fields, ty(text)))
            .collect()
    }

    /// The first obligation that stays open. Whatever the formulas built so far take for granted is checked first.
    pub fn first_open(&mut self, obligations: &[Obligation]) -> Result<Option<Topic>> {
        let recurrences = self.game.recurrences()?;
        // What needs no particular numeration is decided fastest without one.
        let mut plain = self.solver.plain();
        while let Some(fault) = self.game.evaluator.faults.last() {
            let whole = &fault.path & &fault.condition;
            let plainly = [&fault.condition, &whole]
                .into_iter()
                .any(|formula| plain.is_impossible(formula).unwrap_or(false));
            if !plainly && !self.solver.is_impossible(&whole)? {
                return Ok(Some(Topic::Defined));
            }
            self.game.evaluator.faults.pop();
        }
        for obligation in recurrences.iter().chain(obligations) {
            let during = |error: Error| {
                error.note(msg!(
                    "it was still to be shown that {obligation}",
                    obligation = obligation.topic.describe()
                ))
            };
            let plainly = obligation.topic == Topic::Termination
                && plain.is_impossible(&obligation.formula).unwrap_or(false);
            if !plainly
                && !self
                    .solver
                    .is_impossible(&obligation.formula)
                    .map_err(during)?
            {
                return Ok(Some(obligation.topic));
            }
        }
        Ok(None)
    }

    /// An invariant as a property of the fields. For a period that is `None` unless a theorem proves it.
    pub fn invariant(
        &mut self,
        invariant: &Invariant,
        budget: &Budget,
    ) -> Result<Option<Property>> {
        let evaluator = &self.game.evaluator;
        let fields = &evaluator.rules.program().fields;
        Ok(match invariant {
            Invariant::Formula { about, text } => {
                Some(self.game.property(text, fields, about.ty())?)
            }
            Invariant::Automaton { about, machine } => {
                let arity =
                    u32::try_from(fields.len() + evaluator.open_params.len()).unwrap_or(u32::MAX);
                Some(Property::Automaton(
                    *about,
                    self.solver.graph(machine, arity)?,
                ))
            }
            Invariant::Period(found) => period::property(found, budget)?,
        })
    }
}

/// What the checker makes of a certificate that it can translate.
pub enum Decision {
    /// The claim is proved.
    Accepted,
    /// This is the first obligation that stays open.
    Open(Topic),
    /// An obligation could not be decided within the limit on states.
    TooManyStates(Error),
}

/// Rebuilds and decides every obligation.
pub fn check(certificate: &Certificate, budget: &Budget, max_states: usize) -> Result<Decision> {
    let rules = certificate.game(budget)?;
    let proof = &certificate.proof;
    let mut session = Session::new(&rules, &certificate.any, proof, false, budget, max_states)?;
    session.game.read_moves()?;
    let claim = certificate
        .claim
        .formula()
        .map(|(about, text)| session.game.property(text, rules.axes(), about.ty()))
        .transpose()?;
    let invariant = match (&proof.invariant, &claim) {
        (None, Some(claim)) if rules.program().start.is_none() => claim.clone(),
        (None, _) | (Some(Invariant::Formula { .. }), None) => {
            return Err(Error::unreached(msg!(
                "the claim needs an invariant that the certificate does not give"
            )));
        }
        (Some(invariant), _) => match session.invariant(invariant, budget)? {
            Some(property) => property,
            None => return Ok(Decision::Open(Topic::Period)),
        },
    };
    let mut obligations = match &proof.invariant {
        Some(Invariant::Period(found)) => session.game.amounts_to(&found.code)?,
        _ => {
            let rank = session.rank(&proof.rank)?;
            [
                session.game.termination(&rank)?,
                session.game.induction(&invariant)?,
            ]
            .concat()
        }
    };
    if let Some(claim) = claim
        && proof.invariant.is_some()
    {
        obligations.push(session.game.follows(&claim, &invariant)?.1);
    }
    match session.first_open(&obligations) {
        Ok(None) => Ok(Decision::Accepted),
        Ok(Some(topic)) => Ok(Decision::Open(topic)),
        Err(limit) if limit.kind() == ErrorKind::Unreached && session.solver.is_outgrown() => {
            Ok(Decision::TooManyStates(limit))
        }
        Err(error) => Err(error),
    }
}
