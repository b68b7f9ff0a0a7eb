//! The size of a guess: about how many words it takes to write. The searches look for the smallest.

use grundy_lang::Builtin;
use grundy_lang::interval::opposite;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern};

use super::Inspect;
use super::fold::Fold;
use super::operators::{Binary, Unary};

/// What a constant adds to the size of a formula: long numbers are less likely to be meant.
pub(crate) fn number_size(number: i64) -> u32 {
    match number.unsigned_abs() {
        0..=2 => 1,
        3..=12 => 2,
        larger => 2 + larger.ilog10(),
    }
}

pub(crate) trait Size {
    fn size(&self) -> u32;
    /// What it adds to a comparison that this operand reckons with a residue, as `k - n % 2` does. Cases say the same
    /// more plainly.
    fn residue_penalty(&self) -> u32;
}

impl Size for Expr {
    fn size(&self) -> u32 {
        if let Some((function, argument)) = Unary::of(self) {
            return function.size() + argument.size();
        }
        if let Some((function, a, b)) = Binary::of(self) {
            return of_binary(function, a, b);
        }
        if let Some((fold, items)) = Fold::of(self) {
            let is_rare = matches!(fold, Fold::Gcd | Fold::Mex | Fold::Distinct);
            let item = match items.item {
                Some((slot, item)) if item.as_variable() != Some(slot) => item.size(),
                _ => 0,
            };
            let word = if is_rare { 5 } else { 1 };
            return word + items.source.size() + item + items.filter.map_or(0, Size::size);
        }
        let inside = |expr: &Expr| expr.children().into_iter().map(Size::size).sum::<u32>();
        match &self.kind {
            ExprKind::Local(_) => 1,
            ExprKind::Literal(value) => value.as_i64().map_or(1, number_size),
            ExprKind::Index(table, index) if let ExprKind::Literal(table) = &table.kind => {
                2 + table.length() as u32 + index.size()
            }
            ExprKind::Let(Pattern::Tuple(_), arguments, body) => {
                5 + inside(arguments) + body.size()
            }
            ExprKind::Builtin(Builtin::Indices, _) => inside(self),
            // As much as the fold of a comparison that it stands for.
            ExprKind::Builtin(Builtin::Count, arguments) => {
                3 + inside(self) + arguments[1].residue_penalty()
            }
            ExprKind::If(..) => 2 + inside(self),
            _ => 1 + inside(self),
        }
    }

    fn residue_penalty(&self) -> u32 {
        use BinaryOp::*;
        let ExprKind::Binary(op @ (Add | Sub | Mul | BitXor), a, b) = &self.kind else {
            return 0;
        };
        let is_shift =
            matches!(op, Add | Sub) && (a.as_number().is_some() || b.as_number().is_some());
        if !is_shift && (a.is_residue() || b.is_residue()) {
            7
        } else {
            a.residue_penalty() + b.residue_penalty()
        }
    }
}

fn of_binary(function: Binary, a: &Expr, b: &Expr) -> u32 {
    let own = match (function, &b.kind) {
        (Binary::Op(BinaryOp::Range), _) => return b.size(),
        (Binary::Op(BinaryOp::In), ExprKind::Literal(set)) => {
            let members = set.items().iter().filter_map(|member| member.as_i64());
            return 1 + a.size() + members.map(number_size).sum::<u32>();
        }
        // What is not linear is harder to read and to prove, so it must save more than a word.
        (Binary::Op(BinaryOp::Mul), _) if a.as_number().is_none() && b.as_number().is_none() => 6,
        // A residue of a residue is a table that is hard to read.
        (Binary::Op(BinaryOp::Mod), _) if a.is_residue() && b.as_number().is_some() => 5,
        (Binary::Op(op), _) if opposite(op).is_some() => {
            1 + a.residue_penalty() + b.residue_penalty()
        }
        _ => function.size(),
    };
    own + a.size() + b.size()
}
