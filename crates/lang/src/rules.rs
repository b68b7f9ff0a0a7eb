//! A game's rules, with values for its params.

use std::sync::Arc;

use grundy_base::{Budget, Error, Result, Source, msg};

use crate::check::{self, Unit};
use crate::parse::{Parser, syntax};
use crate::tree::{Clause, Field, Program, Start};
use crate::{Interpreter, Kind, Value, closest};

/// Checked rules, the values of their params, and the convention of play. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Rules {
    text: Arc<Text>,
    /// The params that were set, rather than left to their defaults.
    settings: Vec<Option<Value>>,
    pub(crate) values: Vec<Value>,
    /// For each move, clauses that give the same options sooner with these values.
    clipped: Arc<[Option<Vec<Clause>>]>,
    misere: bool,
}

#[derive(Debug)]
struct Text {
    source: Arc<Source>,
    program: Program,
    /// Kept for formulas, which may call them at other types.
    defs: Arc<[syntax::Def]>,
    warnings: Vec<Error>,
}

impl Rules {
    /// Reads and checks rules, and gives the params their defaults.
    pub fn parse(source: Arc<Source>, budget: &Budget) -> Result<Self> {
        let mut parser = Parser::new(&source)?;
        let file = parser.file()?;
        let program = check::program(&source, &file)?;
        let warnings = parser.warnings;
        let settings = vec![None; program.params.len()];
        let text = Arc::new(Text {
            source,
            program,
            defs: file.defs.into(),
            warnings,
        });
        let rules = Self {
            text,
            settings,
            values: Vec::new(),
            clipped: Arc::default(),
            misere: false,
        }
        .bound(budget)?;
        if file.misere {
            rules.with_misere()
        } else {
            Ok(rules)
        }
    }

    /// [`parse`](Self::parse) for text that is no file, without limits.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::parse(Source::new("rules", text), &Budget::unlimited())
    }

    /// [`with_params_within`](Self::with_params_within), without limits.
    pub fn with_params<S: AsRef<str>>(&self, settings: &[(S, Value)]) -> Result<Self> {
        self.with_params_within(settings, &Budget::unlimited())
    }

    /// The same rules with some params set. Defaults that depend on them follow. It is an error to break a `where`.
    pub fn with_params_within<S: AsRef<str>>(
        &self,
        settings: &[(S, Value)],
        budget: &Budget,
    ) -> Result<Self> {
        let mut rules = self.clone();
        for (name, value) in settings {
            let index = self.param_named(name.as_ref())?;
            let default = &self.program().params[index].default.expr;
            let mismatch = || {
                let message = msg!(
                    "`{name}` must be {wanted}",
                    name = name.as_ref(),
                    wanted = default.ty.describe()
                );
                Error::input(message).at(self.source(), default.span)
            };
            rules.settings[index] = Some(value.conform(&default.ty).ok_or_else(mismatch)?);
        }
        rules.bound(budget)
    }

    /// The place of a param among the params.
    pub fn param_named(&self, name: &str) -> Result<usize> {
        let names = || {
            self.program()
                .params
                .iter()
                .map(|param| param.name.as_str())
        };
        names().position(|known| known == name).ok_or_else(|| {
            let error = Error::input(msg!("the rules have no param `{name}`", name));
            match closest(name, names()) {
                Some(meant) => error.help(msg!("did you mean `{meant}`?", meant)),
                None => error,
            }
        })
    }

    fn bound(mut self, budget: &Budget) -> Result<Self> {
        let text = self.text.clone();
        self.values.clear();
        for (param, setting) in text.program.params.iter().zip(self.settings.clone()) {
            let value = match setting {
                Some(value) => value,
                None => Interpreter::new(&self, budget).body(&param.default, &[])?,
            };
            self.values.push(value);
        }
        for (param, value) in text.program.params.iter().zip(&self.values) {
            if let Some(condition) = &param.condition
                && Interpreter::new(&self, budget).body(condition, &[])? != Value::Bool(true)
            {
                let message = msg!(
                    "{name} = {value} breaks this condition",
                    name = param.name,
                    value = abridged(value)
                );
                return Err(Error::input(message).at(self.source(), condition.expr.span));
            }
        }
        self.clipped = text
            .program
            .moves
            .iter()
            .map(|rule| crate::ranges::clipped(rule, &self.values))
            .collect();
        Ok(self)
    }

    /// The clauses to run for a move. They give the options that its own do, and skip long runs of illegal ones.
    pub fn clauses_to_run(&self, rule: usize) -> &[Clause] {
        self.clipped[rule]
            .as_ref()
            .unwrap_or(&self.program().moves[rule].clauses)
    }

    /// The same rules under misère play.
    pub fn with_misere(&self) -> Result<Self> {
        if self.program().splits()
            && let Some(ending) = self.program().endings.first()
        {
            let message =
                msg!("under misère play `win if` and `lose if` cannot be used with `split`");
            return Err(Error::input(message).at(self.source(), ending.condition.expr.span));
        }
        Ok(Self {
            misere: true,
            ..self.clone()
        })
    }

    /// The same rules under normal play, whatever their text says.
    pub fn with_normal_play(&self) -> Self {
        Self {
            misere: false,
            ..self.clone()
        }
    }

    /// The same game with every state as an opening position. The `start` is blanked out of its text.
    pub fn without_start(&self) -> Self {
        let Text {
            source,
            program,
            defs,
            warnings,
        } = &*self.text;
        let Some(Start { span, .. }) = &program.start else {
            return self.clone();
        };
        // A byte for a byte, so that every span stays true. The `;` ends the statement before.
        let blank = source
            .slice(*span)
            .bytes()
            .skip(1)
            .map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        let mut text = source.text.clone();
        text.replace_range(
            span.start as usize..span.end as usize,
            &[';'].into_iter().chain(blank).collect::<String>(),
        );
        let text = Text {
            source: Source::new(&source.name, text),
            program: Program {
                start: None,
                ..program.clone()
            },
            defs: defs.clone(),
            warnings: warnings.clone(),
        };
        Self {
            text: Arc::new(text),
            ..self.clone()
        }
    }

    /// The text that was read.
    pub fn source(&self) -> &Arc<Source> {
        &self.text.source
    }

    /// The checked statements.
    pub fn program(&self) -> &Program {
        &self.text.program
    }

    /// The value of each param.
    pub fn param_values(&self) -> &[Value] {
        &self.values
    }

    /// The names of the params that are numbers above `bound`.
    pub fn params_above(&self, bound: i64) -> Vec<String> {
        let params = self.program().params.iter().zip(&self.values);
        let above = params.filter(|(_, value)| value.as_int() > Some(&bound.into()));
        above.map(|(param, _)| param.name.clone()).collect()
    }

    /// The params that were set, rather than left to their defaults.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &Value)> {
        let params = self.program().params.iter().zip(&self.settings);
        params.filter_map(|(param, setting)| Some((param.name.as_str(), setting.as_ref()?)))
    }

    /// Whether a player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// Doubts about the text.
    pub fn warnings(&self) -> &[Error] {
        &self.text.warnings
    }

    /// What tables and formulas are about: the arguments of `start`, else the fields.
    pub fn axes(&self) -> &[Field] {
        self.program()
            .start
            .as_ref()
            .map_or(&self.program().fields, |start| &start.arguments)
    }

    /// Values of the axes as formulas see them: sorted and dropped as their kinds and `symmetric` ask.
    /// `None` if a number is negative, and an error if they are not one value of the right type for each axis.
    pub fn arrange_axes(&self, values: &[Value]) -> Result<Option<Vec<Value>>> {
        let axes = self.axes();
        if axes.is_empty() && !values.is_empty() {
            return Err(Error::input(msg!(
                "this game has one opening position, so it takes no values"
            )));
        }
        if values.len() != axes.len() {
            let names: Vec<&str> = axes.iter().map(|axis| axis.name.as_str()).collect();
            return Err(Error::input(msg!(
                "a position of this game has one value for each of: {names}",
                names = names.join(",")
            )));
        }
        let conform = |(axis, value): (&Field, &Value)| {
            value.conform(&axis.kind.ty()).ok_or_else(|| {
                let (name, wanted) = (&axis.name, axis.kind.ty().describe());
                Error::input(msg!(
                    "`{name}` must be {wanted}, not {value}",
                    name,
                    wanted,
                    value = abridged(value)
                ))
            })
        };
        let values = axes
            .iter()
            .zip(values)
            .map(conform)
            .collect::<Result<_>>()?;
        Ok(arrange(
            axes,
            self.program().symmetric && self.program().start.is_none(),
            values,
        ))
    }

    /// Whether the rules have a def of this name, called or not.
    pub fn has_def(&self, name: &str) -> bool {
        self.text.defs.iter().any(|def| def.name.text == name)
    }

    pub(crate) fn unit(&self) -> Unit<'_> {
        Unit {
            source: self.source(),
            defs: &self.text.defs,
            in_rules: true,
        }
    }
}

/// The values sorted and dropped as the fields ask; `None` if a number is negative.
pub(crate) fn arrange(
    fields: &[Field],
    symmetric: bool,
    mut values: Vec<Value>,
) -> Option<Vec<Value>> {
    let negative = |value: &Value| value.as_int().is_some_and(crate::Int::is_negative);
    for (field, value) in fields.iter().zip(&mut values) {
        if negative(value) || value.items().iter().any(negative) {
            return None;
        }
        if let (Value::List(items), Kind::Heaps | Kind::Bag | Kind::Set) = (value, field.kind) {
            field.kind.arrange(Arc::make_mut(items), &Value::from(0));
        }
    }
    if symmetric {
        values.sort_unstable();
    }
    Some(values)
}

/// Short enough for an error message.
pub(crate) fn abridged(value: &impl std::fmt::Display) -> String {
    let text = value.to_string();
    match text.char_indices().nth(120) {
        Some((at, _)) => format!("{}...", &text[..at]),
        None => text,
    }
}
