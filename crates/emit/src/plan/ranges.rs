//! Finds bounds on every number of a program, which decide the width of its integers and where they need care.
//!
//! Equal expressions have unlike bounds in unlike places, so each node of the plan gets a number to keep them by.
//! It stands in the node's span, which has no other use once the rules and the formulas have been joined.

use std::collections::HashMap;

use grundy_base::{Budget, Result, Span};
use grundy_lang::interval::{Interval, mirrored, opposite};
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Builtin, Type};

use super::{Plan, Task};
use crate::shape::Shape;

/// How often the bounds of a def may grow before they jump to round figures.
const WIDENING_DELAY: u32 = 24;

/// The number that [`Ranges::of`] gave a node, which stays with it when it moves. One that was built since has 0.
pub fn node_number(expr: &Expr) -> usize {
    expr.span.start as usize
}

/// Numbers every node of the plan from 1, and returns the first number that is free.
fn number_nodes(plan: &mut Plan) -> usize {
    let bodies = plan.defs.0.iter_mut().map(|def| &mut def.body.expr);
    let conditions = plan.params.iter_mut().flat_map(|param| &mut param.assumed);
    let mut next = 1;
    for root in bodies.chain(conditions).chain(plan.assumed.values_mut()) {
        root.rewrite(&mut |node| {
            node.span = Span::new(next, next);
            next += 1;
        });
    }
    next
}

/// Bounds that hold on every run, since a program tests all that they assume of its input.
pub struct Ranges {
    /// By node: its values, and whether it may exceed 128 bits.
    numbers: Vec<Interval>,
    overflowing: Vec<bool>,
    /// For each def, its arguments as a tuple.
    pub arguments: Vec<Shape>,
    /// Whether some number may need more than 64 bits.
    pub wide: bool,
}

impl Ranges {
    /// Numbers the nodes of the plan, and bounds them.
    pub fn of(plan: &mut Plan, budget: &Budget) -> Result<Self> {
        let nodes = number_nodes(plan);
        let count = plan.defs.0.len();
        let ranges = Self {
            numbers: vec![Interval::ALL; nodes],
            overflowing: vec![false; nodes],
            arguments: vec![Shape::default(); count],
            wide: false,
        };
        let mut analysis = Analysis {
            ranges,
            results: vec![Shape::default(); count],
            growth: vec![0; count],
            changed: true,
        };
        analysis.ranges.arguments[plan.case] = Shape::tuple(plan.inputs.clone());
        let order = plan.reachable();
        // A def can rely only on the tests of params that come before its first use.
        let mut stage_of = HashMap::new();
        for (stage, root) in plan.roots().into_iter().enumerate() {
            for def in plan.reachable_from(vec![root]) {
                stage_of.entry(def).or_insert(stage);
            }
        }
        while std::mem::take(&mut analysis.changed) {
            budget.check()?;
            let stages = analysis.params(plan);
            // Callers come first, since they bound the arguments.
            for &def in order.iter().rev() {
                analysis.def(plan, def, &stages[stage_of[&def]]);
            }
        }
        Ok(analysis.ranges)
    }

    /// The values of a number, or of a condition as 0 and 1.
    pub fn number(&self, expr: &Expr) -> Interval {
        self.numbers[node_number(expr)]
    }

    /// Whether the operation may exceed 128 bits.
    pub fn may_overflow(&self, expr: &Expr) -> bool {
        self.overflowing[node_number(expr)]
    }
}

/// The bounds on the variables at one place.
#[derive(Clone)]
struct Env {
    params: Vec<Shape>,
    locals: Vec<Shape>,
}

/// An abstract interpretation of all the defs, repeated until no bound grows.
struct Analysis {
    ranges: Ranges,
    /// By def: bounds on its result, and how often those or the bounds on its arguments have grown.
    results: Vec<Shape>,
    growth: Vec<u32>,
    changed: bool,
}

impl Analysis {
    /// Bounds on the params as each preparation starts, and then as the case does.
    fn params(&mut self, plan: &Plan) -> Vec<Vec<Shape>> {
        let mut env = Env {
            params: plan
                .params
                .iter()
                .map(|param| param.shape.clone())
                .collect(),
            locals: Vec::new(),
        };
        for (at, param) in plan.params.iter().enumerate() {
            if let Some(def) = param.derived {
                env.params[at] = self.results[def].clone();
            }
            self.ranges.wide |= !env.params[at].fits_in_a_word();
        }
        let mut stages = vec![env.params.clone()];
        for preparation in &plan.preparations {
            if let Task::Check(at) = preparation.task
                && let Some(condition) = &plan.params[at].assumed
            {
                self.assume(condition, true, &mut env);
            }
            stages.push(env.params.clone());
        }
        stages
    }

    fn def(&mut self, plan: &Plan, index: usize, params: &[Shape]) {
        let body = &plan.defs.0[index].body;
        let mut env = Env {
            params: params.to_vec(),
            locals: self.ranges.arguments[index].parts.clone(),
        };
        env.locals.resize(body.locals.len(), Shape::default());
        if let Some(condition) = plan.assumed.get(&index) {
            self.assume(condition, true, &mut env);
        }
        let result = self.eval(&body.expr, &mut env);
        self.results[index] = self.grown(index, &self.results[index].clone(), &result);
    }

    fn grown(&mut self, def: usize, old: &Shape, new: &Shape) -> Shape {
        let joined = old.join(new);
        if joined == *old {
            return joined;
        }
        self.changed = true;
        self.growth[def] += 1;
        if self.growth[def] > WIDENING_DELAY {
            joined.widened(old)
        } else {
            joined
        }
    }

    /// Narrows the variables to what a condition's outcome says of them.
    fn assume(&mut self, condition: &Expr, holds: bool, env: &mut Env) {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.assume(inner, !holds, env),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right)
                if holds == (*op == BinaryOp::And) =>
            {
                self.assume(left, holds, env);
                self.assume(right, holds, env);
            }
            ExprKind::Binary(op, left, right) if left.ty == Type::Int => {
                let Some(op) = opposite(*op).map(|opposite| if holds { *op } else { opposite })
                else {
                    return;
                };
                for (side, op, other) in [(left, op, right), (right, mirrored(op), left)] {
                    let other = self.known(other, env);
                    if let Some(shape) = env.variable(side) {
                        shape.ints = shape.ints.satisfying(op, other);
                    }
                }
            }
            ExprKind::Builtin(Builtin::All, all) if holds => self.assume_of_items(&all[0], env),
            _ => {}
        }
    }

    /// Narrows the items of `h`, given that `[condition for x in h]` is all true.
    fn assume_of_items(&mut self, conditions: &Expr, env: &mut Env) {
        if let ExprKind::Comprehension(condition, clauses) = &conditions.kind
            && let [Clause::For(Pattern::Local(slot), list)] = &clauses[..]
            && let Some(item) = env.variable(list).map(|list| list.part(0))
        {
            let mut inner = env.clone();
            inner
                .locals
                .resize(inner.locals.len().max(slot + 1), Shape::default());
            inner.locals[*slot] = item;
            self.assume(condition, true, &mut inner);
            if let Some(list) = env.variable(list) {
                list.parts = vec![inner.locals[*slot].clone()];
            }
        }
    }

    /// Bounds on an operand of a condition, which is not analysed if it is only assumed.
    fn known(&self, expr: &Expr, env: &mut Env) -> Interval {
        match &expr.kind {
            ExprKind::Literal(value) => Shape::of(value).ints,
            _ => env
                .variable(expr)
                .map_or(self.ranges.number(expr), |shape| shape.ints),
        }
    }

    /// Bounds on an expression that is evaluated only where a condition has this outcome.
    fn given(&mut self, condition: &Expr, holds: bool, expr: &Expr, env: &Env) -> Shape {
        let mut env = env.clone();
        self.assume(condition, holds, &mut env);
        self.eval(expr, &mut env)
    }

    fn eval(&mut self, expr: &Expr, env: &mut Env) -> Shape {
        let mut shape = self.compute(expr, env);
        if matches!(expr.ty, Type::Int | Type::Bool) {
            if !shape.ints.is_bounded() {
                // The program checks this operation, so what comes of it fits.
                self.ranges.overflowing[node_number(expr)] = true;
                shape.ints = shape.ints.meet(Shape::WIDEST);
            }
            self.ranges.numbers[node_number(expr)] = shape.ints;
        }
        self.ranges.wide |= !shape.fits_in_a_word();
        shape
    }

    fn compute(&mut self, expr: &Expr, env: &mut Env) -> Shape {
        match &expr.kind {
            ExprKind::Literal(value) => Shape::of(value),
            ExprKind::Param(_) | ExprKind::Local(_) => {
                env.variable(expr).cloned().unwrap_or_default()
            }
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let first = self.eval(left, env).ints;
                let decisive = Interval::point((*op == BinaryOp::Or).into());
                Shape::number(
                    first
                        .meet(decisive)
                        .hull(self.given(left, *op == BinaryOp::And, right, env).ints),
                )
            }
            ExprKind::If(condition, yes, no) => {
                self.eval(condition, env);
                self.given(condition, true, yes, env)
                    .join(&self.given(condition, false, no, env))
            }
            ExprKind::Let(pattern, value, body) => {
                let shape = self.eval(value, env);
                env.bind(pattern, &shape, &value.ty);
                self.eval(body, env)
            }
            ExprKind::Comprehension(item, clauses) => {
                self.comprehension(item, clauses, env.clone())
            }
            _ => {
                let operands: Vec<Shape> = expr
                    .children()
                    .into_iter()
                    .map(|child| self.eval(child, env))
                    .collect();
                let ExprKind::Call(def, _) = expr.kind else {
                    return Shape::of_operation(expr, &operands);
                };
                self.ranges.arguments[def] = self.grown(
                    def,
                    &self.ranges.arguments[def].clone(),
                    &Shape::tuple(operands),
                );
                self.results[def].clone()
            }
        }
    }

    fn comprehension(&mut self, item: &Expr, clauses: &[Clause], mut env: Env) -> Shape {
        let mut len = 1i128;
        for clause in clauses {
            let shape = self.eval(clause.expr(), &mut env);
            match clause {
                Clause::For(pattern, list) => {
                    len = len.saturating_mul(shape.len);
                    env.bind(
                        pattern,
                        &shape.part(0),
                        list.ty.item().unwrap_or(&Type::Int),
                    );
                }
                Clause::Let(pattern, value) => env.bind(pattern, &shape, &value.ty),
                Clause::If(condition) => self.assume(condition, true, &mut env),
            }
        }
        Shape::list(self.eval(item, &mut env), len)
    }
}

impl Env {
    fn variable(&mut self, expr: &Expr) -> Option<&mut Shape> {
        match expr.kind {
            ExprKind::Local(slot) => self.locals.get_mut(slot),
            ExprKind::Param(index) => self.params.get_mut(index),
            _ => None,
        }
    }

    fn bind(&mut self, pattern: &Pattern, shape: &Shape, ty: &Type) {
        match pattern {
            Pattern::Local(slot) => self.locals[*slot] = shape.clone(),
            Pattern::Tuple(members) => {
                for (at, member) in members.iter().enumerate() {
                    match ty {
                        Type::Tuple(types) => self.bind(member, &shape.part(at), &types[at]),
                        _ => self.bind(member, &shape.part(0), ty.item().unwrap_or(ty)),
                    }
                }
            }
        }
    }
}
