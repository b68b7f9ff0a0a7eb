//! The drawing of a game's graph, with what the page needs to walk through it.

use grundy::{Budget, Edge, ErrorKind, Game, GraphOptions, Node, Result};
use grundy_base::msg;
use grundy_render::draw::{MOST_NODES, graph_svg};
use serde_json::{Value as Json, json};

use super::names;
use crate::serve::protocol::{Sum, Voice};

/// The depths that are tried in turn when a graph is too large to draw.
const DEPTHS: [usize; 5] = [8, 5, 3, 2, 1];

pub(super) fn graph(
    game: &Game,
    at: &Sum,
    depth: Option<usize>,
    strategy: bool,
    voice: Voice,
    budget: &Budget,
) -> Result<Json> {
    // With no position, a game that is given as a graph is drawn whole.
    let sum = if at.is_blank() {
        Vec::new()
    } else {
        at.read(game, budget)?
    };
    // A strategy is a small part of the graph that is explored for it.
    let max_nodes = if strategy { 5 * MOST_NODES } else { MOST_NODES };
    let draw = |depth| {
        let graph = game.graph(
            &sum,
            &GraphOptions {
                depth,
                strategy,
                max_nodes,
            },
            budget,
        )?;
        graph_svg(&graph, voice.locale).map(|svg| (graph, svg))
    };
    let (mut drawn, mut note) = (draw(depth), None);
    for less in DEPTHS
        .into_iter()
        .filter(|&less| depth.is_none_or(|depth| less < depth))
    {
        if drawn
            .as_ref()
            .is_err_and(|error: &grundy::Error| error.kind() == ErrorKind::Unreached)
        {
            drawn = draw(Some(less));
            note = Some(msg!(
                "The whole graph is too large to draw, so it stops at depth {depth}.",
                depth = less
            ));
        }
    }
    let (graph, svg) = drawn.map_err(|error| {
        if error.is_limit() {
            error.help(msg!("start from a smaller position"))
        } else {
            error
        }
    })?;
    let node = |node: &Node| {
        let value = node.value.as_ref().map(ToString::to_string);
        json!({ "id": node.id, "parts": names(&node.parts), "outcome": node.outcome, "value": value })
    };
    let edge = |edge: &Edge| json!({ "from": edge.from, "to": edge.to, "label": voice.say(&edge.label), "winning": edge.winning });
    Ok(json!({
        "axes": game.axes(),
        "svg": svg,
        "nodes": graph.nodes.iter().map(node).collect::<Json>(),
        "edges": graph.edges.iter().map(edge).collect::<Json>(),
        "notes": voice.say_all(&note),
    }))
}
