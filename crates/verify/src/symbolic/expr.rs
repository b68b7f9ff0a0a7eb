//! Each form of expression.

use grundy_base::{ErrorKind, Result};
use grundy_lang::tree::{BinaryOp, Body, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Builtin, Interpreter};

use super::{Evaluator, Frame, Sequence, Symbol, beyond, integers};
use crate::automata::{Formula, Term};

/// Limits on a value, since work on it takes time and stack in proportion.
const MOST_SIZE: u32 = 1 << 21;
const MOST_DEPTH: u32 = 1500;

impl Evaluator {
    /// The value of an expression. If it has no translation, that is an error, or an unknown value if `lenient`.
    pub fn eval(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Symbol> {
        self.spend(1)?;
        self.depth += 1;
        let value = if self.depth < MOST_DEPTH {
            self.compound(expr, frame)
        } else {
            Err(beyond())
        };
        self.depth -= 1;
        let modest = |value: Symbol| match value.size_and_depth() {
            (size, depth) if size < MOST_SIZE && depth < MOST_DEPTH => Ok(value),
            _ => Err(beyond()),
        };
        match value.and_then(modest) {
            Err(error) if error.kind() == ErrorKind::Unreached && self.lenient => {
                Ok(self.unknown(&expr.ty))
            }
            Err(error) if error.kind() == ErrorKind::Unreached => {
                Err(error.at(&frame.unit.source, expr.span))
            }
            other => other,
        }
    }

    fn all(&mut self, exprs: &[Expr], frame: &mut Frame) -> Result<Vec<Symbol>> {
        exprs.iter().map(|expr| self.eval(expr, frame)).collect()
    }

    /// The value where `condition` holds; nothing if it plainly never does.
    fn eval_if(
        &mut self,
        condition: &Formula,
        expr: &Expr,
        frame: &mut Frame,
    ) -> Result<Option<Symbol>> {
        if condition.as_constant() == Some(false) {
            return Ok(None);
        }
        self.within(&[], condition, |this| this.eval(expr, frame))
            .map(Some)
    }

    fn compound(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Symbol> {
        Ok(match &expr.kind {
            ExprKind::Literal(value) => value.into(),
            ExprKind::Param(index) => self.params.get(*index).cloned().ok_or_else(beyond)?,
            ExprKind::Local(slot) => frame.locals[*slot].clone(),
            ExprKind::Unary(UnaryOp::Not, operand) => (!self.eval(operand, frame)?.truth()?).into(),
            ExprKind::Unary(UnaryOp::Neg, operand) => (-self.eval(operand, frame)?.int()?).into(),
            // In two's complement, ~x = -x - 1.
            ExprKind::Unary(UnaryOp::BitNot, operand) => {
                (-self.eval(operand, frame)?.int()? - 1).into()
            }
            // The right side is evaluated, and so can fail, only where the left one does not decide.
            ExprKind::Binary(BinaryOp::And, left, right) => {
                let left = self.eval(left, frame)?.truth()?;
                match self.eval_if(&left, right, frame)? {
                    Some(right) => (left & right.truth()?).into(),
                    None => left.into(),
                }
            }
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                let left = self.eval(left, frame)?.truth()?;
                match self.eval_if(&!&left, right, frame)? {
                    Some(right) => (left | right.truth()?).into(),
                    None => left.into(),
                }
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.eval(left, frame)?, self.eval(right, frame)?];
                let rebuilt = |two: Vec<Expr>| {
                    ExprKind::Binary(*op, two[0].clone().into(), two[1].clone().into())
                };
                // A range stays a range, however long it is.
                if *op != BinaryOp::Range
                    && let Some(value) = self.constant_folded(expr, &operands, rebuilt)?
                {
                    value
                } else {
                    self.binary(*op, &operands[0], &operands[1])?
                }
            }
            ExprKind::If(condition, then, otherwise) => {
                let test = self.eval(condition, frame)?.truth()?;
                let yes = self.eval_if(&test, then, frame)?;
                let no = self.eval_if(&!&test, otherwise, frame)?;
                match (yes, no) {
                    (Some(yes), Some(no)) => Symbol::choice(&test, yes, no)?,
                    (yes, no) => yes.or(no).ok_or_else(beyond)?,
                }
            }
            ExprKind::Let(pattern, value, body) => {
                let value = self.eval(value, frame)?;
                self.bind(pattern, value, frame)?;
                self.eval(body, frame)?
            }
            ExprKind::Tuple(members) => Symbol::Tuple(self.all(members, frame)?),
            ExprKind::List(items) => Sequence::Items(self.all(items, frame)?).into(),
            ExprKind::Comprehension(item, clauses) => {
                self.comprehension(item, clauses, frame)?.into()
            }
            ExprKind::Index(of, index) => {
                let of = self.eval(of, frame)?;
                let index = self.eval(index, frame)?.int()?;
                self.index(&of, &index)?
            }
            ExprKind::Member(of, index) => match self.eval(of, frame)? {
                Symbol::Tuple(members) => members.get(*index).cloned().ok_or_else(beyond)?,
                _ => return Err(beyond()),
            },
            ExprKind::Slice(of, from, to) => {
                let of = self.eval(of, frame)?;
                let mut end = |end: &Option<Box<Expr>>| {
                    end.as_ref()
                        .map(|end| self.eval(end, frame)?.int())
                        .transpose()
                };
                let (from, to) = (end(from)?, end(to)?);
                of.like(self.slice(of.sequence()?, from, to)?)
            }
            ExprKind::Update(of, changes) => {
                let mut copy = self.eval(of, frame)?;
                for (index, value) in changes {
                    let index = self.eval(index, frame)?.int()?;
                    let value = self.eval(value, frame)?;
                    copy = self.update(&copy, &index, value)?;
                }
                copy
            }
            ExprKind::Builtin(builtin, arguments) => {
                let arguments = self.all(arguments, frame)?;
                match self
                    .constant_folded(expr, &arguments, |all| ExprKind::Builtin(*builtin, all))?
                {
                    Some(value) => value,
                    None => self.builtin(*builtin, &arguments)?,
                }
            }
            ExprKind::Call(index, arguments) => {
                let arguments = self.all(arguments, frame)?;
                self.call(&frame.unit, *index, &arguments)?
            }
        })
    }

    /// Has the interpreter do an operation whose operands are all constant.
    fn constant_folded(
        &mut self,
        expr: &Expr,
        operands: &[Symbol],
        rebuilt: impl Fn(Vec<Expr>) -> ExprKind,
    ) -> Result<Option<Symbol>> {
        let with = |kind| Expr {
            kind,
            ty: expr.ty.clone(),
            span: expr.span,
        };
        let literal = |operand: &Symbol| {
            operand
                .constant()
                .map(|value| with(ExprKind::Literal(value)))
        };
        let Some(literals) = operands.iter().map(literal).collect() else {
            return Ok(None);
        };
        let mut interpreter = Interpreter::new(&self.rules, &self.budget);
        interpreter.limit_steps(1 << 18);
        let result = interpreter.body(
            &Body {
                expr: with(rebuilt(literals)),
                locals: Vec::new(),
            },
            &[],
        );
        self.spend(interpreter.steps() as usize)?;
        match result {
            Ok(value) => Ok(Some((&value).into())),
            // The operation fails wherever it is reached, so any value will do.
            Err(error) if error.kind() == ErrorKind::Input => {
                self.error_if(true.into());
                Ok(Some(self.unknown(&expr.ty)))
            }
            // Too long to compute, but it may still have a translation.
            Err(error) if matches!(error.kind(), ErrorKind::Unreached | ErrorKind::Memory) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Gives the variables of a pattern their values. It is an error if a list has another length than the pattern.
    pub(super) fn bind(
        &mut self,
        pattern: &Pattern,
        value: Symbol,
        frame: &mut Frame,
    ) -> Result<()> {
        match (pattern, value) {
            (Pattern::Local(slot), value) => frame.locals[*slot] = value,
            (Pattern::Tuple(patterns), Symbol::Tuple(members)) => {
                for (pattern, member) in patterns.iter().zip(members) {
                    self.bind(pattern, member, frame)?;
                }
            }
            (Pattern::Tuple(patterns), list) => {
                let length = self.length(&*list.sequence()?)?;
                self.error_if(!length.equals(patterns.len()));
                for (at, pattern) in patterns.iter().enumerate() {
                    let item = self.index(&list, &at.into())?;
                    self.bind(pattern, item, frame)?;
                }
            }
        }
        Ok(())
    }

    fn binary(&mut self, op: BinaryOp, left: &Symbol, right: &Symbol) -> Result<Symbol> {
        use BinaryOp::*;
        Ok(match op {
            Eq => self.equal(left, right)?.into(),
            Ne => (!self.equal(left, right)?).into(),
            Lt => self.less(left, right)?.into(),
            Gt => self.less(right, left)?.into(),
            Le => (!self.less(right, left)?).into(),
            Ge => (!self.less(left, right)?).into(),
            // In a string, `in` looks for a substring, which has no translation.
            In => match right {
                Symbol::List(list) => self.contains(list, left)?.into(),
                _ => return Err(beyond()),
            },
            Range => Sequence::Range(left.int()?, right.int()?).into(),
            Concat => left.like(Sequence::joined(left.sequence()?, right.sequence()?)),
            Repeat => left.like(Sequence::repeated(left.sequence()?, &right.int()?)),
            _ => self.arithmetic(op, &left.int()?, &right.int()?)?.into(),
        })
    }

    /// That two values of one type are equal.
    pub fn equal(&mut self, left: &Symbol, right: &Symbol) -> Result<Formula> {
        match (left, right) {
            // The one turn at which they are equal is evaluated apart.
            (Symbol::Int(a), Symbol::Int(b)) if self.peel_where_zero(&(a - b)) => Ok(false.into()),
            (Symbol::Int(a), Symbol::Int(b)) => Ok(a.equals(b)),
            (Symbol::Bool(a), Symbol::Bool(b)) => Ok(a.iff(b)),
            (Symbol::Tuple(a), Symbol::Tuple(b)) => a
                .iter()
                .zip(b)
                .map(|(a, b)| self.equal(a, b))
                .collect::<Result<Vec<_>>>()
                .map(Formula::all),
            _ => {
                let (a, b) = (left.sequence()?, right.sequence()?);
                if let Some(same) = self.equal_throughout(&a, &b)? {
                    return Ok(same);
                }
                // Otherwise one list must have a fixed length, and the other is read only as far as it matches.
                let (items, other) = a
                    .items(256)
                    .map(|items| (items, &b))
                    .or(b.items(256).map(|items| (items, &a)))
                    .ok_or_else(beyond)?;
                let mut same = self.length(other)?.equals(items.len());
                for (at, item) in items.iter().enumerate() {
                    if same.as_constant() != Some(false) {
                        let counterpart =
                            self.within(&[], &same, |this| this.item(other, &at.into()))?;
                        same = same & self.equal(item, &counterpart)?;
                    }
                }
                Ok(same)
            }
        }
    }

    /// That `left` comes first. False is before true, and tuples and lists are in dictionary order.
    fn less(&mut self, left: &Symbol, right: &Symbol) -> Result<Formula> {
        let (a, b) = match (left, right) {
            (Symbol::Int(a), Symbol::Int(b)) => return Ok(a.below(b)),
            (Symbol::Bool(a), Symbol::Bool(b)) => return Ok(!a & b),
            (Symbol::Tuple(a), Symbol::Tuple(b)) => (a.clone(), b.clone()),
            _ => left
                .sequence()?
                .items(64)
                .zip(right.sequence()?.items(64))
                .ok_or_else(beyond)?,
        };
        // If all the common items are equal, the shorter list is first.
        let mut less = Formula::from(a.len() < b.len());
        for (a, b) in a.iter().zip(&b).rev() {
            less = self.less(a, b)? | (self.equal(a, b)? & less);
        }
        Ok(less)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Symbol]) -> Result<Symbol> {
        match arguments {
            [Symbol::Bool(truth)] if builtin == Builtin::Int => Ok(truth.indicator().into()),
            [Symbol::List(_) | Symbol::Text(_), ..]
                if matches!(
                    builtin,
                    Builtin::Count | Builtin::Remove | Builtin::Combinations
                ) || arguments.len() == 1 =>
            {
                self.of_list(builtin, &arguments[0], arguments.get(1))
            }
            _ => self.of_numbers(builtin, &integers(arguments)?),
        }
    }
}

/// The small constant that a term is.
pub(super) fn small(term: &Term, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
    term.as_constant()
        .and_then(|number| u32::try_from(number).ok())
        .filter(|number| range.contains(number))
        .ok_or_else(beyond)
}
