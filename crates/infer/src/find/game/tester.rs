//! Tests a guess at single positions.
//!
//! Where a formula is about every state, it can be tested at a huge position without solving anything: its value must
//! be the mex of its values at the options. Otherwise the position is solved, if the work allows.

use std::ops::ControlFlow;

use grundy_base::Outcome;
use grundy_lang::{Interpreter, State, Value, WORK_PER_STEP};
use grundy_solve::Solver;

use super::candidate::Candidate;
use super::scope::Setting;
use super::tables::solve;
use crate::find::rows::{Target, as_answer};

/// What it costs to make up a position.
const WORK_PER_TEST: u64 = 1000;

/// Why a guess is not offered.
pub(super) enum Failure {
    /// It is wrong at one of these positions.
    Wrong {
        setting: Box<Setting>,
        suspects: Vec<Vec<Value>>,
    },
    /// The game goes on where the guess could not be tested.
    Untested,
}

/// How a test ended that did not refute the guess.
pub(super) enum Verdict {
    /// It holds. The position is an option that the guess calls lost, and is worth testing next.
    Holds(Option<Vec<Value>>),
    Outside,
    TooCostly,
}

/// Why a test ended early.
enum Stop {
    Wrong(Vec<Vec<Value>>),
    TooCostly,
    /// The guess is not about every option.
    Uncovered,
}

/// The means of testing at one setting.
pub(super) struct Tester<'a> {
    candidate: &'a Candidate<'a>,
    setting: &'a Setting,
    rules: Interpreter<'a>,
    guess: Interpreter<'a>,
    solver: Solver<'a>,
}

impl<'a> Tester<'a> {
    pub fn new(candidate: &'a Candidate<'a>, setting: &'a Setting) -> Self {
        let budget = candidate.work.budget();
        let interpreter = || Interpreter::new(&setting.rules, budget);
        Self {
            candidate,
            setting,
            rules: interpreter(),
            guess: interpreter(),
            solver: Solver::new(&setting.rules, budget),
        }
    }

    fn work(&self) -> u64 {
        (self.rules.steps() + self.guess.steps()) * WORK_PER_STEP + self.solver.work()
    }

    /// Tests the guess at some values of the axes, with about `allowance` of the self.work.
    pub fn test(&mut self, position: &[Value], allowance: u64) -> Result<Verdict, Failure> {
        let before = self.work();
        self.rules.limit_steps(allowance / WORK_PER_STEP);
        self.guess.limit_steps(allowance / WORK_PER_STEP);
        let arranged = self.setting.rules.arrange_axes(position).ok().flatten();
        let verdict = match arranged.filter(|position| self.candidate.scope.covers(position)) {
            Some(position) => self.test_arranged(position, allowance),
            None => Ok(Verdict::Outside),
        };
        let units = self.work() - before + WORK_PER_TEST;
        self.candidate.work.goes_on(units);
        verdict
    }

    fn test_arranged(&mut self, position: Vec<Value>, allowance: u64) -> Result<Verdict, Failure> {
        let state = match self.rules.opening(&position) {
            Ok(Some(state)) => state,
            Err(error) if error.is_limit() => return Ok(Verdict::TooCostly),
            _ => return Ok(Verdict::Outside),
        };
        match self.compare(&position, state, allowance) {
            Ok(lost) => {
                let mut evidence = self.candidate.evidence.borrow_mut();
                let held = evidence.entry(self.setting.params.clone()).or_default();
                held.insert(position);
                Ok(Verdict::Holds(lost))
            }
            Err(Stop::Wrong(suspects)) => Err(Failure::Wrong {
                setting: self.setting.clone().into(),
                suspects,
            }),
            Err(Stop::TooCostly | Stop::Uncovered) => Ok(Verdict::TooCostly),
        }
    }

    fn compare(
        &mut self,
        position: &[Value],
        state: State,
        allowance: u64,
    ) -> Result<Option<Vec<Value>>, Stop> {
        let claimed = claim(&mut self.guess, self.candidate, position)?;
        let (rules, program) = (&self.setting.rules, self.setting.rules.program());
        let sums_add = self.candidate.rows.target == Target::Value && !rules.is_misere();
        // The options decide a value only where play ends, and a negative param often keeps it from that.
        let ends = !program.loopy && !self.setting.is_negative();
        if program.start.is_none() && ends && (sums_add || !program.splits()) {
            match self.compare_with_options(state, claimed) {
                Err(Stop::Uncovered) => {}
                result => return result,
            }
        }
        let solver = self.solver.limit_work(allowance);
        match solve(solver, position, self.candidate.rows.target) {
            Some(answer) if answer == claimed => Ok(None),
            Some(_) => Err(Stop::Wrong(vec![position.to_vec()])),
            None => Err(Stop::TooCostly),
        }
    }

    fn compare_with_options(
        &mut self,
        state: State,
        claimed: i64,
    ) -> Result<Option<Vec<Value>>, Stop> {
        let (candidate, misere) = (self.candidate, self.setting.rules.is_misere());
        let target = candidate.rows.target;
        // An outcome is tested as a value that is 0 or not.
        let value = |answer: i64| match target {
            Target::Value => answer,
            Target::Outcome => 1 - answer,
        };
        let mut reached = Vec::new();
        let mut suspects = vec![state.0.clone()];
        let (mut lost, mut stop) = (None, None);
        let verdict = self.rules.verdict(&state).map_err(|_| Stop::TooCostly)?;
        let listed = self.rules.each_option(&state, false, &mut |option| {
            let total = option.to.iter().try_fold(0, |sum, part| {
                if !candidate.scope.covers(&part.0) {
                    return Err(Stop::Uncovered);
                }
                Ok(sum ^ value(claim(&mut self.guess, candidate, &part.0)?))
            });
            let total = match total {
                Ok(total) => total,
                Err(why) => {
                    stop = Some(why);
                    return Ok(ControlFlow::Break(()));
                }
            };
            reached.push(total);
            if let (0, [only]) = (total, &option.to[..]) {
                lost = Some(only.0.clone());
            }
            let room = 64usize.saturating_sub(suspects.len());
            suspects.extend(option.to.into_iter().take(room).map(|part| part.0));
            // One option that is lost decides an outcome.
            if target == Target::Outcome && total == 0 {
                return Ok(ControlFlow::Break(()));
            }
            Ok(ControlFlow::Continue(()))
        });
        if let Some(stop) = stop {
            return Err(stop);
        }
        listed.map_err(|_| Stop::TooCostly)?;
        reached.sort_unstable();
        let mex = match verdict {
            Some(outcome) => (outcome == Outcome::N).into(),
            None if misere && reached.is_empty() => 1,
            None => reached
                .iter()
                .fold(0, |mex, &value| mex + i64::from(value == mex)),
        };
        let due = match target {
            Target::Value => mex,
            Target::Outcome => mex.min(1),
        };
        if value(claimed) == due {
            Ok(lost)
        } else {
            Err(Stop::Wrong(lost.into_iter().chain(suspects).collect()))
        }
    }
}

/// What the guess says of a position. To have no value there is to be wrong.
fn claim(guess: &mut Interpreter, candidate: &Candidate, position: &[Value]) -> Result<i64, Stop> {
    match guess.formula(candidate.formula, position) {
        Ok(value) => as_answer(&value).ok_or(Stop::TooCostly),
        Err(error) if candidate.excuses(&error, guess.rules(), position) => Err(Stop::TooCostly),
        Err(_) => Err(Stop::Wrong(vec![position.to_vec()])),
    }
}
