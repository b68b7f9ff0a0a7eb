//! The last step of checking: writes the inferred types into the tree, and names each overloaded operation.

use grundy_base::{Result, Span, msg};

use super::Checker;
use super::expr::literal_index;
use crate::tree::{BinaryOp, Body, Clause, Def, Expr, ExprKind, Local, Pattern};
use crate::{Builtin, Type, Value};

/// Gathers the defs that are called, once for each signature, as it lowers their callers.
pub(super) struct Lowering<'a> {
    checker: Checker<'a>,
    /// For each def to come: its instance, and its argument and result types.
    called: Vec<(usize, Vec<Type>)>,
}

/// Makes `expr` the argument of a call, whose type is `ty`.
fn wrap(builtin: Builtin, expr: &mut Expr, ty: Type) {
    let call = Expr {
        kind: ExprKind::Literal(Value::Bool(false)),
        ty,
        span: expr.span,
    };
    let inner = std::mem::replace(expr, call);
    expr.kind = ExprKind::Builtin(builtin, vec![inner]);
}

/// Turns a string into the list of its characters.
fn spell_out(sequence: &mut Expr) {
    if sequence.ty == Type::Str {
        wrap(Builtin::Chars, sequence, Type::list(Type::Str));
    }
}

/// Turns a list of strings into a list of lists of characters.
fn spell_out_each(strings: &mut Expr, locals: &mut Vec<Local>) {
    let mut item = Expr {
        kind: ExprKind::Local(locals.len()),
        ty: Type::Str,
        span: strings.span,
    };
    spell_out(&mut item);
    let clause = Clause::For(Pattern::Local(locals.len()), strings.clone());
    locals.push(Local {
        name: "word".into(),
        ty: Type::Str,
    });
    strings.ty = Type::list(item.ty.clone());
    strings.kind = ExprKind::Comprehension(Box::new(item), vec![clause]);
}

impl<'a> Lowering<'a> {
    pub fn new(mut checker: Checker<'a>) -> Result<Self> {
        checker.settle_all()?;
        Ok(Self {
            checker,
            called: Vec::new(),
        })
    }

    /// What nothing pins down, such as the items of a lone `[]`, is a number.
    fn ty(&self, ty: &Type, span: Span) -> Result<Type> {
        let resolved = self.checker.types.resolve(ty, Some(&Type::Int));
        resolved.ok_or_else(|| {
            self.checker
                .error(span, msg!("the type of this is too intricate"))
        })
    }

    pub fn locals(&self, locals: &mut [Local], span: Span) -> Result<()> {
        for local in locals {
            local.ty = self.ty(&local.ty, span)?;
        }
        Ok(())
    }

    pub fn body(&mut self, body: &mut Body) -> Result<()> {
        self.locals(&mut body.locals, body.expr.span)?;
        self.expr(&mut body.expr, &mut body.locals)
    }

    pub fn clauses(&mut self, clauses: &mut [Clause], locals: &mut Vec<Local>) -> Result<()> {
        for clause in clauses {
            self.expr(clause.expr_mut(), locals)?;
            if let Clause::For(_, list) = clause {
                spell_out(list);
            }
        }
        Ok(())
    }

    pub fn expr(&mut self, expr: &mut Expr, locals: &mut Vec<Local>) -> Result<()> {
        expr.ty = self.ty(&expr.ty, expr.span)?;
        if let ExprKind::Comprehension(item, clauses) = &mut expr.kind {
            self.clauses(clauses, locals)?;
            return self.expr(item, locals);
        }
        for child in expr.children_mut() {
            self.expr(child, locals)?;
        }
        match &mut expr.kind {
            ExprKind::Binary(op @ BinaryOp::Add, ..) if expr.ty != Type::Int => {
                *op = BinaryOp::Concat
            }
            ExprKind::Binary(op @ BinaryOp::Mul, ..) if expr.ty != Type::Int => {
                *op = BinaryOp::Repeat
            }
            ExprKind::Index(of, index) if matches!(of.ty, Type::Tuple(_)) => {
                expr.kind = ExprKind::Member(of.clone(), literal_index(index).unwrap_or_default());
            }
            // These take a string as it is. The others get its characters, and are joined again if they give a string.
            ExprKind::Builtin(
                Builtin::Len | Builtin::Indices | Builtin::Chars | Builtin::Join,
                _,
            ) => {}
            ExprKind::Builtin(Builtin::Min | Builtin::Max, arguments) if arguments.len() > 1 => {}
            ExprKind::Builtin(builtin, arguments) => {
                spell_out(&mut arguments[0]);
                if matches!(builtin, Builtin::Flatten | Builtin::Product)
                    && arguments[0].ty.item() == Some(&Type::Str)
                {
                    spell_out_each(&mut arguments[0], locals);
                }
                if expr.ty == Type::Str
                    && !matches!(builtin, Builtin::Min | Builtin::Max | Builtin::Last)
                {
                    expr.ty = Type::list(Type::Str);
                    wrap(Builtin::Join, expr, Type::Str);
                }
            }
            ExprKind::Call(index, arguments) => {
                let signature = arguments
                    .iter()
                    .map(|argument| &argument.ty)
                    .chain([&expr.ty])
                    .cloned()
                    .collect();
                *index = self.def_for(*index, signature);
            }
            _ => {}
        }
        Ok(())
    }

    /// The place among the lowered defs of an instance. Those with one def and one signature share it.
    fn def_for(&mut self, instance: usize, signature: Vec<Type>) -> usize {
        let def = |instance: usize| self.checker.instances[instance].def;
        let known = self.called.iter().position(|(other, types)| {
            std::ptr::eq(def(*other), def(instance)) && *types == signature
        });
        known.unwrap_or_else(|| {
            self.called.push((instance, signature));
            self.called.len() - 1
        })
    }

    /// The defs that the lowered expressions call, directly or not.
    pub fn defs(mut self) -> Result<Vec<Def>> {
        let mut defs = Vec::new();
        while let Some(&(index, _)) = self.called.get(defs.len()) {
            let instance = &mut self.checker.instances[index];
            let (def, unit) = (instance.def, instance.unit);
            let mut body = instance
                .body
                .take()
                .expect("each instance is checked, and is lowered once");
            self.checker.unit = unit;
            self.body(&mut body)?;
            let in_rules = self.checker.units[unit].in_rules;
            defs.push(Def {
                name: def.name.text.clone(),
                arity: def.arguments.len(),
                body,
                in_rules,
            });
        }
        Ok(defs)
    }
}
