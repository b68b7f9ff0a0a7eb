//! Counts work, so that methods can take turns and the choice between them never depends on the clock.

use grundy_base::{Budget, Error, ErrorKind, Result, msg};

/// A unit of work is very roughly a nanosecond.
const WORK_BETWEEN_CHECKS: u64 = 1 << 20;
const FIRST_TURN: u64 = 1 << 22;

pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    spent: u64,
    allowance: u64,
    next_check: u64,
    progress: (u64, Option<u64>),
}

impl<'a> Meter<'a> {
    /// A meter that only the budget stops.
    pub fn new(budget: &'a Budget) -> Self {
        Self::allowing(budget, u64::MAX)
    }

    pub fn allowing(budget: &'a Budget, allowance: u64) -> Self {
        Self {
            budget,
            spent: 0,
            allowance,
            next_check: 0,
            progress: (0, None),
        }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Notes the position that is being worked on, for the progress display.
    pub fn reach(&mut self, position: u64, last: Option<u64>) {
        self.progress = (position, last);
    }

    #[inline]
    pub fn charge(&mut self, work: usize) -> Result<()> {
        self.spent += work as u64;
        if self.spent < self.next_check {
            Ok(())
        } else {
            self.check()
        }
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        if self.is_spent() {
            return Err(Error::unreached(msg!(
                "this takes more work than it was allowed"
            )));
        }
        self.next_check = self.spent + WORK_BETWEEN_CHECKS;
        self.budget
            .report(msg!("positions"), self.progress.0, self.progress.1)
    }

    pub fn is_spent(&self) -> bool {
        self.spent > self.allowance
    }
}

/// A way to an answer. It keeps what it has learnt in the state, so that its next turn goes on from there.
pub(crate) type Route<'r, S, T> = &'r dyn Fn(&mut S, &mut Meter) -> Result<T>;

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
            let mut meter = Meter::allowing(budget, turn);
            let error = match route(state, &mut meter) {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            if !matches!(error.kind(), ErrorKind::Memory | ErrorKind::Unreached) {
                return Err(error);
            }
            if meter.is_spent() && turn < longest_turn {
                index += 1;
            } else if running.len() > 1 {
                running.remove(index);
            } else {
                return Err(error);
            }
        }
        turn = turn.saturating_mul(2);
    }
}

/// Splits the end of some work into a limit, which leaves the results so far standing, and any other error.
pub(crate) fn limit_of(result: Result<()>) -> Result<Option<Error>> {
    match result {
        Ok(()) => Ok(None),
        Err(error) if error.is_limit() => Ok(Some(error)),
        Err(error) => Err(error),
    }
}
