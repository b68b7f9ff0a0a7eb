//! Who wins a sum of positions, and by which moves.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;

use grundy_base::{Basis, Budget, Message, Outcome, Result, Solution, WinningMove};
use grundy_games::search::{Game, Options};
use grundy_lang::{Interpreter, Rules, State};
use smallvec::SmallVec;

use crate::expand::Expander;
use crate::meter::Meter;
use crate::options::OptionList;
use crate::{Engine, Solver, key};

/// The work spent on solving everything below a position before search takes over and prunes.
const EXHAUSTIVE: u64 = 300_000_000;
/// The work of interpreting one move with its label.
const LABELLED_MOVE: u64 = 800;

/// Tries each move of a sum, and lists up to `most` of those that `wins` accepts, given the part and its remains.
pub(crate) fn with_moves(
    mut solution: Solution<State>,
    sum: &[State],
    most: usize,
    interpreter: &mut Interpreter,
    mut wins: impl FnMut(usize, &[State]) -> Result<bool>,
) -> Result<Solution<State>> {
    if solution.outcome != Outcome::N || most == 0 {
        return Ok(solution);
    }
    let (mut seen, mut is_complete) = (HashSet::new(), true);
    for (part, state) in sum.iter().enumerate() {
        let declared_won = interpreter.verdict(state)? == Some(Outcome::N) && sum.len() == 1;
        let tried = interpreter.each_option(state, true, &mut |option| {
            let mut result = option.to.clone();
            result.sort();
            if (declared_won || wins(part, &option.to)?) && seen.insert((part, result)) {
                if solution.winning_moves.len() == most {
                    is_complete = false;
                    return Ok(ControlFlow::Break(()));
                }
                let label = Message::verbatim(option.label.unwrap_or_default());
                solution
                    .winning_moves
                    .push(WinningMove::new(part, option.to, label));
            }
            Ok(ControlFlow::Continue(()))
        });
        match tried {
            Err(error) if error.is_limit() => {
                (is_complete, solution.stopped) = (false, Some(error))
            }
            tried => tried?,
        }
        if !is_complete {
            break;
        }
    }
    solution.winning_moves_complete = is_complete;
    Ok(solution)
}

/// The sum after a move in one part.
pub(crate) fn after(sum: &[State], part: usize, to: &[State]) -> Vec<State> {
    [&sum[..part], to, &sum[part + 1..]].concat()
}

impl<'a> Solver<'a> {
    /// Solves a sum of legal positions, with up to `most` winning moves.
    pub fn solve(&mut self, sum: &[State], most: usize) -> Result<Solution<State>> {
        self.refuse_endings_in(sum)?;
        let exhaustive = match self.forced {
            Some(Engine::Search) => None,
            None if !self.is_dense() => {
                let limit = self.meter.limit();
                self.meter
                    .set_limit(limit.min(self.work().saturating_add(EXHAUSTIVE)));
                let value = self.sum_value(sum);
                self.meter.set_limit(limit);
                value.map(Some).or_else(|error| {
                    if error.is_limit() && limit == u64::MAX {
                        Ok(None)
                    } else {
                        Err(error)
                    }
                })?
            }
            _ => Some(self.sum_value(sum)?),
        };
        let valued = |value: u32, engine: Engine| {
            Solution::new(
                Outcome::losing_if(value == 0),
                Some(value),
                Basis::Computed,
                engine.explanation(),
            )
        };
        let interpreter = &mut Interpreter::new(self.rules, self.budget);
        let Some(value) = exhaustive else {
            self.forget();
            self.used = Some(Engine::Search);
            let search = self.search();
            let wins = |part, to: &[State]| {
                Ok(search.outcome(&keys(&after(sum, part, to))?)? == Outcome::P)
            };
            return with_moves(
                valued(search.value(&keys(sum)?)?, Engine::Search),
                sum,
                most,
                interpreter,
                wins,
            );
        };
        let mut rest = (usize::MAX, 0);
        with_moves(
            valued(value, self.engine()),
            sum,
            most,
            interpreter,
            |part, to| {
                self.meter.spend(LABELLED_MOVE)?;
                if self.rules.is_misere() {
                    return Ok(self.sum_value(&after(sum, part, to))? == 0);
                }
                if rest.0 != part {
                    rest = (part, value ^ self.value(&sum[part])?);
                }
                Ok(self.sum_value(to)? == rest.1)
            },
        )
    }

    pub(crate) fn searched_value(&mut self, sum: &[State]) -> Result<u32> {
        self.search().value(&keys(sum)?)
    }

    fn search(&mut self) -> &grundy_games::search::Solver<Searched<'a>> {
        let solver = if self.rules.is_misere() {
            grundy_games::search::Solver::misere
        } else {
            grundy_games::search::Solver::new
        };
        let game = Searched {
            rules: self.rules,
            budget: self.budget,
            idle: Mutex::default(),
        };
        self.search.get_or_insert_with(|| solver(game, self.budget))
    }
}

type Key = SmallVec<[u8; 24]>;

fn keys(sum: &[State]) -> Result<Vec<Key>> {
    sum.iter()
        .map(|state| key::of(state).map(|key| Key::from_slice(&key)))
        .collect()
}

/// Rules as a game for nimber search.
pub(crate) struct Searched<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    /// Each thread borrows one while it lists options.
    #[expect(
        clippy::vec_box,
        reason = "they are large, and move in and out for every position"
    )]
    idle: Mutex<Vec<Box<(Expander<'a>, Meter, OptionList)>>>,
}

impl Game for Searched<'_> {
    type Position = Key;

    fn options(&self, position: &Key, options: &mut Options<Key>) -> Result<()> {
        let idle = || {
            self.idle
                .lock()
                .unwrap_or_else(|poisoned| poisoned.into_inner())
        };
        let borrowed = idle().pop();
        let mut worker = match borrowed {
            Some(worker) => worker,
            None => Box::new((
                Expander::new(self.rules, self.budget, true)?,
                Meter::silent(self.budget),
                OptionList::default(),
            )),
        };
        let (expander, meter, list) = &mut *worker;
        expander.options(position, list, meter)?;
        match list.verdict {
            Some(_) if list.ends_by_a_move(self.rules) => options.push_sum([]),
            Some(_) => {}
            None => list
                .iter()
                .for_each(|parts| options.push_sum(parts.map(Key::from_slice))),
        }
        idle().push(worker);
        Ok(())
    }

    fn difficulty(&self, position: &Key) -> u64 {
        key::size(position)
    }

    fn heap_bytes(&self, position: &Key) -> usize {
        if position.spilled() {
            position.capacity()
        } else {
            0
        }
    }

    fn describe(&self, position: &Key) -> String {
        key::unpack(&self.rules.program().fields, &mut &position[..]).to_string()
    }
}
