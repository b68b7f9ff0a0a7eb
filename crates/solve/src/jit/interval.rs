//! Bounds on integers, which let compiled code drop overflow checks, sign fix-ups and bounds checks.

/// Every value lies from `low` to `high`. It is wide enough for the exact result of one operation on words.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const NATURAL: Self = Self::new(0, i64::MAX);
    pub const LENGTH: Self = Self::new(0, u32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        Self {
            low: low as i128,
            high: high as i128,
        }
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low as i64)
    }

    pub fn within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// What is left once a check has ruled out everything beyond `other`.
    pub fn clipped(self, other: Self) -> Self {
        Self {
            low: self.low.clamp(other.low, other.high),
            high: self.high.clamp(other.low, other.high),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// The bounds of an operation that is monotone in each operand while the other is held.
    pub fn corners(self, other: Self, operation: impl Fn(i128, i128) -> i128) -> Self {
        let values =
            [self.low, self.high].map(|a| [other.low, other.high].map(|b| operation(a, b)));
        let values = || values.as_flattened().iter().copied();
        Self {
            low: values().fold(i128::MAX, i128::min),
            high: values().fold(i128::MIN, i128::max),
        }
    }

    /// The bounds of any bitwise combination of such values.
    pub fn bitwise(self) -> Self {
        if self.low < 0 {
            Self::ANY
        } else {
            Self {
                low: 0,
                high: (self.high as u128 + 1).next_power_of_two() as i128 - 1,
            }
        }
    }
}
