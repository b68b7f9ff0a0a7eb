//! Who wins a sum of positions of rules, and how: by computing where that is in reach, else by a period or a formula.

mod formula;
pub(crate) mod heaps;

use grundy_base::{Basis, Budget, Error, ErrorKind, Result, msg, within_limits, within_reach};
use grundy_lang::{Rules, State, Value};
use grundy_solve::Loopy;

use crate::analysis::{after_a_search, patience, share, unless_guess_fails};
use crate::{Game, Position};
use heaps::solve_heaps;

/// The work that is tried before a formula is looked for: less where the numbers are beyond any table.
const QUICK: u64 = 1_500_000_000;
const GLANCE: u64 = 50_000_000;
/// A position with more than this many below it, number by number, is beyond any table.
const HUGE: f64 = 1e10;
/// Without a formula, work on a position with a larger number is not left to run for ever.
const ENDLESS: i64 = 1 << 40;

/// Who wins a sum, and how.
pub type Solution = grundy_base::Solution<Position>;

/// A move that wins.
pub type WinningMove = grundy_base::WinningMove<Position>;

fn is_huge(state: &State) -> bool {
    let numbers = state
        .0
        .iter()
        .flat_map(|field| field.items().iter().chain([field]))
        .filter_map(Value::as_int);
    numbers
        .map(|number| number.clamped() as f64 + 1.0)
        .product::<f64>()
        > HUGE
}

fn is_endless(state: &State) -> bool {
    state
        .0
        .iter()
        .any(|field| field.as_int() > Some(&ENDLESS.into()))
}

impl Game {
    /// Tries the cheapest method first: a little computing, the kernels, a formula, and then all the computing allowed.
    pub(crate) fn solve_states(
        &self,
        rules: &Rules,
        sum: &[Position],
        most: usize,
        budget: &Budget,
    ) -> Result<Solution> {
        let states = sum
            .iter()
            .map(|part| part.state().cloned())
            .collect::<Result<Vec<_>>>()?;
        if rules.program().loopy {
            return Ok(Loopy::new(rules, budget)?
                .solve(&states, most)?
                .map(Position::from));
        }
        let compute_some = |work: u64, budget: &Budget| -> Result<Solution> {
            Ok(self
                .solver(rules, budget)
                .limit_work(work)
                .solve(&states, most)?
                .map(Position::from))
        };
        // This fails unless the work lasts for the winning moves too.
        let compute = |work: u64| {
            let solution = compute_some(work, budget)?;
            match solution.stopped {
                Some(limit) if limit.kind() == ErrorKind::Unreached => Err(limit),
                _ => Ok(solution),
            }
        };
        let code = self.code(budget);
        if self.setup.engine.is_some() && code.is_none() {
            return compute(u64::MAX);
        }
        let quick = if states.iter().any(is_huge) {
            GLANCE
        } else {
            QUICK
        };
        if rules.is_misere()
            && (states.len() > 1 || rules.program().splits())
            && let Ok(mut solution) = within_reach(self.solve_misere(rules, &states, most, budget))?
        {
            if solution.value.is_none()
                && let Ok(computed) = compute(quick)
            {
                solution.value = computed.value;
            }
            return Ok(solution);
        }
        let mut limit = match within_reach(compute(quick))? {
            Ok(solution) => return Ok(solution),
            Err(limit) => limit,
        };
        if !rules.is_misere()
            && let Some(code) = code
        {
            match within_reach(solve_heaps(rules, code, &states, most, budget))? {
                Ok(solution) => return Ok(solution),
                Err(error) => limit = error,
            }
        }
        // Half of the work is kept for computing.
        let searching = share(budget, 0.5);
        let by_formula =
            within_limits(self.solve_by_formula(rules, sum, &states, most, &searching));
        match unless_guess_fails(by_formula, rules)?.flatten().flatten() {
            Some(solution) if solution.basis == Basis::Proved => Ok(solution),
            // A computed outcome is preferred even where the work does not last for all its winning moves.
            Some(conjecture) => {
                let computed = compute_some(patience(budget), &after_a_search(budget));
                Ok(within_limits(computed)?.unwrap_or(conjecture))
            }
            None if limit.kind() == ErrorKind::Memory => {
                Err(limit.note(msg!("no formula was found either")))
            }
            None if !states.iter().any(is_endless) => compute(u64::MAX),
            None => match compute(patience(budget)) {
                Err(limit) if limit.kind() == ErrorKind::Unreached => Err(Error::unreached(msg!(
                    "this position is too large to compute, and no formula was found"
                ))),
                result => result,
            },
        }
    }
}
