//! The fields of the opening state as terms in the inputs, which turn a formula for every state into one for openings.

use grundy_lang::Type;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};

use super::scope::Scope;
use crate::find::expr::{Inspect, simplify, var};

fn term(scope: &Scope, field: &Expr) -> Option<Expr> {
    use BinaryOp::*;
    let mut term = field.clone();
    term.rewrite(&mut |part| match part.kind {
        ExprKind::Local(axis) => part.kind = ExprKind::Local(scope.params + axis),
        ExprKind::Param(param) => {
            let name = &scope.rules.program().params[param].name;
            part.kind = match scope.names[..scope.params]
                .iter()
                .position(|free| free == name)
            {
                Some(input) => ExprKind::Local(input),
                None => ExprKind::Literal(scope.rules.param_values()[param].clone()),
            };
        }
        ExprKind::Binary(Add | Sub | Mul | Div | Mod | Pow, ..) => simplify(part),
        _ => {}
    });
    let is_arithmetic = term.parts().all(|part| match part.kind {
        ExprKind::Local(_) => part.ty == Type::Int,
        ExprKind::Binary(Add | Sub | Mul | Div | Mod | Pow, ..) => true,
        _ => part.as_number().is_some(),
    });
    is_arithmetic.then_some(term)
}

/// A term for each free param and then each field; `None` without a `start`, or if it is more than arithmetic.
pub(super) fn inputs(scope: &Scope) -> Option<Vec<Expr>> {
    let state = &scope.rules.program().start.as_ref()?.state.expr;
    let fields = match &state.kind {
        ExprKind::Tuple(fields) => fields,
        _ => std::slice::from_ref(state),
    };
    let params = (0..scope.params).map(|param| Some(var(param)));
    params
        .chain(fields.iter().map(|field| term(scope, field)))
        .collect()
}
