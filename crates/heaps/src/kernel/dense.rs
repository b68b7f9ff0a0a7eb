//! The dense kernel: one heap at a time, with no need of a sparse space.
//!
//! A sample of the splits marks most option values. Each value that is left is then sought by a vector scan.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use grundy_base::{Budget, Result};

use super::breaks::Game;
use super::scan::has_split;
use crate::Values;
use crate::values::{Cell, with_cells};

/// Below this heap, one is too little work to hand to a thread.
const LEAST_SHARED: usize = 8192;
/// Each further thread adds to the splits that wait for another's result.
const MOST_THREADS: usize = 32;
/// A value that no thread has found yet.
const PENDING: u32 = u32::MAX;

/// Extends `values` up to `end`, or to the first value that needs another bit.
pub(super) fn extend(game: &Game, values: &mut Values, end: usize, budget: &Budget) -> Result<()> {
    let start = values.len();
    values.reserve(end - start)?;
    let helpers = (budget.threads() - 1).min(start / LEAST_SHARED).min(MOST_THREADS - 1);
    // Each helper has a copy of the table. Without the memory for it, there are none.
    let copies = budget.reserve((helpers * (end * values.width() + 8 * game.rare.len())) as u64);
    let helpers = if copies.is_ok() { helpers } else { 0 };
    let found = (start..end).map(|_| AtomicU32::new(PENDING)).collect();
    let board = Board { start, found, next: AtomicUsize::new(start), end: AtomicUsize::new(end) };
    with_cells!(&mut values.cells, cells => std::thread::scope(|scope| {
        for _ in 0..helpers {
            let (mut copy, board) = (Vec::with_capacity(end), &board);
            copy.extend_from_slice(cells);
            // A thread that cannot be started is not missed: the others take its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || board.work(game, &mut copy));
        }
        board.work(game, cells);
    }));
    let rest = values.len() - start..board.end.into_inner() - start;
    board.found[rest].iter().try_for_each(|value| values.push(value.load(Relaxed)))
}

/// Where threads claim heaps and post their values. Any thread would post the same value for a heap.
struct Board {
    start: usize,
    found: Vec<AtomicU32>,
    next: AtomicUsize,
    end: AtomicUsize,
}

impl Board {
    fn work<T: Cell>(&self, game: &Game, known: &mut Vec<T>) {
        let (mut solver, mut stand_in) = (Solver::new(game), None);
        loop {
            let heap = self.next.fetch_add(1, Relaxed);
            if heap >= self.end.load(Relaxed) {
                return;
            }
            while known.len() < heap && self.take_in(known, &mut solver) {}
            let (before, started) = (known.len(), Instant::now());
            let mut value = solver.begin(known, heap);
            let patience = 8 * started.elapsed() + Duration::from_micros(50);
            while known.len() < heap {
                if heap >= self.end.load(Relaxed) {
                    return;
                }
                if !self.take_in(known, &mut solver) && started.elapsed() > patience {
                    // The other thread may have lost its core, so do its heap here.
                    let stand_in = stand_in.get_or_insert_with(|| Solver::new(game));
                    stand_in.rare.clone_from(&solver.rare);
                    self.post(game, known.len(), stand_in.begin(known, known.len()));
                }
            }
            if before < heap {
                value = solver.resume(known, before, value);
            }
            self.post(game, heap, value);
        }
    }

    fn post(&self, game: &Game, heap: usize, value: usize) {
        if value >= game.span {
            self.end.fetch_min(heap + 1, Relaxed);
        }
        self.found[heap - self.start].store(value as u32, Relaxed);
    }

    /// Adds the next value to `known`, if it is posted and needs no further bit.
    fn take_in<T: Cell>(&self, known: &mut Vec<T>, solver: &mut Solver) -> bool {
        let (heap, value) = (known.len(), self.found[known.len() - self.start].load(Relaxed));
        let fits = (value as usize) < solver.game.span;
        if fits {
            known.push(T::narrow(value));
            if solver.all_rare && solver.game.mask.is_rare(value, heap) {
                solver.rare.push(heap);
            }
        }
        fits
    }
}

/// Finds the value of one heap.
pub(super) struct Solver<'a> {
    game: &'a Game,
    /// The rare heaps whose splits are marked.
    rare: Vec<usize>,
    /// Whether those are all of them, so that a common value needs no scan.
    all_rare: bool,
    /// The splits with a part up to this size are marked.
    sample: usize,
    seen: Box<[bool; 1 << 16]>,
}

impl<'a> Solver<'a> {
    fn new(game: &'a Game) -> Self {
        let heaps = game.rare.last().copied().unwrap_or(0);
        let share = |total: usize| total.div_ceil(game.splits.len());
        let wanted = share(2 * game.span);
        let all_rare = game.rare.len() <= wanted + heaps / 24;
        let rare = if all_rare { &game.rare[..] } else { &game.rare[..wanted] };
        let seen = vec![false; 1 << 16].try_into().expect("the length is right");
        Self { game, rare: rare.to_vec(), all_rare, sample: share(game.span), seen }
    }

    /// A solver that proves a common value absent by the rare heaps alone.
    pub fn exact(game: &'a Game) -> Self {
        Self { rare: game.rare.clone(), all_rare: true, sample: 0, ..Self::new(game) }
    }

    /// The value of the heap after `known`, unless that rests on splits that were cut out of the table.
    pub fn solve<T: Cell>(&mut self, known: &[T]) -> Option<u32> {
        let value = self.begin(known, known.len()) as u32;
        (self.game.ends.is_none() || !self.game.mask.is_rare(value, known.len())).then_some(value)
    }

    /// The mex over those options of `heap` whose parts are all known.
    fn begin<T: Cell>(&mut self, known: &[T], heap: usize) -> usize {
        self.game.isa.run(
            #[inline(always)]
            || {
                self.mark(known, heap);
                self.mex(known, heap, 0)
            },
        )
    }

    /// The value of the heap after `known`, given that its options with parts below `before` have the mex `value`.
    fn resume<T: Cell>(&mut self, known: &[T], before: usize, value: usize) -> usize {
        let heap = known.len();
        self.mark_takes(known, heap);
        for split in &self.game.splits {
            let (total, most) = split.of(heap);
            for small in 1..=most.min(total.saturating_sub(before)) {
                self.seen[slot(known[small] ^ known[total - small])] = true;
            }
        }
        if self.seen.get(value) != Some(&true) {
            return value;
        }
        self.game.isa.run(
            #[inline(always)]
            || self.mex(known, heap, value),
        )
    }

    #[inline(always)]
    fn mark_takes<T: Cell>(&mut self, known: &[T], heap: usize) {
        for take in self.game.takes.iter().take_while(|&&take| take < heap) {
            if let Some(&value) = known.get(heap - take) {
                self.seen[slot(value)] = true;
            }
        }
    }

    #[inline(always)]
    fn mark<T: Cell>(&mut self, known: &[T], heap: usize) {
        self.seen[..self.game.span].fill(false);
        self.seen[0] = self.game.empties.binary_search(&heap).is_ok();
        self.mark_takes(known, heap);
        let seen = &mut *self.seen;
        for split in &self.game.splits {
            let (total, most) = split.of(heap);
            let (least, sampled) = (least_small(known, total), most.min(self.sample));
            let (small, large) = parts(known, total, least, sampled);
            for (&small, &large) in small.iter().zip(large.iter().rev()) {
                seen[slot(small ^ large)] = true;
            }
            let below = |size: usize| self.rare.partition_point(|&heap| heap < size);
            let (from, to) = (below(least.max(sampled + 1)), below(total.min(known.len())));
            let middle = if split.unequal && total % 2 == 0 { total / 2 } else { 0 };
            for &rare in self.rare.get(from..to).unwrap_or_default() {
                if rare != middle {
                    seen[slot(known[rare] ^ known[total - rare])] = true;
                }
            }
        }
    }

    /// The least value from `value` on that is neither marked nor found by a scan.
    #[inline(always)]
    fn mex<T: Cell>(&self, known: &[T], heap: usize, mut value: usize) -> usize {
        loop {
            value = first_unseen(&self.seen[..self.game.span], value);
            let unreachable = value >= self.game.span || (self.all_rare && !self.game.mask.is_rare(value as u32, heap));
            if unreachable || !self.scan(known, heap, T::narrow(value as u32)) {
                return value;
            }
            value += 1;
        }
    }

    #[inline(always)]
    fn scan<T: Cell>(&self, known: &[T], heap: usize, value: T) -> bool {
        for split in &self.game.splits {
            let (total, most) = split.of(heap);
            let (least, most) =
                (least_small(known, total).max(self.sample + 1), most.min(self.game.ends.unwrap_or(most)));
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

/// The least part of `total` that leaves a known one.
#[inline(always)]
fn least_small<T>(known: &[T], total: usize) -> usize {
    (total + 1).saturating_sub(known.len()).max(1)
}

/// The values of the parts from `least` to `most`, and of what they leave of `total`; both by ascending size.
#[inline(always)]
fn parts<T>(known: &[T], total: usize, least: usize, most: usize) -> (&[T], &[T]) {
    if least > most { (&[], &[]) } else { (&known[least..=most], &known[total - most..=total - least]) }
}

#[inline(always)]
fn first_unseen(seen: &[bool], mut value: usize) -> usize {
    while let Some(group) = seen.get(value..).and_then(<[bool]>::first_chunk::<16>) {
        let unseen = u128::from_le_bytes(group.map(u8::from)) ^ u128::from_le_bytes([1; 16]);
        if unseen != 0 {
            return value + unseen.trailing_zeros() as usize / 8;
        }
        value += 16;
    }
    value + seen.iter().skip(value).take_while(|&&seen| seen).count()
}
