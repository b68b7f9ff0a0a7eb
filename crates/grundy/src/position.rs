//! Positions of any kind of game, and their moves.

use std::fmt;
use std::sync::Arc;

use grundy_base::{Budget, Error, Message, Result, Source, msg};
use grundy_games::graphs::Vertex;
use grundy_lang::tree::Field;
use grundy_lang::{Interpreter, Kind as FieldKind, Rules, State, Value};
use grundy_solve::Range;
use serde::{Serialize, Serializer};

use crate::Game;
use crate::game::Kind;
use crate::settings::exact_constants;
use crate::sums::{ambiguity, summands, undivided, with_commas};

/// A position of one [`Game`]. It prints in a form that [`Game::state`] reads back.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) place: Place,
    /// For an opening position of rules, the values of the axes, which is what formulas are about.
    pub(crate) axes: Option<Vec<Value>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    State(State),
    Board(grundy_games::boards::Position),
    Vertex(Vertex, String),
}

impl From<Place> for Position {
    fn from(place: Place) -> Self {
        Self { place, axes: None }
    }
}

impl From<State> for Position {
    fn from(state: State) -> Self {
        Place::State(state).into()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Place::State(state) => state.fmt(f),
            Place::Board(board) => board.fmt(f),
            Place::Vertex(_, name) => name.fmt(f),
        }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.place {
            Place::State(state) => state.serialize(serializer),
            _ => serializer.collect_str(self),
        }
    }
}

/// One option of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The sum of positions that it leaves.
    pub to: Vec<Position>,
    /// What it is called.
    pub label: Message,
}

pub(crate) fn of_states(states: Vec<State>) -> Vec<Position> {
    states
        .into_iter()
        .map(|state| Place::State(state).into())
        .collect()
}

/// What `pick` finds in each position of a sum.
pub(crate) fn parts<T>(sum: &[Position], pick: impl Fn(&Place) -> Option<T>) -> Result<Vec<T>> {
    let parts = sum
        .iter()
        .map(|position| pick(&position.place))
        .collect::<Option<_>>();
    parts.ok_or_else(|| Error::input(msg!("this position belongs to another game")))
}

pub(crate) fn states(sum: &[Position]) -> Result<Vec<State>> {
    parts(sum, |place| {
        if let Place::State(state) = place {
            Some(state.clone())
        } else {
            None
        }
    })
}

pub(crate) fn boards(sum: &[Position]) -> Result<Vec<grundy_games::boards::Position>> {
    parts(sum, |place| {
        if let Place::Board(board) = place {
            Some(board.clone())
        } else {
            None
        }
    })
}

pub(crate) fn vertices(sum: &[Position]) -> Result<Vec<Vertex>> {
    parts(sum, |place| {
        if let Place::Vertex(vertex, _) = place {
            Some(*vertex)
        } else {
            None
        }
    })
}

impl Game {
    /// Reads a sum of opening positions: in each word one value for each axis, with commas.
    ///
    /// With no word it is the position that the settings give, or the only one of a game without axes.
    /// Where a position is one number, a list of numbers is a sum. A word such as `3+3` is refused, since it could be
    /// two positions or one. [`notices_on`](Self::notices_on) has lesser doubts.
    pub fn positions(&self, words: &[impl AsRef<str>], budget: &Budget) -> Result<Vec<Position>> {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        self.openings(&words, budget)
            .map_err(|error| match with_commas(&words) {
                Some(form) if words.len() == self.axes().len() => {
                    error.help(msg!("write `{form}`", form))
                }
                _ => error,
            })
    }

    fn openings(&self, words: &[&str], budget: &Budget) -> Result<Vec<Position>> {
        let mut sum: Vec<_> = self
            .vertex_words()
            .iter()
            .map(|word| self.state(word, budget))
            .collect::<Result<_>>()?;
        if words.is_empty() && sum.is_empty() {
            let value = |axis: &String| {
                if let Some(Range::One(value)) = self.range_of(axis) {
                    Some(value.to_string())
                } else {
                    None
                }
            };
            return match self.axes().iter().map(value).collect::<Option<Vec<_>>>() {
                Some(values) => self.positions(&[values.join(",")], budget),
                None => Err(Error::input(msg!("a position is needed")).help(msg!(
                    "a position of this game has one value for each of: {names}",
                    names = self.axes().join(",")
                ))),
            };
        }
        for word in words {
            let Some(rules) = self.computed_rules(budget)? else {
                sum.push(
                    self.state(word, budget)
                        .map_err(|error| self.as_sum(word, budget).unwrap_or(error))?,
                );
                continue;
            };
            let values = self.values(word, rules.axes(), budget)?;
            match (&values[..], rules.axes()) {
                (
                    [Value::List(items)],
                    [
                        Field {
                            kind: FieldKind::Natural,
                            ..
                        },
                    ],
                ) => {
                    items.iter().try_for_each(|item| {
                        opening(rules, std::slice::from_ref(item), budget)
                            .map(|position| sum.push(position))
                    })?;
                }
                _ => sum.push(opening(rules, &values, budget)?),
            }
        }
        Ok(sum)
    }

    /// The error for a word that is no board or vertex, but several with `+` between them.
    fn as_sum(&self, word: &str, budget: &Budget) -> Option<Error> {
        let parts = summands(word);
        let is_sum = parts.len() > 1 && parts.iter().all(|part| self.state(part, budget).is_ok());
        if is_sum {
            Some(undivided(word, &parts))
        } else {
            None
        }
    }

    /// Reads any position as it prints, opening or not.
    pub fn state(&self, word: &str, budget: &Budget) -> Result<Position> {
        self.setup.allow_file(word)?;
        let place = match (&self.kind, self.computed_rules(budget)?) {
            (Kind::Board(board, ..), None) => Place::Board(board.position(word)?),
            (Kind::Graph(file), _) => return file.vertex(word).map(|vertex| self.vertex(vertex)),
            _ => {
                let rules = self.rules(budget)?;
                let fields = &rules.program().fields;
                let values = self.values(word, fields, budget)?;
                let conformed = values
                    .iter()
                    .zip(fields)
                    .map(|(value, field)| value.conform(&field.kind.ty()));
                let values = conformed
                    .collect::<Option<Vec<_>>>()
                    .filter(|_| values.len() == fields.len());
                let state = values
                    .map(|values| Interpreter::new(rules, budget).state(values))
                    .transpose()?
                    .flatten();
                Place::State(state.ok_or_else(|| {
                    Error::input(msg!(
                        "{position} is not a position of this game",
                        position = word
                    ))
                })?)
            }
        };
        Ok(place.into())
    }

    pub(crate) fn vertex(&self, vertex: Vertex) -> Position {
        let name = if let Kind::Graph(file) = &self.kind {
            file.name(vertex)
        } else {
            ""
        };
        Place::Vertex(vertex, name.into()).into()
    }

    /// The values in a word, read as the fields make natural.
    fn values(&self, word: &str, fields: &[Field], budget: &Budget) -> Result<Vec<Value>> {
        self.setup.allow_file(word)?;
        let source = match word.strip_prefix('@') {
            Some(path) => Source::read(path.as_ref(), grundy_lang::limits::SOURCE_BYTES)?,
            None => Source::new("position", word),
        };
        let text = source.text.trim();
        if is_bare_string(text, fields) {
            return Ok(vec![Value::string(text.chars())]);
        }
        if fields.len() == 1 && word.starts_with('@') {
            return Ok(vec![Value::list(
                grundy_read::read_integers(&source, self.setup.header)?.items,
            )]);
        }
        match ambiguity(text, fields, budget) {
            Some(error) => Err(error),
            None => values_in(&source, fields, budget),
        }
    }

    /// The options of a position, no two with the same result.
    pub fn moves(&self, position: &Position, budget: &Budget) -> Result<Vec<Move>> {
        Ok(match (&self.kind, &position.place) {
            (Kind::Board(board, ..), Place::Board(from)) => {
                let option = |option: grundy_games::boards::Move| Move {
                    to: option
                        .to
                        .into_iter()
                        .map(|to| Place::Board(to).into())
                        .collect(),
                    label: option.label,
                };
                board
                    .options(from, budget)?
                    .into_iter()
                    .map(option)
                    .collect()
            }
            (Kind::Graph(file), &Place::Vertex(from, _)) => {
                let mut seen = std::collections::HashSet::new();
                let targets = file
                    .graph()
                    .options(from)
                    .iter()
                    .filter(|&&to| seen.insert(to));
                targets
                    .map(|&to| Move {
                        to: vec![self.vertex(to)],
                        label: self.edge_label(from, to),
                    })
                    .collect()
            }
            _ => {
                let state = states(std::slice::from_ref(position))?.remove(0);
                let mut options =
                    Interpreter::new(self.rules(budget)?, budget).labelled_options(&state)?;
                let mut seen = std::collections::HashSet::new();
                options.retain(|option| {
                    let mut result = option.to.clone();
                    result.sort();
                    seen.insert(result)
                });
                let option = |option: grundy_lang::Move| Move {
                    to: of_states(option.to),
                    label: Message::verbatim(option.label.unwrap_or_default()),
                };
                options.into_iter().map(option).collect()
            }
        })
    }

    pub(crate) fn edge_label(&self, from: Vertex, to: Vertex) -> Message {
        match &self.kind {
            Kind::Graph(file) => file.label(from, to).map_or_else(
                || msg!("to {vertex}", vertex = file.name(to)),
                Message::verbatim,
            ),
            _ => Message::verbatim(""),
        }
    }

    /// What a `win if` or a `lose if` says of a position, if one applies. Play stops there.
    pub fn verdict(
        &self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<grundy_base::Outcome>> {
        let Place::State(state) = &position.place else {
            return Ok(None);
        };
        Interpreter::new(self.rules(budget)?, budget).verdict(state)
    }

    /// The position as lines of text, if the game has a board to draw.
    pub fn picture(&self, position: &Position) -> Result<Option<String>> {
        if let (Kind::Board(board, ..), Place::Board(position)) = (&self.kind, &position.place) {
            board.picture(position)
        } else {
            Ok(None)
        }
    }
}

/// Whether text is a string without its quotes, in which every character stands for itself.
pub(crate) fn is_bare_string(text: &str, fields: &[Field]) -> bool {
    matches!(
        fields,
        [Field {
            kind: FieldKind::String,
            ..
        }]
    ) && !text.starts_with(['"', '\'', '\u{201c}'])
}

pub(crate) fn read_values(text: &str, fields: &[Field], budget: &Budget) -> Result<Vec<Value>> {
    values_in(&Source::new("position", text), fields, budget)
}

/// The values of some expressions: a tuple's members for several fields, and numbers as one list for a list field.
fn values_in(source: &Arc<Source>, fields: &[Field], budget: &Budget) -> Result<Vec<Value>> {
    if source.text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let only = if let [only] = fields {
        Some(only.kind)
    } else {
        None
    };
    let values = exact_constants(source, budget)?;
    Ok(match (&values[..], only) {
        ([Value::Tuple(members)], None) => members.to_vec(),
        ([Value::Int(_), ..], Some(kind)) if kind != FieldKind::Natural => {
            vec![Value::list(values)]
        }
        _ => values,
    })
}

pub(crate) fn opening(rules: &Rules, values: &[Value], budget: &Budget) -> Result<Position> {
    let Some(state) = Interpreter::new(rules, budget).opening(values)? else {
        let error = Error::input(msg!(
            "{position} is not a position of this game",
            position = State(values.to_vec())
        ));
        let program = rules.program();
        let condition = program
            .start
            .as_ref()
            .and_then(|start| start.condition.as_ref())
            .or(program.condition.as_ref());
        return Err(
            match condition.filter(|_| matches!(rules.arrange_axes(values), Ok(Some(_)))) {
                Some(condition) => error.at(rules.source(), condition.expr.span),
                None => error.note(msg!("no number in a position may be negative")),
            },
        );
    };
    Ok(Position {
        place: Place::State(state),
        axes: rules.arrange_axes(values)?,
    })
}
