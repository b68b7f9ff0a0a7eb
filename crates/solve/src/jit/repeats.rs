//! Skips the moves in a heap that equals the one before it, where they would give the same options again.

use std::borrow::Cow;

use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, Field, MoveRule, Pattern};
use grundy_lang::{Builtin, Kind, Type, build};

/// A loop `for index in indices(list)`, by the slots of the two.
#[derive(Clone, Copy)]
struct Walk {
    list: usize,
    index: usize,
}

impl Walk {
    fn of(clause: &Clause, fields: &[Field]) -> Option<Self> {
        let Clause::For(
            Pattern::Local(index),
            Expr {
                kind: ExprKind::Builtin(Builtin::Indices, of),
                ..
            },
        ) = clause
        else {
            return None;
        };
        let ExprKind::Local(list) = of[0].kind else {
            return None;
        };
        if !is_multiset(fields.get(list)?) {
            return None;
        }
        Some(Self {
            list,
            index: *index,
        })
    }

    fn is_pair(self, list: &Expr, index: &Expr) -> bool {
        matches!((&list.kind, &index.kind), (&ExprKind::Local(a), &ExprKind::Local(b)) if (a, b) == (self.list, self.index))
    }

    /// Whether an expression has one value at the indices of two equal neighbours.
    fn is_alike(self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Local(slot) => *slot != self.index,
            ExprKind::Index(list, index) if self.is_pair(list, index) => true,
            ExprKind::Builtin(Builtin::Remove, both) if self.is_pair(&both[0], &both[1]) => true,
            _ => expr
                .children()
                .into_iter()
                .all(|child| self.is_alike(child)),
        }
    }

    /// Likewise for a list whose order will not matter.
    fn has_same_items(self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Update(list, changes)
                if changes.len() == 1 && self.is_pair(list, &changes[0].0) =>
            {
                self.is_alike(&changes[0].1)
            }
            ExprKind::Binary(BinaryOp::Concat, a, b) => {
                self.has_same_items(a) && self.has_same_items(b)
            }
            _ => self.is_alike(expr),
        }
    }

    /// Whether the target with these `members` is one state at the indices of two equal neighbours.
    fn repeats_state(self, members: &[Expr], fields: &[Field]) -> bool {
        let same = |(member, field)| {
            if is_multiset(field) {
                self.has_same_items(member)
            } else {
                self.is_alike(member)
            }
        };
        members.len() == fields.len() && members.iter().zip(fields).all(same)
    }

    /// `index == 0 or list[index] != list[index - 1]`.
    fn is_first(self) -> Expr {
        use BinaryOp::{Eq, Ne, Or, Sub};
        let index = || build::node(ExprKind::Local(self.index), Type::Int);
        let item = |at| {
            build::index(
                build::node(ExprKind::Local(self.list), Type::list(Type::Int)),
                at,
            )
        };
        let before = build::binary(index(), Sub, build::number(1));
        let differs = build::binary(item(index()), Ne, item(before));
        build::binary(build::binary(index(), Eq, build::number(0)), Or, differs)
    }
}

fn is_multiset(field: &Field) -> bool {
    matches!(field.kind, Kind::Heaps | Kind::Bag)
}

/// The `clauses` of a rule, with a guard after each loop whose equal heaps need only one turn.
pub(super) fn without_repeats<'c>(
    rule: &MoveRule,
    clauses: &'c [Clause],
    fields: &[Field],
) -> Cow<'c, [Clause]> {
    let mut guarded = Cow::Borrowed(clauses);
    if rule.split {
        return guarded;
    }
    for (at, clause) in clauses.iter().enumerate().rev() {
        if let Some(walk) = Walk::of(clause, fields)
            && clauses[at + 1..]
                .iter()
                .all(|later| walk.is_alike(later.expr()))
            && walk.repeats_state(rule.target_fields(), fields)
        {
            guarded.to_mut().insert(at + 1, Clause::If(walk.is_first()));
        }
    }
    guarded
}
