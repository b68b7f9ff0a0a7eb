//! The one interface to every game here.

use std::fmt;
use std::ops::RangeInclusive;

use grundy_base::{Basis, Budget, Error, Message, Outcome, Result};
use serde::Serialize;

/// A game with its params set.
pub trait Board: Send + Sync {
    /// What was decided while its params were read. Show these to the user.
    fn notices(&self) -> &[Message];

    /// The same game in the rule language, with these params as its defaults and the same axes.
    fn twin(&self) -> String;

    /// Reads a position. The empty word is the opening of a game without axes.
    fn position(&self, word: &str) -> Result<Position>;

    /// The openings within a range for each axis, the last axis fastest. Missing ranges get defaults.
    fn openings(&self, ranges: &[Option<RangeInclusive<u32>>]) -> Result<Vec<Position>>;

    /// The position as lines of text, if the game has a board to draw.
    fn picture(&self, position: &Position) -> Result<Option<String>>;

    /// Every move of a position, as part 0.
    fn options(&self, position: &Position, budget: &Budget) -> Result<Vec<Move>>;

    /// Solves a sum. It fails only if not even the outcome is found; see [`Solution::stopped`].
    fn solve(&self, sum: &[Position], query: Query, budget: &Budget) -> Result<Solution>;

    /// Solves each position alone, as far as the budget goes.
    fn table(&self, positions: &[Position], misere: bool, budget: &Budget) -> Table;
}

/// A position, as the word that [`Board::position`] reads back. Equal positions have equal words.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Position(pub(crate) String);

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What to find out about a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// Whether a player who cannot move wins.
    pub misere: bool,
    /// How many winning moves to list. With 0, none is looked for.
    pub max_moves: usize,
}

/// Normal play, and up to 100 moves.
impl Default for Query {
    fn default() -> Self {
        Self {
            misere: false,
            max_moves: 100,
        }
    }
}

/// A move in a sum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// Which position of the sum is played in, from 0.
    pub part: usize,
    /// What it becomes. A board stays one position, even when it falls apart.
    pub to: Vec<Position>,
    /// The move in words. Rows and columns count from 1.
    pub label: Message,
    /// The board with the move marked on it, if the game has a board to draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

/// The solution of a sum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins.
    pub outcome: Outcome,
    /// The value, unless it was out of reach.
    pub value: Option<u32>,
    /// Always [`Basis::Computed`].
    pub basis: Basis,
    /// Moves that win.
    pub winning_moves: Vec<Move>,
    /// Whether there is no other.
    pub winning_moves_complete: bool,
    /// Why the value was not looked for any longer, where that is no failure.
    #[serde(skip)]
    pub note: Option<Message>,
    /// The limit that stopped the search for the value or the moves. All that is given here holds nonetheless.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

/// Solved positions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Table {
    /// The first of the positions that were asked for; all of them, unless the work was stopped.
    pub entries: Vec<TableEntry>,
    /// The limit that stopped the work.
    pub stopped: Option<Error>,
}

/// One solved position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TableEntry {
    /// The position.
    pub position: Position,
    /// Who wins.
    pub outcome: Outcome,
    /// The value, unless it was out of reach.
    pub value: Option<u32>,
}
