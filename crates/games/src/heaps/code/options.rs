//! The moves from one heap, listed plainly. This defines what a code means.

use grundy_base::Result;

use super::Code;
use crate::search::{Game, Options};

/// A move in one heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeapMove {
    /// How many counters it removes.
    pub take: u64,
    /// The non-empty heaps that it leaves, ascending.
    pub parts: Vec<u64>,
}

impl Code {
    /// Every move from `heap`, once each, by counters removed and then by number of parts.
    pub fn options(&self, heap: u64) -> impl Iterator<Item = HeapMove> + '_ {
        self.digits()
            .take_while(move |&(take, _)| take <= heap)
            .flat_map(move |(take, digit)| {
                let rest = heap - take;
                let most = digit
                    .most_heaps()
                    .map_or(rest, |most| rest.min(most.into()));
                (u64::from(rest > 0)..=most)
                    .filter(move |&count| digit.allows(count))
                    .flat_map(move |count| {
                        let mut partitions = Partitions::new(rest, count, u64::MAX);
                        std::iter::from_fn(move || partitions.advance().map(<[u64]>::to_vec))
                    })
                    .filter(move |parts| digit.restriction().admits(parts))
                    .map(move |parts| HeapMove { take, parts })
            })
    }
}

/// The ascending lists of a given number of positive parts with a given total.
pub(crate) struct Partitions {
    parts: Vec<u64>,
    bound: u64,
    started: bool,
}

impl Partitions {
    /// `total` is at least `count`. No part but the last exceeds `bound`.
    pub fn new(total: u64, count: u64, bound: u64) -> Self {
        let mut parts = vec![1; count as usize];
        if let Some(last) = parts.last_mut() {
            *last = total - (count - 1);
        }
        Self {
            parts,
            bound,
            started: false,
        }
    }

    /// The next list, in lexicographic order.
    pub fn advance(&mut self) -> Option<&[u64]> {
        if !std::mem::replace(&mut self.started, true) {
            return Some(&self.parts);
        }
        let mut suffix = *self.parts.last()?;
        for index in (0..self.parts.len() - 1).rev() {
            suffix += self.parts[index];
            let (raised, copies) = (self.parts[index] + 1, self.parts.len() - index - 1);
            if raised <= self.bound
                && raised
                    .checked_mul(copies as u64 + 1)
                    .is_some_and(|least| least <= suffix)
            {
                self.parts[index..].fill(raised);
                self.parts[index + copies] = suffix - raised * copies as u64;
                return Some(&self.parts);
            }
        }
        None
    }
}

impl Game for Code {
    type Position = u64;

    fn options(&self, &heap: &u64, options: &mut Options<u64>) -> Result<()> {
        if self.is_restricted() || self.most_heaps().is_none_or(|most| most > 2) {
            for option in Code::options(self, heap) {
                options.push_sum(option.parts);
            }
            return Ok(());
        }
        // The usual codes are listed here, without an allocation for each option.
        for (take, digit) in self.digits().take_while(|&(take, _)| take <= heap) {
            let rest = heap - take;
            if rest == 0 && digit.allows(0) {
                options.push_sum([]);
            }
            if rest > 0 && digit.allows(1) {
                options.push(rest);
            }
            if digit.allows(2) {
                for smaller in 1..=rest / 2 {
                    options.push_sum([smaller, rest - smaller]);
                }
            }
        }
        Ok(())
    }
}
