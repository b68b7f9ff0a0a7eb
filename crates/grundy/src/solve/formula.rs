//! Solves a sum that is beyond any table, by a formula that is found and, if possible, proved for the purpose.

use grundy_base::{Basis, Budget, Outcome, Result, Solution, msg, within_limits};
use grundy_infer::apply::{Claim, Claims};
use grundy_lang::{Int, Interpreter, Rules, State, Type, Value};

use crate::analysis::Wanted;
use crate::{Game, Position};

impl Game {
    /// `None` if no formula is found that serves. `states` are those of `sum`.
    pub(super) fn solve_by_formula(
        &self,
        rules: &Rules,
        sum: &[Position],
        states: &[State],
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Solution<Position>>> {
        if rules.axes().is_empty() {
            return Ok(None);
        }
        if rules.is_misere() && sum.len() != 1 {
            return self.solve_as_nim(rules, states, most, budget);
        }
        let wanted = if rules.is_misere() {
            Wanted::Outcomes
        } else {
            Wanted::Both
        };
        let claims = self.patterns(rules, &[], wanted, budget)?.claims(rules)?;
        let claim = if sum.len() == 1 {
            claims.outcomes()
        } else {
            claims.values()
        };
        let Some(claim) = claim else {
            return Ok(None);
        };
        if rules.program().start.is_none() {
            let solution = grundy_infer::apply::solve(rules, &claims, states, most, budget)?;
            return Ok(Some(with_formula(
                solution.map(Position::from),
                &claims,
                claim,
            )));
        }
        let Some(solution) = solve_openings(rules, &claims, claim, sum, budget)? else {
            return Ok(None);
        };
        // The formula speaks of opening positions alone, so moves need another, about every state.
        if solution.outcome == Outcome::N && most > 0 {
            let fuller = self.solve_by_formula(&rules.without_start(), sum, states, most, budget);
            if let Some(Some(mut fuller)) = within_limits(fuller)?
                && fuller.outcome == Outcome::N
                && fuller.basis <= solution.basis
            {
                if fuller.value.is_none() && fuller.basis == solution.basis {
                    fuller.value = solution.value;
                }
                return Ok(Some(fuller));
            }
        }
        Ok(Some(with_formula(solution, &claims, claim)))
    }
}

/// Who wins by `claim`, without moves. `None` unless every part of the sum is an opening.
fn solve_openings(
    rules: &Rules,
    claims: &Claims,
    claim: &Claim,
    sum: &[Position],
    budget: &Budget,
) -> Result<Option<Solution<Position>>> {
    let openings: Option<Vec<_>> = sum.iter().map(|part| part.axes.as_ref()).collect();
    let Some(openings) = openings else {
        return Ok(None);
    };
    let mut interpreter = Interpreter::new(rules, budget);
    let mut evaluate = |claim: &Claim| -> Result<Vec<Value>> {
        openings
            .iter()
            .map(|axes| interpreter.formula(&claim.formula, axes))
            .collect()
    };
    let (losing, value) = match claims.values() {
        // A value that is less sure than the outcome is left out.
        Some(values) if values.basis() == claim.basis() => {
            let total = evaluate(values)?
                .iter()
                .filter_map(Value::as_int)
                .fold(Int::ZERO, |total, value| &total ^ value);
            (total.is_zero(), Some(total))
        }
        _ => (evaluate(claim)? == [Value::Bool(true)], None),
    };
    let engine = msg!("engine: a formula, because the position is beyond a table");
    Ok(Some(Solution::new(
        Outcome::losing_if(losing),
        value,
        claim.basis(),
        engine,
    )))
}

/// Notes the formula that was used, and how far it was checked if it is not proved.
fn with_formula(
    mut solution: Solution<Position>,
    claims: &Claims,
    claim: &Claim,
) -> Solution<Position> {
    let used = match claims.values() {
        Some(values) if solution.value.is_some() => values,
        _ => claim,
    };
    let formula = used.formula.text();
    solution.notes.push(match used.formula.ty() {
        Type::Bool => msg!("The player to move loses exactly when: {formula}", formula),
        _ => msg!("The formula is: {formula}", formula),
    });
    if solution.basis == Basis::Conjectured
        && let Some(checked) = used.checked.clone()
    {
        solution
            .notes
            .push(msg!("It is not proved, only {checked}.", checked));
    }
    solution
}
