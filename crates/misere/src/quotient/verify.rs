//! Proves that a monoid gives the outcome of every sum, of any number of heaps. It takes nothing from the search.
//!
//! By induction on play the claim is true if the empty sum is called N, no move joins two sums that are called P, and
//! every other sum that is called N has a move to one that is called P. The last condition speaks of infinitely many
//! sums. But whether a move in one heap wins depends only on the product of all the other heaps. So it is enough to
//! know, for each product that the later heaps may have, the products of those sums of the earlier heaps that are
//! *stuck*: called N in that company, and without a winning move of their own. Heaps are admitted one at a time, each
//! in any number of copies, at a cost that is quadratic in the order.

use std::ops::Range;

use grundy_base::{Budget, Reservation, Result};
use rustc_hash::FxHashSet;

use super::automaton::powers;
use super::monoid::Monoid;
use super::unverified;
use crate::bits::Bits;
use crate::game::{Game, each_option};
use crate::meter::Meter;

pub(super) struct Verifier {
    pub monoid: Monoid,
    /// Item x holds the elements whose product with x is in the P-portion.
    partners: Vec<Bits>,
    /// Item x holds the products of the sums of admitted heaps that are stuck in the company of x.
    stuck: Vec<Bits>,
    /// Item x holds, for admitted heaps that pretend to be x, the companies in which they have a winning move.
    admitted: Vec<Vec<Bits>>,
    _memory: Reservation,
}

impl Verifier {
    /// Starts with no heaps. It checks that the empty sum is N, and that no two elements are indistinguishable.
    pub fn new(monoid: Monoid, budget: &Budget, meter: &mut Meter) -> Result<Self> {
        let order = monoid.order();
        let _memory = budget.reserve((order * (order / 2 + 128)) as u64)?;
        let (mut partners, mut stuck) = (Vec::new(), vec![Bits::empty(order); order]);
        for (element, stuck) in (0..).zip(&mut stuck) {
            meter.charge(order)?;
            partners.push(Bits::select(monoid.row(element), |product| monoid.losing[product as usize]));
            if !monoid.losing[element as usize] {
                stuck.insert(0);
            }
        }
        if monoid.losing[0] || partners.iter().collect::<FxHashSet<_>>().len() < order {
            return Err(unverified());
        }
        Ok(Self { monoid, partners, stuck, admitted: vec![Vec::new(); order], _memory })
    }

    /// Admits the heap after those whose elements are given, as the first of the `claims` that it can pretend to be.
    /// With `None` it can be none of them, and is not admitted.
    pub fn admit(
        &mut self,
        game: &dyn Game,
        elements: &[u32],
        claims: Range<u32>,
        meter: &mut Meter,
    ) -> Result<Option<u32>> {
        let order = self.monoid.order();
        let (mut seen, mut options) = (Bits::empty(order), Vec::new());
        each_option(game, elements.len() as u64, meter, |option| {
            let product = option.iter().fold(0, |product, &part| self.monoid.times(product, elements[part as usize]));
            if !seen.contains(product) {
                seen.insert(product);
                options.push(product);
            }
            Ok(())
        })?;
        if options.is_empty() {
            return Ok(claims.contains(&0).then_some(0));
        }
        meter.charge(4 * order + options.len() * order / 32)?;
        let winning = self.winning(0, &options);
        for element in claims.filter(|&element| self.partners[element as usize].is_disjoint(&winning)) {
            // A heap that wins wherever an admitted one does makes no new sum stuck.
            if self.admitted[element as usize].iter().any(|earlier| earlier.is_subset(&winning)) {
                return Ok(Some(element));
            }
            let (powers, _) = powers(order, |power| self.monoid.times(power, element));
            let frees = |&others: &u32| {
                self.stuck[self.monoid.times(others, element) as usize].is_subset(&self.winning(others, &options))
            };
            if powers.iter().all(frees) {
                self.add_copies(element, &powers, &options, meter)?;
                self.admitted[element as usize].push(winning);
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    /// The elements that, together with `company`, give a heap with these options a winning move.
    fn winning(&self, company: u32, options: &[u32]) -> Bits {
        let mut winning = Bits::empty(self.monoid.order());
        options.iter().for_each(|&option| winning.unite(&self.partners[self.monoid.times(company, option) as usize]));
        winning
    }

    /// Adds the stuck sums that hold the new heap. Doing so in place, or twice, adds only sums that are truly stuck.
    fn add_copies(&mut self, element: u32, powers: &[u32], options: &[u32], meter: &mut Meter) -> Result<()> {
        let order = self.monoid.order();
        // Item x holds the sums that stay stuck when x is their company apart from the copy that moves.
        let mut still_stuck = Vec::with_capacity(order);
        for company in 0..order as u32 {
            meter.charge(50 + options.len() * order / 64)?;
            let stuck = &self.stuck[self.monoid.times(company, element) as usize];
            still_stuck.push((stuck.clone(), self.winning(company, options)));
        }
        for &others in powers {
            let with_copies = self.monoid.row(self.monoid.times(others, element));
            for (stuck, &company) in self.stuck.iter_mut().zip(self.monoid.row(others)) {
                meter.charge(20 + order / 8)?;
                let (before, winning) = &still_stuck[company as usize];
                before.without(winning).for_each(|sum| stuck.insert(with_copies[sum as usize].into()));
            }
        }
        Ok(())
    }
}
