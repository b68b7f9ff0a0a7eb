//! Compares a formula with computed values: on small positions before any proof, and on ranges that the user gave.

use grundy_base::{Result, Status, msg, unless_failed, within_limits};
use grundy_lang::choices::tuples;
use grundy_lang::tree::Field;
use grundy_lang::{Formula, Interpreter, Kind, Rules, State, WORK_PER_STEP};
use grundy_solve::{Cell, Domain, Range, Solver, Table};

use crate::prove::counterexample::Difference;
use crate::prove::plan::about;
use crate::prove::samples::{domain, want};
use crate::prove::{About, Answer, Counterexample, Prover, Report};

/// The work for the small positions, in about nanoseconds.
const WORK: u64 = 40_000_000;
/// The work of evaluating a formula at one cell, and of compiling the rules at one setting of the params.
const WORK_PER_CELL: u64 = 150;
const WORK_PER_SETTING: u64 = 1_000_000;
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
    pub fn refutation(&self, claim: &Formula) -> Option<Report> {
        let mut report = Report::of(claim);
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
    /// Compares a claim with the values of small positions, and refutes it at the first difference.
    pub(crate) fn compare(&self, claim: &Formula, report: &mut Report) -> Result<()> {
        let settings = self.settings(8);
        for rules in &settings {
            let mut solver = Solver::new(rules, &self.budget);
            solver.limit_work(WORK / settings.len() as u64);
            let mut interpreter = Interpreter::new(rules, &self.budget);
            interpreter.limit_steps(WORK / 20);
            let mut checked = None;
            for cells in [16, 64, 256, 1024, 4096] {
                let domain = domain(rules, rules.axes(), cells);
                let table = solver.partial_table(&domain, want(about(claim)))?;
                match within_limits(first_difference(&mut interpreter, claim, &table))? {
                    Some(Some(difference)) => {
                        let option = telling_option(
                            &mut solver,
                            &mut interpreter,
                            about(claim),
                            &difference,
                        );
                        report.refute(self.counterexample(
                            rules,
                            difference,
                            unless_failed(option)?,
                        ));
                        return Ok(());
                    }
                    Some(None) if table.stopped().is_none() => {
                        checked = Some(domain.describe(rules.axes()))
                    }
                    _ => break,
                }
            }
            if let Some(ranges) = checked {
                let params = self.open_values(rules);
                let params: String = params
                    .iter()
                    .map(|(name, value)| format!("{name}={value} "))
                    .collect();
                report.checked.push(params + &ranges);
            }
        }
        self.budget.check()
    }

    /// Whether no small position refutes a formula.
    pub(crate) fn fits_small_cases(&self, formula: &Formula) -> Result<bool> {
        let mut report = Report::of(formula);
        self.compare(formula, &mut report)?;
        Ok(report.status != Status::Refuted)
    }

    /// Compares a formula with the table on `ranges`, which are of axes and of open params. Where `work` is too little
    /// for the whole, it takes their small end. Only a cancellation, or a fault in the rules or the formula, is an error.
    pub fn compare_on(
        &self,
        formula: &Formula,
        ranges: &[(String, Range)],
        work: u64,
    ) -> Result<Comparison> {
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
        let mut comparison = Comparison::default();
        let mut size = 0;
        let mut last_cells = 4;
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
            let Some(found) =
                within_limits(self.counterexample_in(formula, &inputs, &part, &mut work))?
            else {
                break;
            };
            if found.is_some() {
                comparison.counterexample = found;
                break;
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

    /// A counterexample in ranges of the open params and the axes. What it spends is taken from `work`.
    fn counterexample_in(
        &self,
        formula: &Formula,
        inputs: &[Field],
        ranges: &Domain,
        work: &mut u64,
    ) -> Result<Option<Counterexample>> {
        let (params, axes) = ranges.0.split_at(self.any.len());
        let (params, _memory) =
            Domain(params.to_vec()).axes(&inputs[..params.len()], &self.budget)?;
        let axes = Domain(axes.to_vec());
        let sizes: Vec<usize> = params.iter().map(|param| param.len()).collect();
        for tuple in tuples(&sizes) {
            let setting = self.setting(params.iter().zip(tuple).map(|(param, at)| param.value(at)));
            // Past the deadline every setting fails, and must not pass for one that its `where` rules out.
            self.budget.check()?;
            if let Some(rules) = setting
                && let Some(difference) = self.difference_at(&rules, formula, &axes, work)?
            {
                return Ok(Some(self.counterexample(&rules, difference, None)));
            }
        }
        Ok(None)
    }

    fn difference_at(
        &self,
        rules: &Rules,
        formula: &Formula,
        axes: &Domain,
        work: &mut u64,
    ) -> Result<Option<Difference>> {
        let mut solver = Solver::new(rules, &self.budget);
        let table = solver
            .limit_work(*work)
            .partial_table(axes, want(about(formula)))?;
        *work = work.saturating_sub(solver.work() + WORK_PER_SETTING);
        let mut interpreter = Interpreter::new(rules, &self.budget);
        // What is known of an unfinished table is still worth comparing.
        interpreter.limit_steps((*work).max(WORK_FOR_A_PART / 10) / WORK_PER_STEP);
        let difference = first_difference(&mut interpreter, formula, &table)?;
        *work = work.saturating_sub(interpreter.steps() * WORK_PER_STEP);
        match (difference, table.stopped()) {
            (None, Some(limit)) => Err(limit.clone()),
            (difference, _) => Ok(difference),
        }
    }
}

/// The first position of a table at which a formula is wrong.
fn first_difference(
    interpreter: &mut Interpreter,
    formula: &Formula,
    table: &Table,
) -> Result<Option<Difference>> {
    for (position, cell) in table.entries() {
        let Some(position) = interpreter.rules().arrange_axes(&position)? else {
            continue;
        };
        let claimed = interpreter.formula(formula, &position).map_err(|error| {
            error.note(msg!("in position {state}", state = State(position.clone())))
        })?;
        let claimed = Answer::claimed(claimed);
        let actual = match cell {
            Cell::Value(value) => Answer::of_value(about(formula), value),
            Cell::Outcome(outcome) => Answer::Outcome(outcome),
            Cell::Outside | Cell::Unknown => continue,
        };
        if claimed != actual {
            return Ok(Some(Difference {
                position,
                claimed,
                actual,
            }));
        }
    }
    Ok(None)
}

/// An option that is lost, or that has the claimed value.
fn telling_option(
    solver: &mut Solver,
    interpreter: &mut Interpreter,
    about: About,
    difference: &Difference,
) -> Result<Option<Vec<State>>> {
    solver.limit_work(10 * WORK);
    interpreter.limit_steps(WORK);
    let Some(state) = interpreter.opening(&difference.position)? else {
        return Ok(None);
    };
    let wanted = match about {
        About::P => Answer::of_value(about, 0),
        About::Sg => difference.claimed.clone(),
    };
    for option in interpreter.options(&state)? {
        if option.rule.is_some() && Answer::of_value(about, solver.sum_value(&option.to)?) == wanted
        {
            return Ok(Some(option.to));
        }
    }
    Ok(None)
}
