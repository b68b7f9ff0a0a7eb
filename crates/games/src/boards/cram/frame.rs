//! Cram as a [`Game`] on one machine word: bit `row * width + column` is a free cell.

use grundy_base::Result;

use crate::boards::judge::exponential;
use crate::search::{Game, Options};

/// A map of cells to cells, applied a byte at a time.
struct CellMap(Box<[[u64; 256]; 8]>);

impl CellMap {
    fn new(image: impl Fn(u32) -> Option<u32>) -> Self {
        let mut tables = Box::new([[0; 256]; 8]);
        for (place, table) in (0..).zip(tables.iter_mut()) {
            for byte in 1_usize..256 {
                let cell = image(8 * place + byte.trailing_zeros())
                    .and_then(|cell| 1_u64.checked_shl(cell));
                table[byte] = table[byte & (byte - 1)] | cell.unwrap_or(0);
            }
        }
        Self(tables)
    }

    #[inline]
    fn apply(&self, cells: u64) -> u64 {
        self.0
            .iter()
            .zip(cells.to_le_bytes())
            .fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }
}

/// A board that is at least as tall as it is wide, into which every region fits.
pub(super) struct Frame {
    width: u32,
    /// The cells that have a neighbour to their right.
    inner: u64,
    row_of: [u8; 64],
    mirror: CellMap,
    transpose: CellMap,
    /// Every cell to the top of its column.
    columns: CellMap,
}

/// A region in the top left corner, with its bounding box.
#[derive(Clone, Copy)]
struct Boxed {
    cells: u64,
    height: u32,
    width: u32,
}

impl Frame {
    /// None if the board does not fit in a word.
    pub fn new(width: u32, height: u32) -> Option<Self> {
        if u64::from(width) * u64::from(height) > 64 {
            return None;
        }
        Some(Self {
            width,
            inner: (0..64)
                .filter(|cell| (cell + 1) % width != 0)
                .fold(0, |mask, cell| mask | 1 << cell),
            row_of: std::array::from_fn(|cell| (cell as u32 / width) as u8),
            mirror: CellMap::new(|cell| Some(cell - cell % width + (width - 1 - cell % width))),
            transpose: CellMap::new(|cell| {
                let (row, column) = (cell / width, cell % width);
                if row < width {
                    Some(column * width + row)
                } else {
                    None
                }
            }),
            columns: CellMap::new(|cell| Some(cell % width)),
        })
    }

    /// The word for a region, stood upright.
    pub fn place(&self, [height, width]: [u32; 2], cells: &[[u32; 2]]) -> u64 {
        let bit = |&[row, column]: &[u32; 2]| {
            if height < width {
                column * self.width + row
            } else {
                row * self.width + column
            }
        };
        cells.iter().fold(0, |word, cell| word | 1 << bit(cell))
    }

    /// For each of the four directions, the cells that have a neighbour of `cells` there.
    #[inline]
    fn beside(&self, cells: u64) -> [u64; 4] {
        [
            cells >> 1 & self.inner,
            (cells & self.inner) << 1,
            cells >> self.width,
            cells << self.width,
        ]
    }

    #[inline]
    fn around(&self, cells: u64) -> u64 {
        self.beside(cells)
            .into_iter()
            .fold(0, |all, side| all | side)
    }

    #[inline]
    fn boxed(&self, cells: u64) -> Boxed {
        let (top, bottom) = (
            self.row_of[cells.trailing_zeros() as usize % 64],
            self.row_of[cells.ilog2() as usize],
        );
        let columns = self.columns.apply(cells);
        let left = columns.trailing_zeros();
        let cells = cells >> (u32::from(top) * self.width + left);
        Boxed {
            cells,
            height: u32::from(bottom - top) + 1,
            width: 64 - columns.leading_zeros() - left,
        }
    }

    #[inline]
    fn half_turn(
        &self,
        Boxed {
            cells,
            height,
            width,
        }: Boxed,
    ) -> u64 {
        cells.reverse_bits() >> (64 - (height - 1) * self.width - width)
    }

    #[inline]
    fn least_reflection(&self, region: Boxed) -> u64 {
        let mirrored = Boxed {
            cells: self.mirror.apply(region.cells) >> (self.width - region.width),
            ..region
        };
        region
            .cells
            .min(mirrored.cells)
            .min(self.half_turn(region))
            .min(self.half_turn(mirrored))
    }

    /// Drops all but one of the dead ends beside each cell, and the cells that have no neighbour.
    #[inline]
    fn trimmed(&self, cells: u64) -> u64 {
        // A domino on any of the dead ends beside a cell leaves the others useless, so they are all the same move.
        let [right, left, below, above] = self.beside(cells);
        let any = right | left | below | above;
        let several = right & left | below & above | (right | left) & (below | above);
        let ends = cells & any & !several;
        let [right, left, below, above] = self.beside(ends).map(|side| side & cells);
        let spare = (left & right) >> 1
            | (below & (right | left)) << self.width
            | (above & (right | left | below)) >> self.width;
        cells & any & !spare
    }
}

fn each_bit(mut bits: u64, mut visit: impl FnMut(u64)) {
    while bits != 0 {
        visit(bits & bits.wrapping_neg());
        bits &= bits - 1;
    }
}

impl Game for Frame {
    type Position = u64;

    fn options(&self, &cells: &u64, options: &mut Options<u64>) -> Result<()> {
        let [right, _, below, _] = self.beside(cells);
        each_bit(cells & right, |cell| options.push(cells ^ cell ^ cell << 1));
        each_bit(cells & below, |cell| {
            options.push(cells ^ cell ^ cell << self.width)
        });
        Ok(())
    }

    #[inline]
    fn components(&self, cells: u64, parts: &mut Vec<u64>) {
        let mut rest = self.trimmed(cells);
        while rest != 0 {
            let (mut region, mut before) = (rest & rest.wrapping_neg(), 0);
            while region != before && region != rest {
                before = region;
                region |= self.around(region) & rest;
                region |= self.around(region) & rest;
            }
            parts.push(region);
            rest ^= region;
        }
    }

    #[inline]
    fn canonical(&self, cells: u64) -> u64 {
        let region = self.boxed(cells);
        if region.height > region.width {
            return self.least_reflection(region);
        }
        let upright = Boxed {
            cells: self.transpose.apply(region.cells),
            height: region.width,
            width: region.height,
        };
        let least = self.least_reflection(upright);
        if region.height == region.width {
            least.min(self.least_reflection(region))
        } else {
            least
        }
    }

    /// Mostly the number of moves. The weights were fitted to shorten the search of boards from 5 x 6 to 4 x 9.
    #[inline]
    fn difficulty(&self, &cells: &u64) -> u64 {
        let [right, left, below, above] = self.beside(cells).map(|side| side & cells);
        let (across, down) = (right & left, below & above);
        let squares = right & right >> self.width;
        let corridors = across & !(below | above) | down & !(right | left);
        let ends = cells & !(across | down | (right | left) & (below | above));
        let gains = 16 * (right.count_ones() + below.count_ones())
            + 4 * (across & down).count_ones()
            + 6 * corridors.count_ones()
            + 5 * ends.count_ones();
        exponential(
            gains.saturating_sub(12 * cells.count_ones() + 11 * squares.count_ones()),
            64,
        )
    }

    /// The second player mirrors through the centre, unless a cell or a domino lies on it.
    fn known_value(&self, &cells: &u64) -> Option<u32> {
        let region = self.boxed(cells);
        let centre = region.cells >> (region.height / 2 * self.width + region.width / 2) & 1 == 1;
        let blocked = centre && (region.height | region.width) % 2 == 1;
        if self.half_turn(region) == region.cells && !blocked {
            Some(0)
        } else {
            None
        }
    }
}
