//! Tests of the finder through its public API.

mod games;
mod reading;
mod tables;
