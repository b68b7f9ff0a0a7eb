//! The clauses of comprehensions and moves.

use grundy_base::Result;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, MoveRule, Pattern};

use super::value::IndexSet;
use super::{Evaluator, Family, Frame, Sequence, Stored, Symbol};
use crate::automata::{List, Term, Variable};

/// A loop over the indices of a list, whose body is first evaluated as if the list had not been edited.
///
/// The turns at which that is wrong are then peeled off. The rest is a fold that the solver knows from the old list.
pub(super) struct IndexLoop {
    index: Variable,
    /// The indices whose turns must be evaluated apart. They use only variables from outside the loop.
    peeled: Vec<Term>,
}

impl IndexLoop {
    /// Whether a term has the same value at every turn: the variables made inside the loop have larger names.
    fn is_invariant(&self, term: &Term) -> bool {
        term.variables()
            .iter()
            .all(|&variable| variable < self.index)
    }

    fn peel(&mut self, at: Term) {
        if !self.peeled.contains(&at) {
            self.peeled.push(at);
        }
    }
}

/// What is made of each turn of the innermost loop.
pub type Visit<'a> = &'a mut dyn FnMut(&mut Evaluator, &mut Frame) -> Result<Family>;

impl Evaluator {
    pub(super) fn comprehension(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        frame: &mut Frame,
    ) -> Result<Sequence> {
        let mut visit =
            |this: &mut Self, frame: &mut Frame| Ok(Family::single(true, this.eval(item, frame)?));
        let (mut in_order, mut in_step) = (true, false);
        let how = &mut Loop {
            unroll: 256,
            in_comprehension: true,
            body: item,
            in_order: &mut in_order,
            in_step: &mut in_step,
        };
        let mut families = self.clauses(clauses, frame, how, &mut visit)?;
        let plain = |family: &Family| {
            family.variables.is_empty()
                && family.guard.as_constant() == Some(true)
                && family.count == 1.into()
        };
        // The order is kept only where it is certain.
        Ok(match &families[..] {
            _ if in_order && families.iter().all(plain) => {
                Sequence::Items(families.into_iter().map(|family| family.item).collect())
            }
            [family] if clauses.len() == 1 && in_step && family.whole_list().is_some() => {
                Sequence::Mapped(families.remove(0))
            }
            _ => Sequence::Unordered(families),
        })
    }

    /// What `visit` makes of each choice that the clauses of a move allow.
    pub fn choices(
        &mut self,
        rule: &MoveRule,
        frame: &mut Frame,
        visit: Visit,
    ) -> Result<Vec<Family>> {
        let how = &mut Loop {
            unroll: 24,
            in_comprehension: false,
            body: &rule.target,
            in_order: &mut true,
            in_step: &mut false,
        };
        self.clauses(&rule.clauses, frame, how, visit)
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        frame: &mut Frame,
        how: &mut Loop,
        visit: Visit,
    ) -> Result<Vec<Family>> {
        let Some((clause, rest)) = clauses.split_first() else {
            return Ok(vec![visit(self, frame)?]);
        };
        let value = self.eval(clause.expr(), frame)?;
        let (pattern, families) = match clause {
            // A filter is a loop of at most one turn, and a `let` one of just one.
            Clause::If(_) => (None, vec![Family::single(value.truth()?, value)]),
            Clause::Let(pattern, _) => (Some(pattern), vec![Family::single(true, value)]),
            Clause::For(pattern, _) => {
                let list = value.sequence()?;
                if how.in_comprehension
                    && let Sequence::Range(low, high) = &*list
                    && let Some(indexed) = self.indexed_list(low, high)
                {
                    *how.in_order = false;
                    *how.in_step = true;
                    let mut turn = |this: &mut Self, family: &Family| {
                        this.turn(family, Some(pattern), rest, frame, how, visit)
                    };
                    return self.index_loop(indexed, low, high, &mut turn);
                }
                *how.in_order &= list.items(how.unroll).is_some();
                *how.in_step = matches!(*list, Sequence::Stored(_) | Sequence::Mapped(_));
                let families = match &*list {
                    Sequence::Choices(_) | Sequence::Subsets(_) if !how.in_comprehension => {
                        vec![self.chosen(&list, frame)?]
                    }
                    // Powers of an unknown are not automatic, but an unknown can be the logarithm of another.
                    Sequence::Range(low, high)
                        if low.is_natural()
                            && list.items(how.unroll).is_none()
                            && let Some(base) = exponent_base(
                                pattern,
                                &self.params,
                                rest.iter().map(Clause::expr).chain([how.body]),
                            ) =>
                    {
                        let variable = self.fresh();
                        let number = Term::variable(variable).log(base);
                        let guard = number.at_least(low) & number.at_most(high);
                        vec![Family::new(vec![variable], guard, number.into())]
                    }
                    _ => self.families(&list, how.unroll)?,
                };
                (Some(pattern), families)
            }
        };
        // Nested loops share the allowance, so that their cases do not multiply.
        let unroll = (how.unroll / families.len().max(1)).max(4);
        let how = &mut Loop {
            unroll,
            in_comprehension: how.in_comprehension,
            body: how.body,
            in_order: how.in_order,
            in_step: how.in_step,
        };
        let mut all = Vec::new();
        for family in &families {
            all.extend(self.turn(family, pattern, rest, frame, how, visit)?);
        }
        Ok(all)
    }

    /// Goes on with the other clauses, with `pattern` bound to the item of `family`.
    fn turn(
        &mut self,
        family: &Family,
        pattern: Option<&Pattern>,
        rest: &[Clause],
        frame: &mut Frame,
        how: &mut Loop,
        visit: Visit,
    ) -> Result<Vec<Family>> {
        let condition = family.condition();
        if condition.as_constant() == Some(false) {
            return Ok(Vec::new());
        }
        self.within(&family.variables, &condition, |this| {
            if let Some(pattern) = pattern {
                this.bind(pattern, family.item.clone(), frame)?;
            }
            let inner = this.clauses(rest, frame, how, visit)?;
            Ok(inner.iter().map(|inner| family.then(inner)).collect())
        })
    }

    /// The list of the state that has all of these indices.
    pub(super) fn indexed_list(&self, low: &Term, high: &Term) -> Option<List> {
        if !low.is_natural() {
            return None;
        }
        self.lists.iter().copied().find(|list| {
            let slack = list.length() - 1 - high;
            slack.as_constant().is_some() && slack.is_natural()
        })
    }

    /// The turns of a loop over the indices `low..high` of a list: one for a general index, and those peeled off it.
    fn index_loop(
        &mut self,
        list: List,
        low: &Term,
        high: &Term,
        turn: &mut dyn FnMut(&mut Self, &Family) -> Result<Vec<Family>>,
    ) -> Result<Vec<Family>> {
        let index = self.fresh();
        // The upper bound goes without saying if it is the list's own.
        let whole = *high == list.length() - 1;
        let inside = |at: &Term| {
            at.at_least(low) & (at.at_most(high) | (whole && at.as_variable() == Some(index)))
        };
        let general = |omitted| Family {
            index_set: Some(IndexSet { list, omitted }),
            ..Family::new(
                vec![index],
                inside(&Term::variable(index)),
                Term::variable(index).into(),
            )
        };
        self.index_loops.push(IndexLoop {
            index,
            peeled: Vec::new(),
        });
        let families = turn(self, &general(Vec::new()));
        let peeled = self
            .index_loops
            .pop()
            .map(|index_loop| index_loop.peeled)
            .unwrap_or_default();
        let mut families = families?;
        for family in &mut families {
            match &mut family.index_set {
                Some(index_set) => index_set.omitted.clone_from(&peeled),
                None => family.guard = &family.guard & general(peeled.clone()).condition(),
            }
        }
        for (count, at) in peeled.iter().enumerate() {
            // Two peeled indices may be equal, and their turn is taken once.
            let guard = inside(at) & at.is_none_of(&peeled[..count]);
            families.extend(turn(self, &Family::single(guard, at.clone().into()))?);
        }
        Ok(families)
    }

    /// Whether `difference` is 0 at just one turn of an index loop in progress, which will be evaluated apart.
    pub(super) fn peel_where_zero(&mut self, difference: &Term) -> bool {
        for index_loop in &mut self.index_loops {
            let index = Term::variable(index_loop.index);
            // If the difference is index - at or at - index, one of these is that `at`.
            for at in [&index - difference, &index + difference] {
                if !at.variables().is_empty() && index_loop.is_invariant(&at) {
                    index_loop.peel(at);
                    return true;
                }
            }
        }
        false
    }

    /// Whether an index loop in progress takes care of the edits of `stored` at this index.
    pub(super) fn peel_edits(&mut self, stored: &Stored, index: &Term) -> bool {
        for index_loop in &mut self.index_loops {
            let offset = index - Term::variable(index_loop.index);
            let invariant = stored
                .edits
                .iter()
                .all(|(at, _)| index_loop.is_invariant(at));
            if offset.as_constant().is_some() && invariant {
                for (at, _) in &stored.edits {
                    index_loop.peel(at - &offset);
                }
                return true;
            }
        }
        false
    }
}

/// How loops are treated.
struct Loop<'a> {
    /// How many fixed items are still taken one by one.
    unroll: usize,
    /// Whether these are the loops of a comprehension, rather than of a move.
    in_comprehension: bool,
    /// What each turn evaluates in the end.
    body: &'a Expr,
    /// Whether the families so far come in the order of the items.
    in_order: &'a mut bool,
    /// Whether the last loop takes the indices of a list of the state, or its items, in their order.
    in_step: &'a mut bool,
}

/// The base of a power or a shift in `scope` whose exponent uses the variable of `pattern`.
fn exponent_base<'a>(
    pattern: &Pattern,
    params: &[Symbol],
    scope: impl Iterator<Item = &'a Expr>,
) -> Option<u32> {
    let Pattern::Local(slot) = pattern else {
        return None;
    };
    scope.flat_map(Expr::parts).find_map(|expr| {
        let base = match &expr.kind {
            ExprKind::Binary(BinaryOp::Shl | BinaryOp::Shr, _, exponent)
                if exponent.uses(*slot) =>
            {
                2
            }
            ExprKind::Binary(BinaryOp::Pow, base, exponent) if exponent.uses(*slot) => {
                match &base.kind {
                    ExprKind::Literal(base) => base.as_i64()?,
                    ExprKind::Param(at) => params.get(*at)?.constant()?.as_i64()?,
                    _ => return None,
                }
            }
            _ => return None,
        };
        u32::try_from(base)
            .ok()
            .filter(|base| (2..=64).contains(base))
    })
}
