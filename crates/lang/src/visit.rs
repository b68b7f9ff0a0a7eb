//! Walks over expressions, and what they find in a game's rules.

use std::collections::BTreeSet;

use crate::tree::{Clause, Def, Expr, ExprKind, MoveRule, Pattern, Program};
use crate::{Rules, Value};

macro_rules! children {
    ($kind:expr, $iter:ident, $clause:ident, $deref:ident $(, $mutable:tt)?) => {
        match $kind {
            ExprKind::Literal(_) | ExprKind::Param(_) | ExprKind::Local(_) => vec![],
            ExprKind::Unary(_, a) | ExprKind::Member(a, _) => vec![a],
            ExprKind::Binary(_, a, b) | ExprKind::Let(_, a, b) | ExprKind::Index(a, b) => vec![a, b],
            ExprKind::If(a, b, c) => vec![a, b, c],
            ExprKind::Tuple(all) | ExprKind::List(all) | ExprKind::Builtin(_, all) | ExprKind::Call(_, all) => {
                all.$iter().collect()
            }
            ExprKind::Comprehension(item, clauses) => {
                clauses.$iter().map(Clause::$clause).chain([&$($mutable)? **item]).collect()
            }
            ExprKind::Slice(a, b, c) => [Some(&$($mutable)? **a), b.$deref(), c.$deref()].into_iter().flatten().collect(),
            ExprKind::Update(a, changes) => {
                [&$($mutable)? **a].into_iter().chain(changes.$iter().flat_map(|(at, value)| [at, value])).collect()
            }
        }
    };
}

impl Expr {
    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Expr> {
        children!(&self.kind, iter, expr, as_deref)
    }

    /// The expressions directly inside this one, to be changed.
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        children!(&mut self.kind, iter_mut, expr_mut, as_deref_mut, mut)
    }

    /// This expression and all inside it, each before its children. It does not look into defs.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            pending.extend(expr.children().into_iter().rev());
            Some(expr)
        })
    }

    /// Calls `change` on all that is inside this expression, and then on the expression.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        for child in self.children_mut() {
            child.rewrite(change);
        }
        change(self);
    }

    /// The variables that it reads and does not bind.
    pub fn free_variables(&self) -> BTreeSet<usize> {
        let (mut read, mut bound) = (BTreeSet::new(), BTreeSet::new());
        for part in self.parts() {
            match &part.kind {
                ExprKind::Local(slot) => {
                    read.insert(*slot);
                }
                ExprKind::Let(pattern, ..) => bound.extend(pattern.slots()),
                ExprKind::Comprehension(_, clauses) => {
                    bound.extend(clauses.iter().flat_map(Clause::slots))
                }
                _ => {}
            }
        }
        &read - &bound
    }

    /// The places of the defs that it calls, directly or not, each after those that it calls.
    pub fn callees(&self, defs: &[Def]) -> Vec<usize> {
        fn gather(expr: &Expr, defs: &[Def], seen: &mut [bool], order: &mut Vec<usize>) {
            for part in expr.parts() {
                if let ExprKind::Call(index, _) = part.kind
                    && !seen[index]
                {
                    seen[index] = true;
                    gather(&defs[index].body.expr, defs, seen, order);
                    order.push(index);
                }
            }
        }
        let mut order = Vec::new();
        gather(self, defs, &mut vec![false; defs.len()], &mut order);
        order
    }

    /// Whether `test` holds of this expression or of any inside it. It does not look into defs.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Whether it reads the variable `local`.
    pub fn uses(&self, local: usize) -> bool {
        self.any(&mut |expr| matches!(expr.kind, ExprKind::Local(slot) if slot == local))
    }
}

impl Pattern {
    /// The variables that it binds.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Self::Local(slot) => vec![*slot],
            Self::Tuple(members) => members.iter().flat_map(Self::slots).collect(),
        }
    }
}

impl Clause {
    /// The variables that it binds.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Self::For(pattern, _) | Self::Let(pattern, _) => pattern.slots(),
            Self::If(_) => Vec::new(),
        }
    }
}

impl MoveRule {
    /// The target's expression for each field if it is written as a tuple, else the whole target.
    pub fn target_fields(&self) -> &[Expr] {
        match &self.target.kind {
            ExprKind::Tuple(fields) => fields,
            _ => std::slice::from_ref(&self.target),
        }
    }
}

impl Program {
    /// The expression at the top of each def and statement, but for params and labels: all that says what play is.
    pub fn expressions(&self) -> Vec<&Expr> {
        let mut bodies: Vec<_> = self
            .defs
            .iter()
            .map(|def| &def.body)
            .chain(&self.condition)
            .collect();
        if let Some(start) = &self.start {
            bodies.extend(&start.condition);
            bodies.push(&start.state);
        }
        bodies.extend(self.endings.iter().map(|ending| &ending.condition));
        let mut expressions: Vec<&Expr> = bodies.into_iter().map(|body| &body.expr).collect();
        for rule in &self.moves {
            expressions.extend(rule.clauses.iter().map(Clause::expr));
            expressions.push(&rule.target);
        }
        expressions
    }
}

impl Rules {
    /// The numbers and strings that the rules and the values of their params mention.
    pub fn literals(&self) -> BTreeSet<Value> {
        let mut pending = self.param_values().to_vec();
        for part in self
            .program()
            .expressions()
            .into_iter()
            .flat_map(Expr::parts)
        {
            if let ExprKind::Literal(value) = &part.kind {
                pending.push(value.clone());
            }
        }
        let mut found = BTreeSet::new();
        while let Some(value) = pending.pop() {
            pending.extend_from_slice(value.items());
            if matches!(value, Value::Int(_) | Value::Str(_)) {
                found.insert(value);
            }
        }
        found
    }

    /// The characters of the strings that the rules mention, ascending.
    pub fn alphabet(&self) -> Vec<char> {
        let all: BTreeSet<char> = self
            .literals()
            .iter()
            .flat_map(Value::characters)
            .copied()
            .collect();
        all.into_iter().collect()
    }
}
