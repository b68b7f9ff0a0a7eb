//! Stops a program where the rule language has an error and the target would crash or go on.
//!
//! A guard is written only where the bounds do not show it needless.

use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Type};

use super::{Lowering, held};
use crate::code::{Code, Hold};
use crate::plan::Origin;

/// Whether a list is sure to have an item, as `[0] + h` is.
pub(super) fn has_an_item(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::List(items) => !items.is_empty(),
        ExprKind::Binary(BinaryOp::Concat, left, right) => has_an_item(left) || has_an_item(right),
        _ => false,
    }
}

/// The least number that a built-in function takes in this place, if it has one.
pub(super) fn least_argument(builtin: Builtin, at: usize) -> Option<i128> {
    use Builtin::*;
    match (builtin, at) {
        (Isqrt | Popcount | BitLength | Zeckendorf | Divisors | PrimeFactors | NimMul, _)
        | (Digits, 0) => Some(0),
        (Powers, 0) | (IsPower, 1) => Some(1),
        (Digits, 1) => Some(2),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn fail(&mut self, reason: &str) {
        self.say("fail", &[&self.dialect.quoted(reason)]);
    }

    pub(super) fn fail_unless(&mut self, condition: &Code, reason: &str) {
        self.when(&self.not(condition), |this| this.fail(reason));
    }

    /// A number that must not be below `least`.
    pub(super) fn at_least(&mut self, number: &Expr, least: i128) -> Code {
        let code = self.expr(number);
        if self.ranges.number(number).lo < least {
            self.form("at_least", &[&code, &Code::small(least)])
        } else {
            code
        }
    }

    /// A number that must not be 0, through `form` if it may be and the language has that form.
    pub(super) fn nonzero(&mut self, form: &str, number: &Expr) -> Code {
        let code = self.expr(number);
        if self
            .ranges
            .number(number)
            .meet(Interval::point(0))
            .is_empty()
        {
            return code;
        }
        self.dialect.optional(form, &code)
    }

    /// An index that the target cannot take for another: Python counts from the end, and a cast in Rust drops bits.
    pub(super) fn index(&mut self, index: &Expr) -> Code {
        if self.dialect.is_exact() {
            return self.at_least(index, 0);
        }
        let code = self.expr(index);
        if self.ranges.number(index).within(-i64::MAX, i64::MAX) {
            return code;
        }
        self.dialect.optional("huge_index", &code)
    }

    /// `of[index]`, where the index may be outside.
    pub(super) fn checked_item(&mut self, of: &Expr, index: &Expr, item: &Type) -> Code {
        let (list, at) = (self.lasting(of, item), self.index(index));
        if !self.dialect.has("checked_index") || self.is_inside(of, index) {
            self.item(&list, &of.ty, &at)
        } else if of.ty == Type::Str {
            held(
                self.form("checked_character", &[&list, &at]),
                item,
                Hold::Fresh,
            )
        } else {
            held(self.form("checked_index", &[&list, &at]), item, Hold::Place)
        }
    }

    fn is_inside(&self, of: &Expr, index: &Expr) -> bool {
        if let (ExprKind::Local(list), ExprKind::Local(slot)) = (&of.kind, &index.kind)
            && self.body.indices.get(slot) == Some(list)
        {
            return true;
        }
        self.known_length(of)
            .is_some_and(|len| self.ranges.number(index).within(0, len as i128 - 1))
    }

    /// The length of a list or a string, if it is the same on every run.
    pub(super) fn known_length(&self, list: &Expr) -> Option<usize> {
        match &list.kind {
            _ if matches!(list.ty, Type::Tuple(_)) => None,
            ExprKind::List(items) => Some(items.len()),
            ExprKind::Literal(value) => Some(value.length()),
            ExprKind::Builtin(Builtin::Sorted, of) => self.known_length(&of[0]),
            ExprKind::Param(at) => match &self.plan.params[*at].origin {
                Origin::Fixed(value) => Some(value.length()),
                _ => None,
            },
            _ => None,
        }
    }
}
