//! The general engines: depth-first search with an explicit stack, for any evaluation, that remembers every position.

mod store;
mod sweep;

use std::cmp::Reverse;

use grundy_base::{Budget, Error, Meter, Reservation, Result};
use grundy_lang::Rules;

use crate::cell::{OPEN, UNKNOWN};
use crate::evaluation::{Evaluation, total};
use crate::expand::Expander;
use crate::jit::Sweeper;
use crate::metered::LONG_SEARCH;
use crate::options::OptionList;
use crate::{faults, key, packed};
use store::{Node, Store};

/// The work of finding one option in the grid or the hash table.
const LOOKUP: u64 = 30;

/// A position on the line of play, with where its share of each of the memo's stacks begins.
struct Frame {
    node: Node,
    worths: usize,
    parts: usize,
    unvisited: usize,
}

/// Why a search ended before its root was solved.
enum Stop {
    Failed(Error),
    /// An option lies outside the grid, which may grow to these dimensions.
    Grow(Vec<u64>),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) struct Memo<'a, E: Evaluation> {
    rules: &'a Rules,
    evaluation: E,
    expander: Expander<'a>,
    store: Store<E::Worth>,
    sweeper: Option<Sweeper>,
    /// The most cells that the grid may grow to.
    most_cells: u64,
    /// Whether a key is a whole sum, as it must be for an evaluation that does not add.
    whole_sums: bool,
    /// Whether every option is one key.
    one_part_each: bool,
    line: Vec<Frame>,
    /// For each position on the line: the worths of its solved options, the parts of its other options, and those
    /// of the parts that it still waits for.
    worths: Vec<E::Worth>,
    parts: Vec<Node>,
    unvisited: Vec<Node>,
    line_memory: Reservation,
    // The rest is scratch space, which is kept to save allocations.
    options: OptionList,
    key: Vec<u8>,
    point: Vec<u64>,
    hashes: Vec<u64>,
    unsolved: Vec<(u64, Node)>,
}

impl<'a, E: Evaluation> Memo<'a, E> {
    /// With `eager`, the rules are compiled at the first position.
    pub fn new(
        rules: &'a Rules,
        evaluation: E,
        budget: &Budget,
        whole_sums: bool,
        eager: bool,
    ) -> Result<Self> {
        Ok(Self {
            rules,
            evaluation,
            expander: Expander::new(rules, budget, eager)?,
            store: Store::new(budget)?,
            sweeper: None,
            most_cells: 0,
            whole_sums,
            one_part_each: whole_sums || !rules.program().splits(),
            line: Vec::new(),
            worths: Vec::new(),
            parts: Vec::new(),
            unvisited: Vec::new(),
            line_memory: budget.reserve(0)?,
            options: OptionList::default(),
            key: Vec::new(),
            point: Vec::new(),
            hashes: Vec::new(),
            unsolved: Vec::new(),
        })
    }

    /// The worth of a legal position.
    pub fn evaluate(&mut self, key: &[u8], meter: &Meter) -> Result<E::Worth> {
        loop {
            let stop = match self.search(key, meter) {
                Ok(worth) => return Ok(worth),
                Err(stop) => stop,
            };
            for frame in std::mem::take(&mut self.line) {
                self.store.set(frame.node, UNKNOWN);
            }
            (self.worths, self.parts, self.unvisited) = Default::default();
            self.line_memory.resize(0)?;
            match stop {
                Stop::Failed(error) => return Err(error),
                Stop::Grow(dims) => self.grow(dims, meter)?,
            }
        }
    }

    fn search(&mut self, key: &[u8], meter: &Meter) -> Result<E::Worth, Stop> {
        let root = self.node(key)?;
        if self.store.word(root) == UNKNOWN {
            self.open(root, meter)?;
        }
        let mut solved = 0;
        while let Some(frame) = self.line.last() {
            // A part stays on the stack until it is solved, so that its worth is seen.
            if let Some(&part) = self.unvisited[frame.unvisited..].last() {
                match self.store.word(part) {
                    OPEN => return Err(self.cycle(part).into()),
                    UNKNOWN => self.open(part, meter)?,
                    word => match self.store.decode(word) {
                        Some(option)
                            if self.one_part_each && self.evaluation.is_decisive(option) =>
                        {
                            // The parts go unread, and the position closes with what is known.
                            self.unvisited.truncate(frame.unvisited);
                            self.parts.truncate(frame.parts);
                            self.worths.push(option);
                        }
                        _ => self.unvisited.truncate(self.unvisited.len() - 1),
                    },
                }
                continue;
            }
            self.close()?;
            solved += 1;
            if solved > LONG_SEARCH {
                meter.reach(solved, None);
            }
        }
        // Only a state that is no position is left without a worth.
        Ok(self
            .store
            .worth(root)
            .unwrap_or_else(|| self.evaluation.without_moves()))
    }

    #[inline]
    fn node(&mut self, key: &[u8]) -> Result<Node, Stop> {
        if let Some(grid) = &self.store.grid {
            self.point.clear();
            self.point.extend(key::numbers(key));
            if let Some(index) = grid.index(&self.point) {
                return Ok(Node::in_grid(index));
            }
            if self.most_cells > grid.len() as u64 {
                let doubled =
                    |(&dim, &at): (&u64, &u64)| if at < dim { dim } else { (2 * dim).max(at + 1) };
                return Err(Stop::Grow(
                    grid.dims().iter().zip(&self.point).map(doubled).collect(),
                ));
            }
        }
        Ok(Node::packed(self.store.packed.entry(key)?))
    }

    /// Solves a position if its options allow that already, and else puts it on the line.
    fn open(&mut self, node: Node, meter: &Meter) -> Result<(), Stop> {
        self.store.load(node, &mut self.key, &mut self.point);
        if let (Some(grid), Some(sweeper)) = (&mut self.store.grid, &mut self.sweeper)
            && node.is_in_grid()
        {
            let last = self.point[self.point.len() - 1];
            if sweeper.run(grid, &mut self.point, last, meter)? {
                return Ok(meter.spend(LOOKUP)?);
            }
        }
        let mut options = std::mem::take(&mut self.options);
        if self.whole_sums {
            self.expander
                .options_of_sum(&self.key, &mut options, meter)?;
        } else {
            self.expander.options(&self.key, &mut options, meter)?;
        }
        match options.verdict {
            Some(verdict) => self
                .store
                .set_worth(node, self.evaluation.decided(verdict))?,
            None if options.is_empty() => self
                .store
                .set_worth(node, self.evaluation.without_moves())?,
            None => self.descend(node, &options, meter)?,
        }
        self.options = options;
        Ok(())
    }

    fn descend(&mut self, node: Node, options: &OptionList, meter: &Meter) -> Result<(), Stop> {
        let frame = Frame {
            node,
            worths: self.worths.len(),
            parts: self.parts.len(),
            unvisited: self.unvisited.len(),
        };
        self.look_up(options)?;
        let work = LOOKUP * (2 + options.part_count() + self.unsolved.len()) as u64;
        let known = &self.worths[frame.worths..];
        if self.parts.len() == frame.parts
            || known
                .iter()
                .any(|&option| self.evaluation.is_decisive(option))
        {
            // This is usual where a table is filled in order, and it needs no place on the line.
            self.store.set_worth(node, self.evaluation.combine(known))?;
            self.worths.truncate(frame.worths);
            self.parts.truncate(frame.parts);
            return Ok(meter.spend(work)?);
        }
        meter.spend(work)?;
        // Smallest first, which keeps the line short: from the top of a Nim heap it would hold every move in the game.
        self.unsolved
            .sort_unstable_by_key(|&(size, _)| Reverse(size));
        self.unvisited
            .extend(self.unsolved.iter().map(|&(_, part)| part));
        self.store.set(node, OPEN);
        self.line.push(frame);
        let bytes = size_of_val(&self.line[..])
            + size_of_val(&self.worths[..])
            + size_of_val(&self.parts[..])
            + size_of_val(&self.unvisited[..]);
        Ok(self.line_memory.resize(2 * bytes as u64)?)
    }

    /// Finds each part once. A solved option of one part goes to `worths`, and the parts of any other to `parts`.
    /// Those that are not solved go to `unsolved` as well, with their sizes.
    fn look_up(&mut self, options: &OptionList) -> Result<(), Stop> {
        self.unsolved.clear();
        self.hashes.clear();
        if self.store.grid.is_none() {
            self.hashes.extend(options.parts().map(packed::hash));
            self.store.packed.fetch(&self.hashes);
            if self.one_part_each {
                return Ok(self.look_up_packed(options)?);
            }
        }
        let mut seen = 0;
        for option in options.iter() {
            let count = option.len();
            if count == 0 {
                self.worths.push(self.evaluation.without_moves());
            }
            for (at, key) in option.enumerate() {
                let part = match self.hashes.get(seen) {
                    Some(&hash) => Node::packed(self.store.packed.hashed_entry(key, hash)?),
                    None => self.node(key)?,
                };
                seen += 1;
                match self.store.worth(part) {
                    Some(worth) if count == 1 => {
                        self.worths.push(worth);
                        continue;
                    }
                    Some(_) => {}
                    None => self.unsolved.push((key::size(key), part)),
                }
                self.parts.push(if at + 1 < count {
                    part.continued()
                } else {
                    part
                });
            }
        }
        Ok(())
    }

    /// The same for the commonest case, in which every option is one key of the hash table.
    #[inline]
    fn look_up_packed(&mut self, options: &OptionList) -> Result<()> {
        for (key, &hash) in options.parts().zip(&self.hashes) {
            let entry = self.store.packed.hashed_entry(key, hash)?;
            if let Some(worth) = self.store.decode(self.store.packed.word(entry)) {
                self.worths.push(worth);
            } else {
                self.parts.push(Node::packed(entry));
                self.unsolved.push((key::size(key), Node::packed(entry)));
            }
        }
        Ok(())
    }

    /// Solves the last position of the line, whose parts are all solved.
    fn close(&mut self) -> Result<()> {
        let frame = &self.line[self.line.len() - 1];
        for option in self.parts[frame.parts..].split_inclusive(|part| !part.is_continued()) {
            let parts = option
                .iter()
                .map(|&part| self.store.worth(part).expect("the part is solved"));
            self.worths.push(total(&self.evaluation, parts));
        }
        let worth = self.evaluation.combine(&self.worths[frame.worths..]);
        self.store.set_worth(frame.node, worth)?;
        self.worths.truncate(frame.worths);
        self.parts.truncate(frame.parts);
        self.line.pop();
        Ok(())
    }

    /// The error for a move back to `node`, which is on the line.
    fn cycle(&mut self, node: Node) -> Error {
        let start = self
            .line
            .iter()
            .position(|frame| frame.node == node)
            .unwrap_or_default();
        // A cycle may be millions long. The error needs its first positions and its last.
        let mut frames = self.line[start..].iter();
        let last = if frames.len() > faults::CYCLE_SHOWN {
            frames.next_back()
        } else {
            None
        };
        let mut line = Vec::new();
        for frame in frames.take(faults::CYCLE_SHOWN).chain(last) {
            self.store.load(frame.node, &mut self.key, &mut self.point);
            line.push(key::unpack_sum(&self.rules.program().fields, &self.key));
        }
        faults::cycle(self.rules, &line)
    }
}
