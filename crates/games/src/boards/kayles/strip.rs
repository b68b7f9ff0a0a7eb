//! Paths, on which both games are Dawson's Kayles: the octal game 0.07.

use std::sync::LazyLock;

use grundy_base::Budget;

use crate::heaps::{Code, Sequence, sequence};

/// Its period is proved within a few hundred heaps.
static DAWSON: LazyLock<Sequence> = LazyLock::new(|| {
    let code = Code::parse("0.07").expect("this is a code");
    sequence(&code, u64::MAX, &Budget::unlimited())
});

/// The value of a row of `pins`, from which a move takes two that stand together.
pub(super) fn dawson(pins: usize) -> u32 {
    DAWSON
        .value(pins as u64)
        .expect("the period gives every value") as u32
}
