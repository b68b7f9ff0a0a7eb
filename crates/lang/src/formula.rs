//! Expressions outside a rule file: formulas about a game, and constants on the command line.

use std::sync::Arc;

use grundy_base::{Budget, Error, Result, Source};

use crate::check::{self, Unit};
use crate::parse::Parser;
use crate::tree::{Body, Def, Field};
use crate::{Interpreter, Rules, Type, Value};

/// An expression over a game's params and axes, with defs of its own. It stays valid when params are set.
#[derive(Clone, Debug)]
pub struct Formula {
    /// The text that was read.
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
    pub fn over(rules: &Rules, inputs: &[Field], source: Arc<Source>, ty: Option<Type>) -> Result<Self> {
        let mut parser = Parser::new(&source)?;
        let (defs, expr) = parser.formula()?;
        let units = vec![rules.unit(), Unit { source: &source, defs: &defs, in_rules: false }];
        let (body, defs) = check::formula(units, &rules.program().params, inputs, &expr, ty)?;
        Ok(Self { warnings: parser.warnings, source, body, defs })
    }
}

/// The values of expressions separated by commas, as in a position, and any doubts about them.
pub fn constants(source: &Arc<Source>, budget: &Budget) -> Result<(Vec<Value>, Vec<Error>)> {
    let no_game = Rules::from_text("state n")?;
    let mut parser = Parser::new(source)?;
    let mut values = Vec::new();
    for expr in parser.expressions()? {
        let (body, defs) = check::formula(vec![Unit { source, defs: &[], in_rules: false }], &[], &[], &expr, None)?;
        let formula = Formula { source: source.clone(), body, defs, warnings: Vec::new() };
        values.push(Interpreter::new(&no_game, budget).formula(&formula, &[])?);
    }
    Ok((values, parser.warnings))
}
