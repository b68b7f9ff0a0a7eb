//! Builds guesses on [`grundy_lang::build`]. It folds constants, and leaves out what a person would not write.

use grundy_lang::build::{
    self, Substitution, binding, builtin, choice, index, list, literal, node, not, truth,
};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Type, Value};

use super::fold::Fold;
use super::operators::{Binary, Unary};
use super::{FIRST_LOCAL, Inspect, var};

macro_rules! shorthands {
    ($($name:ident $op:ident),*) => {
        $(fn $name(&self, other: impl Into<Expr>) -> Expr {
            self.binary(BinaryOp::$op, other)
        })*
    };
}

pub(crate) trait Build {
    fn unary(&self, function: impl Into<Unary>) -> Expr;
    fn binary(&self, function: impl Into<Binary>, other: impl Into<Expr>) -> Expr;
    shorthands!(plus Add, minus Sub, times Mul, over Div, modulo Mod, equals Eq, below Lt, at_most Le, and And, or Or);
    /// The opposite condition.
    fn negated(&self) -> Expr;
    /// `if self then yes else no`.
    fn choose(&self, yes: impl Into<Expr>, no: impl Into<Expr>) -> Expr;
    /// Whether it is one of `set`, which ascends.
    fn among(&self, set: &[i64]) -> Expr;
    /// `table[self]`, for an index that is known to be within the table.
    fn pick(&self, table: &[i64]) -> Expr;
    fn length(&self) -> Expr;
    fn at(&self, index: impl Into<Expr>) -> Expr;
    /// A copy with `new` wherever `old` stands.
    fn replaced(&self, old: &Expr, new: &Expr) -> Expr;
    /// A copy with `inputs[i]` in place of each input `i`.
    fn apply(&self, inputs: &[Expr]) -> Expr;
    /// Makes this the body of a def whose arguments are the given inputs, and calls that on `arguments`.
    fn recursive_in(&self, inputs: &[usize], arguments: Vec<Expr>) -> Expr;
}

impl Build for Expr {
    fn unary(&self, function: impl Into<Unary>) -> Expr {
        function.into().tree(self.clone())
    }

    fn binary(&self, function: impl Into<Binary>, other: impl Into<Expr>) -> Expr {
        joined(function.into(), self, other.into())
    }

    fn negated(&self) -> Expr {
        if let Some((residue, parity)) = self.operands(BinaryOp::Eq)
            && let Some((_, 2)) = residue.as_residue()
            && let Some(parity @ (0 | 1)) = parity.as_number()
        {
            return residue.equals(1 - parity);
        }
        match (&self.kind, Fold::of(self)) {
            (ExprKind::Literal(Value::Bool(holds)), _) => truth(!holds),
            (ExprKind::Binary(BinaryOp::And, a, b), _) => a.negated().or(b.negated()),
            (ExprKind::Binary(BinaryOp::Or, a, b), _) => a.negated().and(b.negated()),
            (ExprKind::If(test, yes, no), _) => test.choose(yes.negated(), no.negated()),
            (_, Some((Fold::All, items))) => items.refolded(Fold::Any, Build::negated),
            (_, Some((Fold::Any, items))) => items.refolded(Fold::All, Build::negated),
            _ => not(self.clone()),
        }
    }

    fn choose(&self, yes: impl Into<Expr>, no: impl Into<Expr>) -> Expr {
        branched(self, yes.into(), no.into())
    }

    fn among(&self, set: &[i64]) -> Expr {
        let is_natural = self.as_variable().is_some() || self.operands(BinaryOp::Mod).is_some();
        let count = set.len() as i64;
        match (set, self.as_residue()) {
            ([], _) => truth(false),
            (_, Some((_, modulus))) if count == modulus => truth(true),
            ([only], _) => self.equals(*only),
            ([0, .., last], _) if is_natural && *last == count - 1 => self.below(count),
            (_, Some((_, modulus))) if 3 * count >= 2 * modulus => {
                let others = (0..modulus).filter(|residue| set.binary_search(residue).is_err());
                self.among(&Vec::from_iter(others)).negated()
            }
            _ => build::binary(self.clone(), BinaryOp::In, numbers(set)),
        }
    }

    fn pick(&self, table: &[i64]) -> Expr {
        let slope = table.get(1).map_or(0, |second| second - table[0]);
        if table.windows(2).all(|two| two[1] - two[0] == slope) {
            linear([(slope, self.clone())], table[0])
        } else {
            index(numbers(table), self.clone())
        }
    }

    fn length(&self) -> Expr {
        builtin(Builtin::Len, vec![self.clone()], Type::Int)
    }

    fn at(&self, place: impl Into<Expr>) -> Expr {
        index(self.clone(), place.into())
    }

    fn replaced(&self, old: &Expr, new: &Expr) -> Expr {
        let mut copy = self.clone();
        copy.rewrite(&mut |part| {
            if part == old {
                *part = new.clone();
            }
        });
        copy
    }

    fn apply(&self, inputs: &[Expr]) -> Expr {
        let mut values = inputs.to_vec();
        let locals = self.fresh_slot() - FIRST_LOCAL;
        if locals > 0 {
            // Its own variables move above those of the inputs, so that they capture none.
            let fresh = inputs.iter().map(Inspect::fresh_slot);
            let first = fresh.fold(FIRST_LOCAL, usize::max);
            values.extend((inputs.len()..FIRST_LOCAL).map(var));
            values.extend((first..first + locals).map(var));
        }
        Substitution::new(values).expr_with(self, simplify)
    }

    fn recursive_in(&self, inputs: &[usize], arguments: Vec<Expr>) -> Expr {
        let (mut body, mut patterns) = (self.clone(), Vec::new());
        for (&input, slot) in inputs.iter().zip(self.fresh_slot()..) {
            body = body.replaced(&var(input), &var(slot));
            patterns.push(Pattern::Local(slot));
        }
        binding(Pattern::Tuple(patterns), list(arguments, Type::Int), body)
    }
}

fn numbers(table: &[i64]) -> Expr {
    literal(Value::list(table.iter().copied()), Type::list(Type::Int))
}

pub(crate) fn indices(list: &Expr) -> Expr {
    builtin(Builtin::Indices, vec![list.clone()], Type::list(Type::Int))
}

/// A call of type `ty`, within what is to be the body of a [def](Build::recursive_in).
pub(crate) fn recursive_call(arguments: Vec<Expr>, ty: Type) -> Expr {
    node(ExprKind::Call(0, arguments), ty)
}

/// A weighted sum and a constant, with what is added before what is taken away.
pub(crate) fn linear(terms: impl IntoIterator<Item = (i64, Expr)>, mut constant: i64) -> Expr {
    let (added, taken): (Vec<_>, Vec<_>) = terms.into_iter().partition(|(weight, _)| *weight >= 0);
    let mut sum = Expr::from(0);
    for (weight, term) in added {
        sum = sum.plus(term.times(weight));
    }
    if sum.as_number() == Some(0) {
        sum = std::mem::take(&mut constant).into();
    }
    for (weight, term) in taken {
        sum = sum.minus(term.times(-weight));
    }
    sum.plus(constant)
}

/// Folds the root again, once its operands have changed.
pub(crate) fn simplify(expr: &mut Expr) {
    if let Some((function, a, b)) = Binary::of(expr)
        && let Some(simpler) = folded(function, a, b)
    {
        *expr = simpler;
    }
}

fn joined(function: Binary, a: &Expr, b: Expr) -> Expr {
    if function == Binary::Distance {
        return a.minus(b).unary(Builtin::Abs);
    }
    folded(function, a, &b).unwrap_or_else(|| function.tree(a.clone(), b))
}

fn folded(function: Binary, a: &Expr, b: &Expr) -> Option<Expr> {
    use BinaryOp::*;
    if let (Some(x), Some(y)) = (a.as_number(), b.as_number()) {
        let value = function.apply(x, y)?;
        let is_condition = function.tree(a.clone(), b.clone()).is_condition();
        return Some(if is_condition {
            truth(value == 1)
        } else {
            value.into()
        });
    }
    let Binary::Op(op) = function else {
        return None;
    };
    match (op, a.as_truth(), b.as_truth()) {
        (And, _, Some(true)) | (Or, _, Some(false)) => return Some(a.clone()),
        (And, Some(true), _) | (Or, Some(false), _) => return Some(b.clone()),
        (And | Or, Some(decided), _) | (And | Or, _, Some(decided)) => return Some(truth(decided)),
        _ => {}
    }
    Some(match (op, a.as_number(), b.as_number()) {
        (Add | Sub | BitXor, _, Some(0)) | (Mul | Div, _, Some(1)) => a.clone(),
        (Add | BitXor, Some(0), _) | (Mul, Some(1), _) => b.clone(),
        (Mul, Some(0), _) | (Mul, _, Some(0)) | (Mod, _, Some(1)) => 0.into(),
        // A constant stands first in a product, and last in a sum.
        (Mul, _, Some(_)) => b.times(a),
        (Add, Some(_), _) => b.plus(a),
        (Add, _, Some(step @ ..0)) => a.minus(step.checked_neg()?),
        (Sub, _, Some(step @ ..0)) => a.plus(step.checked_neg()?),
        (Add | Sub, _, Some(step)) => {
            let (term, earlier) = shifted_term(a)?;
            term.plus(function.apply(earlier, step)?)
        }
        // Chains lean to the left, where they need no brackets.
        (Add | And | Or | Mul | BitXor, ..) if let Some((x, y)) = b.operands(op) => {
            a.binary(op, x).binary(op, y)
        }
        (Add, ..) if let Some((x, y)) = b.operands(Sub) => a.plus(x).minus(y),
        (Sub, constant, _) if let Some((x, y)) = b.operands(Add) => {
            if constant.is_some() && y.as_number().is_some() {
                a.minus(y).minus(x)
            } else {
                a.minus(x).minus(y)
            }
        }
        _ => return None,
    })
}

/// The term to which a constant is added, and that constant.
pub(super) fn shifted_term(expr: &Expr) -> Option<(&Expr, i64)> {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Add, term, step) => Some((term, step.as_number()?)),
        ExprKind::Binary(BinaryOp::Sub, term, step) => {
            Some((term, step.as_number()?.checked_neg()?))
        }
        _ => None,
    }
}

fn branched(test: &Expr, yes: Expr, no: Expr) -> Expr {
    match (test.as_truth(), yes.as_truth(), no.as_truth()) {
        _ if yes == no => return yes,
        (Some(true), ..) => return yes,
        (Some(false), ..) => return no,
        (_, Some(true), _) => return test.or(no),
        (_, Some(false), _) => return test.negated().and(no),
        (.., Some(true)) => return test.negated().or(yes),
        (.., Some(false)) => return test.and(yes),
        _ => {}
    }
    let is_if = |branch: &Expr| matches!(branch.kind, ExprKind::If(..));
    match (yes.as_number(), no.as_number()) {
        (Some(1), Some(0)) => test.unary(Builtin::Int),
        (Some(0), Some(1)) => test.negated().unary(Builtin::Int),
        // A chain of cases reads best with the nested `if` last.
        _ if is_if(&yes) && !is_if(&no) => choice(test.negated(), no, yes),
        _ => choice(test.clone(), yes, no),
    }
}
