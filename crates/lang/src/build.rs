//! Builds typed expressions, and joins pieces of rules and formulas into one set of defs.

use grundy_base::Span;

use crate::interval::opposite;
use crate::tree::{BinaryOp, Body, Clause, Def, Expr, ExprKind, Local, Pattern, UnaryOp};
use crate::{Builtin, Formula, Int, Rules, Type, Value};

/// An expression that stands in no source.
pub fn node(kind: ExprKind, ty: Type) -> Expr {
    Expr {
        kind,
        ty,
        span: Span::new(0, 0),
    }
}

/// An integer.
pub fn number(n: impl Into<Int>) -> Expr {
    node(ExprKind::Literal(Value::Int(n.into())), Type::Int)
}

impl From<i64> for Expr {
    fn from(n: i64) -> Self {
        number(n)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

/// `true` or `false`.
pub fn truth(truth: bool) -> Expr {
    node(ExprKind::Literal(Value::Bool(truth)), Type::Bool)
}

/// A value of the type `ty`.
pub fn literal(value: Value, ty: Type) -> Expr {
    node(ExprKind::Literal(value), ty)
}

/// `left op right`.
pub fn binary(left: Expr, op: BinaryOp, right: Expr) -> Expr {
    let ty = match op {
        BinaryOp::Range => Type::list(Type::Int),
        _ if op == BinaryOp::In || opposite(op).is_some() => Type::Bool,
        _ => left.ty.clone(),
    };
    node(ExprKind::Binary(op, Box::new(left), Box::new(right)), ty)
}

/// The operands joined by `op`; `None` if there are none.
pub fn chain(op: BinaryOp, operands: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    operands
        .into_iter()
        .reduce(|left, right| binary(left, op, right))
}

/// `not condition`.
pub fn not(condition: Expr) -> Expr {
    match condition.kind {
        ExprKind::Unary(UnaryOp::Not, inner) => *inner,
        ExprKind::Binary(op, left, right) if let Some(opposite) = opposite(op) => {
            binary(*left, opposite, *right)
        }
        _ => node(
            ExprKind::Unary(UnaryOp::Not, Box::new(condition)),
            Type::Bool,
        ),
    }
}

/// `if condition then yes else no`.
pub fn choice(condition: Expr, yes: Expr, no: Expr) -> Expr {
    let ty = yes.ty.clone();
    node(
        ExprKind::If(Box::new(condition), Box::new(yes), Box::new(no)),
        ty,
    )
}

/// `let pattern = value in body`.
pub fn binding(pattern: Pattern, value: Expr, body: Expr) -> Expr {
    let ty = body.ty.clone();
    node(ExprKind::Let(pattern, Box::new(value), Box::new(body)), ty)
}

/// A call of a built-in function whose result has the type `ty`.
pub fn builtin(builtin: Builtin, arguments: Vec<Expr>, ty: Type) -> Expr {
    node(ExprKind::Builtin(builtin, arguments), ty)
}

/// `[items]`, each of the type `item`.
pub fn list(items: Vec<Expr>, item: Type) -> Expr {
    node(ExprKind::List(items), Type::list(item))
}

/// `(members)`, or the member itself if there is only one.
pub fn tuple(mut members: Vec<Expr>) -> Expr {
    if members.len() == 1 {
        return members.remove(0);
    }
    let ty = Type::Tuple(members.iter().map(|member| member.ty.clone()).collect());
    node(ExprKind::Tuple(members), ty)
}

/// `[item clauses]`.
pub fn comprehension(item: Expr, clauses: Vec<Clause>) -> Expr {
    let ty = Type::list(item.ty.clone());
    node(ExprKind::Comprehension(Box::new(item), clauses), ty)
}

/// The type of the items of a list.
pub fn item_type(list: &Expr) -> Type {
    list.ty.item().cloned().unwrap_or(Type::Int)
}

/// `of[index]`.
pub fn index(of: Expr, index: Expr) -> Expr {
    let ty = item_type(&of);
    node(ExprKind::Index(Box::new(of), Box::new(index)), ty)
}

/// The pattern that binds these variables: one, or a tuple of them.
pub fn pattern(variables: &[Expr]) -> Pattern {
    let slot = |variable: &Expr| {
        if let ExprKind::Local(slot) = variable.kind {
            Some(slot)
        } else {
            None
        }
    };
    let mut members: Vec<_> = variables
        .iter()
        .filter_map(slot)
        .map(Pattern::Local)
        .collect();
    if members.len() == 1 {
        members.remove(0)
    } else {
        Pattern::Tuple(members)
    }
}

/// The variables of a body that is being built.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The variables so far.
    pub locals: Vec<Local>,
}

impl Scope {
    /// A new variable.
    pub fn declare(&mut self, name: &str, ty: Type) -> Expr {
        self.locals.push(Local {
            name: name.into(),
            ty: ty.clone(),
        });
        node(ExprKind::Local(self.locals.len() - 1), ty)
    }

    /// Prepares to copy pieces of another body here, with `inputs` for its first variables and new ones for the rest.
    pub fn substitution(&mut self, locals: &[Local], inputs: &[Expr]) -> Substitution {
        let fresh = locals[inputs.len()..]
            .iter()
            .map(|local| self.declare(&local.name, local.ty.clone()));
        Substitution(inputs.iter().cloned().chain(fresh).collect())
    }

    /// A copy of a whole body, at `inputs`.
    pub fn inline(&mut self, body: &Body, inputs: &[Expr]) -> Expr {
        self.substitution(&body.locals, inputs).expr(&body.expr)
    }

    /// The def whose arguments are the first `arity` variables.
    pub fn into_def(self, name: &str, arity: usize, expr: Expr) -> Def {
        Def {
            name: name.into(),
            arity,
            body: Body {
                expr,
                locals: self.locals,
            },
            in_rules: false,
        }
    }
}

/// What stands for each variable of a body that is being copied.
#[derive(Clone, Debug)]
pub struct Substitution(Vec<Expr>);

impl Substitution {
    /// Puts `values[slot]` for each variable. For one that the body binds, that must be a variable again.
    pub fn new(values: Vec<Expr>) -> Self {
        Self(values)
    }

    /// Puts `value` for the variable `slot` from now on.
    pub fn set(&mut self, slot: usize, value: Expr) {
        self.0[slot] = value;
    }

    /// A copy of an expression.
    pub fn expr(&self, expr: &Expr) -> Expr {
        self.expr_with(expr, |_| {})
    }

    /// A copy in which `simplify` has seen each part that binds nothing and is no variable, innermost first.
    pub fn expr_with(&self, expr: &Expr, mut simplify: impl FnMut(&mut Expr)) -> Expr {
        let mut copy = expr.clone();
        copy.rewrite(&mut |expr| match &mut expr.kind {
            ExprKind::Local(slot) => {
                *expr = Expr {
                    span: expr.span,
                    ..self.0[*slot].clone()
                }
            }
            ExprKind::Let(pattern, ..) => self.rename(pattern),
            ExprKind::Comprehension(_, clauses) => {
                for clause in clauses {
                    if let Clause::For(pattern, _) | Clause::Let(pattern, _) = clause {
                        self.rename(pattern);
                    }
                }
            }
            _ => simplify(expr),
        });
        copy
    }

    /// Copies of clauses.
    pub fn clauses(&self, clauses: &[Clause]) -> Vec<Clause> {
        match self
            .expr(&comprehension(truth(true), clauses.to_vec()))
            .kind
        {
            ExprKind::Comprehension(_, clauses) => clauses,
            _ => Vec::new(),
        }
    }

    fn rename(&self, bound: &mut Pattern) {
        match bound {
            Pattern::Local(slot) => *bound = pattern(&self.0[*slot..=*slot]),
            Pattern::Tuple(members) => members.iter_mut().for_each(|member| self.rename(member)),
        }
    }
}

/// The defs of a game, in their own places, followed by those of formulas and by new ones.
#[derive(Clone, Debug)]
pub struct Defs(pub Vec<Def>);

impl Defs {
    /// The game's defs.
    pub fn of(rules: &Rules) -> Self {
        Self(rules.program().defs.clone())
    }

    /// Adds a def, and returns its place.
    pub fn add(&mut self, def: Def) -> usize {
        self.0.push(def);
        self.0.len() - 1
    }

    /// Adds a formula of `arity` inputs as a def, with those that it calls.
    pub fn link(&mut self, name: &str, formula: &Formula, arity: usize) -> usize {
        let offset = self.0.len();
        let whole = Def {
            name: name.into(),
            arity,
            body: formula.body.clone(),
            in_rules: false,
        };
        for mut def in formula.defs.iter().cloned().chain([whole]) {
            def.body.expr.rewrite(&mut |expr| {
                if let ExprKind::Call(index, _) = &mut expr.kind {
                    *index += offset;
                }
            });
            self.0.push(def);
        }
        self.0.len() - 1
    }

    /// A call of a def.
    pub fn call(&self, index: usize, arguments: Vec<Expr>) -> Expr {
        node(
            ExprKind::Call(index, arguments),
            self.0[index].body.expr.ty.clone(),
        )
    }
}
