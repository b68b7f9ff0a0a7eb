//! A winning move in words, which must be true of the position as the input gave it.

use grundy_infer::apply::game::{ClauseBuilder, Sum, declare_fields};
use grundy_lang::Type;
use grundy_lang::build::{Substitution, index, list, node, number, pattern, tuple};
use grundy_lang::choices::permutations;
use grundy_lang::tree::{Clause, Expr, ExprKind, LabelPart, MoveRule, Program};

use super::position::text;

/// A line of output, as [`Role::Lines`](super::Role::Lines) has it.
pub(super) fn line(pieces: Vec<Expr>) -> Expr {
    node(ExprKind::Tuple(pieces), Type::Str)
}

/// The fields as a rule sees them.
pub(super) struct Ordering {
    pub fields: Vec<Expr>,
    /// Where each given field stands among them, if what the move leaves has to be put back in the given order.
    places: Vec<Expr>,
}

/// Runs over the orderings in which a rule is tried, the given one first.
pub(super) fn orderings(
    program: &Program,
    builder: &mut ClauseBuilder,
    rule: &MoveRule,
    given: &[Expr],
) -> Ordering {
    if !program.symmetric
        || given.len() < 2
        || program.start.is_some()
        || rule.split
        || rule.label.is_some()
    {
        return Ordering {
            fields: builder.orderings(program, given),
            places: Vec::new(),
        };
    }
    let mut rows = Vec::new();
    for order in permutations(&Vec::from_iter(0..given.len())) {
        let mut places = vec![number(0); given.len()];
        for (place, &from) in order.iter().enumerate() {
            places[from] = number(place);
        }
        rows.push(tuple(
            order
                .iter()
                .map(|&from| given[from].clone())
                .chain(places)
                .collect(),
        ));
    }
    let [fields, places] =
        ["", "place_of_"].map(|prefix| declare_fields(builder.scope, &program.fields, prefix));
    let row = rows[0].ty.clone();
    builder.clauses.push(Clause::For(
        pattern(&[&fields[..], &places].concat()),
        list(rows, row),
    ));
    Ordering { fields, places }
}

/// The pieces of a line that tell of a move: its label, or else what it leaves.
pub(super) fn describe(
    program: &Program,
    builder: &mut ClauseBuilder,
    rule: &MoveRule,
    substitution: &Substitution,
    ordering: &Ordering,
    left: &Sum,
) -> Vec<Expr> {
    let mut pieces = Vec::new();
    if let Some(label) = &rule.label {
        pieces.push(text(" "));
        pieces.extend(label.iter().map(|part| match part {
            LabelPart::Text(words) => text(words),
            LabelPart::Value(value) => substitution.expr(value),
        }));
        // The rule may have seen the fields in another order than the reader does.
        if program.label_needs_fields(rule) {
            for (at, (field, value)) in program.fields.iter().zip(&ordering.fields).enumerate() {
                pieces.extend([
                    text(if at == 0 { " (" } else { ", " }),
                    text(&format!("{}=", field.name)),
                    value.clone(),
                ]);
            }
            pieces.push(text(")"));
        }
        return pieces;
    }
    let values = match left {
        Sum::List(parts) => vec![parts.clone()],
        Sum::Parts(parts) if ordering.places.is_empty() => parts.concat(),
        Sum::Parts(_) => {
            let unsorted = declare_fields(builder.scope, &program.fields, "left_");
            builder.unpack(&unsorted, substitution.expr(&rule.target));
            let unsorted = list(unsorted, Type::Int);
            ordering
                .places
                .iter()
                .map(|place| index(unsorted.clone(), place.clone()))
                .collect()
        }
    };
    if let Sum::Parts(parts) = left
        && program.splits()
    {
        pieces.push(text(&format!(" {}", parts.len())));
    }
    pieces.extend(
        values
            .into_iter()
            .flat_map(|value| [text(" "), line(vec![value])]),
    );
    pieces
}
