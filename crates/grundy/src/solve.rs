//! Who wins a sum of positions, and how: by computing where that is in reach, else by a period or a formula.

use grundy_base::{
    Basis, Budget, Error, ErrorKind, Outcome, Result, msg, within_limits, within_reach,
};
use grundy_games::boards::{Board, Query};
use grundy_games::heaps::Code;
use grundy_lang::{Int, Interpreter, Rules, State, Value};
use grundy_read::GraphFile;
use grundy_solve::{Engine, Loopy};

use crate::analysis::{Wanted, patience, share, unless_guess_fails};
use crate::game::Kind;
use crate::period::{check_period, checker_note};
use crate::position::{Place, boards, states, vertices};
use crate::table::{retrograde, tuned};
use crate::{Game, Position};

/// The work that is tried before a formula is looked for: less where the numbers are beyond any table.
const QUICK: u64 = 1_500_000_000;
const GLANCE: u64 = 50_000_000;
/// A position with more than this many below it, number by number, is beyond any table.
const HUGE: f64 = 1e10;
/// Without a formula, work on a position with a larger number is not left to run for ever.
const ENDLESS: i64 = 1 << 40;

/// Who wins a sum, and how.
pub type Solution = grundy_base::Solution<Position>;

/// A move that wins.
pub type WinningMove = grundy_base::WinningMove<Position>;

fn is_huge(state: &State) -> bool {
    let numbers = state
        .0
        .iter()
        .flat_map(|field| field.items().iter().chain([field]))
        .filter_map(Value::as_int);
    numbers
        .map(|number| number.clamped() as f64 + 1.0)
        .product::<f64>()
        > HUGE
}

impl Game {
    /// Solves a sum, with up to `max_moves` winning moves.
    pub fn solve(&self, sum: &[Position], max_moves: usize, budget: &Budget) -> Result<Solution> {
        self.refuse_ranged_params(&[])?;
        match (&self.kind, self.computed_rules(budget)?) {
            (Kind::Board(board, ..), None) => self.solve_boards(&**board, sum, max_moves, budget),
            (Kind::Graph(file), _) => self.solve_tokens(file, sum, max_moves, budget),
            _ => self.solve_states(self.rules(budget)?, sum, max_moves, budget),
        }
    }

    fn solve_states(
        &self,
        rules: &Rules,
        sum: &[Position],
        most: usize,
        budget: &Budget,
    ) -> Result<Solution> {
        let states = states(sum)?;
        if rules.program().loopy {
            return Ok(Loopy::new(rules, budget)?
                .solve(&states, most)?
                .map(Position::from));
        }
        let compute = |work: u64| {
            let mut solver = self.solver(rules, budget);
            let mut solved = solver.limit_work(work).solve(&states, most)?;
            let short_of_work = solved
                .stopped
                .take_if(|error| error.kind() == ErrorKind::Unreached);
            short_of_work.map_or(Ok(solved.map(Position::from)), Err)
        };
        if self
            .setup
            .engine
            .is_some_and(|engine| engine != Engine::Heaps || self.code(budget).is_none())
        {
            return compute(u64::MAX);
        }
        let (huge, code) = (states.iter().any(is_huge), self.code(budget));
        let quickly = || compute(if huge { GLANCE } else { QUICK });
        if rules.is_misere()
            && (states.len() > 1 || rules.program().splits())
            && let Ok(mut solution) = within_reach(self.solve_misere(rules, &states, most, budget))?
        {
            solution.value = solution.value.or_else(|| quickly().ok()?.value);
            return Ok(solution);
        }
        let mut limit = match within_reach(quickly())? {
            Ok(solution) => return Ok(solution),
            Err(limit) => limit,
        };
        if let Some(code) = code.filter(|_| !rules.is_misere()) {
            match within_reach(solve_heaps(rules, code, &states, most, budget))? {
                Ok(solution) => return Ok(solution),
                Err(error) => limit = error,
            }
        }
        // Half of the work is kept for computing.
        let by_formula =
            within_limits(self.solve_by_formula(rules, sum, &states, most, &share(budget, 0.5)));
        match unless_guess_fails(by_formula, rules)?.flatten().flatten() {
            Some(solution) if solution.basis == Basis::Proved => Ok(solution),
            Some(conjecture) => {
                // A computed outcome is preferred even where the work does not last for all its winning moves.
                let mut solver = self.solver(rules, budget);
                let solved =
                    within_limits(solver.limit_work(patience(budget)).solve(&states, most))?;
                Ok(solved.map_or(conjecture, |solved| solved.map(Position::from)))
            }
            None if limit.kind() == ErrorKind::Memory => {
                Err(limit.note(msg!("no formula was found either")))
            }
            None => {
                let endless = states
                    .iter()
                    .flat_map(|state| &state.0)
                    .any(|field| field.as_int() > Some(&ENDLESS.into()));
                let beyond = || {
                    Error::unreached(msg!(
                        "this position is too large to compute, and no formula was found"
                    ))
                };
                compute(if endless { patience(budget) } else { u64::MAX }).map_err(|error| {
                    if endless && error.kind() == ErrorKind::Unreached {
                        beyond()
                    } else {
                        error
                    }
                })
            }
        }
    }

    fn solve_by_formula(
        &self,
        rules: &Rules,
        sum: &[Position],
        states: &[State],
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        if rules.axes().is_empty() {
            return Ok(None);
        }
        if rules.is_misere() && sum.len() != 1 {
            return self.solve_as_nim(rules, states, most, budget);
        }
        let claims = self
            .patterns(
                rules,
                &[],
                if rules.is_misere() {
                    Wanted::Outcomes
                } else {
                    Wanted::Both
                },
                budget,
            )?
            .claims(rules)?;
        let Some(claim) = (if sum.len() == 1 {
            claims.outcomes()
        } else {
            claims.values()
        }) else {
            return Ok(None);
        };
        let engine = msg!("engine: a formula, because the position is beyond a table");
        let mut solution = if rules.program().start.is_none() {
            grundy_infer::apply::solve(rules, &claims, states, most, budget)?.map(Position::from)
        } else {
            // The formula speaks of opening positions alone, so moves need another, about every state.
            let Some(openings) = sum
                .iter()
                .map(|position| position.axes.as_ref())
                .collect::<Option<Vec<_>>>()
            else {
                return Ok(None);
            };
            let interpreter = &mut Interpreter::new(rules, budget);
            let mut values = |claim: &grundy_infer::apply::Claim| {
                openings
                    .iter()
                    .map(|axes| interpreter.formula(&claim.formula, axes))
                    .collect::<Result<Vec<_>>>()
            };
            let total = |values: Vec<Value>| {
                values
                    .iter()
                    .filter_map(Value::as_int)
                    .fold(Int::ZERO, |total, value| &total ^ value)
            };
            let value = claims
                .values()
                .filter(|values| values.basis() == claim.basis())
                .map(|claim| values(claim).map(total))
                .transpose()?;
            let losing = value.as_ref().map_or_else(
                || values(claim).map(|truths| truths == [Value::Bool(true)]),
                |value| Ok(value.is_zero()),
            )?;
            Solution::new(Outcome::losing_if(losing), value, claim.basis(), engine)
        };
        if rules.program().start.is_some()
            && solution.outcome == Outcome::N
            && most > 0
            && let Some(fuller) = within_limits(self.solve_by_formula(
                &rules.without_start(),
                sum,
                states,
                most,
                budget,
            ))?
            && let Some(mut fuller) = fuller
                .filter(|fuller| fuller.outcome == Outcome::N && fuller.basis <= solution.basis)
        {
            if fuller.value.is_none() && fuller.basis == solution.basis {
                fuller.value = solution.value;
            }
            return Ok(Some(fuller));
        }
        let used = claims
            .values()
            .filter(|_| solution.value.is_some())
            .unwrap_or(claim);
        let formula = &used.formula.source.text;
        solution.notes.push(match used.formula.body.expr.ty {
            grundy_lang::Type::Bool => {
                msg!("The player to move loses exactly when: {formula}", formula)
            }
            _ => msg!("The formula is: {formula}", formula),
        });
        solution.notes.extend(
            used.checked
                .clone()
                .filter(|_| solution.basis == Basis::Conjectured)
                .map(|checked| msg!("It is not proved, only {checked}.", checked)),
        );
        Ok(Some(solution))
    }

    fn solve_boards(
        &self,
        board: &dyn Board,
        sum: &[Position],
        max_moves: usize,
        budget: &Budget,
    ) -> Result<Solution> {
        let solved = board.solve(
            &boards(sum)?,
            Query {
                misere: self.setup.misere,
                max_moves,
            },
            budget,
        )?;
        let mut solution = Solution::new(solved.outcome, solved.value, solved.basis, tuned());
        for won in solved.winning_moves {
            let to = won
                .to
                .into_iter()
                .map(|to| Place::Board(to).into())
                .collect();
            let mut winning = WinningMove::new(won.part, to, won.label);
            winning.picture = won.picture;
            solution.winning_moves.push(winning);
        }
        solution.winning_moves_complete = solved.winning_moves_complete;
        solution.notes.extend(solved.note);
        solution.stopped = solved.stopped;
        Ok(solution)
    }

    fn solve_tokens(
        &self,
        file: &GraphFile,
        sum: &[Position],
        max_moves: usize,
        budget: &Budget,
    ) -> Result<Solution> {
        let (tokens, analysis) = (vertices(sum)?, self.analyse(file.graph(), budget)?);
        let verdict = analysis.solve(&tokens, max_moves)?;
        let finite = verdict.value.as_ref().and_then(|value| value.finite());
        let mut solution = Solution::new(verdict.outcome, finite, Basis::Computed, retrograde());
        for won in &verdict.winning_moves {
            let label = self.edge_label(tokens[won.part], won.to);
            solution.winning_moves.push(WinningMove::new(
                won.part,
                vec![self.vertex(won.to)],
                label,
            ));
        }
        solution.winning_moves_complete = verdict.winning_moves_complete;
        solution.moves_to_end = verdict.moves_to_end;
        if let (Some(value), None) = (&verdict.value, finite) {
            solution.notes.push(msg!(
                "The value is {value}, which acts as no Nim heap.",
                value
            ));
        }
        Ok(solution)
    }
}

pub(crate) fn heap_sizes(states: &[State]) -> Result<Vec<u64>> {
    let sizes = states
        .iter()
        .map(|state| state.0.first()?.as_int()?.to_u64())
        .collect::<Option<_>>();
    sizes.ok_or_else(|| Error::unreached(msg!("the kernels take heaps below 2^64")))
}

/// A move in a heap game, from the sizes of what it leaves.
pub(crate) fn heap_move(part: usize, heap: u64, left: &[u64]) -> WinningMove {
    let take = heap - left.iter().sum::<u64>();
    let label = match (take, left.len()) {
        (_, 0 | 1) => msg!("take {take}", take),
        (0, _) => msg!("split the heap"),
        _ => msg!("take {take} and split the rest", take),
    };
    let left = if left.is_empty() { &[0] } else { left };
    WinningMove::new(
        part,
        left.iter()
            .map(|&size| State(vec![size.into()]).into())
            .collect(),
        label,
    )
}

fn solve_heaps(
    rules: &Rules,
    code: &Code,
    states: &[State],
    most: usize,
    budget: &Budget,
) -> Result<Solution> {
    let heaps = heap_sizes(states)?;
    let last = heaps.iter().copied().max().unwrap_or(0);
    // A heap that no table could hold needs a period, and the search for one may never end.
    let reach = if last > budget.memory_left() && budget.time_left().is_none() {
        budget.clone().with_time(crate::analysis::TIME)
    } else {
        budget.clone()
    };
    let sequence = grundy_games::heaps::sequence(code, last, &reach);
    let Some(values) = heaps
        .iter()
        .map(|&heap| sequence.value(heap))
        .collect::<Option<Vec<_>>>()
    else {
        let error = sequence
            .stopped()
            .cloned()
            .unwrap_or_else(|| Error::unreached(msg!("the kernels take heaps below 2^64")));
        return Err(error.note(msg!(
            "no period is proved up to heap {heap}",
            heap = sequence.values().len().saturating_sub(1)
        )));
    };
    let (total, in_table) = (
        values.iter().fold(0, |total, value| total ^ value),
        sequence.values().get(last).is_some(),
    );
    let basis = if in_table {
        Basis::Computed
    } else {
        Basis::Proved
    };
    let mut solution = Solution::new(
        Outcome::losing_if(total == 0),
        Some(total),
        basis,
        sequence.kernel().clone(),
    );
    if let Some(grundy_games::heaps::Period {
        preperiod,
        period,
        saltus,
    }) = sequence.period().filter(|_| !in_table)
    {
        solution.notes.push(msg!(
            "From heap {preperiod} on, G(n + {period}) = G(n) + {saltus}.",
            preperiod,
            period,
            saltus
        ));
        solution.notes.push(checker_note(check_period(
            rules, code, &sequence, false, budget,
        )?));
    }
    solution.winning_moves_complete |= most > 0;
    for (part, (&heap, value)) in heaps
        .iter()
        .zip(values)
        .enumerate()
        .filter(|_| total != 0 && most > 0)
    {
        let found = sequence.moves_to(
            heap,
            total ^ value,
            most - solution.winning_moves.len(),
            budget,
        )?;
        solution.winning_moves.extend(
            found
                .moves
                .iter()
                .map(|won| heap_move(part, heap, &won.parts)),
        );
        solution.winning_moves_complete &= found.complete;
    }
    Ok(solution)
}
