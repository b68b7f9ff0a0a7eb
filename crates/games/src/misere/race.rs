//! Lets methods take turns by counted work, so that the choice between them never depends on the clock.

use grundy_base::{Budget, Error, Meter, Result, msg, within_reach};

const FIRST_TURN: u64 = 1 << 22;

/// A meter that reports progress in positions.
pub(crate) fn meter(budget: &Budget) -> Meter {
    Meter::counting(budget, msg!("positions"), None)
}

/// A way to an answer. It keeps what it has learnt in the state, so that its next turn goes on from there.
pub(crate) type Route<'r, S, T> = &'r dyn Fn(&mut S, &Meter) -> Result<T>;

/// Gives the routes turns of doubling length, up to `longest_turn`, until one has the answer.
///
/// That costs a small multiple of the cheapest route, which nobody can name beforehand.
pub(crate) fn race<S, T>(
    state: &mut S,
    routes: &[Route<S, T>],
    longest_turn: u64,
    budget: &Budget,
) -> Result<T> {
    let mut running = routes.to_vec();
    let mut turn = FIRST_TURN;
    loop {
        let mut index = 0;
        while let Some(route) = running.get(index) {
            let meter = meter(budget).allowing(turn);
            let limit = match within_reach(route(state, &meter))? {
                Ok(answer) => return Ok(answer),
                Err(limit) => limit,
            };
            if meter.is_overspent() && turn < longest_turn {
                index += 1;
            } else if running.len() > 1 {
                running.remove(index);
            } else {
                return Err(limit);
            }
        }
        turn = turn.saturating_mul(2);
    }
}

/// The limit that ended some work, if one did. Even after Ctrl-C the results so far stand, and are shown with it.
pub(crate) fn stopping_limit(result: Result<()>) -> Result<Option<Error>> {
    match result {
        Ok(()) => Ok(None),
        Err(error) if error.is_limit() => Ok(Some(error)),
        Err(error) => Err(error),
    }
}
