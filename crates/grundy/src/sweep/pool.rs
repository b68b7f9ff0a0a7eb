//! Runs games in turn or side by side, each within limits of its own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use grundy_base::{msg, with_large_stack};

use super::family::Family;
use super::row::Row;
use crate::{Budget, Cancel, Error, ErrorKind, Result, STACK_BYTES};

/// How soon a cancellation is noticed.
const POLL: Duration = Duration::from_millis(20);
/// How many rows may wait for a slow reader.
const BACKLOG: usize = 64;

impl Family {
    /// Analyses the games with these numbers, one to a thread, and hands over each row as soon as it is ready.
    ///
    /// The budget's time limit is for each game. So is its memory limit, if one was chosen; otherwise the threads
    /// share it. With one thread, the caller's own does the work. A game that a cancellation cuts short has no row.
    pub fn run<E: From<Error>>(
        &self,
        indices: &[usize],
        budget: &Budget,
        finished: impl FnMut(usize, Row) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some(index) = indices.iter().find(|&&index| index >= self.size()) {
            return Err(Error::input(msg!("this family has no game number {index}", index)).into());
        }
        let threads = budget.threads().min(indices.len()).max(1);
        let memory = budget
            .clone()
            .with_default_memory(budget.memory_left() / threads as u64)
            .memory_left();
        if threads == 1 {
            // A caller that has a stack of the usual size has used a little of it, and needs no second one.
            with_large_stack(STACK_BYTES - (1 << 20), || {
                self.run_in_turn(indices, memory, budget, finished)
            })
        } else {
            self.run_side_by_side(indices, threads, memory, budget, finished)
        }
    }

    fn run_in_turn<E: From<Error>>(
        &self,
        indices: &[usize],
        memory: u64,
        budget: &Budget,
        mut finished: impl FnMut(usize, Row) -> Result<(), E>,
    ) -> Result<(), E> {
        // The caller's cancellation reaches the game, but the progress that the caller sees is that of the sweep.
        let own = budget
            .without_work_limit()
            .with_memory(memory)
            .with_threads(1)
            .with_progress(|_| {});
        let time = self.time_for_each(budget);
        for (done, &index) in indices.iter().enumerate() {
            report(budget, done, indices.len())?;
            if let Some(row) = self.analyse(index, &starting_now(&own, time)) {
                finished(index, row)?;
            }
        }
        Ok(report(budget, indices.len(), indices.len())?)
    }

    fn run_side_by_side<E: From<Error>>(
        &self,
        indices: &[usize],
        threads: usize,
        memory: u64,
        budget: &Budget,
        finished: impl FnMut(usize, Row) -> Result<(), E>,
    ) -> Result<(), E> {
        let time = self.time_for_each(budget);
        // One budget a thread, which its games use in turn, so that none is charged for another's memory.
        let own: Vec<_> = (0..threads)
            .map(|_| Budget::unlimited().with_memory(memory))
            .collect();
        let next = &AtomicUsize::new(0);
        let (sender, receiver) = sync_channel(BACKLOG);
        thread::scope(|scope| {
            let _stop = StopOnDrop(own.iter().map(Budget::canceller).collect());
            for (started, own) in own.iter().enumerate() {
                let sender = sender.clone();
                let work = move || {
                    while let Some(&index) = indices.get(next.fetch_add(1, Relaxed))
                        && let Some(row) = self.analyse(index, &starting_now(own, time))
                    {
                        if sender.send((index, row)).is_err() {
                            break;
                        }
                    }
                };
                let spawned = thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, work);
                // Fewer threads than were asked for still do all the work.
                if let Err(cause) = spawned
                    && started == 0
                {
                    let message = msg!("cannot start a thread: {cause}", cause);
                    return Err(Error::new(ErrorKind::Memory, message).into());
                }
            }
            drop(sender);
            collect(receiver, indices.len(), budget, finished)
        })
    }
}

/// The budget of a game that starts now.
fn starting_now(budget: &Budget, time: Option<Duration>) -> Budget {
    match time {
        Some(time) => budget.renewed().with_time(time),
        None => budget.clone(),
    }
}

/// Reports progress. Only a cancellation ends a sweep, since its time limit is for each game.
fn report(budget: &Budget, done: usize, total: usize) -> Result<()> {
    match budget.report(msg!("games"), done as u64, Some(total as u64)) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        _ => Ok(()),
    }
}

struct StopOnDrop(Vec<Cancel>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        for work in &self.0 {
            work.cancel();
        }
    }
}

fn collect<E: From<Error>>(
    rows: Receiver<(usize, Row)>,
    total: usize,
    budget: &Budget,
    mut finished: impl FnMut(usize, Row) -> Result<(), E>,
) -> Result<(), E> {
    let mut done = 0;
    loop {
        match rows.recv_timeout(POLL) {
            Ok((index, row)) => {
                finished(index, row)?;
                done += 1;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        if let Err(error) = report(budget, done, total) {
            // The rows that are ready are kept.
            for (index, row) in rows.try_iter().take(BACKLOG) {
                finished(index, row)?;
            }
            return Err(error.into());
        }
    }
}
