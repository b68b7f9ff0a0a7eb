//! How a game is handed to this crate.

use grundy_base::{Error, Result, msg};

use crate::misere::meter::Meter;

/// Is shown one option. Its error stops the listing, and must be passed on.
pub type Visit<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

/// An impartial game whose positions are numbered 0, 1, 2, ... so that every move leads to lower numbers.
///
/// For a heap game the number is the size of the heap.
pub trait Game {
    /// Calls `visit` with each option of `position`. An option is a sum of lower positions, and may be empty.
    fn options(&self, position: u64, visit: &mut Visit) -> Result<()>;

    /// How many positions there are, or `None` if they go on for ever.
    fn count(&self) -> Option<u64> {
        None
    }

    /// Every rule of a finite take-and-break game, which lets the periodicity theorem be used.
    ///
    /// Proofs rest on this. Return `Some` only if, for **every** n, the options of position n are exactly the ways of
    /// writing n - `take` as a sum of `parts` positive heaps, for some rule of the list. A rule that repeats without
    /// end, a split that must be equal or unequal, or any other guard, means `None`.
    fn takes(&self) -> Option<Vec<Take>> {
        None
    }

    /// How a position is written in sentences.
    fn name(&self, position: u64) -> String {
        position.to_string()
    }
}

/// A rule of a take-and-break game: remove `take` counters, and leave the rest as `parts` non-empty heaps of any sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take {
    /// How many counters go. It may be 0 only with two parts or more.
    pub take: u64,
    /// How many heaps stay. With 0 the rule removes a whole heap of `take` counters.
    pub parts: u8,
}

/// A game given in full: item i lists the options of position i.
impl Game for Vec<Vec<Vec<u64>>> {
    fn options(&self, position: u64, visit: &mut Visit) -> Result<()> {
        require(self, position)?;
        self[position as usize]
            .iter()
            .try_for_each(|option| visit(option))
    }

    fn count(&self) -> Option<u64> {
        Some(self.len() as u64)
    }
}

/// Fails unless the game has this position.
pub(crate) fn require(game: &dyn Game, position: u64) -> Result<()> {
    match game.count() {
        Some(count) if position >= count => Err(Error::input(msg!(
            "there is no position {position} in a game of {count} positions",
            position,
            count
        ))),
        _ => Ok(()),
    }
}

/// The last position of the range `0..=up_to`, where no bound means the whole game.
pub(crate) fn last_position(game: &dyn Game, up_to: Option<u64>) -> Result<Option<u64>> {
    require(game, up_to.unwrap_or(0))?;
    Ok(up_to.or(game.count().map(|count| count - 1)))
}

/// Visits the options of a position, checks that they are lower, and charges for them.
pub(crate) fn each_option(
    game: &dyn Game,
    position: u64,
    meter: &mut Meter,
    mut visit: impl FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    meter.charge(10)?;
    game.options(position, &mut |option| {
        if let Some(&part) = option.iter().find(|&&part| part >= position) {
            let (from, to) = (game.name(position), game.name(part));
            return Err(Error::input(msg!(
                "the move from {from} to {to} does not lead to an earlier position",
                from,
                to
            )));
        }
        visit(option)?;
        meter.charge(8)
    })
}

/// The options of a position, for work that cannot be done inside a callback.
pub(crate) fn list_options(
    game: &dyn Game,
    position: u64,
    meter: &mut Meter,
) -> Result<Vec<Vec<u64>>> {
    let (mut options, mut memory, mut bytes) = (Vec::new(), meter.budget().reserve(0)?, 0);
    each_option(game, position, meter, |option| {
        options.push(option.to_vec());
        bytes += 64 + 8 * option.len() as u64;
        memory.resize(bytes)
    })?;
    meter.charge(40 * options.len())?;
    Ok(options)
}

/// A game with the nim heaps `0..nim_heaps` numbered before its own positions.
#[derive(Clone, Copy)]
pub(crate) struct WithNim<'a> {
    pub game: &'a dyn Game,
    pub nim_heaps: u64,
}

impl Game for WithNim<'_> {
    fn options(&self, position: u64, visit: &mut Visit) -> Result<()> {
        let Some(own) = position.checked_sub(self.nim_heaps) else {
            return (0..position).try_for_each(|smaller| visit(&[smaller]));
        };
        if self.nim_heaps == 0 {
            return self.game.options(own, visit);
        }
        let mut shifted = Vec::new();
        self.game.options(own, &mut |option| {
            shifted.clear();
            shifted.extend(
                option
                    .iter()
                    .map(|part| part.saturating_add(self.nim_heaps)),
            );
            visit(&shifted)
        })
    }

    fn name(&self, position: u64) -> String {
        position
            .checked_sub(self.nim_heaps)
            .map_or_else(|| format!("*{position}"), |own| self.game.name(own))
    }
}
