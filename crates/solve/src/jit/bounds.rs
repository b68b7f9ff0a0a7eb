//! Bounds on the words of compiled code, which let it drop overflow checks, sign fix-ups and bounds checks.
//!
//! The bounds of a word lie within [`WORD`] and are never empty, so their ends can be computed with.

use grundy_lang::interval::Interval;
use grundy_lang::{Builtin, Kind};

pub(super) const WORD: Interval = between(i64::MIN, i64::MAX);
pub(super) const NATURAL: Interval = between(0, i64::MAX);
pub(super) const POSITIVE: Interval = between(1, i64::MAX);
/// No list is longer, and division is quicker within these bounds.
pub(super) const HALF_WORD: Interval = between(0, u32::MAX as i64);

pub(super) const fn between(lo: i64, hi: i64) -> Interval {
    Interval {
        lo: lo as i128,
        hi: hi as i128,
    }
}

/// What is left of `bounds` once a check has ruled out everything beyond `wanted`.
/// If that is nothing, the code that follows never runs, and any bounds will do.
pub(super) fn clipped(bounds: Interval, wanted: Interval) -> Interval {
    let left = bounds.meet(wanted);
    if left.is_empty() {
        Interval::point(0.clamp(wanted.lo, wanted.hi))
    } else {
        left
    }
}

/// Bounds on every integer in the result of a call that did not give up.
pub(super) fn of_call(builtin: Builtin, arguments: &[Interval]) -> Interval {
    clipped(Interval::of_call(builtin, arguments, HALF_WORD.hi), WORD)
}

/// Bounds on every integer in a field.
pub(super) fn of_field(kind: Kind) -> Interval {
    match kind {
        Kind::Natural | Kind::List | Kind::Heaps | Kind::Bag | Kind::Set | Kind::String => NATURAL,
    }
}
