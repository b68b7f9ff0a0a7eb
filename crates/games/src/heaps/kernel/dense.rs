//! The dense kernel: one heap at a time, with no need of a sparse space.
//!
//! A sample of the splits marks many option values. The others are found by a filter over all splits or, where rare
//! heaps are few, by marking their splits and scanning for each rare value that is left.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use grundy_base::{Budget, Instant, Result};

use super::filter::{self, Filter, Seen};
use super::isa::{Isa, load};
use super::scan::has_split;
use super::shape::Shape;
use crate::heaps::Values;
use crate::heaps::values::{Cell, with_cells};

/// Below this heap, one is too little work to hand to a thread.
const LEAST_SHARED: usize = 8192;
/// Each further thread adds to the splits that wait for another's result.
const MOST_THREADS: usize = 32;
/// A value that no thread has found yet.
const PENDING: u32 = u32::MAX;

/// The splits that are marked one by one before the filter takes over: the first so many, and some runs of others.
const SAMPLE: usize = 128;
const RUNS: usize = 32;
const RUN: usize = 32;
/// The filter first seeks only values about as large as this many of the latest.
const LATEST: usize = 8;

/// Values that are marked together.
const MARKS: usize = 16;

/// Extends `values` up to `end`, or to the first value that needs another bit.
pub(super) fn extend(
    shape: &Shape,
    values: &mut Values,
    end: usize,
    budget: &Budget,
) -> Result<()> {
    let start = values.len();
    values.reserve(end - start)?;
    let solver_bytes = (3 * end + 8 * shape.rare.len()) as u64;
    let _memory = budget.reserve(solver_bytes)?;
    let helpers = (budget.threads() - 1)
        .min(start / LEAST_SHARED)
        .min(MOST_THREADS - 1);
    // Each helper has a copy of the table. Without the memory for it, there are none.
    let copies = budget.reserve(helpers as u64 * (solver_bytes + (end * values.width()) as u64));
    let helpers = if copies.is_ok() { helpers } else { 0 };
    let found = (start..end).map(|_| AtomicU32::new(PENDING)).collect();
    let shared = Shared {
        start,
        found,
        next: AtomicUsize::new(start),
        end: AtomicUsize::new(end),
    };
    with_cells!(&mut values.cells, cells => std::thread::scope(|scope| {
        for _ in 0..helpers {
            let (mut copy, shared) = (Vec::with_capacity(end), &shared);
            copy.extend_from_slice(cells);
            // A thread that cannot be started is not missed: the others take its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || shared.work(shape, &mut copy));
        }
        shared.work(shape, cells);
    }));
    // The table lacks the values that this thread had not yet taken in.
    let rest = values.len() - start..shared.end.into_inner() - start;
    shared.found[rest]
        .iter()
        .try_for_each(|value| values.push(value.load(Relaxed)))
}

/// Where threads claim heaps and post their values. Any thread would post the same value for a heap.
struct Shared {
    start: usize,
    found: Vec<AtomicU32>,
    next: AtomicUsize,
    end: AtomicUsize,
}

impl Shared {
    /// Claims heaps until none is left. The heaps just before a claimed one may still be with other threads, but few of
    /// its options need them: so it begins without those, and resumes when they are posted.
    fn work<T: Cell>(&self, shape: &Shape, known: &mut Vec<T>) {
        let (mut solver, mut spare) = (
            Solver::new(shape, known, self.start + self.found.len()),
            None,
        );
        loop {
            let heap = self.next.fetch_add(1, Relaxed);
            if heap >= self.end.load(Relaxed) {
                return;
            }
            while known.len() < heap && self.take_in(known, &mut solver) {}
            let before = known.len();
            if before == heap {
                self.post(shape, heap, solver.begin(known, heap));
                continue;
            }
            let started = Instant::now();
            let value = solver.begin(known, heap);
            let patience = 8 * started.elapsed() + Duration::from_micros(50);
            while known.len() < heap {
                if heap >= self.end.load(Relaxed) {
                    return;
                }
                if !self.take_in(known, &mut solver) && started.elapsed() > patience {
                    // The other thread may have lost its core, so do its heap here.
                    let seen = std::mem::replace(
                        &mut solver.seen,
                        spare.take().unwrap_or_else(nothing_seen),
                    );
                    let settled = solver.settled;
                    self.post(shape, known.len(), solver.begin(known, known.len()));
                    (spare, solver.settled) =
                        (Some(std::mem::replace(&mut solver.seen, seen)), settled);
                }
            }
            self.post(shape, heap, solver.resume(known, before, value));
        }
    }

    fn post(&self, shape: &Shape, heap: usize, value: usize) {
        // The flags and the mask are sized for the values so far, so the batch ends with a larger one.
        if value >= shape.span {
            self.end.fetch_min(heap + 1, Relaxed);
        }
        self.found[heap - self.start].store(value as u32, Relaxed);
    }

    /// Adds the next value to `known`, if it is posted and needs no further bit.
    fn take_in<T: Cell>(&self, known: &mut Vec<T>, solver: &mut Solver) -> bool {
        let (heap, value) = (
            known.len(),
            self.found[known.len() - self.start].load(Relaxed),
        );
        let fits = (value as usize) < solver.shape.span;
        if fits {
            known.push(T::narrow(value));
            if solver.all_rare && solver.shape.mask.is_rare(value, heap) {
                solver.rare.push(heap);
            }
            if let Some(filter) = &mut solver.filter {
                filter.set(heap, value);
            }
        }
        fits
    }
}

/// Finds the value of one heap.
pub(super) struct Solver<'a> {
    shape: &'a Shape,
    /// Whether the splits of all rare heaps are marked, so that a common value needs no search.
    all_rare: bool,
    /// Those heaps, if so.
    rare: Vec<usize>,
    /// The splits with a part up to this size are marked.
    sample: usize,
    filter: Option<Filter>,
    seen: Box<Seen>,
    /// Below this, a value that is not marked is no option.
    settled: usize,
}

fn nothing_seen() -> Box<Seen> {
    vec![0; size_of::<Seen>()]
        .try_into()
        .expect("the length is right")
}

impl<'a> Solver<'a> {
    /// The fastest solver for the heaps after `known` and below `end`.
    fn new<T: Cell>(shape: &'a Shape, known: &[T], end: usize) -> Self {
        // In units of one marked split: a scan for a rare value takes about 50, and the filter a sixth for each split.
        let by_rare = shape.rare.len() + 50 * shape.span / 4 / shape.splits.len();
        let (sample, filter) = if end <= RUNS * RUN {
            (end, None)
        } else if shape.isa.looks_up_fast() && by_rare > end / 12 {
            (SAMPLE / shape.splits.len(), Some(Filter::new(known, end)))
        } else {
            return Self {
                sample: shape.span / shape.splits.len(),
                ..Self::exact(shape)
            };
        };
        Self {
            shape,
            all_rare: false,
            rare: Vec::new(),
            sample,
            filter,
            seen: nothing_seen(),
            settled: 0,
        }
    }

    /// A solver that proves a common value absent by the rare heaps alone.
    pub fn exact(shape: &'a Shape) -> Self {
        Self {
            shape,
            all_rare: true,
            rare: shape.rare.clone(),
            sample: 0,
            filter: None,
            seen: nothing_seen(),
            settled: 0,
        }
    }

    /// The value of the heap after `known`, unless that rests on splits that were cut out of the table.
    pub fn solve<T: Cell>(&mut self, known: &[T]) -> Option<u32> {
        let value = self.begin(known, known.len()) as u32;
        if self.shape.ends.is_some() && self.shape.mask.is_rare(value, known.len()) {
            return None;
        }
        Some(value)
    }

    /// The mex over those options of `heap` whose parts are all known.
    fn begin<T: Cell>(&mut self, known: &[T], heap: usize) -> usize {
        self.shape.isa.run(
            #[inline(always)]
            |isa| {
                self.mark(known, heap);
                self.mex(isa, known, heap, 0)
            },
        )
    }

    /// The value of the heap after `known`, given that its options with parts below `before` have the mex `value`.
    fn resume<T: Cell>(&mut self, known: &[T], before: usize, value: usize) -> usize {
        let heap = known.len();
        self.mark_takes(known, heap);
        for split in &self.shape.splits {
            let (total, most) = split.of(heap);
            for small in 1..=most.min(total.saturating_sub(before)) {
                self.seen[slot(known[small] ^ known[total - small])] = 1;
            }
        }
        if self.seen.get(value) != Some(&1) {
            return value;
        }
        self.shape.isa.run(
            #[inline(always)]
            |isa| self.mex(isa, known, heap, value),
        )
    }

    #[inline(always)]
    fn mark_takes<T: Cell>(&mut self, known: &[T], heap: usize) {
        for take in self.shape.takes.iter().take_while(|&&take| take < heap) {
            if let Some(&value) = known.get(heap - take) {
                self.seen[slot(value)] = 1;
            }
        }
    }

    /// Marks the options that are cheap to list: plain takes, a sample of the splits, and those with a rare part.
    #[inline(always)]
    fn mark<T: Cell>(&mut self, known: &[T], heap: usize) {
        self.seen[..self.shape.span].fill(0);
        self.settled = 0;
        self.seen[0] = self.shape.empties.binary_search(&heap).is_ok().into();
        self.mark_takes(known, heap);
        let seen = &mut *self.seen;
        for split in &self.shape.splits {
            let (total, most) = split.of(heap);
            let (least, sampled) = (least_small(known, total), most.min(self.sample));
            let (small, large) = parts(known, total, least, sampled);
            mark_splits(seen, small, large);
            // Values drift, so splits from all over show more of them than as many neighbours do.
            if self.filter.is_some() && most > least + 4 * RUNS * RUN {
                for first in (1..=RUNS).map(|run| least + (most - least - RUN) * run / RUNS) {
                    let (small, large) = parts(known, total, first, first + RUN - 1);
                    mark_splits(seen, small, large);
                }
            }
            let below = |size: usize| self.rare.partition_point(|&heap| heap < size);
            let (from, to) = (below(least.max(sampled + 1)), below(total.min(known.len())));
            let middle = if split.unequal && total % 2 == 0 {
                total / 2
            } else {
                0
            };
            for &rare in self.rare.get(from..to).unwrap_or_default() {
                if rare != middle {
                    seen[slot(known[rare] ^ known[total - rare])] = 1;
                }
            }
        }
    }

    /// The least value from `value` on that is neither marked nor found by a search.
    #[inline(always)]
    fn mex<T: Cell>(&mut self, isa: Isa, known: &[T], heap: usize, mut value: usize) -> usize {
        let shape = self.shape;
        loop {
            value = first_unseen(isa, &self.seen[..shape.span], value);
            if value >= shape.span
                || value < self.settled
                || (self.all_rare && !shape.mask.is_rare(value as u32, heap))
            {
                return value;
            }
            if value < filter::REACH
                && let Some(filter) = &mut self.filter
            {
                let latest = known
                    .iter()
                    .rev()
                    .take(LATEST)
                    .max()
                    .map_or(0, |value| value.index());
                let end = (if value <= latest {
                    latest + 1
                } else {
                    shape.span
                })
                .min(filter::REACH);
                let first = value / filter::TABLE;
                let tables = first..end.div_ceil(filter::TABLE).min(first + filter::TABLES);
                for (index, split) in shape.splits.iter().enumerate() {
                    let (total, most) = split.of(heap);
                    let smalls = least_small(known, total).max(self.sample + 1)..most + 1;
                    let last = index + 1 == shape.splits.len();
                    self.settled = filter::TABLE
                        * filter.mark(
                            shape.isa,
                            total,
                            smalls,
                            tables.clone(),
                            last,
                            &mut self.seen,
                        );
                }
            } else if self.scan(known, heap, T::narrow(value as u32)) {
                value += 1;
            } else {
                return value;
            }
        }
    }

    /// Whether a split outside the sample has `value`.
    #[inline(always)]
    fn scan<T: Cell>(&self, known: &[T], heap: usize, value: T) -> bool {
        for split in &self.shape.splits {
            let (total, most) = split.of(heap);
            let (least, most) = (
                least_small(known, total).max(self.sample + 1),
                most.min(self.shape.ends.unwrap_or(most)),
            );
            let (small, large) = parts(known, total, least, most);
            if has_split(small, large, value) {
                return true;
            }
        }
        false
    }
}

/// This kernel runs only while values have 16 bits at most, so a value needs no bounds check as an index.
#[inline(always)]
fn slot<T: Cell>(value: T) -> usize {
    usize::from(value.wide() as u16)
}

/// Values are loaded in groups before they are marked, since a load waits for the addresses of the stores before it.
#[inline(always)]
fn mark_slots(seen: &mut Seen, slots: [u16; MARKS]) {
    for word in bytemuck::cast::<_, [u64; MARKS / 4]>(slots) {
        for shift in [0, 16, 32, 48] {
            seen[usize::from((word >> shift) as u16)] = 1;
        }
    }
}

/// Marks the values of the splits that [`parts`] gives.
#[inline(always)]
fn mark_splits<T: Cell>(seen: &mut Seen, small: &[T], large: &[T]) {
    let ((small, last_small), (last_large, large)) =
        (small.as_chunks::<MARKS>(), large.as_rchunks::<MARKS>());
    for (small, large) in small.iter().zip(large.iter().rev()) {
        let mut slots = [0; MARKS];
        for index in 0..MARKS {
            slots[index] = slot(small[index] ^ large[MARKS - 1 - index]) as u16;
        }
        mark_slots(seen, slots);
    }
    last_small
        .iter()
        .zip(last_large.iter().rev())
        .for_each(|(&small, &large)| seen[slot(small ^ large)] = 1);
}

/// The least part of `total` that leaves a known one.
#[inline(always)]
fn least_small<T>(known: &[T], total: usize) -> usize {
    (total + 1).saturating_sub(known.len()).max(1)
}

/// The values of the parts from `least` to `most`, and of what they leave of `total`; both by ascending size.
#[inline(always)]
fn parts<T>(known: &[T], total: usize, least: usize, most: usize) -> (&[T], &[T]) {
    if least > most {
        (&[], &[])
    } else {
        (&known[least..=most], &known[total - most..=total - least])
    }
}

#[inline(always)]
fn first_unseen(isa: Isa, seen: &[u8], mut value: usize) -> usize {
    while value + 32 <= seen.len() {
        let unseen = isa.zero_bytes(load::<1>(&seen[value..])[0]);
        if unseen != 0 {
            return value + unseen.trailing_zeros() as usize;
        }
        value += 32;
    }
    value
        + seen
            .iter()
            .skip(value)
            .take_while(|&&seen| seen != 0)
            .count()
}
