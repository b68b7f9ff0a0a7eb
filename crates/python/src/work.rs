//! Runs work without the GIL, so that other threads go on and Ctrl-C is heard.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use grundy::api::Notify;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::notice_text;
use crate::error::raise;

/// How soon Ctrl-C is noticed.
const POLL: Duration = Duration::from_millis(20);

/// The limits of one call. Its clock runs from when it is made.
#[pyclass(frozen, module = "grundy._native")]
pub struct Budget(grundy::Budget);

#[pymethods]
impl Budget {
    #[new]
    fn new(time: Option<f64>, memory: Option<u64>, threads: Option<usize>) -> PyResult<Self> {
        let mut budget = grundy::Budget::default();
        if let Some(seconds) = time {
            let time = Duration::try_from_secs_f64(seconds);
            budget =
                budget.with_time(time.map_err(|cause| PyValueError::new_err(cause.to_string()))?);
        }
        if let Some(memory) = memory {
            budget = budget.with_memory(memory);
        }
        if let Some(threads) = threads {
            budget = budget.with_threads(threads);
        }
        Ok(Self(budget))
    }

    /// Stops, from any thread, the work that runs under this budget.
    fn cancel(&self) {
        self.0.canceller().cancel();
    }

    /// For work that is done in Python: fails if it is late, or may not hold so many bytes.
    fn check(&self, py: Python, bytes: u64) -> PyResult<()> {
        self.0
            .check()
            .and_then(|()| self.0.reserve(bytes))
            .map(drop)
            .map_err(|error| raise(py, &error))
    }
}

impl Budget {
    /// As [`run`](Self::run), and each notice becomes a warning, whether or not the work fails.
    pub fn run_and_warn<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&grundy::Budget, Notify) -> grundy::Result<T> + Send,
    ) -> PyResult<T> {
        let mut notices = Vec::new();
        let result = self.run(py, |budget| {
            work(budget, &mut |notice| notices.push(notice_text(notice)))
        });
        if !notices.is_empty() {
            py.import("grundy._errors")?
                .call_method1("warn", (notices,))?;
        }
        result
    }

    /// Runs `work` on a thread of its own. A signal whose handler raises cancels it, and that exception is passed on.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&grundy::Budget) -> grundy::Result<T> + Send,
    ) -> PyResult<T> {
        let caller = thread::current();
        let done = AtomicBool::new(false);
        thread::scope(|scope| {
            let worker = thread::Builder::new()
                .stack_size(grundy::STACK_BYTES)
                .spawn_scoped(scope, || {
                    let result = work(&self.0);
                    done.store(true, Ordering::Release);
                    caller.unpark();
                    result
                })?;
            let mut signals = Ok(());
            while signals.is_ok() && !done.load(Ordering::Acquire) && !worker.is_finished() {
                py.detach(|| thread::park_timeout(POLL));
                signals = py
                    .check_signals()
                    .inspect_err(|_| self.0.canceller().cancel());
            }
            let result = py
                .detach(|| worker.join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            signals.and_then(|()| result.map_err(|error| raise(py, &error)))
        })
    }
}
