use std::fs;
use std::path::Path;
use std::time::Duration;

use grundy::sweep::{Analysis, Family, Request, Results, Row, Standing, Summary};
use grundy::{Budget, Result};

use crate::sweep::{family, request};

const SAMPLE: &str = include_str!("../samples/version-1.jsonl");

fn resume(family: &Family, path: &Path) -> Result<Summary> {
    resume_within(family, path, &Budget::unlimited())
}

fn resume_within(family: &Family, path: &Path, budget: &Budget) -> Result<Summary> {
    let mut results = Results::in_file(family, path, budget, |_, _| {})?;
    family.run(&results.pending(), budget, |index, row| {
        results.add(index, row).map(drop)
    })?;
    results.close().map(|()| results.summary(family))
}

fn ids(path: &Path) -> Vec<String> {
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| Row::parse(line.as_bytes()).unwrap().id)
        .collect()
}

#[test]
fn a_file_cut_anywhere_resumes_with_each_game_once() {
    let (family, file) = (
        family("bash", &["m=1..3"]),
        tempfile::NamedTempFile::new().unwrap(),
    );
    resume(&family, file.path()).unwrap();
    let whole = fs::read(file.path()).unwrap();
    let ends = (0..whole.len())
        .filter(|&at| whole[at] == b'\n')
        .flat_map(|at| [at - 1, at, at + 1]);
    for (length, zeros) in (0..whole.len())
        .step_by(23)
        .chain(ends)
        .map(|length| (length, 0))
        .chain([(400, 9)])
    {
        fs::write(file.path(), [&whole[..length], &vec![0; zeros]].concat()).unwrap();
        let finished = whole[..whole.len().min(length + 1)]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        assert_eq!(resume(&family, file.path()).unwrap().resumed, finished);
        assert_eq!(ids(file.path()), ["bash m=1", "bash m=2", "bash m=3"]);
    }
}

#[test]
fn families_share_a_file_and_may_grow() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (game, setting, resumed) in [
        ("bash", "m=1..2", 0),
        ("0.77", "n=0..500", 0),
        ("bash", "m=2..3", 1),
    ] {
        assert_eq!(
            resume(&family(game, &[setting]), file.path())
                .unwrap()
                .resumed,
            resumed
        );
    }
    assert_eq!(
        ids(file.path()),
        ["bash m=1", "bash m=2", "0.77", "bash m=3"]
    );
}

#[test]
fn a_file_that_is_not_this_sweeps_is_left_alone() {
    let (bash, file) = (
        family("bash", &["m=0..2"]),
        tempfile::NamedTempFile::new().unwrap(),
    );
    let damaged = format!("{{\"version\":1,\"id\n{SAMPLE}");
    let (returns, joined) = (SAMPLE.replace('\n', "\r"), SAMPLE.replace('\n', ""));
    for text in [
        "my notes",
        "a\nb\n",
        "\0\0\0",
        "{\"version\":2}",
        "{\"version\":1}",
        &damaged,
        &returns,
        &joined,
    ] {
        fs::write(file.path(), text).unwrap();
        assert!(
            resume(&bash, file.path())
                .unwrap_err()
                .to_string()
                .contains("line 1")
        );
        assert_eq!(fs::read_to_string(file.path()).unwrap(), text);
    }
    fs::write(file.path(), SAMPLE).unwrap();
    let mut misere = request("bash", &["m=0..2"]);
    misere.setup.misere = true;
    let error = resume(&Family::new(misere).unwrap(), file.path()).unwrap_err();
    assert!(error.to_string().contains("other rules or options"));
}

#[test]
fn two_sweeps_cannot_write_at_once() {
    let (family, file) = (family("bash", &[]), tempfile::NamedTempFile::new().unwrap());
    let _first = Results::in_file(&family, file.path(), &Budget::unlimited(), |_, _| {}).unwrap();
    assert!(
        resume(&family, file.path())
            .unwrap_err()
            .to_string()
            .contains("another sweep")
    );
}

#[test]
fn the_first_format_is_still_read() {
    let (family, file, mut rows) = (
        family("bash", &["m=0..3"]),
        tempfile::NamedTempFile::new().unwrap(),
        Vec::new(),
    );
    fs::write(file.path(), SAMPLE).unwrap();
    let results = Results::in_file(&family, file.path(), &Budget::unlimited(), |_, row| {
        rows.push((row.status, row.period))
    })
    .unwrap();
    assert_eq!(
        rows,
        [
            (Standing::Error, None),
            (Standing::Proved, Some(2)),
            (Standing::Proved, Some(3))
        ]
    );
    assert_eq!(
        (results.pending(), results.unproved()),
        (vec![3], vec![0, 3])
    );
}

fn last_row(path: &Path) -> Row {
    Row::parse(
        fs::read_to_string(path)
            .unwrap()
            .lines()
            .last()
            .unwrap()
            .as_bytes(),
    )
    .unwrap()
}

fn asking(analysis: Analysis, game: &str, settings: &[&str]) -> Family {
    Family::new(Request {
        analysis,
        ..request(game, settings)
    })
    .unwrap()
}

/// Makes the rows as they were before they said what their games were given.
fn drop_attempts(path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .map(|line| line.split_once(",\"attempt\"").unwrap().0.to_owned() + "}\n");
    fs::write(path, lines.collect::<String>()).unwrap();
}

#[test]
fn a_larger_range_redoes_just_the_unsolved_rows() {
    for has_attempts in [true, false] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let sweep = |range| resume(&family("0.?7", &[range]), file.path()).unwrap();
        let small = sweep("n=0..100");
        if !has_attempts {
            drop_attempts(file.path());
        }
        assert_eq!(
            (sweep("n=0..<101").resumed, sweep("n=0..50").resumed),
            (8, 8)
        );
        let large = sweep("n=0..1e3");
        assert_eq!(
            (large.resumed, last_row(file.path()).period),
            (small.proved, Some(12))
        );
        assert_eq!(
            (sweep("n=0..100").proved, ids(file.path()).len()),
            (large.proved, 16 - small.proved)
        );
    }
}

#[test]
fn more_time_or_memory_redoes_an_unsolved_row() {
    let time = |seconds| Budget::unlimited().with_time(Duration::from_secs(seconds));
    let memory = |bytes| Budget::unlimited().with_memory(bytes);
    for (less, more) in [(time(0), time(600)), (memory(20_000), memory(1 << 30))] {
        let (family, file) = (
            family("0.127", &["n=0..1e6"]),
            tempfile::NamedTempFile::new().unwrap(),
        );
        let sweep = |budget| {
            resume_within(&family, file.path(), budget).map(|done| (done.resumed, done.proved))
        };
        assert_eq!(
            [&less, &less, &more, &less].map(|budget| sweep(budget).unwrap()),
            [(0, 0), (1, 0), (0, 1), (1, 1)]
        );
    }
}

#[test]
fn a_partial_quotient_is_for_the_range_that_is_asked() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (range, order, resumed) in [
        ("n=0..2", 2, 0),
        ("n=0..30", 360, 0),
        ("n=0..30", 360, 1),
        ("n=0..2", 2, 0),
    ] {
        let done = resume(&asking(Analysis::Quotient, "0.07", &[range]), file.path()).unwrap();
        assert_eq!(
            (
                done.resumed,
                last_row(file.path()).statistics["order"].as_u64()
            ),
            (resumed, Some(order))
        );
    }
}

#[test]
fn a_second_run_that_gets_less_far_loses_nothing() {
    let (file, no_time) = (
        tempfile::NamedTempFile::new().unwrap(),
        Budget::unlimited().with_time(Duration::ZERO),
    );
    resume(
        &asking(Analysis::Formula, "bash", &["m=2", "n=0..50"]),
        file.path(),
    )
    .unwrap();
    let done = resume_within(
        &asking(Analysis::Formula, "bash", &["m=2", "n=0..90"]),
        file.path(),
        &no_time,
    )
    .unwrap();
    assert_eq!(
        (
            done.resumed,
            done.proved,
            &*last_row(file.path()).sg.unwrap().formula
        ),
        (0, 1, "n % 3")
    );

    resume(&family("0.F6", &["n=0..1900"]), file.path()).unwrap();
    let done = resume_within(&family("0.F6", &["n=0..1920"]), file.path(), &no_time).unwrap();
    assert_eq!(
        (done.resumed, done.conjectured, last_row(file.path()).period),
        (0, 1, Some(43))
    );
}

#[test]
fn a_board_with_another_graph_is_another_game() {
    let folder = tempfile::tempdir().unwrap();
    let (path, edges) = (folder.path().join("rows"), folder.path().join("edges.txt"));
    let no_time = Budget::unlimited().with_time(Duration::ZERO);
    let sweep = |setting: &str| resume_within(&family("node-kayles", &[setting]), &path, &no_time);
    for (setting, resumed) in [
        ("edges=grid(1,3)", 0),
        ("edges=grid(1,4)", 0),
        ("edges=grid(1,3)", 1),
    ] {
        assert_eq!(sweep(setting).unwrap().resumed, resumed);
    }
    let setting = format!("edges=@{}", edges.display());
    fs::write(&edges, "0 1\n1 2\n").unwrap();
    sweep(&setting).unwrap();
    fs::write(&edges, "0 1\n1 2\n2 3\n").unwrap();
    assert!(
        sweep(&setting)
            .unwrap_err()
            .to_string()
            .contains("other rules or options")
    );
}

#[test]
fn a_file_that_is_replaced_under_a_sweep_is_an_error() {
    let (family, folder, budget) = (
        family("bash", &[]),
        tempfile::tempdir().unwrap(),
        Budget::unlimited(),
    );
    let path = folder.path().join("rows");
    let mut results = Results::in_file(&family, &path, &budget, |_, _| {}).unwrap();
    grundy_base::replace_file(&path, |_| Ok(())).unwrap();
    let outcome = family.run(&[0], &budget, |index, row| {
        results.add(index, row).map(drop)
    });
    assert!(
        outcome
            .and(results.close())
            .unwrap_err()
            .to_string()
            .contains("replaced")
    );
}
