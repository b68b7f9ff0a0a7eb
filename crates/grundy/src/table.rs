//! Values and outcomes over ranges.

use std::ops::RangeInclusive;

use grundy_base::{Budget, Error, Message, Result, msg};
use grundy_games::boards::Board;
use grundy_games::graphs::Analysis;
use grundy_lang::tree::Field;
use grundy_lang::{Interpreter, Rules, Value};
use grundy_read::GraphFile;
use grundy_solve::{Axis, Cell, Domain, Engine, Loopy, Range, Want};
use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use crate::game::Kind;
use crate::settings::numbers_of;
use crate::{Game, Grace};

/// The work allowed for a table whose ranges nobody chose. Past it, smaller ranges are taken.
const DEFAULT_WORK: u64 = 500_000_000;
/// The most cells, and steps of the interpreter, for finding where such ranges leave the game.
const TRIMMED_CELLS: u64 = 5000;
const TRIMMING_STEPS: u64 = 1_000_000;

/// What a table holds.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Whether outcomes are enough, which may be much faster.
    pub outcomes: bool,
    /// Whether to add misère values and genus symbols.
    pub genus: bool,
    /// Whether to add misère canonical forms.
    pub canonical: bool,
    /// About how many cells the axes without a range should make. By default they fit a screen.
    pub cells: Option<u64>,
}

/// A cell for each combination of values of the axes. The last axis varies fastest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// The params that have a range, then the game's axes.
    pub axes: Vec<(String, Axis)>,
    /// More about each cell.
    pub columns: Vec<Column>,
    /// What else was found.
    pub notes: Vec<Message>,
    /// Which engine did the work, and why.
    pub engine: Message,
    /// The limit that left some cells unknown.
    pub stopped: Option<Error>,
    /// How long it may take to write or draw it. There is no limit until one is set here.
    pub printing: Grace,
    pub(crate) cells: Cells,
}

/// One more text for each cell of a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column {
    /// Its key in JSON and CSV.
    pub name: &'static str,
    /// The texts. An empty or missing one says nothing.
    pub texts: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Cells {
    Words(grundy_solve::Table),
    /// From this heap on, at as few bytes as the values need.
    Heaps(u64, grundy_games::heaps::Values),
    /// From this heap on, as far as the kernels computed them.
    Sequence(u64, Box<grundy_games::heaps::Sequence>),
}

impl Table {
    pub(crate) fn new(names: Vec<String>, table: grundy_solve::Table, engine: Message) -> Self {
        let (axes, stopped) = (
            names
                .into_iter()
                .zip(table.axes().iter().cloned())
                .collect(),
            table.stopped().cloned(),
        );
        Self::of_cells(axes, Cells::Words(table), engine, stopped)
    }

    fn of_cells(
        axes: Vec<(String, Axis)>,
        cells: Cells,
        engine: Message,
        stopped: Option<Error>,
    ) -> Self {
        Self {
            axes,
            columns: Vec::new(),
            notes: Vec::new(),
            engine,
            stopped,
            printing: Grace::default(),
            cells,
        }
    }

    /// The limit for which cells are unknown, or were left out in printing.
    pub fn limit(&self) -> Option<&Error> {
        self.stopped.as_ref().or(self.printing.cut())
    }

    /// What follows its cells when it is written: the notes, and whether it is incomplete.
    pub fn closing_notes(&self) -> Vec<Message> {
        self.notes
            .iter()
            .cloned()
            .chain(self.limit().map(incomplete))
            .collect()
    }

    /// A table over other axes, whose cells are those at `indices` here. It has no columns.
    pub fn select(
        &self,
        axes: Vec<(String, Axis)>,
        indices: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        let ((names, axes), mut indices) = (axes.into_iter().unzip(), indices.iter());
        let cells = grundy_solve::Table::build(axes, budget, |_| {
            Ok(indices
                .next()
                .filter(|&&index| index < self.len())
                .map_or(Cell::Outside, |&index| self.cell(index)))
        })?;
        Ok(Self::new(names, cells, self.engine.clone()))
    }

    /// How many cells there are.
    pub fn len(&self) -> usize {
        self.axes.iter().map(|(_, axis)| axis.len()).product()
    }

    /// Whether there is no cell.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One cell.
    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        match &self.cells {
            Cells::Words(table) => table.cell(index),
            Cells::Heaps(first, values) => values
                .get(first + index as u64)
                .map_or(Cell::Unknown, Cell::Value),
            Cells::Sequence(first, sequence) => sequence
                .values()
                .get(first + index as u64)
                .map_or(Cell::Unknown, Cell::Value),
        }
    }

    /// The cells, in order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.len()).map(|index| self.cell(index))
    }

    /// Fills `out` with the values of the cells from `start` on, and with -1 where a cell has none.
    pub fn copy_values(&self, start: usize, out: &mut [i32]) {
        let copy =
            |(slot, value): (&mut i32, Option<u32>)| *slot = value.map_or(-1, |value| value as i32);
        match &self.cells {
            Cells::Words(table) => out.iter_mut().zip(table.values_from(start)).for_each(copy),
            _ => out
                .iter_mut()
                .zip((start..self.len()).map(|at| self.cell(at).value()))
                .for_each(copy),
        }
    }

    /// The values of the axes at one cell.
    pub fn position(&self, index: usize) -> Vec<Value> {
        match &self.cells {
            Cells::Words(table) => table.position(index),
            Cells::Heaps(first, _) | Cells::Sequence(first, _) => {
                vec![(first + index as u64).into()]
            }
        }
    }

    /// The indices of the cells that are in the game and known, for as long as [`printing`](Self::printing) lasts.
    pub fn known(&self) -> impl Iterator<Item = usize> {
        self.printing
            .limit(0..self.len())
            .filter(|&index| self.cell(index).outcome().is_some())
    }

    /// Some of the cells, to be serialised as the whole table is.
    pub fn only<'t>(&'t self, keep: &'t dyn Fn(Cell) -> bool) -> impl Serialize {
        Selection(self, keep)
    }
}

struct Selection<'t>(&'t Table, &'t dyn Fn(Cell) -> bool);
struct Rows<'t>(&'t Selection<'t>);
struct Row<'t>(&'t Table, usize);

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.only(&|_| true).serialize(serializer)
    }
}

impl Serialize for Selection<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Table", 4)?;
        object.serialize_field(
            "axes",
            &self.0.axes.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        )?;
        object.serialize_field("rows", &Rows(self))?;
        object.serialize_field("notes", &self.0.closing_notes())?;
        object.serialize_field("complete", &self.0.limit().is_none())?;
        object.end()
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Selection(table, keep) = self.0;
        serializer.collect_seq(
            table
                .known()
                .filter(|&index| keep(table.cell(index)))
                .map(|index| Row(table, index)),
        )
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(table, index), mut object) = (self, serializer.serialize_map(None)?);
        object.serialize_entry("position", &table.position(*index))?;
        object.serialize_entry("outcome", &table.cell(*index).outcome())?;
        object.serialize_entry("value", &table.cell(*index).value())?;
        for column in &table.columns {
            object.serialize_entry(
                column.name,
                &column.texts.get(*index).filter(|text| !text.is_empty()),
            )?;
        }
        object.end()
    }
}

impl Game {
    /// Computes the table over the ranges that were set. It never reads values off a formula.
    pub fn table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        if options.genus || options.canonical {
            self.refuse_ranged_params(&[])?;
            return self.misere_table(options, budget);
        }
        match (&self.kind, self.computed_rules(budget)?) {
            (_, Some(rules)) if !self.ranged_params().is_empty() => {
                self.table_over_params(rules, options, budget)
            }
            (Kind::Board(board, ..), None) => self.board_table(&**board, budget),
            (Kind::Graph(file), _) => self.graph_table(file, budget),
            _ => self
                .heap_table(options, budget)
                .unwrap_or_else(|| self.rules_table(self.rules(budget)?, options, budget)),
        }
    }

    /// The range of the heap, if this is a heap game that the kernels should take.
    pub(crate) fn heaps(
        &self,
        cells: Option<u64>,
        budget: &Budget,
    ) -> Option<(&grundy_games::heaps::Code, RangeInclusive<u64>)> {
        let code = self
            .code(budget)
            .filter(|_| self.ranged_params().is_empty())?;
        Some((
            code,
            numbers_of(self.domain(self.rules(budget).ok()?, cells).0.first()?)?,
        ))
    }

    fn heap_table(&self, options: &TableOptions, budget: &Budget) -> Option<Result<Table>> {
        // A sliding window beats the kernels on a long run of subtractions.
        let (code, heaps) = self.heaps(options.cells, budget).filter(|(code, _)| {
            !self.is_misere()
                && (code.most_heaps() != Some(1)
                    || code.last_place() < 16
                    || self.setup.engine.is_some())
        })?;
        Some(self.kernel_table(code, heaps, budget))
    }

    fn kernel_table(
        &self,
        code: &grundy_games::heaps::Code,
        heaps: RangeInclusive<u64>,
        budget: &Budget,
    ) -> Result<Table> {
        let (first, last) = heaps.into_inner();
        // A table that cannot fit is refused before any work.
        drop(budget.reserve(last.saturating_add(1))?);
        let sequence = Box::new(grundy_games::heaps::sequence(code, last, budget));
        let (cells, stopped) = match sequence.stopped().cloned() {
            Some(error) if !error.is_limit() => return Err(error),
            Some(limit) => (Cells::Sequence(first, sequence), Some(limit)),
            None if sequence.values().get(last).is_some() => {
                (Cells::Sequence(first, sequence), None)
            }
            // A period was proved, and is written out to the end.
            None => match grundy_games::heaps::values(code, last, budget) {
                Ok(values) => (Cells::Heaps(first, values), None),
                Err(limit) if limit.is_limit() => (Cells::Sequence(first, sequence), Some(limit)),
                Err(error) => return Err(error),
            },
        };
        let axis = Axis::Numbers {
            first,
            count: (last - first) as usize + 1,
        };
        Ok(Table::of_cells(
            vec![(self.axes().remove(0), axis)],
            cells,
            Engine::Heaps.explanation(),
            stopped,
        ))
    }

    pub(crate) fn rules_table(
        &self,
        rules: &Rules,
        options: &TableOptions,
        budget: &Budget,
    ) -> Result<Table> {
        let mut domain = self.trimmed(rules, self.domain(rules, options.cells), budget);
        if rules.program().loopy {
            return Ok(Table::new(
                self.axes(),
                Loopy::new(rules, budget)?.table(&domain)?,
                retrograde(),
            ));
        }
        loop {
            let smaller = self.domain(rules, Some(domain.size(rules.axes()) / 3));
            let may_shrink = !self.has_ranges()
                && self.ranged_params().is_empty()
                && smaller.size(rules.axes()) < domain.size(rules.axes());
            let mut solver = self.solver(rules, budget);
            solver.limit_work(if may_shrink { DEFAULT_WORK } else { u64::MAX });
            let table = solver.partial_table(
                &domain,
                if options.outcomes {
                    Want::Outcomes
                } else {
                    Want::Values
                },
            );
            let limit = table
                .as_ref()
                .map_or_else(Some, grundy_solve::Table::stopped);
            if !(may_shrink && limit.is_some_and(Error::is_limit) && budget.check().is_ok()) {
                return Ok(Table::new(
                    self.axes(),
                    table?,
                    solver.engine().explanation(),
                ));
            }
            domain = smaller;
        }
    }

    /// Ends the ranges of numbers that nobody chose at the last position that is in the game.
    fn trimmed(&self, rules: &Rules, domain: Domain, budget: &Budget) -> Domain {
        let legal = || {
            let (mut interpreter, (axes, _memory)) = (
                Interpreter::new(rules, budget),
                domain.axes(rules.axes(), budget)?,
            );
            interpreter.limit_steps(TRIMMING_STEPS);
            grundy_solve::Table::build(axes, budget, |position| {
                Ok(interpreter
                    .opening(position)?
                    .map_or(Cell::Outside, |_| Cell::Value(0)))
            })
        };
        let program = rules.program();
        let worthwhile = (program.condition.is_some() || program.start.is_some())
            && self.ranged_params().is_empty()
            && domain.size(rules.axes()) <= TRIMMED_CELLS;
        let Some(legal) = worthwhile
            .then(legal)
            .and_then(Result::ok)
            .filter(|legal| legal.stopped().is_none())
        else {
            return domain;
        };
        let range = |(at, (range, axis)): (usize, (Range, &Field))| {
            let last = legal
                .entries()
                .filter_map(|(position, _)| position[at].as_int()?.to_u64())
                .max();
            last.filter(|_| self.range_of(&axis.name).is_none())
                .map_or(range, |last| Range::Numbers(0..=last))
        };
        Domain(
            domain
                .0
                .into_iter()
                .zip(rules.axes())
                .enumerate()
                .map(range)
                .collect(),
        )
    }

    fn table_over_params(
        &self,
        rules: &Rules,
        options: &TableOptions,
        budget: &Budget,
    ) -> Result<Table> {
        let params = self.ranged_params();
        let (inner, _memory) = self
            .domain(rules, options.cells)
            .axes(rules.axes(), budget)?;
        let axis = |(_, range): &(_, RangeInclusive<u64>)| Axis::Numbers {
            first: *range.start(),
            count: (range.end() - range.start()) as usize + 1,
        };
        let (size, mut index, mut current) =
            (inner.iter().map(Axis::len).product::<usize>(), 0, None);
        let table = grundy_solve::Table::build(
            params.iter().map(axis).chain(inner).collect(),
            budget,
            |position| {
                if index % size == 0 {
                    let settings: Vec<_> = params
                        .iter()
                        .map(|(name, _)| *name)
                        .zip(position.iter().cloned())
                        .collect();
                    budget.check()?;
                    current = match rules.with_params_within(&settings, budget) {
                        Ok(rules) => Some(self.rules_table(&rules, options, budget)?),
                        Err(limit) if limit.is_limit() => return Err(limit),
                        // Values that break a param's `where` are outside the game.
                        Err(_) => None,
                    };
                }
                index += 1;
                let Some(table) = &current else {
                    return Ok(Cell::Outside);
                };
                match (table.cell((index - 1) % size), &table.stopped) {
                    (Cell::Unknown, Some(limit)) => Err(limit.clone()),
                    (cell, _) => Ok(cell),
                }
            },
        )?;
        let names = params
            .iter()
            .map(|(name, _)| name.to_string())
            .chain(self.axes())
            .collect();
        Ok(Table::new(
            names,
            table,
            current.map_or(Engine::Packed.explanation(), |table| table.engine),
        ))
    }

    fn board_table(&self, board: &dyn Board, budget: &Budget) -> Result<Table> {
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        let given = |axis: &String| {
            self.range_of(axis)
                .and_then(numbers_of)
                .map(|range| narrow(*range.start())..=narrow(*range.end()))
        };
        let (names, ranges): (_, Vec<_>) = (self.axes(), self.axes().iter().map(given).collect());
        let axes = if names.len() == 2 {
            let ranges: Vec<_> = ranges
                .into_iter()
                .map(|range| range.unwrap_or(1..=5))
                .collect();
            let axes = ranges.iter().map(|range| Axis::Numbers {
                first: (*range.start()).into(),
                count: range.clone().count(),
            });
            (
                axes.collect(),
                board.openings(&ranges.into_iter().map(Some).collect::<Vec<_>>())?,
            )
        } else {
            let openings = board.openings(&ranges)?;
            let words = Axis::Values(
                openings
                    .iter()
                    .map(|position| name_value(&position.to_string()))
                    .collect(),
            );
            (names.iter().map(|_| words.clone()).collect(), openings)
        };
        let solved = board.table(&axes.1, self.setup.misere, budget);
        let mut cells = solved.entries.iter().map(|entry| {
            entry
                .value
                .map_or(Cell::Outcome(entry.outcome), Cell::Value)
        });
        let table = grundy_solve::Table::build(axes.0, budget, |_| {
            Ok(cells.next().unwrap_or(Cell::Unknown))
        })?;
        Ok(Table {
            stopped: solved.stopped,
            ..Table::new(names, table, tuned())
        })
    }

    pub(crate) fn analyse<'g>(
        &self,
        graph: &'g grundy_games::graphs::Graph,
        budget: &Budget,
    ) -> Result<Analysis<'g>> {
        (if self.is_misere() {
            Analysis::misere
        } else {
            Analysis::new
        })(graph, budget)
    }

    fn graph_table(&self, file: &GraphFile, budget: &Budget) -> Result<Table> {
        let (analysis, vertices) = (self.analyse(file.graph(), budget)?, file.graph().vertices());
        let mut cells = vertices.clone().map(|vertex| {
            analysis
                .value(vertex)
                .and_then(|value| value.finite())
                .map_or(Cell::Outcome(analysis.outcome(vertex)), Cell::Value)
        });
        let names = Axis::Values(
            vertices
                .clone()
                .map(|vertex| name_value(file.name(vertex)))
                .collect(),
        );
        let cells = grundy_solve::Table::build(vec![names], budget, |_| {
            Ok(cells.next().unwrap_or(Cell::Unknown))
        })?;
        let mut table = Table::new(self.axes(), cells, retrograde());
        if vertices
            .clone()
            .any(|vertex| analysis.leads_to_cycle(vertex))
        {
            let infinite = |vertex| {
                analysis
                    .value(vertex)
                    .filter(|value| value.finite().is_none())
                    .map(|value| value.to_string())
            };
            let length = |vertex| analysis.moves_to_end(vertex).map(|moves| moves.to_string());
            table.columns = vec![
                Column {
                    name: "infinite_value",
                    texts: vertices
                        .clone()
                        .map(|vertex| infinite(vertex).unwrap_or_default())
                        .collect(),
                },
                Column {
                    name: "moves_to_end",
                    texts: vertices
                        .map(|vertex| length(vertex).unwrap_or_default())
                        .collect(),
                },
            ];
        }
        Ok(table)
    }
}

/// What a table or a graph says of itself when a limit has cut it short.
pub(crate) fn incomplete(limit: &Error) -> Message {
    msg!(
        "This is incomplete: {reason}.",
        reason = limit.message().clone()
    )
}

/// The name of a vertex: as a number where that is how it is written.
fn name_value(name: &str) -> Value {
    name.parse::<u64>()
        .ok()
        .filter(|number| number.to_string() == name)
        .map_or_else(|| Value::string(name.chars()), Value::from)
}

pub(crate) fn retrograde() -> Message {
    msg!("engine: retrograde analysis, because the game may have cycles")
}

pub(crate) fn tuned() -> Message {
    msg!("engine: this game's own solver")
}
