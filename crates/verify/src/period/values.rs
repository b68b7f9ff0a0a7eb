//! The values of a take-and-break code, by plain scalar loops. A proof trusts these, and not the fast kernels.

use grundy_base::{Budget, Error, Reservation, Result, msg};

use crate::HeapCode;

/// The steps that a heap costs besides its options, and those that reading a digit costs.
const HEAP_WORK: usize = 32;
const DIGIT_WORK: usize = 4;

/// The values of the first heaps, which grow on demand.
pub struct Values {
    code: HeapCode,
    budget: Budget,
    memory: Reservation,
    values: Vec<u32>,
    /// The places of the finite digits that are not 0.
    places: Vec<usize>,
    /// Holds, at each value, the last heap that was seen to have an option of that value. Its length is a power of two.
    seen: Vec<usize>,
    /// `sums[j - 2][m]` lists the values of the ways to split m into j heaps. It is not used with `sparse`.
    sums: Vec<Vec<Vec<u32>>>,
    /// About how many numbers `sums` holds, for the claim on memory.
    listed: usize,
    sparse: Option<Sparse>,
    /// The steps taken, each about one look at an option, and the most that may be.
    work: usize,
    most_work: usize,
}

/// Sorts heaps into rare (0) and common (1) by the parity of some bits of their value and size. Any choice is correct.
#[derive(Default)]
struct Sparse {
    /// The lowest bit is for the heap's size, the others for its value.
    mask: usize,
    /// The rare heaps so far, ascending.
    rare: Vec<usize>,
}

impl Sparse {
    /// 0 for rare and 1 for common. It is linear: a split has the xor of the classes of its parts.
    fn class(&self, heap: usize, value: usize) -> u32 {
        ((value << 1 | heap & 1) & self.mask).count_ones() & 1
    }

    /// The choice that leaves the fewest rare heaps, by a Walsh-Hadamard transform of the counts.
    fn best(values: &[u32], bound: usize) -> Self {
        let mut counts = vec![0i64; 2 * bound];
        for (heap, &value) in values.iter().enumerate() {
            counts[(value as usize) << 1 | heap & 1] += 1;
        }
        for bit in (0..counts.len().ilog2()).map(|level| 1 << level) {
            for at in (0..counts.len()).filter(|at| at & bit == 0) {
                (counts[at], counts[at | bit]) =
                    (counts[at] + counts[at | bit], counts[at] - counts[at | bit]);
            }
        }
        // Now each mask has its number of rare heaps less that of common ones.
        let mut sparse = Self {
            mask: (1..counts.len())
                .min_by_key(|&mask| counts[mask])
                .unwrap_or(0),
            rare: Vec::new(),
        };
        sparse.rare = (1..values.len())
            .filter(|&heap| sparse.class(heap, values[heap] as usize) == 0)
            .collect();
        sparse
    }
}

impl Values {
    /// Refuses a code in which a move need not make progress.
    pub fn new(code: &HeapCode, budget: &Budget) -> Result<Self> {
        if code.digits.first().is_none_or(|digit| digit & 3 != 0) {
            return Err(Error::unreached(msg!(
                "a move that takes nothing must split the heap"
            )));
        }
        let mut sparse = None;
        let mut sums = Vec::new();
        if code.repeating.is_empty() && code.most_heaps() == 2 {
            sparse = Some(Sparse::default());
        } else {
            // Heap 0 has no split.
            sums = vec![vec![Vec::new()]; code.most_heaps().saturating_sub(1)];
        }
        Ok(Self {
            code: code.clone(),
            budget: budget.clone(),
            memory: budget.reserve(0)?,
            values: vec![0],
            places: (0..code.digits.len())
                .filter(|&place| code.digits[place] != 0)
                .collect(),
            seen: vec![0],
            sums,
            listed: 0,
            sparse,
            work: 0,
            most_work: usize::MAX,
        })
    }

    /// Makes [`first`](Self::first) fail as soon as the pace so far shows that it would take more steps than this.
    pub fn limit_work(&mut self, steps: usize) {
        self.most_work = steps;
    }

    pub fn code(&self) -> &HeapCode {
        &self.code
    }

    /// The values of the heaps below `count`.
    pub fn first(&mut self, count: usize) -> Result<&[u32]> {
        for n in self.values.len()..count {
            if n == 1 || n.is_multiple_of(256) || !self.sums.is_empty() {
                if (self.work / n).max(HEAP_WORK).saturating_mul(count) > self.most_work {
                    return Err(Error::unreached(msg!(
                        "the period is too long for the checker to confirm it quickly"
                    )));
                }
                self.memory.resize(
                    (count as u64)
                        .saturating_mul(24)
                        .saturating_add(8 * self.listed as u64),
                )?;
                self.budget
                    .report(msg!("heaps"), n as u64, Some(count as u64))?;
            }
            let value = self.next_value(n);
            self.work += HEAP_WORK + value;
            self.values.push(value as u32);
            // A power of two above every value is also above every xor of values.
            self.seen
                .resize(self.seen.len().max((value + 1).next_power_of_two()), 0);
            match &mut self.sparse {
                // The mask is chosen anew as often as the heaps double.
                Some(sparse) if n.is_power_of_two() => {
                    *sparse = Sparse::best(&self.values, self.seen.len())
                }
                Some(sparse) if sparse.class(n, value) == 0 => sparse.rare.push(n),
                _ => {}
            }
        }
        Ok(&self.values[..count])
    }

    /// Adds the splits of `n` to `sums`. Each is its least part, and a split of the rest into one heap fewer.
    fn list_splits(&mut self, n: usize) {
        for heaps in 2..self.sums.len() + 2 {
            let mut found = vec![false; self.seen.len()];
            for least in 1..=n / heaps {
                let others = if heaps == 2 {
                    &self.values[n - least..][..1]
                } else {
                    &self.sums[heaps - 3][n - least]
                };
                self.work += 2 + others.len();
                for other in others {
                    found[(other ^ self.values[least]) as usize] = true;
                }
            }
            let found: Vec<u32> = (0..found.len() as u32)
                .filter(|&value| found[value as usize])
                .collect();
            self.listed += found.len() + 8;
            self.sums[heaps - 2].push(found);
        }
    }

    /// The mex of the options of heap `n`, the first without a value.
    fn next_value(&mut self, n: usize) -> usize {
        self.list_splits(n);
        let finite = self.places.iter().copied().take_while(|&place| place <= n);
        let repeating = if self.code.repeating.is_empty() {
            0..0
        } else {
            self.code.digits.len()..n + 1
        };
        for place in finite.chain(repeating) {
            let (digit, rest) = (self.code.digit(place), n - place);
            self.work += DIGIT_WORK;
            // Bit 0 allows taking the whole heap, and bit 1 leaving one heap.
            if digit & (if rest == 0 { 1 } else { 2 }) != 0 {
                self.seen[self.values[rest] as usize] = n;
            }
            for (extra, sums) in self.sums.iter().enumerate() {
                if digit >> (2 + extra) & 1 == 1 {
                    self.work += sums[rest].len();
                    for &value in &sums[rest] {
                        self.seen[value as usize] = n;
                    }
                }
            }
        }
        if self.sparse.is_some() {
            self.sparse_mex(n)
        } else {
            self.seen.iter().take_while(|&&heap| heap == n).count()
        }
    }

    /// Tries every split with a rare part, and the others only for as long as they could change the answer.
    fn sparse_mex(&mut self, n: usize) -> usize {
        let (Some(sparse), g, seen) = (&self.sparse, &self.values[..], &mut self.seen[..]) else {
            return 0;
        };
        let splits = self
            .places
            .iter()
            .filter(|&&place| self.code.digits[place] & 4 != 0 && place + 2 <= n);
        // For each size that may be split, the next smaller part to try.
        let mut cursors: Vec<(usize, usize)> = splits.map(|place| (n - place, 1)).collect();
        for &(rest, _) in &cursors {
            self.work += sparse.rare.len();
            for &a in sparse.rare.iter().take_while(|&&a| a < rest) {
                seen[(g[a] ^ g[rest - a]) as usize] = n;
            }
        }
        for value in 0..seen.len() {
            // Only splits into two common heaps are left. Those are of class 0, so they give no value of class 1.
            while seen[value] != n {
                let mut open = cursors
                    .iter_mut()
                    .filter(|(rest, a)| 2 * a <= *rest && sparse.class(*rest, value) == 0)
                    .peekable();
                if open.peek().is_none() {
                    return value;
                }
                for (rest, next) in open {
                    let end = (*next + 64).min(*rest / 2 + 1);
                    for a in *next..end {
                        seen[(g[a] ^ g[*rest - a]) as usize] = n;
                    }
                    self.work += end - *next;
                    *next = end;
                }
            }
        }
        seen.len()
    }
}
