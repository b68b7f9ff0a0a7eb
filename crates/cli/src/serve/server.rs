//! Accepts connections, refuses foreign ones, and routes the rest.

use std::borrow::Cow;
use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use grundy_base::{Error, Locale, Message, Result, format_bytes, msg};

use crate::serve::Limits;
use crate::serve::http::{Connection, Head, MOST_BODY, Refusal};
use crate::serve::supervise::supervise;

const MOST_CONNECTIONS: usize = 64;
/// A page has the search for a pattern and one view at work, so this serves a few pages at once.
const MOST_WORKERS: usize = 6;

const INDEX: &str = include_str!("../../page/index.html");
const FILES: [(&str, &str, &str); 4] = [
    (
        "/workbench.js",
        "text/javascript",
        include_str!("../../page/workbench.js"),
    ),
    (
        "/workbench.css",
        "text/css",
        include_str!("../../page/workbench.css"),
    ),
    (
        "/icon.svg",
        "image/svg+xml",
        include_str!("../../page/icon.svg"),
    ),
    (
        "/licenses.txt",
        "text/plain",
        include_str!("../../page/licenses.txt"),
    ),
];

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

/// The workbench's server. It listens on loopback alone.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    options: Options,
    connections: Slots,
    workers: Slots,
}

impl Server {
    /// Listens on a port, or with 0 on any free one.
    pub fn bind(port: u16, options: Options) -> Result<Self> {
        let listen = || {
            TcpListener::bind((Ipv4Addr::LOCALHOST, port))
                .and_then(|new| Ok((new.local_addr()?, new)))
        };
        let (address, listener) = listen().map_err(|cause| {
            Error::input(msg!("cannot listen on port {port}: {cause}", port, cause)).help(msg!(
                "choose another with --port N, or any free one with --port 0"
            ))
        })?;
        let (connections, workers) = (Slots::new(MOST_CONNECTIONS), Slots::new(MOST_WORKERS));
        Ok(Self {
            listener,
            address,
            options,
            connections,
            workers,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves for as long as the process lives.
    pub fn run(&self) -> ! {
        thread::scope(|scope| {
            loop {
                let Some(slot) = self.connections.take(Duration::from_secs(1)) else {
                    continue;
                };
                let accepted = self
                    .listener
                    .accept()
                    .and_then(|(stream, _)| Connection::new(stream));
                let started = accepted.and_then(|connection| {
                    thread::Builder::new().spawn_scoped(scope, move || {
                        self.serve(connection);
                        drop(slot);
                    })
                });
                // The system is short of something, which finished connections will give back.
                if started.is_err() {
                    thread::sleep(Duration::from_millis(50));
                }
            }
        })
    }

    fn serve(&self, mut connection: Connection) {
        let head = connection.head();
        let locale = match head
            .as_ref()
            .ok()
            .and_then(|head| head.one("accept-language"))
        {
            Some(languages) if languages.starts_with("zh") => Locale::Zh,
            Some(_) => Locale::En,
            None => self.options.locale,
        };
        let sent = head
            .and_then(|head| self.route(&mut connection, &head, locale))
            .unwrap_or_else(|refusal| {
                connection.respond(
                    refusal.status(),
                    "text/plain",
                    reason(refusal).render(locale).as_bytes(),
                )
            });
        if sent.is_ok() {
            connection.finish();
        }
    }

    fn route(
        &self,
        connection: &mut Connection,
        head: &Head,
        locale: Locale,
    ) -> Result<io::Result<()>, Refusal> {
        if !is_own(head) {
            return Err(Refusal::Foreign);
        }
        match (head.method.as_str(), head.path.as_str()) {
            ("POST", "/ask") => {
                // No other site can make a browser send this type unasked.
                if head
                    .one("content-type")
                    .and_then(|text| text.split(';').next())
                    != Some("application/json")
                {
                    return Err(Refusal::NotJson);
                }
                let request = connection.body(head)?;
                let _slot = self
                    .workers
                    .take(self.options.limits.time)
                    .ok_or(Refusal::Busy)?;
                let started = connection.respond("200 OK", "application/x-ndjson", b"");
                Ok(started
                    .and_then(|()| supervise(&self.options, locale, request, &connection.stream)))
            }
            (method @ ("GET" | "HEAD"), path) => {
                let (media_type, text) = self.file(path).ok_or(Refusal::NotFound)?;
                Ok(connection.respond(
                    "200 OK",
                    media_type,
                    if method == "GET" {
                        text.as_bytes()
                    } else {
                        b""
                    },
                ))
            }
            _ => Err(Refusal::NotFound),
        }
    }

    fn file(&self, path: &str) -> Option<(&'static str, Cow<'static, str>)> {
        match (path, self.options.locale) {
            ("/", Locale::En) => Some(("text/html", INDEX.into())),
            ("/", Locale::Zh) => Some((
                "text/html",
                INDEX.replacen(r#"lang="en""#, r#"lang="zh-CN""#, 1).into(),
            )),
            _ => FILES
                .iter()
                .find(|file| file.0 == path)
                .map(|&(_, media_type, text)| (media_type, text.into())),
        }
    }
}

/// Whether a request is addressed to this machine by a name that no other site can own, and comes from our own page.
/// The port is free, so that it can be forwarded.
fn is_own(head: &Head) -> bool {
    let Some(host) = head.one("host") else {
        return false;
    };
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(name))
        && head
            .all("origin")
            .all(|origin| origin.strip_prefix("http://") == Some(host))
}

fn reason(refusal: Refusal) -> Message {
    match refusal {
        Refusal::Malformed | Refusal::NotJson => msg!("this is not a request of the workbench"),
        Refusal::Foreign => {
            msg!("the workbench answers only its own page, at 127.0.0.1 or localhost")
        }
        Refusal::NotFound => msg!("there is no such page"),
        Refusal::TooLarge => {
            msg!(
                "the workbench takes at most {size} at once",
                size = format_bytes(MOST_BODY as u64)
            )
        }
        Refusal::Busy => msg!("the workbench is busy with other questions"),
    }
}

/// A counting semaphore.
#[derive(Debug)]
struct Slots {
    free: Mutex<usize>,
    freed: Condvar,
}

struct Slot<'s>(&'s Slots);

impl Slots {
    fn new(count: usize) -> Self {
        Self {
            free: Mutex::new(count),
            freed: Condvar::new(),
        }
    }

    fn take(&self, patience: Duration) -> Option<Slot<'_>> {
        let (mut free, _) = self
            .freed
            .wait_timeout_while(self.free.lock().ok()?, patience, |free| *free == 0)
            .ok()?;
        *free = free.checked_sub(1)?;
        Some(Slot(self))
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.freed.notify_one();
    }
}
