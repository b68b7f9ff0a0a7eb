//! Who wins a sum under misère play, how, and where that differs from normal play.

use grundy_base::{
    Basis, Budget, Error, Message, Meter, Outcome, Result, Solution, WinningMove, msg,
    within_limits,
};

use crate::misere::engines::{Engines, largest};
use crate::misere::moves::{Algebra, winning_moves};
use crate::misere::numbered::Numbered;
use crate::misere::race::{meter, race};
use crate::misere::tame::{ByKinds, Kind, tame_rule};

/// The work that may go into what was not asked for outright: about a tenth of a second.
const SIDE_WORK: u64 = 1 << 27;
/// How many winning moves of each play are tried in the other, in looking for a difference.
const COMPARED_MOVES: usize = 16;

/// The way in which a sum was solved.
#[derive(Clone, Copy)]
enum Method {
    /// Every part is tame, or all that can follow was searched.
    Direct,
    Quotient,
}

/// Solves a sum of positions under misère play by the cheapest sound method, with up to `max_moves` winning moves.
///
/// The value is left out where it would take far more work than the outcome. The basis is `Proved` if the answer rests
/// on the periodicity theorem. The first note gives the rule that was used, and a second how normal play differs, if it does.
pub fn solve<'a>(
    game: impl Into<Numbered<'a>>,
    sum: &[u64],
    max_moves: usize,
    budget: &Budget,
) -> Result<Solution<u64>> {
    let game = &game.into();
    game.require(largest(sum))?;
    if game.takes.is_none() && largest(sum) > u64::from(u32::MAX) {
        return Err(Error::unreached(msg!(
            "{position} is beyond any table, and the misère periodicity theorem does not apply to this game",
            position = game.name(largest(sum))
        )));
    }
    let mut engines = Engines::new(game, budget)?;
    let question = Question {
        game,
        sum,
        max_moves,
    };
    let directly = |engines: &mut Engines, meter: &Meter| {
        Ok((question.directly(engines, meter)?, Method::Direct))
    };
    let by_quotient = |engines: &mut Engines, meter: &Meter| {
        Ok((question.by_quotient(engines, meter)?, Method::Quotient))
    };
    let (mut solution, method) = race(&mut engines, &[&directly, &by_quotient], u64::MAX, budget)?;

    if solution.value.is_none() {
        let by_search =
            |engines: &mut Engines, meter: &Meter| engines.exponents_by_search(sum, meter);
        let by_genera =
            |engines: &mut Engines, meter: &Meter| engines.exponents_by_quotient(sum, meter);
        let exponents = within_limits(race(
            &mut engines,
            &[&by_search, &by_genera],
            SIDE_WORK,
            budget,
        ))?;
        solution.value = exponents.map(|exponents| exponents[0].into());
    }
    let difference = question.compare(
        &mut engines,
        &solution,
        method,
        &meter(budget).allowing(SIDE_WORK),
    );
    if let Some(Some(difference)) = within_limits(difference)? {
        solution.notes.push(difference);
    }
    Ok(solution)
}

/// What `-v` says of this module's work.
pub fn engine() -> Message {
    msg!("engine: misère canonical forms and quotients")
}

struct Question<'a> {
    game: &'a Numbered<'a>,
    sum: &'a [u64],
    max_moves: usize,
}

impl Question<'_> {
    fn directly(&self, engines: &mut Engines, meter: &Meter) -> Result<Solution<u64>> {
        let value = engines.exponents_by_search(self.sum, meter)?[0];
        let mut solution = if engines.kind(self.sum, meter)?.misere_value().is_some() {
            self.answer(
                &mut ByKinds {
                    kinds: &engines.kinds.sequence,
                    misere: true,
                },
                tame_rule(),
                meter,
            )?
        } else {
            let reason = msg!("Some part is wild, so every line of play was searched.");
            self.answer(&mut engines.tree, reason, meter)?
        };
        solution.value = Some(value.into());
        Ok(solution)
    }

    fn by_quotient(&self, engines: &mut Engines, meter: &Meter) -> Result<Solution<u64>> {
        engines.quotient.extend(Some(largest(self.sum)), meter)?;
        let reason = msg!(
            "The parts were multiplied in a verified misère quotient of {order} elements: the player to move loses exactly if the product is in its P-portion.",
            order = engines.quotient.monoid().order()
        );
        self.answer(&mut engines.quotient, reason, meter)
    }

    fn answer<A: Algebra>(
        &self,
        algebra: &mut A,
        reason: Message,
        meter: &Meter,
    ) -> Result<Solution<u64>> {
        let lost = algebra.is_losing(&algebra.total(self.sum), meter)?;
        // One move more than is wanted tells whether the list is complete.
        let limit = if lost || self.max_moves == 0 {
            0
        } else {
            self.max_moves.saturating_add(1)
        };
        let mut moves = winning_moves(algebra, self.game, self.sum, limit, meter)?;
        let winning_moves_complete = lost || moves.len() < limit;
        moves.truncate(self.max_moves);
        let periodic = algebra
            .period()
            .is_some_and(|period| period.fold(largest(self.sum)) != largest(self.sum));
        let basis = if periodic {
            Basis::Proved
        } else {
            Basis::Computed
        };
        let value = if lost { Some(0) } else { None };
        let mut solution = Solution::new(Outcome::losing_if(lost), value, basis, engine());
        solution.winning_moves = moves;
        solution.winning_moves_complete = winning_moves_complete;
        solution.notes.push(reason);
        Ok(solution)
    }

    /// A sentence on how normal play would go otherwise, if it would.
    fn compare(
        &self,
        engines: &mut Engines,
        solution: &Solution<u64>,
        method: Method,
        meter: &Meter,
    ) -> Result<Option<Message>> {
        let kind = engines.kind(self.sum, meter)?;
        if (kind.value == 0) != (solution.outcome == Outcome::P) {
            return Ok(Some(opposite_winner(kind)));
        }
        if solution.outcome == Outcome::P || self.max_moves == 0 {
            return Ok(None);
        }
        let mut normal = ByKinds {
            kinds: &engines.kinds.sequence,
            misere: false,
        };
        for candidate in winning_moves(&mut normal, self.game, self.sum, COMPARED_MOVES, meter)? {
            let after = self.after(&candidate);
            let still_wins = match method {
                Method::Quotient => engines
                    .quotient
                    .is_losing(&engines.quotient.total(&after), meter)?,
                Method::Direct => engines.exponents_by_search(&after, meter)?[0] == 0,
            };
            if !still_wins {
                let (from, to) = self.ends(&candidate);
                return Ok(Some(match engines.kind(&after, meter)?.misere_value() {
                    Some(_) => msg!(
                        "Normal play wins by moving {from} to {to}, but that loses here: it leaves only parts that act like nim heaps of 0 or 1, with an even number of 1s, so you would make the last move.",
                        from,
                        to
                    ),
                    None => msg!(
                        "Normal play wins by moving {from} to {to}, but that loses here: the values then xor to 0, and yet your opponent can make you move last.",
                        from,
                        to
                    ),
                }));
            }
        }
        let normal = ByKinds {
            kinds: &engines.kinds.sequence,
            misere: false,
        };
        for candidate in solution.winning_moves.iter().take(COMPARED_MOVES) {
            if normal.total(&self.after(candidate)).value != 0 {
                let (from, to) = self.ends(candidate);
                return Ok(Some(msg!(
                    "Moving {from} to {to} wins here, but would lose in normal play, as it does not make the xor 0.",
                    from,
                    to
                )));
            }
        }
        Ok(None)
    }

    fn after(&self, played: &WinningMove<u64>) -> Vec<u64> {
        [
            &self.sum[..played.part],
            &played.to,
            &self.sum[played.part + 1..],
        ]
        .concat()
    }

    fn ends(&self, played: &WinningMove<u64>) -> (String, Message) {
        (
            self.game.name(self.sum[played.part]),
            self.game.name_of_sum(&played.to),
        )
    }
}

fn opposite_winner(kind: Kind) -> Message {
    match (kind.misere_value(), kind.value) {
        (Some(_), 0) => msg!(
            "In normal play the player to move would lose. Here every part acts like a nim heap of 0 or 1 and the number of 1s is even, so that player does not make the last move, and wins."
        ),
        (Some(_), _) => msg!(
            "In normal play the player to move would win. Here every part acts like a nim heap of 0 or 1 and the number of 1s is odd, so that player makes the last move, and loses."
        ),
        (None, 0) => msg!(
            "In normal play the player to move would lose, as the values xor to 0. Misère values do not add by xor, and here that player can make the opponent move last."
        ),
        (None, value) => msg!(
            "In normal play the player to move would win, as the values xor to {value}. Misère values do not add by xor, and here the opponent can make that player move last.",
            value
        ),
    }
}
