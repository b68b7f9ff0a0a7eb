//! Evaluates each form of expression.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_base::{Error, Result, msg};

use super::{Frame, Interpreter, lists, numbers};
use crate::rules::abridged;
use crate::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern, UnaryOp};
use crate::{Builtin, Int, Value, limits};

/// Whether a loop goes on.
pub(super) type Flow = Result<ControlFlow<()>>;
pub(super) const GO_ON: Flow = Ok(ControlFlow::Continue(()));

/// Recursive defs run on stack segments from the heap. The margin holds one body of the greatest nesting.
const STACK_MARGIN: usize = 768 << 10;
const STACK_SEGMENT: usize = 16 << 20;
const STACK_SEGMENTS: u32 = 32;

impl Interpreter<'_> {
    #[inline]
    pub(super) fn eval(&mut self, expr: &Expr, frame: &Frame) -> Result<Value> {
        match &expr.kind {
            ExprKind::Local(slot) => Ok(self.stack[frame.base + slot].clone()),
            ExprKind::Literal(value) => Ok(value.clone()),
            _ => self
                .compound(expr, frame)
                .map_err(|error| placed(error, expr, frame)),
        }
    }

    #[inline]
    fn int(&mut self, expr: &Expr, frame: &Frame) -> Result<Int> {
        match self.eval(expr, frame)? {
            Value::Int(int) => Ok(int),
            _ => Err(Error::input(msg!("expected a number"))),
        }
    }

    pub(super) fn truth(&mut self, expr: &Expr, frame: &Frame) -> Result<bool> {
        Ok(matches!(self.eval(expr, frame)?, Value::Bool(true)))
    }

    fn all(&mut self, exprs: &[Expr], frame: &Frame) -> Result<Vec<Value>> {
        exprs.iter().map(|expr| self.eval(expr, frame)).collect()
    }

    fn compound(&mut self, expr: &Expr, frame: &Frame) -> Result<Value> {
        match &expr.kind {
            ExprKind::Local(_) | ExprKind::Literal(_) => self.eval(expr, frame),
            ExprKind::Param(index) => self
                .rules
                .values
                .get(*index)
                .cloned()
                .ok_or_else(param_too_early),
            ExprKind::Unary(UnaryOp::Not, operand) => Ok(Value::Bool(!self.truth(operand, frame)?)),
            ExprKind::Unary(UnaryOp::Neg, operand) => Ok((-&self.int(operand, frame)?).into()),
            ExprKind::Unary(UnaryOp::BitNot, operand) => {
                Ok((&self.int(operand, frame)? ^ &Int::from(-1)).into())
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, frame),
            ExprKind::If(condition, then, otherwise) => {
                let branch = if self.truth(condition, frame)? {
                    then
                } else {
                    otherwise
                };
                self.eval(branch, frame)
            }
            ExprKind::Let(pattern, value, body) => {
                let value = self.eval(value, frame)?;
                self.bind(pattern, value, frame)?;
                self.eval(body, frame)
            }
            ExprKind::Tuple(members) => Ok(Value::Tuple(Arc::new(self.all(members, frame)?))),
            ExprKind::List(items) => Ok(Value::List(Arc::new(self.all(items, frame)?))),
            ExprKind::Comprehension(item, clauses) => self.comprehension(item, clauses, frame),
            ExprKind::Index(of, index) => {
                lists::item(&self.eval(of, frame)?, &self.int(index, frame)?)
            }
            ExprKind::Member(of, index) => lists::item(&self.eval(of, frame)?, &Int::from(*index)),
            ExprKind::Slice(of, from, to) => self.slice(of, from.as_deref(), to.as_deref(), frame),
            ExprKind::Update(of, changes) => self.update(of, changes, frame),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, frame),
            ExprKind::Call(index, arguments) => self.call(*index, arguments, frame),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, frame: &Frame) -> Result<Value> {
        use BinaryOp::*;
        Ok(match op {
            And => Value::Bool(self.truth(left, frame)? && self.truth(right, frame)?),
            Or => Value::Bool(self.truth(left, frame)? || self.truth(right, frame)?),
            Eq | Ne | Lt | Le | Gt | Ge => {
                let order = self.eval(left, frame)?.cmp(&self.eval(right, frame)?);
                Value::Bool(op.accepts(order))
            }
            In | Range | Concat | Repeat => self.list_operator(op, left, right, frame)?,
            _ => {
                let result =
                    numbers::arithmetic(op, &self.int(left, frame)?, &self.int(right, frame)?)?;
                self.spend(result.bits() as usize / 64)?;
                result.into()
            }
        })
    }

    #[inline(never)]
    fn list_operator(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        frame: &Frame,
    ) -> Result<Value> {
        if op == BinaryOp::Range {
            let (from, to) = (self.int(left, frame)?, self.int(right, frame)?);
            let length = (&(&to - &from) + &Int::ONE).clamped();
            self.building(length)?;
            return Ok(Value::list((0..length).map(|step| &from + &step.into())));
        }
        let left = self.eval(left, frame)?;
        // A range is never built, so it may be of any length.
        if let (BinaryOp::In, ExprKind::Binary(BinaryOp::Range, from, to)) = (op, &right.kind) {
            return Ok(Value::Bool(
                (self.eval(from, frame)?..=self.eval(to, frame)?).contains(&left),
            ));
        }
        let right = self.eval(right, frame)?;
        match op {
            BinaryOp::In => self
                .spend(right.length())
                .map(|()| Value::Bool(lists::contains(&right, &left))),
            BinaryOp::Concat => self.joined(&[left, right], 1),
            _ => self.joined(&[left], right.as_int().map_or(0, Int::clamped)),
        }
    }

    #[inline(never)]
    fn comprehension(&mut self, item: &Expr, clauses: &[Clause], frame: &Frame) -> Result<Value> {
        let (mut items, mut size) = (Vec::new(), 0);
        let _ = self.each(clauses, frame, &mut |this| {
            let item = this.eval(item, frame)?;
            size += 1 + item.length();
            this.room_for(size)?;
            items.push(item);
            GO_ON
        })?;
        Ok(Value::List(Arc::new(items)))
    }

    #[inline(never)]
    fn slice(
        &mut self,
        of: &Expr,
        from: Option<&Expr>,
        to: Option<&Expr>,
        frame: &Frame,
    ) -> Result<Value> {
        let of = self.eval(of, frame)?;
        let from = match from {
            Some(from) => self.int(from, frame)?.clamped(),
            None => 0,
        };
        let to = match to {
            Some(to) => self.int(to, frame)?.clamped().min(of.length()),
            None => of.length(),
        };
        let range = from.min(to)..to;
        self.spend(range.len())?;
        Ok(match &of {
            Value::Str(characters) => Value::Str(Arc::new(characters[range].to_vec())),
            _ => Value::List(Arc::new(of.items()[range].to_vec())),
        })
    }

    #[inline(never)]
    fn update(&mut self, of: &Expr, changes: &[(Expr, Expr)], frame: &Frame) -> Result<Value> {
        let mut copy = self.eval(of, frame)?;
        self.spend(copy.length())?;
        for (index, value) in changes {
            let at = lists::place(&copy, &self.int(index, frame)?)
                .map_err(|error| placed(error, index, frame))?;
            match (&mut copy, self.eval(value, frame)?) {
                (Value::List(items) | Value::Tuple(items), new) => Arc::make_mut(items)[at] = new,
                (Value::Str(characters), Value::Str(new)) if new.len() == 1 => {
                    Arc::make_mut(characters)[at] = new[0]
                }
                (_, new) => {
                    let error =
                        Error::input(msg!("{value} is not one character", value = abridged(&new)));
                    return Err(placed(error, value, frame));
                }
            }
        }
        Ok(copy)
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], frame: &Frame) -> Result<Value> {
        match (builtin, arguments) {
            // These stop at the first item that decides, so the later ones cannot fail.
            (Builtin::Any | Builtin::All, [list])
                if let ExprKind::Comprehension(item, clauses) = &list.kind =>
            {
                let decisive = builtin == Builtin::Any;
                let flow = self.each(clauses, frame, &mut |this| {
                    if this.truth(item, frame)? == decisive {
                        Ok(ControlFlow::Break(()))
                    } else {
                        GO_ON
                    }
                })?;
                Ok(Value::Bool(flow.is_break() == decisive))
            }
            // Formulas count primes, which needs no list of them.
            (Builtin::Len, [list]) if let ExprKind::Builtin(Builtin::Primes, top) = &list.kind => {
                let top = self.int(&top[0], frame)?;
                Ok(self.sieved(Builtin::Primes, &top)?.len().into())
            }
            (_, [only]) => {
                let only = self.eval(only, frame)?;
                self.apply(builtin, &[only])
            }
            _ => {
                let arguments = self.all(arguments, frame)?;
                self.apply(builtin, &arguments)
            }
        }
    }

    #[inline(never)]
    fn call(&mut self, index: usize, arguments: &[Expr], frame: &Frame) -> Result<Value> {
        let def = &frame.defs[index];
        let grow = grundy_base::is_stack_short(STACK_MARGIN);
        if self.calls >= limits::RECURSION || (grow && self.stack_segments >= STACK_SEGMENTS) {
            let message = msg!(
                "`{name}` is {depth} calls deep and has not returned",
                name = def.name,
                depth = self.calls
            );
            return Err(Error::input(message)
                .help(msg!("check that every chain of calls reaches a base case")));
        }
        let arguments = self.all(arguments, frame)?;
        let source = if def.in_rules {
            self.rules.source()
        } else {
            frame.source
        };
        self.calls += 1;
        self.stack_segments += u32::from(grow);
        let result = self.within(&def.body.locals, &arguments, |this, base| {
            let frame = Frame {
                base,
                defs: frame.defs,
                source,
            };
            let mut run = || this.eval(&def.body.expr, &frame);
            if grow {
                grundy_base::on_new_stack(STACK_SEGMENT, run)
            } else {
                run()
            }
        });
        self.calls -= 1;
        self.stack_segments -= u32::from(grow);
        result
    }

    fn bind(&mut self, pattern: &Pattern, value: Value, frame: &Frame) -> Result<()> {
        match pattern {
            Pattern::Local(slot) => self.stack[frame.base + slot] = value,
            Pattern::Tuple(members) if members.len() == value.length() => {
                for (member, item) in members.iter().zip(value.items()) {
                    self.bind(member, item.clone(), frame)?;
                }
            }
            Pattern::Tuple(members) => {
                let (value, count) = (abridged(&value), members.len());
                return Err(Error::input(msg!(
                    "{value} does not have {count} items",
                    value,
                    count
                )));
            }
        }
        Ok(())
    }

    /// Calls `visit` with the variables set in each way that the clauses allow.
    pub(super) fn each(
        &mut self,
        clauses: &[Clause],
        frame: &Frame,
        visit: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let Some((clause, rest)) = clauses.split_first() else {
            return visit(self);
        };
        let mut with = |this: &mut Self, pattern, value| {
            this.spend(1)?;
            this.bind(pattern, value, frame)
                .map_err(|error| placed(error, clause.expr(), frame))?;
            this.each(rest, frame, visit)
        };
        match clause {
            Clause::If(condition) if self.truth(condition, frame)? => {
                return self.each(rest, frame, visit);
            }
            Clause::If(_) => {}
            Clause::Let(pattern, value) => {
                let value = self.eval(value, frame)?;
                return with(self, pattern, value);
            }
            // A range is never built, so it may be of any length.
            Clause::For(pattern, list)
                if let ExprKind::Binary(BinaryOp::Range, from, to) = &list.kind =>
            {
                let mut next = self.int(from, frame)?;
                let last = self.int(to, frame)?;
                while next <= last {
                    if with(self, pattern, next.clone().into())?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                    next = &next + &Int::ONE;
                }
            }
            Clause::For(pattern, list) => {
                for item in self.eval(list, frame)?.items() {
                    if with(self, pattern, item.clone())?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
        }
        GO_ON
    }
}

/// Time runs out wherever it happens to, so only other errors get a place.
#[cold]
fn placed(error: Error, expr: &Expr, frame: &Frame) -> Error {
    use grundy_base::ErrorKind::{Interrupted, Time};
    if matches!(error.kind(), Time | Interrupted) {
        error
    } else {
        error.at(frame.source, expr.span)
    }
}

#[cold]
fn param_too_early() -> Error {
    Error::input(msg!("a param's default may use only the params before it"))
}
