//! [`Board`] for any [`Rules`].

use std::ops::RangeInclusive;

use grundy_base::{Basis, Budget, ErrorKind, Message, Outcome, Result};

use crate::boards::rules::{Hint, Judge, Play, Rules, Step};
use crate::boards::{Board, Move, Position, Query, Solution, Table, TableEntry};

pub(crate) struct Solved<R>(pub R);

impl<R: Rules> Board for Solved<R> {
    fn notices(&self) -> &[Message] {
        self.0.notices()
    }

    fn twin(&self) -> String {
        self.0.twin()
    }

    fn position(&self, word: &str) -> Result<Position> {
        Ok(Position(self.0.word(&self.0.parse(word.trim())?)))
    }

    fn openings(&self, ranges: &[Option<RangeInclusive<u32>>]) -> Result<Vec<Position>> {
        self.0
            .openings(ranges)?
            .iter()
            .map(|word| self.position(word))
            .collect()
    }

    fn picture(&self, position: &Position) -> Result<Option<String>> {
        Ok(self.0.picture(&self.0.parse(&position.0)?, None))
    }

    fn options(&self, position: &Position, budget: &Budget) -> Result<Vec<Move>> {
        let position = self.0.parse(&position.0)?;
        let (mut reservation, mut bytes) = (budget.reserve(0)?, 0);
        let describe = |step| {
            budget.check()?;
            let option = self.describe(0, &position, step);
            bytes += 256 + option.to[0].0.len() + option.picture.as_ref().map_or(0, String::len);
            reservation.resize(bytes as u64).map(|()| option)
        };
        self.0.steps(&position).into_iter().map(describe).collect()
    }

    fn solve(&self, sum: &[Position], query: Query, budget: &Budget) -> Result<Solution> {
        let sum = self.parse_all(sum)?;
        let mut job = Job {
            board: self,
            query,
            budget,
            outcome: None,
            value: None,
            moves: Vec::new(),
            note: None,
        };
        let result = match &sum[..] {
            _ if query.misere => job.misere(&sum),
            [position] => job.single(position),
            _ => job.sum(&sum),
        };
        let Job {
            outcome,
            value,
            moves: winning_moves,
            note,
            ..
        } = job;
        let outcome = match (outcome, &result) {
            (Some(outcome), _) => outcome,
            (None, Err(error)) => return Err(error.clone()),
            (None, Ok(_)) => unreachable!("a job that ends has found the outcome"),
        };
        let winning_moves_complete = outcome == Outcome::P || matches!(result, Ok(true));
        Ok(Solution {
            outcome,
            value,
            basis: Basis::Computed,
            winning_moves,
            winning_moves_complete,
            note,
            stopped: result.err(),
        })
    }

    fn table(&self, positions: &[Position], misere: bool, budget: &Budget) -> Table {
        let mut entries = Vec::new();
        let result = self.parse_all(positions).and_then(|parsed| {
            self.0.prepare(&parsed, misere, budget);
            positions.iter().try_for_each(|position| {
                let query = Query {
                    misere,
                    max_moves: 0,
                };
                let Solution {
                    outcome,
                    value,
                    stopped,
                    ..
                } = self.solve(std::slice::from_ref(position), query, budget)?;
                entries.push(TableEntry {
                    position: position.clone(),
                    outcome,
                    value,
                });
                stopped.map_or(Ok(()), Err)
            })
        });
        Table {
            entries,
            stopped: result.err(),
        }
    }
}

impl<R: Rules> Solved<R> {
    fn parse_all(&self, positions: &[Position]) -> Result<Vec<R::Position>> {
        positions
            .iter()
            .map(|position| self.0.parse(&position.0))
            .collect()
    }

    fn describe(&self, part: usize, position: &R::Position, step: Step) -> Move {
        let to = vec![Position(self.0.word(&self.0.play(position, step)))];
        Move {
            part,
            to,
            label: self.0.label(step),
            picture: self.0.picture(position, Some(step)),
        }
    }
}

/// One question, with what is established so far. Its methods tell whether the list of moves is complete.
struct Job<'a, R> {
    board: &'a Solved<R>,
    query: Query,
    budget: &'a Budget,
    outcome: Option<Outcome>,
    value: Option<u32>,
    moves: Vec<Move>,
    note: Option<Message>,
}

impl<'a, R: Rules> Job<'a, R> {
    fn judge(
        &self,
        sum: &[R::Position],
        optional: bool,
    ) -> Result<Box<dyn Judge<R::Position> + 'a>> {
        self.board.0.judge(
            sum,
            Play {
                misere: self.query.misere,
                optional,
            },
            self.budget,
        )
    }

    /// The outcome comes first, so that it survives a search for the value that is stopped.
    fn evaluate(&mut self, judge: &dyn Judge<R::Position>, sum: &[R::Position]) -> Result<()> {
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
        position: &R::Position,
        steps: &[Step],
        wins: impl Fn(Step) -> Result<bool>,
    ) -> Result<bool> {
        for &step in steps {
            self.budget.check()?;
            if wins(step)? {
                if self.moves.len() == self.query.max_moves {
                    return Ok(false);
                }
                self.moves.push(self.board.describe(part, position, step));
            }
        }
        Ok(true)
    }

    fn single(&mut self, position: &R::Position) -> Result<bool> {
        let (rules, sum) = (&self.board.0, std::slice::from_ref(position));
        let Hint {
            sure,
            unsure,
            exists,
        } = rules.steps_to(position, 0, self.budget)?;
        if exists || !sure.is_empty() || unsure.is_empty() {
            self.outcome = Some(Outcome::losing_if(!exists && sure.is_empty()));
        }
        let complete = self.list(0, position, &sure, |_| Ok(true))?;
        let judge = self.judge(sum, unsure.is_empty())?;
        match self.evaluate(&*judge, sum) {
            Err(error) if unsure.is_empty() && error.kind() == ErrorKind::Unreached => {
                self.note = Some(error.message().clone())
            }
            result => result?,
        }
        let wins = |step| judge.has_value(&[rules.play(position, step)], 0);
        Ok(complete && self.wants_moves() && self.list(0, position, &unsure, wins)?)
    }

    /// Each part has a judge of its own, one at a time, so that it fits the part and may use all the memory.
    fn sum(&mut self, sum: &[R::Position]) -> Result<bool> {
        let rules = &self.board.0;
        let values = sum
            .chunks(1)
            .map(|part| self.judge(part, false)?.value(part))
            .collect::<Result<Vec<_>>>()?;
        let total = values.iter().fold(0, |xor, value| xor ^ value);
        (self.outcome, self.value) = (Some(Outcome::losing_if(total == 0)), Some(total));
        let mut complete = self.wants_moves();
        for (part, position) in sum.iter().enumerate() {
            if complete {
                let wanted = total ^ values[part];
                let (hint, judge) = (
                    rules.steps_to(position, wanted, self.budget)?,
                    self.judge(&sum[part..=part], false)?,
                );
                let wins = |step| judge.has_value(&[rules.play(position, step)], wanted);
                complete = self.list(part, position, &hint.sure, |_| Ok(true))?
                    && self.list(part, position, &hint.unsure, wins)?;
            }
        }
        Ok(complete)
    }

    fn misere(&mut self, sum: &[R::Position]) -> Result<bool> {
        let (rules, judge) = (&self.board.0, self.judge(sum, false)?);
        self.evaluate(&*judge, sum)?;
        let mut complete = self.wants_moves();
        for (part, position) in sum.iter().enumerate() {
            let wins = |step| {
                judge.has_value(
                    &[
                        &sum[..part],
                        &[rules.play(position, step)],
                        &sum[part + 1..],
                    ]
                    .concat(),
                    0,
                )
            };
            complete = complete && self.list(part, position, &rules.steps(position), wins)?;
        }
        Ok(complete)
    }
}
