//! `graph`: the coloured graph below a position.

use std::io::Write;
use std::path::PathBuf;

use grundy::api::{Answer, Question};
use grundy_render::{draw, text};

use crate::args::GameArgs;
use crate::files::{format_of, save_with};
use crate::session::{Result, Session, ending};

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
        let named = self.output.as_deref().and_then(format_of);
        let format = if session.json {
            Format::Json
        } else {
            self.format.or(named).unwrap_or(Format::Mermaid)
        };
        session.json = format == Format::Json;
        let question = Question::Graph {
            depth: self.depth,
            strategy: self.strategy,
            max_nodes: None,
        };
        let answer = session.ask(&self.game, question)?;
        let Answer::Graph(graph) = &answer else {
            unreachable!("a graph was asked for");
        };
        let locale = session.style.locale;
        let notes = session.notes.clone();
        let text = match format {
            Format::Mermaid => Some(text::mermaid(graph, locale)),
            Format::Dot => Some(text::dot(graph, locale)),
            Format::Svg => Some(draw::graph_svg(graph, locale)?),
            Format::Json => None,
        };
        let write = |out: &mut dyn Write| match &text {
            Some(text) => out.write_all(text.as_bytes()),
            None => crate::json::write(out, graph, &notes),
        };
        match &self.output {
            Some(path) => save_with(path, write)?,
            None => write(session.out())?,
        }
        ending(&answer)
    }
}
