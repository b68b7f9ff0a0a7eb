//! Small cases: settings of the params, positions, and the check of a claim against computed values.

use std::collections::BTreeMap;

use grundy_base::{Result, unless_failed};
pub use grundy_lang::choices::tuples;
use grundy_lang::tree::Field;
use grundy_lang::{Formula, Interpreter, Kind, Rules, State, Value};
use grundy_solve::{Cell, Domain, Range, Solver, Want};

use crate::prove::{About, Answer, Counterexample, Prover, Report, syntax};

/// The work that the check of a claim may take, in about nanoseconds.
const WORK: u64 = 40_000_000;

/// Ranges for some fields that give about `cells` positions.
pub fn domain(rules: &Rules, fields: &[Field], cells: u64) -> Domain {
    let at_size = |size: u64| {
        let range = |field: &Field| match field.kind {
            Kind::Natural => Range::Numbers(0..=size),
            Kind::String => {
                let alphabet = Some(syntax::alphabet(rules)).filter(|letters| letters.len() > 1);
                Range::Strings {
                    lengths: 0..=size.min(12) as usize,
                    alphabet: alphabet.unwrap_or(vec!['a', 'b']),
                }
            }
            _ => Range::Lists {
                lengths: 0..=(size * 2 / 3).clamp(1, 6) as usize,
                max: size,
            },
        };
        Domain(fields.iter().map(range).collect())
    };
    let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 8))
        .take_while(|&size| size <= cells);
    at_size(
        sizes
            .take_while(|&size| at_size(size).size(fields) <= cells)
            .last()
            .unwrap_or(1),
    )
}

impl Prover<'_> {
    /// The rules with these values for the open params, if that is allowed.
    pub(crate) fn setting(&self, values: impl IntoIterator<Item = Value>) -> Option<Rules> {
        self.rules
            .with_params_within(
                &self.any.iter().zip(values).collect::<Vec<_>>(),
                &self.budget,
            )
            .ok()
    }

    /// The open params' values in some rules.
    pub(crate) fn open_values(&self, rules: &Rules) -> BTreeMap<String, Value> {
        let value = |name: &String| {
            Some((
                name.clone(),
                rules.param_values()[rules.param_named(name).ok()?].clone(),
            ))
        };
        self.any.iter().filter_map(value).collect()
    }

    /// The rules at a few small values of the open params, smallest first, and as they were given.
    pub(crate) fn settings(&self, most: usize) -> Vec<Rules> {
        let sizes = vec![if self.any.len() > 2 { 5 } else { 12 }; self.any.len()];
        let mut values: Vec<_> = tuples(&sizes).take(4096).collect();
        values.sort_by_key(|tuple| tuple.iter().sum::<usize>());
        let mut all: Vec<Rules> = values
            .into_iter()
            .filter_map(|tuple| self.setting(tuple.into_iter().map(Value::from)))
            .take(most)
            .collect();
        if all
            .iter()
            .all(|rules| rules.param_values() != self.rules.param_values())
        {
            all.push(self.rules.clone());
        }
        all
    }

    /// Small values of the axes, with the opening positions that they give.
    pub(crate) fn openings(&self, rules: &Rules, cells: u64) -> Result<Vec<(Vec<Value>, State)>> {
        let (axes, _memory) =
            domain(rules, rules.axes(), cells).axes(rules.axes(), &self.budget)?;
        let (mut interpreter, mut found) = (Interpreter::new(rules, &self.budget), Vec::new());
        interpreter.limit_steps(cells * 400);
        for tuple in tuples(&axes.iter().map(|axis| axis.len()).collect::<Vec<_>>()) {
            let position: Vec<Value> = axes
                .iter()
                .zip(tuple)
                .map(|(axis, at)| axis.value(at))
                .collect();
            found.extend(
                unless_failed(interpreter.opening(&position))?
                    .flatten()
                    .map(|state| (position, state)),
            );
        }
        Ok(found)
    }

    /// Some legal states that small opening positions lead to, and the states that each of those leads to.
    pub(crate) fn neighbourhood(
        &self,
        rules: &Rules,
        cells: u64,
    ) -> Result<Vec<(State, Vec<State>)>> {
        let mut states: Vec<State> = self
            .openings(rules, cells)?
            .into_iter()
            .map(|(_, state)| state)
            .collect();
        let (mut interpreter, mut found) = (Interpreter::new(rules, &self.budget), Vec::new());
        interpreter.limit_steps(cells * 400);
        let mut seen = rustc_hash::FxHashSet::default();
        states.retain(|state| seen.insert(state.clone()));
        while let Some(state) = states
            .get(found.len())
            .filter(|_| found.len() < 2 * cells as usize)
            .cloned()
        {
            let Some(options) = unless_failed(interpreter.options(&state))? else {
                break;
            };
            let parts: Vec<State> = options.into_iter().flat_map(|option| option.to).collect();
            states.extend(
                parts
                    .iter()
                    .filter(|&part| seen.insert(part.clone()))
                    .cloned(),
            );
            found.push((state, parts));
        }
        Ok(found)
    }

    /// Compares a claim with computed values, and refutes it at the first difference.
    pub(crate) fn compare(
        &self,
        about: About,
        formula: &Formula,
        report: &mut Report,
    ) -> Result<()> {
        let settings = self.settings(8);
        for rules in &settings {
            let (mut solver, mut interpreter) = (
                Solver::new(rules, &self.budget),
                Interpreter::new(rules, &self.budget),
            );
            solver.limit_work(WORK / settings.len() as u64);
            interpreter.limit_steps(WORK / 20);
            let mut checked = None;
            'sizes: for cells in [16, 64, 256, 1024, 4096] {
                let domain = domain(rules, rules.axes(), cells);
                let table = solver.partial_table(
                    &domain,
                    if about == About::P {
                        Want::Outcomes
                    } else {
                        Want::Values
                    },
                )?;
                for (position, cell) in table.entries() {
                    let Some(position) = rules.arrange_axes(&position)? else {
                        continue;
                    };
                    let claimed = match interpreter.formula(formula, &position) {
                        Err(error) if error.is_limit() => break 'sizes,
                        claimed => Answer::claimed(claimed.map_err(|error| {
                            error.note(grundy_base::msg!(
                                "in position {state}",
                                state = State(position.clone())
                            ))
                        })?),
                    };
                    let actual = match cell {
                        Cell::Value(value) => Answer::of_value(about, value),
                        Cell::Outcome(outcome) => Answer::Outcome(outcome),
                        Cell::Outside | Cell::Unknown => continue,
                    };
                    if claimed != actual {
                        let option = unless_failed(telling_option(
                            &mut solver,
                            &mut interpreter,
                            &position,
                            about,
                            &claimed,
                        ))?;
                        report
                            .refute(self.counterexample(rules, position, claimed, actual, option));
                        return Ok(());
                    }
                }
                if table.stopped().is_some() {
                    break;
                }
                checked = Some(domain.describe(rules.axes()));
            }
            let params: String = self
                .open_values(rules)
                .iter()
                .map(|(name, value)| format!("{name}={value} "))
                .collect();
            report
                .checked
                .extend(checked.map(|ranges| params + &ranges));
        }
        self.budget.check()
    }

    /// `option` is `None` if the options were not looked at, and `Some(None)` if none has what was claimed.
    pub(crate) fn counterexample(
        &self,
        rules: &Rules,
        position: Vec<Value>,
        claimed: Answer,
        actual: Answer,
        option: Option<Option<Vec<State>>>,
    ) -> Counterexample {
        let mut found = Counterexample {
            params: self.open_values(rules),
            position,
            claimed,
            actual,
            option: option.clone().flatten(),
            explanation: Vec::new(),
        };
        found.explanation = crate::prove::explain::counterexample(rules, &found, option.is_some());
        found
    }
}

/// An option that is lost, or that has the claimed value.
fn telling_option(
    solver: &mut Solver,
    interpreter: &mut Interpreter,
    position: &[Value],
    about: About,
    claimed: &Answer,
) -> Result<Option<Vec<State>>> {
    solver.limit_work(10 * WORK);
    interpreter.limit_steps(WORK);
    let Some(state) = interpreter.opening(position)? else {
        return Ok(None);
    };
    let wanted = if about == About::P {
        Answer::of_value(about, 0)
    } else {
        claimed.clone()
    };
    for option in interpreter
        .options(&state)?
        .into_iter()
        .filter(|option| option.rule.is_some())
    {
        if Answer::of_value(about, solver.sum_value(&option.to)?) == wanted {
            return Ok(Some(option.to));
        }
    }
    Ok(None)
}
