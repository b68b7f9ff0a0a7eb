//! What is said beside an answer is true, and reaches those who read only the JSON.

use grundy::{Budget, Game, Setup, Value};

use crate::{json, run, run_in};

fn has_note(report: &serde_json::Value, words: &str) -> bool {
    let notes = report["notes"]
        .as_array()
        .unwrap_or_else(|| panic!("no notes in {report}"));
    notes
        .iter()
        .filter(|note| note.as_str().unwrap().contains(words))
        .count()
        == 1
}

#[test]
fn every_command_has_its_warnings_in_its_json() {
    let game = "-e 'state n  move n - 2^0  move n - 1'";
    for (command, more) in [
        ("analyze", ""),
        ("check", ""),
        ("table", ""),
        ("table", "--summary"),
        ("table", "n=0..1e9 --memory 1M"),
        ("solve", "5"),
        ("graph", "3"),
        ("plot", ""),
        ("find", ""),
        ("prove", ""),
        ("period", ""),
        ("emit", ""),
        ("count", ""),
        ("play", "3"),
        ("show", ""),
    ] {
        let line = format!("{command} {game} {more}");
        assert!(has_note(&json(&line), "-e:1:19: `^` is xor"), "{line}");
    }
}

#[test]
fn notices_join_a_reports_own_notes() {
    let run = run("solve nim 10**18+3 --json");
    assert_eq!(run.out.matches("\"notes\"").count(), 1);
    let report = serde_json::from_str(&run.out).unwrap();
    assert!(
        has_note(&report, "The formula is") && has_note(&report, run.err.trim()),
        "{report}"
    );
    for command in ["solve", "graph"] {
        assert!(has_note(
            &json(&format!("{command} staircase 1 2")),
            "One list is written 1,2"
        ));
    }
    assert!(has_note(
        &json("table lasker n=0..1e7 --summary --time 0"),
        "the time limit was reached"
    ));
    assert_eq!(json("check nim")["notes"], serde_json::json!([]));
    assert!(json("list").is_array());
}

#[test]
fn a_missing_certificate_and_a_guess_about_a_file_are_noted() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("edges.txt"), "3 2\n1 2\n2 3\n").unwrap();
    for line in [
        "prove bash --p 'n == 0' --certificate proof",
        "table edges.txt",
        "graph edges.txt",
    ] {
        let run = run_in(folder.path(), &format!("{line} --json"));
        let report = serde_json::from_str(&run.out).unwrap();
        assert!(
            !run.err.is_empty() && run.err.lines().all(|notice| has_note(&report, notice)),
            "{line}: {report}"
        );
    }
}

#[test]
fn a_program_says_what_it_rests_on() {
    let folder = tempfile::tempdir().unwrap();
    let saved = run_in(folder.path(), "emit bash -o bash.cpp --json");
    let report: serde_json::Value = serde_json::from_str(&saved.out).unwrap();
    assert_eq!(
        (&report["basis"], &report["notes"]),
        (&"proved".into(), &serde_json::json!([]))
    );
    assert_eq!(
        report["source"],
        std::fs::read_to_string(folder.path().join("bash.cpp")).unwrap()
    );

    // This is true if every even number from 4 on is a sum of two primes.
    let goldbach = "-e 'state n  move 0 if n > 1 and any(is_prime(2 * n - p) for p in primes(n))' --p 'n < 2' --time 3";
    let guessed = run(&format!("emit {goldbach} --json"));
    let report: serde_json::Value = serde_json::from_str(&guessed.out).unwrap();
    assert!(
        report["basis"] == "conjectured" && has_note(&report, "rests on a conjecture"),
        "{report}"
    );
    assert!(guessed.err.contains("rests on a conjecture"));
}

const FOLLOWING: &str = "param m = 2 where m >= 1  param c = 7  def next(x) = if x > 0 then next(x - 1) else m + 1  \
    param k = next(c)  param l = (k + 1) * (c - 5)  param d = c + 1  state n  move n - j for j in 1..k";

#[test]
fn a_param_that_follows_a_free_one_has_no_one_value() {
    let open = |settings: &[(&str, &str)], any: &[&str]| {
        let settings = settings
            .iter()
            .map(|&(name, value)| (name.into(), value.into()))
            .collect();
        let setup = Setup {
            settings,
            any: any.iter().map(|&name| name.into()).collect(),
            ..Setup::default()
        };
        Game::from_text(FOLLOWING, &setup, &Budget::default()).unwrap()
    };
    for game in [open(&[], &["m"]), open(&[("m", "1..4")], &[])] {
        assert_eq!(
            game.params(),
            [("c".into(), Value::from(7)), ("d".into(), Value::from(8))]
        );
        assert_eq!(
            game.equations(),
            ["c = 7", "k = next(c)", "l = (k + 1) * (c - 5)", "d = 8"]
        );
    }
    assert_eq!(
        open(&[("k", "4")], &["m"]).equations(),
        ["c = 7", "k = 4", "l = 10", "d = 8"]
    );
    assert_eq!(open(&[], &[]).params().len(), 5);
}

#[test]
fn text_and_reports_show_what_a_param_follows_and_which_value_a_table_is_for() {
    let folder = tempfile::tempdir().unwrap();
    let game =
        "-e 'param m = 2 where m >= 1  param k = m + 1  state n  move n - j for j in 1..k' --any m";
    let text = run_in(folder.path(), &format!("analyze {game} -o report.md")).out;
    for shown in [
        text,
        std::fs::read_to_string(folder.path().join("report.md")).unwrap(),
    ] {
        assert!(
            shown.contains("k = m + 1.")
                && shown.contains("only for m = 2")
                && !shown.contains("k = 3"),
            "{shown}"
        );
    }
    for command in ["table", "count", "plot", "graph", "solve n=4"] {
        assert!(
            has_note(&json(&format!("{command} {game}")), "only for m = 2"),
            "{command}"
        );
    }
    assert_eq!(run(&format!("period {game}")).code, 2);
}

#[test]
fn a_sweep_says_how_it_read_a_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("set.txt"), "3\n1 3 4\n").unwrap();
    let said = run_in(folder.path(), "sweep subtraction S=@set.txt --json").err;
    let summary = serde_json::from_str(said.lines().last().unwrap()).unwrap();
    assert!(has_note(&summary, "read as the count"), "{said}");
}
