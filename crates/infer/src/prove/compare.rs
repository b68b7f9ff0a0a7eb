//! Compares a formula with the computed table on the ranges that the user gave.

use grundy_base::{ErrorKind, Result};
use grundy_lang::tree::Field;
use grundy_lang::{Formula, Interpreter, Kind, Rules, Value};
use grundy_solve::{Cell, Domain, Range, Solver, Want};

use crate::prove::samples::{domain, tuples};
use crate::prove::{About, Answer, Counterexample, Prover, Report};

/// The work of evaluating a formula at one cell, and of compiling the rules at one setting of the params.
const WORK_PER_CELL: u64 = 150;
const WORK_PER_SETTING: u64 = 1_000_000;
const WORK_PER_STEP: u64 = 100;
/// Ranges that cannot be covered get this much work at most, for their small end.
const WORK_FOR_A_PART: u64 = 1_000_000_000;
/// An open param without a range gets this many values, and the axes without one this many cells.
const DEFAULT_VALUES: u64 = 8;
const DEFAULT_CELLS: u64 = 256;

/// How a formula fared on some ranges.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// A position at which it is wrong.
    pub counterexample: Option<Counterexample>,
    /// The largest ranges on which it is right, as settings.
    pub checked: Option<String>,
    /// Whether those are the whole of the ranges that were given.
    pub is_whole: bool,
}

impl Comparison {
    /// The report of a claim that this comparison has refuted.
    pub fn refutation(&self, about: About, formula: &str) -> Option<Report> {
        let mut report = Report::new(about, Some(formula));
        report.refute(self.counterexample.clone()?);
        Some(report)
    }
}

/// The small end of a range. It grows with `size` until it is the whole.
fn small_end(range: &Range, size: u64) -> Range {
    let shortened = |lengths: &std::ops::RangeInclusive<usize>, more: u64| {
        *lengths.start()
            ..=lengths
                .start()
                .saturating_add(more as usize)
                .min(*lengths.end())
    };
    match range {
        Range::Numbers(numbers) => Range::Numbers(
            *numbers.start()..=numbers.start().saturating_add(size).min(*numbers.end()),
        ),
        Range::Lists { lengths, max } => Range::Lists {
            lengths: shortened(lengths, size),
            max: size.min(*max),
        },
        Range::Strings { lengths, alphabet } => Range::Strings {
            lengths: shortened(lengths, size),
            alphabet: alphabet.clone(),
        },
        Range::One(_) => range.clone(),
    }
}

impl Prover<'_> {
    /// Compares a formula with the table on `ranges`, which are of axes and of open params. Where `work` is too little
    /// for the whole, it takes their small end. Only a cancellation, or a fault in the rules or the formula, is an error.
    pub fn compare_on(
        &self,
        about: About,
        text: &str,
        ranges: &[(String, Range)],
        work: u64,
    ) -> Result<Comparison> {
        let formula = Formula::from_text(self.rules, text, about.ty())?;
        let (inputs, whole) = self.inputs_with_ranges(ranges);
        let least_work = |domain: &Domain| {
            let settings = Domain(domain.0[..self.any.len()].to_vec()).size(&inputs);
            let cells = domain.size(&inputs);
            cells
                .saturating_mul(WORK_PER_CELL)
                .saturating_add(settings.saturating_mul(WORK_PER_SETTING))
        };
        let mut work = if least_work(&whole) <= work {
            work
        } else {
            work.min(WORK_FOR_A_PART)
        };
        let (mut comparison, mut size, mut last_cells) = (Comparison::default(), 0, 4);
        // Small ranges come first, for the smallest counterexample, and so that a costly game is checked somewhere.
        while !comparison.is_whole {
            size += 1 + size / 8;
            let part = Domain(whole.0.iter().map(|range| small_end(range, size)).collect());
            if least_work(&part) > work {
                break;
            }
            let cells = part.size(&inputs);
            let is_a_step = cells >= 8 * last_cells && cells <= whole.size(&inputs) / 8;
            if !is_a_step && part != whole {
                continue;
            }
            last_cells = cells;
            match self.first_difference(about, &formula, &inputs, &part, &mut work) {
                Ok(None) => {}
                Ok(counterexample) => {
                    return Ok(Comparison {
                        counterexample,
                        ..comparison
                    });
                }
                Err(error) if error.is_limit() && error.kind() != ErrorKind::Interrupted => break,
                Err(error) => return Err(error),
            }
            comparison.checked = Some(part.describe(&inputs));
            comparison.is_whole = part == whole;
        }
        Ok(comparison)
    }

    /// The open params and then the axes, each with its given range or a small one.
    fn inputs_with_ranges(&self, ranges: &[(String, Range)]) -> (Vec<Field>, Domain) {
        let given = |name: &str| {
            ranges
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, range)| range.clone())
        };
        let least = self.open_values(&self.settings(1)[0]);
        let (mut inputs, mut all) = (Vec::new(), Vec::new());
        for name in &self.any {
            let first = least[name]
                .as_int()
                .and_then(|value| value.to_u64())
                .unwrap_or(0);
            inputs.push(Field {
                name: name.clone(),
                kind: Kind::Natural,
            });
            all.push(given(name).unwrap_or(Range::Numbers(
                first..=first.saturating_add(DEFAULT_VALUES - 1),
            )));
        }
        let defaults = domain(self.rules, self.rules.axes(), DEFAULT_CELLS);
        for (axis, default) in self.rules.axes().iter().zip(defaults.0) {
            inputs.push(axis.clone());
            all.push(given(&axis.name).unwrap_or(default));
        }
        (inputs, Domain(all))
    }

    fn first_difference(
        &self,
        about: About,
        formula: &Formula,
        inputs: &[Field],
        ranges: &Domain,
        work: &mut u64,
    ) -> Result<Option<Counterexample>> {
        let (params, axes) = ranges.0.split_at(self.any.len());
        let (params, _memory) =
            Domain(params.to_vec()).axes(&inputs[..params.len()], &self.budget)?;
        let (axes, sizes) = (
            Domain(axes.to_vec()),
            params.iter().map(|param| param.len()).collect::<Vec<_>>(),
        );
        for tuple in tuples(&sizes) {
            let setting = self.setting(params.iter().zip(tuple).map(|(param, at)| param.value(at)));
            // Past the deadline every setting fails, and must not pass for one that its `where` rules out.
            self.budget.check()?;
            if let Some(rules) = setting
                && let Some(found) =
                    self.first_difference_at(&rules, about, formula, &axes, work)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn first_difference_at(
        &self,
        rules: &Rules,
        about: About,
        formula: &Formula,
        axes: &Domain,
        work: &mut u64,
    ) -> Result<Option<Counterexample>> {
        let mut solver = Solver::new(rules, &self.budget);
        let want = if about == About::P {
            Want::Outcomes
        } else {
            Want::Values
        };
        let table = solver.limit_work(*work).partial_table(axes, want)?;
        *work = work.saturating_sub(solver.work() + WORK_PER_SETTING);
        let mut interpreter = Interpreter::new(rules, &self.budget);
        // What is known of an unfinished table is still worth comparing.
        interpreter.limit_steps((*work).max(WORK_FOR_A_PART / 10) / WORK_PER_STEP);
        for (position, cell) in table.entries() {
            let Some(position) = rules.arrange_axes(&position)? else {
                continue;
            };
            let claimed = Answer::claimed(evaluate(&mut interpreter, formula, &position)?);
            let actual = match cell {
                Cell::Value(value) => Answer::of_value(about, value),
                Cell::Outcome(outcome) => Answer::Outcome(outcome),
                Cell::Outside | Cell::Unknown => continue,
            };
            if claimed != actual {
                return Ok(Some(
                    self.counterexample(rules, position, claimed, actual, None),
                ));
            }
        }
        *work = work.saturating_sub(interpreter.steps() * WORK_PER_STEP);
        match table.stopped() {
            Some(limit) => Err(limit.clone()),
            None => Ok(None),
        }
    }
}

fn evaluate(interpreter: &mut Interpreter, formula: &Formula, position: &[Value]) -> Result<Value> {
    interpreter.formula(formula, position).map_err(|error| {
        error.note(grundy_base::msg!(
            "in position {state}",
            state = grundy_lang::State(position.to_vec())
        ))
    })
}
