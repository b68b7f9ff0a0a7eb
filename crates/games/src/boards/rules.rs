//! What each game supplies, from which [`crate::boards::Board`] is made.
//!
//! A game's own positions keep every cell and vertex where the user put it, so that moves can be named and drawn. Its
//! judge is free to work on smaller forms.

use std::ops::RangeInclusive;

use grundy_base::{Budget, Message, Result};

use crate::search::{Game, Solver};

/// A move, as two numbers whose meaning is up to the game.
pub(crate) type Step = [u32; 2];

pub(crate) trait Rules: Send + Sync {
    type Position: Clone;

    fn notices(&self) -> &[Message] {
        &[]
    }

    fn twin(&self) -> String;

    fn parse(&self, word: &str) -> Result<Self::Position>;

    fn word(&self, position: &Self::Position) -> String;

    /// The words of the openings.
    fn openings(&self, _ranges: &[Option<RangeInclusive<u32>>]) -> Result<Vec<String>> {
        Ok(vec![String::new()])
    }

    fn steps(&self, position: &Self::Position) -> Vec<Step>;

    fn play(&self, position: &Self::Position, step: Step) -> Self::Position;

    fn label(&self, step: Step) -> Message;

    /// The board, with a move marked on it.
    fn picture(&self, position: &Self::Position, step: Option<Step>) -> Option<String>;

    /// What a theorem says about the moves to a normal-play `value`.
    fn steps_to(&self, position: &Self::Position, _value: u32, _budget: &Budget) -> Result<Hint> {
        Ok(Hint::unsure(self.steps(position)))
    }

    /// Does at once any work that the positions of a table can share.
    fn prepare(&self, _positions: &[Self::Position], _misere: bool, _budget: &Budget) {}

    /// A judge of `sum` and of all that can follow it. Under normal play `sum` is one position.
    ///
    /// Where the value is `optional`, the judge may give up with an error of kind `Unreached`.
    fn judge<'a>(
        &'a self,
        sum: &[Self::Position],
        play: Play,
        budget: &Budget,
    ) -> Result<Box<dyn Judge<Self::Position> + 'a>>;
}

#[derive(Clone, Copy)]
pub(crate) struct Play {
    pub misere: bool,
    /// Whether the outcome and the winning moves are known already.
    pub optional: bool,
}

/// Moves to a value. Those in neither list do not reach it.
#[derive(Default)]
pub(crate) struct Hint {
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
            sure: Vec::from_iter(sure),
            ..Self::unsure(steps)
        }
    }
}

pub(crate) trait Judge<P> {
    fn value(&self, sum: &[P]) -> Result<u32>;

    fn has_value(&self, sum: &[P], value: u32) -> Result<bool> {
        Ok(self.value(sum)? == value)
    }
}

/// A judge of the positions one at a time, for normal play.
pub(crate) struct Formula<F>(pub F);

impl<P, F: Fn(&P) -> Result<u32>> Judge<P> for Formula<F> {
    fn value(&self, sum: &[P]) -> Result<u32> {
        sum.iter()
            .try_fold(0, |xor, position| Ok(xor ^ self.0(position)?))
    }
}

/// A judge that searches `game`, into whose positions `lower` turns the user's.
pub(crate) fn searcher<'a, P, G: Game + 'a>(
    game: G,
    misere: bool,
    budget: &Budget,
    lower: impl Fn(&G, &P) -> Vec<G::Position> + 'a,
) -> Box<dyn Judge<P> + 'a> {
    let solver = if misere {
        Solver::misere(game, budget)
    } else {
        Solver::new(game, budget)
    };
    Box::new(Searcher { solver, lower })
}

struct Searcher<G: Game, F> {
    solver: Solver<G>,
    lower: F,
}

impl<G: Game, F> Searcher<G, F> {
    fn lowered<P>(&self, sum: &[P]) -> Vec<G::Position>
    where
        F: Fn(&G, &P) -> Vec<G::Position>,
    {
        sum.iter()
            .flat_map(|position| (self.lower)(self.solver.game(), position))
            .collect()
    }
}

impl<P, G: Game, F: Fn(&G, &P) -> Vec<G::Position>> Judge<P> for Searcher<G, F> {
    fn value(&self, sum: &[P]) -> Result<u32> {
        self.solver.value(&self.lowered(sum))
    }

    fn has_value(&self, sum: &[P], value: u32) -> Result<bool> {
        self.solver.has_value(&self.lowered(sum), value)
    }
}

/// A [`Game::difficulty`] that doubles every `doubling` units of `size`, so that a sum is as hard as its hardest part.
pub(crate) fn exponential(size: u32, doubling: u32) -> u64 {
    match size / doubling {
        doublings @ ..48 => u64::from(doubling + size % doubling) << doublings,
        _ => (1 << 60) + (u64::from(size) << 38).min(1 << 62),
    }
}
