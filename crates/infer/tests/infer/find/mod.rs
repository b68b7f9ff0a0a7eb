//! Tests of the finder through its public API.

mod evidence;
mod games;
mod reading;
mod tables;
