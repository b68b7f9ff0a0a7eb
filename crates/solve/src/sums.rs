//! Moves in a sum of positions, for the solvers of games with cycles and without.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_base::{Error, Message, Outcome, Result, Solution, WinningMove, msg};
use grundy_lang::{Interpreter, Rules, State};

/// Fails if the sum has no meaning: a part that is declared won or lost says nothing of a misère sum.
pub(crate) fn refuse_endings_in(rules: &Rules, sum: &[State]) -> Result<()> {
    match rules.program().endings.first() {
        Some(ending) if rules.is_misere() && sum.len() > 1 => {
            let message = msg!("under misère play `win if` and `lose if` cannot be used in a sum");
            Err(Error::input(message).at(rules.source(), ending.condition.expr.span))
        }
        _ => Ok(()),
    }
}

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
    let mut seen = HashSet::new();
    let mut is_complete = true;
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
                is_complete = false;
                solution.stopped = Some(error);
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
