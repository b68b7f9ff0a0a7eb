//! Cram: place a domino on two adjacent free cells.

mod frame;

use std::ops::RangeInclusive;
use std::path::Path;

use grundy_base::{Budget, Error, Message, Result, Source, Span, msg};

use crate::boards::bits::Bits;
use crate::boards::board::{Board, Hint, Openings, Play, Step, options_by_steps};
use crate::boards::judge::{Judge, searcher};
use crate::boards::kayles::{Search, Variant};
use crate::boards::network::simple_graph;
use crate::boards::rectangle;
use crate::search::{Game, Options};
use frame::Frame;

/// Cram, on any board.
pub struct Cram;

/// A board, whose cells are numbered row by row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    size: [u32; 2],
    covered: Bits,
}

/// Connected free cells, as rows and columns within their bounding box, in ascending order.
struct Region {
    size: [u32; 2],
    corner: [u32; 2],
    cells: Vec<[u32; 2]>,
}

/// A step is twice the row and twice the column of the domino's centre. One of the two is odd.
fn cells_of([row, column]: Step) -> [[u32; 2]; 2] {
    [[row / 2, column / 2], [row.div_ceil(2), column.div_ceil(2)]]
}

impl Grid {
    fn new(size: [u32; 2], covered: impl Fn(u32) -> bool) -> Self {
        Self {
            size,
            covered: Bits::from_fn((size[0] * size[1]) as usize, covered),
        }
    }

    /// Reads rows of `.` and `#`, which slashes, commas or white space part.
    fn drawn(source: &std::sync::Arc<Source>) -> Result<Self> {
        let text = &source.text;
        let parts_rows = |letter: char| letter.is_whitespace() || "/,\"".contains(letter);
        let help =
            || msg!("write ROWS,COLUMNS, or draw the board as ..#/... with # for a covered cell");
        if let Some(at) = text.find(|letter| !parts_rows(letter) && letter != '.' && letter != '#')
        {
            return Err(Error::input(msg!("this is not a board"))
                .at(source, Span::new(at, at + 1))
                .help(help()));
        }
        // A board with spaces between its cells has a row to a line.
        let by_lines = text.trim().contains(['\n', '/']);
        let rows = text.split(|letter| {
            if by_lines {
                letter == '\n' || letter == '/'
            } else {
                parts_rows(letter)
            }
        });
        let (mut cells, mut width) = (Vec::new(), 0);
        for row in rows.filter(|row| row.contains(['.', '#'])) {
            let before = cells.len();
            cells.extend(row.chars().filter(|&letter| !parts_rows(letter)));
            let found = cells.len() - before;
            if before > 0 && found != width {
                let at = row.as_ptr() as usize - text.as_ptr() as usize;
                let error = Error::input(msg!(
                    "this row has {found} cells, and the first has {width}",
                    found,
                    width
                ));
                return Err(error.at(source, Span::new(at, at + row.len())));
            }
            width = found;
        }
        rectangle::check_size(cells.len() as u64)?;
        let height = cells
            .len()
            .checked_div(width)
            .ok_or_else(|| Error::input(msg!("cram needs a position")).help(help()))?;
        Ok(Self::new([height as u32, width as u32], |cell| {
            cells[cell as usize] == '#'
        }))
    }

    fn index(&self, [row, column]: [u32; 2]) -> u32 {
        row * self.size[1] + column
    }

    fn is_free(&self, cell: [u32; 2]) -> bool {
        cell[0] < self.size[0] && cell[1] < self.size[1] && !self.covered.contains(self.index(cell))
    }

    fn free_cells(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.size[0])
            .flat_map(|row| (0..self.size[1]).map(move |column| [row, column]))
            .filter(|&cell| self.is_free(cell))
    }

    /// The regions in which a domino fits.
    fn regions(&self) -> Vec<Region> {
        let mut seen = self.covered.clone();
        let mut regions = Vec::new();
        for start in self.free_cells() {
            let (mut cells, mut stack) = (Vec::new(), vec![start]);
            while let Some(cell @ [row, column]) = stack.pop() {
                if self.is_free(cell) && seen.insert(self.index(cell)) {
                    cells.push(cell);
                    stack.extend([
                        [row + 1, column],
                        [row, column + 1],
                        [row.wrapping_sub(1), column],
                        [row, column.wrapping_sub(1)],
                    ]);
                }
            }
            if cells.len() > 1 {
                regions.push(Region::new(cells));
            }
        }
        regions
    }
}

impl Region {
    fn new(mut cells: Vec<[u32; 2]>) -> Self {
        let corner = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        for cell in &mut cells {
            *cell = [cell[0] - corner[0], cell[1] - corner[1]];
        }
        cells.sort_unstable();
        Self {
            size: [0, 1].map(|axis| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0)),
            corner,
            cells,
        }
    }

    /// Whether a half turn maps the region to itself.
    fn is_symmetric(&self) -> bool {
        let turned = self
            .cells
            .iter()
            .rev()
            .map(|cell| [0, 1].map(|axis| self.size[axis] - 1 - cell[axis]));
        turned.eq(self.cells.iter().copied())
    }

    /// Whether a free cell or domino lies on the centre, where a move cannot be mirrored.
    fn has_centre(&self) -> bool {
        self.size.iter().any(|side| side % 2 == 1)
            && self
                .cells
                .binary_search(&self.size.map(|side| side / 2))
                .is_ok()
    }

    /// Whether the second player wins by answering each domino with its image under a half turn.
    fn is_mirrored(&self) -> bool {
        self.is_symmetric() && !self.has_centre()
    }

    /// The region as a graph, on which Arc Kayles is Cram.
    fn graph(&self) -> crate::graphs::Graph {
        let edges = (0..).zip(&self.cells).flat_map(|(index, &[row, column])| {
            let next = [[row + 1, column], [row, column + 1]].into_iter();
            next.filter_map(move |cell| Some([index, self.cells.binary_search(&cell).ok()? as u32]))
        });
        simple_graph(self.cells.len(), edges)
    }
}

impl Game for Cram {
    type Position = Grid;

    fn options(&self, grid: &Grid, options: &mut Options<Grid>) -> Result<()> {
        options_by_steps(self, grid, options)
    }
}

impl Board for Cram {
    fn twin(&self) -> String {
        include_str!("../../../twins/cram.game").into()
    }

    fn parse(&self, word: &str) -> Result<Grid> {
        match (rectangle::parse(word)?, word.strip_prefix('@')) {
            (Some(size), _) => Ok(Grid::new(size, |_| false)),
            (None, Some(path)) => {
                Grid::drawn(&Source::read(Path::new(path), 8 * rectangle::MAX_CELLS)?)
            }
            (None, None) => Grid::drawn(&Source::new("position", word)),
        }
    }

    fn word(&self, grid: &Grid) -> String {
        match grid.covered.iter().next() {
            None => format!("{},{}", grid.size[0], grid.size[1]),
            Some(_) => rectangle::cells(grid.size, "/", |row, column| {
                if grid.is_free([row, column]) {
                    '.'
                } else {
                    '#'
                }
            }),
        }
    }

    fn openings(&self, ranges: &[Option<RangeInclusive<u32>>]) -> Result<Openings<'_, Grid>> {
        let sizes = rectangle::openings(ranges, 5)?.into_iter();
        Ok(Box::new(sizes.map(|size| Some(Grid::new(size, |_| false)))))
    }

    fn steps(&self, grid: &Grid) -> Vec<Step> {
        let steps = grid
            .free_cells()
            .flat_map(|[row, column]| [[2 * row, 2 * column + 1], [2 * row + 1, 2 * column]]);
        steps
            .filter(|&step| grid.is_free(cells_of(step)[1]))
            .collect()
    }

    fn play(&self, grid: &Grid, step: Step) -> Grid {
        Grid {
            size: grid.size,
            covered: grid
                .covered
                .with(cells_of(step).map(|cell| grid.index(cell))),
        }
    }

    fn label(&self, step: Step) -> Message {
        let [[row, column], [next_row, next_column]] =
            cells_of(step).map(|cell| cell.map(|index| index + 1));
        if row == next_row {
            msg!(
                "cover row {row}, columns {column} and {next_column}",
                row,
                column,
                next_column
            )
        } else {
            msg!(
                "cover rows {row} and {next_row}, column {column}",
                row,
                next_row,
                column
            )
        }
    }

    fn picture(&self, grid: &Grid, step: Option<Step>) -> Option<String> {
        rectangle::picture(grid.size, |row, column| match [row, column] {
            cell if step.is_some_and(|step| cells_of(step).contains(&cell)) => 'O',
            cell if grid.is_free(cell) => '.',
            _ => '#',
        })
    }

    /// A domino on the centre of a symmetric region leaves a position that can be mirrored.
    fn steps_to(&self, grid: &Grid, value: u32, _: &Budget) -> Result<Hint> {
        let mut regions = grid.regions();
        regions.retain(|region| !region.is_mirrored());
        let centre = match &regions[..] {
            [] if value == 0 => return Ok(Hint::default()),
            [region]
                if value == 0
                    && region.is_symmetric()
                    && (region.size[0] + region.size[1]) % 2 == 1 =>
            {
                Some([0, 1].map(|axis| 2 * region.corner[axis] + region.size[axis] - 1))
            }
            _ => None,
        };
        Ok(Hint::with_sure(self.steps(grid), centre))
    }

    fn judge<'a>(
        &'a self,
        sum: &[Grid],
        play: Play,
        budget: &Budget,
    ) -> Result<Box<dyn Judge<Grid> + 'a>> {
        let sizes: Vec<_> = sum
            .iter()
            .flat_map(Grid::regions)
            .map(|region| region.size)
            .collect();
        let longest = |side: fn(u32, u32) -> u32| {
            sizes
                .iter()
                .map(|size| side(size[0], size[1]))
                .max()
                .unwrap_or(1)
        };
        let regions = move |grid: &Grid| {
            grid.regions()
                .into_iter()
                .filter(move |region| play.misere || !region.is_mirrored())
        };
        // Regions that fit a machine word are searched as bits, and larger ones as graphs.
        Ok(match Frame::new(longest(u32::min), longest(u32::max)) {
            Some(frame) => searcher(frame, play.misere, budget, move |frame, grid| {
                regions(grid)
                    .map(|region| frame.place(region.size, &region.cells))
                    .collect()
            }),
            None => searcher(
                Search::new(Variant::Arc, budget),
                play.misere,
                budget,
                move |search, grid| {
                    regions(grid)
                        .flat_map(|region| search.forms(&region.graph(), |_| false))
                        .collect()
                },
            ),
        })
    }
}
