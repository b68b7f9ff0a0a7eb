//! Writes the program that solves a game.

use grundy_base::{Basis, Budget, Error, Message, Result, Status, msg, within_limits};
use grundy_emit::{Extent, Method, Options, Print};
use grundy_infer::apply::{Claim, Claims};
use grundy_infer::prove::{About, Prover};
use grundy_lang::{Rules, Type, Value};
use grundy_solve::Range;
use serde::Serialize;

use crate::analysis::{Wanted, patience, share, timed, unless_guess_fails};
use crate::given::{certified, refuted};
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
            Method::Formulas(claims) | Method::States(claims) => {
                needed(claims, wanted(rules, options))
            }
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
            notes.push(msg!(
                "This program rests on a conjecture, and may be wrong."
            ));
            if let Some(checked) = claim.checked.clone() {
                notes.push(msg!("It is not proved, only {checked}.", checked));
            }
        }
        Ok(Self {
            source,
            basis,
            notes,
        })
    }
}

/// Whether a program needs values, or outcomes will do.
fn wanted(rules: &Rules, options: &Options) -> Wanted {
    let adds = options.sum || (options.print == Print::Move && rules.program().splits());
    if options.print == Print::Value || adds {
        Wanted::Values
    } else {
        Wanted::Outcomes
    }
}

/// The formula that a program would use.
fn needed(claims: &Claims, wanted: Wanted) -> Option<&Claim> {
    if wanted == Wanted::Values {
        claims.values()
    } else {
        claims.outcomes()
    }
}

fn extent(range: &Range) -> Extent {
    let of_lengths = |lengths: &std::ops::RangeInclusive<usize>| Extent {
        least_len: *lengths.start() as u64,
        len: *lengths.end() as u64,
        ..Extent::default()
    };
    match range {
        Range::Numbers(numbers) => Extent {
            least: *numbers.start(),
            most: *numbers.end(),
            ..Extent::default()
        },
        Range::Lists { lengths, max } => Extent {
            most: *max,
            ..of_lengths(lengths)
        },
        Range::Strings { lengths, alphabet } => Extent {
            chars: Some(alphabet.iter().collect()),
            ..of_lengths(lengths)
        },
        Range::One(value) => {
            let numbers = value
                .items()
                .iter()
                .chain([value])
                .filter_map(|item| item.as_int()?.to_u64());
            let most = numbers.max().unwrap_or(0);
            let least = if matches!(value, Value::Int(_)) {
                most
            } else {
                0
            };
            Extent {
                least,
                most,
                len: value.length() as u64,
                ..Extent::default()
            }
        }
    }
}

/// The params that a program reads.
struct Varying {
    /// Those that are numbers, which a proof can leave open.
    numbers: Vec<String>,
    others: Vec<String>,
}

impl Varying {
    fn of(rules: &Rules, options: &Options) -> Result<Self> {
        let mut varying = Self {
            numbers: Vec::new(),
            others: Vec::new(),
        };
        for name in options.any.iter().chain(&options.read) {
            let is_number = rules.program().params[rules.param_named(name)?]
                .default
                .expr
                .ty
                == Type::Int;
            let names = if is_number {
                &mut varying.numbers
            } else {
                &mut varying.others
            };
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        Ok(varying)
    }

    fn all(&self) -> Vec<String> {
        [&self.numbers[..], &self.others[..]].concat()
    }
}

/// What the table on the ranges says of a formula that is not proved.
enum Evidence {
    Refuted(Error),
    /// It is right on all of them.
    Whole,
    /// They are too large, or some are missing.
    Partial,
}

impl Game {
    /// One self-contained source file. Each case gives the params of [`any`](Self::any), whatever `options` says.
    ///
    /// It rests on a proved formula if there is one, else on computed values if the ranges are in reach, and only
    /// otherwise on a conjecture.
    pub fn emit(&self, formulas: Formulas, options: &Options, budget: &Budget) -> Result<Program> {
        self.refuse_ranged_params(&self.setup.any)?;
        let (rules, options) = (
            self.rules(budget)?,
            &Options {
                any: self.setup.any.clone(),
                ..options.clone()
            },
        );
        let (varying, wanted) = (Varying::of(rules, options)?, wanted(rules, options));
        let is_given = matches!(formulas, Formulas::Given(_) | Formulas::Certified(_));
        let extents: Option<Vec<Extent>> = rules
            .axes()
            .iter()
            .map(|axis| self.range_of(&axis.name).map(extent))
            .collect();
        // Writing takes a moment, which the searches before it must not use up.
        let write = |method: Method| Program::write(rules, method, options, &budget.renewed());
        let searching = &if extents.is_some() {
            share(budget, 0.5)
        } else {
            budget.clone()
        };

        if rules.program().loopy {
            // The refusal is the same whatever might be found.
            return write(Method::Formulas(&Claims::default()));
        }
        if options.sum
            && rules.is_misere()
            && varying.all().is_empty()
            && !is_given
            && let Some((code, heaps)) = self.heaps(None, budget)
        {
            let last = self.has_ranges().then(|| *heaps.end());
            if let Some(strategy) = within_limits(grundy_games::misere::strategy(
                code,
                last,
                &timed(searching).0,
            ))? {
                return write(Method::Misere(&strategy));
            }
        }

        // A move leads away from the openings, so a formula that is to find it must be about every state.
        let every_state =
            !is_given && options.print == Print::Move && rules.program().start.is_some();
        let claims = match formulas {
            Formulas::Given(given) => {
                self.tested(given, &varying.numbers, &varying.others, searching)?
            }
            Formulas::Certified(text) => certified(rules, text, &varying.all(), budget)?,
            _ if every_state => {
                self.guessed(&rules.without_start(), &varying, options, searching)?
            }
            Formulas::Found(analysis) if varying.all() == self.setup.any => Patterns {
                p: analysis.p.clone(),
                sg: analysis.sg.clone(),
                ..Patterns::default()
            }
            .claims(rules)?,
            _ => self.guessed(rules, &varying, options, searching)?,
        };
        let by_formula = if every_state {
            Method::States(&claims)
        } else {
            Method::Formulas(&claims)
        };
        let method = match (needed(&claims, wanted), &extents) {
            (None, _) if is_given => Some(by_formula),
            (None, _) => None,
            (Some(claim), _) if claim.status == Status::Proved => Some(by_formula),
            (Some(_), None) => Some(by_formula),
            (Some(_), Some(extents)) if every_state => {
                let in_reach = self.table_is_in_reach(rules, budget)?;
                Some(if in_reach {
                    Method::Table(extents)
                } else {
                    by_formula
                })
            }
            (Some(claim), Some(extents)) => match self.evidence(rules, claim, &varying, budget)? {
                Evidence::Refuted(error) if is_given => return Err(error),
                Evidence::Refuted(_) => None,
                Evidence::Whole if self.extents_are_exact(&varying, options) => {
                    Some(Method::Checked(&claims, extents))
                }
                Evidence::Whole if !is_given => None,
                Evidence::Whole | Evidence::Partial => Some(by_formula),
            },
        };
        if let Some(method) = method {
            let program = write(method);
            if is_given {
                return program;
            }
            if let Some(program) = unless_guess_fails(program, rules)? {
                return Ok(program);
            }
        }
        match &extents {
            Some(extents) => write(Method::Table(extents)),
            None => Err(Error::unreached(msg!("no formula was found for this program")).help(msg!(
                "give the problem's limits, as in `{ranges}`, and the program builds the table itself",
                ranges = self.domain(rules, Some(1000)).describe(rules.axes())
            ))),
        }
    }

    /// Searches for formulas that hold for whatever the program reads.
    fn guessed(
        &self,
        rules: &Rules,
        varying: &Varying,
        options: &Options,
        budget: &Budget,
    ) -> Result<Claims> {
        let adds = options.sum || (options.print == Print::Move && rules.program().splits());
        if !varying.others.is_empty() || (adds && rules.is_misere()) {
            return Ok(Claims::default());
        }
        // The search of `analyze`, so that both give the same formula. Values often prove the outcomes, too.
        let sought = if wanted(rules, options) == Wanted::Values {
            Wanted::Values
        } else {
            Wanted::Both
        };
        within_limits(self.patterns(rules, &varying.numbers, sought, budget))?
            .unwrap_or_default()
            .claims(rules)
    }

    fn evidence(
        &self,
        rules: &Rules,
        claim: &Claim,
        varying: &Varying,
        budget: &Budget,
    ) -> Result<Evidence> {
        let about = if claim.formula.body.expr.ty == Type::Bool {
            About::P
        } else {
            About::Sg
        };
        let (text, prover) = (
            &claim.formula.source.text,
            Prover::new(rules, &varying.numbers, budget)?,
        );
        let comparison = match prover.compare_on(about, text, &self.ranges, patience(budget)) {
            Err(error) if crate::analysis::is_in_formula(&error, rules) => {
                return Ok(Evidence::Refuted(error));
            }
            comparison => comparison?,
        };
        Ok(match comparison.counterexample {
            Some(wrong) => Evidence::Refuted(refuted(text, wrong)),
            None if comparison.is_whole => Evidence::Whole,
            None => Evidence::Partial,
        })
    }

    fn table_is_in_reach(&self, rules: &Rules, budget: &Budget) -> Result<bool> {
        let mut solver = self.solver(rules, budget);
        let table = solver
            .limit_work(patience(budget))
            .table(&self.domain(rules, None), grundy_solve::Want::Outcomes);
        Ok(within_limits(table)?.is_some())
    }

    /// Whether a program that keeps to the extents uses its formula on the ranges alone. The options of a position may
    /// lie outside them, and an extent cannot describe the values of a param, or one list.
    fn extents_are_exact(&self, varying: &Varying, options: &Options) -> bool {
        let is_one_list =
            |range: &Range| matches!(range, Range::One(value) if value.as_int().is_none());
        varying.all().is_empty()
            && options.print != Print::Move
            && !self.ranges.iter().any(|(_, range)| is_one_list(range))
    }
}
