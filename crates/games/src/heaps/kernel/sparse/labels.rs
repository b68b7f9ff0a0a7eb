//! Labels: the values of one class, numbered in order.
//!
//! The lowest bit of the mask follows from a value's other bits, its class and the heap's parity. A label is the value
//! without that bit. Labels keep the order of values within a class, and xor as values do.

use std::sync::OnceLock;

use super::CHUNK;
use crate::heaps::Values;
use crate::heaps::tally::Mask;
use crate::heaps::values::{Cell, with_cells};

/// Stands for a heap that is rare, or does not exist. It is no label, nor is its xor with one.
pub(super) const NONE: u16 = 0x4000;

pub(super) type Chunk = [u16; CHUNK];

/// Converts between values and labels.
pub(super) struct Labelling {
    pub mask: Mask,
    dropped: u32,
    /// How many labels are in use, a multiple of 8.
    pub count: usize,
    /// By label, then by the heap's parity: the common value.
    values: Vec<[u16; 2]>,
}

impl Labelling {
    pub fn new(mask: Mask, largest: u32) -> Self {
        let dropped = mask.bits.trailing_zeros();
        let low = (1 << dropped) - 1;
        let mut labelling = Self {
            mask,
            dropped,
            count: 0,
            values: Vec::new(),
        };
        let labels = (0..=largest).map(|value| labelling.of(value));
        labelling.count = (usize::from(labels.max().unwrap_or(0)) + 1).next_multiple_of(8);
        labelling
            .values
            .extend((0..labelling.count as u32).map(|label| {
                let value = (label & !low) << 1 | label & low;
                [0, 1].map(|parity| {
                    (value | u32::from(mask.is_rare(value, parity)) << dropped) as u16
                })
            }));
        labelling
    }

    /// The label of a value of either class.
    #[inline(always)]
    pub fn of(&self, value: u32) -> u16 {
        let low = (1 << self.dropped) - 1;
        (value >> 1 & !low | value & low) as u16
    }

    /// The common value that has `label` at `heap`.
    #[inline(always)]
    pub fn value(&self, label: u16, heap: usize) -> u16 {
        self.values[usize::from(label)][heap % 2]
    }

    /// The rare values below that common value are those with a label below this.
    #[inline(always)]
    pub fn rare_below(&self, label: u16, heap: usize) -> usize {
        (usize::from(self.value(label, heap)) + (1 << self.dropped)) >> (self.dropped + 1)
            << self.dropped
    }

    /// The labels of the common heaps from `first` on. Other places get [`NONE`].
    #[inline(always)]
    pub fn read(&self, values: &Values, first: isize, labels: &mut [u16]) {
        let missing = ((1 - first).max(0) as usize).min(labels.len());
        let (before, labels) = labels.split_at_mut(missing);
        before.fill(NONE);
        let first = first.max(1) as usize;
        with_cells!(&values.cells, cells => {
            for (heap, label) in (first..).zip(labels) {
                let value = cells[heap].wide();
                *label = if self.mask.is_rare(value, heap) { NONE } else { self.of(value) };
            }
        });
    }
}

/// The labels so far, in chunks: those of the table, and then those guessed since.
pub(super) struct Stream<'a> {
    pub labelling: &'a Labelling,
    pub values: &'a Values,
    /// The number of the chunk that follows the table.
    pub first: usize,
    pub guessed: Vec<OnceLock<Chunk>>,
}

impl Stream<'_> {
    /// The first heap of a chunk.
    #[inline(always)]
    pub fn heap(&self, chunk: usize) -> isize {
        self.values.len() as isize + (chunk as isize - self.first as isize) * CHUNK as isize
    }

    /// A chunk of the table, or one that has been guessed.
    #[inline(always)]
    pub fn chunk(&self, chunk: usize) -> Chunk {
        let Some(index) = chunk.checked_sub(self.first) else {
            let mut labels = [NONE; CHUNK];
            self.labelling
                .read(self.values, self.heap(chunk), &mut labels);
            return labels;
        };
        *self.guessed[index]
            .get()
            .expect("a chunk is read only after it is announced")
    }
}

/// Rows of data about the latest chunks, with `N` items a chunk in each row.
pub(super) struct Window<T, const N: usize> {
    items: Vec<T>,
    /// How many chunks must stay, and how many there is room for.
    keep: usize,
    room: usize,
    /// The first chunk held, and the one after the last.
    base: usize,
    next: usize,
}

impl<T: Copy + Default, const N: usize> Window<T, N> {
    pub fn new(rows: usize, keep: usize) -> Self {
        let room = Self::room(keep);
        Self {
            items: vec![T::default(); rows * room * N],
            keep,
            room,
            base: 0,
            next: 0,
        }
    }

    /// Odd, so that the rows spread over the sets of the cache.
    fn room(keep: usize) -> usize {
        (keep + (keep / 2).max(32)) | 1
    }

    pub fn bytes(rows: usize, keep: usize) -> u64 {
        (rows * Self::room(keep) * N * size_of::<T>()) as u64
    }

    /// The length of a row.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.room * N
    }

    /// All the rows, end to end.
    #[inline(always)]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a chunk starts in each row.
    #[inline(always)]
    pub fn place(&self, chunk: usize) -> usize {
        (chunk - self.base) * N
    }

    /// Takes in the chunks before `end`. For each, `write` gets the rows from the chunk's zeroed place in the first.
    #[inline(always)]
    pub fn advance(
        &mut self,
        stream: &Stream,
        end: usize,
        mut write: impl FnMut(&mut [T], &Chunk),
    ) {
        if self.next + self.keep < end {
            (self.base, self.next) = (end - self.keep, end - self.keep);
            self.items.fill(T::default());
        }
        while self.next < end {
            // One chunk of room stays free, for reads that run a little over.
            if self.next - self.base + 1 == self.room {
                let kept = self.place(self.next - self.keep)..self.place(self.next);
                for row in self.items.chunks_exact_mut(self.room * N) {
                    row.copy_within(kept.clone(), 0);
                    row[kept.len()..].fill(T::default());
                }
                self.base = self.next - self.keep;
            }
            let place = self.place(self.next);
            write(&mut self.items[place..], &stream.chunk(self.next));
            self.next += 1;
        }
    }
}
