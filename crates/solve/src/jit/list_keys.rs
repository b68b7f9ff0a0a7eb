//! Packs the lists that compiled moves give into keys.

use grundy_lang::Kind;

use crate::key::push;

/// The key of a list and its length, if it is short, its items are small, and at most one has fallen out of order.
/// That is the usual move, and it takes one pass without a branch.
#[inline(always)]
fn short_list(kind: Kind, items: &[i64]) -> Option<(u128, usize)> {
    if items.len() >= 16 {
        return None;
    }
    let (&last, others) = items.split_last()?;
    // The key is built from its end. `least` is the item that is still to be written, and `all` is the OR of them all.
    let mut bytes = 0u128;
    let mut all = last;
    let mut least = last;
    let mut dropped = false;
    if matches!(kind, Kind::List | Kind::String) {
        for &item in others.iter().rev() {
            bytes = bytes << 8 | least as u64 as u128;
            all |= item;
            least = item;
        }
    } else {
        // A gap between neighbours that is too small turns `gaps` negative.
        let mut gaps = 0;
        let mut above = 0xff_i64;
        let step = i64::from(kind == Kind::Set);
        for &item in others.iter().rev() {
            let written = least.max(item);
            bytes = bytes << 8 | written as u64 as u128;
            all |= item;
            least = least.min(item);
            gaps |= above.wrapping_sub(written);
            above = written.wrapping_sub(step);
        }
        dropped = kind == Kind::Heaps && least == 0;
        all |= (gaps | above.wrapping_sub(least + i64::from(dropped))) & i64::MIN;
    }
    let length = items.len() - usize::from(dropped);
    if !dropped {
        bytes = bytes << 8 | least as u64 as u128;
    }
    if (0..0x80).contains(&all) {
        Some((bytes << 8 | length as u128, 1 + length))
    } else {
        None
    }
}

/// Appends a list or a string, arranged as its kind asks; false if an item is negative.
#[inline(always)]
pub(super) fn push_list(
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
    kind.arrange(spare, &0);
    push(key, spare.len() as u64);
    for &item in spare.iter() {
        push(key, item as u64);
    }
    items.iter().all(|&item| item >= 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_lists_pack_as_any_do() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut short = 0;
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
