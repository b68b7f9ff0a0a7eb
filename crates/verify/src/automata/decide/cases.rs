//! Splits a formula into cases where its automaton would be large.
//!
//! An automaton learns only at the last digit whether an index is odd or at the end of its list, so until then it must
//! follow every case at once. Apart, the cases are small.

use grundy_base::{ErrorKind, Result};

use super::Solver;
use crate::automata::Formula;

/// The states beyond which a formula is split, and those beyond which work that is only helpful is dropped.
pub(super) const SMALL: usize = 1_000;
pub(super) const MODEST: usize = 12_000;
const MOST_SPLITS: u32 = 7;

impl Solver {
    /// Does `work` with a lower limit on states; `None` if that or another limit of automata stops it.
    pub(super) fn capped<T>(
        &mut self,
        states: usize,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let limit = self.factory.max_states;
        self.factory.max_states = limit.min(states);
        let result = work(self);
        self.factory.max_states = limit;
        match result {
            Err(error) if error.kind() == ErrorKind::Unreached => Ok(None),
            result => result.map(Some),
        }
    }

    /// Two formulas of which one holds wherever `formula` does, and that have no opaque atom of their own.
    fn halves(&self, formula: &Formula) -> Option<[Formula; 2]> {
        let test = formula.pivot()?;
        let atoms = self.opaque_atoms(formula);
        let halves = [test.clone(), !test].map(|unit| (unit & formula).propagated(true));
        // A half must make progress. And an atom that was rewritten would lose its facts and its quantifier.
        let sound = |half: &Formula| {
            half != formula
                && self
                    .opaque_atoms(half)
                    .iter()
                    .all(|atom| atoms.contains(atom))
        };
        if halves.iter().all(sound) {
            Some(halves)
        } else {
            None
        }
    }

    /// Does `work` on cases that cover `formula`, for as long as it answers true. Says whether it always did.
    pub(super) fn each_case(
        &mut self,
        formula: &Formula,
        work: &mut impl FnMut(&mut Self, &Formula) -> Result<bool>,
    ) -> Result<bool> {
        let mut pending = vec![(formula.clone(), 0)];
        while let Some((case, splits)) = pending.pop() {
            let answer = if splits < MOST_SPLITS
                && let Some(halves) = self.halves(&case)
            {
                let Some(answer) = self.capped(SMALL, |solver| work(solver, &case))? else {
                    pending.extend(halves.map(|half| (half, splits + 1)));
                    continue;
                };
                answer
            } else {
                work(self, &case)?
            };
            if !answer {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn is_empty_by_cases(&mut self, formula: &Formula) -> Result<bool> {
        self.each_case(formula, &mut Self::is_empty)
    }
}
