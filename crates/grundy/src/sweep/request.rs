//! A sweep as it is asked for.

use crate::Setup;

/// What is swept.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A file, a catalogue name, or a heap code in which each `?` is an octal digit.
    Word(String),
    /// Rules.
    Rules {
        /// What to call them.
        name: String,
        /// Their text.
        text: String,
    },
}

/// A sweep as it is asked for.
#[derive(Clone, Debug)]
pub struct Request {
    /// The game or the pattern of codes.
    pub subject: Subject,
    /// A param that is set to several values, such as `1..9` for an integer, takes each in turn.
    pub setup: Setup,
    /// List params, each with a list whose non-empty subsets it takes in turn.
    pub subsets: Vec<(String, String)>,
    /// What is asked of each game.
    pub analysis: Analysis,
}

impl Request {
    /// A request with nothing set.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            setup: Setup::default(),
            subsets: Vec::new(),
            analysis: Analysis::default(),
        }
    }

    /// The files that it may read: the game's, and those of its `@FILE` settings.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        let mut files: Vec<_> = self.setup.setting_files().collect();
        if let Subject::Word(word) = &self.subject {
            files.push(word.into());
        }
        files
    }
}

/// What is asked of each game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Analysis {
    /// The period of a heap code. For rules, a period if they have one heap, and failing its proof, formulas.
    #[default]
    Auto,
    /// The period alone.
    Period,
    /// Formulas alone.
    Formula,
    /// The misère quotient.
    Quotient,
}

impl Analysis {
    /// Every analysis.
    pub const ALL: [Self; 4] = [Self::Auto, Self::Period, Self::Formula, Self::Quotient];

    /// What it is called on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Period => "period",
            Self::Formula => "formula",
            Self::Quotient => "quotient",
        }
    }
}
