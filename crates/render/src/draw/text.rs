//! Text inside pictures: escaped, measured and shortened.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Fonts for SVG. A picture cannot carry one, so widths are estimates.
pub(crate) const FONTS: &str = "system-ui, 'Segoe UI', Helvetica, Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif";

/// Replaces what XML forbids, and what a terminal would obey.
pub(crate) fn printable(character: char) -> char {
    match character {
        '\n' | '\r' | '\t' => ' ',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if crate::text::is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Text as the content of an element or of a quoted attribute, in XML or HTML.
pub(crate) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\'' => out += "&#39;",
            '\n' | '\t' => out.push(character),
            _ => out.push(printable(character)),
        }
    }
    out
}

/// How many terminal columns the text takes.
pub(crate) fn columns(text: &str) -> usize {
    text.width()
}

/// The text on one line of at most `most` columns.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    let line: String = text.chars().map(printable).collect();
    if columns(&line) <= most {
        return line;
    }
    let mut used = 1;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used <= most
    };
    line.chars().take_while(fits).chain(['…']).collect()
}

/// A generous guess at the text's width in a sans-serif font of this size.
pub(crate) fn width(text: &str, size: f64) -> f64 {
    let em = |character: char| match character {
        ' ' | ',' | '.' | ':' | ';' | '\'' | '|' | 'i' | 'j' | 'l' | '!' | '·' => 0.33,
        '(' | ')' | '[' | ']' | 'f' | 'r' | 't' | '"' | '-' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 0.98,
        'A'..='Z' | '+' | '=' | '<' | '>' | '#' | '&' => 0.76,
        _ => [0.0, 0.63, 1.02][character.width().unwrap_or(0).min(2)],
    };
    text.chars().map(em).sum::<f64>() * size
}
