//! Writes the program that solves a game.

use grundy_base::{Basis, Budget, Error, Message, Result, msg, within_limits};
use grundy_emit::{Extent, Method, Options, Print};
use grundy_games::misere;
use grundy_infer::apply::{Claim, Claims};
use grundy_infer::establish::is_in_formula;
use grundy_infer::prove::{About, Prover};
use grundy_lang::{Rules, Type, Value};
use grundy_solve::Range;
use serde::Serialize;

use crate::analysis::{Wanted, after_a_search, for_a_search, patience, share};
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

/// A program to be written.
struct Job<'a> {
    rules: &'a Rules,
    options: Options,
    /// The params that it reads and that are numbers, which a proof can leave open.
    numbers: Vec<String>,
    /// The other params that it reads.
    others: Vec<String>,
    /// The limits of the axes, if each has a range.
    extents: Option<Vec<Extent>>,
    /// Whether the formulas are the user's. Those are never set aside for another method without a word.
    is_given: bool,
}

impl Job<'_> {
    /// All params that it reads.
    fn varying(&self) -> Vec<String> {
        [&self.numbers[..], &self.others[..]].concat()
    }

    /// Whether it must add up the parts of a position or of an option.
    fn adds(&self) -> bool {
        self.options.sum || (self.options.print == Print::Move && self.rules.program().splits())
    }

    fn needs_values(&self) -> bool {
        self.options.print == Print::Value || self.adds()
    }

    /// A move leads away from the openings, so a formula that is to find it must be about every state.
    fn needs_every_state(&self) -> bool {
        !self.is_given && self.options.print == Print::Move && self.rules.program().start.is_some()
    }

    /// The formula that it would use.
    fn claim<'c>(&self, claims: &'c Claims) -> Option<&'c Claim> {
        if self.needs_values() {
            claims.values()
        } else {
            claims.outcomes()
        }
    }

    fn write(&self, method: Method, budget: &Budget) -> Result<Program> {
        // Writing takes a moment, which the searches before it must not use up.
        let budget = budget.renewed().without_work_limit();
        let mut program = Program {
            source: grundy_emit::emit(self.rules, method, &self.options, &budget)?,
            basis: Basis::Computed,
            notes: Vec::new(),
        };
        if let Method::Misere(_) = method {
            program.basis = Basis::Proved;
        }
        if let Method::Formulas(claims) | Method::States(claims) = method
            && let Some(claim) = self.claim(claims)
        {
            program.basis = claim.basis();
            if program.basis == Basis::Conjectured {
                program.notes.push(msg!(
                    "This program rests on a conjecture, and may be wrong."
                ));
                if let Some(checked) = claim.checked.clone() {
                    program
                        .notes
                        .push(msg!("It is not proved, only {checked}.", checked));
                }
            }
        }
        Ok(program)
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
        let job = self.job(formulas, options, budget)?;
        if job.rules.program().loopy {
            // The refusal is the same whatever might be found.
            return job.write(Method::Formulas(&Claims::default()), budget);
        }
        // Where a table may serve, half of the work is kept for it.
        let searching = &match job.extents {
            Some(_) => share(budget, 0.5),
            None => budget.clone(),
        };
        if let Some(strategy) = self.misere_strategy(&job, searching)? {
            return job.write(Method::Misere(&strategy), budget);
        }
        // A formula's moves are guesses that were tried on samples, so where the table is small none is sought.
        if job.options.print == Print::Move
            && !job.is_given
            && job.varying().is_empty()
            && let Some(extents) = &job.extents
            && self.table_is_in_reach(job.rules, patience(budget) / 10, budget)?
        {
            return job.write(Method::Table(extents), budget);
        }
        let claims = match formulas {
            Formulas::Given(given) => self.tested(given, &job.numbers, &job.others, searching)?,
            Formulas::Certified(text) => certified(job.rules, text, &job.varying(), budget)?,
            _ if job.needs_every_state() => {
                self.guessed(&job.rules.without_start(), &job, searching)?
            }
            Formulas::Found(analysis) if job.varying() == self.setup.any => {
                let mut found = Patterns::default();
                found.p.clone_from(&analysis.p);
                found.sg.clone_from(&analysis.sg);
                found.claims(job.rules)?
            }
            _ => self.guessed(job.rules, &job, searching)?,
        };
        if let Some(method) = self.by_formula(&job, &claims, &after_a_search(budget))? {
            match job.write(method, budget) {
                // A guess of our own that cannot be written gives way to the table.
                Err(error) if !job.is_given && is_in_formula(&error, job.rules) => {}
                program => return program,
            }
        }
        match &job.extents {
            Some(extents) => job.write(Method::Table(extents), budget),
            None => Err(Error::unreached(msg!("no formula was found for this program")).help(msg!(
                "give the problem's limits, as in `{ranges}`, and the program builds the table itself",
                ranges = self.domain(job.rules, Some(1000)).describe(job.rules.axes())
            ))),
        }
    }

    fn job(&self, formulas: Formulas, options: &Options, budget: &Budget) -> Result<Job<'_>> {
        self.refuse_ranged_params(&self.setup.any)?;
        let rules = self.rules(budget)?;
        let (mut numbers, mut others) = (Vec::new(), Vec::new());
        for name in self.setup.any.iter().chain(&options.read) {
            let param = &rules.program().params[rules.param_named(name)?];
            let names = if param.default.expr.ty == Type::Int {
                &mut numbers
            } else {
                &mut others
            };
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        let axes = rules.axes().iter();
        Ok(Job {
            rules,
            options: Options {
                any: self.setup.any.clone(),
                ..options.clone()
            },
            numbers,
            others,
            extents: axes
                .map(|axis| self.range_of(&axis.name).map(extent))
                .collect(),
            is_given: matches!(formulas, Formulas::Given(_) | Formulas::Certified(_)),
        })
    }

    /// No formula solves a misère sum of heaps, but the game's quotient may.
    fn misere_strategy(&self, job: &Job, budget: &Budget) -> Result<Option<misere::Strategy>> {
        if !job.options.sum || !job.rules.is_misere() || !job.varying().is_empty() || job.is_given {
            return Ok(None);
        }
        let Some((code, heaps)) = self.heaps(None, budget) else {
            return Ok(None);
        };
        let last = if self.has_ranges() {
            Some(*heaps.end())
        } else {
            None
        };
        within_limits(misere::strategy(code, last, &for_a_search(budget)))
    }

    /// Searches `rules` for formulas that hold for whatever the program reads.
    fn guessed(&self, rules: &Rules, job: &Job, budget: &Budget) -> Result<Claims> {
        if !job.others.is_empty() || (job.adds() && rules.is_misere()) {
            return Ok(Claims::default());
        }
        // The search of `analyze`, so that both give the same formula. Values often prove the outcomes, too.
        let wanted = if job.needs_values() {
            Wanted::Values
        } else {
            Wanted::Both
        };
        within_limits(self.patterns(rules, &job.numbers, wanted, budget))?
            .unwrap_or_default()
            .claims(rules)
    }

    /// How the program is to use the formulas. `None` if it should build the table instead.
    fn by_formula<'a>(
        &self,
        job: &'a Job,
        claims: &'a Claims,
        budget: &Budget,
    ) -> Result<Option<Method<'a>>> {
        let as_it_is = if job.needs_every_state() {
            Method::States(claims)
        } else {
            Method::Formulas(claims)
        };
        let Some(claim) = job.claim(claims) else {
            // The writer tells the user which formula is missing.
            return Ok(if job.is_given { Some(as_it_is) } else { None });
        };
        let (Some(extents), Basis::Conjectured) = (&job.extents, claim.basis()) else {
            return Ok(Some(as_it_is));
        };
        // A conjecture is relied on only where the ranges cannot be computed.
        if job.needs_every_state() {
            let in_reach = self.table_is_in_reach(job.rules, patience(budget), budget)?;
            return Ok(if in_reach { None } else { Some(as_it_is) });
        }
        Ok(match self.evidence(job, claim, budget)? {
            Evidence::Refuted(error) if job.is_given => return Err(error),
            Evidence::Refuted(_) => None,
            Evidence::Whole if self.extents_are_exact(job) => {
                Some(Method::Checked(claims, extents))
            }
            Evidence::Whole if !job.is_given => None,
            Evidence::Whole | Evidence::Partial => Some(as_it_is),
        })
    }

    fn evidence(&self, job: &Job, claim: &Claim, budget: &Budget) -> Result<Evidence> {
        let prover = Prover::new(job.rules, &job.numbers, budget)?;
        let comparison = match prover.compare_on(&claim.formula, &self.ranges, patience(budget)) {
            Err(error) if is_in_formula(&error, job.rules) => return Ok(Evidence::Refuted(error)),
            comparison => comparison?,
        };
        Ok(match comparison.counterexample {
            Some(wrong) => Evidence::Refuted(refuted(&claim.formula, wrong)),
            None if comparison.is_whole => Evidence::Whole,
            None => Evidence::Partial,
        })
    }

    fn table_is_in_reach(&self, rules: &Rules, work: u64, budget: &Budget) -> Result<bool> {
        let mut solver = self.solver(rules, budget);
        let table = solver
            .limit_work(work)
            .table(&self.domain(rules, None), grundy_solve::Want::Outcomes);
        Ok(within_limits(table)?.is_some())
    }

    /// Whether a program that keeps to the extents uses its formula on the ranges alone. The options of a position may
    /// lie outside them, and an extent cannot describe the values of a param, or one list.
    fn extents_are_exact(&self, job: &Job) -> bool {
        let is_one_list =
            |range: &Range| matches!(range, Range::One(value) if value.as_int().is_none());
        job.varying().is_empty()
            && job.options.print != Print::Move
            && !self.ranges.iter().any(|(_, range)| is_one_list(range))
    }
}
