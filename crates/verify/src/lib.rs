//! Checks certificates. This crate, with the language and the automata below it, is all that a proof trusts.
//!
//! A [`Certificate`] holds the rules and the claim as text, and hints. [`verify`] reads the rules again, builds
//! every obligation itself and decides each. A bad hint can make it fail, but never succeed.
//!
//! ```
//! let certificate = r#"{
//!     "format": "grundy-certificate", "version": 1,
//!     "rules": "param m = 2 where m >= 1  state n  move n - k for k in 1..m", "any": ["m"],
//!     "claim": {"sg": "n % (m + 1)"},
//!     "proof": {"rank": ["n"], "theory": {"numeration": {"base": 2}, "modulus": 1, "listed": 0, "lemmas": []}}
//! }"#;
//! assert!(grundy_verify::verify(certificate, &Default::default())?.valid);
//! # Ok::<(), grundy_base::Error>(())
//! ```

pub mod automata;
mod certificate;
mod check;
mod game;
mod obligations;
mod period;
mod symbolic;

pub use certificate::{
    About, Certificate, Claim, DefTable, HeapCode, Invariant, MOST_BYTES, Period, Proof,
};
pub use check::{Verdict, verify};

/// The checker's parts, with which the prover searches. They may change in any version.
#[doc(hidden)]
pub mod parts {
    pub use crate::check::{Decision, MOST_STATES, Session, check, on_large_stack};
    pub use crate::game::{Branch, Game, Part, Property};
    pub use crate::obligations::{Obligation, Topic};
    pub use crate::period::{Theorem, Values, theorem_for};
    pub use crate::symbolic::{Symbol, is_recursive};
}
