//! The games that misère theory works on: those whose positions are numbers.

use grundy_base::{Error, Message, Meter, Result, msg};

use crate::heaps::Code;
use crate::search::{Game, Options};

/// A [`Game`] whose positions are 0, 1, 2, ..., so that every move leads to lower numbers.
///
/// For a heap game the number is the size of the heap.
#[derive(Clone)]
pub struct Numbered<'a> {
    game: &'a dyn Game<Position = u64>,
    /// How many positions there are, or `None` if they may go on for ever.
    pub(crate) count: Option<u64>,
    /// Every rule of a finite take-and-break game, which lets the periodicity theorem be used.
    ///
    /// Proofs rest on this. For **every** n, the options of position n must be exactly the ways of writing n - `take`
    /// as a sum of `parts` positive heaps, for some rule of the list.
    pub(crate) takes: Option<Vec<Take>>,
    /// How many nim heaps, from 0, are numbered before the game's own positions.
    nim_heaps: u64,
}

/// A rule of a take-and-break game: remove `take` counters, and leave the rest as `parts` non-empty heaps of any sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Take {
    pub take: u64,
    /// With 0 the rule removes a whole heap of `take` counters.
    pub parts: u8,
}

impl<'a> From<&'a Code> for Numbered<'a> {
    fn from(code: &'a Code) -> Self {
        let mut game = Self::new(code, None);
        // The theorem does not cover a digit that repeats without end, or a split that must be equal or unequal.
        if let Some(most) = code.most_heaps()
            && code.is_finite()
            && !code.is_restricted()
        {
            let rules = code.digits().flat_map(|(take, digit)| {
                (0..=most as u8)
                    .filter(move |&parts| digit.allows(parts.into()))
                    .map(move |parts| Take { take, parts })
            });
            game.takes = Some(rules.collect());
        }
        game
    }
}

impl<'a> Numbered<'a> {
    /// A game of `count` positions. With `None` nothing is claimed beyond the positions that are asked about.
    pub fn new(game: &'a dyn Game<Position = u64>, count: Option<u64>) -> Self {
        Self {
            game,
            count,
            takes: None,
            nim_heaps: 0,
        }
    }

    /// The same game, with the nim heaps `0..nim_heaps` numbered before its own positions.
    pub(crate) fn after_nim_heaps(&self, nim_heaps: u64) -> Self {
        Self {
            nim_heaps,
            ..Self::new(self.game, None)
        }
    }

    /// How a position is written in sentences.
    pub fn name(&self, position: u64) -> String {
        match position.checked_sub(self.nim_heaps) {
            Some(own) => self.game.describe(&own),
            None => format!("*{position}"),
        }
    }

    /// How a sum is written in sentences.
    pub(crate) fn name_of_sum(&self, sum: &[u64]) -> Message {
        if sum.is_empty() {
            return msg!("nothing");
        }
        let parts: Vec<String> = sum.iter().map(|&part| self.name(part)).collect();
        Message::verbatim(parts.join(" + "))
    }

    /// Fails unless the game has this position.
    pub(crate) fn require(&self, position: u64) -> Result<()> {
        match self.count {
            Some(count) if position >= count => Err(Error::input(msg!(
                "there is no position {position} in a game of {count} positions",
                position,
                count
            ))),
            _ => Ok(()),
        }
    }

    /// The last position of the range `0..=up_to`, where no bound means the whole game.
    pub(crate) fn last_position(&self, up_to: Option<u64>) -> Result<Option<u64>> {
        self.require(up_to.unwrap_or(0))?;
        Ok(up_to.or(self.count.map(|count| count - 1)))
    }

    /// The options of a position, checked to be lower and charged for.
    pub(crate) fn options(&self, position: u64, meter: &Meter) -> Result<Options<u64>> {
        let mut options = Options::default();
        match position.checked_sub(self.nim_heaps) {
            Some(own) => {
                self.game.options(&own, &mut options)?;
                for part in &mut options.parts {
                    *part = part.saturating_add(self.nim_heaps);
                }
            }
            None => (0..position).for_each(|smaller| options.push(smaller)),
        }
        if let Some(&part) = options.parts.iter().find(|&&part| part >= position) {
            let (from, to) = (self.name(position), self.name(part));
            return Err(Error::input(msg!(
                "the move from {from} to {to} does not lead to an earlier position",
                from,
                to
            )));
        }
        // Positions are taken in order and their lists grow slowly, so room for twice this list is room for the next.
        let bytes = size_of_val(&*options.parts) + size_of_val(&*options.lengths);
        drop(meter.budget().reserve(2 * bytes as u64)?);
        meter.spend(10 + 8 * options.lengths.len() as u64)?;
        Ok(options)
    }
}
