//! The fields of the opening state as terms in the inputs, which turn a formula for every state into one for openings.

use grundy_lang::tree::{self, BinaryOp, ExprKind};

use super::scope::Scope;
use crate::find::expr::{Binary, Expr};

fn term(scope: &Scope, expr: &tree::Expr) -> Option<Expr> {
    let (rules, params) = (scope.rules, &scope.names.inputs[..scope.names.params]);
    Some(match &expr.kind {
        ExprKind::Literal(value) => value.as_i64()?.into(),
        ExprKind::Local(axis) if expr.ty == grundy_lang::Type::Int => {
            Expr::var(params.len() + axis)
        }
        ExprKind::Param(param) => match params
            .iter()
            .position(|name| *name == rules.program().params[*param].name)
        {
            Some(input) => Expr::var(input),
            None => rules.param_values()[*param].as_i64()?.into(),
        },
        ExprKind::Binary(op, a, b) => {
            let op = match op {
                BinaryOp::Add => Binary::Add,
                BinaryOp::Sub => Binary::Sub,
                BinaryOp::Mul => Binary::Mul,
                BinaryOp::Div => Binary::Div,
                BinaryOp::Mod => Binary::Mod,
                BinaryOp::Pow => Binary::Pow,
                _ => return None,
            };
            term(scope, a)?.binary(op, term(scope, b)?)
        }
        _ => return None,
    })
}

/// A term for each free param and then each field; `None` without a `start`, or if it is more than arithmetic.
pub(super) fn inputs(scope: &Scope) -> Option<Vec<Expr>> {
    let state = &scope.rules.program().start.as_ref()?.state.expr;
    let fields = if let ExprKind::Tuple(fields) = &state.kind {
        fields.iter().collect()
    } else {
        vec![state]
    };
    let params = (0..scope.names.params).map(|param| Some(Expr::var(param)));
    params
        .chain(fields.into_iter().map(|field| term(scope, field)))
        .collect()
}
