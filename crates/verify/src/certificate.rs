//! The certificate format, which docs/proofs.md describes.

use std::collections::BTreeMap;

use grundy_base::{Budget, Error, Result, Source, msg};
use grundy_lang::{Rules, Type};
use serde::{Deserialize, Serialize};

use crate::automata::{Machine, Theory};

const FORMAT: &str = "grundy-certificate";
const VERSION: u64 = 1;

/// The size of the largest certificate that is read.
pub const MOST_BYTES: u64 = 64 << 20;

/// A claim about a game, with the hints from which its proof can be rebuilt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    version: u64,
    /// The text of the rules.
    pub rules: String,
    /// The params that are set, with their values in the rule language.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, String>,
    /// The params for all of whose values the claim holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub any: Vec<String>,
    /// Whether play is misère even if the rules do not say so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub misere: bool,
    /// Whether play is normal although the rules say `misere`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub normal: bool,
    /// What is proved.
    pub claim: Claim,
    /// How it is proved.
    pub proof: Proof,
}

/// What a certificate proves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Claim {
    /// This formula is true exactly where the player to move loses.
    P(String),
    /// This formula gives the value.
    Sg(String),
    /// The proof's invariant holds, which is an automaton or a period.
    Invariant,
}

/// Which of the two things a formula or an automaton tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum About {
    /// Whether the player to move loses.
    P,
    /// The Sprague-Grundy value.
    Sg,
}

impl About {
    /// The type of a formula about this.
    pub fn ty(self) -> Type {
        if self == Self::P {
            Type::Bool
        } else {
            Type::Int
        }
    }

    /// The claim that a formula about this makes.
    pub fn claim(self, formula: impl Into<String>) -> Claim {
        if self == Self::P {
            Claim::P(formula.into())
        } else {
            Claim::Sg(formula.into())
        }
    }
}

impl Claim {
    /// The formula, if the claim is one.
    pub fn formula(&self) -> Option<(About, &str)> {
        match self {
            Self::P(text) => Some((About::P, text)),
            Self::Sg(text) => Some((About::Sg, text)),
            Self::Invariant => None,
        }
    }
}

/// Hints, none of which is trusted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    /// The numeration and the facts with which the obligations are decided.
    pub theory: Theory,
    /// Formulas over the fields. Every move lowers one that is not negative, and raises none before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rank: Vec<String>,
    /// A condition on the fields that every opening position meets and every move keeps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    /// A statement about every state, from which the claim follows. Without one the claim itself is that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invariant: Option<Invariant>,
    /// Automata for the recursive defs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defs: Vec<DefTable>,
    /// Whether a value that is an xor over a list is proved one item at a time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_item: bool,
    /// For a split into a range: an automaton for the xor of the values of all positions below a number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub running: Option<Machine>,
    /// For a move that chooses at every index of a list: formulas over the fields, `index` and `item` for good choices.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

/// A statement about every state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Invariant {
    /// A formula over the fields.
    Formula {
        /// What it tells.
        about: About,
        /// Its text.
        text: String,
    },
    /// An automaton that reads the fields, and then the params that may have any value. A value of 1 or more says "loses".
    Automaton {
        /// What it tells.
        about: About,
        /// Its table.
        machine: Machine,
    },
    /// The values of a take-and-break game repeat.
    Period(Period),
}

/// G(n + period) = G(n) + saltus for all n from the preperiod on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Period {
    pub preperiod: u64,
    pub period: u64,
    pub saltus: u64,
    /// The code that the rules amount to.
    pub code: HeapCode,
}

/// Bit j of the digit at place k says that a move may take k counters and leave j heaps, none of them empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeapCode {
    /// The digits from place 0 on.
    pub digits: Vec<u8>,
    /// The digit at any later place k is the one here at k modulo their number; 0 if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeating: Vec<u8>,
}

/// An automaton that is offered as equal to a def, wherever it has a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefTable {
    /// The def's name.
    pub name: String,
    /// Whether the def stands in the rules, rather than in a formula.
    pub in_rules: bool,
    /// How many numbers the automaton reads: the arguments, and then the params that may have any value.
    pub arity: u32,
    /// The arguments, counted from 0, whose sum every recursive call lowers.
    pub lowers: Vec<usize>,
    /// Its table.
    pub machine: Machine,
}

impl Certificate {
    /// A certificate that is yet to be checked.
    pub fn new(rules: &Rules, any: &[String], claim: Claim, proof: Proof) -> Self {
        let text = &rules.source().text;
        Self {
            format: FORMAT.into(),
            version: VERSION,
            rules: text.clone(),
            params: rules
                .settings()
                .map(|(name, value)| (name.into(), value.to_string()))
                .collect(),
            any: any.to_vec(),
            misere: rules.is_misere(),
            // Left out unless the text says `misere`, so that a reader that does not know the key takes all other certificates.
            normal: !rules.is_misere()
                && Rules::from_text(text).is_ok_and(|written| written.is_misere()),
            claim,
            proof,
        }
    }

    /// Reads a certificate, and checks nothing but its form.
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<String>,
            version: Option<u64>,
        }
        if text.len() as u64 > MOST_BYTES {
            let limit = grundy_base::format_bytes(MOST_BYTES);
            return Err(Error::input(msg!(
                "a certificate may have at most {limit}",
                limit
            )));
        }
        let damaged = |cause: serde_json::Error| {
            Error::input(msg!("the certificate is damaged: {cause}", cause))
        };
        // The header is read first, so that a later version is not called damaged for its unknown keys.
        match serde_json::from_str(text).map_err(damaged)? {
            Header { format, .. } if format.as_deref() != Some(FORMAT) => {
                Err(Error::input(msg!("this is not a certificate"))
                    .help(msg!("`grundy prove --certificate FILE` writes one")))
            }
            Header {
                version: Some(version),
                ..
            } if version != VERSION => Err(Error::input(msg!(
                "the certificate has format version {version}, and this program reads version {known}",
                version,
                known = VERSION
            ))),
            _ => serde_json::from_str(text).map_err(damaged),
        }
    }

    /// The text to be saved: JSON, with one line for each key.
    pub fn to_json(&self) -> String {
        let whole = serde_json::to_value(self).unwrap_or_default();
        let lines: Vec<_> = whole
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| format!("  \"{key}\": {value}"))
            .collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }

    /// The rules that it is about, with their params set.
    pub fn game(&self, budget: &Budget) -> Result<Rules> {
        let rules = Rules::parse(Source::new("rules", &self.rules), budget)?;
        let mut settings = Vec::new();
        for (name, text) in &self.params {
            let values = grundy_lang::constants(&Source::new(name, text), budget)?.0;
            let Ok([value]) = <[_; 1]>::try_from(values) else {
                return Err(Error::input(msg!(
                    "the param `{name}` needs one value",
                    name
                )));
            };
            settings.push((name, value));
        }
        let rules = rules.with_params_within(&settings, budget)?;
        match (self.misere, self.normal) {
            (true, true) => Err(Error::input(msg!(
                "the certificate asks for both misère and normal play"
            ))),
            (true, false) => rules.with_misere(),
            (false, true) => Ok(rules.with_normal_play()),
            (false, false) => Ok(rules),
        }
    }
}
