//! Shares a run of guesses among threads.
//!
//! One thread leads, and chooses the labels in order. Every thread takes two kinds of job as they come free: the distant
//! options of a chunk a little ahead, and the check of a batch behind. No result depends on who does what.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use grundy_base::Instant;

use super::labels::{NONE, Stream};
use super::near::Near;
use super::planes::{Options, Planes};
use super::witness::Checker;
use super::{BATCH, CHUNK, Plan, TOLERATED_DOUBTS};

const CHUNKS_A_BATCH: usize = BATCH / CHUNK;
/// After this long without a promised result, the leader supposes that its thread has lost its core.
const PATIENCE: Duration = Duration::from_micros(200);
/// A helper that has only batches to check waits this long between looks.
const NAP: Duration = Duration::from_micros(100);

/// What one thread keeps between jobs.
pub(super) struct Worker {
    planes: Planes,
    checker: Checker,
    options: Options,
}

impl Worker {
    pub fn new(plan: &Plan) -> Self {
        let distance = plan.distant.distance.max(plan.recent.distance);
        let planes = Planes::new(plan.labelling.count / 8, distance, plan.isa);
        Self {
            planes,
            checker: Checker::new(&plan.head, &plan.labelling, plan.isa),
            options: Options::new(),
        }
    }
}

/// Keeps a counter on a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

impl Counter {
    /// Takes the next number, if it is below `limit`.
    fn claim(&self, limit: usize) -> Option<usize> {
        self.0
            .fetch_update(Relaxed, Relaxed, |next| {
                if next < limit { Some(next + 1) } else { None }
            })
            .ok()
    }
}

/// Where the distant options of one chunk are handed to the leader.
#[derive(Default)]
struct Slot {
    /// One more than the index of the chunk in `options`.
    holds: Counter,
    options: Mutex<Options>,
}

pub(super) struct Team<'a> {
    plan: &'a Plan,
    stream: Stream<'a>,
    /// How many chunks have their labels.
    announced: Counter,
    next_distant: Counter,
    next_batch: Counter,
    slots: Vec<Slot>,
    doubts: Mutex<Vec<usize>>,
    finished: AtomicBool,
}

/// Lets the helpers go, however the leader ends.
struct Finish<'a>(&'a AtomicBool);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.store(true, Release);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // A thread's panic is raised again when it is joined.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Team<'a> {
    pub fn new(plan: &'a Plan, stream: Stream<'a>) -> Self {
        let slots = (0..plan.lag).map(|_| Slot::default()).collect();
        let (announced, next_distant, next_batch, doubts, finished) = Default::default();
        Self {
            plan,
            stream,
            announced,
            next_distant,
            next_batch,
            slots,
            doubts,
            finished,
        }
    }

    /// The values guessed, whether the labels ran out after them, and the heaps in doubt.
    pub fn run(self, near: &mut Near, workers: &mut [Worker]) -> (Vec<u16>, bool, Vec<usize>) {
        let (leader, helpers) = workers
            .split_first_mut()
            .expect("there is at least one worker");
        let (values, overflowed) = std::thread::scope(|scope| {
            let finish = Finish(&self.finished);
            for helper in helpers
                .iter_mut()
                .take(self.stream.guessed.len() / CHUNKS_A_BATCH - 1)
            {
                // A thread that cannot be started is not missed: the others take its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || self.help(helper));
            }
            let result = self.lead(near, leader);
            drop(finish);
            while self.check_batch(leader) {}
            result
        });
        (values, overflowed, std::mem::take(&mut lock(&self.doubts)))
    }

    fn lead(&self, near: &mut Near, worker: &mut Worker) -> (Vec<u16>, bool) {
        let (plan, stream) = (self.plan, &self.stream);
        let (mut values, mut options) = (
            Vec::with_capacity(stream.guessed.len() * CHUNK),
            Options::new(),
        );
        let mut overflowed = false;
        for (index, slot) in stream.guessed.iter().enumerate() {
            let (chunk, mut labels) = (stream.first + index, [NONE; CHUNK]);
            if !overflowed {
                self.fetch_distant(index, worker, &mut options);
                if !plan.recent.is_empty() {
                    worker.planes.advance(stream, chunk);
                    worker.planes.add(&plan.recent, chunk, &mut options);
                }
                let chosen = near.choose(&options, &mut labels);
                let heaps = (stream.heap(chunk) as usize..).zip(&labels[..chosen]);
                values.extend(heaps.map(|(heap, &label)| plan.labelling.value(label, heap)));
                overflowed = chosen < CHUNK;
            }
            slot.get_or_init(|| labels);
            self.announced.0.store(index + 1, Release);
            if (index + 1).is_multiple_of(CHUNKS_A_BATCH) {
                // Checks must not fall far behind, or much is guessed in vain after a wrong value.
                if (index + 1) / CHUNKS_A_BATCH
                    > self.next_batch.0.load(Relaxed) + 4 * (plan.threads - 1)
                {
                    self.check_batch(worker);
                }
                if overflowed || lock(&self.doubts).len() > TOLERATED_DOUBTS {
                    break;
                }
            }
        }
        (values, overflowed)
    }

    /// Gets the distant options of the next chunk, and does other jobs while a helper has that one.
    fn fetch_distant(&self, index: usize, worker: &mut Worker, options: &mut Options) {
        let slot = &self.slots[index % self.slots.len()];
        let mut idle_since = None;
        while self.plan.lag > 1
            && idle_since.is_none_or(|since: Instant| since.elapsed() < PATIENCE)
        {
            if slot.holds.0.load(Acquire) == index + 1 {
                return std::mem::swap(options, &mut lock(&slot.options));
            }
            if !self.find_distant(worker) && !self.check_batch(worker) {
                idle_since.get_or_insert_with(Instant::now);
                std::hint::spin_loop();
            }
        }
        self.plan.find_distant(
            &mut worker.planes,
            &self.stream,
            self.stream.first + index,
            options,
        );
    }

    fn help(&self, worker: &mut Worker) {
        loop {
            let finished = self.finished.load(Acquire);
            if (!finished && self.plan.lag > 1 && self.find_distant(worker))
                || self.check_batch(worker)
            {
                continue;
            }
            match self.plan.lag {
                _ if finished => return,
                1 => std::thread::sleep(NAP),
                _ => std::thread::yield_now(),
            }
        }
    }

    /// Does one job of the first kind, if one is free.
    fn find_distant(&self, worker: &mut Worker) -> bool {
        let limit = (self.announced.0.load(Acquire) + self.plan.lag).min(self.stream.guessed.len());
        let Some(index) = self.next_distant.claim(limit) else {
            return false;
        };
        self.plan.find_distant(
            &mut worker.planes,
            &self.stream,
            self.stream.first + index,
            &mut worker.options,
        );
        let slot = &self.slots[index % self.slots.len()];
        let mut options = lock(&slot.options);
        // A thread that was overtaken must not replace a later result.
        if slot.holds.0.load(Relaxed) <= index {
            std::mem::swap(&mut *options, &mut worker.options);
            slot.holds.0.store(index + 1, Release);
        }
        true
    }

    /// Does one job of the second kind, if one is free.
    fn check_batch(&self, worker: &mut Worker) -> bool {
        let Some(batch) = self
            .next_batch
            .claim(self.announced.0.load(Acquire) / CHUNKS_A_BATCH)
        else {
            return false;
        };
        let doubts = worker.checker.check(
            &self.plan.head,
            &self.stream,
            self.stream.first + batch * CHUNKS_A_BATCH,
        );
        if !doubts.is_empty() {
            lock(&self.doubts).extend(doubts);
        }
        true
    }
}
