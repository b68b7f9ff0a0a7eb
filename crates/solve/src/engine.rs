//! The engines, by name.

use std::fmt;

use grundy_base::{Message, msg};

/// A way to compute values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The interpreter and a hash map: slow, and the definition of the truth.
    Reference,
    /// Compiled rules over a dense table, for states that are all numbers.
    Compiled,
    /// Compiled rules over packed states in a hash table, for any game.
    Packed,
    /// A sieve for each value, for one heap and a fixed subtraction set.
    Subtraction,
    /// A sliding-window mex, for one heap whose options are intervals.
    Intervals,
    /// A set of values for each line, for moves along rays.
    Rays,
    /// The take-and-break kernels.
    Heaps,
    /// Nimber search, which proves one value without finding all those below it.
    Search,
}

impl Engine {
    /// That it did the work, and why.
    pub fn explanation(self) -> Message {
        msg!(
            "engine: {engine}, because {purpose}",
            engine = self,
            purpose = self.purpose()
        )
    }

    /// Every engine.
    pub const ALL: [Self; 8] = [
        Self::Reference,
        Self::Compiled,
        Self::Packed,
        Self::Subtraction,
        Self::Intervals,
        Self::Rays,
        Self::Heaps,
        Self::Search,
    ];

    /// The games that it is for.
    pub fn purpose(self) -> Message {
        match self {
            Self::Reference => msg!("the plain interpreter solves any game"),
            Self::Compiled => {
                msg!("the state is all numbers, so compiled rules fill a dense table")
            }
            Self::Packed => msg!("the positions that play reaches are packed into a hash table"),
            Self::Subtraction => msg!("every move takes a member of one fixed set from one heap"),
            Self::Intervals => msg!("the options of one heap are whole intervals"),
            Self::Rays => msg!("every move goes any distance along a fixed direction"),
            Self::Heaps => msg!("every move takes from one heap and may break the rest"),
            Self::Search => {
                msg!("one position is asked about, and too many lie below it to solve them all")
            }
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
