//! Reads move statements as integer-linear forms.

use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, MoveRule, Pattern, UnaryOp};
use grundy_lang::{Interpreter, Type, Value};

/// A statement with more constant choices than this is left to other engines.
const MOST_CASES: usize = 4096;
/// Interpreter steps for one constant.
const STEPS: u64 = 1 << 20;

/// A constant plus a multiple of each variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Affine {
    pub constant: i64,
    pub coefficients: Vec<i64>,
}

impl Affine {
    pub fn constant(constant: i64, variables: usize) -> Self {
        Self {
            constant,
            coefficients: vec![0; variables],
        }
    }

    pub fn variable(slot: usize, variables: usize) -> Self {
        Self {
            constant: 0,
            coefficients: (0..variables).map(|at| (at == slot).into()).collect(),
        }
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let term = |a: i64, b: i64| {
            a.checked_add(factor.checked_mul(b)?)
                .filter(|sum| sum.unsigned_abs() < 1 << 62)
        };
        let coefficients = self
            .coefficients
            .iter()
            .zip(&other.coefficients)
            .map(|(&a, &b)| term(a, b))
            .collect::<Option<_>>()?;
        Some(Self {
            constant: term(self.constant, other.constant)?,
            coefficients,
        })
    }

    pub fn times(&self, factor: i64) -> Option<Self> {
        Self::constant(0, self.coefficients.len()).plus(factor, self)
    }

    pub fn as_constant(&self) -> Option<i64> {
        if self
            .coefficients
            .iter()
            .all(|&coefficient| coefficient == 0)
        {
            Some(self.constant)
        } else {
            None
        }
    }

    /// The form with `value` put for the variable at `slot`.
    pub fn substituted(&self, slot: usize, value: &Self) -> Option<Self> {
        let change = value.plus(-1, &Self::variable(slot, self.coefficients.len()))?;
        self.plus(self.coefficients[slot], &change)
    }
}

#[derive(Clone)]
enum Binding {
    /// A field, or the variable of a loop that stays a loop.
    Free,
    Constant(Value),
    Linear(Affine),
}

/// A statement with each choice that does not depend on the position made.
#[derive(Clone)]
pub(super) struct Case<'r> {
    pub rule: &'r MoveRule,
    bindings: Vec<Binding>,
    /// The loops that remain: the variable's slot and the ends of its range.
    pub loops: Vec<(usize, &'r Expr, &'r Expr)>,
    /// The conditions that remain.
    pub filters: Vec<&'r Expr>,
}

impl<'r> Case<'r> {
    /// The statement with no choice made, and its clauses not yet read.
    pub fn new(rule: &'r MoveRule) -> Self {
        Self {
            rule,
            bindings: vec![Binding::Free; rule.locals.len()],
            loops: Vec::new(),
            filters: Vec::new(),
        }
    }

    /// Every case of every statement.
    pub fn all(interpreter: &mut Interpreter<'r>) -> Option<Vec<Self>> {
        let mut all = Vec::new();
        for rule in &interpreter.rules().program().moves {
            let mut cases = vec![Self::new(rule)];
            for clause in &rule.clauses {
                let mut next = Vec::new();
                for case in cases {
                    case.read(clause, interpreter, &mut next)?;
                }
                cases = next;
            }
            all.extend(cases);
        }
        Some(all)
    }

    /// Adds the cases that are left of this one after a clause; `None` if the clause cannot be read.
    fn read(
        mut self,
        clause: &'r Clause,
        interpreter: &mut Interpreter,
        cases: &mut Vec<Self>,
    ) -> Option<()> {
        // A case that gives no move is dropped, unless that would hide a fault in what came before.
        let harmless = self.filters.is_empty()
            && self
                .loops
                .iter()
                .all(|(_, from, to)| from.cannot_fail() && to.cannot_fail());
        match (clause, self.value(clause.expr(), interpreter)) {
            (Clause::For(pattern, _), Some(list)) if cases.len() + list.length() <= MOST_CASES => {
                if list.length() == 0 && !harmless {
                    return None;
                }
                for item in list.items() {
                    let mut case = self.clone();
                    case.bind(pattern, item)?;
                    cases.push(case);
                }
                return Some(());
            }
            (
                Clause::For(
                    Pattern::Local(slot),
                    Expr {
                        kind: ExprKind::Binary(BinaryOp::Range, from, to),
                        ..
                    },
                ),
                None,
            ) => {
                self.loops.push((*slot, from, to));
            }
            (Clause::If(_), Some(Value::Bool(false))) if harmless => return Some(()),
            (Clause::If(_), Some(Value::Bool(false))) => return None,
            (Clause::If(_), Some(_)) => {}
            (Clause::If(condition), None) => self.filters.push(condition),
            (Clause::Let(pattern, _), Some(value)) => self.bind(pattern, &value)?,
            (Clause::Let(Pattern::Local(slot), value), None) => {
                self.bindings[*slot] = Binding::Linear(self.affine(value, interpreter)?)
            }
            _ => return None,
        }
        cases.push(self);
        Some(())
    }

    fn bind(&mut self, pattern: &Pattern, value: &Value) -> Option<()> {
        match pattern {
            Pattern::Local(slot) => self.bindings[*slot] = Binding::Constant(value.clone()),
            Pattern::Tuple(members) if members.len() == value.length() => {
                for (member, item) in members.iter().zip(value.items()) {
                    self.bind(member, item)?;
                }
            }
            Pattern::Tuple(_) => return None,
        }
        Some(())
    }

    /// The value of an expression that is the same in every position.
    pub fn value(&self, expr: &Expr, interpreter: &mut Interpreter) -> Option<Value> {
        let fields = interpreter.rules().program().fields.len();
        let varies = |slot: usize| {
            !matches!(self.bindings[slot], Binding::Constant(_))
                && (slot < fields
                    || self
                        .rule
                        .clauses
                        .iter()
                        .any(|clause| clause.slots().contains(&slot)))
        };
        if expr.any(&mut |inner| matches!(inner.kind, ExprKind::Local(slot) if varies(slot))) {
            return None;
        }
        let input = |binding: &Binding| {
            if let Binding::Constant(value) = binding {
                value.clone()
            } else {
                Value::Bool(false)
            }
        };
        let inputs: Vec<Value> = self.bindings.iter().map(input).collect();
        interpreter.limit_steps(STEPS);
        interpreter.body(&self.body(expr), &inputs).ok()
    }

    /// An expression of the statement, ready for the interpreter.
    pub fn body(&self, expr: &Expr) -> Body {
        Body {
            expr: expr.clone(),
            locals: self.rule.locals.clone(),
        }
    }

    pub fn affine(&self, expr: &Expr, interpreter: &mut Interpreter) -> Option<Affine> {
        let variables = self.bindings.len();
        if let Some(value) = self.value(expr, interpreter) {
            // `times` refuses a constant that is too large to compute with.
            return Affine::constant(value.as_i64()?, variables).times(1);
        }
        match &expr.kind {
            ExprKind::Local(slot) if expr.ty == Type::Int => Some(match &self.bindings[*slot] {
                Binding::Linear(form) => form.clone(),
                _ => Affine::variable(*slot, variables),
            }),
            ExprKind::Unary(UnaryOp::Neg, operand) => self.affine(operand, interpreter)?.times(-1),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), left, right) => {
                let left = self.affine(left, interpreter)?;
                let right = self.affine(right, interpreter)?;
                match (op, left.as_constant()) {
                    (BinaryOp::Add, _) => left.plus(1, &right),
                    (BinaryOp::Sub, _) => left.plus(-1, &right),
                    (_, Some(factor)) => right.times(factor),
                    (_, None) => left.times(right.as_constant()?),
                }
            }
            _ => None,
        }
    }

    /// An expression as a form divided by a positive constant, rounding down.
    pub fn quotient(&self, expr: &Expr, interpreter: &mut Interpreter) -> Option<(Affine, i64)> {
        if let Some(form) = self.affine(expr, interpreter) {
            return Some((form, 1));
        }
        let ExprKind::Binary(BinaryOp::Div, dividend, divisor) = &expr.kind else {
            return None;
        };
        let divisor = self
            .value(divisor, interpreter)?
            .as_i64()
            .filter(|&divisor| divisor > 0)?;
        Some((self.affine(dividend, interpreter)?, divisor))
    }
}
