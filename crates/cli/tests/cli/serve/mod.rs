//! The server on a port of its own, with shell scripts for workers. `web/test` has the real ones.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use grundy::Locale;
use grundy_cli::serve::{Limits, Options, Server};

const ANSWERS: &str = r#"read order; echo '{"progress":{}}'; echo '{"answer":42}'"#;
/// Tells its process id, and then ignores its limits.
const HANGS: &str = r#"read order; echo "{\"progress\":$$}"; exec sleep 600"#;

fn options(script: &str, time: Duration) -> Options {
    let (worker, worker_arguments) = ("sh".into(), vec!["-c".into(), script.into()]);
    Options {
        worker,
        worker_arguments,
        limits: Limits {
            time,
            ..Limits::default()
        },
        locale: Locale::En,
    }
}

fn start(script: &str, time: Duration) -> SocketAddr {
    let server = Server::bind(0, options(script, time)).unwrap();
    let address = server.address();
    std::thread::spawn(move || server.run());
    address
}

fn send(address: SocketAddr, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

fn response(address: SocketAddr, request: &str) -> String {
    let mut text = String::new();
    send(address, request).read_to_string(&mut text).unwrap();
    text
}

/// The body of the answer to a question, put together from its chunks.
fn answer(address: SocketAddr) -> String {
    let response = response(address, &plain_question());
    let (_, chunks) = response.split_once("\r\n\r\n").unwrap();
    // Each chunk follows a line with its size.
    chunks.split("\r\n").skip(1).step_by(2).collect()
}

fn status(address: SocketAddr, request: &str) -> u16 {
    response(address, request)[9..12].parse().unwrap()
}

fn question(headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "POST /ask HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

fn plain_question() -> String {
    question("Host: localhost", "{}")
}

const MINUTE: Duration = Duration::from_secs(60);

#[test]
fn it_serves_its_page_on_loopback_and_no_other_file() {
    let address = start(ANSWERS, MINUTE);
    assert!(address.ip().is_loopback());
    let get = |path: &str| format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n");
    let page = response(address, &get("/?from=link"));
    assert!(
        page.contains("Content-Security-Policy: default-src 'none'")
            && page.contains(r#"<html lang="en">"#)
    );
    let linked: Vec<&str> = page
        .split('"')
        .filter(|piece| piece.starts_with('/'))
        .collect();
    assert_eq!(
        linked
            .iter()
            .map(|path| status(address, &get(path)))
            .collect::<Vec<_>>(),
        [200; 3]
    );
    for path in ["/Cargo.toml", "/../Cargo.toml", "/page/index.html", "/ask"] {
        assert_eq!(status(address, &get(path)), 404, "{path}");
    }
}

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let address = start(ANSWERS, MINUTE);
    for (headers, expected) in [
        ("Host: localhost:8000\r\nOrigin: http://localhost:8000", 200),
        ("Host: 127.0.0.1:8000", 200),
        ("Host: [::1]", 200),
        ("Host: example.test", 403),
        ("Host: localhost.example.test:8000", 403),
        ("Host: localhost:80@example.test", 403),
        ("Host: localhost\r\nHost: example.test", 403),
        ("Accept: */*", 403),
        ("Host: localhost:8000\r\nOrigin: http://example.test", 403),
        ("Host: localhost:8000\r\nOrigin: http://localhost:9000", 403),
        ("Host: localhost:8000\r\nOrigin: null", 403),
    ] {
        assert_eq!(
            status(address, &question(headers, "{}")),
            expected,
            "{headers}"
        );
    }
    assert_eq!(
        status(address, "GET / HTTP/1.1\r\nHost: example.test\r\n\r\n"),
        403
    );
}

#[test]
fn oversized_and_malformed_requests_are_refused() {
    let address = start(ANSWERS, MINUTE);
    assert_eq!(
        status(address, &question("Host: localhost", &" ".repeat(2 << 20))),
        413
    );
    assert_eq!(
        status(
            address,
            &format!("GET /{} HTTP/1.1\r\n\r\n", "a".repeat(1 << 20))
        ),
        431
    );
    assert_eq!(
        status(
            address,
            &plain_question().replace("application/json", "text/plain")
        ),
        415
    );
    assert_eq!(
        status(
            address,
            &plain_question().replace("Length: 2", "Length: -2")
        ),
        400
    );
    assert_eq!(status(address, "\0\0\0\r\n\r\n"), 400);
    let chunked = format!(
        "POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n200000\r\n{}\r\n0\r\n\r\n",
        " ".repeat(2 << 20)
    );
    assert_eq!(status(address, &chunked), 413);
    assert_eq!(answer(address), "{\"progress\":{}}\n{\"answer\":42}\n");
}

#[test]
fn a_worker_that_dies_or_overruns_costs_one_answer() {
    let address = start(r#"read order; printf '{"answer":'; exit 1"#, MINUTE);
    for _ in 0..10 {
        assert!(answer(address).starts_with("{\"problem\":"));
    }
    assert!(answer(start(HANGS, Duration::ZERO)).contains("the time limit was reached"));
}

#[test]
fn hanging_up_ends_the_worker() {
    let mut lines = BufReader::new(send(start(HANGS, 10 * MINUTE), &plain_question()))
        .lines()
        .map(Result::unwrap);
    let progress = lines.find(|line| line.starts_with('{')).unwrap();
    let id = progress.trim_matches(|character: char| !character.is_ascii_digit());
    let probe = format!("kill -0 {id}");
    let lives = || {
        Command::new("sh")
            .args(["-c", &probe])
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    };
    assert!(lives());
    drop(lines);
    let started = Instant::now();
    while lives() {
        assert!(started.elapsed() < MINUTE);
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_port_that_is_taken_is_an_error_that_names_it() {
    let port = start(ANSWERS, MINUTE).port();
    let error = Server::bind(port, options(ANSWERS, MINUTE)).unwrap_err();
    assert!(error.message().english().contains(&port.to_string()));
}
