//! Graph files and lists, as people save them. What is guessed is said in a notice, and what is unclear is an error.

mod builder;
mod cursor;
mod dot;
mod edge_list;
mod json;
mod list;
mod mermaid;
mod names;
mod rows;

use std::sync::Arc;

use grundy_base::{Budget, Error, Message, Reservation, Result, Source, Span, msg};
use rustc_hash::FxHashMap;

use crate::{Graph, Vertex};
use builder::Builder;
pub use list::{List, read_integers, read_rows};
use names::Names;

/// How to read the first row of an edge list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// Tell from the rest of the file, and say so in a notice.
    #[default]
    Detect,
    /// It is a header: the counts `n m`, or the names of the columns.
    Present,
    /// It is data.
    Absent,
}

/// A graph that was read from Mermaid, DOT, JSON, CSV or a contest's edge list.
///
/// If every name is a whole number, the vertices are in ascending order; otherwise, in order of appearance.
#[derive(Debug)]
pub struct GraphFile {
    graph: Graph,
    names: Names,
    /// What Mermaid and DOT show in place of a name.
    captions: FxHashMap<Vertex, String>,
    edges: Vec<[Vertex; 2]>,
    /// Beside each option in `graph`, the number of its label. None if no edge has one.
    label_numbers: Option<Graph>,
    labels: Names,
    notices: Vec<Message>,
    _reservation: Reservation,
}

impl GraphFile {
    /// Reads a graph. The format is told from the text, not from the file's name.
    pub fn read(source: &Arc<Source>, header: Header, budget: &Budget) -> Result<Self> {
        let mut builder = Builder::new(source, budget)?;
        match Format::of(source) {
            Format::Mermaid(text) => mermaid::read(&mut builder, text)?,
            Format::Dot(text) => dot::read(&mut builder, text)?,
            Format::Json => json::read(&mut builder)?,
            Format::Rows => edge_list::read(&mut builder, header)?,
        }
        builder.finish()
    }

    /// A graph that a program lists. Vertex v is called `names[v]`, with primes if an earlier one has that name.
    ///
    /// # Panics
    ///
    /// If an edge has an end that is no vertex.
    pub fn listed(names: &[String], edges: Vec<[Vertex; 2]>, budget: &Budget) -> Result<Self> {
        assert!(
            edges
                .iter()
                .flatten()
                .all(|&end| (end as usize) < names.len()),
            "an edge must join two vertices"
        );
        let source = Source::new("", "");
        let mut builder = Builder::new(&source, budget)?;
        builder.edges = edges;
        for (vertex, name) in (0..).zip(names) {
            let mut name = std::borrow::Cow::from(name);
            while builder.names.number(&name) != vertex {
                name.to_mut().push('\'');
            }
        }
        builder.reserve(0)?;
        Ok(builder.build())
    }

    /// The moves. An edge without a direction is a move each way.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The edges as they were written, each once.
    pub fn edges(&self) -> &[[Vertex; 2]] {
        &self.edges
    }

    /// What the reader decided where the file could be read in two ways. Show these to the user.
    pub fn notices(&self) -> &[Message] {
        &self.notices
    }

    /// The name of a vertex.
    pub fn name(&self, vertex: Vertex) -> &str {
        self.names.get(vertex)
    }

    /// The text that the file shows on a vertex, if it gives one.
    pub fn caption(&self, vertex: Vertex) -> Option<&str> {
        self.captions.get(&vertex).map(String::as_str)
    }

    /// The label of the first edge `from` one vertex `to` another, if it has one.
    pub fn label(&self, from: Vertex, to: Vertex) -> Option<&str> {
        let numbers = self.label_numbers.as_ref()?.options(from);
        let index = self
            .graph
            .options(from)
            .iter()
            .position(|&option| option == to)?;
        Some(self.labels.get(numbers[index])).filter(|label| !label.is_empty())
    }

    /// The vertex with this name, with or without quotes, or else the only one with this caption.
    pub fn vertex(&self, name: &str) -> Result<Vertex> {
        let bare = name.trim().trim_matches('"');
        let mut captioned = self
            .captions
            .iter()
            .filter(|(_, caption)| *caption == bare)
            .map(|(&vertex, _)| vertex);
        let found = self.names.find(name).or_else(|| self.names.find(bare));
        let found = found.or_else(|| self.names.find(&rows::integer(bare)?.to_string()));
        found
            .or_else(|| match (captioned.next(), captioned.next()) {
                (only, None) => only,
                _ => None,
            })
            .ok_or_else(|| {
                let lower = bare.to_lowercase();
                let mut all = self.graph.vertices().map(|vertex| self.name(vertex));
                let mut some: Vec<_> = all.clone().take(8).collect();
                if self.names.len() > 8 {
                    some.push("...");
                }
                let help = match all.find(|other| other.to_lowercase() == lower) {
                    Some(other) => msg!("did you mean {other}?", other),
                    None => msg!("its vertices are {names}", names = some.join(", ")),
                };
                Error::input(msg!("the graph has no vertex {name}", name)).help(help)
            })
    }
}

enum Format<'a> {
    Mermaid(&'a str),
    Dot(&'a str),
    Json,
    Rows,
}

impl<'a> Format<'a> {
    /// Looks for a line near the top that opens a drawing, or for a fenced one in Markdown.
    fn of(source: &'a Source) -> Self {
        let text = source.text.as_str();
        let from = |line: &'a str| &text[offset_in(text, line)..];
        let content = content(text);
        let first = content.lines().next().unwrap_or_default();
        if first.starts_with(['[', '{']) && (first.contains('"') || !first.contains("->")) {
            return Self::Json;
        }
        let mut fenced = false;
        for (index, line) in text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .take(10_000)
            .enumerate()
        {
            fenced ^= line.starts_with("```");
            let block = || {
                if fenced {
                    from(line).split("```").next().unwrap_or_default()
                } else {
                    from(line)
                }
            };
            if fenced || index < 200 {
                if dot::opens(from(line)) {
                    return Self::Dot(block());
                } else if mermaid::opens(line) {
                    return Self::Mermaid(block());
                }
            }
        }
        if first.contains("-->") {
            Self::Mermaid(text)
        } else {
            Self::Rows
        }
    }
}

/// A text without the comments above it and the Markdown fence around it.
fn content(mut text: &str) -> &str {
    text = text.trim();
    while ["//", "# ", "```"]
        .iter()
        .any(|mark| text.starts_with(mark))
    {
        text = text
            .split_once('\n')
            .map_or("", |(_, rest)| rest.trim_start());
    }
    text.strip_suffix("```").unwrap_or(text).trim_end()
}

/// Where `part`, which is a slice of `text`, starts.
fn offset_in(text: &str, part: &str) -> usize {
    (part.as_ptr() as usize)
        .wrapping_sub(text.as_ptr() as usize)
        .min(text.len())
}

/// An input error that points at `part`, which is a slice of the source's text.
fn error_at(source: &Arc<Source>, part: &str, message: Message) -> Error {
    let start = offset_in(&source.text, part);
    let first_line = part.split('\n').next().unwrap_or_default();
    Error::input(message).at(source, Span::new(start, start + first_line.len()))
}

/// The line, from 1, on which a slice of the source's text starts.
fn line_of(source: &Source, part: &str) -> usize {
    source.text.as_bytes()[..offset_in(&source.text, part)]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count()
        + 1
}
