//! The solved positions of a game, gathered from ever larger tables.

use std::hash::BuildHasher;

use grundy_base::{Budget, Meter, Outcome, Reservation, Result};
use grundy_lang::{Kind, Value};
use grundy_solve::{Axis, Cell, Domain, Range, Solver, Table, Want};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::growth::Growth;
use super::scope::{Scope, Setting};
use super::shape::Shape;
use super::sparse;
use crate::find::parallel::in_parallel;
use crate::find::rows::{Rows, Target, words};

/// What it costs to take one cell of a table into the rows, and to check a guess on it.
const WORK_PER_CELL: u64 = 120;

/// The user's ranges are solved in full if they have no more cells than this.
const MOST_ASKED_CELLS: u64 = 3_000_000;
/// Otherwise the settings in them share this many.
const SOME_ASKED_CELLS: u64 = 200_000;

/// The tables at one setting.
struct SettingTables {
    setting: Setting,
    shapes: Vec<Growth>,
}

pub(super) struct Tables<'a> {
    scope: &'a Scope<'a>,
    pub rows: Rows,
    by_setting: Vec<SettingTables>,
    seen: FxHashSet<u64>,
    memory: Vec<Reservation>,
    /// Whether every table that was solved found room among the rows.
    is_whole: bool,
    threads: usize,
}

pub(super) fn want(target: Target) -> Want {
    if target == Target::Value {
        Want::Values
    } else {
        Want::Outcomes
    }
}

pub(super) fn answer(cell: Cell, target: Target) -> Option<i64> {
    match target {
        Target::Value => cell.value().map(i64::from),
        Target::Outcome => cell.outcome().map(|outcome| (outcome == Outcome::P).into()),
    }
}

/// Solves one position, if the solver's limit allows.
pub(super) fn solve(solver: &mut Solver, position: &[Value], target: Target) -> Option<i64> {
    let domain = Domain(position.iter().cloned().map(Range::One).collect());
    answer(solver.table(&domain, want(target)).ok()?.cell(0), target)
}

/// Extends the hash of a row by one input.
fn mix(hash: u64, words: &[i64]) -> u64 {
    FxBuildHasher.hash_one((hash, words))
}

impl SettingTables {
    /// With no tables yet, in the first `shapes` shapes.
    fn new(scope: &Scope, setting: &Setting, shapes: usize, budget: &Budget) -> Self {
        let all = Shape::all(scope, setting, budget).into_iter();
        Self {
            setting: setting.clone(),
            shapes: all.take(shapes).map(Growth::new).collect(),
        }
    }

    /// Grows each shape as far as its share allows. Gives the new tables and the work done.
    fn grow(
        &mut self,
        units: u64,
        cells: u64,
        target: Target,
        budget: &Budget,
    ) -> Result<(Vec<Table>, u64)> {
        let mut solver = Solver::new(&self.setting.rules, budget);
        let (mut tables, count) = (Vec::new(), self.shapes.len() as u64);
        for (place, growth) in (0..).zip(&mut self.shapes) {
            // The main shape gets as much as three others. What one leaves goes to those after it.
            let (weight, weights) = if place == 0 {
                (3, count + 2)
            } else {
                (1, count - place)
            };
            let work = units.saturating_sub(solver.work()) * weight / weights;
            let cells = cells * weight / (count + 2);
            let axes = self.setting.rules.axes();
            if let Some(table) = growth.grow(&mut solver, axes, want(target), cells, work)? {
                tables.push(table);
            }
        }
        Ok((tables, solver.work()))
    }
}

impl<'a> Tables<'a> {
    pub fn new(scope: &'a Scope<'a>, target: Target, threads: usize) -> Self {
        Self {
            scope,
            rows: Rows::new(scope.kinds.clone(), scope.params, target),
            by_setting: Vec::new(),
            seen: FxHashSet::default(),
            memory: Vec::new(),
            is_whole: true,
            threads,
        }
    }

    /// Makes larger tables at a `percent` of the settings, up to `cells` in all, and adds their new positions to the rows.
    pub fn grow(&mut self, units: u64, cells: u64, percent: usize, work: &Meter) -> Result<()> {
        let (scope, budget) = (self.scope, work.budget());
        let target = self.rows.target;
        let count = (scope.settings.len() * percent / 100).max(8);
        let known = self.by_setting.len();
        for setting in scope.settings.iter().take(count).skip(known) {
            // Beyond the first few settings, the main shapes must do.
            let most = if self.by_setting.len() < 4 {
                usize::MAX
            } else if self.rows.has_lists() {
                3
            } else {
                1
            };
            self.by_setting
                .push(SettingTables::new(scope, setting, most, budget));
        }
        let settings = self.by_setting.len() as u64;

        let grown = in_parallel(&mut self.by_setting, self.threads, |tables| {
            tables.grow(units / settings, cells / settings, target, budget)
        });
        for (place, grown) in grown.into_iter().enumerate() {
            let (tables, spent) = grown?;
            work.goes_on(spent);
            for table in &tables {
                self.take(place, table, work);
            }
        }
        Ok(())
    }

    /// Solves the ranges that the user gave, at each setting in them, as far as `units` of work allow.
    pub fn cover_ranges(&mut self, units: u64, work: &Meter) -> Result<()> {
        let (scope, budget) = (self.scope, work.budget());
        let axes = scope.rules.axes();
        let settings = scope.asked_settings(budget);
        let count = settings.len().max(1) as u64;
        let given: Option<Vec<Range>> = (0..axes.len())
            .map(|axis| scope.given(scope.params + axis).cloned())
            .collect();
        let whole = given
            .map(|ranges| Domain(ranges).size(axes))
            .filter(|&cells| cells <= MOST_ASKED_CELLS / count);
        for setting in settings {
            let known = self
                .by_setting
                .iter()
                .position(|tables| tables.setting.params == setting.params);
            if known.is_some() && whole.is_none() {
                continue;
            }
            if known.is_none() {
                self.by_setting
                    .push(SettingTables::new(scope, &setting, 1, budget));
            }
            let place = known.unwrap_or(self.by_setting.len() - 1);
            let mut solver = Solver::new(&setting.rules, budget);
            let cells = whole.unwrap_or(SOME_ASKED_CELLS / count);
            let want = want(self.rows.target);
            // A growth that has come far stops short of a small last step, so it is asked again.
            for _ in 0..2 {
                let left = (units / count).saturating_sub(solver.work());
                if let Some(table) =
                    self.by_setting[place].shapes[0].grow(&mut solver, axes, want, cells, left)?
                {
                    self.take(place, &table, work);
                }
            }
            work.goes_on(solver.work());
        }
        Ok(())
    }

    /// Adds a table of the setting at `place` to the rows, if there is memory for it.
    fn take(&mut self, place: usize, table: &Table, work: &Meter) {
        let bytes = table.len() * (8 * self.rows.width() + 64);
        let Ok(memory) = work.budget().reserve(bytes as u64) else {
            self.is_whole = false;
            return;
        };
        self.memory.push(memory);
        work.goes_on(table.len() as u64 * WORK_PER_CELL);
        self.add_rows(&self.by_setting[place].setting.clone(), table);
    }

    /// Adds long lists that are nearly blank, with about so much work.
    pub fn add_sparse_lists(&mut self, units: u64, work: &Meter) {
        let settings = &self.scope.settings;
        for setting in settings {
            let units = units / settings.len() as u64;
            let solved = sparse::solved(self.scope, setting, units, work);
            for (position, value) in solved {
                self.add(&setting.params, &[position], value);
            }
        }
    }

    fn add_rows(&mut self, setting: &Setting, table: &Table) {
        let program = setting.rules.program();
        let sorted_only = program.symmetric && program.start.is_none();
        let (params, is_cut) = (setting.params.len(), self.scope.given_axes() > 0);
        let mut inputs = [&setting.params[..], &vec![0; table.axes().len()]].concat();
        // The items of a list are stored once, however many rows it is in.
        let mut words: Vec<Vec<Option<i64>>> = table
            .axes()
            .iter()
            .map(|axis| match axis {
                Axis::Values(_) => vec![None; axis.len()],
                Axis::Numbers { .. } => Vec::new(),
            })
            .collect();
        'cells: for (mut index, cell) in table.cells().enumerate() {
            let Some(answer) = answer(cell, self.rows.target) else {
                continue;
            };
            for (place, axis) in table.axes().iter().enumerate().rev() {
                let at = index % axis.len();
                index /= axis.len();
                let word = match axis {
                    Axis::Numbers { first, .. } => i64::try_from(first + at as u64).ok(),
                    Axis::Values(_) => {
                        let known = &mut words[place][at];
                        *known = known.or_else(|| self.rows.word(&axis.value(at)));
                        *known
                    }
                };
                let Some(word) = word else { continue 'cells };
                inputs[params + place] = word;
            }
            // The user's ranges may hold a position in no order but an unsorted one.
            if sorted_only && is_cut {
                inputs[params..].sort_unstable();
            }
            if !sorted_only || inputs[params..].is_sorted() {
                self.add_row(&inputs, answer);
            }
        }
    }

    fn add_row(&mut self, inputs: &[i64], answer: i64) {
        let extend = |hash: u64, (kind, &word): (&Kind, &i64)| match kind {
            Kind::Natural => mix(hash, &[word]),
            _ => mix(hash, self.rows.items(word)),
        };
        let hash = self.rows.kinds.iter().zip(inputs).fold(0, extend);
        if self.seen.insert(hash) {
            self.rows.push(inputs, answer);
        }
    }

    /// Whether an arranged position is among the rows.
    pub fn has(&self, params: &[i64], position: &[Value]) -> bool {
        let mut hash = params.iter().fold(0, |hash, &param| mix(hash, &[param]));
        for value in position {
            hash = mix(hash, &words(value));
        }
        self.seen.contains(&hash)
    }

    /// Adds one solved position, whose axes are arranged.
    pub fn add(&mut self, params: &[i64], position: &[Value], answer: i64) {
        let words: Option<Vec<i64>> = position.iter().map(|value| self.rows.word(value)).collect();
        if let Some(words) = words {
            self.add_row(&[params, &words].concat(), answer);
        }
    }

    /// Ranges that are solved in full, as settings on the command line.
    pub fn ranges(&self) -> Vec<String> {
        if !self.is_whole || self.by_setting.is_empty() {
            return Vec::new();
        }
        let first = &self.by_setting[0];
        let common = |place: usize| {
            let mut solved = self
                .by_setting
                .iter()
                .map(|tables| tables.shapes.get(place).filter(|growth| growth.is_solved()));
            let first = solved.next()??.shape.clone();
            solved.try_fold(first, |common, growth| Some(common.common(&growth?.shape)))
        };
        let mut boxes: Vec<Shape> = Vec::new();
        let is_filled = |shape: &Shape| shape.domain.size(self.scope.rules.axes()) > 0;
        let places = (0..first.shapes.len()).filter(|&place| first.shapes[place].has_positions);
        for shape in places.filter_map(common).filter(is_filled) {
            if !boxes.iter().any(|other| other.contains(&shape)) {
                boxes.retain(|other| !shape.contains(other));
                boxes.push(shape);
            }
        }
        boxes
            .iter()
            .map(|shape| shape.domain.describe(self.scope.rules.axes()))
            .collect()
    }

    /// At one setting, a total such that no position whose numbers add up to no more is missing from the rows.
    pub fn complete_to(&self, params: &[i64]) -> i64 {
        let mut total = 0;
        for tables in &self.by_setting {
            for growth in &tables.shapes {
                if tables.setting.params == params && growth.is_solved() {
                    total = total.max(growth.shape.complete_to());
                }
            }
        }
        total.try_into().unwrap_or(i64::MAX)
    }

    /// How many settings have tables.
    pub fn settings(&self) -> usize {
        self.by_setting.len()
    }
}
