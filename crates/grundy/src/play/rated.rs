//! Every move from a sum, with whether it wins: all that one turn needs, with no record kept.

use std::collections::HashMap;

use grundy_base::msg;
use serde::Serialize;

use super::opponent::{Opponent, Step};
use crate::{Basis, Error, Int, Message, Outcome, Position, Result};

/// A position with more moves than this is not rated.
pub const MOST_MOVES: usize = 20_000;

/// A sum, who wins it, and its moves, no two with the same result.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RatedMoves {
    /// The sum.
    pub position: Vec<Position>,
    /// Who wins.
    pub outcome: Outcome,
    /// The value, if it is known and finite.
    pub value: Option<Int>,
    /// What all this rests on.
    pub basis: Basis,
    /// The moves. There are none once the game is over.
    pub moves: Vec<RatedMove>,
    /// The one of them that the solver would make.
    pub best: Option<usize>,
}

/// A move, as the whole sum that it leaves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RatedMove {
    /// That sum.
    pub after: Vec<Position>,
    /// What the move is called.
    pub label: Message,
    /// Whether it is known to win.
    pub winning: bool,
}

/// The distinct moves from one sum.
struct MoveSet<'a> {
    opponent: &'a Opponent,
    sum: &'a [Position],
    moves: Vec<RatedMove>,
    /// For each result, as the sorted names of its parts, its index in `moves`.
    indices: HashMap<Vec<String>, usize>,
    is_terminal: HashMap<String, bool>,
}

impl MoveSet<'_> {
    /// Whether a part has no move, and so makes no difference to a sum.
    fn is_terminal(&mut self, part: &Position) -> bool {
        let alone = std::slice::from_ref(part);
        *self.is_terminal.entry(part.to_string()).or_insert_with(|| {
            matches!(self.opponent.steps(alone).as_deref(), Ok([]))
                && matches!(self.opponent.verdict(alone), Ok(None))
        })
    }

    /// The index of a move, which is added if it is new. Engines differ in the empty heaps that they list.
    fn insert(&mut self, mut step: Step) -> usize {
        if step.to.len() > 1 {
            step.to.retain(|part| !self.is_terminal(part));
        }
        let after = step.after(self.sum);
        let mut result = Vec::new();
        for part in &after {
            let name = part.to_string();
            if name != "0" || !self.is_terminal(part) {
                result.push(name);
            }
        }
        result.sort();
        *self.indices.entry(result).or_insert_with(|| {
            self.moves.push(RatedMove {
                after,
                label: step.label,
                winning: false,
            });
            self.moves.len() - 1
        })
    }

    fn insert_all(&mut self) -> Result<()> {
        for part in 0..self.sum.len() {
            let steps = self.opponent.steps_in(self.sum, part)?;
            if self.moves.len() + steps.len() > MOST_MOVES {
                let message = msg!(
                    "this position has more than {count} moves",
                    count = MOST_MOVES
                );
                return Err(Error::unreached(message).help(msg!("start from a smaller position")));
            }
            for step in steps {
                self.insert(step);
            }
        }
        Ok(())
    }
}

impl Opponent {
    /// Lists the moves from a sum, marks those that win, and chooses one.
    pub fn rate_moves(&self, sum: Vec<Position>) -> Result<RatedMoves> {
        let mut set = MoveSet {
            opponent: self,
            sum: &sum,
            moves: Vec::new(),
            indices: HashMap::new(),
            is_terminal: HashMap::new(),
        };
        if self.verdict(&sum)?.is_none() {
            set.insert_all()?;
        }
        let solution = self.solve(&sum, set.moves.len())?;
        if let Some(limit) = &solution.stopped
            && solution.winning_moves.is_empty()
        {
            return Err(limit.clone());
        }
        for won in &solution.winning_moves {
            let index = set.insert(won.into());
            set.moves[index].winning = true;
        }
        let mut best = None;
        if !set.moves.is_empty()
            && let Some(step) = self.choose(&sum, &solution)?
        {
            best = Some(set.insert(step));
        }
        Ok(RatedMoves {
            moves: set.moves,
            position: sum,
            outcome: solution.outcome,
            value: solution.value,
            basis: solution.basis,
            best,
        })
    }
}
