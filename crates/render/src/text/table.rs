//! Tables as strips, grids and lists, and in the formats that other programs read.

use std::io::{self, Write};
use std::ops::Range;

use grundy::{Axis, Cell, Outcome, Table, Value};
use grundy_base::msg;
use unicode_width::UnicodeWidthStr;

use crate::text::escape::printable_line;
use crate::text::page::{Style, joined, left, right};

/// A longer sequence is wrapped into a grid rather than shown as strips.
const LONGEST_STRIP: usize = 400;
const WRAP: usize = 20;
/// The columns of a list are as wide as this many rows need, and widen later if they must.
const MEASURED_ROWS: usize = 100_000;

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
    let numeric = |back: usize| {
        table
            .axes
            .iter()
            .rev()
            .nth(back)
            .is_some_and(|(_, axis)| matches!(axis, Axis::Numbers { .. }))
    };
    let compact = numeric(0) && table.columns.is_empty() && !view.losing && !table.is_empty();
    match view.format {
        TableFormat::Csv => return writer.csv(),
        TableFormat::Bfile => return writer.bfile(),
        _ if compact && numeric(1) => writer.grids()?,
        _ if compact && table.axes.len() == 1 && (!view.binary || view.wrap.is_some()) => {
            writer.sequence()?
        }
        _ => writer.list()?,
    }
    for (at, note) in table.closing_notes().iter().enumerate() {
        writeln!(
            writer.out,
            "{}{}",
            if at == 0 { "\n" } else { "" },
            style.say(note)
        )?;
    }
    Ok(())
}

/// A field that a spreadsheet reads as text, whatever it starts with.
fn csv_field(text: &str) -> String {
    let text = printable_line(text);
    let guard = if text.starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    if text.contains([',', '"', ';']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

fn markdown_text(text: &str) -> String {
    let escaped = |character: char| {
        format!(
            "{}{character}",
            if "\\`*_[]<>|&$~!".contains(character) {
                "\\"
            } else {
                ""
            }
        )
    };
    printable_line(text).chars().map(escaped).collect()
}

impl<'w> Writer<'w> {
    fn is_shown(&self, index: usize) -> bool {
        self.table
            .cell(index)
            .outcome()
            .is_some_and(|outcome| !self.view.losing || outcome == Outcome::P)
    }

    /// As many of `indices` as there is time to write.
    fn in_time(&self, indices: Range<usize>) -> impl Iterator<Item = usize> + use<'w> {
        self.table.printing.limit(indices)
    }

    fn cell_width(&self) -> usize {
        let measuring = self.table.printing.for_measuring();
        let values = measuring
            .limit(0..self.table.len())
            .filter_map(|index| self.table.cell(index).value());
        self.view
            .cell_text(Cell::Value(values.max().unwrap_or(0)))
            .len()
    }

    /// How many cells there are, up to the last that a limit did not leave unknown.
    fn reached(&self) -> usize {
        let is_reached = |index: &usize| self.table.cell(*index) != Cell::Unknown;
        if is_reached(&(self.table.len() - 1)) {
            return self.table.len();
        }
        let measuring = self.table.printing.for_measuring();
        measuring
            .limit(0..self.table.len())
            .filter(is_reached)
            .last()
            .map_or(0, |last| last + 1)
    }

    /// One line of a grid. A text with an outcome is coloured, and any other is a heading.
    fn row(
        &mut self,
        head: &str,
        widths: (usize, usize),
        texts: impl Iterator<Item = (String, Option<Outcome>)>,
    ) -> io::Result<()> {
        if self.view.format == TableFormat::Markdown {
            let marked = |(text, outcome): (String, _)| {
                if outcome == Some(Outcome::P) {
                    format!("**{text}**")
                } else {
                    text
                }
            };
            return writeln!(
                self.out,
                "| {} | {} |",
                markdown_text(head),
                joined(texts.map(marked), " | ")
            );
        }
        write!(
            self.out,
            "{} ",
            self.style.faint(&right(&printable_line(head), widths.0))
        )?;
        for (text, outcome) in texts {
            let text = right(&text, widths.1);
            write!(
                self.out,
                " {}",
                outcome.map_or_else(
                    || self.style.faint(&text),
                    |outcome| self.style.tinted(outcome, &text)
                )
            )?;
        }
        writeln!(self.out)
    }

    fn heading_row(
        &mut self,
        head: &str,
        widths: (usize, usize),
        texts: impl Iterator<Item = String>,
    ) -> io::Result<()> {
        let mut columns = 1;
        self.row(
            head,
            widths,
            texts.inspect(|_| columns += 1).map(|text| (text, None)),
        )?;
        if self.view.format == TableFormat::Markdown {
            writeln!(self.out, "{}|", "| --: ".repeat(columns))
        } else {
            Ok(())
        }
    }

    fn cell_row(
        &mut self,
        head: &str,
        widths: (usize, usize),
        indices: Range<usize>,
    ) -> io::Result<()> {
        let (table, view) = (self.table, self.view);
        let cells = self.in_time(indices).map(|index| table.cell(index));
        self.row(
            head,
            widths,
            cells.map(|cell| (view.cell_text(cell), cell.outcome())),
        )
    }

    fn is_cut(&self) -> bool {
        self.table.printing.cut().is_some()
    }

    fn sequence(&mut self) -> io::Result<()> {
        let ((name, axis), count) = (&self.table.axes[0], self.reached());
        let number_width = axis.value(axis.len() - 1).to_string().len();
        if let Some(wrap) = self.view.wrap.or((count > LONGEST_STRIP).then_some(WRAP)) {
            let (columns, offset) = (wrap.min(count), |offset: usize| format!("+{offset}"));
            let widths = (
                number_width.max(name.width()),
                self.cell_width().max(offset(columns.max(1) - 1).len()),
            );
            self.heading_row(name, widths, self.in_time(0..columns).map(offset))?;
            for first in (0..count).step_by(wrap) {
                if self.is_cut() {
                    break;
                }
                self.cell_row(
                    &axis.value(first).to_string(),
                    widths,
                    first..count.min(first.saturating_add(wrap)),
                )?;
            }
            return Ok(());
        }
        let title = self.style.say(&if self.view.outcomes {
            msg!("outcome")
        } else {
            msg!("value")
        });
        let widths = (
            title.width().max(name.width()),
            self.cell_width().max(number_width),
        );
        let fitting = (self.style.width.saturating_sub(widths.0 + 4) / (widths.1 + 1)).clamp(1, 24);
        for first in (0..count).step_by(fitting) {
            let indices = first..count.min(first + fitting);
            self.out.write_all(if first == 0 { b"" } else { b"\n" })?;
            self.heading_row(
                name,
                widths,
                indices.clone().map(|index| axis.value(index).to_string()),
            )?;
            self.cell_row(&title, widths, indices)?;
        }
        Ok(())
    }

    /// The last two axes as a grid, for each value of the others.
    fn grids(&mut self) -> io::Result<()> {
        let table = self.table;
        let [outer @ .., (down_name, down), (across_name, across)] = &table.axes[..] else {
            return Ok(());
        };
        let (corner, last) = (format!("{down_name}\\{across_name}"), |axis: &Axis| {
            self.view.coordinate(&axis.value(axis.len() - 1)).len()
        });
        let widths = (
            corner.width().max(last(down)),
            self.cell_width().max(last(across)),
        );
        for first in (0..table.len()).step_by(down.len() * across.len()) {
            self.out.write_all(if first == 0 { b"" } else { b"\n" })?;
            if !outer.is_empty() {
                let settings = joined(
                    outer
                        .iter()
                        .zip(table.position(first))
                        .map(|((name, _), value)| format!("{name} = {value}")),
                    ", ",
                );
                let markdown = self.view.format == TableFormat::Markdown;
                writeln!(
                    self.out,
                    "{}",
                    if markdown {
                        markdown_text(&settings) + "\n"
                    } else {
                        printable_line(&settings)
                    }
                )?;
            }
            let view = self.view;
            let headings = self
                .in_time(0..across.len())
                .map(|at| view.coordinate(&across.value(at)));
            self.heading_row(&corner, widths, headings)?;
            for (at, row) in (first..).step_by(across.len()).take(down.len()).enumerate() {
                self.cell_row(
                    &self.view.coordinate(&down.value(at)),
                    widths,
                    row..row + across.len(),
                )?;
                if self.is_cut() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The fields of one position: its axes, its outcome and value unless they go without saying, then any more.
    fn fields(&self, index: usize) -> Vec<String> {
        let cell = self.table.cell(index);
        let mut fields: Vec<String> = self
            .table
            .position(index)
            .iter()
            .map(|value| self.view.coordinate(value))
            .collect();
        if !self.view.losing {
            fields.extend(cell.outcome().map(|outcome| outcome.to_string()));
            fields.extend((!self.view.outcomes).then(|| {
                cell.value()
                    .map(|_| self.view.cell_text(cell))
                    .unwrap_or_default()
            }));
        }
        fields.extend(
            self.table
                .columns
                .iter()
                .map(|column| column.texts.get(index).cloned().unwrap_or_default()),
        );
        fields
    }

    fn header(&self, name: impl Fn(&'static str) -> String) -> Vec<String> {
        let verdicts = ["outcome", "value"].into_iter().take(if self.view.losing {
            0
        } else {
            2 - usize::from(self.view.outcomes)
        });
        let names = verdicts
            .chain(self.table.columns.iter().map(|column| column.name))
            .map(name);
        self.table
            .axes
            .iter()
            .map(|(axis, _)| axis.clone())
            .chain(names)
            .collect()
    }

    fn list(&mut self) -> io::Result<()> {
        let header = self.header(|key| {
            self.style.say(&match key {
                "outcome" => msg!("outcome"),
                "value" => msg!("value"),
                "genus" => msg!("genus"),
                "canonical_form" => msg!("canonical form"),
                "infinite_value" => msg!("infinite value"),
                "moves_to_end" => msg!("moves to the end"),
                _ => grundy::Message::verbatim(key),
            })
        });
        let (markdown, binary) = (self.view.format == TableFormat::Markdown, self.view.binary);
        let mut widths = vec![0; header.len()];
        let mut line = |fields: &[String]| {
            if markdown {
                return format!(
                    "| {} |",
                    joined(fields.iter().map(|field| markdown_text(field)), " | ")
                );
            }
            let padded = fields.iter().zip(&mut widths).map(|(field, width)| {
                let field = printable_line(field);
                *width = field.width().max(*width);
                if binary {
                    right(&field, *width)
                } else {
                    left(&field, *width)
                }
            });
            joined(padded, "  ").trim_end().to_owned()
        };
        if !markdown {
            let measuring = self.table.printing.for_measuring();
            for index in measuring
                .limit(0..self.table.len())
                .filter(|&index| self.is_shown(index))
                .take(MEASURED_ROWS)
            {
                line(&self.fields(index));
            }
        }
        writeln!(self.out, "{}", self.style.faint(&line(&header)))?;
        if markdown {
            writeln!(self.out, "{}|", "| --- ".repeat(header.len()))?;
        }
        self.each(|this, index| {
            Some(this.style.tinted(
                this.table.cell(index).outcome()?,
                &line(&this.fields(index)),
            ))
        })
    }

    /// Writes a line for each position that is shown and has one.
    fn each(&mut self, mut line: impl FnMut(&Self, usize) -> Option<String>) -> io::Result<()> {
        for index in self.in_time(0..self.table.len()) {
            if self.is_shown(index)
                && let Some(line) = line(self, index)
            {
                writeln!(self.out, "{line}")?;
            }
        }
        Ok(())
    }

    fn csv(&mut self) -> io::Result<()> {
        let line = |fields: Vec<String>| joined(fields.iter().map(|field| csv_field(field)), ",");
        writeln!(self.out, "{}", line(self.header(str::to_owned)))?;
        self.each(|this, index| Some(line(this.fields(index))))
    }

    /// A sequence keeps its own numbers. The losing positions, or the cells of any other table, are counted from 1.
    fn bfile(&mut self) -> io::Result<()> {
        let is_sequence = matches!(&self.table.axes[..], [(_, Axis::Numbers { .. })]);
        let mut count = 0;
        self.each(|this, index| {
            count += 1;
            let (position, cell) = (
                printable_line(&joined(this.table.position(index), " ")),
                this.table.cell(index),
            );
            let term = if this.view.outcomes {
                u32::from(cell.outcome()? != Outcome::P)
            } else {
                cell.value()?
            };
            Some(match (this.view.losing, is_sequence) {
                (true, _) => format!("{count} {position}"),
                (false, true) => format!("{position} {term}"),
                (false, false) => format!("{count} {term}"),
            })
        })?;
        if self.table.limit().is_some() {
            for note in self.table.closing_notes() {
                writeln!(self.out, "# {}", self.style.say_line(&note))?;
            }
        }
        Ok(())
    }
}
