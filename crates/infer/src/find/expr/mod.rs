//! What the finder does with the rule language's trees: builds, measures, evaluates and tidies them.
//!
//! A guess is an [`Expr`] that stands alone, so that one can be put into another. Until [`formula`] writes it for a
//! game, it differs from a checked tree in these ways:
//!
//! - The variables below [`FIRST_LOCAL`] are the inputs: the free params, then the axes. Those above are bound in the
//!   guess, perhaps by several parts of it.
//! - A recursive def stands where it is first called, as a named `let` does in Scheme. A `let` with a tuple pattern
//!   binds its arguments, and a `Call` enters the innermost such `let` again.
//! - A table is one literal, which its copies share, and a string serves as the list of its characters.

mod build;
mod eval;
mod fold;
mod lookup;
mod operators;
mod size;
#[cfg(test)]
mod tests;
mod tidy;
mod write;

use grundy_lang::build::node;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Type, Value};

pub(crate) use build::{Build, indices, linear, recursive_call, simplify};
pub(crate) use eval::Evaluator;
pub(crate) use fold::Fold;
pub(crate) use operators::{Binary, Unary};
pub(crate) use size::{Size, number_size};
pub(crate) use tidy::zero_test;
pub(crate) use write::formula;

pub(crate) const FIRST_LOCAL: usize = 32;

/// A variable that holds a number.
pub(crate) fn var(slot: usize) -> Expr {
    node(ExprKind::Local(slot), Type::Int)
}

/// Questions about a guess.
pub(crate) trait Inspect {
    fn as_number(&self) -> Option<i64>;
    fn as_truth(&self) -> Option<bool>;
    fn as_variable(&self) -> Option<usize>;
    fn as_builtin(&self) -> Option<(Builtin, &[Expr])>;
    /// The operands, if the root is `wanted`.
    fn operands(&self, wanted: BinaryOp) -> Option<(&Expr, &Expr)>;
    /// The term and the modulus, if it is a residue modulo a constant.
    fn as_residue(&self) -> Option<(&Expr, i64)>;
    /// Whether it is a residue modulo a constant, perhaps shifted or scaled.
    fn is_residue(&self) -> bool;
    /// Whether its value is true or false, rather than a number.
    fn is_condition(&self) -> bool;
    fn has_call(&self) -> bool;

    /// A local variable above all that it has.
    fn fresh_slot(&self) -> usize;
}

impl Inspect for Expr {
    #[inline]
    fn as_number(&self) -> Option<i64> {
        match &self.kind {
            ExprKind::Literal(value) => value.as_i64(),
            _ => None,
        }
    }

    fn as_truth(&self) -> Option<bool> {
        match self.kind {
            ExprKind::Literal(Value::Bool(truth)) => Some(truth),
            _ => None,
        }
    }

    fn as_variable(&self) -> Option<usize> {
        match self.kind {
            ExprKind::Local(slot) => Some(slot),
            _ => None,
        }
    }

    #[inline]
    fn as_builtin(&self) -> Option<(Builtin, &[Expr])> {
        match &self.kind {
            ExprKind::Builtin(builtin, arguments) => Some((*builtin, arguments)),
            _ => None,
        }
    }

    fn operands(&self, wanted: BinaryOp) -> Option<(&Expr, &Expr)> {
        match &self.kind {
            ExprKind::Binary(op, a, b) if *op == wanted => Some((a, b)),
            _ => None,
        }
    }

    fn as_residue(&self) -> Option<(&Expr, i64)> {
        let (term, modulus) = self.operands(BinaryOp::Mod)?;
        Some((term, modulus.as_number()?))
    }

    fn is_residue(&self) -> bool {
        match &self.kind {
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, a, b) => [a, b]
                .iter()
                .all(|side| side.as_number().is_some() || side.is_residue()),
            _ => self.as_residue().is_some(),
        }
    }

    fn is_condition(&self) -> bool {
        self.ty == Type::Bool
    }

    fn has_call(&self) -> bool {
        self.any(&mut |part| matches!(part.kind, ExprKind::Call(..)))
    }

    fn fresh_slot(&self) -> usize {
        let mut slots = Vec::new();
        for part in self.parts() {
            match &part.kind {
                ExprKind::Local(slot) => slots.push(*slot),
                ExprKind::Let(pattern, ..) => slots.extend(pattern.slots()),
                ExprKind::Comprehension(_, clauses) => slots.extend(clauses[0].slots()),
                _ => {}
            }
        }
        let above = slots.into_iter().map(|slot| slot + 1);
        above.fold(FIRST_LOCAL, usize::max)
    }
}
