//! The values of a take-and-break code, by plain scalar loops.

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
    rare: Vec<usize>,
}

impl Sparse {
    fn class(&self, heap: usize, value: usize) -> u32 {
        ((value << 1 | heap & 1) & self.mask).count_ones() & 1
    }

    /// The choice that leaves the fewest rare heaps, by a Walsh-Hadamard transform of the counts.
    fn best(values: &[u32], bound: usize) -> Self {
        let mut counts = vec![0i64; 2 * bound];
        values
            .iter()
            .enumerate()
            .for_each(|(heap, &value)| counts[(value as usize) << 1 | heap & 1] += 1);
        for bit in (0..counts.len().ilog2()).map(|level| 1 << level) {
            for at in (0..counts.len()).filter(|at| at & bit == 0) {
                (counts[at], counts[at | bit]) =
                    (counts[at] + counts[at | bit], counts[at] - counts[at | bit]);
            }
        }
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
        let sparse = code.repeating.is_empty() && code.most_heaps() == 2;
        Ok(Self {
            code: code.clone(),
            budget: budget.clone(),
            memory: budget.reserve(0)?,
            values: vec![0],
            places: (0..code.digits.len())
                .filter(|&place| code.digits[place] != 0)
                .collect(),
            seen: vec![0],
            sums: vec![
                vec![Vec::new()];
                if sparse {
                    0
                } else {
                    code.most_heaps().saturating_sub(1)
                }
            ],
            listed: 0,
            sparse: sparse.then(Sparse::default),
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
            self.seen
                .resize(self.seen.len().max((value + 1).next_power_of_two()), 0);
            match &mut self.sparse {
                Some(sparse) if n.is_power_of_two() => {
                    *sparse = Sparse::best(&self.values, self.seen.len())
                }
                Some(sparse) if sparse.class(n, value) == 0 => sparse.rare.push(n),
                _ => {}
            }
        }
        Ok(&self.values[..count])
    }

    fn next_value(&mut self, n: usize) -> usize {
        for heaps in 2..self.sums.len() + 2 {
            let mut found = vec![false; self.seen.len()];
            for least in 1..=n / heaps {
                let others = if heaps == 2 {
                    &self.values[n - least..][..1]
                } else {
                    &self.sums[heaps - 3][n - least]
                };
                self.work += 2 + others.len();
                others
                    .iter()
                    .for_each(|other| found[(other ^ self.values[least]) as usize] = true);
            }
            let found: Vec<u32> = (0..found.len() as u32)
                .filter(|&value| found[value as usize])
                .collect();
            self.listed += found.len() + 8;
            self.sums[heaps - 2].push(found);
        }
        let repeating =
            (self.code.digits.len()..=n).take_while(|_| !self.code.repeating.is_empty());
        for place in self
            .places
            .iter()
            .copied()
            .take_while(|&place| place <= n)
            .chain(repeating)
        {
            let (digit, rest) = (self.code.digit(place), n - place);
            self.work += DIGIT_WORK;
            if digit & (if rest == 0 { 1 } else { 2 }) != 0 {
                self.seen[self.values[rest] as usize] = n;
            }
            for (_, sums) in self
                .sums
                .iter()
                .enumerate()
                .filter(|(extra, _)| digit >> (2 + extra) & 1 == 1)
            {
                self.work += sums[rest].len();
                sums[rest]
                    .iter()
                    .for_each(|&value| self.seen[value as usize] = n);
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
            sparse
                .rare
                .iter()
                .take_while(|&&a| a < rest)
                .for_each(|&a| seen[(g[a] ^ g[rest - a]) as usize] = n);
        }
        for value in 0..seen.len() {
            // Two common heaps are of one class, so their sum is of class 0.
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
                    (*next..end).for_each(|a| seen[(g[a] ^ g[*rest - a]) as usize] = n);
                    self.work += end - *next;
                    *next = end;
                }
            }
        }
        seen.len()
    }
}
