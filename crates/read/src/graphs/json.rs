//! Graphs in JSON: lists of edges, adjacency lists and maps, and objects with `nodes` and `edges`.
//!
//! Values stay slices of the text until they are needed, which keeps both their places and the memory small.

use std::borrow::Cow;
use std::sync::Arc;

use grundy_base::{Result, Source, msg};
use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::builder::Builder;
use super::error_at;
use super::rows::{Column, integer};
use crate::Vertex;

/// The items of an array, or the keys and values of an object in turn.
pub(super) type Items<'a> = SmallVec<[&'a str; 8]>;

struct ItemsVisitor;

impl<'a> Visitor<'a> for ItemsVisitor {
    type Value = Items<'a>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Items<'a>, A::Error> {
        let mut items = Items::new();
        while let Some(item) = array.next_element::<&RawValue>()? {
            items.push(item.get());
        }
        Ok(items)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Items<'a>, A::Error> {
        let mut items = Items::new();
        while let Some((key, value)) = object.next_entry::<&RawValue, &RawValue>()? {
            items.extend([key.get(), value.get()]);
        }
        Ok(items)
    }
}

/// What a valid array or object holds; nothing for other values.
pub(super) fn items(value: &str) -> Items<'_> {
    Deserializer::from_str(value)
        .deserialize_any(ItemsVisitor)
        .unwrap_or_default()
}

/// The values in the file: one, or one to a line.
pub(super) fn documents(source: &Arc<Source>) -> Result<Vec<&str>> {
    let text = super::content(&source.text);
    let values = Deserializer::from_str(text)
        .into_iter::<&RawValue>()
        .map(|value| value.map(RawValue::get));
    values.collect::<Result<_, _>>().map_err(|error| {
        let line = text
            .split('\n')
            .nth(error.line().saturating_sub(1))
            .unwrap_or(&source.text);
        let place = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        let cause = error.to_string();
        let cause = cause.split(" at line").next().unwrap_or_default();
        error_at(
            source,
            &place[..place.ceil_char_boundary(1)],
            msg!("this is not valid JSON: {cause}", cause),
        )
    })
}

/// A string without its quotes; any other value as it is written, without white space.
fn text(value: &str) -> Cow<'_, str> {
    match value
        .strip_prefix('"')
        .and_then(|inner| inner.strip_suffix('"'))
    {
        Some(inner) if !inner.contains('\\') => inner.into(),
        Some(inner) => serde_json::from_str::<String>(value).map_or(inner.into(), Cow::Owned),
        None if value.starts_with('[') => value.split_whitespace().collect::<String>().into(),
        None => value.into(),
    }
}

/// The value of the first of `keys` that an object has.
fn field<'a>(object: &Items<'a>, keys: &[&str]) -> Option<&'a str> {
    let value_of = |key: &&str| {
        object
            .chunks_exact(2)
            .find(|pair| text(pair[0]).eq_ignore_ascii_case(key))
    };
    keys.iter().find_map(value_of).map(|pair| pair[1])
}

const EDGE_KEYS: [&str; 5] = ["edges", "links", "arcs", "moves", "transitions"];

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let documents = documents(builder.source)?;
    let mut reader = Reader {
        builder,
        both_ways: false,
        declared: false,
    };
    match documents[..] {
        [array] if array.starts_with('[') => reader.array(&items(array)),
        [object] => reader.object(object),
        _ => documents.iter().try_for_each(|edge| reader.edge(edge)),
    }
}

struct Reader<'a, 'b> {
    builder: &'b mut Builder<'a>,
    both_ways: bool,
    /// Whether the file has listed its vertices, so that any other name is a slip.
    declared: bool,
}

impl Reader<'_, '_> {
    fn vertex(&mut self, value: &str) -> Result<Vertex> {
        let name = text(value);
        if value.starts_with('{') || value == "null" || name.is_empty() {
            return Err(self
                .builder
                .error(value, msg!("expected the name of a vertex")));
        } else if !self.declared {
            return Ok(self.builder.vertex(&name));
        }
        let unknown = || {
            self.builder
                .error(value, msg!("{name} is not in the list of vertices", name))
        };
        self.builder.names.find(&name).ok_or_else(unknown)
    }

    fn object(&mut self, value: &str) -> Result<()> {
        let mut object = items(value);
        let wrapped = field(&object, &["graph", "elements"])
            .filter(|inner| inner.starts_with('{'))
            .map(items);
        if let Some(inner) = wrapped.filter(|inner| field(inner, &EDGE_KEYS).is_some()) {
            object = inner;
        }
        self.both_ways = field(&object, &["directed"]) == Some("false");
        let Some(edges) = field(&object, &EDGE_KEYS) else {
            return match field(&object, &["adjacency", "adj", "graph"]) {
                Some(lists) if lists.starts_with('{') => self.adjacency_map(&items(lists)),
                Some(lists) if lists[1..].trim_start().starts_with('[') => {
                    self.adjacency_lists(&items(lists))
                }
                _ => self.adjacency_map(&object),
            };
        };
        self.declare(&object)?;
        match edges.as_bytes()[0] {
            b'{' => self.adjacency_map(&items(edges)),
            b'[' => items(edges).iter().try_for_each(|edge| self.edge(edge)),
            _ => Err(self.builder.error(edges, msg!("expected a list of edges"))),
        }
    }

    fn declare(&mut self, graph: &Items) -> Result<()> {
        let Some(nodes) = field(graph, &["nodes", "vertices", "states"]) else {
            return Ok(());
        };
        for node in items(nodes)
            .into_iter()
            .step_by(if nodes.starts_with('{') { 2 } else { 1 })
        {
            let fields = if node.starts_with('{') {
                unwrapped(node)
            } else {
                Items::new()
            };
            let vertex = self.vertex(field(&fields, &["id", "key", "name"]).unwrap_or(node))?;
            if let Some(caption) = field(&fields, &["label"]).filter(|&caption| caption != "null") {
                self.builder
                    .captions
                    .insert(vertex, text(caption).into_owned());
            }
        }
        self.declared = self.builder.names.len() > 0;
        Ok(())
    }

    /// `[FROM, TO]`, `[FROM, TO, LABEL]`, or an object with such keys.
    fn edge(&mut self, value: &str) -> Result<()> {
        let mut cells = [None; 3];
        if value.starts_with('{') {
            for pair in unwrapped(value).chunks_exact(2) {
                if let Some(column) = Column::named(&text(pair[0])) {
                    cells[column as usize].get_or_insert(pair[1]);
                }
            }
        } else if let items @ ([_, _] | [_, _, _]) = &items(value)[..] {
            cells
                .iter_mut()
                .zip(items)
                .for_each(|(cell, item)| *cell = Some(*item));
        }
        let [Some(from), Some(to), label] = cells else {
            let error = self.builder.error(value, msg!("expected an edge"));
            return Err(error.help(msg!(
                "write [1, 2], or an object with the keys \"from\" and \"to\""
            )));
        };
        let ends = [self.vertex(from)?, self.vertex(to)?];
        self.builder.edge(
            ends,
            &label
                .filter(|&label| label != "null")
                .map(text)
                .unwrap_or_default(),
            self.both_ways,
        )
    }

    fn array(&mut self, rows: &[&str]) -> Result<()> {
        let width = rows.first().map_or(0, |row| items(row).len());
        if width == rows.len()
            && self.builder.matrix(
                &rows
                    .iter()
                    .map(|row| items(row).to_vec())
                    .collect::<Vec<_>>(),
            )?
        {
            return Ok(());
        }
        let is_index = |item: &&str| {
            integer(item).is_some_and(|index| (0..rows.len() as i64).contains(&index))
        };
        let of_indices = || {
            rows.iter()
                .all(|row| row.starts_with('[') && items(row).iter().all(is_index))
        };
        let commas = |row: &&str| row.bytes().filter(|&byte| byte == b',').count();
        let uniform = matches!(width, 2 | 3) && rows.iter().all(|row| commas(row) + 1 == width);
        if !uniform && of_indices() {
            self.builder.notices.push(msg!(
                "list number v, from 0, is read as the options of vertex v"
            ));
            return self.adjacency_lists(rows);
        }
        if uniform && width == 3 {
            self.builder
                .notices
                .push(msg!("the third column is read as the label of the edge"));
        }
        rows.iter().try_for_each(|edge| self.edge(edge))
    }

    fn adjacency_lists(&mut self, lists: &[&str]) -> Result<()> {
        for vertex in 0..lists.len() {
            self.builder.names.number(&vertex.to_string());
        }
        self.declared = true;
        (0..)
            .zip(lists)
            .try_for_each(|(from, options)| self.options(from, options))
    }

    fn adjacency_map(&mut self, object: &Items) -> Result<()> {
        object.chunks_exact(2).try_for_each(|pair| {
            self.vertex(pair[0])
                .and_then(|from| self.options(from, pair[1]))
        })
    }

    fn options(&mut self, from: Vertex, list: &str) -> Result<()> {
        if !list.starts_with('[') && list != "null" {
            let error = self.builder.error(
                list,
                msg!("expected a list of the vertices that a move leads to"),
            );
            return Err(error.help(msg!("or list the edges under the key \"edges\"")));
        }
        for option in items(list) {
            let to = self.vertex(option)?;
            self.builder.edge([from, to], "", self.both_ways)?;
        }
        Ok(())
    }
}

/// The fields of an object, or of its `data`, where Cytoscape keeps them.
fn unwrapped(object: &str) -> Items<'_> {
    let fields = items(object);
    match fields[..] {
        ["\"data\"", inner, ..] if inner.starts_with('{') => items(inner),
        _ => fields,
    }
}
