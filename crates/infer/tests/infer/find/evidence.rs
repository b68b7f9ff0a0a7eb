//! Games that leave their pattern where no table looks. A formula must be right there, or not be offered.

use grundy_base::Budget;
use grundy_infer::find::{DEFAULT_EFFORT, Report, Request, find};
use grundy_lang::{Formula, Interpreter, Rules, Type, Value};
use grundy_solve::Range;

const NIM: &str = "move h[i := x] for i in indices(h) for x in 0..h[i] - 1";
const ODD_DIGITS: &str =
    r#"state s: string  move s[:i] + s[i + 1:] for i in indices(s) if s[i] in "13579""#;

struct Found {
    rules: Rules,
    report: Report,
}

fn request(any: &[&str], ranges: &[(&str, Range)]) -> Request {
    Request {
        any: any.iter().map(|&name| name.into()).collect(),
        ranges: ranges
            .iter()
            .map(|(name, range)| ((*name).into(), range.clone()))
            .collect(),
        effort: DEFAULT_EFFORT / 5,
        ..Request::default()
    }
}

fn search(text: &str, request: &Request) -> Found {
    let rules = Rules::from_text(text).unwrap();
    let report = find(&rules, request, &Budget::unlimited()).unwrap();
    Found { rules, report }
}

fn plain(text: &str) -> Found {
    search(text, &request(&[], &[]))
}

fn string(text: &str) -> Value {
    Value::string(text.chars())
}

impl Found {
    /// What each formula that was offered says of a position: whether it is lost.
    fn verdicts(&self, params: &[(&str, Value)], position: &[Value]) -> Vec<(&str, bool)> {
        let (rules, budget, mut verdicts) = (
            self.rules.with_params(params).unwrap(),
            Budget::unlimited(),
            Vec::new(),
        );
        for (guess, ty) in [(&self.report.p, Type::Bool), (&self.report.sg, Type::Int)] {
            let Some(guess) = guess else { continue };
            let formula = Formula::from_text(&rules, guess.formula.text(), ty).unwrap();
            let value = Interpreter::new(&rules, &budget)
                .formula(&formula, position)
                .unwrap_or_else(|error| panic!("{}: {error}", guess.formula));
            verdicts.push((
                guess.formula.text(),
                value == Value::Bool(true) || value == Value::from(0),
            ));
        }
        verdicts
    }

    #[track_caller]
    fn is_not_wrong(&self, params: &[(&str, Value)], position: &[Value], is_lost: bool) {
        for (formula, verdict) in self.verdicts(params, position) {
            assert_eq!(verdict, is_lost, "{formula} at {params:?} {position:?}");
        }
    }

    #[track_caller]
    fn is_right(&self, params: &[(&str, Value)], position: &[Value], is_lost: bool) {
        assert!(self.report.p.is_some());
        self.is_not_wrong(params, position, is_lost);
    }
}

#[test]
fn strings_hold_characters_that_the_rules_do_not_name() {
    let found = plain(ODD_DIGITS);
    found.is_right(&[], &[string("2")], true);
    found.is_right(&[], &[string("x7y")], false);
    let by_order = plain(
        r#"param low = "d"  state s: string  move s[1:] if len(s) > 0 and low <= s[0] <= "k""#,
    );
    for (text, is_lost) in [("c", true), ("f", false), ("z", true)] {
        by_order.is_not_wrong(&[], &[string(text)], is_lost);
    }
}

#[test]
fn a_formula_names_no_stand_in_character() {
    let found = plain(r#"state s: string  move s[i := "x"] for i in indices(s) if s[i] != "x""#);
    found.is_right(&[], &[string("qx")], false);
    let coins =
        r#"state s: string  move s[i := "0"] for i in indices(s) if s[i] == "1" and i % 3 == 0"#;
    let coins = search(coins, &Request::default());
    coins.is_right(&[], &[string("q001")], false);
}

#[test]
fn given_characters_narrow_the_claim_only_on_request() {
    let ranges = [(
        "s",
        Range::Strings {
            lengths: 0..=8,
            alphabet: vec!['1', '2'],
        },
    )];
    search(ODD_DIGITS, &request(&[], &ranges)).is_right(&[], &[string("32")], false);
    let narrow = search(
        ODD_DIGITS,
        &Request {
            only_given_chars: true,
            ..request(&[], &ranges)
        },
    );
    assert_eq!(
        narrow.report.sg.unwrap().formula.text(),
        r#"count(s, "1") % 2"#
    );
}

#[test]
fn a_where_that_starts_high_does_not_end_the_testing() {
    let telephone = r#"state s: string where len(s) >= 11 and all(c in "8a" for c in s)
        win if len(s) == 11 and s[0] == "8"
        move s[:i] + s[i + 1:] for i in indices(s)"#;
    let found = search(
        telephone,
        &Request {
            effort: DEFAULT_EFFORT,
            values: false,
            ..Request::default()
        },
    );
    found.is_not_wrong(&[], &[string("8a8aaaaaaaaaa")], false);
    found.is_not_wrong(&[], &[string("aaaaaaaaaaaaa")], true);
    let large = "state h: list where all(x >= 50 for x in h)  lose if len(h) > 3
        move h[i := h[i] - 1] for i in indices(h)";
    plain(large).is_not_wrong(&[], &[Value::list([51, 50, 50, 50])], true);
    let apart = "state n where n <= 40 or n >= 1e6  move n - 1 if n <= 40";
    plain(apart).is_not_wrong(&[], &[1_000_001.into()], true);
}

#[test]
fn the_numbers_of_the_rules_are_tested() {
    let bash = |ending: &str| plain(&format!("state n  {ending}  move n - k for k in 1..3"));
    bash("lose if n == 50 * 100 * 1000 + 1").is_not_wrong(&[], &[5_000_001.into()], true);
    bash("lose if 3 * n * n + 1 == 45724736250571564").is_not_wrong(
        &[],
        &[123_456_789.into()],
        true,
    );
    bash("start(a) = a  lose if n == 7000001").is_not_wrong(&[], &[7_000_002.into()], false);
    let both =
        plain("state a, b  lose if a == 5000 and b == 7001  move (a - 1, b)  move (a, b - 1)");
    both.is_not_wrong(&[], &[5000.into(), 7001.into()], true);
    let long = plain(&format!("state h: heaps  lose if len(h) > 120  {NIM}"));
    long.is_not_wrong(&[], &[Value::list([1; 121])], true);
    let word = plain(r#"state s: string  lose if "abcabccbabacc" in s  move s[1:] if len(s) > 0"#);
    word.is_not_wrong(&[], &[string("abcabccbabacc")], true);
}

#[test]
fn a_number_that_no_test_can_pass_leaves_no_formula() {
    plain("state n  move n - k for k in 1..min(n, 1e9)").is_not_wrong(
        &[],
        &[1_000_000_001.into()],
        true,
    );
    // A bound changes nothing below it.
    let bounded = plain("state n where n <= 1e9  move n - k for k in 1..n");
    assert_eq!(bounded.report.sg.unwrap().formula.text(), "n");
}

#[test]
fn params_are_tested_wherever_they_are_legal() {
    let any = |text: &str| search(text, &request(&["m"], &[]));
    let bash = "state n  move n - k for k in 1..m";
    let rare = any(&format!(
        "param m = 2 where m >= 1  {bash}  lose if m == 777 and n == 5"
    ));
    rare.is_not_wrong(&[("m", 777.into())], &[5.into()], true);
    let high =
        any("param m = 9000 where 5000 <= m <= 9100  state n  move n - 1  move n - 2 if m < 5003");
    high.is_not_wrong(&[("m", 5001.into())], &[2.into()], false);
    let signed = search(
        &format!("param m = 2  {bash}"),
        &Request {
            effort: DEFAULT_EFFORT,
            ..request(&["m"], &[])
        },
    );
    signed.is_right(&[("m", (-1).into())], &[5.into()], true);
    signed.is_right(&[("m", (-30).into())], &[5.into()], true);
    signed.is_right(&[("m", 3.into())], &[5.into()], false);
}

#[test]
fn given_ranges_are_checked_in_full() {
    let rare = "state n  move n - k for k in [1, 2]  move n - 3 if n > 9 and n * n % 300007 == 49";
    let ranges = [("n", Range::Numbers(0..=400_000))];
    search(rare, &request(&[], &ranges)).is_not_wrong(&[], &[300_000.into()], false);
    let rare =
        "param m = 2 where m >= 1  state n  move n - 1  move n - 2 if m * m * m % 1009 == 635";
    let found = search(rare, &request(&["m"], &[("m", Range::Numbers(1..=100))]));
    found.is_not_wrong(&[("m", 87.into())], &[2.into()], false);
}

#[test]
fn a_formula_has_a_value_below_the_given_ranges() {
    let ranges = [("n", Range::Numbers(1..=500))];
    let halves = search(
        "state n  move n - d for d in divisors(n) if d < n",
        &request(&[], &ranges),
    );
    assert_eq!(halves.verdicts(&[], &[0.into()]).len(), 2);
    let ranges = [(
        "h",
        Range::Lists {
            lengths: 1..=3,
            max: 6,
        },
    )];
    let first = search(
        "state h: list  move h[0 := x] if len(h) > 0 for x in 0..h[0] - 1",
        &request(&[], &ranges),
    );
    assert_eq!(first.verdicts(&[], &[Value::list([0; 0])]).len(), 2);
}

#[test]
fn the_account_of_the_checks_is_true() {
    let finite = plain("state n where n <= 200  move n - 1")
        .report
        .sg
        .unwrap()
        .checked;
    assert_eq!((finite.positions, finite.far_positions), (201, 0));
    let ranges = [("a", Range::Numbers(40..=50)), ("b", Range::Numbers(3..=9))];
    let symmetric = search(
        "state a, b symmetric  move (x, b) for x in 0..a - 1",
        &request(&[], &ranges),
    );
    symmetric.is_right(&[], &[4.into(), 44.into()], false);
    let checked = plain(ODD_DIGITS).report.p.unwrap().checked;
    assert!(
        checked
            .ranges
            .iter()
            .any(|range| range.ends_with(r#"s.chars="13579a""#)),
        "{:?}",
        checked.ranges
    );
    let summary = checked.summary.english();
    assert!(summary.contains("others with lengths up to"), "{summary}");
}
