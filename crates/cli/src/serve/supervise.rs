//! Runs one worker, passes its lines on to the page, and ends it.

use std::convert::Infallible;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::pin::Pin;
use std::process::Stdio;
use std::task::{Context, Poll};
use std::time::Duration;

use grundy_base::{Error, ErrorKind, Locale, Result, msg};
use grundy_render::page::protocol::{Line, Problem};
use hyper::body::{Body, Bytes, Frame};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::worker::{Job, Limits};

/// How long after its time limit a worker may take to say what it has.
const GRACE: Duration = Duration::from_secs(2);
const MOST_OUTPUT_BYTES: u64 = 64 << 20;
/// How many lines may wait for a slow page.
const BACKLOG: usize = 16;

/// How a server works.
#[derive(Clone, Debug)]
pub struct Options {
    /// A program that calls [`work`](crate::serve::work).
    pub worker: PathBuf,
    /// Its arguments.
    pub worker_arguments: Vec<OsString>,
    /// The limits of each question.
    pub limits: Limits,
    /// The language of the page, until its reader chooses one.
    pub locale: Locale,
}

/// The body of a response: a worker's lines as they come. It is dropped when the page hangs up, which ends the worker.
pub(super) struct Lines {
    receiver: mpsc::Receiver<Bytes>,
    supervisor: JoinHandle<()>,
}

impl Lines {
    /// Starts a worker, which holds the permit for as long as it lives.
    pub fn start(
        options: Options,
        locale: Locale,
        request: String,
        permit: OwnedSemaphorePermit,
    ) -> Self {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        let job = Job {
            limits: options.limits,
            locale,
            request,
        };
        let supervisor = tokio::spawn(async move {
            let time = job.limits.time.saturating_add(GRACE);
            let ended = timeout(time, relay(&options, &job, &sender)).await;
            drop(permit);
            let late = Error::new(ErrorKind::Time, msg!("the time limit was reached"));
            let last = match ended.unwrap_or(Err(late)) {
                Ok(line) => line,
                Err(error) => Line::Problem(Problem::new(&error, locale)).to_json().into(),
            };
            let _ = sender.send(last).await;
        });
        Self {
            receiver,
            supervisor,
        }
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.supervisor.abort();
    }
}

impl Body for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let line = self.receiver.poll_recv(context);
        line.map(|line| Some(Ok(Frame::data(line?))))
    }
}

/// Passes progress on, and returns the last line. The worker is killed when this returns or is dropped.
async fn relay(options: &Options, job: &Job, progress: &mpsc::Sender<Bytes>) -> Result<Bytes> {
    let mut worker = spawn(options).map_err(|cause| {
        Error::input(msg!("cannot start a process for the work: {cause}", cause))
    })?;
    // The input stays open, since a worker takes its end for the end of the server.
    let input = worker.stdin.as_mut().expect("the input is a pipe");
    // A worker that cannot take its job has ended, which its output will tell.
    let _ = input.write_all(job.to_json().as_bytes()).await;
    let output = worker.stdout.as_mut().expect("the output is a pipe");
    let mut output = BufReader::new(output.take(MOST_OUTPUT_BYTES));
    loop {
        let mut line = Vec::new();
        if output.read_until(b'\n', &mut line).await.is_err() || !line.ends_with(b"\n") {
            return Err(Error::new(
                ErrorKind::Memory,
                msg!(
                    "the work ended without an answer: it ran out of memory, or met a bug in Grundy"
                ),
            ));
        }
        if !Line::is_progress(&line) {
            return Ok(line.into());
        }
        let _ = progress.send(line.into()).await;
    }
}

fn spawn(options: &Options) -> io::Result<Child> {
    Command::new(&options.worker)
        .args(&options.worker_arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
}
