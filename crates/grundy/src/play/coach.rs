//! Hints, and why a move wins or loses. Each is some sentences, in which the solver speaks to the user.

use grundy_base::msg;

use super::{Match, Player, Step, Turn, written};
use crate::{Basis, Message, Outcome, Position, Result, Solution};

pub(crate) fn rests_on_conjecture() -> Message {
    msg!("This rests on a formula that is only conjectured.")
}

impl Match {
    /// A best move, and the value.
    pub fn hint(&self) -> Result<Vec<Message>> {
        let sum = &self.position;
        let solution = self.opponent.solve(sum, 1)?;
        let best = self.opponent.best(sum, &solution)?;
        let mut lines = vec![match best.map(|step| step.describe(sum)) {
            Some(step) if solution.outcome == Outcome::N => msg!("You can win: {step}", step),
            Some(step) => msg!(
                "You cannot force a win, but this keeps the draw: {step}",
                step
            ),
            None => {
                msg!("This is a P-position: every move leaves me a win. Type swap to change sides.")
            }
        }];
        lines.extend(self.explain_value(sum, &solution));
        Ok(lines)
    }

    /// Judges one of the [`steps`](Self::steps) without making it.
    pub fn judge(&self, index: usize) -> Result<Vec<Message>> {
        self.explain_step(&self.position, self.step(index)?)
    }

    /// Explains the user's last mistake, or else the user's last move. Before the first there is nothing to say.
    pub fn review(&self) -> Result<Vec<Message>> {
        match self.last_mistake()?.or(self.own_turns().next()) {
            Some(turn) => self.explain_turn(turn),
            None => Ok(Vec::new()),
        }
    }

    /// Once the user has lost, the last move at which there was a better one.
    pub fn explain_loss(&self) -> Result<Vec<Message>> {
        if self.winner != Some(Player::Computer) || self.own_turns().next().is_none() {
            return Ok(Vec::new());
        }
        match self.last_mistake()? {
            Some(turn) => self.explain_turn(turn),
            None => Ok(vec![msg!(
                "You made no mistake: every position that you moved from was lost."
            )]),
        }
    }

    /// The user's moves, latest first.
    fn own_turns(&self) -> impl Iterator<Item = &Turn> {
        let turns = self.turns.iter().rev();
        turns.filter(|turn| turn.player == Player::Human)
    }

    /// The user's latest move that gave up a win or a draw.
    fn last_mistake(&self) -> Result<Option<&Turn>> {
        for turn in self.own_turns() {
            let before = self.opponent.solve(&turn.from, 0)?.outcome;
            let left = self
                .opponent
                .solve(&turn.step.after(&turn.from), 0)?
                .outcome;
            if matches!(
                (before, left),
                (Outcome::N, Outcome::N | Outcome::D) | (Outcome::D, Outcome::N)
            ) {
                return Ok(Some(turn));
            }
        }
        Ok(None)
    }

    fn explain_turn(&self, turn: &Turn) -> Result<Vec<Message>> {
        let mut lines = vec![msg!(
            "At {position} you played: {step}",
            position = written(&turn.from),
            step = turn.step.describe(&turn.from)
        )];
        lines.extend(self.explain_step(&turn.from, &turn.step)?);
        Ok(lines)
    }

    /// Whether a move wins; if not, how it is answered and what is better.
    fn explain_step(&self, from: &[Position], step: &Step) -> Result<Vec<Message>> {
        let after = step.after(from);
        let before = self.opponent.solve(from, 1)?;
        let left = self.opponent.solve(&after, 1)?;
        let position = written(&after);
        let mut lines = vec![match left.outcome {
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
        }];
        lines.extend(self.explain_value(&after, &left));
        if left.outcome == Outcome::N
            && self.opponent.verdict(&after)?.is_none()
            && let Some(answer) = self.opponent.best(&after, &left)?
        {
            lines.push(msg!(
                "My answer leaves you a P-position: {step}",
                step = answer.describe(&after)
            ));
        }
        let keeps_draw = before.outcome == Outcome::D && left.outcome == Outcome::D;
        if left.outcome == Outcome::P || keeps_draw {
            return Ok(lines);
        }
        let better = self.opponent.best(from, &before)?;
        lines.push(match better.map(|step| step.describe(from)) {
            Some(step) if before.outcome == Outcome::N => {
                msg!("This move wins instead: {step}", step)
            }
            Some(step) => msg!("This move draws instead: {step}", step),
            None => msg!(
                "No move does better, since {position} is a P-position.",
                position = written(from)
            ),
        });
        Ok(lines)
    }

    /// The value of a sum, and how it comes from those of its parts. Under misère play values do not add.
    fn explain_value(&self, sum: &[Position], solution: &Solution) -> Vec<Message> {
        let mut lines = Vec::new();
        if solution.basis == Basis::Conjectured {
            lines.push(rests_on_conjecture());
        }
        if let Some(value) = &solution.value
            && !self.game().is_misere()
        {
            let mut value = value.to_string();
            if sum.len() > 1
                && let Some(parts) = self.values_of_parts(sum)
            {
                value = format!("{} = {value}", parts.join(" xor "));
            }
            lines.push(msg!(
                "The value of {position} is {value}.",
                position = written(sum),
                value
            ));
        }
        lines
    }

    fn values_of_parts(&self, sum: &[Position]) -> Option<Vec<String>> {
        sum.chunks(1)
            .map(|part| Some(self.opponent.solve(part, 0).ok()?.value?.to_string()))
            .collect()
    }
}
