//! The type of each form of expression.

use grundy_base::{Error, Result, Span, msg};

use super::Checker;
use super::constraint::Need;
use crate::parse::syntax::{self, ExprKind as Syntax};
use crate::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern, UnaryOp};
use crate::{Builtin, Type, Value, closest, limits};

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a syntax::Expr) -> Result<Expr> {
        self.expressions += 1;
        if self.expressions > limits::EXPRESSIONS {
            let limit = limits::EXPRESSIONS;
            return Err(self.error(
                expr.span,
                msg!("these rules grow to more than {limit} expressions", limit),
            ));
        }
        // What the expression binds goes out of sight after it.
        let in_sight = self.scope.visible.len();
        let (kind, ty) = grundy_base::with_stack(64 << 10, || self.kind_and_type(expr))?;
        self.scope.visible.truncate(in_sight);
        Ok(Expr {
            kind,
            ty,
            span: expr.span,
        })
    }

    pub(super) fn all(&mut self, exprs: &'a [syntax::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn boxed(&mut self, expr: &'a syntax::Expr, wanted: &Type) -> Result<Box<Expr>> {
        self.typed(expr, wanted).map(Box::new)
    }

    fn kind_and_type(&mut self, expr: &'a syntax::Expr) -> Result<(ExprKind, Type)> {
        Ok(match &expr.kind {
            Syntax::Literal(value) => {
                let ty = match value {
                    Value::Int(_) => Type::Int,
                    Value::Bool(_) => Type::Bool,
                    _ => Type::Str,
                };
                (ExprKind::Literal(value.clone()), ty)
            }
            Syntax::Name(name) => self.variable(name, expr.span)?,
            Syntax::Unary(op, operand) => {
                let ty = if *op == UnaryOp::Not {
                    Type::Bool
                } else {
                    Type::Int
                };
                (ExprKind::Unary(*op, self.boxed(operand, &ty)?), ty)
            }
            Syntax::Binary(op, left, right) => self.binary(*op, left, right)?,
            Syntax::Compare(first, chain) => (self.comparisons(first, chain)?, Type::Bool),
            Syntax::If(condition, then, otherwise) => {
                let condition = self.boxed(condition, &Type::Bool)?;
                let then = self.expr(then)?;
                let ty = then.ty.clone();
                let otherwise = self.boxed(otherwise, &ty)?;
                (ExprKind::If(condition, Box::new(then), otherwise), ty)
            }
            Syntax::Let(pattern, value, body) => {
                let value = self.expr(value)?;
                let pattern = self.pattern(pattern, &value.ty)?;
                let body = self.expr(body)?;
                let ty = body.ty.clone();
                (ExprKind::Let(pattern, Box::new(value), Box::new(body)), ty)
            }
            Syntax::Tuple(members) => {
                let members = self.all(members)?;
                let ty = Type::Tuple(members.iter().map(|member| member.ty.clone()).collect());
                (ExprKind::Tuple(members), ty)
            }
            Syntax::List(items) => {
                let ty = self.types.fresh();
                let items = items.iter().map(|item| self.typed(item, &ty));
                let items = items.collect::<Result<_>>()?;
                (ExprKind::List(items), Type::list(ty))
            }
            Syntax::Comprehension(item, clauses) => {
                let clauses = self.clauses(clauses)?;
                let item = self.expr(item)?;
                let ty = Type::list(item.ty.clone());
                (ExprKind::Comprehension(Box::new(item), clauses), ty)
            }
            Syntax::Index(of, index) => {
                let of = self.expr(of)?;
                let (index, ty) = self.index(&of, index)?;
                (ExprKind::Index(Box::new(of), Box::new(index)), ty)
            }
            Syntax::Slice(of, from, to) => {
                let of = self.expr(of)?;
                self.item_of(of.span, &of.ty)?;
                let mut end = |end: &'a Option<Box<_>>| {
                    end.as_ref()
                        .map(|end| self.boxed(end, &Type::Int))
                        .transpose()
                };
                let ty = of.ty.clone();
                (ExprKind::Slice(Box::new(of), end(from)?, end(to)?), ty)
            }
            Syntax::Update(of, changes) => {
                let of = self.expr(of)?;
                let mut checked = Vec::new();
                for (index, value) in changes {
                    let (index, ty) = self.index(&of, index)?;
                    checked.push((index, self.typed(value, &ty)?));
                }
                let ty = of.ty.clone();
                (ExprKind::Update(Box::new(of), checked), ty)
            }
            Syntax::Call(name, arguments) => self.call(name, arguments, expr.span)?,
        })
    }

    /// An index into `of`, and the type of what is there.
    fn index(&mut self, of: &Expr, index: &'a syntax::Expr) -> Result<(Expr, Type)> {
        let index = self.typed(index, &Type::Int)?;
        let item = self.types.fresh();
        let need = Need::Index(item.clone(), literal_index(&index));
        self.constrain(of.span, &of.ty, need)?;
        Ok((index, item))
    }

    fn variable(&self, name: &str, span: Span) -> Result<(ExprKind, Type)> {
        let locals = &self.scope.locals;
        let mut innermost_first = self.scope.visible.iter().rev();
        if let Some(&slot) = innermost_first.find(|&&slot| locals[slot].name == name) {
            return Ok((ExprKind::Local(slot), locals[slot].ty.clone()));
        }
        match self.params.iter().position(|param| param.name == name) {
            Some(index) => Ok((ExprKind::Param(index), self.params[index].ty.clone())),
            None => Err(self.unknown_variable(name, span)),
        }
    }

    fn unknown_variable(&self, name: &str, span: Span) -> Error {
        let in_sight = self
            .scope
            .visible
            .iter()
            .map(|&slot| &self.scope.locals[slot])
            .chain(&self.params);
        let names: Vec<&str> = in_sight.map(|local| local.name.as_str()).collect();
        let help = if name.ends_with(['\u{b2}', '\u{b3}']) {
            msg!("a power is written `k ** 2`")
        } else if self.fields.iter().any(|field| field == name) {
            msg!("the state's fields cannot be seen here; a def takes what it needs as arguments")
        } else if Builtin::named(name).is_some() || self.def_named(name).is_some() {
            msg!("`{name}` is a function: call it, as in `{name}(n)`", name)
        } else if name.len() > 2
            && self.units[self.unit].source.text[..span.start as usize]
                .trim_end()
                .ends_with("//")
        {
            msg!("a comment starts with `#`")
        } else if let Some(meant) = closest(name, names.iter().copied().chain(["true", "false"])) {
            msg!("did you mean `{meant}`?", meant)
        } else if self.units[self.unit].in_rules {
            msg!(
                "give it values with `for {name} in 1..3`, or make it a constant with `param {name} = 3`",
                name
            )
        } else if names.is_empty() {
            msg!(
                "a string goes in quotes, which the shell must not strip: '\"{name}\"'",
                name
            )
        } else {
            msg!("the names here are: {names}", names = names.join(", "))
        };
        self.error(span, msg!("`{name}` is not defined", name))
            .help(help)
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        left: &'a syntax::Expr,
        right: &'a syntax::Expr,
    ) -> Result<(ExprKind, Type)> {
        let mut left = self.expr(left)?;
        let mut right = self.expr(right)?;
        // `2 * [0]` is `[0] * 2`: later stages see the list on the left.
        if op == BinaryOp::Mul && self.types.head(&right.ty).item().is_some() {
            std::mem::swap(&mut left, &mut right);
        }
        let (left_type, right_type, result) = match op {
            BinaryOp::And | BinaryOp::Or => (Type::Bool, Type::Bool, Type::Bool),
            BinaryOp::Add => (left.ty.clone(), left.ty.clone(), left.ty.clone()),
            BinaryOp::Mul => (left.ty.clone(), Type::Int, left.ty.clone()),
            BinaryOp::Range => (Type::Int, Type::Int, Type::list(Type::Int)),
            _ => (Type::Int, Type::Int, Type::Int),
        };
        if matches!(op, BinaryOp::Add | BinaryOp::Mul) {
            self.constrain(left.span, &left.ty, Need::Addable)?;
        }
        self.require(left.span, &left.ty, &left_type)?;
        self.require(right.span, &right.ty, &right_type)?;
        Ok((
            ExprKind::Binary(op, Box::new(left), Box::new(right)),
            result,
        ))
    }

    /// A middle operand is checked twice, so that each copy binds variables of its own.
    fn comparisons(
        &mut self,
        first: &'a syntax::Expr,
        chain: &'a [syntax::Comparison],
    ) -> Result<ExprKind> {
        let truth = |kind, span| {
            Box::new(Expr {
                kind,
                ty: Type::Bool,
                span,
            })
        };
        let mut all: Option<Box<Expr>> = None;
        let mut previous = first;
        for link in chain {
            let left = self.expr(previous)?;
            let right = self.expr(&link.right)?;
            previous = &link.right;
            if link.op == BinaryOp::In {
                let item = self.item_of(right.span, &right.ty)?;
                self.require(left.span, &left.ty, &item)?;
            } else {
                self.require(right.span, &right.ty, &left.ty)?;
            }
            let span = left.span.to(right.span);
            let mut test = truth(
                ExprKind::Binary(link.op, Box::new(left), Box::new(right)),
                span,
            );
            if link.negated {
                test = truth(ExprKind::Unary(UnaryOp::Not, test), span);
            }
            all = Some(match all {
                Some(before) => truth(
                    ExprKind::Binary(BinaryOp::And, before, test),
                    first.span.to(span),
                ),
                None => test,
            });
        }
        Ok(all.map_or(ExprKind::Literal(Value::Bool(true)), |all| all.kind))
    }

    /// The variables that the clauses bind stay in sight.
    pub(super) fn clauses(&mut self, clauses: &'a [syntax::Clause]) -> Result<Vec<Clause>> {
        let mut checked = Vec::new();
        for clause in clauses {
            checked.push(match clause {
                syntax::Clause::For(pattern, list) => {
                    let list = self.expr(list)?;
                    let item = self.item_of(list.span, &list.ty)?;
                    Clause::For(self.pattern(pattern, &item)?, list)
                }
                syntax::Clause::If(condition) => Clause::If(self.typed(condition, &Type::Bool)?),
                syntax::Clause::Let(pattern, value) => {
                    let value = self.expr(value)?;
                    Clause::Let(self.pattern(pattern, &value.ty)?, value)
                }
            });
        }
        Ok(checked)
    }

    fn pattern(&mut self, pattern: &syntax::Pattern, ty: &Type) -> Result<Pattern> {
        match pattern {
            syntax::Pattern::Name(name) => Ok(Pattern::Local(self.declare(&name.text, ty.clone()))),
            syntax::Pattern::Tuple(members, span) => {
                let types: Vec<Type> = members.iter().map(|_| self.types.fresh()).collect();
                self.constrain(*span, ty, Need::Members(types.clone()))?;
                let members = members
                    .iter()
                    .zip(&types)
                    .map(|(member, ty)| self.pattern(member, ty));
                members.collect::<Result<_>>().map(Pattern::Tuple)
            }
        }
    }
}

/// The index, if it is written as a number, as that of a tuple must be.
pub(super) fn literal_index(index: &Expr) -> Option<usize> {
    match &index.kind {
        ExprKind::Literal(Value::Int(int)) => Some(int.clamped()),
        _ => None,
    }
}
