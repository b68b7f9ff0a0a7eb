//! Counts of values, and the sparse space that they show.

use grundy_base::{Budget, Reservation, Result};
use serde::Serialize;

use crate::heaps::Code;
use crate::heaps::values::{Cell, no_memory};

/// No mask is sought among larger values.
const LARGEST_MASKED: usize = 1 << 16;

/// A division of the heaps into rare and common, such that two common parts make an option that would be rare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Mask {
    /// The bits of a value that count.
    #[serde(rename = "mask")]
    pub bits: u32,
    /// If this is c, the heap's size plus c counts as well.
    pub parity: Option<u8>,
}

impl Mask {
    /// Whether `value` would be rare at `heap`.
    #[inline(always)]
    pub fn is_rare(self, value: u32, heap: usize) -> bool {
        let size = self
            .parity
            .map_or(0, |offset| heap as u32 & 1 ^ u32::from(offset));
        ((value & self.bits).count_ones() + size).is_multiple_of(2)
    }
}

/// The mask that leaves the fewest rare heaps. Heap n is rare when `popcount(G(n) & mask)` is even;
/// with a `parity` c, when `popcount(G(n) & mask) + n + c` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SparseSpace {
    /// The bits of a value that count.
    pub mask: u32,
    /// Set if the heap's parity counts too.
    pub parity: Option<u8>,
    /// How many heaps are rare, heap 0 included.
    pub rare_count: u64,
    /// The last rare heap.
    pub last_rare: Option<u64>,
}

/// What researchers quote about the values from heap 0 on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The largest value.
    pub largest: u64,
    /// The first heap that has it.
    pub largest_at: u64,
    /// The best mask, for a game that splits heaps in two at most and has a positive value.
    #[serde(flatten)]
    pub sparse: Option<SparseSpace>,
}

/// The heaps of one value and one parity.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    count: u64,
    last: u64,
}

/// How often each value has occurred, from heap 0 on.
#[derive(Debug)]
pub(crate) struct Tally {
    /// Indexed by the value, then by the heap's parity.
    entries: Vec<[Entry; 2]>,
    largest_at: u64,
    /// How many heaps are counted.
    pub heaps: u64,
    memory: Reservation,
}

impl Tally {
    pub fn new(budget: &Budget) -> Self {
        Self {
            entries: Vec::new(),
            largest_at: 0,
            heaps: 0,
            memory: no_memory(budget),
        }
    }

    pub fn largest(&self) -> u32 {
        self.entries.len().saturating_sub(1) as u32
    }

    /// Counts the next heaps.
    pub fn extend<T: Cell>(&mut self, values: &[T]) -> Result<()> {
        let Some(largest) = values.iter().copied().max() else {
            return Ok(());
        };
        if largest.index() >= self.entries.len() {
            let place = values.iter().take_while(|&&value| value != largest).count();
            self.grow(largest.wide(), self.heaps + place as u64)?;
        }
        let entries = &mut self.entries[..];
        for (heap, value) in (self.heaps..).zip(values) {
            let entry = &mut entries[value.index()][heap as usize & 1];
            *entry = Entry {
                count: entry.count + 1,
                last: heap,
            };
        }
        self.heaps += values.len() as u64;
        Ok(())
    }

    /// Counts `count` more heaps with a known value, which have the parity of the `last` of them.
    pub fn repeat(&mut self, value: u32, count: u64, last: u64) {
        let entry = &mut self.entries[value as usize][last as usize & 1];
        *entry = Entry {
            count: entry.count + count,
            last: entry.last.max(last),
        };
        self.heaps += count;
    }

    fn grow(&mut self, largest: u32, heap: u64) -> Result<()> {
        // The vector doubles as it grows.
        self.memory
            .resize((u64::from(largest) + 1) * 2 * size_of::<[Entry; 2]>() as u64)?;
        self.entries
            .resize(largest as usize + 1, Default::default());
        self.largest_at = heap;
        Ok(())
    }

    pub fn histogram(&self) -> Vec<u64> {
        self.entries
            .iter()
            .map(|[even, odd]| even.count + odd.count)
            .collect()
    }

    pub fn statistics(&self, code: &Code) -> Statistics {
        let mask = match code.most_heaps() {
            Some(2) => self.best_mask(split_parity(code)),
            _ => None,
        };
        let sparse = mask.map(|(mask, rare_count)| {
            let entries = (0..)
                .zip(&self.entries)
                .flat_map(|(value, pair)| pair.map(|entry| (value, entry)));
            let rare = entries.filter(|(value, entry)| {
                entry.count > 0 && mask.is_rare(*value, entry.last as usize)
            });
            let last_rare = rare.map(|(_, entry)| entry.last).max();
            SparseSpace {
                mask: mask.bits,
                parity: mask.parity,
                rare_count,
                last_rare,
            }
        });
        Statistics {
            largest: self.largest().into(),
            largest_at: self.largest_at,
            sparse,
        }
    }

    /// The mask with the fewest rare heaps, and their number. `parity` is the code's [`split_parity`].
    pub fn best_mask(&self, parity: Option<u8>) -> Option<(Mask, u64)> {
        if self.entries.len() > LARGEST_MASKED {
            return None;
        }
        let candidates = [None]
            .into_iter()
            .chain(parity.map(Some))
            .flat_map(|parity| {
                let excess = self.rare_less_common(parity);
                (0..)
                    .zip(excess)
                    .skip(1)
                    .map(move |(bits, excess)| (Mask { bits, parity }, excess))
            });
        let (mask, excess) = candidates.min_by_key(|&(_, excess)| excess)?;
        Some((mask, ((i128::from(self.heaps) + excess) / 2) as u64))
    }

    /// For every mask at once, by a Walsh-Hadamard transform.
    fn rare_less_common(&self, parity: Option<u8>) -> Vec<i128> {
        let signed = |pair: &[Entry; 2]| {
            let count = |index: u8| i128::from(pair[usize::from(index)].count);
            parity.map_or(count(0) + count(1), |offset| {
                count(offset) - count(offset ^ 1)
            })
        };
        let mut sums: Vec<_> = self.entries.iter().map(signed).collect();
        sums.resize(sums.len().next_power_of_two(), 0);
        for level in 0..sums.len().ilog2() {
            for block in sums.chunks_exact_mut(2 << level) {
                let (low, high) = block.split_at_mut(1 << level);
                low.iter_mut()
                    .zip(high)
                    .for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        sums
    }
}

/// The parity of the counters removed by every split, if they agree. Only then may a mask include the heap's parity.
pub(crate) fn split_parity(code: &Code) -> Option<u8> {
    let end = code.last_place() + 2 * code.tail().len() as u64;
    let splits = code
        .digits()
        .take_while(|&(place, _)| place <= end)
        .filter(|(_, digit)| digit.allows(2));
    let mut parities = splits.map(|(place, _)| (place % 2) as u8);
    parities
        .next()
        .filter(|&first| parities.all(|parity| parity == first))
}
