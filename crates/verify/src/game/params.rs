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
        let [positive, negative] = [(); 2].map(|()| {
            open.iter()
                .map(|_| self.evaluator.fresh())
                .collect::<Vec<_>>()
        });
        let mut solver = Solver::new(Theory::default(), budget, 1 << 14);
        let mut signed = vec![true; open.len()];
        for round in 0..2 {
            let value = |at: usize| {
                Term::variable(positive[at]) - Term::variable(negative[at]) * i32::from(signed[at])
            };
            let mut allowed = Formula::all((0..open.len()).filter(|&at| signed[at]).map(|at| {
                Term::variable(positive[at]).equals(0) | Term::variable(negative[at]).equals(0)
            }));
            self.evaluator.params.clear();
            for (index, param) in rules.program().params.iter().enumerate() {
                let follows =
                    !open.is_empty() && rules.settings().all(|(name, _)| name != param.name);
                let symbol = match open.iter().position(|&own| own == index) {
                    Some(at) => value(at).into(),
                    None if follows && open.iter().any(|&own| own < index) => {
                        self.if_defined(&allowed, &param.default, &[])?
                    }
                    None => (&rules.param_values()[index]).into(),
                };
                self.evaluator.params.push(symbol);
            }
            for param in rules.program().params.iter().filter(|_| !open.is_empty()) {
                allowed = &allowed & self.assumption(&allowed, param.condition.as_ref(), &[])?;
            }
            if round == 0 && self.evaluator.faults.drain(..).count() == 0 {
                let mut never = |at: usize| {
                    solver
                        .is_impossible(&(&allowed & Term::variable(negative[at]).above(0)))
                        .unwrap_or(false)
                };
                signed = (0..open.len()).map(|at| !never(at)).collect();
            }
            self.allowed = allowed;
        }
        let variables = |at: usize| [Some(positive[at]), signed[at].then_some(negative[at])];
        self.evaluator.open_params = (0..open.len()).flat_map(variables).flatten().collect();
        Ok(())
    }
}
