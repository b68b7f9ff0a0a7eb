//! Guesses the values of a game that has one heap and a few flags, as a period for each setting of the flags.

use grundy_base::Result;
use grundy_lang::{Interpreter, Kind, Value};
use grundy_solve::Solver;

use crate::prove::samples::tuples;
use crate::prove::{Prover, heap};

/// How many heaps are computed for each setting, and the work for all of them in about nanoseconds.
const HEAPS: usize = 512;
const WORK: u64 = 400_000_000;
/// A field is a flag if small play keeps it below this.
const FLAG: usize = 4;
const MOST_SETTINGS: usize = 32;

/// A formula in `n` for values that end in a period.
fn periodic(values: &[u32], n: &str) -> Option<String> {
    let (start, period, saltus) = heap::pattern(values)?;
    let (start, period, saltus) = (start as usize, period as usize, saltus as i64);
    let mut cycle: Vec<i64> = (start..start + period)
        .map(|at| i64::from(values[at]) - (at / period) as i64 * saltus)
        .collect();
    cycle.rotate_right(start % period);
    let growth = if saltus > 0 {
        format!(" + {n} / {period} * {saltus}")
    } else {
        String::new()
    };
    let later = format!("{}[{n} % {period}]{growth}", Value::list(cycle));
    Some(if start == 0 {
        later
    } else {
        format!(
            "(if {n} < {start} then {}[{n}] else {later})",
            Value::list(values[..start].iter().copied())
        )
    })
}

impl Prover<'_> {
    /// A formula over the fields for the values, if the game is of this kind and each setting shows a period.
    pub(crate) fn periods_by_flags(&self) -> Result<Option<String>> {
        let fields = &self.rules.program().fields;
        if fields.len() < 2
            || !self.any.is_empty()
            || fields.iter().any(|field| field.kind != Kind::Natural)
        {
            return Ok(None);
        }
        let played = self.neighbourhood(self.rules, 512)?;
        let size = |at: usize| {
            played
                .iter()
                .filter_map(|(state, _)| Some(state.0[at].as_int()?.clamped().saturating_add(1)))
                .max()
        };
        let (flags, heaps): (Vec<usize>, Vec<usize>) =
            (0..fields.len()).partition(|&at| size(at) <= Some(FLAG));
        let sizes: Vec<usize> = flags.iter().filter_map(|&at| size(at)).collect();
        let (&[heap], true) = (
            &heaps[..],
            sizes
                .iter()
                .fold(1, |all: usize, &size| all.saturating_mul(size))
                <= MOST_SETTINGS,
        ) else {
            return Ok(None);
        };
        let (mut solver, mut interpreter) = (
            Solver::new(self.rules, &self.budget),
            Interpreter::new(self.rules, &self.budget),
        );
        solver.limit_work(WORK);
        let mut text = String::new();
        for setting in tuples(&sizes) {
            let mut values = Vec::new();
            for size in 0..HEAPS {
                let numbers = [&setting[..heap], &[size], &setting[heap..]].concat();
                let state = interpreter.state(numbers.into_iter().map(Value::from).collect())?;
                values.push(state.map_or(Ok(0), |state| solver.value(&state))?);
            }
            let Some(formula) = periodic(&values, &fields[heap].name) else {
                return Ok(None);
            };
            let tests: Vec<String> = flags
                .iter()
                .zip(setting)
                .map(|(&at, value)| format!("{} == {value}", fields[at].name))
                .collect();
            text += &format!("if {} then {formula} else ", tests.join(" and "));
        }
        Ok(Some(text + "0"))
    }
}
