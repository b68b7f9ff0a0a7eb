//! Takes folds of a whole list out of the loops that would repeat them, as in `all(x == min(h) for x in h)`.

use std::collections::BTreeSet;

use grundy_infer::apply::game::length;
use grundy_lang::build::{Scope, binary, choice, number, pattern};
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind};
use grundy_lang::{Builtin, Type};

/// For a fold of a list that is among the `outer` variables: a name, and the test that the fold needs in order not to fail.
fn invariant(expr: &Expr, outer: &BTreeSet<usize>) -> Option<(&'static str, Option<Expr>)> {
    let (ExprKind::Builtin(fold, arguments), Type::Int) = (&expr.kind, &expr.ty) else {
        return None;
    };
    let [list] = &arguments[..] else { return None };
    let is_outer =
        |list: &Expr| matches!(list.kind, ExprKind::Local(slot) if outer.contains(&slot));
    let is_padded = matches!(&list.kind, ExprKind::Binary(BinaryOp::Concat, pad, rest) if is_outer(rest)
        && matches!(&pad.kind, ExprKind::List(items) if matches!(&items[..], [Expr { kind: ExprKind::Literal(_), .. }])));
    let name = match fold {
        Builtin::Min => "smallest",
        Builtin::Max => "largest",
        Builtin::Sum => "whole",
        Builtin::Xor => "nim_sum",
        Builtin::Gcd => "common",
        _ => return None,
    };
    match fold {
        _ if is_padded => Some((name, None)),
        _ if !is_outer(list) => None,
        Builtin::Min | Builtin::Max => {
            Some((name, Some(binary(length(list), BinaryOp::Gt, number(0)))))
        }
        _ => Some((name, None)),
    }
}

/// The variable that a list is, or whose indices it is.
fn variable_of(list: &Expr) -> Option<usize> {
    match &list.kind {
        ExprKind::Local(slot) => Some(*slot),
        ExprKind::Builtin(Builtin::Indices, of) => variable_of(&of[0]),
        _ => None,
    }
}

/// Names each such fold before the first `for` of its comprehension.
pub(super) fn hoist(body: &mut Body) {
    let mut scope = Scope {
        locals: std::mem::take(&mut body.locals),
    };
    body.expr.rewrite(&mut |expr| {
        if !matches!(expr.kind, ExprKind::Comprehension(..)) {
            return;
        }
        let outer = expr.free_variables();
        let ExprKind::Comprehension(item, clauses) = &mut expr.kind else {
            return;
        };
        let Some(first) = clauses
            .iter()
            .position(|clause| matches!(clause, Clause::For(..)))
        else {
            return;
        };
        let walked = variable_of(clauses[first].expr());
        let mut lets = Vec::new();
        let inner = clauses[first + 1..].iter_mut().map(|clause| match clause {
            Clause::For(_, inner) | Clause::Let(_, inner) | Clause::If(inner) => inner,
        });
        for repeated in inner.chain([&mut **item]) {
            repeated.rewrite(&mut |part| {
                let Some((name, test)) = invariant(part, &outer) else {
                    return;
                };
                let fold = part.clone();
                let variable = scope.declare(name, Type::Int);
                let value = match &test {
                    Some(test) => choice(test.clone(), fold.clone(), number(0)),
                    None => fold.clone(),
                };
                lets.push(Clause::Let(pattern(std::slice::from_ref(&variable)), value));
                *part = match test {
                    // Only the list that the loop walks is sure to have an item. On another the fold must still fail.
                    Some(test) if variable_of(fold.children()[0]) != walked => {
                        choice(test, variable, fold)
                    }
                    _ => variable,
                };
            });
        }
        clauses.splice(first..first, lets);
    });
    body.locals = scope.locals;
}
