//! Tables that are periodic in each of several numbers.

use std::collections::BTreeSet;

use super::Best;
use crate::find::expr::{Binary, Evaluator, Expr};
use crate::find::rows::{Line, Target};

const MOST_CELLS: i64 = 600;
/// An axis that ends this soon is taken to be finite.
const FINITE: i64 = 4;

/// The place of an input among its classes, and how many there are.
fn classes(input: usize, lines: &[Line], (low, high): (i64, i64)) -> Option<(Expr, i64)> {
    let x = Expr::var(input);
    // Where the tail that repeats with this period starts.
    let start = |period: i64| {
        let mut points = lines
            .iter()
            .flat_map(|line| line.points.iter().map(move |point| (line, point)));
        let latest = (high + 1 - 3 * period).min(high / 3);
        points.try_fold(low, |start, (line, &(at, answer))| {
            match line.get(at + period) {
                Some(later) if later != answer => (at < latest).then_some(start.max(at + 1)),
                _ => Some(start),
            }
        })
    };
    match (1..=((high + 1 - low) / 3).min(24)).find_map(|period| Some((start(period)?, period))) {
        Some((start, period)) if start == low => Some((x.modulo(period), period)),
        Some((start, 1)) => Some((x.binary(Binary::Min, start), start + 1)),
        Some((start, period)) => Some((
            x.below(start).then(x.plus(period), x.modulo(period)),
            start + period,
        )),
        None => (high <= FINITE).then_some((x, high + 1)),
    }
}

/// Tests of each input's class on its own, if the cells that hold `answer` are all the combinations of some classes.
fn product(table: &[i64], places: &[(Expr, i64)], answer: i64) -> Option<Expr> {
    let cells: Vec<i64> = (0..)
        .zip(table)
        .filter(|(_, cell)| **cell == answer)
        .map(|(at, _)| at)
        .collect();
    let (mut stride, mut combinations, mut test) = (table.len() as i64, 1, Expr::truth(true));
    for (place, count) in places {
        stride /= count;
        let classes: BTreeSet<i64> = cells.iter().map(|cell| cell / stride % count).collect();
        combinations *= classes.len();
        if classes.len() < *count as usize {
            test = test.and(place.among(&Vec::from_iter(classes)));
        }
    }
    (combinations == cells.len()).then(|| if answer == 1 { test } else { test.negated() })
}

pub(super) fn search(best: &mut Best) {
    let rows = best.rows;
    let (mut index, mut cells, mut places) = (Expr::from(0), 1, Vec::new());
    for input in 0..rows.width() {
        best.work().spend(rows.len() * 80);
        let Some((place, count)) = classes(input, &rows.lines(input), rows.extent(input)) else {
            return;
        };
        (index, cells) = (index.times(count).plus(&place), count.saturating_mul(cells));
        places.push((place, count));
        if cells > MOST_CELLS {
            return;
        }
    }
    let (mut table, mut evaluator) = (vec![0; cells as usize], Evaluator::new(rows));
    for (inputs, answer) in rows.iter() {
        let cell = evaluator
            .on(&index, inputs)
            .and_then(|cell| table.get_mut(cell as usize));
        cell.into_iter().for_each(|cell| *cell = answer);
    }
    if rows.len() >= 6 * table.len() {
        let separate = [1, 0]
            .into_iter()
            .find_map(|answer| product(&table, &places, answer));
        best.offer(
            separate
                .filter(|_| rows.target == Target::Outcome)
                .unwrap_or(rows.target.lookup(&table, &index)),
        );
    }
}
