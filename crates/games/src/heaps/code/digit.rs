//! One digit of a code: what may be left after a given number of counters is removed.

use std::fmt;

/// What the heaps left by a split must be like. It does not bear on moves that leave one heap or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Restriction {
    /// Any sizes.
    #[default]
    None,
    /// `!`: no two are equal.
    PairwiseUnequal,
    /// `?`: they are not all equal.
    NotAllEqual,
    /// `=`: they are all equal.
    AllEqual,
}

impl Restriction {
    /// Whether a move may leave `parts`, which are ascending.
    pub(crate) fn admits(self, parts: &[u64]) -> bool {
        match self {
            _ if parts.len() < 2 => true,
            Self::None => true,
            Self::PairwiseUnequal => parts.windows(2).all(|pair| pair[0] != pair[1]),
            Self::NotAllEqual => parts.first() != parts.last(),
            Self::AllEqual => parts.first() == parts.last(),
        }
    }
}

/// The numbers of non-empty heaps that a move may leave, and the restriction on their sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digit {
    counts: u64,
    restriction: Restriction,
}

impl Digit {
    /// The digit 0: no move.
    pub const ZERO: Self = Self {
        counts: 0,
        restriction: Restriction::None,
    };
    /// The digit 3: take the counters, and do not split.
    pub const TAKE: Self = Self {
        counts: 3,
        restriction: Restriction::None,
    };
    /// The largest number of heaps that a digit can name.
    pub const MAX_COUNT: u32 = 62;

    /// Bit c of `counts` allows c heaps to be left, as in an octal digit. Bit 63 allows 63 or more,
    /// so `u64::MAX << 2` is `{2+}`.
    pub fn new(counts: u64, restriction: Restriction) -> Self {
        let restriction = match restriction {
            _ if counts < 4 => Restriction::None,
            Restriction::NotAllEqual if counts < 8 => Restriction::PairwiseUnequal,
            other => other,
        };
        Self {
            counts,
            restriction,
        }
    }

    /// The allowed numbers of heaps, as [`new`](Self::new) takes them.
    pub fn counts(self) -> u64 {
        self.counts
    }

    /// The restriction on splits.
    pub fn restriction(self) -> Restriction {
        self.restriction
    }

    /// Whether a move may leave exactly `count` heaps.
    pub fn allows(self, count: u64) -> bool {
        self.counts >> count.min(63) & 1 == 1
    }

    /// The most heaps that a move may leave, if there is a most.
    pub fn most_heaps(self) -> Option<u32> {
        if self.allows(63) {
            None
        } else {
            Some(self.counts.max(1).ilog2())
        }
    }

    /// The least count from which all counts are treated alike: all allowed, or none.
    pub(crate) fn uniform_from(self) -> u32 {
        64 - if self.allows(63) {
            self.counts.leading_ones()
        } else {
            self.counts.leading_zeros()
        }
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(symbol) = u32::try_from(self.counts)
            .ok()
            .and_then(|counts| char::from_digit(counts, 32))
        {
            write!(f, "{}", symbol.to_ascii_uppercase())?;
        } else if self.most_heaps().is_some() {
            write!(f, "&{};", self.counts)?;
        } else {
            let from = u64::from(self.uniform_from());
            let singly: String = (0..from)
                .filter(|&count| self.allows(count))
                .map(|count| format!("{count},"))
                .collect();
            write!(f, "{{{singly}{from}+}}")?;
        }
        f.write_str(match self.restriction {
            Restriction::None => "",
            Restriction::PairwiseUnequal => "!",
            Restriction::NotAllEqual => "?",
            Restriction::AllEqual => "=",
        })
    }
}
