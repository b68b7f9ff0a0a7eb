//! Values and sums as people type them. A `+` may join positions or add numbers, and a space may stand for a comma.

use std::sync::Arc;

use grundy_base::{Budget, Error, Message, Result, Source, msg};
use grundy_lang::tree::Field;
use grundy_lang::{Kind as FieldKind, Value, constants};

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
    let is_position = |part: &&str| {
        read_values(part, fields, budget).is_ok_and(|values| conformed(&values, fields).is_some())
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

/// What was decided where the words of a sum could be read in two ways.
pub(crate) fn doubts(words: &[&str], axes: &[Field], budget: &Budget) -> Vec<Message> {
    let mut notices = Vec::new();
    if let ([axis], Some(form)) = (axes, with_commas(words))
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

/// The values of some expressions. What rules are only warned of is an error here, since nobody types a number as a
/// xor, and to take 10^18 for 24 would give a wrong answer.
pub(crate) fn exact_constants(source: &Arc<Source>, budget: &Budget) -> Result<Vec<Value>> {
    let (values, warnings) = constants(source, budget)?;
    let Some(warning) = warnings.first() else {
        return Ok(values);
    };
    let mut error = Error::input(warning.message().clone());
    if let Some((_, span)) = warning.place() {
        error = error.at(source, span);
    }
    if source.text.contains('^') {
        error = error.help(msg!(
            "write `{form}`",
            form = source.text.trim().replace('^', "**")
        ));
    }
    Err(error)
}

/// Whether text is a string without its quotes, in which every character stands for itself.
pub(crate) fn is_bare_string(text: &str, fields: &[Field]) -> bool {
    matches!(fields, [field] if field.kind == FieldKind::String)
        && !text.starts_with(['"', '\'', '\u{201c}'])
}

/// The values as the fields hold them, if each field has one of its type.
pub(crate) fn conformed(values: &[Value], fields: &[Field]) -> Option<Vec<Value>> {
    if values.len() != fields.len() {
        return None;
    }
    values
        .iter()
        .zip(fields)
        .map(|(value, field)| value.conform(&field.kind.ty()))
        .collect()
}

fn read_values(text: &str, fields: &[Field], budget: &Budget) -> Result<Vec<Value>> {
    values_in(&Source::new("position", text), fields, budget)
}

/// The values of some expressions: a tuple's members for several fields, and numbers as one list for a list field.
pub(crate) fn values_in(
    source: &Arc<Source>,
    fields: &[Field],
    budget: &Budget,
) -> Result<Vec<Value>> {
    if source.text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let only = if let [only] = fields {
        Some(only.kind)
    } else {
        None
    };
    let values = exact_constants(source, budget)?;
    Ok(match (&values[..], only) {
        ([Value::Tuple(members)], None) => members.to_vec(),
        ([Value::Int(_), ..], Some(kind)) if kind != FieldKind::Natural => {
            vec![Value::list(values)]
        }
        _ => values,
    })
}
