//! Values that are made of a value for each axis, or for each item of a list.

use rustc_hash::FxHashMap;

use super::Best;
use super::index::Index;
use crate::expr::{Binary, Expr, Fold, Op, Over};
use crate::rows::{Input, Rows, Target, items};
use grundy_lang::Kind;

/// Rows on which a decomposition is tested before its parts are searched.
const TESTED: usize = 3000;

/// Joins a function of each axis: what the value is with the other axes at `origin`.
fn joined(best: &Best, index: &Index, op: Binary, origin: &[i64]) -> Option<Expr> {
    let (rows, axes) = (best.rows, best.rows.axes());
    let alone = |inputs: &[i64], axis: usize| -> Vec<i64> {
        (0..inputs.len())
            .map(|input| if input == axis || !axes.contains(&input) { inputs[input] } else { origin[input] })
            .collect()
    };
    let fits = |(inputs, answer): (&[i64], i64)| {
        let parts: Option<Vec<i64>> = axes.iter().map(|&axis| index.get(&alone(inputs, axis))).collect();
        parts.is_none_or(|parts| {
            parts[1..].iter().try_fold(parts[0], |total, &part| op.apply(total, part)) == Some(answer)
        })
    };
    if !rows.iter().take(TESTED).all(fits) {
        return None;
    }
    let part = |&axis: &usize| {
        let kept: Vec<usize> = (0..rows.width()).filter(|input| *input == axis || !axes.contains(input)).collect();
        let mut line = Rows::new(kept.iter().map(|&input| rows.schema[input]).collect(), Target::Value);
        for (inputs, answer) in rows.iter() {
            if axes.iter().all(|&other| other == axis || inputs[other] == origin[other]) {
                line.push(&kept.iter().map(|&input| inputs[input]).collect::<Vec<_>>(), answer);
            }
        }
        let formula = best.work().share(2, || best.reduced(&line))?;
        Some(formula.apply(&kept.into_iter().map(Expr::var).collect::<Vec<_>>()))
    };
    axes.iter().map(part).collect::<Option<Vec<_>>>()?.into_iter().reduce(|total, part| total.binary(op, part))
}

pub(super) fn of_axes(best: &mut Best) {
    let rows = best.rows;
    if rows.target != Target::Value || rows.axes().len() < 2 {
        return;
    }
    let index = Index::new(rows, best.work());
    for (op, neutral) in [(Binary::Xor, 0), (Binary::NimMul, 1), (Binary::Add, 0)] {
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

/// The xor of a function of each item, which is read off the lists that have one item other than 0.
fn itemwise(best: &Best, list: usize, place: Place) -> Option<[Expr; 2]> {
    let (rows, numbers) = (best.rows, best.rows.numbers());
    let key = |inputs: &[i64], at: usize| -> Vec<i64> {
        let items = items(rows, inputs[list]);
        let index = [None, Some(at), Some(items.len() - 1 - at)][place as usize].map(|index| index as i64);
        numbers.iter().map(|&input| inputs[input]).chain(index).chain([items[at]]).collect()
    };
    let schema = numbers.iter().map(|&input| rows.schema[input]).chain([Input::AXIS]);
    let mut singles =
        Rows::new(schema.chain((place != Place::Nothing).then_some(Input::AXIS)).collect(), Target::Value);
    let mut known: FxHashMap<Vec<i64>, i64> = FxHashMap::default();
    let mut zeros_count = false;
    best.work().spend(rows.len() * 10);
    for (inputs, answer) in rows.iter() {
        let items = items(rows, inputs[list]);
        let nonzero = items.iter().filter(|&&item| item != 0).count();
        for at in (0..items.len()).filter(|&at| nonzero == usize::from(items[at] != 0)) {
            match known.insert(key(inputs, at), answer) {
                None if items[at] == 0 => zeros_count |= answer != 0,
                None => singles.push(&key(inputs, at), answer),
                Some(other) if other != answer => return None,
                Some(_) => {}
            }
        }
    }
    let fits = |(inputs, answer): (&[i64], i64)| {
        let mut parts = (0..items(rows, inputs[list]).len()).map(|at| known.get(&key(inputs, at)));
        parts.try_fold(0, |total, part| Some(total ^ part?)).is_none_or(|total| total == answer)
    };
    let function = (!zeros_count && rows.iter().take(TESTED).all(fits)).then(|| best.reduced(&singles))??;
    let (slot, list) = (crate::expr::FIRST_LOCAL, Expr::var(list));
    let variable = Expr::var(slot);
    let (over, own) = match place {
        Place::Nothing => (Over::Items, vec![variable]),
        Place::FromFront => (Over::Indices, vec![variable.clone(), list.at(variable)]),
        Place::FromBack => (Over::Indices, vec![list.len().minus(1).minus(&variable), list.at(variable)]),
    };
    let inputs: Vec<Expr> = numbers.iter().map(|&input| Expr::var(input)).chain(own).collect();
    let (item, is_zero) = (function.apply(&inputs), inputs.last()?.equals(0));
    let (item, filter) = match (item.op(), item.args()) {
        (Op::If, [test, item, zero]) if zero.as_number() == Some(0) => (item, test.clone()),
        (Op::If, [test, zero, item]) if zero.as_number() == Some(0) => (item, test.negated()),
        _ => (&item, Expr::truth(true)),
    };
    // The function was fitted without 0, where it may or may not give 0 of itself.
    Some(
        [filter.clone(), is_zero.negated().and(filter)].map(|filter| list.fold_if(Fold::Xor, over, slot, item, filter)),
    )
}

pub(super) fn of_items(best: &mut Best) {
    let rows = best.rows;
    let lists: Vec<usize> = (0..rows.width()).filter(|&input| rows.schema[input].kind != Kind::Natural).collect();
    let (&[list], Target::Value) = (&lists[..], rows.target) else { return };
    let places: &[Place] = match rows.schema[list].kind {
        Kind::String => &[],
        Kind::List => &[Place::Nothing, Place::FromFront, Place::FromBack],
        _ => &[Place::Nothing],
    };
    for formula in places.iter().find_map(|&place| itemwise(best, list, place)).into_iter().flatten() {
        best.offer(formula);
    }
}
