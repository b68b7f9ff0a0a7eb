//! Tries to refute a guess at random positions beyond the tables.

use grundy_base::{Budget, Error};
use grundy_lang::{Formula, Interpreter, Kind, Rules, Value};

use super::bench::{Bench, Evidence, Failure, Verdict};
use super::far::{Far, MOST_BITS};
use super::scope::{Scope, Setting};
use crate::find::expr::{Binary, Expr, Op};
use crate::find::rows::{Rows, Target};
use crate::find::work::Work;

const LONGEST_LIST: usize = 16;
const POSITIONS: usize = 2400;
/// How many settings are tried where params are free.
const SETTINGS: usize = 12;
/// No power of numbers below this is too large for the rule language.
const SMALL: i64 = 256;

pub(super) struct Trial<'a> {
    pub scope: &'a Scope<'a>,
    /// The solved positions, all of which the guess gives.
    pub rows: &'a Rows,
    pub formula: &'a Formula,
    pub target: Target,
    /// The numbers in the guess.
    pub constants: Vec<i64>,
    has_powers: bool,
}

fn numbers(expr: &Expr) -> Vec<i64> {
    expr.as_number()
        .into_iter()
        .chain(expr.args().iter().flat_map(numbers))
        .collect()
}

/// The largest number among some values and their items.
pub(super) fn largest(values: &[Value]) -> i64 {
    let numbers = values
        .iter()
        .flat_map(|value| value.items().iter().chain([value]));
    numbers.filter_map(Value::as_i64).fold(0, i64::max)
}

impl<'a> Trial<'a> {
    pub fn new(
        scope: &'a Scope<'a>,
        rows: &'a Rows,
        expr: &Expr,
        formula: &'a Formula,
        target: Target,
    ) -> Self {
        let has_powers = expr.any(&|part| *part.op() == Op::Binary(Binary::Pow));
        Self {
            scope,
            rows,
            formula,
            target,
            constants: numbers(expr),
            has_powers,
        }
    }

    /// Whether an error is no fault of the guess: a limit, or what may be a power that has grown too large.
    pub fn excuses(&self, error: &Error, rules: &Rules, position: &[Value]) -> bool {
        error.is_limit()
            || (self.has_powers && largest(position).max(largest(rules.param_values())) >= SMALL)
    }

    /// Looks for a position of the game at which the guess has no value, below the user's ranges too.
    pub fn has_values(&self, budget: &Budget) -> Result<(), Failure> {
        for setting in &self.scope.settings {
            let mut far = Far::new(self.scope, setting, &self.constants, 5, budget);
            let mut interpreter = Interpreter::new(&setting.rules, budget);
            for draw in 0..(POSITIONS / 2 / self.scope.settings.len()).max(100) as u32 {
                // Empty lists and zero divisors are mostly among the smallest positions.
                let bits = 1 + far.random.u32(..if draw % 4 == 3 { MOST_BITS } else { 6 });
                let drawn = far.anywhere(draw as usize % 7, bits);
                interpreter.limit_steps(500);
                if let Ok(Some(_)) = interpreter.opening(&drawn)
                    && let Ok(Some(position)) = setting.rules.arrange_axes(&drawn)
                    && let Err(error) = interpreter.formula(self.formula, &position)
                    && !self.excuses(&error, &setting.rules, &position)
                {
                    return Err(Failure::Wrong {
                        setting: setting.clone().into(),
                        suspects: vec![position],
                    });
                }
            }
        }
        Ok(())
    }

    /// Tests at random settings and positions, which are as large as the work allows.
    pub fn at_random(&self, evidence: &mut Evidence, work: &Work) -> Result<(), Failure> {
        let scope = self.scope;
        let mut random = fastrand::Rng::with_seed(2);
        let count = if scope.names.params == 0 { 1 } else { SETTINGS };
        for round in 0..count {
            let bits = [3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 25, 30][round];
            let setting = scope.random_setting(bits, &mut random, work.budget);
            let setting = setting
                .as_ref()
                .unwrap_or(&scope.settings[round % scope.settings.len()]);
            work.share(count - round, || {
                self.at_setting(setting, round, POSITIONS / count, evidence, work)
            })?;
        }
        Ok(())
    }

    fn at_setting(
        &self,
        setting: &Setting,
        seed: usize,
        positions: usize,
        evidence: &mut Evidence,
        work: &Work,
    ) -> Result<(), Failure> {
        let mut far = Far::new(
            self.scope,
            setting,
            &self.constants,
            seed as u64,
            work.budget,
        );
        let mut bench = Bench::new(self, setting, work.budget);
        let has_lists = setting
            .rules
            .axes()
            .iter()
            .any(|axis| axis.kind != Kind::Natural);
        // For each length of lists, how many bits the numbers can have before a test costs too much.
        let mut reach = [if has_lists { 1 } else { 2 }; LONGEST_LIST + 1];
        let (allowance, mut longest, mut next, mut has_held) = (work.left() / 12, 4, None, false);
        for _ in 0..positions {
            let length = if has_lists {
                far.random.usize(1..=longest)
            } else {
                0
            };
            let bits = if far.random.bool() {
                reach[length]
            } else {
                far.random.u32(1..=reach[length])
            };
            let position = next.take().unwrap_or_else(|| far.position(length, bits));
            let before = work.used();
            match bench.test(&position, allowance, evidence, work)? {
                Verdict::Holds(lost) => {
                    if work.used() - before < allowance / 8 {
                        let has_numbers =
                            position.iter().any(|value| !matches!(value, Value::Str(_)));
                        if !has_numbers || largest(&position) >> (reach[length] - 1) > 0 {
                            reach[length] = (reach[length] + 1 + reach[length] / 16).min(MOST_BITS);
                            longest =
                                (longest + usize::from(length + 1 >= longest)).min(LONGEST_LIST);
                        }
                    }
                    (next, has_held) = (lost, true);
                }
                Verdict::TooCostly if bits == 1 && has_lists => longest = (longest - 1).max(2),
                Verdict::TooCostly => reach[length] = (bits - 1).max(1),
                // The game may start further out.
                Verdict::Outside if !has_held => {
                    reach[length] = (reach[length] + 1).min(MOST_BITS);
                    longest = (longest + 1).min(LONGEST_LIST);
                }
                Verdict::Outside => {}
            }
            if work.left() == 0 {
                break;
            }
        }
        Ok(())
    }
}
