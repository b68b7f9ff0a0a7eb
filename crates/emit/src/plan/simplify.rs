//! Takes out what a person would not write, and what a compiler would warn of.

use std::collections::HashSet;

use grundy_base::{Budget, Result};
use grundy_lang::build::{binary, binding, builtin, number};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Clause, Def, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Builtin, Type, Value};

use super::{Plan, Ranges};

fn literal(expr: &Expr) -> Option<Interval> {
    if let ExprKind::Literal(Value::Int(n)) = &expr.kind {
        Some(Interval::of(n))
    } else {
        None
    }
}

/// Folds signs and powers of literals, and counts the items of a comprehension without building it.
fn fold(expr: &mut Expr) {
    let constant = match &expr.kind {
        ExprKind::Unary(UnaryOp::Neg, n) => literal(n).map(Interval::negated),
        ExprKind::Binary(op @ (BinaryOp::Pow | BinaryOp::Shl), a, b) => {
            literal(a).zip(literal(b)).map(|(a, b)| a.apply(*op, b))
        }
        _ => None,
    };
    if let Some(n) = constant.and_then(Interval::as_point) {
        *expr = number(n);
    } else if let ExprKind::Builtin(Builtin::Len, list) = &mut expr.kind
        && let ExprKind::Comprehension(item, _) = &mut list[0].kind
    {
        **item = number(1);
        list[0].ty = Type::list(Type::Int);
        *expr = builtin(Builtin::Sum, std::mem::take(list), Type::Int);
    }
}

/// Drops the `let`s whose variables nothing reads; false if there are none.
fn drop_dead_lets(body: &mut Expr) -> bool {
    let mut used = HashSet::new();
    for part in body.parts() {
        if let ExprKind::Local(slot) = part.kind {
            used.insert(slot);
        }
    }
    let is_dead = |pattern: &Pattern| pattern.slots().iter().all(|slot| !used.contains(slot));
    let mut dropped = false;
    body.rewrite(&mut |expr| match &mut expr.kind {
        ExprKind::Let(pattern, _, inner) if is_dead(pattern) => {
            *expr = (**inner).clone();
            dropped = true;
        }
        ExprKind::Comprehension(_, clauses) => clauses.retain(|clause| {
            let is_dead = matches!(clause, Clause::Let(pattern, _) if is_dead(pattern));
            dropped |= is_dead;
            !is_dead
        }),
        _ => {}
    });
    dropped
}

/// Turns `let (a, b) = (x, y)` into one `let` for each.
fn single_lets(pattern: &Pattern, value: &Expr) -> Vec<(Pattern, Expr)> {
    match (pattern, &value.kind) {
        (Pattern::Tuple(members), ExprKind::Tuple(values)) => members
            .iter()
            .zip(values)
            .flat_map(|(member, value)| single_lets(member, value))
            .collect(),
        _ => vec![(pattern.clone(), value.clone())],
    }
}

fn split_lets(expr: &mut Expr) {
    match &mut expr.kind {
        ExprKind::Let(pattern @ Pattern::Tuple(_), value, body) => {
            let lets = single_lets(pattern, value).into_iter().rev();
            *expr = lets.fold((**body).clone(), |body, (pattern, value)| {
                binding(pattern, value, body)
            });
        }
        ExprKind::Comprehension(_, clauses) => {
            for clause in std::mem::take(clauses) {
                let lets = match &clause {
                    Clause::Let(pattern, value) => single_lets(pattern, value),
                    // A loop over one item only names it.
                    Clause::For(pattern, list)
                        if let ExprKind::List(items) = &list.kind
                            && let [only] = &items[..] =>
                    {
                        single_lets(pattern, only)
                    }
                    _ => {
                        clauses.push(clause);
                        continue;
                    }
                };
                clauses.extend(
                    lets.into_iter()
                        .map(|(pattern, value)| Clause::Let(pattern, value)),
                );
            }
        }
        _ => {}
    }
}

/// Joins the `if` clauses that follow one another, leaving out those that always hold.
fn join_tests(clauses: &[Clause], ranges: &Ranges) -> Vec<Clause> {
    let mut kept = Vec::new();
    for clause in clauses {
        match (kept.last_mut(), clause) {
            (_, Clause::If(test)) if ranges.number(test) == Interval::point(1) => {}
            (Some(Clause::If(earlier)), Clause::If(test))
                if !test.any(&mut |part| matches!(part.kind, ExprKind::Comprehension(..))) =>
            {
                *earlier = binary(earlier.clone(), BinaryOp::And, test.clone());
            }
            _ => kept.push(clause.clone()),
        }
    }
    kept
}

impl Plan {
    pub(super) fn simplify(&mut self, budget: &Budget) -> Result<()> {
        for def in &mut self.defs.0 {
            def.body.expr.rewrite(&mut fold);
            def.body.expr.rewrite(&mut split_lets);
        }
        self.drop_needless_tests(budget)?;
        for def in &mut self.defs.0 {
            while drop_dead_lets(&mut def.body.expr) {}
        }
        for def in self.reachable() {
            let callees = self.callees(def);
            let comes_back = |callee: &&usize| self.reachable_from(vec![**callee]).contains(&def);
            let cycles = callees.iter().filter(comes_back).count();
            if cycles > 0 {
                self.recursive.insert(def);
            }
            // A recurrence such as f(n / 2) + f(n / 3) would otherwise repeat its work many times over.
            let Def { arity, body, .. } = &self.defs.0[def];
            if cycles > 1
                && most_calls(&body.expr, def) > 1
                && body.locals[..*arity]
                    .iter()
                    .all(|local| local.ty == Type::Int)
            {
                self.memoised.insert(def);
            }
        }
        Ok(())
    }

    fn drop_needless_tests(&mut self, budget: &Budget) -> Result<()> {
        let ranges = Ranges::of(self, budget)?;
        for index in self.reachable() {
            self.defs.0[index].body.expr.rewrite(&mut |expr| {
                if let ExprKind::Comprehension(_, clauses) = &mut expr.kind {
                    *clauses = join_tests(clauses, &ranges);
                }
            });
        }
        Ok(())
    }
}

/// The most calls of `def` that stand on one path through an expression.
fn most_calls(expr: &Expr, def: usize) -> usize {
    match &expr.kind {
        ExprKind::If(condition, yes, no) => {
            most_calls(condition, def) + most_calls(yes, def).max(most_calls(no, def))
        }
        kind => {
            let inside: usize = expr
                .children()
                .into_iter()
                .map(|child| most_calls(child, def))
                .sum();
            inside + usize::from(matches!(kind, ExprKind::Call(called, _) if *called == def))
        }
    }
}
