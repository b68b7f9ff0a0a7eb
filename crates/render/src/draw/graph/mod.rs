//! The layered drawing of a game graph.

mod layers;
mod layout;
mod order;
mod place;
mod svg;

use std::collections::HashMap;

use grundy::{Graph, Node};
use grundy_base::{Error, Locale, Outcome, Result, msg};

use crate::draw::text::shorten;

/// The most positions that a drawing may have.
pub const MOST_NODES: usize = 400;
const MOST_EDGES: usize = 20_000;
/// Past this many moves only the winning ones have their labels written out, and past the second none has.
const LABELLED: [usize; 2] = [60, 600];

/// A node, as it is drawn.
struct NodeBox {
    id: String,
    name: String,
    outcome: Outcome,
    verdict: String,
}

/// An edge, as it is drawn.
struct Move {
    from: usize,
    to: usize,
    winning: bool,
    label: String,
    /// What is written beside the line.
    caption: Option<String>,
}

impl From<&Node> for NodeBox {
    fn from(node: &Node) -> Self {
        let value = node
            .value
            .as_ref()
            .map_or_else(String::new, |value| format!(" · {value}"));
        let verdict = shorten(&format!("{}{value}", node.outcome), 26);
        Self {
            id: node.id.clone(),
            name: shorten(&node.id, 26),
            outcome: node.outcome,
            verdict,
        }
    }
}

/// Draws a graph as one `<svg>` element, for a light page or a dark one.
///
/// Each position is a `<g class="node P" data-id="…">` (or `N`, `D`). Each move starts with a
/// `<g class="edge" data-from="…" data-to="…">`, which also has the class `winning` if it wins. Long moves to one
/// position go on in shared pieces, which have only `data-to`.
pub fn graph_svg(graph: &Graph, locale: Locale) -> Result<String> {
    let (nodes, edges) = (graph.nodes.len(), graph.edges.len());
    if nodes > MOST_NODES || edges > MOST_EDGES {
        let error = Error::unreached(msg!(
            "{nodes} positions and {edges} moves are too many to draw",
            nodes,
            edges
        ));
        return Err(error.help(msg!(
            "follow fewer moves with --depth N, show one way to win with --strategy, or write --format dot"
        )));
    }
    let boxes: Vec<NodeBox> = graph.nodes.iter().map(NodeBox::from).collect();
    let numbers: HashMap<&str, usize> = graph
        .nodes
        .iter()
        .map(|node| node.id.as_str())
        .zip(0..)
        .collect();
    let drawn = |edge: &grundy::Edge| {
        let from = *numbers.get(&*edge.from)?;
        let to = *numbers.get(&*edge.to)?;
        let label = edge.label.render(locale);
        // A move without a name of its own is called after its target, which the arrow shows already.
        let telling = !label.is_empty() && edge.label != msg!("to {vertex}", vertex = edge.to);
        let mut caption = None;
        if telling && edges <= LABELLED[usize::from(edge.winning)] {
            caption = Some(shorten(&label, 24));
        }
        Some(Move {
            from,
            to,
            winning: edge.winning,
            label,
            caption,
        })
    };
    let moves: Vec<Move> = graph.edges.iter().filter_map(drawn).collect();
    let sizes: Vec<_> = boxes.iter().map(svg::box_size).collect();
    Ok(svg::write(
        &boxes,
        &moves,
        &layout::Layout::new(&sizes, &moves),
        locale,
    ))
}
