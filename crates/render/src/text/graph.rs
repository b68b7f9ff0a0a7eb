//! Game graphs as Mermaid and DOT. N is green and P is red, and each node has its letter too.

use std::collections::HashMap;
use std::fmt::Write;

use grundy::{Graph, Locale, Node, Outcome};

use crate::text::escape::{is_control, printable};

const FILLS: [(Outcome, &str); 3] = [
    (Outcome::P, "#F56C6C"),
    (Outcome::N, "#67C23A"),
    (Outcome::D, "#E6A23C"),
];

/// `N 2`: the outcome, and the value if there is one.
fn verdict(node: &Node) -> String {
    node.value
        .as_ref()
        .map_or(node.outcome.to_string(), |value| {
            format!("{} {value}", node.outcome)
        })
}

/// Users' text is never an identifier: nodes are named by their place.
fn places(graph: &Graph) -> HashMap<&str, usize> {
    graph
        .nodes
        .iter()
        .enumerate()
        .map(|(at, node)| (node.id.as_str(), at))
        .collect()
}

/// A Mermaid flowchart. Winning moves are thick.
pub fn mermaid(graph: &Graph, locale: Locale) -> String {
    let text = |text: &str| -> String {
        let plain =
            |character: char| !is_control(character) && !"\"#&<>`\\|$%;*".contains(character);
        text.chars()
            .map(|character| {
                if plain(character) {
                    character.into()
                } else {
                    format!("#{};", u32::from(character))
                }
            })
            .collect()
    };
    let (places, mut out) = (places(graph), String::from("flowchart LR\n"));
    for (at, node) in graph.nodes.iter().enumerate() {
        let _ = writeln!(
            out,
            "    n{at}(\"{}<br>{}\"):::{}",
            text(&node.id),
            verdict(node),
            node.outcome
        );
    }
    for edge in graph.printed_edges() {
        let (arrow, label) = (
            if edge.winning { "==>" } else { "-->" },
            text(&edge.label.render(locale)),
        );
        let label = if label.trim().is_empty() {
            label
        } else {
            format!("|\"{label}\"|")
        };
        let _ = writeln!(
            out,
            "    n{} {arrow}{label} n{}",
            places[edge.from.as_str()],
            places[edge.to.as_str()]
        );
    }
    for (outcome, fill) in FILLS
        .iter()
        .filter(|(outcome, _)| graph.nodes.iter().any(|node| node.outcome == *outcome))
    {
        let _ = writeln!(out, "    classDef {outcome} fill:{fill},color:#000");
    }
    if let Some(note) = graph.closing_note() {
        let _ = writeln!(out, "    %% {}", note.render(locale));
    }
    out
}

/// A Graphviz digraph. Winning moves are thick, and P-positions have a double border.
pub fn dot(graph: &Graph, locale: Locale) -> String {
    let text = |text: &str| {
        printable(text)
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('\n', r"\n")
            .replace('&', "&amp;")
    };
    let (places, mut out) = (
        places(graph),
        String::from(
            "digraph game {\n    rankdir=LR;\n    node [shape=box, style=\"rounded,filled\"];\n",
        ),
    );
    for (at, node) in graph.nodes.iter().enumerate() {
        let (fill, border) = (
            FILLS[node.outcome as usize].1,
            if node.outcome == Outcome::P {
                ", peripheries=2"
            } else {
                ""
            },
        );
        let _ = writeln!(
            out,
            "    n{at} [label=\"{}\\n{}\", fillcolor=\"{fill}\"{border}];",
            text(&node.id),
            verdict(node)
        );
    }
    for edge in graph.printed_edges() {
        let (label, weight) = (
            text(&edge.label.render(locale)),
            if edge.winning { ", penwidth=2.5" } else { "" },
        );
        let _ = writeln!(
            out,
            "    n{} -> n{} [label=\"{label}\"{weight}];",
            places[edge.from.as_str()],
            places[edge.to.as_str()]
        );
    }
    if let Some(note) = graph.closing_note() {
        let _ = writeln!(out, "    label=\"{}\";", text(&note.render(locale)));
    }
    out + "}\n"
}
