//! Is it a finite impartial game?

mod rules;

use grundy_base::{Error, Message, Outcome, Status, msg};
use serde::Serialize;

use crate::position::Position;

pub(crate) const TERMINALS_SHOWN: usize = 12;

/// Whether play always ends. Every game here is impartial by its form: the moves never ask whose turn it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Whether it does, as far as `status` says; `None` if that is unknown.
    pub finite: Option<bool>,
    /// Proved, conjectured from a range, refuted by a cycle, or unknown.
    pub status: Status,
    /// The rank, the range or the cycle, in words.
    pub reason: Message,
    /// Formulas that every move lowers, the first that changes deciding.
    pub rank: Vec<String>,
    /// The ranges that were looked through, as settings.
    pub ranges: String,
    /// How many positions were seen there.
    pub positions: u64,
    /// The least of those at which play ends.
    pub terminals: Vec<Terminal>,
    /// How many such there were.
    pub terminal_count: u64,
    /// Positions that lead each to the next, and the last to the first.
    pub cycle: Option<Vec<Position>>,
    /// A cycle as an error that points at the rule, or the limit that left the question open.
    #[serde(skip)]
    pub error: Option<Error>,
}

/// A position at which play ends.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Terminal {
    /// The position.
    pub position: Position,
    /// Who has won there.
    pub outcome: Outcome,
}

impl Check {
    pub(crate) fn new(status: Status, reason: Message) -> Self {
        let finite = match status {
            Status::Proved | Status::Conjectured => Some(true),
            Status::Refuted => Some(false),
            Status::Unknown => None,
        };
        Self {
            finite,
            status,
            reason,
            rank: Vec::new(),
            ranges: String::new(),
            positions: 0,
            terminals: Vec::new(),
            terminal_count: 0,
            cycle: None,
            error: None,
        }
    }

    pub(crate) fn cyclic(cycle: Vec<Position>) -> Self {
        let mut shown: Vec<_> = cycle
            .iter()
            .take(TERMINALS_SHOWN)
            .map(Position::to_string)
            .collect();
        if cycle.len() > TERMINALS_SHOWN {
            shown.push("...".into());
        }
        shown.push(cycle[0].to_string());
        let reason = msg!(
            "play can go round for ever: {cycle}",
            cycle = shown.join(" -> ")
        );
        Self {
            cycle: Some(cycle),
            ..Self::new(Status::Refuted, reason)
        }
    }
}
