//! A board is a game, with how its positions are read, named and drawn, and what theory says of them.

use std::ops::RangeInclusive;

use grundy_base::{Budget, Message, Result};

use crate::boards::judge::Judge;
use crate::search::{Game, Options};

/// A move, as two numbers whose meaning is up to the game.
pub type Step = [u32; 2];

/// The cells of a table, made as they are needed. `None` is a size that the game does not have.
pub type Openings<'a, P> = Box<dyn DoubleEndedIterator<Item = Option<P>> + 'a>;

/// A [`Game`] whose positions keep every cell and vertex where the user put it, so that moves can be named and drawn.
pub trait Board: Game + Send {
    /// The same game in the rule language, with these params as its defaults and the same axes.
    fn twin(&self) -> String;

    /// Reads a position. The empty word is the opening of a game without axes.
    fn parse(&self, word: &str) -> Result<Self::Position>;

    /// The word that [`parse`](Self::parse) reads back. Equal positions, and no others, have equal words.
    fn word(&self, position: &Self::Position) -> String;

    /// The openings within a range for each axis, the last axis fastest. Missing ranges get defaults.
    fn openings(
        &self,
        _ranges: &[Option<RangeInclusive<u32>>],
    ) -> Result<Openings<'_, Self::Position>> {
        Ok(Box::new(std::iter::once(Some(self.parse("")?))))
    }

    /// The moves of a position, in the order of its options.
    fn steps(&self, position: &Self::Position) -> Vec<Step>;

    /// What a move leaves. A board stays one position, even when it falls apart.
    fn play(&self, position: &Self::Position, step: Step) -> Self::Position;

    /// A move in words. Rows and columns count from 1.
    fn label(&self, step: Step) -> Message;

    /// The position as lines of text, with a move marked on it, if there is a board to draw.
    fn picture(&self, _position: &Self::Position, _step: Option<Step>) -> Option<String> {
        None
    }

    /// What a theorem says about the moves to a normal-play `value`.
    fn steps_to(&self, position: &Self::Position, _value: u32, _budget: &Budget) -> Result<Hint> {
        Ok(Hint::unsure(self.steps(position)))
    }

    /// Does at once any work that the positions of a table can share, given the last and largest.
    fn prepare(&self, _last: &Self::Position, _misere: bool, _budget: &Budget) {}

    /// A judge of `sum` and of all that can follow it. Under normal play `sum` is one position.
    fn judge<'a>(
        &'a self,
        sum: &[Self::Position],
        play: Play,
        budget: &Budget,
    ) -> Result<Box<dyn Judge<Self::Position> + 'a>>;
}

/// [`Game::options`] for any board.
pub(crate) fn options_by_steps<B: Board>(
    board: &B,
    position: &B::Position,
    options: &mut Options<B::Position>,
) -> Result<()> {
    for step in board.steps(position) {
        options.push(board.play(position, step));
    }
    Ok(())
}

/// What a judge is asked for.
#[derive(Clone, Copy)]
pub struct Play {
    pub misere: bool,
    /// Whether the outcome and the winning moves are known already. The judge may then give up, as `Unreached`.
    pub optional: bool,
}

/// Moves to a value. Those in neither list do not reach it.
#[derive(Default)]
pub struct Hint {
    pub sure: Vec<Step>,
    pub unsure: Vec<Step>,
    /// Whether one of the unsure moves is known to reach it, though not which.
    pub exists: bool,
}

impl Hint {
    pub fn unsure(unsure: Vec<Step>) -> Self {
        Self {
            unsure,
            ..Self::default()
        }
    }

    /// `steps`, of which `sure` is known to reach the value.
    pub fn with_sure(mut steps: Vec<Step>, sure: Option<Step>) -> Self {
        steps.retain(|&step| Some(step) != sure);
        Self {
            sure: sure.into_iter().collect(),
            ..Self::unsure(steps)
        }
    }
}
