//! The process that answers one question.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use grundy::api::word;
use grundy::{Budget, Locale};
use grundy_render::page::protocol::{Line, Problem, Progress, Request};
use grundy_render::page::reply;
use serde::{Deserialize, Serialize};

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
        Self {
            time: Duration::from_secs(30),
            memory: (machine.memory_left() / 2).min(1 << 30),
            threads: (machine.threads() - 1).max(1),
        }
    }
}

/// The one line that a worker reads.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub limits: Limits,
    #[serde(with = "word")]
    pub locale: Locale,
    /// As the page sent it.
    pub request: String,
}

impl Job {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a job has only text for keys") + "\n"
    }
}

/// Answers the question on standard input, as a worker of a [`Server`](crate::serve::Server).
///
/// It limits the memory of the whole process, and ends the process when the server goes away.
pub fn work() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let Job {
        limits,
        locale,
        request,
    } = serde_json::from_str(&line)?;
    std::thread::spawn(|| {
        let _ = io::stdin().read_line(&mut String::new());
        std::process::exit(0);
    });
    #[cfg(unix)]
    limit_memory(limits);
    let budget = Budget::unlimited()
        .with_memory(limits.memory)
        .with_threads(limits.threads)
        .with_progress(reporter(locale));
    send(&match Request::from_json(&request) {
        Ok(request) => reply(&request, locale, limits.time, &budget),
        Err(error) => Line::Problem(Problem::new(&error, locale)),
    })
}

fn send(line: &Line) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(line.to_json().as_bytes())?;
    output.flush()
}

fn reporter(locale: Locale) -> impl Fn(&grundy::Progress) + Send + Sync {
    let last = Mutex::new(Instant::now());
    move |progress| {
        if let Ok(mut last) = last.try_lock()
            && last.elapsed() >= PROGRESS_INTERVAL
        {
            *last = Instant::now();
            let _ = send(&Line::Progress(Progress {
                unit: progress.unit.render(locale),
                done: progress.done,
                total: progress.total,
            }));
        }
    }
}

/// A backstop for memory that the budget does not count. It leaves room for stacks and for tables that are growing.
#[cfg(unix)]
fn limit_memory(limits: Limits) {
    let stacks = (512 << 20) + (limits.threads as u64).saturating_mul(grundy::STACK_BYTES as u64);
    let most = limits.memory.saturating_mul(2).saturating_add(stacks);
    for (resource, most) in [(rlimit::Resource::DATA, most), (rlimit::Resource::CORE, 0)] {
        // Where the system has no such limit, the budget alone must do.
        let _ = resource
            .get()
            .and_then(|(soft, hard)| resource.set(soft.min(most), hard));
    }
}
