//! Tables, to be shown as numbers or as a picture.

use grundy::{Axis, Budget, Cell, Error, Game, Result, TableOptions, Value};
use grundy_base::msg;
use serde_json::{Value as Json, json};

use crate::serve::protocol::Voice;

/// The most cells that a page can lay out as a table, and paint as a picture, without stalling.
const MOST_CELLS: usize = 5_000;
const MOST_PIXELS: usize = 300_000;

pub(super) fn table(game: &Game, picture: bool, voice: Voice, budget: &Budget) -> Result<Json> {
    let cells = match (game.axes().len(), picture) {
        (1, false) => Some(100),
        (_, false) => None,
        (1, true) => Some(256),
        (_, true) => Some(4096),
    };
    let table = game.table(
        &TableOptions {
            cells,
            ..TableOptions::default()
        },
        budget,
    )?;
    let counts = shown(
        table.axes.iter().map(|(_, axis)| axis.len()),
        if picture { MOST_PIXELS } else { MOST_CELLS },
    );
    let count: usize = counts.iter().product();
    // From a place in the corner that is shown to its place in the whole table.
    let index = |mut at: usize| {
        let (mut index, mut stride) = (0, 1);
        for (count, (_, axis)) in counts.iter().zip(&table.axes).rev() {
            (index, stride, at) = (index + at % count * stride, stride * axis.len(), at / count);
        }
        index
    };
    let axis = |((name, axis), &count): (&(String, Axis), &usize)| {
        let values: Json = (0..count)
            .map(|at| label(&axis.value(at), table.axes.len() == 1))
            .collect();
        json!({ "name": name, "numeric": matches!(axis, Axis::Numbers { .. }), "values": values })
    };
    let cut = (count < table.len()).then(|| {
        Error::unreached(msg!(
            "only {count} of the {all} cells are shown",
            count,
            all = table.len()
        ))
    });
    Ok(json!({
        "axes": table.axes.iter().zip(&counts).map(axis).collect::<Json>(),
        "cells": (0..count).map(|at| cell(table.cell(index(at)))).collect::<Json>(),
        "params": table.axes.len().saturating_sub(game.axes().len()),
        "stopped": table.stopped.as_ref().or(cut.as_ref()).map(|error| voice.problem(error)),
    }))
}

/// How many values of each axis to keep, so that they make at most `most` cells. The longest gives way.
fn shown(lengths: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
    let mut counts: Vec<usize> = lengths.map(|length| length.min(most)).collect();
    while counts
        .iter()
        .fold(1, |cells: usize, &count| cells.saturating_mul(count))
        > most
    {
        counts
            .iter_mut()
            .max()
            .into_iter()
            .for_each(|longest| *longest -= 1);
    }
    counts
}

/// A value as a position is typed. A string that stands alone needs no quotes, and a vertex's name must have none.
fn label(value: &Value, alone: bool) -> String {
    let text = value.to_string();
    let bare = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    bare.filter(|bare| alone && !bare.is_empty() && !bare.contains(['\\', '+']))
        .unwrap_or(&text)
        .to_owned()
}

fn cell(cell: Cell) -> Json {
    match cell {
        Cell::Outside => Json::Null,
        Cell::Unknown => json!("?"),
        Cell::Value(value) => json!(value),
        Cell::Outcome(outcome) => json!(outcome),
    }
}
