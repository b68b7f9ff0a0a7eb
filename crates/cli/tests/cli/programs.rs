//! Counts, moves and programs that rest on formulas.

use crate::{json, run, run_in};

#[test]
fn huge_counts_follow_the_digits() {
    // Any two heaps have one third that makes them lost.
    let nim = "-e 'state a, b, c symmetric  move (x, b, c) for x in 0..a - 1'";
    assert_eq!(
        json(&format!("count {nim} a=0..2**30-1 b=0..2**30-1 c=0..1e18"))["losing"],
        1u64 << 60
    );
    assert_eq!(
        json("count -e 'state n  move n - k for k in 1..n / 2' n=0..1e18")["losing"],
        60
    );
}

#[test]
fn an_opening_gets_its_move_from_a_formula_for_every_state() {
    let game = "-e 'state n, m where m >= 1  start(k) = (k, 3)  move (n - t, m) for t in 1..m as \"take {t}\"'";
    assert_eq!(
        json(&format!("solve {game} 10**18+2"))["winning_moves"][0]["label"],
        "take 2"
    );
    assert!(
        run(&format!("emit {game} --print move"))
            .out
            .contains("n % (m + 1)")
    );
}

#[test]
fn a_default_that_follows_a_free_param_is_not_a_set_value() {
    let (folder, game) = (
        tempfile::tempdir().unwrap(),
        "-e 'param m = 2 where m >= 1  param k = m  state n  move n - j for j in 1..k'",
    );
    for (line, code) in [
        (
            format!("prove {game} --any m --sg 'n % (m + 1)' --certificate follows"),
            0,
        ),
        (
            format!("prove {game} k=2 --any m --sg 'n % 3' --certificate set"),
            0,
        ),
        (format!("emit {game} --any m --certificate follows"), 0),
        (format!("emit {game} k=2 --any m --certificate set"), 0),
        (format!("emit {game} k=2 --any m --certificate follows"), 2),
        (format!("emit {game} --any m --certificate set"), 2),
    ] {
        assert_eq!(run_in(folder.path(), &line).code, code, "{line}");
    }
}
