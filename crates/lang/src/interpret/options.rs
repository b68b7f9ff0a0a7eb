//! The game that the rules state: its positions, their verdicts and their options.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_base::{Error, Outcome, Result, msg};

use super::expr::{Flow, GO_ON};
use super::{Frame, Interpreter};
use crate::rules::{abridged, arrange};
use crate::tree::{Body, Clause, LabelPart, MoveRule};
use crate::{State, Value};

/// One option of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The sum of positions that it leaves. A `move` leaves exactly one.
    pub to: Vec<State>,
    /// The `move` or `split` statement that gives it; `None` for the move by which a `win if` ends the game.
    pub rule: Option<usize>,
    /// What the move is called, if labels were asked for.
    pub label: Option<String>,
}

type Visitor<'v> = &'v mut dyn FnMut(Move) -> Result<ControlFlow<()>>;

impl Interpreter<'_> {
    /// The state with these fields, sorted and dropped as they ask; `None` if it is not legal.
    pub fn state(&mut self, fields: Vec<Value>) -> Result<Option<State>> {
        let program = self.rules.program();
        let Some(state) = arrange(&program.fields, program.symmetric, fields).map(State) else {
            return Ok(None);
        };
        if !self.holds(program.condition.as_ref(), &state.0, &state)? {
            return Ok(None);
        }
        Ok(Some(state))
    }

    /// The opening position at these values of the axes; `None` if they are outside the game.
    pub fn opening(&mut self, axes: &[Value]) -> Result<Option<State>> {
        let Some(axes) = self.rules.arrange_axes(axes)?.map(State) else {
            return Ok(None);
        };
        let Some(start) = &self.rules.program().start else {
            return self.state(axes.0);
        };
        if !self.holds(start.condition.as_ref(), &axes.0, &axes)? {
            return Ok(None);
        }
        let state = self
            .body(&start.state, &axes.0)
            .map_err(|error| noting(error, &axes))?;
        self.state_of(state)
    }

    /// What the first `win if` (N) or `lose if` (P) that applies says, if one does.
    pub fn verdict(&mut self, state: &State) -> Result<Option<Outcome>> {
        let program = self.rules.program();
        for ending in &program.endings {
            let mut ordering = state.0.clone();
            loop {
                if self.holds(Some(&ending.condition), &ordering, state)? {
                    return Ok(Some(ending.outcome));
                }
                if !program.symmetric || !next_ordering(&mut ordering) {
                    break;
                }
            }
        }
        Ok(None)
    }

    /// The options of a position, without labels. Several rules may give the same one.
    pub fn options(&mut self, state: &State) -> Result<Vec<Move>> {
        self.collect(state, false)
    }

    /// The options of a position, with labels.
    pub fn labelled_options(&mut self, state: &State) -> Result<Vec<Move>> {
        self.collect(state, true)
    }

    fn collect(&mut self, state: &State, labels: bool) -> Result<Vec<Move>> {
        let mut options = Vec::new();
        let mut bytes = 0;
        let mut memory = self.budget.reserve(0)?;
        self.each_option(state, labels, &mut |option| {
            let values: usize = option
                .to
                .iter()
                .flat_map(|state| &state.0)
                .map(|field| 4 + field.length())
                .sum();
            bytes += (2 * size_of::<Move>() + values * size_of::<Value>()) as u64;
            if options.len() % 256 == 255 {
                memory.resize(bytes)?;
            }
            options.push(option);
            GO_ON
        })?;
        Ok(options)
    }

    /// Hands the options of a position to `visit`, one at a time, until it breaks off.
    ///
    /// A lost position has none, and a won one has the one move to the empty sum. Under misère play those two
    /// keep their verdicts whatever that suggests, so ask [`verdict`](Self::verdict) first.
    pub fn each_option(&mut self, state: &State, labels: bool, visit: Visitor) -> Result<()> {
        match self.verdict(state)? {
            Some(Outcome::N) => {
                let label = if labels { Some("win".into()) } else { None };
                let _ = visit(Move {
                    to: Vec::new(),
                    rule: None,
                    label,
                })?;
            }
            Some(_) => {}
            None => {
                for rule in 0..self.rules.program().moves.len() {
                    if self.options_by(rule, state, labels, visit)?.is_break() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Hands over the options that one `move` or `split` statement gives, heedless of `win if` and `lose if`.
    pub fn options_by(
        &mut self,
        index: usize,
        state: &State,
        labels: bool,
        visit: Visitor,
    ) -> Flow {
        let program = self.rules.program();
        let rule = &program.moves[index];
        let clauses = self.rules.clauses_to_run(index);
        // A symmetric state is ascending, so this goes through all its orderings.
        let mut ordering = state.0.clone();
        loop {
            let flow = self.within(&rule.locals, &ordering, |this, base| {
                let frame = this.rules_frame(base);
                this.each(clauses, &frame, &mut |this| {
                    let Some(option) = this.option(index, state, labels, &frame)? else {
                        return GO_ON;
                    };
                    visit(option)
                })
            });
            let flow = flow.map_err(|error| noting(advising(error, rule), state))?;
            if flow.is_break() || !program.symmetric || !next_ordering(&mut ordering) {
                return Ok(flow);
            }
        }
    }

    /// The labelled option that a statement gives with these values of all its variables, if it is legal.
    /// The clauses are not tested.
    pub fn option_with(
        &mut self,
        rule: usize,
        from: &State,
        locals: &[Value],
    ) -> Result<Option<Move>> {
        self.within(
            &self.rules.program().moves[rule].locals,
            locals,
            |this, base| this.option(rule, from, true, &this.rules_frame(base)),
        )
    }

    /// The option that the variables now give, if it is legal.
    fn option(
        &mut self,
        index: usize,
        from: &State,
        labels: bool,
        frame: &Frame,
    ) -> Result<Option<Move>> {
        let rule = &self.rules.program().moves[index];
        let target = self.eval(&rule.target, frame)?;
        // A split is a move only if all its parts are legal.
        let to: Option<Vec<State>> = if rule.split {
            let parts = target.items().iter();
            parts
                .map(|part| self.state_of(part.clone()))
                .collect::<Result<_>>()?
        } else {
            self.state_of(target)?.map(|state| vec![state])
        };
        let Some(to) = to else { return Ok(None) };
        let mut label = None;
        if labels {
            label = Some(self.label(rule, from, &to, frame)?);
        }
        Ok(Some(Move {
            to,
            rule: Some(index),
            label,
        }))
    }

    fn label(
        &mut self,
        rule: &MoveRule,
        from: &State,
        to: &[State],
        frame: &Frame,
    ) -> Result<String> {
        let Some(parts) = &rule.label else {
            return Ok(self
                .difference(from, to)
                .unwrap_or_else(|| self.choices_made(rule, to, frame)));
        };
        let mut label = String::new();
        for part in parts {
            match part {
                LabelPart::Text(text) => label += text,
                LabelPart::Value(expr) => match self.eval(expr, frame)? {
                    Value::Str(characters) => label.extend(characters.iter()),
                    value => label += &value.to_string(),
                },
            }
        }
        let program = self.rules.program();
        if program.label_needs_fields(rule) {
            let seen = program.fields.iter().zip(&self.stack[frame.base..]);
            let fields: Vec<String> = seen
                .map(|(field, value)| format!("{}={value}", field.name))
                .collect();
            label += &format!(" ({})", fields.join(", "));
        }
        Ok(label)
    }

    /// `-2` for a single heap, and `a-2, b+1` for several numbers.
    fn difference(&self, from: &State, to: &[State]) -> Option<String> {
        let program = self.rules.program();
        let [to] = to else { return None };
        let mut changes = Vec::new();
        for ((field, before), after) in program.fields.iter().zip(&from.0).zip(&to.0) {
            let change = after.as_int()? - before.as_int()?;
            let name = if from.0.len() == 1 { "" } else { &field.name };
            if !change.is_zero() {
                changes.push(format!("{name}{change:+}"));
            }
        }
        // Symmetric fields are sorted after the move, so their names would mislead.
        if changes.is_empty() || program.symmetric {
            return None;
        }
        Some(changes.join(", "))
    }

    /// The values of the `for` variables, or else what the move leaves.
    fn choices_made(&self, rule: &MoveRule, to: &[State], frame: &Frame) -> String {
        let loops = rule
            .clauses
            .iter()
            .filter(|clause| matches!(clause, Clause::For(..)));
        let mut chosen = Vec::new();
        for slot in loops.flat_map(Clause::slots) {
            let value = &self.stack[frame.base + slot];
            chosen.push(format!("{}={value}", rule.locals[slot].name));
        }
        if chosen.is_empty() {
            let parts: Vec<_> = to.iter().map(State::to_string).collect();
            return format!("-> {}", parts.join(" + "));
        }
        chosen.join(", ")
    }

    fn state_of(&mut self, value: Value) -> Result<Option<State>> {
        self.state(match value {
            Value::Tuple(fields) => Arc::unwrap_or_clone(fields),
            only => vec![only],
        })
    }

    /// Whether a condition, if there is one, holds of `inputs`. An error names the position `at`.
    fn holds(&mut self, condition: Option<&Body>, inputs: &[Value], at: &State) -> Result<bool> {
        let Some(condition) = condition else {
            return Ok(true);
        };
        let value = self
            .body(condition, inputs)
            .map_err(|error| noting(error, at))?;
        Ok(value == Value::Bool(true))
    }
}

/// Names the position in which a rule failed.
#[cold]
fn noting(error: Error, state: &State) -> Error {
    if error.place().is_some() {
        error.note(msg!("in position {state}", state = abridged(state)))
    } else {
        error
    }
}

/// A guard that stands after the clause that fails comes too late for it.
#[cold]
fn advising(error: Error, rule: &MoveRule) -> Error {
    let Some((_, place)) = error.place() else {
        return error;
    };
    let within = |clause: &Clause| {
        clause.expr().span.start <= place.start && place.end <= clause.expr().span.end
    };
    if error.suggestion().is_some() || error.is_limit() || !rule.clauses.iter().any(within) {
        return error;
    }
    error.help(msg!(
        "clauses run from left to right, so an `if` that rules this out must stand before it"
    ))
}

/// Steps to the next distinct ordering, lexicographically; false after the last.
fn next_ordering(fields: &mut [Value]) -> bool {
    let Some(pivot) = fields.windows(2).rposition(|two| two[0] < two[1]) else {
        return false;
    };
    let larger = fields
        .iter()
        .rposition(|field| *field > fields[pivot])
        .unwrap_or(pivot);
    fields.swap(pivot, larger);
    fields[pivot + 1..].reverse();
    true
}
