//! Misère quotients (Plambeck and Siegel): the sums of a game, up to being indistinguishable within that game.

mod automaton;
mod level;
mod monoid;
mod report;
mod search;
mod verify;

use grundy_base::{Budget, Error, Meter, Result, msg};

use self::automaton::powers;
use self::monoid::Monoid;
pub(crate) use self::report::quotient_rule;
pub use self::report::{Generator, Quotient, QuotientOptions, Relation, quotient};
use self::search::Search;
use self::verify::Verifier;
use crate::misere::genus::trim;
use crate::misere::moves::Algebra;
use crate::misere::numbered::Numbered;
use crate::misere::race::meter;
use crate::misere::sequence::Sequence;
use crate::period::Period;

const HEAP_OF_TWO: usize = 2;

/// What a quotient tells about a sum.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    /// Its outcome. This is the misère quotient proper.
    Outcomes,
    /// Its misère values below `cap`, beside any number of nim heaps of two.
    Genera { cap: u32 },
}

/// A partial quotient that grows heap by heap. Whatever stops it, what it holds has been verified.
pub(crate) struct Partial<'a> {
    game: Numbered<'a>,
    /// Misère values from this one up are not told apart.
    pub cap: u32,
    verifier: Verifier,
    pub pretending: Sequence<u32>,
    search: Search,
    budget: &'a Budget,
}

impl<'a> Partial<'a> {
    /// The quotient of no heaps.
    pub fn new(
        game: &'a Numbered<'a>,
        detail: Detail,
        max_order: usize,
        budget: &'a Budget,
    ) -> Result<Self> {
        let (nim_heaps, cap) = match detail {
            Detail::Outcomes => (0, 1),
            Detail::Genera { cap } => (HEAP_OF_TWO + 1, cap),
        };
        Ok(Self {
            game: game.after_nim_heaps(nim_heaps as u64),
            cap,
            verifier: Verifier::new(Monoid::trivial(budget)?, cap, budget, &meter(budget))?,
            pretending: Sequence::new(nim_heaps, game.takes.clone(), budget)?,
            search: Search::new(max_order.min(Monoid::MAX_ORDER), budget)?,
            budget,
        })
    }

    pub fn monoid(&self) -> &Monoid {
        &self.verifier.monoid
    }

    /// The exponents of an element's genus, unless one reaches the cap. It needs [`Detail::Genera`].
    pub fn exponents(&self, element: u32) -> Option<Vec<u32>> {
        let (monoid, two) = (self.monoid(), self.pretending.values[HEAP_OF_TWO]);
        let (powers, _) = powers(monoid.order(), |power| monoid.times(power, two));
        // The values repeat as the powers do, and by Conway's theorem they alternate once they repeat.
        let mut exponents: Vec<u32> = powers
            .iter()
            .map(|&twos| monoid.values[monoid.times(element, twos) as usize])
            .collect();
        trim(&mut exponents);
        if exponents.iter().all(|&value| value < self.cap) {
            Some(exponents)
        } else {
            None
        }
    }

    /// Goes on up to the heap `last`, or until the periodicity theorem closes the quotient.
    pub fn extend(&mut self, last: Option<u64>, meter: &Meter) -> Result<()> {
        while !self.pretending.covers(last) {
            meter.reach(self.pretending.computed().len() as u64, last);
            self.pretending.make_room()?;
            let any = 0..self.monoid().order() as u32;
            match self
                .verifier
                .admit(&self.game, &self.pretending.values, any, meter)?
            {
                Some(element) => self.pretending.push(element),
                None => self.grow(meter)?,
            }
        }
        Ok(())
    }

    /// Searches for the quotient with one more heap, and verifies it from the first heap.
    fn grow(&mut self, meter: &Meter) -> Result<()> {
        let candidate = self.search.run(
            &self.game,
            self.pretending.values.len() as u64,
            self.cap,
            meter,
        )?;
        let (monoid, elements) = Monoid::new(&candidate, self.budget, meter)?;
        let mut verifier = Verifier::new(monoid, self.cap, self.budget, meter)?;
        for (heap, &element) in elements.iter().enumerate() {
            if verifier
                .admit(&self.game, &elements[..heap], element..element + 1, meter)?
                .is_none()
            {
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

    fn is_losing(&mut self, sum: &u32, _: &Meter) -> Result<bool> {
        Ok(self.monoid().values[*sum as usize] == 0)
    }

    fn period(&self) -> Option<Period> {
        self.pretending.period()
    }
}

fn unverified() -> Error {
    Error::unreached(msg!("the quotient that was found failed its verification")).help(msg!(
        "this is a bug in Grundy; please report it with the game"
    ))
}
