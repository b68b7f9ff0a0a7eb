//! The vector search for a split of a given value.

use crate::values::Cell;

/// Splits tested between two branches.
const STRIDE: usize = 64;

/// The least i at which `small[i]`, xor the i-th item of `large` from its end, is `value`. The slices are equally long.
#[inline(always)]
pub(super) fn find_split<T: Cell>(small: &[T], large: &[T], value: T) -> Option<usize> {
    let strides = small.as_chunks::<STRIDE>().0.iter().zip(large.as_rchunks::<STRIDE>().1.iter().rev());
    let mut start = 0;
    for (small, large) in strides {
        if hits(small, large, value) {
            break;
        }
        start += STRIDE;
    }
    let mut rest = small[start..].iter().zip(large[..large.len() - start].iter().rev());
    rest.position(|(&a, &b)| a ^ b == value).map(|offset| start + offset)
}

/// Whether [`find_split`] would find one.
#[inline(always)]
pub(super) fn has_split<T: Cell>(small: &[T], large: &[T], value: T) -> bool {
    let (Some(last_small), Some(last_large)) = (small.last_chunk(), large.first_chunk()) else {
        return find_split(small, large, value).is_some();
    };
    for (small, large) in small.as_chunks().0.iter().zip(large.as_rchunks().1.iter().rev()) {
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
