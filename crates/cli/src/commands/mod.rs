//! One module for each group of commands.

pub mod emit;
pub mod formulas;
pub mod graph;
pub mod heaps;
pub mod play;
pub mod plot;
pub mod serve;
pub mod solve;
pub mod sweep;
pub mod table;

use crate::args::{Command, GameArgs};
use crate::session::{Exit, Result, Session};

pub fn run(command: &Command, session: &mut Session) -> Result {
    // At a prompt, Ctrl-C should end the program at once.
    if !matches!(command, Command::Play(_)) {
        session.stop_on_interrupt();
    }
    match command {
        Command::Analyze(args) => args.run(session),
        Command::Check(args) => solve::check(args, session),
        Command::Table(args) => args.run(session),
        Command::Solve(args) => args.run(session),
        Command::Graph(args) => args.run(session),
        Command::Plot(args) => args.run(session),
        Command::Play(args) => args.run(session),
        Command::Find(args) => args.run(session),
        Command::Prove(args) => args.run(session),
        Command::Verify { file } => formulas::verify(file, session),
        Command::Period(args) => args.run(session),
        Command::Emit(args) => args.run(session),
        Command::Count(args) => table::count(args, session),
        Command::Quotient(args) => args.run(session),
        Command::Sweep(args) => args.run(session),
        Command::Serve(args) => args.run(session),
        Command::List => {
            let entries = grundy::catalogue();
            session
                .report(&entries, |style| {
                    grundy_render::text::catalogue(&entries, style)
                })
                .map(|()| Exit::Done)
        }
        Command::Show(args) => show(args, session),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut crate::command(), "grundy", &mut script);
            session
                .print(&String::from_utf8_lossy(&script))
                .map(|()| Exit::Done)
        }
        Command::Man => Ok(clap_mangen::Man::new(crate::command())
            .render(session.out())
            .map(|()| Exit::Done)?),
    }
}

fn show(args: &GameArgs, session: &mut Session) -> Result {
    let game = session.game(args)?;
    let rules = game.rules_text()?;
    let object = serde_json::json!({ "name": game.name(), "rules": rules, "axes": game.axes() });
    session
        .report(&object, |_| {
            grundy_render::text::printable_code(rules.trim_end()) + "\n"
        })
        .map(|()| Exit::Done)
}
