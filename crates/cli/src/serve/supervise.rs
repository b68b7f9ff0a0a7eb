//! Runs one worker, passes its lines on to the page, and ends it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use grundy_base::{Error, ErrorKind, Locale, msg};

use crate::serve::Options;
use crate::serve::protocol::{Line, Voice};
use crate::serve::worker::Order;

/// How long after its time limit a worker may take to say what it has.
const GRACE: Duration = Duration::from_secs(2);
const MOST_OUTPUT: u64 = 64 << 20;

enum Event {
    Line(Vec<u8>),
    WorkerEnded,
    PageGone,
}

/// A process that does not outlive this value.
struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Writes the body of the response. An error means that the page has gone.
pub(crate) fn supervise(
    options: &Options,
    locale: Locale,
    request: Vec<u8>,
    mut page: &TcpStream,
) -> io::Result<()> {
    let (sender, events) = mpsc::sync_channel(16);
    let failure = match start(options, locale, &request, page, sender) {
        Ok(_worker) => relay(&events, options.limits.time.saturating_add(GRACE), page)?,
        Err(cause) => Some(Error::input(msg!(
            "cannot start a process for the work: {cause}",
            cause
        ))),
    };
    let line = failure.map(|error| Line::Problem(Voice::new(locale, None).problem(&error)).text());
    page.write_all(line.unwrap_or_default().as_bytes())
}

fn start(
    options: &Options,
    locale: Locale,
    request: &[u8],
    page: &TcpStream,
    events: SyncSender<Event>,
) -> io::Result<Worker> {
    let mut command = Command::new(&options.worker);
    command
        .args(&options.worker_arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut worker = Worker(command.spawn()?);
    let (Some(input), Some(output)) = (&mut worker.0.stdin, worker.0.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let (mut page, page_events) = (page.try_clone()?, events.clone());
    page.set_read_timeout(None)?;
    thread::Builder::new().spawn(move || {
        // The page sends nothing after its request, so a read returns only when the connection closes.
        let _ = page.read(&mut [0]);
        page_events.send(Event::PageGone)
    })?;
    thread::Builder::new().spawn(move || {
        let (mut output, mut line) = (BufReader::new(output.take(MOST_OUTPUT)), Vec::new());
        while output.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
            events.send(Event::Line(std::mem::take(&mut line)))?;
        }
        events.send(Event::WorkerEnded)
    })?;
    let request = String::from_utf8_lossy(request).into_owned();
    let order = serde_json::to_string(&Order {
        limits: options.limits,
        chinese: locale == Locale::Zh,
        request,
    })?;
    // A worker that cannot take its order has ended, which its output will tell.
    let _ = input.write_all((order + "\n").as_bytes());
    Ok(worker)
}

/// Passes lines on up to the last one. If that never comes, it returns why.
fn relay(
    events: &Receiver<Event>,
    time: Duration,
    mut page: &TcpStream,
) -> io::Result<Option<Error>> {
    let started = Instant::now();
    while let Some(left) = time.checked_sub(started.elapsed()) {
        match events.recv_timeout(left) {
            Ok(Event::Line(line)) if Line::is_progress(&line) => page.write_all(&line)?,
            Ok(Event::Line(line)) => return page.write_all(&line).map(|()| None),
            Ok(Event::PageGone) => return Err(io::ErrorKind::ConnectionAborted.into()),
            Ok(Event::WorkerEnded) => {
                let message = msg!(
                    "the work ended without an answer: it ran out of memory, or met a bug in Grundy"
                );
                return Ok(Some(Error::new(ErrorKind::Memory, message)));
            }
            Err(_) => break,
        }
    }
    Ok(Some(Error::new(
        ErrorKind::Time,
        msg!("the time limit was reached"),
    )))
}
