//! Finds the answer at given inputs.

use std::hash::BuildHasher;

use grundy_base::Meter;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::find::rows::Rows;

/// The tables of the first stages come first among the rows, and are enough to guess from.
const INDEXED: usize = 50_000;

/// The answers of a table of numbers, by a hash of their inputs. A collision only costs a wrong proposal.
pub(super) struct Index(FxHashMap<u64, i64>);

impl Index {
    pub fn new(rows: &Rows, work: &Meter) -> Self {
        work.goes_on(rows.len().min(INDEXED) as u64 * 30);
        Self(
            rows.iter()
                .take(INDEXED)
                .map(|(inputs, answer)| (FxBuildHasher.hash_one(inputs), answer))
                .collect(),
        )
    }

    pub fn get(&self, inputs: &[i64]) -> Option<i64> {
        self.0.get(&FxBuildHasher.hash_one(inputs)).copied()
    }
}
