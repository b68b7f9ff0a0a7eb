//! Solves a sum of heaps of a take-and-break game, by the kernels' table or by a proved period.

use grundy_base::{Basis, Budget, Error, Outcome, Result, Solution, WinningMove, msg};
use grundy_games::heaps::{Code, Period, sequence};
use grundy_lang::{Rules, State};

use crate::analysis::patience;
use crate::period::{check_period, checker_note};
use crate::position::Position;

pub(crate) fn heap_sizes(states: &[State]) -> Result<Vec<u64>> {
    let sizes = states
        .iter()
        .map(|state| state.0.first()?.as_int()?.to_u64())
        .collect::<Option<_>>();
    sizes.ok_or_else(|| Error::unreached(msg!("the kernels take heaps below 2^64")))
}

/// A move in a heap game, from the sizes of what it leaves.
pub(crate) fn heap_move(part: usize, heap: u64, left: &[u64]) -> WinningMove<Position> {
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

pub(super) fn solve_heaps(
    rules: &Rules,
    code: &Code,
    states: &[State],
    most: usize,
    budget: &Budget,
) -> Result<Solution<Position>> {
    let heaps = heap_sizes(states)?;
    let last = heaps.iter().copied().max().unwrap_or(0);
    // A heap that no table could hold needs a period, and the search for one may never end.
    let reach = if last > budget.memory_left() && budget.time_allowed().is_none() {
        budget.clone().with_work(patience(budget))
    } else {
        budget.clone()
    };
    let sequence = sequence(code, last, &reach);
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
    let total = values.iter().fold(0, |total, value| total ^ value);
    let in_table = sequence.values().get(last).is_some();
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
    if !in_table
        && let Some(Period {
            preperiod,
            period,
            saltus,
        }) = sequence.period()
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
    if total == 0 || most == 0 {
        return Ok(solution);
    }
    solution.winning_moves_complete = true;
    for (part, (&heap, value)) in heaps.iter().zip(values).enumerate() {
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
