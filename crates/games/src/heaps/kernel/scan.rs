//! The vector search for a split of a given value.

use super::isa::{Isa, load};
use crate::heaps::values::Cell;

/// Splits tested between two branches.
const STRIDE: usize = 64;

/// The least i at which `small[i]`, xor the i-th item of `large` from its end, is `value`. The slices are equally long.
#[inline(always)]
pub(super) fn find_split(isa: Isa, small: &[u16], large: &[u16], value: u16) -> Option<usize> {
    let strides = small
        .as_chunks::<STRIDE>()
        .0
        .iter()
        .zip(large.as_rchunks::<STRIDE>().1.iter().rev());
    for (stride, (small, large)) in strides.enumerate() {
        if hits(small, large, value) {
            let mut misses = [0u8; STRIDE];
            for i in 0..STRIDE {
                misses[i] = u8::from(small[i] ^ large[STRIDE - 1 - i] != value);
            }
            let [low, high] = load(&misses);
            let found = u64::from(isa.zero_bytes(low)) | u64::from(isa.zero_bytes(high)) << 32;
            return Some(stride * STRIDE + found.trailing_zeros() as usize);
        }
    }
    (small.len() / STRIDE * STRIDE..small.len())
        .find(|&i| small[i] ^ large[large.len() - 1 - i] == value)
}

/// Whether [`find_split`] would find one.
#[inline(always)]
pub(super) fn has_split<T: Cell>(small: &[T], large: &[T], value: T) -> bool {
    let (Some(last_small), Some(last_large)) = (small.last_chunk(), large.first_chunk()) else {
        return small
            .iter()
            .zip(large.iter().rev())
            .any(|(&a, &b)| a ^ b == value);
    };
    for (small, large) in small
        .as_chunks()
        .0
        .iter()
        .zip(large.as_rchunks().1.iter().rev())
    {
        if hits(small, large, value) {
            return true;
        }
    }
    hits(last_small, last_large, value)
}

#[inline(always)]
fn hits<T: Cell>(small: &[T; STRIDE], large: &[T; STRIDE], value: T) -> bool {
    let mut hit = false;
    for i in 0..STRIDE {
        hit |= small[i] ^ large[STRIDE - 1 - i] == value;
    }
    hit
}
