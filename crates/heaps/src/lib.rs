//! Octal and other take-and-break games: codes, fast kernels and proved periods.

mod code;

pub use code::{Code, Digit, HeapMove, Restriction};
