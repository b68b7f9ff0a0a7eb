//! `solve`, `period`, `quotient`, `analyze`, `find` and `prove`, which print their answers in words or as JSON.

use std::path::{Path, PathBuf};

use grundy::Layout;
use grundy::api::word::Word;
use grundy::api::{Answer, Document, Question};
use grundy::emit::Language;
use grundy_base::msg;
use grundy_render::draw::{Report, ReportOptions};

use crate::args::{Claims, GameArgs, word};
use crate::files::{save, unknown_format};
use crate::session::{Result, Session};

#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    /// Skip the winning moves
    #[arg(long)]
    no_moves: bool,
    /// List at most this many winning moves
    #[arg(long, value_name = "N", default_value_t = grundy::MAX_MOVES)]
    max_moves: usize,
}

impl Solve {
    pub fn run(&self, session: &mut Session) -> Result {
        let max_moves = if self.no_moves { 0 } else { self.max_moves };
        session.answer(&self.game, Question::Solve { max_moves })
    }
}

#[derive(clap::Args)]
pub struct Period {
    #[command(flatten)]
    game: GameArgs,
    /// Save the values to this file as the run goes, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Save the proof, for `grundy verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

impl Period {
    pub fn run(&self, session: &mut Session) -> Result {
        let question = Question::Period {
            checkpoint: self.checkpoint.clone(),
            certify: self.certificate.is_some(),
        };
        session.answer_and_certify(&self.game, question, self.certificate.as_deref())
    }
}

#[derive(clap::Args)]
pub struct Quotient {
    #[command(flatten)]
    game: GameArgs,
    /// Give up at this many elements, since many quotients are infinite
    #[arg(long, value_name = "N", default_value_t = grundy::MAX_ORDER)]
    max_order: usize,
}

impl Quotient {
    pub fn run(&self, session: &mut Session) -> Result {
        let max_order = self.max_order;
        session.answer(&self.game, Question::Quotient { max_order })
    }
}

#[derive(clap::Args)]
pub struct Analyze {
    #[command(flatten)]
    game: GameArgs,
    /// Also write a report, whose name ends in .md or .html
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The language of the program
    #[arg(long, requires = "output", default_value = Language::default().word(), value_parser = word::<Language>())]
    lang: Language,
}

fn report_format(path: &Path) -> grundy::Result<fn(&Report) -> String> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("md" | "markdown") => Ok(Report::markdown),
        Some("html" | "htm") => Ok(Report::html),
        _ => Err(unknown_format(path).help(msg!("end it in .md or .html"))),
    }
}

impl Analyze {
    pub fn run(&self, session: &mut Session) -> Result {
        let Some(path) = &self.output else {
            return session.answer(&self.game, Question::Analyze);
        };
        let format = report_format(path)?;
        let mut answer = session.ask(&self.game, Question::Analyze)?;
        let Answer::Analysis(game, analysis) = &answer else {
            unreachable!("an analysis was asked for");
        };
        let options = ReportOptions {
            locale: session.style.locale,
            language: self.lang,
        };
        let report = Report::new(game, analysis, &options, &session.budget);
        let saved = report.and_then(|report| save(path, format(&report).as_bytes()));
        // Each output of the table has its own time, since the table is as large as the ranges that were set.
        answer.limit_printing(&session.budget);
        session.conclude(&answer, saved)
    }
}

#[derive(clap::Args)]
pub struct Find {
    #[command(flatten)]
    game: GameArgs,
    /// Look in a table of your own: numbers, CSV or a b-file; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "rules", "any"])]
    data: Option<PathBuf>,
    /// How that table is laid out
    #[arg(long, requires = "data", value_parser = word::<Layout>())]
    layout: Option<Layout>,
    /// The first position of a table that gives none
    #[arg(long, requires = "data", value_name = "N")]
    first: Option<u64>,
}

impl Find {
    pub fn run(&self, session: &mut Session) -> Result {
        let path = match &self.data {
            None => return session.answer(&self.game, Question::Find),
            Some(path) if path == Path::new("-") => "/dev/stdin".into(),
            Some(path) => path.clone(),
        };
        session.answer_without_game(Question::FindIn {
            data: Document::File(path),
            layout: self.layout,
            first: self.first.unwrap_or(0),
        })
    }
}

#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    claims: Claims,
    /// Save the proof, for `grundy verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

impl Prove {
    pub fn run(&self, session: &mut Session) -> Result {
        let question = Question::Prove((&self.claims).into());
        session.answer_and_certify(&self.game, question, self.certificate.as_deref())
    }
}
