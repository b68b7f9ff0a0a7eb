//! Defs as functions, with early returns where a person would write them.

use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Type, Value};

use super::{Body, Lowering, held, is_flat};
use crate::code::{Code, Hold, Level, Statement};
use crate::names;
use crate::plan::{Origin, Role, Task};

/// The most entries of a memo that is an array.
const DENSE_ENTRIES: i128 = 1 << 25;

/// Whether a condition takes statements, or so many words that it is better split.
fn is_long(expr: &Expr) -> bool {
    expr.any(&mut |part| {
        matches!(
            part.kind,
            ExprKind::Let(..) | ExprKind::Comprehension(..) | ExprKind::If(..)
        )
    })
}

impl<'a> Lowering<'a> {
    /// Every function but `main`, each after those that it calls.
    pub(super) fn functions(&mut self) -> Vec<String> {
        let checks = self
            .plan
            .preparations
            .iter()
            .filter(|preparation| matches!(preparation.task, Task::Check(_)));
        let in_main: Vec<_> = checks
            .map(|check| check.def)
            .chain([self.plan.case])
            .collect();
        let order: Vec<_> = self
            .plan
            .reachable()
            .into_iter()
            .filter(|def| !in_main.contains(def))
            .collect();
        for &index in &order {
            // A longer name of the user's might be a function of C's library.
            let name = names::plain(&self.plan.defs.0[index].name);
            let name = if name.len() == 1 || self.plan.roles.contains_key(&index) {
                name
            } else {
                format!("def_{name}")
            };
            self.functions
                .insert(index, self.names.fresh(&name, self.dialect));
        }
        let mut prototypes = Vec::new();
        let mut items = Vec::new();
        for (place, &index) in order.iter().enumerate() {
            let (mut body, signature) = self.apart(|this| this.function(index));
            let signature: Vec<_> = signature.iter().collect();
            if self.dialect.has("prototype")
                && order[..place]
                    .iter()
                    .any(|&early| self.plan.callees(early).contains(&index))
            {
                prototypes.push(self.form("prototype", &signature).text);
            }
            // Rust gives its last expression without a `return`.
            if self.dialect.has("result")
                && let Some(last) = body.last_mut()
                && let Some(result) = last
                    .head
                    .strip_prefix("return ")
                    .and_then(|line| line.strip_suffix(';'))
                && !result.starts_with("if ")
            {
                last.head = result.into();
            }
            let form = if signature[0].text == "void" && self.dialect.has("procedure") {
                "procedure"
            } else {
                "function"
            };
            items.push(self.source(&Statement {
                head: self.form(form, &signature).text,
                body: Some(body),
            }));
        }
        if !prototypes.is_empty() {
            items.insert(0, prototypes.join("\n"));
        }
        items
    }

    /// Starts on the body of a def.
    pub(super) fn enter(&mut self, index: usize) {
        let body = &self.plan.defs.0[index].body;
        self.body = Body {
            def: index,
            locals: &body.locals,
            ..Body::default()
        };
        for part in body.expr.parts() {
            if let ExprKind::Local(slot) = part.kind {
                self.body.used.insert(slot);
            }
        }
    }

    /// Writes the body of a def, and returns its result type, its name and its arguments.
    fn function(&mut self, index: usize) -> [Code; 3] {
        self.enter(index);
        let def = &self.plan.defs.0[index];
        let role = self.plan.roles.get(&index).copied();
        let is_memo = self.plan.memoised.contains(&index);
        let mut declared = Vec::new();
        let mut argument = |this: &mut Self, wanted: &str, ty: &Type, used: bool| {
            let (shared, hold) = this.shared_type(ty);
            let (name, shared) = this.maybe_unused(wanted, shared, used);
            declared.push(this.form("argument", &[&shared, &name]));
            held(name, ty, hold)
        };
        for at in self.needs[index].clone() {
            let code = argument(
                self,
                &self.plan.params[at].name,
                &self.plan.params[at].ty,
                true,
            );
            self.body.params.insert(at, code);
        }
        for (slot, local) in def.body.locals[..def.arity].iter().enumerate() {
            let code = argument(
                self,
                &local.name,
                &local.ty,
                is_memo || self.body.used.contains(&slot),
            );
            self.body.variables.insert(slot, code);
        }
        if is_memo {
            if self.dialect.has("memo_argument") {
                declared.push(self.form("memo_argument", &[]));
            }
            self.recall(index);
        }
        if self.plan.recursive.contains(&index) {
            self.say("check_stack", &[]);
        }
        let result = match role {
            Some(Role::Lines) => {
                self.lines(&def.body.expr);
                self.fail("no winning move was found");
                self.form("type_line", &[])
            }
            Some(Role::Effect) => {
                self.each(&def.body.expr, None, &mut |this, item| {
                    this.say("statement", &[&item])
                });
                Code::atom("void")
            }
            _ => {
                self.finish(&def.body.expr);
                self.ty(&def.body.expr.ty)
            }
        };
        [
            result,
            Code::atom(&self.functions[&index]),
            Code::commas(declared),
        ]
    }

    /// Returns at once if the result for these arguments is known, and stops if it is still being worked out.
    fn recall(&mut self, index: usize) {
        let def = &self.plan.defs.0[index];
        let varying = self.needs[index]
            .iter()
            .filter(|&&at| self.plan.params[at].origin == Origin::EachCase);
        let mut key: Vec<_> = varying
            .map(|at| {
                (
                    self.body.params[at].clone(),
                    self.plan.params[*at].ty.clone(),
                )
            })
            .collect();
        // An array has no room for params that change from case to case.
        let dense = if key.is_empty() {
            self.dense_key(index)
        } else {
            None
        };
        key.extend((0..def.arity).map(|slot| {
            (
                self.body.variables[&slot].clone(),
                def.body.locals[slot].ty.clone(),
            )
        }));
        let result = self.ty(&def.body.expr.ty);
        if let Some((size, place)) = dense {
            self.body.remember = Some("remember_dense");
            return self.say("recall_dense", &[&Code::small(size), &result, &place]);
        }
        self.body.remember = Some("remember");
        let part = |(code, ty): &(Code, Type)| {
            if is_flat(ty) {
                code.clone()
            } else {
                self.dialect.optional("key_part", code)
            }
        };
        let (ty, code) = match &key[..] {
            [] => (Type::Int, Code::small(0)),
            [only] => (only.1.clone(), self.dialect.owned(&part(only))),
            _ => {
                let ty = Type::Tuple(key.iter().map(|(_, ty)| ty.clone()).collect());
                let parts: Vec<_> = key.iter().map(part).collect();
                (
                    ty.clone(),
                    if self.is_cpp() {
                        Code::commas(parts)
                    } else {
                        self.aggregate(&ty, parts)
                    },
                )
            }
        };
        self.say("recall", &[&self.ty(&ty), &result, &code]);
    }

    /// The size of an array that has a place for all arguments, and the place of these.
    fn dense_key(&self, index: usize) -> Option<(i128, Code)> {
        let def = &self.plan.defs.0[index];
        // An entry has 32 bits, which hold any mex that a program can reach.
        let is_table = self.dialect.has("recall_dense") && self.plan.roles.contains_key(&index);
        let mut size = 1;
        let mut place: Option<Code> = None;
        for (slot, local) in def.body.locals[..def.arity].iter().enumerate() {
            let bounds = self.ranges.arguments[index].part(slot).ints;
            if !is_table || local.ty != Type::Int || !bounds.within(0, DENSE_ENTRIES / size - 1) {
                return None;
            }
            let count = bounds.hi.max(0) + 1;
            let variable = self.body.variables[&slot].clone();
            place = Some(match place {
                Some(outer) => outer.infix("*", Level::Product, &Code::small(count)).infix(
                    "+",
                    Level::Sum,
                    &variable,
                ),
                None => variable,
            });
            size *= count;
        }
        Some((size, place?))
    }

    fn give(&mut self, result: &Code) {
        let mut result = self.dialect.owned(result);
        if let Some(form) = self.body.remember {
            result = self.form(form, &[&result]);
        }
        self.keyword(&format!("return {}", result.text));
    }

    /// Writes statements that return the value of `expr`.
    fn finish(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Let(pattern, value, body) => {
                self.bind_expr(pattern, value);
                self.finish(body);
            }
            ExprKind::If(condition, yes, no) => {
                let condition = self.expr(condition);
                self.when(&condition, |this| this.finish(yes));
                self.finish(no);
            }
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right)
                if is_long(right) =>
            {
                self.settle(*op, left);
                self.finish(right);
            }
            ExprKind::Builtin(which @ (Builtin::Any | Builtin::All), list)
                if !self.dialect.has("generator") || !self.plan.recursive.is_empty() =>
            {
                let decisive = *which == Builtin::Any;
                self.each(&list[0], None, &mut |this, item| {
                    this.give_if(&item, decisive)
                });
                self.give(&self.truth(!decisive));
            }
            _ => {
                let result = self.expr(expr);
                self.give(&result);
            }
        }
    }

    /// Returns if these operands of an `and` or an `or` decide it.
    fn settle(&mut self, op: BinaryOp, operands: &Expr) {
        match &operands.kind {
            ExprKind::Binary(inner, left, right) if *inner == op && is_long(right) => {
                self.settle(op, left);
                self.settle(op, right);
            }
            _ => {
                let condition = self.expr(operands);
                self.give_if(&condition, op == BinaryOp::Or);
            }
        }
    }

    /// Returns `truth` if the condition has that value.
    fn give_if(&mut self, condition: &Code, truth: bool) {
        let test = if truth {
            condition.clone()
        } else {
            self.not(condition)
        };
        self.when(&test, |this| this.give(&this.truth(truth)));
    }

    /// Returns the first of the lines that `expr` lists, as [`Role::Lines`] describes.
    fn lines(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Comprehension(inner, clauses) => {
                self.clauses(clauses, None, &mut |this| this.lines(inner))
            }
            ExprKind::List(all) => all.iter().for_each(|inner| self.lines(inner)),
            _ => self.give_line(&expr.children()),
        }
    }

    fn give_line(&mut self, pieces: &[&Expr]) {
        let text = |piece: &Expr| match &piece.kind {
            ExprKind::Literal(Value::Str(characters)) => Some(String::from_iter(characters.iter())),
            _ => None,
        };
        let mut runs = pieces.chunk_by(|a, b| text(a).and(text(b)).is_some());
        let joined = |run: &[&Expr]| {
            run.iter()
                .map(|piece| text(piece))
                .collect::<Option<String>>()
        };
        let opening = self
            .dialect
            .quoted(&runs.next().and_then(joined).unwrap_or_default());
        let rest: Vec<_> = runs.collect();
        if rest.is_empty() {
            return self.give(&self.form("plain_line", &[&opening]));
        }
        self.say("new_line", &[&opening]);
        for run in rest {
            let (value, as_input) = match &run[0].kind {
                ExprKind::Tuple(only) if only.len() == 1 => (&only[0], true),
                _ => (run[0], false),
            };
            if let Some(words) = joined(run) {
                self.add_text(&words);
            } else {
                let code = self.expr(value);
                self.add_value(code, &value.ty, as_input, false);
            }
        }
        self.keyword("return line");
    }

    fn add_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.say("add_text", &[&self.dialect.quoted(text)]);
        }
    }

    /// Adds a value to the line, as the input would give it or else as the rule language writes it.
    fn add_value(&mut self, code: Code, ty: &Type, as_input: bool, is_nested: bool) {
        let mark =
            |this: &mut Self, literal, input| this.add_text(if as_input { input } else { literal });
        match ty {
            Type::Bool => {
                let [yes, no] = ["true", "false"].map(|word| self.dialect.quoted(word));
                self.say("add_text", &[&self.form("choice", &[&code, &yes, &no])]);
            }
            Type::Str => {
                let quote = if is_nested { "\"" } else { "" };
                mark(self, quote, "");
                self.say("add_string", &[&code]);
                mark(self, quote, "");
            }
            Type::Tuple(members) => {
                let tuple = self.named("whole", ty, code);
                for (at, ty) in members.iter().enumerate() {
                    if at == 0 {
                        mark(self, "(", "")
                    } else {
                        mark(self, ", ", " ")
                    }
                    self.add_value(self.member(&tuple, at, ty), ty, as_input, true);
                }
                mark(self, ")", "");
            }
            Type::List(item) => {
                let list = held(self.named("items", ty, code), ty, Hold::Place);
                let len = self.form("len", &[&list]);
                if as_input {
                    self.say("add_number", &[&len])
                } else {
                    self.add_text("[")
                }
                self.nest(|this| {
                    let at = this.fresh("at");
                    if as_input {
                        this.add_text(" ");
                    } else {
                        let is_later = at.infix(">", Level::Compare, &Code::small(0));
                        this.when(&is_later, |this| this.add_text(", "));
                    }
                    this.add_value(this.item(&list, ty, &at), item, as_input, true);
                    this.form("for_below", &[&at, &Code::small(0), &len])
                });
                mark(self, "]", "");
            }
            _ => self.say("add_number", &[&code]),
        }
    }
}
