//! Proves that a monoid gives the outcome of every sum, of any number of heaps. It takes nothing from the search.
//!
//! By induction on play the claim is true if the empty sum is called N, no move joins two sums that are called P, and
//! every other sum that is called N has a move to one that is called P. The last condition speaks of infinitely many
//! sums. But whether a move in one heap wins depends only on the product of all the other heaps. So it is enough to
//! know, for each product that the later heaps may have, the products of those sums of the earlier heaps that are
//! *stuck*: called N in that company, and without a winning move of their own. Heaps are admitted one at a time, each
//! in any number of copies, at a cost that is quadratic in the order.
//!
//! Misère values are proved in the same way, one value v at a time: no move keeps v, and every sum of a greater value
//! has a move to v. Outcomes are the case v = 0.

use std::ops::Range;

use grundy_base::{Budget, Meter, Reservation, Result};
use rustc_hash::FxHashSet;

use super::automaton::powers;
use super::monoid::Monoid;
use super::unverified;
use crate::misere::bits::Bits;
use crate::misere::numbered::Numbered;

pub(super) struct Verifier {
    pub monoid: Monoid,
    /// One for each value below the cap.
    targets: Vec<Target>,
    /// Item x has, for admitted heaps that pretend to be x, the companies in which they can move to each value.
    admitted: Vec<Vec<Vec<Bits>>>,
    memory: Reservation,
    bytes: usize,
}

impl Verifier {
    /// Starts with no heaps. It checks the value of the empty sum, and that no two elements are indistinguishable.
    pub fn new(monoid: Monoid, cap: u32, budget: &Budget, meter: &Meter) -> Result<Self> {
        let order = monoid.order();
        let bytes = (cap as usize + 1) * order * (order / 4 + 64);
        let memory = budget.reserve(bytes as u64)?;
        let targets: Vec<Target> = (0..cap)
            .map(|value| Target::new(&monoid, value, meter))
            .collect::<Result<_>>()?;
        let behaviour = |element: usize| {
            targets
                .iter()
                .map(|target| &target.partners[element])
                .collect::<Vec<_>>()
        };
        if monoid.values[0] != 1
            || (0..order).map(behaviour).collect::<FxHashSet<_>>().len() < order
        {
            return Err(unverified());
        }
        Ok(Self {
            monoid,
            targets,
            admitted: vec![Vec::new(); order],
            memory,
            bytes,
        })
    }

    /// Admits the heap after those whose elements are given, as the first of the `claims` that it can pretend to be.
    /// With `None` it can be none of them, and is not admitted.
    pub fn admit(
        &mut self,
        game: &Numbered,
        elements: &[u32],
        claims: Range<u32>,
        meter: &Meter,
    ) -> Result<Option<u32>> {
        let Self {
            monoid,
            targets,
            admitted,
            ..
        } = self;
        let options = option_elements(monoid, game, elements, meter)?;
        if options.is_empty() {
            // A heap without a move is the identity.
            return Ok(if claims.contains(&0) { Some(0) } else { None });
        }
        let order = monoid.order();
        meter.spend((4 * order + targets.len() * options.len() * (1 + order / 32)) as u64)?;
        let reach: Vec<Bits> = targets
            .iter()
            .map(|target| target.reach(monoid, 0, &options))
            .collect();
        for element in claims {
            if !targets
                .iter()
                .zip(&reach)
                .all(|(target, reach)| target.partners[element as usize].is_disjoint(reach))
            {
                continue;
            }
            // A heap that has a good move wherever an admitted one has makes no new sum stuck.
            let is_weaker = |earlier: &Vec<Bits>| {
                earlier
                    .iter()
                    .zip(&reach)
                    .all(|(old, new)| old.is_subset(new))
            };
            if admitted[element as usize].iter().any(is_weaker) {
                return Ok(Some(element));
            }
            let heap = Heap {
                element,
                powers: powers(order, |power| monoid.times(power, element)).0,
                options: &options,
            };
            if targets
                .iter()
                .all(|target| target.is_freed_by(monoid, &heap))
            {
                self.bytes += targets.len() * (order / 8 + 48);
                self.memory.resize(self.bytes as u64)?;
                for target in targets {
                    target.add_copies(monoid, &heap, meter)?;
                }
                admitted[element as usize].push(reach);
                return Ok(Some(element));
            }
        }
        Ok(None)
    }
}

/// The distinct elements of the options of the heap after those whose elements are given.
fn option_elements(
    monoid: &Monoid,
    game: &Numbered,
    elements: &[u32],
    meter: &Meter,
) -> Result<Vec<u32>> {
    let (mut seen, mut options) = (Bits::empty(monoid.order()), Vec::new());
    for option in game.options(elements.len() as u64, meter)?.iter() {
        let product = option.iter().fold(0, |product, &part| {
            monoid.times(product, elements[part as usize])
        });
        if !seen.contains(product) {
            seen.insert(product);
            options.push(product);
        }
    }
    Ok(options)
}

/// A heap as the monoid sees it.
struct Heap<'a> {
    element: u32,
    /// What the other copies may multiply to, when one copy moves.
    powers: Vec<u32>,
    options: &'a [u32],
}

/// The proof for one value.
struct Target {
    /// Item x holds the elements whose product with x has this value.
    partners: Vec<Bits>,
    /// Item x holds the products of the sums of admitted heaps that are stuck in the company of x.
    stuck: Vec<Bits>,
}

impl Target {
    fn new(monoid: &Monoid, value: u32, meter: &Meter) -> Result<Self> {
        let order = monoid.order();
        let (mut partners, mut stuck) = (Vec::new(), vec![Bits::empty(order); order]);
        for (element, stuck) in (0..).zip(&mut stuck) {
            meter.spend(order as u64)?;
            partners.push(Bits::select(monoid.row(element), |product| {
                monoid.values[product as usize] == value
            }));
            if monoid.values[element as usize] > value {
                stuck.insert(0);
            }
        }
        Ok(Self { partners, stuck })
    }

    /// The elements that, together with `company`, let a heap with these options move to this value.
    fn reach(&self, monoid: &Monoid, company: u32, options: &[u32]) -> Bits {
        let mut reach = Bits::empty(monoid.order());
        for &option in options {
            reach.unite(&self.partners[monoid.times(company, option) as usize]);
        }
        reach
    }

    /// Whether every sum that is stuck beside copies of the heap has a good move in one of them.
    fn is_freed_by(&self, monoid: &Monoid, heap: &Heap) -> bool {
        heap.powers.iter().all(|&others| {
            self.stuck[monoid.times(others, heap.element) as usize].is_subset(&self.reach(
                monoid,
                others,
                heap.options,
            ))
        })
    }

    /// Adds the stuck sums that hold the new heap. After a stop it can be done again: it adds only truly stuck sums.
    fn add_copies(&mut self, monoid: &Monoid, heap: &Heap, meter: &Meter) -> Result<()> {
        let order = monoid.order();
        // Item x is for the company x and one copy: the sums that were stuck, and those that the copy frees.
        let mut beside_copy = Vec::with_capacity(order);
        for company in 0..order as u32 {
            meter.spend((50 + heap.options.len() * order / 64) as u64)?;
            let stuck = &self.stuck[monoid.times(company, heap.element) as usize];
            beside_copy.push((stuck.clone(), self.reach(monoid, company, heap.options)));
        }
        for &others in &heap.powers {
            let with_copies = monoid.row(monoid.times(others, heap.element));
            for (stuck, &company) in self.stuck.iter_mut().zip(monoid.row(others)) {
                meter.spend((20 + order / 8) as u64)?;
                let (before, freed) = &beside_copy[company as usize];
                for sum in before.without(freed) {
                    stuck.insert(with_copies[sum as usize].into());
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::heaps::Code;

    use super::*;
    use crate::misere::quotient::search::{Candidate, Search};
    use crate::misere::race::meter;

    fn accepts(game: &Numbered, candidate: &Candidate, budget: &Budget) -> Result<bool> {
        let meter = &meter(budget);
        let (monoid, elements) = Monoid::new(candidate, budget, meter)?;
        let mut verifier = Verifier::new(monoid, 1, budget, meter)?;
        elements
            .iter()
            .enumerate()
            .try_fold(true, |good, (heap, &element)| {
                Ok(good
                    && verifier
                        .admit(game, &elements[..heap], element..element + 1, meter)?
                        .is_some())
            })
    }

    #[test]
    fn every_small_change_to_a_true_quotient_is_rejected() {
        let (game, budget) = (Code::parse("0.07").unwrap(), Budget::default());
        let game = Numbered::from(&game);
        let mut candidate = Search::new(999, &budget)
            .unwrap()
            .run(&game, 26, 1, &meter(&budget))
            .unwrap();
        let passes = |candidate: &Candidate| accepts(&game, candidate, &budget).unwrap_or(false);
        assert!(passes(&candidate));
        for element in 0..candidate.values.len() {
            candidate.values[element] ^= 1;
            assert!(!passes(&candidate), "the outcome of element {element}");
            candidate.values[element] ^= 1;
        }
        for heap in 0..candidate.action_of.len() {
            let truth = candidate.action_of[heap];
            for other in
                (0..candidate.actions.len()).filter(|&other| candidate.actions[other][0] != 0)
            {
                candidate.action_of[heap] = Some(other);
                assert_eq!(
                    passes(&candidate),
                    Some(other) == truth,
                    "the element of heap {heap}"
                );
            }
            candidate.action_of[heap] = truth;
        }
    }
}
