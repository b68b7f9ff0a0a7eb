//! Shortens recurrences that creep.
//!
//! A step of `x / k` is small when `k` is large, but it stays the same while `x` is between two multiples of `k`.
//! All those steps can be taken at once, which leaves about the square root of their number.

use crate::find::expr::{Binary, Expr, FIRST_LOCAL, Op};
use crate::find::rows::Rows;

fn first_part<'e>(expr: &'e Expr, test: &impl Fn(&Expr) -> bool) -> Option<&'e Expr> {
    if test(expr) {
        Some(expr)
    } else {
        expr.args().iter().find_map(|arg| first_part(arg, test))
    }
}

/// The same function with its small steps joined, if it has such steps and the rows confirm the change.
pub(super) fn hastened(expr: &Expr, rows: &Rows) -> Option<Expr> {
    let Op::Def(slots) = first_part(expr, &|part| matches!(part.op(), Op::Def(_)))?.op() else {
        return None;
    };
    let [slot] = slots[..] else { return None };
    let call = first_part(expr, &|part| {
        *part.op() == Op::Call && part.any(&|part| *part.op() == Op::Binary(Binary::Sub))
    })?;
    let by_input = |(_, divisor): (&Expr, &Expr)| {
        (0..FIRST_LOCAL).any(|input| divisor.uses(input)) && !divisor.uses(slot)
    };
    let block = &first_part(call, &|part| {
        part.operands(Binary::Div).is_some_and(by_input)
    })?
    .args()[1];
    let (x, name) = (Expr::var(slot), expr.fresh());
    let step = Expr::var(name);
    let to_the_multiple = x.modulo(block).plus(&step).minus(1).over(&step);
    let past_it = x.modulo(block).over(&step).plus(1);
    let variants = [1, 0]
        .into_iter()
        .flat_map(|extra| [(extra, &to_the_multiple), (extra, &past_it)]);
    let mut jumping = variants.map(|(extra, steps)| {
        let jump = Expr::call([x.minus(steps.times(&step))]);
        expr.replace(
            call,
            &Expr::new(Op::Let(name), [x.over(block).plus(extra), jump]),
        )
    });
    jumping.find(|jumping| rows.first_error(jumping, 0).is_none())
}
