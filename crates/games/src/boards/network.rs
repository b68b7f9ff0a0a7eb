//! The undirected graph that a game is played on.

use std::borrow::Cow;
use std::path::Path;

use grundy_base::{Budget, Error, Message, Reservation, Result, Source, Span, msg};
use grundy_read::{GraphFile, Header};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::boards::bits::Bits;
use crate::boards::named::{self, Named};
use crate::boards::rectangle;
use crate::graphs::{Graph, Vertex};

/// An undirected graph whose vertices have names.
pub struct Network {
    names: Vec<String>,
    numbers: FxHashMap<String, Vertex>,
    /// As they were given, with any loops and repeats.
    pub(crate) edges: Vec<[Vertex; 2]>,
    /// The neighbours of each vertex, without loops and repeats.
    pub(crate) graph: Graph,
    board: Option<[u32; 2]>,
    /// What was decided while its file was read. Show these to the user.
    pub notices: Vec<Message>,
    _reservation: Reservation,
}

/// The simple graph with these edges.
pub(crate) fn simple_graph(vertices: usize, edges: impl Iterator<Item = [Vertex; 2]>) -> Graph {
    let mut edges: Vec<_> = edges
        .filter(|[a, b]| a != b)
        .map(|[a, b]| (a.min(b), a.max(b)))
        .collect();
    edges.sort_unstable();
    edges.dedup();
    Graph::from_edges(vertices, edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]))
}

/// A list as the rule language writes it, where tuples and braces are lists too.
pub(crate) fn list(what: &str, text: &str) -> Result<Vec<Value>> {
    let bracket = |letter| match letter {
        '(' | '{' => '[',
        ')' | '}' => ']',
        _ => letter,
    };
    let square = || text.chars().map(bracket).collect::<String>();
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&square()))
        .map_err(|error| {
            let at = if error.line() == 1 {
                error.column().saturating_sub(1)
            } else {
                0
            };
            Error::input(msg!("expected a list in square brackets"))
                .at(&Source::new(what, text), Span::new(at, at + 1))
        })
}

fn name_of(value: &Value) -> Result<String> {
    match value {
        Value::String(name) if !name.is_empty() => Ok(name.clone()),
        Value::Number(number) if number.is_u64() || number.is_i64() => Ok(number.to_string()),
        _ => Err(Error::input(msg!("{value} is not a vertex", value))
            .help(msg!("write a whole number, or a name in double quotes"))),
    }
}

impl Network {
    /// Reads the params `edges` and `vertices`, as they were typed. `header` applies to a value `@FILE`.
    pub fn read(edges: &str, vertices: &str, header: Header, budget: &Budget) -> Result<Self> {
        let (mut board, mut notices) = (None, Vec::new());
        let (mut names, edges) = if let Some(path) = edges.strip_prefix('@') {
            let file = GraphFile::read(
                &Source::read(Path::new(path), budget.memory_left().min(u32::MAX.into()))?,
                header,
                budget,
            )?;
            notices = file.notices().to_vec();
            (
                file.graph()
                    .vertices()
                    .map(|vertex| file.name(vertex).to_owned())
                    .collect(),
                file.edges().to_vec(),
            )
        } else if let Some(graph) = Named::parse(edges)? {
            board = graph.board;
            (
                (0..graph.vertices)
                    .map(|vertex| vertex.to_string())
                    .collect(),
                graph.edges,
            )
        } else {
            Self::listed(edges)?
        };
        let _reservation = budget.reserve(128 * names.len() as u64 + 32 * edges.len() as u64)?;
        let mut numbers: FxHashMap<_, _> = names.iter().cloned().zip(0..).collect();
        for vertex in list("vertices", vertices)? {
            numbers.entry(name_of(&vertex)?).or_insert_with_key(|name| {
                board = None;
                names.push(name.clone());
                names.len() as Vertex - 1
            });
        }
        let graph = simple_graph(names.len(), edges.iter().copied());
        Ok(Self {
            names,
            numbers,
            edges,
            graph,
            board,
            notices,
            _reservation,
        })
    }

    /// The names, numbers first and ascending, and the edges of a list such as `[[0,1],[1,2]]`.
    fn listed(text: &str) -> Result<(Vec<String>, Vec<[Vertex; 2]>)> {
        let help = || {
            msg!(
                "write edges as [[0,1],[1,2]], or @FILE, or one of {forms}",
                forms = named::forms()
            )
        };
        let ends = |edge: &Value| match edge.as_array().map(Vec::as_slice) {
            Some([a, b]) => Ok([name_of(a)?, name_of(b)?]),
            _ => Err(Error::input(msg!("{edge} is not a pair of vertices", edge)).help(help())),
        };
        let edges = list("edges", text)
            .map_err(|error| error.help(help()))?
            .iter()
            .map(ends)
            .collect::<Result<Vec<_>>>()?;
        let mut seen = rustc_hash::FxHashSet::default();
        let mut names: Vec<&String> = edges
            .iter()
            .flatten()
            .filter(|&name| seen.insert(name))
            .collect();
        names.sort_by_key(|name| name.parse().unwrap_or(i64::MAX));
        let numbers: FxHashMap<_, _> = names.iter().copied().zip(0..).collect();
        let numbered = edges
            .iter()
            .map(|ends| ends.each_ref().map(|name| numbers[name]))
            .collect();
        Ok((names.into_iter().cloned().collect(), numbered))
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn name(&self, vertex: Vertex) -> &str {
        &self.names[vertex as usize]
    }

    pub(crate) fn vertex(&self, name: &str) -> Result<Vertex> {
        self.numbers
            .get(name)
            .copied()
            .ok_or_else(|| Error::input(msg!("the graph has no vertex {name}", name)))
    }

    pub(crate) fn vertex_of(&self, value: &Value) -> Result<Vertex> {
        self.vertex(&name_of(value)?)
    }

    /// The vertices of a list.
    pub(crate) fn vertices(&self, values: &[Value]) -> Result<Bits> {
        let listed = values
            .iter()
            .map(|value| self.vertex_of(value))
            .collect::<Result<Vec<_>>>()?;
        Ok(Bits::empty(self.len()).with(listed))
    }

    /// A vertex as a list has it: a number, or a name in quotes.
    pub(crate) fn literal(&self, vertex: Vertex) -> Cow<'_, str> {
        let name = self.name(vertex);
        if is_natural(name) {
            name.into()
        } else {
            Value::from(name).to_string().into()
        }
    }

    pub(crate) fn word(&self, vertices: &Bits) -> String {
        bracketed(vertices.iter().map(|vertex| self.literal(vertex)), ",")
    }

    /// The board, if the vertices are the cells of one.
    pub(crate) fn picture(&self, cell: impl Fn(Vertex) -> char) -> Option<String> {
        self.board
            .and_then(|size| rectangle::picture(size, |row, column| cell(row * size[1] + column)))
    }

    /// Fills the params of a twin in. The rule language counts, so vertices with other names are numbered from 0.
    pub(crate) fn twin(&self, template: &str, ground: Option<&Bits>) -> String {
        let numeric = self.names.iter().all(|name| is_natural(name));
        let number = |vertex: Vertex| {
            if numeric {
                self.name(vertex).to_owned()
            } else {
                vertex.to_string()
            }
        };
        let touched = Bits::empty(self.len()).with(self.edges.iter().flatten().copied());
        let apart = self
            .graph
            .vertices()
            .filter(|&vertex| !touched.contains(vertex));
        let text = template
            .replace(
                "EDGES",
                &bracketed(
                    self.edges
                        .iter()
                        .map(|edge| bracketed(edge.iter().copied().map(number), ", ")),
                    ", ",
                ),
            )
            .replace("VERTICES", &bracketed(apart.map(number), ", "))
            .replace(
                "GROUND",
                &bracketed(ground.into_iter().flat_map(Bits::iter).map(number), ", "),
            );
        if numeric {
            text
        } else {
            format!(
                "{text}# names = {}\n",
                bracketed(self.graph.vertices().map(|v| self.literal(v)), ", ")
            )
        }
    }
}

fn is_natural(name: &str) -> bool {
    name.parse::<i64>()
        .is_ok_and(|number| number >= 0 && number.to_string() == name)
}

pub(crate) fn bracketed(items: impl Iterator<Item = impl ToString>, between: &str) -> String {
    format!(
        "[{}]",
        items
            .map(|item| item.to_string())
            .collect::<Vec<_>>()
            .join(between)
    )
}
