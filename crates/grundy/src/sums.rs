//! Sums as people type them. A `+` may join positions or add numbers, and a space may stand where a comma is meant.

use grundy_base::{Budget, Error, Message, msg};
use grundy_lang::tree::Field;
use grundy_lang::{Kind as FieldKind, Value};

use crate::Game;
use crate::position::{is_bare_string, read_values};

const PLUS: [char; 2] = ['+', '\u{ff0b}'];

/// The pieces between the plus signs that stand outside brackets and quotes.
pub fn summands(text: &str) -> Vec<&str> {
    let (mut depth, mut closing_quote, mut escaped) = (0, None, false);
    let is_plus = |character: char| {
        match (closing_quote, character) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(quote), _) if character == quote => closing_quote = None,
            (Some(_), _) => {}
            (None, '"') => closing_quote = Some('"'),
            // Within a vertex's name this is a prime.
            (None, '\'') if text.trim_start().starts_with('\'') => closing_quote = Some('\''),
            (None, '\u{201c}') => closing_quote = Some('\u{201d}'),
            (None, '(' | '[' | '{' | '\u{ff08}' | '\u{3010}') => depth += 1,
            (None, ')' | ']' | '}' | '\u{ff09}' | '\u{3011}') => depth -= 1,
            (None, _) => return depth == 0 && PLUS.contains(&character),
        }
        false
    };
    text.split(is_plus).map(str::trim).collect()
}

/// The parts of `text`, if it is a sum and each has the shape of a position.
fn parts<'t>(text: &'t str, fields: &[Field], budget: &Budget) -> Option<Vec<&'t str>> {
    let is_position = |part: &&str| match read_values(part, fields, budget) {
        Ok(values) => {
            let conforms =
                |(value, field): (&Value, &Field)| value.conform(&field.kind.ty()).is_some();
            values.len() == fields.len() && values.iter().zip(fields).all(conforms)
        }
        Err(_) => false,
    };
    let parts = summands(text);
    if parts.len() > 1 && parts.iter().all(is_position) {
        Some(parts)
    } else {
        None
    }
}

/// Whether text is written as a number near a round one is, such as `10**18+3`, `1e9+7` or `(1<<40)+1`.
fn is_arithmetic(text: &str) -> bool {
    let is_operator =
        |character: char| character.is_alphabetic() || "*<\u{ff0a}\u{d7}".contains(character);
    let is_spaced = text.contains(" +") || text.contains("+ ");
    text.contains(is_operator) && !is_spaced && !text.contains(['"', '\'', '\u{201c}'])
}

/// A word as a shell takes it.
fn quoted(word: &str) -> String {
    if word
        .chars()
        .all(|character| character.is_alphanumeric() || character == ',')
    {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn spelling(parts: &[&str]) -> String {
    parts
        .iter()
        .map(|part| quoted(part))
        .collect::<Vec<_>>()
        .join(" + ")
}

/// The error for a sum that was given as one position.
pub(crate) fn undivided(word: &str, parts: &[&str]) -> Error {
    Error::input(msg!(
        "`{word}` is a sum, where one position is expected",
        word
    ))
    .help(msg!(
        "give each part as an argument of its own: {sum}",
        sum = spelling(parts)
    ))
}

/// The error for a word that reads as a sum of positions, which is how one prints. It must not be added up.
pub(crate) fn ambiguity(text: &str, fields: &[Field], budget: &Budget) -> Option<Error> {
    if is_arithmetic(text) {
        return None;
    }
    let parts = parts(text, fields, budget)?;
    let Some(values) = read_values(text, fields, budget)
        .ok()
        .filter(|values| values.len() == fields.len())
    else {
        return Some(undivided(text, &parts));
    };
    let one = values
        .iter()
        .map(Value::to_string)
        .collect::<Vec<_>>()
        .join(",");
    let error = Error::input(msg!(
        "`{word}` could be a sum of positions, or one position",
        word = text
    ));
    Some(error.help(msg!(
        "for the sum, give each part as an argument of its own: {sum}; for one position write {one}, or put the addition in parentheses",
        sum = spelling(&parts),
        one = quoted(&one)
    )))
}

/// The words with commas between them, if they are several and each is a bare number.
pub(crate) fn with_commas(words: &[&str]) -> Option<String> {
    if words.len() > 1
        && words
            .iter()
            .all(|word| word.chars().all(char::is_alphanumeric))
    {
        Some(words.join(","))
    } else {
        None
    }
}

impl Game {
    /// What [`positions`](Self::positions) decided where its words could be read in two ways. Show these to the user.
    pub fn notices_on(&self, words: &[impl AsRef<str>], budget: &Budget) -> Vec<Message> {
        let Ok(Some(rules)) = self.computed_rules(budget) else {
            return Vec::new();
        };
        let (axes, mut notices) = (rules.axes(), Vec::new());
        let words: Vec<&str> = words.iter().map(|word| word.as_ref().trim()).collect();
        if let ([axis], Some(form)) = (axes, with_commas(&words))
            && !matches!(axis.kind, FieldKind::Natural | FieldKind::String)
        {
            notices.push(msg!(
                "This is read as a sum of {count} lists of one item. One list is written {form}.",
                count = words.len(),
                form
            ));
        }
        for word in words {
            if !is_bare_string(word, axes)
                && let Some(parts) = parts(word, axes, budget)
            {
                notices.push(msg!(
                    "`{word}` is read as one position. For a sum, give each part as an argument of its own: {sum}",
                    word,
                    sum = spelling(&parts)
                ));
            }
        }
        notices
    }
}
