//! Makes a guess a [`Formula`] of a game: each variable gets a place and a name of its own, and each def moves out.

use grundy_lang::build::{Defs, Scope, builtin, item_type, list, literal, node, pattern};
use grundy_lang::tree::{Body, Clause, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Formula, Rules, Type, Value, limits};

use super::Inspect;
use super::tidy::tidied;
use crate::find::rows::Rows;

/// A variable of the guess, what stands for it in the formula, and its name there.
#[derive(Clone)]
struct Variable {
    slot: usize,
    expr: Expr,
    name: String,
}

struct Writer<'a> {
    rules: &'a Rules,
    defs: Defs,
    /// The body of each def of the guess so far, and its place among the `defs`.
    moved: Vec<(Expr, usize)>,
    /// The place of the innermost def, and the outer variables that its calls pass along.
    callee: (usize, Vec<usize>),
    scope: Scope,
    /// Innermost last.
    in_sight: Vec<Variable>,
}

/// A guess about `rows`, tidied, as a formula over the axes of `rules`. `params` names the inputs before the axes.
///
/// `None` if its text could not be read again.
pub(crate) fn formula(
    expr: &Expr,
    rows: &Rows,
    rules: &Rules,
    params: &[String],
) -> Option<Formula> {
    let mut writer = Writer {
        rules,
        defs: Defs::of(rules),
        moved: Vec::new(),
        callee: (0, Vec::new()),
        scope: Scope::default(),
        in_sight: Vec::new(),
    };
    for (slot, name) in params.iter().cloned().enumerate() {
        let expr = node(ExprKind::Param(rules.param_named(&name).ok()?), Type::Int);
        writer.in_sight.push(Variable { slot, expr, name });
    }
    for (slot, axis) in (params.len()..).zip(rules.axes()) {
        writer.declare(slot, axis.name.clone(), axis.kind.ty());
    }
    let mut expr = tidied(expr, rows);
    if height(&expr) >= limits::NESTING {
        return None;
    }
    writer.expr(&mut expr);
    let body = Body {
        expr,
        locals: writer.scope.locals,
    };
    let mut formula = Formula::from_tree(rules, rules.axes().len(), body, &writer.defs.0).ok()?;
    let defs = formula.defs.iter_mut().map(|def| &mut def.body);
    for body in defs.chain([&mut formula.body]) {
        body.expr.rewrite(&mut insert_chars);
    }
    Some(formula)
}

fn height(expr: &Expr) -> u32 {
    1 + expr.children().into_iter().map(height).fold(0, u32::max)
}

/// Where a string serves as a list, a checked tree has `chars` of it. The text reads better without.
fn insert_chars(expr: &mut Expr) {
    let list = match &mut expr.kind {
        ExprKind::Builtin(Builtin::Count | Builtin::Distinct, arguments) => &mut arguments[0],
        ExprKind::Comprehension(_, clauses) => match &mut clauses[0] {
            Clause::For(_, list) => list,
            _ => return,
        },
        _ => return,
    };
    if list.ty == Type::Str {
        *list = Expr {
            span: list.span,
            ..builtin(Builtin::Chars, vec![list.clone()], Type::list(Type::Str))
        };
    }
}

impl Writer<'_> {
    /// The first of some letters that names nothing yet. Failing that, the printer numbers one.
    fn unused(&self, letters: &str) -> String {
        let is_free = |name: &String| {
            self.in_sight.iter().all(|known| known.name != *name)
                && self.defs.0.iter().all(|def| def.name != *name)
                && self.rules.param_named(name).is_err()
        };
        let free = letters.chars().map(String::from).find(is_free);
        free.unwrap_or_else(|| letters[..1].into())
    }

    fn declare(&mut self, slot: usize, name: String, ty: Type) -> Pattern {
        let expr = self.scope.declare(&name, ty);
        let bound = pattern(std::slice::from_ref(&expr));
        self.in_sight.push(Variable { slot, expr, name });
        bound
    }

    fn variable(&self, slot: usize) -> &Variable {
        let known = self.in_sight.iter().rfind(|known| known.slot == slot);
        known.expect("a guess binds its variables")
    }

    fn bind(&mut self, bound: &mut Pattern, letters: &str, ty: Type) {
        *bound = self.declare(bound.slots()[0], self.unused(letters), ty);
    }

    fn expr(&mut self, expr: &mut Expr) {
        let in_sight = self.in_sight.len();
        match &mut expr.kind {
            ExprKind::Local(slot) => *expr = self.variable(*slot).expr.clone(),
            ExprKind::Literal(Value::List(items)) => {
                let items = items.iter().map(|item| literal(item.clone(), Type::Int));
                *expr = list(items.collect(), Type::Int);
            }
            ExprKind::Let(variables @ Pattern::Tuple(_), first, body) => {
                let callee = self.def(&variables.slots(), body);
                *expr = self.call(callee, first.children());
            }
            ExprKind::Call(_, arguments) => {
                *expr = self.call(self.callee.clone(), arguments.iter().collect());
            }
            ExprKind::Let(bound, value, body) => {
                self.expr(value);
                let letters = if value.ty == Type::Int { "tuvw" } else { "f" };
                self.bind(bound, letters, value.ty.clone());
                self.expr(body);
            }
            ExprKind::Comprehension(item, clauses) => {
                for clause in clauses {
                    self.clause(clause);
                }
                self.expr(item);
            }
            _ => {
                for child in expr.children_mut() {
                    self.expr(child);
                }
                self.builtin(expr);
            }
        }
        self.in_sight.truncate(in_sight);
    }

    fn clause(&mut self, clause: &mut Clause) {
        match clause {
            Clause::For(bound, source) => {
                let letters = match &source.kind {
                    ExprKind::Local(slot) if *slot < super::FIRST_LOCAL => "xyz",
                    ExprKind::Builtin(Builtin::Indices, _) => "ij",
                    ExprKind::Binary(..) => "bj",
                    // No other list is made than one of prime factors.
                    _ => "p",
                };
                self.expr(source);
                self.bind(bound, letters, item_type(source));
            }
            Clause::If(expr) | Clause::Let(_, expr) => self.expr(expr),
        }
    }

    fn builtin(&self, expr: &mut Expr) {
        let ExprKind::Builtin(function, arguments) = &mut expr.kind else {
            return;
        };
        // A def of the rules hides the function of its name, and is likely to mean the same.
        let hiding = self.rules.program().defs.iter().position(|def| {
            let takes = def.body.locals[..def.arity].iter().map(|local| &local.ty);
            def.name == function.name()
                && def.body.expr.ty == expr.ty
                && takes.eq(arguments.iter().map(|argument| &argument.ty))
        });
        if let Some(def) = hiding {
            expr.kind = ExprKind::Call(def, std::mem::take(arguments));
        } else if let (Builtin::Min | Builtin::Max | Builtin::Gcd, [first, last]) =
            (*function, &arguments[..])
            && let Some((inner, earlier @ [_, _, ..])) = first.as_builtin()
            && inner == *function
        {
            *arguments = [earlier, std::slice::from_ref(last)].concat();
        }
    }

    fn call(&mut self, (def, passed): (usize, Vec<usize>), arguments: Vec<&Expr>) -> Expr {
        let mut arguments: Vec<Expr> = arguments.into_iter().cloned().collect();
        arguments.extend(passed.into_iter().map(super::var));
        for argument in &mut arguments {
            self.expr(argument);
        }
        self.defs.call(def, arguments)
    }

    /// Moves a def out, unless an equal one is there. The outer variables that it reads become further arguments.
    fn def(&mut self, slots: &[usize], body: &Expr) -> (usize, Vec<usize>) {
        let mut passed = self.in_sight.clone();
        passed.retain(|outer| {
            let is_param = matches!(outer.expr.kind, ExprKind::Param(_));
            !is_param && body.uses(outer.slot) && !slots.contains(&outer.slot)
        });
        let passed_slots = passed.iter().map(|outer| outer.slot).collect();
        if let Some((_, def)) = self.moved.iter().find(|(known, _)| known == body) {
            return (*def, passed_slots);
        }
        // Its calls need its place and its type before its body is written.
        let name = self.unused(if body.is_condition() { "zp" } else { "gf" });
        let arity = slots.len() + passed.len();
        let def = self
            .defs
            .add(Scope::default().into_def(&name, arity, body.clone()));
        self.moved.push((body.clone(), def));

        let outer_callee = std::mem::replace(&mut self.callee, (def, passed_slots));
        let (outer_scope, in_sight) = (std::mem::take(&mut self.scope), self.in_sight.len());
        for &slot in slots {
            self.declare(slot, self.unused("xyzs"), Type::Int);
        }
        for outer in passed {
            self.declare(outer.slot, outer.name, outer.expr.ty);
        }
        let mut body = body.clone();
        self.expr(&mut body);
        self.in_sight.truncate(in_sight);
        let scope = std::mem::replace(&mut self.scope, outer_scope);
        self.defs.0[def] = scope.into_def(&name, arity, body);
        std::mem::replace(&mut self.callee, outer_callee)
    }
}
