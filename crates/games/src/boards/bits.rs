//! A set of small numbers.

use smallvec::SmallVec;

/// Its last word is never zero, so equal sets have equal words, and an empty one takes no memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    /// The numbers below `size` that `holds`.
    pub fn from_fn(size: usize, holds: impl Fn(u32) -> bool) -> Self {
        Self::empty(size).plus((0..size as u32).filter(|&number| holds(number)))
    }

    /// An empty set, with room for the numbers below `size`.
    pub fn empty(size: usize) -> Self {
        Self(SmallVec::with_capacity(size.div_ceil(64)))
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0
            .get(number as usize / 64)
            .is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    /// Tells whether the number is new.
    pub fn insert(&mut self, number: u32) -> bool {
        let new = !self.contains(number);
        let word = number as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (number % 64);
        new
    }

    /// A copy, with these numbers too.
    pub fn with(&self, numbers: impl IntoIterator<Item = u32>) -> Self {
        self.clone().plus(numbers)
    }

    fn plus(mut self, numbers: impl IntoIterator<Item = u32>) -> Self {
        for number in numbers {
            self.insert(number);
        }
        self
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
