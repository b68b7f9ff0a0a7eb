//! Evaluates an expression on whole boxes of values at once, which can rule a box out without visiting it.

use grundy_base::{Budget, Result};
use grundy_lang::build::{Defs, node};
use grundy_lang::interval::{Interval, opposite};
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Builtin, Rules, Type, Value};

use crate::apply::blur::{Blur, LONGEST, Order};
use crate::apply::exact::Exact;

/// How deep defs are followed on arguments that are not known exactly.
const DEPTH: u32 = 4;
/// The most steps that one estimate may take, after which all is unknown.
const STEPS: u64 = 1 << 18;

/// Gives, for each expression, a set that holds every value it can take.
pub(crate) struct Estimator<'a> {
    pub exact: Exact<'a>,
    defs: &'a Defs,
    budget: &'a Budget,
    params: Vec<Blur>,
    depth: u32,
    steps: u64,
    step_limit: u64,
}

/// Binds the variables of a pattern.
pub(crate) fn bind(pattern: &Pattern, value: Blur, locals: &mut [Blur]) {
    match pattern {
        Pattern::Local(slot) => locals[*slot] = value,
        Pattern::Tuple(members) => members
            .iter()
            .enumerate()
            .for_each(|(at, member)| bind(member, value.item(at), locals)),
    }
}

impl<'a> Estimator<'a> {
    pub fn new(rules: &'a Rules, defs: &'a Defs, budget: &'a Budget) -> Self {
        let params = rules.param_values().iter().map(Blur::of).collect();
        Self {
            exact: Exact::new(rules, defs, budget),
            defs,
            budget,
            params,
            depth: 0,
            steps: 0,
            step_limit: 0,
        }
    }

    /// The work so far, which is the same on every machine.
    pub fn work(&self) -> u64 {
        self.steps + 8 * self.exact.interpreter.steps()
    }

    pub fn estimate(&mut self, expr: &Expr, locals: &mut [Blur]) -> Result<Blur> {
        self.budget.check()?;
        self.step_limit = self.steps + STEPS;
        self.eval(expr, locals)
    }

    fn eval(&mut self, expr: &Expr, locals: &mut [Blur]) -> Result<Blur> {
        self.steps += 1;
        Ok(match &expr.kind {
            _ if self.steps > self.step_limit => Blur::Unknown,
            ExprKind::Literal(value) => Blur::of(value),
            ExprKind::Param(index) => self.params[*index].clone(),
            ExprKind::Local(slot) => locals[*slot].clone(),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (decisive, left) = (*op == BinaryOp::Or, self.eval(left, locals)?);
                match (left.may_be(decisive), left.may_be(!decisive)) {
                    (true, false) => left,
                    (false, _) => self.eval(right, locals)?,
                    _ => Blur::of(&Value::Bool(decisive)).join(&self.eval(right, locals)?),
                }
            }
            ExprKind::If(condition, yes, no) => {
                match self.eval(condition, locals)?.bounds().as_point() {
                    Some(truth) => self.eval(if truth == 1 { yes } else { no }, locals)?,
                    None => self.eval(yes, locals)?.join(&self.eval(no, locals)?),
                }
            }
            ExprKind::Let(pattern, value, body) => {
                bind(pattern, self.eval(value, locals)?, locals);
                self.eval(body, locals)?
            }
            ExprKind::Comprehension(item, clauses) => {
                let (mut all, mut order) = (Vec::new(), Order::AsGiven);
                let is_known = self.gather(item, clauses, true, locals, (&mut all, &mut order))?;
                if is_known {
                    Blur::items(all, order)
                } else {
                    Blur::Unknown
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
                .map(|n| n.bounds());
                let is_inside = item.is_bounded()
                    && item.within(from.hi, to.lo)
                    && from.is_bounded()
                    && to.is_bounded();
                Blur::condition(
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
        locals: &mut [Blur],
        into: (&mut Vec<(Blur, bool)>, &mut Order),
    ) -> Result<bool> {
        let (all, order) = into;
        let Some((clause, rest)) = clauses.split_first() else {
            all.push((self.eval(item, locals)?, is_sure));
            return Ok(all.len() <= LONGEST);
        };
        match (clause, self.eval(clause.expr(), locals)?) {
            (Clause::If(_), test) if !test.may_be(true) => Ok(true),
            (Clause::If(_), test) => self.gather(
                item,
                rest,
                is_sure && !test.may_be(false),
                locals,
                (all, order),
            ),
            (Clause::Let(pattern, _), value) => {
                bind(pattern, value, locals);
                self.gather(item, rest, is_sure, locals, (all, order))
            }
            (Clause::For(pattern, _), Blur::Items(items)) => {
                *order = if items.order == Order::AsGiven {
                    *order
                } else {
                    Order::Unknown
                };
                for (value, is_there) in &items.all {
                    bind(pattern, value.clone(), locals);
                    if !self.gather(item, rest, is_sure && *is_there, locals, (all, order))? {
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
        mut operands: Vec<Blur>,
    ) -> Result<Blur> {
        let estimate = structural(expr, &operands);
        if matches!(estimate, Blur::Items(_)) || estimate.bounds().as_point().is_some() {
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
                    .exact
                    .eval(&exact, &[])?
                    .map_or(Blur::Unknown, |value| Blur::of(&value)))
            }
            (None, ExprKind::Call(def, _)) if self.depth < DEPTH => {
                let body = &self.defs.0[*def].body;
                operands.resize(body.locals.len(), Blur::Unknown);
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
fn structural(expr: &Expr, operands: &[Blur]) -> Blur {
    let bounds = |at: usize| operands[at].bounds();
    let place = |at: usize| bounds(at).as_point().and_then(|n| usize::try_from(n).ok());
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Not, _) => {
            Blur::condition(operands[0].may_be(true), operands[0].may_be(false))
        }
        ExprKind::Unary(UnaryOp::Neg, _) => Blur::number(bounds(0).negated()),
        ExprKind::Binary(op, left, _) => binary(*op, &operands[0], &operands[1], &left.ty),
        ExprKind::Tuple(_) | ExprKind::List(_) => Blur::sequence(operands.to_vec()),
        ExprKind::Member(_, at) => operands[0].item(*at),
        ExprKind::Index(..) => match (place(1), &operands[0]) {
            (Some(at), list) => list.item(at),
            (None, Blur::Items(items)) => items
                .all
                .iter()
                .map(|item| item.0.clone())
                .reduce(|a, b| a.join(&b))
                .unwrap_or(Blur::Unknown),
            _ => Blur::Unknown,
        },
        ExprKind::Update(..) => {
            let updated = operands[0].in_order().and_then(|items| {
                let mut items: Vec<_> = items.cloned().collect();
                for at in (1..operands.len()).step_by(2) {
                    *items.get_mut(place(at)?)? = operands[at + 1].clone();
                }
                Some(Blur::sequence(items))
            });
            updated.unwrap_or(Blur::Unknown)
        }
        ExprKind::Builtin(builtin, _) => function(*builtin, operands, &expr.ty),
        _ => Blur::Unknown,
    }
}

fn function(builtin: Builtin, operands: &[Blur], ty: &Type) -> Blur {
    match (builtin, operands) {
        (Builtin::Int, [truth]) => Blur::number(truth.bounds().meet(Interval::BIT)),
        (Builtin::Indices, [Blur::Items(items)]) => {
            let last = items
                .apply(Builtin::Len)
                .bounds()
                .apply(BinaryOp::Sub, Interval::point(1));
            range(Interval::point(0), last)
        }
        (Builtin::Count, [Blur::Items(items), Blur::Number(wanted)]) => {
            let equal = |(item, is_sure): &(Blur, bool)| {
                (compare(item.bounds(), BinaryOp::Eq, *wanted), *is_sure)
            };
            crate::apply::blur::Items {
                all: items.all.iter().map(equal).collect(),
                order: Order::Unknown,
            }
            .apply(Builtin::Sum)
        }
        (_, [Blur::Items(items)]) => items.apply(builtin),
        (_, [Blur::Number(n)]) if *ty == Type::Int => Blur::number(n.function(builtin)),
        (Builtin::Min | Builtin::Max, [first, rest @ ..])
            if *ty == Type::Int && !rest.is_empty() =>
        {
            Blur::number(rest.iter().fold(first.bounds(), |so_far, next| {
                so_far.function_with(builtin, next.bounds())
            }))
        }
        _ => Blur::Unknown,
    }
}

fn range(from: Interval, to: Interval) -> Blur {
    match from.is_bounded() && to.is_bounded() && to.hi.saturating_sub(from.lo) < LONGEST as i128 {
        true => Blur::items(
            (from.lo..=to.hi)
                .map(|n| (Blur::Number(Interval::point(n)), from.hi <= n && n <= to.lo))
                .collect(),
            Order::AsGiven,
        ),
        false => Blur::Unknown,
    }
}

fn compare(a: Interval, op: BinaryOp, b: Interval) -> Blur {
    let possible = |op| !a.satisfying(op, b).is_empty();
    Blur::condition(opposite(op).is_none_or(possible), possible(op))
}

fn binary(op: BinaryOp, left: &Blur, right: &Blur, ty: &Type) -> Blur {
    match (op, left, right) {
        (BinaryOp::Range, ..) => range(left.bounds(), right.bounds()),
        (BinaryOp::Concat, Blur::Items(a), Blur::Items(b)) => {
            let is_ordered = a.order == Order::AsGiven && b.order == Order::AsGiven;
            Blur::items(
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
                Blur::Number(count) => compare(count, BinaryOp::Gt, Interval::point(0)),
                _ => Blur::Unknown,
            }
        }
        _ if !matches!(ty, Type::Int | Type::Bool) => Blur::Unknown,
        _ if opposite(op).is_some() => compare(left.bounds(), op, right.bounds()),
        _ => Blur::number(left.bounds().apply(op, right.bounds())),
    }
}
