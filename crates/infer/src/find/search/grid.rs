//! Tables that are periodic in each of several numbers.

use std::collections::BTreeSet;

use grundy_lang::Builtin;
use grundy_lang::build::truth;
use grundy_lang::tree::Expr;

use super::Best;
use crate::find::expr::{Build, Evaluator, var};
use crate::find::rows::{Line, Target};

const MOST_CELLS: i64 = 600;
/// An axis that ends this soon is taken to be finite.
const FINITE: i64 = 4;

/// The place of an input among its classes, and how many there are.
fn classes(input: usize, lines: &[Line], (low, high): (i64, i64)) -> Option<(Expr, i64)> {
    let x = var(input);
    // Where the tail that repeats with this period starts. The lines are short and have gaps, so only all together show it.
    let start = |period: i64| {
        let (latest, mut start) = ((high + 1 - 3 * period).min(high / 3), low);
        for line in lines {
            for &(at, answer) in &line.points {
                if line.get(at + period).is_some_and(|later| later != answer) {
                    if at >= latest {
                        return None;
                    }
                    start = start.max(at + 1);
                }
            }
        }
        Some(start)
    };
    match (1..=((high + 1 - low) / 3).min(24)).find_map(|period| Some((start(period)?, period))) {
        Some((start, period)) if start == low => Some((x.modulo(period), period)),
        Some((start, 1)) => Some((x.binary(Builtin::Min, start), start + 1)),
        Some((start, period)) => Some((
            x.below(start).choose(x.plus(period), x.modulo(period)),
            start + period,
        )),
        None if high <= FINITE => Some((x, high + 1)),
        None => None,
    }
}

/// Tests of each input's class on its own, if the cells that hold `answer` are all the combinations of some classes.
fn product(table: &[Option<i64>], places: &[(Expr, i64)], answer: i64) -> Option<Expr> {
    let cells: Vec<i64> = (0..)
        .zip(table)
        .filter(|(_, cell)| **cell == Some(answer))
        .map(|(at, _)| at)
        .collect();
    let (mut stride, mut combinations) = (table.len() as i64, 1);
    let mut test = truth(true);
    for (place, count) in places {
        stride /= count;
        let classes: BTreeSet<i64> = cells.iter().map(|cell| cell / stride % count).collect();
        combinations *= classes.len();
        if classes.len() < *count as usize {
            test = test.and(place.among(&Vec::from_iter(classes)));
        }
    }
    if combinations != cells.len() {
        return None;
    }
    Some(if answer == 1 { test } else { test.negated() })
}

pub(super) fn search(best: &mut Best) {
    let rows = best.rows;
    let (mut index, mut cells) = (Expr::from(0), 1);
    let mut places = Vec::new();
    for input in 0..rows.width() {
        best.work().goes_on(rows.len() as u64 * 80);
        let Some((place, count)) = classes(input, &rows.lines(input), rows.extent(input)) else {
            return;
        };
        index = index.times(count).plus(&place);
        cells = count.saturating_mul(cells);
        places.push((place, count));
        if cells > MOST_CELLS {
            return;
        }
    }
    if rows.len() < 6 * cells as usize {
        return;
    }
    let (mut table, mut evaluator) = (vec![None; cells as usize], Evaluator::new(rows));
    for (inputs, answer) in rows.iter() {
        if let Some(at) = evaluator.on(&index, inputs)
            && let Some(cell) = table.get_mut(at as usize)
        {
            *cell = Some(answer);
        }
    }
    let separate = match rows.target {
        Target::Outcome => product(&table, &places, 1).or_else(|| product(&table, &places, 0)),
        Target::Value => None,
    };
    if let Some(formula) = separate.or_else(|| rows.target.lookup(&table, &index)) {
        best.offer(formula);
    }
}
