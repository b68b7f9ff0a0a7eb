//! Values that repeat in square blocks: `value % p` follows from the place within a block, `value / p` from the block.

use grundy_lang::tree::Expr;
use rustc_hash::FxHashMap;

use super::Best;
use crate::find::expr::{Build, var};
use crate::find::rows::{Rows, Target};

const WIDEST: i64 = 8;
/// A block's own table must hold this many rows, or any table would seem to be made of blocks.
const FEWEST: usize = 40;

/// The table of `part(answer)` by `part` of each input, if that is a function.
fn collapsed(best: &Best, part: impl Fn(i64) -> i64) -> Option<Rows> {
    let mut table = best
        .rows
        .over_numbers(best.rows.axes().len(), Target::Value);
    let mut seen = FxHashMap::default();
    for (inputs, answer) in best.rows.iter().take(20_000) {
        best.work().goes_on(60);
        let key: Vec<i64> = inputs.iter().map(|&input| part(input)).collect();
        match seen.insert(key.clone(), part(answer)) {
            None => table.push(&key, part(answer)),
            Some(earlier) if earlier != part(answer) => return None,
            Some(_) => {}
        }
    }
    Some(table)
}

fn of_side(best: &Best, side: i64) -> Option<Expr> {
    let blocks = collapsed(best, |number| number / side).filter(|blocks| blocks.len() >= FEWEST)?;
    collapsed(best, |number| number % side)?;
    let mut within = best
        .rows
        .over_numbers(best.rows.axes().len(), Target::Value);
    for (inputs, answer) in best.rows.iter().take(4_000) {
        within.push(inputs, answer % side);
    }
    let [blocks, within] =
        [blocks, within].map(|table| best.work().share(2, || best.reduced(&table)));
    let block: Vec<Expr> = (0..best.rows.width())
        .map(|input| var(input).over(side))
        .collect();
    Some(blocks?.apply(&block).times(side).plus(within?))
}

pub(super) fn search(best: &mut Best) {
    if best.rows.target == Target::Value
        && best.found.is_none()
        && let Some(formula) = (2..=WIDEST).find_map(|side| of_side(best, side))
    {
        best.offer(formula);
    }
}
