//! The general search: enumerates the language's own expressions on a sample, and joins them by decision trees.
//!
//! One grammar of everything would not get far, so several narrower ones take turns. A tree that fits the sample and
//! not the table brings its counterexamples into the sample, and the search starts again.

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

use super::index::Index;
use super::{Best, Offer};
use crate::find::expr::{Expr, Op, Slot};
use crate::find::rows::Target;
use bank::Bank;
use cases::{Breadth, Cases};
use conditions::Learner;
use grammar::Grammar;
use leaves::Leaf;
pub(super) use periods::forms;
use predicates::Predicates;
use sample::Sample;

/// How far one level looks.
struct Reach {
    terms: usize,
    predicates: usize,
    breadth: Breadth,
    /// No tree is larger than this.
    size: u32,
}

const REACHES: [Reach; 4] = [
    Reach {
        terms: 700,
        predicates: 2_500,
        size: 30,
        breadth: Breadth {
            links: &[4, 3, 1, 1],
            leaves: &[3, 2, 1],
            splits: &[3],
        },
    },
    Reach {
        terms: 4_000,
        predicates: 12_000,
        size: 42,
        breadth: Breadth {
            links: &[8, 3, 2, 1, 1],
            leaves: &[6, 3, 2, 1],
            splits: &[8],
        },
    },
    Reach {
        terms: 20_000,
        predicates: 50_000,
        size: 52,
        breadth: Breadth {
            links: &[12, 4, 2, 1, 1, 1],
            leaves: &[8, 3, 2, 1, 1],
            splits: &[12, 2],
        },
    },
    Reach {
        terms: 80_000,
        predicates: 200_000,
        size: 64,
        breadth: Breadth {
            links: &[16, 6, 3, 2, 1, 1],
            leaves: &[10, 4, 3, 2, 1],
            splits: &[20, 4],
        },
    },
];

/// Every grammar gets this much work, which is enough for its plainest terms, whatever the others have taken.
const GLANCE: u64 = 1_000_000;
const BYTES_PER_TERM: usize = 1400;
const BYTES_PER_PREDICATE: usize = 300;

struct Synthesis<'a> {
    sample: Sample<'a>,
    reach: &'static Reach,
    /// The largest tree that the table is evidence for. A search among so many trees will fit a little noise.
    credible: u32,
    /// The answers by position, where the formula may call itself.
    index: Option<Index>,
    composed: Vec<Expr>,
}

impl Synthesis<'_> {
    /// The smallest formula that one grammar gives for the sample.
    fn propose(&mut self, best: &mut Best, grammar: &Grammar, is_first_try: bool) -> Option<Expr> {
        let (sample, reach, work) = (&self.sample, self.reach, best.work());
        let _memory = work
            .budget
            .reserve((reach.terms * BYTES_PER_TERM + reach.predicates * BYTES_PER_PREDICATE) as u64)
            .ok()?;
        let mut bank = work.share(3, || Bank::new(grammar, sample, reach.terms, work));
        let mut fitted = Vec::new();
        if sample.rows.target == Target::Value {
            fitted.extend(relations::polynomial(sample));
            fitted.extend(leaves::sums(sample, &bank, work));
            fitted.extend(work.share(5, || leaves::beyond(sample, grammar, &mut bank, work)));
            fitted.sort_by_key(Expr::size);
        }
        let predicates = work.share(3, || {
            Predicates::new(grammar, &bank, sample, reach.predicates, work)
        });
        let mut all = leaves::plain(sample, &bank, &predicates, work);
        all.extend(
            fitted
                .into_iter()
                .take(40)
                .map(|expr| Leaf::new(expr.clone(), sample.right(&sample.column(&expr, work)))),
        );
        let recursive = self
            .index
            .as_ref()
            .filter(|_| grammar.may_recurse)
            .zip(sample.rows.axes().first().copied());
        if let Some((index, axis)) = recursive {
            all.extend(work.share(4, || leaves::calls(sample, &bank, index, axis, work)));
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
        let bound = best.bound.min(reach.size).min(self.credible);
        let tree = work.sparing(4, || cases.solve(sample.all, bound, reach.breadth));
        if is_first_try && best.depth == 0 && tree.as_ref().is_none_or(|tree| tree.size > 14) {
            compose::search(best, sample, &bank, &mut self.composed);
        }
        let expr = tree?.expr;
        let calls = recursive.filter(|_| expr.any(&|part| *part.op() == Op::Call));
        Some(calls.map_or(expr.clone(), |(_, axis)| expr.recursive_in(&[axis as Slot])))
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
    let may_recurse = !rows.has_lists() && (1..=2).contains(&rows.axes().len());
    let mut synthesis = Synthesis {
        sample: Sample::new(rows, work),
        reach: &REACHES[best.search.level.min(REACHES.len() - 1)],
        credible: rows.information().max(rows.len() as u32 / 40).max(10),
        index: may_recurse.then(|| Index::new(rows, work)),
        composed: Vec::new(),
    };
    let grammars = grammar::all(best, &synthesis.sample);
    for (place, grammar) in grammars.iter().enumerate() {
        // Rarer functions must earn their place, or they would often win by a trick that saves a word.
        let size = best.found.as_ref().map(Expr::size);
        best.bound = size.map_or(best.bound, |size| {
            if grammar.is_plain { size } else { size * 3 / 5 }
        });
        if best.bound > if place == 0 { 1 } else { 4 } {
            let share = work.left() / (grammars.len() - place).div_ceil(2) as u64;
            work.allowing(share.max(GLANCE), || synthesis.run(best, grammar));
        }
    }
}
