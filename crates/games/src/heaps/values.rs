//! A table of values, as narrow as they allow.

use std::ops::{BitOr, BitXor, Range};

use grundy_base::{Budget, Error, ErrorKind, Reservation, Result, msg};

/// An unsigned integer that holds values.
pub(crate) trait Cell:
    Copy + Default + Ord + BitOr<Output = Self> + BitXor<Output = Self> + Into<u32> + Send + Sync
{
    /// The low bits of `value`.
    fn narrow(value: u32) -> Self;

    #[inline(always)]
    fn wide(self) -> u32 {
        self.into()
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.wide() as usize
    }
}

macro_rules! cell {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as $type
            }
        }
    )*};
}
cell!(u8, u16, u32);

/// Values at one, two or four bytes each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cells {
    /// All are below 256.
    U8(Vec<u8>),
    /// All are below 65,536.
    U16(Vec<u16>),
    /// Any others.
    U32(Vec<u32>),
}

/// Runs `$body` on the vector inside [`Cells`], whatever its width.
macro_rules! with_cells {
    ($cells:expr, $vector:ident => $body:expr) => {
        match $cells {
            $crate::heaps::values::Cells::U8($vector) => $body,
            $crate::heaps::values::Cells::U16($vector) => $body,
            $crate::heaps::values::Cells::U32($vector) => $body,
        }
    };
}
pub(crate) use with_cells;

/// The values of the heaps 0, 1, 2, ...
#[derive(Debug)]
pub struct Values {
    pub(crate) cells: Cells,
    memory: Reservation,
}

impl Values {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            cells: Cells::U8(Vec::new()),
            memory: no_memory(budget),
        }
    }

    /// How many heaps have a value here.
    pub fn len(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    /// Whether not even heap 0 is here.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of `heap`, if it is here.
    pub fn get(&self, heap: u64) -> Option<u32> {
        let heap = usize::try_from(heap).ok()?;
        with_cells!(&self.cells, cells => cells.get(heap).map(|cell| cell.wide()))
    }

    /// The values in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u32> + Clone + '_ {
        (0..self.len()).map(|heap| self.at(heap))
    }

    /// The values as they are stored.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    #[inline]
    pub(crate) fn at(&self, heap: usize) -> u32 {
        with_cells!(&self.cells, cells => cells[heap].wide())
    }

    /// Bytes a value.
    pub(crate) fn width(&self) -> usize {
        match self.cells {
            Cells::U8(_) => 1,
            Cells::U16(_) => 2,
            Cells::U32(_) => 4,
        }
    }

    /// Makes room for `more` values.
    pub(crate) fn reserve(&mut self, more: usize) -> Result<()> {
        let (len, width) = (self.len(), self.width() as u64);
        let needed = len.saturating_add(more);
        if needed <= with_cells!(&self.cells, cells => cells.capacity()) {
            return Ok(());
        }
        let bytes = |capacity: usize| (capacity as u64).saturating_mul(width);
        let roomy = needed.max(len + len / 8);
        let capacity = if self.memory.resize(bytes(roomy)).is_ok() {
            roomy
        } else {
            needed
        };
        self.memory.resize(bytes(capacity))?;
        with_cells!(&mut self.cells, cells => cells.try_reserve_exact(capacity - len)).map_err(
            |_| {
                Error::new(
                    ErrorKind::Memory,
                    msg!("the system has no memory for {needed} values", needed),
                )
            },
        )
    }

    /// Widens the cells if they cannot hold `value`.
    pub(crate) fn admit(&mut self, value: u32) -> Result<()> {
        fn widened<T: Cell, U: Cell>(cells: &[T]) -> Vec<U> {
            cells.iter().map(|cell| U::narrow(cell.wide())).collect()
        }
        if u64::from(value) >> (8 * self.width()) == 0 {
            return Ok(());
        }
        let (len, width) = (self.len() as u64, if value >> 16 == 0 { 2 } else { 4 });
        let capacity = with_cells!(&self.cells, cells => cells.capacity()) as u64;
        self.memory
            .resize(capacity * self.width() as u64 + len * width)?;
        self.cells = with_cells!(&self.cells, cells => match width {
            2 => Cells::U16(widened(cells)),
            _ => Cells::U32(widened(cells)),
        });
        self.memory.resize(len * width)
    }

    #[inline]
    pub(crate) fn push(&mut self, value: u32) -> Result<()> {
        self.admit(value)?;
        self.reserve(1)?;
        with_cells!(&mut self.cells, cells => cells.push(Cell::narrow(value)));
        Ok(())
    }

    pub(crate) fn extend<T: Cell>(&mut self, more: &[T]) -> Result<()> {
        self.admit(more.iter().fold(0, |all, value| all | value.wide()))?;
        self.reserve(more.len())?;
        fn append<T: Cell, U: Cell>(cells: &mut Vec<U>, more: &[T]) {
            cells.extend(more.iter().map(|value| U::narrow(value.wide())));
        }
        with_cells!(&mut self.cells, cells => append(cells, more));
        Ok(())
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        with_cells!(&mut self.cells, cells => cells.truncate(len));
    }

    pub(crate) fn remove(&mut self, heaps: Range<usize>) {
        with_cells!(&mut self.cells, cells => drop(cells.drain(heaps)));
    }
}

/// A reservation to grow later.
pub(crate) fn no_memory(budget: &Budget) -> Reservation {
    budget.reserve(0).expect("an empty reservation always fits")
}

/// The value of an option as a table holds it.
pub(crate) fn checked_value(value: impl TryInto<u32>) -> Result<u32> {
    value.try_into().map_err(|_| {
        Error::unreached(msg!(
            "a value is too large for a table, which holds 32 bits"
        ))
    })
}
