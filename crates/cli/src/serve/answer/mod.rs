//! Puts the page's questions to the library.

mod formulas;
mod graph;
mod play;
mod shape;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

use grundy::{Budget, Error, Game, Message, Position, Result, Setup};
use serde_json::{Value as Json, json};

use crate::serve::protocol::{Question, Request, Stated, Sum, Voice};

/// A search for formulas runs after every edit and uses all the time that it gets, so it gets a part.
const SEARCH_SHARE: u32 = 3;

/// Answers within `time`. The budget has no deadline yet.
pub(crate) fn answer(
    request: &Request,
    voice: Voice,
    time: Duration,
    budget: &Budget,
) -> Result<Json> {
    let (timed, search) = (
        &budget.clone().with_time(time),
        &budget.clone().with_time(time / SEARCH_SHARE),
    );
    let game = || open(&request.game, &[], timed);
    let ranged = || open(&request.game, &request.game.ranges, timed);
    match &request.question {
        Question::Library => shape::library(voice, timed),
        Question::Shape => shape::shape(&game()?, voice),
        Question::Table { picture } => {
            let game = ranged()?;
            Ok(with_notices(
                table::table(&game, *picture, voice, timed)?,
                game.example_notice(),
                voice,
            ))
        }
        Question::Graph {
            at,
            depth,
            strategy,
        } => {
            let game = game()?;
            Ok(with_notices(
                graph::graph(&game, at, *depth, *strategy, voice, timed)?,
                at.notices(&game, timed),
                voice,
            ))
        }
        Question::Analyze => formulas::analyze(&game()?, voice, search),
        Question::Prove { about, formula } => {
            formulas::prove(&game()?, *about, formula, voice, search)
        }
        // The prover would spend a whole deadline on a conjecture, and leave none for the program. Without one it
        // keeps to its usual time, and the server still ends the process.
        Question::Emit(program) => formulas::emit(&ranged()?, program, voice, budget),
        Question::Play { at } => {
            let game = game()?;
            Ok(with_notices(
                play::turn(&game, at, voice, timed)?,
                at.notices(&game, timed),
                voice,
            ))
        }
    }
}

/// Adds what the command line says on standard error. Doubts about the rules come with their shape instead.
fn with_notices(
    mut answer: Json,
    notices: impl IntoIterator<Item = Message>,
    voice: Voice,
) -> Json {
    let notices: Vec<_> = notices
        .into_iter()
        .map(|notice| voice.warning(&Error::warning(notice)))
        .collect();
    answer["notices"] = json!(notices);
    answer
}

fn open(stated: &Stated, ranges: &[(String, String)], budget: &Budget) -> Result<Game> {
    let settings = [&stated.params, ranges].concat();
    let setup = Setup {
        settings,
        any: stated.any.clone(),
        misere: stated.misere,
        files: false,
        ..Setup::default()
    };
    Game::from_text(&stated.rules, &setup, budget)
}

impl Sum {
    fn is_blank(&self) -> bool {
        matches!(self, Self::Typed(text) if summands(text).is_empty())
    }

    fn read(&self, game: &Game, budget: &Budget) -> Result<Vec<Position>> {
        match self {
            Self::States(states) => states
                .iter()
                .map(|state| game.state(state, budget))
                .collect(),
            _ if self.is_blank() => game.example(budget),
            Self::Typed(text) => game.positions(&summands(text), budget),
        }
    }

    fn notices(&self, game: &Game, budget: &Budget) -> Vec<Message> {
        let mut notices = Vec::from_iter(game.example_notice());
        if let Self::Typed(text) = self {
            notices.extend(game.notices_on(&summands(text), budget));
        }
        notices
    }
}

/// The parts of a typed sum. Where a `+` lacks a part beside it, it is a character of a string such as `++-`.
fn summands(text: &str) -> Vec<&str> {
    let parts = grundy::summands(text);
    if text.trim().is_empty() {
        Vec::new()
    } else if parts.contains(&"") {
        vec![text.trim()]
    } else {
        parts
    }
}

fn names(sum: &[Position]) -> Vec<String> {
    sum.iter().map(Position::to_string).collect()
}
