use std::collections::{HashMap, HashSet};

use grundy_base::{Budget, ErrorKind, Outcome, WinningMove};
use grundy_games::graphs::{Analysis, Graph, Value, Vertex};

fn random_graph(seed: u64) -> Graph {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (size, backwards) = (rng.u32(2..10), rng.u32(..4));
    let mut options = |from: u32| -> Vec<u32> {
        let count = if from == 0 { 0 } else { rng.usize(..5) };
        (0..count)
            .map(|_| {
                if rng.u32(..8) < backwards {
                    rng.u32(..size)
                } else {
                    rng.u32(..from)
                }
            })
            .collect()
    };
    (0..size).map(&mut options).collect()
}

fn analyse(graph: &Graph, misere: bool) -> Analysis<'_> {
    if misere {
        Analysis::misere(graph, &Budget::default())
    } else {
        Analysis::new(graph, &Budget::default())
    }
    .unwrap()
}

fn successors(graph: &Graph, tokens: &[Vertex]) -> Vec<Vec<Vertex>> {
    let moved = |part: usize| {
        graph
            .options(tokens[part])
            .iter()
            .map(move |&to| [&tokens[..part], &[to], &tokens[part + 1..]].concat())
    };
    (0..tokens.len()).flat_map(moved).collect()
}

fn after(tokens: &[Vertex], step: &WinningMove<Vertex>) -> Vec<Vertex> {
    [&tokens[..step.part], &step.to, &tokens[step.part + 1..]].concat()
}

fn placements(graph: &Graph, tokens: usize) -> Vec<Vec<Vertex>> {
    (0..tokens).fold(vec![vec![]], |all, _| {
        all.iter()
            .flat_map(|some| graph.vertices().map(|v| [&some[..], &[v]].concat()))
            .collect()
    })
}

/// The outcome and length of every placement that is no draw, by the definition, one round of moves at a time.
fn settle(graph: &Graph, tokens: usize, misere: bool) -> HashMap<Vec<Vertex>, (Outcome, u32)> {
    let mut settled = HashMap::<_, (Outcome, u32)>::new();
    for round in 0.. {
        let before = settled.clone();
        for placement in placements(graph, tokens)
            .into_iter()
            .filter(|placement| !before.contains_key(placement))
        {
            let below: Vec<_> = successors(graph, &placement)
                .iter()
                .map(|to| before.get(to).map(|known| known.0))
                .collect();
            if below.contains(&Some(Outcome::P)) || below.is_empty() && misere {
                settled.insert(placement, (Outcome::N, round));
            } else if !below.contains(&None) {
                settled.insert(placement, (Outcome::P, round));
            }
        }
        if settled.len() == before.len() {
            break;
        }
    }
    settled
}

/// Fails if the loser can drag play round a circle while the winner takes any listed move.
fn assert_ends(
    graph: &Graph,
    analysis: &Analysis,
    at: Vec<Vertex>,
    line: &mut Vec<Vec<Vertex>>,
    done: &mut HashSet<Vec<Vertex>>,
) {
    assert!(!line.contains(&at), "{line:?} circles in {graph:?}");
    if done.insert(at.clone()) {
        line.push(at.clone());
        for step in analysis.solve(&at, usize::MAX).unwrap().winning_moves {
            successors(graph, &after(&at, &step))
                .into_iter()
                .for_each(|next| assert_ends(graph, analysis, next, line, done));
        }
        line.pop();
    }
}

#[test]
fn sums_match_the_definition_and_winning_moves_end_the_game() {
    for seed in 0..900 {
        let (graph, misere) = (random_graph(seed), seed % 5 == 0);
        let tokens = 1 + seed as usize % if misere { 2 } else { 3 };
        let (analysis, settled) = (analyse(&graph, misere), settle(&graph, tokens, misere));
        let outcome =
            |placement: &[Vertex]| settled.get(placement).map_or(Outcome::D, |known| known.0);
        let mut done = HashSet::new();
        for placement in placements(&graph, tokens) {
            let verdict = analysis.solve(&placement, usize::MAX).unwrap();
            assert_eq!(
                verdict.outcome,
                outcome(&placement),
                "{placement:?} in {graph:?}"
            );
            let options = successors(&graph, &placement);
            assert!(
                verdict
                    .winning_moves
                    .iter()
                    .all(|step| outcome(&after(&placement, step)) == Outcome::P)
            );
            assert_eq!(
                verdict.winning_moves.is_empty(),
                options.iter().all(|to| outcome(to) != Outcome::P)
            );

            if tokens == 1 {
                assert_eq!(
                    verdict.moves_to_end,
                    settled.get(&placement).map(|known| known.1)
                );
            }
            assert_ends(&graph, &analysis, placement, &mut Vec::new(), &mut done);
        }
    }
}

#[test]
fn values_are_the_mex_and_cycles_are_real() {
    for seed in 0..2000 {
        let (graph, misere) = (random_graph(seed), seed % 2 == 0);
        let analysis = analyse(&graph, misere);
        for vertex in graph.vertices() {
            let below: Vec<_> = graph
                .options(vertex)
                .iter()
                .filter_map(|&to| analysis.value(to)?.finite())
                .collect();
            let mex = (0..).find(|value| !below.contains(value)).unwrap();
            match analysis.value(vertex) {
                Some(Value::Finite(value)) => {
                    assert_eq!(value, mex + u32::from(misere && below.is_empty()))
                }
                _ => assert!(analysis.leads_to_cycle(vertex)),
            }
            let cycle = analysis.cycle_from(vertex).unwrap_or_default();
            assert_eq!(cycle.is_empty(), !analysis.leads_to_cycle(vertex));
            assert!(
                cycle
                    .iter()
                    .zip(cycle.iter().cycle().skip(1))
                    .all(|(&from, to)| graph.options(from).contains(to))
            );
        }
    }
}

#[test]
fn infinite_values_show_their_exits() {
    let graph: Graph = [vec![], vec![0], vec![2, 0], vec![3]].into_iter().collect();
    let analysis = analyse(&graph, false);
    let infinite = |value| format!("The value is {value}, which acts as no Nim heap.");
    let value = |tokens: &[Vertex]| {
        let solution = analysis.solve(tokens, 0).unwrap();
        match solution.value {
            Some(value) => value.to_string(),
            None => solution.notes[0].english(),
        }
    };
    assert_eq!(
        [
            value(&[1]),
            value(&[2]),
            value(&[2, 1]),
            value(&[3]),
            value(&[2, 2])
        ],
        [
            "1".into(),
            infinite("∞{0}"),
            infinite("∞{1}"),
            infinite("∞"),
            infinite("∞")
        ]
    );
    assert_eq!(
        analysis.solve(&[4], 0).unwrap_err().kind(),
        ErrorKind::Input
    );
}

#[test]
fn a_long_ring_needs_no_machine_stack() {
    let size = 300_000;
    let graph: Graph = (0..size)
        .map(|v| {
            if v == 0 {
                vec![]
            } else if v == 1 {
                vec![0, size - 2]
            } else {
                vec![v - 1]
            }
        })
        .collect();
    let verdict = analyse(&graph, false).solve(&[1], 9).unwrap();
    assert_eq!(
        verdict
            .winning_moves
            .iter()
            .map(|step| step.to[0])
            .collect::<Vec<_>>(),
        [0]
    );
}
