//! The one answer that every solver gives about a position.

use serde::Serialize;

use crate::{Basis, Error, Int, Message, Outcome};

/// Who wins a sum of positions `P`, and how.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution<P> {
    /// Who wins.
    pub outcome: Outcome,
    /// The value, if it is known and finite.
    pub value: Option<Int>,
    /// What all this rests on.
    pub basis: Basis,
    /// Moves that win.
    pub winning_moves: Vec<WinningMove<P>>,
    /// Whether there is no other.
    pub winning_moves_complete: bool,
    /// In a game with cycles, how long play lasts when the winner hurries and the loser delays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves_to_end: Option<u32>,
    /// The formula or the rule that was used, and anything else worth saying.
    pub notes: Vec<Message>,
    /// Which engine did the work, and why.
    #[serde(skip)]
    pub engine: Message,
    /// The limit that cut the search for the value or the moves short. What is here holds nonetheless.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

/// A move that wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WinningMove<P> {
    /// Which position of the sum is played in, from 0.
    pub part: usize,
    /// What that position becomes.
    pub to: Vec<P>,
    /// What the move is called.
    pub label: Message,
    /// The board with the move marked on it, if the game has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

impl<P> WinningMove<P> {
    /// A move without a picture.
    pub fn new(part: usize, to: Vec<P>, label: Message) -> Self {
        Self {
            part,
            to,
            label,
            picture: None,
        }
    }

    /// The same move, with another type of position.
    pub fn map<Q>(self, convert: impl FnMut(P) -> Q) -> WinningMove<Q> {
        let Self {
            part,
            to,
            label,
            picture,
        } = self;
        WinningMove {
            part,
            to: to.into_iter().map(convert).collect(),
            label,
            picture,
        }
    }
}

impl<P> Solution<P> {
    /// A solution with no winning move listed yet.
    pub fn new(
        outcome: Outcome,
        value: Option<impl Into<Int>>,
        basis: Basis,
        engine: Message,
    ) -> Self {
        Self {
            outcome,
            value: value.map(Into::into),
            basis,
            winning_moves: Vec::new(),
            winning_moves_complete: outcome != Outcome::N,
            moves_to_end: None,
            notes: Vec::new(),
            engine,
            stopped: None,
        }
    }

    /// The same solution, with another type of position.
    pub fn map<Q>(self, mut convert: impl FnMut(P) -> Q) -> Solution<Q> {
        Solution {
            outcome: self.outcome,
            value: self.value,
            basis: self.basis,
            winning_moves: self
                .winning_moves
                .into_iter()
                .map(|won| won.map(&mut convert))
                .collect(),
            winning_moves_complete: self.winning_moves_complete,
            moves_to_end: self.moves_to_end,
            notes: self.notes,
            engine: self.engine,
            stopped: self.stopped,
        }
    }
}
