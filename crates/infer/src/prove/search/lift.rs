//! Carries a claim about the opening positions over to all states, by reading each axis off the fields.
//!
//! Where play counts up from 0 to `goal`, the rest of the game is like an opening position with `goal - count` to go.

use grundy_base::{Outcome, Result, msg, unless_failed};
use grundy_lang::build::{Defs, binary, choice, not, number, truth};
use grundy_lang::choices::tuples;
use grundy_lang::tree::BinaryOp::{Add, Div, Sub};
use grundy_lang::tree::Expr;
use grundy_lang::{Builtin, Formula, Interpreter, Kind, Rules, State, Type, Value};
use grundy_solve::Solver;

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::plan::about;
use crate::prove::terms::{Terms, apply, weighted};
use crate::prove::{About, Answer, Prover};

/// How many ways to read the axes are compared with the table, and how many that fit it are put to the checker.
const MOST_READINGS: usize = 600;
const MOST_LIFTS: usize = 3;
/// The work for the values of the states that they are compared on, in about nanoseconds.
const WORK: u64 = 20_000_000;

pub(super) struct Lift;

impl Tactic for Lift {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        let claim = goal.claim()?;
        if prover.rules.program().start.is_none() {
            return Err(Declined::NotApplicable);
        }
        prover.require_rank(goal)?;
        // The user has not seen the lifts, so what stayed open in one of them would only puzzle.
        prover.try_lifts(goal, claim).map_err(|_| {
            Declined::open(msg!(
                "no statement about all states was found from which the claim about the opening positions follows"
            ))
        })
    }
}

/// Small cases at one setting of the params.
struct Cases {
    rules: Rules,
    /// Values of the axes, with the state that they give.
    openings: Vec<(Vec<Value>, State)>,
    /// States in play, with what is true of them.
    answers: Vec<(State, Answer)>,
}

/// Expressions over the fields that may be an axis, give or take a constant.
fn measures(terms: &Terms, any: &[String]) -> Vec<Expr> {
    let mut sizes = Vec::new();
    for field in &terms.inputs {
        match field.ty {
            Type::Int => sizes.push(field.clone()),
            Type::Str => sizes.push(apply(Builtin::Len, field)),
            _ => sizes.extend([apply(Builtin::Len, field), apply(Builtin::Sum, field)]),
        }
    }
    sizes.extend(terms.params(any));
    sizes.truncate(6);
    let mut all = Vec::new();
    for tuple in tuples(&vec![3; sizes.len()]) {
        let signs: Vec<i64> = tuple.iter().map(|&at| [0, 1, -1][at]).collect();
        if signs.iter().filter(|&&sign| sign != 0).count() <= 3
            && let Some(sum) = weighted(&sizes, &signs)
        {
            all.push(sum);
        }
    }
    let divisors = [&sizes[..], &[number(2), number(3)]].concat();
    for dividend in &sizes {
        for divisor in divisors.iter().filter(|&divisor| divisor != dividend) {
            let less_one = binary(dividend.clone(), Sub, number(1));
            all.push(binary(dividend.clone(), Div, divisor.clone()));
            all.push(binary(less_one, Div, divisor.clone()));
        }
    }
    all
}

/// The claim with `readings` for its axes: as it is, with a constant outside the `where` of the `start`, and overruled
/// by each `win if` and `lose if`.
fn lifted(rules: &Rules, claim: &Formula, readings: &[Expr]) -> Vec<Formula> {
    let program = rules.program();
    let mut terms = Terms::new(rules);
    let mut defs = Defs::of(rules);
    let linked = defs.link("claim", claim, readings.len());
    let plain = terms.scope.inline(&defs.0[linked].body, readings);
    let verdict = |lost: bool| match about(claim) {
        About::P => truth(lost),
        About::Sg => number(i64::from(!lost)),
    };
    let mut variants = vec![plain.clone()];
    if let Some(start) = &program.start
        && let Some(condition) = &start.condition
    {
        let outside = not(terms.scope.inline(condition, readings));
        for lost in [true, false] {
            variants.push(choice(outside.clone(), verdict(lost), plain.clone()));
        }
    }
    if !program.endings.is_empty() {
        let mut overruled = plain;
        for ending in program.endings.iter().rev() {
            let condition = terms.scope.inline(&ending.condition, &terms.inputs);
            overruled = choice(condition, verdict(ending.outcome == Outcome::P), overruled);
        }
        variants.push(overruled);
    }
    let formula = |variant| terms.formula_calling(variant, &defs.0).ok();
    variants.into_iter().filter_map(formula).collect()
}

impl Prover<'_> {
    /// Tries as invariants the formulas that say what `claim` says of the opening positions.
    pub(super) fn try_lifts(&mut self, goal: &mut Goal, claim: &Formula) -> Attempt {
        let lifts = self.lifts(claim)?;
        self.try_each(lifts, |prover, lift| prover.try_formula(goal, lift))
    }

    /// The shortest few lifts that are right in small play.
    fn lifts(&self, claim: &Formula) -> Result<Vec<Formula>> {
        let mut cases = Vec::new();
        for rules in self.settings(4) {
            cases.push(self.cases(about(claim), rules)?);
        }
        let readings: Vec<Vec<Expr>> = (0..self.rules.axes().len())
            .map(|axis| self.readings(axis, &cases))
            .collect();
        let counts: Vec<usize> = readings.iter().map(Vec::len).collect();
        let pick = |tuple: Vec<usize>| {
            readings
                .iter()
                .zip(tuple)
                .map(|(own, at)| own[at].clone())
                .collect()
        };
        let mut choices: Vec<Vec<Expr>> =
            tuples(&counts).take(16 * MOST_READINGS).map(pick).collect();
        choices.sort_by_cached_key(|choice| choice.iter().flat_map(Expr::parts).count());
        let mut found = Vec::new();
        for choice in choices.iter().take(MOST_READINGS) {
            self.budget.check()?;
            let mut variants = lifted(self.rules, claim, choice).into_iter();
            if let Some(lift) =
                variants.find(|lift| cases.iter().all(|cases| self.is_right_in(lift, cases)))
            {
                found.push(lift);
            }
            if found.len() == MOST_LIFTS {
                break;
            }
        }
        Ok(found)
    }

    fn cases(&self, about: About, rules: Rules) -> Result<Cases> {
        let mut solver = Solver::new(&rules, &self.budget);
        solver.limit_work(WORK);
        let mut answers = Vec::new();
        for (state, _) in self.neighbourhood(&rules, 64)? {
            let Some(value) = unless_failed(solver.value(&state))? else {
                break;
            };
            answers.push((state, Answer::of_value(about, value)));
        }
        Ok(Cases {
            openings: self.openings(&rules, 64)?,
            answers,
            rules: rules.clone(),
        })
    }

    fn is_right_in(&self, lift: &Formula, cases: &Cases) -> bool {
        let mut interpreter = Interpreter::new(&cases.rules, &self.budget);
        interpreter.limit_steps(WORK / 20);
        cases.answers.iter().all(|(state, answer)| {
            let said = interpreter.formula(lift, &state.0);
            said.is_ok_and(|said| Answer::claimed(said) == *answer)
        })
    }

    /// The expressions over the fields that give an axis at every opening position.
    fn readings(&self, axis: usize, cases: &[Cases]) -> Vec<Expr> {
        let terms = Terms::new(self.rules);
        let kind = self.rules.axes()[axis].kind;
        if kind != Kind::Natural {
            let fields = terms.inputs.into_iter();
            return fields.filter(|field| field.ty == kind.ty()).collect();
        }
        let adjusted = |measure: Expr| {
            let offset = self.offset(&terms.formula(measure.clone()).ok()?, axis, cases)?;
            Some(match offset {
                0 => measure,
                1.. => binary(measure, Add, number(offset)),
                _ => binary(measure, Sub, number(offset.unsigned_abs())),
            })
        };
        measures(&terms, &self.any)
            .into_iter()
            .filter_map(adjusted)
            .collect()
    }

    /// By how much an axis exceeds a measure, if that is the same at every opening position.
    fn offset(&self, measure: &Formula, axis: usize, cases: &[Cases]) -> Option<i64> {
        let mut common = None;
        for Cases {
            rules, openings, ..
        } in cases
        {
            let mut interpreter = Interpreter::new(rules, &self.budget);
            for (axes, state) in openings {
                let measured = interpreter.formula(measure, &state.0).ok()?.as_i64()?;
                let offset = axes[axis].as_i64()?.checked_sub(measured)?;
                if *common.get_or_insert(offset) != offset {
                    return None;
                }
            }
        }
        common
    }
}
