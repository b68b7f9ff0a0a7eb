//! The search for one formula, in rounds of growing effort.

use grundy_base::{Budget, Meter, Result};
use grundy_lang::tree::{Expr, ExprKind};
use grundy_lang::{Formula, Interpreter, Value};
use grundy_solve::Solver;

use super::candidate::{Candidate, Evidence};
use super::checked::checked;
use super::scope::{Scope, Setting};
use super::tables::{Tables, solve};
use super::tester::Failure;
use super::{DEFAULT_EFFORT, Refutation};
use crate::find::expr::{self, Build, Evaluator, Size, zero_test};
use crate::find::rows::{Rows, Target, as_answer};
use crate::find::search::{self, Search};
use crate::find::{Clues, Guess};

const MILLION: u64 = 1_000_000;
/// For each stage of the tables: its work in millions, its cells, and the hundredths of the settings that take part.
const STAGES: [(u64, u64, usize); 4] = [
    (20, 6_000, 40),
    (80, 40_000, 70),
    (250, 200_000, 100),
    (900, 600_000, 100),
];
/// Every guess is checked on the tables of this stage at least.
const CHECKED_STAGE: usize = 2;
/// With fewer rows than this a game is hard to solve, and its tables are worth more work.
const FEW_ROWS: usize = 1_000;
/// A table that could pay for a formula this many times over is evidence enough, however few its rows.
const AMPLE: u32 = 12;
/// The size above which a formula is worth a second look.
const LONG: u32 = 20;
const TEST_WORK: u64 = 120 * MILLION;
/// The work for each test without which a guess is not offered, and the least that a small effort leaves of it.
const COVERAGE_WORK: u64 = 500 * MILLION;
const LEAST_COVERAGE_WORK: u64 = 20 * MILLION;
/// The work for solving the ranges that the user gave.
const RANGES_WORK: u64 = 1_000 * MILLION;
/// Guesses that may be refuted in one round.
const ATTEMPTS: usize = 4;

/// A guess that passed every test.
struct Tested {
    expr: Expr,
    formula: Formula,
    evidence: Evidence,
}

/// Guesses the outcomes or the values from tables, and tests each guess. A position that refutes one joins the tables.
pub(super) struct Finder<'a> {
    scope: &'a Scope<'a>,
    tables: Tables<'a>,
    effort: u64,
    work: Meter,
    /// How many stages and rounds are done.
    stages: usize,
    rounds: usize,
    /// Whether the ranges that the user gave are yet to be solved.
    has_unsolved_ranges: bool,
    /// Guesses that fit the rows and are wrong all the same.
    rejected: Vec<Expr>,
    /// A guess that fits the rows, and is yet to be tested.
    proposal: Option<Expr>,
    tested: Option<Tested>,
}

impl<'a> Finder<'a> {
    pub fn new(
        scope: &'a Scope<'a>,
        target: Target,
        effort: u64,
        threads: usize,
        budget: &Budget,
    ) -> Self {
        Self {
            scope,
            tables: Tables::new(scope, target, threads),
            effort,
            // Threads go to whole tables, so that the work of each is counted as on one.
            work: Meter::new(&budget.clone().with_threads(1)).allowing(effort),
            stages: 0,
            rounds: 0,
            has_unsolved_ranges: !scope.request.ranges.is_empty(),
            rejected: Vec::new(),
            proposal: None,
            tested: None,
        }
    }

    pub fn rows(&self) -> &Rows {
        &self.tables.rows
    }

    pub fn work(&self) -> u64 {
        self.work.spent()
    }

    /// Whether the deadline has come, or the user has interrupted.
    fn is_stopped(&self) -> bool {
        self.work.budget().check().is_err()
    }

    /// Whether another round is due. Past the third, one is begun only if the work pays for all of it.
    pub fn is_open(&self) -> bool {
        let worthwhile = if self.rounds < 3 {
            0
        } else {
            search::work_at(self.rounds)
        };
        self.proposal.is_some() || (self.tested.is_none() && self.work.left() > worthwhile)
    }

    /// Whether it has found the values, which give the outcomes too.
    pub fn has_values(&self) -> bool {
        self.tested.is_some() && self.rows().target == Target::Value
    }

    /// A part of the plan for the default effort, cut down in step with a smaller one.
    fn scaled(&self, units: u64) -> u64 {
        let plan = DEFAULT_EFFORT / 2;
        (u128::from(units) * u128::from(self.effort.min(plan)) / u128::from(plan)) as u64
    }

    fn grow_to(&mut self, stage: usize) -> Result<()> {
        while self.stages <= stage && !self.is_stopped() {
            let beyond = self.stages.saturating_sub(STAGES.len() - 1) as u32;
            let (millions, cells, settings) = STAGES[self.stages.min(STAGES.len() - 1)];
            let units = self.scaled(
                4u64.saturating_pow(beyond)
                    .saturating_mul(millions * MILLION),
            );
            self.tables
                .grow(units, cells << beyond.min(3), settings, &self.work)?;
            if self.stages == CHECKED_STAGE && self.rows().target == Target::Value {
                self.tables.add_sparse_lists(units, &self.work);
            }
            self.stages += 1;
        }
        Ok(())
    }

    /// One round. Outcomes are tested a round late, since values that pass meanwhile are their test.
    pub fn round(&mut self) -> Result<()> {
        self.test_proposals()?;
        self.propose()?;
        if self.rows().target == Target::Value {
            self.test_proposals()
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
            for refutation in &self.scope.request.refuted {
                if let Some((setting, position)) = self.place_of(refutation) {
                    self.learn(&setting, &[position]);
                }
            }
        }
        if level >= CHECKED_STAGE && self.rows().len() < FEW_ROWS {
            self.grow_to(level + 1)?;
        }
        self.proposal = self.search(level);
        Ok(())
    }

    fn search_below(&self, level: usize, bound: u32) -> Option<Expr> {
        let search = Search {
            level,
            work: &self.work,
            constants: &self.scope.constants,
            words: &self.scope.words,
            rejected: &self.rejected,
        };
        let units = self.scaled(search::work_at(level)).min(self.work.left());
        self.work
            .with_allowance(units, || search.formula_below(self.rows(), bound))
    }

    fn search(&self, level: usize) -> Option<Expr> {
        let found = self.search_below(level, u32::MAX)?;
        // The first round is hasty, and a long tree of its making often has a plainer form. Tables, and formulas
        // over lists, are long anyway.
        let has_table =
            found.any(&mut |part| matches!(part.kind, ExprKind::Literal(Value::List(_))));
        if level == 0 && found.size() > LONG && !has_table && !self.rows().has_lists() {
            return self.search_below(1, found.size()).or(Some(found));
        }
        Some(found)
    }

    /// Tests this round's proposal, and those that take its place when it fails.
    fn test_proposals(&mut self) -> Result<()> {
        for attempt in 1..=ATTEMPTS {
            let Some(expr) = self.proposal.take() else {
                break;
            };
            self.tested = self.test(expr, self.rounds - 1, self.rows().len())?;
            if self.tested.is_none() && attempt < ATTEMPTS && !self.is_stopped() {
                self.proposal = self.search(self.rounds - 1);
            }
        }
        Ok(())
    }

    /// Takes a guess from elsewhere, if it passes every test.
    pub fn adopt(&mut self, expr: Expr) -> Result<()> {
        if self.rows().len() > 0 && self.rows().first_error(&expr, 0).is_none() {
            self.tested = self.test(expr, 0, 0)?;
        }
        Ok(())
    }

    pub fn formula(&self) -> Option<&Expr> {
        self.tested.as_ref().map(|tested| &tested.expr)
    }

    /// Puts a guess through the larger tables, the rule language's own interpreter and the far positions.
    ///
    /// It was fitted on the first `fitted` rows.
    fn test(&mut self, expr: Expr, level: usize, fitted: usize) -> Result<Option<Tested>> {
        let last = CHECKED_STAGE.max(level + 1);
        let is_thin =
            |rows: &Rows| rows.len() < FEW_ROWS && rows.information() < AMPLE * expr.size();
        while self.stages <= last + usize::from(last == CHECKED_STAGE && is_thin(self.rows())) {
            let known = self.rows().len();
            self.grow_to(self.stages)?;
            if self.is_stopped() || self.rows().first_error(&expr, known).is_some() {
                return Ok(None);
            }
        }
        let Some(formula) = self.written(&expr) else {
            self.rejected.push(expr);
            return Ok(None);
        };
        let verdict = self.test_beyond_tables(&expr, &formula, fitted);
        // A test that was cut short shows nothing.
        if self.is_stopped() {
            return Ok(None);
        }
        let evidence = match verdict {
            Ok(evidence) => evidence,
            Err(failure) => {
                if let Failure::Wrong { setting, suspects } = failure {
                    self.learn(&setting, &suspects);
                }
                self.rejected.push(expr);
                return Ok(None);
            }
        };
        let known = self.rows().len();
        if std::mem::take(&mut self.has_unsolved_ranges) {
            self.tables
                .cover_ranges(self.scaled(RANGES_WORK), &self.work)?;
        }
        if self.is_stopped() || self.rows().first_error(&expr, known).is_some() {
            return Ok(None);
        }
        Ok(Some(Tested {
            expr,
            formula,
            evidence,
        }))
    }

    fn test_beyond_tables(
        &self,
        expr: &Expr,
        formula: &Formula,
        fitted: usize,
    ) -> Result<Evidence, Failure> {
        let work = &self.work;
        let candidate = Candidate::new(self.scope, self.rows(), expr, formula, work);
        candidate.is_defined()?;
        work.with_allowance(self.scaled(TEST_WORK), || candidate.at_random())?;
        work.with_allowance(self.scaled(TEST_WORK), || candidate.at_boundaries())?;
        let units = self.scaled(COVERAGE_WORK).max(LEAST_COVERAGE_WORK);
        work.with_allowance(units, || candidate.complete_coverage(fitted))?;
        Ok(candidate.evidence.take())
    }

    /// The formula of a guess, if the interpreter agrees with the guess on a spread of the rows and nothing refutes it.
    fn written(&self, expr: &Expr) -> Option<Formula> {
        let (scope, rows) = (self.scope, self.rows());
        let names_stand_in = expr.any(&mut |part| match &part.kind {
            ExprKind::Literal(Value::Str(text)) => {
                !scope.words.iter().any(|word| word.contains(&text[0]))
            }
            _ => false,
        });
        if names_stand_in {
            return None;
        }
        let formula = expr::formula(expr, rows, scope.rules, &scope.names[..scope.params])?;
        let (budget, mut evaluator) = (self.work.budget(), Evaluator::new(rows));
        let spread = (0..rows.len()).step_by(rows.len() / 500 + 1);
        for row in (0..rows.len().min(200)).chain(spread) {
            let setting = scope.setting(rows.inputs(row)[..scope.params].to_vec(), budget)?;
            let value = Interpreter::new(&setting.rules, budget)
                .formula(&formula, &rows.values(row)[scope.params..]);
            if as_answer(&value.ok()?) != evaluator.at(expr, row) {
                return None;
            }
        }
        if self.repeats_an_error(&formula) {
            return None;
        }
        Some(formula)
    }

    /// Solves what it can of some positions, so that the next search knows them.
    fn learn(&mut self, setting: &Setting, positions: &[Vec<Value>]) {
        let mut solver = Solver::new(&setting.rules, self.work.budget());
        solver.limit_work(self.scaled(TEST_WORK));
        for position in positions {
            let Some(answer) = solve(&mut solver, position, self.rows().target) else {
                break;
            };
            self.tables.add(&setting.params, position, answer);
        }
        self.work.goes_on(solver.work());
    }

    fn place_of(&self, refutation: &Refutation) -> Option<(Setting, Vec<Value>)> {
        let (scope, rules) = (self.scope, self.scope.rules);
        let value = |name: &String| match refutation.params.iter().find(|(given, _)| given == name)
        {
            Some((_, value)) => value.as_i64(),
            None => rules.param_values()[rules.param_named(name).ok()?].as_i64(),
        };
        let params: Option<_> = scope.names[..scope.params].iter().map(value).collect();
        let position = rules.arrange_axes(&refutation.position).ok()??;
        Some((scope.setting(params?, self.work.budget())?, position))
    }

    /// Whether a formula gives an answer that is known to be wrong.
    fn repeats_an_error(&self, formula: &Formula) -> bool {
        self.scope.request.refuted.iter().any(|refutation| {
            let Some((setting, position)) = self.place_of(refutation) else {
                return refutation.formula.text() == formula.text();
            };
            let mut interpreter = Interpreter::new(&setting.rules, self.work.budget());
            let mut answer = |formula| interpreter.formula(formula, &position).ok();
            answer(&refutation.formula) == answer(formula)
        })
    }

    pub fn clues(&self) -> Option<Clues> {
        let params = self.scope.usual_params();
        Clues::of(self.rows(), params, self.tables.complete_to(params))
    }

    pub fn guess(&self) -> Option<Guess> {
        let tested = self.tested.as_ref()?;
        let checked = checked(self.scope, &self.tables, &tested.evidence);
        Some(Guess::new(tested.formula.clone(), checked))
    }

    /// The outcomes that these values give: the other finder's formula if it is shorter and agrees, else a zero test.
    pub fn outcomes(&self, other: Option<&Self>) -> Option<Guess> {
        let values = self.tested.as_ref()?;
        let losing = self.rows().outcomes();
        // The search for outcomes gives plainer formulas than a zero test does, so its own may be a little longer.
        let mut guesses = Vec::new();
        if let Some(own) = other.and_then(|other| other.formula().or(other.proposal.as_ref())) {
            guesses.push((own.size() * 2 / 3, own.clone()));
        }
        guesses.extend(
            [zero_test(&values.expr), values.expr.equals(0)].map(|test| (test.size(), test)),
        );
        guesses.sort_by_key(|(size, _)| *size);
        for (_, expr) in &guesses {
            if losing.first_error(expr, 0).is_none()
                && let Some(formula) = self.written(expr)
                && let candidate = Candidate::new(self.scope, &losing, expr, &formula, &self.work)
                && candidate.is_defined().is_ok()
                && candidate.agrees_with_values(&values.formula, &values.evidence)
            {
                let checked = checked(self.scope, &self.tables, &values.evidence);
                return Some(Guess::new(formula, checked));
            }
        }
        None
    }
}
