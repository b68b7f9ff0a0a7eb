//! Passes every split in two through a vector lookup in the set of values that are still unseen.
//!
//! Few splits show a new value, so few need scalar work. A value is kept as two bytes: its *key*, bits 3 to 10,
//! picks a byte of the set, and the *rest* picks a bit of that byte. Both xor as values do.
//!
//! ```text
//! value  15 .. 11 | 10 .. 3 | 2 .. 0
//! key               7 .. 0              bits 7 to 4 name a table of 16 bytes, and bits 3 to 0 a byte of it
//! rest    7 .. 3            | 2 .. 0    bits 2 to 0 name a bit of that byte
//! ```
//!
//! A hit is marked by its whole value, so a false one costs time and nothing else.

use std::ops::Range;

use bytemuck::cast;

use super::isa::{Isa, Vector, load, splat, store};
use crate::heaps::values::Cell;

/// A flag for each value.
pub(super) type Seen = [u8; 1 << 16];

/// Values in one lookup table.
pub(super) const TABLE: usize = 128;
/// The most tables in one pass.
pub(super) const TABLES: usize = 8;
/// Keys tell only the values below this apart.
pub(super) const REACH: usize = 2048;
/// Splits whose hits make one word.
const STRIDE: usize = 64;
/// Splits between two updates of the tables, at first and at most.
const FIRST_BLOCK: usize = 1024;
const BLOCK: usize = 4096;
/// Hits that are listed together, and that are marked together.
const GROUP: usize = 4;
const MARKS: usize = 8;
/// With a share f of the splits tried, the mex is nearly always among the first SPARE / f unseen values.
const SPARE: usize = 16;
/// The bit that a rest picks.
const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// The bits of a value that each rest stands for.
const REST_BITS: [u16; 256] = {
    let (mut bits, mut rest) = ([0; 256], 0);
    while rest < 256 {
        bits[rest] = (rest & 7 | rest >> 3 << 11) as u16;
        rest += 1;
    }
    bits
};

/// Values as two rows of bytes, with room for a stride to run over the end.
struct Bytes {
    keys: Vec<u8>,
    rests: Vec<u8>,
}

impl Bytes {
    fn new<'a, T: Cell + 'a>(values: impl Iterator<Item = &'a T> + Clone, room: usize) -> Self {
        let row = |byte: fn(u32) -> u8| {
            let mut row = Vec::with_capacity(room + STRIDE);
            row.extend(values.clone().map(|value| byte(value.wide())));
            row.resize(room + STRIDE, 0);
            row
        };
        Self {
            keys: row(key),
            rests: row(rest),
        }
    }

    #[inline(always)]
    fn strides(
        &self,
        first: usize,
        count: usize,
    ) -> impl Iterator<Item = (&[u8; STRIDE], &[u8; STRIDE])> {
        let places = first..first + count.next_multiple_of(STRIDE);
        self.keys[places.clone()]
            .as_chunks()
            .0
            .iter()
            .zip(self.rests[places].as_chunks().0)
    }
}

fn key(value: u32) -> u8 {
    (value >> 3) as u8
}

fn rest(value: u32) -> u8 {
    (value & 7 | value >> 11 << 3) as u8
}

pub(super) struct Filter {
    large: Bytes,
    /// The heaps from `half` down, so that both parts of consecutive splits are consecutive bytes.
    small: Bytes,
    half: usize,
    block: Box<Block>,
}

/// The work on some consecutive splits.
#[repr(C, align(64))]
struct Block {
    keys: [[u8; STRIDE]; BLOCK / STRIDE],
    rests: [[u8; STRIDE]; BLOCK / STRIDE],
    /// A bit for each split whose value is not sought.
    misses: [[u32; 2]; BLOCK / STRIDE],
    places: [u16; BLOCK + MARKS],
}

impl Filter {
    /// A filter for the heaps below `end`, which is less than twice the length of `known`.
    pub fn new<T: Cell>(known: &[T], end: usize) -> Self {
        let half = end / 2;
        let bytes = [[0; STRIDE]; BLOCK / STRIDE];
        let block = Box::new(Block {
            keys: bytes,
            rests: bytes,
            misses: [[0; 2]; BLOCK / STRIDE],
            places: [0; BLOCK + MARKS],
        });
        Self {
            large: Bytes::new(known.iter(), end),
            small: Bytes::new(known[..=half].iter().rev(), half + 1),
            half,
            block,
        }
    }

    pub fn set(&mut self, heap: usize, value: u32) {
        (self.large.keys[heap], self.large.rests[heap]) = (key(value), rest(value));
    }

    /// Marks each value of `tables` that some split of `total` has, whose smaller part is one of `smalls`.
    /// If these are the `last` splits, it may give up the higher tables. It returns the end of those that it kept.
    pub fn mark(
        &mut self,
        isa: Isa,
        total: usize,
        mut smalls: Range<usize>,
        mut tables: Range<usize>,
        last: bool,
        seen: &mut Seen,
    ) -> usize {
        isa.run(
            #[inline(always)]
            |isa| {
                let (mut size, all) = (FIRST_BLOCK, smalls.len());
                while !smalls.is_empty() {
                    let enough = if last {
                        SPARE * all / (all - smalls.len() + FIRST_BLOCK).min(all)
                    } else {
                        usize::MAX
                    };
                    let unseen = narrow(isa, &mut tables, enough, seen);
                    let count = smalls.len().min(size);
                    let splits = (total, smalls.end - 1, count);
                    match tables.len() {
                        0 => break,
                        1 => self.look_up::<1>(isa, splits, tables.start, unseen),
                        2 => self.look_up::<2>(isa, splits, tables.start, unseen),
                        3 => self.look_up::<3>(isa, splits, tables.start, unseen),
                        4 => self.look_up::<4>(isa, splits, tables.start, unseen),
                        5 => self.look_up::<5>(isa, splits, tables.start, unseen),
                        6 => self.look_up::<6>(isa, splits, tables.start, unseen),
                        7 => self.look_up::<7>(isa, splits, tables.start, unseen),
                        _ => self.look_up::<8>(isa, splits, tables.start, unseen),
                    }
                    self.block.mark_hits(count, seen);
                    (smalls.end, size) = (smalls.end - count, BLOCK.min(2 * size));
                }
                tables.end
            },
        )
    }

    /// Fills the block from `count` splits of `total`, with smaller parts from `top` down.
    /// The last `N` of `unseen` are the tables from `first` on.
    #[inline(always)]
    fn look_up<const N: usize>(
        &mut self,
        isa: Isa,
        (total, top, count): (usize, usize, usize),
        first: usize,
        unseen: [Vector; TABLES],
    ) {
        let block = &mut *self.block;
        let splits = self
            .small
            .strides(self.half - top, count)
            .zip(self.large.strides(total - top, count));
        for (word, (small, large)) in (0..BLOCK / STRIDE).zip(splits) {
            for half in [0, 32] {
                let keys = isa.xor(
                    load::<1>(&small.0[half..])[0],
                    load::<1>(&large.0[half..])[0],
                );
                let rests = isa.xor(
                    load::<1>(&small.1[half..])[0],
                    load::<1>(&large.1[half..])[0],
                );
                store(&mut block.keys[word][half..], [keys]);
                store(&mut block.rests[word][half..], [rests]);
                // A key of no table gets its top bit set, and then looks up zero.
                let places = isa.subtract_bytes(keys, cast([16 * first as u8; 32]));
                let bytes = look_up_bytes::<N>(
                    isa,
                    unseen,
                    isa.add_bytes(places, cast([16 * (TABLES - N) as u8; 32])),
                );
                block.misses[word][half / 32] =
                    isa.zero_bytes(isa.and(bytes, isa.look_up(cast([BITS; 2]), rests)));
            }
        }
    }
}

/// Drops the first tables while they have no unseen value, and those after `enough` unseen values.
/// The others come last in the result, each with its bits twice over.
#[inline(always)]
fn narrow(isa: Isa, tables: &mut Range<usize>, enough: usize, seen: &Seen) -> [Vector; TABLES] {
    let (mut unseen, mut count) = ([splat(0); 2 * TABLES], 0);
    for table in tables.clone() {
        let [a, b, c, d] = load(&seen[table * TABLE..]);
        let bits = [
            isa.zero_bytes(a),
            isa.zero_bytes(b),
            isa.zero_bytes(c),
            isa.zero_bytes(d),
        ];
        unseen[TABLES + table - tables.start] = cast([bits; 2]);
        count += cast::<_, u128>(bits).count_ones() as usize;
        if count == 0 {
            tables.start += 1;
        } else if count >= enough {
            tables.end = table + 1;
            break;
        }
    }
    load(&unseen[tables.len()..])
}

/// Looks each place up in the tables laid end to end, of which only the last `N` are ever named.
#[inline(always)]
fn look_up_bytes<const N: usize>(isa: Isa, mut tables: [Vector; TABLES], places: Vector) -> Vector {
    for table in &mut tables[TABLES - N..] {
        *table = isa.look_up(*table, places);
    }
    // Bits 4, 5 and 6 of the place each halve the candidates.
    for (step, shift) in [(1, 3), (2, 2), (4, 1)] {
        let choice = isa.shift_left(places, splat(shift));
        for pair in 0..TABLES / (2 * step) {
            let high = TABLES - 1 - 2 * step * pair;
            if high - step >= TABLES - N {
                tables[high] = isa.choose(choice, tables[high - step], tables[high]);
            }
        }
    }
    tables[TABLES - 1]
}

impl Block {
    /// Marks the values of the hits among the first `count` splits.
    #[inline(always)]
    fn mark_hits(&mut self, count: usize, seen: &mut Seen) {
        let found = self.list_hits(count);
        // The first split fills the last group, and does no harm to mark.
        self.places[found..found + MARKS].fill(0);
        let (keys, rests) = (self.keys.as_flattened(), self.rests.as_flattened());
        let slots = &self.places[..found.next_multiple_of(MARKS)];
        for places in slots.as_chunks::<MARKS>().0 {
            let mut values = [0; MARKS];
            for (value, &place) in values.iter_mut().zip(places) {
                let place = usize::from(place) % BLOCK;
                *value = usize::from(keys[place]) << 3
                    | usize::from(REST_BITS[usize::from(rests[place])]);
            }
            values.iter().for_each(|&value| seen[value] = 1);
        }
    }

    #[inline(always)]
    fn list_hits(&mut self, count: usize) -> usize {
        let (mut hits, mut busy) = ([0; BLOCK / STRIDE], 0);
        for (index, &[low, high]) in self.misses.iter().enumerate() {
            hits[index] = !(u64::from(low) | u64::from(high) << 32);
            busy |= u64::from(hits[index] != 0) << index;
        }
        let words = count.div_ceil(STRIDE);
        hits[words - 1] &= u64::MAX >> (words * STRIDE - count);
        busy &= u64::MAX >> (hits.len() - words);
        let fetch = |busy: u64| {
            (
                busy.trailing_zeros(),
                hits[busy.trailing_zeros() as usize % hits.len()],
            )
        };
        let (mut found, mut ahead) = (0, fetch(busy));
        while busy != 0 {
            let ((index, mut word), mut next) = (ahead, found);
            (found, busy) = (found + word.count_ones() as usize, busy & (busy - 1));
            ahead = fetch(busy);
            // A whole group each time, since a branch for each bit would mostly be mispredicted.
            loop {
                for place in &mut self.places[next % BLOCK..][..GROUP] {
                    *place = (64 * index + word.trailing_zeros()) as u16;
                    word &= word.wrapping_sub(1);
                }
                next += GROUP;
                if next >= found {
                    break;
                }
            }
        }
        found
    }
}
