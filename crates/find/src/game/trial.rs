//! Tries to refute a guess beyond the tables.
//!
//! Where a formula is about every state, it can be tested at a huge position without solving anything: its value must
//! be the mex of its values at the options. Otherwise single positions are solved, as far out as the work allows.

use std::ops::ControlFlow;

use grundy_base::{Budget, Outcome};
use grundy_lang::{Formula, Interpreter, Kind, State, Value};
use grundy_solve::Solver;

use super::far::{Far, MOST_BITS};
use super::scope::{Scope, Setting};
use super::survey::solve;
use crate::rows::{Target, as_answer};
use crate::work::Work;

const WORK_PER_STEP: u64 = 100;
const LONGEST_LIST: usize = 16;
const POSITIONS: usize = 2400;
/// How many settings are tried where params are free.
const SETTINGS: usize = 12;

/// What a guess has survived.
#[derive(Clone, Copy, Default)]
pub(super) struct Survived {
    pub positions: u64,
    pub largest: u64,
}

/// Positions at one of which a guess is wrong.
pub(super) struct Failure {
    pub setting: Box<Setting>,
    pub suspects: Vec<Vec<Value>>,
}

enum Verdict {
    /// It holds. The position is an option that the guess calls lost, and is worth testing next.
    Holds(Option<Vec<Value>>),
    Fails(Vec<Vec<Value>>),
    Outside,
    TooCostly,
}

pub(super) struct Trial<'a> {
    pub scope: &'a Scope<'a>,
    pub formula: &'a Formula,
    pub target: Target,
    /// The numbers in the guess.
    pub constants: Vec<i64>,
    /// Whether the guess has powers, which overflow at huge positions through no fault of its own.
    pub may_overflow: bool,
}

/// The means of testing at one setting.
struct Bench<'a> {
    trial: &'a Trial<'a>,
    rules: Interpreter<'a>,
    guess: Interpreter<'a>,
    solver: Solver<'a>,
}

impl Trial<'_> {
    pub fn run(&self, work: &Work) -> Result<Survived, Failure> {
        let (scope, mut survived) = (self.scope, Survived::default());
        let mut random = fastrand::Rng::with_seed(2);
        let count = if scope.names.params == 0 { 1 } else { SETTINGS };
        for round in 0..count {
            let bits = [3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 25, 30][round];
            let mut offsets = || {
                (0..scope.names.params).map(|_| random.u64(..1 << bits) >> random.u32(..bits / 2)).collect::<Vec<_>>()
            };
            let far = (0..40).find_map(|_| scope.setting_at(offsets(), work.budget));
            let setting = far.unwrap_or_else(|| scope.settings[round % scope.settings.len()].clone());
            let outcome =
                work.share(count - round, || self.at_setting(&setting, round, POSITIONS / count, &mut survived, work));
            outcome.map_err(|suspects| Failure { setting: setting.into(), suspects })?;
        }
        Ok(survived)
    }

    fn at_setting(
        &self,
        setting: &Setting,
        seed: usize,
        positions: usize,
        survived: &mut Survived,
        work: &Work,
    ) -> Result<(), Vec<Vec<Value>>> {
        let mut far = Far::new(self.scope, setting, &self.constants, seed as u64, work.budget);
        let mut bench = Bench::new(self, setting, work.budget);
        let has_lists = setting.rules.axes().iter().any(|axis| axis.kind != Kind::Natural);
        // For each length of lists, how many bits the numbers can have before a test costs too much.
        let mut reach = [if has_lists { 1 } else { 2 }; LONGEST_LIST + 1];
        let (allowance, mut longest, mut next) = (work.left() / 12, 4, None);
        for _ in 0..positions {
            let length = if has_lists { far.random.usize(1..=longest) } else { 0 };
            let bits = if far.random.bool() { reach[length] } else { far.random.u32(1..=reach[length]) };
            let position = next.take().unwrap_or_else(|| far.position(length, bits));
            let before = bench.work();
            let verdict = bench.test(&position, allowance);
            let spent = bench.work() - before;
            match verdict {
                Verdict::Holds(lost) => {
                    let numbers = position.iter().flat_map(|value| value.items().iter().chain([value]));
                    let largest = numbers.filter_map(Value::as_i64).max().unwrap_or(0) as u64;
                    *survived = Survived { positions: survived.positions + 1, largest: survived.largest.max(largest) };
                    if spent < allowance / 8 && largest >> (reach[length] - 1) > 0 {
                        reach[length] = (reach[length] + 1 + reach[length] / 16).min(MOST_BITS);
                        longest = (longest + usize::from(length + 1 >= longest)).min(LONGEST_LIST);
                    }
                    next = lost;
                }
                Verdict::Fails(suspects) => return Err(suspects),
                Verdict::TooCostly if bits == 1 && has_lists => longest = (longest - 1).max(2),
                Verdict::TooCostly => reach[length] = (bits - 1).max(1),
                Verdict::Outside => {
                    reach[length] = (reach[length] + u32::from(!has_lists && survived.positions == 0)).min(MOST_BITS)
                }
            }
            if !work.spend(spent as usize + 1000) {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Bench<'a> {
    fn new(trial: &'a Trial, setting: &'a Setting, budget: &'a Budget) -> Self {
        let interpreter = || Interpreter::new(&setting.rules, budget);
        Self { trial, rules: interpreter(), guess: interpreter(), solver: Solver::new(&setting.rules, budget) }
    }

    fn work(&self) -> u64 {
        (self.rules.steps() + self.guess.steps()) * WORK_PER_STEP + self.solver.work()
    }

    fn test(&mut self, position: &[Value], allowance: u64) -> Verdict {
        self.rules.limit_steps(allowance / WORK_PER_STEP);
        self.guess.limit_steps(allowance / WORK_PER_STEP);
        let rules = self.rules.rules();
        let (Ok(Some(position)), Ok(Some(state))) = (rules.arrange_axes(position), self.rules.opening(position)) else {
            return Verdict::Outside;
        };
        let claimed = match claim(&mut self.guess, self.trial, &position) {
            Ok(claimed) => claimed,
            Err(verdict) => return verdict,
        };
        let program = rules.program();
        let sums_add = self.trial.target == Target::Value && !rules.is_misere();
        let covers_options = program.start.is_none() && !self.trial.scope.is_narrowed();
        if covers_options && !program.loopy && (sums_add || !program.splits()) {
            return self.test_by_options(state, claimed);
        }
        match solve(self.solver.limit_work(allowance), &position, self.trial.target) {
            Some(answer) if answer == claimed => Verdict::Holds(None),
            Some(_) => Verdict::Fails(vec![position]),
            None => Verdict::TooCostly,
        }
    }

    fn test_by_options(&mut self, state: State, claimed: i64) -> Verdict {
        let (trial, misere) = (self.trial, self.rules.rules().is_misere());
        // An outcome is tested as a value that is 0 or not.
        let value = |answer: i64| if trial.target == Target::Value { answer } else { 1 - answer };
        let (mut reached, mut suspects, mut lost, mut stop) = (Vec::new(), vec![state.0.clone()], None, None);
        let Ok(verdict) = self.rules.verdict(&state) else { return Verdict::TooCostly };
        let listed = self.rules.each_option(&state, false, &mut |option| {
            let total =
                option.to.iter().try_fold(0, |sum, part| Ok(sum ^ value(claim(&mut self.guess, trial, &part.0)?)));
            let Ok(total) = total.map_err(|verdict| stop = Some(verdict)) else { return Ok(ControlFlow::Break(())) };
            reached.push(total);
            if let (0, [only]) = (total, &option.to[..]) {
                lost = Some(only.0.clone());
            }
            let room = 64usize.saturating_sub(suspects.len());
            suspects.extend(option.to.into_iter().take(room).map(|part| part.0));
            let settled = trial.target == Target::Outcome && total == 0;
            Ok(if settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        if let Some(verdict) = stop.or(listed.err().map(|_| Verdict::TooCostly)) {
            return verdict;
        }
        reached.sort_unstable();
        let mex = match verdict {
            Some(outcome) => (outcome == Outcome::N).into(),
            None if misere && reached.is_empty() => 1,
            None => reached.iter().fold(0, |mex, &value| mex + i64::from(value == mex)),
        };
        match value(claimed) == if trial.target == Target::Value { mex } else { mex.min(1) } {
            true => Verdict::Holds(lost),
            false => Verdict::Fails(lost.into_iter().chain(suspects).collect()),
        }
    }
}

/// What the guess says of a position. To have no value there is to be wrong.
fn claim(guess: &mut Interpreter, trial: &Trial, position: &[Value]) -> Result<i64, Verdict> {
    match guess.formula(trial.formula, position) {
        Ok(value) => as_answer(&value).ok_or(Verdict::TooCostly),
        Err(error) if error.is_limit() || trial.may_overflow => Err(Verdict::TooCostly),
        Err(_) => Err(Verdict::Fails(vec![position.to_vec()])),
    }
}
