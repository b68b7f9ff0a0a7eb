//! Conway's genus: the misère values of a position beside 0, 1, 2, ... nim heaps of two.

use std::fmt;

use grundy_base::{Budget, Result};

use crate::misere::bits::Mex;
use crate::misere::interner::Interner;
use crate::misere::tame::Kind;

/// A genus symbol. It prints as `3` for a nim heap, `2^2` for another tame position, and else in full: `4^146`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Genus {
    /// The normal-play value.
    pub value: u32,
    /// Item k is the misère value beside k nim heaps of two. The last two repeat for ever.
    pub exponents: Vec<u32>,
    /// How much more is known of the position.
    pub class: Class,
}

/// How closely a position is known to resemble Nim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// It equals a nim heap.
    NimHeap,
    /// It plays like a sum of nim heaps, since any wild option can be answered.
    Tame,
    /// Neither is known.
    Other,
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = match self.class {
            Class::NimHeap => return write!(f, "{}", self.value),
            Class::Tame => &self.exponents[..1],
            Class::Other => &self.exponents[..],
        };
        let numbers: Vec<String> = shown.iter().map(u32::to_string).collect();
        if shown.iter().all(|&exponent| exponent < 10) {
            write!(f, "{}^{}", self.value, numbers.concat())
        } else {
            write!(f, "{}^({})", self.value, numbers.join(","))
        }
    }
}

/// The exponents of a tame position.
pub(crate) fn tame_exponents(kind: Kind) -> Option<Vec<u32>> {
    let (first, value) = (kind.misere_value()?, kind.value);
    Some(if kind.is_firm() {
        vec![value, value ^ 2]
    } else {
        vec![first, value ^ 2, value]
    })
}

/// Item `index` of a list whose last two items repeat.
pub(crate) fn exponent(exponents: &[u32], index: usize) -> u32 {
    let start = exponents.len() - 2;
    exponents[if index < start {
        index
    } else {
        start + (index - start) % 2
    }]
}

/// Drops the items that the repetition of the last two implies.
pub(crate) fn trim(exponents: &mut Vec<u32>) {
    while matches!(exponents[..], [.., a, _, b] if a == b) {
        exponents.pop();
    }
}

/// Nim heaps of one and two, which act on a genus directly. A heap of three is one of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SmallHeaps {
    pub one: bool,
    pub twos: u32,
}

impl SmallHeaps {
    pub fn plus(self, other: Self) -> Self {
        Self {
            one: self.one ^ other.one,
            twos: self.twos.saturating_add(other.twos),
        }
    }

    /// The exponent `index` of a position once these heaps are added.
    pub fn exponent(self, exponents: &[u32], index: usize) -> u32 {
        exponent(exponents, index + self.twos as usize) ^ u32::from(self.one)
    }
}

/// Numbered lists of exponents.
pub(crate) struct Genera {
    lists: Interner,
    mex: Mex,
}

impl Genera {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self {
            lists: Interner::new(0, budget)?,
            mex: Mex::default(),
        })
    }

    pub fn get(&self, id: u32) -> &[u32] {
        self.lists.get(id)
    }

    pub fn intern(&mut self, exponents: &[u32]) -> Result<u32> {
        self.lists.intern(exponents)
    }

    /// The exponents of a position with these options, of which there is at least one.
    pub fn of_options(&mut self, options: &[(u32, SmallHeaps)]) -> Result<u32> {
        let settled = options
            .iter()
            .map(|&(id, _)| self.get(id).len())
            .max()
            .unwrap_or(0);
        let mut exponents: Vec<u32> = Vec::new();
        while exponents.len() < settled || !matches!(exponents[..], [.., a, _, b] if a == b) {
            let in_position = options
                .iter()
                .map(|&(id, small)| small.exponent(self.lists.get(id), exponents.len()));
            let in_heap_of_two = exponents
                .last()
                .into_iter()
                .flat_map(|&fewer| [fewer, fewer ^ 1]);
            exponents.push(self.mex.of(in_position.chain(in_heap_of_two)));
        }
        trim(&mut exponents);
        self.intern(&exponents)
    }
}
