//! The transposition table. It compares whole positions, so it may forget but never confuses.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use grundy_base::{Budget, Reservation};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::search::Game;
use crate::search::known::Known;

/// Each shard has its own lock, and grows alone, so that growth needs little spare memory.
const SHARDS: usize = 256;

pub(crate) fn hash_of(position: &impl Hash) -> u64 {
    // Bitboards differ in few bits, and the table reads three separate fields of the hash.
    let product = u128::from(FxBuildHasher.hash_one(position)) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

struct Entry<P> {
    position: P,
    known: Known,
    /// The bit length of the number of expansions that it took. The cheapest entries are evicted first.
    work: u8,
}

#[repr(align(64))]
struct Shard<P>(Mutex<Entries<P>>);

struct Entries<P> {
    table: HashTable<Entry<P>>,
    /// What the positions own on the heap.
    owned: usize,
    /// The bytes that are reserved, ahead of their use.
    claimed: usize,
    reservation: Option<Reservation>,
}

impl<P> Default for Entries<P> {
    fn default() -> Self {
        Self {
            table: HashTable::new(),
            owned: 0,
            claimed: 0,
            reservation: None,
        }
    }
}

pub(crate) struct Table<P> {
    shards: Box<[Shard<P>]>,
    budget: Budget,
    /// The bytes that one shard may take.
    share: AtomicU64,
}

impl<P: Clone + Eq + Hash> Table<P> {
    pub fn new(budget: &Budget) -> Self {
        let shards = (0..SHARDS).map(|_| Shard(Mutex::default())).collect();
        // The rest is for the stacks, and for the old copy of a shard that is growing.
        let share = budget.memory_left() / 8 * 7 / SHARDS as u64;
        Self {
            shards,
            budget: budget.clone(),
            share: share.into(),
        }
    }

    fn lock(&self, shard: usize) -> MutexGuard<'_, Entries<P>> {
        self.shards[shard % SHARDS]
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get(&self, position: &P, hash: u64) -> Known {
        let entries = self.lock((hash >> 40) as usize);
        entries
            .table
            .find(hash, |entry| entry.position == *position)
            .map_or(Known::default(), |entry| entry.known)
    }

    /// Adds to what is known of `position`, which took `expansions` to learn.
    pub fn put(
        &self,
        game: &impl Game<Position = P>,
        position: &P,
        hash: u64,
        known: Known,
        expansions: u32,
    ) {
        let work = (u32::BITS - expansions.leading_zeros()) as u8;
        let mut entries = self.lock((hash >> 40) as usize);
        if let Some(entry) = entries
            .table
            .find_mut(hash, |entry| entry.position == *position)
        {
            entry.known.merge(known);
            entry.work = entry.work.max(work);
            return;
        }
        let position = position.clone();
        let owned = game.heap_bytes(&position);
        if !self.claim(&mut entries, owned) {
            entries.evict(game);
            if !self.claim(&mut entries, owned) {
                return;
            }
        }
        entries.owned += owned;
        entries.table.insert_unique(
            hash,
            Entry {
                position,
                known,
                work,
            },
            |entry| hash_of(&entry.position),
        );
    }

    /// Reserves room for one more entry, if the limit allows it.
    fn claim(&self, entries: &mut Entries<P>, owned: usize) -> bool {
        let mut slots = entries.table.allocation_size();
        if entries.table.len() == entries.table.capacity() {
            slots = (2 * slots).max(4 * size_of::<Entry<P>>() + 32);
        }
        let needed = slots + entries.owned + owned;
        if needed <= entries.claimed {
            return true;
        }
        let wanted = (needed + entries.owned / 8)
            .min(usize::try_from(self.share.load(Relaxed)).unwrap_or(usize::MAX));
        let granted = needed <= wanted
            && match &mut entries.reservation {
                Some(reservation) => reservation.resize(wanted as u64).is_ok(),
                none => self
                    .budget
                    .reserve(wanted as u64)
                    .map(|reservation| *none = Some(reservation))
                    .is_ok(),
            };
        if granted {
            entries.claimed = wanted;
        }
        granted
    }

    /// Gives memory back for a stack that cannot do without it. False if there is none to give.
    pub fn shrink(&self) -> bool {
        let largest = (0..SHARDS)
            .map(|shard| self.lock(shard).claimed)
            .max()
            .unwrap_or(0);
        self.share.store(largest as u64 / 2, Relaxed);
        for mut entries in (0..SHARDS)
            .map(|shard| self.lock(shard))
            .filter(|entries| entries.claimed > largest / 2)
        {
            *entries = Entries::default();
        }
        largest > 0
    }
}

impl<P: Hash> Entries<P> {
    /// Forgets the half of the entries that is cheapest to find again.
    fn evict(&mut self, game: &impl Game<Position = P>) {
        // Draining leaves no tombstones, which would make the table grow.
        let mut kept: Vec<_> = self.table.drain().collect();
        let half = kept.len() / 2;
        if half < kept.len() {
            kept.select_nth_unstable_by_key(half, |entry| std::cmp::Reverse(entry.work));
        }
        kept.truncate(half);
        self.owned = kept
            .iter()
            .map(|entry| game.heap_bytes(&entry.position))
            .sum();
        for entry in kept {
            self.table
                .insert_unique(hash_of(&entry.position), entry, |entry| {
                    hash_of(&entry.position)
                });
        }
    }
}
