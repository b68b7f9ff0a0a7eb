//! Chooses an engine, and answers questions with it.

mod moves;
mod tables;

use grundy_base::{Budget, Error, Meter, Result, msg};
use grundy_games::search;
use grundy_lang::{Kind, Rules, State};

use crate::cell::Cell;
use crate::engine::Engine;
use crate::evaluation::{Evaluation, Values, Worth, adds, total};
use crate::grid::Grid;
use crate::key;
use crate::memo::Memo;
use crate::metered::position_meter;
use crate::reference::Reference;
use crate::searched::{Searched, keys};
use crate::structure::Structure;
use crate::sums::refuse_endings_in;
use crate::table::{Want, cell_count};

/// The work spent on following moves from one position before a whole box is solved instead, and more for each cell.
const PROBE: u64 = 2_000_000;
const PROBE_PER_CELL: u64 = 8;

/// Computes values, or another [`Evaluation`], for one game at one setting of its params, and remembers them from one
/// question to the next.
///
/// It stays usable after an error. A game with cycles needs [`Loopy`](crate::Loopy) instead.
pub struct Solver<'a, E: Evaluation = Values> {
    rules: &'a Rules,
    budget: &'a Budget,
    evaluation: E,
    meter: Meter,
    forced: Option<Engine>,
    used: Option<Engine>,
    search: Option<search::Solver<Searched<'a>>>,
    reference: Option<Reference<'a, E>>,
    states: Option<Memo<'a, E>>,
    /// Sums of several parts, if the evaluation does not add.
    sums: Option<Memo<'a, E>>,
}

impl<'a> Solver<'a> {
    /// A solver of values that picks its own engines.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Self::evaluating(Values::of(rules), rules, budget)
    }

    /// The value of a legal position.
    pub fn value(&mut self, state: &State) -> Result<u32> {
        self.sum_value(std::slice::from_ref(state))
    }

    /// The value of a sum of legal positions. Under misère play the sum is searched as a whole.
    // Not inlined, so that the engines for values are compiled once, in this crate.
    #[inline(never)]
    pub fn sum_value(&mut self, sum: &[State]) -> Result<u32> {
        self.evaluate(sum)
    }
}

impl<'a, E: Evaluation> Solver<'a, E> {
    /// A solver of any evaluation that picks its own engines.
    pub fn evaluating(evaluation: E, rules: &'a Rules, budget: &'a Budget) -> Self {
        Self {
            rules,
            budget,
            evaluation,
            meter: position_meter(budget),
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
        self.meter.allow(units);
        self
    }

    /// The work done so far, in units of about a nanosecond that are the same on every machine.
    /// The budget is charged for it.
    pub fn work(&self) -> u64 {
        self.meter.spent()
    }

    /// The engine that has done the work.
    pub fn engine(&self) -> Engine {
        self.forced.or(self.used).unwrap_or(Engine::Packed)
    }

    /// The worth of a sum of legal positions.
    pub fn evaluate(&mut self, sum: &[State]) -> Result<E::Worth> {
        refuse_endings_in(self.rules, sum)?;
        if self.forced == Some(Engine::Reference) {
            let reference = match &mut self.reference {
                Some(reference) => reference,
                none => none.insert(Reference::new(
                    self.rules,
                    self.evaluation.clone(),
                    self.budget,
                )?),
            };
            return reference.evaluate(sum, &self.meter);
        }
        if self.forced == Some(Engine::Search) && E::FOLLOWS_FROM_VALUE {
            let value = self.search().value(&keys(sum)?)?;
            return Ok(
                E::Worth::from_cell(Cell::Value(value)).expect("the worth follows from the value")
            );
        }
        if self.keeps_sums_whole() || (sum.len() != 1 && !adds(&self.evaluation)) {
            self.allow(Engine::Packed)?;
            let (memo, meter) = self.memo(true)?;
            return memo.evaluate(&key::of_sum(sum)?, meter);
        }
        if let [only] = sum {
            return self.evaluate_state(only);
        }
        let parts: Vec<_> = sum
            .iter()
            .map(|state| self.evaluate_state(state))
            .collect::<Result<_>>()?;
        Ok(total(&self.evaluation, parts))
    }

    fn evaluate_state(&mut self, state: &State) -> Result<E::Worth> {
        let key = key::of(state)?;
        if self.is_dense() {
            self.reach(&key)?;
        } else {
            self.allow(Engine::Packed)?;
        }
        let (memo, meter) = self.memo(false)?;
        memo.evaluate(&key, meter)
    }

    fn memo(&mut self, whole_sums: bool) -> Result<(&mut Memo<'a, E>, &Meter)> {
        let slot = if whole_sums {
            &mut self.sums
        } else {
            &mut self.states
        };
        let memo = match slot {
            Some(memo) => memo,
            none => none.insert(Memo::new(
                self.rules,
                self.evaluation.clone(),
                self.budget,
                whole_sums,
                self.forced.is_some(),
            )?),
        };
        Ok((memo, &self.meter))
    }

    fn search(&mut self) -> &search::Solver<Searched<'a>> {
        self.search
            .get_or_insert_with(|| Searched::solver(self.rules, self.budget))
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

    /// Whether moves leave sums that cannot be solved part by part.
    fn keeps_sums_whole(&self) -> bool {
        !adds(&self.evaluation) && self.rules.program().splits()
    }

    /// Whether a dense table can hold the positions.
    fn is_dense(&self) -> bool {
        let fields = &self.rules.program().fields;
        fields.iter().all(|field| field.kind == Kind::Natural)
            && !self.keeps_sums_whole()
            && !matches!(
                self.forced,
                Some(Engine::Reference | Engine::Packed | Engine::Search)
            )
    }

    /// The specialised engine for a box, if one takes both the rules and the evaluation.
    fn structure(&self, dims: &[u64]) -> Option<Structure> {
        if !E::FOLLOWS_FROM_VALUE {
            return None;
        }
        Structure::of(self.rules, dims, self.forced, self.budget)
    }

    /// Whether following the moves solves a position within `units` of work. With a forced engine it is not tried.
    fn probe(&mut self, key: &[u8], units: u64) -> Result<bool> {
        if self.forced.is_some() {
            return Ok(false);
        }
        let (memo, meter) = self.memo(false)?;
        Ok(meter.within(units, || memo.evaluate(key, meter))?.is_some())
    }

    /// Solves the box below a position, unless few positions can be reached from it.
    fn reach(&mut self, key: &[u8]) -> Result<()> {
        let point: Vec<u64> = key::numbers(key).collect();
        let (memo, _) = self.memo(false)?;
        let mut dims = match memo.grid() {
            Some(grid) if grid.index(&point).is_some() => return Ok(()),
            Some(grid) => grid.dims().to_vec(),
            None => vec![0; point.len()],
        };
        // Growing by half at least keeps a rising series of questions from solving the box anew each time.
        for (dim, &at) in dims.iter_mut().zip(&point) {
            if at >= *dim {
                *dim = (at + 1).max(*dim + *dim / 2);
            }
        }
        memo.freeze();
        if self.probe(key, PROBE)? {
            return Ok(());
        }
        let cells = cell_count(&dims);
        let structure = self.structure(&dims);
        if structure.is_none()
            && self.forced.is_none()
            && (cells > self.budget.memory_left() / 5
                || self.probe(key, cells.saturating_mul(PROBE_PER_CELL))?)
        {
            return Ok(());
        }
        self.solve_box(structure, &dims, Want::Values, &|_| false)
    }

    /// Leaves the box in the memo's grid, even if a limit stops the work.
    fn solve_box(
        &mut self,
        structure: Option<Structure>,
        dims: &[u64],
        want: Want,
        wanted: &dyn Fn(&[u64]) -> bool,
    ) -> Result<()> {
        let cells = cell_count(dims);
        self.meter.afford(cells)?;
        self.meter.reach(0, Some(cells));
        if let Some(structure) = structure {
            let mut grid = Grid::new(dims.to_vec(), self.budget)?;
            let filled = structure.fill(self.rules, &mut grid, want, &self.meter);
            let declined = matches!(filled, Ok(false));
            if !declined {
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
}
