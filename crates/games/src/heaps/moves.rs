//! The moves from one heap, however large, to a given value.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};

use grundy_base::{Budget, Error, Result, msg};

use crate::heaps::code::Partitions;
use crate::heaps::{Digit, HeapMove, Restriction, Sequence};

/// With a proved period, splits are all tried only if they are fewer than about this.
const EXHAUSTIVE: u64 = 1 << 22;
/// After this many splits the search gives up, unless it still owes a move that must exist.
const EFFORT: u64 = 1 << 27;

/// The result of a search for moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moves {
    /// The moves, by counters removed and then by parts.
    pub moves: Vec<HeapMove>,
    /// Whether there are no others.
    pub complete: bool,
}

impl Sequence {
    /// At most `most` moves from `heap` whose parts have the nim-sum `target`.
    /// If `target` is below the heap's value, at least one is found.
    pub fn moves_to(&self, heap: u64, target: u64, most: usize, budget: &Budget) -> Result<Moves> {
        let value = self.value(heap).ok_or_else(|| {
            self.stopped.clone().unwrap_or_else(|| {
                Error::unreached(msg!("the value of heap {heap} is not known", heap))
            })
        })?;
        // By the mex rule, each lower value is that of some option.
        let must_exist = target < value;
        let mut search = Search {
            sequence: self,
            heap,
            target,
            most,
            must_exist,
            budget,
            found: HashSet::new(),
            tried: 0,
            complete: true,
        };
        if target != value
            && let Break(outcome) = search.run()
        {
            outcome?;
            search.complete = false;
        }
        let mut moves = Vec::from_iter(search.found);
        moves.sort_by(|a, b| {
            (a.take, a.parts.len(), &a.parts).cmp(&(b.take, b.parts.len(), &b.parts))
        });
        Ok(Moves {
            moves,
            complete: search.complete,
        })
    }

    /// Heaps below `end` that have `value`. Of each place in a period without a saltus, the first `repeats` come.
    fn heaps_with(&self, value: u64, end: u64, repeats: u64) -> impl Iterator<Item = u64> + '_ {
        let listed = self.period.map_or(end, |period| end.min(period.preperiod));
        let later = self.period.into_iter().flat_map(move |period| {
            (listed..end.min(period.preperiod + period.period)).flat_map(move |first| {
                let rise = value.checked_sub(self.values.at(first as usize).into());
                let steps = match rise {
                    Some(0) if period.saltus == 0 => 0..repeats,
                    Some(rise) if rise.is_multiple_of(period.saltus) => {
                        rise / period.saltus..rise / period.saltus + 1
                    }
                    _ => 0..0,
                };
                steps.map_while(move |step| {
                    step.checked_mul(period.period)?
                        .checked_add(first)
                        .filter(|&heap| heap < end)
                })
            })
        });
        (0..listed)
            .filter(move |&heap| self.value(heap) == Some(value))
            .chain(later)
    }
}

/// Breaks with `Ok` when the search has enough.
type Flow = ControlFlow<Result<()>>;

struct Search<'a> {
    sequence: &'a Sequence,
    heap: u64,
    target: u64,
    most: usize,
    /// Whether some move is sure to exist.
    must_exist: bool,
    budget: &'a Budget,
    found: HashSet<HeapMove>,
    tried: u64,
    complete: bool,
}

impl Search<'_> {
    fn run(&mut self) -> Flow {
        let (code, heap) = (&self.sequence.code, self.heap);
        self.long_takes()?;
        self.twins()?;
        let mut last = code.last_place();
        if code.tail().iter().any(|digit| digit.counts() >= 4) {
            last = EXHAUSTIVE.isqrt().max(self.sequence.values.len() as u64);
            self.complete &= heap <= last;
        }
        for (take, digit) in code
            .digits()
            .take_while(|&(take, _)| take <= last.min(heap))
        {
            let total = heap - take;
            let most = digit
                .most_heaps()
                .map_or(total, |most| total.min(most.into()));
            for count in (total.min(1)..=most).filter(|&count| digit.allows(count)) {
                self.splits(take, digit, count)?;
            }
        }
        Continue(())
    }

    /// The moves by repeating digits that leave one heap or none.
    fn long_takes(&mut self) -> Flow {
        let (sequence, code) = (self.sequence, &self.sequence.code);
        let (cycle, end) = (
            code.tail().len() as u64,
            self.heap.saturating_sub(code.last_place()),
        );
        let allowed = |heap: u64, left: u64| code.digit(heap - left).allows(left.min(1));
        if cycle > 0 {
            for left in sequence.heaps_with(
                self.target,
                end,
                cycle.saturating_mul((self.most as u64).saturating_add(2)),
            ) {
                self.tick()?;
                if allowed(self.heap, left) {
                    self.keep(self.heap - left, &[left][..left.min(1) as usize])?;
                }
            }
        }
        Continue(())
    }

    /// With a saltus, the lower values are those of one heap beside two equal ones, and all three may be large.
    fn twins(&mut self) -> Flow {
        let (sequence, code) = (self.sequence, &self.sequence.code);
        if sequence.period.is_none_or(|period| period.saltus == 0) || code.most_heaps() != Some(3) {
            return Continue(());
        }
        let head = code
            .digits()
            .take_while(|&(take, _)| take <= code.last_place());
        for (take, _) in head.filter(|(_, digit)| digit.allows(3)) {
            let total = self.heap.saturating_sub(take);
            for single in sequence.heaps_with(self.target, total, 0) {
                if single > 0 && (total - single).is_multiple_of(2) {
                    let mut parts = [single, (total - single) / 2, (total - single) / 2];
                    parts.sort_unstable();
                    self.keep(take, &parts)?;
                }
            }
        }
        Continue(())
    }

    fn splits(&mut self, take: u64, digit: Digit, count: u64) -> Flow {
        let total = self.heap - take;
        if count >= 2 && digit.restriction() == Restriction::AllEqual {
            self.tick()?;
            if total.is_multiple_of(count) {
                self.offer(take, &vec![total / count; count as usize])?;
            }
            return Continue(());
        }
        let many = count >= 2 && total.saturating_pow(count.min(64) as u32 - 1) > EXHAUSTIVE;
        let period = if many { self.sequence.period } else { None };
        // By the proofs of the theorems, if any move will do then so will one in which only the last part is large.
        let bound = period.map_or(u64::MAX, |period| match period.saltus {
            0 => period.preperiod.max(1) + period.period - 1,
            _ => self.sequence.values.len() as u64,
        });
        let (mut partitions, mut hits) = (Partitions::new(total, count, bound), Vec::new());
        while let Some(parts) = partitions.advance() {
            self.tick()?;
            if digit.restriction().admits(parts) && self.offer(take, parts)? {
                hits.extend(parts.first());
            }
        }
        match period {
            Some(period) if period.saltus == 0 && count == 2 => {
                hits.retain(|&small| small >= period.preperiod.max(1));
                self.repeat(take, hits, period.period)?;
            }
            Some(period) => {
                self.complete &= bound >= total / 2 || (period.saltus == 0 && hits.is_empty())
            }
            None => {}
        }
        Continue(())
    }

    /// Moves whole periods from the larger part of a split in two to the smaller.
    fn repeat(&mut self, take: u64, mut smalls: Vec<u64>, period: u64) -> Flow {
        let total = self.heap - take;
        while !smalls.is_empty() {
            for small in &mut smalls {
                *small += period;
            }
            smalls.retain(|&small| small <= total / 2);
            for &small in &smalls {
                self.tick()?;
                self.offer(take, &[small, total - small])?;
            }
        }
        Continue(())
    }

    /// Keeps the move if it has the value, and says whether it has.
    fn offer(&mut self, take: u64, parts: &[u64]) -> ControlFlow<Result<()>, bool> {
        let value = parts
            .iter()
            .try_fold(0, |sum, &part| Some(sum ^ self.sequence.value(part)?));
        self.complete &= value.is_some();
        if value == Some(self.target) {
            self.keep(take, parts)?;
        }
        Continue(value == Some(self.target))
    }

    fn keep(&mut self, take: u64, parts: &[u64]) -> Flow {
        let found = HeapMove {
            take,
            parts: parts.to_vec(),
        };
        if self.found.len() >= self.most && !self.found.contains(&found) {
            return Break(Ok(()));
        }
        self.found.insert(found);
        Continue(())
    }

    fn tick(&mut self) -> Flow {
        self.tried += 1;
        if !self.tried.is_multiple_of(1 << 16) {
            return Continue(());
        }
        let may_stop = !self.found.is_empty() || !self.must_exist;
        match self.budget.check() {
            Err(_) if !self.found.is_empty() => Break(Ok(())),
            Err(error) => Break(Err(error)),
            Ok(()) if self.tried >= EFFORT && may_stop => Break(Ok(())),
            Ok(()) => Continue(()),
        }
    }
}
