//! A dense table over a box of states that are all numbers, from the origin.

use grundy_base::{Budget, Reservation, Result};

use crate::cell::{Word, known, value_of};
use crate::table::allocate;
use crate::{Axis, Table};

pub(crate) struct Grid {
    dims: Vec<u64>,
    words: Vec<Word>,
    /// A power of two above every value, and so above every xor of values. Compiled code relies on it.
    value_bound: u32,
    memory: Reservation,
}

/// Steps to the next point of a box in lexicographic order; false after the last.
pub(crate) fn advance(at: &mut [u64], dims: &[u64]) -> bool {
    let Some(axis) = at.iter().zip(dims).rposition(|(at, dim)| at + 1 < *dim) else {
        return false;
    };
    at[axis] += 1;
    at[axis + 1..].fill(0);
    true
}

impl Grid {
    /// No dimension may be 0.
    pub fn new(dims: Vec<u64>, budget: &Budget) -> Result<Self> {
        let (words, memory) = allocate(dims.iter().copied(), budget)?;
        Ok(Self {
            dims,
            words,
            value_bound: 64,
            memory,
        })
    }

    /// A grid that is at least as large each way, with what this one knows.
    pub fn enlarged(&self, dims: Vec<u64>, budget: &Budget) -> Result<Self> {
        let mut larger = Self {
            value_bound: self.value_bound,
            ..Self::new(dims, budget)?
        };
        let (mut at, axis) = (vec![0; self.dims.len()], self.dims.len() - 1);
        for row in self.words.chunks(self.dims[axis] as usize) {
            let start = larger.index(&at).unwrap_or_default();
            larger.words[start..start + row.len()].copy_from_slice(row);
            advance(&mut at[..axis], &self.dims);
        }
        Ok(larger)
    }

    pub fn dims(&self) -> &[u64] {
        &self.dims
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn index(&self, at: &[u64]) -> Option<usize> {
        self.dims.iter().zip(at).try_fold(0, |index, (&dim, &at)| {
            (at < dim).then(|| index * dim as usize + at as usize)
        })
    }

    pub fn point(&self, mut index: usize, at: &mut Vec<u64>) {
        at.resize(self.dims.len(), 0);
        for (at, &dim) in at.iter_mut().zip(&self.dims).rev() {
            (*at, index) = (index as u64 % dim, index / dim as usize);
        }
    }

    #[inline]
    pub fn word(&self, index: usize) -> Word {
        self.words[index]
    }

    #[inline]
    pub fn set(&mut self, index: usize, word: Word) {
        self.words[index] = word;
        self.admit(value_of(word).unwrap_or(0));
    }

    #[inline]
    pub fn set_value(&mut self, index: usize, value: u32) {
        self.set(index, known(value));
    }

    /// Raises the bound above a value that was written through the [`address`](Self::address).
    #[inline]
    pub fn admit(&mut self, value: u32) {
        if value >= self.value_bound {
            self.value_bound = (value + 1).next_power_of_two();
        }
    }

    pub fn value_bound(&self) -> u32 {
        self.value_bound
    }

    pub fn address(&mut self) -> usize {
        self.words.as_mut_ptr() as usize
    }

    /// The table of `counts` numbers from `firsts`. If `symmetric`, only ascending points need be known.
    pub fn into_table(
        mut self,
        firsts: &[u64],
        counts: &[u64],
        symmetric: bool,
        budget: &Budget,
    ) -> Result<Table> {
        let axis = |(&first, &count): (&u64, &u64)| Axis::Numbers {
            first,
            count: count as usize,
        };
        let axes = firsts.iter().zip(counts).map(axis).collect();
        let whole = counts == self.dims;
        // Cells only move towards the front, or are mirrored from ones that stay, so a copy is seldom needed.
        let mut copy = (symmetric && !whole)
            .then(|| allocate(counts.iter().copied(), budget))
            .transpose()?;
        let size = counts.iter().product::<u64>() as usize;
        let (mut offsets, mut at) = (vec![0; counts.len()], vec![0; counts.len()]);
        for index in 0..if whole && !symmetric { 0 } else { size } {
            at.iter_mut()
                .zip(firsts.iter().zip(&offsets))
                .for_each(|(at, (first, offset))| *at = first + offset);
            if symmetric {
                at.sort_unstable();
            }
            let word = self.index(&at).map_or(0, |source| self.words[source]);
            copy.as_mut().map_or(&mut self.words, |(words, _)| words)[index] = word;
            advance(&mut offsets, counts);
        }
        let (mut words, memory) = copy.unwrap_or((self.words, self.memory));
        words.truncate(size);
        Ok(Table::new(axes, words, memory))
    }
}
