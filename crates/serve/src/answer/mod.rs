//! Puts the page's questions to the library.

mod formulas;
mod graph;
mod play;
mod shape;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

use grundy::{Budget, Game, Position, Result, Setup};
use serde_json::Value as Json;

use crate::protocol::{Question, Request, Stated, Sum, Voice};

/// A search for formulas runs after every edit and uses all the time that it gets, so it gets a part.
const SEARCH_SHARE: u32 = 3;

/// Answers within `time`. The budget has no deadline yet.
pub(crate) fn answer(request: &Request, voice: Voice, time: Duration, budget: &Budget) -> Result<Json> {
    let (timed, search) = (&budget.clone().with_time(time), &budget.clone().with_time(time / SEARCH_SHARE));
    let game = || open(&request.game, &[], timed);
    let ranged = || open(&request.game, &request.game.ranges, timed);
    match &request.question {
        Question::Library => shape::library(voice, timed),
        Question::Shape => shape::shape(&game()?, voice),
        Question::Table { picture } => table::table(&ranged()?, *picture, voice, timed),
        Question::Graph { at, depth, strategy } => graph::graph(&game()?, at, *depth, *strategy, voice, timed),
        Question::Analyze => formulas::analyze(&game()?, voice, search),
        Question::Prove { about, formula } => formulas::prove(&game()?, *about, formula, voice, search),
        // The prover would spend a whole deadline on a conjecture, and leave none for the program. Without one it
        // keeps to its usual time, and the server still ends the process.
        Question::Emit(program) => formulas::emit(&ranged()?, program, voice, budget),
        Question::Play { at } => play::turn(&game()?, at, voice, timed),
    }
}

fn open(stated: &Stated, ranges: &[(String, String)], budget: &Budget) -> Result<Game> {
    let settings = [&stated.params, ranges].concat();
    let setup = Setup { settings, any: stated.any.clone(), misere: stated.misere, files: false, ..Setup::default() };
    Game::from_text(&stated.rules, &setup, budget)
}

impl Sum {
    fn is_blank(&self) -> bool {
        matches!(self, Self::Typed(text) if summands(text).is_empty())
    }

    fn read(&self, game: &Game, budget: &Budget) -> Result<Vec<Position>> {
        match self {
            Self::States(states) => states.iter().map(|state| game.state(state, budget)).collect(),
            _ if self.is_blank() => game.example(budget),
            Self::Typed(text) => game.positions(&summands(text), budget),
        }
    }
}

/// The pieces between the plus signs that stand outside brackets and quotes.
fn summands(text: &str) -> Vec<&str> {
    let (mut depth, mut quoted) = (0, false);
    let is_plus = |character: char| {
        match character {
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        character == '+' && depth == 0 && !quoted
    };
    text.split(is_plus).map(str::trim).filter(|word| !word.is_empty()).collect()
}

fn names(sum: &[Position]) -> Vec<String> {
    sum.iter().map(Position::to_string).collect()
}
