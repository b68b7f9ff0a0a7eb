//! Expressions. One that needs statements writes them into the open block first.

use grundy_lang::Type;
use grundy_lang::interval::opposite;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::{Lowering, held, is_flat};
use crate::code::{Code, Hold, Level, Statement};

impl Lowering<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Code {
        let made = |code| held(code, &expr.ty, Hold::Fresh);
        match &expr.kind {
            ExprKind::Literal(value) => self.literal(value, &expr.ty),
            ExprKind::Param(index) => self.param(*index),
            ExprKind::Local(slot) => self.body.variables[slot].clone(),
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let operand = self.expr(operand);
                self.not(&operand)
            }
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Binary(op, left, right) => made(self.binary(expr, *op, left, right)),
            ExprKind::If(condition, yes, no) => made(self.choice(condition, yes, no)),
            ExprKind::Let(pattern, value, body) => {
                self.bind_expr(pattern, value);
                self.expr(body)
            }
            ExprKind::Tuple(members) => {
                let members = members.iter().map(|member| self.expr(member)).collect();
                self.aggregate(&expr.ty, members)
            }
            ExprKind::List(items) => self.constant_list(expr).unwrap_or_else(|| {
                let items = items.iter().map(|item| self.expr(item)).collect();
                self.aggregate(&expr.ty, items)
            }),
            ExprKind::Comprehension(..) => self.collect(expr),
            ExprKind::Index(of, index)
                if let ExprKind::Builtin(grundy_lang::Builtin::PrimeFactors, n) = &of.kind
                    && matches!(&index.kind, ExprKind::Literal(first) if first.as_i64() == Some(0)) =>
            {
                let code = self.at_least(&n[0], 2);
                let n = self.word(&n[0], code);
                self.form("least_factor", &[&n])
            }
            ExprKind::Index(of, index) => self.checked_item(of, index, &expr.ty),
            ExprKind::Member(of, at) => {
                let tuple = self.lasting(of, &expr.ty);
                self.member(&tuple, *at, &expr.ty)
            }
            ExprKind::Slice(of, from, to) => made(self.slice(of, from.as_deref(), to.as_deref())),
            ExprKind::Update(of, changes) => made(self.update(of, changes)),
            ExprKind::Builtin(builtin, arguments) => made(self.builtin(expr, *builtin, arguments)),
            ExprKind::Call(def, arguments) => made(self.call(*def, arguments)),
        }
    }

    pub(super) fn not(&self, condition: &Code) -> Code {
        let plain = condition
            .negation
            .as_deref()
            .cloned()
            .unwrap_or_else(|| Code {
                level: Level::Not,
                ..self.form("not", &[condition])
            });
        Code {
            negation: Some(Box::new(condition.clone())),
            ..plain
        }
    }

    /// A value of which a part of type `part` is about to be taken. A reference into a temporary would dangle in C++.
    pub(super) fn lasting(&mut self, whole: &Expr, part: &Type) -> Code {
        let code = self.expr(whole);
        let dangles =
            self.is_cpp() && code.hold == Hold::Fresh && !matches!(part, Type::Int | Type::Bool);
        if dangles {
            self.named("whole", &whole.ty, code)
        } else {
            code
        }
    }

    pub(super) fn item(&self, list: &Code, ty: &Type, index: &Code) -> Code {
        match ty {
            Type::List(item) => held(self.form("index", &[list, index]), item, Hold::Place),
            _ => held(self.form("character", &[list, index]), ty, Hold::Fresh),
        }
    }

    pub(super) fn member(&self, tuple: &Code, at: usize, ty: &Type) -> Code {
        held(
            self.form("member", &[tuple, &Code::small(at as i128)]),
            ty,
            Hold::Place,
        )
    }

    /// A list or a tuple of these parts.
    pub(super) fn aggregate(&self, ty: &Type, parts: Vec<Code>) -> Code {
        let is_tuple = matches!(ty, Type::Tuple(_));
        let form = if is_tuple {
            "tuple"
        } else if parts.is_empty() {
            "empty_list"
        } else {
            "list"
        };
        // Rust infers the type from the parts, where C++ is told it.
        let infers = !self.is_cpp() && (is_tuple || parts.iter().all(|part| part.narrow));
        let typed = |(at, part): (usize, &Code)| {
            if infers && (is_tuple || at == 0) {
                self.dialect.owned(&self.dialect.widened(part))
            } else {
                self.dialect.owned(part)
            }
        };
        held(
            self.form(
                form,
                &[
                    &self.ty(ty),
                    &Code::commas(parts.iter().enumerate().map(typed)),
                ],
            ),
            ty,
            Hold::Fresh,
        )
    }

    fn binary(&mut self, expr: &Expr, op: BinaryOp, left: &Expr, right: &Expr) -> Code {
        use BinaryOp::*;
        match op {
            And | Or => self.logic(op, left, right),
            In => self.membership(left, right),
            Range => self.collect(expr),
            Concat if !self.dialect.is_exact() && Self::has_loops(expr) => self.collect(expr),
            Concat | Repeat => {
                let left = self.expr(left);
                let right = self.expr(right);
                self.form(
                    if op == Concat { "concat" } else { "repeat" },
                    &[&left, &right],
                )
            }
            Eq | Ne | Lt | Le | Gt | Ge => {
                let a = self.compared(left, op, right);
                let b = self.expr(right);
                self.compare(&a, op, &b, &left.ty)
            }
            _ => self.arithmetic(expr, op, left, right),
        }
    }

    pub(super) fn compare(&self, left: &Code, op: BinaryOp, right: &Code, ty: &Type) -> Code {
        let side = |code: &Code| {
            if ty.item().is_some() {
                self.dialect.optional("comparable", code)
            } else {
                code.clone()
            }
        };
        let written = |op: BinaryOp| side(left).infix(op.symbol(), Level::Compare, &side(right));
        Code {
            negation: opposite(op).map(|op| Box::new(written(op))),
            ..written(op)
        }
    }

    pub(super) fn connect(&self, left: &Code, op: BinaryOp, right: &Code) -> Code {
        let (form, level) = if op == BinaryOp::And {
            ("and", Level::And)
        } else {
            ("or", Level::Or)
        };
        left.infix(&self.form(form, &[]).text, level, right)
    }

    fn logic(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Code {
        let left = self.expr(left);
        // The name is taken first, so that the block of the right side cannot hide it.
        let mark = self.names.mark();
        let holds = self.fresh("holds");
        let (mut body, right) = self.apart(|this| this.expr(right));
        if body.is_empty() {
            self.names.release(mark);
            return self.connect(&left, op, &right);
        }
        self.say("variable", &[&self.ty(&Type::Bool), &holds, &left]);
        body.extend(self.apart(|this| this.assign(&holds, "=", &right)).0);
        let open = if op == BinaryOp::And {
            holds.clone()
        } else {
            self.not(&holds)
        };
        self.block.push(Statement {
            head: self.form("if", &[&open]).text,
            body: Some(body),
        });
        holds
    }

    fn choice(&mut self, condition: &Expr, yes: &Expr, no: &Expr) -> Code {
        let condition = self.expr(condition);
        let mark = self.names.mark();
        let chosen = self.fresh("chosen");
        let branches = [yes, no].map(|branch| self.apart(|this| this.expr(branch)));
        if branches.iter().all(|(body, _)| body.is_empty()) {
            self.names.release(mark);
            let [(_, yes), (_, no)] = &branches;
            let code = self.form("choice", &[&condition, yes, no]);
            return Code {
                narrow: yes.narrow && no.narrow,
                ..code
            };
        }
        self.say("unset_variable", &[&self.ty(&yes.ty), &chosen]);
        for ((mut body, value), head) in branches.into_iter().zip(["if", "else"]) {
            body.extend(self.apart(|this| this.assign(&chosen, "=", &value)).0);
            self.block.push(Statement {
                head: self.form(head, &[&condition]).text,
                body: Some(body),
            });
        }
        chosen
    }

    fn membership(&mut self, item: &Expr, list: &Expr) -> Code {
        let code = self.expr(item);
        match &list.kind {
            ExprKind::Binary(BinaryOp::Range, from, to) => {
                let code = self.named("item", &item.ty, code);
                let from = self.expr(from);
                let to = self.expr(to);
                let [above, below] = [(&from, &code), (&code, &to)]
                    .map(|(a, b)| self.compare(a, BinaryOp::Le, b, &item.ty));
                self.connect(&above, BinaryOp::And, &below)
            }
            ExprKind::List(items)
                if (1..=3).contains(&items.len())
                    && code.is_cheap()
                    && !self.dialect.is_exact() =>
            {
                let others: Vec<_> = items.iter().map(|other| self.expr(other)).collect();
                let tests = others
                    .iter()
                    .map(|other| self.compare(&code, BinaryOp::Eq, other, &item.ty));
                tests
                    .reduce(|left, right| self.connect(&left, BinaryOp::Or, &right))
                    .unwrap_or(code)
            }
            _ => {
                let whole = self.expr(list);
                let test = self.form(
                    if list.ty == Type::Str {
                        "has_substring"
                    } else {
                        "contains"
                    },
                    &[&whole, &code],
                );
                Code {
                    level: test.level.max(Level::Compare),
                    ..test
                }
            }
        }
    }

    fn slice(&mut self, of: &Expr, from: Option<&Expr>, to: Option<&Expr>) -> Code {
        let list = self.expr(of);
        let [from, to] = [from, to].map(|end| {
            let code = self.expr(end?);
            Some(if self.ranges.number(end?).lo < 0 {
                self.form(
                    "max_of_two",
                    &[&code, &Code::small(0), &self.ty(&Type::Int)],
                )
            } else {
                code
            })
        });
        let from = from.unwrap_or(Code::small(0));
        match to {
            Some(to) => self.form("slice", &[&list, &from, &to]),
            None => self.form("slice_from", &[&list, &from]),
        }
    }

    fn update(&mut self, of: &Expr, changes: &[(Expr, Expr)]) -> Code {
        let mut copy = self.expr(of);
        if let Type::Tuple(types) = &of.ty {
            // Declared whether or not a member is kept, since the tuple counts as used.
            let (name, ty) = self.maybe_unused("whole", self.ty(&of.ty), false);
            self.say("let", &[&ty, &name, &copy]);
            let mut members: Vec<_> = types
                .iter()
                .enumerate()
                .map(|(at, ty)| self.member(&name, at, ty))
                .collect();
            for (at, value) in changes {
                members[self.ranges.number(at).lo as usize] = self.expr(value);
            }
            return self.aggregate(&of.ty, members);
        }
        for (index, value) in changes {
            let index = self.index(index);
            let value = self.expr(value);
            let form = if of.ty == Type::Str {
                "with_character"
            } else {
                "with_item"
            };
            copy = held(
                self.form(form, &[&copy, &index, &value]),
                &of.ty,
                Hold::Fresh,
            );
        }
        copy
    }

    pub(super) fn call(&mut self, def: usize, arguments: &[Expr]) -> Code {
        let mut all: Vec<_> = self.needs[def]
            .iter()
            .map(|at| (self.body.params[at].clone(), &self.plan.params[*at].ty))
            .collect();
        all.extend(
            arguments
                .iter()
                .map(|argument| (self.expr(argument), &argument.ty)),
        );
        let passed = all.iter().map(|(code, ty)| match ty {
            Type::Tuple(_) if !is_flat(ty) => self.dialect.owned(code),
            _ => self.dialect.borrowed(code),
        });
        Code::atom(format!(
            "{}({})",
            self.functions[&def],
            Code::commas(passed).text
        ))
    }
}
