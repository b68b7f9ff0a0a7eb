//! Ends a long range of takes where the heap does. With `m = 1e9`, `move n - k for k in 1..m` would try every k.

use crate::tree::{BinaryOp, Clause, Expr, ExprKind, MoveRule, Pattern};
use crate::{Builtin, Type, Value};

/// A shorter range costs less to walk than to clip.
const LONG: i64 = 1000;

impl Expr {
    /// Whether evaluating it can be no error. Skipping one that could be would hide a fault in the rules.
    pub fn cannot_fail(&self) -> bool {
        use BinaryOp::*;
        !self.any(&mut |part| match &part.kind {
            ExprKind::Literal(_) | ExprKind::Param(_) | ExprKind::Local(_) => false,
            ExprKind::Unary(..) | ExprKind::If(..) | ExprKind::Tuple(_) => false,
            ExprKind::Binary(Div | Mod, _, by) => {
                !matches!(&by.kind, ExprKind::Literal(by) if by.as_i64() > Some(0))
            }
            ExprKind::Binary(op, ..) => matches!(op, Shl | Shr | Pow | Concat | Repeat),
            ExprKind::Builtin(Builtin::Min | Builtin::Max, arguments) => arguments.len() < 2,
            _ => true,
        })
    }
}

/// The heap that the variable of clause `at` is taken from, if that is known before the clause.
fn heap(rule: &MoveRule, at: usize) -> Option<&Expr> {
    let Clause::For(Pattern::Local(taken), _) = rule.clauses[at] else {
        return None;
    };
    let is_known = |heap: &Expr| {
        !rule.clauses[at..]
            .iter()
            .flat_map(Clause::slots)
            .any(|slot| heap.uses(slot))
    };
    for field in rule.target_fields() {
        if let ExprKind::Binary(BinaryOp::Sub, heap, take) = &field.kind
            && matches!(take.kind, ExprKind::Local(slot) if slot == taken)
            && is_known(heap)
        {
            return Some(heap);
        }
    }
    None
}

/// The rule's clauses with its long ranges clipped, if it has any.
pub(crate) fn clipped(rule: &MoveRule, params: &[Value]) -> Option<Vec<Clause>> {
    if rule.split {
        return None;
    }
    let is_long = |end: &Expr| {
        end.any(&mut |part| match &part.kind {
            ExprKind::Literal(value) => value.as_int() > Some(&LONG.into()),
            ExprKind::Param(index) => params[*index].as_int() > Some(&LONG.into()),
            _ => false,
        })
    };
    let is_plain = |clause: &Clause| {
        clause.expr().cannot_fail()
            && !matches!(
                clause,
                Clause::For(Pattern::Tuple(_), _) | Clause::Let(Pattern::Tuple(_), _)
            )
    };
    let mut clauses = None;
    for (at, clause) in rule.clauses.iter().enumerate() {
        if let ExprKind::Binary(BinaryOp::Range, _, end) = &clause.expr().kind
            && is_long(end)
            && rule.target.cannot_fail()
            && rule.clauses[at + 1..].iter().all(is_plain)
            && let Some(heap) = heap(rule, at)
            && let ExprKind::Binary(_, _, end) = &mut clauses
                .get_or_insert_with(|| rule.clauses.clone())[at]
                .expr_mut()
                .kind
        {
            let kind = ExprKind::Builtin(Builtin::Min, vec![(**end).clone(), heap.clone()]);
            **end = Expr {
                kind,
                ty: Type::Int,
                span: end.span,
            };
        }
    }
    clauses
}
