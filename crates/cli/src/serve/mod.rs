//! The workbench in a browser: a server on loopback, with the page built in.
//!
//! The [`Server`] never reads a game. It hands each question to a new process that calls [`work`], and ends that
//! process when the page hangs up or time runs out. So a game that exhausts its memory or finds a bug costs one answer.
//!
//! The files in `page/` are built from `web/` by `npm run build`.

mod routes;
mod server;
mod supervise;
mod worker;

pub use server::Server;
pub use supervise::Options;
pub use worker::{Limits, work};
