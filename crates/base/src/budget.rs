//! Limits on time, work, memory and threads, with cancellation and progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::{Error, ErrorKind, Instant, Message, Result, machine, msg};

/// How far a long job has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is counted, as a plural noun: "positions".
    pub unit: Message,
    /// How many are done.
    pub done: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
}

/// Stops, from any thread, the work that runs under a [`Budget`].
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes the work stop with [`ErrorKind::Interrupted`] at its next check.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

/// An amount of work, perhaps a part of a larger one, that several budgets draw on.
struct Allowance {
    limit: u64,
    spent: AtomicU64,
    part_of: Option<Arc<Allowance>>,
}

/// The limits of one job. Clones share the work done, the memory in use and the cancellation.
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    time_allowed: Option<Duration>,
    work: Option<Arc<Allowance>>,
    memory: u64,
    /// Whether the limit on memory was chosen, rather than taken from the machine.
    memory_chosen: bool,
    used: Arc<AtomicU64>,
    threads: usize,
    cancel: Cancel,
    observer: Option<Observer>,
}

/// No time limit, half of the memory that the process may have, and all cores.
impl Default for Budget {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            memory: machine::memory() / 2,
            threads,
            ..Self::unlimited()
        }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Budget")
            .field("time", &self.time_left())
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

impl Budget {
    /// One thread and no other limit. Unlike the default, it asks nothing of the system.
    pub fn unlimited() -> Self {
        Self {
            deadline: None,
            time_allowed: None,
            work: None,
            memory: u64::MAX,
            memory_chosen: false,
            used: Arc::default(),
            threads: 1,
            cancel: Cancel::default(),
            observer: None,
        }
    }

    /// Stops `time` from now, or at the present deadline if that is sooner.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.deadline = [self.deadline, Instant::now().checked_add(time)]
            .into_iter()
            .flatten()
            .min();
        self.time_allowed = Some(self.time_allowed.map_or(time, |allowed| allowed.min(time)));
        self
    }

    /// The same limits, with the clock started again.
    #[must_use]
    pub fn renewed(&self) -> Self {
        let deadline = self
            .time_allowed
            .and_then(|time| Instant::now().checked_add(time));
        Self {
            deadline,
            ..self.clone()
        }
    }

    /// Stops after `units` more of counted work, or when the present allowance ends if that is sooner.
    ///
    /// A unit is about a nanosecond, and the work stops as it does at a deadline, but at the same point on every
    /// machine. That holds as long as one thread at a time draws on the allowance.
    #[must_use]
    pub fn with_work(mut self, units: u64) -> Self {
        self.work = Some(Arc::new(Allowance {
            limit: units,
            spent: AtomicU64::new(0),
            part_of: self.work.take(),
        }));
        self
    }

    /// The same limits but for that on work, for a job that counts its own and has it [charged](Self::charge) after.
    #[must_use]
    pub fn without_work_limit(&self) -> Self {
        Self {
            work: None,
            ..self.clone()
        }
    }

    /// The budget with a part of the work that is left, if that has a limit.
    #[must_use]
    pub fn share(&self, part: f64) -> Self {
        match self.work_left() {
            Some(left) => self.clone().with_work((left as f64 * part) as u64),
            None => self.clone(),
        }
    }

    fn allowances(&self) -> impl Iterator<Item = &Allowance> {
        std::iter::successors(self.work.as_deref(), |allowance| {
            allowance.part_of.as_deref()
        })
    }

    /// The work that is left, if it has a limit.
    pub fn work_left(&self) -> Option<u64> {
        self.allowances()
            .map(|allowance| {
                allowance
                    .limit
                    .saturating_sub(allowance.spent.load(Relaxed))
            })
            .min()
    }

    /// Counts work that was done. In a loop, a [`Meter`](crate::Meter) does this more cheaply.
    pub fn charge(&self, units: u64) {
        for allowance in self.allowances() {
            let add = |spent: u64| Some(spent.saturating_add(units));
            let _ = allowance.spent.fetch_update(Relaxed, Relaxed, add);
        }
    }

    /// Allows this many bytes.
    #[must_use]
    pub fn with_memory(mut self, bytes: u64) -> Self {
        (self.memory, self.memory_chosen) = (bytes, true);
        self
    }

    /// Allows at most this many bytes, unless a limit was chosen.
    #[must_use]
    pub fn with_default_memory(self, bytes: u64) -> Self {
        Self {
            memory: if self.memory_chosen {
                self.memory
            } else {
                self.memory.min(bytes)
            },
            ..self
        }
    }

    /// Allows this many threads, and at least one.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = threads.max(1);
        self
    }

    /// Calls `observer` as long work goes on, from any of its threads.
    #[must_use]
    pub fn with_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// A handle that stops the work.
    pub fn canceller(&self) -> Cancel {
        self.cancel.clone()
    }

    /// How many threads the work may use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The shortest time limit that was set, however much of it has passed.
    pub fn time_allowed(&self) -> Option<Duration> {
        self.time_allowed
    }

    /// The bytes that are not reserved.
    pub fn memory_left(&self) -> u64 {
        self.memory.saturating_sub(self.used.load(Relaxed))
    }

    /// Fails if the work is cancelled, late or past its allowance. It reads the clock, so call it about once a millisecond.
    pub fn check(&self) -> Result<()> {
        if self.cancel.0.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, msg!("interrupted")));
        }
        if self.work_left() == Some(0)
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(
                Error::new(ErrorKind::Time, msg!("the time limit was reached")).help(msg!(
                    "allow more with --time SECONDS, or ask about smaller positions"
                )),
            );
        }
        Ok(())
    }

    /// Reports progress, and then does [`check`](Self::check).
    pub fn report(&self, unit: Message, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(observer) = &self.observer {
            observer(&Progress { unit, done, total });
        }
        self.check()
    }

    /// Claims memory before it is allocated. It is given back when the reservation is dropped.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let mut reservation = Reservation {
            bytes: 0,
            limit: self.memory,
            used: self.used.clone(),
        };
        reservation.resize(bytes)?;
        Ok(reservation)
    }
}

/// Memory claimed from a [`Budget`].
#[derive(Debug)]
pub struct Reservation {
    bytes: u64,
    limit: u64,
    used: Arc<AtomicU64>,
}

impl Reservation {
    /// Changes the claim to `bytes` in all. On failure it stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        let total = |used: u64| (used - self.bytes).saturating_add(bytes);
        let fits =
            |used: u64| (bytes <= self.bytes || total(used) <= self.limit).then(|| total(used));
        if let Err(used) = self.used.fetch_update(Relaxed, Relaxed, fits) {
            let (needed, limit) = (format_bytes(total(used)), format_bytes(self.limit));
            let message = if needed == limit {
                msg!("this needs more memory than the limit of {limit}", limit)
            } else {
                msg!(
                    "this needs at least {needed} of memory, and the limit is {limit}",
                    needed,
                    limit
                )
            };
            return Err(Error::new(ErrorKind::Memory, message).help(msg!(
                "allow more with --memory SIZE, or ask about smaller positions"
            )));
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}

/// A size in the units that `--memory` takes: `512M`, `1.5G`.
pub fn format_bytes(bytes: u64) -> String {
    let power = bytes.max(1).ilog2() / 10;
    let amount = format!("{:.1}", bytes as f64 / (1u64 << (10 * power)) as f64);
    format!(
        "{}{}",
        amount.trim_end_matches(".0"),
        [" bytes", "K", "M", "G", "T", "P", "E"][power as usize]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_one_limit_and_give_it_back() {
        let budget = Budget::default().with_memory(100);
        let mut first = budget.reserve(60).unwrap();
        assert_eq!(
            budget.clone().reserve(41).unwrap_err().kind(),
            ErrorKind::Memory
        );
        assert!(first.resize(u64::MAX).is_err());
        assert_eq!(budget.memory_left(), 40);
        drop(first);
        assert_eq!(budget.memory_left(), 100);
    }

    #[test]
    fn a_deadline_only_tightens_and_cancelling_reaches_clones() {
        let late = Budget::default()
            .with_time(Duration::ZERO)
            .with_time(Duration::MAX);
        assert_eq!(late.check().unwrap_err().kind(), ErrorKind::Time);
        let budget = Budget::default();
        let clone = budget.clone();
        budget.canceller().cancel();
        assert_eq!(clone.check().unwrap_err().kind(), ErrorKind::Interrupted);
    }
}
