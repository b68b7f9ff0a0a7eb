//! One heap whose options are whole intervals, as in Bash's game: the mex of sliding windows.

use std::ops::Range;

use grundy_base::{Meter, Result};
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, Pattern};
use grundy_lang::{Interpreter, Rules};

use super::affine::Case;
use crate::cell::value_of;
use crate::grid::Grid;
use crate::metered::MeteredInterpreter;

/// An end of a range, as a function of the heap n.
enum End {
    /// `(slope * n + constant) / divisor`.
    Linear {
        slope: i64,
        constant: i64,
        divisor: i64,
    },
    Other(Body),
}

/// The options `slope * n + constant + sign * k`, for k from one end to the other.
struct Interval {
    slope: i64,
    constant: i64,
    sign: i64,
    ends: [End; 2],
}

pub(crate) struct Intervals(Vec<Interval>);

impl End {
    fn of(case: &Case, end: &Expr, interpreter: &mut Interpreter) -> Self {
        match case.quotient(end, interpreter) {
            Some((form, divisor)) => Self::Linear {
                slope: form.coefficients[0],
                constant: form.constant,
                divisor,
            },
            None => Self::Other(case.body(end)),
        }
    }

    #[inline]
    fn at(
        &self,
        n: i64,
        interpreter: &mut MeteredInterpreter,
        meter: &Meter,
    ) -> Result<Option<i64>> {
        Ok(match *self {
            Self::Linear {
                slope,
                constant,
                divisor,
            } => {
                let dividend = slope
                    .checked_mul(n)
                    .and_then(|product| product.checked_add(constant));
                if divisor == 1 {
                    dividend
                } else {
                    dividend.map(|dividend| dividend.div_euclid(divisor))
                }
            }
            Self::Other(ref body) => interpreter
                .run(meter, |interpreter| {
                    Ok(interpreter.body(body, &[n.into()]).ok())
                })?
                .and_then(|end| end.as_i64()),
        })
    }
}

impl Interval {
    /// The options of heap `n`; `None` unless they are all smaller heaps.
    #[inline]
    fn window(&self, n: i64, [from, to]: [Option<i64>; 2]) -> Option<Range<usize>> {
        let option = |k: i64| {
            i128::from(self.slope) * i128::from(n)
                + i128::from(self.constant)
                + i128::from(self.sign) * i128::from(k)
        };
        let (low, high) = if self.sign > 0 {
            (option(from?), option(to?))
        } else {
            (option(to?), option(from?))
        };
        if high < low.max(0) {
            Some(0..0)
        } else if high < n.into() {
            Some(low.max(0) as usize..high as usize + 1)
        } else {
            None
        }
    }
}

impl Intervals {
    pub fn of(interpreter: &mut Interpreter) -> Option<Self> {
        let moves = &interpreter.rules().program().moves;
        let interval = |rule| {
            let case = Case::new(rule);
            let [Clause::For(Pattern::Local(slot), list)] = &case.rule.clauses[..] else {
                return None;
            };
            let ExprKind::Binary(BinaryOp::Range, from, to) = &list.kind else {
                return None;
            };
            let target = case
                .affine(&case.rule.target, interpreter)
                .filter(|target| target.coefficients[*slot].abs() == 1)?;
            let ends = [from, to].map(|end| End::of(&case, end, interpreter));
            Some(Interval {
                slope: target.coefficients[0],
                constant: target.constant,
                sign: target.coefficients[*slot],
                ends,
            })
        };
        moves.iter().map(interval).collect::<Option<_>>().map(Self)
    }

    pub fn fill(&self, rules: &Rules, grid: &mut Grid, meter: &Meter) -> Result<bool> {
        let interpreter = &mut MeteredInterpreter::of(rules, meter.budget());
        let mut memory = meter.budget().reserve(0)?;
        let mut windows = vec![0..0; self.0.len()];
        let mut values = Multiset::default();
        for heap in 0..grid.len() {
            let mut work = 4;
            for (interval, old) in self.0.iter().zip(&mut windows) {
                let n = heap as i64;
                let ends = [
                    interval.ends[0].at(n, interpreter, meter)?,
                    interval.ends[1].at(n, interpreter, meter)?,
                ];
                let Some(new) = interval.window(n, ends) else {
                    return Ok(false);
                };
                // The options that entered the window are counted in, and those that left it out.
                for (from, without, present) in [(&new, &*old, true), (&*old, &new, false)] {
                    let difference = (from.start..from.end.min(without.start))
                        .chain(from.start.max(without.end)..from.end);
                    // `for_each` runs a chain as two plain loops.
                    difference.for_each(|option| {
                        let value = value_of(grid.word(option)).unwrap_or_default();
                        values.change(value as usize, present);
                        work += 3;
                    });
                }
                *old = new;
            }
            let terminal_under_misere = rules.is_misere() && windows.iter().all(Range::is_empty);
            let value = if terminal_under_misere {
                1
            } else {
                values.mex()
            };
            if value >= values.counts.len() {
                memory.resize(7 * value as u64)?;
                values.widen(value + value / 2 + 1);
            }
            grid.set_value(heap, value as u32);
            meter.reach(heap as u64, Some(grid.len() as u64));
            meter.spend(work)?;
        }
        Ok(true)
    }
}

/// Counts of values, under a tree of bits that finds the least absent one. A bit is set if all below it are present.
#[derive(Default)]
struct Multiset {
    counts: Vec<u32>,
    levels: [Vec<u64>; 5],
}

impl Multiset {
    fn widen(&mut self, values: usize) {
        self.counts.resize(values, 0);
        for (height, level) in self.levels.iter_mut().enumerate() {
            level.resize((values >> (6 * height + 6)) + 1, 0);
        }
    }

    #[inline]
    fn change(&mut self, mut value: usize, present: bool) {
        let count = &mut self.counts[value];
        *count = if present { *count + 1 } else { *count - 1 };
        if *count != u32::from(present) {
            return;
        }
        for level in &mut self.levels {
            let word = &mut level[value / 64];
            let bit = 1 << (value % 64);
            *word ^= bit;
            if *word | bit != u64::MAX {
                break;
            }
            value /= 64;
        }
    }

    #[inline]
    fn mex(&self) -> usize {
        let first_gap = |level: &Vec<u64>, word: usize| {
            64 * word
                + level
                    .get(word)
                    .map_or(0, |word| word.trailing_ones() as usize)
        };
        match first_gap(&self.levels[0], 0) {
            64 => self
                .levels
                .iter()
                .rev()
                .fold(0, |word, level| first_gap(level, word)),
            small => small,
        }
    }
}
