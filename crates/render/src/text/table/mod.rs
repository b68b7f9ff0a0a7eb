//! Tables as strips, grids and lists, and in the formats that other programs read.

mod grid;
mod list;

use std::io::{self, Write};
use std::ops::Range;

use grundy::{Axis, Cell, Table, Value};

use crate::text::escape::printable_line;
use crate::text::style::{Style, joined};

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableFormat {
    /// For people.
    #[default]
    Text,
    /// One row a position, under a header.
    Csv,
    /// A grid or a list, for a document.
    Markdown,
    /// An OEIS b-file: a number and a term on each line.
    Bfile,
}

/// What is shown of a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableView {
    /// The format.
    pub format: TableFormat,
    /// For one axis, how many values go in a row.
    pub wrap: Option<usize>,
    /// Whether to list the losing positions alone.
    pub losing: bool,
    /// Whether to write numbers in binary.
    pub binary: bool,
    /// Whether to write outcomes in place of values.
    pub outcomes: bool,
}

impl TableView {
    fn coordinate(self, value: &Value) -> String {
        match (value, value.as_i64()) {
            (_, Some(number)) if self.binary => format!("{number:b}"),
            (Value::List(items), _) if self.binary => {
                format!(
                    "[{}]",
                    joined(items.iter().map(|item| self.coordinate(item)), ", ")
                )
            }
            (Value::Str(text), _) => text.iter().collect(),
            _ => value.to_string(),
        }
    }

    fn cell_text(self, cell: Cell) -> String {
        match (cell, cell.outcome()) {
            (Cell::Value(value), _) if !self.outcomes && self.binary => format!("{value:b}"),
            (Cell::Value(value), _) if !self.outcomes => value.to_string(),
            (_, Some(outcome)) => outcome.to_string(),
            (Cell::Outside, _) => ".".into(),
            _ => "?".into(),
        }
    }
}

struct Writer<'w> {
    table: &'w Table,
    view: TableView,
    style: Style,
    out: &'w mut dyn Write,
}

/// Writes a table as it goes, so that a large one needs no more memory.
///
/// It stops between two cells when the table's [`printing`](Table::printing) ends. An incomplete table ends by saying
/// so, except in CSV, which has no place for it.
pub fn write_table(
    table: &Table,
    view: TableView,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let style = Style {
        colour: style.colour && view.format == TableFormat::Text,
        ..style
    };
    let mut writer = Writer {
        table,
        view,
        style,
        out,
    };
    let is_numeric = |(_, axis): &(String, Axis)| matches!(axis, Axis::Numbers { .. });
    let last_numeric = table
        .axes
        .iter()
        .rev()
        .take_while(|axis| is_numeric(axis))
        .count();
    // Only a list has room for more than one thing about a position, or can leave positions out.
    let is_dense = table.columns.is_empty() && !view.losing && !table.is_empty();
    let is_sequence = table.axes.len() == 1 && last_numeric == 1;
    match view.format {
        TableFormat::Csv => return writer.csv(),
        TableFormat::Bfile => return writer.bfile(is_sequence),
        _ if is_dense && last_numeric >= 2 => writer.grids()?,
        _ if is_dense && is_sequence && (!view.binary || view.wrap.is_some()) => {
            writer.sequence()?
        }
        _ => writer.list()?,
    }
    let notes = table.closing_notes();
    if !notes.is_empty() {
        writeln!(writer.out)?;
    }
    for note in &notes {
        writeln!(writer.out, "{}", style.say(note))?;
    }
    Ok(())
}

/// A table in the default view.
pub(super) fn text(table: &Table, style: Style) -> String {
    let mut text = Vec::new();
    write_table(table, TableView::default(), style, &mut text).expect("memory takes any text");
    String::from_utf8_lossy(&text).into()
}

fn markdown_text(text: &str) -> String {
    let mut out = String::new();
    for character in printable_line(text).chars() {
        if "\\`*_[]<>|&$~!".contains(character) {
            out.push('\\');
        }
        out.push(character);
    }
    out
}

impl<'w> Writer<'w> {
    /// As many of `indices` as there is time to write.
    fn in_time(&self, indices: Range<usize>) -> impl Iterator<Item = usize> + use<'w> {
        self.table.printing.limit(indices)
    }

    fn is_markdown(&self) -> bool {
        self.view.format == TableFormat::Markdown
    }
}
