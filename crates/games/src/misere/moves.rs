//! The winning moves of a sum, by any method that can add positions and judge the result.

use grundy_base::{Meter, Result, WinningMove, msg};
use rustc_hash::FxHashSet;

use crate::misere::numbered::Numbered;
use crate::period::Period;

/// Values of positions that add, and that settle the outcome.
pub(crate) trait Algebra {
    type Element: Clone;

    fn zero(&self) -> Self::Element;
    fn add(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    fn element(&self, position: u64) -> Self::Element;
    fn is_losing(&mut self, sum: &Self::Element, meter: &Meter) -> Result<bool>;
    fn period(&self) -> Option<Period>;

    fn plus(&self, start: &Self::Element, positions: &[u64]) -> Self::Element {
        positions.iter().fold(start.clone(), |sum, &position| {
            self.add(&sum, &self.element(position))
        })
    }

    fn total(&self, positions: &[u64]) -> Self::Element {
        self.plus(&self.zero(), positions)
    }
}

/// The first `limit` winning moves, part by part. What each leaves is ascending.
pub(crate) fn winning_moves<A: Algebra>(
    algebra: &mut A,
    game: &Numbered,
    sum: &[u64],
    limit: usize,
    meter: &Meter,
) -> Result<Vec<WinningMove<u64>>> {
    if limit == 0 {
        return Ok(Vec::new());
    }
    // Elements have no inverses, so the rest of the sum is put together from both sides.
    let mut after = vec![algebra.zero()];
    for &position in sum.iter().skip(1).rev() {
        after.push(algebra.plus(&after[after.len() - 1], &[position]));
    }
    let periodic = algebra.period().zip(game.takes.as_ref());
    let (mut before, mut moves, mut hopeless) = (algebra.zero(), Vec::new(), FxHashSet::default());
    for ((part, &position), after) in sum.iter().enumerate().zip(after.iter().rev()) {
        if moves.len() < limit && !hopeless.contains(&position) {
            let rest = algebra.add(&before, after);
            let mut finder = Finder {
                algebra,
                meter,
                found: Vec::new(),
                limit: limit - moves.len(),
            };
            match &periodic {
                Some((period, takes)) => {
                    for rule in takes.iter().filter(|rule| rule.take <= position) {
                        finder.split(
                            &rest,
                            &mut Vec::new(),
                            position - rule.take,
                            rule.parts.into(),
                            *period,
                        )?;
                    }
                }
                None => finder.try_each(&rest, game, position)?,
            }
            if finder.found.is_empty() {
                hopeless.insert(position);
            }
            for to in finder.found {
                let label = msg!("to {vertex}", vertex = game.name_of_sum(&to));
                moves.push(WinningMove::new(part, to, label));
            }
        }
        before = algebra.plus(&before, &[position]);
    }
    Ok(moves)
}

/// Collects the winning options of one part.
struct Finder<'a, A> {
    algebra: &'a mut A,
    meter: &'a Meter,
    found: Vec<Vec<u64>>,
    limit: usize,
}

impl<A: Algebra> Finder<'_, A> {
    fn try_option(&mut self, rest: &A::Element, option: &[u64]) -> Result<()> {
        self.meter.spend(20)?;
        if self.found.len() < self.limit
            && self
                .algebra
                .is_losing(&self.algebra.plus(rest, option), self.meter)?
        {
            self.found.push(option.to_vec());
        }
        Ok(())
    }

    fn try_each(&mut self, rest: &A::Element, game: &Numbered, position: u64) -> Result<()> {
        let mut tried = FxHashSet::default();
        for option in game.options(position, self.meter)?.iter() {
            let mut option = option.to_vec();
            option.sort_unstable();
            if !tried.contains(&option) {
                self.try_option(rest, &option)?;
                tried.insert(option);
            }
        }
        Ok(())
    }

    /// Tries the ways to follow the `chosen` heaps with `parts` more, none smaller, that hold `counters` in all.
    ///
    /// In the periodic part a winning split stays one when its smallest heap hands a period to its largest. So after a
    /// whole period of sizes without a win there is none, however large the heap.
    fn split(
        &mut self,
        rest: &A::Element,
        chosen: &mut Vec<u64>,
        counters: u64,
        parts: u64,
        period: Period,
    ) -> Result<()> {
        if parts == 0 {
            return if counters == 0 {
                self.try_option(rest, chosen)
            } else {
                Ok(())
            };
        }
        let mut least = chosen.last().copied().unwrap_or(1);
        if parts == 1 {
            least = least.max(counters);
        }
        let mut misses = 0;
        for size in least..=counters / parts {
            let found = self.found.len();
            if misses == period.period || found == self.limit {
                break;
            }
            chosen.push(size);
            self.split(rest, chosen, counters - size, parts - 1, period)?;
            chosen.pop();
            misses = if self.found.len() == found && size >= period.preperiod {
                misses + 1
            } else {
                0
            };
        }
        Ok(())
    }
}
