//! Depth-first search with an explicit stack, over states kept in a dense grid where they fit it and a hash table
//! where they do not.

mod grid;
mod packed;
mod sweep;

use grundy_base::{Budget, Error, Outcome, Reservation, Result};
use grundy_lang::Rules;

use crate::cell::{OPEN, UNKNOWN, Word, known, value_of};
use crate::expand::Expander;
use crate::jit::Sweeper;
use crate::key;
use crate::meter::Meter;
use crate::options::OptionList;
pub(crate) use grid::{Grid, advance};
pub(crate) use packed::Packed;

/// The work of finding one option in the grid or the hash table.
const LOOKUP: u64 = 30;

/// Where a state's cell is.
#[derive(Clone, Copy, PartialEq)]
struct Node(u64);

impl Node {
    const PACKED: u64 = 1;
    /// On a part of an option that more parts follow.
    const CONTINUED: u64 = 2;

    fn place(self) -> u64 {
        self.0 >> 2
    }
}

/// A position on the line of play.
struct Frame {
    node: Node,
    /// Where its share of the parts and of the unvisited nodes begins.
    parts: usize,
    unvisited: usize,
    /// Whether some move leaves nothing at all.
    can_empty: bool,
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

pub(crate) struct Memo<'a> {
    rules: &'a Rules,
    expander: Expander<'a>,
    packed: Packed,
    grid: Option<Grid>,
    sweeper: Option<Sweeper>,
    /// The most cells that the grid may grow to.
    most_cells: u64,
    /// Whether a key is a whole sum, as under misère play, where values do not add.
    whole_sums: bool,
    line: Vec<Frame>,
    parts: Vec<Node>,
    unvisited: Vec<Node>,
    line_memory: Reservation,
    options: OptionList,
    key: Vec<u8>,
    point: Vec<u64>,
    hashes: Vec<u64>,
    by_size: Vec<(u64, Node)>,
    reached: Vec<bool>,
}

impl<'a> Memo<'a> {
    pub fn new(
        rules: &'a Rules,
        budget: &'a Budget,
        whole_sums: bool,
        eager: bool,
    ) -> Result<Self> {
        Ok(Self {
            rules,
            expander: Expander::new(rules, budget, eager)?,
            packed: Packed::new(budget)?,
            grid: None,
            sweeper: None,
            most_cells: 0,
            whole_sums,
            line: Vec::new(),
            parts: Vec::new(),
            unvisited: Vec::new(),
            line_memory: budget.reserve(0)?,
            options: OptionList::default(),
            key: Vec::new(),
            point: Vec::new(),
            hashes: Vec::new(),
            by_size: Vec::new(),
            reached: Vec::new(),
        })
    }

    /// The value of a legal position.
    pub fn value(&mut self, key: &[u8], meter: &mut Meter) -> Result<u32> {
        loop {
            let stop = match self.search(key, meter) {
                Ok(value) => return Ok(value),
                Err(stop) => stop,
            };
            for frame in std::mem::take(&mut self.line) {
                self.set(frame.node, UNKNOWN);
            }
            (self.parts, self.unvisited) = Default::default();
            self.line_memory.resize(0)?;
            match stop {
                Stop::Failed(error) => return Err(error),
                Stop::Grow(dims) => self.grow(dims, meter)?,
            }
        }
    }

    fn search(&mut self, key: &[u8], meter: &mut Meter) -> Result<u32, Stop> {
        let root = self.node(key)?;
        self.unvisited.push(root);
        loop {
            let floor = self.line.last().map_or(0, |frame| frame.unvisited);
            if let Some(&node) = self.unvisited[floor..].last() {
                self.unvisited.pop();
                match self.word(node) {
                    OPEN => return Err(self.cycle(node).into()),
                    UNKNOWN => self.open(node, meter)?,
                    _ => {}
                }
            } else if let Some(frame) = self.line.pop() {
                self.close(frame);
                meter.done += 1;
            } else {
                return Ok(value_of(self.word(root)).unwrap_or_default());
            }
        }
    }

    #[inline]
    fn node(&mut self, key: &[u8]) -> Result<Node, Stop> {
        if let Some(grid) = &self.grid {
            self.point.clear();
            self.point.extend(key::numbers(key));
            if let Some(index) = grid.index(&self.point) {
                return Ok(Node((index as u64) << 2));
            }
            if self.most_cells > grid.len() as u64 {
                let dims = grid
                    .dims()
                    .iter()
                    .zip(&self.point)
                    .map(|(&dim, &at)| if at < dim { dim } else { (2 * dim).max(at + 1) });
                return Err(Stop::Grow(dims.collect()));
            }
        }
        Ok(Node(self.packed.entry(key)? << 2 | Node::PACKED))
    }

    /// The grid, if the node is in it.
    fn grid_of(&self, node: Node) -> Option<&Grid> {
        self.grid.as_ref().filter(|_| node.0 & Node::PACKED == 0)
    }

    #[inline]
    fn word(&self, node: Node) -> Word {
        self.grid_of(node).map_or_else(
            || self.packed.word(node.place()),
            |grid| grid.word(node.place() as usize),
        )
    }

    fn set(&mut self, node: Node, word: Word) {
        match &mut self.grid {
            Some(grid) if node.0 & Node::PACKED == 0 => grid.set(node.place() as usize, word),
            _ => self.packed.set(node.place(), word),
        }
    }

    fn load_key(&mut self, node: Node) {
        self.key.clear();
        match &self.grid {
            Some(grid) if node.0 & Node::PACKED == 0 => {
                grid.point(node.place() as usize, &mut self.point);
                self.point
                    .iter()
                    .for_each(|&number| key::push(&mut self.key, number));
            }
            _ => self.key.extend_from_slice(self.packed.key(node.place())),
        }
    }

    fn open(&mut self, node: Node, meter: &mut Meter) -> Result<(), Stop> {
        self.load_key(node);
        if let (Some(grid), Some(sweeper), 0) =
            (&mut self.grid, &mut self.sweeper, node.0 & Node::PACKED)
        {
            let last = self.point[self.point.len() - 1];
            if sweeper.run(grid, &mut self.point, last, meter)? {
                return Ok(meter.spend(LOOKUP)?);
            }
        }
        let mut options = std::mem::take(&mut self.options);
        let expand = if self.whole_sums {
            Expander::options_of_sum
        } else {
            Expander::options
        };
        expand(&mut self.expander, &self.key, &mut options, meter)?;
        match options.verdict {
            Some(verdict) => self.set(node, known((verdict == Outcome::N).into())),
            None if options.is_empty() => self.set(node, known(self.rules.is_misere().into())),
            None => self.descend(node, &options, meter)?,
        }
        self.options = options;
        Ok(())
    }

    fn descend(&mut self, node: Node, options: &OptionList, meter: &mut Meter) -> Result<(), Stop> {
        let mut frame = Frame {
            node,
            parts: self.parts.len(),
            unvisited: self.unvisited.len(),
            can_empty: false,
        };
        self.by_size.clear();
        self.hashes.clear();
        if self.grid.is_none() {
            self.hashes.extend(options.parts().map(packed::hash));
            self.packed.fetch(&self.hashes);
            if let Some(mex) = self.small_mex(options)? {
                self.set(node, known(mex));
                meter.done += 1;
                return Ok(meter.spend(LOOKUP * (2 + self.hashes.len()) as u64)?);
            }
        }
        for option in options.iter() {
            let count = option.len();
            frame.can_empty |= count == 0;
            for (at, key) in option.enumerate() {
                let part = match self.hashes.get(self.parts.len() - frame.parts) {
                    Some(&hash) => Node(self.packed.hashed_entry(key, hash)? << 2 | Node::PACKED),
                    None => self.node(key)?,
                };
                self.parts.push(Node(
                    part.0 | if at + 1 < count { Node::CONTINUED } else { 0 },
                ));
                if value_of(self.word(part)).is_none() {
                    self.by_size.push((key::size(key), part));
                }
            }
        }
        meter.spend(LOOKUP * (2 + self.parts.len() - frame.parts + self.by_size.len()) as u64)?;
        // Smallest first, which keeps the line short: from the top of a Nim heap it would hold every move in the game.
        self.by_size
            .sort_unstable_by_key(|&(size, _)| std::cmp::Reverse(size));
        self.unvisited
            .extend(self.by_size.iter().map(|&(_, part)| part));
        self.set(node, OPEN);
        self.line.push(frame);
        let bytes = self.line.len() * size_of::<Frame>()
            + (self.parts.len() + self.unvisited.len()) * size_of::<Node>();
        Ok(self.line_memory.resize(2 * bytes as u64)?)
    }

    /// The mex, if each option is one part whose value is known and small, as is usual where a table is filled in order.
    fn small_mex(&mut self, options: &OptionList) -> Result<Option<u32>> {
        if !options.has_one_part_each() {
            return Ok(None);
        }
        let mut reached = 0u64;
        for (key, &hash) in options.parts().zip(&self.hashes) {
            let entry = self.packed.hashed_entry(key, hash)?;
            let Some(value) = value_of(self.packed.word(entry)).filter(|&value| value < u64::BITS)
            else {
                return Ok(None);
            };
            reached |= 1 << value;
        }
        Ok(Some(reached.trailing_ones()))
    }

    fn close(&mut self, frame: Frame) {
        let most = self.parts.len() - frame.parts + 1;
        self.reached.clear();
        self.reached.resize(most + 1, false);
        self.reached[0] = frame.can_empty;
        let mut worth = 0;
        for at in frame.parts..self.parts.len() {
            let part = self.parts[at];
            worth ^= value_of(self.word(part)).unwrap_or_default();
            if part.0 & Node::CONTINUED == 0 {
                self.reached[most.min(std::mem::take(&mut worth) as usize)] = true;
            }
        }
        let mex = self
            .reached
            .iter()
            .position(|reached| !reached)
            .unwrap_or(most);
        self.parts.truncate(frame.parts);
        self.set(frame.node, known(mex as u32));
    }

    fn cycle(&mut self, node: Node) -> Error {
        let nodes: Vec<Node> = self
            .line
            .iter()
            .map(|frame| frame.node)
            .skip_while(|&open| open != node)
            .collect();
        let shown = nodes
            .iter()
            .take(key::CYCLE_SHOWN)
            .chain(nodes.iter().skip(key::CYCLE_SHOWN).next_back());
        let states = |&node: &Node| {
            self.load_key(node);
            key::unpack_sum(&self.rules.program().fields, &self.key)
        };
        let line: Vec<_> = shown.map(states).collect();
        key::cycle(self.rules, &line)
    }
}
