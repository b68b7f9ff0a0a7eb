//! The computer's moves.

use grundy::{Outcome, Position, Solution};
use grundy_base::msg;

use super::{Contest, Step};
use crate::session::Result;

/// How many moves the computer compares when all of them lose.
const COMPARED: usize = 12;

impl Contest<'_, '_> {
    /// A best move, if the solver names or finds one: one that wins, or else one that keeps a draw.
    pub(super) fn best(&self, sum: &[Position], solution: &Solution) -> Result<Option<Step>> {
        if let Some(won) = solution.winning_moves.first() {
            return Ok(Some(Step {
                part: won.part,
                to: won.to.clone(),
                label: won.label.clone(),
            }));
        }
        let aim = match solution.outcome {
            Outcome::P => return Ok(None),
            Outcome::N => Outcome::P,
            Outcome::D => Outcome::D,
        };
        for step in self.steps(sum)? {
            if self.solve(&step.after(sum), 0)?.outcome == aim {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// Of some losing moves, the one that leaves the most choice, and so the most room for a mistake.
    fn stubborn(&self) -> Result<Option<Step>> {
        let steps = self.steps(&self.sum)?;
        let spread = steps
            .iter()
            .step_by(steps.len().div_ceil(COMPARED).max(1))
            .chain(steps.last());
        let choice = |step: &&Step| {
            self.steps(&step.after(&self.sum))
                .map_or(0, |replies| replies.len())
        };
        Ok(spread.max_by_key(choice).cloned())
    }

    pub(super) fn reply(&mut self) -> Result<()> {
        let step = match self.best(&self.sum, &self.solve(&self.sum, 1)?)? {
            Some(step) => step,
            None => self
                .stubborn()?
                .expect("a game that is not over has a move"),
        };
        self.say(&msg!("I play: {step}", step = step.describe(&self.sum)))?;
        self.make(step);
        Ok(())
    }
}
