//! The params as terms: constants, unknowns for those that may have any value, and those that follow from them.

use grundy_base::{Budget, Error, Result, msg};
use grundy_lang::Type;

use super::Game;
use crate::automata::{Formula, Solver, Term, Theory};

impl Game {
    /// A param that may have any value is the difference of two naturals, or one natural if its `where` sees to that.
    pub(super) fn read_params(&mut self, any: &[String], budget: &Budget) -> Result<()> {
        let rules = self.evaluator.rules.clone();
        let mut open = Vec::new();
        for name in any {
            let index = rules.param_named(name)?;
            if rules.program().params[index].default.expr.ty != Type::Int {
                return Err(Error::input(msg!(
                    "`--any` needs a param that is a number, and `{name}` is not",
                    name
                )));
            }
            open.push(index);
        }
        let positive: Vec<_> = open.iter().map(|_| self.evaluator.fresh()).collect();
        let negative: Vec<_> = open.iter().map(|_| self.evaluator.fresh()).collect();
        let mut solver = Solver::new(Theory::default(), budget, 1 << 14);
        let mut signed = vec![true; open.len()];
        // The first round finds the params that cannot be negative, and the second does without their negative parts.
        for round in 0..2 {
            let value = |at: usize| {
                Term::variable(positive[at]) - Term::variable(negative[at]) * i32::from(signed[at])
            };
            // With one of its two parts 0, each integer is written in just one way.
            let mut allowed = Formula::all((0..open.len()).filter(|&at| signed[at]).map(|at| {
                Term::variable(positive[at]).equals(0) | Term::variable(negative[at]).equals(0)
            }));
            self.evaluator.params.clear();
            for (index, param) in rules.program().params.iter().enumerate() {
                // A param that is not set has its default, which may use an earlier param that is open.
                let follows = rules.settings().all(|(name, _)| name != param.name)
                    && open.iter().any(|&own| own < index);
                let symbol = match open.iter().position(|&own| own == index) {
                    Some(at) => value(at).into(),
                    None if follows => self.if_defined(&allowed, &param.default, &[])?,
                    None => (&rules.param_values()[index]).into(),
                };
                self.evaluator.params.push(symbol);
            }
            // Params that are all fixed met their conditions when they were set.
            if !open.is_empty() {
                for param in &rules.program().params {
                    allowed =
                        &allowed & self.assumption(&allowed, param.condition.as_ref(), &[])?;
                }
            }
            // The second round records the faults again. With a fault, `allowed` may be wrong and shows nothing.
            if round == 0 && std::mem::take(&mut self.evaluator.faults).is_empty() {
                for (signed, &part) in signed.iter_mut().zip(&negative) {
                    let is_negative = &allowed & Term::variable(part).above(0);
                    *signed = !solver.is_impossible(&is_negative).unwrap_or(false);
                }
            }
            self.allowed = allowed;
        }
        let mut variables = Vec::new();
        for at in 0..open.len() {
            variables.push(positive[at]);
            if signed[at] {
                variables.push(negative[at]);
            }
        }
        self.evaluator.open_params = variables;
        Ok(())
    }
}
