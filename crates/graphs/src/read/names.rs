//! Distinct strings, numbered in order of appearance.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Up to this many bytes, a name is its own key, and looking it up reads no text.
const SHORT: usize = 7;

#[derive(Debug, Default)]
pub(super) struct Names {
    text: String,
    ends: Vec<usize>,
    table: HashTable<(u64, u32)>,
}

fn key(name: &str) -> u64 {
    if name.len() > SHORT {
        return FxBuildHasher.hash_one(name) | 1 << 63;
    }
    name.bytes().fold(1, |key, byte| key << 8 | u64::from(byte))
}

fn hash(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.ends) + self.table.allocation_size()
    }

    pub fn get(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[number as usize]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|number| self.get(number))
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        let key = key(name);
        let same = |&(other, number): &(u64, u32)| other == key && (name.len() <= SHORT || self.get(number) == name);
        self.table.find(hash(key), same).map(|&(_, number)| number)
    }

    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn number(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let entry = (key(name), self.len() as u32);
            self.text += name;
            self.ends.push(self.text.len());
            self.table.insert_unique(hash(entry.0), entry, |&(key, _)| hash(key));
            entry.1
        })
    }
}
