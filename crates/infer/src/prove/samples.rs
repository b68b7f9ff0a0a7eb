//! Small cases to try things on: settings of the params, and positions.

use std::collections::BTreeMap;

use grundy_base::{Result, unless_failed};
use grundy_lang::choices::tuples;
use grundy_lang::tree::Field;
use grundy_lang::{Interpreter, Kind, Rules, State, Value};
use grundy_solve::{Domain, Range, Want};

use crate::prove::{About, Prover};

/// What a table must hold to test a claim.
pub fn want(about: About) -> Want {
    match about {
        About::P => Want::Outcomes,
        About::Sg => Want::Values,
    }
}

/// Ranges for some fields that give about `cells` positions.
pub fn domain(rules: &Rules, fields: &[Field], cells: u64) -> Domain {
    let mut alphabet = rules.alphabet();
    if alphabet.len() < 2 {
        alphabet = vec!['a', 'b'];
    }
    let at_size = |size: u64| {
        let range = |field: &Field| match field.kind {
            Kind::Natural => Range::Numbers(0..=size),
            Kind::String => Range::Strings {
                lengths: 0..=size.min(12) as usize,
                alphabet: alphabet.clone(),
            },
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
        let mut interpreter = Interpreter::new(rules, &self.budget);
        interpreter.limit_steps(cells * 400);
        let mut found = Vec::new();
        for tuple in tuples(&axes.iter().map(|axis| axis.len()).collect::<Vec<_>>()) {
            let position: Vec<Value> = axes
                .iter()
                .zip(tuple)
                .map(|(axis, at)| axis.value(at))
                .collect();
            if let Some(Some(state)) = unless_failed(interpreter.opening(&position))? {
                found.push((position, state));
            }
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
        let mut interpreter = Interpreter::new(rules, &self.budget);
        interpreter.limit_steps(cells * 400);
        let mut found = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        states.retain(|state| seen.insert(state.clone()));
        while found.len() < states.len().min(2 * cells as usize) {
            let state = states[found.len()].clone();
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
}
