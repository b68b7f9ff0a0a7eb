//! What finds the values of a board's positions: a formula, or a search on smaller forms of them.

use grundy_base::{Budget, Result};

use crate::search::{Engine, Game, Misere};

/// Finds the values of sums of positions `P`.
pub trait Judge<P> {
    fn value(&self, sum: &[P]) -> Result<u32>;

    /// Whether the value is this one, which may be far cheaper to find.
    fn has_value(&self, sum: &[P], value: u32) -> Result<bool> {
        Ok(self.value(sum)? == value)
    }
}

/// A judge of the positions one at a time, whose values add.
pub(crate) struct Formula<F>(pub F);

impl<P, F: Fn(&P) -> u32> Judge<P> for Formula<F> {
    fn value(&self, sum: &[P]) -> Result<u32> {
        Ok(sum.iter().fold(0, |xor, position| xor ^ self.0(position)))
    }
}

/// A judge that searches `game` under either convention. `lower` turns a board's position into a sum of the game's.
pub(crate) fn searcher<'a, P, G: Game + 'a>(
    game: G,
    misere: bool,
    budget: &Budget,
    lower: impl Fn(&G, &P) -> Vec<G::Position> + 'a,
) -> Box<dyn Judge<P> + 'a> {
    if misere {
        return misere_searcher(game, budget, lower);
    }
    Box::new(Searcher {
        engine: Engine::new(game, budget),
        lower: move |game: &G, sum: &[P]| sum.iter().flat_map(|part| lower(game, part)).collect(),
    })
}

/// The same for misère play alone. It spares compiling the normal-play search of a game that has a formula.
pub(crate) fn misere_searcher<'a, P, G: Game + 'a>(
    game: G,
    budget: &Budget,
    lower: impl Fn(&G, &P) -> Vec<G::Position> + 'a,
) -> Box<dyn Judge<P> + 'a> {
    Box::new(Searcher {
        engine: Engine::new(Misere(game), budget),
        lower: move |game: &Misere<G>, sum: &[P]| {
            let parts: Vec<_> = sum.iter().flat_map(|part| lower(&game.0, part)).collect();
            vec![game.position(&parts)]
        },
    })
}

struct Searcher<G: Game, F> {
    engine: Engine<G>,
    lower: F,
}

impl<P, G: Game, F: Fn(&G, &[P]) -> Vec<G::Position>> Judge<P> for Searcher<G, F> {
    fn value(&self, sum: &[P]) -> Result<u32> {
        self.engine.value(&(self.lower)(&self.engine.game, sum))
    }

    fn has_value(&self, sum: &[P], value: u32) -> Result<bool> {
        self.engine
            .has_value(&(self.lower)(&self.engine.game, sum), value)
    }
}

/// A [`Game::difficulty`] that doubles every `doubling` units of `size`, so that a sum is as hard as its hardest part.
pub(crate) fn exponential(size: u32, doubling: u32) -> u64 {
    match size / doubling {
        doublings @ ..48 => u64::from(doubling + size % doubling) << doublings,
        _ => (1 << 60) + (u64::from(size) << 38).min(1 << 62),
    }
}
