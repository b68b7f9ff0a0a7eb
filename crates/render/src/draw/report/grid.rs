//! The part of a table that a page can hold.

use grundy::{Axis, Cell, Table};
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
    let [
        (down, rows @ Axis::Numbers { .. }),
        (across, columns @ Axis::Numbers { .. }),
    ] = &table.axes[..]
    else {
        return strips(table, locale);
    };
    let shown = 0..columns.len().min(MOST_SIDE);
    let mut heading = vec![Entry::plain(format!("{down} \\ {across}"))];
    heading.extend(shown.clone().map(|at| Entry::plain(columns.value(at))));
    let mut grid = vec![heading];
    for row in 0..rows.len().min(MOST_SIDE) {
        let mut entries = vec![Entry::plain(rows.value(row))];
        for at in shown.clone() {
            entries.push(entry(table.cell(row * columns.len() + at)));
        }
        grid.push(entries);
    }
    vec![Grid(grid)]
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
        let mut names = vec![Entry::plain(axes.join(", "))];
        let mut values = vec![Entry::plain(msg!("value").render(locale))];
        let mut outcomes = vec![Entry::plain(msg!("outcome").render(locale))];
        for (name, cell) in cells {
            names.push(Entry::plain(name));
            values.push(cell.value().map_or(Entry::plain("–"), Entry::plain));
            outcomes.push(entry(cell.outcome().map_or(*cell, Cell::Outcome)));
        }
        if valued {
            Grid(vec![names, values, outcomes])
        } else {
            Grid(vec![names, outcomes])
        }
    };
    let per_strip = (PAGE / (widest + 3)).clamp(2, MOST_SIDE);
    shown.chunks(per_strip).take(4).map(strip).collect()
}
