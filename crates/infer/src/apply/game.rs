//! The statements of a game as expressions: what makes a state legal, and what a move leaves.

use grundy_base::Result;
use grundy_lang::build::{
    Scope, Substitution, binary, builtin, chain, comprehension, item_type, list, number, pattern,
    tuple,
};
use grundy_lang::choices::permutations;
use grundy_lang::tree::{
    BinaryOp, Body, Clause, Expr, ExprKind, Field, LabelPart, Local, MoveRule, Program,
};
use grundy_lang::{Builtin, Formula, Int, Interpreter, Kind, Rules, State, Type, Value};

/// A sum of positions, such as a move leaves.
#[derive(Clone, Debug)]
pub enum Sum {
    /// These states, each as its fields.
    Parts(Vec<Vec<Expr>>),
    /// A list of states.
    List(Expr),
}

impl Sum {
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

/// `indices(list)`.
pub fn indices(list: &Expr) -> Expr {
    builtin(Builtin::Indices, vec![list.clone()], Type::list(Type::Int))
}

/// Whether every number of a field stands in the relation `op` to `bound`; `None` for a string.
pub fn every_number(scope: &mut Scope, field: &Expr, op: BinaryOp, bound: Expr) -> Option<Expr> {
    match field.ty {
        Type::Int => Some(binary(field.clone(), op, bound)),
        Type::Str => None,
        _ => {
            let mut builder = ClauseBuilder::new(scope);
            let x = builder.each("x", field.clone());
            Some(builder.all(binary(x, op, bound)))
        }
    }
}

/// A copy of a rule that has one more variable after the fields: the value that the move is to leave.
pub fn with_wanted_value(program: &Program, rule: &MoveRule) -> MoveRule {
    let mut scope = Scope::default();
    let fields = declare_fields(&mut scope, &program.fields, "");
    scope.declare("want", Type::Int);
    let substitution = scope.substitution(&rule.locals, &fields);
    let mut label = rule.label.clone();
    for part in label.iter_mut().flatten() {
        if let LabelPart::Value(value) = part {
            *value = substitution.expr(value);
        }
    }
    MoveRule {
        target: substitution.expr(&rule.target),
        clauses: substitution.clauses(&rule.clauses),
        label,
        locals: scope.locals,
        ..rule.clone()
    }
}

/// Writes clauses in a scope.
pub struct ClauseBuilder<'s> {
    /// Where their variables go.
    pub scope: &'s mut Scope,
    /// The clauses so far.
    pub clauses: Vec<Clause>,
}

impl<'s> ClauseBuilder<'s> {
    /// No clauses yet.
    pub fn new(scope: &'s mut Scope) -> Self {
        Self {
            scope,
            clauses: Vec::new(),
        }
    }

    /// `let name = value`; returns the variable.
    pub fn bind(&mut self, name: &str, value: Expr) -> Expr {
        let variable = self.scope.declare(name, value.ty.clone());
        self.clauses
            .push(Clause::Let(pattern(std::slice::from_ref(&variable)), value));
        variable
    }

    /// `for name in items`; returns the variable.
    pub fn each(&mut self, name: &str, items: Expr) -> Expr {
        let variable = self.scope.declare(name, item_type(&items));
        self.clauses
            .push(Clause::For(pattern(std::slice::from_ref(&variable)), items));
        variable
    }

    /// `let (variables) = value`.
    pub fn unpack(&mut self, variables: &[Expr], value: Expr) {
        self.clauses.push(Clause::Let(pattern(variables), value));
    }

    /// `if condition`.
    pub fn require(&mut self, condition: Expr) {
        self.clauses.push(Clause::If(condition));
    }

    /// Requires a `where`, if there is one.
    pub fn require_body(&mut self, condition: Option<&Body>, inputs: &[Expr]) {
        if let Some(condition) = condition {
            let condition = self.scope.inline(condition, inputs);
            self.require(condition);
        }
    }

    /// `all(condition clauses)`.
    pub fn all(self, condition: Expr) -> Expr {
        builtin(
            Builtin::All,
            vec![comprehension(condition, self.clauses)],
            Type::Bool,
        )
    }

    /// `any(condition clauses)`, or just the condition if there are no clauses.
    pub fn any(self, condition: Expr) -> Expr {
        if self.clauses.is_empty() {
            return condition;
        }
        builtin(
            Builtin::Any,
            vec![comprehension(condition, self.clauses)],
            Type::Bool,
        )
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
            self.unpack(&sorted, all);
            return sorted;
        }
        let arranged = |(field, value): (&Field, Expr)| {
            let kept = match field.kind {
                Kind::Heaps => {
                    let mut builder = ClauseBuilder::new(self.scope);
                    let x = builder.each("x", value);
                    builder.require(binary(x.clone(), BinaryOp::Gt, number(0)));
                    comprehension(x, builder.clauses)
                }
                Kind::Set => of(Builtin::Distinct, value),
                Kind::Bag => value,
                _ => return value,
            };
            self.bind(&format!("sorted_{}", field.name), of(Builtin::Sorted, kept))
        };
        fields.iter().zip(values).map(arranged).collect()
    }

    /// Requires that a value is a legal state, and returns its fields, arranged.
    pub fn state(&mut self, program: &Program, value: Expr) -> Vec<Expr> {
        let fields = declare_fields(self.scope, &program.fields, "next_");
        self.unpack(&fields, value);
        for field in &fields {
            if let Some(is_natural) = every_number(self.scope, field, BinaryOp::Ge, number(0)) {
                self.require(is_natural);
            }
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
    ) -> (Sum, Substitution) {
        let substitution = self.scope.substitution(&rule.locals, inputs);
        self.clauses.extend(substitution.clauses(&rule.clauses));
        (
            self.target(program, rule.split, substitution.expr(&rule.target)),
            substitution,
        )
    }

    /// Requires that what a `move`, or a `split`, leaves is legal.
    pub fn target(&mut self, program: &Program, split: bool, target: Expr) -> Sum {
        match target.kind {
            _ if !split => Sum::Parts(vec![self.state(program, target)]),
            ExprKind::List(parts) => Sum::Parts(
                parts
                    .into_iter()
                    .map(|part| self.state(program, part))
                    .collect(),
            ),
            _ => {
                // A split is legal only if each of its pieces is.
                let pieces = self.bind("pieces", target);
                let mut inner = ClauseBuilder::new(self.scope);
                let piece = inner.each("piece", pieces.clone());
                let state = tuple(inner.state(program, piece));
                let legal = comprehension(state, inner.clauses);
                let legal = self.bind("legal", legal);
                self.require(binary(length(&legal), BinaryOp::Eq, length(&pieces)));
                Sum::List(legal)
            }
        }
    }
}

/// Whether a `win if` or `lose if` applies, in any ordering of the fields.
pub fn applies(program: &Program, scope: &mut Scope, condition: &Body, fields: &[Expr]) -> Expr {
    let mut builder = ClauseBuilder::new(scope);
    let ordered = builder.orderings(program, fields);
    let test = builder.scope.inline(condition, &ordered);
    builder.any(test)
}

/// The distinct orderings in which rules see the fields of a state, its own first.
pub(crate) fn orderings(rules: &Rules, state: &State) -> Vec<Vec<Value>> {
    if !rules.program().symmetric {
        return vec![state.0.clone()];
    }
    let mut all = permutations(&state.0);
    all.sort_unstable();
    all.dedup();
    all
}

/// The value that a formula gives a state; a formula for outcomes gives 0 where it is lost, and 1 elsewhere.
pub(crate) fn value_by(
    interpreter: &mut Interpreter,
    formula: &Formula,
    state: &State,
) -> Result<Int> {
    Ok(match interpreter.formula(formula, &state.0)? {
        Value::Int(value) => value,
        Value::Bool(true) => Int::ZERO,
        _ => Int::ONE,
    })
}
