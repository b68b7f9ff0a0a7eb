//! Formulas that look an answer up. They hold only answers that were seen: no value stands in for an unknown one.

use std::collections::BTreeMap;

use grundy_lang::Builtin;
use grundy_lang::build::{binding, truth};
use grundy_lang::tree::{Expr, Pattern};

use super::build::Build;
use super::size::Size;
use super::{Inspect, var};
use crate::find::rows::Target;

impl Target {
    /// The formula that is `answer` everywhere.
    pub fn constant(self, answer: i64) -> Expr {
        match self {
            Self::Outcome => truth(answer == 1),
            Self::Value => answer.into(),
        }
    }

    /// The formula that is `table[index]` wherever that is known; `None` if it is nowhere.
    pub fn lookup(self, table: &[Option<i64>], index: &Expr) -> Option<Expr> {
        table.iter().flatten().next()?;
        Some(match self {
            Self::Outcome => by_set(table, index),
            Self::Value if !table.contains(&None) => by_blocks(table, index)?,
            Self::Value => {
                let tables = [by_blocks(table, index), by_clamping(table, index)];
                let all = tables.into_iter().flatten().chain([by_cases(table, index)]);
                all.min_by_key(Expr::size)?
            }
        })
    }
}

/// A test for the places that hold 1.
fn by_set(table: &[Option<i64>], index: &Expr) -> Expr {
    // A large set is written as its complement. Unknown places go with the side that is not written.
    let ones = table.iter().filter(|&&answer| answer == Some(1)).count();
    let is_large = 3 * ones >= 2 * table.len();
    let places = 0..table.len() as i64;
    let set: Vec<i64> = places
        .filter(|&at| table[at as usize].map_or(is_large, |answer| answer == 1))
        .collect();
    match set[..] {
        _ if set.len() == table.len() => truth(true),
        [first, _, ..] if first as usize + set.len() == table.len() => index.below(first).negated(),
        _ => index.among(&set),
    }
}

/// A table with an entry for each block of places, if they can be cut into blocks that show one answer each.
fn by_blocks(table: &[Option<i64>], index: &Expr) -> Option<Expr> {
    let only_answer = |block: &[Option<i64>]| {
        let mut known = block.iter().flatten();
        let first = known.next()?;
        known.all(|answer| answer == first).then_some(*first)
    };
    (1..=table.len()).find_map(|width| {
        let entries: Option<Vec<i64>> = table.chunks(width).map(only_answer).collect();
        Some(index.over(width as i64).pick(&entries?))
    })
}

/// The same without the unknown places at either end, which go with the nearest known one.
fn by_clamping(table: &[Option<i64>], index: &Expr) -> Option<Expr> {
    let first = table.iter().position(Option::is_some)?;
    let last = table.iter().rposition(Option::is_some)?;
    let mut index = index.clone();
    if last + 1 < table.len() {
        index = index.binary(Builtin::Min, last as i64);
    }
    if first > 0 {
        index = index.minus(first as i64).binary(Builtin::Max, 0);
    }
    by_blocks(&table[first..=last], &index)
}

/// A test for the places of each answer but the commonest.
fn by_cases(table: &[Option<i64>], index: &Expr) -> Expr {
    // Each test would make the call again, at every level of the recursion.
    if index.has_call() {
        let slot = index.fresh_slot();
        let cases = by_cases(table, &var(slot));
        return binding(Pattern::Local(slot), index.clone(), cases);
    }
    let mut places: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for (at, answer) in (0..).zip(table) {
        if let Some(answer) = answer {
            places.entry(*answer).or_default().push(at);
        }
    }
    let mut cases = Vec::from_iter(places);
    cases.sort_by_key(|(_, places)| places.len());
    let mut formula = Expr::from(cases.pop().expect("an answer is known").0);
    for (answer, places) in cases.into_iter().rev() {
        formula = index.among(&places).choose(answer, formula);
    }
    formula
}
