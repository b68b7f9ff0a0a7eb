//! The questions that users ask.

use std::sync::atomic::Ordering::Relaxed;

use grundy_base::{Budget, Error, Outcome, Result};

use crate::search::engine::Engine;
use crate::search::misere::Misere;
use crate::search::{Game, Options};

/// Solves sums of a game's positions, and remembers what it learns from one question to the next.
///
/// It keeps to its [`Budget`]: when memory is short it forgets and searches again, and fails only if the line of play
/// itself does not fit. A cycle that it meets is an error of kind `Cycle`.
pub struct Solver<G: Game>(Play<G>);

enum Play<G: Game> {
    Normal(Engine<G>),
    Misere(Engine<Misere<G>>),
}

/// A move in a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move<P> {
    /// Which position of the sum is played in, from 0.
    pub part: usize,
    /// Which of its options is taken, from 0, as [`Game::options`] lists them.
    pub option: usize,
    /// What that position becomes.
    pub to: Vec<P>,
}

/// The winning moves that were found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WinningMoves<P> {
    /// The moves, by part and then by option.
    pub moves: Vec<Move<P>>,
    /// Whether there is no other.
    pub complete: bool,
    /// The limit or the fault that ended the search early. The moves found before it do win.
    pub stopped: Option<Error>,
}

impl<G: Game> Solver<G> {
    /// A solver for normal play, where a player who cannot move loses. `game` may be a reference.
    pub fn new(game: G, budget: &Budget) -> Self {
        Self(Play::Normal(Engine::new(game, budget)))
    }

    /// A solver for misère play, where a player who cannot move wins. Sums are searched whole.
    pub fn misere(game: G, budget: &Budget) -> Self {
        Self(Play::Misere(Engine::new(Misere(game), budget)))
    }

    /// Visits every position that play can reach, so that no cycle and no fault in the rules goes unseen.
    ///
    /// That is also the faster way where values run high or there is little to prune.
    #[must_use]
    pub fn exhaustive(mut self) -> Self {
        match &mut self.0 {
            Play::Normal(engine) => engine.prunes = false,
            Play::Misere(engine) => engine.prunes = false,
        }
        self
    }

    /// The game.
    pub fn game(&self) -> &G {
        match &self.0 {
            Play::Normal(engine) => &engine.game,
            Play::Misere(engine) => &engine.game.0,
        }
    }

    /// How many times the options of a position have been searched.
    pub fn expansions(&self) -> u64 {
        match &self.0 {
            Play::Normal(engine) => engine.expansions.load(Relaxed),
            Play::Misere(engine) => engine.expansions.load(Relaxed),
        }
    }

    /// The Sprague-Grundy value of a sum. Under misère play, the mex with a position that has no move valued 1.
    pub fn value(&self, sum: &[G::Position]) -> Result<u32> {
        match &self.0 {
            Play::Normal(engine) => engine.value(sum),
            Play::Misere(engine) => engine.value(&[engine.game.position(sum)]),
        }
    }

    /// Who wins a sum. This is often far cheaper than its value.
    pub fn outcome(&self, sum: &[G::Position]) -> Result<Outcome> {
        self.has_value(sum, 0).map(Outcome::losing_if)
    }

    /// Whether a sum has this value. That is often far cheaper than to find the value.
    pub fn has_value(&self, sum: &[G::Position], value: u32) -> Result<bool> {
        match &self.0 {
            Play::Normal(engine) => engine.has_value(sum, value),
            Play::Misere(engine) => engine.has_value(&[engine.game.position(sum)], value),
        }
    }

    /// Up to `limit` moves that win a sum.
    pub fn winning_moves(&self, sum: &[G::Position], limit: usize) -> WinningMoves<G::Position> {
        let mut moves = Vec::new();
        let result = self.find_moves(sum, limit, &mut moves);
        WinningMoves {
            moves,
            complete: matches!(result, Ok(true)),
            stopped: result.err(),
        }
    }

    /// Fills `moves`, and tells whether they are all.
    fn find_moves(
        &self,
        sum: &[G::Position],
        limit: usize,
        moves: &mut Vec<Move<G::Position>>,
    ) -> Result<bool> {
        if self.outcome(sum)? == Outcome::P {
            return Ok(true);
        }
        let misere = matches!(self.0, Play::Misere(_));
        let total = if misere || sum.len() == 1 {
            None
        } else {
            Some(self.value(sum)?)
        };
        for (part, position) in sum.iter().enumerate() {
            // Under normal play the other parts count only by their value.
            let (others, wanted) = match total {
                Some(total) => (Vec::new(), total ^ self.value(&sum[part..=part])?),
                None => ([&sum[..part], &sum[part + 1..]].concat(), 0),
            };
            let mut options = Options::default();
            self.game().options(position, &mut options)?;
            for (option, to) in options.iter().enumerate() {
                if self.has_value(&[&others, to].concat(), wanted)? {
                    if moves.len() == limit {
                        return Ok(false);
                    }
                    moves.push(Move {
                        part,
                        option,
                        to: to.to_vec(),
                    });
                }
            }
        }
        Ok(true)
    }
}
