//! Messages in the reader's language, and errors at their places in the page's editors.

use grundy::api::Notice;
use grundy::{Error, ErrorKind, Locale, Message};
use grundy_base::msg;

use super::protocol::{Editor, Place, Problem, Question, Request, Severity};

/// The language, and the texts of the editors.
#[derive(Clone, Copy)]
pub(super) struct Localiser<'r> {
    pub locale: Locale,
    rules: &'r str,
    formula: &'r str,
}

impl<'r> Localiser<'r> {
    pub fn new(locale: Locale, request: &'r Request) -> Self {
        Self {
            locale,
            rules: &request.game.rules,
            formula: match &request.question {
                Question::Prove { formula, .. } => formula,
                _ => "",
            },
        }
    }

    pub fn sentence(self, message: &Message) -> String {
        message.render(self.locale)
    }

    pub fn sentences<'m>(self, messages: impl IntoIterator<Item = &'m Message>) -> Vec<String> {
        let messages = messages.into_iter();
        messages.map(|message| self.sentence(message)).collect()
    }

    pub fn notice(self, notice: Notice) -> Problem {
        let warning = match notice {
            Notice::Warning(warning) => warning,
            Notice::Remark(message) => Error::warning(message),
        };
        Problem {
            severity: Severity::Warning,
            ..self.problem(&warning)
        }
    }

    pub fn problem(self, error: &Error) -> Problem {
        Problem {
            place: self.place(error),
            ..Problem::new(error, self.locale)
        }
    }

    fn place(self, error: &Error) -> Option<Place> {
        let (source, span) = error.place()?;
        let (editor, text) = [(Editor::Rules, self.rules), (Editor::Formula, self.formula)]
            .into_iter()
            .find(|(_, text)| text.trim() == source.text.trim())?;
        let offset = text.find(&source.text)?;
        let before = |at: u32| &text[..text.floor_char_boundary(offset + at as usize)];
        Some(Place {
            editor,
            from: before(span.start).encode_utf16().count(),
            to: before(span.end).encode_utf16().count(),
            line: before(span.start).matches('\n').count() + 1,
        })
    }
}

impl Problem {
    /// An error that lies in no editor.
    pub fn new(error: &Error, locale: Locale) -> Self {
        let help = match error.kind() {
            ErrorKind::Time | ErrorKind::Memory => Some(msg!(
                "ask about smaller positions, or start `grundy serve` with a larger --time or --memory"
            )),
            _ => error.suggestion().cloned(),
        };
        Self {
            severity: if error.is_limit() {
                Severity::Limit
            } else {
                Severity::Error
            },
            message: error.message().render(locale),
            notes: error
                .notes()
                .iter()
                .map(|note| note.render(locale))
                .collect(),
            help: help.map(|help| help.render(locale)),
            place: None,
        }
    }
}
