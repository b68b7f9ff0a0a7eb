//! The back end of the workbench's page: [`reply`] takes its request, and gives what it shows.
//!
//! There is no server here. A request is put as questions of [`grundy::api`], none of which names a file, and the
//! answers are drawn and put in the reader's language.

mod formulas;
mod graph;
mod problem;
pub mod protocol;
mod table;

use std::sync::Arc;
use std::time::Duration;

use grundy::api::{self, Answer, Claims, Description, Notice, Origin, Sum};
use grundy::play::RatedMoves;
use grundy::{
    About, Basis, Budget, Builtin, Entry, Error, Game, Locale, Message, Position, Result, Setup,
};

use problem::Localiser;
use protocol::{Example, Library, Line, Move, Question, Request, Shape, Turn, View};

/// A search for formulas runs after every edit and uses all the time that it gets, so it gets a third.
const SEARCH_DIVISOR: u32 = 3;

/// Answers within `time`, which the budget does not have as a deadline yet. The line is an answer or a problem.
pub fn reply(request: &Request, locale: Locale, time: Duration, budget: &Budget) -> Line {
    let localiser = Localiser::new(locale, request);
    let mut notices = Vec::new();
    let mut notify = |notice| notices.push(localiser.notice(notice));
    match view(request, localiser, time, budget, &mut notify) {
        Ok(view) => Line::Answer(Box::new(protocol::Answer { view, notices })),
        Err(error) => Line::Problem(localiser.problem(&error)),
    }
}

fn view(
    request: &Request,
    localiser: Localiser,
    time: Duration,
    untimed: &Budget,
    notify: api::Notify,
) -> Result<View> {
    let timed = untimed.clone().with_time(time);
    if let Question::Library = request.question {
        return Ok(View::Library(library(localiser, &timed)?));
    }
    let game = Arc::new(open(request, &timed)?);
    let search = || untimed.clone().with_time(time / SEARCH_DIVISOR);
    let (question, at, budget) = match &request.question {
        Question::Library | Question::Shape => (api::Question::Describe, Sum::default(), timed),
        Question::Table { picture } => (table::question(*picture), Sum::default(), timed),
        Question::Graph(wanted) => {
            return graph::draw(&game, wanted, localiser, &timed, notify).map(View::Graph);
        }
        Question::Analyze => (api::Question::Analyze, Sum::default(), search()),
        Question::Prove { about, formula } => {
            let mut claims = Claims::default();
            match about {
                About::P => claims.p = Some(formula.clone()),
                About::Sg => claims.sg = Some(formula.clone()),
            }
            (api::Question::Prove(claims), Sum::default(), search())
        }
        // The prover would spend a whole deadline on a conjecture, and leave none for the program. Without one it
        // keeps to its usual time.
        Question::Emit(options) => (
            formulas::program_question(options, localiser.locale),
            Sum::default(),
            untimed.clone(),
        ),
        Question::Play { at } => (api::Question::Moves, at.into(), timed),
    };
    let answer = api::ask_about(&game, &at, &question, &budget, notify)?;
    Ok(match (answer, &request.question) {
        (Answer::Description(description), _) => View::Shape(shape(&game, description, localiser)),
        (Answer::Table(_, found), &Question::Table { picture }) => {
            View::Table(table::corner(&game, &found, picture, localiser))
        }
        (Answer::Analysis(_, found), _) => {
            View::Analyze(formulas::analysis(&game, &found, localiser))
        }
        (Answer::Proofs(proofs), _) => View::Prove(formulas::claim(&proofs.0[0], localiser)),
        (Answer::Program(program), _) => View::Emit {
            source: program.source,
        },
        (Answer::Moves(moves), _) => View::Play(turn(&game, moves, localiser)?),
        _ => unreachable!("the page asks for nothing else"),
    })
}

fn open(request: &Request, budget: &Budget) -> Result<Game> {
    let game = &request.game;
    let mut settings = game.params.clone();
    // Ranges bound tables alone. A formula is looked for without them, so that a small table does not hide it.
    if matches!(request.question, Question::Table { .. } | Question::Emit(_)) {
        settings.extend_from_slice(&game.ranges);
    }
    let setup = Setup {
        settings,
        any: game.any.clone(),
        misere: game.misere,
        files: false,
        ..Setup::default()
    };
    Origin::Text(game.rules.clone()).open(&setup, budget)
}

fn library(localiser: Localiser, budget: &Budget) -> Result<Library> {
    let example = |entry: &Entry| {
        let game = Game::from_text(entry.name, &Setup::default(), budget)?;
        let summary = localiser.sentence(&entry.description);
        // A board keeps its name, which gives it its own solver and its pictures.
        let rules = if game.has_own_solver() {
            entry.name.to_owned()
        } else {
            let english = entry.description.english();
            game.rules_text()?.replacen(&english, &summary, 1)
        };
        Ok(Example {
            name: entry.name,
            summary,
            rules,
        })
    };
    let function = |builtin: &Builtin| protocol::Builtin {
        name: builtin.name(),
        usage: builtin.usage().to_owned(),
    };
    Ok(Library {
        examples: grundy::catalogue()
            .iter()
            .map(example)
            .collect::<Result<_>>()?,
        functions: Builtin::ALL.iter().map(function).collect(),
    })
}

/// Doubts about the rules come with their shape, and not again with every other answer.
fn shape(game: &Game, description: Description, localiser: Localiser) -> Shape {
    let warnings = Notice::about(game).into_iter();
    Shape {
        params: description.params,
        axes: description.axes,
        misere: description.misere,
        warnings: warnings.map(|notice| localiser.notice(notice)).collect(),
    }
}

fn turn(game: &Game, rated: RatedMoves, localiser: Localiser) -> Result<Turn> {
    let pictures = rated.position.iter().map(|part| game.picture(part));
    let moves = rated.moves.iter().map(|rated| Move {
        after: names(&rated.after),
        label: localiser.sentence(&rated.label),
        winning: rated.winning,
    });
    Ok(Turn {
        axes: game.axes(),
        parts: names(&rated.position),
        pictures: pictures.collect::<Result<_>>()?,
        outcome: rated.outcome,
        value: rated.value.map(|value| value.to_string()),
        conjectured: rated.basis == Basis::Conjectured,
        moves: moves.collect(),
        best: rated.best.unwrap_or(0),
    })
}

fn names(sum: &[Position]) -> Vec<String> {
    sum.iter().map(Position::to_string).collect()
}

impl Request {
    /// Reads a request as the page sends it.
    pub fn from_json(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|cause| {
            Error::input(grundy_base::msg!("this is not a request of the workbench"))
                .note(Message::verbatim(cause))
        })
    }
}
