//! What is found and proved depends on the counted work alone.

use std::time::Duration;

use grundy_base::{Budget, ErrorKind, Status};
use grundy_infer::establish::Search;
use grundy_infer::find::Request;
use grundy_infer::prove::About::{P, Sg};
use grundy_infer::prove::Prover;
use grundy_lang::{Formula, Rules, Type};
use serde_json::json;

use crate::prove::{prove, prove_within};

const WYTHOFF: &str = "state a, b symmetric  move (a - i, b) for i in 1..a  move (a - i, b - i) for i in 1..min(a, b)";
const GOLDEN: &str = "a == (b - a + isqrt(5 * (b - a) * (b - a))) / 2";
const HOUR: Duration = Duration::from_secs(3600);

/// The same work on one thread without a clock, and on several with two different deadlines.
fn machines(work: u64) -> [Budget; 3] {
    let machine = |threads| Budget::unlimited().with_threads(threads).with_work(work);
    [
        machine(1),
        machine(2).with_time(HOUR),
        machine(5).with_time(1000 * HOUR),
    ]
}

#[test]
fn a_proof_and_a_failure_spend_the_same_work_whatever_the_clock_and_the_threads() {
    for (rules, about, formula, status) in [
        (WYTHOFF, P, GOLDEN, Status::Proved),
        // True, but out of reach: every tactic has its turn, and some spend their whole share.
        (
            "state n  move n - k for k in 1..3",
            P,
            "n % 4 == 0 or (n > 9999 and is_square(n) and is_square(n + 8))",
            Status::Unknown,
        ),
    ] {
        let rules = Rules::from_text(rules).unwrap();
        let results = machines(500_000_000).map(|budget| {
            let report = prove_within(&rules, "", about, formula, &budget).unwrap();
            assert_eq!(report.status, status, "{formula}");
            json!([report, report.certificate, budget.work_left()])
        });
        assert!(
            results.iter().all(|result| *result == results[0]),
            "{results:?}"
        );
    }
}

#[test]
fn a_search_gives_the_same_formulas_and_proofs_whatever_the_clock_and_the_threads() {
    let rules = Rules::from_text("state n  move n - k for k in [1, 3, 4]").unwrap();
    let search = Search {
        rules: &rules,
        request: Request::default(),
        ranges: &[],
    };
    let results = machines(2_000_000_000).map(|budget| {
        let found = search.guess_and_prove(&budget).unwrap();
        let values = found.sg.as_ref().unwrap();
        assert!(values.is_proved());
        json!([found, values.certificate, budget.work_left()])
    });
    assert!(
        results.iter().all(|result| *result == results[0]),
        "{results:?}"
    );
}

#[test]
fn the_automata_alone_can_spend_an_allowance() {
    let certificate = prove(WYTHOFF, "", P, GOLDEN).certificate.unwrap().to_json();
    let check =
        |work| grundy_infer::prove::verify(&certificate, &Budget::unlimited().with_work(work));
    assert_eq!(check(1_000_000).unwrap_err().kind(), ErrorKind::Time);
    assert!(check(1_000_000_000).unwrap().valid);
}

#[test]
fn an_invariant_may_come_from_any_guesser() {
    // No reading of the axis off the fields gives the claim, and nothing is learned about a list.
    let rules = "state h: heaps  start(n) = [n, 2 * n]  move h[i := x] for i in indices(h) for x in 0..h[i] - 1";
    let rules = Rules::from_text(rules).unwrap();
    let claim = Formula::from_text(&rules, "n == 0", Type::Bool).unwrap();
    let budget = Budget::default().with_work(2_000_000_000);
    let prover = || Prover::new(&rules, &[], &budget).unwrap();
    assert_eq!(prover().prove(&claim).unwrap().status, Status::Unknown);
    let mut helped = prover().with_guesser(|rules, _, _, _| {
        Formula::from_text(rules, "xor(h) == 0", Type::Bool).map(Some)
    });
    assert_eq!(helped.prove(&claim).unwrap().status, Status::Proved);
    let mut misled = prover().with_guesser(|rules, _, _, _| {
        Formula::from_text(rules, "sum(h) == 0", Type::Bool).map(Some)
    });
    assert_eq!(misled.prove(&claim).unwrap().status, Status::Unknown);
}

#[test]
fn an_xor_is_recognised_however_it_is_written() {
    let rules = "state h: heaps  move h[i := h[i] - k] for i in indices(h) for k in 1..3";
    for formula in [
        "xor(x % 4 for x in h)",
        "( xor (x % 4 for x in h))",
        "let all = h in xor(x % 4 for x in all)",
    ] {
        assert!(
            prove(rules, "", Sg, formula)
                .certificate
                .unwrap()
                .proof
                .by_item,
            "{formula}"
        );
    }
}
