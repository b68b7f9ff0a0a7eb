//! The solved positions of a game, gathered from ever larger tables.

use std::hash::BuildHasher;

use grundy_base::{Budget, Outcome, Reservation, Result};
use grundy_lang::{Kind, Value};
use grundy_solve::{Axis, Cell, Domain, Range, Solver, Table, Want};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::growth::Growth;
use super::scope::{Scope, Setting};
use super::shape::Shape;
use super::singles;
use crate::rows::{Rows, Target, items};
use crate::work::{Work, in_parallel};

/// What it costs to take one cell of a table into the rows, and to check a guess on it.
const WORK_PER_CELL: usize = 120;

/// How far the tables go at one stage.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub work: u64,
    pub cells: u64,
    /// How many of the settings take part, in hundredths.
    pub settings: usize,
}

/// The tables at one setting.
struct Plot<'a> {
    setting: &'a Setting,
    shapes: Vec<Growth>,
}

pub(super) struct Survey<'a> {
    scope: &'a Scope<'a>,
    pub rows: Rows,
    plots: Vec<Plot<'a>>,
    seen: FxHashSet<u64>,
    memory: Vec<Reservation>,
}

pub(super) fn want(target: Target) -> Want {
    if target == Target::Value { Want::Values } else { Want::Outcomes }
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

impl Plot<'_> {
    /// Grows each shape as far as its share allows. Gives the new tables and the work done.
    fn grow(&mut self, stage: Stage, target: Target, budget: &Budget) -> Result<(Vec<Table>, u64)> {
        let mut solver = Solver::new(&self.setting.rules, budget);
        let (mut tables, count) = (Vec::new(), self.shapes.len() as u64);
        for (place, growth) in (0..).zip(&mut self.shapes) {
            // The main shape gets as much as three others. What one leaves goes to those after it.
            let (weight, weights) = if place == 0 { (3, count + 2) } else { (1, count - place) };
            let work = stage.work.saturating_sub(solver.work()) * weight / weights;
            let cells = stage.cells * weight / (count + 2);
            tables.extend(growth.grow(&mut solver, self.setting.rules.axes(), want(target), cells, work)?);
        }
        Ok((tables, solver.work()))
    }
}

impl<'a> Survey<'a> {
    pub fn new(scope: &'a Scope<'a>, target: Target) -> Self {
        let (plots, seen, memory) = Default::default();
        Self { scope, rows: Rows::new(scope.schema.clone(), target), plots, seen, memory }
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
            let shapes = Shape::all(scope, setting, budget).into_iter().take(most).map(Growth::new).collect();
            self.plots.push(Plot { setting, shapes });
        }
        let plots = self.plots.len() as u64;
        let each = Stage { work: stage.work / plots, cells: stage.cells / plots, ..stage };
        let grown = in_parallel(&mut self.plots, budget.threads(), |plot| plot.grow(each, target, budget));
        for (setting, grown) in scope.settings.iter().zip(grown) {
            let (tables, spent) = grown?;
            work.spend(spent as usize);
            for table in tables {
                let Ok(memory) = budget.reserve((table.len() * (8 * self.rows.width() + 64)) as u64) else { continue };
                self.memory.push(memory);
                work.spend(table.len() * WORK_PER_CELL);
                self.harvest(setting, &table);
            }
        }
        Ok(())
    }

    /// Adds long lists that are nearly blank, with about so much work.
    pub fn add_singles(&mut self, units: u64, work: &Work) {
        let settings = &self.scope.settings[..self.plots.len()];
        for setting in settings {
            let (solved, spent) = singles::solved(self.scope, setting, units / settings.len() as u64, work.budget);
            work.spend(spent as usize);
            solved.into_iter().for_each(|(position, value)| self.add(&setting.params, &[position], value));
        }
    }

    fn harvest(&mut self, setting: &Setting, table: &Table) {
        let program = setting.rules.program();
        let sorted_only = program.symmetric && program.start.is_none();
        let params = setting.params.len();
        let mut inputs = [&setting.params[..], &vec![0; table.axes().len()]].concat();
        // The items of a list are stored once, however many rows it is in.
        let mut words: Vec<Vec<Option<i64>>> = table
            .axes()
            .iter()
            .map(|axis| vec![None; if let Axis::Values(_) = axis { axis.len() } else { 0 }])
            .collect();
        'cells: for (mut index, cell) in table.cells().enumerate() {
            let Some(answer) = answer(cell, self.rows.target) else { continue };
            for (place, axis) in table.axes().iter().enumerate().rev() {
                let at = index % axis.len();
                index /= axis.len();
                let word = match axis {
                    Axis::Numbers { first, .. } => i64::try_from(first + at as u64).ok(),
                    Axis::Values(_) => words[place][at].or_else(|| self.rows.word(&axis.value(at))),
                };
                let Some(word) = word else { continue 'cells };
                words[place].get_mut(at).into_iter().for_each(|known| *known = Some(word));
                inputs[params + place] = word;
            }
            if !sorted_only || inputs[params..].is_sorted() {
                self.add_row(&inputs, answer);
            }
        }
    }

    fn add_row(&mut self, inputs: &[i64], answer: i64) {
        let mix = |hash: u64, (input, &word): (&crate::rows::Input, &i64)| match input.kind {
            Kind::Natural => FxBuildHasher.hash_one((hash, word)),
            _ => FxBuildHasher.hash_one((hash, items(&self.rows, word))),
        };
        if self.seen.insert(self.rows.schema.iter().zip(inputs).fold(0, mix)) {
            self.rows.push(inputs, answer);
        }
    }

    /// Adds one solved position, whose axes are arranged.
    pub fn add(&mut self, params: &[i64], position: &[Value], answer: i64) {
        let words: Option<Vec<i64>> = position.iter().map(|value| self.rows.word(value)).collect();
        words.into_iter().for_each(|words| self.add_row(&[params, &words].concat(), answer));
    }

    /// Ranges that are solved in full, as settings on the command line.
    pub fn ranges(&self) -> Vec<String> {
        let Some(first) = self.plots.first() else { return Vec::new() };
        let common = |place: usize| {
            let mut solved = self.plots.iter().map(|plot| plot.shapes.get(place).filter(|growth| growth.is_solved()));
            let first = solved.next()??.shape.clone();
            solved.try_fold(first, |common, growth| Some(common.common(&growth?.shape)))
        };
        let mut boxes: Vec<Shape> = Vec::new();
        for shape in (0..first.shapes.len()).filter_map(common) {
            if !boxes.iter().any(|other| other.contains(&shape)) {
                boxes.retain(|other| !shape.contains(other));
                boxes.push(shape);
            }
        }
        boxes.iter().map(|shape| shape.domain.describe(self.scope.rules.axes())).collect()
    }

    /// At one setting, a total such that no position whose numbers add up to no more is missing from the rows.
    pub fn complete_to(&self, params: &[i64]) -> i64 {
        let plot = self.plots.iter().filter(|plot| plot.setting.params == params);
        let solved = plot.flat_map(|plot| &plot.shapes).filter(|growth| growth.is_solved());
        solved.map(|growth| growth.shape.complete_to()).max().map_or(0, |total| total.try_into().unwrap_or(i64::MAX))
    }

    /// The settings that have tables.
    pub fn settings(&self) -> &[Setting] {
        &self.scope.settings[..self.plots.len()]
    }
}
