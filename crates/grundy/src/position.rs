//! A position of any kind of game, and a move.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_base::{Error, Message, Result, msg};
use grundy_lang::{State, Value};
use serde::{Serialize, Serializer};

/// A position of one [`Game`](crate::Game). It prints in a form that [`Game::state`](crate::Game::state) reads back.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) place: Place,
    /// For an opening position of rules, the values of the axes, which is what formulas are about.
    pub(crate) axes: Option<Vec<Value>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    State(State),
    Named(Named),
}

/// A position of a game that is not stated in rules. Within one game, the name tells it from all others.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    name: String,
    /// The position as its kind of game keeps it.
    data: Arc<dyn Any + Send + Sync>,
}

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Named {}

impl Hash for Named {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Position {
    pub(crate) fn named(name: String, data: impl Any + Send + Sync) -> Self {
        let data = Arc::new(data);
        Self {
            place: Place::Named(Named { name, data }),
            axes: None,
        }
    }

    /// What it was [made](Self::named) from, unless it belongs to another kind of game.
    pub(crate) fn data<T: Any>(&self) -> Result<&T> {
        match &self.place {
            Place::Named(named) => named.data.downcast_ref().ok_or_else(foreign),
            Place::State(_) => Err(foreign()),
        }
    }

    /// The state, unless it belongs to another kind of game.
    pub(crate) fn state(&self) -> Result<&State> {
        match &self.place {
            Place::State(state) => Ok(state),
            Place::Named(_) => Err(foreign()),
        }
    }
}

fn foreign() -> Error {
    Error::input(msg!("this position belongs to another game"))
}

impl From<State> for Position {
    fn from(state: State) -> Self {
        Self {
            place: Place::State(state),
            axes: None,
        }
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
            Place::Named(named) => named.name.fmt(f),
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
    states.into_iter().map(Position::from).collect()
}
