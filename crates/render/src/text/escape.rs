//! Spells out control characters, so that a user's name or label cannot drive the terminal or forge a line.

use grundy::{Error, Locale};

/// Whether a character acts on the text around it: a control code, a line break, or a change of direction.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn spelt_out(text: &str, kept: &[char]) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) && !kept.contains(&character) {
            out.extend(character.escape_default());
        } else {
            out.push(character);
        }
    }
    out
}

/// Text on one line, with every control character spelt out.
pub fn printable_line(text: &str) -> String {
    spelt_out(text, &[])
}

/// Text that keeps its lines.
pub fn printable(text: &str) -> String {
    spelt_out(text, &['\n'])
}

/// Text that keeps its lines and its tabs.
pub fn printable_code(text: &str) -> String {
    spelt_out(text, &['\n', '\t'])
}

/// An error or a warning, ready to print.
pub fn error(error: &Error, locale: Locale, colour: bool) -> String {
    let plain = error.render(locale, false);
    let safe = printable(&plain);
    // In coloured text, the user's escape sequences could not be told from ours.
    if colour && safe == plain {
        error.render(locale, true)
    } else {
        safe
    }
}
