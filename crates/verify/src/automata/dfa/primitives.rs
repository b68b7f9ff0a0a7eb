//! The automata of the basic relations. Those of fixed arity read the tracks 0, 1, 2.

use std::cmp::Ordering;
use std::hash::Hash;

use grundy_base::Result;
use num_bigint::BigInt;

use super::{Dfa, DfaFactory, Track};

impl DfaFactory {
    pub fn truth(&self, value: bool) -> Result<Dfa> {
        self.explore(&[], (), |_, _| (), |_| value)
    }

    pub fn constant(&self, track: Track, value: &BigInt) -> Result<Dfa> {
        let digits = self.numeration.digits(value);
        let next = |read: &Option<usize>, digit| match (*read)? {
            0 if digit == 0 => Some(0),
            read if digits.get(read) == Some(&(digit as usize)) => Some(read + 1),
            _ => None,
        };
        self.explore(&[(track, 1)], Some(0), next, |read| {
            *read == Some(digits.len())
        })
    }

    /// The tuples whose weighted sum equals `bound`, or with `or_less` is at most that.
    pub fn linear(&self, weights: &[(Track, i64)], bound: i64, or_less: bool) -> Result<Dfa> {
        let gain: i64 = weights.iter().map(|&(_, weight)| weight.max(0)).sum();
        let loss: i64 = weights.iter().map(|&(_, weight)| weight.min(0)).sum();
        // With U the last place read, the prefix is worth between U times `low` and U times `high`, and each track
        // has less than U to come. So a prefix that outweighs all the other sign's weights can only move away from 0.
        let next = |state: &Result<(i64, i64), Ordering>, sum| {
            let (value, shifted) = self.numeration.push((*state)?, sum);
            let (low, high) = (value + shifted.min(0), value + shifted.max(0));
            if low >= -loss && low > bound {
                Err(Ordering::Greater)
            } else if high <= -gain && high < bound {
                Err(Ordering::Less)
            } else {
                Ok((value, shifted))
            }
        };
        let accepts = |state: &Result<(i64, i64), Ordering>| {
            let order = state.map_or_else(|order| order, |(value, _)| value.cmp(&bound));
            order.is_eq() || (or_less && order.is_lt())
        };
        self.explore(weights, Ok((0, 0)), next, accepts)
    }

    /// The tuples whose weighted sum leaves `residue`.
    pub fn congruence(&self, weights: &[(Track, i64)], residue: i64, modulus: i64) -> Result<Dfa> {
        let next = |state: &(i64, i64), sum| {
            let (value, shifted) = self.numeration.push(*state, sum);
            (value.rem_euclid(modulus), shifted)
        };
        self.explore(weights, (0, 0), next, |state| state.0 == residue)
    }

    /// The numbers below `end` that pass `test`.
    pub fn finite(&self, end: usize, test: impl Fn(usize) -> bool) -> Result<Dfa> {
        let next = |state: &Option<(i64, i64)>, digit| {
            Some(self.numeration.push((*state)?, digit))
                .filter(|&(value, _)| (value as usize) < end)
        };
        self.explore(&[(0, 1)], Some((0, 0)), next, |state| {
            state.is_some_and(|(value, _)| end > 0 && test(value as usize))
        })
    }

    /// An automaton that sees the digits of a letter one by one, and rejects where `next` gives nothing.
    pub fn digitwise<const N: usize, S: Clone + Eq + Hash>(
        &self,
        start: S,
        next: impl Fn(&S, [usize; N]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Dfa> {
        let radix = self.numeration.radix();
        let weights: Vec<(Track, i64)> = (0..N as u32)
            .map(|track| (track, radix.pow(track) as i64))
            .collect();
        let digits = |letter: i64| {
            std::array::from_fn(|track| letter as usize / radix.pow(track as u32) % radix)
        };
        let next = |state: &Option<S>, letter| next(state.as_ref()?, digits(letter));
        self.explore(&weights, Some(start), next, |state| {
            state.as_ref().is_some_and(&accepts)
        })
    }

    /// Track 1 is the highest place at which track 0 has a digit, or 0 for 0.
    pub fn highest_place(&self) -> Result<Dfa> {
        let next = |&begun: &bool, [x, y]: [usize; 2]| match (begun, x, y) {
            (false, 0, 0) => Some(false),
            (false, 1.., 1) | (true, _, 0) => Some(true),
            _ => None,
        };
        self.digitwise(false, next, |_| true)
    }

    /// Track 1 is the lowest place at which track 0 has a digit, or 0 for 0.
    pub fn lowest_place(&self) -> Result<Dfa> {
        let next = |&(begun, marked): &(bool, bool), [x, y]: [usize; 2]| match (marked, x, y) {
            (false, _, 0) => Some((begun || x > 0, false)),
            (false, 1.., 1) | (true, 0, 0) => Some((true, true)),
            _ => None,
        };
        self.digitwise((false, false), next, |(begun, marked)| begun == marked)
    }

    /// Track 1 has the digits of track 0, and then a 0.
    pub fn shift(&self) -> Result<Dfa> {
        self.digitwise(
            0,
            |&owed, [x, y]| if x == owed { Some(y) } else { None },
            |&owed| owed == 0,
        )
    }

    /// The numbers that end in an odd number of zeros, 0 aside.
    pub fn odd_zeros(&self) -> Result<Dfa> {
        let next = |odd: &Option<bool>, [x]: [usize; 1]| {
            Some(if x > 0 {
                Some(false)
            } else {
                odd.map(|odd| !odd)
            })
        };
        self.digitwise(None, next, |odd| *odd == Some(true))
    }
}
