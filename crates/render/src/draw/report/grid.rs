//! The part of a table that a page can hold.

use grundy::{Cell, Table};
use grundy_base::{Locale, msg};

use super::document::{Entry, Grid};
use crate::draw::text::{columns, shorten};

const MOST_CELLS: usize = 48;
const MOST_SIDE: usize = 16;
/// About how many characters of a strip fit across a page.
const PAGE: usize = 80;

fn entry(cell: Cell) -> Entry {
    let text = match cell {
        Cell::Value(value) => value.to_string(),
        Cell::Outcome(outcome) => outcome.to_string(),
        Cell::Unknown => "?".into(),
        Cell::Outside => String::new(),
    };
    Entry {
        text,
        outcome: cell.outcome(),
    }
}

/// A square for two axes of numbers, and otherwise strips of the first positions.
pub(super) fn grids(table: &Table, locale: Locale) -> Vec<Grid> {
    let numeric = |(_, axis): &(_, grundy::Axis)| matches!(axis, grundy::Axis::Numbers { .. });
    let ([(down, rows), (across, columns)], true) =
        (&table.axes[..], table.axes.iter().all(numeric))
    else {
        return strips(table, locale);
    };
    let shown = 0..columns.len().min(MOST_SIDE);
    let heading = [Entry::plain(format!("{down} \\ {across}"))].into_iter();
    let heading = heading
        .chain(shown.clone().map(|at| Entry::plain(columns.value(at))))
        .collect();
    let row = |row: usize| {
        let cells = shown
            .clone()
            .map(|at| entry(table.cell(row * columns.len() + at)));
        [Entry::plain(rows.value(row))]
            .into_iter()
            .chain(cells)
            .collect()
    };
    vec![Grid(
        [heading]
            .into_iter()
            .chain((0..rows.len().min(MOST_SIDE)).map(row))
            .collect(),
    )]
}

fn strips(table: &Table, locale: Locale) -> Vec<Grid> {
    let name = |index: usize| {
        let values: Vec<_> = table
            .position(index)
            .iter()
            .map(ToString::to_string)
            .collect();
        shorten(&values.join(", "), 40)
    };
    let shown: Vec<_> = table
        .known()
        .take(MOST_CELLS)
        .map(|index| (name(index), table.cell(index)))
        .collect();
    let widest = shown
        .iter()
        .map(|(name, _)| columns(name))
        .max()
        .unwrap_or(0);
    let axes: Vec<_> = table.axes.iter().map(|(name, _)| name.as_str()).collect();
    let valued = shown.iter().any(|(_, cell)| cell.value().is_some());
    let strip = |cells: &[(String, Cell)]| {
        let row = |heading: String, of: &dyn Fn(&(String, Cell)) -> Entry| {
            [Entry::plain(heading)]
                .into_iter()
                .chain(cells.iter().map(of))
                .collect::<Vec<_>>()
        };
        let mut rows = vec![row(axes.join(", "), &|(name, _)| Entry::plain(name))];
        let value = |(_, cell): &(_, Cell)| {
            Entry::plain(cell.value().map_or("–".into(), |value| value.to_string()))
        };
        rows.extend(valued.then(|| row(msg!("value").render(locale), &value)));
        rows.push(row(msg!("outcome").render(locale), &|(_, cell)| {
            entry(cell.outcome().map_or(*cell, Cell::Outcome))
        }));
        Grid(rows)
    };
    let per_strip = (PAGE / (widest + 3)).clamp(2, MOST_SIDE);
    shown.chunks(per_strip).take(4).map(strip).collect()
}
