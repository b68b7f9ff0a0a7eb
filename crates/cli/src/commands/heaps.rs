//! `period` and `quotient`.

use std::path::PathBuf;

use grundy::Status;
use grundy_base::msg;

use crate::args::GameArgs;
use crate::session::{Exit, Result, Session, unless_stopped};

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
        let game = session.game(&self.game)?;
        let period = game.period(self.checkpoint.as_deref(), &session.budget)?;
        session.engine(&period.engine);
        session.report(&period, |style| grundy_show::period(&period, style))?;
        if let Some(path) = &self.certificate {
            match game.period_certificate(&period, &session.budget)? {
                Some(certificate) => session.save(path, certificate.to_json().as_bytes())?,
                None => session.note(&msg!("Nothing was proved, so no certificate is written.")),
            }
        }
        unless_stopped(period.stopped).map(|done| if period.status == Status::Proved { done } else { Exit::Unknown })
    }
}

#[derive(clap::Args)]
pub struct Quotient {
    #[command(flatten)]
    game: GameArgs,
    /// Give up at this many elements, since many quotients are infinite
    #[arg(long, value_name = "N", default_value_t = 4096)]
    max_order: usize,
}

impl Quotient {
    pub fn run(&self, session: &mut Session) -> Result {
        let quotient = session.game(&self.game)?.quotient(self.max_order, &session.budget)?;
        session.report(&quotient, |style| grundy_show::quotient(&quotient, style))?;
        unless_stopped(quotient.stopped)
    }
}
