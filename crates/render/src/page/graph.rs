//! The drawing of a game's graph, with what the page needs to walk through it.

use std::sync::Arc;

use grundy::api::{Answer, Notify, Question, ask_about};
use grundy::{Budget, ErrorKind, Game, Result};
use grundy_base::msg;

use super::names;
use super::problem::Localiser;
use super::protocol::{Graph, GraphEdge, GraphNode, GraphOptions};
use crate::draw::{MOST_NODES, graph_svg};

/// The depths that are tried in turn when a graph is too large to draw.
const DEPTHS: [usize; 5] = [8, 5, 3, 2, 1];

pub(super) fn draw(
    game: &Arc<Game>,
    options: &GraphOptions,
    localiser: Localiser,
    budget: &Budget,
    notify: Notify,
) -> Result<Graph> {
    // A strategy is a small part of the graph that is explored for it.
    let max_nodes = MOST_NODES * if options.strategy { 5 } else { 1 };
    let to_depth = |depth, notify: Notify| {
        let question = Question::Graph {
            depth,
            strategy: options.strategy,
            max_nodes: Some(max_nodes),
        };
        match ask_about(game, &(&options.at).into(), &question, budget, notify)? {
            Answer::Graph(graph) => view(game, &graph, localiser),
            _ => unreachable!("a graph was asked for"),
        }
    };
    let mut drawn = to_depth(options.depth, notify);
    for depth in DEPTHS {
        let is_too_large = matches!(&drawn, Err(error) if error.kind() == ErrorKind::Unreached);
        if is_too_large && options.depth.is_none_or(|asked| depth < asked) {
            // The first attempt has given the notices.
            drawn = to_depth(Some(depth), &mut drop);
            if let Ok(graph) = &mut drawn {
                graph.notes.push(localiser.sentence(&msg!(
                    "The whole graph is too large to draw, so it stops at depth {depth}.",
                    depth
                )));
            }
        }
    }
    match drawn {
        Err(error) if error.is_limit() => Err(error.help(msg!("start from a smaller position"))),
        drawn => drawn,
    }
}

fn view(game: &Game, graph: &grundy::Graph, localiser: Localiser) -> Result<Graph> {
    let nodes = graph.nodes.iter().map(|node| GraphNode {
        id: node.id.clone(),
        parts: names(&node.parts),
        outcome: node.outcome,
        value: node.value.as_ref().map(ToString::to_string),
    });
    let edges = graph.edges.iter().map(|edge| GraphEdge {
        from: edge.from.clone(),
        to: edge.to.clone(),
        label: localiser.sentence(&edge.label),
        winning: edge.winning,
    });
    Ok(Graph {
        axes: game.axes(),
        svg: graph_svg(graph, localiser.locale)?,
        nodes: nodes.collect(),
        edges: edges.collect(),
        notes: Vec::new(),
    })
}
