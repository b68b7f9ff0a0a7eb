//! Counts work in units that are the same on every machine, of about a nanosecond each.

use std::cell::Cell;

use grundy_base::Budget;

/// Units between looks at the clock.
const CHECK_EVERY: u64 = 1 << 20;

/// An allowance of work. The budget's deadline is only a backstop.
pub(crate) struct Work<'a> {
    pub budget: &'a Budget,
    used: Cell<u64>,
    limit: Cell<u64>,
    late: Cell<bool>,
}

impl<'a> Work<'a> {
    pub fn new(budget: &'a Budget, limit: u64) -> Self {
        Self {
            budget,
            used: Cell::new(0),
            limit: Cell::new(limit),
            late: Cell::new(false),
        }
    }

    /// Counts work, and says whether to go on.
    pub fn spend(&self, units: usize) -> bool {
        let before = self
            .used
            .replace(self.used.get().saturating_add(units as u64));
        if before / CHECK_EVERY != self.used.get() / CHECK_EVERY && self.budget.check().is_err() {
            self.late.set(true);
        }
        self.left() > 0
    }

    pub fn used(&self) -> u64 {
        self.used.get()
    }

    pub fn left(&self) -> u64 {
        if self.late.get() {
            0
        } else {
            self.limit.get().saturating_sub(self.used.get())
        }
    }

    /// Runs `job` with one part in `parts` of what is left.
    pub fn share<T>(&self, parts: usize, job: impl FnOnce() -> T) -> T {
        self.allowing(self.left() / parts.max(1) as u64, job)
    }

    /// Runs `job` with all but one part in `parts` of what is left.
    pub fn sparing<T>(&self, parts: u64, job: impl FnOnce() -> T) -> T {
        self.allowing(self.left() - self.left() / parts, job)
    }

    /// Runs `job` with so much work, even if that is more than is left.
    pub fn allowing<T>(&self, units: u64, job: impl FnOnce() -> T) -> T {
        let limit = self.limit.replace(self.used() + units);
        let result = job();
        self.limit.set(limit);
        result
    }
}

/// Runs `job` on each item, on as many threads as the budget allows. The results do not depend on how many.
pub(crate) fn in_parallel<T: Send, R: Send>(
    items: &mut [T],
    threads: usize,
    job: impl Fn(&mut T) -> R + Sync,
) -> Vec<R> {
    if threads < 2 || items.len() < 2 {
        return items.iter_mut().map(job).collect();
    }
    let (job, each) = (&job, items.len().div_ceil(threads));
    std::thread::scope(|scope| {
        let spawn = |chunk: &'_ mut [T]| chunk.iter_mut().map(job).collect::<Vec<R>>();
        let running: Vec<_> = items
            .chunks_mut(each)
            .map(|chunk| scope.spawn(move || spawn(chunk)))
            .collect();
        let join = |thread: std::thread::ScopedJoinHandle<Vec<R>>| thread.join();
        running
            .into_iter()
            .flat_map(|thread| {
                join(thread).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    })
}
