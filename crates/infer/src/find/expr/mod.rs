//! Guesses: the part of the rule language that the searches build, in a form that is quick to evaluate.

mod build;
mod eval;
mod operators;
mod plain;
mod print;
mod tidy;

use std::sync::Arc;

pub(crate) use eval::Evaluator;
pub(crate) use operators::{Binary, Unary};
pub(crate) use print::Names;

/// A variable. Those below [`FIRST_LOCAL`] are the inputs: the free params, then the axes.
pub(crate) type Slot = u8;

pub(crate) const FIRST_LOCAL: Slot = 32;

/// An expression. Clones are cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Expr(Arc<(Op, Vec<Expr>)>);

/// The root of an expression, and what its arguments are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Number(i64),
    Truth(bool),
    Char(char),
    Var(Slot),
    Unary(Unary),
    Binary(Binary),
    /// The condition, then the two branches.
    If,
    /// The item of this table at an index.
    Pick(Vec<i64>),
    /// Whether a number is one of these, which ascend.
    Among(Vec<i64>),
    /// The value, then the body.
    Let(Slot),
    /// The length of a list.
    Len,
    /// A list, then an index.
    At,
    /// What the variable runs over, the item, and the filter.
    Fold(Fold, Over, Slot),
    /// A recursive def and its first call: the body, then a value for each variable.
    Def(Vec<Slot>),
    /// A call of the innermost def.
    Call,
}

/// What is made of the items of a comprehension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    Sum,
    Xor,
    Min,
    Max,
    /// The largest item, or 0 if there is none.
    MaxOrZero,
    Gcd,
    Mex,
    /// How many different items there are.
    Distinct,
    /// How many conditions hold.
    Count,
    All,
    Any,
}

/// What the variable of a comprehension runs over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Over {
    Items,
    Indices,
    /// From 0 to a number, both included.
    UpTo,
}

/// What a constant adds to the size of a formula: long numbers are less likely to be meant.
pub(crate) fn number_size(number: i64) -> u32 {
    match number.unsigned_abs() {
        0..=2 => 1,
        3..=12 => 2,
        larger => 2 + larger.ilog10(),
    }
}

impl Expr {
    pub fn new(op: Op, args: impl Into<Vec<Expr>>) -> Self {
        Self(Arc::new((op, args.into())))
    }

    #[inline]
    pub fn op(&self) -> &Op {
        &self.0.0
    }

    #[inline]
    pub fn args(&self) -> &[Expr] {
        &self.0.1
    }

    pub fn as_number(&self) -> Option<i64> {
        if let Op::Number(number) = self.op() {
            Some(*number)
        } else {
            None
        }
    }

    /// The operands, if the root is `wanted`.
    pub fn operands(&self, wanted: Binary) -> Option<(&Expr, &Expr)> {
        (*self.op() == Op::Binary(wanted)).then(|| (&self.args()[0], &self.args()[1]))
    }

    /// Whether it is a residue modulo a constant, perhaps shifted.
    pub fn is_residue(&self) -> bool {
        match (self.op(), self.args()) {
            (Op::Binary(Binary::Mod), [_, modulus]) => modulus.as_number().is_some(),
            (Op::Binary(Binary::Add | Binary::Sub | Binary::Mul), args) => args
                .iter()
                .all(|arg| arg.as_number().is_some() || arg.is_residue()),
            _ => false,
        }
    }

    /// What it adds to a comparison that this operand reckons with a residue, as `k - n % 2` does. That is a case
    /// distinction in disguise.
    pub fn disguise(&self) -> u32 {
        let is_step = |arg: &Self| arg.as_number().is_some();
        match (self.op(), self.args()) {
            (Op::Binary(Binary::Add | Binary::Sub), [a, b]) if is_step(a) || is_step(b) => {
                a.disguise() + b.disguise()
            }
            (Op::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::Xor), args) => {
                if args.iter().any(Self::is_residue) {
                    7
                } else {
                    args.iter().map(Self::disguise).sum()
                }
            }
            _ => 0,
        }
    }

    /// Whether `test` holds here or anywhere inside.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.args().iter().any(|arg| arg.any(test))
    }

    pub fn uses(&self, slot: Slot) -> bool {
        self.any(&|expr| *expr.op() == Op::Var(slot))
    }

    pub fn mentions(&self, slot: Slot) -> u32 {
        u32::from(*self.op() == Op::Var(slot))
            + self
                .args()
                .iter()
                .map(|arg| arg.mentions(slot))
                .sum::<u32>()
    }

    pub fn map_args(&self, change: impl FnMut(&Expr) -> Expr) -> Self {
        Self::new(
            self.op().clone(),
            self.args().iter().map(change).collect::<Vec<_>>(),
        )
    }

    /// A copy with `new` wherever `old` stands.
    pub fn replace(&self, old: &Expr, new: &Expr) -> Self {
        if self == old {
            new.clone()
        } else {
            self.map_args(|arg| arg.replace(old, new))
        }
    }

    fn binds(&self) -> &[Slot] {
        match self.op() {
            Op::Let(slot) | Op::Fold(_, _, slot) => std::slice::from_ref(slot),
            Op::Def(slots) => slots,
            _ => &[],
        }
    }

    /// A local variable above all that it has.
    pub fn fresh(&self) -> Slot {
        let own = if let Op::Var(slot) = self.op() {
            std::slice::from_ref(slot)
        } else {
            self.binds()
        };
        let above = own.iter().map(|slot| slot.saturating_add(1));
        above
            .chain(self.args().iter().map(Self::fresh))
            .fold(FIRST_LOCAL, Slot::max)
    }

    /// A copy with `inputs[i]` in place of each input `i`.
    pub fn apply(&self, inputs: &[Expr]) -> Self {
        self.apply_above(
            inputs,
            inputs
                .iter()
                .map(Self::fresh)
                .max()
                .map_or(0, |fresh| fresh - FIRST_LOCAL),
        )
    }

    /// Locals are raised by `shift`, so that they capture no variable of the inputs.
    fn apply_above(&self, inputs: &[Expr], shift: Slot) -> Self {
        let op = match self.op() {
            Op::Var(slot) if *slot < FIRST_LOCAL => return inputs[usize::from(*slot)].clone(),
            Op::Var(slot) => Op::Var(slot + shift),
            Op::Let(slot) => Op::Let(slot + shift),
            Op::Fold(fold, over, slot) => Op::Fold(*fold, *over, slot + shift),
            Op::Def(slots) => Op::Def(slots.iter().map(|slot| slot + shift).collect()),
            Op::Binary(op) => {
                return self.args()[0]
                    .apply_above(inputs, shift)
                    .binary(*op, self.args()[1].apply_above(inputs, shift));
            }
            other => other.clone(),
        };
        Self::new(
            op,
            self.args()
                .iter()
                .map(|arg| arg.apply_above(inputs, shift))
                .collect::<Vec<_>>(),
        )
    }

    /// About how many words it takes to write. The searches look for the smallest formula.
    pub fn size(&self) -> u32 {
        let inside = |args: &[Expr]| args.iter().map(Self::size).sum::<u32>();
        match (self.op(), self.args()) {
            (Op::Number(number), _) => number_size(*number),
            (Op::Unary(op), args) => op.size() + inside(args),
            // What is not linear is harder to read and to prove, so it must save more than a word.
            (Op::Binary(Binary::Mul), [a, b])
                if a.as_number().is_none() && b.as_number().is_none() =>
            {
                6 + a.size() + b.size()
            }
            // A residue of a residue is a table in disguise.
            (Op::Binary(Binary::Mod), [a, b]) if a.is_residue() && b.as_number().is_some() => {
                5 + a.size() + b.size()
            }
            (Op::Binary(op), args) if op.is_comparison() => {
                op.size() + inside(args) + args.iter().map(Self::disguise).sum::<u32>()
            }
            (Op::Binary(op), args) => op.size() + inside(args),
            (Op::Def(_), args) => 5 + inside(args),
            (Op::Pick(table), args) => 2 + table.len() as u32 + inside(args),
            (Op::Among(set), args) => {
                1 + set.iter().map(|&member| number_size(member)).sum::<u32>() + inside(args)
            }
            (Op::Fold(fold, _, slot), [list, item, filter]) => {
                let word = if matches!(fold, Fold::Gcd | Fold::Mex | Fold::Distinct) {
                    5
                } else {
                    1
                };
                let written = [item, filter]
                    .into_iter()
                    .filter(|part| ![Op::Var(*slot), Op::Truth(true)].contains(part.op()));
                word + list.size() + written.map(Self::size).sum::<u32>()
            }
            (Op::If, args) => 2 + inside(args),
            (_, args) => 1 + inside(args),
        }
    }

    /// Whether its value is true or false, rather than a number.
    pub fn is_condition(&self) -> bool {
        match self.op() {
            Op::Truth(_) | Op::Among(_) | Op::Fold(Fold::All | Fold::Any, ..) => true,
            Op::Unary(op) => op.is_condition(),
            Op::Binary(op) => op.is_condition(),
            Op::If | Op::Let(_) => self.args()[1..].iter().any(Self::is_condition),
            Op::Def(_) => self.args()[0].is_condition(),
            _ => false,
        }
    }
}
