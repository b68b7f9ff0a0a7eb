//! What a search for formulas hands back.

use grundy_base::{Budget, Error, ErrorKind, Message, Result, Status};
use grundy_lang::{Formula, Rules};
use serde::Serialize;

use crate::apply::{Claim, Claims};
use crate::find::{self, Clues, Guess};
use crate::prove::{Certificate, Report, Strategy};

/// A formula, and how far it is established.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The formula in the rule language. Any defs stand on lines of their own before it.
    pub formula: String,
    /// Proved or conjectured.
    pub status: Status,
    /// Where it was checked against computed values: "checked on ...".
    pub checked: Message,
    /// The proof, one step a sentence.
    pub proof: Vec<Message>,
    /// If a proof was tried in vain, what stayed open.
    pub open: Vec<Message>,
    /// How to win, if a short way was found and proved.
    pub strategy: Option<Strategy>,
    /// What the checker accepted.
    #[serde(skip)]
    pub certificate: Option<Certificate>,
    #[serde(skip)]
    tree: Formula,
}

impl From<Guess> for Finding {
    fn from(guess: Guess) -> Self {
        Self {
            formula: guess.formula.to_string(),
            status: guess.status,
            checked: guess.checked.summary,
            proof: Vec::new(),
            open: Vec::new(),
            strategy: None,
            certificate: None,
            tree: guess.formula,
        }
    }
}

impl Finding {
    /// Whether it holds at every position, and is not only conjectured.
    pub fn is_proved(&self) -> bool {
        self.status == Status::Proved
    }

    /// The guess with what the prover made of it, which was not to refute it.
    pub(super) fn after(self, report: Report) -> Self {
        if report.status != Status::Proved {
            return Self {
                open: report.open,
                ..self
            };
        }
        Self {
            status: Status::Proved,
            proof: report.proof,
            strategy: report.strategy,
            certificate: report.certificate,
            ..self
        }
    }

    fn claim(&self) -> Claim {
        Claim {
            formula: self.tree.clone(),
            status: self.status,
            checked: Some(self.checked.clone()),
        }
    }
}

/// The formulas of a game or a table.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Patterns {
    /// Where the player to move loses.
    pub p: Option<Finding>,
    /// The value.
    pub sg: Option<Finding>,
    /// What the table looks like, where a formula is missing.
    pub clues: Option<Clues>,
    /// The limit that cut the search short.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

impl From<find::Report> for Patterns {
    fn from(report: find::Report) -> Self {
        Self {
            p: report.p.map(Into::into),
            sg: report.sg.map(Into::into),
            clues: report.clues,
            stopped: report.stopped,
        }
    }
}

impl Patterns {
    pub(super) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.p.iter().chain(&self.sg)
    }

    /// The proved way to win, if either formula has one.
    pub fn strategy(&self) -> Option<&Strategy> {
        self.findings()
            .find_map(|finding| finding.strategy.as_ref())
    }

    /// The formulas as the later stages take them. It fails if the search was interrupted.
    #[doc(hidden)]
    pub fn claims(&self, rules: &Rules) -> Result<Claims> {
        if let Some(error) = &self.stopped
            && error.kind() == ErrorKind::Interrupted
        {
            return Err(error.clone());
        }
        let narrowed = |strategy: &Strategy| strategy.narrowed(rules, &Budget::unlimited());
        Ok(Claims {
            p: self.p.as_ref().map(Finding::claim),
            sg: self.sg.as_ref().map(Finding::claim),
            winning: self.strategy().map(narrowed).transpose()?,
        })
    }
}
