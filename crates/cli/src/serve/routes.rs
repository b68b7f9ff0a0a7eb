//! Refuses foreign and malformed requests, serves the page's files, and starts a worker for each question.

use std::sync::Arc;
use std::time::Duration;

use grundy_base::{Locale, Message, format_bytes, msg};
use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderName};
use hyper::{Method, Request, StatusCode};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout, timeout_at};

use super::supervise::{Lines, Options};

const MOST_BODY_BYTES: usize = 1 << 20;
/// A page has the search for a pattern and one view at work, so this serves a few pages at once.
const MOST_WORKERS: usize = 6;

/// The page loads nothing from elsewhere, runs no inline script, and stands in no frame.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Content = Either<Full<Bytes>, Lines>;
type Response = hyper::Response<Content>;

/// Why a request is not served.
enum Refusal {
    Malformed,
    Foreign,
    NotFound,
    TooLarge,
    NotJson,
    Busy,
}

impl Refusal {
    fn explained(self) -> (StatusCode, Message) {
        let stray = msg!("this is not a request of the workbench");
        match self {
            Self::Malformed => (StatusCode::BAD_REQUEST, stray),
            Self::NotJson => (StatusCode::UNSUPPORTED_MEDIA_TYPE, stray),
            Self::Foreign => (
                StatusCode::FORBIDDEN,
                msg!("the workbench answers only its own page, at 127.0.0.1 or localhost"),
            ),
            Self::NotFound => (StatusCode::NOT_FOUND, msg!("there is no such page")),
            Self::TooLarge => (
                StatusCode::PAYLOAD_TOO_LARGE,
                msg!(
                    "the workbench takes at most {size} at once",
                    size = format_bytes(MOST_BODY_BYTES as u64)
                ),
            ),
            Self::Busy => (
                StatusCode::SERVICE_UNAVAILABLE,
                msg!("the workbench is busy with other questions"),
            ),
        }
    }
}

#[derive(Debug)]
pub(super) struct Routes {
    options: Options,
    workers: Arc<Semaphore>,
}

impl Routes {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            workers: Arc::new(Semaphore::new(MOST_WORKERS)),
        }
    }

    /// How long a question may wait for a worker, and then for its answer.
    pub fn longest_wait(&self) -> Duration {
        self.options.limits.time.saturating_mul(2)
    }

    /// Answers a request whose body must have arrived at `sent_by`.
    pub async fn respond(&self, request: Request<Incoming>, sent_by: Instant) -> Response {
        let locale = match only_value(request.headers(), header::ACCEPT_LANGUAGE) {
            Some(languages) if languages.starts_with("zh") => Locale::Zh,
            Some(_) => Locale::En,
            None => self.options.locale,
        };
        let routed = match (request.method(), request.uri().path()) {
            _ if !is_own(request.headers()) => Err(Refusal::Foreign),
            (&Method::POST, "/ask") => self.ask(request, locale, sent_by).await,
            (&Method::GET | &Method::HEAD, path) => self.file(path),
            _ => Err(Refusal::NotFound),
        };
        routed.unwrap_or_else(|refusal| {
            let (status, reason) = refusal.explained();
            response(status, "text/plain", whole(reason.render(locale)))
        })
    }

    async fn ask(
        &self,
        request: Request<Incoming>,
        locale: Locale,
        sent_by: Instant,
    ) -> Result<Response, Refusal> {
        // No other site can make a browser send this type unasked.
        let content_type = only_value(request.headers(), header::CONTENT_TYPE);
        if content_type.and_then(|text| text.split(';').next()) != Some("application/json") {
            return Err(Refusal::NotJson);
        }
        if request.body().size_hint().lower() > MOST_BODY_BYTES as u64 {
            return Err(Refusal::TooLarge);
        }
        let body = Limited::new(request.into_body(), MOST_BODY_BYTES);
        let question = match timeout_at(sent_by, body.collect()).await {
            Ok(Ok(body)) => String::from_utf8_lossy(&body.to_bytes()).into_owned(),
            Ok(Err(cause)) if cause.is::<LengthLimitError>() => return Err(Refusal::TooLarge),
            _ => return Err(Refusal::Malformed),
        };
        let permit = self.workers.clone().acquire_owned();
        let Ok(Ok(permit)) = timeout(self.options.limits.time, permit).await else {
            return Err(Refusal::Busy);
        };
        let lines = Lines::start(self.options.clone(), locale, question, permit);
        Ok(response(
            StatusCode::OK,
            "application/x-ndjson",
            Either::Right(lines),
        ))
    }

    fn file(&self, path: &str) -> Result<Response, Refusal> {
        let (media_type, text) = match path {
            "/" => ("text/html", include_str!("../../page/index.html")),
            "/workbench.js" => ("text/javascript", include_str!("../../page/workbench.js")),
            "/workbench.css" => ("text/css", include_str!("../../page/workbench.css")),
            "/icon.svg" => ("image/svg+xml", include_str!("../../page/icon.svg")),
            "/licenses.txt" => ("text/plain", include_str!("../../page/licenses.txt")),
            _ => return Err(Refusal::NotFound),
        };
        let content = if path == "/" && self.options.locale == Locale::Zh {
            whole(text.replacen(r#"lang="en""#, r#"lang="zh-CN""#, 1))
        } else {
            whole(text)
        };
        Ok(response(StatusCode::OK, media_type, content))
    }
}

fn whole(text: impl Into<Bytes>) -> Content {
    Either::Left(Full::new(text.into()))
}

fn response(status: StatusCode, media_type: &str, content: Content) -> Response {
    hyper::Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header("cross-origin-resource-policy", "same-origin")
        .body(content)
        .expect("these headers are well formed")
}

/// The value of a header that is there exactly once.
fn only_value(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).into_iter();
    match (values.next(), values.next()) {
        (Some(value), None) => value.to_str().ok(),
        _ => None,
    }
}

/// Whether a request is addressed to this machine by a name that no other site can own, and comes from our own page.
/// The port is free, so that it can be forwarded.
fn is_own(headers: &HeaderMap) -> bool {
    let Some(host) = only_value(headers, header::HOST) else {
        return false;
    };
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let is_loopback = ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(name));
    let own_origin = format!("http://{host}");
    let mut origins = headers.get_all(header::ORIGIN).into_iter();
    is_loopback && origins.all(|origin| *origin == own_origin)
}
