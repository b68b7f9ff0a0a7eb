//! The statements of a game as expressions: what makes a state legal, and what a move leaves.

use grundy_lang::build::{
    Scope, Substitution, binary, builtin, chain, comprehension, list, number, pattern, tuple,
};
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, Field, Local, MoveRule, Program};
use grundy_lang::{Builtin, Kind, Type};

/// What a move leaves.
#[derive(Clone, Debug)]
pub enum Left {
    /// These states, each as its fields.
    Parts(Vec<Vec<Expr>>),
    /// A list of states.
    List(Expr),
}

impl Left {
    /// The states as a list.
    pub fn list(&self, program: &Program) -> Expr {
        match self {
            Self::Parts(parts) => list(
                parts.iter().cloned().map(tuple).collect(),
                state_type(&program.fields),
            ),
            Self::List(states) => states.clone(),
        }
    }

    /// The xor of a value of each state, whose fields are like the variables `fields`.
    pub fn nim_sum(
        &self,
        fields: &[Local],
        scope: &mut Scope,
        value: impl Fn(Vec<Expr>) -> Expr,
    ) -> Expr {
        match self {
            Self::Parts(parts) => {
                chain(BinaryOp::BitXor, parts.iter().cloned().map(value)).unwrap_or(number(0))
            }
            Self::List(states) => {
                let fields: Vec<_> = fields
                    .iter()
                    .map(|field| scope.declare(&field.name, field.ty.clone()))
                    .collect();
                let each = Clause::For(pattern(&fields), states.clone());
                builtin(
                    Builtin::Xor,
                    vec![comprehension(value(fields), vec![each])],
                    Type::Int,
                )
            }
        }
    }
}

/// The type of a state, or of the arguments of `start`.
pub fn state_type(fields: &[Field]) -> Type {
    Type::of_state(fields.iter().map(|field| field.kind))
}

/// A variable for each field, with `prefix` before its name.
pub fn declare_fields(scope: &mut Scope, fields: &[Field], prefix: &str) -> Vec<Expr> {
    fields
        .iter()
        .map(|field| scope.declare(&format!("{prefix}{}", field.name), field.kind.ty()))
        .collect()
}

/// `len(list)`.
pub fn length(list: &Expr) -> Expr {
    builtin(Builtin::Len, vec![list.clone()], Type::Int)
}

/// Whether every number of a field stands in the relation `op` to `bound`; `None` for a string.
pub fn every_number(scope: &mut Scope, field: &Expr, op: BinaryOp, bound: Expr) -> Option<Expr> {
    if field.ty == Type::Int {
        return Some(binary(field.clone(), op, bound));
    }
    let x = (field.ty != Type::Str).then(|| scope.declare("x", Type::Int))?;
    let each = Clause::For(pattern(std::slice::from_ref(&x)), field.clone());
    Some(builtin(
        Builtin::All,
        vec![comprehension(binary(x, op, bound), vec![each])],
        Type::Bool,
    ))
}

/// Writes clauses in a scope.
pub struct Steps<'s> {
    /// Where their variables go.
    pub scope: &'s mut Scope,
    /// The clauses so far.
    pub clauses: Vec<Clause>,
}

impl<'s> Steps<'s> {
    /// No clauses yet.
    pub fn new(scope: &'s mut Scope) -> Self {
        Self {
            scope,
            clauses: Vec::new(),
        }
    }

    /// `let name = value`; returns the variable.
    pub fn name(&mut self, name: &str, value: Expr) -> Expr {
        let variable = self.scope.declare(name, value.ty.clone());
        self.clauses
            .push(Clause::Let(pattern(std::slice::from_ref(&variable)), value));
        variable
    }

    /// `for name in items`; returns the variable.
    pub fn each(&mut self, name: &str, items: Expr) -> Expr {
        let variable = self
            .scope
            .declare(name, grundy_lang::build::item_type(&items));
        self.clauses
            .push(Clause::For(pattern(std::slice::from_ref(&variable)), items));
        variable
    }

    /// `if condition`.
    pub fn require(&mut self, condition: impl IntoIterator<Item = Expr>) {
        self.clauses.extend(condition.into_iter().map(Clause::If));
    }

    /// Requires a `where`.
    pub fn require_body(&mut self, condition: Option<&Body>, inputs: &[Expr]) {
        let condition = condition.map(|condition| self.scope.inline(condition, inputs));
        self.require(condition);
    }

    /// The values sorted and dropped as the fields ask.
    pub fn arrange(&mut self, fields: &[Field], symmetric: bool, values: Vec<Expr>) -> Vec<Expr> {
        let of = |which, value: Expr| builtin(which, vec![value.clone()], value.ty);
        if symmetric && values.len() > 1 {
            let sorted = declare_fields(self.scope, fields, "sorted_");
            let ends =
                [Builtin::Min, Builtin::Max].map(|end| builtin(end, values.clone(), Type::Int));
            let all = if values.len() == 2 {
                tuple(ends.to_vec())
            } else {
                of(Builtin::Sorted, list(values, Type::Int))
            };
            self.clauses.push(Clause::Let(pattern(&sorted), all));
            return sorted;
        }
        let arranged = |(field, value): (&Field, Expr)| {
            let kept = match field.kind {
                Kind::Heaps => {
                    let mut steps = Steps::new(self.scope);
                    let x = steps.each("x", value);
                    steps.require([binary(x.clone(), BinaryOp::Gt, number(0))]);
                    comprehension(x, steps.clauses)
                }
                Kind::Set => of(Builtin::Distinct, value),
                Kind::Bag => value,
                _ => return value,
            };
            self.name(&format!("sorted_{}", field.name), of(Builtin::Sorted, kept))
        };
        fields.iter().zip(values).map(arranged).collect()
    }

    /// Requires that a value is a legal state, and returns its fields, arranged.
    pub fn state(&mut self, program: &Program, value: Expr) -> Vec<Expr> {
        let fields = declare_fields(self.scope, &program.fields, "next_");
        self.clauses.push(Clause::Let(pattern(&fields), value));
        for field in &fields {
            let natural = every_number(self.scope, field, BinaryOp::Ge, number(0));
            self.require(natural);
        }
        let fields = self.arrange(&program.fields, program.symmetric, fields);
        self.require_body(program.condition.as_ref(), &fields);
        fields
    }

    /// Runs over the orderings of the fields in which rules are tried.
    pub fn orderings(&mut self, program: &Program, fields: &[Expr]) -> Vec<Expr> {
        if !program.symmetric || fields.len() < 2 {
            return fields.to_vec();
        }
        let all = permutations(fields);
        let ordered = declare_fields(self.scope, &program.fields, "");
        self.clauses.push(Clause::For(
            pattern(&ordered),
            list(
                all.into_iter().map(tuple).collect(),
                state_type(&program.fields),
            ),
        ));
        ordered
    }

    /// Runs over the legal moves of one rule, whose first variables are `inputs`.
    pub fn moves(
        &mut self,
        program: &Program,
        rule: &MoveRule,
        inputs: &[Expr],
    ) -> (Left, Substitution) {
        let substitution = self.scope.substitution(&rule.locals, inputs);
        self.clauses.extend(substitution.clauses(&rule.clauses));
        (
            self.target(program, rule.split, substitution.expr(&rule.target)),
            substitution,
        )
    }

    /// Requires that what a `move`, or a `split`, leaves is legal.
    pub fn target(&mut self, program: &Program, split: bool, target: Expr) -> Left {
        match target.kind {
            _ if !split => Left::Parts(vec![self.state(program, target)]),
            ExprKind::List(parts) => Left::Parts(
                parts
                    .into_iter()
                    .map(|part| self.state(program, part))
                    .collect(),
            ),
            _ => {
                let pieces = self.name("pieces", target);
                let mut inner = Steps::new(self.scope);
                let piece = inner.each("piece", pieces.clone());
                let state = tuple(inner.state(program, piece));
                let legal = comprehension(state, inner.clauses);
                let legal = self.name("legal", legal);
                self.require([binary(length(&legal), BinaryOp::Eq, length(&pieces))]);
                Left::List(legal)
            }
        }
    }
}

/// Whether a `win if` or `lose if` applies, in any ordering of the fields.
pub fn applies(program: &Program, scope: &mut Scope, condition: &Body, fields: &[Expr]) -> Expr {
    let mut steps = Steps::new(scope);
    let ordered = steps.orderings(program, fields);
    let test = steps.scope.inline(condition, &ordered);
    if steps.clauses.is_empty() {
        test
    } else {
        builtin(
            Builtin::Any,
            vec![comprehension(test, steps.clauses)],
            Type::Bool,
        )
    }
}

/// Every ordering of some items, the given one first.
pub fn permutations<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    items.chunks(1).fold(vec![Vec::new()], |all, item| {
        let inserted = |shorter: &Vec<T>, at| [&shorter[..at], item, &shorter[at..]].concat();
        all.iter()
            .flat_map(|shorter| (0..=shorter.len()).rev().map(|at| inserted(shorter, at)))
            .collect()
    })
}
