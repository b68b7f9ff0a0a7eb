use fastrand::Rng;
use grundy_base::Budget;
use grundy_infer::apply::count;
use grundy_lang::{Int, Interpreter, Value};

use crate::apply::{KAYLES, WYTHOFF, game};

const HUGE: i128 = 10i128.pow(18);

fn counted(rules: &str, formula: &str, ranges: &[(i128, i128)]) -> Option<Int> {
    let (rules, claims) = game(rules, formula);
    let ranges: Vec<_> = ranges
        .iter()
        .map(|&(from, to)| (from.into(), to.into()))
        .collect();
    count(
        &rules,
        claims.outcomes().unwrap(),
        &ranges,
        &Budget::default(),
    )
    .unwrap()
}

fn enumerated(rules: &str, formula: &str, ranges: &[(i128, i128)]) -> Int {
    let ((rules, claims), budget) = (game(rules, formula), Budget::default());
    let mut interpreter = Interpreter::new(&rules, &budget);
    let all = ranges.iter().fold(vec![Vec::new()], |all, &(from, to)| {
        all.iter()
            .flat_map(|start| (from..=to).map(move |n| [&start[..], &[Value::from(n)]].concat()))
            .collect()
    });
    let is_lost = |axes: &&Vec<Value>| {
        interpreter.opening(axes).unwrap().is_some() && {
            let arranged = rules.arrange_axes(axes).unwrap().unwrap();
            let verdict = interpreter
                .formula(&claims.outcomes().unwrap().formula, &arranged)
                .unwrap();
            [Value::Bool(true), Value::from(0)].contains(&verdict)
        }
    };
    all.iter().filter(is_lost).count().into()
}

const FORMULAS: &[(&str, &str)] = &[
    KAYLES,
    WYTHOFF,
    (
        "state n",
        "n in [0, 1, 15, 35] or n % 34 in [5, 9, 21, 25, 29]",
    ),
    (
        "state n where n >= 7 and n % 5 != 1",
        "(3 * n - 100) / 4 % 7 / 2",
    ),
    (
        "state n",
        "let r = n % 10 in if n < 40 then r else (n / 3 - r) & 5",
    ),
    ("state n", "popcount(n) % 2 == 0"),
    ("state n", "is_fib(n) or n == 0"),
    ("state a, b", "a * b % 6 == 1 or a < 2"),
    (
        "state a, b symmetric where a > 0",
        "a % 2 == 1 and b % 3 == 0",
    ),
    (
        "state a, b  start(n) = (n - 4, n) where n != 9",
        "n % 4 == 1",
    ),
    ("state a, b, c", "a ^ b ^ c"),
];

#[test]
fn counts_agree_with_enumeration() {
    let mut rng = Rng::with_seed(4);
    for (rules, formula) in FORMULAS {
        let axes = game(rules, formula).0.axes().len();
        for offset in [0, 0, 0, 37, HUGE] {
            let ranges: Vec<_> = (0..axes).map(|_| offset + rng.i128(0..9)).collect();
            let ranges: Vec<_> = ranges
                .iter()
                .map(|&from| (from, from + rng.i128(0..[900, 50, 12][axes - 1])))
                .collect();
            assert_eq!(
                counted(rules, formula, &ranges),
                Some(enumerated(rules, formula, &ranges)),
                "{formula} {ranges:?}"
            );
        }
    }
}

#[test]
fn huge_counts_match_closed_forms() {
    let expect = |rules, formula, ranges: &[_], wanted: i128| {
        assert_eq!(counted(rules, formula, ranges), Some(wanted.into()))
    };
    expect(
        "param m = 1e9  state n",
        "n % (m + 1)",
        &[(1, HUGE)],
        HUGE / 1_000_000_001,
    );
    expect(
        "state a, b",
        "a * b % 2 == 1",
        &[(1, HUGE); 2],
        HUGE * HUGE / 4,
    );
    assert_eq!(counted("state n", "is_prime(n)", &[(0, HUGE)]), None);
}
