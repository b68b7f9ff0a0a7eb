//! States packed into bytes.
//!
//! Every number is a LEB128 varint. A list or a string is its length, then its items. Keys delimit themselves, so the
//! key of a sum is its parts' keys, sorted and joined.

use grundy_base::{Error, Result, msg};
use grundy_lang::tree::Field;
use grundy_lang::{Kind, State, Value};

#[inline]
pub(crate) fn push(key: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

/// Takes one number off the front.
#[inline]
pub(crate) fn pop(key: &mut &[u8]) -> u64 {
    let mut number = 0;
    let mut shift = 0;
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
    std::iter::from_fn(move || {
        if key.is_empty() {
            None
        } else {
            Some(pop(&mut key))
        }
    })
}

/// Appends a state; false if one of its numbers is too large.
pub(crate) fn pack(state: &State, key: &mut Vec<u8>) -> bool {
    for field in &state.0 {
        let numbers = if let Value::Int(_) = field {
            std::slice::from_ref(field)
        } else {
            push(key, field.length() as u64);
            field.items()
        };
        for number in numbers {
            let Some(number) = number.as_i64() else {
                return false;
            };
            push(key, number as u64);
        }
        for &character in field.characters() {
            push(key, character.into());
        }
    }
    true
}

/// The key of a position that was asked about. One that is too large is beyond the engines, not a fault in the rules.
pub(crate) fn of(state: &State) -> Result<Vec<u8>> {
    let mut key = Vec::new();
    if !pack(state, &mut key) {
        return Err(Error::unreached(msg!(
            "positions with numbers of 2^63 or more cannot be computed from the rules"
        )));
    }
    Ok(key)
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
            if field.kind != Kind::Natural {
                for _ in 0..first {
                    pop(&mut key);
                }
            }
        }
        parts.push(&whole[..whole.len() - key.len()]);
    }
    parts
}

/// The states of a sum.
pub(crate) fn unpack_sum(fields: &[Field], mut key: &[u8]) -> Vec<State> {
    let mut states = Vec::new();
    while !key.is_empty() {
        states.push(unpack(fields, &mut key));
    }
    states
}
