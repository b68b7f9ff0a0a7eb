//! Accepts connections on loopback, and limits how many there are and how long each may last.
//!
//! `hyper` does the HTTP. Unlike the lighter servers it limits a request's head, sends each line of a response when it
//! is ready, and notices a hang-up while there is nothing to send.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use grundy_base::{Error, Result, msg};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{self, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::routes::Routes;
use super::supervise::Options;

const MOST_CONNECTIONS: usize = 64;
const MOST_HEAD_BYTES: usize = 64 << 10;
/// How long a client may take to send its whole request.
const PATIENCE: Duration = Duration::from_secs(10);

/// The workbench's server. It listens on loopback alone.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    routes: Arc<Routes>,
    runtime: Runtime,
}

impl Server {
    /// Listens on a port, or with 0 on any free one.
    pub fn bind(port: u16, options: Options) -> Result<Self> {
        let listen = || -> io::Result<Self> {
            let runtime = runtime::Builder::new_current_thread()
                .enable_all()
                .build()?;
            let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)))?;
            Ok(Self {
                address: listener.local_addr()?,
                listener,
                routes: Arc::new(Routes::new(options)),
                runtime,
            })
        };
        listen().map_err(|cause| {
            Error::input(msg!("cannot listen on port {port}: {cause}", port, cause)).help(msg!(
                "choose another with --port N, or any free one with --port 0"
            ))
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves for as long as the process lives.
    pub fn run(&self) -> ! {
        self.runtime.block_on(async {
            let connections = Arc::new(Semaphore::new(MOST_CONNECTIONS));
            loop {
                let permit = connections.clone().acquire_owned().await;
                let Ok((stream, _)) = self.listener.accept().await else {
                    // The system is short of something, which finished connections will give back.
                    sleep(Duration::from_millis(50)).await;
                    continue;
                };
                let routes = self.routes.clone();
                tokio::spawn(async move {
                    // An error here means that the client has gone, or has been told its fault.
                    let _ = serve(stream, &routes).await;
                    drop(permit);
                });
            }
        })
    }
}

/// Serves one request.
async fn serve(mut stream: TcpStream, routes: &Routes) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let sent_by = Instant::now() + PATIENCE;
    let service =
        service_fn(
            |request| async move { Ok::<_, Infallible>(routes.respond(request, sent_by).await) },
        );
    let exchange = http1::Builder::new()
        .keep_alive(false)
        .title_case_headers(true)
        .max_buf_size(MOST_HEAD_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(&mut stream), service);
    // A client that stops reading must not keep its place for ever.
    let longest = routes.longest_wait().saturating_add(2 * PATIENCE);
    let _ = timeout(longest, exchange).await?;
    // Closing with input unread would reset the connection, and the client would lose the reason for a refusal.
    stream.shutdown().await?;
    timeout_at(sent_by, io::copy(&mut stream, &mut io::sink())).await??;
    Ok(())
}
