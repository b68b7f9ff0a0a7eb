//! As much of HTTP as the page needs: one request a connection, and a response that ends when the connection does.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MOST_HEAD: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
pub(crate) const MOST_BODY: usize = 1 << 20;
/// How long a client may take to send its whole request, or to take a piece of the response.
const PATIENCE: Duration = Duration::from_secs(10);

/// The page loads nothing from elsewhere, runs no inline script, and stands in no frame.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Why a request is not served.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    Malformed,
    Foreign,
    NotFound,
    TooLarge,
    NotJson,
    Busy,
}

impl Refusal {
    pub fn status(self) -> &'static str {
        match self {
            Self::Malformed => "400 Bad Request",
            Self::Foreign => "403 Forbidden",
            Self::NotFound => "404 Not Found",
            Self::TooLarge => "413 Content Too Large",
            Self::NotJson => "415 Unsupported Media Type",
            Self::Busy => "503 Service Unavailable",
        }
    }
}

pub(crate) struct Head {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
}

impl Head {
    fn new(request: &httparse::Request) -> Self {
        let header = |header: &httparse::Header| {
            (
                header.name.into(),
                String::from_utf8_lossy(header.value).into(),
            )
        };
        Self {
            method: request.method.unwrap_or_default().into(),
            path: request
                .path
                .and_then(|path| path.split('?').next())
                .unwrap_or_default()
                .into(),
            headers: request.headers.iter().map(header).collect(),
        }
    }

    /// Every value of a header.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers
            .iter()
            .filter(move |(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
    }

    /// The value of a header that is there exactly once.
    pub fn one(&self, name: &str) -> Option<&str> {
        let mut values = self.all(name);
        values.next().filter(|_| values.next().is_none())
    }
}

pub(crate) struct Connection {
    pub stream: TcpStream,
    unread: Vec<u8>,
    deadline: Instant,
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        Ok(Self {
            stream,
            unread: Vec::new(),
            deadline: Instant::now() + PATIENCE,
        })
    }

    fn receive(&mut self) -> Result<(), Refusal> {
        let mut piece = [0; 16 << 10];
        // A timeout of zero is an error, which is what a missed deadline should be.
        let left = self.deadline.saturating_duration_since(Instant::now());
        match self
            .stream
            .set_read_timeout(Some(left))
            .and_then(|()| self.stream.read(&mut piece))
        {
            Ok(0) | Err(_) => return Err(Refusal::Malformed),
            Ok(count) => self.unread.extend(&piece[..count]),
        }
        Ok(())
    }

    pub fn head(&mut self) -> Result<Head, Refusal> {
        while self.unread.len() <= MOST_HEAD {
            self.receive()?;
            let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(length) =
                request.parse(&self.unread).or(Err(Refusal::Malformed))?
            {
                let head = Head::new(&request);
                self.unread.drain(..length);
                return Ok(head);
            }
        }
        Err(Refusal::TooLarge)
    }

    pub fn body(&mut self, head: &Head) -> Result<Vec<u8>, Refusal> {
        let length: usize = head
            .one("content-length")
            .and_then(|text| text.parse().ok())
            .ok_or(Refusal::Malformed)?;
        if length > MOST_BODY {
            return Err(Refusal::TooLarge);
        }
        while self.unread.len() < length {
            self.receive()?;
        }
        Ok(self.unread.drain(..length).collect())
    }

    /// Starts the response. More of the body may follow on the stream.
    pub fn respond(&mut self, status: &str, media_type: &str, body: &[u8]) -> io::Result<()> {
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nConnection: close\r\n\
             Cache-Control: no-store\r\nContent-Security-Policy: {POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\r\n"
        );
        self.stream.write_all(&[head.as_bytes(), body].concat())
    }

    /// Ends the response. Closing with input unread would reset the connection, and the client would lose the reason.
    pub fn finish(mut self) {
        if self.stream.shutdown(Shutdown::Write).is_ok() {
            while self.receive().is_ok() {
                self.unread.clear();
            }
        }
    }
}
