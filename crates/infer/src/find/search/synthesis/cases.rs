//! Joins leaves by conditions into a small decision tree that is right on every row of the sample.

use grundy_lang::tree::Expr;

use super::conditions::{Condition, Learner};
use super::leaves::Leaf;
use super::mask::Mask;
use super::predicates::Key;
use super::sample::Sample;
use crate::find::expr::{Build, Size};
use crate::find::rows::Target;

/// A formula, and the rows on which it is right.
#[derive(Clone)]
pub(super) struct Tree {
    pub expr: Expr,
    pub size: u32,
    right: Mask,
}

/// How many choices are tried at each depth.
#[derive(Clone, Copy)]
pub(super) struct Breadth {
    /// Links of a chain.
    pub links: &'static [usize],
    /// Leaves to peel off.
    pub leaves: &'static [usize],
    /// Conditions to split by, before either side is known.
    pub splits: &'static [usize],
}

impl Breadth {
    const NARROW: Self = Self {
        links: &[3, 2, 1, 1],
        leaves: &[3, 1, 1],
        splits: &[],
    };
}

/// What an `if`, its condition and one more leaf add at least.
const LEAST_CASE: u32 = 6;

pub(super) struct Cases<'a> {
    pub sample: &'a Sample<'a>,
    pub learner: Learner<'a>,
    /// Ascending by size.
    pub leaves: &'a [Leaf<'a>],
}

impl Tree {
    fn branching(condition: Condition, yes: &Self, no: &Self) -> Self {
        let right = (condition.holds & yes.right) | (condition.fails & no.right);
        Self {
            expr: condition.expr.choose(&yes.expr, &no.expr),
            size: condition.size + yes.size + no.size + 2,
            right,
        }
    }
}

/// The smallest tree so far. Only those below the bound are of use.
struct Smallest {
    tree: Option<Tree>,
    bound: u32,
}

impl Smallest {
    fn keep(&mut self, tree: Option<Tree>) {
        if let Some(tree) = tree
            && tree.size < self.bound
        {
            self.bound = tree.size;
            self.tree = Some(tree);
        }
    }
}

impl Cases<'_> {
    fn losing(&self) -> Mask {
        Mask::of(|row| self.sample.answers[row] == 1) & self.sample.all
    }

    fn of_condition(&self, condition: Condition) -> Tree {
        let right = (condition.holds & self.losing()) | (condition.fails - self.losing());
        Tree {
            expr: condition.expr,
            size: condition.size,
            right,
        }
    }

    fn of_leaf(&self, leaf: &Leaf) -> Tree {
        Tree {
            expr: leaf.expr(&self.learner),
            size: leaf.size,
            right: leaf.right,
        }
    }

    /// The smallest tree found below `bound` that is right on `rows`.
    pub fn solve(&self, rows: Mask, bound: u32, breadth: Breadth) -> Option<Tree> {
        let work = self.learner.work;
        let mut best = Smallest { tree: None, bound };
        if self.sample.rows.target == Target::Outcome {
            let (yes, no) = (rows & self.losing(), rows - self.losing());
            let chain = work.share(2, || self.learner.chain(yes, no, best.bound, breadth.links));
            best.keep(chain.map(|chain| self.of_condition(chain)));
            let count =
                self.learner.predicates.list.len() / if breadth.splits.is_empty() { 6 } else { 1 };
            let agreement = self.learner.agreement(yes, no, best.bound, count);
            best.keep(agreement.map(|agreement| self.of_condition(agreement)));
        }
        if !breadth.splits.is_empty() || self.sample.rows.target == Target::Value {
            best.keep(work.share(2, || self.peel(rows, best.bound, breadth.leaves)));
        }
        best.keep(self.split(rows, best.bound, breadth));
        best.tree
    }

    /// Takes a leaf that is right on many rows, solves the others, and then looks for the condition between them.
    fn peel(&self, rows: Mask, bound: u32, widths: &[usize]) -> Option<Tree> {
        let (mut best, mut partial) = (Smallest { tree: None, bound }, Vec::new());
        for leaf in self.leaves.iter().take_while(|leaf| leaf.size < bound) {
            if rows.within(leaf.right) {
                best.keep(Some(self.of_leaf(leaf)));
                break;
            }
            partial.push(((leaf.right & rows).count(), leaf));
        }
        best.keep(self.table(rows, best.bound));
        self.learner.work.goes_on(20 * partial.len() as u64);
        let Some((&width, deeper)) = widths.split_first() else {
            return best.tree;
        };
        for turn in 0..width {
            partial.retain(|(count, leaf)| *count > 0 && leaf.size + LEAST_CASE < best.bound);
            // Small leaves are favoured more and more, as a large one may be right by chance.
            let merit = |&(count, leaf): &(u32, &Leaf)| {
                i64::from(64 * count)
                    - i64::from(leaf.size * rows.count()) * (1 + 2 * (turn as i64 % 3))
            };
            let Some(place) = (0..partial.len())
                .rev()
                .max_by_key(|&place| merit(&partial[place]))
            else {
                break;
            };
            let (_, leaf) = partial[place];
            partial.retain(|(_, other)| {
                other.size < leaf.size || !(other.right & rows).within(leaf.right)
            });
            if !self.learner.work.goes_on(16 * partial.len() as u64) {
                break;
            }
            let others = rows - leaf.right;
            let room = best.bound - leaf.size - LEAST_CASE + 1;
            let Some(rest) = self.peel(others, room, deeper) else {
                continue;
            };
            let room = best.bound.saturating_sub(leaf.size + rest.size + 2);
            let links = Breadth::NARROW.links;
            let condition = self.learner.chain(others, rows - rest.right, room, links);
            let branching = |condition: Condition| {
                // The condition may leave the leaf fewer rows than it was chosen for, which a smaller one can serve.
                let plainest = self
                    .leaves
                    .iter()
                    .find(|other| (rows & condition.fails).within(other.right));
                Tree::branching(condition, &rest, &self.of_leaf(plainest.unwrap_or(leaf)))
            };
            best.keep(condition.map(branching));
        }
        best.tree
    }

    /// A lookup by a residue.
    fn table(&self, rows: Mask, bound: u32) -> Option<Tree> {
        let (sample, keys) = (self.sample, &self.learner.predicates.keys);
        self.learner.work.goes_on(200 * keys.len() as u64);
        let by_key = |key: &Key| {
            let size = key.size + 2 + key.rows.len() as u32;
            if !key.is_bounded || size >= bound || rows.count() < 3 * key.rows.len() as u32 {
                return None;
            }
            let (mut table, mut right) = (Vec::new(), Mask::default());
            for &class in &key.rows {
                let Some(row) = (class & rows).rows().next() else {
                    table.push(None);
                    continue;
                };
                let agreeing =
                    Mask::of(|other| sample.answers[other] == sample.answers[row]) & class;
                if !(class & rows).within(agreeing) {
                    return None;
                }
                right = right | agreeing;
                table.push(Some(sample.answers[row].into()));
            }
            let expr = sample.rows.target.lookup(&table, &key.expr)?;
            // To leave out the residues that no row has may take more words than a table.
            let size = if table.contains(&None) {
                size.max(expr.size())
            } else {
                size
            };
            Some(Tree { expr, size, right })
        };
        keys.iter().filter_map(by_key).min_by_key(|tree| tree.size)
    }

    /// Splits the rows by a plain condition, above all one on the params, and solves each side.
    fn split(&self, rows: Mask, bound: u32, breadth: Breadth) -> Option<Tree> {
        let (&width, deeper) = breadth.splits.split_first()?;
        let list = self.learner.predicates.list.iter();
        let dividing = list.filter(|test| {
            rows.within(test.defined) && !rows.within(test.holds) && !(rows & test.holds).is_empty()
        });
        let fixed = dividing
            .clone()
            .filter(|test| test.is_fixed)
            .take(2 * width);
        let breadth = Breadth {
            splits: deeper,
            ..Breadth::NARROW
        };
        let mut best = Smallest { tree: None, bound };
        for predicate in fixed.chain(dividing.filter(|test| !test.is_fixed).take(width)) {
            let room = best.bound.saturating_sub(predicate.size + 2);
            if room < 3 || self.learner.work.left() == 0 {
                continue;
            }
            // The larger side is the likelier to fail, so it goes first.
            let is_smaller = 2 * (rows & predicate.holds).count() < rows.count();
            let condition = self.learner.condition(predicate, is_smaller);
            let Some(no) = self.solve(rows & condition.fails, room - 1, breadth) else {
                continue;
            };
            let room = room.saturating_sub(no.size);
            let yes = self.solve(rows & condition.holds, room, breadth);
            best.keep(yes.map(|yes| Tree::branching(condition, &yes, &no)));
        }
        best.tree
    }
}
