//! Families for a table of one number.

mod period;
mod recurrence;
mod runs;

use std::collections::BTreeMap;

use grundy_lang::tree::Expr;

use super::Best;
use crate::find::expr::{Build, Evaluator, Size, var};
use crate::find::rows::Target;
pub(super) use period::least_period;

/// Places past this are left to the check of a proposal.
const LONGEST: i64 = 1 << 18;

/// The answers at 0, 1, 2 and so on, as far as most are known.
pub(super) struct Sequence(Vec<Option<i64>>);

impl Sequence {
    /// From ascending points.
    pub fn new(points: &[(i64, i64)]) -> Self {
        let first = points.first().map_or(0, |point| point.0);
        let dense = |(count, &(at, _)): (usize, &(i64, i64))| {
            at < LONGEST && at - first <= 8 * count as i64 + 8
        };
        // Single far positions follow the table proper, after a long gap.
        let gapless = points
            .windows(2)
            .position(|two| two[1].0 - two[0].0 > 24)
            .map_or(points.len(), |gap| gap + 1);
        let count = points[..gapless]
            .iter()
            .enumerate()
            .rposition(dense)
            .map_or(0, |last| last + 1);
        let mut answers = Vec::new();
        for &(at, answer) in points[..count].iter().filter(|point| point.0 >= 0) {
            answers.resize(at as usize, None);
            answers.push(Some(answer));
        }
        Self(answers)
    }

    fn len(&self) -> i64 {
        self.0.len() as i64
    }

    #[inline]
    fn get(&self, at: i64) -> Option<i64> {
        *self.0.get(at as usize)?
    }

    /// The known answers in a range, with their places.
    fn known(&self, places: impl Iterator<Item = i64>) -> impl Iterator<Item = (i64, i64)> {
        places.filter_map(|at| Some((at, self.get(at)?)))
    }

    /// The formula for the known places below `end`; `None` if there are none.
    fn prefix(&self, end: i64, target: Target) -> Option<Expr> {
        target.lookup(&self.0[..end as usize], &var(0))
    }
}

/// Offers a formula that holds from `start` on, with its earlier errors put right one by one or by a table.
fn offer_from(best: &mut Best, sequence: &Sequence, start: i64, formula: &Expr) {
    let (n, target) = (var(0), best.rows.target);
    let mut evaluator = Evaluator::new(best.rows);
    let mut exceptions: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for (at, answer) in sequence
        .known(0..start)
        .filter(|&(at, answer)| evaluator.on(formula, &[at]) != Some(answer))
    {
        exceptions.entry(answer).or_default().push(at);
    }
    let end = exceptions
        .values()
        .flatten()
        .max()
        .map_or(0, |last| last + 1);
    let except = |rest: Expr, (&answer, places): (&i64, &Vec<i64>)| {
        n.among(places).choose(target.constant(answer), rest)
    };
    let listed = exceptions.iter().rev().fold(formula.clone(), except);
    let first = sequence.known(0..end).next().map_or(0, |(at, _)| at);
    let table = &sequence.0[first as usize..end as usize];
    let tabled = if table.contains(&None) {
        // With gaps, a table would be no more than a longer list.
        None
    } else if first == 0 || target == Target::Outcome {
        let early = sequence.prefix(end, target);
        early.map(|early| n.below(end).choose(early, formula))
    } else {
        let is_early = n.below(first).negated().and(n.below(end));
        let early = target.lookup(table, &n.minus(first));
        early.map(|early| is_early.choose(early, formula))
    };
    best.offer(match tabled {
        Some(tabled) if tabled.size() < listed.size() => tabled,
        _ => listed,
    });
}

pub(super) fn search(best: &mut Best) {
    best.work().goes_on(best.rows.len() as u64 * 30);
    let Some(line) = best.rows.lines(0).pop() else {
        return;
    };
    let sequence = Sequence::new(&line.points);
    period::search(best, &sequence);
    runs::search(best, &sequence, &line);
    recurrence::search(best, &sequence);
}
