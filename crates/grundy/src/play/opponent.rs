//! The moves of a sum, and the solver's choice among them.

use std::sync::Arc;

use grundy_base::msg;
use serde::Serialize;

use crate::{Budget, Game, Message, Outcome, Position, Result, Solution, WinningMove};

/// How many moves are compared when all of them lose.
const COMPARED: usize = 12;

/// A sum as it prints.
pub fn written(sum: &[Position]) -> String {
    if sum.is_empty() {
        return "\u{2205}".into();
    }
    let parts: Vec<_> = sum.iter().map(Position::to_string).collect();
    parts.join(" + ")
}

/// A move in one part of a sum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Which position of the sum is played in, from 0.
    pub part: usize,
    /// What that position becomes.
    pub to: Vec<Position>,
    /// What the move is called.
    pub label: Message,
}

impl From<&WinningMove> for Step {
    fn from(won: &WinningMove) -> Self {
        Self {
            part: won.part,
            to: won.to.clone(),
            label: won.label.clone(),
        }
    }
}

impl Step {
    /// The whole sum that it leaves of `sum`.
    pub fn after(&self, sum: &[Position]) -> Vec<Position> {
        [&sum[..self.part], &self.to, &sum[self.part + 1..]].concat()
    }

    /// The move from `sum` in words.
    pub fn describe(&self, sum: &[Position]) -> Message {
        let from = &sum[self.part];
        let to = written(&self.to);
        let change = if self.label.english().is_empty() {
            Message::verbatim(format!("{from} -> {to}"))
        } else {
            msg!("{label} ({from} -> {to})", label = self.label, from, to)
        };
        if sum.len() > 1 {
            msg!("in part {number}, {change}", number = self.part + 1, change)
        } else {
            change
        }
    }
}

/// The solver as a player. It never gives up a win or a draw.
pub struct Opponent {
    pub(super) game: Arc<Game>,
    budget: Budget,
}

impl Opponent {
    /// The budget's time is for each question to the solver, so the user's thinking does not count.
    pub fn new(game: Arc<Game>, budget: &Budget) -> Self {
        Self {
            game,
            budget: budget.clone(),
        }
    }

    pub(super) fn solve(&self, sum: &[Position], max_moves: usize) -> Result<Solution> {
        self.game.solve(sum, max_moves, &self.budget.renewed())
    }

    /// What a `win if` or a `lose if` says of a sum. Play stops there.
    pub(super) fn verdict(&self, sum: &[Position]) -> Result<Option<Outcome>> {
        match sum {
            [only] => self.game.verdict(only, &self.budget.renewed()),
            _ => Ok(None),
        }
    }

    pub(super) fn steps_in(&self, sum: &[Position], part: usize) -> Result<Vec<Step>> {
        let moves = self.game.moves(&sum[part], &self.budget.renewed())?;
        let steps = moves.into_iter().map(|option| Step {
            part,
            to: option.to,
            label: option.label,
        });
        Ok(steps.collect())
    }

    pub(super) fn steps(&self, sum: &[Position]) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for part in 0..sum.len() {
            steps.extend(self.steps_in(sum, part)?);
        }
        Ok(steps)
    }

    /// A move that wins, or else one that keeps a draw.
    pub(super) fn best(&self, sum: &[Position], solution: &Solution) -> Result<Option<Step>> {
        // Where play can circle, the solver's own move is one that makes progress.
        if let Some(won) = solution.winning_moves.first() {
            return Ok(Some(won.into()));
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

    /// The best move. Where all lose, it is the one that leaves the most choice, and so the most room for a mistake.
    pub(super) fn choose(&self, sum: &[Position], solution: &Solution) -> Result<Option<Step>> {
        if let Some(step) = self.best(sum, solution)? {
            return Ok(Some(step));
        }
        let steps = self.steps(sum)?;
        let stride = steps.len().div_ceil(COMPARED).max(1);
        let sample = steps.iter().step_by(stride).chain(steps.last());
        let replies = |step: &&Step| self.steps(&step.after(sum)).map_or(0, |all| all.len());
        Ok(sample.max_by_key(replies).cloned())
    }
}
