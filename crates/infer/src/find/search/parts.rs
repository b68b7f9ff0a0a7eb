//! Answers that are made of one for each axis, or for each item of a list.

use std::collections::BTreeSet;

use grundy_lang::build::{literal, truth};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Kind, Type, Value};
use rustc_hash::FxHashMap;

use super::index::Index;
use super::{Best, Offer};
use crate::find::expr::{Binary, Build, FIRST_LOCAL, Fold, Inspect, indices, var};
use crate::find::rows::Target;

/// Rows on which a decomposition is tested before its parts are searched.
const TESTED: usize = 3000;

/// Joins a function of each axis: what the value is with the other axes at `origin`.
fn joined(best: &Best, index: &Index, op: Binary, origin: &[i64]) -> Option<Expr> {
    let (rows, axes) = (best.rows, best.rows.axes());
    let alone = |inputs: &[i64], axis: usize| {
        let mut alone = [&inputs[..rows.params], &origin[rows.params..]].concat();
        alone[axis] = inputs[axis];
        index.get(&alone)
    };
    let fits = |(inputs, answer): (&[i64], i64)| {
        let parts: Option<Vec<i64>> = axes.iter().map(|&axis| alone(inputs, axis)).collect();
        parts.is_none_or(|parts| {
            let mut rest = parts[1..].iter();
            rest.try_fold(parts[0], |total, &part| op.apply(total, part)) == Some(answer)
        })
    };
    if !rows.iter().take(TESTED).all(fits) {
        return None;
    }
    let (mut earlier, mut parts) = (None, Vec::new());
    for &axis in &axes {
        let mut line = rows.over_numbers(1, Target::Value);
        for (inputs, answer) in rows.iter() {
            let is_on_line = |&other: &usize| other == axis || inputs[other] == origin[other];
            if axes.iter().all(is_on_line) {
                line.push(&[&inputs[..rows.params], &[inputs[axis]]].concat(), answer);
            }
        }
        // Most such games treat their axes alike.
        let alike = earlier
            .take()
            .filter(|earlier| line.first_error(earlier, 0).is_none());
        let formula = alike.or_else(|| best.work().share(2, || best.reduced(&line)))?;
        let inputs = (0..rows.params).chain([axis]).map(var);
        parts.push(formula.apply(&Vec::from_iter(inputs)));
        earlier = Some(formula);
    }
    parts
        .into_iter()
        .reduce(|total, part| total.binary(op, part))
}

pub(super) fn of_axes(best: &mut Best) {
    let rows = best.rows;
    if rows.target != Target::Value || rows.axes().len() < 2 {
        return;
    }
    let index = Index::new(rows, best.work());
    let joins = [
        (BinaryOp::BitXor.into(), 0),
        (Builtin::NimMul.into(), 1),
        (BinaryOp::Add.into(), 0),
    ];
    for (op, neutral) in joins {
        let origin = rows.iter().find(|(_, answer)| *answer == neutral);
        if let Some(formula) = origin.and_then(|(origin, _)| joined(best, &index, op, origin)) {
            best.offer(formula);
        }
    }
}

/// What an item's value may depend on besides the item.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Nothing,
    FromFront,
    FromBack,
}

/// The items that add nothing to the value.
#[derive(Clone, Copy)]
enum Blank {
    Only(i64),
    AllBut(i64),
}

impl Blank {
    fn has(self, item: i64) -> bool {
        match self {
            Self::Only(blank) => item == blank,
            Self::AllBut(marked) => item != marked,
        }
    }
}

/// The xor of a function of each item, which is read off the lists that have one item that is not blank.
fn itemwise(best: &Best, list: usize, place: Place, blank: Blank) -> Option<[Expr; 2]> {
    let (rows, numbers) = (best.rows, best.rows.numbers());
    let key = |inputs: &[i64], at: usize| -> Vec<i64> {
        let items = rows.items(inputs[list]);
        let mut key: Vec<i64> = numbers.iter().map(|&input| inputs[input]).collect();
        match place {
            Place::Nothing => {}
            Place::FromFront => key.push(at as i64),
            Place::FromBack => key.push((items.len() - 1 - at) as i64),
        }
        key.push(items[at]);
        key
    };
    let own = if place == Place::Nothing { 1 } else { 2 };
    let mut singles = rows.over_numbers(rows.axes().len() + own, Target::Value);
    let mut known: FxHashMap<Vec<i64>, i64> = FxHashMap::default();
    let mut blanks_count = false;
    best.work().goes_on(rows.len() as u64 * 10);
    for (inputs, answer) in rows.iter() {
        let items = rows.items(inputs[list]);
        let marked = items.iter().filter(|&&item| !blank.has(item)).count();
        for at in (0..items.len()).filter(|&at| marked == usize::from(!blank.has(items[at]))) {
            match known.insert(key(inputs, at), answer) {
                None if blank.has(items[at]) => blanks_count |= answer != 0,
                None => singles.push(&key(inputs, at), answer),
                Some(other) if other != answer => return None,
                Some(_) => {}
            }
        }
    }
    let fits = |(inputs, answer): (&[i64], i64)| {
        let mut parts = (0..rows.items(inputs[list]).len()).map(|at| known.get(&key(inputs, at)));
        parts
            .try_fold(0, |total, part| Some(total ^ part?))
            .is_none_or(|total| total == answer)
    };
    if blanks_count || !rows.iter().take(TESTED).all(fits) {
        return None;
    }
    let function = best.reduced(&singles)?;
    let (Blank::Only(named) | Blank::AllBut(named)) = blank;
    let named = match rows.kinds[list] {
        // A character is no number, so it may only choose the places.
        Kind::String if function.uses(singles.width() - 1) => return None,
        Kind::String => literal(Value::string([char::from_u32(named as u32)?]), Type::Str),
        _ => named.into(),
    };
    let (list, variable) = (rows.input(list), var(FIRST_LOCAL));
    let (source, own) = match place {
        Place::Nothing => (list, vec![variable]),
        Place::FromFront => (indices(&list), vec![variable.clone(), list.at(variable)]),
        Place::FromBack => (
            indices(&list),
            vec![list.length().minus(1).minus(&variable), list.at(variable)],
        ),
    };
    let inputs: Vec<Expr> = numbers.into_iter().map(var).chain(own).collect();
    let (item, is_named) = (function.apply(&inputs), inputs.last()?.equals(named));
    let is_marked = if let Blank::Only(_) = blank {
        is_named.negated()
    } else {
        is_named
    };
    let (item, filter) = match &item.kind {
        ExprKind::If(test, item, zero) if zero.as_number() == Some(0) => (&**item, *test.clone()),
        ExprKind::If(test, zero, item) if zero.as_number() == Some(0) => (&**item, test.negated()),
        _ => (&item, truth(true)),
    };
    // The function was fitted without blanks, where it may or may not give 0 of itself.
    Some(
        [filter.clone(), is_marked.and(filter)]
            .map(|filter| Fold::Xor.over_if(&source, FIRST_LOCAL, item, filter)),
    )
}

/// Outcomes in which every item, or some item, must be lost on its own.
fn by_each_item(best: &mut Best, list: usize) -> Option<()> {
    let (rows, numbers) = (best.rows, best.rows.numbers());
    let key = |inputs: &[i64], item: i64| -> Vec<i64> {
        let numbers = numbers.iter().map(|&input| inputs[input]);
        numbers.chain([item]).collect()
    };
    let mut singles = rows.over_numbers(rows.axes().len() + 1, Target::Outcome);
    best.work().goes_on(rows.len() as u64 * 10);
    for (inputs, answer) in rows.iter() {
        if let [only] = rows.items(inputs[list]) {
            singles.push(&key(inputs, *only), answer);
        }
    }
    let index = Index::new(&singles, best.work());
    let fits = |&(_, deciding): &(Fold, i64)| {
        rows.iter().take(TESTED).all(|(inputs, answer)| {
            let alone: Option<Vec<i64>> = rows
                .items(inputs[list])
                .iter()
                .map(|&item| index.get(&key(inputs, item)))
                .collect();
            alone.is_none_or(|alone| alone.contains(&deciding) == (answer == deciding))
        })
    };
    let (fold, _) = [(Fold::All, 0), (Fold::Any, 1)].into_iter().find(fits)?;
    let inputs: Vec<Expr> = numbers.into_iter().chain([FIRST_LOCAL]).map(var).collect();
    let test = best.reduced(&singles)?.apply(&inputs);
    best.offer(fold.over(&rows.input(list), FIRST_LOCAL, test));
    Some(())
}

pub(super) fn of_items(best: &mut Best) {
    let rows = best.rows;
    let lists: Vec<usize> = (0..rows.width())
        .filter(|&input| rows.kinds[input] != Kind::Natural)
        .collect();
    let [list] = lists[..] else { return };
    if rows.target == Target::Outcome {
        if rows.kinds[list] != Kind::String {
            by_each_item(best, list);
        }
        return;
    }
    let (places, blanks): (&[Place], Vec<Blank>) = match rows.kinds[list] {
        Kind::String => {
            let letters = best.search.words.iter().flatten();
            let letters: BTreeSet<i64> = letters.map(|&letter| letter as i64).collect();
            let first = || letters.iter().copied().take(8);
            let blanks = first().map(Blank::AllBut).chain(first().map(Blank::Only));
            (&[Place::FromFront, Place::FromBack], blanks.collect())
        }
        Kind::List => (
            &[Place::Nothing, Place::FromFront, Place::FromBack],
            vec![Blank::Only(0)],
        ),
        Kind::Heaps => (&[Place::Nothing], vec![Blank::Only(0)]),
        // Here 0 is an item like any other.
        _ => (&[Place::Nothing], vec![Blank::Only(-1)]),
    };
    for blank in blanks {
        for &place in places {
            let Some(formulas) = itemwise(best, list, place, blank) else {
                continue;
            };
            // What fits the usual characters may be wrong on the others, where another choice of blanks is right.
            if formulas.map(|formula| best.offer(formula)) != [Offer::Wrong, Offer::Wrong] {
                return;
            }
        }
    }
}
