//! Whole searches on games. Each formula is compared with the textbook's at a contest's sizes.

use std::time::Duration;

use grundy_base::{Budget, ErrorKind, Source};
use grundy_infer::find::{DEFAULT_EFFORT, Refutation, Report, Request, find};
use grundy_lang::{Formula, Interpreter, Kind, Rules, Value};
use grundy_solve::Range;

fn request(any: &[&str], values: bool) -> Request {
    let any = any.iter().map(|&name| name.into()).collect();
    Request {
        any,
        values,
        outcomes: !values,
        effort: DEFAULT_EFFORT / 5,
        ..Request::default()
    }
}

fn search(rules: &str, request: &Request) -> Report {
    find(
        &Rules::from_text(rules).unwrap(),
        request,
        &Budget::unlimited(),
    )
    .unwrap()
}

/// Finds the values or the outcomes, whichever `truth` gives, and compares the two at random positions.
#[track_caller]
fn finds(text: &str, any: &[&str], truth: &str) -> String {
    let (rules, budget) = (Rules::from_text(text).unwrap(), Budget::unlimited());
    let read = |text: &str| {
        Formula::over(&rules, rules.axes(), Source::new("formula", text), None).unwrap()
    };
    let values = read(truth).body.expr.ty == grundy_lang::Type::Int;
    let report = search(
        text,
        &Request {
            effort: DEFAULT_EFFORT / 2,
            ..request(any, values)
        },
    );
    let found = report
        .sg
        .or(report.p)
        .unwrap_or_else(|| panic!("nothing found for {truth}"))
        .formula
        .to_string();
    let (formulas, mut random, mut compared) =
        ([read(&found), read(truth)], fastrand::Rng::with_seed(9), 0);
    for round in 0..600 {
        let params: Vec<(&str, Value)> = any
            .iter()
            .map(|&name| (name, random.u64(..[6, 200][round % 2]).into()))
            .collect();
        let Ok(rules) = rules.with_params(&params) else {
            continue;
        };
        let top = [3, 8, 1000, 1 << 59][round / 2 % 4];
        let mut value = |kind: Kind| match kind {
            Kind::Natural => random.u64(..top).into(),
            _ => Value::list(
                (0..random.usize(..12))
                    .map(|_| random.u64(..top))
                    .collect::<Vec<_>>(),
            ),
        };
        let position = rules
            .arrange_axes(
                &rules
                    .axes()
                    .iter()
                    .map(|axis| value(axis.kind))
                    .collect::<Vec<_>>(),
            )
            .unwrap()
            .unwrap();
        let mut interpreter = Interpreter::new(&rules, &budget);
        if interpreter.opening(&position).unwrap().is_some() {
            let [ours, theirs] = formulas
                .each_ref()
                .map(|formula| interpreter.formula(formula, &position).unwrap());
            assert_eq!(ours, theirs, "{found} at {params:?} {position:?}");
            compared += 1;
        }
    }
    assert!(compared > 50);
    found
}

#[test]
fn params_are_further_axes() {
    let rules =
        "param l = 2 where l >= 1  param r = 5 where r >= l  state n  move n - k for k in l..r";
    assert_eq!(
        finds(rules, &["l", "r"], "n % (l + r) / l"),
        "n % (l + r) / l"
    );
    let rules = "param k = 2 where k >= 2  state n  move n - t for t in powers(k, n)";
    finds(
        rules,
        &["k"],
        "if k % 2 == 0 and n % (k + 1) == k then 2 else n % (k + 1) % 2",
    );
}

#[test]
fn constants_are_lifted_over_a_param() {
    let rules = "param k = 2 where k >= 2  state n  move n / d for d in 2..k if n > 0";
    finds(
        rules,
        &["k"],
        "def z(x) = if x < k then x == 0 else z(x / (2 * k)); z(n)",
    );
}

#[test]
fn a_creeping_recurrence_takes_its_steps_together() {
    let truth = "def g(x) = if x % k == 0 then x / k else let q = x / k + 1 in g(x - (x % k + q - 1) / q * q); g(n)";
    let rules = "param k = 2 where k >= 1  state n  move n - t for t in 1..n / k";
    let formula = finds(rules, &["k"], truth);
    let rules = Rules::from_text(rules)
        .unwrap()
        .with_params(&[("k", Value::from(500_000_000))])
        .unwrap();
    let (formula, budget) = (
        Formula::from_text(&rules, &formula, grundy_lang::Type::Int).unwrap(),
        Budget::unlimited(),
    );
    let mut interpreter = Interpreter::new(&rules, &budget);
    interpreter.limit_steps(100);
    assert_eq!(
        interpreter
            .formula(&formula, &[Value::from(999_999_998)])
            .unwrap(),
        Value::from(1)
    );
}

#[test]
fn lists_of_any_length() {
    let staircase = "state h: list  move h[i := h[i] - k, i - 1 := h[i - 1] + k] for i in 1..len(h) - 1 for k in 1..h[i]";
    finds(
        staircase,
        &[],
        "xor(h[i] for i in indices(h) if i % 2 == 1)",
    );
    let nim = "state h: heaps  move h[i := x] for i in indices(h) for x in 0..h[i] - 1";
    finds(
        &format!("{nim}  misere"),
        &[],
        "xor(h) == int(all(x == 1 for x in h))",
    );
    let bash = "param m = 2 where m >= 1  state h: heaps  move h[i := h[i] - k] for i in indices(h) for k in 1..m";
    finds(bash, &["m"], "xor(x % (m + 1) for x in h)");
}

#[test]
fn rules_about_places_come_from_long_lists() {
    let boxes = "state h: list  move h[a := h[a] - k, b := h[b] + k]
        for a in indices(h) for b in 0..a - 1 if (a + b) % 6 == 1 for k in 1..h[a]";
    finds(
        boxes,
        &[],
        "xor(h[i] for i in indices(h) if i % 6 in [1, 4, 5])",
    );
}

#[test]
fn every_item_may_be_judged_alone() {
    let rules = "param m = 2 where m >= 1  state h: heaps  move g for g in product([[x, x - m] for x in h]) if g != h";
    finds(rules, &["m"], "all(x % (2 * m) < m for x in h)");
}

#[test]
fn a_formula_for_every_state_serves_the_openings() {
    let rules =
        "state a, b, c symmetric  start(n) = (n, 2 * n, 3 * n)  move (x, b, c) for x in 0..a - 1";
    finds(rules, &[], "n ^ 2 * n ^ 3 * n");
}

#[test]
fn a_table_that_is_still_growing_is_no_recurrence() {
    // The values are the odious numbers, a new one for each ternary place.
    let report = search(
        "state n  split [n - d, n - 2 * d] for d in 1..n / 2",
        &request(&[], true),
    );
    assert_eq!(report.sg.map(|guess| guess.formula.to_string()), None);
}

#[test]
fn a_false_period_is_not_offered() {
    // Periodic with period 25 up to heap 5050.
    let report = search(
        "state n  move n - k for k in [1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800]",
        &request(&[], true),
    );
    assert_eq!(report.sg.map(|guess| guess.formula.to_string()), None);
    // No table reaches the last move, but the test at far positions does.
    let report = search(
        "state n  move n - k for k in [1, 2, 3000000000]",
        &request(&[], false),
    );
    assert_eq!(report.p.map(|guess| guess.formula.to_string()), None);
}

#[test]
fn without_a_pattern_there_are_clues() {
    let report = search(
        "state n  split [a, n - a] for a in 1..(n - 1) / 2",
        &request(&[], false),
    );
    assert_eq!(report.p.map(|guess| guess.formula.to_string()), None);
    let clues = report.clues.unwrap();
    assert_eq!(
        clues.first_losing[..6]
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        ["0", "1", "2", "4", "7", "10"]
    );
    assert_eq!(clues.gaps[..5], [1, 1, 2, 3, 3]);
}

#[test]
fn clues_are_about_the_smallest_positions() {
    let rules =
        "state a, b symmetric  move (a - i, b) for i in 1..a  move (a - i, b - i) for i in 1..a";
    let clues = search(
        rules,
        &Request {
            effort: DEFAULT_EFFORT / 20,
            ..request(&[], true)
        },
    )
    .clues
    .unwrap();
    // There are some t * t / 4 positions of total t or less, and no value is above the total.
    for prefix in clues.growth {
        assert!(
            prefix.largest_value.unwrap() as u64 <= 2 * prefix.positions.isqrt() + 1,
            "{prefix:?}"
        );
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let rules =
        Rules::from_text("param k = 3 where k >= 2  state n  move n - t for t in [1, k]").unwrap();
    let both = Request {
        outcomes: true,
        ..request(&["k"], true)
    };
    let [one, four] = [1, 4]
        .map(|threads| find(&rules, &both, &Budget::unlimited().with_threads(threads)).unwrap());
    assert!(one.p.is_some());
    assert_eq!(
        serde_json::to_string(&one).unwrap(),
        serde_json::to_string(&four).unwrap()
    );
}

#[test]
fn the_effort_alone_limits_the_work() {
    let rules = Rules::from_text("state n  move n - t for t in [1, 3, 4]").unwrap();
    let scarce = Budget::unlimited().with_work(1000);
    let [free, limited] = [&Budget::unlimited(), &scarce]
        .map(|budget| find(&rules, &request(&[], true), budget).unwrap());
    assert!(free.sg.is_some());
    assert_eq!(
        serde_json::to_string(&free).unwrap(),
        serde_json::to_string(&limited).unwrap()
    );
    assert_eq!(scarce.work_left(), Some(1000));
}

#[test]
fn a_table_has_no_entry_for_a_residue_outside_the_game() {
    let rules = "state n where n % 2 == 0  move n - t for t in [2, 6, 8]";
    let found = finds(rules, &[], "[0, 1, 0, 1, 2, 3, 2][n / 2 % 7]");
    assert!(!found.contains("0, 0"), "{found}");
}

#[test]
fn a_def_of_the_rules_may_hide_a_function_that_the_formula_needs() {
    let rules = "def min(x, y) = if x < y then x else y  state a, b  move (a - t, b - t) for t in 1..min(a, b)";
    assert_eq!(finds(rules, &[], "min(a, b)"), "min(a, b)");
}

#[test]
fn a_refuted_guess_is_not_offered_again() {
    let rules = "state n  lose if n * n % 1000000000039 == 578749596122  move n - 1";
    let first = search(rules, &request(&[], true)).sg.unwrap().formula;
    let refuted = vec![Refutation {
        formula: first,
        params: Vec::new(),
        position: vec![123_456_789.into()],
    }];
    assert!(
        search(
            rules,
            &Request {
                refuted,
                ..request(&[], true)
            }
        )
        .sg
        .is_none()
    );
}

#[test]
fn ranges_narrow_the_claim() {
    let rules = "state a, b  move (a - i, b) for i in 1..a  move (a, b - i) for i in 1..b  move (a - i, b - i) for i in 1..a";
    let ranges = vec![("b".into(), Range::One(1.into()))];
    let guess = search(
        rules,
        &Request {
            ranges,
            ..request(&[], false)
        },
    )
    .p
    .unwrap();
    assert_eq!(guess.formula.text(), "a == 2");
    assert!(
        guess
            .checked
            .ranges
            .iter()
            .all(|range| range.ends_with("b=1")),
        "{:?}",
        guess.checked.ranges
    );
}

#[test]
fn limits_and_bad_requests() {
    let rules = Rules::from_text("param S = [1, 2]  state n  move n - k for k in S").unwrap();
    let late = find(
        &rules,
        &Request::default(),
        &Budget::unlimited().with_time(Duration::ZERO),
    )
    .unwrap();
    assert_eq!(
        (late.sg.is_none(), late.stopped.unwrap().kind()),
        (true, ErrorKind::Time)
    );
    let misnamed = Request {
        ranges: vec![("m".into(), Range::Numbers(0..=9))],
        ..Request::default()
    };
    for request in [request(&["S"], true), request(&["T"], true), misnamed] {
        assert_eq!(
            find(&rules, &request, &Budget::unlimited())
                .unwrap_err()
                .kind(),
            ErrorKind::Input
        );
    }
    let circling = Rules::from_text("state n  move n - 1  move n + 1 if n == 3").unwrap();
    assert_eq!(
        find(&circling, &Request::default(), &Budget::unlimited())
            .unwrap_err()
            .kind(),
        ErrorKind::Cycle
    );
}
