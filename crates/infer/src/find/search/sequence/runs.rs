//! Sequences that change ever more rarely: at the values of a quadratic, or at the terms of a linear recurrence.

use grundy_lang::build::choice;
use grundy_lang::tree::Expr;
use grundy_lang::{Builtin, Type};
use num_integer::Integer;

use super::{Sequence, offer_from};
use crate::find::expr::{Build, linear, recursive_call, var};
use crate::find::rows::{Line, Target};
use crate::find::search::Best;

/// This many of the first runs may break the pattern.
const IRREGULAR: usize = 2;

/// Half of `a z^2 + b z + c`.
#[derive(Clone, Copy)]
struct Quadratic {
    a: i64,
    b: i64,
    c: i64,
}

impl Quadratic {
    /// The quadratic that gives `terms[z]` from `first` on, if a fourth term confirms it.
    fn through(terms: &[i64], first: usize) -> Option<Self> {
        let &[x, y, z, _, ..] = terms.get(first..)? else {
            return None;
        };
        let (a, at) = (z - 2 * y + x, first as i64);
        let b = 2 * (y - x) - a * (2 * at + 1);
        let c = 2 * x - a * at * at - b * at;
        let fits = (0..)
            .zip(terms)
            .skip(first)
            .all(|(z, term)| a * z * z + b * z + c == 2 * term);
        (fits && a > 0).then_some(Self { a, b, c })
    }

    fn at(self, z: &Expr) -> Expr {
        let Self { a, b, c } = self;
        let common = if a % 2 == 0 && b % 2 == 0 { 2 } else { 1 };
        linear(
            [(a / common, z.times(z)), (b / common, z.clone())],
            c / common,
        )
        .over(2 / common)
    }

    /// The largest z at which it is at most `n`.
    fn inverse(self, n: &Expr) -> Expr {
        let Self { a, b, c } = self;
        if b == 0 {
            let common = a.gcd(&2);
            return n
                .times(2 / common)
                .minus(c / common)
                .over(a / common)
                .unary(Builtin::Isqrt);
        }
        let (slope, rest) = (8 * a, b * b - 4 * a * c);
        let divides =
            |d: &i64| b % d == 0 && 2 * a % d == 0 && slope % (d * d) == 0 && rest % (d * d) == 0;
        let d = (1..=b.abs()).rev().find(divides).unwrap_or(1);
        n.times(slope / (d * d))
            .plus(rest / (d * d))
            .unary(Builtin::Isqrt)
            .minus(b / d)
            .over(2 * a / d)
    }
}

/// Where each run of equal answers starts, and its answer, as far as that is known exactly.
fn runs(sequence: &Sequence) -> Vec<(i64, i64)> {
    let (mut runs, mut before) = (Vec::<(i64, i64)>::new(), None);
    for (at, answer) in sequence.known(0..sequence.len()) {
        if runs.last().is_none_or(|run| run.1 != answer) {
            if before.is_some_and(|before| before + 1 != at) || runs.len() > 200 {
                break;
            }
            runs.push((at, answer));
        }
        before = Some(at);
    }
    runs
}

fn quadratic(
    best: &mut Best,
    sequence: &Sequence,
    runs: &[(i64, i64)],
    first: usize,
) -> Option<()> {
    let n = var(0);
    if best.rows.target == Target::Value {
        let starts: Vec<i64> = runs.iter().map(|run| run.0).collect();
        let run = Quadratic::through(&starts, first)?.inverse(&n);
        let step = runs[first + 1].1.checked_sub(runs[first].1)?;
        let offset = runs[first].1.checked_sub(step.checked_mul(first as i64)?)?;
        let formula = linear([(step, run)], offset);
        offer_from(best, sequence, starts[first], &formula);
        return Some(());
    }
    for side in [1, 0] {
        let bounds = runs.windows(2).filter(|two| two[0].1 == side);
        let (starts, ends): (Vec<i64>, Vec<i64>) = bounds.map(|two| (two[0].0, two[1].0)).unzip();
        if let (Some(start), Some(end)) = (
            Quadratic::through(&starts, first),
            Quadratic::through(&ends, first),
        ) {
            let within = n.below(end.at(&start.inverse(&n)));
            let test = if side == 1 { within } else { within.negated() };
            offer_from(best, sequence, starts[first], &test);
        }
    }
    Some(())
}

/// The test for the terms of `next = u * last + v * earlier + w`, where `earlier` is `order` places back.
fn recurrent_set(terms: &[i64], order: usize, u: i64, v: i64) -> Option<Expr> {
    let rest = |window: &[i64]| {
        window[order].checked_sub(
            window[order - 1]
                .checked_mul(u)?
                .checked_add(window[0].checked_mul(v)?)?,
        )
    };
    let w = rest(terms.get(..order + 4)?)?;
    // Terms that do not grow geometrically would need too many calls.
    let grows = terms[terms.len() - 1] / 3 > terms[terms.len() / 2] && u + v > 1;
    if !grows
        || terms
            .windows(order + 1)
            .any(|window| rest(window) != Some(w))
    {
        return None;
    }
    let (n, held) = (var(0), (1..=order).map(var).collect::<Vec<_>>());
    let next = linear([(u, held[order - 1].clone()), (v, held[0].clone())], w);
    let call = recursive_call([&held[1..], &[next]].concat(), Type::Bool);
    let body = choice(held[0].below(&n), call, held[0].equals(&n));
    let first = terms[..order].iter().map(|&term| term.into()).collect();
    Some(body.recursive_in(&Vec::from_iter(1..=order), first))
}

pub(super) fn search(best: &mut Best, sequence: &Sequence, line: &Line) {
    let runs = runs(sequence);
    for first in 0..=IRREGULAR {
        if quadratic(best, sequence, &runs, first).is_some() && best.found.is_some() {
            break;
        }
    }
    if best.rows.target == Target::Value {
        return;
    }
    for side in [1, 0] {
        let chosen = line
            .points
            .iter()
            .filter(|point| point.1 == side && point.0 < sequence.len());
        let terms: Vec<i64> = chosen.map(|point| point.0).take(200).collect();
        for first in 0..terms.len().min(2 * IRREGULAR + 1) {
            let weights = (0..=8).flat_map(|u| (-3..=4).map(move |v| (u, v)));
            let shapes = (1..=7).flat_map(|order| weights.clone().map(move |(u, v)| (order, u, v)));
            let mut fits = shapes.filter(|&(order, _, v)| (order == 1) == (v == 0));
            if let Some(test) =
                fits.find_map(|(order, u, v)| recurrent_set(&terms[first..], order, u, v))
            {
                let test = if side == 1 { test } else { test.negated() };
                offer_from(best, sequence, terms[first], &test);
            }
        }
    }
}
