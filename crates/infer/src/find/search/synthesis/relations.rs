//! Linear and quadratic relations among the inputs, by exact null spaces.

use grundy_lang::tree::Expr;
use num_integer::Integer;

use super::atom::Atom;
use super::sample::Sample;
use crate::find::expr::{Build, Evaluator, Inspect, linear, var};

/// Larger weights are taken for chance.
const HEAVIEST: i128 = 100;

/// Small whole weights that give the first column which depends on those before it a sum of 0 with them.
fn first_dependence(columns: &[Vec<i64>]) -> Option<Vec<i64>> {
    let height = columns.first()?.len();
    // Each vector is a column followed by the weights that made it, and comes with its pivot.
    let mut reduced: Vec<(usize, Vec<i128>)> = Vec::new();
    for (place, column) in columns.iter().enumerate().take(height.saturating_sub(4)) {
        let unit = (0..columns.len()).map(|other| i128::from(other == place));
        let mut vector: Vec<i128> = column
            .iter()
            .map(|&value| value.into())
            .chain(unit)
            .collect();
        for (pivot, earlier) in &reduced {
            let (keep, take) = (earlier[*pivot], vector[*pivot]);
            for (value, other) in vector.iter_mut().zip(earlier) {
                *value = value
                    .checked_mul(keep)?
                    .checked_sub(other.checked_mul(take)?)?;
            }
            let common = vector
                .iter()
                .fold(0, |common: i128, value| common.gcd(value));
            for value in &mut vector {
                *value /= common;
            }
        }
        let Some(pivot) = vector[..height].iter().position(|&value| value != 0) else {
            let (weights, sign) = (
                &vector[height..=height + place],
                vector[height + place].signum(),
            );
            if weights.iter().any(|weight| weight.abs() > HEAVIEST) {
                return None;
            }
            return Some(weights.iter().map(|one| (one * sign) as i64).collect());
        };
        reduced.push((pivot, vector));
    }
    None
}

/// 1, the inputs, and their products in pairs.
fn monomials(sample: &Sample) -> Vec<Expr> {
    let inputs = Vec::from_iter(sample.rows.numbers().into_iter().take(4).map(var));
    let mut monomials = [&[Expr::from(1)], &inputs[..]].concat();
    for (place, x) in inputs.iter().enumerate() {
        monomials.extend(inputs[..=place].iter().map(|y| y.times(x)));
    }
    monomials
}

fn columns(sample: &Sample, monomials: &[Expr], rows: &[usize]) -> Option<Vec<Vec<i64>>> {
    let mut evaluator = Evaluator::new(sample.rows);
    monomials
        .iter()
        .map(|monomial| {
            rows.iter()
                .map(|&row| evaluator.at(monomial, sample.chosen[row]))
                .collect()
        })
        .collect()
}

/// The sum of the monomials after the first, highest first, and the constant.
fn weighted(weights: impl Iterator<Item = i64>, monomials: &[Expr]) -> Expr {
    let mut terms: Vec<(i64, Expr)> = weights.zip(monomials.iter().cloned()).collect();
    let (constant, _) = terms.remove(0);
    terms.sort_by_key(|(_, monomial)| monomial.as_variable().is_some());
    linear(terms, constant)
}

/// A polynomial of degree at most 2 that gives the answers at the inner rows.
pub(super) fn polynomial(sample: &Sample) -> Option<Expr> {
    let (monomials, rows) = (monomials(sample), sample.inner());
    let mut columns = columns(sample, &monomials, &rows)?;
    columns.push(rows.iter().map(|&row| sample.answers[row].into()).collect());
    let weights = first_dependence(&columns)?;
    Some(
        weighted(weights.iter().map(|weight| -weight), &monomials)
            .over(*weights.get(monomials.len())?),
    )
}

/// An equation of degree at most 2 that the larger losing positions meet.
pub(super) fn equations(sample: &Sample) -> Option<Atom> {
    let lost = |&row: &usize| sample.rows.target.is_lost(sample.answers[row].into());
    let mut rows: Vec<usize> = sample.all.rows().filter(lost).skip(3).collect();
    rows.reverse();
    rows.truncate(40);
    let monomials = monomials(sample);
    let weights = first_dependence(&columns(sample, &monomials, &rows)?)?;
    let side = |sign: i64| {
        weighted(
            weights.iter().map(|weight| (sign * weight).max(0)),
            &monomials,
        )
    };
    Some(Atom::new(side(1).equals(side(-1)), 1))
}
