//! Misère quotients (Plambeck and Siegel): the sums of a game, up to being indistinguishable within that game.

mod automaton;
mod level;
mod monoid;
mod report;
mod search;
mod verify;

use grundy_base::{Budget, Error, Result, msg};

use self::monoid::Monoid;
pub(crate) use self::report::quotient_rule;
pub use self::report::{Generator, Quotient, QuotientOptions, Relation, quotient};
use self::search::Search;
use self::verify::Verifier;
use crate::game::{Game, WithNim};
use crate::meter::Meter;
use crate::moves::Algebra;
use crate::period::{Period, Sequence};

/// A partial quotient that grows heap by heap. Whatever stops it, what it holds has been verified.
pub(crate) struct Partial<'a> {
    game: WithNim<'a>,
    verifier: Verifier,
    pub pretending: Sequence<u32>,
    search: Search,
    budget: &'a Budget,
}

impl<'a> Partial<'a> {
    /// The quotient of no heaps. The nim heaps `0..nim_heaps` will be taken into it before the game's own.
    pub fn new(game: &'a dyn Game, nim_heaps: u32, max_order: usize, budget: &'a Budget) -> Result<Self> {
        Ok(Self {
            game: WithNim { game, nim_heaps: nim_heaps.into() },
            verifier: Verifier::new(Monoid::trivial(budget)?, budget, &mut Meter::new(budget))?,
            pretending: Sequence::new(nim_heaps as usize, game.takes(), budget)?,
            search: Search::new(max_order.min(Monoid::MAX_ORDER), budget)?,
            budget,
        })
    }

    pub fn monoid(&self) -> &Monoid {
        &self.verifier.monoid
    }

    /// The elements of the nim heaps that were taken in.
    pub fn nim_heaps(&self) -> &[u32] {
        &self.pretending.values[..self.game.nim_heaps as usize]
    }

    /// Goes on up to the heap `last`, or until the periodicity theorem closes the quotient.
    pub fn extend(&mut self, last: Option<u64>, meter: &mut Meter) -> Result<()> {
        while !self.pretending.covers(last) {
            meter.reach(self.pretending.computed().len() as u64, last);
            self.pretending.make_room()?;
            let any = 0..self.monoid().order() as u32;
            match self.verifier.admit(&self.game, &self.pretending.values, any, meter)? {
                Some(element) => self.pretending.push(element),
                None => self.grow(meter)?,
            }
        }
        Ok(())
    }

    /// Searches for the quotient with one more heap, and verifies it from the first heap.
    fn grow(&mut self, meter: &mut Meter) -> Result<()> {
        let candidate = self.search.run(&self.game, self.pretending.values.len() as u64, meter)?;
        let (monoid, elements) = Monoid::new(&candidate, self.budget, meter)?;
        let mut verifier = Verifier::new(monoid, self.budget, meter)?;
        for (heap, &element) in elements.iter().enumerate() {
            if verifier.admit(&self.game, &elements[..heap], element..element + 1, meter)?.is_none() {
                return Err(unverified());
            }
        }
        self.verifier = verifier;
        self.pretending.values = elements;
        Ok(())
    }
}

impl Algebra for Partial<'_> {
    type Element = u32;

    fn zero(&self) -> u32 {
        0
    }

    fn add(&self, a: &u32, b: &u32) -> u32 {
        self.monoid().times(*a, *b)
    }

    fn element(&self, position: u64) -> u32 {
        self.pretending.at(position)
    }

    fn is_losing(&mut self, sum: &u32, _: &mut Meter) -> Result<bool> {
        Ok(self.monoid().losing[*sum as usize])
    }

    fn period(&self) -> Option<Period> {
        self.pretending.period()
    }
}

fn unverified() -> Error {
    Error::unreached(msg!("the quotient that was found failed its verification"))
        .help(msg!("this is a bug in Grundy; please report it with the game"))
}
