//! The kernels, and the choice among them by the shape of the code.
//!
//! | code | kernel | work for a heap |
//! | --- | --- | --- |
//! | no splits | [`takes`] | each interval of amounts |
//! | finite, splits in two | [`breaks`], by [`dense`] or [`sparse`] | each split, or each rare heap |
//! | any other | [`general`], with [`knapsack`] for many parts | each split in two, as sets of values |
//!
//! The clock only sizes batches, and tells a thread when to stop waiting for another. No value depends on it.

mod breaks;
mod dense;
mod filter;
mod general;
mod isa;
mod knapsack;
mod scan;
mod set;
mod shape;
mod sparse;
mod takes;

use std::time::Duration;

use grundy_base::{Budget, Instant, Message, Result, msg};

pub(crate) use breaks::Breaks;
pub(crate) use general::General;
pub(crate) use isa::Isa;
use takes::Takes;

use crate::heaps::tally::Tally;
use crate::heaps::{Code, Restriction, Values};

/// About how long a kernel works before it hands control back.
const SLICE: Duration = Duration::from_millis(20);

/// Whatever computes the next values of a game.
pub(crate) enum Kernel {
    Takes(Takes),
    Breaks(Box<Breaks>),
    General(Box<General>),
}

impl Kernel {
    pub fn new(code: &Code, isa: Isa, budget: &Budget) -> Self {
        let equal_parts = code
            .kinds()
            .any(|digit| digit.restriction() == Restriction::AllEqual);
        match code.most_heaps() {
            Some(0 | 1) if code.tail().len() <= 1 => Self::Takes(Takes::new(code, budget)),
            Some(2) if code.is_finite() && !equal_parts => {
                Self::Breaks(Box::new(Breaks::new(code, isa, budget)))
            }
            _ => Self::General(Box::new(General::new(code, budget))),
        }
    }

    /// Works for a slice of time on `values`, all of which `tally` counts, and never makes them more than `end`.
    /// Whatever it has added is exact, also after an error. It is not to be used again after one.
    pub fn step(
        &mut self,
        code: &Code,
        values: &mut Values,
        tally: &Tally,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        match self {
            // Its tables of flags and labels take values of 16 bits at most.
            Self::Breaks(_) if values.width() == 4 => {
                *self = Self::General(Box::new(General::new(code, budget)));
                Ok(())
            }
            Self::Takes(kernel) => kernel.step(values, end),
            Self::Breaks(kernel) => kernel.step(values, tally, end, budget),
            Self::General(kernel) => kernel.step(values, end, budget),
        }
    }

    /// About how many units of work the next heap takes, judged from the values so far and nothing else.
    pub fn work_per_heap(&self, tally: &Tally) -> u64 {
        match self {
            Self::Takes(kernel) => kernel.work_per_heap(),
            Self::Breaks(kernel) => kernel.work_per_heap(tally),
            Self::General(kernel) => kernel.work_per_heap(tally.heaps),
        }
    }

    /// What it does, for `-v`.
    pub fn description(&self) -> Message {
        match self {
            Self::Takes(_) => msg!("a sliding window, since no move splits a heap"),
            Self::Breaks(kernel) if kernel.has_been_sparse() => {
                msg!("the sparse kernel, since a mask leaves few rare heaps")
            }
            Self::Breaks(_) => msg!(
                "the dense kernel, since moves split a heap in two and no sparse space is in use"
            ),
            Self::General(_) => {
                msg!("tables of the values of splits, since the code needs the general kernel")
            }
        }
    }
}

/// Sizes batches of heaps so that each takes about a [`SLICE`].
#[derive(Debug)]
struct Pace {
    heaps: usize,
    least: usize,
}

impl Pace {
    fn new(least: usize) -> Self {
        Self {
            heaps: least,
            least,
        }
    }

    /// Learns from a batch of `heaps` that began at `started`.
    fn adjust(&mut self, heaps: usize, started: Instant) {
        let elapsed = started.elapsed();
        if elapsed > 2 * SLICE {
            self.heaps = (self.heaps / 2).max(self.least);
        } else if elapsed < SLICE && heaps >= self.heaps {
            self.heaps *= 2;
        }
    }
}
