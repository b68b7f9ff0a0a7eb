//! Moves of any distance along fixed directions, as in Nim and Wythoff's game.
//!
//! The options along one ray are all earlier positions of its line, so each line keeps the set of its values.

use grundy_base::{Meter, Result};
use grundy_lang::choices::next_tuple;
use grundy_lang::tree::{Expr, ExprKind};
use grundy_lang::{Builtin, Interpreter};

use super::affine::{Affine, Case};
use crate::grid::Grid;

const MOST_DIRECTIONS: usize = 256;
/// Words of a line that are read at once. Each line has that many to spare.
const BLOCK: usize = 8;

/// What one step along each ray takes from each field.
pub(crate) struct Rays(Vec<Vec<u64>>);

impl Rays {
    pub fn of(interpreter: &mut Interpreter) -> Option<Self> {
        let cases = Case::all(interpreter)?;
        let mut steps: Vec<Vec<u64>> = cases
            .iter()
            .map(|case| step_of(case, interpreter))
            .collect::<Option<_>>()?;
        let mut done = 0;
        // Swaps of neighbouring fields generate every ordering.
        while interpreter.rules().program().symmetric
            && done < steps.len()
            && steps.len() <= MOST_DIRECTIONS
        {
            for at in 1..steps[done].len() {
                let mut swapped = steps[done].clone();
                swapped.swap(at - 1, at);
                if !steps.contains(&swapped) {
                    steps.push(swapped);
                }
            }
            done += 1;
        }
        if steps.is_empty() || steps.len() > MOST_DIRECTIONS {
            return None;
        }
        Some(Self(steps))
    }

    pub fn fill(&self, grid: &mut Grid, misere: bool, meter: &Meter) -> Result<()> {
        let dims = grid.dims().to_vec();
        let mut families: Vec<Lines> = self
            .0
            .iter()
            .filter_map(|step| Lines::new(step, grid))
            .collect();
        // No value exceeds the number of options, or 1.
        let longest = |step: &[u64]| {
            step.iter()
                .zip(&dims)
                .filter_map(|(&step, dim)| (dim - 1).checked_div(step))
                .min()
        };
        let most_options: u64 = families
            .iter()
            .filter_map(|lines| longest(lines.step))
            .sum();
        let words = (most_options / 64) as usize + BLOCK;
        let lines: usize = families.iter().map(|lines| lines.count).sum();
        let _memory = meter
            .budget()
            .reserve((lines as u64).saturating_mul(8 * (words as u64 + 1)))?;
        for lines in &mut families {
            lines.values = vec![0; lines.count * words];
            lines.full = vec![0; lines.count];
        }
        let mut at = vec![0; dims.len()];
        for index in 0..grid.len() {
            // The mex lies past every word that some line has full.
            let mut word = 0;
            let mut can_move = false;
            for lines in &mut families {
                can_move |= lines.enter(&at, words);
                word = word.max(lines.full[lines.current]);
            }
            let first = word;
            let value = if misere && !can_move {
                1
            } else {
                mex(&families, &mut word, words)
            };
            for lines in &mut families {
                lines.insert(value, words);
            }
            grid.set_value(index, value as u32);
            next_tuple(&mut at, &dims);
            meter.reach(index as u64, Some(grid.len() as u64));
            meter.spend((families.len() * (4 + word - first)) as u64)?;
        }
        Ok(())
    }
}

/// The least value on none of the current lines. The search starts at `word`, and leaves it where it ends.
#[inline]
fn mex(families: &[Lines], word: &mut usize, words: usize) -> usize {
    loop {
        let mut reached = [0; BLOCK];
        for lines in families {
            let block = &lines.values[lines.current * words + *word..][..BLOCK];
            for (reached, values) in reached.iter_mut().zip(block) {
                *reached |= values;
            }
        }
        if let Some(at) = reached.iter().position(|&values| values != u64::MAX) {
            return 64 * (*word + at) + reached[at].trailing_ones() as usize;
        }
        *word += BLOCK;
    }
}

/// The lines of one direction.
///
/// A step goes back `count` cells of the flat table, so that many lines are in progress at once, and a ring of them
/// serves: the slot of a cell was last used by its predecessor, or else by a line that has ended.
struct Lines<'s> {
    step: &'s [u64],
    count: usize,
    current: usize,
    /// A bit for each value on each line.
    values: Vec<u64>,
    /// How many leading words of each line are all ones.
    full: Vec<usize>,
}

impl<'s> Lines<'s> {
    /// `None` if no step fits in the grid.
    fn new(step: &'s [u64], grid: &Grid) -> Option<Self> {
        let count = grid.index(step)?;
        Some(Self {
            step,
            count,
            current: count - 1,
            values: Vec::new(),
            full: Vec::new(),
        })
    }

    /// Moves to the line of the next cell, and says whether that cell has a predecessor.
    #[inline]
    fn enter(&mut self, at: &[u64], words: usize) -> bool {
        self.current = if self.current + 1 == self.count {
            0
        } else {
            self.current + 1
        };
        let continues = at.iter().zip(self.step).all(|(at, step)| at >= step);
        if !continues {
            self.values[self.current * words..][..words].fill(0);
            self.full[self.current] = 0;
        }
        continues
    }

    #[inline]
    fn insert(&mut self, value: usize, words: usize) {
        let line = &mut self.values[self.current * words..][..words];
        let full = &mut self.full[self.current];
        line[value / 64] |= 1 << (value % 64);
        while line.get(*full) == Some(&u64::MAX) {
            *full += 1;
        }
    }
}

/// The step of a case that runs from one step away to the edge of the board, in either order.
fn step_of(case: &Case, interpreter: &mut Interpreter) -> Option<Vec<u64>> {
    let (&[(slot, from, to)], []) = (&case.loops[..], &case.filters[..]) else {
        return None;
    };
    let targets: Vec<Affine> = case
        .rule
        .target_fields()
        .iter()
        .map(|field| case.affine(field, interpreter))
        .collect::<Option<_>>()?;
    let variables = case.rule.locals.len();
    let rising = targets.iter().any(|target| target.coefficients[slot] > 0);
    let nearest = case.affine(if rising { to } else { from }, interpreter)?;
    let mut step = Vec::new();
    for (field, target) in targets.iter().enumerate() {
        // The nearest move takes one step, and each turn of the loop another.
        let taken = Affine::variable(field, variables)
            .plus(-1, &target.substituted(slot, &nearest)?)?
            .as_constant()?;
        if taken != target.coefficients[slot] * if rising { 1 } else { -1 } {
            return None;
        }
        step.push(u64::try_from(taken).ok()?);
    }
    let reaches_edge = if rising {
        covers(
            &nearest.plus(-1, &case.affine(from, interpreter)?)?,
            1,
            1,
            &step,
        )
    } else {
        reaches(case, to, nearest.as_constant()?, &step, interpreter)
    };
    if reaches_edge { Some(step) } else { None }
}

/// Whether a range from `first` to `last` has at least as many numbers as there are legal steps.
fn reaches(
    case: &Case,
    last: &Expr,
    first: i64,
    step: &[u64],
    interpreter: &mut Interpreter,
) -> bool {
    let mut reaching = |last: &Expr| reaches(case, last, first, step, interpreter);
    match &last.kind {
        ExprKind::Builtin(Builtin::Min, ends) if ends.len() > 1 => ends.iter().all(reaching),
        ExprKind::Builtin(Builtin::Max, ends) if ends.len() > 1 => {
            last.cannot_fail() && ends.iter().any(&mut reaching)
        }
        _ => case
            .quotient(last, interpreter)
            .is_some_and(|(dividend, divisor)| covers(&dividend, divisor, 1 - first, step)),
    }
}

/// Whether `dividend / divisor + extra` is never less than the number of steps that some field allows.
fn covers(dividend: &Affine, divisor: i64, extra: i64, step: &[u64]) -> bool {
    let bounds = |(&step, &coefficient): (&u64, &i64)| {
        i128::from(step) * i128::from(coefficient) >= divisor.into()
    };
    i128::from(dividend.constant) + i128::from(extra) * i128::from(divisor) >= 0
        && dividend
            .coefficients
            .iter()
            .all(|&coefficient| coefficient >= 0)
        && step.iter().zip(&dividend.coefficients).any(bounds)
}
