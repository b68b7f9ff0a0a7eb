//! The words in which results are stated.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Who wins a position under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// The player to move loses: every move leads to an N-position.
    P,
    /// The player to move wins: some move leads to a P-position.
    N,
    /// Neither player can force a win. Only games with cycles have draws.
    D,
}

impl Outcome {
    /// P if `losing`, else N.
    pub fn losing_if(losing: bool) -> Self {
        if losing { Self::P } else { Self::N }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// How far a claim is established.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// True for all positions.
    Proved,
    /// True on the range that was checked.
    Conjectured,
    /// False, with a counterexample.
    Refuted,
    /// Nothing is established.
    Unknown,
}

/// What an answer about given positions rests on, from firmest to weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Worked out from the rules.
    Computed,
    /// Read off a proved formula.
    Proved,
    /// Read off a formula that was only checked on a range.
    Conjectured,
}
