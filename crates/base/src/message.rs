//! Sentences for people, kept as a template and arguments until the language is known.

use std::fmt::Display;

use serde::{Serialize, Serializer};

/// Builds a [`Message`] from an English template and named arguments.
///
/// The template is also the key of its translations, so it is one literal and a whole phrase.
///
/// ```
/// let heap = 7;
/// let text = grundy_base::msg!("heap {heap} has value {value}", heap, value = heap % 3);
/// assert_eq!(text.english(), "heap 7 has value 1");
/// ```
#[macro_export]
macro_rules! msg {
    ($template:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::ToArgument as _;
        $crate::Message::new($template, vec![$((stringify!($name), $crate::msg!(@value $name $($value)?).to_argument())),*])
    }};
    (@value $name:ident) => { &$name };
    (@value $name:ident $value:expr) => { &$value };
}

/// A language in which messages are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locale {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

/// A phrase for people. It serialises in English, since JSON is never translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    template: &'static str,
    arguments: Vec<(&'static str, Argument)>,
}

/// What fills one `{name}` of a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// Shown as it is: a number, a name, a formula.
    Text(String),
    /// Translated in its turn.
    Message(Message),
}

/// Anything that [`msg!`] takes as an argument.
pub trait ToArgument {
    /// The value as an argument.
    fn to_argument(&self) -> Argument;
}

impl<T: Display + ?Sized> ToArgument for T {
    fn to_argument(&self) -> Argument {
        Argument::Text(self.to_string())
    }
}

impl ToArgument for Message {
    fn to_argument(&self) -> Argument {
        Argument::Message(self.clone())
    }
}

impl Message {
    #[doc(hidden)]
    pub fn new(template: &'static str, arguments: Vec<(&'static str, Argument)>) -> Self {
        Self {
            template,
            arguments,
        }
    }

    /// Text that is the same in every language.
    pub fn verbatim(text: impl Display) -> Self {
        Self::new("{text}", vec![("text", text.to_argument())])
    }

    /// The message in English.
    pub fn english(&self) -> String {
        self.render(Locale::En)
    }

    /// The message in `locale`. Braces that name no argument stay as they are.
    pub fn render(&self, locale: Locale) -> String {
        let mut rest = crate::translation::translate(self.template, locale);
        let mut out = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            out += before;
            let named = after.split_once('}').and_then(|(name, tail)| {
                self.arguments
                    .iter()
                    .find(|(known, _)| *known == name)
                    .map(|(_, argument)| (argument, tail))
            });
            match named {
                Some((Argument::Text(text), _)) => out += text,
                Some((Argument::Message(inner), _)) => out += &inner.render(locale),
                None => out.push('{'),
            }
            rest = named.map_or(after, |(_, tail)| tail);
        }
        out + rest
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.english())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn arguments_are_not_read_as_templates() {
        let inner = msg!("set {1, 2} of {who}", who = "{who}");
        assert_eq!(msg!("<{inner}>", inner).english(), "<set {1, 2} of {who}>");
    }
}
