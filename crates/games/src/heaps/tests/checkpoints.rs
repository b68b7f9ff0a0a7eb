use std::fs;
use std::path::Path;
use std::time::Duration;

use grundy_base::{ErrorKind, Result};

use super::*;
use crate::heaps::checkpoint::Checkpoint;
use crate::heaps::{PeriodOptions, PeriodReport, Values, audit, period};

fn run(text: &str, path: &Path, last_heap: u64) -> Result<PeriodReport> {
    period(
        &code(text),
        &PeriodOptions {
            checkpoint: Some(path.into()),
            last_heap: Some(last_heap),
        },
        &budget(),
    )
}

#[test]
fn every_kernel_resumes_to_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    for (text, heaps) in [
        ("0.6", 60_000),
        ("0.007", 9000),
        ("0.F6", 900),
        ("{2+}!.0", 100),
        ("all-but{4,9,26,30}", 5000),
    ] {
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
    let report = period(
        &code("0.6"),
        &PeriodOptions {
            checkpoint: Some(path.clone()),
            last_heap: None,
        },
        &budget,
    )
    .unwrap();
    assert_eq!(run("0.6", &path, 0).unwrap().resumed, report.heaps);
}

#[test]
fn the_first_format_stays_readable_and_any_damage_is_refused() {
    let sample = include_bytes!("officers-v1.checkpoint");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample");
    fs::write(&path, sample).unwrap();
    let report = run("0.6", &path, 0).unwrap();
    assert_same(
        &code("0.6"),
        &Vec::from_iter(report.sequence.values().iter()),
        &reference(&code("0.6"), 32),
    );
    assert!(
        run("0.77", &path, 99)
            .unwrap_err()
            .message()
            .english()
            .contains("is for the game 0.6")
    );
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
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let report = run("0.6", &path, 199).unwrap();
    assert_eq!(
        (report.heaps, report.sequence.stopped().unwrap().kind()),
        (200, ErrorKind::Input)
    );
    assert_eq!(run("0.6", &path, 0).unwrap().resumed, 100);
}

fn table(values: &[u32]) -> Values {
    let mut table = Values::new(&budget());
    table.extend(values).unwrap();
    table
}

/// Makes a checkpoint with a good checksum, whatever the values.
fn forge(path: &Path, code: &Code, values: &[u32]) {
    let _ = fs::remove_file(path);
    Checkpoint::open(path, code, &mut table(&[]))
        .unwrap()
        .save(&table(values))
        .unwrap();
}

#[test]
fn one_wrong_value_is_refused() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(7));
    let path = folder.path().join("saved");
    for text in [
        "0.77",
        "0.6",
        "0.F6",
        "4!.0",
        "all-but{4,9}",
        "subtract{2,5,7}",
    ]
    .repeat(4)
    {
        let mut values = computed(&code(text), 200);
        values[rng.usize(..200)] ^= 1 << rng.u32(..4);
        forge(&path, &code(text), &values);
        let before = fs::read(&path).unwrap();
        assert!(
            run(text, &path, 999)
                .unwrap_err()
                .to_string()
                .contains("wrong value"),
            "{text}"
        );
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn a_false_period_is_refused_with_no_time_to_compute() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut values) = (folder.path().join("saved"), computed(&code("0.6"), 3000));
    values.extend_from_within(2000..);
    values.extend_from_within(2000..);
    values.extend_from_within(2000..);
    forge(&path, &code("0.6"), &values);
    let options = PeriodOptions {
        checkpoint: Some(path),
        last_heap: None,
    };
    let error = period(&code("0.6"), &options, &budget().with_time(Duration::ZERO)).unwrap_err();
    assert!(error.to_string().contains("wrong value"));
}

#[test]
fn the_screen_and_the_sample_pass_true_tables_and_catch_local_damage() {
    let mut rng = Rng::with_seed(8);
    for (digits, repeating, heaps) in [
        ("0 1 2 3", 2, 200),
        (OCTAL, 1, 200),
        ("0 1 4! 6= 7", 0, 200),
        (EXOTIC, 2, 40),
    ] {
        for _ in 0..40 {
            let code = random_code(&mut rng, digits, 4, repeating);
            let values = computed(&code, heaps);
            assert!(
                audit::screen(&code, &values).is_ok() && audit::sample(&code, &values).is_ok(),
                "{code}"
            );
        }
    }
    let (officers, mut caught) = (code("0.6"), 0);
    let values = computed(&officers, 3000);
    for _ in 0..20 {
        let (mut damaged, heap) = (values.clone(), rng.usize(1100..3000));
        damaged[heap] ^= 1 << rng.u32(..6);
        assert!(audit::sample(&officers, &damaged[..=heap]).is_err());
        caught += usize::from(audit::screen(&officers, &damaged).is_err());
    }
    assert!(caught > 10, "{caught}");
}

#[test]
fn a_proof_computes_all_resumed_values_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    run("0.127", &path, 80_000).unwrap();
    let report = run("0.127", &path, 1 << 20).unwrap();
    assert_eq!(
        (report.period, report.resumed, report.recomputed),
        (Some(4), 80_001, 80_001)
    );
}

#[cfg(unix)]
#[test]
fn a_checkpoint_is_one_runs_by_any_path_and_through_every_save() {
    let (folder, officers) = (tempfile::tempdir().unwrap(), code("0.6"));
    let [path, link] = ["saved", "link"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("saved", &link).unwrap();
    let mut first = Checkpoint::open(&link, &officers, &mut table(&[])).unwrap();
    for heaps in [0, 10, 20] {
        first.save(&table(&computed(&officers, heaps))).unwrap();
        let hard = folder.path().join(heaps.to_string());
        fs::hard_link(&path, &hard).unwrap();
        for other in [&path, &link, &hard] {
            assert!(
                run("0.6", other, 99)
                    .unwrap_err()
                    .to_string()
                    .contains("another run")
            );
        }
    }
    drop(first);
    assert_eq!(
        (run("0.6", &path, 99).unwrap().resumed, link.is_symlink()),
        (20, true)
    );
}

#[test]
fn a_file_that_took_the_checkpoints_place_is_not_replaced() {
    let (folder, officers) = (tempfile::tempdir().unwrap(), code("0.6"));
    let [path, longer] = ["saved", "longer"].map(|name| folder.path().join(name));
    run("0.6", &longer, 999).unwrap();
    let mut checkpoint = Checkpoint::open(&path, &officers, &mut table(&[])).unwrap();
    let values = table(&computed(&officers, 50));
    fs::write(&path, "notes").unwrap();
    assert!(checkpoint.save(&values).is_err());
    assert_eq!(fs::read(&path).unwrap(), b"notes");
    fs::rename(&longer, &path).unwrap();
    assert!(checkpoint.save(&values).is_err());
    assert_eq!(run("0.6", &path, 0).unwrap().resumed, 1000);
    fs::remove_file(&path).unwrap();
    checkpoint.save(&values).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
