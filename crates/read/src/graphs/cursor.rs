//! The unread rest of a text, for the readers of Mermaid and DOT.

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest;
        taken
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.0
            .strip_prefix(prefix)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.0.find(|letter| !keep(letter)).unwrap_or(self.0.len()))
    }

    /// The text before `end`, which is passed too. None if there is no `end`.
    pub fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.0.split_once(end)?;
        self.0 = rest;
        Some(taken)
    }

    /// The next word or sign, to point an error at.
    pub fn next_word(mut self) -> &'a str {
        match self.take_while(char::is_alphanumeric) {
            "" => self.take(self.0.chars().next().map_or(0, char::len_utf8)),
            word => word,
        }
    }
}
