//! The value of a param from a file: whole numbers, or rows of them.

use std::sync::Arc;

use grundy_base::{Budget, Error, Message, Result, Source, msg};

use super::rows::{Row, Rows, integer, split_loosely, unquote};
use super::{Format, GraphFile, Header, error_at, json, line_of};

/// What a file lists.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct List<T> {
    /// The items, in the order of the file.
    pub items: Vec<T>,
    /// What the reader decided where the file could be read in two ways. Show these to the user.
    pub notices: Vec<Message>,
}

/// Reads whole numbers, on one line or many. A count on a line of its own before them is a header.
pub fn read_integers(source: &Arc<Source>, header: Header) -> Result<List<i64>> {
    let Numbers {
        rows,
        first,
        headed,
        mut notices,
    } = Numbers::read(source, header)?;
    let mut items = rows.concat();
    let line = line_of(source, first);
    let counts = rows
        .first()
        .is_some_and(|row| row[..] == [items.len() as i64 - 1]);
    if header == Header::Present && !headed && !rows.is_empty() {
        if !counts {
            let count = items.len() - rows[0].len();
            return Err(error_at(
                source,
                first,
                msg!(
                    "this header is not the count of the {count} numbers below",
                    count
                ),
            ));
        }
        items.remove(0);
    } else if header == Header::Detect && counts && rows.len() < items.len() {
        notices.push(msg!(
            "line {line} is read as the count of the numbers (--no-header reads it as one of them)",
            line
        ));
        items.remove(0);
    } else if header == Header::Detect && counts {
        notices.push(msg!(
            "line {line} is read as one of the numbers (--header reads it as their count)",
            line
        ));
    } else if rows.len() > 1 && rows.iter().all(|row| row.len() > 1) {
        if headed {
            return Err(error_at(
                source,
                first,
                msg!("expected one list of numbers, but this table has several columns"),
            ));
        }
        notices.push(msg!(
            "the {count} rows are read as one list",
            count = rows.len()
        ));
    }
    Ok(List { items, notices })
}

/// Reads rows of whole numbers, such as edges. Mermaid, DOT and JSON objects give their edges.
///
/// A first row `n m` is a header when m rows follow and none starts with a vertex above n.
pub fn read_rows(source: &Arc<Source>, header: Header, budget: &Budget) -> Result<List<Vec<i64>>> {
    let has_objects = |format| {
        matches!(format, Format::Json) && source.text.contains('{') && source.text.contains(':')
    };
    if matches!(Format::of(source), Format::Mermaid(_) | Format::Dot(_))
        || has_objects(Format::of(source))
    {
        return numbered_edges(source, &GraphFile::read(source, header, budget)?);
    }
    let _reservation = budget.reserve(8 * source.text.len() as u64)?;
    let Numbers {
        mut rows,
        first,
        headed,
        mut notices,
    } = Numbers::read(source, header)?;
    let (top, rest) = match rows.split_first() {
        Some(parts) if !first.starts_with(['[', '{']) => parts,
        _ => {
            return Ok(List {
                items: rows,
                notices,
            });
        }
    };
    let (line, count) = (line_of(source, first), rest.len() as i64);
    let bounded = |n: i64| {
        rest.iter()
            .all(|row| row.iter().take(2).all(|vertex| (0..=n).contains(vertex)))
    };
    let fits = match top[..] {
        [n, m] => m == count && bounded(n),
        [n] => {
            count > 0
                && rest.iter().all(|row| row.len() == rest[0].len().max(2))
                && (n == count || bounded(n))
        }
        _ => false,
    };
    if header == Header::Detect && fits {
        notices.push(msg!(
            "line {line} is read as a header (--no-header reads it as a row)",
            line
        ));
    }
    if header == Header::Detect && fits || header == Header::Present && !headed {
        rows.remove(0);
    }
    let ragged = rows.iter().any(|row| row.len() != rows[0].len());
    if ragged
        && source
            .text
            .trim()
            .lines()
            .any(|line| line.trim().is_empty())
    {
        notices.push(msg!("blank lines are skipped; write [] for an empty row"));
    }
    Ok(List {
        items: rows,
        notices,
    })
}

fn numbered_edges(source: &Source, file: &GraphFile) -> Result<List<Vec<i64>>> {
    let number = |&vertex: &u32| {
        let (name, file) = (file.name(vertex), &source.name);
        integer(name).ok_or_else(|| {
            Error::input(msg!(
                "the rules need numbers, but {file} has a vertex {name}",
                file,
                name
            ))
        })
    };
    let items = file
        .edges()
        .iter()
        .map(|edge| edge.iter().map(number).collect())
        .collect::<Result<_>>()?;
    Ok(List {
        items,
        notices: file.notices().to_vec(),
    })
}

/// The rows of a file, after its titles.
struct Numbers<'a> {
    rows: Vec<Vec<i64>>,
    /// The text of the first row.
    first: &'a str,
    /// Whether a title or a heading was skipped.
    headed: bool,
    notices: Vec<Message>,
}

impl<'a> Numbers<'a> {
    fn read(source: &'a Arc<Source>, header: Header) -> Result<Self> {
        let text = super::content(&source.text);
        if text.is_empty() {
            return Err(Error::input(msg!("{name} is empty", name = source.name))
                .help(msg!("write [] for an empty list")));
        }
        let mut numbers = Self {
            rows: Vec::new(),
            first: text,
            headed: false,
            notices: Vec::new(),
        };
        let parse = |cells: &[&str]| {
            cells
                .iter()
                .map(|cell| number(source, cell))
                .collect::<Result<Vec<_>>>()
        };
        if text.starts_with('[') && text[1..].trim_start().starts_with('[') {
            let documents = json::documents(source)?;
            for row in documents.iter().flat_map(|document| json::items(document)) {
                let cells = if row.starts_with('[') {
                    json::items(row)
                } else {
                    [row].into_iter().collect()
                };
                numbers.rows.push(parse(&cells)?);
            }
            return Ok(numbers);
        }
        let rows = Rows::new(source);
        let spaced = rows.separator.is_empty();
        let mut rows = rows.peekable();
        let mut titles = Vec::new();
        let is_title = |row: &Row| {
            let start = unquote(row.cells[0]).to_lowercase();
            let is_missing = ["nan", "inf", "n/a", "na", "null", "none"].contains(&start.as_str());
            (start.is_empty() || start.starts_with(char::is_alphabetic))
                && !is_missing
                && !split_loosely(row.text)
                    .iter()
                    .any(|word| integer(word).is_some())
                || start.starts_with(char::is_alphabetic)
                    && row
                        .text
                        .split_whitespace()
                        .filter(|word| word.starts_with(char::is_alphabetic))
                        .count()
                        > 1
        };
        while let Some(title) =
            rows.next_if(|row| header != Header::Absent && row.as_ref().is_ok_and(is_title))
        {
            titles.push(title?);
        }
        if let (None, Some(title)) = (rows.peek(), titles.first()) {
            return Err(error_at(
                source,
                title.text,
                msg!("expected a whole number"),
            ));
        }
        numbers.headed = !titles.is_empty();
        numbers
            .notices
            .extend(titles.iter().take(10).map(|title| title.skipped(source)));
        for row in rows {
            let row = row?;
            if numbers.rows.is_empty() {
                numbers.first = row.text;
            }
            // Between other separators, a space in a number may be for thousands.
            let is_plain = |cell: &str| {
                cell.is_empty()
                    || cell.starts_with('"')
                    || !spaced && !cell.contains(['[', ']', '(', ')', '{', '}'])
            };
            let cells = row.cells.iter().flat_map(|&cell| {
                if is_plain(cell) {
                    [cell].into_iter().collect()
                } else {
                    split_loosely(cell)
                }
            });
            let cells: Vec<_> = cells.collect();
            // A bracket on a line of its own is no row, but `[]` is an empty one.
            if !cells.is_empty() || row.text.starts_with("[]") && row.text != text {
                numbers.rows.push(parse(&cells)?);
            }
        }
        Ok(numbers)
    }
}

fn number(source: &Arc<Source>, cell: &str) -> Result<i64> {
    integer(&unquote(cell)).ok_or_else(|| {
        let error = error_at(source, cell, msg!("expected a whole number"));
        error.help(msg!("write numbers below 2^63 in plain digits, without leading zeros or thousands separators"))
    })
}
