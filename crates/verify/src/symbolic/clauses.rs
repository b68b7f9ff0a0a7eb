//! The clauses of comprehensions and moves.

use grundy_base::Result;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, MoveRule, Pattern};

use super::value::Spread;
use super::{Evaluator, Frame, Sequence, Stored, Symbol, Way};
use crate::automata::{Formula, List, Term, Variable};

/// A loop over the indices of a list, whose body is first evaluated as if the list had not been edited.
pub(super) struct Sweep {
    index: Variable,
    /// The indices at which the body reads an edited item, and so must be evaluated apart.
    affected: Vec<Term>,
}

/// What is made of each turn of the innermost loop.
pub type Visit<'a> = &'a mut dyn FnMut(&mut Evaluator, &mut Frame) -> Result<Way>;

impl Evaluator {
    pub(super) fn comprehension(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        frame: &mut Frame,
    ) -> Result<Sequence> {
        let mut visit = |this: &mut Self, frame: &mut Frame| {
            Ok(Way::new(Vec::new(), true.into(), this.eval(item, frame)?))
        };
        let (mut in_order, mut in_step) = (true, false);
        let how = &mut Loop {
            unroll: 256,
            sweeps: true,
            body: item,
            in_order: &mut in_order,
            in_step: &mut in_step,
        };
        let mut ways = self.clauses(clauses, frame, how, &mut visit)?;
        let plain = |way: &Way| {
            way.variables.is_empty()
                && way.guard.as_constant() == Some(true)
                && way.count == 1.into()
        };
        Ok(match &ways[..] {
            _ if in_order && ways.iter().all(plain) => {
                Sequence::Items(ways.into_iter().map(|way| way.item).collect())
            }
            [way] if clauses.len() == 1 && in_step && way.whole_list().is_some() => {
                Sequence::Mapped(ways.remove(0))
            }
            _ => Sequence::Ways(ways),
        })
    }

    /// What `visit` makes of each choice that the clauses of a move allow.
    pub fn choices(
        &mut self,
        rule: &MoveRule,
        frame: &mut Frame,
        visit: Visit,
    ) -> Result<Vec<Way>> {
        let how = &mut Loop {
            unroll: 24,
            sweeps: false,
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
    ) -> Result<Vec<Way>> {
        let Some((clause, rest)) = clauses.split_first() else {
            return Ok(vec![visit(self, frame)?]);
        };
        let value = self.eval(clause.expr(), frame)?;
        let (pattern, ways) = match clause {
            Clause::If(_) => (None, vec![Way::new(Vec::new(), value.truth()?, value)]),
            Clause::Let(pattern, _) => (
                Some(pattern),
                vec![Way::new(Vec::new(), true.into(), value)],
            ),
            Clause::For(pattern, _) => {
                let list = value.sequence()?;
                if let Sequence::Range(low, high) = &*list
                    && let Some(swept) = self.swept_list(low, high).filter(|_| how.sweeps)
                {
                    (*how.in_order, *how.in_step) = (false, true);
                    let mut turn = |this: &mut Self, way: &Way| {
                        this.turn(way, Some(pattern), rest, frame, how, visit)
                    };
                    return self.sweep(swept, low, high, &mut turn);
                }
                *how.in_order &= list.items(how.unroll).is_some();
                *how.in_step = matches!(*list, Sequence::Stored(_) | Sequence::Mapped(_));
                let ways = match &*list {
                    Sequence::Choices(_) | Sequence::Subsets(_) if !how.sweeps => {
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
                        vec![Way::new(
                            vec![variable],
                            number.at_least(low) & number.at_most(high),
                            number.into(),
                        )]
                    }
                    _ => self.ways(&list, how.unroll)?,
                };
                (Some(pattern), ways)
            }
        };
        let unroll = (how.unroll / ways.len().max(1)).max(4);
        let how = &mut Loop {
            unroll,
            sweeps: how.sweeps,
            body: how.body,
            in_order: how.in_order,
            in_step: how.in_step,
        };
        Ok(ways
            .iter()
            .map(|way| self.turn(way, pattern, rest, frame, how, visit))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// Goes on with the other clauses, with `pattern` bound to the item of `way`.
    fn turn(
        &mut self,
        way: &Way,
        pattern: Option<&Pattern>,
        rest: &[Clause],
        frame: &mut Frame,
        how: &mut Loop,
        visit: Visit,
    ) -> Result<Vec<Way>> {
        let condition = way.condition();
        if condition.as_constant() == Some(false) {
            return Ok(Vec::new());
        }
        self.within(&way.variables, &condition, |this| {
            pattern.map_or(Ok(()), |pattern| {
                this.bind(pattern, way.item.clone(), frame)
            })?;
            Ok(this
                .clauses(rest, frame, how, visit)?
                .iter()
                .map(|inner| way.then(inner))
                .collect())
        })
    }

    /// The list of the state that has all of these indices.
    pub(super) fn swept_list(&self, low: &Term, high: &Term) -> Option<List> {
        let has = |list: &List| {
            Some(list.length() - 1 - high)
                .is_some_and(|slack| slack.as_constant().is_some() && slack.is_natural())
        };
        self.lists
            .iter()
            .copied()
            .find(has)
            .filter(|_| low.is_natural())
    }

    fn sweep(
        &mut self,
        list: List,
        low: &Term,
        high: &Term,
        turn: &mut dyn FnMut(&mut Self, &Way) -> Result<Vec<Way>>,
    ) -> Result<Vec<Way>> {
        let index = self.fresh();
        // The upper bound goes without saying if it is the list's own.
        let whole = *high == list.length() - 1;
        let inside = |at: &Term| {
            at.at_least(low) & (at.at_most(high) | (whole && at.as_variable() == Some(index)))
        };
        let general = |omitted| Way {
            spread: Some(Spread { list, omitted }),
            ..Way::new(
                vec![index],
                inside(&Term::variable(index)),
                Term::variable(index).into(),
            )
        };
        self.sweeps.push(Sweep {
            index,
            affected: Vec::new(),
        });
        let ways = turn(self, &general(Vec::new()));
        let affected = self
            .sweeps
            .pop()
            .map(|sweep| sweep.affected)
            .unwrap_or_default();
        let mut ways = ways?;
        for way in &mut ways {
            match &mut way.spread {
                Some(spread) => spread.omitted.clone_from(&affected),
                None => way.guard = &way.guard & general(affected.clone()).condition(),
            }
        }
        for (count, at) in affected.iter().enumerate() {
            let first = Formula::all(affected[..count].iter().map(|earlier| !earlier.equals(at)));
            ways.extend(turn(
                self,
                &Way::new(Vec::new(), inside(at) & first, Symbol::Int(at.clone())),
            )?);
        }
        Ok(ways)
    }

    /// Whether `difference` is 0 at just one turn of a sweep in progress, which will be evaluated apart.
    pub(super) fn sweep_excludes(&mut self, difference: &Term) -> bool {
        for sweep in &mut self.sweeps {
            let index = Term::variable(sweep.index);
            let settled = |at: &Term| {
                !at.variables().is_empty() && at.variables().iter().all(|&own| own < sweep.index)
            };
            if let Some(at) = [&index - difference, &index + difference]
                .into_iter()
                .find(settled)
            {
                sweep
                    .affected
                    .extend((!sweep.affected.contains(&at)).then_some(at));
                return true;
            }
        }
        false
    }

    /// Whether a sweep in progress takes care of the edits of `stored` at this index.
    pub(super) fn sweep_reads(&mut self, stored: &Stored, index: &Term) -> bool {
        for sweep in &mut self.sweeps {
            let offset = index - Term::variable(sweep.index);
            let settled = stored.edits.iter().all(|(at, _)| {
                at.variables()
                    .iter()
                    .all(|&variable| variable < sweep.index)
            });
            if offset.as_constant().is_some() && settled {
                for at in stored.edits.iter().map(|(at, _)| at - &offset) {
                    if !sweep.affected.contains(&at) {
                        sweep.affected.push(at);
                    }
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
    sweeps: bool,
    /// What each turn evaluates in the end.
    body: &'a Expr,
    /// Whether the ways so far come in the order of the items.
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
    let (Pattern::Local(slot), mut found) = (pattern, None) else {
        return None;
    };
    for expr in scope {
        expr.any(&mut |expr| {
            let base = match &expr.kind {
                ExprKind::Binary(BinaryOp::Shl | BinaryOp::Shr, _, exponent)
                    if exponent.uses(*slot) =>
                {
                    Some(2)
                }
                ExprKind::Binary(BinaryOp::Pow, base, exponent) if exponent.uses(*slot) => {
                    match &base.kind {
                        ExprKind::Literal(base) => base.as_i64(),
                        ExprKind::Param(at) => {
                            params.get(*at).and_then(|base| base.constant()?.as_i64())
                        }
                        _ => None,
                    }
                }
                _ => None,
            };
            found = found.or(base
                .filter(|base| (2..=64).contains(base))
                .map(|base| base as u32));
            found.is_some()
        });
    }
    found
}
