//! What the page asks, and the lines that it gets back. The other side is `web/src/protocol.ts`.

use grundy_base::{Error, ErrorKind, Locale, Message, Source, msg};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Debug, Deserialize)]
pub(crate) struct Request {
    #[serde(default)]
    pub game: Stated,
    pub question: Question,
}

/// A game as the page states it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Stated {
    pub rules: String,
    pub params: Vec<(String, String)>,
    /// These bound tables alone. A formula is looked for without them, so that a small table does not hide it.
    pub ranges: Vec<(String, String)>,
    pub any: Vec<String>,
    pub misere: bool,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(crate) enum Question {
    Library,
    Shape,
    Table {
        picture: bool,
    },
    Graph {
        at: Sum,
        depth: Option<usize>,
        strategy: bool,
    },
    Analyze,
    Prove {
        about: grundy::About,
        formula: String,
    },
    Emit(Program),
    Play {
        at: Sum,
    },
}

/// A sum of positions.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Sum {
    /// Opening positions as the user typed them, with `+` between. If it is blank, an example is taken.
    Typed(String),
    /// States as an earlier answer printed them.
    States(Vec<String>),
}

#[derive(Debug, Deserialize)]
pub(crate) struct Program {
    pub language: String,
    pub print: String,
    pub input: String,
    pub sum: bool,
    pub first_wins: String,
    pub second_wins: String,
    pub p: Option<String>,
    pub sg: Option<String>,
}

/// One line of a response. Progress comes any number of times, and then one of the others.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Line {
    Progress {
        unit: String,
        done: u64,
        total: Option<u64>,
    },
    Answer(Json),
    Problem(Problem),
}

impl Line {
    pub fn text(&self) -> String {
        serde_json::to_string(self).expect("a line has only text for keys") + "\n"
    }

    pub fn is_progress(text: &[u8]) -> bool {
        text.starts_with(br#"{"progress":"#)
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Problem {
    severity: &'static str,
    message: String,
    notes: Vec<String>,
    help: Option<String>,
    place: Option<Place>,
}

/// A range of one of the page's editors, in the UTF-16 units that it counts in.
#[derive(Debug, Serialize)]
struct Place {
    #[serde(rename = "in")]
    editor: &'static str,
    from: usize,
    to: usize,
    line: usize,
}

/// Puts messages and errors as the page shows them.
#[derive(Clone, Copy)]
pub(crate) struct Voice<'r> {
    pub locale: Locale,
    request: Option<&'r Request>,
}

impl<'r> Voice<'r> {
    pub fn new(locale: Locale, request: Option<&'r Request>) -> Self {
        Self { locale, request }
    }

    pub fn say(self, message: &Message) -> String {
        message.render(self.locale)
    }

    pub fn say_all<'m>(self, messages: impl IntoIterator<Item = &'m Message>) -> Vec<String> {
        messages
            .into_iter()
            .map(|message| self.say(message))
            .collect()
    }

    pub fn warning(self, error: &Error) -> Problem {
        Problem {
            severity: "warning",
            ..self.problem(error)
        }
    }

    pub fn problem(self, error: &Error) -> Problem {
        let help = match error.kind() {
            ErrorKind::Time | ErrorKind::Memory => Some(msg!(
                "ask about smaller positions, or start `grundy serve` with a larger --time or --memory"
            )),
            _ => error.suggestion().cloned(),
        };
        Problem {
            severity: if error.is_limit() { "limit" } else { "error" },
            message: self.say(error.message()),
            notes: self.say_all(error.notes()),
            help: help.map(|help| self.say(&help)),
            place: error.place().and_then(|(source, span)| {
                self.place(source, span.start as usize, span.end as usize)
            }),
        }
    }

    fn place(self, source: &Source, start: usize, end: usize) -> Option<Place> {
        let request = self.request?;
        let formula = if let Question::Prove { formula, .. } = &request.question {
            formula.as_str()
        } else {
            ""
        };
        let editors = [("rules", request.game.rules.as_str()), ("formula", formula)];
        let (editor, text) = editors
            .into_iter()
            .find(|(_, text)| text.trim() == source.text.trim())?;
        let offset = text.find(&source.text)?;
        let before = |at: usize| &text[..text.floor_char_boundary(offset + at)];
        let [from, to] = [start, end].map(|at| before(at).encode_utf16().count());
        Some(Place {
            editor,
            from,
            to,
            line: before(start).matches('\n').count() + 1,
        })
    }
}
