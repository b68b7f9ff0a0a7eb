//! What each command answers.

use serde_json::json;

use crate::{json, run, run_in};

#[test]
fn the_tutorials_games_are_found_and_proved() {
    let games = [
        ("prime-powers", "n % 6"),
        ("bash --any m", "n % (m + 1)"),
        ("nim-heaps", "xor(h)"),
    ];
    for (game, formula) in games {
        let analysis = json(&format!("analyze {game}"));
        assert_eq!(
            (&analysis["sg"]["formula"], &analysis["sg"]["status"]),
            (&json!(formula), &json!("proved"))
        );
        assert_eq!(analysis["check"]["status"], "proved");
    }
    assert_eq!(json("analyze staircase")["p"]["status"], "proved");
}

#[test]
fn solve_names_its_basis_and_its_moves() {
    let small = json("solve nim 3 4 5");
    assert_eq!(
        (&small["basis"], &small["winning_moves"]),
        (
            &json!("computed"),
            &json!([{"part": 0, "to": [1], "label": "take 2"}])
        )
    );
    let huge = json("solve prime-powers 1e18");
    assert_eq!(
        (
            &huge["basis"],
            &huge["value"],
            &huge["winning_moves"][0]["label"]
        ),
        (&json!("proved"), &json!(4), &json!("take 4"))
    );
    assert_eq!(json("solve 0.77 1e18")["basis"], "proved");
    assert_eq!(json("solve nim 1 1 --misere")["outcome"], "N");
    let misere = json("solve nim 1e18 1 1 --misere");
    assert_eq!(
        (&misere["basis"], &misere["winning_moves"][0]["to"]),
        (&json!("proved"), &json!([1]))
    );
    assert_eq!(json("solve cram 3,6 --no-moves")["value"], 4);
}

#[test]
fn a_huge_bound_on_takes_gives_the_game_of_a_sufficient_one() {
    let moves = [
        "state a, b  move (a - k, b + k / 2) for k in 1..m if k % 3 != 2  move (a, b - k) for k in 2..m + 1",
        "state a, b symmetric  move (a - j, b - k) for j in 1..m for k in 0..m if j + k != 4",
        "state a, b  move (b - k, t) for k in 1..m let t = min(a, k - 1)",
        "state a, b  move (t - k, b - 1) for k in 1..min(m, 5) for t in k - 1..k + 1",
    ];
    for (rules, engine) in moves
        .into_iter()
        .flat_map(|rules| ["reference", "compiled", "packed"].map(|e| (rules, e)))
    {
        let rows = |m| {
            json(&format!(
                "table -e 'param m = {m}  {rules}' a=0..7 b=0..7 --engine {engine}"
            ))["rows"]
                .clone()
        };
        assert!(
            rows("30").is_array() && rows("30") == rows("1e15"),
            "{rules} {engine}"
        );
    }
    assert_eq!(
        json("solve bash 100 m=1e15")["winning_moves_complete"],
        true
    );
}

#[test]
fn a_label_that_names_a_symmetric_field_says_which_it_means() {
    let game = r#"-e 'state a, b symmetric  move (a - k, b) for k in 1..a as "take {k} from a"'"#;
    for (position, label) in [
        ("3,7", "take 4 from a (a=7, b=3)"),
        ("3,1e12", "take 999999999997 from a (a=1000000000000, b=3)"),
    ] {
        assert_eq!(
            json(&format!("solve {game} {position}"))["winning_moves"][0]["label"],
            label
        );
    }
}

#[test]
fn check_keeps_proved_seen_and_refuted_apart() {
    let collatz =
        "check -e 'state n where n >= 1  move if n % 2 == 0 then n / 2 else 3 * n + 1 if n > 1'";
    assert_eq!(
        (&json(collatz)["finite"], &json(collatz)["status"]),
        (&json!(true), &json!("conjectured"))
    );
    let circle = "check -e 'state n  move (n + 1) % 3'";
    assert_eq!(
        (run(circle).code, &json(circle)["cycle"]),
        (1, &json!([0, 1, 2]))
    );
    assert_eq!(run("check -e 'state n  move n + 1'").code, 3);
}

#[test]
fn tables_come_in_every_format() {
    let formats = [
        (
            "bash n=0..2 --format csv",
            "n,outcome,value\n0,P,0\n1,N,1\n2,N,2\n",
        ),
        ("bash n=1..7 --losing --format bfile", "1 3\n2 6\n"),
        (
            "wythoff a=0..1 b=0..2",
            "a\\b  0 1 2\n  0  0 1 2\n  1  1 2 0\n",
        ),
        (
            "bash n=0..1 --format markdown",
            "| n | 0 | 1 |\n| --: | --: | --: |\n| value | **0** | 1 |\n",
        ),
        (
            "-e 'state a, b where a < 2 and b < 3  move (a, b + 1)'",
            "a\\b  0 1 2\n  0  0 1 0\n  1  0 1 0\n",
        ),
        (
            "bash m=0..1 n=0..1 --outcomes",
            "m\\n  0 1\n  0  . .\n  1  P N\n",
        ),
    ];
    for (line, text) in formats {
        assert_eq!(run(&format!("table {line}")).out, text, "{line}");
    }
    assert_eq!(
        json("table bash n=0..9 --summary")["histogram"],
        json!([4, 3, 3])
    );
    assert_eq!(
        json("table 0.77 n=0..5 --genus")["rows"][5]["genus"],
        "4^146"
    );
}

#[test]
fn a_graph_has_every_move_and_keeps_labels_as_text() {
    let graph = json("graph bash 3");
    assert_eq!(
        (
            graph["nodes"].as_array().unwrap().len(),
            graph["edges"].as_array().unwrap().len()
        ),
        (4, 5)
    );
    let hostile = r#"-e 'state n  move n - 1 as "<b>\"|"' 1"#;
    assert!(
        run(&format!("graph {hostile}"))
            .out
            .contains(r##"|"#60;b#62;#34;#124;"|"##)
    );
    assert!(
        run(&format!("graph {hostile} --format dot"))
            .out
            .contains(r#"label="<b>\"|""#)
    );
}

#[test]
fn a_drawn_graph_reads_back_as_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["game.mermaid", "game.dot", "game.json"] {
        assert_eq!(
            run_in(folder.path(), &format!("graph bash 7 -o {file}")).code,
            0
        );
        let summary = run_in(folder.path(), &format!("table {file} --summary --json")).out;
        assert!(
            summary.contains(r#""histogram":[3,3,2]"#),
            "{file}: {summary}"
        );
    }
}

#[test]
fn a_certificate_serves_only_the_game_that_it_is_about() {
    let folder = tempfile::tempdir().unwrap();
    let steps = [
        ("prove bash --sg 'n % 3' --certificate proof", 0),
        ("verify proof", 0),
        ("emit bash --certificate proof", 0),
        ("emit bash m=3 --certificate proof", 2),
        ("emit bash --any m --certificate proof", 2),
        ("emit bash --misere --certificate proof", 2),
        ("emit bash --p 'n % 4 == 0'", 1),
        ("period 0.77 --certificate period", 0),
        ("verify period", 0),
    ];
    for (line, code) in steps {
        assert_eq!(run_in(folder.path(), line).code, code, "{line}");
    }
}

#[test]
fn periods_of_rule_files_are_proved_or_not_claimed() {
    let summary = |game| {
        ["status", "preperiod", "period"]
            .map(|key| json(&format!("period {game}"))[key].to_string())
            .join(" ")
    };
    assert_eq!(summary("kayles"), "\"proved\" 71 12");
    assert_eq!(summary("prime-powers"), "\"proved\" 0 6");
    assert_eq!(summary("squares"), "\"unknown\" null null");
}
