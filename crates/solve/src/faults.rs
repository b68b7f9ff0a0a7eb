//! The errors for rules whose play overflows or never ends, which are the same from every engine.

use grundy_base::{Budget, Error, ErrorKind, msg};
use grundy_lang::tree::{BinaryOp, ExprKind};
use grundy_lang::{Interpreter, Rules, State};

/// The error for a move, by statement `rule`, to a state that cannot be packed.
pub(crate) fn overflow(rules: &Rules, rule: Option<usize>) -> Error {
    let span = rule
        .map(|rule| rules.program().moves[rule].target.span)
        .unwrap_or_default();
    Error::input(msg!("overflow: this move gives a number of 2^63 or more"))
        .at(rules.source(), span)
}

/// How many positions of a cycle an error shows.
pub(crate) const CYCLE_SHOWN: usize = 12;

/// The error for a line of play that returns to its first position.
pub(crate) fn cycle(rules: &Rules, line: &[Vec<State>]) -> Error {
    let show = |sum: &Vec<State>| {
        sum.iter()
            .map(State::to_string)
            .collect::<Vec<_>>()
            .join(" + ")
    };
    let mut shown: Vec<String> = line.iter().take(CYCLE_SHOWN).map(show).collect();
    if line.len() > CYCLE_SHOWN {
        shown.push("...".into());
    }
    shown.push(show(&line[0]));
    let error = Error::new(
        ErrorKind::Cycle,
        msg!(
            "play can go round for ever: {cycle}",
            cycle = shown.join(" -> ")
        ),
    )
    .help(msg!(
        "forbid the move that returns, or add `loopy` to make endless play a draw"
    ));
    let Some(rule) = closing_rule(rules, line).map(|rule| &rules.program().moves[rule]) else {
        return error;
    };
    let is_sum = line.len() == 1 && matches!(rule.target.kind, ExprKind::Binary(BinaryOp::Add, ..));
    let error = error.at(rules.source(), rule.span);
    if is_sum {
        error.note(msg!(
            "`+` adds numbers; a move that leaves two heaps is written `split [a, b]`"
        ))
    } else {
        error
    }
}

/// The statement that moves from the last position of a cycle back to the first.
fn closing_rule(rules: &Rules, line: &[Vec<State>]) -> Option<usize> {
    let budget = Budget::unlimited();
    let mut interpreter = Interpreter::new(rules, &budget);
    interpreter.limit_steps(1 << 22);
    let first = line.first()?;
    let last = line.last()?;
    let mut options = last
        .iter()
        .flat_map(|part| interpreter.options(part).unwrap_or_default());
    options
        .find(|option| option.to.iter().any(|part| first.contains(part)))?
        .rule
}
