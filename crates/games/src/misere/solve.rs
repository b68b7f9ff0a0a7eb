//! Who wins a sum under misère play, how, and where that differs from normal play.

use grundy_base::{Basis, Budget, Error, ErrorKind, Message, Outcome, Result, msg};
use serde::Serialize;

use crate::misere::engines::{Engines, largest};
use crate::misere::game::{Game, require};
use crate::misere::meter::{Meter, race};
use crate::misere::moves::{Algebra, Move, winning_moves};
use crate::misere::tame::{ByKinds, Kind, tame_rule};

/// The work that may go into what was not asked for outright: about a tenth of a second.
const SIDE_WORK: u64 = 1 << 27;
/// How many winning moves of each play are tried in the other, in looking for a difference.
const COMPARED_MOVES: usize = 16;

/// The way in which a sum was solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Every part is tame, so the rule of misère Nim applies.
    Tame,
    /// By a verified misère quotient.
    Quotient,
    /// By searching all that can follow.
    Search,
}

/// A sum under misère play.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins.
    pub outcome: Outcome,
    /// The misère value, unless it would take far more work than the outcome.
    pub value: Option<u32>,
    /// `Proved` if the answer rests on the periodicity theorem, and else `Computed`. It is never a conjecture.
    pub basis: Basis,
    /// How it was solved.
    pub method: Method,
    /// The first winning moves.
    pub winning_moves: Vec<Move>,
    /// Whether those are all.
    pub winning_moves_complete: bool,
    /// The rule that was used, in a sentence.
    pub reason: Message,
    /// Where the winner or the winning moves differ from those of normal play, a sentence that says how.
    pub difference: Option<Message>,
}

/// Solves a sum of positions under misère play by the cheapest sound method, with up to `max_moves` winning moves.
pub fn solve(game: &dyn Game, sum: &[u64], max_moves: usize, budget: &Budget) -> Result<Solution> {
    require(game, largest(sum))?;
    if game.takes().is_none() && largest(sum) > u32::MAX.into() {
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
    let directly = |engines: &mut Engines, meter: &mut Meter| question.directly(engines, meter);
    let by_quotient =
        |engines: &mut Engines, meter: &mut Meter| question.by_quotient(engines, meter);
    let mut solution = race(&mut engines, &[&directly, &by_quotient], u64::MAX, budget)?;

    if solution.value.is_none() {
        let by_search =
            |engines: &mut Engines, meter: &mut Meter| engines.exponents_by_search(sum, meter);
        let by_genera =
            |engines: &mut Engines, meter: &mut Meter| engines.exponents_by_quotient(sum, meter);
        let exponents = optional(race(
            &mut engines,
            &[&by_search, &by_genera],
            SIDE_WORK,
            budget,
        ))?;
        solution.value = exponents.map(|exponents| exponents[0]);
    }
    let difference = question.compare(
        &mut engines,
        &solution,
        &mut Meter::allowing(budget, SIDE_WORK),
    );
    solution.difference = optional(difference)?.flatten();
    Ok(solution)
}

/// A limit that is met in side work leaves the answer standing.
fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    let harmless = |error: &Error| error.is_limit() && error.kind() != ErrorKind::Interrupted;
    result.map(Some).or_else(|error| {
        if harmless(&error) {
            Ok(None)
        } else {
            Err(error)
        }
    })
}

struct Question<'a> {
    game: &'a dyn Game,
    sum: &'a [u64],
    max_moves: usize,
}

impl Question<'_> {
    fn directly(&self, engines: &mut Engines, meter: &mut Meter) -> Result<Solution> {
        let value = engines.exponents_by_search(self.sum, meter)?[0];
        let solution = if engines.kind(self.sum, meter)?.misere_value().is_some() {
            self.answer(
                &mut ByKinds {
                    kinds: &engines.kinds.sequence,
                    misere: true,
                },
                Method::Tame,
                tame_rule(),
                meter,
            )
        } else {
            let reason = msg!("Some part is wild, so every line of play was searched.");
            self.answer(&mut engines.tree, Method::Search, reason, meter)
        };
        Ok(Solution {
            value: Some(value),
            ..solution?
        })
    }

    fn by_quotient(&self, engines: &mut Engines, meter: &mut Meter) -> Result<Solution> {
        engines.quotient.extend(Some(largest(self.sum)), meter)?;
        let reason = msg!(
            "The parts were multiplied in a verified misère quotient of {order} elements: the player to move loses exactly if the product is in its P-portion.",
            order = engines.quotient.monoid().order()
        );
        self.answer(&mut engines.quotient, Method::Quotient, reason, meter)
    }

    fn answer<A: Algebra>(
        &self,
        algebra: &mut A,
        method: Method,
        reason: Message,
        meter: &mut Meter,
    ) -> Result<Solution> {
        let lost = algebra.is_losing(&algebra.total(self.sum), meter)?;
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
        Ok(Solution {
            outcome: Outcome::losing_if(lost),
            value: lost.then_some(0),
            basis: if periodic {
                Basis::Proved
            } else {
                Basis::Computed
            },
            method,
            winning_moves: moves,
            winning_moves_complete,
            reason,
            difference: None,
        })
    }

    /// A sentence on how normal play would go otherwise, if it would.
    fn compare(
        &self,
        engines: &mut Engines,
        solution: &Solution,
        meter: &mut Meter,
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
            let still_wins = match solution.method {
                Method::Quotient => engines
                    .quotient
                    .is_losing(&engines.quotient.total(&after), meter)?,
                Method::Tame | Method::Search => {
                    engines.exponents_by_search(&after, meter)?[0] == 0
                }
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
        let mut moves = solution.winning_moves.iter().take(COMPARED_MOVES);
        Ok(moves.find(|candidate| normal.total(&self.after(candidate)).value != 0).map(|candidate| {
            let (from, to) = self.ends(candidate);
            msg!(
                "Moving {from} to {to} wins here, but would lose in normal play, as it does not make the xor 0.",
                from,
                to
            )
        }))
    }

    fn after(&self, played: &Move) -> Vec<u64> {
        [
            &self.sum[..played.part],
            &played.to,
            &self.sum[played.part + 1..],
        ]
        .concat()
    }

    fn ends(&self, played: &Move) -> (String, Message) {
        let parts: Vec<String> = played.to.iter().map(|&part| self.game.name(part)).collect();
        let to = if parts.is_empty() {
            msg!("nothing")
        } else {
            Message::verbatim(parts.join(" + "))
        };
        (self.game.name(self.sum[played.part]), to)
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
