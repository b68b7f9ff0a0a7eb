//! Residues that the table itself suggests: the period along an axis, as a formula in the other inputs.

use super::grammar::Atom;
use crate::find::expr::{Evaluator, Expr};
use crate::find::search::Best;
use crate::find::search::sequence::least_period;

const LINES: usize = 60;
const POINTS: usize = 1500;

/// Small linear forms in one or two of the inputs, and products.
pub(in crate::find::search) fn forms(inputs: &[usize]) -> Vec<Expr> {
    let mut bases = Vec::new();
    for (place, &first) in inputs.iter().enumerate() {
        let x = Expr::var(first);
        bases.extend(
            (1..=4)
                .map(|weight| x.times(weight))
                .chain([x.times(&x), x.times(x.plus(1))]),
        );
        for y in inputs[..place].iter().map(|&second| Expr::var(second)) {
            bases.extend(
                [(1, 1), (2, 1), (1, 2), (2, 2), (-1, 1), (1, -1)]
                    .map(|(a, b)| Expr::linear([(a, y.clone()), (b, x.clone())], 0)),
            );
            bases.push(y.times(&x));
        }
    }
    [0, 1, -1, 2, -2, 3, 4]
        .into_iter()
        .flat_map(|constant| bases.iter().map(move |base| base.plus(constant)))
        .collect()
}

pub(super) fn atoms(best: &Best) -> Vec<Atom> {
    let (rows, mut atoms, mut evaluator) = (best.rows, Vec::new(), Evaluator::new(best.rows));
    for axis in rows.axes().into_iter().filter(|_| rows.width() > 1) {
        best.work().spend(rows.len() * 50);
        let lines = rows.lines(axis);
        let long = lines
            .iter()
            .filter(|line| line.points.len() >= 12)
            .take(LINES);
        let period = |line: &crate::find::rows::Line| {
            least_period(&line.points[..line.points.len().min(POINTS)], best.work())
        };
        let mut open: Vec<(&[i64], i64)> = long
            .filter_map(|line| Some((&line.inputs[..], period(line).filter(|&period| period > 1)?)))
            .collect();
        let mut moduli: Vec<Expr> = open.iter().map(|(_, period)| Expr::from(*period)).collect();
        moduli.extend(forms(
            &(0..rows.width())
                .filter(|&input| input != axis)
                .collect::<Vec<_>>(),
        ));
        // Different params may have different forms of period, so a few are taken, each for the lines left over.
        for _ in 0..3 {
            best.work().spend(15 * moduli.len() * open.len());
            let mut gives = |modulus: &Expr, (inputs, period): &(&[i64], i64)| {
                evaluator.on(modulus, inputs) == Some(*period)
            };
            let counted = moduli.iter().rev().map(|modulus| {
                (
                    open.iter().filter(|line| gives(modulus, line)).count(),
                    modulus,
                )
            });
            let Some((2.., modulus)) = counted.max_by_key(|(count, _)| *count) else {
                break;
            };
            open.retain(|line| !gives(modulus, line));
            let x = Expr::var(axis);
            atoms.extend([
                Atom::new(x.modulo(modulus), 1),
                Atom::new(x.minus(1).modulo(modulus), 3),
                Atom::new(x.over(modulus), 3),
            ]);
        }
    }
    atoms
}
