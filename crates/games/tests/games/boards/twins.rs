use grundy_base::Budget;
use grundy_games::boards::{Board, Entry};
use grundy_lang::{Interpreter, Rules, Value};
use grundy_solve::Solver;

use crate::boards::{open, random_edges, solve};

/// The opening has the twin's value under both conventions.
fn check(board: &dyn Board, axes: &[u32]) {
    let (twin, budget) = (board.twin(), Budget::default());
    let word = axes
        .iter()
        .map(u32::to_string)
        .collect::<Vec<_>>()
        .join(",");
    let normal = Rules::from_text(&twin).unwrap_or_else(|error| panic!("{error}"));
    for (misere, rules) in [(true, normal.with_misere().unwrap()), (false, normal)] {
        let axes: Vec<_> = axes
            .iter()
            .map(|&axis| Value::from(i64::from(axis)))
            .collect();
        let opening = Interpreter::new(&rules, &budget)
            .opening(&axes)
            .unwrap()
            .unwrap();
        let wanted = Solver::new(&rules, &budget).value(&opening).unwrap();
        assert_eq!(
            solve(board, &[&word], misere, 0).value,
            Some(wanted),
            "{word} {misere}\n{twin}"
        );
    }
}

#[test]
fn boards_match_their_twins() {
    let (cram, chomp) = (open("cram", &[]), open("chomp", &[]));
    for rows in 1..=6 {
        (0..=14 / rows).for_each(|columns| check(&*cram, &[rows, columns]));
        (1..=6).for_each(|columns| check(&*chomp, &[rows, columns]));
    }
}

#[test]
fn graphs_match_their_twins() {
    let mut rng = fastrand::Rng::with_seed(5);
    for entry in Entry::all()
        .into_iter()
        .filter(|entry| !entry.params.is_empty())
    {
        let axes = vec![0; entry.axes.len()];
        check(&*open(entry.name, &[]), &axes);
        for edges in ["path(1)", r#"[["a","b"],["b","c"]]"#]
            .into_iter()
            .filter(|_| axes.is_empty())
        {
            check(&*open(entry.name, &[("edges", edges)]), &axes);
        }
        (0..60).for_each(|_| {
            check(
                &*open(entry.name, &[("edges", &random_edges(&mut rng, 8, 9))]),
                &axes,
            )
        });
    }
    check(
        &*open(
            "node-kayles",
            &[("edges", "[[1,2]]"), ("vertices", "[1,5,9,11]")],
        ),
        &[],
    );
    check(
        &*open(
            "hackenbush",
            &[("edges", "[[1,2],[2,3],[3,4],[7,8]]"), ("ground", "[1,4]")],
        ),
        &[],
    );
}
