use grundy_base::{Budget, ErrorKind, Outcome};
use grundy_games::boards::Query;

use crate::boards::{open, solve};

fn value(name: &str, edges: &str) -> u32 {
    solve(&*open(name, &[("edges", edges)]), &[""], false, 0)
        .value
        .unwrap()
}

/// Normal play from the MCGS project's inputs; misère play from Schneider, Das Spiel Juvavum.
#[test]
fn cram_has_its_published_values() {
    let cram = open("cram", &[]);
    for (board, misere, value) in [
        ("3,6", false, 4),
        ("4,7", false, 3),
        ("5,6", false, 2),
        ("1,25", true, 3),
        ("5,5", true, 2),
    ] {
        assert_eq!(
            solve(&*cram, &[board], misere, 0).value,
            Some(value),
            "{board}"
        );
    }
    assert_eq!(value("arc-kayles", "grid(4,5)"), 2);
}

/// OEIS A316632, A316533 and A344227.
#[test]
fn node_kayles_has_its_published_values() {
    assert_eq!(
        ["grid(3,10)", "petersen(13,2)", "queens(8)"].map(|graph| value("node-kayles", graph)),
        [3, 1, 3]
    );
}

#[test]
fn large_graphs_are_solved() {
    // Dawson's Kayles has period 34, and a strip too long for a word is searched as a graph.
    assert_eq!(
        value("arc-kayles", "path(34060)"),
        solve(&*open("cram", &[]), &["1,60"], false, 0)
            .value
            .unwrap()
    );
    assert_eq!(value("node-kayles", "star(301)"), 1);
    assert_eq!(value("node-kayles", "complete(200)"), 1);
    let stalk = solve(
        &*open("hackenbush", &[("edges", "path(200001)")]),
        &[""],
        false,
        5,
    );
    assert_eq!((stalk.value, stalk.winning_moves.len()), (Some(200_000), 1));
    let grid = open("geography", &[("edges", "grid(101,101)")]);
    assert_eq!(solve(&*grid, &["0"], false, 5).value, Some(0));
    assert_eq!(solve(&*grid, &["1"], false, 5).winning_moves.len(), 3);
}

#[test]
fn theorems_answer_where_search_cannot() {
    let budget = Budget::default().with_memory(1 << 20);
    for (name, word, outcome, moves) in [
        ("cram", "40,40", Outcome::P, 0),
        ("cram", "40,41", Outcome::N, 1),
        ("chomp", "40,40", Outcome::N, 1),
        ("chomp", "40,41", Outcome::N, 0),
    ] {
        let board = open(name, &[]);
        let solution = board
            .solve(&[board.position(word).unwrap()], Query::default(), &budget)
            .unwrap();
        assert_eq!(
            (solution.outcome, solution.winning_moves.len()),
            (outcome, moves)
        );
        assert_eq!(
            solution.stopped.map(|error| error.kind()),
            (outcome == Outcome::N).then_some(ErrorKind::Memory)
        );
    }
}

#[test]
fn a_table_agrees_with_single_answers() {
    for name in ["cram", "chomp", "geography"] {
        let board = open(name, &[]);
        let positions = board.openings(&[Some(1..=4), None]).unwrap();
        let table = board.table(&positions, false, &Budget::default());
        assert!(table.stopped.is_none() && table.entries.len() >= 4);
        for entry in table.entries {
            assert_eq!(
                entry.value,
                solve(&*open(name, &[]), &[&entry.position.to_string()], false, 0).value
            );
        }
    }
}
