//! The three methods for one game, each keeping what it has learnt between turns.

use grundy_base::{Budget, Result};

use crate::game::Game;
use crate::genus::{tame_exponents, trim};
use crate::meter::Meter;
use crate::moves::Algebra;
use crate::quotient::{Partial, QuotientOptions};
use crate::tame::{ByKinds, Kind, Kinds};
use crate::tree::Tree;

pub(crate) struct Engines<'a> {
    pub game: &'a dyn Game,
    pub kinds: Kinds<'a>,
    pub tree: Tree<'a>,
    pub quotient: Partial<'a>,
    /// The quotient of the game together with nim heaps, against which values are measured.
    with_nim: Partial<'a>,
    budget: &'a Budget,
}

impl<'a> Engines<'a> {
    pub fn new(game: &'a dyn Game, budget: &'a Budget) -> Result<Self> {
        Ok(Self {
            game,
            kinds: Kinds::new(game, budget)?,
            tree: Tree::new(game, budget)?,
            quotient: partial(game, 0, budget)?,
            with_nim: partial(game, 4, budget)?,
            budget,
        })
    }

    /// The kind of a sum.
    pub fn kind(&mut self, sum: &[u64], meter: &mut Meter) -> Result<Kind> {
        self.kinds.extend(Some(largest(sum)), meter)?;
        Ok(ByKinds { kinds: &self.kinds.sequence, misere: true }.total(sum))
    }

    /// The exponents of a sum's genus, by the tame rule if it applies and else by search.
    pub fn exponents_by_search(&mut self, sum: &[u64], meter: &mut Meter) -> Result<Vec<u32>> {
        if let Some(exponents) = tame_exponents(self.kind(sum, meter)?) {
            return Ok(exponents);
        }
        self.tree.extend(&mut self.kinds, largest(sum), meter)?;
        self.tree.exponents(&self.tree.total(sum), meter)
    }

    /// The exponents of a sum's genus. A misère value is the size of the one nim heap whose addition makes a loss.
    pub fn exponents_by_quotient(&mut self, sum: &[u64], meter: &mut Meter) -> Result<Vec<u32>> {
        loop {
            self.with_nim.extend(Some(largest(sum)), meter)?;
            meter.charge(200)?;
            if let Some(exponents) = read_exponents(&self.with_nim, self.with_nim.total(sum)) {
                return Ok(exponents);
            }
            self.with_nim = partial(self.game, 2 * self.with_nim.nim_heaps().len() as u32, self.budget)?;
        }
    }
}

pub(crate) fn largest(sum: &[u64]) -> u64 {
    sum.iter().copied().max().unwrap_or(0)
}

fn partial<'a>(game: &'a dyn Game, nim_heaps: u32, budget: &'a Budget) -> Result<Partial<'a>> {
    Partial::new(game, nim_heaps, QuotientOptions::default().max_order, budget)
}

/// The exponents of an element, unless one is beyond the nim heaps of the quotient.
fn read_exponents(quotient: &Partial, mut element: u32) -> Option<Vec<u32>> {
    let (monoid, nim_heaps) = (quotient.monoid(), quotient.nim_heaps());
    let (mut seen, mut exponents) = (Vec::new(), Vec::new());
    // Once the elements repeat, so do the values; and by Conway's theorem those end up alternating.
    while !seen[..seen.len().saturating_sub(1)].contains(&element) {
        let value = nim_heaps.iter().position(|&heap| monoid.losing[monoid.times(element, heap) as usize])?;
        exponents.push(value as u32);
        seen.push(element);
        element = monoid.times(element, nim_heaps[2]);
    }
    trim(&mut exponents);
    Some(exponents)
}
