//! Constructors, which fold constants and leave out what a person would not write.

use super::{Binary, Expr, Fold, Op, Over, Slot, Unary};

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::new(Op::Number(number), [])
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! shorthands {
    ($($name:ident $op:ident),*) => {
        impl Expr {
            $(pub fn $name(&self, other: impl Into<Expr>) -> Self {
                self.binary(Binary::$op, other)
            })*
        }
    };
}

shorthands!(plus Add, minus Sub, times Mul, over Div, modulo Mod, equals Eq, below Lt, at_most Le, and And, or Or);

impl Expr {
    pub fn var(slot: impl TryInto<Slot>) -> Self {
        Self::new(Op::Var(slot.try_into().unwrap_or(Slot::MAX)), [])
    }

    pub fn truth(truth: bool) -> Self {
        Self::new(Op::Truth(truth), [])
    }

    pub fn unary(&self, op: Unary) -> Self {
        Self::new(Op::Unary(op), [self.clone()])
    }

    pub fn binary(&self, op: Binary, other: impl Into<Expr>) -> Self {
        let other = other.into();
        self.folded(op, &other)
            .unwrap_or_else(|| Self::new(Op::Binary(op), [self.clone(), other]))
    }

    fn folded(&self, op: Binary, other: &Expr) -> Option<Self> {
        use Binary::*;
        Some(match (op, self.op(), other.op()) {
            (_, Op::Number(a), Op::Number(b)) if op.is_condition() => {
                Self::truth(op.apply(*a, *b)? == 1)
            }
            (_, Op::Number(a), Op::Number(b)) => op.apply(*a, *b)?.into(),
            (Add | Sub | Xor, _, Op::Number(0)) | (Mul | Div, _, Op::Number(1)) => self.clone(),
            (Add | Xor, Op::Number(0), _) | (Mul, Op::Number(1), _) => other.clone(),
            (Mul, Op::Number(0), _) | (Mul, _, Op::Number(0)) | (Mod, _, Op::Number(1)) => 0.into(),
            (And, _, Op::Truth(true)) | (Or, _, Op::Truth(false)) => self.clone(),
            (And, Op::Truth(true), _) | (Or, Op::Truth(false), _) => other.clone(),
            (And | Or, Op::Truth(_), _) => self.clone(),
            (And | Or, _, Op::Truth(_)) => other.clone(),
            (Mul, _, Op::Number(_)) => other.times(self),
            (Add, Op::Number(_), _) => other.plus(self),
            (Add, _, Op::Number(b)) if *b < 0 => self.minus(b.checked_neg()?),
            (Sub, _, Op::Number(b)) if *b < 0 => self.plus(b.checked_neg()?),
            (Add | Sub, Op::Binary(inner @ (Add | Sub)), Op::Number(b)) => {
                self.args()[0].plus(op.apply(inner.apply(0, self.args()[1].as_number()?)?, *b)?)
            }
            (Add | And | Or | Mul | Xor, _, Op::Binary(inner)) if *inner == op => self
                .binary(op, &other.args()[0])
                .binary(op, &other.args()[1]),
            (Add, _, Op::Binary(Sub)) => self.plus(&other.args()[0]).minus(&other.args()[1]),
            (Sub, Op::Number(_), Op::Binary(Add)) if other.args()[1].as_number().is_some() => {
                self.minus(&other.args()[1]).minus(&other.args()[0])
            }
            (Sub, _, Op::Binary(Add)) => self.minus(&other.args()[0]).minus(&other.args()[1]),
            _ => return None,
        })
    }

    /// The opposite condition.
    pub fn negated(&self) -> Self {
        let args = self.args();
        if let Some((residue, number)) = self.operands(Binary::Eq)
            && residue
                .operands(Binary::Mod)
                .is_some_and(|(_, modulus)| modulus.as_number() == Some(2))
            && let Some(parity @ (0 | 1)) = number.as_number()
        {
            return residue.equals(1 - parity);
        }
        match self.op() {
            Op::Truth(truth) => Self::truth(!truth),
            Op::Unary(Unary::Not) => args[0].clone(),
            Op::Binary(Binary::And) => args[0].negated().or(args[1].negated()),
            Op::Binary(Binary::Or) => args[0].negated().and(args[1].negated()),
            Op::Binary(op) if let Some(opposite) = op.opposite() => {
                Self::new(Op::Binary(opposite), args)
            }
            Op::If => args[0].then(args[1].negated(), args[2].negated()),
            Op::Fold(fold @ (Fold::All | Fold::Any), over, slot) => {
                let dual = if *fold == Fold::All {
                    Fold::Any
                } else {
                    Fold::All
                };
                args[0].fold_if(dual, *over, *slot, args[1].negated(), &args[2])
            }
            _ => self.unary(Unary::Not),
        }
    }

    /// `if self then yes else no`.
    pub fn then(&self, yes: impl Into<Expr>, no: impl Into<Expr>) -> Self {
        let (yes, no) = (yes.into(), no.into());
        match (self.op(), yes.op(), no.op()) {
            _ if yes == no => yes,
            (Op::Truth(true), ..) => yes,
            (Op::Truth(false), ..) => no,
            (_, Op::Truth(true), _) => self.or(no),
            (_, Op::Truth(false), _) => self.negated().and(no),
            (.., Op::Truth(true)) => self.negated().or(yes),
            (.., Op::Truth(false)) => self.and(yes),
            (_, Op::Number(1), Op::Number(0)) => self.unary(Unary::Int),
            (_, Op::Number(0), Op::Number(1)) => self.negated().unary(Unary::Int),
            // A chain of cases reads best with the nested `if` last.
            (_, Op::If, other) if *other != Op::If => Self::new(Op::If, [self.negated(), no, yes]),
            _ => Self::new(Op::If, [self.clone(), yes, no]),
        }
    }

    /// Whether it is one of `set`, which ascends.
    pub fn among(&self, set: &[i64]) -> Self {
        let natural = matches!(self.op(), Op::Var(_) | Op::Binary(Binary::Mod));
        let modulus = self
            .operands(Binary::Mod)
            .and_then(|(_, modulus)| modulus.as_number());
        let others =
            |modulus: i64| (0..modulus).filter(|residue| set.binary_search(residue).is_err());
        match (set, modulus) {
            ([], _) => Self::truth(false),
            (_, Some(modulus)) if set.len() as i64 == modulus => Self::truth(true),
            ([only], _) => self.equals(*only),
            ([0, .., last], _) if natural && *last == set.len() as i64 - 1 => self.below(last + 1),
            (_, Some(modulus)) if 3 * set.len() as i64 >= 2 * modulus => {
                self.among(&others(modulus).collect::<Vec<_>>()).negated()
            }
            _ => Self::new(Op::Among(set.to_vec()), [self.clone()]),
        }
    }

    /// `table[self]`, for an index that is known to be within the table.
    pub fn pick(&self, table: &[i64]) -> Self {
        let slope = table.get(1).map_or(0, |second| second - table[0]);
        match table.windows(2).all(|two| two[1] - two[0] == slope) {
            true => Self::linear([(slope, self.clone())], table.first().copied().unwrap_or(0)),
            false => Self::new(Op::Pick(table.to_vec()), [self.clone()]),
        }
    }

    /// A weighted sum and a constant, with what is added before what is taken away.
    pub fn linear(terms: impl IntoIterator<Item = (i64, Expr)>, constant: i64) -> Self {
        let (added, taken): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|(weight, _)| *weight >= 0);
        let sum = added.iter().fold(Self::from(0), |sum, (weight, term)| {
            sum.plus(term.times(*weight))
        });
        let (sum, constant) = if sum.as_number() == Some(0) {
            (constant.into(), 0)
        } else {
            (sum, constant)
        };
        taken
            .iter()
            .fold(sum, |sum, (weight, term)| sum.minus(term.times(-weight)))
            .plus(constant)
    }

    pub fn len(&self) -> Self {
        Self::new(Op::Len, [self.clone()])
    }

    pub fn at(&self, index: impl Into<Expr>) -> Self {
        Self::new(Op::At, [self.clone(), index.into()])
    }

    pub fn fold(&self, fold: Fold, over: Over, slot: Slot, item: impl Into<Expr>) -> Self {
        self.fold_if(fold, over, slot, item, Self::truth(true))
    }

    pub fn fold_if(
        &self,
        fold: Fold,
        over: Over,
        slot: Slot,
        item: impl Into<Expr>,
        filter: impl Into<Expr>,
    ) -> Self {
        Self::new(
            Op::Fold(fold, over, slot),
            [self.clone(), item.into(), filter.into()],
        )
    }

    /// A recursive call, within what is to be a def's body.
    pub fn call(args: impl Into<Vec<Expr>>) -> Self {
        Self::new(Op::Call, args)
    }

    /// Makes this the body of a def whose arguments are the given inputs, and calls it on them.
    pub fn recursive_in(&self, inputs: &[Slot]) -> Self {
        let slots: Vec<Slot> = (self.fresh()..).take(inputs.len()).collect();
        let rename =
            |body: Self, (&input, &slot)| body.replace(&Self::var(input), &Self::var(slot));
        let body = inputs.iter().zip(&slots).fold(self.clone(), rename);
        let args: Vec<Self> = [body]
            .into_iter()
            .chain(inputs.iter().map(|&input| Self::var(input)))
            .collect();
        Self::new(Op::Def(slots), args)
    }
}
