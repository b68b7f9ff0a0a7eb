//! In a game of one heap and a few flags, guesses a period of the values for each setting of the flags.

use grundy_base::Result;
use grundy_lang::build::{binary, chain, choice, number, truth};
use grundy_lang::choices::tuples;
use grundy_lang::tree::BinaryOp::{And, Eq};
use grundy_lang::{Formula, Interpreter, Kind, Value};
use grundy_solve::Solver;

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::terms::{Terms, periodic};
use crate::prove::{Prover, heap};

/// How many heaps are computed for each setting, and the work for all of them in about nanoseconds.
const HEAPS: usize = 512;
const WORK: u64 = 400_000_000;
/// A field is a flag if small play keeps it below this.
const FLAG: usize = 4;
const MOST_SETTINGS: usize = 32;

pub(super) struct Flags;

impl Tactic for Flags {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        goal.claim()?;
        let fields = &prover.rules.program().fields;
        let is_numeric = fields.iter().all(|field| field.kind == Kind::Natural);
        if fields.len() < 2 || !is_numeric || !prover.any.is_empty() {
            return Err(Declined::NotApplicable);
        }
        let values = periods(prover)?.ok_or(Declined::NotApplicable)?;
        prover.require_rank(goal)?;
        prover.try_formula(goal, values)
    }
}

/// A formula over the fields for the values, if all fields but one are flags and each setting shows a period.
fn periods(prover: &Prover) -> Result<Option<Formula>> {
    let terms = Terms::new(prover.rules);
    let mut sizes = vec![0; terms.inputs.len()];
    for (state, _) in prover.neighbourhood(prover.rules, 512)? {
        for (size, field) in sizes
            .iter_mut()
            .zip(state.0.iter().filter_map(Value::as_int))
        {
            *size = field.clamped().saturating_add(1).max(*size);
        }
    }
    let Some(heap) = sizes.iter().position(|&size| size > FLAG) else {
        return Ok(None);
    };
    let mut flags = terms.inputs.clone();
    let n = flags.remove(heap);
    sizes.remove(heap);
    if sizes.iter().any(|&size| size > FLAG) || tuples(&sizes).nth(MOST_SETTINGS).is_some() {
        return Ok(None);
    }
    let mut interpreter = Interpreter::new(prover.rules, &prover.budget);
    let mut solver = Solver::new(prover.rules, &prover.budget);
    solver.limit_work(WORK);
    let mut cases = Vec::new();
    for setting in tuples(&sizes) {
        let mut values = Vec::new();
        for size in 0..HEAPS {
            let numbers = [&setting[..heap], &[size], &setting[heap..]].concat();
            let state = interpreter.state(numbers.into_iter().map(Value::from).collect())?;
            values.push(state.map_or(Ok(0), |state| solver.value(&state))?);
        }
        let Some(period) = heap::evident_period(&values, &prover.budget)? else {
            return Ok(None);
        };
        let tests = flags
            .iter()
            .zip(setting)
            .map(|(flag, value)| binary(flag.clone(), Eq, number(value)));
        cases.push((
            chain(And, tests).unwrap_or(truth(true)),
            periodic(&values, period, &n),
        ));
    }
    let mut value = number(0);
    for (test, own) in cases.into_iter().rev() {
        value = choice(test, own, value);
    }
    terms.formula(value).map(Some)
}
