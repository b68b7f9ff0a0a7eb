//! The few rows on which terms are compared. Rows that a proposal got wrong are swapped in.

use grundy_base::Meter;
use grundy_lang::tree::Expr;

use super::mask::{Column, Mask, ROWS, narrow};
use crate::find::expr::Evaluator;
use crate::find::rows::{Rows, Target};

/// The smallest positions are always in, as that is where the exceptions are.
const SMALLEST: usize = 56;
/// How many rows one wrong proposal brings in.
const SWAPPED: usize = 10;

pub(super) struct Sample<'a> {
    pub rows: &'a Rows,
    /// All rows, smallest position first.
    order: Vec<u32>,
    /// The rows chosen. A short table is padded with repeats, which are not in `all`.
    pub chosen: [usize; ROWS],
    pub all: Mask,
    pub answers: Column,
    swapped: usize,
}

impl<'a> Sample<'a> {
    pub fn new(rows: &'a Rows, work: &Meter) -> Self {
        work.goes_on(rows.len() as u64 * 40);
        let order = rows.by_magnitude();
        let mut chosen = order.clone();
        if order.len() > ROWS {
            chosen.truncate(SMALLEST);
        }
        // Losing positions are often rare, and say the most.
        let lost = |row: &u32| rows.target.is_lost(rows.answers[*row as usize]);
        let (mut losing, mut others): (Vec<u32>, Vec<u32>) =
            order[chosen.len()..].iter().copied().partition(lost);
        let mut random = fastrand::Rng::with_seed(4);
        while chosen.len() < order.len().min(ROWS) {
            let turn = chosen
                .len()
                .is_multiple_of(if rows.target == Target::Outcome { 2 } else { 6 });
            let pool = if others.is_empty() || (turn && !losing.is_empty()) {
                &mut losing
            } else {
                &mut others
            };
            // Each doubling of the rank is about as likely as the next.
            let reach = (pool.len().min(30_000)
                >> random.u32(..=(pool.len().min(30_000) / 64).max(1).ilog2()))
                as u32;
            chosen.push(pool.remove(random.u32(..reach) as usize));
        }
        let all = Mask::of(|row| row < chosen.len());
        let chosen = std::array::from_fn(|row| chosen[row % chosen.len()] as usize);
        Self {
            rows,
            order,
            chosen,
            all,
            answers: chosen.map(|row| narrow(Some(rows.answers[row]))),
            swapped: 0,
        }
    }

    pub fn column(&self, expr: &Expr, work: &Meter) -> Column {
        let mut evaluator = Evaluator::new(self.rows);
        let column = self.chosen.map(|row| narrow(evaluator.at(expr, row)));
        work.goes_on(evaluator.steps * 7 + 3 * ROWS as u64);
        column
    }

    /// The rows at which a column has the answer.
    pub fn right(&self, column: &Column) -> Mask {
        Mask::of(|row| column[row] == self.answers[row]) & self.all
    }

    /// Some rows away from the edges of the table, where a formula's main case is likely to hold.
    pub fn inner(&self) -> Vec<usize> {
        let numbers = self.rows.numbers();
        let nearness_to_edge = |&row: &usize| {
            numbers
                .iter()
                .map(|&input| 4 - self.rows.inputs(self.chosen[row])[input].min(4))
                .sum::<i64>()
        };
        let mut rows: Vec<usize> = self.all.rows().collect();
        rows.reverse();
        rows.sort_by_key(nearness_to_edge);
        rows.truncate((rows.len() / 2).clamp(1, 32));
        rows
    }

    /// Brings in rows that a formula gets wrong: the first few, and then ever sparser ones. False if none is new.
    pub fn learn_from(&mut self, expr: &Expr, work: &Meter) -> bool {
        let (rows, mut evaluator) = (self.rows, Evaluator::new(self.rows));
        let wrong = self
            .order
            .iter()
            .map(|&row| row as usize)
            .filter(|&row| evaluator.at(expr, row) != Some(rows.answers[row]));
        let spread = wrong
            .take(1 << (SWAPPED - 2))
            .enumerate()
            .filter(|(count, _)| *count < 3 || count.is_power_of_two());
        let new: Vec<usize> = spread
            .map(|(_, row)| row)
            .filter(|row| !self.chosen.contains(row))
            .collect();
        work.goes_on(evaluator.steps * 10);
        for &row in &new {
            let place = SMALLEST + self.swapped % (ROWS - SMALLEST);
            (self.chosen[place], self.answers[place]) = (row, narrow(Some(rows.answers[row])));
            self.swapped += 1;
        }
        !new.is_empty()
    }
}
