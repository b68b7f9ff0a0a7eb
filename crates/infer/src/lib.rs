//! From a game to its formula: guesses it, searches for its proof, and puts it to work.
//!
//! [`find`] and [`prove`] know nothing of each other. [`establish`] runs them in turn, and hands on to [`apply`].
//!
//! Nothing here is trusted. A claim is proved only when the checker has accepted its certificate.

pub mod apply;
pub mod establish;
pub mod find;
mod learn;
pub mod prove;
