//! A report's contents, apart from any format. All strings here are plain text.

use grundy::{Graph, Outcome, Status};

pub(super) enum Block {
    Heading(String),
    Subheading(String),
    Paragraph(String),
    /// A sentence, led by the word for its status.
    Claim(Status, String, String),
    Bullets(Vec<String>),
    Steps(Vec<String>),
    /// The language, and the text.
    Code(&'static str, String),
    Formula {
        latex: Vec<String>,
        mathml: Vec<String>,
    },
    Table(Grid),
    Graph(Graph),
    /// An SVG element. Markdown has no place for it.
    Plot(String),
}

/// The first row and the first column are headings.
pub(super) struct Grid(pub Vec<Vec<Entry>>);

pub(super) struct Entry {
    pub text: String,
    pub outcome: Option<Outcome>,
}

impl Entry {
    pub fn plain(text: impl ToString) -> Self {
        Self {
            text: text.to_string(),
            outcome: None,
        }
    }
}

/// A sentence in pieces, each with whether it stood between backticks, as code does in messages.
pub(super) fn spans(sentence: &str) -> Vec<(&str, bool)> {
    let pieces: Vec<_> = sentence
        .split('`')
        .zip([false, true].into_iter().cycle())
        .collect();
    let paired = pieces.len() % 2 == 1
        && pieces[1..]
            .iter()
            .rev()
            .skip(1)
            .all(|(text, _)| !text.trim().is_empty());
    if paired {
        pieces
    } else {
        vec![(sentence, false)]
    }
}
