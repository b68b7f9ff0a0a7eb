//! The general search: enumerates the language's own expressions on a sample, and joins them by decision trees.
//!
//! One grammar of everything would not get far, so several narrower ones take turns. A tree that fits the sample and
//! not the table brings its counterexamples into the sample, and the search starts again.

mod atom;
mod bank;
mod cases;
mod compose;
mod conditions;
mod grammar;
mod leaves;
mod lists;
mod mask;
mod periods;
mod predicates;
mod relations;
mod sample;
mod slopes;

use grundy_lang::tree::Expr;

use super::index::Index;
use super::{Best, Offer};
use crate::find::expr::{Build, Inspect, Size, var};
use crate::find::rows::Target;
use bank::Bank;
use cases::{Breadth, Cases};
use conditions::Learner;
use grammar::Grammar;
use leaves::Leaf;
pub(super) use periods::forms;
use predicates::Predicates;
use sample::Sample;

/// For each level: the most terms, the most predicates, and the size of the largest tree.
const LIMITS: [(usize, usize, u32); 4] = [
    (700, 2_500, 30),
    (4_000, 12_000, 42),
    (20_000, 50_000, 52),
    (80_000, 200_000, 64),
];
const BREADTHS: [Breadth; 4] = [
    Breadth {
        links: &[4, 3, 1, 1],
        leaves: &[3, 2, 1],
        splits: &[3],
    },
    Breadth {
        links: &[8, 3, 2, 1, 1],
        leaves: &[6, 3, 2, 1],
        splits: &[8],
    },
    Breadth {
        links: &[12, 4, 2, 1, 1, 1],
        leaves: &[8, 3, 2, 1, 1],
        splits: &[12, 2],
    },
    Breadth {
        links: &[16, 6, 3, 2, 1, 1],
        leaves: &[10, 4, 3, 2, 1],
        splits: &[20, 4],
    },
];

/// Every grammar gets this much work, which is enough for its plainest terms, whatever the others have taken.
const LEAST_WORK: u64 = 1_000_000;
const BYTES_PER_TERM: usize = 2000;
const BYTES_PER_PREDICATE: usize = 300;

struct Synthesis<'a> {
    sample: Sample<'a>,

    /// The largest tree that the table is evidence for. A search among so many trees will fit a little noise.
    credible: u32,
    /// Where the formula may call itself: the axis that a call changes, and the answers by position.
    recursion: Option<(usize, Index)>,
    composed: Vec<Expr>,
}

impl Synthesis<'_> {
    /// The smallest formula that one grammar gives for the sample.
    fn propose(&mut self, best: &mut Best, grammar: &Grammar, is_first_try: bool) -> Option<Expr> {
        let (sample, work) = (&self.sample, best.work());
        let level = best.search.level.min(LIMITS.len() - 1);
        let (terms, predicates, largest) = LIMITS[level];
        let bytes = terms * BYTES_PER_TERM + predicates * BYTES_PER_PREDICATE;
        let _memory = work.budget().reserve(bytes as u64).ok()?;
        let mut bank = work.share(3, || Bank::new(grammar, sample, terms, work));
        let mut fitted = Vec::new();
        if sample.rows.target == Target::Value {
            fitted.extend(relations::polynomial(sample));
            fitted.extend(leaves::sums(sample, &bank, work));
            fitted.extend(work.share(5, || leaves::beyond(sample, grammar, &mut bank, work)));
            fitted.sort_by_cached_key(Expr::size);
        }
        let predicates = work.share(3, || {
            Predicates::new(grammar, &bank, sample, predicates, work)
        });
        let mut all = leaves::plain(sample, &bank, &predicates, work);
        for expr in fitted.into_iter().take(40) {
            let right = sample.right(&sample.column(&expr, work));
            all.push(Leaf::new(expr, right));
        }
        if grammar.may_recurse
            && let Some((axis, index)) = &self.recursion
        {
            all.extend(work.share(4, || leaves::calls(sample, &bank, index, *axis, work)));
        }
        leaves::arrange(&mut all, work);
        let cases = Cases {
            sample,
            learner: Learner {
                predicates: &predicates,
                work,
            },
            leaves: &all,
        };
        let bound = best.bound.min(largest).min(self.credible);
        // A quarter is kept for what follows.
        let units = work.left() - work.left() / 4;
        let tree = work.with_allowance(units, || cases.solve(sample.all, bound, BREADTHS[level]));
        if is_first_try && best.depth == 0 && tree.as_ref().is_none_or(|tree| tree.size > 14) {
            compose::search(best, sample, &bank, &mut self.composed);
        }
        let expr = tree?.expr;
        match self.recursion {
            Some((axis, _)) if expr.has_call() => Some(expr.recursive_in(&[axis], vec![var(axis)])),
            _ => Some(expr),
        }
    }

    fn run(&mut self, best: &mut Best, grammar: &Grammar) {
        for attempt in 0..8 {
            // A first try that finds nothing is the last, so it may use most of the work.
            let Some(expr) = self.propose(best, grammar, attempt == 0) else {
                return;
            };
            let again = best.offer(expr.clone()) == Offer::Wrong
                && self.sample.learn_from(&expr, best.work());
            if !again || best.work().left() == 0 {
                return;
            }
        }
    }
}

pub(super) fn search(best: &mut Best) {
    let (rows, work) = (best.rows, best.work());
    let mut synthesis = Synthesis {
        sample: Sample::new(rows, work),
        credible: rows.information().max(rows.len() as u32 / 40).max(10),
        recursion: match rows.axes()[..] {
            [axis] | [axis, _] if !rows.has_lists() => Some((axis, Index::new(rows, work))),
            _ => None,
        },
        composed: Vec::new(),
    };
    let grammars = grammar::all(best, &synthesis.sample);
    for (place, grammar) in grammars.iter().enumerate() {
        // Rarer functions must earn their place, or they would often win by a trick that saves a word.
        if let Some(size) = best.found.as_ref().map(Expr::size) {
            best.bound = if grammar.is_plain { size } else { size * 3 / 5 };
        }
        if best.bound > if place == 0 { 1 } else { 4 } {
            let share = work.left() / (grammars.len() - place).div_ceil(2) as u64;
            work.with_allowance(share.max(LEAST_WORK), || synthesis.run(best, grammar));
        }
    }
}
