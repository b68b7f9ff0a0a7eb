//! `analyze`, `find`, `prove` and `verify`.

use std::path::{Path, PathBuf};

use grundy::{About, Analysis, Data, Error, ErrorKind, Grace, Layout, Proof, Source, Status};
use grundy_base::msg;
use grundy_render::draw::{Report, ReportOptions};
use serde::Serialize;

use crate::args::{GameArgs, choice};
use crate::session::{Exit, Result, Session, save, unless_stopped};

const DATA_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Analyze {
    #[command(flatten)]
    game: GameArgs,
    /// Also write a report, whose name ends in .md or .html
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The language of the program
    #[arg(long, requires = "output", default_value = "cpp", value_parser = choice(super::emit::LANGUAGES))]
    lang: grundy::emit::Language,
}

fn report_format(path: &Path) -> Result<fn(&Report) -> String> {
    match path
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("md" | "markdown") => Ok(Report::markdown),
        Some("html" | "htm") => Ok(Report::html),
        _ => Err(Error::input(msg!(
            "the name {name} does not tell the format",
            name = path.display()
        ))
        .help(msg!("end it in .md or .html"))
        .into()),
    }
}

impl Analyze {
    pub fn run(&self, session: &mut Session) -> Result {
        let format = self.output.as_deref().map(report_format).transpose()?;
        let game = session.game(&self.game)?;
        let mut analysis = game.analyze(&session.budget)?;
        analysis
            .table
            .iter()
            .for_each(|table| session.engine(&table.engine));
        let mut saved = Ok(());
        if let (Some(path), Some(format)) = (&self.output, format) {
            limit_printing(&mut analysis, session);
            let options = ReportOptions {
                locale: session.style.locale,
                language: self.lang,
            };
            let report = Report::new(&game, &analysis, &options, &session.budget);
            saved = report.and_then(|report| save(path, format(&report).as_bytes()));
        }
        limit_printing(&mut analysis, session);
        let interrupted = analysis
            .stopped
            .as_ref()
            .filter(|error| error.kind() == ErrorKind::Interrupted);
        session.conclude_saved(
            saved,
            &analysis,
            |style| grundy_render::text::analysis(&game, &analysis, style),
            interrupted,
        )?;
        unless_stopped(
            analysis
                .table
                .as_ref()
                .and_then(|table| table.printing.cut()),
        )
    }
}

/// Gives one output of the table its own time, since the table is as large as the ranges that were set.
fn limit_printing(analysis: &mut Analysis, session: &Session) {
    if let Some(table) = &mut analysis.table {
        table.printing = Grace::new(&session.budget);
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
    #[arg(long, requires = "data", value_parser = choice([
        ("sequence", Layout::Sequence),
        ("columns", Layout::Columns),
        ("grid", Layout::Grid),
        ("losing", Layout::Losing),
    ]))]
    layout: Option<Layout>,
    /// The first position of a table that gives none
    #[arg(long, requires = "data", value_name = "N")]
    first: Option<u64>,
}

impl Find {
    pub fn run(&self, session: &mut Session) -> Result {
        let patterns = match &self.data {
            Some(path) => {
                let source = Source::read(
                    if path == Path::new("-") {
                        Path::new("/dev/stdin")
                    } else {
                        path
                    },
                    DATA_BYTES,
                )?;
                let data = Data::read(
                    &source,
                    self.layout.unwrap_or_default(),
                    self.first.unwrap_or(0),
                )?;
                data.notices()
                    .iter()
                    .for_each(|notice| session.note(notice));
                grundy::find_in(&data, &session.budget)
            }
            None => session.game(&self.game)?.find(&session.budget)?,
        };
        let text = |style| grundy_render::text::patterns(&patterns, style);
        if patterns.p.is_some() || patterns.sg.is_some() {
            session.conclude(&patterns, text, None)
        } else {
            session
                .conclude(&patterns, text, patterns.stopped.as_ref())
                .map(|_| Exit::Unknown)
        }
    }
}

/// Formulas of the user's own.
#[derive(clap::Args)]
pub struct Claims {
    /// A condition that holds exactly where the player to move loses
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    p: Option<String>,
    /// A formula for the value
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    sg: Option<String>,
}

impl Claims {
    pub fn given(&self) -> Vec<(About, &str)> {
        [(About::Sg, &self.sg), (About::P, &self.p)]
            .into_iter()
            .filter_map(|(about, text)| Some((about, text.as_deref()?)))
            .collect()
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

/// The claim that fared worst, then all of them.
#[derive(Serialize)]
struct Proofs<'a> {
    #[serde(flatten)]
    worst: Option<&'a Proof>,
    claims: &'a [Proof],
}

impl Prove {
    pub fn run(&self, session: &mut Session) -> Result {
        let proofs = session
            .game(&self.game)?
            .prove(&self.claims.given(), &session.budget)?;
        let worst = [Status::Refuted, Status::Unknown, Status::Proved]
            .iter()
            .find_map(|status| proofs.iter().find(|proof| proof.status == *status));
        let (exit, stopped) = match worst {
            Some(Proof {
                status: Status::Proved,
                ..
            }) => (Exit::Done, None),
            Some(Proof {
                status: Status::Refuted,
                ..
            }) => (Exit::No, None),
            _ => (
                Exit::Unknown,
                worst.and_then(|proof| proof.stopped.as_ref()),
            ),
        };
        let saved = match &self.certificate {
            Some(path) => session.save_certificate(
                path,
                proofs.iter().find_map(|proof| proof.certificate.as_ref()),
            ),
            None => Ok(()),
        };
        let text = |style| {
            proofs
                .iter()
                .map(|proof| grundy_render::text::proof(proof, style))
                .collect()
        };
        session
            .conclude_saved(
                saved,
                &Proofs {
                    worst,
                    claims: &proofs,
                },
                text,
                stopped,
            )
            .map(|_| exit)
    }
}

pub fn read_certificate(path: &Path) -> Result<String> {
    Ok(Source::read(path, grundy::CERTIFICATE_BYTES)?.text.clone())
}

pub fn verify(path: &Path, session: &mut Session) -> Result {
    let in_file =
        |error: Error| error.note(msg!("in the certificate {name}", name = path.display()));
    let verdict = grundy::verify(&read_certificate(path)?, &session.budget).map_err(in_file)?;
    session.report(&verdict, |style| {
        grundy_render::text::verdict(&verdict, style)
    })?;
    Ok(if verdict.valid { Exit::Done } else { Exit::No })
}
