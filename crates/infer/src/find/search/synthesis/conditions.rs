//! Learns a condition that holds on some rows and fails on others, as a chain `a or (b and (c or ...))`.
//!
//! Each link settles some rows without error, and the rest of the chain is learned on those that are left.

use grundy_base::Meter;
use grundy_lang::build::truth;
use grundy_lang::tree::{BinaryOp, Expr};
use rustc_hash::FxHashMap;

use super::mask::Mask;
use super::predicates::{Key, Predicate, Predicates};
use crate::find::expr::{Build, number_size};

/// A condition, with the rows on which it is true and those on which it is false.
#[derive(Clone)]
pub(super) struct Condition {
    pub expr: Expr,
    pub size: u32,
    pub holds: Mask,
    pub fails: Mask,
}

impl Condition {
    /// The condition that this one is `wanted`.
    fn being(self, wanted: bool) -> Self {
        if wanted {
            return self;
        }
        Self {
            expr: self.expr.negated(),
            size: self.size,
            holds: self.fails,
            fails: self.holds,
        }
    }

    /// `answer` where this holds, and else `rest`.
    fn settling(self, answer: bool, rest: Self) -> Self {
        let (holds, fails) = (self.fails & rest.holds, self.fails & rest.fails);
        let (holds, fails) = if answer {
            (holds | self.holds, fails)
        } else {
            (holds, fails | self.holds)
        };
        Self {
            expr: self.expr.choose(truth(answer), rest.expr),
            size: self.size + rest.size + 1,
            holds,
            fails,
        }
    }
}

/// A link that could come next.
#[derive(Clone, Copy)]
struct Link {
    /// A place among the predicates or, after them, the keys.
    source: usize,
    /// For a predicate, whether it is its truth that settles rows.
    positive: bool,
    answer: bool,
    settled: u32,
    size: u32,
}

/// The least size of a predicate, with the word that joins it on.
const LEAST_LINK: u32 = 4;

/// What comparing two conditions adds to the size. It is harder to read than `and` or `or`.
const AGREEMENT: u32 = 3;

pub(super) struct Learner<'a> {
    pub predicates: &'a Predicates<'a>,
    pub work: &'a Meter,
}

/// The values of a key that some of `wanted` have, and none of `unwanted`.
fn pure_values(key: &Key, wanted: Mask, unwanted: Mask) -> impl Iterator<Item = (i64, Mask)> {
    (0..)
        .zip(key.rows.iter().copied())
        .filter(move |(_, rows)| (*rows & unwanted).is_empty() && !(*rows & wanted).is_empty())
}

impl Learner<'_> {
    pub fn condition(&self, predicate: &Predicate, positive: bool) -> Condition {
        let condition = Condition {
            expr: self.predicates.expr(predicate),
            size: predicate.size,
            holds: predicate.holds,
            fails: predicate.defined - predicate.holds,
        };
        condition.being(positive)
    }

    fn of_link(&self, link: &Link, yes: Mask, no: Mask) -> Condition {
        if let Some(predicate) = self.predicates.list.get(link.source) {
            return self.condition(predicate, link.positive);
        }
        let key = &self.predicates.keys[link.source - self.predicates.list.len()];
        let (wanted, unwanted) = if link.answer { (yes, no) } else { (no, yes) };
        let values: Vec<i64> = pure_values(key, wanted, unwanted)
            .map(|(value, _)| value)
            .collect();
        let holds =
            pure_values(key, wanted, unwanted).fold(Mask::default(), |all, (_, rows)| all | rows);
        Condition {
            expr: key.expr.among(&values),
            size: link.size,
            holds,
            fails: Mask::FULL - holds,
        }
    }

    /// The links smaller than `bound` that make no error. It stops at one that settles everything.
    fn links(&self, yes: Mask, no: Mask, bound: u32) -> Vec<Link> {
        let (list, both) = (&self.predicates.list, yes | no);
        let (mut links, mut scanned) = (Vec::new(), 0);
        let small = list.partition_point(|predicate| predicate.size < bound);
        for (source, &holds) in self.predicates.holds[..small].iter().enumerate() {
            scanned = source;
            let predicate = &list[source];
            let (of_yes, of_no) = (holds & yes, holds & no);
            // Whether it makes no error as each of the `kinds` of link below.
            let pure = [
                of_no.is_empty(),
                of_yes.is_empty(),
                no.within(holds),
                yes.within(holds),
            ];
            if !(pure[0] | pure[1] | pure[2] | pure[3]) || !both.within(predicate.defined) {
                continue;
            }
            let kinds = [
                (true, true, of_yes),
                (true, false, of_no),
                (false, true, yes - of_yes),
                (false, false, no - of_no),
            ];
            for ((positive, answer, rows), _) in kinds
                .into_iter()
                .zip(pure)
                .filter(|(kind, pure)| *pure && !kind.2.is_empty())
            {
                links.push(Link {
                    source,
                    positive,
                    answer,
                    settled: rows.count(),
                    size: predicate.size,
                });
            }
            if (pure[0] && pure[3]) || (pure[1] && pure[2]) {
                break;
            }
        }
        for (source, key) in (list.len()..).zip(&self.predicates.keys) {
            for (answer, wanted, unwanted) in [(true, yes, no), (false, no, yes)] {
                let tally = |(settled, size), (value, rows): (i64, Mask)| {
                    (settled + (rows & wanted).count(), size + number_size(value))
                };
                let (settled, size) =
                    pure_values(key, wanted, unwanted).fold((0, key.size + 1), tally);
                if settled > 0 && size < bound {
                    links.push(Link {
                        source,
                        positive: true,
                        answer,
                        settled,
                        size,
                    });
                }
            }
        }
        self.work.goes_on(
            8 * scanned as u64 + 50 * links.len() as u64 + 50 * self.predicates.keys.len() as u64,
        );
        links
    }

    /// The smallest condition found below `bound`. `widths` says how many links to try at each depth.
    pub fn chain(
        &self,
        yes: Mask,
        no: Mask,
        mut bound: u32,
        widths: &[usize],
    ) -> Option<Condition> {
        if yes.is_empty() || no.is_empty() {
            let always = Condition {
                expr: truth(true),
                size: 1,
                holds: Mask::FULL,
                fails: Mask::default(),
            };
            return Some(always.being(no.is_empty()));
        }
        let mut links = self.links(yes, no, bound);
        let counts = [no.count(), yes.count()];
        let is_whole = |link: &&Link| link.settled == counts[usize::from(link.answer)];
        let whole = links.iter().filter(is_whole);
        let mut best = None;
        if let Some(link) = whole.min_by_key(|link| (link.size, !link.answer)) {
            best = Some(self.of_link(link, yes, no).being(link.answer));
        }
        if widths.len() > 2 {
            let bound = best.as_ref().map_or(bound, |best| best.size);
            best = self
                .agreement(yes, no, bound, self.predicates.list.len() / 20)
                .or(best);
        }
        let Some((&width, deeper)) = widths.split_first() else {
            return best;
        };
        for turn in 0..width {
            bound = best.as_ref().map_or(bound, |best| best.size);
            links.retain(|link| link.size + LEAST_LINK < bound);
            // In turn: the best buy, the link that leaves least of its side, and the plainest, which may be a guard.
            let merit = |link: &Link| {
                let share = 1024 * link.settled / counts[usize::from(link.answer)];
                match turn % 4 {
                    1 => share + 1024 - 12 * link.size.min(80),
                    2 if turn == 2 => 4096 * (80 - link.size.min(80)) + share,
                    _ => 64 * share / (link.size + 3),
                }
            };
            self.work.goes_on(12 * links.len() as u64);
            let Some(place) = (0..links.len())
                .rev()
                .max_by_key(|&place| merit(&links[place]))
            else {
                break;
            };
            let link = links.remove(place);
            links.retain(|other| {
                (other.answer, other.settled) != (link.answer, link.settled)
                    || other.size <= link.size
            });
            let first = self.of_link(&link, yes, no);
            let (yes, no) = (yes - first.holds, no - first.holds);
            if self.work.left() > 0
                && let Some(rest) = self.chain(yes, no, bound - link.size - 1, deeper)
            {
                best = Some(first.settling(link.answer, rest));
            }
        }
        best
    }

    /// The smallest condition of the form `p == q`, among the first `count` predicates.
    pub fn agreement(&self, yes: Mask, no: Mask, bound: u32, count: usize) -> Option<Condition> {
        let both = yes | no;
        let first = self.predicates.list.iter().take(count);
        let usable = first.filter(|predicate| both.within(predicate.defined));
        let mut earlier: FxHashMap<Mask, &Predicate> = FxHashMap::default();
        let mut best: Option<(&Predicate, &Predicate, BinaryOp)> = None;
        for second in usable.take_while(|predicate| predicate.size + LEAST_LINK < bound) {
            self.work.goes_on(60);
            for (op, rows) in [(BinaryOp::Ne, yes), (BinaryOp::Eq, no)] {
                if let Some(&first) = earlier.get(&((second.holds & both) ^ rows))
                    && first.size + second.size
                        < best.map_or(bound - AGREEMENT, |(a, b, _)| a.size + b.size)
                {
                    best = Some((first, second, op));
                }
            }
            earlier.entry(second.holds & both).or_insert(second);
        }
        best.map(|(a, b, op)| {
            let expr = self.predicates.expr(a).binary(op, self.predicates.expr(b));
            let (differ, defined) = (a.holds ^ b.holds, a.defined & b.defined);
            let holds = if op == BinaryOp::Ne {
                differ & defined
            } else {
                defined - differ
            };
            Condition {
                expr,
                size: a.size + b.size + AGREEMENT,
                holds,
                fails: defined - holds,
            }
        })
    }
}
