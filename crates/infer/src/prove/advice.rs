//! The moves of a strategy in words, which must be true as they read.

use grundy_base::{Message, Source, msg};
use grundy_lang::tree::{Clause, Expr, ExprKind, LabelPart};
use grundy_lang::{Formula, Rules, Type};

use crate::prove::strategy::{Shape, slots};
use crate::prove::syntax;

/// The names of the fields, starting with that at `first` and going round.
pub(crate) fn field_names(rules: &Rules, first: usize) -> Vec<String> {
    let mut names: Vec<String> = rules
        .program()
        .fields
        .iter()
        .map(|field| field.name.clone())
        .collect();
    names.rotate_left(first);
    names
}

/// The fields that share their name with an argument of `start`, but do not open with its value.
pub(crate) fn namesakes(rules: &Rules) -> Vec<&str> {
    let program = rules.program();
    let Some(start) = &program.start else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for (at, field) in program.fields.iter().enumerate() {
        let Some(slot) = start
            .arguments
            .iter()
            .position(|argument| argument.name == field.name)
        else {
            continue;
        };
        let opening = match &start.state.expr.kind {
            ExprKind::Tuple(members) => &members[at].kind,
            whole => whole,
        };
        if !matches!(opening, ExprKind::Local(own) if *own == slot) {
            names.push(field.name.as_str());
        }
    }
    names
}

impl Shape<'_> {
    /// The move, with `value` for the sought variable: by its label if it has one.
    pub(crate) fn describe(&self, rules: &Rules, value: Option<&str>) -> Message {
        let (source, fields) = (rules.source(), &rules.program().fields);
        let target = syntax::abridged(source.slice(self.rule.target.span));
        let Some(((slot, _), value)) = self.sought.zip(value) else {
            return self.move_to(&target, None);
        };
        let tells = |part: &LabelPart| matches!(part, LabelPart::Value(expr) if expr.uses(slot));
        if let Some(label) = self
            .rule
            .label
            .as_ref()
            .filter(|label| label.iter().any(tells))
        {
            return self.with_the_rest(filled(source, label, slot, value), true);
        }
        if fields.len() == 1
            && target == format!("{} - {}", fields[0].name, self.rule.locals[slot].name)
        {
            return self.with_the_rest(msg!("take {amount}", amount = value), true);
        }
        self.move_to(&target, Some(value))
    }

    /// The move that the statement makes on the ascending fields turned by `turn` places, in terms of those.
    ///
    /// The label is left out, since its words may name a field. `None` if the names cannot simply be exchanged.
    pub(crate) fn describe_turned(
        &self,
        rules: &Rules,
        value: Option<&str>,
        turn: usize,
    ) -> Option<Message> {
        // The reader would look a `let` up in the rules, where the fields are not exchanged.
        if turn > 0
            && self
                .rule
                .clauses
                .iter()
                .any(|clause| matches!(clause, Clause::Let(..)))
        {
            return None;
        }
        let names: Vec<(usize, String)> =
            field_names(rules, turn).into_iter().enumerate().collect();
        let target = syntax::abridged(&syntax::written(rules.source(), &self.rule.target, &names));
        let Some(value) = value else {
            return Some(self.move_to(&target, None));
        };
        let inputs = self.inputs(rules);
        let formula = Formula::over(
            rules,
            &inputs,
            Source::new("formula", value),
            Some(Type::Int),
        )
        .ok()?;
        if formula.body.locals[inputs.len()..]
            .iter()
            .any(|local| names.iter().any(|(_, name)| *name == local.name))
        {
            return None;
        }
        Some(self.move_to(
            &target,
            Some(&syntax::written(
                &formula.source,
                &formula.body.expr,
                &names,
            )),
        ))
    }

    fn move_to(&self, target: &str, value: Option<&str>) -> Message {
        let Some(((slot, _), value)) = self.sought.zip(value) else {
            return self.with_the_rest(msg!("move to {target}", target), false);
        };
        let name = &self.rule.locals[slot].name;
        self.with_the_rest(
            msg!(
                "move to {target} with {name} = {value}",
                target,
                name,
                value
            ),
            true,
        )
    }

    /// Adds the loop variables that the player must still choose.
    fn with_the_rest(&self, step: Message, sought_is_given: bool) -> Message {
        let bound = |clause: &Clause| {
            if let Clause::For(pattern, _) = clause {
                slots(pattern)
            } else {
                Vec::new()
            }
        };
        let is_given =
            |slot: usize| sought_is_given && self.sought.is_some_and(|(own, _)| own == slot);
        let free = self
            .rule
            .clauses
            .iter()
            .flat_map(bound)
            .filter(|&slot| !is_given(slot));
        let names = free
            .map(|slot| self.rule.locals[slot].name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        if names.is_empty() {
            step
        } else {
            msg!("{step}, for a suitable {names}", step, names)
        }
    }
}

/// A label with its expressions written out, and `value` for the variable in `slot`.
fn filled(source: &Source, label: &[LabelPart], slot: usize, value: &str) -> Message {
    // "n - {k}" must not become "n - a + b".
    let has_operator = |part: &LabelPart| matches!(part, LabelPart::Text(text) if text.contains(['+', '-', '*', '/', '%', '^', '&', '|', '×', '÷', '−']));
    let needs_brackets = label.iter().any(has_operator);
    let written = |expr: &Expr| match expr.kind {
        ExprKind::Local(own) if own == slot => value.to_string(),
        _ => syntax::written(source, expr, &[(slot, syntax::bracketed(value))]),
    };
    let part = |part: &LabelPart| match part {
        LabelPart::Text(text) => text.clone(),
        LabelPart::Value(expr) if needs_brackets => syntax::bracketed(&written(expr)),
        LabelPart::Value(expr) => written(expr),
    };
    Message::verbatim(label.iter().map(part).collect::<String>())
}

/// The steps as alternatives.
pub(crate) fn one_of(steps: impl IntoIterator<Item = Message>) -> Message {
    let joined = steps
        .into_iter()
        .reduce(|first, second| msg!("{first}; or {second}", first, second));
    joined.unwrap_or(msg!("there is no other position"))
}
