//! Rewrites a guess as a person would write it. Each rewrite keeps the value, and keeps guards before what they guard.

use grundy_lang::build::{binding, choice};
use grundy_lang::interval::{mirrored, opposite};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Builtin, Value};

use super::build::{Build, shifted_term};
use super::eval::Evaluator;
use super::fold::Fold;
use super::operators::Binary;
use super::size::Size;
use super::{FIRST_LOCAL, Inspect, var};
use crate::find::rows::Rows;

/// The guess as it is best read.
pub(super) fn tidied(expr: &Expr, rows: &Rows) -> Expr {
    let mut plain = expr.clone();
    plain.rewrite(&mut |part| {
        if let Some(plainer) = rewritten(part, rows.params) {
            *part = plainer;
        }
    });
    with_lets(plain, &[], rows)
}

/// The condition that a value is 0, for values that are never negative.
pub(crate) fn zero_test(value: &Expr) -> Expr {
    use {BinaryOp::*, Builtin::*};
    match &value.kind {
        ExprKind::If(test, yes, no) => test.choose(zero_test(yes), zero_test(no)),
        ExprKind::Index(table, index) if let ExprKind::Literal(table) = &table.kind => {
            let places = 0..table.length() as i64;
            let zeros = places.filter(|&at| table.items()[at as usize].as_i64() == Some(0));
            index.among(&Vec::from_iter(zeros))
        }
        ExprKind::Builtin(Int, of) => of[0].negated(),
        ExprKind::Builtin(TrailingZeros, of) => of[0].modulo(2).equals(1),
        ExprKind::Builtin(Abs | Isqrt | Popcount | BitLength | Lowbit, of) => zero_test(&of[0]),
        ExprKind::Builtin(NimMul, of) => zero_test(&of[0]).or(zero_test(&of[1])),
        ExprKind::Binary(Sub, a, b) if a.as_number().is_some() => b.equals(&**a),
        ExprKind::Binary(BitXor | Sub, a, b) => a.equals(&**b),
        ExprKind::Binary(Div, a, b) => a.below(&**b),
        ExprKind::Binary(Mul, a, b) => zero_test(a).or(zero_test(b)),
        _ => value.equals(0),
    }
}

/// A plainer form of the root. `params` is how many of the first inputs are params.
fn rewritten(expr: &Expr, params: usize) -> Option<Expr> {
    use BinaryOp::*;
    if let ExprKind::If(test, yes, no) = &expr.kind
        && test.operands(Ne).is_some()
        && !matches!(no.kind, ExprKind::If(..))
    {
        return Some(choice(test.negated(), *no.clone(), *yes.clone()));
    }
    let (Binary::Op(op), a, b) = Binary::of(expr)? else {
        return None;
    };
    match op {
        Eq | Ne if a.is_condition() => {
            let ((a, first), (b, second)) = (parity_test(a)?, parity_test(b)?);
            let parity = first ^ second ^ i64::from(op == Ne);
            Some(a.plus(b).modulo(2).equals(parity))
        }
        BitXor => {
            let ((a, 2), (b, 2)) = (a.as_residue()?, b.as_residue()?) else {
                return None;
            };
            let [(a, first), (b, second)] = [a, b].map(without_step);
            Some(a.plus(b).plus((first ^ second) & 1).modulo(2))
        }
        // The shorter test goes first, unless the other may be its guard.
        And | Or
            if is_total(b)
                && a.operands(op).is_none()
                && (b.size(), first_input(b)) < (a.size(), first_input(a)) =>
        {
            Some(b.binary(op, a))
        }
        Eq | Ne | Lt | Le | Gt | Ge => {
            if let Some(number) = b.as_number() {
                return compared_with_number(a, op, number);
            }
            let input = a.as_variable().filter(|&slot| slot < FIRST_LOCAL)?;
            let is_earlier_axis = b.as_variable().is_some_and(|b| params <= b && b < input);
            let is_bound = b.operands(Mod).is_some() && b.uses(input);
            if !is_earlier_axis && !is_bound {
                return None;
            }
            Some(b.binary(mirrored(op), a))
        }
        // `2 * (n + 1) + 1` is `2 * n + 3`.
        Add | Sub => {
            let (factor, sum) = a.operands(Mul)?;
            let (factor, (term, step)) = (factor.as_number()?, without_step(sum));
            let constant = Binary::Op(op).apply(factor.checked_mul(step)?, b.as_number()?)?;
            Some(term.times(factor).plus(constant))
        }
        _ => None,
    }
}

fn compared_with_number(term: &Expr, op: BinaryOp, number: i64) -> Option<Expr> {
    if let Some((Fold::MaxOrZero, items)) = Fold::of(term) {
        let fold = match (op, number) {
            (BinaryOp::Le, 0..) => Fold::All,
            (BinaryOp::Gt, 0..) => Fold::Any,
            _ => return None,
        };
        return Some(items.refolded(fold, |item| item.binary(op, number)));
    }
    term.operands(BinaryOp::Mod)?;
    match (op, number) {
        (BinaryOp::Lt, 1) | (BinaryOp::Le, 0) => return Some(term.equals(0)),
        (BinaryOp::Ge, 1) | (BinaryOp::Gt, 0) => return Some(term.equals(0).negated()),
        _ => {}
    }
    // `(n + 1) % 3 < 2` is a set of residues of `n` itself.
    let (shifted, modulus @ 2..=6) = term.as_residue()? else {
        return None;
    };
    let (term, step) = shifted_term(shifted)?;
    let holds = |residue: &i64| {
        let shifted = (residue + step % modulus).rem_euclid(modulus);
        op.accepts(shifted.cmp(&number))
    };
    let residues: Vec<i64> = (0..modulus).filter(holds).collect();
    Some(term.modulo(modulus).among(&residues))
}

fn without_step(expr: &Expr) -> (&Expr, i64) {
    shifted_term(expr).unwrap_or((expr, 0))
}

/// For `term % 2 == parity`, the term and the parity.
fn parity_test(test: &Expr) -> Option<(&Expr, i64)> {
    let (residue, parity) = test.operands(BinaryOp::Eq)?;
    match (residue.as_residue()?, parity.as_number()?) {
        ((term, 2), parity @ (0 | 1)) => Some((term, parity)),
        _ => None,
    }
}

fn first_input(expr: &Expr) -> usize {
    let variables = expr.parts().filter_map(Inspect::as_variable);
    variables.fold(FIRST_LOCAL, usize::min)
}

/// Whether the root is a function of numbers that has a value wherever its arguments have.
fn is_total_function(expr: &Expr) -> bool {
    use {BinaryOp::*, Builtin::*};
    matches!(
        expr.as_builtin(),
        Some((Len | Abs, _) | (Min | Max, [_, _]))
    ) || matches!(expr.kind, ExprKind::Binary(Add | Sub | Mul | BitXor, ..))
}

/// Whether it has a value everywhere.
fn is_total(expr: &Expr) -> bool {
    use BinaryOp::*;
    expr.parts().all(|part| match &part.kind {
        ExprKind::Literal(value) => matches!(value, Value::Int(_) | Value::List(_)),
        ExprKind::Local(_) | ExprKind::Unary(UnaryOp::Not, _) => true,
        ExprKind::Binary(And | Or | In, ..) => true,
        ExprKind::Binary(Div | Mod, _, divisor) => divisor.as_number().is_some(),
        ExprKind::Binary(op, ..) if opposite(*op).is_some() => true,
        _ => is_total_function(part),
    })
}

/// Names the long parts that stand more than once. `named` are the variables of the enclosing lets.
///
/// Only parts that always have a value are moved, as a `let` is evaluated before any guard.
fn with_lets(expr: Expr, named: &[usize], rows: &Rows) -> Expr {
    let mut parts = Vec::new();
    gather_movable(&expr, named, rows, &mut parts);
    let saving = |part: &&Expr| {
        let copies = parts.iter().filter(|other| *other == part).count() as i64;
        (copies - 1) * (i64::from(part.size()) - 1) - 4
    };
    if let Some(&part) = parts.iter().max_by_key(|part| saving(part))
        && saving(&part) > 0
    {
        let above = named.iter().map(|slot| slot + 1);
        let slot = above.fold(expr.fresh_slot(), usize::max);
        let body = expr.replaced(part, &var(slot));
        return with_lets(
            binding(Pattern::Local(slot), part.into(), body),
            named,
            rows,
        );
    }
    match expr.kind {
        ExprKind::Let(Pattern::Local(slot), value, body) => {
            let body = with_lets(*body, &[named, &[slot]].concat(), rows);
            binding(Pattern::Local(slot), *value, body)
        }
        _ => expr,
    }
}

/// Collects the parts that are numbers, need no inner variable and cannot fail; true if `expr` is one itself.
fn gather_movable<'e>(
    expr: &'e Expr,
    named: &[usize],
    rows: &Rows,
    parts: &mut Vec<&'e Expr>,
) -> bool {
    use BinaryOp::*;
    let mut is_movable = true;
    for child in expr.children() {
        is_movable &= gather_movable(child, named, rows, parts);
    }
    is_movable = is_movable
        && match &expr.kind {
            ExprKind::Literal(value) => value.as_int().is_some(),
            ExprKind::Local(slot) => *slot < FIRST_LOCAL || named.contains(slot),
            ExprKind::Binary(Div | Mod, _, divisor) => is_positive(divisor, rows),
            ExprKind::Binary(BitAnd | BitOr, ..) => true,
            ExprKind::Builtin(Builtin::Isqrt, _) => {
                expr.parts().all(|part| part.operands(Sub).is_none())
            }
            _ => is_total_function(expr),
        };
    if is_movable {
        parts.push(expr);
    }
    is_movable
}

/// A divisor made of params is safe if no setting makes it 0. The first rows have the smallest settings.
fn is_positive(divisor: &Expr, rows: &Rows) -> bool {
    let mut evaluator = Evaluator::new(rows);
    let spread = (0..rows.len()).step_by(rows.len() / 2000 + 1);
    (0..rows.len().min(5000))
        .chain(spread)
        .all(|row| evaluator.at(divisor, row).is_some_and(|value| value > 0))
}
