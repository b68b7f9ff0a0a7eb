//! Tables, to be shown as numbers or as a picture.

use grundy::api::{Cells, Question};
use grundy::{Error, Game, Value};
use grundy_base::msg;

use super::problem::Localiser;
use super::protocol::{Axis, Cell, Table};

/// The most cells that a page can lay out as a table, and paint as a picture, without stalling.
const MOST_CELLS: usize = 5_000;
const MOST_PIXELS: usize = 300_000;

pub(super) fn question(picture: bool) -> Question {
    let cells = if picture {
        Cells {
            sequence: Some(256),
            ..Cells::PICTURE
        }
    } else {
        Cells {
            sequence: Some(100),
            grid: None,
        }
    };
    Question::Table {
        outcomes: false,
        genus: false,
        canonical: false,
        cells,
    }
}

/// As much of a table as the page can show.
pub(super) fn corner(
    game: &Game,
    table: &grundy::Table,
    picture: bool,
    localiser: Localiser,
) -> Table {
    let lengths: Vec<usize> = table.axes.iter().map(|(_, axis)| axis.len()).collect();
    let kept = kept_lengths(&lengths, if picture { MOST_PIXELS } else { MOST_CELLS });
    let count: usize = kept.iter().product();
    let index_in_whole = |mut in_corner: usize| {
        let (mut index, mut stride) = (0, 1);
        for (kept, length) in kept.iter().zip(&lengths).rev() {
            index += in_corner % kept * stride;
            stride *= length;
            in_corner /= kept;
        }
        index
    };
    let axes = table
        .axes
        .iter()
        .zip(&kept)
        .map(|((name, axis), &kept)| Axis {
            name: name.clone(),
            numeric: matches!(axis, grundy::Axis::Numbers { .. }),
            values: (0..kept)
                .map(|at| label(&axis.value(at), lengths.len() == 1))
                .collect(),
        });
    let cells = (0..count).map(|at| match table.cell(index_in_whole(at)) {
        grundy::Cell::Outside => Cell::Outside,
        grundy::Cell::Unknown => Cell::Unknown,
        grundy::Cell::Value(value) => Cell::Value(value),
        grundy::Cell::Outcome(outcome) => Cell::Outcome(outcome),
    });
    let mut stopped = table.stopped.clone();
    if stopped.is_none() && count < table.len() {
        stopped = Some(Error::unreached(msg!(
            "only {count} of the {all} cells are shown",
            count,
            all = table.len()
        )));
    }
    Table {
        axes: axes.collect(),
        cells: cells.collect(),
        params: table.axes.len().saturating_sub(game.axes().len()),
        stopped: stopped.map(|error| localiser.problem(&error)),
    }
}

/// How many values of each axis to keep, so that they make at most `most` cells. The longest gives way.
fn kept_lengths(lengths: &[usize], most: usize) -> Vec<usize> {
    let mut kept: Vec<usize> = lengths.iter().map(|&length| length.min(most)).collect();
    while kept.iter().copied().fold(1, usize::saturating_mul) > most
        && let Some(longest) = kept.iter_mut().max()
    {
        *longest -= 1;
    }
    kept
}

/// A value as a position is typed. A string that stands alone needs no quotes, and a vertex's name must have none.
fn label(value: &Value, alone: bool) -> String {
    let text = value.to_string();
    match text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    {
        Some(bare) if alone && !bare.is_empty() && !bare.contains(['\\', '+']) => bare.to_owned(),
        _ => text,
    }
}
