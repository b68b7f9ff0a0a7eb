//! The three methods for one game, each keeping what it has learnt between turns.

use grundy_base::{Budget, Meter, Result};

use crate::misere::genus::tame_exponents;
use crate::misere::moves::Algebra;
use crate::misere::numbered::Numbered;
use crate::misere::quotient::{Detail, Partial, QuotientOptions};
use crate::misere::tame::{ByKinds, Kind, Kinds};
use crate::misere::tree::Tree;

pub(crate) struct Engines<'a> {
    pub game: &'a Numbered<'a>,
    pub kinds: Kinds<'a>,
    pub tree: Tree<'a>,
    pub quotient: Partial<'a>,
    /// A finer quotient, which is finite less often.
    genera: Partial<'a>,
    budget: &'a Budget,
}

impl<'a> Engines<'a> {
    pub fn new(game: &'a Numbered<'a>, budget: &'a Budget) -> Result<Self> {
        Ok(Self {
            game,
            kinds: Kinds::new(game, budget)?,
            tree: Tree::new(game, budget)?,
            quotient: partial(game, Detail::Outcomes, budget)?,
            genera: partial(game, Detail::Genera { cap: 4 }, budget)?,
            budget,
        })
    }

    /// The kind of a sum.
    pub fn kind(&mut self, sum: &[u64], meter: &Meter) -> Result<Kind> {
        self.kinds.extend(Some(largest(sum)), meter)?;
        Ok(ByKinds {
            kinds: &self.kinds.sequence,
            misere: true,
        }
        .total(sum))
    }

    /// The exponents of a sum's genus, by the tame rule if it applies and else by search.
    pub fn exponents_by_search(&mut self, sum: &[u64], meter: &Meter) -> Result<Vec<u32>> {
        if let Some(exponents) = tame_exponents(self.kind(sum, meter)?) {
            return Ok(exponents);
        }
        self.tree.extend(&mut self.kinds, largest(sum), meter)?;
        self.tree.exponents(&self.tree.total(sum), meter)
    }

    /// The exponents of a position's genus, if the quotient so far holds them.
    pub fn ready_exponents(&self, position: u64) -> Option<Vec<u32>> {
        if !self.genera.pretending.covers(Some(position)) {
            return None;
        }
        self.genera.exponents(self.genera.element(position))
    }

    /// The exponents of a sum's genus, by a quotient that is refined until it holds them.
    pub fn exponents_by_quotient(&mut self, sum: &[u64], meter: &Meter) -> Result<Vec<u32>> {
        loop {
            self.genera.extend(Some(largest(sum)), meter)?;
            meter.spend(200)?;
            if let Some(exponents) = self.genera.exponents(self.genera.total(sum)) {
                return Ok(exponents);
            }
            self.genera = partial(
                self.game,
                Detail::Genera {
                    cap: 2 * self.genera.cap,
                },
                self.budget,
            )?;
        }
    }
}

pub(crate) fn largest(sum: &[u64]) -> u64 {
    sum.iter().copied().max().unwrap_or(0)
}

fn partial<'a>(game: &'a Numbered<'a>, detail: Detail, budget: &'a Budget) -> Result<Partial<'a>> {
    Partial::new(game, detail, QuotientOptions::default().max_order, budget)
}

#[cfg(test)]
mod tests {
    use crate::heaps::Code;

    use super::*;
    use crate::misere::race::meter;

    #[test]
    fn the_quotient_and_the_search_find_the_same_genera() {
        let (mut rng, budget, mut compared) = (fastrand::Rng::with_seed(7), Budget::default(), 0);
        let random = (0..60)
            .map(|_| format!("0.{:o}", rng.u32(1..0o1000)))
            .collect::<Vec<_>>();
        for text in random.iter().map(String::as_str).chain(["0.77", "0.123"]) {
            let game = Code::parse(text).unwrap();
            let game = Numbered::from(&game);
            let mut engines = Engines::new(&game, &budget).unwrap();
            for heap in 0..40 {
                let sum = [heap, rng.u64(..=heap.min(8))];
                let Ok(found) =
                    engines.exponents_by_quotient(&sum, &meter(&budget).allowing(1 << 24))
                else {
                    break;
                };
                assert_eq!(
                    found,
                    engines.exponents_by_search(&sum, &meter(&budget)).unwrap(),
                    "{text} {sum:?}"
                );
                compared += 1;
            }
        }
        assert!(compared > 1500);
    }
}
