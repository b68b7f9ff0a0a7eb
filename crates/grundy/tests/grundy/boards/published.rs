use grundy::{Budget, Cell, ErrorKind, Outcome, TableOptions};

use crate::boards::{open, position, solve, try_open, value};

fn on_graph(name: &str, edges: &str) -> u64 {
    value(&open(name, &[("edges", edges)]), "")
}

/// Normal play from the MCGS project's inputs; misère play from Schneider, Das Spiel Juvavum.
#[test]
fn cram_has_its_published_values() {
    for (board, misere, published) in [
        ("3,6", false, 4),
        ("4,7", false, 3),
        ("5,6", false, 2),
        ("1,25", true, 3),
        ("5,5", true, 2),
    ] {
        let cram = try_open("cram", &[], misere).unwrap();
        assert_eq!(value(&cram, board), published, "{board}");
    }
    assert_eq!(on_graph("arc-kayles", "grid(4,5)"), 2);
}

/// OEIS A316632, A316533 and A344227.
#[test]
fn node_kayles_has_its_published_values() {
    assert_eq!(
        ["grid(3,10)", "petersen(13,2)", "queens(8)"].map(|graph| on_graph("node-kayles", graph)),
        [3, 1, 3]
    );
}

#[test]
fn large_graphs_are_solved() {
    // Dawson's Kayles has period 34, and a strip too long for a word is searched as a graph.
    assert_eq!(
        on_graph("arc-kayles", "path(34060)"),
        value(&open("cram", &[]), "1,60")
    );
    assert_eq!(on_graph("node-kayles", "star(301)"), 1);
    assert_eq!(on_graph("node-kayles", "complete(200)"), 1);
    let stalk = solve(&open("hackenbush", &[("edges", "path(200001)")]), &[""], 5);
    assert_eq!(
        (stalk.value, stalk.winning_moves.len()),
        (Some(200_000.into()), 1)
    );
    let grid = open("geography", &[("edges", "grid(101,101)")]);
    assert_eq!(solve(&grid, &["0"], 5).value, Some(0.into()));
    assert_eq!(solve(&grid, &["1"], 5).winning_moves.len(), 3);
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
            .solve(&[position(&board, word)], 100, &budget)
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
    for (name, axis) in [("cram", "rows"), ("chomp", "rows"), ("geography", "v")] {
        let table = open(name, &[(axis, "1..4")])
            .table(&TableOptions::default(), &Budget::default())
            .unwrap();
        assert!(table.stopped.is_none() && table.len() >= 4);
        for index in 0..table.len() {
            let axes: Vec<_> = table
                .position(index)
                .iter()
                .map(ToString::to_string)
                .collect();
            let alone = value(&open(name, &[]), &axes.join(","));
            assert_eq!(table.cell(index), Cell::Value(alone as u32));
        }
    }
}

#[test]
fn sizes_that_are_no_bar_leave_the_other_cells_in_place() {
    let chomp = open("chomp", &[("rows", "0..2"), ("columns", "0..2")]);
    let table = chomp
        .table(&TableOptions::default(), &Budget::default())
        .unwrap();
    let (none, value) = (Cell::Outside, Cell::Value);
    assert_eq!(
        table.cells().collect::<Vec<_>>(),
        [
            none,
            none,
            none,
            none,
            value(0),
            value(1),
            none,
            value(1),
            value(2)
        ]
    );
}

#[test]
fn a_chomp_table_that_is_too_much_work_still_has_its_first_cells() {
    let chomp = open("chomp", &[("rows", "1..12"), ("columns", "1..12")]);
    let budget = Budget::unlimited().with_work(1_000_000);
    let table = chomp.table(&TableOptions::default(), &budget).unwrap();
    assert!(table.stopped.is_some());
    assert_eq!(
        (table.cell(11), table.cell(143)),
        (Cell::Value(11), Cell::Unknown)
    );
}
