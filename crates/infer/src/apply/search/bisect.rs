//! Finds every move that reaches the goal, by halving boxes of the `for` variables and dropping those that cannot.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use grundy_base::Result;
use grundy_lang::Value;
use grundy_lang::build::item_type;
use grundy_lang::interval::Interval;
use grundy_lang::tree::{Clause, Expr};

use super::{Search, Source, Visit};
use crate::apply::bounds::{Bounds, bind, halves};
use crate::apply::branch::Domain;

/// A range of at most so many numbers is a choice between cases, rather than an amount.
const CASES: u128 = 8;

/// A box: for each clause, bounds on the numbers that its `for` may choose, or on the place in its list.
type Cell = Vec<Option<Vec<Interval>>>;

/// What is to be done with a cell.
enum Verdict {
    /// No move in it reaches the goal.
    Empty,
    /// The coordinate to halve next: its clause, and its place there.
    Halve(usize, usize),
    /// It holds one choice of the variables.
    Single(Vec<Option<Value>>),
    /// Some list has no bounds that could be halved.
    Unbounded,
}

impl Search<'_> {
    /// Visits every move that reaches the goal, unless [`skipped`](Self::skipped) is set afterwards.
    pub fn bisect(
        &mut self,
        branch: usize,
        inputs: &[Value],
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let rule = &self.moves.branches[branch].rule;
        let mut locals: Vec<_> = inputs.iter().map(Bounds::of).collect();
        locals.resize(rule.locals.len(), Bounds::Unknown);
        let mut pending: Vec<Cell> = vec![vec![None; rule.clauses.len()]];
        while let Some(mut cell) = pending.pop() {
            if self.is_spent()? {
                break;
            }
            match self.narrow(branch, &mut cell, &mut locals)? {
                Verdict::Empty => {}
                Verdict::Unbounded => self.skipped = true,
                Verdict::Single(values) => {
                    let flow = self.walk(branch, inputs, Source::Given(&values), visit)?;
                    if flow.is_break() {
                        return Ok(flow);
                    }
                }
                Verdict::Halve(place, at) => {
                    let mut sides = cell[place].clone().unwrap_or_default();
                    for half in halves(sides[at]).into_iter().rev() {
                        sides[at] = half;
                        cell[place] = Some(sides.clone());
                        pending.push(cell.clone());
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Runs the clauses on a whole cell, and narrows it to what they allow.
    fn narrow(&mut self, branch: usize, cell: &mut Cell, locals: &mut [Bounds]) -> Result<Verdict> {
        let branch = &self.moves.branches[branch];
        let mut values = vec![None; cell.len()];
        let mut widest = None;
        for (place, clause) in branch.clauses.iter().enumerate() {
            let (Clause::For(bound, list), Some(Some(each))) = (clause, branch.loops.get(place))
            else {
                match (clause, self.estimator.estimate(clause.expr(), locals)?) {
                    (Clause::Let(bound, _), value) => bind(bound, value, locals),
                    (_, test) if !test.may_be(true) => return Ok(Verdict::Empty),
                    _ => {}
                }
                continue;
            };
            let Some((whole, items)) = self.extent(&each.domain, list, locals)? else {
                bind(bound, Bounds::Unknown, locals);
                continue;
            };
            let mut sides = whole.clone();
            for (side, earlier) in sides.iter_mut().zip(cell[place].iter().flatten()) {
                *side = side.meet(*earlier);
            }
            for (at, side) in sides.iter().enumerate() {
                if side.is_empty() {
                    return Ok(Verdict::Empty);
                }
                // Cases decide what the rest means, so they are settled first; then the highest open binary digit.
                let urgency = match each.domain {
                    _ if side.lo == side.hi => continue,
                    Domain::Items => u32::MAX,
                    Domain::Numbers(..) if whole[at].hi.abs_diff(whole[at].lo) < CASES => u32::MAX,
                    _ => (side.lo ^ side.hi).cast_unsigned().ilog2(),
                };
                widest = widest.max(Some((urgency, Reverse((place, at)))));
            }
            let value = match each.domain {
                Domain::Numbers(..) => Bounds::Number(sides[0]),
                Domain::Vectors(_) => Bounds::sequence(sides.iter().copied().map(Bounds::Number)),
                Domain::Items => match sides[0].as_point() {
                    Some(at) => items.item(at as usize),
                    None => Bounds::Unknown,
                },
            };
            values[place] = value.value(&item_type(list));
            cell[place] = Some(sides);
            bind(bound, value, locals);
        }
        let mut loops = branch.loops.iter().zip(&values);
        let is_settled = loops.all(|(each, value)| each.is_none() || value.is_some());
        Ok(match widest {
            Some((_, Reverse((place, at)))) => Verdict::Halve(place, at),
            None if is_settled => Verdict::Single(values),
            None => Verdict::Unbounded,
        })
    }

    /// Bounds on the coordinates of one `for`, and its list if the coordinate is a place in that.
    fn extent(
        &mut self,
        domain: &Domain,
        list: &Expr,
        locals: &mut [Bounds],
    ) -> Result<Option<(Vec<Interval>, Bounds)>> {
        let between =
            |from: Bounds, to: Bounds| Interval::new(from.interval().lo, to.interval().hi);
        let mut items = Bounds::Unknown;
        let sides = match domain {
            Domain::Numbers(from, to) => {
                let from = self.estimator.estimate(from, locals)?;
                vec![between(from, self.estimator.estimate(to, locals)?)]
            }
            Domain::Vectors(pairs) => match self.estimator.estimate(pairs, locals)?.in_order() {
                Some(all) => all
                    .map(|ends| between(ends.item(0), ends.item(1)))
                    .collect(),
                None => return Ok(None),
            },
            Domain::Items => {
                items = self.estimator.estimate(list, locals)?;
                let len = match (&items, items.in_order()) {
                    (Bounds::Exactly(list), _) => list.length(),
                    (_, Some(all)) => all.len(),
                    _ => return Ok(None),
                };
                vec![Interval::new(0, len as i128 - 1)]
            }
        };
        if sides.iter().all(|side| side.is_bounded()) {
            Ok(Some((sides, items)))
        } else {
            Ok(None)
        }
    }
}
