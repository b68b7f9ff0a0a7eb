//! `solve` and `check`.

use crate::args::GameArgs;
use crate::session::{Exit, Result, Session};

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
        let (game, words) = session.game_and_words(&self.game)?;
        session.note_example(&game);
        let sum = session.sum(&game, &words)?;
        let solution = game.solve(
            &sum,
            if self.no_moves { 0 } else { self.max_moves },
            &session.budget,
        )?;
        session.engine(&solution.engine);
        session.conclude(
            &solution,
            |style| grundy_render::text::solution(&sum, &solution, style),
            solution.stopped.as_ref(),
        )
    }
}

pub fn check(args: &GameArgs, session: &mut Session) -> Result {
    let check = session.game(args)?.check(&session.budget)?;
    let (exit, stopped) = match check.finite {
        Some(true) => (Exit::Done, None),
        Some(false) => (Exit::No, None),
        None => (Exit::Unknown, check.error.as_ref()),
    };
    session
        .conclude(
            &check,
            |style| grundy_render::text::check(&check, style),
            stopped,
        )
        .map(|_| exit)
}
