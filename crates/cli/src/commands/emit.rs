//! `emit`.

use std::path::PathBuf;

use grundy::Formulas;
use grundy::emit::{Input, Language, Options, Print};

use super::formulas::{Claims, read_certificate};
use crate::args::{GameArgs, choice};
use crate::session::{Exit, Result, Session, save};

pub const LANGUAGES: [(&str, Language); 3] = [
    ("cpp", Language::Cpp),
    ("python", Language::Python),
    ("rust", Language::Rust),
];

#[derive(clap::Args)]
pub struct Emit {
    #[command(flatten)]
    game: GameArgs,
    /// The language of the program
    #[arg(long, default_value = "cpp", value_parser = choice(LANGUAGES))]
    lang: Language,
    /// What it prints for each case
    #[arg(long, default_value = "winner", value_parser = choice([("winner", Print::Winner), ("value", Print::Value), ("move", Print::Move)]))]
    print: Print,
    /// A case is a count and that many positions, played as a sum
    #[arg(long)]
    sum: bool,
    /// How the cases come: after their count, just one, up to the end of the input, or up to a case of zeros
    #[arg(long, default_value = "count", value_parser = choice([("count", Input::Count), ("single", Input::Single), ("eof", Input::Eof), ("zero", Input::Zero)]))]
    input: Input,
    /// The order in which a case gives the --any params and the axes
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    order: Vec<String>,
    /// What it prints when the player to move wins
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "First",
        allow_hyphen_values = true
    )]
    first_wins: String,
    /// What it prints when the player to move loses
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "Second",
        allow_hyphen_values = true
    )]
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
        let game = session.game(&self.game)?;
        let (given, certificate) = (
            self.claims.given(),
            self.certificate
                .as_deref()
                .map(read_certificate)
                .transpose()?,
        );
        let formulas = match &certificate {
            Some(certificate) => Formulas::Certified(certificate),
            None if given.is_empty() => Formulas::Search,
            None => Formulas::Given(&given),
        };
        let options = Options {
            language: self.lang,
            print: self.print,
            sum: self.sum,
            input: self.input,
            first_wins: self.first_wins.clone(),
            second_wins: self.second_wins.clone(),
            order: self.order.clone(),
            read: self.read.clone(),
            locale: session.style.locale,
            ..Options::default()
        };
        let program = game.emit(formulas, &options, &session.budget)?;
        program.notes.iter().for_each(|note| session.note(note));
        if let Some(path) = &self.output {
            save(path, program.source.as_bytes())?;
        }
        let object = serde_json::json!({ "source": program.source, "basis": program.basis });
        session.report(&object, |_| {
            if self.output.is_some() {
                String::new()
            } else {
                program.source
            }
        })?;
        Ok(Exit::Done)
    }
}
