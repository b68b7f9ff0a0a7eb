//! Computes the table of a game with rules: by the heap kernels, by an engine, or once for each value of a param.

use std::ops::RangeInclusive;

use grundy_base::{Budget, Error, Result};
use grundy_games::graphs;
use grundy_games::heaps::{self, Code};
use grundy_lang::{Interpreter, Rules};
use grundy_solve::{Axis, Cell, Domain, Engine, Loopy, Range, Want};

use super::{Cells, Table, TableOptions};
use crate::Game;

/// The work allowed for a table whose ranges nobody chose. Past it, smaller ranges are taken.
const DEFAULT_WORK: u64 = 500_000_000;
/// The most cells, and steps of the interpreter, for finding where such ranges leave the game.
const TRIMMED_CELLS: u64 = 5000;
const TRIMMING_STEPS: u64 = 1_000_000;

fn axis_of_numbers(range: &RangeInclusive<u64>) -> Axis {
    Axis::Numbers {
        first: *range.start(),
        count: (range.end() - range.start()) as usize + 1,
    }
}

impl Game {
    pub(crate) fn tabulate(
        &self,
        rules: &Rules,
        options: &TableOptions,
        budget: &Budget,
    ) -> Result<Table> {
        if !self.ranged_params().is_empty() {
            return self.table_over_params(rules, options, budget);
        }
        if !self.is_misere()
            && let Some((code, range)) = self.heaps(options.cells, budget)
        {
            // A sliding window beats the kernels on a long run of subtractions.
            let is_long_run = code.most_heaps() == Some(1) && code.last_place() >= 16;
            if !is_long_run || self.setup.engine.is_some() {
                return self.kernel_table(code, range, budget);
            }
        }
        self.rules_table(rules, options, budget)
    }

    fn kernel_table(
        &self,
        code: &Code,
        range: RangeInclusive<u64>,
        budget: &Budget,
    ) -> Result<Table> {
        let (values, stopped) = heaps::table(code, *range.end(), budget)?;
        let axes = vec![(self.axes().remove(0), axis_of_numbers(&range))];
        Ok(Table::of_cells(
            axes,
            Cells::Heaps(*range.start(), values),
            Engine::Heaps.explanation(),
            stopped,
        ))
    }

    /// The table by an engine. Ranges that nobody chose shrink until the work is small.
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
                graphs::engine(),
            ));
        }
        loop {
            let smaller = self.domain(rules, Some(domain.size(rules.axes()) / 3));
            let may_shrink = !self.has_ranges()
                && self.ranged_params().is_empty()
                && smaller.size(rules.axes()) < domain.size(rules.axes());
            let mut solver = self.solver(rules, budget);
            solver.limit_work(if may_shrink { DEFAULT_WORK } else { u64::MAX });
            let want = if options.outcomes {
                Want::Outcomes
            } else {
                Want::Values
            };
            let table = solver.partial_table(&domain, want);
            let limit = match &table {
                Ok(table) => table.stopped(),
                Err(error) => Some(error),
            };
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
    fn trimmed(&self, rules: &Rules, mut domain: Domain, budget: &Budget) -> Domain {
        let program = rules.program();
        let all_are_legal = program.condition.is_none() && program.start.is_none();
        if all_are_legal
            || !self.ranged_params().is_empty()
            || domain.size(rules.axes()) > TRIMMED_CELLS
        {
            return domain;
        }
        let Some(legal) = legal_cells(rules, &domain, budget) else {
            return domain;
        };
        for (at, axis) in rules.axes().iter().enumerate() {
            let numbers = legal
                .entries()
                .filter_map(|(position, _)| position[at].as_int()?.to_u64());
            if self.range_of(&axis.name).is_none()
                && let Some(last) = numbers.max()
            {
                domain.0[at] = Range::Numbers(0..=last);
            }
        }
        domain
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
        let size: usize = inner.iter().map(Axis::len).product();
        // The table for the present values of the params, which change once in `size` cells.
        let (mut current, mut index) = (None, 0);
        let table = grundy_solve::Table::build(
            params
                .iter()
                .map(|(_, range)| axis_of_numbers(range))
                .chain(inner)
                .collect(),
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
}

/// A table that tells only which cells are in the game, if that is quick to find.
fn legal_cells(rules: &Rules, domain: &Domain, budget: &Budget) -> Option<grundy_solve::Table> {
    let (axes, _memory) = domain.axes(rules.axes(), budget).ok()?;
    let mut interpreter = Interpreter::new(rules, budget);
    interpreter.limit_steps(TRIMMING_STEPS);
    let legal = grundy_solve::Table::build(axes, budget, |position| {
        Ok(interpreter
            .opening(position)?
            .map_or(Cell::Outside, |_| Cell::Value(0)))
    });
    legal.ok().filter(|legal| legal.stopped().is_none())
}
