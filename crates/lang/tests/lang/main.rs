//! The language, through its public functions.

mod errors;
mod expressions;
mod games;
mod primes;
mod printing;
