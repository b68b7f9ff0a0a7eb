//! A guess is never used where the truth is affordable, and a fault in one is not the user's.

use crate::{json, run};

/// Bash's game with 1 or 2, but for a move that first exists at 300000, where no table that is fitted to reaches.
const LATE: &str =
    "-e 'state n  move n - k for k in [1, 2]  move n - 3 if n > 9 and n * n % 300007 == 49'";
const COPRIME: &str = "-e 'state n  move n - k for k in 1..2  move n - 3 if n > 9 and n * n * n % 1000000000039 == 5'";

#[test]
fn a_guess_that_the_ranges_refute_is_not_emitted_or_counted() {
    let program = json(&format!("emit {LATE} n=0..400000"));
    assert_eq!(program["basis"], "computed");
    assert!(!program["source"].as_str().unwrap().contains("n % 3 == 0"));
    let count = json(&format!("count {LATE} n=0..2e7"));
    assert_eq!(count["basis"], "computed");
    assert_eq!(
        count["losing"],
        json(&format!("table {LATE} n=0..2e7 --summary"))["losing"]
    );
}

#[test]
fn a_given_formula_is_tried_on_the_ranges() {
    let proof = json(&format!("prove {LATE} n=0..400000 --p 'n % 3 == 0'"));
    assert_eq!(
        (&proof["status"], &proof["counterexample"]["position"][0]),
        (&"refuted".into(), &300000.into())
    );
    assert_eq!(
        run(&format!("emit {LATE} n=0..400000 --p 'n % 3 == 0'")).code,
        1
    );
    let narrow = "prove -e 'param m = 2  state n  move n - k for k in 1..2  lose if n == 9001 and m * m == 2500'";
    assert_eq!(
        run(&format!(
            "{narrow} --any m m=48..52 n=9000..9010 --p 'n % 3 == 0'"
        ))
        .code,
        1
    );
}

#[test]
fn a_program_says_what_it_rests_on() {
    assert_eq!(json("emit bash")["basis"], "proved");
    let given = format!("emit {COPRIME} --p 'n % 3 == 0' --time 3");
    assert_eq!(json(&format!("{given} n=0..1000"))["basis"], "computed");
    assert_eq!(json(&given)["basis"], "conjectured");
    assert!(run(&given).err.contains("conjecture"));
}

#[test]
fn a_given_formula_is_tested_over_the_params_that_are_read() {
    assert_eq!(run("emit bash --read m --p 'n % 3 == 0'").code, 1);
    assert_eq!(
        json("emit bash --read m --p 'n % (m + 1) == 0'")["basis"],
        "proved"
    );
    let set = "emit -e 'param S = [1, 2]  state n  move n - k for k in S' --read S";
    assert_eq!(run(&format!("{set} --p 'n % 3 == 0'")).code, 1);
    let longest = "emit -e 'param S = [1, 2] where len(S) > 0  state n  move n - k for k in 1..max(S)' --read S";
    assert_eq!(
        json(&format!(
            "{longest} --p 'n % (max(S) + 1) == 0 or max(S) == 0'"
        ))["basis"],
        "conjectured"
    );
}

#[test]
fn the_search_leaves_time_for_the_table_program() {
    let game = "-e 'state h: heaps  move remove(h, i) + [k, h[i] - k - 1] for i in indices(h) for k in 1..8'";
    assert_eq!(
        run(&format!("emit {game} h.len=0..3 h.max=5 --time 0.3")).code,
        0
    );
}

#[test]
fn huge_numbers_are_computed_where_few_positions_lie_below() {
    let game = "-e 'state n, t  move (n, t - k) for k in 1..2  move (n, t - 3) if t > 9 and t * t % 300007 == 49'";
    let solution = json(&format!("solve {game} 1e12,300000"));
    assert_eq!(
        (&solution["basis"], &solution["outcome"]),
        (&"computed".into(), &"N".into())
    );
}

#[test]
fn a_fault_in_a_guess_is_not_the_users() {
    let analysis =
        run("analyze -e 'state n  move n - k for k in 1..n if k <= 2 or n == 3' n=10..500");
    assert_eq!((analysis.code, analysis.err.as_str()), (0, ""));
}

#[test]
fn a_fault_of_the_rules_outside_the_ranges_is_not_the_users() {
    let listed = "-e 'param w = [1, 2, 1, 3, 2]  state n  move n - k for k in 1..w[n]'";
    assert_eq!(json(&format!("emit {listed} n=0..4"))["basis"], "computed");
    assert_eq!(run(&format!("analyze {listed} n=0..4")).code, 0);
    assert_eq!(run(&format!("find {listed} n=0..4")).code, 3);
    assert_eq!(run(&format!("emit {listed} n=0..5")).code, 2);
    let divided = "-e 'param m = 3  state n  move n - k for k in 1..12 / m'";
    assert_eq!(
        json(&format!("emit {divided} --any m m=1..12 n=0..100"))["basis"],
        "computed"
    );
}

#[test]
fn moves_on_small_ranges_are_computed() {
    assert_eq!(json("emit bash n=0..100 --print move")["basis"], "computed");
    assert_eq!(json("emit bash n=0..1e18 --print move")["basis"], "proved");
}

#[test]
fn no_formula_is_missed_where_none_is_sought() {
    let analysis = run("analyze -e 'loopy  state n where n < 3  move (n + 1) % 3'");
    assert!(
        analysis.out.contains("Table") && !analysis.out.contains("No formula"),
        "{}",
        analysis.out
    );
}
