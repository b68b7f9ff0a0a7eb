//! Compiles each form of expression.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};
use cranelift_frontend::Variable;
use cranelift_module::Module;
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Type, Value};

use super::bounds::{WORD, between, clipped};
use super::loops::Keeps;
use super::runtime::{Context, Op};
use super::writer::{Env, Int, Val, Writer};

/// Interpreter steps that may go into folding one constant.
const FOLDING_STEPS: u64 = 100_000;

impl Writer<'_, '_> {
    pub fn expr(&mut self, expr: &Expr, env: &mut Env) -> Val {
        if let Some(constant) = self.fold(expr, env) {
            return constant;
        }
        match &expr.kind {
            ExprKind::Local(slot) => env.values[*slot]
                .clone()
                .expect("a variable is bound before it is read"),
            // Folding takes every other literal and param: these do not fit a word.
            ExprKind::Literal(_) | ExprKind::Param(_) => self.impossible(&expr.ty),
            ExprKind::Unary(UnaryOp::Not, _)
            | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {
                self.choose(&Type::Bool, expr, env, |this, holds, _| {
                    Val::Bool(this.builder.ins().iconst(I8, i64::from(holds)))
                })
            }
            ExprKind::Unary(op, operand) => {
                // `~x` is -1 - x.
                let from = self.number(if *op == UnaryOp::Neg { 0 } else { -1 });
                let operand = self.int(operand, env);
                Val::Int(self.arithmetic(BinaryOp::Sub, from, operand))
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, env),
            ExprKind::If(condition, then, otherwise) => {
                self.choose(&expr.ty, condition, env, |this, holds, env| {
                    this.expr(if holds { then } else { otherwise }, env)
                })
            }
            ExprKind::Let(pattern, value, body) => {
                let bound = self.expr(value, env);
                self.bind(pattern, bound, &value.ty, env);
                self.expr(body, env)
            }
            ExprKind::Tuple(members) => Val::Tuple(self.all(members, env)),
            ExprKind::List(items) => {
                let items = Val::Tuple(self.all(items, env));
                Val::Block(self.word(&items), items.bounds())
            }
            ExprKind::Comprehension(item, clauses) => self.comprehension(item, clauses, env),
            ExprKind::Index(of, index) => {
                let (block, bounds) = self.sequence(of, env);
                let index = self.int(index, env);
                self.item(block, index.word, &of.ty, bounds)
            }
            ExprKind::Member(of, index) => match self.expr(of, env) {
                Val::Tuple(mut members) => members.swap_remove(*index),
                _ => self.impossible(&expr.ty),
            },
            ExprKind::Slice(of, from, to) => {
                let (block, bounds) = self.sequence(of, env);
                let [from, to] = [(from, 0), (to, i64::MAX)].map(|(end, absent)| match end {
                    Some(end) => self.int(end, env).word,
                    None => self.number(absent).word,
                });
                Val::Block(
                    self.helper(Op::Slice, &Type::Int, &[block, from, to]),
                    bounds,
                )
            }
            ExprKind::Update(of, changes) => self.update(of, changes, env),
            ExprKind::Builtin(builtin, arguments) => {
                self.builtin(*builtin, arguments, &expr.ty, env)
            }
            ExprKind::Call(index, arguments) => self.call(*index, arguments, env),
        }
    }

    pub fn all(&mut self, exprs: &[Expr], env: &mut Env) -> Vec<Val> {
        exprs.iter().map(|expr| self.expr(expr, env)).collect()
    }

    pub fn int(&mut self, expr: &Expr, env: &mut Env) -> Int {
        let value = self.expr(expr, env);
        Int::new(self.word(&value), value.bounds())
    }

    pub fn sequence(&mut self, expr: &Expr, env: &mut Env) -> (Word, Interval) {
        let Int { word, bounds } = self.int(expr, env);
        (word, bounds)
    }

    /// Gives up, and makes a value of the right shape for the unreachable code that follows.
    pub fn impossible(&mut self, ty: &Type) -> Val {
        self.give_up();
        let nothing = self.number(0);
        self.unpack(nothing.word, ty, WORD)
    }

    /// The value of an expression that reads no variable from outside itself, if it has one that fits.
    fn fold(&mut self, expr: &Expr, env: &Env) -> Option<Val> {
        if expr.any(
            &mut |inner| matches!(inner.kind, ExprKind::Local(slot) if env.values[slot].is_some()),
        ) {
            return None;
        }
        self.compiler.interpreter.limit_steps(FOLDING_STEPS);
        let body = Body {
            expr: expr.clone(),
            locals: env.locals.to_vec(),
        };
        let value = self.compiler.interpreter.body(&body, &[]).ok()?;
        self.constant(&value)
    }

    fn constant(&mut self, value: &Value) -> Option<Val> {
        let mut bounds = Interval::EMPTY;
        Some(match value {
            Value::Int(int) => Val::Int(self.number(int.to_i64()?)),
            Value::Bool(truth) => Val::Bool(self.builder.ins().iconst(I8, i64::from(*truth))),
            Value::Str(text) if text.len() == 1 => {
                Val::Char(self.number(u32::from(text[0]).into()).word)
            }
            Value::Tuple(members) => Val::Tuple(
                members
                    .iter()
                    .map(|member| self.constant(member))
                    .collect::<Option<_>>()?,
            ),
            _ => {
                let address = self.stored(value, &mut bounds)?;
                Val::Block(self.number(address).word, clipped(bounds, WORD))
            }
        })
    }

    /// The word for a constant, whose blocks are kept with the code.
    fn stored(&mut self, value: &Value, bounds: &mut Interval) -> Option<i64> {
        let mut block = vec![value.length() as i64];
        match value {
            Value::Int(int) => {
                *bounds = bounds.hull(Interval::of(int));
                return int.to_i64();
            }
            Value::Bool(truth) => return Some((*truth).into()),
            Value::Str(text) => block.extend(
                text.iter()
                    .map(|&character| i64::from(u32::from(character))),
            ),
            Value::List(items) | Value::Tuple(items) => {
                for item in items.iter() {
                    block.push(self.stored(item, bounds)?);
                }
            }
        }

        let constants = &mut self.compiler.storage.constants;
        constants.push(block.into());
        Some(constants.last()?.as_ptr() as i64)
    }

    /// Goes on if `condition` is as `wanted`, and to `otherwise` if not.
    pub fn require(&mut self, condition: &Expr, wanted: bool, otherwise: Block, env: &mut Env) {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.require(inner, !wanted, otherwise, env),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right)
                if (*op == BinaryOp::And) == wanted =>
            {
                self.require(left, wanted, otherwise, env);
                self.require(right, wanted, otherwise, env);
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                let settled = self.builder.create_block();
                self.require(left, !wanted, settled, env);
                self.require(right, wanted, otherwise, env);
                self.jump(settled, settled);
            }
            _ => {
                let Val::Bool(truth) = self.expr(condition, env) else {
                    return self.give_up();
                };
                let next = self.builder.create_block();
                let (yes, no) = if wanted {
                    (next, otherwise)
                } else {
                    (otherwise, next)
                };
                self.builder.ins().brif(truth, yes, &[], no, &[]);
                self.builder.switch_to_block(next);
            }
        }
    }

    /// The value of one of two branches, which `branch` writes given whether the condition holds.
    fn choose(
        &mut self,
        ty: &Type,
        condition: &Expr,
        env: &mut Env,
        mut branch: impl FnMut(&mut Self, bool, &mut Env) -> Val,
    ) -> Val {
        let [otherwise, joined] = [(); 2].map(|()| self.builder.create_block());
        // A tuple stays in registers, one for each member.
        let types = if let Type::Tuple(members) = ty {
            members
        } else {
            std::slice::from_ref(ty)
        };
        let mut results: Vec<(Variable, Interval)> = types
            .iter()
            .map(|_| (self.builder.declare_var(I64), Interval::EMPTY))
            .collect();
        self.require(condition, true, otherwise, env);
        for (holds, next) in [(true, otherwise), (false, joined)] {
            let members = match branch(self, holds, env) {
                Val::Tuple(members) => members,
                only => vec![only],
            };
            for (member, (variable, bounds)) in members.iter().zip(&mut results) {
                let word = self.word(member);
                self.builder.def_var(*variable, word);
                *bounds = bounds.hull(member.bounds());
            }
            self.jump(joined, next);
        }
        let member = |((variable, bounds), ty): ((Variable, Interval), &Type)| {
            let word = self.builder.use_var(variable);
            self.unpack(word, ty, clipped(bounds, WORD))
        };
        let mut members: Vec<Val> = results.into_iter().zip(types).map(member).collect();
        if members.len() == 1 {
            members.remove(0)
        } else {
            Val::Tuple(members)
        }
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Val, ty: &Type, env: &mut Env) {
        match (pattern, value, ty) {
            (Pattern::Local(slot), value, _) => env.values[*slot] = Some(value),
            (Pattern::Tuple(patterns), Val::Tuple(members), Type::Tuple(types)) => {
                for ((pattern, member), ty) in patterns.iter().zip(members).zip(types.iter()) {
                    self.bind(pattern, member, ty, env);
                }
            }
            (Pattern::Tuple(patterns), list, ty) => {
                let block = self.word(&list);
                let count = patterns.len() as i64;
                let length = self.length(block);
                self.within(length, between(count, count));
                let as_tuple =
                    Type::Tuple(vec![ty.item().unwrap_or(ty).clone(); patterns.len()].into());
                let members = self.unpack(block, &as_tuple, list.bounds());
                self.bind(pattern, members, &as_tuple, env);
            }
        }
    }

    /// An item of a list or a string of type `of`.
    pub fn item(&mut self, block: Word, index: Word, of: &Type, bounds: Interval) -> Val {
        let place = self.place(block, index);
        let word = self.load(place, 8);
        if let Type::List(item) = of {
            self.unpack(word, item, bounds)
        } else {
            Val::Char(word)
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, env: &mut Env) -> Val {
        use BinaryOp::*;
        if let (In, ExprKind::Binary(Range, from, to)) = (op, &right.kind) {
            let [item, from, to] = [left, from, to].map(|expr| self.int(expr, env).word);
            let above = self.compare(Le, from, item);
            let below = self.compare(Le, item, to);
            return Val::Bool(self.builder.ins().band(above, below));
        }
        if let (Eq | Ne, ExprKind::Binary(Mod, a, divisor), ExprKind::Literal(zero)) =
            (op, &left.kind, &right.kind)
            && zero.as_i64() == Some(0)
        {
            let [a, divisor, zero] = [a, divisor, right].map(|expr| self.int(expr, env));
            let Some(multiple) = self.is_multiple(a, divisor, op == Eq) else {
                let remainder = self.arithmetic(Mod, a, divisor);
                return Val::Bool(self.compare(op, remainder.word, zero.word));
            };
            return Val::Bool(multiple);
        }
        let a = self.expr(left, env);
        let b = self.expr(right, env);
        match (op, &a, &b) {
            (Eq | Ne | Lt | Le | Gt | Ge, Val::Char(a), Val::Char(b)) => {
                return Val::Bool(self.compare(op, *a, *b));
            }
            (Eq | Ne | Lt | Le | Gt | Ge, Val::Int(a), Val::Int(b)) => {
                return Val::Bool(self.compare(op, a.word, b.word));
            }
            (In | Range, ..) => {}
            (_, Val::Int(a), Val::Int(b)) => return Val::Int(self.arithmetic(op, *a, *b)),
            _ => {}
        }
        let words = [self.word(&a), self.word(&b)];
        let both = a.bounds().hull(b.bounds());
        match op {
            Range => Val::Block(self.helper(Op::Range, &Type::Int, &words), both),
            Concat => Val::Block(self.helper(Op::Concat, &Type::Int, &words), both),
            Repeat => Val::Block(self.helper(Op::Repeat, &Type::Int, &words), a.bounds()),
            In => {
                let search = if right.ty == Type::Str {
                    Op::Substring
                } else {
                    Op::Contains
                };
                let found = self.helper(search, &left.ty, &words);
                self.unpack(found, &Type::Bool, WORD)
            }
            _ => {
                let order = self.helper(Op::Compare, &left.ty, &words);
                let zero = self.number(0);
                Val::Bool(self.compare(op, order, zero.word))
            }
        }
    }

    fn comprehension(&mut self, item: &Expr, clauses: &[Clause], env: &mut Env) -> Val {
        let mark = self.get(offset_of!(Context, end));
        let mut bounds = Interval::EMPTY;
        let keeps = if matches!(item.ty, Type::Int | Type::Bool) {
            Keeps::Nothing
        } else {
            Keeps::Blocks
        };
        self.clauses(clauses, keeps, env, &mut |this, env, _| {
            let item = this.int(item, env);
            bounds = bounds.hull(item.bounds);
            this.set_aside(item.word);
        });
        Val::Block(
            self.helper(Op::Collect, &Type::Int, &[mark]),
            clipped(bounds, WORD),
        )
    }

    fn update(&mut self, of: &Expr, changes: &[(Expr, Expr)], env: &mut Env) -> Val {
        let (original, mut bounds) = self.sequence(of, env);
        let copy = self.copy(original);
        for (index, value) in changes {
            let index = self.int(index, env);
            let mut value = self.int(value, env);
            if of.ty == Type::Str {
                let length = self.length(value.word);
                self.within(length, between(1, 1));
                value.word = self.load(value.word, 8);
            }
            let place = self.place(copy, index.word);
            self.store(value.word, place, 8);
            bounds = bounds.hull(value.bounds);
        }
        self.unpack(copy, &of.ty, bounds)
    }

    /// A def that calls no other is inlined, which keeps the bounds of its arguments.
    fn call(&mut self, index: usize, arguments: &[Expr], env: &mut Env) -> Val {
        let body = &self.compiler.rules.program().defs[index].body;
        let arguments = self.all(arguments, env);
        let is_call = |part: &Expr| matches!(part.kind, ExprKind::Call(..));
        let is_leaf = !body.expr.parts().any(is_call);
        let size = body.expr.parts().count();
        if is_leaf && size <= self.compiler.inlining_left {
            self.compiler.inlining_left -= size;
            return self.expr(&body.expr, &mut Env::new(&body.locals, arguments));
        }
        let Some(id) = self.compiler.def(index) else {
            return self.impossible(&body.expr.ty);
        };
        let module = self.compiler.storage.module();
        let callee = module.declare_func_in_func(id, self.builder.func);
        let mut words = vec![self.arguments[0], self.depth];
        words.extend(arguments.iter().map(|argument| self.word(argument)));
        self.allocations += 1;
        let call = self.builder.ins().call(callee, &words);
        let result = self.returned(call);
        self.unpack(result, &body.expr.ty, WORD)
    }
}
