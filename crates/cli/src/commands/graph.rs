//! `graph`.

use std::path::PathBuf;

use grundy::GraphOptions;

use crate::args::GameArgs;
use crate::session::{Exit, Result, Session};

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
        let named =
            self.output.as_ref().and_then(|path| clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok());
        let format = if session.json { Format::Json } else { self.format.or(named).unwrap_or(Format::Mermaid) };
        session.json = format == Format::Json;
        let (game, words) = session.game_and_words(&self.game)?;
        let sum = game
            .positions(&words, &session.budget)
            .or_else(|error| if words.is_empty() { Ok(Vec::new()) } else { Err(error) })?;
        let options = GraphOptions { depth: self.depth, strategy: self.strategy, ..GraphOptions::default() };
        let graph = game.graph(&sum, &options, &session.budget)?;
        let text = match format {
            Format::Mermaid => grundy_show::mermaid(&graph, session.style.locale),
            Format::Dot => grundy_show::dot(&graph, session.style.locale),
            Format::Svg => grundy_draw::graph_svg(&graph, session.style.locale)?,
            Format::Json => serde_json::to_string(&graph).map_err(std::io::Error::from)? + "\n",
        };
        match &self.output {
            Some(path) => session.save(path, text.as_bytes())?,
            None => session.print(&text)?,
        }
        Ok(Exit::Done)
    }
}
