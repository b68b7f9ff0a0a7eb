//! From a game to its formula: guesses it, searches for its proof, and puts it to work.
//!
//! Nothing here is trusted. A claim is proved only when the checker has accepted its certificate.

pub mod apply;
pub mod find;
mod learn;
pub mod prove;
