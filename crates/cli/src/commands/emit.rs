//! `emit`: a program that solves the game.

use std::path::PathBuf;

use grundy::api::word::Word;
use grundy::api::{self, Answer, Conclusion, Document, Question};
use grundy::emit::{Input, Language, Print};

use crate::args::{Claims, GameArgs, word};
use crate::files::save;
use crate::session::{Result, Session};

#[derive(clap::Args)]
pub struct Emit {
    #[command(flatten)]
    game: GameArgs,
    /// The language of the program
    #[arg(long, default_value = Language::default().word(), value_parser = word::<Language>())]
    lang: Language,
    /// What it prints for each case
    #[arg(long, default_value = Print::default().word(), value_parser = word::<Print>())]
    print: Print,
    /// A case is a count and that many positions, played as a sum
    #[arg(long)]
    sum: bool,
    /// How the cases come: after their count, just one, up to the end of the input, or up to a case of zeros
    #[arg(long, default_value = Input::default().word(), value_parser = word::<Input>())]
    input: Input,
    /// The order in which a case gives the --any params and the axes
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    order: Vec<String>,
    /// What it prints when the player to move wins
    #[arg(long, value_name = "TEXT", default_value = api::Emit::default().first_wins, allow_hyphen_values = true)]
    first_wins: String,
    /// What it prints when the player to move loses
    #[arg(long, value_name = "TEXT", default_value = api::Emit::default().second_wins, allow_hyphen_values = true)]
    second_wins: String,
    /// Make it read this param once, before the cases
    #[arg(long, value_name = "NAME")]
    read: Vec<String>,
    #[command(flatten)]
    claims: Claims,
    /// Take the formula from this certificate
    #[arg(long, value_name = "FILE", conflicts_with_all = ["p", "sg"])]
    certificate: Option<PathBuf>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Emit {
    pub fn run(&self, session: &mut Session) -> Result {
        let question = Question::Emit(api::Emit {
            language: self.lang,
            print: self.print,
            sum: self.sum,
            input: self.input,
            first_wins: self.first_wins.clone(),
            second_wins: self.second_wins.clone(),
            order: self.order.clone(),
            read: self.read.clone(),
            locale: session.style.locale,
            claims: (&self.claims).into(),
            certificate: self.certificate.clone().map(Document::File),
        });
        let Some(path) = &self.output else {
            return session.answer(&self.game, question);
        };
        let answer = session.ask(&self.game, question)?;
        let Answer::Program(program) = &answer else {
            unreachable!("a program was asked for");
        };
        save(path, program.source.as_bytes())?;
        if session.json {
            session.print_json(&answer)?;
        }
        Ok(Conclusion::Answered)
    }
}
