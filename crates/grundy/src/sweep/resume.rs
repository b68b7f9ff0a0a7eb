//! Whether a sweep may keep a row that an earlier one made, under other ranges and limits.

use std::time::Duration;

use super::family::Family;
use super::request::Analysis;
use super::row::{Attempt, Row, Standing};
use crate::Budget;

/// Compares stored rows with what is asked now.
pub(crate) struct Resumption {
    now: Attempt,
    default_memory: u64,
    analysis: Analysis,
    last_heap: Option<u64>,
    has_lists: bool,
}

impl Resumption {
    pub fn new(family: &Family, budget: &Budget) -> Self {
        // Only a limit that was chosen outlasts another default.
        let chosen_memory = budget.clone().with_default_memory(0).memory_left();
        let now = Attempt {
            ranges: family.ranges().clone(),
            time: family
                .time_for_each(budget)
                .as_ref()
                .map(Duration::as_secs_f64),
            memory: if chosen_memory > 0 {
                Some(chosen_memory)
            } else {
                None
            },
        };
        Self {
            now,
            default_memory: Budget::default().memory_left() / budget.threads() as u64,
            analysis: family.analysis(),
            last_heap: family.last_heap(),
            has_lists: family.has_lists(),
        }
    }

    /// Whether a stored row answers what is asked now, so that its game need not run again.
    pub fn stands(&self, row: &Row) -> bool {
        if row.status == Standing::Proved && row.period.is_some() {
            return true;
        }
        let covers_range = row
            .heaps()
            .zip(self.last_heap)
            .is_some_and(|(heaps, last)| heaps > last);
        // The kernels' rows have a largest value. No prover has a part in them, so more time would add nothing.
        if covers_range && row.stopped.is_none() && row.statistics.contains_key("largest") {
            return true;
        }
        let Some(then) = &row.attempt else {
            return self.stands_without_attempt(row);
        };
        let time = |attempt: &Attempt| attempt.time.unwrap_or(f64::INFINITY);
        let memory = |attempt: &Attempt| attempt.memory.unwrap_or(self.default_memory);
        // A number of seconds need not come back from JSON to the last bit.
        let has_more = time(&self.now) > time(then) + 1e-6 || memory(&self.now) > memory(then);
        (then.ranges == self.now.ranges || covers_range)
            && (row.status == Standing::Proved || !has_more)
    }

    /// Judges a row that does not say what its game was given by what it shows.
    fn stands_without_attempt(&self, row: &Row) -> bool {
        match row.status {
            _ if self.analysis == Analysis::Quotient => false,
            // The checker that passed these rows could prove a false formula about lists.
            Standing::Proved => !self.has_lists,
            Standing::Error => self.now.ranges.is_empty(),
            _ => {
                row.heaps().is_some()
                    && row.stopped.is_some()
                    && self.now.time.is_some_and(|time| row.seconds >= time)
            }
        }
    }

    /// The row to store for a game that has just run. The later row counts, so it keeps what the earlier knew better.
    pub fn to_store(&self, new: Row, earlier: Option<Row>) -> Row {
        let row = match earlier {
            Some(old) if new.status != Standing::Proved => merged(old, new),
            _ => new,
        };
        Row {
            attempt: Some(self.now.clone()),
            ..row
        }
    }
}

fn merged(old: Row, new: Row) -> Row {
    if old.status == Standing::Proved && old.has_formula() && old.attempt.is_some() {
        // A proof holds whatever the ranges. The table's figures are the new ones.
        return Row {
            status: old.status,
            p: old.p,
            sg: old.sg,
            preperiod: None,
            period: None,
            saltus: None,
            error: None,
            ..new
        };
    }
    if !new.has_formula() && new.error.is_none() && new.heaps() < old.heaps() {
        old
    } else {
        new
    }
}
