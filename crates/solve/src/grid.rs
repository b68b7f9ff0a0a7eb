//! A dense table over a box of states that are all numbers, from the origin.

use grundy_base::{Budget, Reservation, Result};
use grundy_lang::choices::next_tuple;

use crate::axis::Axis;
use crate::cell::{UNKNOWN, Word, known, value_of};
use crate::table::{Table, allocate};

pub(crate) struct Grid {
    dims: Vec<u64>,
    words: Vec<Word>,
    /// A power of two above every value, and so above every xor of values. Compiled code relies on it.
    value_bound: u32,
    memory: Reservation,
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

    /// A grid that holds both this one and a box of `dims`, with what this one knows.
    pub fn enlarged(&self, dims: &[u64], budget: &Budget) -> Result<Self> {
        let dims = dims
            .iter()
            .zip(&self.dims)
            .map(|(a, b)| *a.max(b))
            .collect();
        let mut larger = Self {
            value_bound: self.value_bound,
            ..Self::new(dims, budget)?
        };
        let axis = self.dims.len() - 1;
        let mut at = vec![0; self.dims.len()];
        for row in self.words.chunks(self.dims[axis] as usize) {
            let start = larger.index(&at).unwrap_or_default();
            larger.words[start..start + row.len()].copy_from_slice(row);
            next_tuple(&mut at[..axis], &self.dims);
        }
        Ok(larger)
    }

    pub fn dims(&self) -> &[u64] {
        &self.dims
    }

    pub fn covers(&self, dims: &[u64]) -> bool {
        self.dims.iter().zip(dims).all(|(have, need)| have >= need)
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn index(&self, at: &[u64]) -> Option<usize> {
        let mut index = 0;
        for (&dim, &at) in self.dims.iter().zip(at) {
            if at >= dim {
                return None;
            }
            index = index * dim as usize + at as usize;
        }
        Some(index)
    }

    pub fn point(&self, mut index: usize, at: &mut Vec<u64>) {
        at.resize(self.dims.len(), 0);
        for (at, &dim) in at.iter_mut().zip(&self.dims).rev() {
            *at = index as u64 % dim;
            index /= dim as usize;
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

    /// Raises the bound above a value. Compiled code writes cells itself, and then calls this.
    #[inline]
    pub fn admit(&mut self, value: u32) {
        if value >= self.value_bound {
            self.value_bound = (value + 1).next_power_of_two();
        }
    }

    #[cfg(feature = "jit")]
    pub fn value_bound(&self) -> u32 {
        self.value_bound
    }

    #[cfg(feature = "jit")]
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
        if whole && !symmetric {
            return Ok(Table::new(axes, self.words, self.memory));
        }
        // Cells only move towards the front, or are mirrored from ones that stay, so a copy is seldom needed.
        let mut copy = None;
        if symmetric && !whole {
            copy = Some(allocate(counts.iter().copied(), budget)?);
        }
        let size = counts.iter().product::<u64>() as usize;
        let mut offsets = vec![0; counts.len()];
        let mut at = vec![0; counts.len()];
        for index in 0..size {
            for (at, (first, offset)) in at.iter_mut().zip(firsts.iter().zip(&offsets)) {
                *at = first + offset;
            }
            if symmetric {
                at.sort_unstable();
            }
            let word = self.index(&at).map_or(UNKNOWN, |source| self.words[source]);
            match &mut copy {
                Some((words, _)) => words[index] = word,
                None => self.words[index] = word,
            }
            next_tuple(&mut offsets, counts);
        }
        let (mut words, memory) = copy.unwrap_or((self.words, self.memory));
        words.truncate(size);
        Ok(Table::new(axes, words, memory))
    }
}
