//! Tables that depend on the position through one term alone, which leaves a sequence to be searched.

use std::collections::BTreeMap;

use grundy_lang::tree::Expr;
use rustc_hash::FxHashMap;

use super::bank::{Bank, Term};
use super::sample::Sample;
use crate::find::expr::{Build, Evaluator, Inspect};
use crate::find::rows::Rows;
use crate::find::search::Best;

/// Whether the sample suggests that the answer is a function of the term: rows share its values, and never disagree.
fn decides(term: &Term, sample: &Sample, seen: &mut FxHashMap<i32, i32>) -> bool {
    seen.clear();
    let agrees = |row: usize| {
        *seen.entry(term.column[row]).or_insert(sample.answers[row]) == sample.answers[row]
    };
    term.defined == sample.all
        && term.range.0 >= 0
        && sample.all.rows().all(agrees)
        && (6..=sample.all.count() as usize * 7 / 8).contains(&seen.len())
}

/// The answer for each value of the term, if the rows agree on one.
fn collapsed(best: &Best, term: &Expr) -> Option<Rows> {
    let (mut answers, mut evaluator) = (BTreeMap::new(), Evaluator::new(best.rows));
    for (inputs, answer) in best.rows.iter() {
        best.work().goes_on(70);
        let value = evaluator.on(term, inputs).filter(|&value| value >= 0)?;
        if *answers.entry(value).or_insert(answer) != answer {
            return None;
        }
    }
    Some(Rows::of_pairs(best.rows.target, answers))
}

/// Tries the first few such terms that are not among those `tried`.
pub(super) fn search(best: &mut Best, sample: &Sample, bank: &Bank, tried: &mut Vec<Expr>) {
    let (mut seen, work) = (FxHashMap::default(), best.work());
    let mut left = 3 + best.search.level;
    for term in bank.terms.iter().take_while(|_| work.goes_on(80)) {
        let is_the_table = best.rows.width() == 1 && term.expr.as_variable().is_some();
        let is_new = || !term.expr.parts().any(|part| tried.contains(part));
        if is_the_table
            || term.size + 4 >= best.bound
            || !decides(term, sample, &mut seen)
            || !is_new()
        {
            continue;
        }
        let Some(sequence) = collapsed(best, &term.expr) else {
            continue;
        };
        tried.push(term.expr.clone());
        if let Some(outer) = work.share(2, || best.reduced(&sequence)) {
            best.offer(outer.apply(std::slice::from_ref(&term.expr)));
        }
        left -= 1;
        if left == 0 {
            return;
        }
    }
}
