//! Every question that the command line, the page and Python ask, as data, and its answer.
//!
//! ```
//! use grundy::Budget;
//! use grundy::api::{Conclusion, Request, ask};
//!
//! let request: Request = serde_json::from_str(
//!     r#"{"game": {"text": "nim"}, "at": {"typed": "3 + 5"}, "question": {"ask": "solve", "max_moves": 1}}"#,
//! )?;
//! let answer = ask(&request, &Budget::default(), &mut |notice| eprintln!("{notice:?}"))?;
//! assert_eq!(answer.conclusion(), Conclusion::Answered);
//! assert_eq!(serde_json::to_value(&answer)?["value"], 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A request can name files to read, and a checkpoint to write. A front that serves strangers builds its own.

mod answer;
mod request;
pub mod word;

use std::sync::Arc;

use grundy_base::msg;

pub use answer::{
    Answer, AxisDescription, AxisKind, Conclusion, Description, Notice, ParamDescription, Proofs,
};
pub use request::{Cells, Claims, Document, Emit, Origin, Question, Request, Sum};

use crate::play::{Match, Opponent};
use crate::{
    Basis, Budget, CERTIFICATE_BYTES, Data, Error, Formulas, Game, GraphOptions, Position, Program,
    Result, TableOptions, Verdict,
};

/// The longest table of a user's own.
const DATA_BYTES: u64 = 256 << 20;

/// Hears each notice as soon as it is known, since the work after it may be long, or fail.
pub type Notify<'n> = &'n mut dyn FnMut(Notice);

/// Answers a request.
pub fn ask(request: &Request, budget: &Budget, notify: Notify) -> Result<Answer> {
    let Some(origin) = &request.game else {
        return ask_without_game(&request.question, budget, notify);
    };
    let game = Arc::new(origin.open(&request.setup, budget)?);
    for notice in Notice::about(&game) {
        notify(notice);
    }
    ask_about(&game, &request.at, &request.question, budget, notify)
}

/// Answers a question about a game that is open already. [`Notice::about`] has what was to be said on opening it.
pub fn ask_about(
    game: &Arc<Game>,
    at: &Sum,
    question: &Question,
    budget: &Budget,
    notify: Notify,
) -> Result<Answer> {
    if !question.takes_positions() {
        refuse_positions(game, at)?;
    }
    if question.needs_values_of_params()
        && let Some(notice) = game.example_notice()
    {
        notify(Notice::Remark(notice));
    }
    Ok(match *question {
        Question::Describe => Answer::Description(Description::of(game, budget)),
        Question::Rules => Answer::Rules {
            name: game.name().into(),
            rules: game.rules_text()?,
            axes: game.axes(),
        },
        Question::Analyze => Answer::Analysis(game.clone(), Box::new(game.analyze(budget)?)),
        Question::Check => Answer::Check(game.check(budget)?),
        Question::Table {
            outcomes,
            genus,
            canonical,
            cells,
        } => {
            let options = TableOptions {
                outcomes,
                genus,
                canonical,
                cells: cells.for_axes(game.axes().len()),
            };
            Answer::Table(game.clone(), game.table(&options, budget)?)
        }
        Question::Summary { outcomes } => {
            let options = TableOptions {
                outcomes,
                ..TableOptions::default()
            };
            Answer::Summary(game.summary(&options, budget)?)
        }
        Question::Count => Answer::Count(game.count(budget)?),
        Question::Solve { max_moves } => {
            let sum = read_sum(game, at, budget, notify)?;
            let solution = game.solve(&sum, max_moves, budget)?;
            Answer::Solution(sum, solution)
        }
        Question::Graph {
            depth,
            strategy,
            max_nodes,
        } => {
            let sum = if at.is_blank() {
                // Unless the settings give a position, the game chooses what to draw.
                read_sum(game, at, budget, notify).unwrap_or_default()
            } else {
                read_sum(game, at, budget, notify)?
            };
            let options = GraphOptions {
                depth,
                strategy,
                max_nodes: max_nodes.unwrap_or(GraphOptions::default().max_nodes),
            };
            Answer::Graph(game.graph(&sum, &options, budget)?)
        }
        Question::Find => Answer::Patterns(Box::new(game.find(budget)?)),
        Question::Prove(ref claims) => Answer::Proofs(Proofs(game.prove(&claims.given(), budget)?)),
        Question::Period {
            ref checkpoint,
            certify,
        } => {
            let period = game.period(checkpoint.as_deref(), budget)?;
            let certificate = if certify {
                game.period_certificate(&period, budget)
            } else {
                Ok(None)
            };
            Answer::Period(Box::new(period), certificate)
        }
        Question::Quotient { max_order } => Answer::Quotient(game.quotient(max_order, budget)?),
        Question::Emit(ref wanted) => Answer::Program(emit(game, wanted, budget, notify)?),
        Question::Play { first } => {
            let sum = sum_to_play(game, at, budget, notify)?;
            // A game that cannot be solved should fail before anyone has moved.
            if game.solve(&sum, 0, &budget.renewed())?.basis == Basis::Conjectured {
                notify(Notice::Remark(crate::play::rests_on_conjecture()));
            }
            Answer::Match(Match::new(Opponent::new(game.clone(), budget), sum, first)?)
        }
        Question::Moves => {
            let sum = sum_to_play(game, at, budget, notify)?;
            Answer::Moves(Opponent::new(game.clone(), budget).rate_moves(sum)?)
        }
        Question::Catalogue | Question::FindIn { .. } | Question::Verify { .. } => {
            ask_without_game(question, budget, notify)?
        }
    })
}

fn ask_without_game(question: &Question, budget: &Budget, notify: Notify) -> Result<Answer> {
    match question {
        Question::Catalogue => Ok(Answer::Catalogue(crate::catalogue())),
        Question::FindIn {
            data,
            layout,
            first,
        } => {
            let source = data.read(DATA_BYTES)?;
            let data = Data::read(&source, layout.unwrap_or_default(), *first)?;
            for notice in data.notices() {
                notify(Notice::Remark(notice.clone()));
            }
            Ok(Answer::Patterns(Box::new(crate::find_in(&data, budget))))
        }
        Question::Verify { certificate } => Ok(Answer::Verdict(verify(certificate, budget)?)),
        _ => Err(Error::input(msg!("which game?")).help(msg!(
            "give a file, a name from `grundy list`, a heap code such as 0.77, or `-e 'RULES'`"
        ))),
    }
}

fn refuse_positions(game: &Game, at: &Sum) -> Result<()> {
    let Some(&word) = at.words().first() else {
        return Ok(());
    };
    let error = Error::input(msg!(
        "this command takes no position, but `{word}` looks like one",
        word
    ));
    Err(match game.axes().first() {
        Some(axis) => error.help(msg!("a range is written `{axis}=0..100`", axis)),
        None => error,
    })
}

fn read_sum(game: &Game, at: &Sum, budget: &Budget, notify: Notify) -> Result<Vec<Position>> {
    if let Sum::States(states) = at {
        return states.iter().map(|word| game.state(word, budget)).collect();
    }
    let words = at.words();
    let sum = game.positions(&words, budget)?;
    for notice in game.notices_on(&words, budget) {
        notify(Notice::Remark(notice));
    }
    Ok(sum)
}

fn sum_to_play(game: &Game, at: &Sum, budget: &Budget, notify: Notify) -> Result<Vec<Position>> {
    if at.is_blank() {
        game.example_to_play(budget)
    } else {
        read_sum(game, at, budget, notify)
    }
}

fn verify(certificate: &Document, budget: &Budget) -> Result<Verdict> {
    let verdict = crate::verify(&certificate.read(CERTIFICATE_BYTES)?.text, budget);
    verdict.map_err(|error| match certificate {
        Document::File(path) => {
            error.note(msg!("in the certificate {name}", name = path.display()))
        }
        Document::Text(_) => error,
    })
}

fn emit(game: &Game, wanted: &Emit, budget: &Budget, notify: Notify) -> Result<Program> {
    let given = wanted.claims.given();
    let certificate;
    let formulas = match &wanted.certificate {
        None if given.is_empty() => Formulas::Search,
        None => Formulas::Given(&given),
        Some(document) if given.is_empty() => {
            certificate = document.read(CERTIFICATE_BYTES)?;
            Formulas::Certified(&certificate.text)
        }
        Some(_) => {
            return Err(Error::input(msg!(
                "give formulas or a certificate, not both"
            )));
        }
    };
    let program = game.emit(formulas, &wanted.options(), budget)?;
    for note in &program.notes {
        notify(Notice::Remark(note.clone()));
    }
    Ok(program)
}
