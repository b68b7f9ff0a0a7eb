//! Normal-play questions about sums, answered by as many workers as there are threads.
//!
//! All workers search from the same root and share one table. A worker puts off an option that another is busy with,
//! so they spread out where every option must be searched.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use grundy_base::{Budget, Result, msg};

use crate::search::Game;
use crate::search::game::components_of;
use crate::search::known::{Known, MAX_VALUE, Question};
use crate::search::table::Table;
use crate::search::worker::Worker;

/// The time between looks at the budget. A question that is answered sooner starts no thread.
const SLICE: Duration = Duration::from_millis(2);

/// A helper deeper than this is on a chain, where it would only copy the first worker's stack.
const HELPER_DEPTH: usize = 1 << 12;

pub(crate) struct Engine<G: Game> {
    pub game: G,
    pub budget: Budget,
    pub table: Table<G::Position>,
    pub busy: Busy,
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
    pub fn look_up(&self, position: &G::Position, hash: u64) -> Known {
        let known = self.table.get(position, hash);
        let by_theorem = (known == Known::default())
            .then(|| self.game.known_value(position))
            .flatten();
        by_theorem
            .filter(|&value| value <= MAX_VALUE)
            .map_or(known, Known::exactly)
    }

    pub fn value(&self, sum: &[G::Position]) -> Result<u32> {
        self.xor(components_of(&self.game, sum))
    }

    pub fn has_value(&self, sum: &[G::Position], value: u32) -> Result<bool> {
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
        parts.into_iter().try_fold(0, |sum, part| {
            Ok(sum
                ^ self
                    .ask(part, Question::Value)?
                    .value()
                    .expect("only a value answers the question"))
        })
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
pub(crate) struct Busy(Box<[AtomicU32]>);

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
