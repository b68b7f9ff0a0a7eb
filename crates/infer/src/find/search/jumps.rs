//! Accelerates recurrences that take small steps.
//!
//! A step of `x / k` is small when `k` is large, but it stays the same while `x` is between two multiples of `k`.
//! All those steps can be taken at once, which leaves about the square root of their number.

use grundy_lang::build::binding;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern};

use crate::find::expr::{Build, FIRST_LOCAL, Inspect, recursive_call, var};
use crate::find::rows::Rows;

/// The same function with its small steps joined, if it has such steps and the rows confirm the change.
pub(super) fn accelerated(expr: &Expr, rows: &Rows) -> Option<Expr> {
    let arguments = expr.parts().find_map(|part| match &part.kind {
        ExprKind::Let(arguments @ Pattern::Tuple(_), ..) => Some(arguments.slots()),
        _ => None,
    })?;
    let [slot] = arguments[..] else { return None };
    let call = expr.parts().find(|part| {
        matches!(part.kind, ExprKind::Call(..))
            && part.any(&mut |part| part.operands(BinaryOp::Sub).is_some())
    })?;
    let mut quotients = call.parts().filter_map(|part| part.operands(BinaryOp::Div));
    let (_, block) = quotients.find(|(_, divisor)| {
        (0..FIRST_LOCAL).any(|input| divisor.uses(input)) && !divisor.uses(slot)
    })?;
    let (x, name) = (var(slot), expr.fresh_slot());
    let step = var(name);
    let to_the_multiple = x.modulo(block).plus(&step).minus(1).over(&step);
    let past_it = x.modulo(block).over(&step).plus(1);
    for extra in [1, 0] {
        for steps in [&to_the_multiple, &past_it] {
            let jump = recursive_call(vec![x.minus(steps.times(&step))], call.ty.clone());
            let jump = binding(Pattern::Local(name), x.over(block).plus(extra), jump);
            let jumping = expr.replaced(call, &jump);
            if rows.first_error(&jumping, 0).is_none() {
                return Some(jumping);
            }
        }
    }
    None
}
