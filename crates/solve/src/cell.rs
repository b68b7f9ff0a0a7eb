//! What is known of one position, and its four-byte form.

use grundy_base::Outcome;

/// What a table says of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// These arguments give no position of the game.
    Outside,
    /// The work stopped before it came here.
    Unknown,
    /// The Sprague-Grundy value, or the misère value. The position is lost exactly if it is 0.
    Value(u32),
    /// Who wins, where the value was not asked for or does not exist.
    Outcome(Outcome),
}

impl Cell {
    /// The value, if it is known.
    #[inline]
    pub fn value(self) -> Option<u32> {
        if let Self::Value(value) = self {
            Some(value)
        } else {
            None
        }
    }

    /// Who wins, if that is known.
    #[inline]
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Value(value) => Some(Outcome::losing_if(value == 0)),
            Self::Outcome(outcome) => Some(outcome),
            Self::Outside | Self::Unknown => None,
        }
    }
}

/// A cell in four bytes.
///
/// A value v is 4v + 1. So compiled code finds v's slot in an array of 32-bit stamps without a shift, and learns
/// whether all options were known by and-ing their low bits. Every other state is even, and fresh memory is unknown.
pub(crate) type Word = u32;

pub(crate) const UNKNOWN: Word = 0;
/// On the line of play being searched: to meet it again is a cycle.
pub(crate) const OPEN: Word = 2;
pub(crate) const OUTSIDE: Word = 4;
const LOST: Word = 6;
const WON: Word = 8;
const DRAWN: Word = 10;
/// The even words from here on are the memo's, for worths that have no cell.
pub(crate) const FIRST_WIDE: Word = 12;

#[inline]
pub(crate) fn known(value: u32) -> Word {
    value << 2 | 1
}

#[inline]
pub(crate) fn value_of(word: Word) -> Option<u32> {
    if word & 1 == 1 { Some(word >> 2) } else { None }
}

impl From<Word> for Cell {
    #[inline]
    fn from(word: Word) -> Self {
        if let Some(value) = value_of(word) {
            return Self::Value(value);
        }
        match word {
            OUTSIDE => Self::Outside,
            LOST => Self::Outcome(Outcome::P),
            WON => Self::Outcome(Outcome::N),
            DRAWN => Self::Outcome(Outcome::D),
            _ => Self::Unknown,
        }
    }
}

impl From<Cell> for Word {
    #[inline]
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Outside => OUTSIDE,
            Cell::Unknown => UNKNOWN,
            Cell::Value(value) => known(value),
            Cell::Outcome(Outcome::P) => LOST,
            Cell::Outcome(Outcome::N) => WON,
            Cell::Outcome(Outcome::D) => DRAWN,
        }
    }
}
