//! Runs games side by side, each within limits of its own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use grundy_base::msg;

use crate::sweep::{Family, Row};
use crate::{Budget, Cancel, Error, ErrorKind, Result};

/// Rules nest, and every stage recurses over them.
const STACK: usize = 64 << 20;
/// How soon a cancellation is noticed.
const POLL: Duration = Duration::from_millis(20);
/// How many rows may wait for a slow reader.
const BACKLOG: usize = 64;

impl Family {
    /// Analyses the games with these numbers, one to a thread, and hands over each row as soon as it is ready.
    ///
    /// The budget's time limit is for each game. So is its memory limit, if one was chosen; otherwise the threads
    /// share it. A game that a cancellation cuts short has no row.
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
        let time = self.time_for_each(budget);
        // One budget a thread, which its games use in turn, so that none is charged for another's memory.
        let own: Vec<_> = (0..threads)
            .map(|_| Budget::unlimited().with_memory(memory))
            .collect();
        let (next, (sender, receiver)) = (AtomicUsize::new(0), sync_channel(BACKLOG));
        thread::scope(|scope| {
            let _stop = StopOnDrop(own.iter().map(Budget::canceller).collect());
            for (started, own) in own.iter().enumerate() {
                let (sender, next) = (sender.clone(), &next);
                let work = move || {
                    while let Some(&index) = indices.get(next.fetch_add(1, Relaxed)) {
                        let budget = time.into_iter().fold(own.clone(), Budget::with_time);
                        if self
                            .analyse(index, &budget)
                            .is_none_or(|row| sender.send((index, row)).is_err())
                        {
                            break;
                        }
                    }
                };
                // Fewer threads than were asked for still do all the work.
                if let (Err(cause), 0) = (
                    thread::Builder::new()
                        .stack_size(STACK)
                        .spawn_scoped(scope, work),
                    started,
                ) {
                    return Err(Error::new(
                        ErrorKind::Memory,
                        msg!("cannot start a thread: {cause}", cause),
                    )
                    .into());
                }
            }
            drop(sender);
            collect(receiver, indices.len(), budget, finished)
        })
    }
}

struct StopOnDrop(Vec<Cancel>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(Cancel::cancel);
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
            Ok((index, row)) => finished(index, row).map(|()| done += 1)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        if let Err(error) = budget.report(msg!("games"), done, Some(total as u64))
            && error.kind() == ErrorKind::Interrupted
        {
            rows.try_iter()
                .take(BACKLOG)
                .try_for_each(|(index, row)| finished(index, row))?;
            return Err(error.into());
        }
    }
}
