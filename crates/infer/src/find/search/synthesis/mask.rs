//! Sets of rows of a sample.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

/// How many rows a sample has.
pub(super) const ROWS: usize = 256;

/// A term's value at each row of a sample.
pub(super) type Column = [i32; ROWS];

/// Stands in a column where the term has no value.
pub(super) const UNDEFINED: i32 = i32::MIN;

pub(super) fn narrow(value: Option<i64>) -> i32 {
    value
        .and_then(|value| value.try_into().ok())
        .unwrap_or(UNDEFINED)
}

/// Unlike `array::from_fn`, this loop is reliably inlined and vectorised.
#[inline(always)]
pub(super) fn each_row<T: Copy + Default>(mut value: impl FnMut(usize) -> T) -> [T; ROWS] {
    let mut column = [T::default(); ROWS];
    for (row, cell) in column.iter_mut().enumerate() {
        *cell = value(row);
    }
    column
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Mask([u64; ROWS / 64]);

macro_rules! wordwise {
    ($($name:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $name for Mask {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                let (word, a, b) = (|$a: u64, $b: u64| $result, self.0, other.0);
                Self([word(a[0], b[0]), word(a[1], b[1]), word(a[2], b[2]), word(a[3], b[3])])
            }
        }
    )*};
}

wordwise! {
    BitAnd bitand |a, b| a & b;
    BitOr bitor |a, b| a | b;
    BitXor bitxor |a, b| a ^ b;
    Sub sub |a, b| a & !b;
}

impl Mask {
    pub const FULL: Self = Self([u64::MAX; _]);

    /// The rows that pass a test.
    #[inline]
    pub fn of(test: impl Fn(usize) -> bool) -> Self {
        // Bytes first, since that loop vectorises; the product then gathers the low bit of each of eight bytes.
        let bytes: [u8; ROWS] = each_row(|row| test(row).into());
        let (groups, _) = bytes.as_chunks::<8>();
        let gather = |group: usize| {
            u64::from_le_bytes(groups[group]).wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        Self(std::array::from_fn(|word| {
            (0..8).fold(0, |bits, part| bits | gather(8 * word + part) << (8 * part))
        }))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn has(self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn rows(self) -> impl Iterator<Item = usize> {
        (0..ROWS).filter(move |&row| self.has(row))
    }
}
