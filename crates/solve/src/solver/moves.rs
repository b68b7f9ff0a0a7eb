//! Who wins a sum of positions, and by which moves.

use grundy_base::{Basis, Outcome, Result, Solution};
use grundy_lang::{Interpreter, State};

use super::Solver;
use crate::engine::Engine;
use crate::metered::{steps_left, work_left};
use crate::searched::keys;
use crate::sums::{after, refuse_endings_in, with_moves};

/// The work spent on solving everything below a position before search takes over and prunes.
const EXHAUSTIVE: u64 = 300_000_000;
/// The work of interpreting one move with its label.
const LABELLED_MOVE: u64 = 800;

fn computed(value: u32, engine: Engine) -> Solution<State> {
    Solution::new(
        Outcome::losing_if(value == 0),
        Some(value),
        Basis::Computed,
        engine.explanation(),
    )
}

impl Solver<'_> {
    /// Solves a sum of legal positions, with up to `most` winning moves.
    pub fn solve(&mut self, sum: &[State], most: usize) -> Result<Solution<State>> {
        refuse_endings_in(self.rules, sum)?;
        let Some(value) = self.exhaustive_value(sum)? else {
            return self.solve_by_search(sum, most);
        };
        // The meter pays for each move, so the interpreter must not.
        let unmetered = self.budget.without_work_limit();
        let mut interpreter = Interpreter::new(self.rules, &unmetered);
        interpreter.limit_steps(steps_left(self.budget));
        // The part whose moves are being tried, and the value of all the others.
        let mut current = None;
        let mut others = 0;
        with_moves(
            computed(value, self.engine()),
            sum,
            most,
            &mut interpreter,
            |part, to| {
                self.meter.spend(LABELLED_MOVE)?;
                if self.rules.is_misere() {
                    return Ok(self.sum_value(&after(sum, part, to))? == 0);
                }
                if current != Some(part) {
                    others = value ^ self.value(&sum[part])?;
                    current = Some(part);
                }
                Ok(self.sum_value(to)? == others)
            },
        )
    }

    /// The value, from those of all positions below the sum; `None` if search should find it instead.
    fn exhaustive_value(&mut self, sum: &[State]) -> Result<Option<u32>> {
        if self.forced == Some(Engine::Search) {
            return Ok(None);
        }
        if self.forced.is_some() || self.is_dense() {
            return self.sum_value(sum).map(Some);
        }
        let left = work_left(&self.meter)?;
        let limit = self.work().saturating_add(left);
        self.meter.allow(left.min(EXHAUSTIVE));
        let value = self.sum_value(sum);
        self.meter.allow(limit.saturating_sub(self.work()));
        match value {
            // Search knows nothing of this solver's allowance, so it takes over only if there is none.
            Err(error) if error.is_limit() && limit == u64::MAX => Ok(None),
            value => value.map(Some),
        }
    }

    fn solve_by_search(&mut self, sum: &[State], most: usize) -> Result<Solution<State>> {
        // Search needs the memory of what was solved.
        (self.states, self.sums) = (None, None);
        self.used = Some(Engine::Search);
        let mut interpreter = Interpreter::new(self.rules, self.budget);
        let search = self.search();
        let solution = computed(search.value(&keys(sum)?)?, Engine::Search);
        with_moves(solution, sum, most, &mut interpreter, |part, to| {
            Ok(search.outcome(&keys(&after(sum, part, to))?)? == Outcome::P)
        })
    }
}
