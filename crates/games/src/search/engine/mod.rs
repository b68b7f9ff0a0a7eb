//! Normal-play questions about sums, answered by as many workers as there are threads.
//!
//! All workers search from the same root and share one table. A worker puts off an option that another is busy with,
//! so they spread out where every option must be searched.

mod stack;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use grundy_base::{Budget, Result, msg};

use crate::search::Game;
use crate::search::game::components_of;
use crate::search::known::{Known, MAX_VALUE, Question};
use crate::search::table::Table;
use worker::Worker;

/// The time between looks at the budget. A question that is answered sooner starts no thread.
const SLICE: Duration = Duration::from_millis(2);

/// A helper deeper than this is on a chain, where it would only copy the first worker's stack.
const HELPER_DEPTH: usize = 1 << 12;

/// The search under one convention. It is compiled anew for each game, and a [`Solver`](crate::search::Solver) holds
/// one for either convention. So this crate's own games use it directly, and pay only for what they need.
pub(crate) struct Engine<G: Game> {
    pub game: G,
    budget: Budget,
    table: Table<G::Position>,
    busy: Busy,
    /// Whether to stop at the first option that answers a question.
    pub prunes: bool,
    pub expansions: AtomicU64,
}

impl<G: Game> Engine<G> {
    pub fn new(game: G, budget: &Budget) -> Self {
        let busy = Busy(
            (0..budget.threads().min(256) * 1024)
                .map(|_| AtomicU32::new(0))
                .collect(),
        );
        Self {
            game,
            budget: budget.clone(),
            table: Table::new(budget),
            busy,
            prunes: true,
            expansions: 0.into(),
        }
    }

    /// What the table or a theorem says of a canonical component.
    #[inline]
    fn look_up(&self, position: &G::Position, hash: u64) -> Known {
        let known = self.table.get(position, hash);
        if known == Known::default()
            && let Some(value @ ..=MAX_VALUE) = self.game.known_value(position)
        {
            return Known::exactly(value);
        }
        known
    }

    pub fn value(&self, sum: &[G::Position]) -> Result<u32> {
        self.xor(components_of(&self.game, sum))
    }

    pub fn has_value(&self, sum: &[G::Position], value: u32) -> Result<bool> {
        // The hardest part is only asked whether it has the value that the others leave for it.
        let mut parts = components_of(&self.game, sum);
        parts.sort_by_key(|part| self.game.difficulty(part));
        let Some(hardest) = parts.pop() else {
            return Ok(value == 0);
        };
        let wanted = value ^ self.xor(parts)?;
        let question = if self.prunes {
            Question::whether(wanted)
        } else {
            Question::Value
        };
        Ok(self.ask(hardest, question)?.value() == Some(wanted))
    }

    fn xor(&self, parts: Vec<G::Position>) -> Result<u32> {
        let mut xor = 0;
        for part in parts {
            let known = self.ask(part, Question::Value)?;
            xor ^= known.value().expect("only a value answers the question");
        }
        Ok(xor)
    }

    fn ask(&self, root: G::Position, question: Question) -> Result<Known> {
        self.report()?;
        let mut worker = Worker::new(self, root.clone(), question)?;
        if let Some(known) = worker.run(SLICE)? {
            return Ok(known);
        }
        let done = AtomicBool::new(false);
        thread::scope(|scope| {
            let _stop_helpers = SetOnDrop(&done);
            for _ in 1..self.budget.threads() {
                // Helpers only fill the table, so one that fails, or fails to start, loses nothing.
                let helper = thread::Builder::new().stack_size(HELPER_STACK);
                worker.in_company |= helper
                    .spawn_scoped(scope, || self.help(root.clone(), question, &done))
                    .is_ok();
            }
            loop {
                self.report()?;
                if let Some(known) = worker.run(SLICE)? {
                    return Ok(known);
                }
            }
        })
    }

    fn help(&self, root: G::Position, question: Question, done: &AtomicBool) -> Result<()> {
        let mut worker = Worker::new(self, root, question)?;
        worker.in_company = true;
        while !done.load(Relaxed)
            && worker.depth() < HELPER_DEPTH
            && worker.run(SLICE / 4)?.is_none()
        {}
        Ok(())
    }

    fn report(&self) -> Result<()> {
        self.budget
            .report(msg!("positions"), self.expansions.load(Relaxed), None)
    }
}

/// As much machine stack as a main thread has, since a game's own code may recurse.
const HELPER_STACK: usize = 8 << 20;

/// Raises a flag on every way out of a scope, a panic in the game's code included.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// The hashes of positions that some worker is in. It is only a hint: a wrong answer costs time, not truth.
struct Busy(Box<[AtomicU32]>);

impl Busy {
    fn slot(&self, hash: u64) -> &AtomicU32 {
        &self.0[(((hash >> 32) * self.0.len() as u64) >> 32) as usize]
    }

    pub fn mark(&self, hash: u64) {
        self.slot(hash).store(hash as u32, Relaxed);
    }

    pub fn clear(&self, hash: u64) {
        self.slot(hash).store(0, Relaxed);
    }

    pub fn contains(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash as u32
    }
}
