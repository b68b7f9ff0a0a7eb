//! `graph`.

use std::io::Write;
use std::path::PathBuf;

use grundy::{Grace, GraphOptions};

use crate::args::GameArgs;
use crate::session::{Result, Session, save_with, unless_stopped};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Mermaid,
    Dot,
    Svg,
    Json,
}

#[derive(clap::Args)]
pub struct Graph {
    #[command(flatten)]
    game: GameArgs,
    /// The format; by default that of the output file's name, else mermaid
    #[arg(long)]
    format: Option<Format>,
    /// Follow at most this many moves
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Keep just one winning move from each won position
    #[arg(long)]
    strategy: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Graph {
    pub fn run(&self, session: &mut Session) -> Result {
        let named = self
            .output
            .as_ref()
            .and_then(|path| clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok());
        let format = if session.json {
            Format::Json
        } else {
            self.format.or(named).unwrap_or(Format::Mermaid)
        };
        session.json = format == Format::Json;
        let (game, words) = session.game_and_words(&self.game)?;
        session.note_example(&game);
        let sum = if words.is_empty() {
            game.positions(&words, &session.budget).unwrap_or_default()
        } else {
            session.sum(&game, &words)?
        };
        let options = GraphOptions {
            depth: self.depth,
            strategy: self.strategy,
            ..GraphOptions::default()
        };
        let mut graph = game.graph(&sum, &options, &session.budget)?;
        graph.printing = Grace::new(&session.budget);
        let (locale, notes) = (session.style.locale, session.notes());
        let text = match format {
            Format::Mermaid => Some(grundy_render::text::mermaid(&graph, locale)),
            Format::Dot => Some(grundy_render::text::dot(&graph, locale)),
            Format::Svg => Some(grundy_render::draw::graph_svg(&graph, locale)?),
            Format::Json => None,
        };
        let write = |out: &mut dyn Write| match &text {
            Some(text) => out.write_all(text.as_bytes()),
            None => crate::json::write(out, &graph, &notes),
        };
        match &self.output {
            Some(path) => save_with(path, write)?,
            None => write(session.out())?,
        }
        unless_stopped(graph.limit())
    }
}
