//! What a search gives back.

use grundy_base::{Error, Message, Status};
use grundy_lang::Formula;
use serde::Serialize;

use crate::find::Clues;

/// The formulas that were found, and clues where one was not.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// A condition that holds exactly where the player to move loses.
    pub p: Option<Guess>,
    /// The value.
    pub sg: Option<Guess>,
    /// What the table looks like, if a formula that was wanted is missing.
    pub clues: Option<Clues>,
    /// The work done, in the units of the effort.
    pub work: u64,
    /// The deadline or the interruption that cut the search short, if one did.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

/// A formula that held wherever it was checked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Guess {
    /// The formula.
    pub formula: Formula,
    /// Always [`Status::Conjectured`].
    pub status: Status,
    /// Where it was checked.
    pub checked: Checked,
}

impl Guess {
    pub(crate) fn new(formula: Formula, checked: Checked) -> Self {
        Self {
            formula,
            status: Status::Conjectured,
            checked,
        }
    }
}

/// The evidence for a guess.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// All of this as a phrase: "checked on ...".
    pub summary: Message,
    /// How many solved positions it agrees with.
    pub positions: u64,
    /// The ranges that were checked in full, as settings on the command line.
    pub ranges: Vec<String>,
    /// How many positions beyond those ranges it was tested at.
    pub far_positions: u64,
    /// The largest number in any of them.
    pub largest: u64,
}
