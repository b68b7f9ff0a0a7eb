use std::fs;
use std::path::Path;

use grundy::{Budget, Result};
use grundy_sweep::{Family, Results, Row, Standing, Summary};

use crate::{family, request};

const SAMPLE: &str = include_str!("../samples/version-1.jsonl");

fn resume(family: &Family, path: &Path) -> Result<Summary> {
    let mut results = Results::in_file(family, path, |_, _| {})?;
    family.run(&results.pending(), &Budget::unlimited(), |index, row| results.add(index, &row))?;
    results.close().map(|()| results.summary(family))
}

fn ids(path: &Path) -> Vec<String> {
    fs::read_to_string(path).unwrap().lines().map(|line| Row::parse(line.as_bytes()).unwrap().id).collect()
}

#[test]
fn a_file_cut_anywhere_resumes_with_each_game_once() {
    let (family, file) = (family("bash", &["m=1..3"]), tempfile::NamedTempFile::new().unwrap());
    resume(&family, file.path()).unwrap();
    let whole = fs::read(file.path()).unwrap();
    let ends = (0..whole.len()).filter(|&at| whole[at] == b'\n').flat_map(|at| [at - 1, at, at + 1]);
    for (length, zeros) in (0..whole.len()).step_by(23).chain(ends).map(|length| (length, 0)).chain([(400, 9)]) {
        fs::write(file.path(), [&whole[..length], &vec![0; zeros]].concat()).unwrap();
        let finished = whole[..whole.len().min(length + 1)].iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(resume(&family, file.path()).unwrap().resumed, finished);
        assert_eq!(ids(file.path()), ["bash m=1", "bash m=2", "bash m=3"]);
    }
}

#[test]
fn families_share_a_file_and_may_grow() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (game, setting, resumed) in [("bash", "m=1..2", 0), ("0.77", "n=0..500", 0), ("bash", "m=2..3", 1)] {
        assert_eq!(resume(&family(game, &[setting]), file.path()).unwrap().resumed, resumed);
    }
    assert_eq!(ids(file.path()), ["bash m=1", "bash m=2", "0.77", "bash m=3"]);
}

#[test]
fn a_file_that_is_not_this_sweeps_is_left_alone() {
    let (bash, file) = (family("bash", &["m=0..2"]), tempfile::NamedTempFile::new().unwrap());
    let damaged = format!("{{\"version\":1,\"id\n{SAMPLE}");
    let (returns, joined) = (SAMPLE.replace('\n', "\r"), SAMPLE.replace('\n', ""));
    for text in ["my notes", "a\nb\n", "\0\0\0", "{\"version\":2}", "{\"version\":1}", &damaged, &returns, &joined] {
        fs::write(file.path(), text).unwrap();
        assert!(resume(&bash, file.path()).unwrap_err().to_string().contains("line 1"));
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
    let _first = Results::in_file(&family, file.path(), |_, _| {}).unwrap();
    assert!(resume(&family, file.path()).unwrap_err().to_string().contains("another sweep"));
}

#[test]
fn the_first_format_is_still_read() {
    let (family, file, mut rows) = (family("bash", &["m=0..3"]), tempfile::NamedTempFile::new().unwrap(), Vec::new());
    fs::write(file.path(), SAMPLE).unwrap();
    let results = Results::in_file(&family, file.path(), |_, row| rows.push((row.status, row.period))).unwrap();
    assert_eq!(rows, [(Standing::Error, None), (Standing::Proved, Some(2)), (Standing::Proved, Some(3))]);
    assert_eq!((results.pending(), results.unproved()), (vec![3], vec![0, 3]));
}
