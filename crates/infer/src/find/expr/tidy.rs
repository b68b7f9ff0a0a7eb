//! Rewrites that make a guess shorter to read.

use super::{Binary, Expr, FIRST_LOCAL, Op, Slot, Unary};

impl Expr {
    /// The condition that this value is 0, for values that are never negative.
    pub fn zero_test(&self) -> Self {
        let args = self.args();
        match self.op() {
            Op::If => args[0].then(args[1].zero_test(), args[2].zero_test()),
            Op::Pick(table) => args[0].among(
                &(0..)
                    .zip(table)
                    .filter(|(_, item)| **item == 0)
                    .map(|(at, _)| at)
                    .collect::<Vec<_>>(),
            ),
            Op::Unary(Unary::Int) => args[0].negated(),
            Op::Unary(Unary::TrailingZeros) => args[0].modulo(2).equals(1),
            Op::Unary(
                Unary::Abs | Unary::Isqrt | Unary::Popcount | Unary::BitLength | Unary::Lowbit,
            ) => args[0].zero_test(),
            Op::Binary(Binary::Sub) if args[0].as_number().is_some() => args[1].equals(&args[0]),
            Op::Binary(Binary::Xor | Binary::Sub) => args[0].equals(&args[1]),
            Op::Binary(Binary::Div) => args[0].below(&args[1]),
            Op::Binary(Binary::Mul | Binary::NimMul) => args[0].zero_test().or(args[1].zero_test()),
            _ => self.equals(0),
        }
    }

    /// A copy in which long parts that stand more than once are named by `let`.
    ///
    /// Only parts that always have a value are moved, as a `let` is evaluated before any guard.
    pub fn with_lets(&self, nonzero: &impl Fn(&Expr) -> bool) -> Self {
        self.with_lets_under(&[], nonzero)
    }

    /// `named` are the variables of the enclosing lets.
    fn with_lets_under(&self, named: &[Slot], nonzero: &impl Fn(&Expr) -> bool) -> Self {
        let mut parts = Vec::new();
        self.total_parts(named, nonzero, &mut parts);
        let saving = |part: &Expr| {
            let copies = parts.iter().filter(|other| *other == part).count() as i64;
            (copies - 1) * (i64::from(part.size()) - 1) - 4
        };
        let Some(part) = parts
            .iter()
            .filter(|part| saving(part) > 0)
            .max_by_key(|part| saving(part))
        else {
            let (Op::Let(slot), [value, body]) = (self.op(), self.args()) else {
                return self.clone();
            };
            return Self::new(
                Op::Let(*slot),
                [
                    value.clone(),
                    body.with_lets_under(&[named, &[*slot]].concat(), nonzero),
                ],
            );
        };
        let slot = named
            .iter()
            .map(|slot| slot + 1)
            .fold(self.fresh(), Slot::max);
        Self::new(
            Op::Let(slot),
            [part.clone(), self.replace(part, &Self::var(slot))],
        )
        .with_lets_under(named, nonzero)
    }

    /// Collects the parts that are numbers, need no inner variable and cannot fail; true if it is one itself.
    fn total_parts(
        &self,
        named: &[Slot],
        nonzero: &impl Fn(&Expr) -> bool,
        parts: &mut Vec<Expr>,
    ) -> bool {
        use Binary::*;
        let inside = self
            .args()
            .iter()
            .filter(|arg| !arg.total_parts(named, nonzero, parts))
            .count()
            == 0;
        let total = inside
            && match self.op() {
                Op::Var(slot) => *slot < FIRST_LOCAL || named.contains(slot),
                Op::Binary(Div | Mod) => nonzero(&self.args()[1]),
                Op::Unary(Unary::Isqrt) => !self.any(&|part| *part.op() == Op::Binary(Sub)),
                Op::Number(_) | Op::Len | Op::Unary(Unary::Abs) => true,
                Op::Binary(op) => matches!(op, Add | Sub | Mul | Min | Max | Xor | BitAnd | BitOr),
                _ => false,
            };
        parts.extend(total.then(|| self.clone()));
        total
    }
}
