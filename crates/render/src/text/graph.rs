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
    match &node.value {
        Some(value) => format!("{} {value}", node.outcome),
        None => node.outcome.to_string(),
    }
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

/// Text in which nothing is Mermaid's syntax.
fn mermaid_text(text: &str) -> String {
    let mut out = String::new();
    for character in text.chars() {
        if is_control(character) || "\"#&<>`\\|$%;*".contains(character) {
            out += &format!("#{};", u32::from(character));
        } else {
            out.push(character);
        }
    }
    out
}

/// A Mermaid flowchart. Winning moves are thick.
pub fn mermaid(graph: &Graph, locale: Locale) -> String {
    let places = places(graph);
    let mut out = String::from("flowchart LR\n");
    for (at, node) in graph.nodes.iter().enumerate() {
        let _ = writeln!(
            out,
            "    n{at}(\"{}<br>{}\"):::{}",
            mermaid_text(&node.id),
            verdict(node),
            node.outcome
        );
    }
    for edge in graph.printed_edges() {
        let arrow = if edge.winning { "==>" } else { "-->" };
        let mut label = mermaid_text(&edge.label.render(locale));
        if !label.trim().is_empty() {
            label = format!("|\"{label}\"|");
        }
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
    let places = places(graph);
    let mut out = String::from(
        "digraph game {\n    rankdir=LR;\n    node [shape=box, style=\"rounded,filled\"];\n",
    );
    for (at, node) in graph.nodes.iter().enumerate() {
        let fill = FILLS[node.outcome as usize].1;
        let border = match node.outcome {
            Outcome::P => ", peripheries=2",
            _ => "",
        };
        let _ = writeln!(
            out,
            "    n{at} [label=\"{}\\n{}\", fillcolor=\"{fill}\"{border}];",
            text(&node.id),
            verdict(node)
        );
    }
    for edge in graph.printed_edges() {
        let label = text(&edge.label.render(locale));
        let weight = if edge.winning { ", penwidth=2.5" } else { "" };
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
