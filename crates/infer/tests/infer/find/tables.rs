//! Each family, on a table made from a known function. The formula must also give that function far past the table.

use grundy_base::{Budget, Source};
use grundy_infer::find::{DEFAULT_EFFORT, Data, Layout, Report, find_in_data};
use grundy_lang::{Formula, Interpreter, Rules, Type, Value};

fn search(data: &Data, effort: u64) -> Report {
    find_in_data(data, effort, &Budget::unlimited())
}

/// Tabulates `truth` with each axis below `side`, and compares what is found with it at larger positions.
#[track_caller]
fn recovers(axes: &str, side: u64, truth: &str) -> String {
    let (rules, budget) = (
        Rules::from_text(&format!("state {axes}")).unwrap(),
        Budget::unlimited(),
    );
    let read = |text: &str| {
        Formula::over(&rules, rules.axes(), Source::new("formula", text), None).unwrap()
    };
    let (wanted, width) = (read(truth), rules.axes().len() as u32);
    let mut interpreter = Interpreter::new(&rules, &budget);
    let mut table = format!("{axes}, answer\n");
    for code in 0..side.pow(width) {
        let position: Vec<Value> = (0..width)
            .map(|place| (code / side.pow(place) % side).into())
            .collect();
        let answer = match interpreter.formula(&wanted, &position).unwrap() {
            Value::Bool(lost) => if lost { "P" } else { "N" }.to_owned(),
            value => value.to_string(),
        };
        table += &format!(
            "{}, {answer}\n",
            position
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        );
    }
    let data = Data::read(&Source::new("table", table), Layout::Auto, 0).unwrap();
    let report = search(&data, DEFAULT_EFFORT / 6);
    let guess = if wanted.body.expr.ty == Type::Bool {
        report.p
    } else {
        report.sg
    };
    let text = guess
        .unwrap_or_else(|| panic!("nothing found for {truth}"))
        .formula
        .to_string();
    let (found, mut random) = (read(&text), fastrand::Rng::with_seed(5));
    for _ in 0..400 {
        let top = [3 * side, 1 << 20][random.usize(..2)];
        let position: Vec<Value> = (0..width).map(|_| random.u64(..top).into()).collect();
        let [found, wanted] =
            [&found, &wanted].map(|formula| interpreter.formula(formula, &position).unwrap());
        assert_eq!(found, wanted, "{text} at {position:?}");
    }
    text
}

#[test]
fn periods_with_exceptions_or_a_saltus() {
    assert_eq!(recovers("n", 60, "n % 7 in [0, 2]"), "n % 7 in [0, 2]");
    assert_eq!(
        recovers("n", 200, "if n == 17 then 9 else [3, 1, 4, 1, 5][n % 5]"),
        "if n == 17 then 9 else [3, 1, 4, 1, 5][n % 5]"
    );
    recovers("n", 200, "4 * (n / 6) + [0, 1, 0, 2, 3, 1][n % 6]");
    recovers("n", 200, "[n / 3, 0, 7][n % 3]");
    recovers(
        "a, b",
        30,
        "[0, 2, 1, 3, 0, 0, 1, 4, 2, 2, 0, 1][a % 3 * 4 + b % 4]",
    );
}

#[test]
fn digits_and_recurrences() {
    recovers("n", 400, "2 * n + popcount(n) % 2");
    recovers(
        "n",
        400,
        "def g(x) = if x % 2 == 0 then x / 2 else g(x / 2); g(n)",
    );
    recovers(
        "n",
        3000,
        "def z(x) = if x < 10 then x > 4 else z((x + 9) / 10); z(n)",
    );
    recovers("n", 2000, "popcount(n & n / 2) % 3 == 0");
    recovers("n", 400, "sum(digits(n, 3)) % 4");
    recovers("a, b", 24, "a & b == 0");
    recovers("n", 700, "xor(digits(n, 10))");
}

#[test]
fn runs_and_sparse_sets() {
    assert_eq!(
        recovers("n", 300, "(isqrt(8 * n + 1) - 1) / 2"),
        "(isqrt(8 * n + 1) - 1) / 2"
    );
    recovers(
        "n",
        600,
        "let z = isqrt(n / 3) in n < 3 * z * z + 2 * z + 1",
    );
    recovers(
        "n",
        3000,
        "def z(a, b, x) = if a < x then z(b, 2 * b + a, x) else a == x; z(1, 3, n)",
    );
}

#[test]
fn factors() {
    recovers("n", 500, "len(prime_factors(n + 1))");
    recovers(
        "n",
        300,
        "let f = prime_factors(n) in xor(count(f, p) for p in distinct(f))",
    );
    recovers("n", 900, "n % 2 == 0 and is_prime(n / 2)");
}

#[test]
fn several_coordinates() {
    recovers("a, b", 30, "(a % 5) ^ (b / 3)");
    recovers("a, b", 30, "abs(a - b) <= 1");
    recovers("a, b", 30, "3 * a * b + 2 * a + 7");
    recovers("a, b", 40, "(a + 2 * b) % 11 in [0, 3, 4]");
    recovers(
        "a, b",
        60,
        "let d = abs(a - b) in d % 2 == 0 and min(a, b) == isqrt(d * d / 2)",
    );
    recovers("a, b", 40, "b * b < a * (2 * b + a)");
}

#[test]
fn blocks_and_folds_over_the_axes() {
    recovers("a, b", 36, "3 * (a / 3 ^ b / 3) + (a + b) % 3");
    recovers("a, b, c", 12, "(a + 1) ^ (b + 1) == c + 1");
}

#[test]
fn formulas_read_plainly() {
    for (axes, plain) in [
        ("a, b", "a % 2 == 0 and b % 2 == 0"),
        ("a, b", "a % 4 in [1, 2] and b % 4 in [1, 2]"),
        ("n", "n % 5 in [0, 2]"),
    ] {
        assert_eq!(recovers(axes, 40, plain), plain);
    }
    let text = recovers("n", 400, "if n <= 30 then [2, 0, 1, 3][n % 4] else 1");
    assert!(!text.contains('/'), "{text}");
}

#[test]
fn noise_has_no_formula() {
    let mut random = fastrand::Rng::with_seed(6);
    for (length, values) in [(20, 2), (40, 2), (40, 4), (120, 2), (500, 3)] {
        let report = search(
            &Data::from_values(0, (0..length).map(|_| random.i64(..).rem_euclid(values))),
            DEFAULT_EFFORT / 12,
        );
        assert_eq!(
            report.sg.map(|guess| guess.formula.to_string()),
            None,
            "{length} values below {values}"
        );
        assert_eq!(
            report.clues.unwrap().growth.last().unwrap().positions,
            length
        );
    }
}

#[test]
fn a_period_after_long_chaos_needs_a_long_table() {
    let found = |length: i64| {
        let mut random = fastrand::Rng::with_seed(8);
        let values = (0..length).map(|n| {
            if n < 600 {
                random.i64(..).rem_euclid(9)
            } else {
                n % 7
            }
        });
        search(&Data::from_values(0, values), DEFAULT_EFFORT / 50)
            .sg
            .is_some()
    };
    assert_eq!([1900, 2600].map(found), [false, true]);
}

#[test]
fn extreme_tables_do_no_harm() {
    assert!(
        search(&Data::from_values(0, []), DEFAULT_EFFORT / 50)
            .sg
            .is_none()
    );
    let wild = [
        i64::MAX,
        i64::MIN,
        0,
        -1,
        1 << 40,
        i32::MIN.into(),
        i32::MAX.into(),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for first in [0, 1000, 1 << 31, i64::MAX as u64 - 100] {
        let data = Data::from_values(first, (0..80).map(|_| wild[random.usize(..wild.len())]));
        assert!(search(&data, DEFAULT_EFFORT / 50).sg.is_none());
    }
}

/// The formula for the values that `truth` has below `side`. All are above 0, and so must be all that it gives.
#[track_caller]
fn fits_with_gaps(axes: &str, side: i64, truth: impl Fn(&[i64]) -> Option<i64>) -> String {
    let (rules, budget) = (
        Rules::from_text(&format!("state {axes}")).unwrap(),
        Budget::unlimited(),
    );
    let width = rules.axes().len() as u32;
    let positions = (0..side.pow(width)).map(|code| {
        let numbers: Vec<i64> = (0..width).map(|at| code / side.pow(at) % side).collect();
        (
            Vec::from_iter(numbers.iter().map(|&n| Value::from(n))),
            truth(&numbers),
        )
    });
    let known = positions
        .clone()
        .filter_map(|(position, answer)| Some((position, answer?)));
    let data = Data::from_entries(Vec::new(), &Vec::from_iter(known), false).unwrap();
    let formula = search(&data, DEFAULT_EFFORT / 12).sg.unwrap().formula;
    for (position, answer) in positions {
        let value = Interpreter::new(&rules, &budget)
            .formula(&formula, &position)
            .unwrap()
            .as_i64();
        assert!(
            value > Some(0) && answer.is_none_or(|answer| value == Some(answer)),
            "{formula} at {position:?}"
        );
    }
    formula.to_string()
}

#[test]
fn no_value_stands_in_for_a_gap() {
    let cycle = |table: &'static [i64]| {
        move |at: &[i64]| Some(table[at[0] as usize % table.len()]).filter(|&value| value > 0)
    };
    assert_eq!(
        fits_with_gaps("n", 400, cycle(&[7, 0, 3, 0, 9, 0, 4, 0])),
        "[7, 3, 9, 4][n % 8 / 2]"
    );
    fits_with_gaps("n", 400, cycle(&[7, 3, 0, 9, 4, 8, 5]));
    fits_with_gaps("n", 400, |at| {
        Some(at[0] / 5 * 10 + cycle(&[7, 3, 0, 9, 4])(at)?)
    });
    fits_with_gaps("a, b", 30, |at| {
        cycle(&[7, 3, 9, 4, 0, 8, 5, 2, 6])(&[at[0] % 3 * 3 + at[1] % 3])
    });
    // A recurrence whose base cases start at 1.
    fits_with_gaps("n", 2000, |at| {
        let leading = at[0] / 5i64.pow(at[0].checked_ilog(5)?);
        Some([7, 3, 9, 4][leading as usize - 1])
    });
}
