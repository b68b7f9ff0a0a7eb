//! Hints, and why a move wins or loses.

use grundy::{Basis, Outcome, Position, Solution};
use grundy_base::msg;

use super::{Contest, Player, Step, Turn, written};
use crate::session::Result;

impl Contest<'_, '_> {
    pub(super) fn announce(&mut self, winner: Player) -> Result<()> {
        let (tint, result) = match winner {
            Player::Human => (Outcome::N, msg!("You win!")),
            Player::Computer => (Outcome::P, msg!("I win.")),
        };
        let style = self.session.style;
        self.write(&(style.tinted(tint, &style.say(&result)) + "\n"))?;
        if winner == Player::Computer && self.turns.iter().any(|turn| turn.player == Player::Human)
        {
            match self.last_mistake()? {
                Some(turn) => self.recall(&turn)?,
                None => self.say(&msg!(
                    "You made no mistake: every position that you moved from was lost."
                ))?,
            }
        }
        self.say(&msg!("The game is over. Type undo to go back, or quit."))
    }

    /// The value of a sum, and how it comes from those of its parts.
    fn explain_value(&mut self, sum: &[Position], solution: &Solution) -> Result<()> {
        if solution.basis == Basis::Conjectured {
            self.say(&msg!("This rests on a formula that is only conjectured."))?;
        }
        let Some(value) = solution.value.as_ref().filter(|_| !self.game.is_misere()) else {
            return Ok(());
        };
        let of_part = |part: &Position| {
            Some(
                self.solve(std::slice::from_ref(part), 0)
                    .ok()?
                    .value?
                    .to_string(),
            )
        };
        let parts = if sum.len() > 1 {
            sum.iter().map(of_part).collect::<Option<Vec<_>>>()
        } else {
            None
        };
        let value = parts.map_or(value.to_string(), |parts| {
            format!("{} = {value}", parts.join(" xor "))
        });
        self.say(&msg!(
            "The value of {position} is {value}.",
            position = written(sum),
            value
        ))
    }

    pub(super) fn hint(&mut self) -> Result<()> {
        let (sum, solution) = (self.sum.clone(), self.solve(&self.sum, 1)?);
        self.say(
            &match self.best(&sum, &solution)?.map(|step| step.describe(&sum)) {
                Some(step) if solution.outcome == Outcome::N => msg!("You can win: {step}", step),
                Some(step) => msg!(
                    "You cannot force a win, but this keeps the draw: {step}",
                    step
                ),
                None => msg!(
                    "This is a P-position: every move leaves me a win. Type swap to change sides."
                ),
            },
        )?;
        self.explain_value(&sum, &solution)
    }

    /// The person's latest move that gave up a win or a draw.
    fn last_mistake(&self) -> Result<Option<Turn>> {
        for turn in self
            .turns
            .iter()
            .rev()
            .filter(|turn| turn.player == Player::Human)
        {
            let outcomes = (
                self.solve(&turn.from, 0)?.outcome,
                self.solve(&turn.step.after(&turn.from), 0)?.outcome,
            );
            if matches!(
                outcomes,
                (Outcome::N, Outcome::N | Outcome::D) | (Outcome::D, Outcome::N)
            ) {
                return Ok(Some(turn.clone()));
            }
        }
        Ok(None)
    }

    pub(super) fn review(&mut self) -> Result<()> {
        let last = self
            .turns
            .iter()
            .rfind(|turn| turn.player == Player::Human)
            .cloned();
        match self.last_mistake()?.or(last) {
            Some(turn) => self.recall(&turn),
            None => self.say(&msg!("You have made no move yet.")),
        }
    }

    fn recall(&mut self, turn: &Turn) -> Result<()> {
        self.say(&msg!(
            "At {position} you played: {step}",
            position = written(&turn.from),
            step = turn.step.describe(&turn.from)
        ))?;
        self.judge(&turn.from, &turn.step)
    }

    /// Says whether a move wins; if not, how it is answered and what is better.
    pub(super) fn judge(&mut self, from: &[Position], step: &Step) -> Result<()> {
        let after = step.after(from);
        let (before, left, position) = (
            self.solve(from, 1)?,
            self.solve(&after, 1)?,
            written(&after),
        );
        self.say(&match left.outcome {
            Outcome::P => msg!(
                "That move wins: it leaves me {position}, a P-position.",
                position
            ),
            Outcome::N => msg!(
                "That move loses: it leaves me {position}, an N-position.",
                position
            ),
            Outcome::D => msg!(
                "That move draws: from {position} neither side can force a win.",
                position
            ),
        })?;
        self.explain_value(&after, &left)?;
        let stops =
            matches!(&after[..], [only] if self.game.verdict(only, &self.budget())?.is_some());
        if left.outcome == Outcome::N
            && !stops
            && let Some(answer) = self.best(&after, &left)?
        {
            self.say(&msg!(
                "My answer leaves you a P-position: {step}",
                step = answer.describe(&after)
            ))?;
        }
        if left.outcome == Outcome::P || (left.outcome, before.outcome) == (Outcome::D, Outcome::D)
        {
            return Ok(());
        }
        self.say(&match self
            .best(from, &before)?
            .map(|better| better.describe(from))
        {
            Some(step) if before.outcome == Outcome::N => {
                msg!("This move wins instead: {step}", step)
            }
            Some(step) => msg!("This move draws instead: {step}", step),
            None => msg!(
                "No move does better, since {position} is a P-position.",
                position = written(from)
            ),
        })
    }
}
