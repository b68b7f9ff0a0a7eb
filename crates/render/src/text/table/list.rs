//! Tables with a line for each position: as a list, as CSV and as a b-file.

use std::io;

use grundy::{Message, Outcome};
use grundy_base::msg;
use unicode_width::UnicodeWidthStr;

use super::{Writer, markdown_text};
use crate::text::escape::printable_line;
use crate::text::style::{joined, left, right};

/// The columns of a list are as wide as this many rows need, and widen later if they must.
const MEASURED_ROWS: usize = 100_000;

/// A field that a spreadsheet reads as text, whatever it starts with.
fn csv_field(text: &str) -> String {
    let mut text = printable_line(text);
    if text.starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    if text.contains([',', '"', ';']) {
        text = format!("\"{}\"", text.replace('"', "\"\""));
    }
    text
}

impl Writer<'_> {
    fn is_shown(&self, index: usize) -> bool {
        let outcome = self.table.cell(index).outcome();
        outcome.is_some_and(|outcome| !self.view.losing || outcome == Outcome::P)
    }

    /// The fields of one position: its axes, its outcome and value unless they go without saying, then any more.
    fn fields(&self, index: usize) -> Vec<String> {
        let cell = self.table.cell(index);
        let position = self.table.position(index);
        let mut fields: Vec<_> = position
            .iter()
            .map(|value| self.view.coordinate(value))
            .collect();
        if !self.view.losing
            && let Some(outcome) = cell.outcome()
        {
            fields.push(outcome.to_string());
            if !self.view.outcomes {
                fields.push(match cell.value() {
                    Some(_) => self.view.cell_text(cell),
                    None => String::new(),
                });
            }
        }
        for column in &self.table.columns {
            fields.push(column.texts.get(index).cloned().unwrap_or_default());
        }
        fields
    }

    /// The names of those fields. `name` gives the name for each key but the axes.
    fn header(&self, name: impl Fn(&'static str) -> String) -> Vec<String> {
        let mut names: Vec<_> = self
            .table
            .axes
            .iter()
            .map(|(axis, _)| axis.clone())
            .collect();
        if !self.view.losing {
            names.push(name("outcome"));
            if !self.view.outcomes {
                names.push(name("value"));
            }
        }
        names.extend(self.table.columns.iter().map(|column| name(column.name)));
        names
    }

    pub(super) fn list(&mut self) -> io::Result<()> {
        let header = self.header(|key| {
            self.style.say(&match key {
                "outcome" => msg!("outcome"),
                "value" => msg!("value"),
                "genus" => msg!("genus"),
                "canonical_form" => msg!("canonical form"),
                "infinite_value" => msg!("infinite value"),
                "moves_to_end" => msg!("moves to the end"),
                _ => Message::verbatim(key),
            })
        });
        let markdown = self.is_markdown();
        let pad = if self.view.binary { right } else { left };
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
                pad(&field, *width)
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
        self.each_shown(|this, index| {
            Some(this.style.tinted(
                this.table.cell(index).outcome()?,
                &line(&this.fields(index)),
            ))
        })
    }

    /// Writes a line for each position that is shown and has one.
    fn each_shown(
        &mut self,
        mut line: impl FnMut(&Self, usize) -> Option<String>,
    ) -> io::Result<()> {
        for index in self.in_time(0..self.table.len()) {
            if self.is_shown(index)
                && let Some(line) = line(self, index)
            {
                writeln!(self.out, "{line}")?;
            }
        }
        Ok(())
    }

    pub(super) fn csv(&mut self) -> io::Result<()> {
        let line = |fields: Vec<String>| joined(fields.iter().map(|field| csv_field(field)), ",");
        writeln!(self.out, "{}", line(self.header(str::to_owned)))?;
        self.each_shown(|this, index| Some(line(this.fields(index))))
    }

    /// A sequence keeps its own numbers. The losing positions, or the cells of any other table, are counted from 1.
    pub(super) fn bfile(&mut self, is_sequence: bool) -> io::Result<()> {
        let mut count = 0;
        self.each_shown(|this, index| {
            count += 1;
            let position = printable_line(&joined(this.table.position(index), " "));
            let cell = this.table.cell(index);
            let term = if this.view.outcomes {
                u32::from(cell.outcome()? != Outcome::P)
            } else {
                cell.value()?
            };
            Some(if this.view.losing {
                format!("{count} {position}")
            } else if is_sequence {
                format!("{position} {term}")
            } else {
                format!("{count} {term}")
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
