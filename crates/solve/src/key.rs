//! States packed into bytes.
//!
//! Every number is a LEB128 varint. A list or a string is its length, then its items. Keys delimit themselves, so the
//! key of a sum is its parts' keys, sorted and joined.

use grundy_base::{Error, ErrorKind, Result, msg};
use grundy_lang::tree::{BinaryOp, ExprKind, Field};
use grundy_lang::{Kind, Rules, State, Value};

#[inline]
pub(crate) fn push(key: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

/// Sorts and drops items in place, and says how many are left.
pub(crate) fn arrange(kind: Kind, items: &mut [i64]) -> usize {
    if matches!(kind, Kind::List | Kind::String) {
        return items.len();
    }
    items.sort_unstable();
    let mut kept = 0;
    for at in 0..items.len() {
        let dropped = (kind == Kind::Heaps && items[at] == 0)
            || (kind == Kind::Set && kept > 0 && items[kept - 1] == items[at]);
        items[kept] = items[at];
        kept += usize::from(!dropped);
    }
    kept
}

/// The key of a list and its length, if it is short, its items are small, and at most one has fallen out of order.
/// That is the usual move, and it takes one pass without a branch.
#[inline(always)]
fn short_list(kind: Kind, items: &[i64]) -> Option<(u128, usize)> {
    let (&last, others) = items.split_last().filter(|_| items.len() < 16)?;
    let (mut bytes, mut all, mut least, mut dropped) = (0u128, last, last, false);
    if matches!(kind, Kind::List | Kind::String) {
        for &item in others.iter().rev() {
            (bytes, all, least) = (bytes << 8 | least as u64 as u128, all | item, item);
        }
    } else {
        // A gap between neighbours that is too small turns `gaps` negative.
        let (mut above, mut gaps, step) = (0xff_i64, 0, i64::from(kind == Kind::Set));
        for &item in others.iter().rev() {
            let written = least.max(item);
            (bytes, all, least) = (
                bytes << 8 | written as u64 as u128,
                all | item,
                least.min(item),
            );
            (gaps, above) = (
                gaps | above.wrapping_sub(written),
                written.wrapping_sub(step),
            );
        }
        dropped = kind == Kind::Heaps && least == 0;
        all |= (gaps | above.wrapping_sub(least + i64::from(dropped))) & i64::MIN;
    }
    let length = items.len() - usize::from(dropped);
    let bytes = if dropped {
        bytes
    } else {
        bytes << 8 | least as u64 as u128
    };
    (0..0x80)
        .contains(&all)
        .then_some((bytes << 8 | length as u128, 1 + length))
}

/// Appends a list or a string, arranged as its kind asks; false if an item is negative.
#[inline(always)]
pub(crate) fn push_list(
    key: &mut Vec<u8>,
    kind: Kind,
    items: &[i64],
    spare: &mut Vec<i64>,
) -> bool {
    let Some((bytes, length)) = short_list(kind, items) else {
        return push_any_list(key, kind, items, spare);
    };
    let end = key.len() + length;
    key.extend_from_slice(&bytes.to_le_bytes());
    key.truncate(end);
    true
}

#[inline(never)]
fn push_any_list(key: &mut Vec<u8>, kind: Kind, items: &[i64], spare: &mut Vec<i64>) -> bool {
    items.clone_into(spare);
    let kept = arrange(kind, spare);
    push(key, kept as u64);
    spare[..kept]
        .iter()
        .for_each(|&item| push(key, item as u64));
    items.iter().all(|&item| item >= 0)
}

/// Takes one number off the front.
#[inline]
pub(crate) fn pop(key: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = key.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}

/// All the numbers in a key.
pub(crate) fn numbers(mut key: &[u8]) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || (!key.is_empty()).then(|| pop(&mut key)))
}

/// Appends a state; false if one of its numbers is too large.
pub(crate) fn pack(state: &State, key: &mut Vec<u8>) -> bool {
    let number = |key: &mut Vec<u8>, value: &Value| {
        value
            .as_i64()
            .map(|number| push(key, number as u64))
            .is_some()
    };
    state.0.iter().all(|field| match field {
        Value::Int(_) => number(key, field),
        _ => {
            push(key, field.length() as u64);
            field
                .characters()
                .iter()
                .for_each(|&character| push(key, character.into()));
            field.items().iter().all(|item| number(key, item))
        }
    })
}

/// The key of a position that was asked about. One that is too large is beyond the engines, not a fault in the rules.
pub(crate) fn of(state: &State) -> Result<Vec<u8>> {
    let mut key = Vec::new();
    match pack(state, &mut key) {
        true => Ok(key),
        false => Err(Error::unreached(msg!(
            "positions with numbers of 2^63 or more cannot be computed from the rules"
        ))),
    }
}

/// The key of a whole sum.
pub(crate) fn of_sum(sum: &[State]) -> Result<Vec<u8>> {
    let mut parts: Vec<_> = sum.iter().map(of).collect::<Result<_>>()?;
    parts.sort_unstable();
    Ok(parts.concat())
}

/// A guess at how much play is left in a position: the sum of its numbers.
pub(crate) fn size(key: &[u8]) -> u64 {
    numbers(key).fold(0, u64::saturating_add)
}

/// The error for a move, by statement `rule`, to a state that cannot be packed.
pub(crate) fn overflow(rules: &Rules, rule: Option<usize>) -> Error {
    let span = rule
        .map(|rule| rules.program().moves[rule].target.span)
        .unwrap_or_default();
    Error::input(msg!("overflow: this move gives a number of 2^63 or more"))
        .at(rules.source(), span)
}

/// Takes one state off the front.
pub(crate) fn unpack(fields: &[Field], key: &mut &[u8]) -> State {
    State(
        fields
            .iter()
            .map(|field| unpack_field(field.kind, key))
            .collect(),
    )
}

/// Takes one field off the front.
pub(crate) fn unpack_field(kind: Kind, key: &mut &[u8]) -> Value {
    let first = pop(key);
    let items = (0..first).map(|_| pop(key));
    match kind {
        Kind::Natural => first.into(),
        Kind::String => Value::string(items.filter_map(|code| char::from_u32(code as u32))),
        _ => Value::list(items),
    }
}

/// The keys of the parts of a sum.
pub(crate) fn parts<'k>(fields: &[Field], mut key: &'k [u8]) -> Vec<&'k [u8]> {
    let mut parts = Vec::new();
    while !key.is_empty() {
        let whole = key;
        for field in fields {
            let first = pop(&mut key);
            for _ in 0..if field.kind == Kind::Natural {
                0
            } else {
                first
            } {
                pop(&mut key);
            }
        }
        parts.push(&whole[..whole.len() - key.len()]);
    }
    parts
}

/// The states of a sum.
pub(crate) fn unpack_sum(fields: &[Field], mut key: &[u8]) -> Vec<State> {
    std::iter::from_fn(|| (!key.is_empty()).then(|| unpack(fields, &mut key))).collect()
}

/// How many positions of a cycle an error shows.
pub(crate) const CYCLE_SHOWN: usize = 12;

/// The error for a line of play that returns to its first position.
pub(crate) fn cycle(rules: &Rules, line: &[Vec<State>]) -> Error {
    let show = |sum: &Vec<State>| {
        sum.iter()
            .map(State::to_string)
            .collect::<Vec<_>>()
            .join(" + ")
    };
    let mut shown: Vec<String> = line.iter().take(CYCLE_SHOWN).map(show).collect();
    shown.extend((line.len() > CYCLE_SHOWN).then(|| "...".into()));
    shown.extend(line.first().map(show));
    let error = Error::new(
        ErrorKind::Cycle,
        msg!(
            "play can go round for ever: {cycle}",
            cycle = shown.join(" -> ")
        ),
    )
    .help(msg!(
        "forbid the move that returns, or add `loopy` to make endless play a draw"
    ));
    let Some(rule) = closing_rule(rules, line).map(|rule| &rules.program().moves[rule]) else {
        return error;
    };
    let is_sum = line.len() == 1 && matches!(rule.target.kind, ExprKind::Binary(BinaryOp::Add, ..));
    let error = error.at(rules.source(), rule.span);
    if is_sum {
        error.note(msg!(
            "`+` adds numbers; a move that leaves two heaps is written `split [a, b]`"
        ))
    } else {
        error
    }
}

/// The statement that moves from the last position of a cycle back to the first.
fn closing_rule(rules: &Rules, line: &[Vec<State>]) -> Option<usize> {
    let budget = grundy_base::Budget::unlimited();
    let mut interpreter = grundy_lang::Interpreter::new(rules, &budget);
    interpreter.limit_steps(1 << 22);
    let (first, last) = (line.first()?, line.last()?);
    let mut options = last
        .iter()
        .flat_map(|part| interpreter.options(part).unwrap_or_default());
    options
        .find(|option| option.to.iter().any(|part| first.contains(part)))?
        .rule
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_lists_pack_as_any_do() {
        let (mut random, mut short) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let kind = [Kind::List, Kind::Heaps, Kind::Bag, Kind::Set][random.usize(..4)];
            let top = [3, 40, 135][random.usize(..3)];
            let mut items: Vec<i64> = (0..random.usize(1..18))
                .map(|_| random.i64(0..top))
                .collect();
            items.sort_unstable();
            for _ in 0..random.usize(..3) {
                let at = random.usize(..items.len());
                items[at] = random.i64(-1..top);
            }
            let [mut quick, mut plain] = [vec![7], vec![7]];
            let legal = push_any_list(&mut plain, kind, &items, &mut Vec::new());
            assert_eq!(
                (push_list(&mut quick, kind, &items, &mut Vec::new()), quick),
                (legal, plain),
                "{items:?}"
            );
            short += usize::from(short_list(kind, &items).is_some());
        }
        assert!(short > 20_000);
    }
}
