//! The moves of a strategy in words, which must be true as they read.

use grundy_base::{Message, msg};
use grundy_lang::build::{Defs, binary};
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, LabelPart};
use grundy_lang::{Rules, print};

use super::cover::Candidate;
use crate::apply::branch::Branch;
use crate::apply::search::Moves;

/// The most characters of a target that a sentence quotes.
const LONGEST_TARGET: usize = 100;

/// The words for one candidate.
pub(crate) struct Wording<'a> {
    rules: &'a Rules,
    defs: &'a Defs,
    branch: &'a Branch,
    order: &'a [usize],
    /// The slot of each guessed variable, and its value.
    values: Vec<(usize, Expr)>,
}

impl<'a> Wording<'a> {
    /// `None` if a term or its variable would mean nothing to a reader of the rules.
    pub fn new(
        rules: &'a Rules,
        defs: &'a Defs,
        moves: &'a Moves,
        candidate: &'a Candidate,
    ) -> Option<Self> {
        let mut wording = Self {
            rules,
            defs,
            branch: &moves.branches[candidate.branch],
            order: &candidate.order,
            values: Vec::new(),
        };
        for (place, term) in candidate.guessed() {
            let slot = wording.branch.loops[place].as_ref()?.slot;
            let value = moves.guesses[candidate.branch][place].plain(term)?;
            let mut mentioned = value.free_variables().into_iter().chain([slot]);
            if !mentioned.all(|slot| wording.is_users(slot)) {
                return None;
            }
            wording.values.push((slot, value));
        }
        // The reader would look a `let` up in the rules, where the fields are not exchanged.
        let mut clauses = wording.branch.rule.clauses.iter();
        if !candidate.order.is_sorted() && clauses.any(|clause| matches!(clause, Clause::Let(..))) {
            return None;
        }
        Some(wording)
    }

    /// Whether a variable stands in the rules. The wanted value has moved those after the fields up by one.
    fn is_users(&self, slot: usize) -> bool {
        slot <= self.rules.program().moves[self.branch.index].locals.len()
    }

    fn name(&self, slot: usize) -> &str {
        &self.branch.rule.locals[slot].name
    }

    fn text(&self, expr: &Expr) -> String {
        print::expression(self.rules, &self.defs.0, &self.branch.rule.locals, expr)
    }

    /// The text of an expression in terms of the ascending fields, if the candidate has an order.
    fn ordered_text(&self, expr: &Expr) -> String {
        let mut expr = expr.clone();
        expr.rewrite(&mut |part| {
            if let ExprKind::Local(slot) = &mut part.kind
                && let Some(place) = self.order.get(*slot)
            {
                *slot = *place;
            }
        });
        self.text(&expr)
    }

    /// The name of each guessed variable, and its value in the names that the rule has for the fields.
    pub fn values(&self) -> Vec<(String, String)> {
        let named = |(slot, value): &(usize, Expr)| (self.name(*slot).into(), self.text(value));
        self.values.iter().map(named).collect()
    }

    /// The move, with the variables that the player must still choose.
    pub fn describe(&self) -> Message {
        let mut free = Vec::new();
        for clause in &self.branch.rule.clauses {
            if let Clause::For(bound, _) = clause {
                free.extend(bound.slots());
            }
        }
        free.retain(|&slot| self.is_users(slot) && self.values.iter().all(|given| given.0 != slot));
        let step = self.step();
        if free.is_empty() {
            return step;
        }
        let names: Vec<&str> = free.into_iter().map(|slot| self.name(slot)).collect();
        let names = names.join(", ");
        msg!("{step}, for a suitable {names}", step, names)
    }

    fn step(&self) -> Message {
        let rule = &self.branch.rule;
        // The words of a label may name a field, so they do not serve where the fields have an order.
        if let ([(slot, value)], []) = (&self.values[..], self.order) {
            let tells = |part: &LabelPart| matches!(part, LabelPart::Value(e) if e.uses(*slot));
            if let Some(label) = &rule.label
                && label.iter().any(tells)
            {
                return self.filled(label, *slot, value);
            }
            let [heap, taken] = [0, *slot].map(|slot| self.branch.variable(slot));
            if rule.target == binary(heap, BinaryOp::Sub, taken) {
                return msg!("take {amount}", amount = self.text(value));
            }
        }
        let mut target = self.ordered_text(&rule.target);
        if let Some((end, _)) = target.char_indices().nth(LONGEST_TARGET) {
            target.replace_range(end.., " ...");
        }
        if self.values.is_empty() {
            return msg!("move to {target}", target);
        }
        let equation = |(slot, value): &(usize, Expr)| {
            format!("{} = {}", self.name(*slot), self.ordered_text(value))
        };
        let values: Vec<String> = self.values.iter().map(equation).collect();
        let values = values.join(", ");
        msg!("move to {target} with {values}", target, values)
    }

    /// A label with its expressions written out, and `value` for the variable in `slot`.
    fn filled(&self, label: &[LabelPart], slot: usize, value: &Expr) -> Message {
        // "n - {k}" must not become "n - a + b".
        let operators = ['+', '-', '*', '/', '%', '^', '&', '|', '×', '÷', '−'];
        let has_operator = label
            .iter()
            .any(|part| matches!(part, LabelPart::Text(text) if text.contains(operators)));
        let mut words = String::new();
        for part in label {
            let mut expr = match part {
                LabelPart::Text(text) => {
                    words += text;
                    continue;
                }
                LabelPart::Value(expr) => expr.clone(),
            };
            expr.rewrite(&mut |part| {
                if part.kind == ExprKind::Local(slot) {
                    *part = value.clone();
                }
            });
            let is_compound = matches!(
                expr.kind,
                ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::If(..) | ExprKind::Let(..)
            );
            if has_operator && is_compound {
                words += &format!("({})", self.text(&expr));
            } else {
                words += &self.text(&expr);
            }
        }
        Message::verbatim(words)
    }
}

/// Some moves as alternatives; `None` if there are none, or if one cannot be put in words.
pub(crate) fn one_of(
    rules: &Rules,
    defs: &Defs,
    moves: &Moves,
    candidates: &[Candidate],
) -> Option<Message> {
    let mut steps = Vec::new();
    for candidate in candidates {
        steps.push(Wording::new(rules, defs, moves, candidate)?.describe());
    }
    steps
        .into_iter()
        .reduce(|first, second| msg!("{first}; or {second}", first, second))
}
