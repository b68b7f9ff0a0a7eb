//! Who wins a position, or a sum, and how, by a formula.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_base::{
    Budget, Error, ErrorKind, Message, Outcome, Result, Solution, WinningMove, msg, unless_failed,
};
use grundy_lang::build::Defs;
use grundy_lang::{Formula, Int, Interpreter, Rules, State, Type, Value};

use crate::apply::Claims;
use crate::apply::game::{orderings, value_by};
use crate::apply::search::{Moves, Search, Source};

/// The work for one branch in one part: at first, and again if no move at all has been found.
const EFFORTS: [u64; 2] = [15_000_000, 850_000_000];
/// The work after which the moves that have been found must do, and that after which none are sought at all.
const ENOUGH: u64 = 250_000_000;
const TOO_MUCH: u64 = 4 * EFFORTS[1];
/// The most steps that the moves of a proved strategy may take.
const STRATEGY_STEPS: u64 = 1 << 24;

fn nim_sum(values: &[Int]) -> Int {
    values.iter().fold(Int::ZERO, |total, value| &total ^ value)
}

fn values_by(interpreter: &mut Interpreter, formula: &Formula, sum: &[State]) -> Result<Vec<Int>> {
    sum.iter()
        .map(|part| value_by(interpreter, formula, part))
        .collect()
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
    let claim = match claims.values() {
        values if sum.len() != 1 => values,
        Some(values) if rules.program().splits() && !rules.is_misere() => Some(values),
        _ => claims.outcomes(),
    };
    let claim =
        claim.ok_or_else(|| Error::unreached(msg!("no formula for the values is known")))?;
    let mut interpreter = Interpreter::new(rules, budget);
    let values = values_by(&mut interpreter, &claim.formula, sum)?;
    let total = nim_sum(&values);
    // A guess at the values must not weaken an outcome that is proved.
    let value = match claims.values() {
        Some(sg) if sg.basis() <= claim.basis() => {
            Some(nim_sum(&values_by(&mut interpreter, &sg.formula, sum)?))
        }
        _ => None,
    };
    let mut list = Listing {
        rules,
        formula: &claim.formula,
        budget,
        sum,
        found: Vec::new(),
        seen: HashSet::new(),
        max_moves,
    };
    let mut is_complete = total.is_zero();
    if !is_complete && max_moves > 0 {
        is_complete = list.search(&values, &total)?;
        if !is_complete && let Some(narrowed) = &claims.winning {
            list.follow(narrowed, &values, &total)?;
        }
    }
    list.found.sort_by_key(|found| found.part);
    let engine = msg!("engine: a formula, because the position is beyond a table");

    let mut solution = Solution::new(
        Outcome::losing_if(total.is_zero()),
        value,
        claim.basis(),
        engine,
    );
    solution.winning_moves = list.found;
    solution.winning_moves_complete = is_complete;
    Ok(solution)
}

/// The winning moves of a sum, as they are found.
struct Listing<'a> {
    rules: &'a Rules,
    formula: &'a Formula,
    budget: &'a Budget,
    sum: &'a [State],
    found: Vec<WinningMove<State>>,
    seen: HashSet<(usize, Vec<State>)>,
    max_moves: usize,
}

impl Listing<'_> {
    /// Looks for the winning moves; true if it has them all. When time runs out, those found so far stand.
    fn search(&mut self, values: &[Int], total: &Int) -> Result<bool> {
        let mut defs = Defs::of(self.rules);
        let def = defs.link("formula", self.formula, self.rules.program().fields.len());
        let moves = Moves::new(self.rules, &mut defs, def)?;
        let mut search = Search::new(self.rules, &defs, &moves, self.budget);
        // A part whose value has to fall is certain to have a winning move.
        let mut parts: Vec<_> = values
            .iter()
            .map(|value| value ^ total)
            .enumerate()
            .collect();
        parts.sort_by_key(|(part, want)| *want > values[*part]);
        for effort in EFFORTS {
            let mut is_complete = true;
            let start = search.estimator.work();
            for (part, want) in &parts {
                let most = if self.found.is_empty() {
                    TOO_MUCH
                } else {
                    ENOUGH
                };
                if search.estimator.work() - start > most {
                    return Ok(false);
                }
                match self.search_part(&mut search, &moves, *part, want, effort) {
                    Ok(ControlFlow::Continue(has_all)) => is_complete &= has_all,
                    Err(error) if error.kind() != ErrorKind::Time => {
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
    fn follow(&mut self, narrowed: &Rules, values: &[Int], total: &Int) -> Result<()> {
        let mut interpreter = Interpreter::new(self.rules, self.budget);
        let mut strategy = Interpreter::new(narrowed, self.budget);
        strategy.limit_steps(STRATEGY_STEPS);
        for (part, state) in self.sum.iter().enumerate() {
            // The strategy moves to 0, which wins the sum only if the other parts cancel.
            if values[part] != *total {
                continue;
            }
            for option in strategy.labelled_options(state).unwrap_or_default() {
                // Outcomes do not add, nor do misère values, so they decide no sum.
                let is_decided = if self.rules.is_misere() {
                    option.to.len() == 1
                } else {
                    *self.formula.ty() == Type::Int || option.to.len() <= 1
                };
                if is_decided
                    && nim_sum(&values_by(&mut interpreter, self.formula, &option.to)?).is_zero()
                {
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
        let state = &self.sum[part];
        let mut interpreter = Interpreter::new(self.rules, self.budget);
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
        for (at, branch) in moves.branches.iter().enumerate() {
            for ordering in orderings(self.rules, state) {
                let fields = ordering.len();
                let own = self.rules.program().moves[branch.index].locals.len();
                let mut stopped = None;
                let inputs = [ordering, vec![want.clone().into()]].concat();
                let mut visit = |locals: &[Value], _: &[_]| {
                    // The statement has neither the wanted value nor the variables that the search has added.
                    let locals = [&locals[..fields], &locals[fields + 1..=own]].concat();
                    match unless_failed(interpreter.option_with(branch.index, state, &locals)) {
                        Ok(Some(Some(option))) => {
                            self.add(part, option.to, option.label.unwrap_or_default())
                        }
                        Ok(_) => ControlFlow::Continue(()),
                        Err(error) => {
                            stopped = Some(error);
                            ControlFlow::Break(())
                        }
                    }
                };
                search.allow(effort);
                let mut flow = search.bisect(at, &inputs, &mut visit)?;
                has_all &= branch.is_decisive && !search.skipped;
                if flow.is_continue() && search.skipped {
                    search.allow(effort);
                    flow = search.walk(at, &inputs, Source::Guesses, &mut visit)?;
                }
                if let Some(error) = stopped {
                    return Err(error);
                }
                // After the long search, one move must do.
                if flow.is_break() || (effort > EFFORTS[0] && !self.found.is_empty()) {
                    return Ok(ControlFlow::Break(()));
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
