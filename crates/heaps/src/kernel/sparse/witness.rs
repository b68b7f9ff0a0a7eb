//! Checks guessed values: each smaller rare value needs a witness, an option that has it.
//!
//! There is a row of bits for each label. With one part fixed, a shifted row tells which heaps of a batch have a witness.

use super::labels::{Labelling, NONE, Stream, Window};
use super::{BATCH, CHUNK};
use crate::Values;
use crate::kernel::breaks::Game;
use crate::kernel::scan::find_split;
use crate::kernel::{Isa, set};

const WORDS: usize = BATCH / 64;
/// Trials made on a whole batch between two counts of the heaps that still lack a witness.
const ROUND: usize = 16;
/// With no more such heaps than this, they are done one by one.
const FEW: u32 = 8;
/// The trials that a label starts with, and the most that it keeps.
const FIRST_TRIALS: usize = 384;
const MOST_TRIALS: usize = 2048;

/// Heap n has a witness if heap n - `distance` has `label`.
#[derive(Clone, Copy, Default)]
struct Trial {
    distance: u32,
    label: u16,
}

/// What is known of the small parts of witnesses.
pub(super) struct Head {
    /// The labels of heaps 1 and up. A rare heap's matches nothing, not even [`NONE`].
    labels: Vec<u16>,
    /// Some of the heaps of each label.
    heaps: Vec<Vec<u32>>,
    /// The labels that are common of late, most frequent first, each with its mean spacing.
    frequent: Vec<(u16, usize)>,
    splits: Vec<usize>,
    /// The plain takes that lead from a common heap to a rare value.
    takes: Vec<usize>,
    /// How many chunks back a trial may look.
    chunks: usize,
}

impl Head {
    pub fn new(game: &Game, labelling: &Labelling, values: &Values, reach: usize, takes: Vec<usize>) -> Self {
        let mut labels = vec![NONE; reach];
        labelling.read(values, (values.len() - reach) as isize, &mut labels);
        let mut counts = vec![0; labelling.count];
        labels.iter().filter(|&&label| label != NONE).for_each(|&label| counts[usize::from(label)] += 1);
        let mut frequent: Vec<_> =
            (0..).zip(counts).filter_map(|(label, count)| Some((label, reach.checked_div(count)?))).collect();
        frequent.sort_by_key(|&(_, spacing)| spacing);
        labelling.read(values, 1, &mut labels);
        let mut heaps = vec![Vec::new(); labelling.count];
        for (heap, label) in (1..).zip(&mut labels) {
            match heaps.get_mut(usize::from(*label)) {
                Some(heaps) if heaps.len() < MOST_TRIALS => heaps.push(heap),
                Some(_) => {}
                None => *label = 2 * NONE,
            }
        }
        let splits = game.splits.iter().map(|split| split.take).collect();
        Self { labels, heaps, frequent, splits, takes, chunks: (reach + game.last_place).div_ceil(CHUNK) }
    }

    pub fn reach(&self) -> usize {
        self.labels.len()
    }

    /// The likeliest trials for a rare label: those whose large part has a frequent label.
    fn trials(&self, wanted: u16) -> Vec<Trial> {
        let mut trials = Vec::new();
        for &(label, spacing) in &self.frequent {
            let Some(heaps) = self.heaps.get(usize::from(wanted ^ label)) else { continue };
            // One label fails alike for heaps in one phase of a pattern, so each gets only a share.
            let share = (3 * spacing).min(FIRST_TRIALS - trials.len()).min(heaps.len());
            let spread =
                (0..share).map(|index| (heaps[index * heaps.len() / share], self.splits[index % self.splits.len()]));
            trials.extend(spread.map(|(heap, take)| Trial { distance: heap + take as u32, label }));
        }
        trials
    }
}

/// One thread's means of checking.
pub(super) struct Checker {
    rows: Window<u64, { CHUNK / 64 }>,
    labels: Window<u16, CHUNK>,
    /// For each rare label, the trials in the order in which they are made. Those that succeed move forward.
    trials: Vec<Option<Vec<Trial>>>,
    /// For each count of rare labels, the heaps of the batch that need just so many.
    needs: Vec<[u64; WORDS]>,
    turn: usize,
    isa: Isa,
}

/// Where a batch lies in the windows.
struct Batch<'a> {
    head: &'a Head,
    rows: &'a [u64],
    stride: usize,
    labels: &'a [u16],
    first_bit: usize,
    first_label: usize,
}

impl Checker {
    pub fn new(head: &Head, labelling: &Labelling, isa: Isa) -> Self {
        let (keep, bound) = (head.chunks + BATCH / CHUNK, Self::bound(labelling));
        let (rows, labels) = (Window::new(labelling.count, keep), Window::new(1, keep));
        Self { rows, labels, trials: vec![None; bound], needs: vec![[0; WORDS]; bound + 1], turn: 0, isa }
    }

    /// No heap needs more rare labels than this.
    fn bound(labelling: &Labelling) -> usize {
        let labels = (0..labelling.count as u16).flat_map(|label| [0, 1].map(|heap| labelling.rare_below(label, heap)));
        labels.max().unwrap_or(0)
    }

    pub fn bytes(head: &Head, labelling: &Labelling) -> u64 {
        let keep = head.chunks + BATCH / CHUNK;
        let lists = Self::bound(labelling) * (MOST_TRIALS * size_of::<Trial>() + BATCH / 8);
        Window::<u64, { CHUNK / 64 }>::bytes(labelling.count, keep)
            + Window::<u16, CHUNK>::bytes(1, keep)
            + lists as u64
    }

    /// The heaps of the batch from `chunk` on for which some witness was not found.
    pub fn check(&mut self, head: &Head, stream: &Stream, chunk: usize) -> Vec<usize> {
        let (end, stride) = (chunk + BATCH / CHUNK, self.rows.stride());
        self.rows.advance(stream, end, |rows, labels| {
            for (heap, &label) in (0..).zip(labels).filter(|&(_, &label)| label != NONE) {
                set::insert(&mut rows[usize::from(label) * stride..], heap);
            }
        });
        self.labels.advance(stream, end, |row, labels| row[..CHUNK].copy_from_slice(labels));
        let (rows, labels, first_heap) = (self.rows.items(), self.labels.items(), stream.heap(chunk) as usize);
        let (first_bit, first_label) = (64 * self.rows.place(chunk), self.labels.place(chunk));
        let batch = Batch { head, rows, stride, labels, first_bit, first_label };
        for (heap, &label) in labels[first_label..][..BATCH].iter().enumerate().filter(|&(_, &label)| label != NONE) {
            set::insert(&mut self.needs[stream.labelling.rare_below(label, first_heap + heap)], heap as u32);
        }
        let (mut needing, mut doubts) = ([0; WORDS], Vec::new());
        for wanted in (0..self.trials.len()).rev() {
            set::add_all(&mut needing, &std::mem::take(&mut self.needs[wanted + 1]));
            if needing != [0; WORDS] {
                let trials = self.trials[wanted].get_or_insert_with(|| head.trials(wanted as u16));
                self.turn += 1;
                self.isa.run(
                    #[inline(always)]
                    || batch.cover(wanted as u16, needing, trials, self.turn, &mut doubts),
                );
                // A heap in doubt is solved in full later, so it needs nothing more here.
                doubts.iter().for_each(|heap| needing[heap / 64] &= !(1 << (heap % 64)));
            }
        }
        doubts.iter().map(|heap| first_heap + heap).collect()
    }
}

impl Batch<'_> {
    /// Finds a witness of `wanted` for each of the `open` heaps, or else adds the heap to `doubts`.
    #[inline(always)]
    fn cover(
        &self,
        wanted: u16,
        mut open: [u64; WORDS],
        trials: &mut Vec<Trial>,
        turn: usize,
        doubts: &mut Vec<usize>,
    ) {
        let (mut made, mut left) = (0, count(&open));
        while left > FEW {
            let end = trials.len().min(made + ROUND);
            self.sieve(&trials[made..end], &mut open);
            let (begin, before) = (made, left);
            (made, left) = (end, count(&open));
            if left > FEW && 8 * (before - left) < before {
                // These trials hardly serve the heaps that are left, so one that does takes the place of one of them.
                let Some(found) = self.close_first(wanted, &mut open, trials, made, doubts) else {
                    left -= 1;
                    continue;
                };
                self.sieve(&trials[found..=found], &mut open);
                trials.swap(found, if begin < end { begin + turn % (end - begin) } else { made.min(found) });
                made += usize::from(begin == end && made < trials.len());
                left = count(&open);
            }
        }
        for _ in 0..left {
            self.close_first(wanted, &mut open, trials, made, doubts);
        }
    }

    /// Strikes from `open` the heaps for which one of `trials` succeeds.
    #[inline(always)]
    fn sieve(&self, trials: &[Trial], open: &mut [u64; WORDS]) {
        let mut found = [0; WORDS];
        for trial in trials {
            let bit = self.first_bit - trial.distance as usize;
            let (start, shift) = (usize::from(trial.label) * self.stride + bit / 64, bit as u32 % 64);
            let row = &self.rows[start..start + WORDS + 1];
            for word in 0..WORDS {
                found[word] |= row[word] >> shift | row[word + 1].unbounded_shl(64 - shift);
            }
        }
        open.iter_mut().zip(found).for_each(|(open, found)| *open &= !found);
    }

    /// Strikes the first open heap, and gives the place of a trial that succeeds for it. Those before `made` do not.
    #[inline(always)]
    fn close_first(
        &self,
        wanted: u16,
        open: &mut [u64; WORDS],
        trials: &mut Vec<Trial>,
        made: usize,
        doubts: &mut Vec<usize>,
    ) -> Option<usize> {
        let word = open.iter().position(|&word| word != 0)?;
        let heap = 64 * word + open[word].trailing_zeros() as usize;
        open[word] &= open[word] - 1;
        let before = &self.labels[..self.first_label + heap];
        let succeeds = |trial: &Trial| before[before.len() - trial.distance as usize] == trial.label;
        if let Some(offset) = trials[made..].iter().position(succeeds) {
            return Some(made + offset);
        }
        let Some(distance) = self.search(wanted, before) else {
            doubts.push(heap);
            return None;
        };
        let trial = Trial { distance: distance as u32, label: before[before.len() - distance] };
        if trials.len() < MOST_TRIALS {
            trials.push(trial);
            return Some(trials.len() - 1);
        }
        let place = MOST_TRIALS - 1 - heap % (MOST_TRIALS / 2);
        trials[place] = trial;
        Some(place)
    }

    /// The distance to the large part of some witness for the heap after `before`.
    #[inline(always)]
    fn search(&self, wanted: u16, before: &[u16]) -> Option<usize> {
        if let Some(&take) = self.head.takes.iter().find(|&&take| before[before.len() - take] == wanted) {
            return Some(take);
        }
        for take in &self.head.splits {
            let end = before.len() - take;
            if let Some(index) = find_split(&self.head.labels, &before[end - self.head.reach()..end], wanted) {
                return Some(take + index + 1);
            }
        }
        None
    }
}

#[inline(always)]
fn count(set: &[u64; WORDS]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}
