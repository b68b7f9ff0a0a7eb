//! Checks guessed values: each smaller rare value needs a witness, an option that has it.
//!
//! There is a row of bits for each label. With one part fixed, a shifted row tells which heaps of a batch have a witness.

use std::ops::Range;

use super::labels::{Labelling, NONE, Stream, Window};
use super::{BATCH, CHUNK};
use crate::heaps::Values;
use crate::heaps::kernel::isa::{Isa, load, splat, store};
use crate::heaps::kernel::scan::find_split;
use crate::heaps::kernel::set;
use crate::heaps::kernel::shape::Shape;

const WORDS: usize = BATCH / 64;
/// Trials made on a whole batch between two counts of the heaps that still lack a witness.
const ROUND: usize = 32;
/// With no more such heaps than this, they are done one by one.
const FEW: u32 = 16;
/// A round that serves less than one in this many of them is poor.
const POOR: u32 = 16;
/// The trials that a label starts with, and the most that it keeps.
const FIRST_TRIALS: usize = 1024;
const MOST_TRIALS: usize = 2048;

/// The splits that are scanned for one heap before its trials are made one by one.
const GLANCE: usize = 8192;

/// Some heaps of a batch.
type Heaps = [u64; WORDS];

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
    /// For each label, some distances that a small part with it gives and that are whole bytes of a row.
    distances: Vec<Vec<usize>>,
    /// The labels that are common of late, most frequent first, each with its mean spacing.
    frequent: Vec<(u16, usize)>,
    splits: Vec<usize>,
    /// The plain takes that lead from a common heap to a rare value.
    takes: Vec<usize>,
    /// How many chunks back a trial may look.
    chunks: usize,
}

impl Head {
    pub fn new(
        shape: &Shape,
        labelling: &Labelling,
        values: &Values,
        reach: usize,
        takes: Vec<usize>,
    ) -> Self {
        let mut labels = vec![NONE; reach];
        labelling.read(values, (values.len() - reach) as isize, &mut labels);
        let mut counts = vec![0; labelling.count];
        labels
            .iter()
            .filter(|&&label| label != NONE)
            .for_each(|&label| counts[usize::from(label)] += 1);
        let mut frequent: Vec<_> = (0..)
            .zip(counts)
            .filter_map(|(label, count)| Some((label, reach.checked_div(count)?)))
            .collect();
        frequent.sort_by_key(|&(_, spacing)| spacing);
        labelling.read(values, 1, &mut labels);
        let splits: Vec<_> = shape.splits.iter().map(|split| split.take).collect();
        let mut distances = vec![Vec::new(); labelling.count];
        for (heap, label) in (1..).zip(&mut labels) {
            match distances.get_mut(usize::from(*label)) {
                Some(known) if known.len() < FIRST_TRIALS && cfg!(target_endian = "little") => {
                    known.extend(
                        splits
                            .iter()
                            .map(|take| heap + take)
                            .filter(|distance| distance % 8 == 0),
                    );
                }
                Some(_) => {}
                None => *label = 2 * NONE,
            }
        }
        Self {
            labels,
            distances,
            frequent,
            splits,
            takes,
            chunks: (reach + shape.last_place).div_ceil(CHUNK),
        }
    }

    pub fn reach(&self) -> usize {
        self.labels.len()
    }

    /// The likeliest trials for a rare label, those whose large part has a frequent label, that need no shift.
    /// Each is the place of a byte in rows `stride` bytes long, less the place of the batch, plus a row.
    fn first_trials(&self, wanted: u16, stride: usize) -> Vec<usize> {
        let mut trials = Vec::new();
        for &(label, spacing) in &self.frequent {
            let distances = self
                .distances
                .get(usize::from(wanted ^ label))
                .into_iter()
                .flatten();
            // One label fails alike for heaps in one phase of a pattern, so each gets only a share.
            let share = distances.take((2 * spacing).min(FIRST_TRIALS - trials.len()));
            trials.extend(share.map(|distance| (usize::from(label) + 1) * stride - distance / 8));
        }
        trials
    }
}

/// The trials for one rare label.
#[derive(Clone)]
struct Trials {
    first: Vec<usize>,
    /// Those that scans have found, for the heaps that the first ones miss.
    learned: Vec<Trial>,
}

/// One thread's means of checking.
pub(super) struct Checker {
    rows: Window<u64, { CHUNK / 64 }>,
    labels: Window<u16, CHUNK>,
    /// By rare label, once it is needed.
    trials: Vec<Option<Trials>>,
    /// For each count of rare labels, the heaps of the batch that need just so many.
    needs: Vec<Heaps>,
    turn: usize,
    isa: Isa,
}

/// Where a batch lies in the windows.
#[derive(Clone, Copy)]
struct Batch<'a> {
    head: &'a Head,
    rows: &'a [u64],
    stride: usize,
    labels: &'a [u16],
    first_bit: usize,
    first_label: usize,
    isa: Isa,
}

impl Checker {
    pub fn new(head: &Head, labelling: &Labelling, isa: Isa) -> Self {
        let (keep, bound) = (head.chunks + BATCH / CHUNK, Self::bound(labelling));
        let (rows, labels) = (Window::new(labelling.count, keep), Window::new(1, keep));
        Self {
            rows,
            labels,
            trials: vec![None; bound],
            needs: vec![[0; WORDS]; bound + 1],
            turn: 0,
            isa,
        }
    }

    /// No heap needs more rare labels than this.
    fn bound(labelling: &Labelling) -> usize {
        let labels = (0..labelling.count as u16)
            .flat_map(|label| [0, 1].map(|heap| labelling.rare_below(label, heap)));
        labels.max().unwrap_or(0)
    }

    pub fn bytes(head: &Head, labelling: &Labelling) -> u64 {
        let keep = head.chunks + BATCH / CHUNK;
        let lists = Self::bound(labelling) * (8 * (FIRST_TRIALS + MOST_TRIALS) + BATCH / 8);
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
        self.labels.advance(stream, end, |row, labels| {
            row[..CHUNK].copy_from_slice(labels)
        });
        let (rows, labels) = (self.rows.items(), self.labels.items());
        let first_heap = stream.heap(chunk) as usize;
        let (first_bit, first_label) = (64 * self.rows.place(chunk), self.labels.place(chunk));
        let batch = Batch {
            head,
            rows,
            stride,
            labels,
            first_bit,
            first_label,
            isa: self.isa,
        };
        for (heap, &label) in labels[first_label..][..BATCH]
            .iter()
            .enumerate()
            .filter(|&(_, &label)| label != NONE)
        {
            set::insert(
                &mut self.needs[stream.labelling.rare_below(label, first_heap + heap)],
                heap as u32,
            );
        }
        // A heap that needs a label needs all lower ones, so going down the set of such heaps only grows.
        let (mut needing, mut doubts) = ([0; WORDS], Vec::new());
        for wanted in (0..self.trials.len()).rev() {
            set::add_all(&mut needing, &std::mem::take(&mut self.needs[wanted + 1]));
            if needing != [0; WORDS] {
                let trials = self.trials[wanted].get_or_insert_with(|| Trials {
                    first: head.first_trials(wanted as u16, 8 * stride),
                    learned: Vec::new(),
                });
                self.turn += 1;
                self.isa.run(
                    #[inline(always)]
                    |isa| {
                        Batch { isa, ..batch }.cover(
                            wanted as u16,
                            needing,
                            trials,
                            self.turn,
                            &mut doubts,
                        )
                    },
                );
                // A heap in doubt is solved in full later, so it needs nothing more here.
                doubts
                    .iter()
                    .for_each(|heap| needing[heap / 64] &= !(1 << (heap % 64)));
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
        mut open: Heaps,
        trials: &mut Trials,
        turn: usize,
        doubts: &mut Vec<usize>,
    ) {
        let (mut left, learned) = (count(&open), &mut trials.learned);
        let mut poor_rounds = 0;
        for round in trials.first.chunks(ROUND) {
            if left <= FEW || poor_rounds == 3 {
                break;
            }
            self.sieve_by_bytes(round, &mut open);
            let before = std::mem::replace(&mut left, count(&open));
            poor_rounds = if POOR * (before - left) < before {
                poor_rounds + 1
            } else {
                0
            };
        }
        let mut made = 0;
        while left > FEW {
            let round = made..learned.len().min(made + ROUND / 2);
            self.sieve(&learned[round.clone()], &mut open);
            let before = std::mem::replace(&mut left, count(&open));
            made = round.end;
            if left > FEW && POOR * (before - left) < before {
                // These trials hardly serve the heaps that are left, so one that does takes the place of one of them.
                if let Some(trial) = self.close_first(wanted, &mut open, learned, doubts) {
                    self.sieve(&[trial], &mut open);
                    if round.is_empty() {
                        made += usize::from(learn(learned, trial, turn));
                    } else {
                        learned[round.start + turn % round.len()] = trial;
                    }
                }
                left = count(&open);
            }
        }
        for _ in 0..left {
            self.close_first(wanted, &mut open, learned, doubts);
        }
    }

    /// Strikes from `open` the heaps for which one of `trials` succeeds.
    #[inline(always)]
    fn sieve(&self, trials: &[Trial], open: &mut Heaps) {
        let (isa, mut left) = (self.isa, load::<{ WORDS / 4 }>(open));
        for trial in trials {
            let bit = self.first_bit - trial.distance as usize;
            let (start, shift) = (
                usize::from(trial.label) * self.stride + bit / 64,
                bit as u64 % 64,
            );
            let row = &self.rows[start..start + WORDS + 1];
            let (down, up) = (splat(shift), splat(64 - shift));
            for (index, left) in left.iter_mut().enumerate() {
                let ([low], [high]) = (load(&row[4 * index..]), load(&row[4 * index + 1..]));
                *left = isa.without(
                    *left,
                    isa.or(isa.shift_right(low, down), isa.shift_left(high, up)),
                );
            }
        }
        store(open, left);
    }

    /// The same for [`Head::first_trials`], with half the loads.
    #[inline(always)]
    fn sieve_by_bytes(&self, trials: &[usize], open: &mut Heaps) {
        let (isa, mut left) = (self.isa, load::<{ WORDS / 4 }>(open));
        let (rows, back): (&[u8], _) = (
            bytemuck::cast_slice(self.rows),
            8 * self.stride - self.first_bit / 8,
        );
        for trial in trials {
            let row: [_; WORDS / 4] = load(&rows[trial - back..]);
            for index in 0..WORDS / 4 {
                left[index] = isa.without(left[index], row[index]);
            }
        }
        store(open, left);
    }

    /// Strikes the first open heap, and gives a trial that succeeds for it.
    #[inline(always)]
    fn close_first(
        &self,
        wanted: u16,
        open: &mut Heaps,
        trials: &mut Vec<Trial>,
        doubts: &mut Vec<usize>,
    ) -> Option<Trial> {
        let word = open.iter().position(|&word| word != 0)?;
        let heap = 64 * word + open[word].trailing_zeros() as usize;
        open[word] &= open[word] - 1;
        let before = &self.labels[..self.first_label + heap];
        let label_at = |distance: usize| before[before.len() - distance];
        let trial = |distance: usize| Trial {
            distance: distance as u32,
            label: label_at(distance),
        };
        let glance = self.head.reach().min(GLANCE);
        if let Some(distance) = self.search(wanted, before, 0..glance) {
            return Some(trial(distance));
        }
        if let Some(&known) = trials
            .iter()
            .find(|known| label_at(known.distance as usize) == known.label)
        {
            return Some(known);
        }
        let by_take = self
            .head
            .takes
            .iter()
            .copied()
            .find(|&take| label_at(take) == wanted);
        let found = by_take
            .or(self.search(wanted, before, glance..self.head.reach()))
            .map(trial);
        match found {
            Some(trial) => drop(learn(trials, trial, heap)),
            None => doubts.push(heap),
        }
        found
    }

    /// The distance to the large part of a witness for the heap after `before`, with a small part from `places` of the head.
    #[inline(always)]
    fn search(&self, wanted: u16, before: &[u16], places: Range<usize>) -> Option<usize> {
        for take in &self.head.splits {
            let end = before.len() - take;
            let (small, large) = (
                &self.head.labels[places.clone()],
                &before[end - places.end..end - places.start],
            );
            if let Some(index) = find_split(self.isa, small, large, wanted) {
                return Some(take + places.start + index + 1);
            }
        }
        None
    }
}

/// Adds `trial` at the end and says so, or if there is no room, in a late place that `lot` picks.
fn learn(trials: &mut Vec<Trial>, trial: Trial, lot: usize) -> bool {
    let has_room = trials.len() < MOST_TRIALS;
    if has_room {
        trials.push(trial);
    } else {
        trials[MOST_TRIALS - 1 - lot % (MOST_TRIALS / 2)] = trial;
    }
    has_room
}

#[inline(always)]
fn count(set: &Heaps) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}
