//! Periods of take-and-break games. The theorems and their proofs are in docs/heaps.md.

#![allow(missing_docs, reason = "only the prover sees these")]

mod code;
mod values;

use std::collections::BTreeSet;

use grundy_base::{Budget, Error, Result, msg};

use crate::Period;
use crate::game::Property;
pub use values::Values;

/// A theorem by which a pattern in the first values goes on for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// For a finite code, without a saltus.
    GuySmith,
    /// For a code with repeating digits, whose moves leave at most one heap.
    RepeatedState,
    /// For a saltus that is a power of two.
    Saltus,
}

/// A period as the theorems state it.
struct Pattern {
    /// At least 1, as the theorems ask.
    start: usize,
    /// Where the pattern is claimed to begin.
    preperiod: usize,
    period: usize,
    saltus: u64,
}

impl Pattern {
    /// Whether the pattern holds among the first `heaps` values.
    fn holds(&self, values: &mut Values, heaps: usize) -> Result<bool> {
        // Going by steps finds a false pattern before much is computed.
        let mut checked = self.preperiod + self.period;
        while checked < heaps {
            let end = heaps.min(checked + checked / 8 + 64);
            let g = values.first(end)?;
            if (checked..end)
                .any(|n| u64::from(g[n]) != u64::from(g[n - self.period]) + self.saltus)
            {
                return Ok(false);
            }
            checked = end;
        }
        Ok(true)
    }

    /// How many heaps the theorem of Guy and Smith reads, if it proves the pattern. The next two do likewise.
    fn guy_smith(&self, values: &mut Values) -> Result<Option<usize>> {
        let code = values.code();
        let heaps = code.most_heaps().max(1) * (self.start + self.period) + code.last_place();
        if code.repeating.is_empty() && self.saltus == 0 && self.holds(values, heaps)? {
            return Ok(Some(heaps));
        }
        Ok(None)
    }

    fn repeated_state(&self, values: &mut Values) -> Result<Option<usize>> {
        let code = values.code().clone();
        if code.most_heaps() > 1 {
            return Ok(None);
        }
        let t = code.last_place();
        let cycle = code.repeating.len();
        // The theorem needs a period that the cycle of the digits divides.
        let times =
            (1..=cycle.min(1 << 16)).find(|times| (times * self.period).is_multiple_of(cycle));
        let Some(times) = times else {
            return Ok(None);
        };
        let (p, s) = (times * self.period, times as u64 * self.saltus);
        // The values of the heaps below n - t to which a heap that is j modulo the cycle may move.
        let far = |g: &[u32], n: usize, j: usize| -> BTreeSet<u64> {
            let allowed = |i: usize| {
                code.repeating[(j + cycle - i % cycle) % cycle] & (if i == 0 { 1 } else { 2 }) != 0
            };
            (0..n - t)
                .filter(|&i| allowed(i))
                .map(|i| g[i].into())
                .collect()
        };
        // Any N will do for the theorem, and the sets of far values may take a while to settle.
        for n in (0..6).map(|doublings| (self.start + t + p) << doublings) {
            // The theorem gives the multiple p of the period. One whole run of p more heaps gives the period itself.
            if !self.holds(values, n + 2 * p)? {
                break;
            }
            let g = values.first(n + p)?;
            // A(N + p, j) is 0, ..., s - 1 and then A(N, j) raised by s.
            if (0..cycle).all(|j| {
                (0..s)
                    .chain(far(g, n, j).into_iter().map(|value| value + s))
                    .eq(far(g, n + p, j))
            }) {
                return Ok(Some(n + 2 * p));
            }
        }
        Ok(None)
    }

    fn saltus(&self, values: &mut Values) -> Result<Option<usize>> {
        let code = values.code().clone();
        if !self.saltus.is_power_of_two() || code.most_heaps() > 3 {
            return Ok(None);
        }
        let (t, s) = (code.last_place(), self.saltus as usize);
        let largest = values
            .first(self.start + self.period)?
            .iter()
            .copied()
            .max()
            .unwrap_or(0) as usize;
        // K is the least power of two that is at least s, exceeds the first values, and has p K / s >= t + 2.
        let mut k = s.max((largest + 1).next_power_of_two());
        while self.period * (k / s) < t + 2 {
            k *= 2;
        }
        let heaps = (self.period * (k / s))
            .saturating_mul(16)
            .saturating_add(self.start + self.period);
        if !self.holds(values, heaps)? {
            return Ok(None);
        }
        let g = values.first(heaps)?;
        // Each value that occurs, with the parity of its heap.
        let found: BTreeSet<(usize, usize)> = (1..heaps)
            .map(|heap| (g[heap] as usize, heap % 2))
            .collect();
        let three_way: BTreeSet<usize> = (0..=t)
            .filter(|&place| code.digit(place) & 8 != 0)
            .map(|place| place % 2)
            .collect();
        // A move may leave a heap of any small value beside two equal heaps, which cancel, from a heap of either parity.
        let twins = (0..2 * k).all(|x| {
            (0..2).all(|parity| {
                three_way
                    .iter()
                    .any(|place| found.contains(&(x, parity ^ place)))
            })
        });
        let each_allows = |bit: u8| {
            !code.repeating.is_empty() && code.repeating.iter().all(|digit| digit & bit != 0)
        };
        let occurs =
            |x| found.contains(&(x, 0)) || found.contains(&(x, 1)) || (x == 0 && each_allows(1));
        // Or a long move may leave that heap alone.
        let long_takes = each_allows(2) && (0..2 * k).all(occurs);
        if twins || long_takes {
            return Ok(Some(heaps));
        }
        Ok(None)
    }
}

/// The theorem that proves a period of the code that `values` is for, and how many heaps it reads.
pub fn theorem_for(
    preperiod: u64,
    period: u64,
    saltus: u64,
    values: &mut Values,
) -> Result<Option<(Theorem, usize)>> {
    // Within these bounds the theorems' sums and products fit in 64 bits.
    if period == 0 || preperiod.max(period) >= 1 << 40 || saltus >= 1 << 30 {
        return Err(Error::unreached(msg!(
            "the period, the preperiod or the saltus is out of range"
        )));
    }
    let pattern = Pattern {
        start: preperiod.max(1) as usize,
        preperiod: preperiod as usize,
        period: period as usize,
        saltus,
    };
    if let Some(heaps) = pattern.guy_smith(values)? {
        return Ok(Some((Theorem::GuySmith, heaps)));
    }
    if let Some(heaps) = pattern.repeated_state(values)? {
        return Ok(Some((Theorem::RepeatedState, heaps)));
    }
    Ok(pattern
        .saltus(values)?
        .map(|heaps| (Theorem::Saltus, heaps)))
}

/// The values of the code, if a theorem proves the period.
pub fn property(found: &Period, budget: &Budget) -> Result<Option<Property>> {
    let mut values = Values::new(&found.code, budget)?;
    if theorem_for(found.preperiod, found.period, found.saltus, &mut values)?.is_none() {
        return Ok(None);
    }
    let first = values
        .first((found.preperiod + found.period) as usize)?
        .iter()
        .map(|&value| value.into())
        .collect();
    Ok(Some(Property::Periodic {
        values: first,
        period: found.period as usize,
        saltus: found.saltus,
    }))
}
