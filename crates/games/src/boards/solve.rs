//! Solves a sum of positions of any board, by its theorems where they tell and by its judge elsewhere.

use std::slice::from_ref;

use grundy_base::{Basis, Budget, ErrorKind, Message, Outcome, Result, Solution, WinningMove, msg};

use crate::boards::board::{Board, Play, Step};
use crate::boards::judge::Judge;

/// What to find out about a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// Whether a player who cannot move wins.
    pub misere: bool,
    /// How many winning moves to list. With 0, none is looked for.
    pub max_moves: usize,
}

/// What `-v` says of this module's work.
pub fn engine() -> Message {
    msg!("engine: this game's own solver")
}

/// Solves a sum. It fails only if not even the outcome is found; see [`Solution::stopped`].
pub fn solve<B: Board>(
    board: &B,
    sum: &[B::Position],
    query: Query,
    budget: &Budget,
) -> Result<Solution<B::Position>> {
    let mut job = Job {
        board,
        query,
        budget,
        outcome: None,
        value: None,
        moves: Vec::new(),
        notes: Vec::new(),
    };
    let complete = match sum {
        _ if query.misere => job.misere(sum),
        [position] => job.single(position),
        _ => job.sum(sum),
    };
    let Some(outcome) = job.outcome else {
        return Err(complete.expect_err("a job that ends has found the outcome"));
    };
    let mut solution = Solution::new(outcome, job.value, Basis::Computed, engine());
    solution.winning_moves = job.moves;
    solution.winning_moves_complete |= matches!(complete, Ok(true));
    solution.notes = job.notes;
    solution.stopped = complete.err();
    Ok(solution)
}

/// One question, with what is established so far. Its methods tell whether the list of moves is complete.
struct Job<'a, B: Board> {
    board: &'a B,
    query: Query,
    budget: &'a Budget,
    outcome: Option<Outcome>,
    value: Option<u32>,
    moves: Vec<WinningMove<B::Position>>,
    notes: Vec<Message>,
}

impl<'a, B: Board> Job<'a, B> {
    fn judge(
        &self,
        sum: &[B::Position],
        optional: bool,
    ) -> Result<Box<dyn Judge<B::Position> + 'a>> {
        let misere = self.query.misere;
        self.board
            .judge(sum, Play { misere, optional }, self.budget)
    }

    /// The outcome comes first, so that it survives a search for the value that is stopped.
    fn evaluate(&mut self, judge: &dyn Judge<B::Position>, sum: &[B::Position]) -> Result<()> {
        if self.outcome.is_none() {
            self.outcome = Some(Outcome::losing_if(judge.has_value(sum, 0)?));
        }
        self.value = Some(if self.outcome == Some(Outcome::P) {
            0
        } else {
            judge.value(sum)?
        });
        Ok(())
    }

    fn wants_moves(&self) -> bool {
        self.query.max_moves > 0 && self.outcome == Some(Outcome::N)
    }

    /// Lists those of `steps` that lead to a position that `wins`. False if there is one more than may be listed.
    fn list(
        &mut self,
        part: usize,
        position: &B::Position,
        steps: &[Step],
        wins: &dyn Fn(&B::Position) -> Result<bool>,
    ) -> Result<bool> {
        for &step in steps {
            self.budget.check()?;
            let to = self.board.play(position, step);
            if wins(&to)? {
                if self.moves.len() == self.query.max_moves {
                    return Ok(false);
                }
                let mut won = WinningMove::new(part, vec![to], self.board.label(step));
                won.picture = self.board.picture(position, Some(step));
                self.moves.push(won);
            }
        }
        Ok(true)
    }

    /// What a theorem gives comes first, so that it survives a judge that does not fit.
    fn single(&mut self, position: &B::Position) -> Result<bool> {
        let sum = from_ref(position);
        let hint = self.board.steps_to(position, 0, self.budget)?;
        let only_value_is_open = hint.unsure.is_empty();
        if hint.exists || !hint.sure.is_empty() {
            self.outcome = Some(Outcome::N);
        } else if only_value_is_open {
            self.outcome = Some(Outcome::P);
        }
        let complete = self.list(0, position, &hint.sure, &|_| Ok(true))?;
        let judge = self.judge(sum, only_value_is_open)?;
        match self.evaluate(&*judge, sum) {
            Err(error) if only_value_is_open && error.kind() == ErrorKind::Unreached => {
                self.notes.push(error.message().clone())
            }
            result => result?,
        }
        let wins = |to: &B::Position| judge.has_value(from_ref(to), 0);
        Ok(complete && self.wants_moves() && self.list(0, position, &hint.unsure, &wins)?)
    }

    /// Each part has a judge of its own, one at a time, so that it fits the part and may use all the memory.
    fn sum(&mut self, sum: &[B::Position]) -> Result<bool> {
        let values = sum
            .chunks(1)
            .map(|part| self.judge(part, false)?.value(part))
            .collect::<Result<Vec<_>>>()?;
        let total = values.iter().fold(0, |xor, value| xor ^ value);
        self.outcome = Some(Outcome::losing_if(total == 0));
        self.value = Some(total);
        if !self.wants_moves() {
            return Ok(false);
        }
        for (part, position) in sum.iter().enumerate() {
            let wanted = total ^ values[part];
            let hint = self.board.steps_to(position, wanted, self.budget)?;
            let judge = self.judge(from_ref(position), false)?;
            let wins = |to: &B::Position| judge.has_value(from_ref(to), wanted);
            if !self.list(part, position, &hint.sure, &|_| Ok(true))?
                || !self.list(part, position, &hint.unsure, &wins)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Misère values do not add, so one judge takes the whole sum.
    fn misere(&mut self, sum: &[B::Position]) -> Result<bool> {
        let judge = self.judge(sum, false)?;
        self.evaluate(&*judge, sum)?;
        if !self.wants_moves() {
            return Ok(false);
        }
        for (part, position) in sum.iter().enumerate() {
            let wins = |to: &B::Position| {
                judge.has_value(&[&sum[..part], from_ref(to), &sum[part + 1..]].concat(), 0)
            };
            if !self.list(part, position, &self.board.steps(position), &wins)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
