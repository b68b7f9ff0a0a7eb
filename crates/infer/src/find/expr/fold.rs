//! The ways to make a number or a condition of a list's items, and their trees.

use grundy_lang::build::{binary, builtin, comprehension, list, truth};
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Type};

use super::Inspect;

/// What is made of the items.
#[derive(Clone, Copy, PartialEq, Eq)]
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

/// `item for slot in source if filter`, or the source as it is.
pub(super) struct Items<'a> {
    /// A list, its indices, or a range from 0.
    pub source: &'a Expr,
    pub item: Option<(usize, &'a Expr)>,
    pub filter: Option<&'a Expr>,
}

impl Fold {
    /// The fold of `item for slot in source`.
    pub fn over(self, source: &Expr, slot: usize, item: impl Into<Expr>) -> Expr {
        self.over_if(source, slot, item, truth(true))
    }

    /// The fold of `item for slot in source if filter`, as it is shortest to write.
    pub fn over_if(
        self,
        source: &Expr,
        slot: usize,
        item: impl Into<Expr>,
        filter: impl Into<Expr>,
    ) -> Expr {
        let (mut item, filter) = (item.into(), filter.into());
        let is_filtered = filter.as_truth() != Some(true);
        let is_whole = !is_filtered && source.as_variable().is_some();
        if self == Self::Count {
            if is_whole
                && let Some((own, wanted)) = item.operands(BinaryOp::Eq)
                && own.as_variable() == Some(slot)
                && !wanted.uses(slot)
            {
                return builtin(
                    Builtin::Count,
                    vec![source.into(), wanted.into()],
                    Type::Int,
                );
            }
            item = builtin(Builtin::Int, vec![item], Type::Int);
        }
        if is_whole && item.as_variable() == Some(slot) {
            return self.of_list(source.clone());
        }
        let mut clauses = vec![Clause::For(Pattern::Local(slot), source.clone())];
        if is_filtered {
            clauses.push(Clause::If(filter));
        }
        self.of_list(comprehension(item, clauses))
    }

    /// The fold of a list as it is.
    pub fn of_list(self, items: Expr) -> Expr {
        let (function, items) = match self {
            Self::Sum | Self::Count => (Builtin::Sum, items),
            Self::Xor => (Builtin::Xor, items),
            Self::Min => (Builtin::Min, items),
            Self::Max => (Builtin::Max, items),
            Self::MaxOrZero => {
                let zero = list(vec![0.into()], Type::Int);
                (Builtin::Max, binary(zero, BinaryOp::Concat, items))
            }
            Self::Gcd => (Builtin::Gcd, items),
            Self::Mex => (Builtin::Mex, items),
            Self::Distinct => {
                let ty = Type::list(grundy_lang::build::item_type(&items));
                (Builtin::Len, builtin(Builtin::Distinct, vec![items], ty))
            }
            Self::All => return builtin(Builtin::All, vec![items], Type::Bool),
            Self::Any => return builtin(Builtin::Any, vec![items], Type::Bool),
        };
        builtin(function, vec![items], Type::Int)
    }

    /// The fold that a tree is, unless that is a call of `count`.
    pub(super) fn of(expr: &Expr) -> Option<(Self, Items<'_>)> {
        let (function, [items]) = expr.as_builtin()? else {
            return None;
        };
        let (mut fold, items) = match function {
            Builtin::Sum => (Self::Sum, items),
            Builtin::Xor => (Self::Xor, items),
            Builtin::Min => (Self::Min, items),
            Builtin::Max => match items.operands(BinaryOp::Concat) {
                Some((_, items)) => (Self::MaxOrZero, items),
                None => (Self::Max, items),
            },
            Builtin::Gcd => (Self::Gcd, items),
            Builtin::Mex => (Self::Mex, items),
            Builtin::Len => (Self::Distinct, &items.as_builtin()?.1[0]),
            Builtin::All => (Self::All, items),
            Builtin::Any => (Self::Any, items),
            _ => return None,
        };
        let mut parts = Items {
            source: items,
            item: None,
            filter: None,
        };
        if let ExprKind::Comprehension(item, clauses) = &items.kind
            && let Clause::For(Pattern::Local(slot), source) = &clauses[0]
        {
            parts = Items {
                source,
                item: Some((*slot, item)),
                filter: clauses.get(1).map(Clause::expr),
            };
            if let (Self::Sum, Some((Builtin::Int, [test]))) = (fold, item.as_builtin()) {
                (fold, parts.item) = (Self::Count, Some((*slot, test)));
            }
        }
        Some((fold, parts))
    }
}

impl Items<'_> {
    /// Another fold over the same source and filter, of `change` of each item.
    pub fn refolded(&self, fold: Fold, change: impl FnOnce(&Expr) -> Expr) -> Expr {
        let slot = self.item.map_or(super::FIRST_LOCAL, |(slot, _)| slot);
        let own = super::var(slot);
        let item = change(self.item.map_or(&own, |(_, item)| item));
        let filter = self.filter.map_or(truth(true), Expr::clone);
        fold.over_if(self.source, slot, item, filter)
    }
}
