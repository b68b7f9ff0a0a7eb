//! What the prover hands back.

use std::collections::BTreeMap;
use std::fmt;

use grundy_base::{Budget, Error, Message, Outcome, Result, Source, Status, msg};
use grundy_lang::{Formula, Int, Rules, State, Value};
use serde::Serialize;

use crate::prove::plan::about;
use crate::prove::{About, Certificate};

/// What became of a claim.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Proved, refuted or unknown.
    pub status: Status,
    /// Whether the claim is about losing positions or about values.
    pub about: About,
    /// The claim. A learned automaton has none unless it is short.
    pub formula: Option<String>,
    /// Why it is false.
    pub counterexample: Option<Counterexample>,
    /// If it is unknown, the obligation that stayed open and why.
    pub open: Vec<Message>,
    /// The ranges on which it agrees with computed values, as settings: `m=1 n=0..255`.
    pub checked: Vec<String>,
    /// The proof, one step a sentence.
    pub proof: Vec<Message>,
    /// How to win, if a short way was found and proved.
    pub strategy: Option<Strategy>,
    /// What the checker accepted.
    #[serde(skip)]
    pub certificate: Option<Certificate>,
    /// The limit that stopped the search, if one left the claim unknown.
    #[serde(skip)]
    pub stopped: Option<Error>,
    #[serde(skip)]
    pub(crate) tree: Option<Formula>,
}

impl Report {
    pub(crate) fn new(about: About) -> Self {
        Self {
            status: Status::Unknown,
            about,
            formula: None,
            counterexample: None,
            open: Vec::new(),
            checked: Vec::new(),
            proof: Vec::new(),
            strategy: None,
            certificate: None,
            stopped: None,
            tree: None,
        }
    }

    /// The report of a claim of which nothing is known yet.
    pub(crate) fn of(claim: &Formula) -> Self {
        Self {
            formula: Some(claim.to_string()),
            tree: Some(claim.clone()),
            ..Self::new(about(claim))
        }
    }

    /// The claim as a tree, for the later stages.
    #[doc(hidden)]
    pub fn tree(&self) -> Option<&Formula> {
        self.tree.as_ref()
    }

    /// The report once the work on it has `ended`. A limit is no error, but leaves the claim unknown.
    pub(crate) fn concluded(mut self, ended: Result<()>) -> Result<Self> {
        if let Err(error) = ended {
            if !error.is_limit() {
                return Err(error);
            }
            self.open.extend(sentences(&error));
            self.stopped = Some(error);
        }
        Ok(self)
    }

    pub(crate) fn refute(&mut self, counterexample: Counterexample) {
        self.status = Status::Refuted;
        self.counterexample = Some(counterexample);
    }
}

/// An outcome or a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Answer {
    /// Who wins.
    Outcome(Outcome),
    /// The value.
    Value(Int),
}

impl Answer {
    /// What a formula's result says.
    pub(crate) fn claimed(value: Value) -> Self {
        match value {
            Value::Int(value) => Self::Value(value),
            other => Self::Outcome(Outcome::losing_if(other == Value::Bool(true))),
        }
    }

    /// What a value says about `about`.
    pub(crate) fn of_value(about: About, value: impl Into<Int>) -> Self {
        let value = value.into();
        if about == About::P {
            Self::Outcome(Outcome::losing_if(value.is_zero()))
        } else {
            Self::Value(value)
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Outcome(outcome) => outcome.fmt(f),
            Self::Value(value) => value.fmt(f),
        }
    }
}

/// A position at which a claim is false.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The values of the params that may have any value.
    pub params: BTreeMap<String, Value>,
    /// One value for each axis.
    pub position: Vec<Value>,
    /// What the claim says.
    pub claimed: Answer,
    /// What is true.
    pub actual: Answer,
    /// An option that has what the position was claimed to have, if one is known: a sum of states.
    pub option: Option<Vec<State>>,
    /// The counterexample in words, with the reason.
    pub explanation: Vec<Message>,
}

/// A way to win from every position that can be won: one of a few moves leads to a losing position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Strategy {
    /// The moves in words, such as "take n % 6".
    pub advice: Message,
    /// The moves to try.
    pub moves: Vec<StrategyMove>,
    /// The game's rules with just those moves. At a winning position they give a few of its options, however large
    /// it is, and one of them is lost for the opponent. At a losing position they may fail.
    pub rules: String,
}

impl Strategy {
    /// The [narrowed rules](Self::rules), with the params and the convention of play of `game`.
    pub fn narrowed(&self, game: &Rules, budget: &Budget) -> Result<Rules> {
        let settings: Vec<_> = game
            .settings()
            .map(|(name, value)| (name, value.clone()))
            .collect();
        let rules = Rules::parse(Source::new("rules", &self.rules), budget)?
            .with_params_within(&settings, budget)?;
        if game.is_misere() {
            rules.with_misere()
        } else {
            Ok(rules.with_normal_play())
        }
    }
}

/// A `move` or `split` statement, with expressions for its `for` variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StrategyMove {
    /// The statement's place among the `move` and `split` statements.
    pub rule: usize,
    /// A variable's name, and its value over the fields, the params and the variables before it.
    /// Each variable that is not named runs over its list, which is short or is as long as a list of the position.
    pub values: Vec<(String, String)>,
    /// If the fields are `symmetric`, their names in the statement and in `values`, from that of the least number up.
    /// Where this is empty, every ordering is tried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ascending: Vec<String>,
}

/// A proof that play ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Termination {
    /// Formulas over the fields. Every move lowers one that is not negative, and raises none before it.
    pub rank: Vec<String>,
    /// The states that the proof covers, if not all. Play from an opening position stays among them.
    pub within: Option<String>,
    /// The same in words.
    pub reason: Message,
}

/// An error as sentences, with the text that it points at.
pub(crate) fn sentences(error: &Error) -> Vec<Message> {
    let headline = match error.place() {
        Some((source, span)) => msg!(
            "`{text}`: {cause}",
            text = abridged(source.slice(span)),
            cause = error.message().clone()
        ),
        None => error.message().clone(),
    };
    [headline]
        .into_iter()
        .chain(error.notes().iter().cloned())
        .collect()
}

/// Text on one line, and short enough for a sentence.
pub(crate) fn abridged(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(100) {
        Some((at, _)) => format!("{} ...", &line[..at]),
        None => line,
    }
}
