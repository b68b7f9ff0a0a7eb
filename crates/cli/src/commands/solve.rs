//! `solve` and `check`.

use crate::args::GameArgs;
use crate::session::{Exit, Result, Session, unless_stopped};

#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    game: GameArgs,
    /// Skip the winning moves
    #[arg(long)]
    no_moves: bool,
    /// List at most this many winning moves
    #[arg(long, value_name = "N", default_value_t = 100)]
    max_moves: usize,
}

impl Solve {
    pub fn run(&self, session: &mut Session) -> Result {
        let (game, sum) = session.game_and_sum(&self.game)?;
        let solution = game.solve(&sum, if self.no_moves { 0 } else { self.max_moves }, &session.budget)?;
        session.engine(&solution.engine);
        session.report(&solution, |style| grundy_show::solution(&sum, &solution, style))?;
        unless_stopped(solution.stopped)
    }
}

pub fn check(args: &GameArgs, session: &mut Session) -> Result {
    let check = session.game(args)?.check(&session.budget)?;
    session.report(&check, |style| grundy_show::check(&check, style))?;
    match check.finite {
        Some(finite) => Ok(if finite { Exit::Done } else { Exit::No }),
        None => unless_stopped(check.error).map(|_| Exit::Unknown),
    }
}
