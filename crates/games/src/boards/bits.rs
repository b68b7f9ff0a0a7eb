//! A set of small numbers.

use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    /// The numbers below `size` that `holds`.
    pub fn from_fn(size: usize, holds: impl Fn(u32) -> bool) -> Self {
        let mut bits = Self::empty(size);
        (0..size as u32)
            .filter(|&number| holds(number))
            .for_each(|number| _ = bits.insert(number));
        bits
    }

    /// An empty set, with room for the numbers below `size`.
    pub fn empty(size: usize) -> Self {
        Self(smallvec::smallvec![0; size.div_ceil(64)])
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Tells whether the number is new.
    pub fn insert(&mut self, number: u32) -> bool {
        let new = !self.contains(number);
        self.0[number as usize / 64] |= 1 << (number % 64);
        new
    }

    pub fn with(&self, numbers: impl IntoIterator<Item = u32>) -> Self {
        let mut bits = self.clone();
        numbers
            .into_iter()
            .for_each(|number| _ = bits.insert(number));
        bits
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..self.0.len() as u32 * 64).filter(|&number| self.contains(number))
    }

    pub fn heap_bytes(&self) -> usize {
        if self.0.spilled() {
            8 * self.0.capacity() + 16
        } else {
            0
        }
    }
}
