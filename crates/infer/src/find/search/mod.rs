//! Looks for the smallest formula that gives every row of a table.
//!
//! Each family proposes formulas, and [`Best`] keeps the smallest that is right on all rows. Several families reduce
//! the table to smaller ones, and search those in turn.

mod automaton;
mod blocks;
mod classes;
mod grid;
mod index;
mod jumps;
mod lifting;
mod parts;
mod sequence;
mod synthesis;

use grundy_base::Meter;
use grundy_lang::tree::Expr;

use crate::find::expr::{Evaluator, Size};
use crate::find::rows::Rows;

/// The work that a search of this level may do.
pub(crate) fn work_at(level: usize) -> u64 {
    match level {
        0 => 70_000_000,
        1 => 350_000_000,
        _ => 1_100_000_000u64.saturating_mul(4u64.saturating_pow(level as u32 - 2)),
    }
}

/// The settings of one search.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    /// How deep to look, from 0.
    pub level: usize,
    pub work: &'a Meter,
    /// Numbers that are likely to matter.
    pub constants: &'a [i64],
    /// The strings whose characters a formula may name.
    pub words: &'a [Vec<char>],
    /// Formulas that are not to be given.
    pub rejected: &'a [Expr],
}

/// The smallest formula so far.
struct Best<'a> {
    search: Search<'a>,
    rows: &'a Rows,
    /// How many reductions led to this table.
    depth: usize,
    found: Option<Expr>,
    /// Only formulas smaller than this are of use.
    bound: u32,
}

/// What came of a proposal.
#[derive(PartialEq, Eq)]
enum Offer {
    Taken,
    Unwanted,
    Wrong,
}

impl Search<'_> {
    /// A formula whose size is less than `bound`.
    pub fn formula_below(&self, rows: &Rows, bound: u32) -> Option<Expr> {
        Best::of(*self, rows, 0, bound).map(|expr| jumps::accelerated(&expr, rows).unwrap_or(expr))
    }
}

impl<'a> Best<'a> {
    fn of(search: Search<'a>, rows: &'a Rows, depth: usize, bound: u32) -> Option<Expr> {
        // A formula that is not far shorter than the table explains nothing.
        let bound = bound.min(u32::try_from(rows.len() * 3 / 5 + 1).unwrap_or(u32::MAX));
        let mut best = Self {
            search,
            rows,
            depth,
            found: None,
            bound,
        };
        if best.offer(rows.target.constant(*rows.answers.first()?)) == Offer::Taken
            || rows.width() == 0
        {
            return best.found;
        }
        let families: &[fn(&mut Best)] = match (rows.width(), rows.has_lists()) {
            (_, true) => &[parts::of_items],
            (1, _) => &[sequence::search],
            _ => &[
                parts::of_axes,
                classes::search,
                lifting::search,
                grid::search,
                blocks::search,
            ],
        };
        for family in families {
            search.work.share(4, || family(&mut best));
        }
        // Nobody can read an automaton's table, so it is the last resort of the last round.
        let mut spare = Self {
            found: None,
            ..best
        };
        if best.found.is_none() && !rows.has_lists() && search.level + depth >= 2 {
            search.work.share(4, || automaton::search(&mut spare));
        }
        synthesis::search(&mut best);
        best.found.or(spare.found)
    }

    fn work(&self) -> &'a Meter {
        self.search.work
    }

    /// Searches a table that this one was reduced to.
    fn reduced(&self, rows: &Rows) -> Option<Expr> {
        let search = Search {
            level: self.search.level.saturating_sub(1),
            rejected: &[],
            ..self.search
        };
        if self.depth >= 2 || self.work().left() == 0 {
            return None;
        }
        Best::of(search, rows, self.depth + 1, self.bound)
    }

    /// Keeps a formula if it is the smallest so far, and right on every row.
    fn offer(&mut self, expr: Expr) -> Offer {
        if expr.size() >= self.bound || self.search.rejected.contains(&expr) {
            return Offer::Unwanted;
        }
        let mut evaluator = Evaluator::new(self.rows);
        let right = self
            .rows
            .iter()
            .all(|(inputs, answer)| evaluator.on(&expr, inputs) == Some(answer));
        self.work().goes_on(evaluator.steps * 7 + 500);
        if !right {
            return Offer::Wrong;
        }
        self.bound = expr.size();
        self.found = Some(expr);
        Offer::Taken
    }
}
