//! Built-in functions. Those that fold a list become loops; the rest are forms or helpers of the dialect.

use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Type};

use super::guards::{has_an_item, least_argument};
use super::{Lowering, held};
use crate::code::{Code, Hold};

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, expr: &Expr, builtin: Builtin, arguments: &[Expr]) -> Code {
        use Builtin::*;
        let form = match (builtin, arguments) {
            (Min | Max | Gcd | Lcm, [_, _, ..]) => return self.pairwise(builtin, arguments),
            (Sum | Xor | Gcd | Lcm | Min | Max | Any | All, [list]) => {
                return self.fold(expr, builtin, list);
            }
            (Indices, _) => return self.collect(expr),
            (
                Len,
                [
                    Expr {
                        kind: ExprKind::Builtin(Primes, top),
                        ..
                    },
                ],
            ) => {
                let top = self.expr(&top[0]);
                return self.form("prime_count", &[&top]);
            }
            (Last, [list]) => {
                let list = self.lasting(list, &expr.ty);
                return self.form("last", &[&list]);
            }
            (Abs | Lowbit, [n]) if self.may_be_least(n) => {
                let n = self.expr(n);
                let negated = self.form("checked_sub", &[&Code::small(0), &n]);
                return self.form(builtin.name(), &[&negated]);
            }
            (
                Count,
                [
                    Expr {
                        kind: ExprKind::Local(slot),
                        ..
                    },
                    _,
                ],
            ) if self.plan.sorted.contains(&(self.body.def, *slot)) => "count_sorted",
            (Int, _) => "int_of",
            (Partitions, [_, _]) => "partitions_into",
            _ => builtin.name(),
        };
        let needs_a_word = matches!(builtin, IsPrime | IsPrimePower | PrimeFactors | Divisors)
            || (builtin == NimMul && !self.dialect.is_exact());
        let lower = |(at, argument): (usize, &Expr)| {
            let code = match (builtin, at, least_argument(builtin, at)) {
                (_, _, Some(least)) => self.at_least(argument, least),
                (TrailingZeros, ..) => self.nonzero("nonzero", argument),
                (Remove, 1, _) => self.index(argument),
                _ => self.expr(argument),
            };
            if needs_a_word {
                self.word(argument, code)
            } else {
                code
            }
        };
        let arguments: Vec<_> = arguments.iter().enumerate().map(lower).collect();
        let code = self.form(form, &arguments.iter().collect::<Vec<_>>());
        Code {
            narrow: builtin == Int && self.is_cpp(),
            ..code
        }
    }

    /// The code of a number that must fit 64 bits.
    pub(super) fn word(&self, number: &Expr, code: Code) -> Code {
        if self.ranges.number(number).hi > u64::MAX.into() {
            self.form("word_sized", &[&code])
        } else {
            code
        }
    }

    fn pairwise(&mut self, builtin: Builtin, arguments: &[Expr]) -> Code {
        let ty = &arguments[0].ty;
        let mut so_far = self.lasting(&arguments[0], ty);
        for argument in &arguments[1..] {
            let next = self.lasting(argument, ty);
            so_far = held(self.of_two(builtin, &so_far, &next, ty), ty, Hold::Fresh);
        }
        so_far
    }

    fn of_two(&self, builtin: Builtin, a: &Code, b: &Code, ty: &Type) -> Code {
        self.form(&format!("{}_of_two", builtin.name()), &[a, b, &self.ty(ty)])
    }

    fn fold(&mut self, expr: &Expr, builtin: Builtin, list: &Expr) -> Code {
        let native = format!("fold_{}", builtin.name());
        if self.dialect.has(&native) {
            let generator = self.generator(list);
            if generator.is_some()
                || !Self::has_loops(list)
                || matches!(builtin, Builtin::Min | Builtin::Max)
            {
                let items = generator.unwrap_or_else(|| self.expr(list));
                return self.form(&native, &[&items]);
            }
        }
        let bounds = self.ranges.number(expr);
        // A maximum that starts below all items shows afterwards whether there was one.
        let may_be_undefined = builtin == Builtin::Max && !has_an_item(list);
        let (name, first) = match builtin {
            Builtin::Any | Builtin::All => return self.search(builtin == Builtin::Any, list),
            Builtin::Max if expr.ty == Type::Int && bounds.lo.abs() < 1 << 30 => {
                ("best", bounds.lo - i128::from(may_be_undefined))
            }
            Builtin::Min | Builtin::Max => {
                let items = self.expr(list);
                return self.form(builtin.name(), &[&items]);
            }
            _ => ("total", i128::from(builtin == Builtin::Lcm)),
        };
        let checked = self.ranges.may_overflow(expr) && !self.dialect.is_exact();
        let total = self.declare("variable", name, &Type::Int, &Code::small(first));
        self.each(list, None, &mut |this, item| match builtin {
            Builtin::Xor => this.assign(&total, "^=", &item),
            Builtin::Sum if checked => {
                this.assign(&total, "=", &this.form("checked_add", &[&total, &item]))
            }
            Builtin::Sum => this.assign(&total, "+=", &item),
            _ => this.assign(
                &total,
                "=",
                &this.of_two(builtin, &total, &item, &Type::Int),
            ),
        });
        if may_be_undefined {
            self.fail_unless(
                &self.compare(&total, BinaryOp::Gt, &Code::small(first), &Type::Int),
                "a list is empty",
            );
        }
        total
    }

    /// `any` looks for a true item, and `all` for a false one.
    fn search(&mut self, wanted: bool, list: &Expr) -> Code {
        let found = self.declare(
            "variable",
            if wanted { "found" } else { "broken" },
            &Type::Bool,
            &self.truth(false),
        );
        self.each(list, Some(&found), &mut |this, item| {
            let decides = if wanted { item } else { this.not(&item) };
            this.when(&decides, |this| this.assign(&found, "=", &this.truth(true)));
        });
        if wanted { found } else { self.not(&found) }
    }

    pub(super) fn truth(&self, truth: bool) -> Code {
        self.form(if truth { "true" } else { "false" }, &[])
    }

    /// Whether the items of a list come straight out of loops, so that a fold need not build it.
    pub(super) fn has_loops(list: &Expr) -> bool {
        match &list.kind {
            ExprKind::Comprehension(..) => true,
            ExprKind::Binary(BinaryOp::Concat, left, right) => {
                Self::has_loops(left) || Self::has_loops(right)
            }
            _ => false,
        }
    }
}
