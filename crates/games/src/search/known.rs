//! Partial knowledge of a value, and the questions that are asked of it.

/// Values from here up are found by a full mex: asking about each in turn would expand a position too many times.
pub(crate) const PRUNED_VALUES: u32 = 16;

/// The largest value that [`Known`] holds.
pub(crate) const MAX_VALUE: u32 = EXACT - 1;

const EXACT: u32 = 1 << 31;

/// What the search wants to learn about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// Is the value this one, which is below [`PRUNED_VALUES`]?
    Is(u8),
    /// What is the value?
    Value,
}

impl Question {
    /// The cheapest question that tells whether the value is `value`.
    pub fn whether(value: u32) -> Self {
        if value < PRUNED_VALUES {
            Self::Is(value as u8)
        } else {
            Self::Value
        }
    }
}

/// With the top bit set, the value itself; otherwise bit k says that the value is not k.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Known(u32);

impl Known {
    pub fn exactly(value: u32) -> Self {
        Self(EXACT | value)
    }

    pub fn value(self) -> Option<u32> {
        if self.0 >= EXACT {
            Some(self.0 & MAX_VALUE)
        } else {
            None
        }
    }

    /// The least value that is not excluded, while the value itself is open.
    pub fn floor(self) -> u32 {
        self.0.trailing_ones()
    }

    /// Notes that an option has `value`, so that the position has not.
    pub fn exclude(&mut self, value: u32) {
        if value < PRUNED_VALUES && self.0 < EXACT {
            self.0 |= 1 << value;
        }
    }

    pub fn answers(self, question: Question) -> bool {
        self.0 >= EXACT || matches!(question, Question::Is(value) if self.0 >> value & 1 == 1)
    }

    /// Adds what `other` knows. An exact value is larger than any set of exclusions, and replaces it.
    pub fn merge(&mut self, other: Self) {
        self.0 = if (self.0 | other.0) >= EXACT {
            self.0.max(other.0)
        } else {
            self.0 | other.0
        };
    }
}
