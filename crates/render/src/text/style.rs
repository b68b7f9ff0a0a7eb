//! Lines of text in one language, with or without colour.

use grundy::{Locale, Message, Outcome, Status};
use grundy_base::msg;
use unicode_width::UnicodeWidthStr;

use crate::text::escape::{printable, printable_line};

/// How text is shown.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Its language.
    pub locale: Locale,
    /// Whether it may have terminal colours.
    pub colour: bool,
    /// How many columns a table may take.
    pub width: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            locale: Locale::En,
            colour: false,
            width: 100,
        }
    }
}

impl Style {
    /// A message, ready to print.
    pub fn say(self, message: &Message) -> String {
        printable(&message.render(self.locale))
    }

    /// A message that has no lines of its own, so that any line break in it is part of a name.
    pub fn say_line(self, message: &Message) -> String {
        printable_line(&message.render(self.locale))
    }

    fn paint(self, code: &str, text: &str) -> String {
        if self.colour {
            format!("\x1b[{code}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }

    /// Text that stands out.
    pub fn bold(self, text: &str) -> String {
        self.paint("1", text)
    }

    /// Text that stands back.
    pub fn faint(self, text: &str) -> String {
        self.paint("2", text)
    }

    /// Text in the colour of an outcome: green for N and red for P.
    pub fn tinted(self, outcome: Outcome, text: &str) -> String {
        self.paint(["1;31", "32", "33"][outcome as usize], text)
    }

    pub(crate) fn status(self, status: Status) -> String {
        let (code, word) = match status {
            Status::Proved => ("1;32", msg!("proved")),
            Status::Conjectured => ("1;33", msg!("conjectured")),
            Status::Refuted => ("1;31", msg!("refuted")),
            Status::Unknown => ("1", msg!("unknown")),
        };
        self.paint(code, &format!("[{}]", self.say(&word)))
    }
}

/// Text padded on the left to `width` columns.
pub(crate) fn right(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

/// Text padded on the right to `width` columns.
pub(crate) fn left(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

pub(crate) fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

/// A report being written. What follows a heading is indented.
pub(crate) struct Page {
    pub style: Style,
    pub text: String,
    indent: &'static str,
}

impl Page {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            text: String::new(),
            indent: "",
        }
    }

    pub fn heading(&mut self, title: Message) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.text += &format!("{gap}{}\n", self.style.bold(&self.style.say(&title)));
        self.indent = "  ";
    }

    /// Adds text that is safe to print already.
    pub fn lines(&mut self, text: &str) {
        for line in text.lines() {
            self.text += format!("{}{line}", self.indent).trim_end();
            self.text.push('\n');
        }
    }

    pub fn say(&mut self, message: &Message) {
        self.lines(&self.style.say(message));
    }

    pub fn say_line(&mut self, message: &Message) {
        self.lines(&self.style.say_line(message));
    }

    pub fn say_all(&mut self, messages: &[Message]) {
        for message in messages {
            self.say(message);
        }
    }

    /// A sentence after its status.
    pub fn claim(&mut self, status: Status, message: &Message) {
        self.lines(&format!(
            "{} {}",
            self.style.status(status),
            self.style.say(message)
        ));
    }

    /// Adds text one step further in.
    pub fn block(&mut self, text: &str) {
        for line in printable(text).lines() {
            self.lines(&format!("    {line}"));
        }
    }
}
