//! One thread's depth-first search.
//!
//! A position's value is the least k that no option has. So a frame looks among its options for 0, then 1, and so on,
//! asking each only whether it has that value. A frame that is asked about a small value looks for that one first, since
//! an option that has it settles the matter.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use grundy_base::{Error, ErrorKind, Instant, Reservation, Result, msg};

use super::Engine;
use super::stack::{Branch, Part, Stack};
use crate::search::game::decompose;
use crate::search::known::{Known, PRUNED_VALUES, Question};
use crate::search::table::hash_of;
use crate::search::{Game, Options};

/// Threads share out only the frames this near the root. Deeper ones are too small, or part of a mere chain.
const SHARED_DEPTH: usize = 64;

/// Values from here up are rare, so to look for one first would go through nearly every line of play in vain.
const COMMON_VALUES: u8 = 4;

/// How many options are generated between looks at the clock and at the other threads' results.
const STRIDE: usize = 2048;

pub(crate) struct Worker<'a, G: Game> {
    engine: &'a Engine<G>,
    stack: Stack<G::Position>,
    options: Options<G::Position>,
    scratch: Vec<G::Position>,
    reservation: Reservation,
    reserved: usize,
    expansions: u32,
    reported: u32,
    /// Options generated since the last pause.
    effort: usize,
    /// Whether other threads work on the same question.
    pub in_company: bool,
}

impl<'a, G: Game> Worker<'a, G> {
    /// A worker that is about to ask `question` of a canonical component.
    pub fn new(engine: &'a Engine<G>, position: G::Position, question: Question) -> Result<Self> {
        let hash = hash_of(&position);
        let known = engine.look_up(&position, hash);
        let mut worker = Self {
            engine,
            stack: Stack::new(Part {
                position,
                hash,
                known,
            }),
            options: Options::default(),
            scratch: Vec::new(),
            reservation: engine.budget.reserve(0)?,
            reserved: 0,
            expansions: 0,
            reported: 0,
            effort: 0,
            in_company: false,
        };
        if !known.answers(question) {
            worker.enter(0, question)?;
        }
        Ok(worker)
    }

    pub fn depth(&self) -> usize {
        self.stack.frames.len()
    }

    /// Searches for about `time`. Gives what is known of the root, once that answers the question.
    ///
    /// The next call goes on where this one stops, so the clock has no say in the result.
    pub fn run(&mut self, time: Duration) -> Result<Option<Known>> {
        let start = Instant::now();
        while !self.stack.frames.is_empty() {
            match self.next_question() {
                Some((part, question)) => self.enter(part, question)?,
                None => self.leave(),
            }
            if self.effort >= STRIDE {
                self.effort = 0;
                self.abandon_answered_frames();
                if start.elapsed() >= time {
                    break;
                }
            }
        }
        self.engine
            .expansions
            .fetch_add(self.expansions.wrapping_sub(self.reported).into(), Relaxed);
        self.reported = self.expansions;
        if self.stack.frames.is_empty() {
            Ok(Some(self.stack.parts[0].known))
        } else {
            Ok(None)
        }
    }

    /// Starts on a part: lists its options, and looks them up.
    fn enter(&mut self, part: u32, question: Question) -> Result<()> {
        let game = &self.engine.game;
        game.options(&self.stack.parts[part as usize].position, &mut self.options)?;
        if self.in_company && self.stack.frames.len() < SHARED_DEPTH {
            self.engine.busy.mark(self.stack.parts[part as usize].hash);
        }
        self.stack.push(game, part, question, self.expansions)?;
        self.expansions = self.expansions.wrapping_add(1);
        // A game may be slow to list even a few options.
        self.effort += self.options.lengths.len() + STRIDE / 32;
        self.add_branches(part, question);
        self.reserve()
    }

    /// Turns the listed options into branches, easiest first. It stops if one of them answers the question.
    fn add_branches(&mut self, part: u32, question: Question) {
        let (engine, game, stack) = (self.engine, &self.engine.game, &mut self.stack);
        let first_branch = stack.branches.len();
        let mut known = stack.parts[part as usize].known;
        let mut positions = self.options.parts.drain(..);
        for length in self.options.lengths.drain(..) {
            let (first, mut solved) = (stack.parts.len(), 0);
            for position in positions.by_ref().take(length) {
                decompose(game, position, &mut self.scratch, |position| {
                    let hash = hash_of(&position);
                    let known = engine.look_up(&position, hash);
                    if let Some(value) = known.value() {
                        solved ^= value;
                    } else {
                        stack.owned += game.heap_bytes(&position);
                        stack.parts.push(Part {
                            position,
                            hash,
                            known,
                        });
                    }
                });
            }
            if stack.parts.len() == first {
                known.exclude(solved);
                if known.answers(question) {
                    stack.parts[part as usize].known = known;
                    return;
                }
            }
            stack.branches.push(Branch {
                parts: first as u32..stack.parts.len() as u32,
                solved,
                rank: 0,
            });
        }
        stack.parts[part as usize].known = known;
        for branch in &mut stack.branches[first_branch..] {
            let parts = &mut stack.parts[branch.parts.start as usize..branch.parts.end as usize];
            let (mut total, mut hardest) = (0.0, (0, 0));
            for (index, part) in parts.iter().enumerate() {
                let difficulty = game.difficulty(&part.position);
                total += difficulty as f32;
                hardest = hardest.max((difficulty, index));
            }
            if parts.len() > 1 {
                parts.swap(hardest.1, parts.len() - 1);
            }
            branch.rank = total.to_bits();
        }
        stack.branches[first_branch..]
            .sort_unstable_by_key(|branch| (branch.rank, branch.parts.start));
    }

    fn reserve(&mut self) -> Result<()> {
        let bytes = self.stack.bytes();
        if bytes <= self.reserved {
            return Ok(());
        }
        if self.stack.parts.len().max(self.stack.branches.len()) > i32::MAX as usize {
            return Err(Error::new(
                ErrorKind::Memory,
                msg!("the line of play is too long to search"),
            ));
        }
        self.reserved = bytes + bytes / 8;
        while let Err(error) = self.reservation.resize(self.reserved as u64) {
            if !self.engine.table.shrink() {
                return Err(error.note(msg!(
                    "the line of play was {count} moves long",
                    count = self.depth()
                )));
            }
        }
        Ok(())
    }

    /// What the top frame must learn next, and of which part. None when its own question is answered.
    fn next_question(&mut self) -> Option<(u32, Question)> {
        let shared = self.in_company && self.depth() < SHARED_DEPTH;
        let Stack {
            frames,
            branches,
            parts,
            ..
        } = &mut self.stack;
        let frame = frames.last_mut()?;
        let own = frame.part as usize;
        while !parts[own].known.answers(frame.question) {
            let floor = parts[own].known.floor();
            let sought = match frame.question {
                Question::Is(value) if !frame.absent && value < COMMON_VALUES => value.into(),
                Question::Is(value) if frame.absent && floor == u32::from(value) => {
                    parts[own].known = Known::exactly(floor);
                    break;
                }
                _ if self.engine.prunes => floor,
                _ => PRUNED_VALUES,
            };
            if sought != u32::from(frame.sought) {
                (frame.sought, frame.cursor) = (sought as u8, frame.first_branch);
                (frame.deferred, frame.insisting) = (false, false);
            }
            let Some(branch) = branches.get_mut(frame.cursor as usize) else {
                if frame.deferred && !frame.insisting {
                    (frame.cursor, frame.insisting) = (frame.first_branch, true);
                } else if sought < PRUNED_VALUES && sought != floor {
                    frame.absent = true;
                } else if sought < PRUNED_VALUES {
                    parts[own].known = Known::exactly(sought);
                } else {
                    parts[own].known =
                        Known::exactly(mex(&branches[frame.first_branch as usize..]));
                }
                continue;
            };
            if let Some((part, question)) = open_question(self.engine, branch, parts, sought) {
                // All threads help with the first branch, since it most often makes the others needless.
                let may_defer = shared && !frame.insisting && frame.cursor > frame.first_branch;
                if !(may_defer && self.engine.busy.contains(parts[part as usize].hash)) {
                    return Some((part, question));
                }
                frame.deferred = true;
            } else if branch.parts.is_empty() {
                parts[own].known.exclude(branch.solved);
            }
            frame.cursor += 1;
        }
        None
    }

    /// Stores what the top frame has learned, and drops it.
    fn leave(&mut self) {
        let Some(frame) = self.stack.pop(&self.engine.game) else {
            return;
        };
        let Part {
            position,
            hash,
            known,
        } = &self.stack.parts[frame.part as usize];
        self.engine.table.put(
            &self.engine.game,
            position,
            *hash,
            *known,
            self.expansions.wrapping_sub(frame.entered),
        );
        if self.in_company && self.depth() < SHARED_DEPTH {
            self.engine.busy.clear(*hash);
        }
        self.effort += 1;
    }

    /// Drops the work below any frame whose question another thread has answered.
    fn abandon_answered_frames(&mut self) {
        if !self.in_company {
            return;
        }
        let answered = self
            .stack
            .frames
            .iter()
            .take(SHARED_DEPTH)
            .position(|frame| {
                let part = &mut self.stack.parts[frame.part as usize];
                part.known
                    .merge(self.engine.table.get(&part.position, part.hash));
                part.known.answers(frame.question)
            });
        while answered.is_some_and(|depth| self.depth() > depth) {
            self.leave();
        }
    }
}

/// What must still be asked to tell whether a branch has the value `sought`, or from [`PRUNED_VALUES`] up, which it has.
fn open_question<G: Game>(
    engine: &Engine<G>,
    branch: &mut Branch,
    parts: &mut [Part<G::Position>],
    sought: u32,
) -> Option<(u32, Question)> {
    while !branch.parts.is_empty() {
        let last = branch.parts.len() == 1 && sought < PRUNED_VALUES;
        let question = if last {
            Question::whether(sought ^ branch.solved)
        } else {
            Question::Value
        };
        let part = &mut parts[branch.parts.start as usize];
        if !part.known.answers(question) {
            part.known
                .merge(engine.table.get(&part.position, part.hash));
        }
        let Some(value) = part.known.value() else {
            if part.known.answers(question) {
                return None;
            }
            return Some((branch.parts.start, question));
        };
        branch.solved ^= value;
        branch.parts.start += 1;
    }
    None
}

/// The least value that none of these solved branches has.
fn mex(branches: &[Branch]) -> u32 {
    let mut seen = vec![false; branches.len() + 1];
    for branch in branches
        .iter()
        .filter(|branch| branch.solved as usize <= branches.len())
    {
        seen[branch.solved as usize] = true;
    }
    seen.iter().take_while(|&&seen| seen).count() as u32
}
