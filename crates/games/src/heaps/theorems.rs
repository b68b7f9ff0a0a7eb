//! The hypotheses of the periodicity theorems. `docs/heaps.md` states and proves them, with the same letters.

use std::collections::HashSet;

use grundy_base::{Budget, Message, Result, msg};
use serde::Serialize;

use crate::heaps::{Code, Period, Values};

/// The theorem by which a period is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theorem {
    /// Guy and Smith's, for a finite code. Without splits it is the repeated window of a subtraction game.
    GuySmith,
    /// For a code with digits that repeat and no splits, such as an all-but set.
    RepeatedState,
    /// A form of Austin's, for a saltus that is a power of two.
    Saltus,
}

impl Theorem {
    pub(super) fn explanation(self, code: &Code) -> Message {
        match self {
            Self::GuySmith if code.most_heaps() <= Some(1) => {
                msg!(
                    "a window as long as the longest move has repeated, so all later values repeat"
                )
            }
            Self::GuySmith => msg!(
                "the period has lasted long enough for the Guy-Smith theorem to extend it for ever"
            ),
            Self::RepeatedState => {
                msg!(
                    "the latest values and the set of earlier ones have repeated together, so all later values repeat"
                )
            }
            Self::Saltus => msg!(
                "the pattern meets the hypotheses of the saltus theorem, which extends it for ever"
            ),
        }
    }
}

/// What the theorems say of a pattern.
pub(super) enum Verdict {
    Proved(Theorem),
    /// One may apply once there are this many values.
    Needs(u64),
    /// None will ever apply, for this reason.
    Outside(Message),
}

/// Why no theorem applies to any pattern of `code`, if none does.
pub(super) fn obstacle(code: &Code) -> Option<Message> {
    match code.most_heaps() {
        _ if code.is_restricted() => Some(msg!(
            "no periodicity theorem covers splits with a restriction on their parts"
        )),
        None => Some(msg!(
            "no periodicity theorem covers splits into any number of parts"
        )),
        Some(4..) if !code.is_finite() => Some(msg!(
            "no periodicity theorem covers a code that both repeats and splits a heap into more than three"
        )),
        Some(_) => None,
    }
}

/// Judges a pattern that holds from its preperiod to the end of `values`.
pub(super) fn judge(
    code: &Code,
    values: &Values,
    pattern: Period,
    budget: &Budget,
) -> Result<Verdict> {
    if let Some(reason) = obstacle(code) {
        return Ok(Verdict::Outside(reason));
    }
    let m = u64::from(code.most_heaps().unwrap_or(0).max(1));
    // From heap 0 the theorems are false: taking a period from a part could empty it.
    let (
        n0,
        Period {
            period: p,
            saltus: s,
            ..
        },
    ) = (pattern.preperiod.max(1), pattern);
    let test = Test {
        code,
        values,
        n0,
        p,
        s,
        t: code.last_place(),
        len: values.len() as u64,
    };
    Ok(match (code.is_finite(), s) {
        (true, 0) => test.guy_smith(m),
        (false, _) if m == 1 => test.repeated_state(budget)?,
        (false, 0) => Verdict::Outside(msg!(
            "for a code that both repeats and splits, a theorem covers only a saltus"
        )),
        _ if m > 3 => Verdict::Outside(msg!(
            "the saltus theorem covers splits into three parts at most"
        )),
        _ if !s.is_power_of_two() => Verdict::Outside(msg!(
            "the saltus theorem needs a saltus that is a power of two"
        )),
        _ => test.saltus(budget)?,
    })
}

struct Test<'a> {
    code: &'a Code,
    values: &'a Values,
    n0: u64,
    p: u64,
    s: u64,
    t: u64,
    len: u64,
}

impl Test<'_> {
    fn value(&self, heap: u64) -> u64 {
        self.values.at(heap as usize).into()
    }

    fn guy_smith(&self, m: u64) -> Verdict {
        let needed = m * (self.n0 + self.p) + self.t;
        if self.len >= needed {
            Verdict::Proved(Theorem::GuySmith)
        } else {
            Verdict::Needs(needed)
        }
    }

    fn repeated_state(&self, budget: &Budget) -> Result<Verdict> {
        let tail = self.code.tail();
        let c = tail.len() as u64;
        let multiple = (1..c)
            .find(|multiple| (multiple * self.p).is_multiple_of(c))
            .unwrap_or(c);
        let (p, s) = (multiple * self.p, multiple * self.s);
        if self.len < self.n0 + self.t + p {
            return Ok(Verdict::Needs(self.n0 + self.t + p));
        }
        let size = (self.values.iter().max().map_or(0, u64::from) + s + 1) as usize;
        let _memory = budget.reserve(2 * size as u64)?;
        // N - t in the theorem, for the latest N that the table allows.
        let end = self.len - p - self.t;
        for j in 0..c {
            budget.check()?;
            let reached = |end: u64, rise: u64| {
                let mut set = vec![false; size];
                set[..rise as usize].fill(true);
                let heaps =
                    (0..end).filter(|&i| tail[((j + c - i % c) % c) as usize].allows(i.min(1)));
                for i in heaps {
                    set[(self.value(i) + rise) as usize] = true;
                }
                set
            };
            if reached(end, s) != reached(end + p, 0) {
                return Ok(Verdict::Needs(2 * self.len));
            }
        }
        Ok(Verdict::Proved(Theorem::RepeatedState))
    }

    fn saltus(&self, budget: &Budget) -> Result<Verdict> {
        let (n0, p, s) = (self.n0, self.p, self.s);
        let largest = (0..self.len.min(n0 + p))
            .map(|heap| self.value(heap))
            .max()
            .unwrap_or(0);
        let k = (largest + 1)
            .max(s * (self.t + 2).div_ceil(p))
            .next_power_of_two();
        let n = (16 * p).saturating_mul(k / s).saturating_add(n0 + p);
        if self.len < n {
            return Ok(Verdict::Needs(n));
        }
        let _memory = budget.reserve(128 * k)?;
        // Each value below 2K with the parities of its heaps; and the same for three-way splits with their places.
        let low = (1..n)
            .map(|heap| (self.value(heap), heap % 2))
            .filter(|&(value, _)| value < 2 * k);
        let occurs: HashSet<_> = low.collect();
        let head = self.code.digits().take_while(|&(place, _)| place <= self.t);
        let places: HashSet<_> = head
            .filter(|(_, digit)| digit.allows(3))
            .map(|(place, _)| place % 2)
            .collect();
        let twins = (0..2 * k)
            .all(|x| (0..2).all(|e| places.iter().any(|place| occurs.contains(&(x, e ^ place)))));
        let tail_allows = |count| {
            !self.code.is_finite() && self.code.tail().iter().all(|digit| digit.allows(count))
        };
        let mut values = u64::from(tail_allows(0))..2 * k;
        let long_takes =
            tail_allows(1) && values.all(|x| occurs.contains(&(x, 0)) || occurs.contains(&(x, 1)));
        Ok(if twins || long_takes {
            Verdict::Proved(Theorem::Saltus)
        } else {
            Verdict::Outside(msg!(
                "the saltus theorem needs every small value to occur within reach of a long move"
            ))
        })
    }
}
