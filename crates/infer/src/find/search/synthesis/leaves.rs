//! What may stand at the end of a branch: constants, terms, sums of two terms, and calls at a smaller position.

use std::hash::BuildHasher;

use grundy_base::Meter;
use grundy_lang::tree::{BinaryOp, Expr};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::bank::{Bank, Term};
use super::conditions::Learner;
use super::grammar::Grammar;
use super::mask::{Column, Mask, ROWS, UNDEFINED, narrow};
use super::predicates::{Predicate, Predicates};
use super::sample::Sample;
use crate::find::expr::{Binary, Build, Evaluator, Size, linear, recursive_call};
use crate::find::rows::Target;
use crate::find::search::index::Index;

/// A leaf, and the rows on which it is right.
pub(super) struct Leaf<'a> {
    source: Source<'a>,
    pub size: u32,
    pub right: Mask,
}

enum Source<'a> {
    Expr(Expr),
    Term(&'a Term),
    Predicate(&'a Predicate, bool),
}

impl Leaf<'_> {
    pub fn new(expr: Expr, right: Mask) -> Self {
        Self {
            size: expr.size(),
            source: Source::Expr(expr),
            right,
        }
    }

    pub fn expr(&self, learner: &Learner) -> Expr {
        match &self.source {
            Source::Expr(expr) => expr.clone(),
            Source::Term(term) => term.expr.clone(),
            Source::Predicate(predicate, positive) => learner.condition(predicate, *positive).expr,
        }
    }
}

/// Constants, and the terms or the predicates, as the target asks.
pub(super) fn plain<'a>(
    sample: &Sample,
    bank: &'a Bank,
    predicates: &'a Predicates,
    work: &Meter,
) -> Vec<Leaf<'a>> {
    let (target, mut answers) = (sample.rows.target, sample.answers.to_vec());
    answers.sort_unstable();
    answers.dedup();
    let mut leaves = Vec::new();
    for &answer in answers.iter().filter(|&&one| one != UNDEFINED).take(12) {
        let right = sample.right(&[answer; ROWS]);
        leaves.push(Leaf::new(target.constant(answer.into()), right));
    }
    if target == Target::Value {
        work.goes_on(150 * bank.terms.len() as u64);
        let leaf = |term: &'a Term| Leaf {
            source: Source::Term(term),
            size: term.size,
            right: sample.right(&term.column),
        };
        leaves.extend(bank.terms.iter().map(leaf));
        return leaves;
    }
    let losing = sample.right(&[1; ROWS]);
    for predicate in &predicates.list[..predicates.list.len().div_ceil(3)] {
        let wrong = (predicate.holds ^ losing) & predicate.defined;
        let leaf = |positive, right| Leaf {
            source: Source::Predicate(predicate, positive),
            size: predicate.size,
            right,
        };
        leaves.extend([leaf(true, predicate.defined - wrong), leaf(false, wrong)]);
    }
    leaves
}

/// Sorts leaves by size, and drops those that are right on the same rows as a smaller one.
pub(super) fn arrange(leaves: &mut Vec<Leaf>, work: &Meter) {
    work.goes_on(70 * leaves.len() as u64);
    leaves.sort_by_key(|leaf| leaf.size);
    let mut seen = FxHashSet::default();
    leaves.retain(|leaf| !leaf.right.is_empty() && seen.insert(leaf.right));
}

/// Sums and xors of two terms that give the answers at the inner rows, found by meeting in the middle.
pub(super) fn sums(sample: &Sample, bank: &Bank, work: &Meter) -> Vec<Expr> {
    let inner = sample.inner();
    let at_inner = |column: &Column| Vec::from_iter(inner.iter().map(|&row| column[row].into()));
    // Equal for columns that differ by a constant.
    let shape = |values: &mut dyn Iterator<Item = i64>| {
        let first = values.next().unwrap_or(0);
        values.fold(0, |hash: u64, value| {
            FxBuildHasher.hash_one((hash, value - first))
        })
    };
    let usable = bank
        .terms
        .iter()
        .filter(|term| inner.iter().all(|&row| term.defined.has(row)));
    let terms: Vec<(&Term, Vec<i64>)> = usable.map(|term| (term, at_inner(&term.column))).collect();
    let mut by_shape = FxHashMap::default();
    for (term, values) in &terms {
        for weight in [1, -1, 2] {
            let key = shape(&mut values.iter().map(|value| weight * value));
            by_shape.entry(key).or_insert((weight, *term, values[0]));
        }
    }
    work.goes_on(450 * terms.len() as u64);
    let answers: Vec<i64> = at_inner(&sample.answers);
    let mut found = Vec::new();
    for (first, values) in terms.iter().take(terms.len() / 8 + 50) {
        work.goes_on(500);
        let pairs = answers.iter().zip(values);
        for weight in [0, 1, -1, 2, 3, 4] {
            // Without the first term, the sum is the same each time.
            if weight == 0 && !found.is_empty() {
                continue;
            }
            let mut rest = pairs.clone().map(|(answer, value)| answer - weight * value);
            if let Some(&(other, second, at_first)) = by_shape.get(&shape(&mut rest)) {
                let constant = answers[0] - weight * values[0] - other * at_first;
                let terms = [(weight, first.expr.clone()), (other, second.expr.clone())];
                found.push(linear(terms, constant));
            }
        }
        let mut rest = pairs.map(|(answer, value)| answer ^ value);
        if let Some(&(1, second, at_first)) = by_shape.get(&shape(&mut rest)) {
            let second = second.expr.plus((answers[0] ^ values[0]) - at_first);
            found.push(first.expr.binary(BinaryOp::BitXor, second));
        }
    }
    found
}

/// Terms one step beyond the bank that give the answers at the inner rows. They are tested without being stored.
pub(super) fn beyond(
    sample: &Sample,
    grammar: &Grammar,
    bank: &mut Bank,
    work: &Meter,
) -> Vec<Expr> {
    let (mut found, mut evaluator) = (Vec::new(), Evaluator::new(sample.rows));
    let mut inner = sample.inner();
    // Large answers rule out the most.
    inner.sort_by_key(|&row| std::cmp::Reverse(sample.answers[row]));
    let mut joins: Vec<Binary> = grammar.joins.iter().map(|(join, _)| *join).collect();
    joins.retain(|join| !join.is_slow());
    for (place, term) in bank.terms.iter().enumerate() {
        // The cheaper a term is, the costlier its partner may be.
        let partners = (bank.terms.len() * 2 / (place + 1)).clamp(12, 40);
        if !work.goes_on((partners * 12 * joins.len() + 8 * grammar.mappings.len()) as u64) {
            break;
        }
        for mapping in &mut bank.mappings {
            let mut at = |row: usize| mapping.at(term.column[row], &mut evaluator);
            if inner.iter().all(|&row| at(row) == sample.answers[row]) {
                found.push(mapping.template.apply(std::slice::from_ref(&term.expr)));
            }
        }
        let partners = bank.terms.iter().take(partners);
        for (a, b) in partners.flat_map(|small| [(term, small), (small, term)]) {
            if a.is_residue || b.is_residue {
                continue;
            }
            for &join in &joins {
                let at = |row: usize| join.at(a.column[row], b.column[row]);
                if inner.iter().all(|&row| at(row) == sample.answers[row]) {
                    found.push(a.expr.binary(join, &b.expr));
                }
            }
        }
        if found.len() > 200 {
            break;
        }
    }
    found
}

/// Whether a term is so far below the axis at large positions that a recurrence through it ends soon.
fn shrinks(sample: &Sample, term: &Term, axis: usize) -> bool {
    const LARGE: i64 = 1_000_000_007;
    let mut evaluator = Evaluator::new(sample.rows);
    sample.chosen[..8].iter().all(|&row| {
        let mut inputs = sample.rows.inputs(row).to_vec();
        inputs[axis] = LARGE;
        evaluator
            .on(&term.expr, &inputs)
            .is_none_or(|smaller| smaller < LARGE - LARGE / 50)
    })
}

/// Calls of the formula itself, with a term in place of one axis.
pub(super) fn calls<'a>(
    sample: &Sample,
    bank: &Bank,
    index: &Index,
    axis: usize,
    work: &Meter,
) -> Vec<Leaf<'a>> {
    let own: Column = sample
        .chosen
        .map(|row| narrow(Some(sample.rows.inputs(row)[axis])));
    let (mut leaves, mut inputs) = (Vec::new(), Vec::new());
    let terms = bank.terms.iter().filter(|term| term.uses(axis));
    for term in terms.take_while(|_| work.goes_on(150)) {
        let lower = Mask::of(|row| (0..own[row]).contains(&term.column[row])) & sample.all;
        if 4 * lower.count() < 3 * sample.all.count() || !shrinks(sample, term, axis) {
            continue;
        }
        work.goes_on(20 * ROWS as u64);
        let there: [Option<i64>; ROWS] = std::array::from_fn(|row| {
            sample
                .rows
                .inputs(sample.chosen[row])
                .clone_into(&mut inputs);
            inputs[axis] = term.column[row].into();
            if lower.has(row) {
                index.get(&inputs)
            } else {
                None
            }
        });
        let call = recursive_call(vec![term.expr.clone()], sample.rows.target.ty());
        let is_value = sample.rows.target == Target::Value;
        let next = if is_value {
            call.plus(1)
        } else {
            call.negated()
        };
        // The outcome's opposite is `1 - answer`.
        for (expr, sign, step) in [(call, 1, 0), (next, if is_value { 1 } else { -1 }, 1)] {
            let gives = |row: usize| there[row]?.checked_mul(sign)?.checked_add(step);
            let right = Mask::of(|row| gives(row) == Some(sample.answers[row].into()));
            let mut leaf = Leaf::new(expr, right);
            // The def around a call has a size too.
            leaf.size += 5;
            leaves.push(leaf);
        }
    }
    leaves
}
