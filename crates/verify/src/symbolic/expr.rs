//! Each form of expression.

use grundy_base::{ErrorKind, Result};
use grundy_lang::tree::{BinaryOp, Body, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Builtin, Interpreter, Value};

use super::{Evaluator, Frame, Sequence, Symbol, beyond};
use crate::automata::{Formula, Term};

const MOST_SIZE: u32 = 1 << 21;
const MOST_DEPTH: u32 = 1500;

impl Evaluator {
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
        let possible = condition.as_constant() != Some(false);
        possible
            .then(|| self.within(&[], condition, |this| this.eval(expr, frame)))
            .transpose()
    }

    fn compound(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Symbol> {
        Ok(match &expr.kind {
            ExprKind::Literal(value) => value.into(),
            ExprKind::Param(index) => self.params.get(*index).cloned().ok_or_else(beyond)?,
            ExprKind::Local(slot) => frame.locals[*slot].clone(),
            ExprKind::Unary(UnaryOp::Not, operand) => (!self.eval(operand, frame)?.truth()?).into(),
            ExprKind::Unary(UnaryOp::Neg, operand) => (-self.eval(operand, frame)?.int()?).into(),
            ExprKind::Unary(UnaryOp::BitNot, operand) => {
                (-self.eval(operand, frame)?.int()? - 1).into()
            }
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (left, is_and) = (self.eval(left, frame)?.truth()?, *op == BinaryOp::And);
                let right =
                    self.eval_if(&if is_and { left.clone() } else { !&left }, right, frame)?;
                let right = right.map_or(Ok(left.clone()), |right| right.truth())?;
                if is_and { left & right } else { left | right }.into()
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.eval(left, frame)?, self.eval(right, frame)?];
                let rebuilt = |two: Vec<Expr>| {
                    ExprKind::Binary(*op, two[0].clone().into(), two[1].clone().into())
                };
                match (*op != BinaryOp::Range)
                    .then(|| self.constant_folded(expr, &operands, rebuilt))
                    .transpose()?
                    .flatten()
                {
                    Some(value) => value,
                    None => self.binary(*op, &operands[0], &operands[1])?,
                }
            }
            ExprKind::If(condition, then, otherwise) => {
                let test = self.eval(condition, frame)?.truth()?;
                match (
                    self.eval_if(&test, then, frame)?,
                    self.eval_if(&!&test, otherwise, frame)?,
                ) {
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
                let (of, index) = (self.eval(of, frame)?, self.eval(index, frame)?.int()?);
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
                    let (index, value) =
                        (self.eval(index, frame)?.int()?, self.eval(value, frame)?);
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
            Err(error) if error.kind() == ErrorKind::Input => {
                self.error_if(true.into());
                Ok(Some(self.unknown(&expr.ty)))
            }
            Err(error) if matches!(error.kind(), ErrorKind::Unreached | ErrorKind::Memory) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn bind(
        &mut self,
        pattern: &Pattern,
        value: Symbol,
        frame: &mut Frame,
    ) -> Result<()> {
        match (pattern, value) {
            (Pattern::Local(slot), value) => frame.locals[*slot] = value,
            (Pattern::Tuple(patterns), Symbol::Tuple(members)) => {
                patterns
                    .iter()
                    .zip(members)
                    .try_for_each(|(pattern, member)| self.bind(pattern, member, frame))?;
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

    pub fn equal(&mut self, left: &Symbol, right: &Symbol) -> Result<Formula> {
        match (left, right) {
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
        let by_length = Formula::from(a.len() < b.len());
        a.iter().zip(&b).rev().try_fold(by_length, |later, (a, b)| {
            Ok(self.less(a, b)? | (self.equal(a, b)? & later))
        })
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Symbol]) -> Result<Symbol> {
        match arguments {
            [Symbol::Bool(truth)] if builtin == Builtin::Int => Ok(truth.indicator().into()),
            [Symbol::List(_) | Symbol::Text(_), ..]
                if builtin == Builtin::Count
                    || builtin == Builtin::Remove
                    || builtin == Builtin::Combinations
                    || arguments.len() == 1 =>
            {
                self.of_list(builtin, &arguments[0], arguments.get(1))
            }
            _ => self.of_numbers(
                builtin,
                &arguments
                    .iter()
                    .map(Symbol::int)
                    .collect::<Result<Vec<Term>>>()?,
            ),
        }
    }
}

/// The small constant that a term is.
pub(super) fn small(term: &Term, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
    let constant = Symbol::Int(term.clone()).constant();
    constant
        .as_ref()
        .and_then(Value::as_i64)
        .and_then(|number| number.try_into().ok())
        .filter(|number| range.contains(number))
        .ok_or_else(beyond)
}
