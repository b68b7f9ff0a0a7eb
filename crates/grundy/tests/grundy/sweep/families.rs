use std::time::Duration;

use grundy::sweep::{Analysis, Family, Request, Standing};
use grundy::{Budget, Error, ErrorKind};

use crate::sweep::{family, pairs, request, sweep};

fn budget() -> Budget {
    Budget::unlimited().with_threads(2)
}

#[test]
fn subtraction_sets_match_a_plain_table_and_group_by_it() {
    let family = Family::new(Request {
        subsets: pairs(&["S=1..7"]),
        ..request("subtraction", &[])
    })
    .unwrap();
    let (rows, summary) = sweep(&family, &budget());
    let mut by_table = std::collections::BTreeMap::<_, Vec<_>>::new();
    for row in &rows {
        let set: Vec<usize> = serde_json::from_value(row.params["S"].clone()).unwrap();
        let (start, period) = (
            row.preperiod.unwrap() as usize,
            row.period.unwrap() as usize,
        );
        let mut table = Vec::new();
        for n in 0..400 {
            table.push(
                (0..)
                    .find(|value| set.iter().all(|&k| k > n || table[n - k] != *value))
                    .unwrap(),
            );
            assert_eq!(
                row.values[if n < start {
                    n
                } else {
                    start + (n - start) % period
                }],
                Some(table[n])
            );
        }
        by_table.entry(table).or_default().push(row.id.clone());
    }
    assert_eq!((summary.proved, summary.sequences), (127, by_table.len()));
    let mut groups: Vec<_> = summary
        .groups
        .iter()
        .map(|group| group.games.clone())
        .collect();
    let mut expected: Vec<_> = by_table
        .into_values()
        .filter(|games| games.len() > 1)
        .collect();
    groups.sort();
    expected.sort();
    assert_eq!(groups, expected);
    assert!(summary.groups.iter().all(|group| group.compared.is_none()));
}

#[test]
fn wildcards_are_octal_digits_and_open_games_stay_open() {
    let (rows, summary) = sweep(&family("0.??", &["n=0..3000"]), &budget());
    let kayles = &rows[0o77];
    assert_eq!(
        (rows.len(), &*kayles.id, kayles.preperiod, kayles.period),
        (64, "0.77", Some(71), Some(12))
    );
    assert_eq!(
        (rows[0o60].status, rows[0o60].period),
        (Standing::Unknown, None)
    );
    assert!(summary.unsolved.iter().any(|game| game.id == "0.60"));
    let officers = summary
        .groups
        .iter()
        .find(|group| group.games.contains(&"0.60".into()))
        .unwrap();
    assert_eq!((officers.compared, officers.period), (Some(1000), None));
}

#[test]
fn params_take_ranges_lists_and_expressions() {
    let rules = "param a = 1  param S = [1]  state n  move n - k for k in [a] + S";
    let ids = |settings| {
        let family = family(rules, settings);
        (0..family.size())
            .map(|index| family.id(index))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        ids(&["a=1..2", "S=3..4"]),
        ["rules S=[3,4] a=1", "rules S=[3,4] a=2"]
    );
    assert_eq!(ids(&["a=5,7,5"]), ["rules a=5", "rules a=7"]);
    assert_eq!(
        ids(&["S=[1],[2,3]", "n=0..9"]),
        ["rules S=[1]", "rules S=[2,3]"]
    );
    assert_eq!(ids(&["S=combinations(1..6, 3)", "a=1..<3"]).len(), 40);
}

#[test]
fn a_huge_param_is_not_rounded() {
    let (rows, _) = sweep(
        &family(
            "param S = [1]  state n  move n - 1",
            &["S=[1],[2,10**30+1]"],
        ),
        &budget(),
    );
    assert_eq!(
        rows[1].params["S"],
        serde_json::json!([2, "1000000000000000000000000000001"])
    );
}

#[test]
fn a_failure_is_its_own_row() {
    let (rows, summary) = sweep(
        &family(
            "param k = 1 where k != 2  state n  move n - 6 / k",
            &["k=0..3"],
        ),
        &budget(),
    );
    let statuses: Vec<_> = rows.iter().map(|row| row.status).collect();
    assert_eq!(
        statuses,
        [
            Standing::Error,
            Standing::Proved,
            Standing::Error,
            Standing::Proved
        ]
    );
    assert!(
        rows[0].error.as_ref().unwrap().contains("zero"),
        "{:?}",
        rows[0].error
    );
    assert_eq!((summary.errors, summary.unsolved.len()), (2, 2));
}

#[test]
fn a_mistyped_request_is_one_error() {
    let subsets = |game, word| Request {
        subsets: pairs(&[word]),
        ..request(game, &[])
    };
    for (request, expected) in [
        (request("bash", &["mm=1..5"]), "no param or axis `mm`"),
        (request("bash", &["m=5..1"]), "no value"),
        (request("bash", &["m=1..2", "m=3"]), "set twice"),
        (request("bash", &["m=1..x"]), "x"),
        (request("bsah", &[]), "not a file"),
        (request("0.?z", &[]), "digit"),
        (request(&format!("0.{}", "?".repeat(40)), &[]), "at most"),
        (subsets("subtraction", "S=1..200"), "at most"),
        (subsets("bash", "m=1..3"), "list param"),
        (
            Request {
                analysis: Analysis::Period,
                ..request("wythoff", &[])
            },
            "one number",
        ),
    ] {
        let error = Family::new(request).err().expect(expected);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn games_of_two_heaps_get_formulas() {
    let rules = "param k = 1  state a, b  move (a - k, b)  move (a, b - k)";
    let (rows, _) = sweep(&family(rules, &["k=1..2"]), &budget());
    assert!(
        rows.iter()
            .all(|row| row.status == Standing::Proved && row.sg.is_some() && row.period.is_none()),
        "{rows:?}"
    );
}

#[test]
fn quotients_are_swept_too() {
    let family = Family::new(Request {
        analysis: Analysis::Quotient,
        ..request("0.75", &[])
    })
    .unwrap();
    assert_eq!(sweep(&family, &budget()).0[0].statistics["order"], 8);
}

#[test]
fn each_game_has_the_whole_time_and_its_own_memory() {
    let (rows, _) = sweep(
        &family("0.6?", &[]),
        &budget().with_time(Duration::from_millis(50)),
    );
    assert!(
        rows.iter()
            .all(|row| row.stopped.is_some() && row.seconds >= 0.05),
        "{rows:?}"
    );
    let (rows, _) = sweep(
        &family("0.?0", &["n=0..1e9"]),
        &budget().with_memory(100_000),
    );
    assert!(rows[6].stopped.as_ref().unwrap().contains("memory"));
    assert_eq!(rows[7].status, Standing::Proved);
}

#[test]
fn cancelling_stops_running_games_and_gives_them_no_row() {
    let (family, budget, mut seen) = (
        family("0.?0", &[]),
        budget().with_time(Duration::MAX),
        Vec::new(),
    );
    let outcome = family.run(&[6, 7], &budget, |_, row| {
        seen.push(row.id);
        budget.canceller().cancel();
        Ok::<(), Error>(())
    });
    assert_eq!(
        (outcome.unwrap_err().kind(), seen),
        (ErrorKind::Interrupted, vec!["0.70".to_owned()])
    );
}

#[test]
fn the_request_needs_no_files_once_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (rules, set) = (
        folder.path().join("mine.game"),
        folder.path().join("set.txt"),
    );
    std::fs::write(
        &rules,
        "param a = 1  param S = [1]  state n  move n - k for k in [a] + S",
    )
    .unwrap();
    std::fs::write(&set, "4 9").unwrap();
    let request = family(
        rules.to_str().unwrap(),
        &["a=1..2", &format!("S=@{}", set.display())],
    )
    .request()
    .clone();
    drop(folder);
    assert_eq!(Family::new(request).unwrap().id(1), "mine.game S=[4,9] a=2");
}

#[test]
fn the_checker_accepts_every_short_period() {
    let subsets = Family::new(Request {
        subsets: pairs(&["S=1..4"]),
        ..request("subtraction", &[])
    })
    .unwrap();
    let codes =
        ["0.??", "4.?", "0.?[?]", "0.?[3?]", "0.?8"].map(|pattern| family(pattern, &["n=0..600"]));
    for family in codes.iter().chain([&subsets]) {
        let (rows, summary) = sweep(family, &budget());
        assert!(summary.proved > 0, "{}", family.id(0));
        for row in rows {
            assert_eq!(
                (row.statistics["checker"] == "whole", &row.stopped),
                (row.status == Standing::Proved, &None),
                "{}",
                row.id
            );
        }
    }
}

#[test]
fn a_row_says_how_much_the_checker_has_seen() {
    let large = Family::new(Request {
        subsets: pairs(&["S=1..9"]),
        ..request("subtraction", &[])
    })
    .unwrap();
    let (rows, _) = sweep(&large, &budget());
    let count = |check: &str| {
        rows.iter()
            .filter(|row| row.statistics["checker"] == check)
            .count()
    };
    assert_eq!((count("whole"), count("values")), (16, 495));
    let long = &sweep(&family("all-but{4,9,26,30}", &["n=0..1e5"]), &budget()).0[0];
    assert_eq!(
        (long.status, long.statistics["checker"].as_str()),
        (Standing::Proved, Some("skipped"))
    );
}

#[test]
fn a_period_or_a_quotient_is_not_claimed_for_any_value_of_a_param() {
    for analysis in [Analysis::Period, Analysis::Quotient] {
        let mut request = Request {
            analysis,
            ..request("bash", &[])
        };
        request.setup.any = vec!["m".into()];
        assert_eq!(sweep(&Family::new(request).unwrap(), &budget()).1.errors, 1);
    }
}

#[test]
fn one_thread_gives_the_rows_of_several_and_reports_only_games() {
    let family = family("0.?7", &["n=0..300"]);
    let caller = std::thread::current().id();
    let alone = Budget::unlimited().with_progress(move |progress| {
        assert_eq!(
            (progress.unit.english(), progress.total),
            ("games".into(), Some(8))
        );
        assert_eq!(std::thread::current().id(), caller);
    });
    let results = |budget: &Budget| -> Vec<_> {
        let rows = sweep(&family, budget).0.into_iter();
        rows.map(|row| (row.id, row.status, row.period, row.values))
            .collect()
    };
    assert_eq!(
        results(&alone),
        results(&Budget::unlimited().with_threads(3))
    );
}

#[test]
fn a_cancellation_ends_a_sweep_on_one_thread() {
    let family = family("0.?7", &["n=0..300"]);
    let budget = Budget::unlimited();
    let mut finished = Vec::new();
    let ended: grundy::Result<()> = family.run(&[0, 1, 2], &budget, |index, _| {
        finished.push(index);
        budget.canceller().cancel();
        Ok(())
    });
    assert_eq!(
        (ended.unwrap_err().kind(), finished),
        (grundy::ErrorKind::Interrupted, vec![0])
    );
}
