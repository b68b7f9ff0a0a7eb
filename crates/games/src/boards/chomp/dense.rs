//! The value of every bar within a given one, in an array by rank.
//!
//! Values in Chomp run high and nothing falls apart, so pruning saves little, and a plain mex with no hashing wins.

use grundy_base::{Budget, Error, Reservation, Result, msg};

use super::transposed;

/// Bars are ranked in lexicographic order, which puts each after all its options. Rank 0 is the empty bar.
pub(super) struct Dense {
    pub misere: bool,
    /// `ranks[row][length]` counts the ways to fill the rows from `row` down with that row shorter than `length`.
    /// A bar's rank is the sum of these over its rows.
    ranks: Vec<Vec<usize>>,
    values: Vec<u16>,
    _reservation: Reservation,
}

impl Dense {
    pub fn new(bar: &[u32], misere: bool, budget: &Budget) -> Result<Self> {
        // The inner loop runs along a row, so rows should be long.
        let shape = if bar.len() > bar[0] as usize {
            transposed(bar)
        } else {
            bar.into()
        };
        // A value is at most the number of moves.
        let cells: u32 = shape.iter().sum();
        if cells > u16::MAX.into() {
            return Err(Error::unreached(msg!(
                "the values of a bar with more than {limit} squares are out of reach",
                limit = u16::MAX
            )));
        }
        let mut ranks = vec![vec![0_usize, 1]];
        for &longest in shape.iter().rev() {
            let below = &ranks[ranks.len() - 1];
            let mut row = vec![0_usize];
            for length in 0..=longest as usize {
                row.push(row[length].saturating_add(below[(length + 1).min(below.len() - 1)]));
            }
            ranks.push(row);
        }
        ranks.reverse();
        ranks.pop();
        let count = ranks[0][shape[0] as usize + 1];
        let _reservation = budget.reserve((count as u64).saturating_mul(2))?;
        // A bar has half of the squares on average, and a look-up for each takes about two units. Work that cannot be
        // finished is not begun.
        let work = (count as u64).saturating_mul(cells.into());
        if budget.work_left().is_some_and(|left| left < work) {
            return Err(Error::unreached(msg!(
                "this needs more work than was allowed"
            )));
        }
        budget.charge(work);
        let mut table = Self {
            misere,
            ranks,
            values: vec![0; count],
            _reservation,
        };
        table.fill(&shape, budget)?;
        Ok(table)
    }

    pub fn value(&self, bar: &[u32]) -> Option<u32> {
        let rank = |bar: &[u32]| -> Option<usize> {
            let term = |(row, &length): (usize, &u32)| {
                self.ranks.get(row)?.split_last()?.1.get(length as usize)
            };
            bar.iter().enumerate().map(term).sum()
        };
        rank(bar)
            .or_else(|| rank(&transposed(bar)))
            .map(|rank| self.values[rank].into())
    }

    fn fill(&mut self, shape: &[u32], budget: &Budget) -> Result<()> {
        let Self { ranks, values, .. } = self;
        let cells = shape.iter().sum::<u32>() as usize;
        // The empty bar is no option, so it gets a value that no mex reaches.
        (values[0], values[1]) = (cells as u16, self.misere.into());
        let mut bar = vec![0; shape.len()];
        bar[0] = 1;
        let mut after = vec![0; shape[0] as usize];
        let mut reached = vec![0; cells + 8];
        let mut seen: Box<[u8; 1 << 16]> =
            vec![0; 1 << 16].try_into().expect("the length is right");
        let pause = ((1 << 21) / cells).next_power_of_two();
        for rank in 2..values.len() {
            advance(&mut bar, shape);
            // Going up the rows, `after[column]` is the rank once that column and those right of it are cut this high.
            after[..bar[0]].fill(rank);
            let mut count = 0;
            for (ranks, &length) in ranks.iter().zip(&bar).rev() {
                let whole = ranks[length];
                for ((after, &shorter), value) in after[..length]
                    .iter_mut()
                    .zip(ranks)
                    .zip(&mut reached[count..])
                {
                    *after -= whole - shorter;
                    *value = values[*after];
                }
                count += length;
            }
            // Marking apart from the look-ups lets their cache misses overlap.
            reached[count..count + 8].fill(cells as u16);
            for &eight in reached[..count + 7].as_chunks::<8>().0 {
                eight
                    .into_iter()
                    .for_each(|value| seen[usize::from(value)] = 1);
            }
            values[rank] = first_zero(&seen[..]) as u16;
            seen[..=cells].fill(0);
            if rank & (pause - 1) == 0 {
                budget.report(msg!("positions"), rank as u64, Some(values.len() as u64))?;
            }
        }
        Ok(())
    }
}

/// Steps to the next bar within `shape`.
fn advance(bar: &mut [usize], shape: &[u32]) {
    for row in (0..bar.len()).rev() {
        if bar[row] < shape[row] as usize && (row == 0 || bar[row] < bar[row - 1]) {
            bar[row] += 1;
            return;
        }
        bar[row] = 0;
    }
}

/// The first byte that is 0 and not 1, found eight at a time.
fn first_zero(marks: &[u8]) -> usize {
    let gaps = marks
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u64::from_le_bytes(bytes) ^ 0x0101_0101_0101_0101);
    gaps.enumerate()
        .find(|&(_, gaps)| gaps != 0)
        .map_or(marks.len(), |(at, gaps)| {
            8 * at + gaps.trailing_zeros() as usize / 8
        })
}
