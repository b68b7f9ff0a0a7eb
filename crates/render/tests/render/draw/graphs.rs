use std::collections::BTreeSet;

use grundy::{Budget, Graph, GraphOptions, Locale};
use grundy_render::draw::graph_svg;

use crate::draw::{HOSTILE, game, text_of};

fn graph(rules: &str, position: &str) -> Graph {
    let (game, budget) = (game(rules, &[]), Budget::default());
    game.graph(
        &game.positions(&[position], &budget).unwrap(),
        &GraphOptions::default(),
        &budget,
    )
    .unwrap()
}

#[test]
fn every_position_and_move_is_drawn_once_as_what_it_is() {
    let cyclic = "loopy  state n where n < 6  move n + k for k in [-2, 0, 1] if n > 0";
    for (rules, position) in [
        ("bash", "0"),
        ("wythoff", "4,5"),
        ("nim", "20"),
        ("kayles", "6"),
        (cyclic, "3"),
    ] {
        let graph = graph(rules, position);
        let svg = graph_svg(&graph, Locale::En).unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
        let document = roxmltree::Document::parse(&svg).unwrap();
        let drawn = |names: &[&str]| {
            let values = |node: roxmltree::Node| {
                names
                    .iter()
                    .map(|&name| node.attribute(name).map(String::from))
                    .collect()
            };
            let mut found: Vec<Vec<String>> = document.descendants().filter_map(values).collect();
            found.sort();
            found
        };
        let nodes = graph
            .nodes
            .iter()
            .map(|node| vec![node.id.clone(), format!("node {}", node.outcome)]);
        assert_eq!(
            drawn(&["data-id", "class"]),
            Vec::from_iter(nodes.collect::<BTreeSet<_>>())
        );
        let class = |winning| if winning { "edge winning" } else { "edge" };
        let edges = graph.edges.iter().map(|edge| {
            vec![
                edge.from.clone(),
                edge.to.clone(),
                class(edge.winning).into(),
            ]
        });
        assert_eq!(
            drawn(&["data-from", "data-to", "class"]),
            Vec::from_iter(edges.collect::<BTreeSet<_>>())
        );
    }
}

#[test]
fn names_and_labels_stay_text() {
    let rules = format!("state s: string  move \"\" if len(s) > 0 as \"{HOSTILE}\u{1b}\"");
    let text = text_of(&graph_svg(&graph(&rules, HOSTILE), Locale::En).unwrap());
    assert!(
        text.contains(&format!("\"{HOSTILE}\" → \"\": {HOSTILE}\u{fffd}")),
        "{text}"
    );
}

#[test]
fn a_large_graph_is_refused_with_a_way_out() {
    let error = graph_svg(&graph("bash", "500"), Locale::En).unwrap_err();
    assert!(error.suggestion().unwrap().english().contains("--depth"));
}
