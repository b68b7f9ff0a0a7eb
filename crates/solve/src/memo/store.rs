//! Where the memo keeps what it knows: in a dense grid where states fit it, and in a hash table where they do not.

use grundy_base::{Budget, Reservation, Result};

use crate::cell::{FIRST_WIDE, Word};
use crate::evaluation::Worth;
use crate::grid::Grid;
use crate::key;
use crate::packed::Packed;

/// Where a state's cell is: an index into the grid or an entry of the hash table, above two flags.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Node(u64);

impl Node {
    const PACKED: u64 = 1;
    const CONTINUED: u64 = 2;

    pub fn in_grid(index: usize) -> Self {
        Self((index as u64) << 2)
    }

    pub fn packed(entry: u64) -> Self {
        Self(entry << 2 | Self::PACKED)
    }

    pub fn is_in_grid(self) -> bool {
        self.0 & Self::PACKED == 0
    }

    /// The node as a part of an option in which more parts follow.
    pub fn continued(self) -> Self {
        Self(self.0 | Self::CONTINUED)
    }

    pub fn is_continued(self) -> bool {
        self.0 & Self::CONTINUED != 0
    }

    fn place(self) -> u64 {
        self.0 >> 2
    }
}

pub(super) struct Store<W> {
    pub grid: Option<Grid>,
    pub packed: Packed,
    /// The worths that have no cell. Their words count up in twos from [`FIRST_WIDE`].
    wide: Vec<W>,
    wide_memory: Reservation,
}

impl<W: Worth> Store<W> {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self {
            grid: None,
            packed: Packed::new(budget)?,
            wide: Vec::new(),
            wide_memory: budget.reserve(0)?,
        })
    }

    #[inline]
    pub fn word(&self, node: Node) -> Word {
        match &self.grid {
            Some(grid) if node.is_in_grid() => grid.word(node.place() as usize),
            _ => self.packed.word(node.place()),
        }
    }

    pub fn set(&mut self, node: Node, word: Word) {
        match &mut self.grid {
            Some(grid) if node.is_in_grid() => grid.set(node.place() as usize, word),
            _ => self.packed.set(node.place(), word),
        }
    }

    /// The worth that a word stands for; `None` if its position is not solved.
    #[inline]
    pub fn decode(&self, word: Word) -> Option<W> {
        W::from_cell(word.into()).or_else(|| {
            self.wide
                .get(word.checked_sub(FIRST_WIDE)? as usize / 2)
                .copied()
        })
    }

    #[inline]
    pub fn worth(&self, node: Node) -> Option<W> {
        self.decode(self.word(node))
    }

    #[inline]
    pub fn set_worth(&mut self, node: Node, worth: W) -> Result<()> {
        let word = match worth.to_cell() {
            Some(cell) => cell.into(),
            None => self.keep_wide(worth)?,
        };
        self.set(node, word);
        Ok(())
    }

    fn keep_wide(&mut self, worth: W) -> Result<Word> {
        let word = u64::from(FIRST_WIDE) + 2 * self.wide.len() as u64;
        // More worths than words can number are refused as too much memory.
        let bytes = if word > u64::from(Word::MAX) {
            u64::MAX
        } else {
            word * size_of::<W>() as u64
        };
        self.wide_memory.resize(bytes)?;
        self.wide.push(worth);
        Ok(word as Word)
    }

    /// Writes the key of a node, and its point if it is in the grid.
    pub fn load(&self, node: Node, key: &mut Vec<u8>, point: &mut Vec<u64>) {
        key.clear();
        match &self.grid {
            Some(grid) if node.is_in_grid() => {
                grid.point(node.place() as usize, point);
                for &number in point.iter() {
                    key::push(key, number);
                }
            }
            _ => key.extend_from_slice(self.packed.key(node.place())),
        }
    }
}
