//! A hash table from packed states to cells.

use std::hash::BuildHasher;

use grundy_base::{Budget, Reservation, Result};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::cell::{UNKNOWN, Word};
use crate::key;

/// Entries lie end to end in one arena: a 4-byte cell, the key's length as a varint, then the key.
/// A hit so costs one cache line beyond the index. An entry is named by its offset.
pub(crate) struct Packed {
    index: HashTable<u64>,
    arena: Vec<u8>,
    memory: Reservation,
}

fn key_at(arena: &[u8], entry: u64) -> &[u8] {
    let mut rest = &arena[entry as usize + 4..];
    let length = key::pop(&mut rest);
    &rest[..length as usize]
}

impl Packed {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { index: HashTable::new(), arena: Vec::new(), memory: budget.reserve(0)? })
    }

    /// The entry of a key, which starts as unknown.
    #[inline]
    pub fn entry(&mut self, key: &[u8]) -> Result<u64> {
        let hash = FxBuildHasher.hash_one(key);
        match self.index.find(hash, |&entry| key_at(&self.arena, entry) == key) {
            Some(&entry) => Ok(entry),
            None => self.insert(hash, key),
        }
    }

    fn insert(&mut self, hash: u64, key: &[u8]) -> Result<u64> {
        let (entry, needed) = (self.arena.len(), self.arena.len() + key.len() + 16);
        if self.index.len() == self.index.capacity() || needed > self.arena.capacity() {
            // While the index grows, the old one and the new one, twice its size, are both there.
            let room = self.arena.capacity().max(needed + needed / 2);
            self.memory.resize((room + 3 * self.index.allocation_size()) as u64)?;
            self.arena.reserve_exact(room - entry);
        }
        self.arena.extend(UNKNOWN.to_ne_bytes());
        key::push(&mut self.arena, key.len() as u64);
        self.arena.extend_from_slice(key);
        self.index.insert_unique(hash, entry as u64, |&entry| FxBuildHasher.hash_one(key_at(&self.arena, entry)));
        Ok(entry as u64)
    }

    pub fn key(&self, entry: u64) -> &[u8] {
        key_at(&self.arena, entry)
    }

    #[inline]
    pub fn word(&self, entry: u64) -> Word {
        self.arena[entry as usize..].first_chunk().map_or(UNKNOWN, |bytes| Word::from_ne_bytes(*bytes))
    }

    pub fn set(&mut self, entry: u64, word: Word) {
        self.arena[entry as usize..][..4].copy_from_slice(&word.to_ne_bytes());
    }
}
