//! A program answers rightly or stops with an error, whatever it is given.

use grundy_base::{Budget, Status};
use grundy_emit::{Extent, Input, Method, Options, Print, emit};
use grundy_lang::{Interpreter, Rules, Value};

use crate::batch::{Batch, Wanted};
use crate::{claims, written};

const NUMBER: &str = "expected a number";

/// Expressions over `a`, `h` and `s` that are errors at some values.
const PARTIAL: &[&str] = &[
    "7 / a",
    "7 % (a - 2)",
    "int(7 % a == 0)",
    "2 ** (a % 9 - 1)",
    "3 ** (a % 9 - 1)",
    "(1 << a % 9 - 1)",
    "(9 >> a - 1)",
    "isqrt(a - 1)",
    "popcount(a - 1)",
    "bit_length(a - 1)",
    "trailing_zeros(a)",
    "nim_mul(3, a - 1)",
    "len(zeckendorf(a - 1))",
    "len(divisors(a - 1))",
    "prime_factors(a)[0]",
    "len(digits(a - 1))",
    "len(digits(9, a))",
    "len(powers(a, 9))",
    "int(is_power(8, a))",
    "h[a - 1]",
    "[5, 6][a]",
    "h[a * 2 ** 64]",
    "len(h[a - 1 := 0])",
    "len(remove(h, a - 1))",
    "min(h)",
    "max(h)",
    "last(h)",
    "max(x % 4 for x in h)",
    "sum(x + max(h) for x in 0..a)",
    "(let (x, y) = h in x + y)",
    "len(s[a])",
    "len(s[a := \"x\"])",
    "len(s[0 := s[a:]])",
];

fn answers(input: &str, lines: &[&str]) -> (String, Wanted) {
    (
        input.into(),
        Some(lines.iter().map(|&line| vec![line.into()]).collect()),
    )
}

fn names(all: &[&str]) -> Vec<String> {
    all.iter().map(|&name| name.into()).collect()
}

fn values() -> Options {
    Options {
        print: Print::Value,
        ..Options::default()
    }
}

fn up_to(most: u64) -> [Extent; 1] {
    [Extent {
        most,
        ..Extent::default()
    }]
}

fn add_formula(
    batch: &mut Batch,
    text: &str,
    formula: &str,
    options: Options,
    run: (String, Wanted),
) {
    let rules = Rules::from_text(text).unwrap();
    batch.add(
        &rules,
        Method::Formulas(&claims(&rules, formula)),
        options,
        vec![run],
    );
}

pub fn add_to(batch: &mut Batch) {
    add_bad_words(batch);
    add_conditions(batch);
    add_partial_operations(batch);
    add_cycles(batch);
    add_checked(batch);
}

fn add_bad_words(batch: &mut Batch) {
    for (input, opening, ending) in [
        (Input::Count, "2", ""),
        (Input::Eof, "", ""),
        (Input::Zero, "", "0 0"),
        (Input::Single, "", ""),
    ] {
        let (first, printed) = if input == Input::Single {
            ("", "")
        } else {
            ("1 1 2", "3\n")
        };
        let lines: Vec<_> = printed.lines().chain(["1000000000000000005"]).collect();
        let run = answers(
            &format!("{opening} {first} 1000000000000000000 1 5 {ending}"),
            &lines,
        );
        add_formula(
            batch,
            "state n, h: list",
            "n + xor(h)",
            Options { input, ..values() },
            run,
        );
        for bad in [
            "1000000000000000001 0",
            "18446744073709551617 0",
            "-1 0",
            "1 -1",
            "1 1 -1",
            "1 10000001",
            "1",
            "1 2 5",
        ] {
            batch.stops(&format!("{opening} {first} {bad}"), printed, NUMBER);
        }
        for bad in ["x 0", "1 1 5x", "1 1 1.5", "1 1 1e3"] {
            batch.stops(&format!("{opening} {first} {bad}"), printed, "");
        }
    }
    let options = Options {
        read: names(&["flag"]),
        sum: true,
        ..values()
    };
    let run = answers("1  1  2 ab c", &["3"]);
    add_formula(
        batch,
        "param flag = true  state s: string",
        "len(s) * int(flag)",
        options,
        run,
    );
    for bad in ["", "2  1  1 a", "1", "1  -1", "1  1  -1"] {
        batch.stops(bad, "", NUMBER);
    }
    batch.stops("1  1  2 a", "", "missing");
}

fn add_conditions(batch: &mut Batch) {
    // The test of `m` must come before the division, and that of `share` after it.
    let text =
        "param top = 9  param m = 2 where 1 <= m <= top  param share = 12 / m where share != 4
        param fixed = 5 where fixed != top  state a, b where a < b";
    let options = Options {
        read: names(&["top"]),
        any: names(&["m"]),
        ..values()
    };
    add_formula(
        batch,
        text,
        "share + 6 / (b - a)",
        options,
        answers("9  1  2 1 4", &["8"]),
    );
    batch.stops("9  1  0 1 4", "", "m breaks");
    batch.stops("9  1  10 1 4", "", "m breaks");
    batch.stops("9  1  3 1 4", "", "share breaks");
    batch.stops("5  1  2 1 4", "", "fixed breaks");
    batch.stops("9  2  2 1 4  2 4 1", "8\n", "illegal");

    // An opening is legal only if its state is, which must be seen without building that.
    let text = "state h: list  start(n, k) = [1] * n + [k - 3] where n != 2";
    let run = answers("1  1000000000000000000 3", &["3"]);
    add_formula(batch, text, "n % 2 + k", values(), run);
    batch.stops("1  2 3", "", "illegal");
    batch.stops("1  1 2", "", "illegal");

    let rules = Rules::from_text("param m = 2  state n  move n - k for k in 1..m").unwrap();
    let mut guess = claims(&rules, "n % (m + 1)");
    guess.sg.as_mut().unwrap().status = Status::Conjectured;
    let options = Options {
        any: names(&["m"]),
        ..values()
    };
    batch.add(
        &rules,
        Method::Formulas(&guess),
        options,
        vec![answers("1  2 7", &["1"])],
    );
    batch.stops("1  -3 7", "", NUMBER);
}

/// A program stops exactly where the interpreter does.
fn add_partial_operations(batch: &mut Batch) {
    let (rules, budget) = (
        Rules::from_text("state which, a, h: list, s: string").unwrap(),
        Budget::default(),
    );
    let branches = PARTIAL
        .iter()
        .enumerate()
        .map(|(at, expression)| format!("if which == {at} then {expression} else "));
    let claims = claims(&rules, &(String::from_iter(branches) + "0"));
    let (mut defined, mut wanted, mut runs) = (String::new(), Vec::new(), Vec::new());
    for (which, expression) in PARTIAL.iter().enumerate() {
        let failures = runs.len();
        for (a, h) in [
            (0, &[][..]),
            (1, &[4, 5]),
            (2, &[4]),
            (0, &[4, 5, 6]),
            (3, &[4, 5]),
        ] {
            let axes = [
                which.into(),
                a.into(),
                Value::list(h.iter().copied()),
                Value::string("ab".chars()),
            ];
            let case: String = axes
                .iter()
                .map(|axis| format!(" {}", written(axis)))
                .collect();
            match Interpreter::new(&rules, &budget)
                .formula(&claims.values().unwrap().formula, &axes)
            {
                Ok(value) => {
                    defined += &case;
                    wanted.push(vec![value.to_string()]);
                }
                Err(_) => runs.push((case, None)),
            }
        }
        assert!(runs.len() > failures, "{expression} never fails");
    }
    runs.push((defined, Some(wanted)));
    batch.add(
        &rules,
        Method::Formulas(&claims),
        Options {
            input: Input::Eof,
            ..values()
        },
        runs,
    );
}

fn add_cycles(batch: &mut Batch) {
    let read = |name| Options {
        read: names(&[name]),
        ..values()
    };
    let edges =
        Rules::from_text("param edges = [(1, 2)]  state v  move y for (x, y) in edges if x == v")
            .unwrap();
    batch.add(
        &edges,
        Method::Table(&up_to(10)),
        read("edges"),
        vec![answers("2  1 2  2 3  2  1 2", &["0", "1"])],
    );
    batch.stops("2  1 2  2 1  2  3 1", "0\n", "cycle");
    batch.stops("1  1 2  1  11", "", NUMBER);

    // This memo is an array.
    let ring = Rules::from_text("param step = 1  state v where v < 10  move v - step").unwrap();
    batch.add(
        &ring,
        Method::Table(&up_to(9)),
        read("step"),
        vec![answers("1  1 3", &["1"])],
    );
    batch.stops("0  1 3", "", "cycle");

    // The graph is smaller than the range.
    let lists =
        Rules::from_text("param next = [[1], []]  state v  move y for y in next[v]").unwrap();
    batch.add(
        &lists,
        Method::Table(&up_to(100_000)),
        read("next"),
        vec![answers("2  1 1  0  2  0 1", &["1", "0"])],
    );
    batch.stops("2  1 2  0  1  0", "", "index");

    let defs = "param p = [0]  state v
        def root(v) = if p[v] == v then v else root(p[v])
        def paths(v) = if v == 0 then 1 else paths(p[v]) ^ paths(0)";
    add_formula(
        batch,
        defs,
        "root(v) + paths(v)",
        read("p"),
        answers("2 0 0  1  1", &["0"]),
    );
    batch.stops("3 0 2 1  2  0 1", "1\n", "recursion");
    batch.stops("2 0 1  1  1", "", "cycle");

    let chain = Rules::from_text("state n  move n - 1").unwrap();
    batch.add(
        &chain,
        Method::Table(&up_to(10u64.pow(12))),
        values(),
        vec![answers("1 10001", &["1"])],
    );
    batch.stops("2  3  1000000000000", "1\n", "recursion");
}

fn add_checked(batch: &mut Batch) {
    let rules = Rules::from_text("state n, h: heaps, s: string").unwrap();
    let extents = [
        Extent {
            least: 2,
            most: 5,
            ..Extent::default()
        },
        Extent {
            most: 3,
            least_len: 1,
            len: 2,
            ..Extent::default()
        },
        Extent {
            least_len: 2,
            len: 3,
            chars: Some("ab".into()),
            ..Extent::default()
        },
    ];
    let formula = claims(&rules, "n + len(h) + len(s)");
    batch.add(
        &rules,
        Method::Checked(&formula, &extents),
        values(),
        vec![answers("2  2 1 1 ab  5 2 3 3 bba", &["5", "10"])],
    );
    for outside in [
        "1 1 1 ab",
        "6 1 1 ab",
        "2 1 0 ab",
        "2 1 4 ab",
        "2 3 1 1 1 ab",
        "2 1 1 a",
        "2 1 1 abab",
        "2 1 1 ac",
    ] {
        batch.stops(&format!("1 {outside}"), "", "");
    }

    // The formula is false at 2, where it was not compared, so it must not judge the move to there.
    let rules = Rules::from_text("state n  move n - 2  move n - 1").unwrap();
    let formula = claims(&rules, "n % 3 == 0 or n == 2");
    let options = Options {
        print: Print::Move,
        ..Options::default()
    };
    let extents = [Extent {
        least: 3,
        most: 9,
        ..Extent::default()
    }];
    batch.add(
        &rules,
        Method::Checked(&formula, &extents),
        options,
        vec![answers("2  4 6", &["First 3", "Second"])],
    );
}

#[test]
fn a_checked_formula_says_where_it_holds_and_reads_no_param() {
    let rules = Rules::from_text("param m = 1  state n  move n - m").unwrap();
    let (formula, extents) = (
        claims(&rules, "n % 2 == 0"),
        [Extent {
            least: 2,
            most: 9,
            ..Extent::default()
        }],
    );
    let with = |options| {
        emit(
            &rules,
            Method::Checked(&formula, &extents),
            &options,
            &Budget::default(),
        )
    };
    let source = with(Options::default()).unwrap();
    assert!(
        source.contains("not proved in general") && source.contains("Valid for 2 <= n <= 9;"),
        "{source}"
    );
    assert!(
        with(Options {
            any: names(&["m"]),
            ..Options::default()
        })
        .is_err()
    );
}
