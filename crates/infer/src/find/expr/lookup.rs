//! Formulas that look an answer up. They hold only answers that were seen: no value stands in for an unknown one.

use std::collections::BTreeMap;

use grundy_lang::Builtin;
use grundy_lang::build::{binding, truth};
use grundy_lang::tree::{BinaryOp, Expr, Pattern};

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
                let tables = [
                    by_blocks(table, index),
                    by_clamping(table, index),
                    once(index, |index| by_skipping(table, index)),
                    once(index, |index| Some(by_cases(table, index))),
                ];
                let all = tables.into_iter().flatten();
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

/// A table of the known answers, whose index steps back at each unknown place. The first place must be known.
fn by_skipping(table: &[Option<i64>], index: &Expr) -> Option<Expr> {
    table[0]?;
    let mut place = index.clone();
    for gap in (0..table.len()).filter(|&at| table[at].is_none()) {
        place = place.minus(index.binary(BinaryOp::Ge, gap as i64).unary(Builtin::Int));
    }
    Some(place.pick(&Vec::from_iter(table.iter().flatten().copied())))
}

/// A formula that reads the index several times. A call in that is made once, or it would multiply at every level.
fn once(index: &Expr, formula: impl Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    if !index.has_call() {
        return formula(index);
    }
    let slot = index.fresh_slot();
    Some(binding(
        Pattern::Local(slot),
        index.clone(),
        formula(&var(slot))?,
    ))
}

/// A test for the places of each answer but the commonest.
fn by_cases(table: &[Option<i64>], index: &Expr) -> Expr {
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
