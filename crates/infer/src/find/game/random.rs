//! Tries to refute a guess at random positions beyond the tables.

use grundy_lang::{Interpreter, Value};

use super::candidate::{Candidate, largest};
use super::sampler::{MOST_BITS, Sampler};
use super::scope::Setting;
use super::tester::{Failure, Tester, Verdict};

const LONGEST_LIST: usize = 16;
const POSITIONS: usize = 2400;
/// How many settings are tried where params are free.
const SETTINGS: usize = 12;

impl Candidate<'_> {
    /// Looks for a position of the game at which the guess has no value, below the user's ranges too.
    pub fn is_defined(&self) -> Result<(), Failure> {
        let budget = self.work.budget();
        for setting in &self.scope.settings {
            let mut sampler = Sampler::new(self.scope, setting, &self.constants, 5, budget);
            let mut interpreter = Interpreter::new(&setting.rules, budget);
            for draw in 0..(POSITIONS / 2 / self.scope.settings.len()).max(100) as u32 {
                // Empty lists and zero divisors are mostly among the smallest positions.
                let bits = 1 + sampler
                    .random
                    .u32(..if draw % 4 == 3 { MOST_BITS } else { 6 });
                let drawn = sampler.anywhere(draw as usize % 7, bits);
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
    pub fn at_random(&self) -> Result<(), Failure> {
        let scope = self.scope;
        let mut random = fastrand::Rng::with_seed(2);
        let count = if scope.params == 0 { 1 } else { SETTINGS };
        for round in 0..count {
            let bits = [3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 25, 30][round];
            let setting = scope.random_setting(bits, &mut random, self.work.budget());
            let setting = setting
                .as_ref()
                .unwrap_or(&scope.settings[round % scope.settings.len()]);
            self.work.share(count - round, || {
                self.at_setting(setting, round, POSITIONS / count)
            })?;
        }
        Ok(())
    }

    fn at_setting(&self, setting: &Setting, seed: usize, positions: usize) -> Result<(), Failure> {
        let budget = self.work.budget();
        let mut sampler = Sampler::new(self.scope, setting, &self.constants, seed as u64, budget);
        let mut tester = Tester::new(self, setting);
        let has_lists = self.rows.has_lists();
        // For each length of lists, how many bits the numbers can have before a test costs too much.
        let mut reach = [if has_lists { 1 } else { 2 }; LONGEST_LIST + 1];
        let allowance = self.work.left() / 12;
        let mut longest = 4;
        // An option that the guess calls lost, which is tested next.
        let mut next = None;
        let mut has_held = false;
        for _ in 0..positions {
            let length = if has_lists {
                sampler.random.usize(1..=longest)
            } else {
                0
            };
            let bits = if sampler.random.bool() {
                reach[length]
            } else {
                sampler.random.u32(1..=reach[length])
            };
            let position = next
                .take()
                .unwrap_or_else(|| sampler.position(length, bits));
            let before = self.work.spent();
            match tester.test(&position, allowance)? {
                Verdict::Holds(lost) => {
                    // A cheap test at the edge of the reach moves the edge out.
                    let has_numbers = position.iter().any(|value| !matches!(value, Value::Str(_)));
                    let is_at_edge = !has_numbers || largest(&position) >> (reach[length] - 1) > 0;
                    if is_at_edge && self.work.spent() - before < allowance / 8 {
                        reach[length] = (reach[length] + 1 + reach[length] / 16).min(MOST_BITS);
                        longest = (longest + usize::from(length + 1 >= longest)).min(LONGEST_LIST);
                    }
                    next = lost;
                    has_held = true;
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
            if self.work.left() == 0 {
                break;
            }
        }
        Ok(())
    }
}
