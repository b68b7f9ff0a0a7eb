//! Writes the program that solves a game.

use grundy_apply::{Claim, Claims};
use grundy_base::{Basis, Budget, Error, ErrorKind, Message, Result, Status, msg};
use grundy_emit::{Extent, Method, Options, Print};
use grundy_lang::tree::ExprKind;
use grundy_lang::{Formula, Rules, Type, Value};
use grundy_prove::{About, Certificate};
use grundy_solve::Range;
use serde::Serialize;

use crate::analysis::{Wanted, timed, tolerate};
use crate::{Analysis, Game, Patterns};

/// Where a program's formulas come from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Formulas<'a> {
    /// Look for them. If there is none and ranges are set, the program builds the table.
    Search,
    /// These, which are first put to the prover.
    Given(&'a [(About, &'a str)]),
    /// Those that an analysis of this game found.
    Found(&'a Analysis),
    /// The one that this certificate, as JSON, proves of this game.
    Certified(&'a str),
}

/// A program, and what its answers rest on. It reads as its source.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Program {
    /// One self-contained source file.
    pub source: String,
    /// What its answers rest on.
    pub basis: Basis,
    /// What the user must be told, such as that it rests on a conjecture.
    pub notes: Vec<Message>,
}

impl std::ops::Deref for Program {
    type Target = str;

    fn deref(&self) -> &str {
        &self.source
    }
}

impl AsRef<[u8]> for Program {
    fn as_ref(&self) -> &[u8] {
        self.source.as_bytes()
    }
}

impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.source)
    }
}

impl Program {
    fn write(rules: &Rules, method: Method, options: &Options, budget: &Budget) -> Result<Self> {
        let source = grundy_emit::emit(rules, method, options, budget)?;
        let claim = match method {
            Method::Formulas(claims) | Method::States(claims) => needed(claims, wanted(rules, options)),
            _ => None,
        };
        let basis = match method {
            Method::Misere(_) => Basis::Proved,
            _ => claim.map_or(Basis::Computed, Claim::basis),
        };
        let mut notes = Vec::new();
        if let Some(claim) = claim
            && basis == Basis::Conjectured
        {
            notes.push(msg!("This program rests on a conjecture, and may be wrong."));
            if let Some(checked) = claim.checked.clone() {
                notes.push(msg!("It is not proved, only {checked}.", checked));
            }
        }
        Ok(Self { source, basis, notes })
    }
}

/// Whether a program needs values, or outcomes will do.
fn wanted(rules: &Rules, options: &Options) -> Wanted {
    let adds = options.sum || (options.print == Print::Move && rules.program().splits());
    if options.print == Print::Value || adds { Wanted::Values } else { Wanted::Outcomes }
}

/// The formula that a program would use.
fn needed(claims: &Claims, wanted: Wanted) -> Option<&Claim> {
    if wanted == Wanted::Values { claims.values() } else { claims.outcomes() }
}

fn extent(range: &Range) -> Extent {
    let largest = |value: &Value| value.items().iter().chain([value]).filter_map(|item| item.as_int()?.to_u64()).max();
    match range {
        Range::Numbers(numbers) => Extent { most: *numbers.end(), len: 0 },
        Range::Lists { lengths, max } => Extent { most: *max, len: *lengths.end() as u64 },
        Range::Strings { lengths, .. } => Extent { most: 0, len: *lengths.end() as u64 },
        Range::One(value) => Extent { most: largest(value).unwrap_or(0), len: value.length() as u64 },
    }
}

impl Game {
    /// One self-contained source file. Each case gives the params of [`any`](Self::any), whatever `options` says.
    pub fn emit(&self, formulas: Formulas, options: &Options, budget: &Budget) -> Result<Program> {
        self.refuse_ranged_params(&self.setup.any)?;
        let (rules, options) = (self.rules(budget)?, &Options { any: self.setup.any.clone(), ..options.clone() });
        // A formula must hold for whatever the program reads.
        let mut varying = self.setup.any.clone();
        let mut reads_lists = false;
        for name in &options.read {
            reads_lists |= rules.program().params[rules.param_named(name)?].default.expr.ty != Type::Int;
            varying.extend((!varying.contains(name)).then(|| name.clone()));
        }
        let adds = options.sum || (options.print == Print::Move && rules.program().splits());
        let wanted = if options.print == Print::Value || adds { Wanted::Values } else { Wanted::Outcomes };
        // The search of `analyze`, so that both give the same formula. Values often prove the outcomes, too.
        let sought = if wanted == Wanted::Values { wanted } else { Wanted::Both };
        let serves =
            |claims: &Claims| if wanted == Wanted::Values { claims.values() } else { claims.outcomes() }.is_some();
        if options.sum
            && rules.is_misere()
            && varying.is_empty()
            && matches!(formulas, Formulas::Search)
            && let Some((code, heaps)) = self.heaps(None, budget)
            && let Some(strategy) =
                tolerate(grundy_misere::strategy(code, self.has_ranges().then(|| *heaps.end()), &timed(budget).0))?
        {
            return Program::write(rules, Method::Misere(&strategy), options, budget);
        }
        if rules.program().loopy {
            // The refusal is the same whatever might be found.
            return Program::write(rules, Method::Formulas(&Claims::default()), options, budget);
        }
        let claims = match formulas {
            Formulas::Search if reads_lists || (adds && rules.is_misere()) => Claims::default(),
            Formulas::Search if options.print == Print::Move && rules.program().start.is_some() => {
                // A move leads away from the openings, so the formula must be about every state.
                let whole = &rules.without_start();
                let claims = self.patterns(whole, &varying, sought, budget)?.claims(whole)?;
                if serves(&claims) {
                    return Program::write(rules, Method::States(&claims), options, budget);
                }
                claims
            }
            Formulas::Search => self.patterns(rules, &varying, sought, budget)?.claims(rules)?,
            Formulas::Given(given) => self.tested(rules, given, varying == self.setup.any, budget)?,
            Formulas::Found(analysis) => {
                Patterns { p: analysis.p.clone(), sg: analysis.sg.clone(), ..Patterns::default() }.claims(rules)?
            }
            Formulas::Certified(text) => certified(rules, text, &varying, budget)?,
        };
        if serves(&claims) || matches!(formulas, Formulas::Given(_) | Formulas::Certified(_)) {
            return Program::write(rules, Method::Formulas(&claims), options, budget);
        }
        let extents = rules.axes().iter().map(|axis| self.range_of(&axis.name).map(extent)).collect::<Option<Vec<_>>>();
        match extents {
            Some(extents) => Program::write(rules, Method::Table(&extents), options, budget),
            None => Err(Error::unreached(msg!("no formula was found for this program")).help(msg!(
                "give the problem's limits, as in `{ranges}`, and the program builds the table itself",
                ranges = self.domain(rules, Some(1000)).describe(rules.axes())
            ))),
        }
    }

    /// The user's formulas, unless one is refuted. They are proved only if the proof covers all that may vary.
    fn tested(&self, rules: &Rules, given: &[(About, &str)], covers: bool, budget: &Budget) -> Result<Claims> {
        let mut claims = Claims::default();
        for proof in self.prove(given, budget)? {
            let text = proof.formula.unwrap_or_default();
            if let Some(wrong) = proof.counterexample {
                let error = Error::new(ErrorKind::Refuted, msg!("the formula `{formula}` is false", formula = text));
                return Err(wrong.explanation.into_iter().fold(error, Error::note));
            }
            let status = if proof.status == Status::Proved && covers { Status::Proved } else { Status::Conjectured };
            let checked =
                (!proof.checked.is_empty()).then(|| msg!("checked on {ranges}", ranges = proof.checked.join("; ")));
            let claim = Claim { formula: Formula::from_text(rules, &text, proof.about.ty())?, status, checked };
            *if proof.about == About::P { &mut claims.p } else { &mut claims.sg } = Some(claim);
        }
        Ok(claims)
    }
}

fn certified(rules: &Rules, text: &str, varying: &[String], budget: &Budget) -> Result<Claims> {
    let verdict = grundy_prove::verify(text, budget)?;
    if !verdict.valid {
        return Err(verdict
            .reason
            .into_iter()
            .fold(Error::new(ErrorKind::Refuted, msg!("the certificate is rejected")), Error::note));
    }
    let proved = Certificate::parse(text)?.game(budget)?;
    let params = rules.program().params.iter().zip(rules.param_values().iter().zip(proved.param_values()));
    let same_params = params.into_iter().all(|(param, (ours, theirs))| {
        // A default that follows a free param agrees with a set value only by chance.
        let is_set = |rules: &Rules| rules.settings().any(|(name, _)| name == param.name);
        let may_follow = !verdict.any.is_empty()
            && param.default.expr.any(&mut |part| matches!(part.kind, ExprKind::Param(_) | ExprKind::Call(..)));
        let is_same = ours == theirs && (!may_follow || is_set(rules) == is_set(&proved));
        verdict.any.contains(&param.name) || (is_same && !varying.contains(&param.name))
    });
    if proved.source().text != rules.source().text || proved.is_misere() != rules.is_misere() || !same_params {
        return Err(Error::input(msg!("the certificate is about other rules or other params"))
            .help(msg!("`grundy verify` shows what it proves")));
    }
    let claim = |text: Option<String>, about: About| {
        text.map(|text| {
            Ok(Claim { formula: Formula::from_text(rules, &text, about.ty())?, status: Status::Proved, checked: None })
        })
        .transpose()
    };
    Ok(Claims { p: claim(verdict.p, About::P)?, sg: claim(verdict.sg, About::Sg)?, winning: None })
}
