//! Distinct strings, numbered in order of appearance.
//!
//! Reading a large graph is mostly waiting for this table's cache misses, so a look-up makes only one.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// A name of up to this many bytes is its own key. A longer one has its hash there, and its text is compared too.
const SHORT: usize = 12;

/// Plain numbers of up to this many digits index an array instead.
const DIGITS: usize = 7;

type Key = [u8; SHORT];

#[derive(Debug)]
pub(super) struct Names {
    text: String,
    ends: Vec<usize>,
    /// For each small number, one more than the number of its name, or 0.
    direct: Vec<u32>,
    /// The same for other names, by linear probing. Its length is a power of two, and it is at most half full.
    slots: Vec<(Key, u32)>,
    hashed: usize,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            text: String::new(),
            ends: Vec::new(),
            direct: Vec::new(),
            slots: vec![Default::default(); 8],
            hashed: 0,
        }
    }
}

/// UTF-8 has no byte 0xfe or 0xff, so short keys differ from each other and from long ones.
#[inline]
fn key(name: &[u8]) -> Key {
    let mut key = [0xfe; SHORT];
    if name.len() <= SHORT {
        key[..name.len()].copy_from_slice(name);
    } else {
        key[..8].copy_from_slice(&FxBuildHasher.hash_one(name).to_le_bytes());
        key[8] = 0xff;
    }
    key
}

#[inline]
fn small_number(name: &[u8]) -> Option<usize> {
    let plain = (1..=DIGITS).contains(&name.len()) && (name[0] != b'0' || name.len() == 1);
    let digit = |number: usize, byte: &u8| match byte {
        b'0'..=b'9' => Some(10 * number + usize::from(byte - b'0')),
        _ => None,
    };
    if plain {
        name.iter().try_fold(0, digit)
    } else {
        None
    }
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The memory in use. Pages of `direct` that no name touches take none.
    pub fn bytes(&self) -> usize {
        let direct = size_of_val(&*self.direct).min(4096 * self.len());
        self.text.len() + size_of_val(&*self.ends) + size_of_val(&*self.slots) + direct
    }

    pub fn get(&self, number: u32) -> &str {
        let start = number
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[number as usize]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|number| self.get(number))
    }

    #[inline]
    fn home(&self, key: &Key) -> usize {
        let mixed = FxBuildHasher
            .hash_one(key)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (64 - self.slots.len().ilog2())) as usize
    }

    /// The first slot from the home of `key` that is empty or `fits`.
    #[inline]
    fn probe(&self, key: &Key, fits: impl Fn(u32) -> bool) -> usize {
        let mut at = self.home(key);
        while self.slots[at].1 != 0 && !(self.slots[at].0 == *key && fits(self.slots[at].1 - 1)) {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        if let Some(index) = small_number(name.as_bytes()) {
            return self.direct.get(index)?.checked_sub(1);
        }
        let at = self.probe(&key(name.as_bytes()), |number| {
            name.len() <= SHORT || self.get(number) == name
        });
        self.slots[at].1.checked_sub(1)
    }

    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn number(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.add(name))
    }

    fn add(&mut self, name: &str) -> u32 {
        self.text += name;
        self.ends.push(self.text.len());
        let count = self.len() as u32;
        if let Some(index) = small_number(name.as_bytes()) {
            if index >= self.direct.len() {
                let mut larger = vec![0; (index + 1).next_power_of_two()];
                larger[..self.direct.len()].copy_from_slice(&self.direct);
                self.direct = larger;
            }
            self.direct[index] = count;
        } else {
            self.hashed += 1;
            if 2 * self.hashed > self.slots.len() {
                let larger = vec![Default::default(); 2 * self.slots.len()];
                let old = std::mem::replace(&mut self.slots, larger);
                old.into_iter()
                    .filter(|slot| slot.1 != 0)
                    .for_each(|slot| self.place(slot));
            }
            self.place((key(name.as_bytes()), count));
        }
        count - 1
    }

    fn place(&mut self, slot: (Key, u32)) {
        let at = self.probe(&slot.0, |_| false);
        self.slots[at] = slot;
    }

    /// Fetches the slots of the words of `text` into the cache all at once, which is far faster than one by one.
    pub fn warm(&self, text: &[u8]) {
        if self.hashed > 1 << 14 {
            let words = text
                .split(|&byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_');
            let homes: Vec<usize> = words
                .filter(|word| !word.is_empty())
                .map(|word| self.home(&key(word)))
                .collect();
            std::hint::black_box(
                homes
                    .into_iter()
                    .fold(0, |any, home| any | self.slots[home].1),
            );
        }
    }
}
