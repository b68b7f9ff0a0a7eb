//! The solved positions of a game, gathered from ever larger tables.

use std::hash::BuildHasher;

use grundy_base::{Budget, Outcome, Reservation, Result};
use grundy_lang::{Kind, Value};
use grundy_solve::{Axis, Cell, Domain, Range, Solver, Table, Want};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::direction::words;
use super::growth::Growth;
use super::scope::{Scope, Setting};
use super::shape::Shape;
use super::singles;
use crate::find::rows::{Rows, Target, items};
use crate::find::work::{Work, in_parallel};

/// What it costs to take one cell of a table into the rows, and to check a guess on it.
const WORK_PER_CELL: usize = 120;

/// The user's ranges are solved in full if they have no more cells than this.
const MOST_ASKED_CELLS: u64 = 3_000_000;
/// Otherwise the settings in them share this many.
const SOME_ASKED_CELLS: u64 = 200_000;

/// How far the tables go at one stage.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub work: u64,
    pub cells: u64,
    /// How many of the settings take part, in hundredths.
    pub settings: usize,
}

/// The tables at one setting.
struct Plot {
    setting: Setting,
    shapes: Vec<Growth>,
}

pub(super) struct Survey<'a> {
    scope: &'a Scope<'a>,
    pub rows: Rows,
    plots: Vec<Plot>,
    seen: FxHashSet<u64>,
    memory: Vec<Reservation>,
    /// Whether every table that was solved found room among the rows.
    is_whole: bool,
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

impl Plot {
    /// Grows each shape as far as its share allows. Gives the new tables and the work done.
    fn grow(&mut self, stage: Stage, target: Target, budget: &Budget) -> Result<(Vec<Table>, u64)> {
        let mut solver = Solver::new(&self.setting.rules, budget);
        let (mut tables, count) = (Vec::new(), self.shapes.len() as u64);
        for (place, growth) in (0..).zip(&mut self.shapes) {
            // The main shape gets as much as three others. What one leaves goes to those after it.
            let (weight, weights) = if place == 0 {
                (3, count + 2)
            } else {
                (1, count - place)
            };
            let work = stage.work.saturating_sub(solver.work()) * weight / weights;
            let cells = stage.cells * weight / (count + 2);
            tables.extend(growth.grow(
                &mut solver,
                self.setting.rules.axes(),
                want(target),
                cells,
                work,
            )?);
        }
        Ok((tables, solver.work()))
    }
}

impl<'a> Survey<'a> {
    pub fn new(scope: &'a Scope<'a>, target: Target) -> Self {
        let (plots, seen, memory) = Default::default();
        Self {
            scope,
            rows: Rows::new(scope.schema.clone(), target),
            plots,
            seen,
            memory,
            is_whole: true,
        }
    }

    /// Makes the tables larger, and adds their new positions to the rows.
    pub fn grow(&mut self, stage: Stage, work: &Work) -> Result<()> {
        let (scope, budget, target) = (self.scope, work.budget, self.rows.target);
        let count = (scope.settings.len() * stage.settings / 100).max(8);
        for setting in scope.settings.iter().take(count).skip(self.plots.len()) {
            // Beyond the first few settings, the main shapes must do.
            let most = if self.plots.len() < 4 {
                usize::MAX
            } else if self.rows.has_lists() {
                3
            } else {
                1
            };
            let shapes = Shape::all(scope, setting, budget)
                .into_iter()
                .take(most)
                .map(Growth::new)
                .collect();
            self.plots.push(Plot {
                setting: setting.clone(),
                shapes,
            });
        }
        let plots = self.plots.len() as u64;
        let each = Stage {
            work: stage.work / plots,
            cells: stage.cells / plots,
            ..stage
        };
        let grown = in_parallel(&mut self.plots, budget.threads(), |plot| {
            plot.grow(each, target, budget)
        });
        for (plot, grown) in grown.into_iter().enumerate() {
            let (tables, spent) = grown?;
            work.spend(spent as usize);
            tables.iter().for_each(|table| self.take(plot, table, work));
        }
        Ok(())
    }

    /// Solves the ranges that the user gave, at each setting in them, as far as `units` of work allow.
    pub fn cover_ranges(&mut self, units: u64, work: &Work) -> Result<()> {
        let (scope, budget, axes) = (self.scope, work.budget, self.scope.rules.axes());
        let settings = scope.asked_settings(budget);
        let count = settings.len().max(1) as u64;
        let given: Option<Vec<Range>> = (0..axes.len())
            .map(|axis| scope.given(scope.names.params + axis).cloned())
            .collect();
        let whole = given
            .map(|ranges| Domain(ranges).size(axes))
            .filter(|&cells| cells <= MOST_ASKED_CELLS / count);
        for setting in settings {
            let known = self
                .plots
                .iter()
                .position(|plot| plot.setting.params == setting.params);
            if known.is_some() && whole.is_none() {
                continue;
            }
            if known.is_none() {
                let shapes = Shape::all(scope, &setting, budget)
                    .into_iter()
                    .take(1)
                    .map(Growth::new)
                    .collect();
                self.plots.push(Plot {
                    setting: setting.clone(),
                    shapes,
                });
            }
            let plot = known.unwrap_or(self.plots.len() - 1);
            let mut solver = Solver::new(&setting.rules, budget);
            let (cells, want) = (
                whole.unwrap_or(SOME_ASKED_CELLS / count),
                want(self.rows.target),
            );
            // A growth that has come far stops short of a small last step, so it is asked again.
            for _ in 0..2 {
                let left = (units / count).saturating_sub(solver.work());
                if let Some(table) =
                    self.plots[plot].shapes[0].grow(&mut solver, axes, want, cells, left)?
                {
                    self.take(plot, &table, work);
                }
            }
            work.spend(solver.work() as usize);
        }
        Ok(())
    }

    fn take(&mut self, plot: usize, table: &Table, work: &Work) {
        let Ok(memory) = work
            .budget
            .reserve((table.len() * (8 * self.rows.width() + 64)) as u64)
        else {
            self.is_whole = false;
            return;
        };
        self.memory.push(memory);
        work.spend(table.len() * WORK_PER_CELL);
        self.harvest(&self.plots[plot].setting.clone(), table);
    }

    /// Adds long lists that are nearly blank, with about so much work.
    pub fn add_singles(&mut self, units: u64, work: &Work) {
        let settings = &self.scope.settings;
        for setting in settings {
            let (solved, spent) = singles::solved(
                self.scope,
                setting,
                units / settings.len() as u64,
                work.budget,
            );
            work.spend(spent as usize);
            solved
                .into_iter()
                .for_each(|(position, value)| self.add(&setting.params, &[position], value));
        }
    }

    fn harvest(&mut self, setting: &Setting, table: &Table) {
        let program = setting.rules.program();
        let sorted_only = program.symmetric && program.start.is_none();
        let (params, is_cut) = (setting.params.len(), self.scope.given_axes() > 0);
        let mut inputs = [&setting.params[..], &vec![0; table.axes().len()]].concat();
        // The items of a list are stored once, however many rows it is in.
        let mut words: Vec<Vec<Option<i64>>> = table
            .axes()
            .iter()
            .map(|axis| {
                vec![
                    None;
                    if let Axis::Values(_) = axis {
                        axis.len()
                    } else {
                        0
                    }
                ]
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
                    Axis::Values(_) => words[place][at].or_else(|| self.rows.word(&axis.value(at))),
                };
                let Some(word) = word else { continue 'cells };
                words[place]
                    .get_mut(at)
                    .into_iter()
                    .for_each(|known| *known = Some(word));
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
        let extend = |hash: u64, (input, &word): (&crate::find::rows::Input, &i64)| match input.kind
        {
            Kind::Natural => mix(hash, &[word]),
            _ => mix(hash, items(&self.rows, word)),
        };
        if self
            .seen
            .insert(self.rows.schema.iter().zip(inputs).fold(0, extend))
        {
            self.rows.push(inputs, answer);
        }
    }

    /// Whether an arranged position is among the rows.
    pub fn has(&self, params: &[i64], position: &[Value]) -> bool {
        let hash = params.iter().fold(0, |hash, &param| mix(hash, &[param]));
        self.seen.contains(
            &position
                .iter()
                .fold(hash, |hash, value| mix(hash, &words(value))),
        )
    }

    /// Adds one solved position, whose axes are arranged.
    pub fn add(&mut self, params: &[i64], position: &[Value], answer: i64) {
        let words: Option<Vec<i64>> = position.iter().map(|value| self.rows.word(value)).collect();
        words
            .into_iter()
            .for_each(|words| self.add_row(&[params, &words].concat(), answer));
    }

    /// Ranges that are solved in full, as settings on the command line.
    pub fn ranges(&self) -> Vec<String> {
        let Some(first) = self.plots.first().filter(|_| self.is_whole) else {
            return Vec::new();
        };
        let common = |place: usize| {
            let mut solved = self
                .plots
                .iter()
                .map(|plot| plot.shapes.get(place).filter(|growth| growth.is_solved()));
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
        let plot = self
            .plots
            .iter()
            .filter(|plot| plot.setting.params == params);
        let solved = plot
            .flat_map(|plot| &plot.shapes)
            .filter(|growth| growth.is_solved());
        solved
            .map(|growth| growth.shape.complete_to())
            .max()
            .map_or(0, |total| total.try_into().unwrap_or(i64::MAX))
    }

    /// The settings that have tables.
    pub fn settings(&self) -> Vec<&Setting> {
        self.plots.iter().map(|plot| &plot.setting).collect()
    }
}
