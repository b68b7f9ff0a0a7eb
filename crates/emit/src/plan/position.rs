//! From the axes as they were read to a position that the evaluator can be trusted on.

use grundy_infer::apply::game::{ClauseBuilder, every_number, indices, length};
use grundy_lang::build::{Scope, binary, builtin, chain, literal, node, number, truth};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Program};
use grundy_lang::{Builtin, Rules, Type, Value};

use crate::{Extent, Method};

pub(super) fn text(words: &str) -> Expr {
    literal(Value::string(words.chars()), Type::Str)
}

/// Requires that the axes give a position of the game, and turns them into what the evaluator takes.
///
/// The signs and the upper ends of the ranges are tested as the numbers are read.
pub(super) fn position(
    rules: &Rules,
    method: Method,
    builder: &mut ClauseBuilder,
    given: Vec<Expr>,
) -> Vec<Expr> {
    let program = rules.program();
    let axes = builder.arrange(
        rules.axes(),
        program.symmetric && program.start.is_none(),
        given.clone(),
    );
    for (at, extent) in method.extents().iter().enumerate() {
        // A range of numbers is about an axis as it is given, and one of lengths about the list as it is kept.
        let axis = if given[at].ty == Type::Int {
            &given[at]
        } else {
            &axes[at]
        };
        for test in lower_ends_and_alphabet(builder.scope, axis, extent) {
            builder.require(test);
        }
    }
    let Some(start) = &program.start else {
        builder.require_body(program.condition.as_ref(), &axes);
        return axes;
    };
    builder.require_body(start.condition.as_ref(), &axes);
    let mut state = builder.scope.inline(&start.state, &axes);
    if !matches!(method, Method::Formulas(_) | Method::Checked(..)) {
        return builder.state(program, state);
    }
    // The formula takes the axes, so the state is needed only to see that it is legal.
    if program.condition.is_none() {
        keep_signs_only(&mut state);
    }
    builder.state(program, state);
    axes
}

/// Shortens the lists of a state such as `[1] * n`, but leaves a negative item wherever there is one.
fn keep_signs_only(state: &mut Expr) {
    let least = |a: &Expr, b: &Expr| builtin(Builtin::Min, vec![a.clone(), b.clone()], Type::Int);
    match &mut state.kind {
        ExprKind::Binary(BinaryOp::Repeat, _, times) => **times = least(times, &number(1)),
        ExprKind::Binary(BinaryOp::Range, from, to) => **to = least(from, to),
        ExprKind::Binary(BinaryOp::Concat, left, right) | ExprKind::If(_, left, right) => {
            keep_signs_only(left);
            keep_signs_only(right);
        }
        ExprKind::Let(_, _, body) => keep_signs_only(body),
        ExprKind::Tuple(fields) => fields.iter_mut().for_each(keep_signs_only),
        _ => {}
    }
}

fn lower_ends_and_alphabet(scope: &mut Scope, axis: &Expr, extent: &Extent) -> Vec<Expr> {
    let mut tests = Vec::new();
    if axis.ty == Type::Int && extent.least > 0 {
        tests.push(binary(axis.clone(), BinaryOp::Ge, number(extent.least)));
    }
    if axis.ty != Type::Int && extent.least_len > 0 {
        tests.push(binary(length(axis), BinaryOp::Ge, number(extent.least_len)));
    }
    if let (Type::Str, Some(alphabet)) = (&axis.ty, &extent.chars) {
        let mut builder = ClauseBuilder::new(scope);
        let at = builder.each("i", indices(axis));
        let character = node(
            ExprKind::Index(Box::new(axis.clone()), Box::new(at)),
            Type::Str,
        );
        let is_known = binary(character, BinaryOp::In, text(alphabet));
        tests.push(builder.all(is_known));
    }
    tests
}

/// Whether a state of a game without a `start` is within the extents, in some ordering of its fields.
pub(super) fn is_within(
    program: &Program,
    scope: &mut Scope,
    fields: &[Expr],
    extents: &[Extent],
) -> Expr {
    let mut builder = ClauseBuilder::new(scope);
    let mut tests = Vec::new();
    for (field, extent) in builder.orderings(program, fields).iter().zip(extents) {
        if field.ty != Type::Int {
            tests.push(binary(length(field), BinaryOp::Le, number(extent.len)));
        }
        if let Some(test) = every_number(builder.scope, field, BinaryOp::Le, number(extent.most)) {
            tests.push(test);
        }
        tests.extend(lower_ends_and_alphabet(builder.scope, field, extent));
    }
    builder.any(chain(BinaryOp::And, tests).unwrap_or(truth(true)))
}
