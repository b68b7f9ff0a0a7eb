//! Residues that the table itself suggests: the period along an axis, as a formula in the other inputs.

use grundy_lang::tree::Expr;

use super::atom::Atom;
use crate::find::expr::{Build, Evaluator, linear, var};
use crate::find::rows::Line;
use crate::find::search::Best;
use crate::find::search::sequence::least_period;

const LINES: usize = 60;
const POINTS: usize = 1500;

/// Small linear forms in one or two of the inputs, and products.
pub(in crate::find::search) fn forms(inputs: &[usize]) -> Vec<Expr> {
    let mut bases = Vec::new();
    for (place, &first) in inputs.iter().enumerate() {
        let x = var(first);
        bases.extend(
            (1..=4)
                .map(|weight| x.times(weight))
                .chain([x.times(&x), x.times(x.plus(1))]),
        );
        for y in inputs[..place].iter().map(|&second| var(second)) {
            bases.extend(
                [(1, 1), (2, 1), (1, 2), (2, 2), (-1, 1), (1, -1)]
                    .map(|(a, b)| linear([(a, y.clone()), (b, x.clone())], 0)),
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
    let rows = best.rows;
    let (mut atoms, mut evaluator) = (Vec::new(), Evaluator::new(rows));
    // A sequence has been searched for its period already.
    if rows.width() == 1 {
        return atoms;
    }
    for axis in rows.axes() {
        best.work().goes_on(rows.len() as u64 * 50);
        let lines = rows.lines(axis);
        let long = lines
            .iter()
            .filter(|line| line.points.len() >= 12)
            .take(LINES);
        let period =
            |line: &Line| least_period(&line.points[..line.points.len().min(POINTS)], best.work());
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
            best.work()
                .goes_on(15 * moduli.len() as u64 * open.len() as u64);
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
            let x = var(axis);
            atoms.extend([
                Atom::new(x.modulo(modulus), 1),
                Atom::new(x.minus(1).modulo(modulus), 3),
                Atom::new(x.over(modulus), 3),
            ]);
        }
    }
    atoms
}
