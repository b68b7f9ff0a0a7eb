//! What a plot shows: the kinds of cell in a table, and the cells gathered into as many bins as there are pixels.

use grundy::Cell;
use grundy_base::{Message, Outcome, msg};

use super::Plot;
use crate::draw::colour::{DARK_RED, DRAWN, GREEN, RED, Rgb, UNKNOWN, ramp};

const OUTCOMES: [Outcome; 3] = [Outcome::P, Outcome::N, Outcome::D];

/// Counts of cells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    /// By [`Outcome`].
    outcomes: [u64; 3],
    pub unknown: u64,
    /// How many are won and have a value.
    valued: u64,
    total_value: u64,
    pub greatest: u32,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, cell: Cell) {
        match cell {
            Cell::Outside => {}
            Cell::Unknown => self.unknown += 1,
            Cell::Outcome(outcome) => self.outcomes[outcome as usize] += 1,
            Cell::Value(value) => {
                self.outcomes[Outcome::losing_if(value == 0) as usize] += 1;
                self.valued += u64::from(value > 0);
                self.total_value += u64::from(value);
                self.greatest = self.greatest.max(value);
            }
        }
    }

    pub fn forget_values(&mut self) {
        self.valued = 0;
    }

    pub fn count(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize]
    }

    pub fn known(&self) -> u64 {
        self.outcomes.iter().sum()
    }

    /// The outcomes that occur.
    pub fn present(&self) -> impl Iterator<Item = Outcome> {
        OUTCOMES
            .into_iter()
            .filter(|&outcome| self.count(outcome) > 0)
    }

    /// Whether every known cell has a value. Otherwise a plot shows only who wins.
    pub fn has_values(&self) -> bool {
        self.valued > 0 && self.valued == self.count(Outcome::N) && self.count(Outcome::D) == 0
    }
}

pub(super) fn colour_of(outcome: Outcome) -> Rgb {
    [RED, GREEN, DRAWN][outcome as usize]
}

/// A heat map's cells, gathered in blocks. Rows start at the bottom.
pub(super) struct Bins {
    pub columns: usize,
    pub rows: usize,
    /// How many cells a bin spans, across and up.
    pub block: (usize, usize),
    pub tallies: Vec<Tally>,
}

impl Bins {
    pub fn at(&self, column: usize, row: usize) -> &Tally {
        &self.tallies[row * self.columns + column]
    }

    /// What a reader must know, if a bin holds several positions.
    pub fn caveat(&self) -> Option<Message> {
        let (across, up) = self.block;
        if across * up <= 1 {
            return None;
        }
        Some(msg!(
            "each dot is {across} x {up} positions, and is marked P if any is lost",
            across,
            up
        ))
    }
}

impl Plot<'_> {
    /// How many heights a scatter plot has: one for each value, or one for each outcome.
    pub(super) fn levels(&self) -> usize {
        if self.census.has_values() {
            self.census.greatest as usize + 1
        } else {
            2 + usize::from(self.census.count(Outcome::D) > 0)
        }
    }

    /// The points of a scatter plot: place, level and outcome.
    pub(super) fn points(&self) -> impl Iterator<Item = (usize, usize, Outcome)> {
        let valued = self.census.has_values();
        self.table
            .printing
            .limit(0..self.counted)
            .filter_map(move |at| {
                let cell = self.table.cell(at);
                let outcome = cell.outcome()?;
                let level = if valued {
                    cell.value()? as usize
                } else {
                    outcome as usize
                };
                Some((at, level, outcome))
            })
    }

    /// At most about `most` levels, with their labels.
    pub(super) fn level_ticks(&self, most: usize) -> Vec<(usize, String)> {
        if self.census.has_values() {
            return super::scale::round_ticks(0, self.levels(), most);
        }
        let shown = OUTCOMES[..self.levels()].iter();
        shown.map(Outcome::to_string).enumerate().collect()
    }

    /// The cells of a heat map with `height` rows, in square blocks where they are too many.
    pub(super) fn bins(&self, height: usize, most_columns: usize, most_rows: usize) -> Bins {
        let width = self.across.len();
        let mut block = (width.div_ceil(most_columns), height.div_ceil(most_rows));
        if width == height {
            block = (block.0.max(block.1), block.0.max(block.1));
        }
        let (columns, rows) = (width.div_ceil(block.0), height.div_ceil(block.1));
        let mut tallies = vec![Tally::default(); columns * rows];
        let printing = &self.table.printing;
        for x in 0..self.counted.div_ceil(height) {
            if printing.cut().is_some() {
                break;
            }
            let column = x / block.0;
            for (row, start) in (0..height).step_by(block.1).enumerate() {
                let tally = &mut tallies[row * columns + column];
                let end = self.counted.min(x * height + height.min(start + block.1));
                for index in printing.limit(x * height + start..end) {
                    tally.add(self.table.cell(index));
                }
            }
        }
        Bins {
            columns,
            rows,
            block,
            tallies,
        }
    }

    /// Where the won cells of a bin lie between the least positive value (0) and the greatest (1).
    pub(super) fn value_share(&self, bin: &Tally) -> f64 {
        match self.census.greatest {
            2.. if self.census.has_values() => {
                (bin.total_value as f64 / bin.valued.max(1) as f64 - 1.0)
                    / f64::from(self.census.greatest - 1)
            }
            _ => 0.6,
        }
    }

    /// A bin's colour. One lost cell is enough to redden it, as thin lines of them are what people look for.
    pub(super) fn shade(&self, bin: &Tally, red: Rgb) -> Option<Rgb> {
        let [lost, won, drawn] = bin.outcomes;
        if bin.known() == 0 {
            return if bin.unknown > 0 { Some(UNKNOWN) } else { None };
        }
        let rest = if drawn > won {
            DRAWN
        } else {
            ramp(self.value_share(bin))
        };
        let least = if red == DARK_RED { 0.7 } else { 1.0 };
        Some(if lost > 0 {
            rest.towards(
                red,
                least + (1.0 - least) * lost as f64 / bin.known() as f64,
            )
        } else {
            rest
        })
    }
}
