//! What every format's reader fills in.

use std::sync::Arc;

use grundy_base::{Budget, Error, Message, Meter, Reservation, Result, Source, msg};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::names::Names;
use super::rows::integer;
use super::{GraphFile, error_at, line_of};
use crate::{Graph, Vertex};

pub(super) struct Builder<'a> {
    pub source: &'a Arc<Source>,
    pub names: Names,
    pub captions: FxHashMap<Vertex, String>,
    pub edges: Vec<[Vertex; 2]>,
    pub notices: Vec<Message>,
    /// Beside each edge, as far as any needs it: whether it goes both ways, and the number of its label.
    both_ways: Vec<bool>,
    label_numbers: Vec<u32>,
    labels: Names,
    reservation: Reservation,
    meter: Meter,
    /// How far into the text the names have been fetched into the cache.
    warmed: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Arc<Source>, budget: &'a Budget) -> Result<Self> {
        let mut labels = Names::default();
        labels.number("");
        Ok(Self {
            source,
            names: Names::default(),
            captions: FxHashMap::default(),
            edges: Vec::new(),
            notices: Vec::new(),
            both_ways: Vec::new(),
            label_numbers: Vec::new(),
            labels,
            reservation: budget.reserve(0)?,
            meter: Meter::counting(budget, msg!("edges"), None),
            warmed: 0,
        })
    }

    pub fn error(&self, part: &str, message: Message) -> Error {
        error_at(self.source, part, message)
    }

    pub fn line(&self, part: &str) -> usize {
        line_of(self.source, part)
    }

    /// Reserves the memory for what has been read, for `more` vertices, and for the graph that is made of it all.
    pub fn reserve(&mut self, more: u64) -> Result<()> {
        if more.saturating_add(self.names.len().max(self.edges.len()) as u64) > i32::MAX as u64 / 2
        {
            return Err(Error::unreached(msg!(
                "a graph may have at most 2^30 vertices and as many edges"
            )));
        }
        let edges = 12 * self.edges.len() + 8 * self.label_numbers.len() + 9 * self.both_ways.len();
        let names = 2 * self.names.bytes() + self.labels.bytes() + 64 * self.captions.len();
        self.reservation.resize((edges + names) as u64 + 100 * more)
    }

    /// The vertex called `name`, which is added if it is new.
    #[inline]
    pub fn vertex(&mut self, name: &str) -> Vertex {
        let text = self.source.text.as_bytes();
        let at = super::offset_in(&self.source.text, name);
        if (self.warmed..text.len()).contains(&at) {
            self.warmed = text.len().min(at + 2048);
            self.names.warm(&text[at..self.warmed]);
        }
        self.names.number(name)
    }

    #[inline]
    pub fn edge(&mut self, ends: [Vertex; 2], label: &str, both_ways: bool) -> Result<()> {
        if both_ways {
            self.both_ways.resize(self.edges.len(), false);
            self.both_ways.push(true);
        }
        if !label.is_empty() {
            self.label_numbers.resize(self.edges.len(), 0);
            self.label_numbers.push(self.labels.number(label));
        }
        self.edges.push(ends);
        if self.edges.len().is_multiple_of(4096) {
            self.meter.advance(4096)?;
            self.reserve(0)?;
        }
        Ok(())
    }

    #[inline]
    pub fn named_edge(&mut self, from: &str, to: &str, label: &str) -> Result<()> {
        let ends = [self.vertex(from), self.vertex(to)];
        self.edge(ends, label, false)
    }

    /// Adds an edge from each of some vertices to each of some others.
    pub fn join(
        &mut self,
        from: &[Vertex],
        to: &[Vertex],
        label: &str,
        both_ways: bool,
    ) -> Result<()> {
        from.iter().try_for_each(|&from| {
            to.iter()
                .try_for_each(|&to| self.edge([from, to], label, both_ways))
        })
    }

    /// Makes the edge that was added last the first.
    pub fn move_last_edge_to_front(&mut self) {
        if !self.label_numbers.is_empty() {
            self.label_numbers.resize(self.edges.len(), 0);
            self.label_numbers.rotate_right(1);
        }
        self.edges.rotate_right(1);
    }

    /// Reads a square of 0s and 1s as an adjacency matrix, if that is what `rows` are.
    pub fn matrix(&mut self, rows: &[Vec<&str>]) -> Result<bool> {
        let binary = |row: &Vec<&str>| {
            row.len() == rows.len() && row.iter().all(|cell| matches!(*cell, "0" | "1"))
        };
        if rows.len() < 3 || !rows.iter().all(binary) {
            return Ok(false);
        }
        self.notices.push(msg!(
            "the file is read as an adjacency matrix, with the vertices numbered from 0"
        ));
        for vertex in 0..rows.len() {
            self.names.number(&vertex.to_string());
        }
        for (from, row) in (0..).zip(rows) {
            (0..)
                .zip(row)
                .filter(|(_, cell)| **cell == "1")
                .try_for_each(|(to, _)| self.edge([from, to], "", false))?;
        }
        Ok(true)
    }

    /// Notes the drawing's surroundings, if it is not the whole file.
    pub fn note_surroundings(&mut self, drawing: &str) {
        let (text, start) = (
            &self.source.text,
            super::offset_in(&self.source.text, drawing),
        );
        let is_remark = |line: &str| line.is_empty() || line.starts_with(['%', '#', '/', '*', '`']);
        let outside = text[..start]
            .lines()
            .chain(text[start + drawing.len()..].lines());
        if !outside.map(str::trim).all(is_remark) {
            let line = self.line(drawing);
            self.notices.push(msg!(
                "only the graph that starts on line {line} is read",
                line
            ));
        }
    }

    /// If every name is a whole number, sorts the vertices, and merges spellings such as `2` and `2.0`.
    fn sort_numbers(&mut self) {
        let Some(numbers) = self.names.iter().map(integer).collect::<Option<Vec<i64>>>() else {
            return;
        };
        let mut order: Vec<(i64, Vertex)> = numbers.into_iter().zip(0..).collect();
        order.sort_unstable();
        let mut renamed = vec![0; order.len()];
        self.names = Names::default();
        for (number, old) in order {
            renamed[old as usize] = self.names.number(&number.to_string());
        }
        self.edges
            .iter_mut()
            .flatten()
            .for_each(|vertex| *vertex = renamed[*vertex as usize]);
        self.captions = self
            .captions
            .drain()
            .map(|(vertex, caption)| (renamed[vertex as usize], caption))
            .collect();
    }

    /// Notes two names that differ only as slips of typing or of encoding do. Large graphs are not typed.
    fn doubt_spellings(&mut self) {
        let mut seen = FxHashMap::default();
        let twins = self.names.iter().take(10_000).find_map(|name| {
            let folded = name.nfkc().collect::<String>().to_lowercase();
            let folded = folded
                .trim_end_matches('.')
                .trim_start_matches('0')
                .to_owned();
            seen.insert(folded, name).map(|first| (first, name))
        });
        self.notices.extend(twins.map(|(first, second)| {
            msg!(
                "{first} and {second} are read as different vertices",
                first,
                second
            )
        }));
    }

    pub fn finish(mut self) -> Result<GraphFile> {
        if self.names.len() == 0 {
            let message = msg!("{name} has no vertex", name = self.source.name);
            return Err(
                Error::input(message).help(msg!("write one edge on each line, such as `1 2`"))
            );
        }
        self.reserve(0)?;
        self.sort_numbers();
        self.doubt_spellings();
        Ok(self.build())
    }

    pub fn build(mut self) -> GraphFile {
        let undirected = self.both_ways.iter().filter(|&&both| both).count();
        if undirected > 0 {
            self.notices.push(msg!(
                "edges without a direction ({count}) can be followed both ways",
                count = undirected
            ));
        }
        let backwards = self.both_ways.iter().enumerate().filter(|(_, both)| **both);
        let backwards =
            backwards.map(|(index, _)| (index, [self.edges[index][1], self.edges[index][0]]));
        let arcs = self.edges.iter().copied().enumerate().chain(backwards);
        let graph = Graph::from_edges(
            self.names.len(),
            arcs.clone().map(|(_, [from, to])| (from, to)),
        );
        let labelled = arcs
            .map(|(index, [from, _])| (from, self.label_numbers.get(index).copied().unwrap_or(0)));
        let mut label_numbers = None;
        if self.labels.len() > 1 {
            label_numbers = Some(Graph::from_edges(self.names.len(), labelled));
        }
        let Self {
            names,
            captions,
            edges,
            labels,
            notices,
            reservation,
            ..
        } = self;
        GraphFile {
            graph,
            names,
            captions,
            edges,
            label_numbers,
            labels,
            notices,
            _reservation: reservation,
        }
    }
}
