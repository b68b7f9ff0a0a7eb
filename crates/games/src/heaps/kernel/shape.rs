//! What the dense and the sparse kernel both work from.

use super::Isa;
use crate::heaps::tally::Mask;

/// One way to split a heap in two.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub take: usize,
    pub unequal: bool,
}

impl Split {
    /// The counters left of `heap`, and the most that the smaller part may have.
    #[inline(always)]
    pub fn of(self, heap: usize) -> (usize, usize) {
        let total = heap.saturating_sub(self.take);
        (total, total.saturating_sub(self.unequal.into()) / 2)
    }
}

/// The code, by kind of move, and what is known of its sparse space.
pub(super) struct Shape {
    /// The heaps that may be emptied, ascending.
    pub empties: Vec<usize>,
    /// The amounts that may be taken so as to leave one heap.
    pub takes: Vec<usize>,
    pub splits: Vec<Split>,
    pub last_place: usize,
    pub mask: Mask,
    /// The non-empty rare heaps, ascending.
    pub rare: Vec<usize>,
    /// A power of two above every value so far.
    pub span: usize,
    /// Set once the middle of the table is cut out: how many values at either end are still whole.
    pub ends: Option<usize>,
    pub isa: Isa,
}
