//! `period` and `quotient`.

use std::path::PathBuf;

use grundy::Status;

use crate::args::GameArgs;
use crate::session::{Exit, Result, Session};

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
        let saved = match &self.certificate {
            Some(path) => game
                .period_certificate(&period, &session.budget)
                .and_then(|certificate| session.save_certificate(path, certificate.as_ref())),
            None => Ok(()),
        };
        session.conclude_saved(
            saved,
            &period,
            |style| grundy_render::text::period(&period, style),
            period.stopped.as_ref(),
        )?;
        Ok(if period.status == Status::Proved {
            Exit::Done
        } else {
            Exit::Unknown
        })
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
        let quotient = session
            .game(&self.game)?
            .quotient(self.max_order, &session.budget)?;
        session.conclude(
            &quotient,
            |style| grundy_render::text::quotient(&quotient, style),
            quotient.stopped.as_ref(),
        )
    }
}
