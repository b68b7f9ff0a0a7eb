//! What can be asked. An option that is left out of the JSON has its default.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::word;
use crate::emit::{Input, Language, Options, Print};
use crate::play::Player;
use crate::{
    About, Budget, Engine, Game, Header, Layout, Locale, MAX_MOVES, MAX_ORDER, Result, Setup,
    Source, Status,
};

/// A question, with the game and the position that it is about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The game, which all but three questions need.
    pub game: Option<Origin>,
    /// Its params, ranges and convention of play.
    #[serde(default, with = "SetupFields")]
    pub setup: Setup,
    /// The position, for the questions that take one.
    #[serde(default)]
    pub at: Sum,
    /// What is asked.
    pub question: Question,
}

impl Request {
    /// A request with no game and nothing set.
    pub fn new(question: Question) -> Self {
        Self {
            game: None,
            setup: Setup::default(),
            at: Sum::default(),
            question,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Setup", default = "Setup::default", deny_unknown_fields)]
struct SetupFields {
    settings: Vec<(String, String)>,
    any: Vec<String>,
    misere: bool,
    #[serde(with = "word::optional")]
    engine: Option<Engine>,
    #[serde(with = "word")]
    header: Header,
    files: bool,
}

/// Where a game comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// A file of rules or of a graph, a catalogue name, or a heap code.
    Word(String),
    /// Rules, a catalogue name, a heap code or the text of a graph. It is never taken for a path.
    Text(String),
    /// Rules.
    Rules {
        /// What to call them.
        name: String,
        /// Their text.
        text: String,
    },
}

impl Origin {
    /// Opens the game.
    pub fn open(&self, setup: &Setup, budget: &Budget) -> Result<Game> {
        match self {
            Self::Word(word) => Game::open(word, setup, budget),
            Self::Text(text) => Game::from_text(text, setup, budget),
            Self::Rules { name, text } => {
                Game::from_rules(Source::new(name, text.replace("\r\n", "\n")), setup, budget)
            }
        }
    }
}

/// A sum of positions, as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sum {
    /// Opening positions, one to a word, as [`Game::positions`] takes them.
    Words(Vec<String>),
    /// Opening positions on one line, where `+` always joins a sum.
    Typed(String),
    /// Any positions, as an earlier answer printed them. An empty list is the sum with nothing left.
    States(Vec<String>),
}

/// No position. The settings may give one, and a graph or a match can start from an example.
impl Default for Sum {
    fn default() -> Self {
        Self::Words(Vec::new())
    }
}

impl Sum {
    pub(super) fn words(&self) -> Vec<&str> {
        match self {
            Self::Words(words) | Self::States(words) => words.iter().map(String::as_str).collect(),
            Self::Typed(text) if text.trim().is_empty() => Vec::new(),
            Self::Typed(text) => {
                let parts = crate::summands(text);
                // Where a `+` lacks a part beside it, it is a character of a string such as `++-`.
                if parts.contains(&"") {
                    vec![text.trim()]
                } else {
                    parts
                }
            }
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        !matches!(self, Self::States(_)) && self.words().is_empty()
    }
}

/// A certificate or a table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Document {
    /// The file that has it.
    File(PathBuf),
    /// The thing itself.
    Text(String),
}

impl Document {
    pub(super) fn read(&self, most_bytes: u64) -> Result<Arc<Source>> {
        match self {
            Self::File(path) => Source::read(path, most_bytes),
            Self::Text(text) => Ok(Source::new("text", text)),
        }
    }
}

/// What is asked. In JSON the key `ask` names it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
pub enum Question {
    /// The games that have a name. It needs no game.
    Catalogue,
    /// What can be set in a game, and what its positions hold.
    Describe,
    /// The game in the rule language.
    Rules,
    /// The whole method: check, table, pattern, proof, strategy.
    Analyze,
    /// Whether play always ends.
    Check,
    /// Values and outcomes over the ranges.
    Table {
        /// Whether outcomes are enough, which may be much faster.
        #[serde(default)]
        outcomes: bool,
        /// Whether to add misère values and genus symbols.
        #[serde(default)]
        genus: bool,
        /// Whether to add misère canonical forms.
        #[serde(default)]
        canonical: bool,
        /// How large it is where no range is given.
        #[serde(default)]
        cells: Cells,
    },
    /// The statistics of that table.
    Summary {
        /// Whether outcomes are enough.
        #[serde(default)]
        outcomes: bool,
    },
    /// How many positions in the ranges are lost.
    Count,
    /// Who wins the position, and by which moves.
    Solve {
        /// How many winning moves to list at most.
        #[serde(default = "max_moves")]
        max_moves: usize,
    },
    /// The coloured graph below the position, or below an example.
    Graph {
        /// How many moves to follow.
        depth: Option<usize>,
        /// Whether to keep just one winning move from each won position.
        #[serde(default)]
        strategy: bool,
        /// More positions than this are an error.
        max_nodes: Option<usize>,
    },
    /// Formulas, without proofs.
    Find,
    /// Formulas for a user's own table. It needs no game.
    FindIn {
        /// The table.
        data: Document,
        /// How it is laid out, unless that is to be told from the text.
        #[serde(default, with = "word::optional")]
        layout: Option<Layout>,
        /// The first position of a table that gives none.
        #[serde(default)]
        first: u64,
    },
    /// Whether formulas hold. With none, those that [`Find`](Self::Find) gives are tried.
    Prove(Claims),
    /// Whether a certificate proves its claim. It needs no game.
    Verify {
        /// The certificate.
        certificate: Document,
    },
    /// The least period of a game of one heap.
    Period {
        /// The file to save the values to, and to resume from.
        checkpoint: Option<PathBuf>,
        /// Whether a proved period comes with a certificate.
        #[serde(default)]
        certify: bool,
    },
    /// The misère quotient.
    Quotient {
        /// At how many elements to give up.
        #[serde(default = "max_order")]
        max_order: usize,
    },
    /// A program that solves the game.
    Emit(Emit),
    /// A match against the solver, from the position or from an example.
    Play {
        /// Who moves first.
        #[serde(default)]
        first: Player,
    },
    /// One turn of such a match, for a front that keeps the record itself: every move, and the solver's choice.
    Moves,
}

fn max_moves() -> usize {
    MAX_MOVES
}

fn max_order() -> usize {
    MAX_ORDER
}

impl Question {
    pub(super) fn takes_positions(&self) -> bool {
        matches!(
            self,
            Self::Solve { .. } | Self::Graph { .. } | Self::Play { .. } | Self::Moves
        )
    }

    /// Whether it is computed for one value of each param, even where all values were asked for.
    pub(super) fn needs_values_of_params(&self) -> bool {
        self.takes_positions()
            || matches!(
                self,
                Self::Table { .. } | Self::Summary { .. } | Self::Count
            )
    }
}

/// About how many cells the axes without a range make. What is unset fits a screen.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cells {
    /// In a game of one axis.
    pub sequence: Option<u64>,
    /// In a game of more.
    pub grid: Option<u64>,
}

impl Cells {
    /// Enough for a scatter plot or a heat map.
    pub const PICTURE: Self = Self {
        sequence: Some(500),
        grid: Some(64 * 64),
    };

    pub(super) fn for_axes(self, axes: usize) -> Option<u64> {
        if axes > 1 { self.grid } else { self.sequence }
    }
}

/// Formulas of the user's own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claims {
    /// A condition that holds exactly where the player to move loses.
    pub p: Option<String>,
    /// A formula for the value.
    pub sg: Option<String>,
}

impl Claims {
    /// Values come first, since they often prove the outcomes too.
    pub(super) fn given(&self) -> Vec<(About, &str)> {
        [(About::Sg, &self.sg), (About::P, &self.p)]
            .into_iter()
            .filter_map(|(about, text)| Some((about, text.as_deref()?)))
            .collect()
    }
}

/// What a judge asks of a program, and what the program rests on: claims, a certificate, or with neither a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Emit {
    /// Its language.
    #[serde(with = "word")]
    pub language: Language,
    /// What it prints.
    #[serde(with = "word")]
    pub print: Print,
    /// Whether a case is a sum of positions.
    pub sum: bool,
    /// How the cases come.
    #[serde(with = "word")]
    pub input: Input,
    /// What it prints when the player to move wins.
    pub first_wins: String,
    /// What it prints when the player to move loses.
    pub second_wins: String,
    /// The order in which a case gives the free params and the axes. If it is empty, the params come first.
    pub order: Vec<String>,
    /// The params that the input gives once, before the cases.
    pub read: Vec<String>,
    /// The language of its header.
    #[serde(with = "word")]
    pub locale: Locale,
    /// Formulas, which are first put to the prover.
    pub claims: Claims,
    /// A certificate, whose formula is used.
    pub certificate: Option<Document>,
}

impl Default for Emit {
    fn default() -> Self {
        let usual = Options::default();
        Self {
            language: usual.language,
            print: usual.print,
            sum: usual.sum,
            input: usual.input,
            first_wins: usual.first_wins,
            second_wins: usual.second_wins,
            order: usual.order,
            read: usual.read,
            locale: usual.locale,
            claims: Claims::default(),
            certificate: None,
        }
    }
}

impl Emit {
    /// Rests the program on the formulas of an earlier analysis, which saves a search. They are proved again.
    ///
    /// If the one that the program needs is missing, none is taken. Nor is a conjecture that it can do without, which
    /// would only keep the prover busy.
    pub fn reuse(&mut self, p: Option<(&str, Status)>, sg: Option<(&str, Status)>) {
        let needs_values = self.sum || self.print == Print::Value || p.is_none();
        if needs_values && sg.is_none() {
            return;
        }
        let offer = |found: Option<(&str, Status)>, is_needed: bool| match found {
            Some((formula, status)) if is_needed || status == Status::Proved => {
                Some(formula.to_owned())
            }
            _ => None,
        };
        self.claims = Claims {
            p: offer(p, !needs_values),
            sg: offer(sg, needs_values),
        };
    }

    pub(super) fn options(&self) -> Options {
        Options {
            language: self.language,
            print: self.print,
            sum: self.sum,
            input: self.input,
            first_wins: self.first_wins.clone(),
            second_wins: self.second_wins.clone(),
            order: self.order.clone(),
            read: self.read.clone(),
            locale: self.locale,
            ..Options::default()
        }
    }
}
