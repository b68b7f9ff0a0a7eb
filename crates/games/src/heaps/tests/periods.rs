use grundy_base::{ErrorKind, Status};

use super::*;
use crate::heaps::{PeriodOptions, PeriodReport, Theorem, period};

fn up_to(code: &Code, last_heap: u64) -> PeriodReport {
    period(
        code,
        &PeriodOptions {
            last_heap: Some(last_heap),
            checkpoint: None,
        },
        &budget(),
    )
    .unwrap()
}

fn figures(report: &PeriodReport) -> Option<[u64; 3]> {
    Some([report.preperiod?, report.period?, report.saltus?])
}

#[test]
fn known_periods_are_proved() {
    // From Czajka's tables of octal games, and Nowakowski's "Unsolved problems in combinatorial games".
    let known = [
        ("0.77", [71, 12, 0], Theorem::GuySmith),
        ("0.4", [54, 34, 0], Theorem::GuySmith),
        ("0.0330003", [0, 5, 0], Theorem::GuySmith),
        ("0.16", [105_351, 149_459, 0], Theorem::GuySmith),
        ("0.28", [1, 53, 16], Theorem::Saltus),
        ("0.F8", [7, 6, 4], Theorem::Saltus),
        ("4.[3]", [1, 4, 4], Theorem::Saltus),
        ("0.[3]", [0, 1, 1], Theorem::RepeatedState),
        (
            "all-but{4,9,26,30}",
            [243, 13_014, 4702],
            Theorem::RepeatedState,
        ),
    ];
    for (text, wanted, theorem) in known {
        let report = up_to(&code(text), 1 << 20);
        assert_eq!(
            (figures(&report), report.theorem),
            (Some(wanted), Some(theorem)),
            "{text}"
        );
    }
}

#[test]
fn false_patterns_are_never_proved() {
    for text in ["0.F6", "0.04", "0.004", "4!.0"] {
        for last in [3, 6, 12, 40, 1900, 2500] {
            assert_ne!(
                up_to(&code(text), last).status,
                Status::Proved,
                "{text} to {last}"
            );
        }
    }
    let early = up_to(&code("0.F6"), 1900);
    assert_eq!(
        (early.status, figures(&early)),
        (Status::Conjectured, Some([604, 43, 32]))
    );
}

#[test]
fn a_lasting_pattern_beyond_the_theorems_ends_the_run() {
    let report = period(&code("0.3F"), &PeriodOptions::default(), &budget()).unwrap();
    assert_eq!(
        (report.status, figures(&report)),
        (Status::Conjectured, Some([0, 6, 3]))
    );
    assert!(report.sequence.stopped().is_none() && report.sequence.period().is_none());
}

#[test]
fn a_limit_still_gives_a_report() {
    let budget = budget();
    budget.canceller().cancel();
    let report = period(&code("0.6"), &PeriodOptions::default(), &budget).unwrap();
    assert_eq!(
        (report.status, report.sequence.stopped().unwrap().kind()),
        (Status::Unknown, ErrorKind::Interrupted)
    );
}

/// Proofs are tried at every length, so that each is made at the earliest moment that its test allows.
#[test]
fn proved_periods_are_least_and_go_on() {
    let (mut rng, budget, mut theorems) = (Rng::with_seed(6), budget(), Vec::new());
    for (digits, places, repeating) in [
        ("0 1 2 3", 7, 3),
        (OCTAL, 3, 1),
        (HEXADECIMAL, 3, 0),
        ("0 1 2 3 G", 2, 0),
    ] {
        for _ in 0..60 {
            let code = random_code(&mut rng, digits, places, repeating);
            let mut run = Run::new(&code, &budget);
            while run.period().is_none() && run.values.len() < 500 {
                run.next_search = run.values.len() + 1;
                run.step(u64::MAX).unwrap();
            }
            let Some(period) = run.period() else { continue };
            theorems.extend(run.finding.theorem);
            let values = computed(&code, 3 * run.values.len() + 100);
            let holds = |from: u64, period: u64| {
                let pairs = values[from as usize..]
                    .iter()
                    .zip(&values[(from + period) as usize..]);
                let rises: Vec<_> = pairs
                    .map(|(before, after)| after.checked_sub(*before))
                    .collect();
                rises[0].filter(|_| rises.iter().all(|rise| *rise == rises[0]))
            };
            assert_eq!(
                holds(period.preperiod, period.period),
                Some(period.saltus as u32),
                "{code}"
            );
            assert!(
                period.preperiod == 0 || holds(period.preperiod - 1, period.period).is_none(),
                "{code}"
            );
            assert!(
                (1..period.period).all(|shorter| holds(period.preperiod, shorter).is_none()),
                "{code}"
            );
        }
    }
    for theorem in [Theorem::GuySmith, Theorem::RepeatedState, Theorem::Saltus] {
        assert!(
            theorems.iter().filter(|&&used| used == theorem).count() >= 5,
            "{theorem:?}"
        );
    }
}

#[test]
fn limited_work_ends_at_the_same_heap_on_any_number_of_threads() {
    for text in ["0.6", "0.007", "4!.0"] {
        let code = Code::parse(text).unwrap();
        let reach = |threads, work| {
            let budget = Budget::unlimited().with_threads(threads).with_work(work);
            let found = crate::heaps::sequence(&code, u64::MAX, &budget);
            assert_eq!(
                found.stopped().unwrap().kind(),
                grundy_base::ErrorKind::Time
            );
            found.values().len()
        };
        let heaps = reach(1, 20_000_000);
        assert_eq!(reach(3, 20_000_000), heaps, "{text}");
        assert!((1..heaps).contains(&reach(1, 2_000_000)), "{text}");
    }
}
