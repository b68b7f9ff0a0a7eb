//! Sets of small numbers.

/// A subset of `0..len`. Sets that meet in one operation have the same `len`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bits(Box<[u64]>);

impl Bits {
    pub fn empty(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64)].into())
    }

    /// The indices of the items that pass the test.
    pub fn select<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Self {
        let word = |chunk: &[T]| {
            chunk
                .iter()
                .rev()
                .fold(0, |word, &item| word << 1 | u64::from(test(item)))
        };
        Self(items.chunks(64).map(word).collect())
    }

    /// The numbers that `map` sends into this set.
    pub fn preimage(&self, map: &[u32]) -> Self {
        Self::select(map, |image| self.contains(image))
    }

    #[inline]
    pub fn contains(&self, item: u32) -> bool {
        self.0[item as usize / 64] >> (item % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, item: u32) {
        self.0[item as usize / 64] |= 1 << (item % 64);
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a & !b == 0)
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a & b == 0)
    }

    pub fn unite(&mut self, other: &Self) {
        for (a, b) in self.0.iter_mut().zip(&other.0) {
            *a |= b;
        }
    }

    pub fn intersect(&mut self, other: &Self) {
        for (a, b) in self.0.iter_mut().zip(&other.0) {
            *a &= b;
        }
    }

    /// The members that are not in `other`, ascending.
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> + 'a {
        self.0
            .iter()
            .zip(&other.0)
            .zip(0..)
            .flat_map(|((a, b), index)| {
                let nonzero = |word: u64| Some(word).filter(|&word| word != 0);
                std::iter::successors(nonzero(a & !b), move |word| nonzero(word & (word - 1)))
                    .map(move |word| index * 64 + word.trailing_zeros())
            })
    }
}

/// A set of values that is emptied in constant time, for taking one mex after another.
#[derive(Default)]
pub(crate) struct Mex {
    marks: Vec<u64>,
    round: u64,
}

impl Mex {
    pub fn clear(&mut self) {
        self.round += 1;
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        if value as usize >= self.marks.len() {
            self.marks.resize(value as usize + 1, 0);
        }
        self.marks[value as usize] = self.round + 1;
    }

    /// The least value that is not in the set.
    pub fn least_absent(&self) -> u32 {
        self.marks
            .iter()
            .take_while(|&&mark| mark == self.round + 1)
            .count() as u32
    }

    pub fn of(&mut self, values: impl IntoIterator<Item = u32>) -> u32 {
        self.clear();
        for value in values {
            self.insert(value);
        }
        self.least_absent()
    }
}
