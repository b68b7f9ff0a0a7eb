//! The search for one formula, in rounds of growing effort.

use grundy_base::{Budget, Result};
use grundy_lang::{Formula, Interpreter, Value};
use grundy_solve::Solver;

use super::bench::{Evidence, Failure};
use super::checked::checked;
use super::far::{Far, MOST_BITS};
use super::scope::{Scope, Setting};
use super::survey::{Stage, Survey, solve};
use super::trial::Trial;
use super::{DEFAULT_EFFORT, Refutation};
use crate::find::expr::{Evaluator, Expr, Op};
use crate::find::rows::{Rows, Target, as_answer};
use crate::find::search::{self, Search};
use crate::find::work::Work;
use crate::find::{Clues, Guess};

const MILLION: u64 = 1_000_000;
const STAGES: [Stage; 4] = [
    Stage {
        work: 20 * MILLION,
        cells: 6_000,
        settings: 40,
    },
    Stage {
        work: 80 * MILLION,
        cells: 40_000,
        settings: 70,
    },
    Stage {
        work: 250 * MILLION,
        cells: 200_000,
        settings: 100,
    },
    Stage {
        work: 900 * MILLION,
        cells: 600_000,
        settings: 100,
    },
];
/// Every guess is checked on the tables of this stage at least.
const CHECKED_STAGE: usize = 2;
/// With fewer rows than this a game is hard to solve, and its tables are worth more work.
const FEW_ROWS: usize = 1_000;
/// A table that could pay for a formula this many times over is evidence enough, however few its rows.
const AMPLE: u32 = 12;
/// The size above which a formula is worth a second look.
const LONG: u32 = 20;
const TRIAL_WORK: u64 = 120 * MILLION;
/// The work for each test without which a guess is not offered, and the least that a small effort leaves of it.
const DEMAND_WORK: u64 = 500 * MILLION;
const LEAST_DEMAND_WORK: u64 = 20 * MILLION;
/// The work for solving the ranges that the user gave.
const RANGES_WORK: u64 = 1_000 * MILLION;
/// Guesses that may be refuted in one round.
const ATTEMPTS: usize = 4;

/// A guess that passed every test.
struct Settled {
    expr: Expr,
    formula: Formula,
    evidence: Evidence,
}

pub(super) struct Pursuit<'a> {
    scope: &'a Scope<'a>,
    survey: Survey<'a>,
    effort: u64,
    work: Work<'a>,
    /// How many stages and rounds are done.
    stages: usize,
    rounds: usize,
    /// Whether the ranges that the user gave are yet to be solved.
    owes_ranges: bool,
    /// Guesses that fit the rows and are wrong all the same.
    rejected: Vec<Expr>,
    /// A guess that fits the rows, and is yet to be tested.
    proposal: Option<Expr>,
    settled: Option<Settled>,
}

impl<'a> Pursuit<'a> {
    pub fn new(scope: &'a Scope<'a>, target: Target, effort: u64, budget: &'a Budget) -> Self {
        let (survey, work) = (Survey::new(scope, target), Work::new(budget, effort));
        let (owes_ranges, rejected) = (!scope.request.ranges.is_empty(), Vec::new());
        Self {
            scope,
            survey,
            effort,
            work,
            stages: 0,
            rounds: 0,
            owes_ranges,
            rejected,
            proposal: None,
            settled: None,
        }
    }

    pub fn rows(&self) -> &Rows {
        &self.survey.rows
    }

    pub fn work(&self) -> u64 {
        self.work.used()
    }

    pub fn is_open(&self) -> bool {
        let worthwhile = if self.rounds < 3 {
            0
        } else {
            search::work_at(self.rounds)
        };
        self.proposal.is_some() || (self.settled.is_none() && self.work.left() > worthwhile)
    }

    pub fn settles_both(&self) -> bool {
        self.settled.is_some() && self.rows().target == Target::Value
    }

    /// A part of the plan for the default effort, cut down in step with a smaller one.
    fn scaled(&self, units: u64) -> u64 {
        let plan = DEFAULT_EFFORT / 2;
        (u128::from(units) * u128::from(self.effort.min(plan)) / u128::from(plan)) as u64
    }

    fn grow_to(&mut self, stage: usize) -> Result<()> {
        while self.stages <= stage && self.work.budget.check().is_ok() {
            let beyond = self.stages.saturating_sub(STAGES.len() - 1) as u32;
            let Stage {
                work,
                cells,
                settings,
            } = STAGES[self.stages.min(STAGES.len() - 1)];
            let work = self.scaled(work.saturating_mul(4u64.saturating_pow(beyond)));
            self.survey.grow(
                Stage {
                    work,
                    cells: cells << beyond.min(3),
                    settings,
                },
                &self.work,
            )?;
            if self.stages == CHECKED_STAGE && self.rows().target == Target::Value {
                self.survey.add_singles(work, &self.work);
            }
            self.stages += 1;
        }
        Ok(())
    }

    /// One round. Outcomes are tested a round late, since values that pass meanwhile are their test.
    pub fn round(&mut self) -> Result<()> {
        self.settle()?;
        self.propose()?;
        if self.rows().target == Target::Value {
            self.settle()
        } else {
            Ok(())
        }
    }

    /// Makes larger tables and searches them harder than the round before.
    fn propose(&mut self) -> Result<()> {
        if !self.is_open() {
            return Ok(());
        }
        let level = self.rounds;
        self.rounds += 1;
        self.grow_to(level)?;
        if level == 0 {
            self.scope
                .request
                .refuted
                .iter()
                .for_each(|refutation| self.learn_from(refutation));
        }
        if level >= CHECKED_STAGE && self.rows().len() < FEW_ROWS {
            self.grow_to(level + 1)?;
        }
        self.proposal = self.search(level);
        Ok(())
    }

    fn search_below(&self, level: usize, bound: u32) -> Option<Expr> {
        let allowance = Work::new(
            self.work.budget,
            self.scaled(search::work_at(level)).min(self.work.left()),
        );
        let Scope {
            constants, words, ..
        } = self.scope;
        let search = Search {
            level,
            work: &allowance,
            constants,
            words,
            rejected: &self.rejected,
        };
        let found = search.formula_below(self.rows(), bound);
        self.work.spend(allowance.used() as usize);
        found
    }

    fn search(&self, level: usize) -> Option<Expr> {
        let found = self.search_below(level, u32::MAX)?;
        // The first round is hasty, and a long tree of its making often has a plainer form.
        let has_table =
            found.any(&|part| matches!(part.op(), Op::Pick(_) | Op::Among(_) | Op::Fold(..)));
        let is_hasty = level == 0 && found.size() > LONG && !has_table;
        is_hasty
            .then(|| self.search_below(1, found.size()))
            .flatten()
            .or(Some(found))
    }

    /// Tests this round's proposal, and those that take its place when it fails.
    fn settle(&mut self) -> Result<()> {
        for attempt in 1..=ATTEMPTS {
            let Some(expr) = self.proposal.take() else {
                break;
            };
            self.settled = self.test(expr, self.rounds - 1, self.rows().len())?;
            if self.settled.is_none() && attempt < ATTEMPTS && self.work.budget.check().is_ok() {
                self.proposal = self.search(self.rounds - 1);
            }
        }
        Ok(())
    }

    /// Takes a guess from elsewhere, if it passes every test.
    pub fn adopt(&mut self, expr: Expr) -> Result<()> {
        if self.rows().len() > 0 && self.rows().first_error(&expr, 0).is_none() {
            self.settled = self.test(expr, 0, 0)?;
        }
        Ok(())
    }

    pub fn formula(&self) -> Option<&Expr> {
        self.settled.as_ref().map(|settled| &settled.expr)
    }

    /// Puts a guess through the larger tables, the rule language's own interpreter and the far positions.
    ///
    /// It was fitted on the first `fitted` rows.
    fn test(&mut self, expr: Expr, level: usize, fitted: usize) -> Result<Option<Settled>> {
        let last = CHECKED_STAGE.max(level + 1);
        let is_thin =
            |rows: &Rows| rows.len() < FEW_ROWS && rows.information() < AMPLE * expr.size();
        while self.stages <= last + usize::from(last == CHECKED_STAGE && is_thin(self.rows())) {
            let known = self.rows().len();
            self.grow_to(self.stages)?;
            if self.work.budget.check().is_err() || self.rows().first_error(&expr, known).is_some()
            {
                return Ok(None);
            }
        }
        let written = self
            .written(&expr, self.rows().target)
            .filter(|(_, formula)| !self.repeats_an_error(formula));
        let tried = written
            .map(|(text, formula)| (self.try_far_out(&expr, &formula, fitted), text, formula));
        match tried {
            _ if self.work.budget.check().is_err() => return Ok(None),
            Some((Ok(evidence), _, formula)) => {
                let known = self.rows().len();
                if std::mem::take(&mut self.owes_ranges) {
                    self.survey
                        .cover_ranges(self.scaled(RANGES_WORK), &self.work)?;
                }
                let holds = self.work.budget.check().is_ok()
                    && self.rows().first_error(&expr, known).is_none();
                return Ok(holds.then_some(Settled {
                    expr,
                    formula,
                    evidence,
                }));
            }
            Some((Err(Failure::Wrong { setting, suspects }), ..)) => {
                self.learn(&setting, &suspects)
            }
            Some((Err(Failure::Untested), ..)) | None => {}
        }
        self.rejected.push(expr);
        Ok(None)
    }

    fn try_far_out(
        &self,
        expr: &Expr,
        formula: &Formula,
        fitted: usize,
    ) -> Result<Evidence, Failure> {
        let trial = Trial::new(self.scope, self.rows(), expr, formula, self.rows().target);
        let (work, mut evidence) = (&self.work, Evidence::new());
        trial.has_values(work.budget)?;
        work.allowing(self.scaled(TRIAL_WORK), || {
            trial.at_random(&mut evidence, work)
        })?;
        work.allowing(self.scaled(TRIAL_WORK), || {
            trial.at_marks(&mut evidence, work)
        })?;
        let units = self.scaled(DEMAND_WORK).max(LEAST_DEMAND_WORK);
        work.allowing(units, || trial.meets_demands(fitted, &mut evidence, work))?;
        Ok(evidence)
    }

    /// The text of a guess, if the rule language reads it and agrees with it on a spread of the rows.
    fn written(&self, expr: &Expr, target: Target) -> Option<(String, Formula)> {
        let (scope, rows, budget) = (self.scope, self.rows(), self.work.budget);
        let is_stand_in = |letter: &char| !scope.words.iter().any(|word| word.contains(letter));
        if expr.any(&|part| matches!(part.op(), Op::Char(letter) if is_stand_in(letter))) {
            return None;
        }
        let text = search::tidied(expr, rows).print(&scope.names);
        let formula = Formula::from_text(scope.rules, &text, target.ty()).ok()?;
        let mut evaluator = Evaluator::new(rows);
        let agrees = |row: usize| {
            let setting = scope.setting(rows.inputs(row)[..scope.names.params].to_vec(), budget)?;
            let value = Interpreter::new(&setting.rules, budget)
                .formula(&formula, &rows.values(row)[scope.names.params..]);
            (as_answer(&value.ok()?) == evaluator.at(expr, row)).then_some(())
        };
        let spread = (0..rows.len()).step_by(rows.len() / 500 + 1);
        (0..rows.len().min(200))
            .chain(spread)
            .try_for_each(agrees)
            .map(|()| (text, formula))
    }

    /// Solves what it can of some positions, so that the next search knows them.
    fn learn(&mut self, setting: &Setting, positions: &[Vec<Value>]) {
        let mut solver = Solver::new(&setting.rules, self.work.budget);
        solver.limit_work(self.scaled(TRIAL_WORK));
        for position in positions {
            let Some(answer) = solve(&mut solver, position, self.rows().target) else {
                break;
            };
            self.survey.add(&setting.params, position, answer);
        }
        self.work.spend(solver.work() as usize);
    }

    fn place_of(&self, refutation: &Refutation) -> Option<(Setting, Vec<Value>)> {
        let (scope, rules) = (self.scope, self.scope.rules);
        let value = |name: &String| match refutation.params.iter().find(|(given, _)| given == name)
        {
            Some((_, value)) => value.as_i64(),
            None => rules.param_values()[rules.param_named(name).ok()?].as_i64(),
        };
        let params = scope.names.inputs[..scope.names.params]
            .iter()
            .map(value)
            .collect::<Option<_>>()?;
        Some((
            scope.setting(params, self.work.budget)?,
            rules.arrange_axes(&refutation.position).ok()??,
        ))
    }

    fn learn_from(&mut self, refutation: &Refutation) {
        if let Some((setting, position)) = self.place_of(refutation) {
            self.learn(&setting, &[position]);
        }
    }

    /// Whether a formula gives an answer that is known to be wrong.
    fn repeats_an_error(&self, formula: &Formula) -> bool {
        self.scope.request.refuted.iter().any(|refutation| {
            let wrong = &refutation.formula;
            wrong.source.text == formula.source.text
                || self
                    .place_of(refutation)
                    .is_some_and(|(setting, position)| {
                        let mut interpreter = Interpreter::new(&setting.rules, self.work.budget);
                        interpreter.formula(wrong, &position).ok()
                            == interpreter.formula(formula, &position).ok()
                    })
        })
    }

    pub fn clues(&self) -> Option<Clues> {
        let params = self.scope.usual_params();
        Clues::of(self.rows(), params, self.survey.complete_to(params))
    }

    pub fn guess(&self) -> Option<Guess> {
        let settled = self.settled.as_ref()?;
        Some(Guess::new(
            settled.formula.clone(),
            checked(self.scope, &self.survey, &settled.evidence),
        ))
    }

    /// The outcomes that these values give: the other pursuit's formula if it is shorter and agrees, else a zero test.
    pub fn outcomes(&self, other: Option<&Self>) -> Option<Guess> {
        let values = self.settled.as_ref()?;
        let losing = self.rows().outcomes();
        // The search for outcomes gives plainer formulas than a zero test does, so its own may be a little longer.
        let own = other.and_then(|other| {
            other
                .settled
                .as_ref()
                .map(|own| &own.expr)
                .or(other.proposal.as_ref())
        });
        let own = own.map(|own| (own.size() * 2 / 3, own.clone()));
        let tests =
            [values.expr.zero_test(), values.expr.equals(0)].map(|test| (test.size(), test));
        let mut candidates: Vec<(u32, Expr)> = own.into_iter().chain(tests).collect();
        candidates.sort_by_key(|(size, _)| *size);
        let sound = |(_, expr): &(u32, Expr)| {
            let (_, formula) = self
                .written(expr, Target::Outcome)
                .filter(|_| losing.first_error(expr, 0).is_none())?;
            let trial = Trial::new(self.scope, &losing, expr, &formula, Target::Outcome);
            let is_sound = !self.repeats_an_error(&formula)
                && trial.has_values(self.work.budget).is_ok()
                && self.agree_where_tested(values, &formula)
                && self.agree_far_out(&values.formula, &formula);
            is_sound.then_some(formula)
        };
        let text = candidates.iter().find_map(sound)?;
        Some(Guess::new(
            text,
            checked(self.scope, &self.survey, &values.evidence),
        ))
    }

    /// The outcomes inherit the evidence for the values, so they must agree at every position of it.
    fn agree_where_tested(&self, values: &Settled, outcomes: &Formula) -> bool {
        let budget = self.work.budget;
        values.evidence.iter().all(|(params, held)| {
            let Some(setting) = self.scope.setting(params.clone(), budget) else {
                return false;
            };
            let mut interpreter = Interpreter::new(&setting.rules, budget);
            held.iter().all(|position| {
                interpreter.limit_steps(2 * MILLION);
                match (
                    interpreter.formula(&values.formula, position),
                    interpreter.formula(outcomes, position),
                ) {
                    (Ok(value), Ok(lost)) => lost == Value::Bool(value == Value::from(0)),
                    _ => false,
                }
            })
        })
    }

    fn agree_far_out(&self, values: &Formula, outcomes: &Formula) -> bool {
        let budget = self.work.budget;
        self.scope.settings.iter().all(|setting| {
            let mut far = Far::new(self.scope, setting, &[], 3, budget);
            let mut interpreter = Interpreter::new(&setting.rules, budget);
            (0..1200 / self.scope.settings.len() as u32).all(|draw| {
                interpreter.limit_steps(500);
                let position = far.position(draw as usize % 9, 1 + draw % MOST_BITS);
                let Ok(Some(_)) = interpreter.opening(&position) else {
                    return true;
                };
                let Ok(Some(position)) = setting.rules.arrange_axes(&position) else {
                    return true;
                };
                match (
                    interpreter.formula(values, &position),
                    interpreter.formula(outcomes, &position),
                ) {
                    (Ok(value), Ok(lost)) => lost == Value::Bool(value == Value::from(0)),
                    (Ok(_), Err(error)) => error.is_limit(),
                    (Err(_), _) => true,
                }
            })
        })
    }
}
