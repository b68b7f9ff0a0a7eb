//! Tests a formula for the outcomes against one for the values that has passed every test.

use grundy_lang::{Formula, Interpreter, Value};

use super::candidate::{Candidate, Evidence};
use super::sampler::{MOST_BITS, Sampler};

const POSITIONS: u32 = 1200;

fn agree(value: &Value, lost: &Value) -> bool {
    *lost == Value::Bool(*value == Value::from(0))
}

impl Candidate<'_> {
    /// The outcomes inherit the `evidence` for the values, so they must agree at every position of it, and at others.
    pub fn agrees_with_values(&self, values: &Formula, evidence: &Evidence) -> bool {
        let budget = self.work.budget();
        for (params, held) in evidence {
            let Some(setting) = self.scope.setting(params.clone(), budget) else {
                return false;
            };
            let mut interpreter = Interpreter::new(&setting.rules, budget);
            for position in held {
                interpreter.limit_steps(2_000_000);
                match [values, self.formula].map(|formula| interpreter.formula(formula, position)) {
                    [Ok(value), Ok(lost)] if agree(&value, &lost) => {}
                    _ => return false,
                }
            }
        }
        for setting in &self.scope.settings {
            let mut sampler = Sampler::new(self.scope, setting, &[], 3, budget);
            let mut interpreter = Interpreter::new(&setting.rules, budget);
            for draw in 0..POSITIONS / self.scope.settings.len() as u32 {
                interpreter.limit_steps(500);
                let drawn = sampler.position(draw as usize % 9, 1 + draw % MOST_BITS);
                if let Ok(Some(_)) = interpreter.opening(&drawn)
                    && let Ok(Some(position)) = setting.rules.arrange_axes(&drawn)
                {
                    match [values, self.formula].map(|own| interpreter.formula(own, &position)) {
                        [Ok(value), Ok(lost)] if !agree(&value, &lost) => return false,
                        [Ok(_), Err(error)] if !error.is_limit() => return false,
                        _ => {}
                    }
                }
            }
        }
        true
    }
}
