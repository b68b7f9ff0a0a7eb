use grundy::Budget;
use grundy_lang::{Interpreter, Rules, Value};
use grundy_solve::Solver;

use crate::boards::{open, random_edges, try_open, value};

/// The opening has the twin's value under both conventions.
fn check(name: &str, params: &[(&str, &str)], axes: &[u32]) {
    let (twin, budget) = (open(name, params).rules_text().unwrap(), Budget::default());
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
            value(&try_open(name, params, misere).unwrap(), &word),
            u64::from(wanted),
            "{word} {misere}\n{twin}"
        );
    }
}

#[test]
fn boards_match_their_twins() {
    for rows in 1..=6 {
        (0..=14 / rows).for_each(|columns| check("cram", &[], &[rows, columns]));
        (1..=6).for_each(|columns| check("chomp", &[], &[rows, columns]));
    }
}

#[test]
fn graphs_match_their_twins() {
    let mut rng = fastrand::Rng::with_seed(5);
    for name in ["node-kayles", "arc-kayles", "hackenbush", "geography"] {
        let axes = vec![0; open(name, &[]).axes().len()];
        check(name, &[], &axes);
        if axes.is_empty() {
            for edges in ["path(1)", r#"[["a","b"],["b","c"]]"#] {
                check(name, &[("edges", edges)], &axes);
            }
        }
        for _ in 0..60 {
            check(name, &[("edges", &random_edges(&mut rng, 8, 9))], &axes);
        }
    }
    check(
        "node-kayles",
        &[("edges", "[[1,2]]"), ("vertices", "[1,5,9,11]")],
        &[],
    );
    check(
        "hackenbush",
        &[("edges", "[[1,2],[2,3],[3,4],[7,8]]"), ("ground", "[1,4]")],
        &[],
    );
}
