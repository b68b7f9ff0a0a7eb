//! The grammar of the command line. Each comment on a command or an option is its help.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use grundy::Engine;
use grundy_base::msg;

use crate::commands::{emit, formulas, graph, heaps, play, plot, serve, solve, sweep, table};
use crate::language::Expected;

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
    Analyze(formulas::Analyze),
    /// Is this a finite impartial game?
    Check(GameArgs),
    /// Tabulate values and outcomes
    Table(table::Table),
    /// Who wins a position or a sum, and by which moves
    Solve(solve::Solve),
    /// Draw the coloured graph below a position
    Graph(graph::Graph),
    /// Plot values: a scatter plot for one axis, a heat map for two
    Plot(plot::Plot),
    /// Guess formulas, without proving them
    Find(formulas::Find),
    /// Prove or refute a formula for all positions
    Prove(formulas::Prove),
    /// Check a certificate
    Verify {
        /// The certificate
        file: PathBuf,
    },
    /// Compute a game of one heap until its period is proved
    Period(heaps::Period),
    /// Write a program that solves the game
    Emit(emit::Emit),
    /// Count the losing positions in ranges
    Count(GameArgs),
    /// Compute the misère quotient
    Quotient(heaps::Quotient),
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

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// A player who cannot move wins
    #[arg(long, global = true)]
    pub misere: bool,
    /// Use this many threads; by default, all cores
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Stop after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// Use at most this much memory, such as 512M or 4G
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// The language of the output; by default, that of the environment
    #[arg(long, global = true, value_parser = ["en", "zh"])]
    pub locale: Option<String>,
    /// Use this engine alone
    #[arg(long, global = true, value_name = "NAME", value_parser = choice(Engine::ALL.map(|engine| (engine.to_string(), engine))))]
    pub engine: Option<Engine>,
    /// Say which engine is used, and why
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct GameArgs {
    /// The game (a file, a catalogue name or a heap code), then settings such as m=3 or n=0..100, then positions
    #[arg(value_name = "GAME", allow_negative_numbers = true)]
    pub words: Vec<String>,
    /// Take the rules from the command line
    #[arg(short = 'e', long = "rules", value_name = "RULES")]
    pub rules: Option<String>,
    /// Ask for an answer that holds for every value of this param
    #[arg(long, value_name = "NAME")]
    pub any: Vec<String>,
    /// The first row of a data file is a header
    #[arg(long)]
    pub header: bool,
    /// The first row of a data file is data
    #[arg(long, conflicts_with = "header")]
    pub no_header: bool,
}

/// Reads one of some named values.
pub fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(impl Into<String>, T); N],
) -> impl TypedValueParser<Value = T> {
    let choices = choices.map(|(name, value)| (name.into(), value));
    let names = PossibleValuesParser::new(choices.iter().map(|(name, _)| name.clone()));
    names.try_map(move |given: String| {
        choices
            .iter()
            .find(|(name, _)| *name == given)
            .map(|&(_, value)| value)
            .ok_or("unknown value")
    })
}

fn seconds(text: &str) -> Result<Duration, Expected> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or(Expected(msg!(
        "expected a number of seconds, such as 10 or 0.5"
    )))
}

fn size(text: &str) -> Result<u64, Expected> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let power = text
        .chars()
        .last()
        .and_then(|unit| "KMGT".find(unit))
        .map_or(0, |place| place + 1);
    let amount = text[..text.len() - usize::from(power > 0)]
        .trim()
        .parse()
        .ok()
        .filter(|amount: &f64| *amount > 0.0);
    amount
        .map(|amount| (amount * 1024f64.powi(power as i32)) as u64)
        .ok_or(Expected(msg!("expected a size, such as 512M or 4G")))
}
