//! Operators on integers: plain where the bounds allow, and through a careful helper elsewhere.

use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::Lowering;
use crate::code::{Code, Level};

fn level_of(op: BinaryOp) -> Level {
    match op {
        BinaryOp::Add | BinaryOp::Sub => Level::Sum,
        BinaryOp::Mul | BinaryOp::Mod => Level::Product,
        _ => Level::Bits,
    }
}

impl Lowering<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Code {
        let code = self.expr(operand);
        if op == UnaryOp::Neg && self.may_be_least(operand) {
            return self.form("checked_sub", &[&Code::small(0), &code]);
        }
        let text = if op == UnaryOp::Neg {
            format!("-{}", code.at_least(Level::Atom))
        } else {
            self.form("invert", &[&code]).text
        };
        Code {
            narrow: code.narrow,
            ..Code::new(text, Level::Unary)
        }
    }

    /// Whether a number may be -2^127, which cannot be negated.
    pub(super) fn may_be_least(&self, expr: &Expr) -> bool {
        !self.dialect.is_exact() && self.ranges.number(expr).lo <= 1 - i128::MAX
    }

    /// The left side of a comparison. Whether a remainder is zero does not depend on how division rounds.
    pub(super) fn compared(&mut self, left: &Expr, op: BinaryOp, right: &Expr) -> Code {
        match &left.kind {
            ExprKind::Binary(BinaryOp::Mod, a, b)
                if matches!(op, BinaryOp::Eq | BinaryOp::Ne)
                    && self.ranges.number(right) == Interval::point(0)
                    && self.ranges.number(b).hi > 0 =>
            {
                self.expr(a)
                    .infix("%", Level::Product, &self.nonzero("divisor", b))
            }
            _ => self.expr(left),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        expr: &Expr,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
    ) -> Code {
        let (a, b) = (self.ranges.number(left), self.ranges.number(right));
        let mut first = self.expr(left);
        let second = match op {
            BinaryOp::Div | BinaryOp::Mod => self.nonzero("divisor", right),
            BinaryOp::Pow | BinaryOp::Shl | BinaryOp::Shr => self.at_least(right, 0),
            _ => self.expr(right),
        };
        let exact = self.dialect.is_exact();
        if op == BinaryOp::Pow && exact {
            return Code::new(
                format!(
                    "{} ** {}",
                    first.at_least(Level::Atom),
                    second.at_least(Level::Atom)
                ),
                Level::Unary,
            );
        }
        if !exact && let Some(helper) = self.careful(expr, op, a, b) {
            return self.form(helper, &[&first, &second]);
        }
        let op = match op {
            // Any base but 2 has gone to a helper.
            BinaryOp::Pow => {
                first = Code::small(1);
                BinaryOp::Shl
            }
            _ => op,
        };
        let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        if shifts || (second.narrow && !self.ranges.number(expr).within(-i32::MAX, i32::MAX)) {
            first = self.dialect.widened(&first);
        }
        match op {
            BinaryOp::Div => first.infix(&self.form("divide", &[]).text, Level::Product, &second),
            _ => first.infix(op.symbol(), level_of(op), &second),
        }
    }

    /// The helper that this operation needs, on operands in `a` and `b`, if the machine's own would not be exact.
    fn careful(&self, expr: &Expr, op: BinaryOp, a: Interval, b: Interval) -> Option<&'static str> {
        let overflows = self.ranges.may_overflow(expr);
        let shifts_too_far = b.hi >= if self.dialect.variant.wide { 127 } else { 63 };
        match op {
            BinaryOp::Add if overflows => Some("checked_add"),
            BinaryOp::Sub if overflows => Some("checked_sub"),
            BinaryOp::Mul if overflows => Some("checked_mul"),
            // Compilers refuse a plain division by zero even where it is never reached.
            BinaryOp::Div if a.lo < 0 || b.lo < 0 || b.hi == 0 => Some("floor_div"),
            BinaryOp::Mod if a.lo < 0 || b.lo < 0 || b.hi == 0 => Some("floor_mod"),
            BinaryOp::Shl if overflows || shifts_too_far || a.lo < 0 || b.hi < 0 => {
                Some("shift_left")
            }
            BinaryOp::Shr if shifts_too_far || b.hi < 0 => Some("shift_right"),
            BinaryOp::Pow
                if overflows
                    || !matches!(expr.children()[0].kind, ExprKind::Literal(_))
                    || a.as_point() != Some(2) =>
            {
                Some("power")
            }
            _ => None,
        }
    }
}
