//! Irrational slopes: losing pairs on Beatty sequences, and sectors between lines of quadratic slope.
//!
//! Floating point only narrows the choice. What is proposed is exact, by `isqrt`, and is checked exactly.

use std::collections::BTreeMap;

use grundy_lang::Builtin;
use grundy_lang::tree::Expr;
use num_integer::Integer;

use super::atom::Atom;
use super::periods::forms;
use crate::find::expr::{Build, Evaluator, Inspect, linear, var};
use crate::find::search::Best;

/// This many of the first losing pairs may be exceptions.
const IRREGULAR: usize = 2;

/// The losing pairs at one setting, as `(x, i)`, where `y - weight * x = step * i + offset`.
struct Ray<'a> {
    inputs: &'a [i64],
    step: i64,
    offset: i64,
    pairs: Vec<(i64, i64)>,
}

/// The positive root of `a r^2 = p r + c`, where `p` and `c` are each a constant and a multiple of the step.
#[derive(Clone, Copy)]
struct Root {
    a: i64,
    p: (i64, i64),
    c: (i64, i64),
}

impl Root {
    /// Small roots, plainest first. The first is the one whose two sequences hold every number once between them.
    fn all(weight: i64) -> Vec<Self> {
        let pairs =
            || (-5..=5).flat_map(|constant| (-2..=2).map(move |multiple| (constant, multiple)));
        let mut roots: Vec<Self> = (1..=3)
            .flat_map(|a| pairs().flat_map(move |p| pairs().map(move |c| Self { a, p, c })))
            .collect();
        roots.sort_by_key(|Self { a, p, c }| {
            2 * a + p.0.abs() + c.0.abs() + 2 * (p.1.abs() + c.1.abs())
        });
        roots.insert(
            0,
            Self {
                a: weight,
                p: (weight + 1, -1),
                c: (0, 1),
            },
        );
        roots
    }

    fn value(self, step: i64) -> f64 {
        let (p, c) = (
            (self.p.0 + self.p.1 * step) as f64,
            (self.c.0 + self.c.1 * step) as f64,
        );
        (p + (p * p + 4.0 * self.a as f64 * c).sqrt()) / (2.0 * self.a as f64)
    }

    /// `i` times the root, rounded down.
    fn times(self, i: &Expr, step: &Expr) -> Expr {
        let Self { a, p, c } = self;
        let powers = [
            (p.1 * p.1, step.times(step)),
            (2 * p.0 * p.1 + 4 * a * c.1, step.clone()),
        ];
        let (square, p) = (
            linear(powers, p.0 * p.0 + 4 * a * c.0),
            linear([(p.1, step.clone())], p.0),
        );
        let (square, p, divisor) = match (square.as_number(), p.as_number()) {
            (Some(square), Some(p)) if p % 2 == 0 => ((square / 4).into(), (p / 2).into(), a),
            _ => (square, p, 2 * a),
        };
        let root = i.times(i).times(square).unary(Builtin::Isqrt);
        match p.as_number() {
            Some(p) => linear([(p, i.clone()), (1, root)], 0),
            None => i.times(p).plus(root),
        }
        .over(divisor)
    }
}

impl Ray<'_> {
    /// The slopes r for which `x = floor(r * (i + shift)) + lift` at every pair.
    fn slopes(&self, shift: i64, lift: i64) -> Option<(f64, f64)> {
        let (mut low, mut high) = (0.0, f64::MAX);
        for &(x, i) in &self.pairs {
            let (x, i) = ((x - lift) as f64, (i + shift) as f64);
            if i <= 0.0 {
                return None;
            }
            low = f64::max(low, x / i);
            high = f64::min(high, (x + 1.0) / i);
        }
        (low < high).then_some((low, high))
    }
}

/// The losing pairs of each setting, with `x` the first of the two coordinates.
fn rays<'a>(best: &Best<'a>, [x, y]: &[Expr; 2], weight: i64) -> Option<Vec<Ray<'a>>> {
    let (rows, mut evaluator) = (best.rows, Evaluator::new(best.rows));
    let params = rows.width() - 2;
    let mut settings: BTreeMap<&[i64], (&[i64], Vec<_>)> = BTreeMap::new();
    let lost = rows
        .iter()
        .filter(|(_, answer)| rows.target.is_lost(*answer));
    for (inputs, _) in lost.take(20_000) {
        let (x, y) = (evaluator.on(x, inputs)?, evaluator.on(y, inputs)?);
        let gap = y.checked_sub(x.checked_mul(weight)?)?;
        let (_, pairs) = settings
            .entry(&inputs[..params])
            .or_insert((inputs, Vec::new()));
        if gap >= 0 {
            pairs.push((x, gap));
        }
    }
    let ray = |(inputs, mut pairs): (&'a [i64], Vec<(i64, i64)>)| {
        best.work().goes_on(100 * pairs.len() as u64);
        pairs.sort_unstable();
        pairs.dedup();
        let pairs = pairs.get(IRREGULAR..).filter(|pairs| pairs.len() >= 3)?;
        let step = pairs
            .iter()
            .fold(0, |step: i64, pair| step.gcd(&(pair.1 - pairs[0].1)));
        if step == 0 {
            return None;
        }
        Some(Ray {
            inputs,
            step,
            offset: pairs[0].1 % step,
            pairs: pairs.iter().map(|&(x, gap)| (x, gap / step)).collect(),
        })
    };
    Some(settings.into_values().filter_map(ray).collect())
}

/// The test for pairs whose smaller coordinate is a Beatty sequence in their difference.
fn beatty_pairs(best: &Best, coordinates: &[Expr; 2], gap: &Expr, weight: i64) -> Option<Expr> {
    let (rays, mut evaluator) = (rays(best, coordinates, weight)?, Evaluator::new(best.rows));
    let forms = forms(&(0..best.rows.width() - 2).collect::<Vec<_>>());
    let mut formula = |of: fn(&Ray) -> i64| {
        let mut choices = [of(rays.first()?).into()]
            .into_iter()
            .chain(forms.iter().cloned());
        choices.find(|form| {
            rays.iter()
                .all(|ray| evaluator.on(form, ray.inputs) == Some(of(ray)))
        })
    };
    let (step, offset) = (formula(|ray| ray.step)?, formula(|ray| ray.offset)?);
    let mut placings = [0, 1, -1]
        .into_iter()
        .flat_map(|shift| [0, 1, -1, 2].map(|lift| (shift, lift)));
    placings.find_map(|(shift, lift)| {
        let slopes: Vec<(f64, f64)> = rays
            .iter()
            .map(|ray| ray.slopes(shift, lift))
            .collect::<Option<_>>()?;
        best.work().goes_on(400_000);
        let fits = |root: &Root| {
            rays.iter()
                .zip(&slopes)
                .all(|(ray, (low, high))| (*low..*high).contains(&root.value(ray.step)))
        };
        let root = Root::all(weight).into_iter().find(fits)?;
        let gap = gap.minus(&offset);
        let on_the_ray =
            coordinates[0].equals(root.times(&gap.over(&step).plus(shift), &step).plus(lift));
        Some(gap.modulo(&step).equals(0).and(on_the_ray))
    })
}

/// Tests of `y / x` against the roots of small quadratics.
fn sectors([x, y]: &[Expr; 2], params: &[Expr]) -> Vec<Expr> {
    let weights = |least: i64| {
        (least..=4).map(Expr::from).chain(
            params
                .iter()
                .flat_map(|param| [param.clone(), param.plus(1)]),
        )
    };
    let sector = |p: &Expr, q: Expr| {
        // The enumeration finds rational slopes by itself.
        if let (Some(p), Some(q)) = (p.as_number(), q.as_number())
            && let square = p * p + 4 * q
            && (square < 0 || square.isqrt().pow(2) == square)
        {
            return None;
        }
        let sum = match q.as_number() {
            Some(q) => linear([(1, p.times(y)), (q, x.clone())], 0),
            None => p.times(y).plus(q.times(x)),
        };
        Some(y.times(y).below(x.times(sum)))
    };
    weights(0)
        .flat_map(|p| weights(-1).filter_map(move |q| sector(&p, q)))
        .collect()
}

/// Multiples of a number by a few irrationals, and the tests for being one.
fn multiples(n: &Expr) -> Vec<Atom> {
    let roots = [
        (1, 1, 1),
        (1, -1, 1),
        (1, 0, 2),
        (2, 0, 1),
        (1, -2, 1),
        (1, -2, 2),
    ];
    let atoms = |(a, p, c): (i64, i64, i64)| {
        let times = |n: &Expr| {
            Root {
                a,
                p: (p, 0),
                c: (c, 0),
            }
            .times(n, &0.into())
        };
        let steps = [(n.plus(1), n.clone()), (n.plus(2), n.plus(1))]
            .map(|(next, n)| times(&next).minus(times(&n)).modulo(2).equals(1));
        steps
            .into_iter()
            .chain([times(n), times(&n.plus(1))])
            .map(|expr| Atom::new(expr, 4))
    };
    roots.into_iter().flat_map(atoms).collect()
}

pub(super) fn atoms(best: &Best) -> Vec<Atom> {
    let axes: Vec<Expr> = best.rows.axes().into_iter().map(var).collect();
    let [a, b] = &axes[..] else {
        return axes.iter().take(1).flat_map(multiples).collect();
    };
    let params: Vec<Expr> = (0..best.rows.width() - 2).map(var).collect();
    let sorted = [a.binary(Builtin::Min, b), a.binary(Builtin::Max, b)];
    let mut atoms: Vec<Atom> = sorted.iter().map(|end| Atom::new(end.clone(), 1)).collect();
    for coordinates in [
        [a.clone(), b.clone()],
        [b.clone(), a.clone()],
        sorted.clone(),
    ] {
        let [x, y] = &coordinates;
        for weight in 1..=3 {
            let is_distance = weight == 1 && coordinates == sorted;
            let gap = if is_distance {
                a.minus(b).unary(Builtin::Abs)
            } else {
                y.minus(x.times(weight))
            };
            // The test for both orders at once is the one to prefer.
            if let Some(pairs) = beatty_pairs(best, &coordinates, &gap, weight) {
                atoms.push(Atom {
                    size: 8,
                    ..Atom::new(pairs, 1)
                });
            }
        }
        atoms.extend(
            sectors(&coordinates, &params)
                .into_iter()
                .map(|sector| Atom {
                    size: 10,
                    ..Atom::new(sector, 1)
                }),
        );
    }
    atoms
}
