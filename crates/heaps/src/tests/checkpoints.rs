use std::fs;
use std::path::Path;

use grundy_base::{ErrorKind, Result};

use super::*;
use crate::{PeriodOptions, PeriodReport, period};

fn run(text: &str, path: &Path, last_heap: u64) -> Result<PeriodReport> {
    period(&code(text), &PeriodOptions { checkpoint: Some(path.into()), last_heap: Some(last_heap) }, &budget())
}

#[test]
fn every_kernel_resumes_to_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    for (text, heaps) in
        [("0.6", 60_000), ("0.007", 9000), ("0.F6", 900), ("{2+}!.0", 100), ("all-but{4,9,26,30}", 5000)]
    {
        let path = folder.path().join(heaps.to_string());
        run(text, &path, heaps / 2).unwrap();
        let report = run(text, &path, heaps - 1).unwrap();
        assert_eq!(report.resumed, heaps / 2 + 1);
        assert_same(
            &code(text),
            &Vec::from_iter(report.sequence.values().iter()),
            &computed(&code(text), heaps as usize),
        );
    }
}

#[test]
fn an_interrupted_run_is_saved() {
    let (folder, budget) = (tempfile::tempdir().unwrap(), budget());
    let (path, cancel) = (folder.path().join("saved"), budget.canceller());
    let budget = budget.with_progress(move |progress| {
        if progress.done > 500 {
            cancel.cancel()
        }
    });
    let report =
        period(&code("0.6"), &PeriodOptions { checkpoint: Some(path.clone()), last_heap: None }, &budget).unwrap();
    assert_eq!(run("0.6", &path, 0).unwrap().resumed, report.heaps);
}

#[test]
fn the_first_format_stays_readable_and_any_damage_is_refused() {
    let sample = include_bytes!("officers-v1.checkpoint");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample");
    fs::write(&path, sample).unwrap();
    let report = run("0.6", &path, 0).unwrap();
    assert_same(&code("0.6"), &Vec::from_iter(report.sequence.values().iter()), &reference(&code("0.6"), 32));
    assert!(run("0.77", &path, 99).unwrap_err().message().english().contains("is for the game 0.6"));
    for place in 0..sample.len() {
        let mut flipped = sample.to_vec();
        flipped[place] ^= 1 << (place % 8);
        for damaged in [&flipped[..], &sample[..place]] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(run("0.6", &path, 99).unwrap_err().kind(), ErrorKind::Input);
            assert_eq!(fs::read(&path).unwrap(), damaged);
        }
    }
}

#[test]
fn a_failed_save_keeps_the_last_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run("0.6", &folder.path().join("missing/saved"), 99).is_err());
    let path = folder.path().join("saved");
    run("0.6", &path, 99).unwrap();
    fs::create_dir(folder.path().join("saved.partial")).unwrap();
    let report = run("0.6", &path, 199).unwrap();
    assert_eq!((report.heaps, report.sequence.stopped().unwrap().kind()), (200, ErrorKind::Input));
    assert_eq!(run("0.6", &path, 0).unwrap().resumed, 100);
}
