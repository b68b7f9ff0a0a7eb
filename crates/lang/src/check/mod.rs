//! Name resolution and type inference: syntax to the typed tree.
//!
//! Types are unified. Where an operation suits several types (an index, `+`), a [`Constraint`] waits until the
//! operand's type is known. A def is checked afresh for each signature, so that later stages see concrete types alone.

mod call;
mod constraint;
mod expr;
mod lower;
mod program;
mod unify;

use std::sync::Arc;

use grundy_base::{Error, Message, Result, Source, Span, msg};

use crate::Type;
use crate::parse::syntax::{self, Name};
use crate::tree::{Body, Expr, Local};
use constraint::Constraint;
pub(crate) use program::{formula, program};
use unify::Unifier;

/// A source with its defs.
#[derive(Clone, Copy)]
pub(crate) struct Unit<'a> {
    pub source: &'a Arc<Source>,
    pub defs: &'a [syntax::Def],
    pub in_rules: bool,
}

/// A def at one signature. The body is `None` while it is being checked.
struct Instance<'a> {
    def: &'a syntax::Def,
    unit: usize,
    arguments: Vec<Type>,
    result: Type,
    body: Option<Body>,
}

/// The variables of the body being checked.
#[derive(Default)]
struct Scope {
    locals: Vec<Local>,
    /// Those in sight, innermost last.
    visible: Vec<usize>,
}

struct Checker<'a> {
    /// The rules, then the formula if there is one. A unit sees its own defs and those before it.
    units: Vec<Unit<'a>>,
    unit: usize,
    params: Vec<Local>,
    /// The state's fields, only to explain why a def cannot see them.
    fields: Vec<String>,
    scope: Scope,
    instances: Vec<Instance<'a>>,
    types: Unifier,
    waiting: Vec<Constraint>,
    expressions: usize,
    calls_in_progress: u32,
}

impl<'a> Checker<'a> {
    fn new(units: Vec<Unit<'a>>, params: Vec<Local>) -> Self {
        Self {
            unit: units.len() - 1,
            units,
            params,
            fields: Vec::new(),
            scope: Scope::default(),
            instances: Vec::new(),
            types: Unifier::default(),
            waiting: Vec::new(),
            expressions: 0,
            calls_in_progress: 0,
        }
    }

    fn error(&self, span: Span, message: Message) -> Error {
        Error::input(message).at(self.units[self.unit].source, span)
    }

    fn describe(&self, ty: &Type) -> Message {
        self.types.resolve(ty, None).map_or_else(
            || msg!("a value of too intricate a type"),
            |ty| ty.describe(),
        )
    }

    /// Requires what stands at `span`, of type `found`, to be of type `wanted`.
    fn require(&mut self, span: Span, found: &Type, wanted: &Type) -> Result<()> {
        if self.types.unify(found, wanted) {
            return Ok(());
        }
        let message = msg!(
            "expected {wanted}, found {found}",
            wanted = self.describe(wanted),
            found = self.describe(found)
        );
        let error = self.error(span, message);
        Err(match (self.types.head(wanted), self.types.head(found)) {
            (Type::Int, Type::Bool) => error.help(msg!(
                "`int(condition)` is 1 or 0; conditions are joined by `and` and `or`"
            )),
            (Type::Bool, Type::Int) => error.help(msg!("compare the number, as in `n != 0`")),
            (Type::Bool, Type::List(_)) => {
                error.help(msg!("write `len(h) > 0`, `any(...)` or `all(...)`"))
            }
            (Type::List(_), Type::Int) => {
                error.help(msg!("a list of one is written `[x]`, and a range `1..n`"))
            }
            (Type::Str, Type::List(_)) => {
                error.help(msg!("`join(list)` makes a string of a list of strings"))
            }
            (Type::Tuple(_), Type::List(_)) => {
                error.help(msg!("a tuple is written in round brackets"))
            }
            (Type::List(_), Type::Tuple(_)) => {
                error.help(msg!("a list is written in square brackets"))
            }
            _ => error,
        })
    }

    fn typed(&mut self, expr: &'a syntax::Expr, wanted: &Type) -> Result<Expr> {
        let expr = self.expr(expr)?;
        self.require(expr.span, &expr.ty, wanted)?;
        Ok(expr)
    }

    fn declare(&mut self, name: &str, ty: Type) -> usize {
        self.scope.locals.push(Local {
            name: name.into(),
            ty,
        });
        self.scope.visible.push(self.scope.locals.len() - 1);
        self.scope.locals.len() - 1
    }

    /// Checks something in a scope of its own that starts with `inputs`, and gives that scope's variables too.
    fn scoped<T>(
        &mut self,
        inputs: &[Local],
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Local>)> {
        let scope = Scope {
            locals: inputs.to_vec(),
            visible: (0..inputs.len()).collect(),
        };
        let outer = std::mem::replace(&mut self.scope, scope);
        let checked = check(self);
        let scope = std::mem::replace(&mut self.scope, outer);
        Ok((checked?, scope.locals))
    }

    fn body(&mut self, inputs: &[Local], expr: &'a syntax::Expr, wanted: &Type) -> Result<Body> {
        let (expr, locals) = self.scoped(inputs, |this| this.typed(expr, wanted))?;
        Ok(Body { expr, locals })
    }

    fn all_different<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> Result<()> {
        let mut seen = std::collections::HashSet::new();
        match names
            .into_iter()
            .find(|name| !seen.insert(&name.text) && name.text != "_")
        {
            Some(name) => Err(self.error(
                name.span,
                msg!("`{name}` is defined twice", name = name.text),
            )),
            None => Ok(()),
        }
    }
}
