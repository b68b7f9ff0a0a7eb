//! Expressions outside a rule file: formulas about a game, and constants on the command line.

use std::sync::Arc;

use grundy_base::{Budget, Error, Result, Source, msg};

use crate::check::{self, Unit};
use crate::parse::Parser;
use crate::tree::{Body, Def, Expr, ExprKind, Field};
use crate::{Interpreter, Rules, Type, Value};

/// An expression over a game's params and axes, with defs of its own. It stays valid when params are set.
#[derive(Clone, Debug)]
pub struct Formula {
    /// The text that was read, or that was written for a tree.
    pub source: Arc<Source>,
    /// The expression. Its inputs are the axes.
    pub body: Body,
    /// Every def that it calls, its own and the game's alike.
    pub defs: Vec<Def>,
    /// Doubts about the text.
    pub warnings: Vec<Error>,
}

impl Formula {
    /// Reads a formula of type `ty` over the game's axes.
    pub fn parse(rules: &Rules, source: Arc<Source>, ty: Type) -> Result<Self> {
        Self::over(rules, rules.axes(), source, Some(ty))
    }

    /// [`parse`](Self::parse) for text that has no name.
    pub fn from_text(rules: &Rules, text: &str, ty: Type) -> Result<Self> {
        Self::parse(rules, Source::new("formula", text), ty)
    }

    /// Reads a formula over other inputs, such as the state's fields; of any type if `ty` is `None`.
    pub fn over(
        rules: &Rules,
        inputs: &[Field],
        source: Arc<Source>,
        ty: Option<Type>,
    ) -> Result<Self> {
        let mut parser = Parser::new(&source)?;
        let (defs, expr) = parser.formula()?;
        let units = vec![
            rules.unit(),
            Unit {
                source: &source,
                defs: &defs,
                in_rules: false,
            },
        ];
        let (body, defs) = check::formula(units, &rules.program().params, inputs, &expr, ty)?;
        Ok(Self {
            warnings: parser.warnings,
            source,
            body,
            defs,
        })
    }

    /// The formula of a tree that was built, whose first `inputs` variables are its inputs. It keeps those of `defs`
    /// that it calls.
    ///
    /// It fails if the text would mean something else, because a def of the rules hides a built-in function.
    pub fn from_tree(rules: &Rules, inputs: usize, mut body: Body, defs: &[Def]) -> Result<Self> {
        let called = body.expr.callees(defs);
        let mut defs: Vec<Def> = called.iter().map(|&index| defs[index].clone()).collect();
        for expr in defs
            .iter_mut()
            .map(|def| &mut def.body.expr)
            .chain([&mut body.expr])
        {
            expr.rewrite(&mut |part| {
                if let ExprKind::Call(index, _) = &mut part.kind {
                    *index = called
                        .iter()
                        .position(|known| known == index)
                        .expect("every callee is kept");
                }
            });
        }
        let own = defs
            .iter()
            .filter(|def| !def.in_rules)
            .map(|def| &def.body.expr)
            .chain([&body.expr]);
        for part in own.flat_map(Expr::parts) {
            if let ExprKind::Builtin(builtin, _) = part.kind
                && rules.has_def(builtin.name())
            {
                return Err(Error::unreached(msg!(
                    "the rules give `{name}` another meaning",
                    name = builtin.name()
                )));
            }
        }
        let source = Source::new(
            "formula",
            crate::print::formula(rules, &mut body, inputs, &mut defs),
        );
        Ok(Self {
            source,
            body,
            defs,
            warnings: Vec::new(),
        })
    }

    /// The formula of `expr`, which may use this one's `inputs`, its other variables and its defs.
    pub fn with_expr(&self, rules: &Rules, inputs: usize, expr: Expr) -> Result<Self> {
        let locals = self.body.locals.clone();
        Self::from_tree(rules, inputs, Body { expr, locals }, &self.defs)
    }

    /// How it is written.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The type of its value.
    pub fn ty(&self) -> &Type {
        &self.body.expr.ty
    }
}

impl std::fmt::Display for Formula {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.text())
    }
}

impl serde::Serialize for Formula {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

/// The values of expressions separated by commas, as in a position, and any doubts about them.
pub fn constants(source: &Arc<Source>, budget: &Budget) -> Result<(Vec<Value>, Vec<Error>)> {
    let no_game = Rules::from_text("state n")?;
    let mut parser = Parser::new(source)?;
    let mut values = Vec::new();
    for expr in parser.expressions()? {
        let (body, defs) = check::formula(
            vec![Unit {
                source,
                defs: &[],
                in_rules: false,
            }],
            &[],
            &[],
            &expr,
            None,
        )?;
        let formula = Formula {
            source: source.clone(),
            body,
            defs,
            warnings: Vec::new(),
        };
        values.push(Interpreter::new(&no_game, budget).formula(&formula, &[])?);
    }
    Ok((values, parser.warnings))
}
