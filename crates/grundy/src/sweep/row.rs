//! The result for one game, as it is stored.

use std::collections::BTreeMap;

use grundy_base::msg;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Finding, Result, Status};

/// The version of the format. It changes when a key changes its meaning, not when one is added.
pub(crate) const VERSION: u64 = 1;
/// How every line begins.
pub(crate) const OPENING: &str = "{\"version\":";

/// How far a game was solved: the weakest status of any claim in its row.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The game could not be analysed.
    Error,
    /// Nothing is claimed.
    #[default]
    Unknown,
    /// Some claim was only checked on a range.
    Conjectured,
    /// Every claim holds for all positions.
    Proved,
}

impl From<Status> for Standing {
    fn from(status: Status) -> Self {
        match status {
            Status::Proved => Self::Proved,
            Status::Conjectured => Self::Conjectured,
            Status::Refuted | Status::Unknown => Self::Unknown,
        }
    }
}

/// A formula in the rule language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Formula {
    /// Its text.
    pub formula: String,
    /// Proved or conjectured.
    pub status: Status,
    /// Where it was checked against computed values.
    pub checked: String,
}

impl From<Finding> for Formula {
    fn from(finding: Finding) -> Self {
        Self {
            formula: finding.formula,
            status: finding.status,
            checked: finding.checked.english(),
        }
    }
}

/// What a game was given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    /// The settings of the axes.
    pub ranges: BTreeMap<String, String>,
    /// In seconds. `None` is no limit.
    pub time: Option<f64>,
    /// In bytes. `None` is the default share of the machine.
    pub memory: Option<u64>,
}

/// What was found out about one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    pub(crate) version: u64,
    /// The game with its params, as a command line gives them. No two games of a family share it.
    pub id: String,
    /// The code, the catalogue name or the file's name.
    pub game: String,
    /// The params that were set. An integer beyond 64 bits is a string of digits.
    pub params: BTreeMap<String, Value>,
    /// How far the game was solved.
    pub status: Standing,
    /// The least preperiod.
    pub preperiod: Option<u64>,
    /// The least period.
    pub period: Option<u64>,
    /// What each period adds.
    pub saltus: Option<u64>,
    /// Where the player to move loses.
    pub p: Option<Formula>,
    /// The value.
    pub sg: Option<Formula>,
    /// How much was computed, the largest value and the like, or the order of a quotient.
    pub statistics: Map<String, Value>,
    /// The first values. `None` stands where a table has no position.
    pub values: Vec<Option<u32>>,
    /// The limit that ended the work.
    pub stopped: Option<String>,
    /// Why the game could not be analysed.
    pub error: Option<String>,
    /// How long it took.
    pub seconds: f64,
    /// A hash of the rules and the question, by which a resumed sweep knows its own rows.
    pub(crate) question: String,
    /// The ranges and limits, by which a resumed sweep knows what to run again. Not every stored row has them.
    pub(crate) attempt: Option<Attempt>,
}

impl Row {
    /// How many heaps the search for a period computed.
    pub(crate) fn heaps(&self) -> Option<u64> {
        self.statistics.get("heaps")?.as_u64()
    }

    pub(crate) fn has_formula(&self) -> bool {
        self.p.is_some() || self.sg.is_some()
    }

    /// The row as one line of JSON, with its line end.
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a row's keys are strings") + "\n"
    }

    /// Reads a line that [`line`](Self::line) wrote.
    pub fn parse(line: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let row = serde_json::from_slice::<Self>(line);
        let version = match &row {
            Ok(row) => Some(row.version),
            Err(_) => serde_json::from_slice::<Versioned>(line)
                .ok()
                .map(|line| line.version),
        };
        match version {
            Some(version) if version > VERSION => Err(Error::input(msg!(
                "these results have format {version}, which a newer Grundy wrote",
                version
            ))),
            _ => row.map_err(|cause| {
                Error::input(msg!("this is not a row of a sweep: {cause}", cause))
            }),
        }
    }
}
