//! The line of play under search, kept on the heap so that it may be millions of moves long.

use std::ops::Range;

use grundy_base::{Error, ErrorKind, msg};
use hashbrown::HashTable;

use crate::search::Game;
use crate::search::known::{Known, Question};

/// Frames up to this depth are indexed by position. On a longer line an index would cost more than the search, so a new
/// frame is also compared with the one at the last power of two, which an endless line must meet again (Brent's method).
const INDEXED_DEPTH: usize = 1 << 12;

/// A canonical component of an option.
pub(crate) struct Part<P> {
    pub position: P,
    pub hash: u64,
    pub known: Known,
}

/// An option of a position on the stack.
pub(crate) struct Branch {
    /// Its unsolved parts, the hardest last.
    pub parts: Range<u32>,
    /// The xor of its solved parts.
    pub solved: u32,
    /// The difficulty, as the bits of a float, which sort as the float does.
    pub rank: u32,
}

/// A position under search. Its branches and their parts are those above the marks that it holds.
pub(crate) struct Frame {
    /// The part that it is about, which also holds what is known so far.
    pub part: u32,
    pub first_part: u32,
    pub first_branch: u32,
    /// The next branch to try for the value `sought`.
    pub cursor: u32,
    /// The count of expansions when it was entered, wrapped.
    pub entered: u32,
    pub question: Question,
    /// The value that is looked for among the options.
    pub sought: u8,
    /// Whether no option has the value that the question is about.
    pub absent: bool,
    /// Whether this pass left branches to other threads, and whether it is now going back for them.
    pub deferred: bool,
    pub insisting: bool,
}

pub(crate) struct Stack<P> {
    pub frames: Vec<Frame>,
    pub branches: Vec<Branch>,
    pub parts: Vec<Part<P>>,
    /// The parts of the first frames, by position, to find cycles.
    line: HashTable<u32>,
    /// What the positions own on the heap.
    pub owned: usize,
}

impl<P: Eq> Stack<P> {
    pub fn new(root: Part<P>) -> Self {
        Self {
            frames: Vec::new(),
            branches: Vec::new(),
            parts: vec![root],
            line: HashTable::new(),
            owned: 0,
        }
    }

    /// The memory in use. Spare capacity is never touched, so it takes none.
    pub fn bytes(&self) -> usize {
        let vectors =
            size_of_val(&*self.frames) + size_of_val(&*self.branches) + size_of_val(&*self.parts);
        vectors + self.line.allocation_size() + self.owned
    }

    /// Puts a frame with no branches on top, or fails if its position is on the stack already.
    pub fn push(
        &mut self,
        game: &impl Game<Position = P>,
        part: u32,
        question: Question,
        now: u32,
    ) -> Result<(), Error> {
        let Part { position, hash, .. } = &self.parts[part as usize];
        let same = |&other: &u32| {
            self.parts[other as usize].hash == *hash
                && self.parts[other as usize].position == *position
        };
        let landmark = self
            .frames
            .len()
            .checked_ilog2()
            .map(|power| self.frames[(1 << power) - 1].part);
        if let Some(earlier) = self
            .line
            .find(*hash, same)
            .copied()
            .or(landmark.filter(same))
        {
            return Err(self.cycle(game, earlier));
        }
        if self.frames.len() < INDEXED_DEPTH {
            self.line
                .insert_unique(*hash, part, |&other| self.parts[other as usize].hash);
        }
        let (first_part, first_branch) = (self.parts.len() as u32, self.branches.len() as u32);
        self.frames.push(Frame {
            part,
            first_part,
            first_branch,
            cursor: first_branch,
            entered: now,
            question,
            sought: 0,
            deferred: false,
            insisting: false,
            absent: false,
        });
        Ok(())
    }

    pub fn pop(&mut self, game: &impl Game<Position = P>) -> Option<Frame> {
        let frame = self.frames.pop()?;
        if let Ok(entry) = self
            .line
            .find_entry(self.parts[frame.part as usize].hash, |&other| {
                other == frame.part
            })
        {
            entry.remove();
        }
        self.branches.truncate(frame.first_branch as usize);
        self.owned -= self
            .parts
            .drain(frame.first_part as usize..)
            .map(|part| game.heap_bytes(&part.position))
            .sum::<usize>();
        Some(frame)
    }

    /// The error for a move from the top of the stack back to the part `start`.
    fn cycle(&self, game: &impl Game<Position = P>, start: u32) -> Error {
        const SHOWN: usize = 12;
        let round = &self.frames[self.frames.partition_point(|frame| frame.part < start)..];
        let describe = |part: u32| game.describe(&self.parts[part as usize].position);
        let mut steps: Vec<String> = round
            .iter()
            .take(SHOWN)
            .map(|frame| describe(frame.part))
            .collect();
        if round.len() > SHOWN {
            steps.push("...".into());
        }
        steps.push(describe(start));
        let message = msg!(
            "play can return to a position: {cycle}",
            cycle = steps.join(" -> ")
        );
        let error = Error::new(ErrorKind::Cycle, message);
        if round.len() > SHOWN {
            error.note(msg!("the cycle has {count} moves", count = round.len()))
        } else {
            error
        }
    }
}
