//! The commands. Each comment on a command or an option is its help.

mod answers;
mod emit;
mod graph;
mod play;
mod plot;
mod serve;
mod sweep;
mod table;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use grundy::api::{Conclusion, Document, Question};

use crate::args::{GameArgs, Global};
use crate::session::{Result, Session};

/// A workbench for impartial games: tables, patterns, proofs and programs from a game's rules
#[derive(Parser)]
#[command(name = "grundy", bin_name = "grundy", version, max_term_width = 110)]
#[command(after_help = "Try: grundy analyze -e 'state n  move n - k for k in [1, 3, 4]'")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the whole method: check, table, pattern, proof, strategy
    Analyze(answers::Analyze),
    /// Is this a finite impartial game?
    Check(GameArgs),
    /// Tabulate values and outcomes
    Table(table::Table),
    /// Who wins a position or a sum, and by which moves
    Solve(answers::Solve),
    /// Draw the coloured graph below a position
    Graph(graph::Graph),
    /// Plot values: a scatter plot for one axis, a heat map for two
    Plot(plot::Plot),
    /// Guess formulas, without proving them
    Find(answers::Find),
    /// Prove or refute a formula for all positions
    Prove(answers::Prove),
    /// Check a certificate
    Verify {
        /// The certificate
        file: PathBuf,
    },
    /// Compute a game of one heap until its period is proved
    Period(answers::Period),
    /// Write a program that solves the game
    Emit(emit::Emit),
    /// Count the losing positions in ranges
    Count(GameArgs),
    /// Compute the misère quotient
    Quotient(answers::Quotient),
    /// Play against the computer
    Play(play::Play),
    /// Run one analysis over a family of games
    Sweep(sweep::Sweep),
    /// Serve the workbench to a browser
    Serve(serve::Serve),
    /// List the catalogue
    List,
    /// Print the rules of a catalogue game or a heap code
    Show(GameArgs),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

impl Command {
    pub fn run(&self, session: &mut Session) -> Result {
        // At a prompt, Ctrl-C should end the program at once.
        if !matches!(self, Self::Play(_)) {
            session.stop_on_interrupt();
        }
        match self {
            Self::Analyze(args) => args.run(session),
            Self::Check(game) => session.answer(game, Question::Check),
            Self::Table(args) => args.run(session),
            Self::Solve(args) => args.run(session),
            Self::Graph(args) => args.run(session),
            Self::Plot(args) => args.run(session),
            Self::Find(args) => args.run(session),
            Self::Prove(args) => args.run(session),
            Self::Verify { file } => session.answer_without_game(Question::Verify {
                certificate: Document::File(file.clone()),
            }),
            Self::Period(args) => args.run(session),
            Self::Emit(args) => args.run(session),
            Self::Count(game) => session.answer(game, Question::Count),
            Self::Quotient(args) => args.run(session),
            Self::Play(args) => args.run(session),
            Self::Sweep(args) => args.run(session),
            Self::Serve(args) => args.run(session),
            Self::List => session.answer_without_game(Question::Catalogue),
            Self::Show(game) => session.answer(game, Question::Rules),
            Self::Completions { shell } => {
                // The generator panics if it cannot write, as to a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "grundy", &mut script);
                session.out().write_all(&script)?;
                Ok(Conclusion::Answered)
            }
            Self::Man => {
                clap_mangen::Man::new(Cli::command()).render(session.out())?;
                Ok(Conclusion::Answered)
            }
        }
    }
}
