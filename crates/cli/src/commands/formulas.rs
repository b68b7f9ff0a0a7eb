//! `analyze`, `find`, `prove` and `verify`.

use std::path::{Path, PathBuf};

use grundy::{About, Data, Error, ErrorKind, Layout, Proof, Source, Status};
use grundy_base::msg;
use grundy_draw::{Report, ReportOptions};
use serde::Serialize;

use crate::args::{GameArgs, choice};
use crate::session::{Exit, Result, Session, unless_stopped};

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
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("md" | "markdown") => Ok(Report::markdown),
        Some("html" | "htm") => Ok(Report::html),
        _ => Err(Error::input(msg!("the name {name} does not tell the format", name = path.display()))
            .help(msg!("end it in .md or .html"))
            .into()),
    }
}

impl Analyze {
    pub fn run(&self, session: &mut Session) -> Result {
        let format = self.output.as_deref().map(report_format).transpose()?;
        let game = session.game(&self.game)?;
        let analysis = game.analyze(&session.budget)?;
        analysis.table.iter().for_each(|table| session.engine(&table.engine));
        // A closed pipe must not cost the report, nor a failure to write it the analysis.
        let saved = self.output.as_ref().zip(format).map_or(Ok(()), |(path, format)| {
            let options = ReportOptions { locale: session.style.locale, language: self.lang };
            session.save(path, format(&Report::new(&game, &analysis, &options, &session.budget)?).as_bytes())
        });
        session.report(&analysis, |style| grundy_show::analysis(&game, &analysis, style))?;
        saved?;
        unless_stopped(analysis.stopped.filter(|error| error.kind() == ErrorKind::Interrupted))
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
                let source =
                    Source::read(if path == Path::new("-") { Path::new("/dev/stdin") } else { path }, DATA_BYTES)?;
                let data = Data::read(&source, self.layout.unwrap_or_default(), self.first.unwrap_or(0))?;
                data.notices().iter().for_each(|notice| session.note(notice));
                grundy::find_in(&data, &session.budget)
            }
            None => session.game(&self.game)?.find(&session.budget)?,
        };
        session.report(&patterns, |style| grundy_show::patterns(&patterns, style))?;
        if patterns.p.is_some() || patterns.sg.is_some() {
            Ok(Exit::Done)
        } else {
            unless_stopped(patterns.stopped).map(|_| Exit::Unknown)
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
        let proofs = session.game(&self.game)?.prove(&self.claims.given(), &session.budget)?;
        let worst = [Status::Refuted, Status::Unknown, Status::Proved]
            .iter()
            .find_map(|status| proofs.iter().find(|proof| proof.status == *status));
        session.report(&Proofs { worst, claims: &proofs }, |style| {
            proofs.iter().map(|proof| grundy_show::proof(proof, style)).collect()
        })?;
        if let Some(path) = &self.certificate {
            match proofs.iter().find_map(|proof| proof.certificate.as_ref()) {
                Some(certificate) => session.save(path, certificate.to_json().as_bytes())?,
                None => session.note(&msg!("Nothing was proved, so no certificate is written.")),
            }
        }
        match worst {
            Some(Proof { status: Status::Proved, .. }) => Ok(Exit::Done),
            Some(Proof { status: Status::Refuted, .. }) => Ok(Exit::No),
            _ => unless_stopped(worst.and_then(|proof| proof.stopped.clone())).map(|_| Exit::Unknown),
        }
    }
}

pub fn read_certificate(path: &Path) -> Result<String> {
    Ok(Source::read(path, grundy::CERTIFICATE_BYTES)?.text.clone())
}

pub fn verify(path: &Path, session: &mut Session) -> Result {
    let in_file = |error: Error| error.note(msg!("in the certificate {name}", name = path.display()));
    let verdict = grundy::verify(&read_certificate(path)?, &session.budget).map_err(in_file)?;
    session.report(&verdict, |style| grundy_show::verdict(&verdict, style))?;
    Ok(if verdict.valid { Exit::Done } else { Exit::No })
}
