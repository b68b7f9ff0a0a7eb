//! Numbers for lists of numbers, stored end to end.

use std::hash::BuildHasher;

use grundy_base::{Budget, Error, Reservation, Result, msg};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub(crate) struct Interner {
    items: Vec<u32>,
    /// List i is `items[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    ids: HashTable<u32>,
    /// What the owner stores for each list, which is claimed along with it.
    bytes_beside: usize,
    memory: Reservation,
}

impl Interner {
    pub fn new(bytes_beside: usize, budget: &Budget) -> Result<Self> {
        Ok(Self {
            items: Vec::new(),
            bounds: vec![0],
            ids: HashTable::new(),
            bytes_beside,
            memory: budget.reserve(0)?,
        })
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[u32] {
        &self.items[self.bounds[id as usize]..self.bounds[id as usize + 1]]
    }

    #[inline]
    pub fn find(&self, list: &[u32]) -> Option<u32> {
        self.ids
            .find(FxBuildHasher.hash_one(list), |&id| self.get(id) == list)
            .copied()
    }

    /// The number of a list. New lists are numbered in order from 0.
    pub fn intern(&mut self, list: &[u32]) -> Result<u32> {
        if let Some(id) = self.find(list) {
            return Ok(id);
        }
        let id = u32::try_from(self.len())
            .map_err(|_| Error::unreached(msg!("there are too many positions")))?;
        // Half as much again leaves room for tables that are being moved as they grow.
        let bytes =
            4 * (self.items.len() + list.len()) + (16 + self.bytes_beside) * self.bounds.len();
        self.memory.resize((bytes + bytes / 2) as u64)?;
        self.items.extend_from_slice(list);
        self.bounds.push(self.items.len());
        let Self {
            items, bounds, ids, ..
        } = self;
        let hash = |&id: &u32| {
            FxBuildHasher.hash_one(&items[bounds[id as usize]..bounds[id as usize + 1]])
        };
        ids.insert_unique(hash(&id), id, hash);
        Ok(id)
    }
}
