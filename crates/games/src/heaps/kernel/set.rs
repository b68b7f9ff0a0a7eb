//! Sets of values as bits.

/// The lower of each two bits whose places differ by 1, 2, 4, 8, 16 and 32.
pub(super) const LOWER: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// Moves each bit i to i xor `value`, which is below 64.
fn xor_places(word: u64, value: u32) -> u64 {
    let levels = LOWER
        .iter()
        .zip([1, 2, 4, 8, 16, 32])
        .filter(|(_, distance)| value & distance != 0);
    levels.fold(word, |word, (lower, distance)| {
        (word & lower) << distance | word >> distance & lower
    })
}

/// Adds `value` xor each member of `source` to `target`. The words of `target` are a power of two, and no fewer.
pub(super) fn add_xored(target: &mut [u64], source: &[u64], value: u32) {
    for (index, &word) in source.iter().enumerate().filter(|&(_, &word)| word != 0) {
        target[index ^ (value / 64) as usize] |= xor_places(word, value % 64);
    }
}

/// Adds the members of `source`, which is no longer than `target`.
#[inline(always)]
pub(super) fn add_all(target: &mut [u64], source: &[u64]) {
    target
        .iter_mut()
        .zip(source)
        .for_each(|(target, source)| *target |= source);
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], value: u32) {
    set[value as usize / 64] |= 1 << (value % 64);
}

#[inline(always)]
pub(super) fn contains(set: &[u64], value: u32) -> bool {
    set.get(value as usize / 64)
        .is_some_and(|word| word >> (value % 64) & 1 == 1)
}

/// The least value from `from` on that is not a member.
#[inline(always)]
pub(super) fn first_absent(set: &[u64], from: usize) -> usize {
    let mut value = from;
    while let Some(word) = set.get(value / 64) {
        let absent = !word >> (value % 64);
        if absent != 0 {
            return value + absent.trailing_zeros() as usize;
        }
        value = (value / 64 + 1) * 64;
    }
    value
}

/// How many words hold every xor of values up to `largest`.
pub(super) fn words_for(largest: u32) -> usize {
    (largest as usize / 64 + 1).next_power_of_two()
}
