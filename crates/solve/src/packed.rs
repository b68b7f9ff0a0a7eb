//! A hash table from packed states to cells.

use std::hash::Hasher;
use std::hint::black_box;

use grundy_base::{Budget, Reservation, Result};
use rustc_hash::FxHasher;

use crate::cell::{UNKNOWN, Word};
use crate::key;

/// A slot has an entry's offset in these bits, and the top of its hash in the others. No entry is at offset 0.
const OFFSET: u64 = (1 << 40) - 1;
const FIRST_SLOTS: usize = 64;
/// Fewer slots than this stay in the processor's cache.
const COLD_SLOTS: usize = 1 << 15;

/// Entries lie end to end in one arena: a 4-byte cell, the key's length as a varint, then the key.
/// A hit so costs one cache line beyond the index. An entry is named by its offset.
///
/// The index is open and at most five eighths full. It is written here so that [`fetch`](Self::fetch) can reach it.
pub(crate) struct Packed {
    slots: Vec<u64>,
    count: usize,
    arena: Vec<u8>,
    memory: Reservation,
}

#[inline]
pub(crate) fn hash(key: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(key);
    hasher.finish()
}

/// Most keys are a few bytes, for which a call of `memcmp` costs more than the comparison.
#[inline]
fn same(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => false,
        4..8 => (a.first_chunk::<4>() == b.first_chunk()) & (a.last_chunk::<4>() == b.last_chunk()),
        8..=16 => {
            (a.first_chunk::<8>() == b.first_chunk()) & (a.last_chunk::<8>() == b.last_chunk())
        }
        _ => a == b,
    }
}

/// Lookups land all over the index, and with small pages each would miss the TLB too.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn prefer_huge_pages(slots: &mut Vec<u64>) {
    #[cfg(target_os = "linux")]
    {
        const HUGE: usize = 2 << 20;
        let room = slots.spare_capacity_mut();
        let skip = room.as_ptr().addr().wrapping_neg() % HUGE;
        let bytes = size_of_val(room);
        if bytes >= skip + HUGE {
            #[allow(unsafe_code)]
            // SAFETY: these whole pages lie in the vector's own memory, and the advice changes none of its contents.
            unsafe {
                libc::madvise(
                    room.as_mut_ptr().byte_add(skip).cast(),
                    (bytes - skip) / HUGE * HUGE,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
    }
}

impl Packed {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self {
            slots: vec![0; FIRST_SLOTS],
            count: 0,
            arena: vec![0],
            memory: budget.reserve(0)?,
        })
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        hash as usize & (self.slots.len() - 1)
    }

    /// Brings what the lookups of these hashes will read into the cache. Without a branch between them, the misses overlap.
    #[inline]
    pub fn fetch(&self, hashes: &[u64]) {
        if self.slots.len() >= COLD_SLOTS {
            let first = |&hash: &u64| self.arena[(self.slots[self.home(hash)] & OFFSET) as usize];
            black_box(hashes.iter().map(first).fold(0, |all, byte| all ^ byte));
        }
    }

    /// The entry of a key, which starts as unknown.
    #[inline]
    pub fn entry(&mut self, key: &[u8]) -> Result<u64> {
        self.hashed_entry(key, hash(key))
    }

    #[inline(always)]
    pub fn hashed_entry(&mut self, key: &[u8], hash: u64) -> Result<u64> {
        let mut at = self.home(hash);
        while self.slots[at] != 0 {
            let slot = self.slots[at];
            if slot ^ hash <= OFFSET && same(self.key(slot & OFFSET), key) {
                return Ok(slot & OFFSET);
            }
            at = self.home(at as u64 + 1);
        }
        self.insert(hash, key)
    }

    #[inline(never)]
    fn insert(&mut self, hash: u64, key: &[u8]) -> Result<u64> {
        let entry = self.arena.len();
        let needed = entry + key.len() + 16;
        let crowded = 8 * self.count >= 5 * self.slots.len();
        if crowded || needed > self.arena.capacity() {
            let room = self.arena.capacity().max(needed + needed / 2);
            let slots = self.slots.len() << usize::from(crowded);
            // An arena that offsets cannot span is refused as too much memory.
            let bytes = if room as u64 > OFFSET {
                u64::MAX
            } else {
                (room + 8 * slots) as u64
            };
            self.memory.resize(bytes)?;
            self.arena.reserve_exact(room - entry);
            if crowded {
                self.reindex(slots);
            }
        }
        self.arena.extend(UNKNOWN.to_ne_bytes());
        key::push(&mut self.arena, key.len() as u64);
        self.arena.extend_from_slice(key);
        self.count += 1;
        self.place(hash, entry as u64);
        Ok(entry as u64)
    }

    fn place(&mut self, hash: u64, entry: u64) {
        let mut at = self.home(hash);
        while self.slots[at] != 0 {
            at = self.home(at as u64 + 1);
        }
        self.slots[at] = hash & !OFFSET | entry;
    }

    /// The arena has every key, so the old index goes before the new one comes.
    fn reindex(&mut self, slots: usize) {
        self.slots = Vec::new();
        self.slots.reserve_exact(slots);
        prefer_huge_pages(&mut self.slots);
        self.slots.resize(slots, 0);
        let mut entry = 1;
        while entry < self.arena.len() {
            let key = self.key(entry as u64);
            let next = key.as_ptr_range().end as usize - self.arena.as_ptr() as usize;
            self.place(hash(key), entry as u64);
            entry = next;
        }
    }

    #[inline]
    pub fn key(&self, entry: u64) -> &[u8] {
        let mut rest = &self.arena[entry as usize + 4..];
        let length = key::pop(&mut rest);
        &rest[..length as usize]
    }

    #[inline]
    pub fn word(&self, entry: u64) -> Word {
        self.arena[entry as usize..]
            .first_chunk()
            .map_or(UNKNOWN, |bytes| Word::from_ne_bytes(*bytes))
    }

    pub fn set(&mut self, entry: u64, word: Word) {
        self.arena[entry as usize..][..4].copy_from_slice(&word.to_ne_bytes());
    }
}
