//! The moves from one heap, listed plainly. This defines what a code means.

use serde::Serialize;

use super::Code;

/// A move in one heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct HeapMove {
    /// How many counters it removes.
    pub take: u64,
    /// The non-empty heaps that it leaves, ascending.
    pub parts: Vec<u64>,
}

impl Code {
    /// Every move from `heap`, once each, by counters removed and then by number of parts.
    pub fn options(&self, heap: u64) -> impl Iterator<Item = HeapMove> + '_ {
        self.digits().take_while(move |&(take, _)| take <= heap).flat_map(move |(take, digit)| {
            let rest = heap - take;
            let most = digit.most_heaps().map_or(rest, |most| rest.min(most.into()));
            (u64::from(rest > 0)..=most)
                .filter(move |&count| digit.allows(count))
                .flat_map(move |count| partitions(rest, count))
                .filter(move |parts| digit.restriction().admits(parts))
                .map(move |parts| HeapMove { take, parts })
        })
    }
}

/// The ascending lists of `count` positive numbers that add up to `total`, which is at least `count`.
fn partitions(total: u64, count: u64) -> impl Iterator<Item = Vec<u64>> {
    let mut first = vec![1; count as usize];
    if let Some(last) = first.last_mut() {
        *last = total - (count - 1);
    }
    std::iter::successors(Some(first), |parts| {
        let mut suffix = *parts.last()?;
        for index in (0..parts.len() - 1).rev() {
            suffix += parts[index];
            let (raised, copies) = (parts[index] + 1, parts.len() - index - 1);
            if suffix / (copies as u64 + 1) >= raised {
                let mut next = parts.clone();
                next[index..].fill(raised);
                next[index + copies] = suffix - raised * copies as u64;
                return Some(next);
            }
        }
        None
    })
}
