//! Rewrites a guess as a person would write it. Each rewrite keeps the value, and keeps guards before what they guard.

use super::{Binary, Expr, FIRST_LOCAL, Fold, Op, Slot, Unary};

impl Expr {
    /// `params` is how many of the first inputs are params.
    pub fn plainer(&self, params: Slot) -> Self {
        let expr = self.map_args(|arg| arg.plainer(params));
        expr.rewritten(params).unwrap_or(expr)
    }

    fn rewritten(&self, params: Slot) -> Option<Self> {
        use Binary::*;
        match (self.op(), self.args()) {
            (Op::If, [test, yes, no]) if *test.op() == Op::Binary(Ne) && *no.op() != Op::If => {
                Some(Self::new(Op::If, [test.negated(), no.clone(), yes.clone()]))
            }
            (Op::Binary(op @ (Eq | Ne)), [a, b]) if a.is_condition() => {
                let ((a, first), (b, second)) = (a.parity_test()?, b.parity_test()?);
                Some(
                    a.plus(b)
                        .modulo(2)
                        .equals(first ^ second ^ i64::from(*op == Ne)),
                )
            }
            (Op::Binary(Xor), [a, b]) => {
                let [(a, first), (b, second)] =
                    [a.under_parity()?, b.under_parity()?].map(Self::without_step);
                Some(a.plus(b).plus((first ^ second) & 1).modulo(2))
            }
            (Op::Binary(op @ (And | Or)), [a, b]) => {
                let is_first =
                    b.is_total() && (b.size(), b.first_input()) < (a.size(), a.first_input());
                (is_first && a.op() != self.op()).then(|| b.binary(*op, a))
            }
            (Op::Binary(op), [a, b]) if op.is_comparison() => match b.as_number() {
                Some(number) => a.compared_plainly(*op, number),
                None => {
                    let is_name =
                        |side: &Self| matches!(side.op(), Op::Var(slot) if *slot < FIRST_LOCAL);
                    let is_earlier_axis =
                        is_name(b) && (params..a.first_input()).contains(&b.first_input());
                    let is_bound = matches!(b.op(), Op::Binary(Mod)) && b.uses(a.first_input());
                    (is_name(a) && (is_earlier_axis || is_bound))
                        .then(|| b.binary(op.mirrored(), a))
                }
            },
            (Op::Binary(op @ (Add | Sub)), [product, constant]) => {
                let (factor, sum) = product.operands(Mul)?;
                let (factor, (term, step)) = (factor.as_number()?, sum.without_step());
                Some(
                    term.times(factor)
                        .plus(op.apply(factor.checked_mul(step)?, constant.as_number()?)?),
                )
            }
            _ => None,
        }
    }

    fn compared_plainly(&self, op: Binary, number: i64) -> Option<Self> {
        if let (Op::Fold(Fold::MaxOrZero, over, slot), [list, item, filter]) =
            (self.op(), self.args())
        {
            let fold = match op {
                Binary::Le if number >= 0 => Fold::All,
                Binary::Gt if number >= 0 => Fold::Any,
                _ => return None,
            };
            return Some(list.fold_if(fold, *over, *slot, item.binary(op, number), filter));
        }
        let (shifted, modulus) = self.operands(Binary::Mod)?;
        match (op, number) {
            (Binary::Lt, 1) | (Binary::Le, 0) => return Some(self.equals(0)),
            (Binary::Ge, 1) | (Binary::Gt, 0) => return Some(self.equals(0).negated()),
            _ => {}
        }
        let ((term, step), modulus) = (
            shifted.without_step(),
            modulus.as_number().filter(|m| (2..=6).contains(m))?,
        );
        let holds = |residue: &i64| {
            op.apply((residue + step % modulus).rem_euclid(modulus), number) == Some(1)
        };
        (step != 0).then(|| {
            term.modulo(modulus)
                .among(&(0..modulus).filter(holds).collect::<Vec<_>>())
        })
    }

    /// The term to which a constant is added, and that constant.
    fn without_step(&self) -> (&Self, i64) {
        match (self.op(), self.args()) {
            (Op::Binary(op @ (Binary::Add | Binary::Sub)), [term, step])
                if let Some(step) = step.as_number().and_then(|step| op.apply(0, step)) =>
            {
                (term, step)
            }
            _ => (self, 0),
        }
    }

    fn under_parity(&self) -> Option<&Self> {
        self.operands(Binary::Mod)
            .filter(|(_, modulus)| modulus.as_number() == Some(2))
            .map(|(term, _)| term)
    }

    /// For `term % 2 == parity`, the term and the parity.
    fn parity_test(&self) -> Option<(&Self, i64)> {
        let (residue, parity) = self.operands(Binary::Eq)?;
        Some((
            residue.under_parity()?,
            parity
                .as_number()
                .filter(|parity| (0..2).contains(parity))?,
        ))
    }

    fn first_input(&self) -> Slot {
        (0..FIRST_LOCAL)
            .find(|&input| self.uses(input))
            .unwrap_or(FIRST_LOCAL)
    }

    /// Whether it has a value everywhere.
    fn is_total(&self) -> bool {
        use Binary::*;
        !self.any(&|part| match part.op() {
            Op::Number(_)
            | Op::Var(_)
            | Op::Len
            | Op::Among(_)
            | Op::Unary(Unary::Not | Unary::Abs) => false,
            Op::Binary(Div | Mod) => part.args()[1].as_number().is_none(),
            Op::Binary(op) => {
                !op.is_comparison() && !matches!(op, And | Or | Add | Sub | Mul | Min | Max | Xor)
            }
            _ => true,
        })
    }
}
