//! The process that answers one question.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use grundy_base::{Budget, Error, Locale, Message, Progress, msg};
use serde::{Deserialize, Serialize};

use crate::serve::answer::answer;
use crate::serve::protocol::{Line, Request, Voice};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);

/// What one question may use.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// The time.
    pub time: Duration,
    /// The memory, in bytes.
    pub memory: u64,
    /// The threads.
    pub threads: usize,
}

/// Half a minute, a gigabyte if the machine can spare it, and all cores but one, which is the browser's.
impl Default for Limits {
    fn default() -> Self {
        let machine = Budget::default();
        let (memory, threads) = (
            (machine.memory_left() / 2).min(1 << 30),
            (machine.threads() - 1).max(1),
        );
        Self {
            time: Duration::from_secs(30),
            memory,
            threads,
        }
    }
}

/// The one line that a worker reads.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub limits: Limits,
    pub chinese: bool,
    /// As the page sent it.
    pub request: String,
}

/// Answers the question on standard input, as a worker of a [`Server`](crate::serve::Server).
///
/// It limits the memory of the whole process, and ends the process when the server goes away.
pub fn work() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let order: Order = serde_json::from_str(&line)?;
    std::thread::spawn(|| {
        let _ = io::stdin().read_line(&mut String::new());
        std::process::exit(0);
    });
    #[cfg(unix)]
    limit_memory(order.limits);
    let locale = if order.chinese {
        Locale::Zh
    } else {
        Locale::En
    };
    let budget = Budget::unlimited()
        .with_memory(order.limits.memory)
        .with_threads(order.limits.threads);
    let line = reply(
        &order.request,
        locale,
        order.limits.time,
        &budget.with_progress(reporter(locale)),
    );
    send(&line)
}

pub(crate) fn reply(request: &str, locale: Locale, time: Duration, budget: &Budget) -> Line {
    let request: Result<Request, _> = serde_json::from_str(request);
    let voice = Voice::new(locale, request.as_ref().ok());
    let answered = match &request {
        Ok(request) => answer(request, voice, time, budget),
        Err(cause) => Err(Error::input(msg!("this is not a request of the workbench"))
            .note(Message::verbatim(cause))),
    };
    answered.map_or_else(|error| Line::Problem(voice.problem(&error)), Line::Answer)
}

fn send(line: &Line) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(line.text().as_bytes())?;
    output.flush()
}

fn reporter(locale: Locale) -> impl Fn(&Progress) + Send + Sync {
    let last = Mutex::new(Instant::now());
    move |progress| {
        let Some(mut last) = last
            .try_lock()
            .ok()
            .filter(|last| last.elapsed() >= PROGRESS_INTERVAL)
        else {
            return;
        };
        *last = Instant::now();
        let _ = send(&Line::Progress {
            unit: progress.unit.render(locale),
            done: progress.done,
            total: progress.total,
        });
    }
}

/// A backstop for memory that the budget does not count. It leaves room for stacks and for tables that are growing.
#[cfg(unix)]
fn limit_memory(limits: Limits) {
    let stacks = (512 << 20) + (limits.threads as u64).saturating_mul(64 << 20);
    let most = limits.memory.saturating_mul(2).saturating_add(stacks);
    for (resource, most) in [(rlimit::Resource::DATA, most), (rlimit::Resource::CORE, 0)] {
        // Where the system has no such limit, the budget alone must do.
        let _ = resource
            .get()
            .and_then(|(soft, hard)| resource.set(soft.min(most), hard));
    }
}
