//! Text cut into rows and cells, at whichever separator it uses.

use std::borrow::Cow;
use std::sync::Arc;

use grundy_base::{Message, Result, Source, msg};
use smallvec::SmallVec;

use super::{error_at, line_of};

/// Where several fit equally well, the earlier is the separator, and the later is part of the names.
const SEPARATORS: [&str; 12] = [
    "->", "=>", "\u{2192}", "\t", ";", "|", "\u{ff1b}", ":", "\u{ff1a}", ",", "\u{ff0c}",
    "\u{3001}",
];

/// How many rows are looked at to tell the separator and the shape.
pub(super) const SAMPLE: usize = 200;

pub(super) type Cells<'a> = SmallVec<[&'a str; 4]>;

#[derive(Clone, Debug)]
pub(super) struct Row<'a> {
    pub text: &'a str,
    /// Trimmed, with their quotes still on, and without the empty ones at the end.
    pub cells: Cells<'a>,
}

impl Row<'_> {
    pub fn integers(&self) -> Option<Vec<i64>> {
        self.cells
            .iter()
            .map(|cell| integer(&unquote(cell)))
            .collect()
    }

    pub fn has_integer(&self) -> bool {
        self.cells
            .iter()
            .any(|cell| integer(&unquote(cell)).is_some())
    }

    pub fn skipped(&self, source: &Source) -> Message {
        let (line, text) = (
            line_of(source, self.text),
            &self.text[..self.text.floor_char_boundary(60)],
        );
        msg!(
            "line {line} is read as a heading, and skipped: {text}",
            line,
            text
        )
    }
}

/// The lines that have anything on them, other than comments.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    source: &'a Arc<Source>,
    lines: std::str::Split<'a, char>,
    /// Empty for white space.
    pub separator: &'static str,
}

fn is_blank(line: &str) -> bool {
    let marks_comment = |rest: &str| {
        let is_cell_error = ["N/A", "REF!", "DIV/0!", "VALUE!", "NAME?", "NUM!", "NULL!"]
            .iter()
            .any(|code| rest.starts_with(code));
        // In `#1,#2` the signs belong to the names.
        let is_name = rest.starts_with(char::is_alphanumeric) && rest.contains('#');
        !rest.starts_with([',', ';', '\t']) && !is_cell_error && !is_name
    };
    match line.as_bytes() {
        [b'0'..=b'9', ..] => false,
        [b'#' | b'%', ..] => marks_comment(&line[1..]),
        // Spreadsheets write empty rows as bare separators, and Markdown rules off its header.
        _ => {
            line.starts_with("//")
                || line.starts_with("```")
                || line.starts_with("sep=") && line.len() <= 5
                || line
                    .chars()
                    .all(|letter| letter.is_whitespace() || ",;|:-=\"\u{1a}".contains(letter))
        }
    }
}

impl<'a> Rows<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        let mut rows = Self {
            source,
            lines: source.text.split('\n'),
            separator: "",
        };
        let sample: Vec<_> = rows
            .lines
            .clone()
            .map(str::trim)
            .filter(|line| !is_blank(line))
            .take(SAMPLE)
            .collect();
        let score = |separator: &str| {
            let filled = |line: &str| {
                split(line, separator)
                    .iter()
                    .filter(|cell| !cell.is_empty())
                    .count()
            };
            let lists = |line: &str| is_colon(separator) && line.ends_with(separator);
            sample
                .iter()
                .filter(|line| filled(line) > 1 || lists(line))
                .count()
        };
        let best = SEPARATORS
            .iter()
            .rev()
            .map(|separator| (score(separator), *separator))
            .max_by_key(|&(score, _)| score);
        // White space also parts the words of titles and of names, so it must do clearly better.
        rows.separator = best
            .filter(|&(best, _)| 2 * best > score(""))
            .map_or("", |(_, separator)| separator);
        rows
    }

    pub fn separator_is_arrow(&self) -> bool {
        SEPARATORS[..3].contains(&self.separator)
    }

    pub fn separator_is_colon(&self) -> bool {
        is_colon(self.separator)
    }

    fn row(&self, line: &'a str) -> Result<Row<'a>> {
        let text = line.trim();
        let mut cells = split(
            if self.separator == "\t" { line } else { text },
            self.separator,
        );
        // A row of numbers is plain whatever parts them, so a file may mix its separators.
        if cells.len() == 1 && integer(cells[0]).is_none() {
            let loose = split_loosely(cells[0]);
            if !loose.is_empty() && loose.iter().all(|cell| integer(cell).is_some()) {
                cells = loose;
            }
        }
        match cells
            .iter()
            .find(|cell| cell.starts_with('"') && (cell.len() == 1 || !cell.ends_with('"')))
        {
            Some(cell) => Err(error_at(
                self.source,
                cell,
                msg!("this quote is not closed at the end of its cell"),
            )),
            None => Ok(Row { text, cells }),
        }
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = self.lines.next()?;
            if let Some(cells) = two_numbers(line, self.separator) {
                return Some(Ok(Row { text: line, cells }));
            } else if !is_blank(line.trim()) {
                match self.row(line) {
                    Ok(row) if row.cells.is_empty() => {}
                    row => return Some(row),
                }
            }
        }
    }
}

fn is_colon(separator: &str) -> bool {
    matches!(separator, ":" | "\u{ff1a}")
}

/// The usual line of a large file, read quickly.
#[inline]
fn two_numbers<'a>(line: &'a str, separator: &str) -> Option<Cells<'a>> {
    let (from, rest) = line.split_at(line.bytes().position(|byte| !byte.is_ascii_digit())?);
    let to = rest.strip_prefix(if separator.is_empty() { " " } else { separator })?;
    if from.is_empty() || to.is_empty() || !to.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(Cells::from_slice(&[from, to]))
}

/// Cuts at white space, commas, semicolons and brackets alike.
pub(super) fn split_loosely(text: &str) -> Cells<'_> {
    let parts = |letter: char| {
        letter.is_whitespace() || ",;|()[]{}\u{ff0c}\u{ff1b}\u{3001}".contains(letter)
    };
    text.split(parts).filter(|cell| !cell.is_empty()).collect()
}

/// Cuts at each `separator` that is outside quotes and brackets, up to a comment.
pub(super) fn split<'a>(line: &'a str, separator: &str) -> Cells<'a> {
    let line = if separator == "|" {
        line.strip_prefix('|').unwrap_or(line)
    } else {
        line
    };
    let (mut cells, mut start, mut end) = (Cells::new(), 0, line.len());
    let (mut quoted, mut depth) = (false, 0_usize);
    for (at, letter) in line.char_indices() {
        let rest = &line[at..];
        match letter {
            '"' if quoted
                || line[start..at].trim_start().is_empty()
                || line[..at].ends_with('"') =>
            {
                quoted = !quoted
            }
            _ if quoted || at < start || letter.is_ascii_alphanumeric() => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ if (rest.starts_with("# ") || rest.starts_with("//"))
                && line[..at].ends_with([' ', '\t']) =>
            {
                end = at;
                break;
            }
            _ if separator.is_empty() && letter.is_whitespace() => {
                if start < at {
                    cells.push(&line[start..at]);
                }
                start = at + letter.len_utf8();
            }
            _ if !separator.is_empty() && rest.starts_with(separator) => {
                cells.push(line[start..at].trim());
                start = at + separator.len();
            }
            _ => {}
        }
    }
    cells.push(
        line[start..end]
            .trim()
            .trim_end_matches([',', ';'])
            .trim_end(),
    );
    while cells
        .last()
        .is_some_and(|cell| matches!(*cell, "" | "\"\""))
    {
        cells.pop();
    }
    cells
}

/// What a cell says: without quotes, and without the marks that spreadsheets put before text.
#[inline]
pub(super) fn unquote(cell: &str) -> Cow<'_, str> {
    if cell
        .as_bytes()
        .first()
        .is_some_and(u8::is_ascii_alphanumeric)
        && cell.as_bytes()[cell.len() - 1].is_ascii()
    {
        return cell.into();
    }
    let cell = cell.trim_matches(['\u{200b}', '\u{feff}', '\u{200e}', '\u{200f}']);
    let cell = cell
        .strip_prefix('=')
        .filter(|formula| formula.starts_with('"'))
        .unwrap_or(cell);
    let within = |quote: char| cell.strip_prefix(quote)?.strip_suffix(quote).map(str::trim);
    match within('"').or_else(|| within('\'')) {
        Some(inner) if inner.contains("\"\"") => inner.replace("\"\"", "\"").into(),
        Some(inner) => inner.into(),
        None => cell
            .strip_prefix('\'')
            .filter(|digits| integer(digits).is_some())
            .unwrap_or(cell)
            .into(),
    }
}

/// A whole number, also as `+7`, `7.0` or in full-width digits. With a leading zero it is a name, not a number.
pub(super) fn integer(cell: &str) -> Option<i64> {
    if let (Some(b'1'..=b'9'), Ok(number)) = (cell.as_bytes().first(), cell.parse()) {
        return Some(number);
    }
    let narrow = |letter: char| match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from((letter as u32 - 0xfee0) as u8),
        '\u{2212}' => '-',
        _ => letter,
    };
    let cell: Cow<str> = if cell.is_ascii() {
        cell.into()
    } else {
        cell.chars().map(narrow).collect()
    };
    if let Some((mantissa, exponent)) = cell.split_once("E+") {
        // A spreadsheet's scientific form is exact only if it shows every digit.
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (digits, zeros) = fraction.split_at_checked(exponent.parse().ok()?)?;
        if zeros.bytes().any(|digit| digit != b'0') {
            return None;
        }
        return format!("{whole}{digits}").parse().ok();
    }
    let (whole, zeros) = cell.split_once('.').unwrap_or((&cell, "0"));
    let digits = whole.trim_start_matches(['+', '-']);
    // Three zeros after a point may as well be thousands.
    let plain = matches!(zeros, "0" | "00") && (digits == "0" || !digits.starts_with('0'));
    if plain { whole.parse().ok() } else { None }
}

/// What a column of an edge list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    From,
    To,
    Label,
}

/// Headings in English and Chinese, in lower case and without spaces.
const HEADINGS: [(Column, &str); 3] = [
    (
        Column::From,
        "from source src start u tail parent origin node1 vertex1 fromnode fromid sourceid fromnodeid \
         \u{8d77}\u{70b9} \u{6e90} \u{4ece} \u{8d77}\u{59cb} \u{6e90}\u{70b9} \u{6e90}\u{8282}\u{70b9}",
    ),
    (
        Column::To,
        "to target dst dest destination end v head child next node2 vertex2 tonode toid targetid tonodeid \
         \u{7ec8}\u{70b9} \u{76ee}\u{6807} \u{5230} \u{540e}\u{7ee7} \u{76ee}\u{6807}\u{8282}\u{70b9}",
    ),
    (
        Column::Label,
        "label move action \u{6807}\u{7b7e} \u{64cd}\u{4f5c}",
    ),
];

impl Column {
    pub fn named(heading: &str) -> Option<Self> {
        match heading {
            "from" | "source" => return Some(Self::From),
            "to" | "target" => return Some(Self::To),
            _ => {}
        }
        let word: String = heading
            .to_lowercase()
            .chars()
            .filter(|letter| letter.is_alphanumeric())
            .collect();
        HEADINGS
            .iter()
            .find(|(_, words)| words.split(' ').any(|known| known == word))
            .map(|&(column, _)| column)
    }
}
