//! Evaluates an expression on whole boxes of values at once, which can rule a box out without visiting it.

use grundy_base::{Budget, Meter, Result};
use grundy_lang::build::{Defs, node};
use grundy_lang::interval::{Interval, opposite};
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, UnaryOp};
use grundy_lang::{Builtin, Rules, Type, Value, WORK_PER_STEP};

use crate::apply::bounds::{Bounds, Items, LONGEST, Order, bind};
use crate::apply::exact::Exact;

/// How deep defs are followed on arguments that are not known exactly.
const DEPTH: u32 = 4;
/// The work of estimating one node.
const WORK_PER_NODE: u64 = WORK_PER_STEP / 8;
/// The most work that one estimate may take, after which all is unknown.
const MOST_WORK: u64 = WORK_PER_NODE << 18;

/// Gives, for each expression, a set that holds every value it can take.
pub(crate) struct Estimator<'a> {
    /// Its allowance holds for estimates and exact values together.
    pub meter: Meter,
    exact: Exact<'a>,
    defs: &'a Defs,
    params: Vec<Bounds>,
    depth: u32,
    /// The reading of the meter at which the present estimate is given up.
    give_up_at: u64,
}

impl<'a> Estimator<'a> {
    pub fn new(rules: &'a Rules, defs: &'a Defs, budget: &'a Budget) -> Self {
        Self {
            meter: Meter::new(budget),
            exact: Exact::new(rules, defs, budget),
            defs,
            params: rules.param_values().iter().map(Bounds::of).collect(),
            depth: 0,
            give_up_at: 0,
        }
    }

    /// The work so far.
    pub fn work(&self) -> u64 {
        self.meter.spent() + self.exact.work()
    }

    /// Whether the allowance is used up. It is an error if the budget is.
    pub fn is_spent(&self) -> Result<bool> {
        if self.meter.left() > 0 {
            return Ok(false);
        }
        self.meter.budget().check()?;
        Ok(true)
    }

    /// The value of an expression at single values of its variables; `None` if it has none.
    pub fn exactly(&mut self, expr: &Expr, locals: &[Value]) -> Result<Option<Value>> {
        let before = self.exact.work();
        let value = self.exact.eval(expr, locals);
        // The interpreter charges the budget itself, so its work only shortens the allowance.
        let work = self.exact.work() - before;
        self.meter.allow(self.meter.left().saturating_sub(work));
        value
    }

    pub fn estimate(&mut self, expr: &Expr, locals: &mut [Bounds]) -> Result<Bounds> {
        self.meter.budget().check()?;
        self.give_up_at = self.meter.spent() + MOST_WORK;
        self.eval(expr, locals)
    }

    fn eval(&mut self, expr: &Expr, locals: &mut [Bounds]) -> Result<Bounds> {
        if !self.meter.goes_on(WORK_PER_NODE) || self.meter.spent() > self.give_up_at {
            return Ok(Bounds::Unknown);
        }
        Ok(match &expr.kind {
            ExprKind::Literal(value) => Bounds::of(value),
            ExprKind::Param(index) => self.params[*index].clone(),
            ExprKind::Local(slot) => locals[*slot].clone(),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let decisive = *op == BinaryOp::Or;
                let left = self.eval(left, locals)?;
                match (left.may_be(decisive), left.may_be(!decisive)) {
                    (true, false) => left,
                    (false, _) => self.eval(right, locals)?,
                    _ => Bounds::of(&Value::Bool(decisive)).join(&self.eval(right, locals)?),
                }
            }
            ExprKind::If(condition, yes, no) => {
                match self.eval(condition, locals)?.interval().as_point() {
                    Some(truth) => self.eval(if truth == 1 { yes } else { no }, locals)?,
                    None => self.eval(yes, locals)?.join(&self.eval(no, locals)?),
                }
            }
            ExprKind::Let(pattern, value, body) => {
                bind(pattern, self.eval(value, locals)?, locals);
                self.eval(body, locals)?
            }
            ExprKind::Comprehension(item, clauses) => {
                let mut items = Items {
                    all: Vec::new(),
                    order: Order::AsGiven,
                };
                if self.gather(item, clauses, true, locals, &mut items)? {
                    Bounds::Items(items.into())
                } else {
                    Bounds::Unknown
                }
            }
            ExprKind::Binary(BinaryOp::In, item, list)
                if let ExprKind::Binary(BinaryOp::Range, from, to) = &list.kind =>
            {
                let [item, from, to] = [
                    self.eval(item, locals)?,
                    self.eval(from, locals)?,
                    self.eval(to, locals)?,
                ]
                .map(|n| n.interval());
                let is_inside = item.is_bounded()
                    && item.within(from.hi, to.lo)
                    && from.is_bounded()
                    && to.is_bounded();
                Bounds::condition(
                    !is_inside,
                    !item.meet(Interval::new(from.lo, to.hi)).is_empty(),
                )
            }
            _ => {
                let children = expr.children();
                let operands = children
                    .iter()
                    .map(|child| self.eval(child, locals))
                    .collect::<Result<Vec<_>>>()?;
                self.operation(expr, &children, operands)?
            }
        })
    }

    /// Collects the items of a comprehension; false if they cannot be told.
    fn gather(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        is_sure: bool,
        locals: &mut [Bounds],
        into: &mut Items,
    ) -> Result<bool> {
        let Some((clause, rest)) = clauses.split_first() else {
            into.all.push((self.eval(item, locals)?, is_sure));
            return Ok(into.all.len() <= LONGEST);
        };
        match (clause, self.eval(clause.expr(), locals)?) {
            (Clause::If(_), test) if !test.may_be(true) => Ok(true),
            (Clause::If(_), test) => {
                self.gather(item, rest, is_sure && !test.may_be(false), locals, into)
            }
            (Clause::Let(pattern, _), value) => {
                bind(pattern, value, locals);
                self.gather(item, rest, is_sure, locals, into)
            }
            (Clause::For(pattern, _), Bounds::Items(items)) => {
                if items.order != Order::AsGiven {
                    into.order = Order::Unknown;
                }
                for (value, is_there) in &items.all {
                    bind(pattern, value.clone(), locals);
                    if !self.gather(item, rest, is_sure && *is_there, locals, into)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn operation(
        &mut self,
        expr: &Expr,
        children: &[&Expr],
        mut operands: Vec<Bounds>,
    ) -> Result<Bounds> {
        let estimate = structural(expr, &operands);
        if matches!(estimate, Bounds::Items(_)) || estimate.interval().as_point().is_some() {
            return Ok(estimate);
        }
        let values: Option<Vec<_>> = children
            .iter()
            .zip(&operands)
            .map(|(child, operand)| operand.value(&child.ty))
            .collect();
        match (values, &expr.kind) {
            // A long range, or a sieve, would take long to build and be of no use.
            (_, ExprKind::Binary(BinaryOp::Range, ..)) => Ok(estimate),
            (Some(values), _) => {
                let mut exact = expr.clone();
                for (child, value) in exact.children_mut().into_iter().zip(values) {
                    *child = node(ExprKind::Literal(value), child.ty.clone());
                }
                Ok(self
                    .exactly(&exact, &[])?
                    .map_or(Bounds::Unknown, |value| Bounds::of(&value)))
            }
            (None, ExprKind::Call(def, _)) if self.depth < DEPTH => {
                let body = &self.defs.0[*def].body;
                operands.resize(body.locals.len(), Bounds::Unknown);
                self.depth += 1;
                let result = self.eval(&body.expr, &mut operands);
                self.depth -= 1;
                result
            }
            (None, _) => Ok(estimate),
        }
    }
}

/// What follows for an operation from the bounds on its operands.
fn structural(expr: &Expr, operands: &[Bounds]) -> Bounds {
    let bounds = |at: usize| operands[at].interval();
    let place = |at: usize| bounds(at).as_point().and_then(|n| usize::try_from(n).ok());
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Not, _) => {
            Bounds::condition(operands[0].may_be(true), operands[0].may_be(false))
        }
        ExprKind::Unary(UnaryOp::Neg, _) => Bounds::number(bounds(0).negated()),
        ExprKind::Binary(op, left, _) => binary(*op, &operands[0], &operands[1], &left.ty),
        ExprKind::Tuple(_) | ExprKind::List(_) => Bounds::sequence(operands.to_vec()),
        ExprKind::Member(_, at) => operands[0].item(*at),
        ExprKind::Index(..) => match (place(1), &operands[0]) {
            (Some(at), list) => list.item(at),
            (None, Bounds::Items(items)) => items
                .all
                .iter()
                .map(|item| item.0.clone())
                .reduce(|a, b| a.join(&b))
                .unwrap_or(Bounds::Unknown),
            _ => Bounds::Unknown,
        },
        ExprKind::Update(..) => {
            let updated = operands[0].in_order().and_then(|items| {
                let mut items: Vec<_> = items.cloned().collect();
                for at in (1..operands.len()).step_by(2) {
                    *items.get_mut(place(at)?)? = operands[at + 1].clone();
                }
                Some(Bounds::sequence(items))
            });
            updated.unwrap_or(Bounds::Unknown)
        }
        ExprKind::Builtin(builtin, _) => function(*builtin, operands, &expr.ty),
        _ => Bounds::Unknown,
    }
}

fn function(builtin: Builtin, operands: &[Bounds], ty: &Type) -> Bounds {
    match (builtin, operands) {
        (Builtin::Int, [truth]) => Bounds::number(truth.interval().meet(Interval::BIT)),
        (Builtin::Indices, [Bounds::Items(items)]) => {
            let last = items
                .apply(Builtin::Len)
                .interval()
                .apply(BinaryOp::Sub, Interval::point(1));
            range(Interval::point(0), last)
        }
        (Builtin::Count, [Bounds::Items(items), Bounds::Number(wanted)]) => {
            let equal = |(item, is_sure): &(Bounds, bool)| {
                (compare(item.interval(), BinaryOp::Eq, *wanted), *is_sure)
            };
            Items {
                all: items.all.iter().map(equal).collect(),
                order: Order::Unknown,
            }
            .apply(Builtin::Sum)
        }
        (_, [Bounds::Items(items)]) => items.apply(builtin),
        (_, [Bounds::Number(n)]) if *ty == Type::Int => Bounds::number(n.function(builtin)),
        (Builtin::Min | Builtin::Max, [first, rest @ ..])
            if *ty == Type::Int && !rest.is_empty() =>
        {
            Bounds::number(rest.iter().fold(first.interval(), |so_far, next| {
                so_far.function_with(builtin, next.interval())
            }))
        }
        _ => Bounds::Unknown,
    }
}

fn range(from: Interval, to: Interval) -> Bounds {
    if !from.is_bounded() || !to.is_bounded() || to.hi.saturating_sub(from.lo) >= LONGEST as i128 {
        return Bounds::Unknown;
    }
    let item = |n| {
        (
            Bounds::Number(Interval::point(n)),
            from.hi <= n && n <= to.lo,
        )
    };
    Bounds::items((from.lo..=to.hi).map(item).collect(), Order::AsGiven)
}

fn compare(a: Interval, op: BinaryOp, b: Interval) -> Bounds {
    let possible = |op| !a.satisfying(op, b).is_empty();
    Bounds::condition(opposite(op).is_none_or(possible), possible(op))
}

fn binary(op: BinaryOp, left: &Bounds, right: &Bounds, ty: &Type) -> Bounds {
    match (op, left, right) {
        (BinaryOp::Range, ..) => range(left.interval(), right.interval()),
        (BinaryOp::Concat, Bounds::Items(a), Bounds::Items(b)) => {
            let is_ordered = a.order == Order::AsGiven && b.order == Order::AsGiven;
            Bounds::items(
                [&a.all[..], &b.all].concat(),
                if is_ordered {
                    Order::AsGiven
                } else {
                    Order::Unknown
                },
            )
        }
        (BinaryOp::In, ..) => {
            match function(Builtin::Count, &[right.clone(), left.clone()], &Type::Int) {
                Bounds::Number(count) => compare(count, BinaryOp::Gt, Interval::point(0)),
                _ => Bounds::Unknown,
            }
        }
        _ if !matches!(ty, Type::Int | Type::Bool) => Bounds::Unknown,
        _ if opposite(op).is_some() => compare(left.interval(), op, right.interval()),
        _ => Bounds::number(left.interval().apply(op, right.interval())),
    }
}
