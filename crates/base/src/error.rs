//! The one error type, and how it is shown.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Locale, Message, Source, Span, msg};

/// The result of any stage.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, a file or an argument is at fault.
    Input,
    /// Play can return to a position, in a game that does not allow it.
    Cycle,
    /// A formula or a certificate that the work was to rest on is false.
    Refuted,
    /// The time ran out.
    Time,
    /// The work needs more memory than it may use.
    Memory,
    /// The work was cancelled.
    Interrupted,
    /// The question is sound, but beyond what the methods reach.
    Unreached,
}

/// What went wrong, where, and what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: Message,
    place: Option<(Arc<Source>, Span)>,
    notes: Vec<Message>,
    help: Option<Message>,
    warning: bool,
}

impl Error {
    /// An error of any kind.
    #[cold]
    pub fn new(kind: ErrorKind, message: Message) -> Self {
        Self(Box::new(Details {
            kind,
            message,
            place: None,
            notes: Vec::new(),
            help: None,
            warning: false,
        }))
    }

    /// An error in the user's input.
    #[cold]
    pub fn input(message: Message) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// A sound question that the methods do not reach.
    #[cold]
    pub fn unreached(message: Message) -> Self {
        Self::new(ErrorKind::Unreached, message)
    }

    /// A doubt about the input, which is shown and does not stop the work.
    pub fn warning(message: Message) -> Self {
        let mut error = Self::input(message);
        error.0.warning = true;
        error
    }

    /// Points at a place, unless the error has one: the innermost place is the most useful.
    #[must_use]
    pub fn at(mut self, source: &Arc<Source>, span: Span) -> Self {
        self.0.place.get_or_insert_with(|| (source.clone(), span));
        self
    }

    /// Adds a circumstance.
    #[must_use]
    pub fn note(mut self, note: Message) -> Self {
        self.0.notes.push(note);
        self
    }

    /// Suggests the fix.
    #[must_use]
    pub fn help(mut self, help: Message) -> Self {
        self.0.help = Some(help);
        self
    }

    /// Why work stopped.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the input was sound, and only a limit stood in the way.
    pub fn is_limit(&self) -> bool {
        !matches!(
            self.0.kind,
            ErrorKind::Input | ErrorKind::Cycle | ErrorKind::Refuted
        )
    }

    /// The headline.
    pub fn message(&self) -> &Message {
        &self.0.message
    }

    /// The circumstances.
    pub fn notes(&self) -> &[Message] {
        &self.0.notes
    }

    /// The suggested fix.
    pub fn suggestion(&self) -> Option<&Message> {
        self.0.help.as_ref()
    }

    /// The place in the input.
    pub fn place(&self) -> Option<(&Source, Span)> {
        self.0
            .place
            .as_ref()
            .map(|(source, span)| (&**source, *span))
    }

    /// The whole error as a terminal shows it, with the source line underlined.
    pub fn render(&self, locale: Locale, colour: bool) -> String {
        let (level, name) = if self.0.warning {
            (Level::WARNING, msg!("warning"))
        } else if self.is_limit() {
            (Level::WARNING, msg!("stopped"))
        } else {
            (Level::ERROR, msg!("error"))
        };
        let title = level
            .with_name(name.render(locale))
            .primary_title(self.0.message.render(locale));
        let mut group = Group::with_title(title);
        if let Some((source, span)) = self.place() {
            let text = source.text.as_str();
            let range = text.floor_char_boundary(span.start as usize)
                ..text.ceil_char_boundary(span.end as usize);
            let mark = AnnotationKind::Primary.span(range);
            group = group.element(
                Snippet::source(text)
                    .path(source.name.as_str())
                    .annotation(mark),
            );
        }
        for note in &self.0.notes {
            group = group.element(
                Level::NOTE
                    .with_name(msg!("note").render(locale))
                    .message(note.render(locale)),
            );
        }
        if let Some(help) = &self.0.help {
            group = group.element(
                Level::HELP
                    .with_name(msg!("help").render(locale))
                    .message(help.render(locale)),
            );
        }
        if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
        .render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(Locale::En, false))
    }
}

impl std::error::Error for Error {}
