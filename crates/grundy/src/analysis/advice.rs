//! How to win, in words.

use grundy_base::{Budget, Message, Outcome, Result, Status, msg, within_limits};
use grundy_infer::apply::how_to_win;
use grundy_infer::establish::{Patterns, unless_guess_fails};
use grundy_infer::prove::Strategy;
use grundy_lang::Rules;

/// A proved strategy in words. Where there is a formula for the values, it also says how to play a sum.
pub(super) fn of_strategy(strategy: &Strategy, rules: &Rules, has_values: bool) -> Message {
    let how = &strategy.advice;
    let mut advice = match strategy.moves.len() {
        1 => msg!(
            "From a winning position, {how}. That leaves a losing one.",
            how = how.clone()
        ),
        _ => msg!(
            "From a winning position, {how}. Choose the one of these that leaves a losing position.",
            how = how.clone()
        ),
    };
    if rules.is_misere()
        || rules
            .program()
            .endings
            .iter()
            .any(|ending| ending.outcome == Outcome::N)
    {
        advice = msg!("Unless the game is won already: {advice}", advice);
    }
    if has_values && !rules.is_misere() {
        advice = msg!(
            "{alone} In a sum, move so that the values of all parts xor to 0.",
            alone = advice
        );
    }
    advice
}

/// What the formulas alone say of how to win, for all values of the params in `any`.
pub(super) fn of_formulas(
    patterns: &Patterns,
    rules: &Rules,
    any: &[String],
    budget: &Budget,
) -> Result<Option<Message>> {
    let Some(claims) = within_limits(patterns.claims(rules))? else {
        return Ok(None);
    };
    if any.is_empty() {
        let advice = within_limits(how_to_win(rules, &claims, budget));
        return Ok(unless_guess_fails(advice, rules)?.flatten().flatten());
    }
    // Moves that were tried at one value of a param say nothing of the others, so only the aim can be given.
    // Even that needs a formula which speaks of the options.
    if rules.program().start.is_some() || rules.program().splits() {
        return Ok(None);
    }
    let aim = msg!("Move to a position where the formula for losing holds.");
    Ok(claims.p.map(|p| match p.status {
        Status::Proved => aim,
        _ => msg!("If the conjecture holds: {aim}", aim),
    }))
}
