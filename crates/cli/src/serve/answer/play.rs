//! One turn of a game against the engine. The page keeps the record.

use std::collections::HashMap;

use grundy::{Budget, Error, Game, Message, Outcome, Position, Result};
use grundy_base::msg;
use serde_json::{Value as Json, json};

use super::names;
use crate::serve::protocol::{Sum, Voice};

const MOST_MOVES: usize = 20_000;

/// A move, as the whole sum that it leaves.
struct Choice {
    after: Vec<Position>,
    label: Message,
    winning: bool,
}

/// The moves from one sum, no two with the same result.
struct Choices<'a> {
    game: &'a Game,
    budget: &'a Budget,
    sum: &'a [Position],
    all: Vec<Choice>,
    places: HashMap<Vec<String>, usize>,
    spent: HashMap<String, bool>,
}

impl Choices<'_> {
    /// Whether a part has no move, and so makes no difference to a sum.
    fn is_spent(&mut self, part: &Position) -> bool {
        let (game, budget) = (self.game, self.budget);
        let spent = || {
            game.moves(part, budget).is_ok_and(|moves| moves.is_empty())
                && game
                    .verdict(part, budget)
                    .is_ok_and(|verdict| verdict.is_none())
        };
        *self.spent.entry(part.to_string()).or_insert_with(spent)
    }

    /// The place of a move, which is added if it is new. Engines differ in the empty heaps that they list.
    fn place(&mut self, part: usize, mut to: Vec<Position>, label: Message) -> usize {
        if to.len() > 1 {
            to.retain(|part| !self.is_spent(part));
        }
        let after = [&self.sum[..part], &to, &self.sum[part + 1..]].concat();
        let counted = after
            .iter()
            .filter(|part| part.to_string() != "0" || !self.is_spent(part));
        let mut key: Vec<String> = counted.map(Position::to_string).collect();
        key.sort();
        *self.places.entry(key).or_insert_with(|| {
            self.all.push(Choice {
                after,
                label,
                winning: false,
            });
            self.all.len() - 1
        })
    }

    fn add_every_move(&mut self) -> Result<()> {
        for (at, part) in self.sum.iter().enumerate() {
            let moves = self.game.moves(part, self.budget)?;
            if self.all.len() + moves.len() > MOST_MOVES {
                let message = msg!(
                    "this position has more than {count} moves",
                    count = MOST_MOVES
                );
                return Err(Error::unreached(message).help(msg!("start from a smaller position")));
            }
            for option in moves {
                self.place(at, option.to, option.label);
            }
        }
        Ok(())
    }

    fn first_draw(&self) -> Result<Option<usize>> {
        for (at, choice) in self.all.iter().enumerate() {
            if self.game.solve(&choice.after, 0, self.budget)?.outcome == Outcome::D {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }
}

pub(super) fn turn(game: &Game, at: &Sum, voice: Voice, budget: &Budget) -> Result<Json> {
    let sum = &if at.is_blank() {
        game.example_to_play(budget)?
    } else {
        at.read(game, budget)?
    };
    let decided = if let [only] = &sum[..] {
        game.verdict(only, budget)?.is_some()
    } else {
        false
    };
    let mut choices = Choices {
        game,
        budget,
        sum,
        all: Vec::new(),
        places: HashMap::new(),
        spent: HashMap::new(),
    };
    if !decided {
        choices.add_every_move()?;
    }
    let solution = game.solve(sum, choices.all.len(), budget)?;
    if let Some(limit) = solution
        .stopped
        .filter(|_| solution.winning_moves.is_empty())
    {
        return Err(limit);
    }
    let mut best = None;
    for won in solution.winning_moves {
        let place = choices.place(won.part, won.to, won.label);
        choices.all[place].winning = true;
        best = best.or(Some(place));
    }
    if solution.outcome == Outcome::D {
        best = choices.first_draw()?;
    }
    let choice = |choice: &Choice| json!({ "after": names(&choice.after), "label": voice.say(&choice.label), "winning": choice.winning });
    Ok(json!({
        "axes": game.axes(),
        "parts": names(sum),
        "pictures": sum.iter().map(|part| game.picture(part)).collect::<Result<Vec<_>>>()?,
        "outcome": solution.outcome,
        "value": solution.value.map(|value| value.to_string()),
        "conjectured": solution.basis == grundy::Basis::Conjectured,
        "moves": choices.all.iter().map(choice).collect::<Json>(),
        "best": best.unwrap_or(0),
    }))
}
