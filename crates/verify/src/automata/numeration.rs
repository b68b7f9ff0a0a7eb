//! How numbers are written as words.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

/// A way of writing natural numbers, most significant digit first, with any number of leading zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Numeration {
    /// The places are the powers of this base.
    Base(u32),
    /// With parameter a, the places are 1, a, a² + 1, ..., each a times the last plus the one before. A digit a is
    /// followed by a digit 0. With a = 1 this is Zeckendorf's numeration with one more 0 at the end.
    Ostrowski(u32),
}

impl Default for Numeration {
    fn default() -> Self {
        Self::BINARY
    }
}

impl Numeration {
    /// Base 2.
    pub const BINARY: Self = Self::Base(2);
    /// Sums of Fibonacci numbers, no two of them neighbours.
    pub const ZECKENDORF: Self = Self::Ostrowski(1);

    /// Whether automata can be built in this numeration.
    pub fn is_supported(self) -> bool {
        matches!(self, Self::Base(2..=64) | Self::Ostrowski(1..=8))
    }

    /// How many digits there are.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base as usize,
            Self::Ostrowski(a) => a as usize + 1,
        }
    }

    /// Appends a digit to a prefix, which is held as its value and its value when shifted one place down.
    pub fn push(self, (value, shifted): (i64, i64), digit: i64) -> (i64, i64) {
        match self {
            Self::Base(base) => (i64::from(base) * value + digit, 0),
            Self::Ostrowski(a) => (i64::from(a) * value + shifted + digit, value),
        }
    }

    /// The values of the places, from the last digit up.
    pub fn places(self) -> impl Iterator<Item = BigInt> {
        let next = move |(place, below): &(BigInt, BigInt)| match self {
            Self::Base(base) => Some((place * base, BigInt::zero())),
            Self::Ostrowski(a) => Some((place * a + below, place.clone())),
        };
        std::iter::successors(Some((BigInt::from(1), BigInt::zero())), next).map(|(place, _)| place)
    }

    /// The digits of a natural number, most significant first.
    pub fn digits(self, number: &BigInt) -> Vec<usize> {
        let places: Vec<BigInt> = self.places().take_while(|place| place <= number).collect();
        let mut rest = number.clone();
        // Taking as much as fits at each place, from the highest down, gives the one well-formed word.
        let digit = |place: &BigInt| {
            let digit = (&rest / place).to_usize().unwrap_or(0);
            rest %= place;
            digit
        };
        places.iter().rev().map(digit).collect()
    }

    /// The number that these digits write.
    pub fn value(self, digits: &[usize]) -> BigInt {
        digits
            .iter()
            .rev()
            .zip(self.places())
            .map(|(&digit, place)| place * digit)
            .sum()
    }
}
