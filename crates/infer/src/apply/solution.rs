//! Who wins a position, or a sum, and how, by a formula.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_base::{
    Budget, Error, Message, Outcome, Result, Solution, WinningMove, msg, unless_failed,
};
use grundy_lang::build::Defs;
use grundy_lang::{Int, Interpreter, Rules, State, Value};

use crate::apply::search::{Moves, Search, Source};
use crate::apply::{Claim, Claims};

/// The work for one rule of one part: at first, and when no move at all has been found that way.
const EFFORTS: [u64; 2] = [1 << 20, 1 << 26];
/// The work after which the moves that have been found must do.
const ENOUGH: u64 = 1 << 24;

/// The value that a formula gives a state; a formula for outcomes gives 0 where it is lost, and 1 elsewhere.
pub(crate) fn worth(interpreter: &mut Interpreter, claim: &Claim, state: &State) -> Result<Int> {
    Ok(match interpreter.formula(&claim.formula, &state.0)? {
        Value::Int(value) => value,
        lost => i32::from(lost != Value::Bool(true)).into(),
    })
}

/// The distinct orderings in which rules see the fields of a state.
pub(crate) fn orderings(rules: &Rules, state: &State) -> Vec<Vec<Value>> {
    if !rules.program().symmetric {
        return vec![state.0.clone()];
    }
    let mut all = crate::apply::game::permutations(&state.0);
    all.sort_unstable();
    all.dedup();
    all
}

/// Solves a sum of legal states by formulas over the state's fields, and lists up to `max_moves` winning moves.
///
/// Each move is checked exactly: the rules allow it, and the formula gives the wanted value after it.
pub fn solve(
    rules: &Rules,
    claims: &Claims,
    sum: &[State],
    max_moves: usize,
    budget: &Budget,
) -> Result<Solution<State>> {
    if sum.len() != 1 && rules.is_misere() {
        return Err(Error::unreached(msg!(
            "under misère play the values of a sum's parts do not add by xor"
        )));
    }
    let adds = sum.len() != 1 || (rules.program().splits() && !rules.is_misere());
    let judge = claims
        .values()
        .filter(|_| adds)
        .or(claims.outcomes().filter(|_| sum.len() == 1));
    let judge =
        judge.ok_or_else(|| Error::unreached(msg!("no formula for the values is known")))?;
    let mut interpreter = Interpreter::new(rules, budget);
    let mut worths = |claim| {
        sum.iter()
            .map(|part| worth(&mut interpreter, claim, part))
            .collect::<Result<Vec<_>>>()
    };
    let nim_sum = |values: &[Int]| values.iter().fold(Int::ZERO, |total, value| &total ^ value);
    let values = worths(judge)?;
    let total = nim_sum(&values);
    // A guess at the values must not weaken an outcome that is proved.
    let value = claims
        .values()
        .filter(|claim| claim.basis() <= judge.basis())
        .map(&mut worths)
        .transpose()?;
    let mut list = Listing {
        rules,
        budget,
        sum,
        found: Vec::new(),
        seen: HashSet::new(),
        max_moves,
        error: None,
    };
    let is_complete = total.is_zero() || (max_moves > 0 && list.fill(judge, &values, &total)?);
    if let Some(narrowed) = claims
        .winning
        .as_ref()
        .filter(|_| !is_complete && max_moves > 0)
    {
        list.follow(narrowed, judge, &values, &total)?;
    }
    list.found.sort_by_key(|found| found.part);
    let engine = msg!("engine: a formula, because the position is beyond a table");
    let value = value.map(|values| nim_sum(&values));
    let mut solution = Solution::new(
        Outcome::losing_if(total.is_zero()),
        value,
        judge.basis(),
        engine,
    );
    solution.winning_moves = list.found;
    solution.winning_moves_complete = is_complete;
    Ok(solution)
}

struct Listing<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    sum: &'a [State],
    found: Vec<WinningMove<State>>,
    seen: HashSet<(usize, Vec<State>)>,
    max_moves: usize,
    error: Option<Error>,
}

impl Listing<'_> {
    /// Looks for the winning moves; true if it has them all. When time runs out, those found so far stand.
    fn fill(&mut self, judge: &Claim, values: &[Int], total: &Int) -> Result<bool> {
        let mut defs = Defs::of(self.rules);
        let def = defs.link("judge", &judge.formula, self.rules.program().fields.len());
        let moves = Moves::new(self.rules, &mut defs, def, &judge.formula)?;
        let mut search = Search::new(self.rules, &defs, &moves, self.budget);
        // A part whose value has to fall is certain to have a winning move.
        let mut parts: Vec<_> = values
            .iter()
            .map(|value| value ^ total)
            .enumerate()
            .collect();
        parts.sort_by_key(|(part, want)| *want > values[*part]);
        for effort in EFFORTS {
            let (mut is_complete, start) = (true, search.estimator.work());
            for (part, want) in &parts {
                let spent = search.estimator.work() - start;
                if spent
                    > if self.found.is_empty() {
                        4 * EFFORTS[1]
                    } else {
                        ENOUGH
                    }
                {
                    return Ok(false);
                }
                match self.search_part(&mut search, &moves, *part, want, effort) {
                    Ok(ControlFlow::Continue(has_all)) => is_complete &= has_all,
                    Err(error) if error.kind() != grundy_base::ErrorKind::Time => {
                        return Err(error);
                    }
                    _ => return Ok(false),
                }
            }
            if is_complete || !self.found.is_empty() {
                return Ok(is_complete);
            }
        }
        Ok(false)
    }

    /// Adds the winning moves among the few that `narrowed` rules give.
    fn follow(
        &mut self,
        narrowed: &Rules,
        judge: &Claim,
        values: &[Int],
        total: &Int,
    ) -> Result<()> {
        let mut interpreter = Interpreter::new(narrowed, self.budget);
        interpreter.limit_steps(ENOUGH);
        for (part, state) in self
            .sum
            .iter()
            .enumerate()
            .filter(|(part, _)| values[*part] == *total)
        {
            for option in interpreter.labelled_options(state).unwrap_or_default() {
                let mut judging = Interpreter::new(self.rules, self.budget);
                let add =
                    |sum: Int, to: &State| Ok::<_, Error>(&sum ^ &worth(&mut judging, judge, to)?);
                // Outcomes do not add, nor do misère values, so they judge no sum.
                let adds = if self.rules.is_misere() {
                    option.to.len() == 1
                } else {
                    judge.formula.body.expr.ty == grundy_lang::Type::Int || option.to.len() <= 1
                };
                if adds && option.to.iter().try_fold(Int::ZERO, add)?.is_zero() {
                    let _ = self.add(part, option.to, option.label.unwrap_or_default());
                }
            }
        }
        Ok(())
    }

    /// Breaks off once the list is full; else says whether every move in the part was considered.
    fn search_part(
        &mut self,
        search: &mut Search,
        moves: &Moves,
        part: usize,
        want: &Int,
        effort: u64,
    ) -> Result<ControlFlow<(), bool>> {
        let (state, mut interpreter) = (&self.sum[part], Interpreter::new(self.rules, self.budget));
        match interpreter.verdict(state)? {
            Some(Outcome::N) if want.is_zero() => {
                return Ok(self
                    .add(part, Vec::new(), "win".into())
                    .map_continue(|()| true));
            }
            Some(_) => return Ok(ControlFlow::Continue(true)),
            None => {}
        }
        let mut has_all = true;
        for (at, way) in moves.ways.iter().enumerate() {
            for ordering in orderings(self.rules, state) {
                let (fields, own) = (
                    ordering.len(),
                    self.rules.program().moves[way.index].locals.len(),
                );
                let inputs = [ordering, vec![want.clone().into()]].concat();
                let mut visit = |locals: &[Value], _: &[_]| {
                    let locals = [&locals[..fields], &locals[fields + 1..=own]].concat();
                    match unless_failed(interpreter.option_with(way.index, state, &locals)) {
                        Ok(Some(Some(option))) => {
                            self.add(part, option.to, option.label.unwrap_or_default())
                        }
                        Ok(_) => ControlFlow::Continue(()),
                        Err(error) => {
                            self.error = Some(error);
                            ControlFlow::Break(())
                        }
                    }
                };
                search.allow(effort);
                let mut flow = search.bisect(at, &inputs, &mut visit)?;
                has_all &= way.is_decisive && !search.skipped;
                if flow.is_continue() && search.skipped {
                    search.allow(effort);
                    flow = search.walk(at, &inputs, Source::Guesses, &mut visit)?;
                }
                if flow.is_break() || (effort > EFFORTS[0] && !self.found.is_empty()) {
                    return self.error.take().map_or(Ok(ControlFlow::Break(())), Err);
                }
            }
        }
        Ok(ControlFlow::Continue(has_all))
    }

    fn add(&mut self, part: usize, to: Vec<State>, label: String) -> ControlFlow<()> {
        let mut sorted = to.clone();
        sorted.sort_unstable();
        if self.seen.insert((part, sorted)) {
            if self.found.len() == self.max_moves {
                return ControlFlow::Break(());
            }
            self.found
                .push(WinningMove::new(part, to, Message::verbatim(label)));
        }
        ControlFlow::Continue(())
    }
}
