//! Tables whose last axes are numbers, as strips and grids.

use std::io;
use std::ops::Range;

use grundy::{Axis, Cell, Outcome};
use grundy_base::msg;
use unicode_width::UnicodeWidthStr;

use super::{Writer, markdown_text};
use crate::text::escape::printable_line;
use crate::text::style::{joined, right};

/// A longer sequence is wrapped into a grid rather than shown as strips.
const LONGEST_STRIP: usize = 400;
const WRAP: usize = 20;

/// The widths of a row's heading, and of each of its cells.
#[derive(Clone, Copy)]
struct Widths {
    head: usize,
    cell: usize,
}

impl Writer<'_> {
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
        widths: Widths,
        texts: impl Iterator<Item = (String, Option<Outcome>)>,
    ) -> io::Result<()> {
        if self.is_markdown() {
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
            self.style.faint(&right(&printable_line(head), widths.head))
        )?;
        for (text, outcome) in texts {
            let text = right(&text, widths.cell);
            let text = match outcome {
                Some(outcome) => self.style.tinted(outcome, &text),
                None => self.style.faint(&text),
            };
            write!(self.out, " {text}")?;
        }
        writeln!(self.out)
    }

    fn heading_row(
        &mut self,
        head: &str,
        widths: Widths,
        texts: impl Iterator<Item = String>,
    ) -> io::Result<()> {
        let mut columns = 1;
        self.row(
            head,
            widths,
            texts.inspect(|_| columns += 1).map(|text| (text, None)),
        )?;
        if self.is_markdown() {
            writeln!(self.out, "{}|", "| --: ".repeat(columns))?;
        }
        Ok(())
    }

    fn cell_row(&mut self, head: &str, widths: Widths, indices: Range<usize>) -> io::Result<()> {
        let Self { table, view, .. } = *self;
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

    pub(super) fn sequence(&mut self) -> io::Result<()> {
        let (name, axis) = &self.table.axes[0];
        let count = self.reached();
        let number_width = axis.value(axis.len() - 1).to_string().len();
        if self.view.wrap.is_some() || count > LONGEST_STRIP {
            let wrap = self.view.wrap.unwrap_or(WRAP);
            let columns = wrap.min(count);
            let offset = |offset: usize| format!("+{offset}");
            let widths = Widths {
                head: number_width.max(name.width()),
                cell: self.cell_width().max(offset(columns.max(1) - 1).len()),
            };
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
        let widths = Widths {
            head: title.width().max(name.width()),
            cell: self.cell_width().max(number_width),
        };
        let fitting =
            (self.style.width.saturating_sub(widths.head + 4) / (widths.cell + 1)).clamp(1, 24);
        for first in (0..count).step_by(fitting) {
            let indices = first..count.min(first + fitting);
            if first > 0 {
                writeln!(self.out)?;
            }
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
    pub(super) fn grids(&mut self) -> io::Result<()> {
        let table = self.table;
        let [outer @ .., (down_name, down), (across_name, across)] = &table.axes[..] else {
            return Ok(());
        };
        let corner = format!("{down_name}\\{across_name}");
        let last_width = |axis: &Axis| self.view.coordinate(&axis.value(axis.len() - 1)).len();
        let widths = Widths {
            head: corner.width().max(last_width(down)),
            cell: self.cell_width().max(last_width(across)),
        };
        for first in (0..table.len()).step_by(down.len() * across.len()) {
            if first > 0 {
                writeln!(self.out)?;
            }
            if !outer.is_empty() {
                let settings = joined(
                    outer
                        .iter()
                        .zip(table.position(first))
                        .map(|((name, _), value)| format!("{name} = {value}")),
                    ", ",
                );
                if self.is_markdown() {
                    writeln!(self.out, "{}\n", markdown_text(&settings))?;
                } else {
                    writeln!(self.out, "{}", printable_line(&settings))?;
                }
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
}
