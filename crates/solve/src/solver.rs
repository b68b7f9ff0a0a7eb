//! Chooses an engine, and answers questions with it.

use grundy_base::{Budget, Error, Result, msg};
use grundy_lang::{Interpreter, Kind, Rules, State};

use crate::memo::{Grid, Memo};
use crate::meter::Meter;
use crate::reference::Reference;
use crate::structure::Structure;
use crate::sums::Searched;
use crate::{Axis, Cell, Domain, Engine, Table, Want, key};

/// The work spent on following moves from one position before a whole box is solved instead, and more for each cell.
const PROBE: u64 = 2_000_000;
const PROBE_PER_CELL: u64 = 8;
/// The work of making one cell's key.
const PACKING: u64 = 100;
/// A table of fewer cells is not worth compiling for.
const FEW_CELLS: u64 = 12;
/// A table that is less than this share of the box below it is solved position by position.
const SPARSE: u64 = 64;

/// Computes values for one game at one setting of its params, and remembers them from one question to the next.
///
/// It stays usable after an error. A game with cycles needs [`Loopy`](crate::Loopy) instead.
pub struct Solver<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) budget: &'a Budget,
    pub(crate) meter: Meter,
    pub(crate) forced: Option<Engine>,
    pub(crate) used: Option<Engine>,
    pub(crate) search: Option<grundy_games::search::Solver<Searched<'a>>>,
    reference: Option<Reference<'a>>,
    states: Option<Memo<'a>>,
    /// Under misère play, sums of several parts.
    sums: Option<Memo<'a>>,
}

impl<'a> Solver<'a> {
    /// A solver that picks its own engines.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Self {
            rules,
            budget,
            meter: Meter::new(budget),
            forced: None,
            used: None,
            search: None,
            reference: None,
            states: None,
            sums: None,
        }
    }

    /// Uses this engine alone, if one is given. Questions that it cannot take are then errors.
    #[must_use]
    pub fn with_engine(self, forced: Option<Engine>) -> Self {
        Self { forced, ..self }
    }

    /// Makes work fail with kind `Unreached` once it has taken `units` more units.
    pub fn limit_work(&mut self, units: u64) -> &mut Self {
        self.meter
            .set_limit(self.meter.work().saturating_add(units));
        self
    }

    /// The work done so far, in units of about a nanosecond that are the same on every machine.
    pub fn work(&self) -> u64 {
        self.meter.work()
    }

    /// The engine that has done the work.
    pub fn engine(&self) -> Engine {
        self.forced.or(self.used).unwrap_or(Engine::Packed)
    }

    /// The value of a legal position.
    pub fn value(&mut self, state: &State) -> Result<u32> {
        self.sum_value(std::slice::from_ref(state))
    }

    /// The value of a sum of legal positions. Under misère play the sum is searched as a whole.
    pub fn sum_value(&mut self, sum: &[State]) -> Result<u32> {
        self.refuse_endings_in(sum)?;
        match self.forced {
            Some(Engine::Reference) => {
                let reference = match &mut self.reference {
                    Some(reference) => reference,
                    none => none.insert(Reference::new(
                        Interpreter::new(self.rules, self.budget),
                        self.budget,
                    )?),
                };
                reference.value(sum, &mut self.meter)
            }
            Some(Engine::Search) => self.searched_value(sum),
            _ if self.rules.is_misere() && (sum.len() != 1 || self.rules.program().splits()) => {
                self.allow(Engine::Packed)?;
                let (memo, meter) = self.memo(true)?;
                memo.value(&key::of_sum(sum)?, meter)
            }
            _ => sum
                .iter()
                .try_fold(0, |total, state| Ok(total ^ self.state_value(state)?)),
        }
    }

    pub(crate) fn refuse_endings_in(&self, sum: &[State]) -> Result<()> {
        match self.rules.program().endings.first() {
            Some(ending) if self.rules.is_misere() && sum.len() > 1 => {
                let message =
                    msg!("under misère play `win if` and `lose if` cannot be used in a sum");
                Err(Error::input(message).at(self.rules.source(), ending.condition.expr.span))
            }
            _ => Ok(()),
        }
    }

    fn memo(&mut self, whole_sums: bool) -> Result<(&mut Memo<'a>, &mut Meter)> {
        let memo = match if whole_sums {
            &mut self.sums
        } else {
            &mut self.states
        } {
            Some(memo) => memo,
            none => none.insert(Memo::new(
                self.rules,
                self.budget,
                whole_sums,
                self.forced.is_some(),
            )?),
        };
        Ok((memo, &mut self.meter))
    }

    /// Gives back the memory of what was solved.
    pub(crate) fn forget(&mut self) {
        (self.states, self.sums) = (None, None);
    }

    /// Fails if another engine is forced.
    fn allow(&self, engine: Engine) -> Result<()> {
        match self.forced {
            Some(forced) if forced != engine => Err(Error::input(msg!(
                "the {forced} engine does not take this game",
                forced
            ))
            .note(msg!(
                "it is for games where {purpose}",
                purpose = forced.purpose()
            ))
            .help(msg!("leave out --engine, and one is chosen"))),
            _ => Ok(()),
        }
    }

    /// Whether a dense table can hold the values.
    pub(crate) fn is_dense(&self) -> bool {
        let program = self.rules.program();
        program
            .fields
            .iter()
            .all(|field| field.kind == Kind::Natural)
            && !(self.rules.is_misere() && program.splits())
            && !matches!(
                self.forced,
                Some(Engine::Reference | Engine::Packed | Engine::Search)
            )
    }

    fn state_value(&mut self, state: &State) -> Result<u32> {
        let key = key::of(state)?;
        if self.is_dense() {
            self.reach(&key)?;
        } else {
            self.allow(Engine::Packed)?;
        }
        let (memo, meter) = self.memo(false)?;
        memo.value(&key, meter)
    }

    /// Solves the box below a position, unless few positions can be reached from it.
    fn reach(&mut self, key: &[u8]) -> Result<()> {
        let (rules, budget, forced) = (self.rules, self.budget, self.forced);
        let point: Vec<u64> = key::numbers(key).collect();
        let (memo, meter) = self.memo(false)?;
        if memo.grid().is_some_and(|grid| grid.index(&point).is_some()) {
            return Ok(());
        }
        // Growing by half at least keeps a rising series of questions from solving the box anew each time.
        let old = memo
            .grid()
            .map_or(vec![0; point.len()], |grid| grid.dims().to_vec());
        let dims: Vec<u64> = point
            .iter()
            .zip(old)
            .map(|(&at, old)| {
                if at < old {
                    old
                } else {
                    (at + 1).max(old + old / 2)
                }
            })
            .collect();
        memo.freeze();
        let mut probe = |units: u64| {
            Ok::<_, Error>(
                forced.is_none()
                    && meter
                        .within(units, |meter| memo.value(key, meter))?
                        .is_some(),
            )
        };
        if probe(PROBE)? {
            return Ok(());
        }
        let cells = dims.iter().copied().fold(1, u64::saturating_mul);
        let structure = Structure::of(rules, &dims, forced, budget);
        if structure.is_none()
            && forced.is_none()
            && (cells > budget.memory_left() / 5 || probe(cells.saturating_mul(PROBE_PER_CELL))?)
        {
            return Ok(());
        }
        self.solve_box(structure, &dims, Want::Values, |_| false)
    }

    /// Leaves the box in the memo's grid, even if a limit stops the work.
    fn solve_box(
        &mut self,
        structure: Option<Structure>,
        dims: &[u64],
        want: Want,
        wanted: impl Fn(&[u64]) -> bool,
    ) -> Result<()> {
        let cells = dims.iter().copied().fold(1, u64::saturating_mul);
        self.meter.afford(cells)?;
        (self.meter.done, self.meter.total) = (0, Some(cells));
        if let Some(structure) = structure {
            let mut grid = Grid::new(dims.to_vec(), self.budget)?;
            let filled = structure.fill(self.rules, &mut grid, want, &mut self.meter);
            if !matches!(filled, Ok(false)) {
                self.used = Some(structure.engine());
                self.memo(false)?.0.adopt(grid);
                return filled.map(drop);
            }
        }
        self.allow(Engine::Compiled)?;
        self.used = Some(Engine::Compiled);
        let (memo, meter) = self.memo(false)?;
        memo.sweep(dims, wanted, meter)
    }

    /// The whole table over a domain of the game's axes.
    pub fn table(&mut self, domain: &Domain, want: Want) -> Result<Table> {
        let mut table = self.partial_table(domain, want)?;
        table.stopped.take().map_or(Ok(table), Err)
    }

    /// As much of the table as the limits allow: see [`Table::stopped`].
    pub fn partial_table(&mut self, domain: &Domain, want: Want) -> Result<Table> {
        let (axes, memory) = domain.axes(self.rules.axes(), self.budget)?;
        let mut table = match self.as_box(&axes) {
            Some((firsts, counts)) => self.box_table(&firsts, &counts, want)?,
            None => self.listed_table(axes)?,
        };
        table.memory.push(memory);
        Ok(table)
    }

    /// The first number and the count on each axis, if the table is best cut from a box of states.
    fn as_box(&self, axes: &[Axis]) -> Option<(Vec<u64>, Vec<u64>)> {
        let numbers = |axis: &Axis| match *axis {
            Axis::Numbers { first, count } if count > 0 => Some((first, count as u64)),
            _ => None,
        };
        let (firsts, counts): (Vec<u64>, Vec<u64>) =
            axes.iter().map(numbers).collect::<Option<_>>()?;
        let cells = counts.iter().copied().fold(1, u64::saturating_mul);
        let below = firsts
            .iter()
            .zip(&counts)
            .try_fold(1u64, |cells, (first, &count)| {
                Some(cells.saturating_mul(first.checked_add(count)?))
            })?;
        let worthwhile = self.forced.is_some() || (cells > FEW_CELLS && below / SPARSE <= cells);
        (worthwhile && self.is_dense() && self.rules.program().start.is_none())
            .then_some((firsts, counts))
    }

    fn box_table(&mut self, firsts: &[u64], counts: &[u64], want: Want) -> Result<Table> {
        let symmetric = self.rules.program().symmetric;
        let mut dims: Vec<u64> = firsts
            .iter()
            .zip(counts)
            .map(|(first, count)| first + count)
            .collect();
        let mut least = firsts.to_vec();
        if symmetric {
            dims.sort_unstable();
            least.sort_unstable();
        }
        let structure = Structure::of(self.rules, &dims, self.forced, self.budget);
        let solved = self.solve_box(structure, &dims, want, |at| {
            at.iter().zip(&least).all(|(at, least)| at >= least)
        });
        let covers = |grid: &Grid| {
            grid.dims()
                .iter()
                .zip(&dims)
                .all(|(have, need)| have >= need)
        };
        let grid = self.memo(false)?.0.take_grid().filter(covers);
        let stopped = solved.err();
        match (grid, stopped) {
            (Some(grid), stopped) if stopped.as_ref().is_none_or(Error::is_limit) => {
                let mut table = grid.into_table(firsts, counts, symmetric, self.budget)?;
                table.stopped = stopped;
                Ok(table)
            }
            (_, stopped) => {
                Err(stopped
                    .unwrap_or_else(|| Error::unreached(msg!("the table could not be built"))))
            }
        }
    }

    fn listed_table(&mut self, axes: Vec<Axis>) -> Result<Table> {
        let mut interpreter = Interpreter::new(self.rules, self.budget);
        let mut cell = |this: &mut Self, position: &[_]| match this
            .meter
            .interpret(&mut interpreter, |interpreter| {
                interpreter.opening(position)
            })? {
            Some(state) => this.value(&state).map(Cell::Value),
            None => Ok(Cell::Outside),
        };
        let cells = axes
            .iter()
            .map(|axis| axis.len() as u64)
            .fold(1, u64::saturating_mul);
        self.meter.afford(cells)?;
        drop(self.budget.reserve(cells.saturating_mul(4))?);
        // The last position is likely the largest, and the box below it then serves the rest. If it fails, it will again.
        if self.is_dense() && cells > FEW_CELLS {
            let last: Vec<_> = axes.iter().map(|axis| axis.value(axis.len() - 1)).collect();
            let _ = cell(self, &last);
        }
        let (direct, mut key) = (self.packs_axes(), Vec::new());
        Table::build_by_index(axes, self.budget, |table, index| {
            (self.meter.done, self.meter.total) = (index as u64, Some(cells));
            if !(direct && table.pack(index, &mut key)) {
                return cell(self, &table.position(index));
            }
            self.meter.spend(PACKING)?;
            let (memo, meter) = self.memo(false)?;
            memo.value(&key, meter).map(Cell::Value)
        })
    }

    /// Whether any values of the axes are a legal state as they stand, and one for the hash table.
    fn packs_axes(&self) -> bool {
        let program = self.rules.program();
        let plain = program.start.is_none() && program.condition.is_none() && !program.symmetric;
        let whole_sums = self.rules.is_misere() && program.splits();
        plain
            && !whole_sums
            && !self.is_dense()
            && matches!(self.forced, None | Some(Engine::Packed))
    }
}
