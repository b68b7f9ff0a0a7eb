//! One game for each method, and for each way in which a claim can fail.

use std::time::Duration;

use grundy_base::{Budget, ErrorKind, Status};
use grundy_infer::prove::About::{self, P, Sg};
use grundy_infer::prove::{Prover, period_certificate, verify};
use grundy_lang::{Formula, Interpreter, Rules, State, Type, Value};

use crate::prove::{names, prove, prove_within};

const BASH: &str = "param m = 2 where m >= 1  state n  move n - k for k in 1..m";
const NIM: &str = "state h: heaps  move h[i := x] for i in indices(h) for x in 0..h[i] - 1";
const PRIME_POWERS: &str = "state n  move n - k for k in [1] + prime_powers(n)";
const KAYLES: &str = "state n  split [a, n - k - a] for k in 1..2 for a in 0..n - k";
const LASKER: &str = "state n  move n - k for k in 1..n  split [a, n - a] for a in 1..n - 1";
const WYTHOFF: &str = "state a, b symmetric  move (a - i, b) for i in 1..a  move (a - i, b - i) for i in 1..min(a, b)";

/// Rules, open params, and a true claim.
pub const TRUE: &[(&str, &str, About, &str)] = &[
    (BASH, "m", Sg, "n % (m + 1)"),
    (PRIME_POWERS, "", P, "n % 6 == 0"),
    (NIM, "", Sg, "xor(h)"),
    (KAYLES, "", P, "n == 0"),
    (
        "state n  move n / d for d in 2..3 if n > 0",
        "",
        P,
        "def z(x) = if x < 3 then x == 0 else z(x / 6); z(n)",
    ),
    (
        "state n, q  start(n) = (n, n - 1)  move (n - k, 2 * k) for k in 1..min(n, q)",
        "",
        P,
        "is_fib(n)",
    ),
    (
        "state n  win if n == 0  lose if n == 1  move n - k for k in 1..3  misere",
        "",
        Sg,
        "[1, 0, 2, 3][n % 4]",
    ),
    (
        LASKER,
        "",
        Sg,
        "if n % 4 == 3 then n + 1 else if n > 0 and n % 4 == 0 then n - 1 else n",
    ),
    (WYTHOFF, "", P, "a == (b - a + isqrt(5 * (a - b) ** 2)) / 2"),
    (
        "param l = 2 where l >= 1  param r = 5 where r >= l  state n  move n - k for k in l..r",
        "l r",
        Sg,
        "n % (l + r) / l",
    ),
    (
        "state n where n >= 1  move n - d for d in divisors(n) if d < n",
        "",
        Sg,
        "trailing_zeros(n)",
    ),
    (
        "state h: heaps  move h[i := x] for i in indices(h) for x in 0..h[i] - 1  misere",
        "",
        P,
        "xor(h) == int(all(x == 1 for x in h))",
    ),
    (
        "state h: list  move h[i := h[i] - k, i - 1 := h[i - 1] + k] for i in 1..len(h) - 1 for k in 1..h[i]",
        "",
        Sg,
        "xor(h[i] for i in indices(h) if i % 2 == 1)",
    ),
];

/// More true claims, one for each reduction that the above do without.
pub const FURTHER: &[(&str, &str, About, &str)] = &[
    (
        "param m = 3 where m >= 1  state x, goal  start(n) = (0, n)  lose if x >= goal  move (x + k, goal) for k in 1..m",
        "m",
        Sg,
        "n % (m + 1)",
    ),
    (
        "state x, goal  start(n) = (1, n) where n >= 2  lose if x >= goal  move (x * k, goal) for k in 2..3",
        "",
        P,
        "def z(x) = if x <= 6 then x > 3 else z((x + 5) / 6); z(n)",
    ),
    (
        "state h: heaps  start(a, b) = [a, b]  move h[i := x] for i in indices(h) for x in 0..h[i] - 1",
        "",
        P,
        "a == b",
    ),
    (
        "state h: heaps  move h[i := h[i] - d] for i in indices(h) for d in divisors(h[i]) if d < h[i]",
        "",
        P,
        "xor(trailing_zeros(x) for x in h) == 0",
    ),
    (
        "param k = 4 where k >= 2  state n  move n - t for t in powers(k, n)",
        "k",
        P,
        "if k % 2 == 1 then n % 2 == 0 else n % (k + 1) % 2 == 0 and n % (k + 1) != k",
    ),
    (
        "state n  move n - 2 ** i for i in 0..bit_length(n)",
        "",
        Sg,
        "n % 3",
    ),
    (
        "state n  move n - d for d in digits(n, 4) if d > 0",
        "",
        P,
        "n % 4 == 0",
    ),
    (
        "state n where n >= 1  move d for d in divisors(n) if d < n",
        "",
        Sg,
        "len(prime_factors(n))",
    ),
    (
        "state n where n >= 1  move n / p for p in prime_factors(n)",
        "",
        P,
        "len(prime_factors(n)) % 2 == 0",
    ),
    (
        "state n where n >= 1  split i..n - 1 for i in 1..n",
        "",
        Sg,
        "lowbit(n)",
    ),
    (
        "state h: heaps  move g for g in product([[x - 1, x] for x in h]) if g != h",
        "",
        P,
        "all(x % 2 == 0 for x in h)",
    ),
    (
        "state h: heaps  move [x - 1 for x in h] if len(h) > 0",
        "",
        P,
        "max([0] + h) % 2 == 0",
    ),
    (
        "state h: heaps  move rest + [x + y] for (x, others) in picks(h) for (y, rest) in picks(others)",
        "",
        P,
        "len(h) == 0 or len(h) % 2 == 1",
    ),
    (
        "state h: list  move [if j == i then x else h[j] for j in indices(h)] for i in indices(h) for x in 0..h[i] - 1",
        "",
        P,
        "xor(h) == 0",
    ),
    (
        "state h: list where len(h) >= 2  lose if h[0] == 0  move h[0 := h[i], i := h[0] - 1] for i in 1..len(h) - 1",
        "",
        P,
        "h[0] == min(h)",
    ),
    (
        "state a, b symmetric  move (a, b - k * a) if a > 0 for k in 1..b / a",
        "",
        P,
        "a == 0 or (a < b and b * b < a * (a + b))",
    ),
];

#[test]
fn true_claims_are_proved_and_their_certificates_verify() {
    for &(rules, any, about, formula) in TRUE.iter().chain(FURTHER) {
        let report = prove(rules, any, about, formula);
        assert_eq!(report.status, Status::Proved, "{rules}: {:?}", report.open);
        assert!(
            verify(&report.certificate.unwrap().to_json(), &Budget::default())
                .unwrap()
                .valid
        );
        assert!((3..=9).contains(&report.proof.len()), "{:?}", report.proof);
    }
}

#[test]
fn a_claim_that_fails_only_far_away_is_refuted_there() {
    for (rules, any, about, formula, position, actual) in [
        (
            BASH,
            "",
            P,
            "n % 3 == 0 or n == 2 ** 40",
            "1099511627776",
            "N",
        ),
        (
            BASH,
            "",
            Sg,
            "if n > 1e15 then 7 else n % 3",
            "1000000000000001",
            "2",
        ),
        (
            BASH,
            "m",
            P,
            "n % (m + 1) == 0 and not (m == 1e9 and n == 2e9 + 2)",
            "2000000002",
            "P",
        ),
        (
            PRIME_POWERS,
            "",
            P,
            "n % 6 == 0 and n < 1e12",
            "1000000000002",
            "P",
        ),
        (
            KAYLES,
            "",
            P,
            "n == 0 or n == 1e18",
            "1000000000000000000",
            "N",
        ),
        (
            FURTHER[0].0,
            "m",
            P,
            "n % (m + 1) == 0 or (m == 2 and n == 2 ** 40)",
            "1099511627776",
            "N",
        ),
        (LASKER, "", P, "n % 2 ** 30 == 0", "1073741824", "N"),
    ] {
        let found = prove(rules, any, about, formula)
            .counterexample
            .unwrap_or_else(|| panic!("{formula}"));
        assert_eq!(
            (found.position[0].to_string(), found.actual.to_string()),
            (position.into(), actual.into())
        );
    }
}

#[test]
fn a_claim_about_a_huge_param_is_proved_for_all_its_values() {
    let rules = BASH.replace("= 2", "= 1e15");
    assert_eq!(
        prove(&rules, "", Sg, "n % (m + 1)")
            .certificate
            .unwrap()
            .any,
        ["m"]
    );
    assert_ne!(prove(&rules, "", P, "n % m == 0").status, Status::Proved);
}

#[test]
fn a_small_counterexample_comes_with_the_move_that_shows_it() {
    let found = prove(BASH, "m", P, "n % 2 == 0").counterexample.unwrap();
    assert_eq!(
        (&found.params["m"], &found.position[..]),
        (&Value::from(2), &[Value::from(2)][..])
    );
    assert_eq!(found.explanation[1].english(), "The move to 0 wins.");
}

#[test]
fn a_limit_gives_unknown_and_a_faulty_formula_an_error() {
    let rules = Rules::from_text(WYTHOFF).unwrap();
    let report = prove_within(
        &rules,
        "",
        P,
        TRUE[8].3,
        &Budget::default().with_time(Duration::ZERO),
    )
    .unwrap();
    assert_eq!(
        (report.status, report.stopped.unwrap().kind()),
        (Status::Unknown, ErrorKind::Time)
    );
    let error = prove_within(&rules, "", P, "a / b == 0", &Budget::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
}

#[test]
fn the_strategy_wins_at_huge_positions() {
    for (rules, any, formula, position) in [
        (
            PRIME_POWERS,
            "",
            "n % 6 == 0",
            Value::from(1_000_000_000_000_000_000u64),
        ),
        (BASH, "m", "n % (m + 1) == 0", Value::from(1u64 << 60)),
        (
            NIM,
            "",
            "xor(h) == 0",
            Value::list([5u64, 1 << 50, 3 << 49]),
        ),
    ] {
        let narrowed =
            Rules::from_text(&prove(rules, any, P, formula).strategy.unwrap().rules).unwrap();
        let (budget, formula) = (
            Budget::default(),
            Formula::from_text(&narrowed, formula, Type::Bool).unwrap(),
        );
        let mut interpreter = Interpreter::new(&narrowed, &budget);
        let options = interpreter.options(&State(vec![position])).unwrap();
        assert!(options.iter().any(
            |option| interpreter.formula(&formula, &option.to[0].0).unwrap() == Value::Bool(true)
        ));
    }
    let proof = prove(PRIME_POWERS, "", P, "n % 6 == 0").proof;
    assert!(
        proof
            .iter()
            .any(|step| step.english().ends_with("take n % 6.")),
        "{proof:?}"
    );
}

#[test]
fn the_winning_move_is_named_by_its_label() {
    let advice = |rules: &str, any, formula| {
        prove(rules, any, P, formula)
            .strategy
            .unwrap()
            .advice
            .english()
    };
    assert_eq!(advice(BASH, "m", "n % (m + 1) == 0"), "take n % (m + 1)");
    let labelled = format!("{NIM} as \"leave {{x}} of {{h[i]}}\"");
    assert_eq!(
        advice(&labelled, "", "xor(h) == 0"),
        "leave h[i] ^ xor(h) of h[i], for a suitable i"
    );
}

#[test]
fn an_automaton_is_learned_where_there_is_no_formula() {
    for (rules, about, readable) in [
        ("state n  move n - 1  move n / 2 if n > 0", Sg, true),
        (WYTHOFF, P, false),
    ] {
        let rules = Rules::from_text(rules).unwrap();
        let report = Prover::new(&rules, &[], &Budget::default())
            .unwrap()
            .learn(about)
            .unwrap();
        assert_eq!(
            (report.status, report.formula.is_some()),
            (Status::Proved, readable)
        );
    }
}

#[test]
fn ranks_are_found_for_many_kinds_of_state() {
    for (rules, any, rank) in [
        (BASH, "m", Some("n")),
        (NIM, "", Some("sum(h)")),
        (
            "state x where x <= 100  move x + k for k in 1..3",
            "",
            Some("100 - x"),
        ),
        (
            "state a, b  move (a - 1, b + k) for k in 0..b + 5  move (a, b - 1)",
            "",
            Some("a; b"),
        ),
        (
            "state x, goal  start(n) = (1, n)  lose if x >= goal  move (x * k, goal) for k in 2..9",
            "",
            Some("goal - x"),
        ),
        (
            "state s: string  move s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] == s[i + 1]",
            "",
            Some("len(s)"),
        ),
        (
            "state s: string  move s[:i] + \"--\" + s[i + 2:] for i in indices(s) if s[i:i + 2] == \"++\"",
            "",
            Some("count(s, \"+\")"),
        ),
        (
            "state c: set  move c[i := x] for i in indices(c) for x in 0..c[i] - 1 if x not in c",
            "",
            Some("sum(c)"),
        ),
        (
            "state h: list  move h[i := h[i] - 1, i + 1 := h[i + 1] + 2] for i in 0..len(h) - 2",
            "",
            Some("h"),
        ),
        (
            "state h: list  move h[i := h[i] - 1, j := h[j] + 1] for i in indices(h) for j in indices(h)",
            "",
            None,
        ),
        (
            "state n  move if n % 2 == 0 then n / 2 else 3 * n + 1 if n > 1",
            "",
            None,
        ),
        ("state n  move n - 1  move n if n == 1e12", "", None),
    ] {
        let rules = Rules::from_text(rules).unwrap();
        let found = Prover::new(&rules, &names(any), &Budget::default())
            .unwrap()
            .termination()
            .unwrap();
        assert_eq!(
            found.map(|found| found.rank.join("; ")).as_deref(),
            rank,
            "{}",
            rules.source().text
        );
    }
}

#[test]
fn a_period_is_certified_and_a_wrong_one_rejected() {
    for (rules, preperiod, period, saltus) in [
        (KAYLES, 71, 12, 0),
        (LASKER, 1, 4, 4),
        ("state n  move n - k for k in 1..n if k != 2", 0, 4, 2),
    ] {
        let (rules, budget) = (Rules::from_text(rules).unwrap(), Budget::default());
        let valid = |period| {
            verify(
                &period_certificate(&rules, preperiod, period, saltus, &budget)
                    .unwrap()
                    .to_json(),
                &budget,
            )
            .unwrap()
            .valid
        };
        assert_eq!(
            (valid(period), valid(period + 1)),
            (true, false),
            "{}",
            rules.source().text
        );
    }
}

#[test]
fn positions_are_counted_without_visiting_them() {
    let count = |rules: &str, formula: &str, top: u64| {
        let rules = Rules::from_text(rules).unwrap();
        let ranges = vec![(0.into(), top.into()); rules.axes().len()];
        Prover::new(&rules, &[], &Budget::default())
            .unwrap()
            .count(
                &Formula::from_text(&rules, formula, Type::Bool).unwrap(),
                &ranges,
            )
            .unwrap()
            .map(|count| count.to_string())
    };
    assert_eq!(
        count(BASH, "n % 3 == 0", 3_000_000_000_000).unwrap(),
        "1000000000001"
    );
    assert_eq!(count(WYTHOFF, TRUE[8].3, 10).unwrap(), "9");
    assert_eq!(count(BASH, "is_prime(n)", 100), None);
}
