//! Whole games, by formula and by brute force, against the solver.

use Print::{Move, Value as Values, Winner};
use fastrand::Rng;
use grundy_base::Budget;
use grundy_emit::{Extent, Method, Options, Print};
use grundy_infer::apply::{Claims, solve};
use grundy_lang::{Interpreter, Kind, Rules, State, Value};
use grundy_solve::Solver;

use crate::batch::Batch;
use crate::{claims, written};

const KAYLES: &str = "state n  split [a, n - k - a] for k in 1..2 for a in 0..n - k";
const LASKER: &str = "state n  move n - k for k in 1..n  split [a, n - a] for a in 1..n - 1";
const LASKER_VALUE: &str =
    "if n % 4 == 3 then n + 1 else if n > 0 and n % 4 == 0 then n - 1 else n";
const WYTHOFF: &str = "state a, b  move (a - i, b) for i in 1..a  move (a, b - i) for i in 1..b  move (a - i, b - i) for i in 1..min(a, b)";
const EUCLID: &str = "state a, b symmetric  lose if a == 0  move (a - k * b, b) for k in 1..a / b";
const MOORE: &str = "param m = 2 where m >= 1  state h: heaps
    move g for g in product([0..x for x in h]) if 1 <= sum(int(g[i] < h[i]) for i in indices(h)) <= m";
const ANTI_NIM: &str =
    "state h: heaps  move h[i := x] for i in indices(h) for x in 0..h[i] - 1  misere";

/// Rules, the largest number, what is printed, and whether a case is a sum.
const TABLES: &[(&str, u64, Print, bool)] = &[
    (
        "state n  move n - k for k in squares(n)",
        3000,
        Winner,
        false,
    ),
    (KAYLES, 20, Move, true),
    (EUCLID, 30, Move, false),
    (ANTI_NIM, 3, Move, false),
    (
        "state a, b, c symmetric  win if a == 2 * b + 1  move (a - 1, b + 1, c - 2)",
        6,
        Move,
        true,
    ),
    (
        "state left, limit  start(n) = (n, n - 1) where n >= 1  move (left - t, 2 * t) for t in 1..min(left, limit)",
        40,
        Values,
        true,
    ),
    (
        "state c: set, b: bag  move (c[i := c[i] / 2], b[1:]) for i in indices(c) if c[i] > 0",
        5,
        Values,
        false,
    ),
    (
        "state s: string  move s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1] and s[i] != \"é\"",
        0,
        Move,
        false,
    ),
    (
        "state n  split p for k in 2..3 for p in partitions(n, k) as \"cut {(n, p)} {n > 4}\"  misere",
        7,
        Move,
        true,
    ),
];

/// Rules, a formula, what is printed, and whether a case is a sum. The param `m` varies from case to case.
const FORMULAS: &[(&str, &str, Print, bool)] = &[
    (
        "param m = 2 where m >= 1  param top = m + 1  state n  move n - k for k in 1..m as \"take {k}\"",
        "n % top",
        Move,
        true,
    ),
    (
        "state n  move n - k for k in [1] + prime_powers(n)",
        "n % 6 == 0",
        Move,
        false,
    ),
    (LASKER, LASKER_VALUE, Move, true),
    (
        WYTHOFF,
        "let d = abs(a - b) in min(a, b) == (d + isqrt(5 * d * d)) / 2",
        Move,
        false,
    ),
    (
        EUCLID,
        "a == 0 or (a < b and b * b < a * (a + b))",
        Move,
        false,
    ),
    (
        ANTI_NIM,
        "xor(h) == int(all(x == 1 for x in h))",
        Move,
        false,
    ),
    (
        "state h: heaps  move [x for x in remove(h, i) if x >= h[i]] for i in indices(h)",
        "all(count(h, x) % 2 == 0 for x in h)",
        Move,
        false,
    ),
    (
        MOORE,
        "all(sum((x >> b) & 1 for x in h) % (m + 1) == 0 for b in 0..bit_length(sum(h)))",
        Move,
        false,
    ),
    (
        "state n, q  move (n - k, 2 * k) for k in 1..min(n, q)",
        "n == 0 or q < zeckendorf(n)[0]",
        Move,
        false,
    ),
    (
        "state h: list  move h[i := h[i] - k, i - 1 := h[i - 1] + k] for i in 1..len(h) - 1 for k in 1..h[i]",
        "xor(h[i] for i in indices(h) if i % 2 == 1)",
        Move,
        true,
    ),
];

/// A case as it is written, and as states.
fn draw(rng: &mut Rng, rules: &Rules, most: u64, is_sum: bool) -> (String, Vec<State>) {
    let (budget, parts) = (Budget::default(), if is_sum { rng.usize(..4) } else { 1 });
    let openings = std::iter::repeat_with(|| {
        let axis = |kind| match kind {
            Kind::Natural => Value::from(rng.u64(..=most)),
            Kind::String => {
                Value::string((0..rng.usize(1..=4)).map(|_| ['a', 'é', '石'][rng.usize(..3)]))
            }
            _ => Value::list((0..rng.usize(..=4)).map(|_| rng.u64(..=most))),
        };
        let axes: Vec<_> = rules
            .axes()
            .iter()
            .map(|axis| axis.kind)
            .map(axis)
            .collect();
        Some((
            written(&Value::Tuple(axes.clone().into())),
            Interpreter::new(rules, &budget).opening(&axes).unwrap()?,
        ))
    });
    let (texts, states): (Vec<_>, _) = openings.flatten().take(parts).unzip();
    (
        if is_sum {
            format!("{parts} {}", texts.join(" "))
        } else {
            texts.join(" ")
        },
        states,
    )
}

/// The ways to print a move. Those of a `symmetric` game differ in their order, which has a test of its own.
fn move_lines(rules: &Rules, is_sum: bool, part: usize, to: &[State], label: &str) -> Vec<String> {
    match to {
        [only] if rules.program().symmetric => {
            let orderings = grundy_lang::choices::permutations(&only.0).into_iter();
            orderings
                .map(|fields| move_line(rules, is_sum, part, &[State(fields)], label))
                .collect()
        }
        _ => vec![move_line(rules, is_sum, part, to, label)],
    }
}

fn move_line(rules: &Rules, is_sum: bool, part: usize, to: &[State], label: &str) -> String {
    let count = rules.program().splits().then(|| to.len().to_string());
    let left: Vec<_> = count
        .into_iter()
        .chain(to.iter().flat_map(|state| &state.0).map(written))
        .collect();
    let is_labelled = label == "win" || rules.program().moves[0].label.is_some();
    let part = if is_sum {
        format!(" {}", part + 1)
    } else {
        String::new()
    };
    format!(
        "First{part} {}",
        if is_labelled {
            label.into()
        } else {
            left.join(" ")
        }
    )
}

/// The lines that the solver allows.
fn answers(solver: &mut Solver, rules: &Rules, sum: &[State], options: &Options) -> Vec<String> {
    let value = solver.sum_value(sum).unwrap();
    let (mut lines, budget) = (Vec::new(), Budget::default());
    for (part, state) in sum.iter().enumerate().filter(|_| options.print == Move) {
        for option in Interpreter::new(rules, &budget)
            .labelled_options(state)
            .unwrap()
        {
            if solver
                .sum_value(&[&sum[..part], &option.to, &sum[part + 1..]].concat())
                .unwrap()
                == 0
            {
                lines.extend(move_lines(
                    rules,
                    options.sum,
                    part,
                    &option.to,
                    &option.label.unwrap(),
                ));
            }
        }
    }
    match options.print {
        Values => vec![value.to_string()],
        _ if lines.is_empty() => vec![if value == 0 { "Second" } else { "First" }.into()],
        _ => lines,
    }
}

fn small_cases(rules: &Rules, most: u64, options: &Options) -> (String, Vec<Vec<String>>) {
    let (mut rng, budget) = (Rng::with_seed(6), Budget::default());
    let (mut solver, mut input, mut wanted) =
        (Solver::new(rules, &budget), String::new(), Vec::new());
    for _ in 0..40 {
        let (text, sum) = draw(&mut rng, rules, most, options.sum);
        let any = if options.any.is_empty() {
            String::new()
        } else {
            rules.param_values()[0].to_string()
        };
        input += &format!("\n{any} {text}");
        wanted.push(answers(&mut solver, rules, &sum, options));
    }
    (input, wanted)
}

/// Cases up to 10^18 whose winning moves can all be listed.
fn huge_cases(rules: &Rules, claims: &Claims, options: &Options) -> (String, Vec<Vec<String>>) {
    let (mut rng, mut input, mut wanted) = (Rng::with_seed(7), String::new(), Vec::new());
    for _ in 0..4 {
        let (text, sum) = draw(&mut rng, rules, 10u64.pow(18), options.sum);
        let solution = solve(rules, claims, &sum, 20, &Budget::default()).unwrap();
        let lines = solution.winning_moves.iter().flat_map(|found| {
            move_lines(
                rules,
                options.sum,
                found.part,
                &found.to,
                &found.label.english(),
            )
        });
        if solution.winning_moves_complete && !solution.winning_moves.is_empty() {
            input += &format!(
                "\n{} {text}",
                if options.any.is_empty() {
                    String::new()
                } else {
                    rules.param_values()[0].to_string()
                }
            );
            wanted.push(lines.collect());
        }
    }
    (input, wanted)
}

fn counted(
    all: impl IntoIterator<Item = (String, Vec<Vec<String>>)>,
) -> (String, Option<Vec<Vec<String>>>) {
    let (inputs, wanted): (String, Vec<_>) = all.into_iter().unzip();
    (
        format!("{}{inputs}", wanted.concat().len()),
        Some(wanted.concat()),
    )
}

pub fn add_to(batch: &mut Batch) {
    for &(text, most, print, sum) in TABLES {
        let (rules, options) = (
            Rules::from_text(text).unwrap(),
            Options {
                print,
                sum,
                ..Options::default()
            },
        );
        let runs = vec![counted([small_cases(&rules, most, &options)])];
        batch.add(
            &rules,
            Method::Table(&vec![
                Extent {
                    most,
                    len: 4,
                    ..Extent::default()
                };
                rules.axes().len()
            ]),
            options,
            runs,
        );
    }
    for &(text, formula, print, sum) in FORMULAS {
        let rules = Rules::from_text(text).unwrap();
        let (claims, any) = (
            claims(&rules, formula),
            Vec::from_iter(rules.param_named("m").ok().map(|_| "m".into())),
        );
        let with = |m: u64| {
            rules
                .with_params(&Vec::from_iter(any.iter().map(|name| (name, m.into()))))
                .unwrap()
        };
        let options = Options {
            print,
            sum,
            any: any.clone(),
            ..Options::default()
        };
        let most = if text.contains("state h") { 3 } else { 25 };
        let cases = [
            small_cases(&with(1), most, &options),
            small_cases(&with(7), most, &options),
            huge_cases(&with(1 << 40), &claims, &options),
        ];
        batch.add(
            &rules,
            Method::Formulas(&claims),
            options,
            vec![counted(cases)],
        );
    }
    add_moves_from_openings(batch);
    add_symmetric_moves(batch);
    add_read_params(batch);
    add_misere_tables(batch);
}

fn add_moves_from_openings(batch: &mut Batch) {
    let text = "state left, most  start(n) = (n, n - 1) where n >= 1  move (left - t, 2 * t) for t in 1..min(left, most)";
    let (rules, options) = (
        Rules::from_text(text).unwrap(),
        Options {
            print: Move,
            ..Options::default()
        },
    );
    let whole = rules.without_start();
    let claims = claims(&whole, "left == 0 or most < zeckendorf(left)[0]");
    let runs = vec![counted([
        small_cases(&rules, 60, &options),
        huge_cases(&rules, &claims, &options),
    ])];
    batch.add(&rules, Method::States(&claims), options, runs);
}

fn add_symmetric_moves(batch: &mut Batch) {
    let mut add = |text: &str, formula: &str, sum: bool, input: &str, lines: &[&str]| {
        let (rules, options) = (
            Rules::from_text(text).unwrap(),
            Options {
                print: Move,
                sum,
                ..Options::default()
            },
        );
        let runs = vec![(
            input.into(),
            Some(lines.iter().map(|&line| vec![line.into()]).collect()),
        )];
        batch.add(
            &rules,
            Method::Formulas(&claims(&rules, formula)),
            options,
            runs,
        );
    };
    let nim = "state a, b, c symmetric  move (a - k, b, c) for k in 1..a";
    add(
        nim,
        "a ^ b ^ c",
        false,
        "3  9 1 2  2 9 1  2 1 9",
        &["First 3 1 2", "First 2 3 1", "First 2 1 3"],
    );
    add(
        nim,
        "a ^ b ^ c",
        true,
        "1  2  1 0 1  2 9 1",
        &["First 2 2 3 1"],
    );
    let labelled = "state a, b symmetric  move (a - k, b) for k in 1..a as \"take {k} from a\"";
    add(
        labelled,
        "a == b",
        false,
        "2  3 7  7 3",
        &["First take 4 from a (a=7, b=3)"; 2],
    );
}

fn add_read_params(batch: &mut Batch) {
    let rules = Rules::from_text(
        "param m = 1  param S = [(1, [2])]  state n  move n - k - m for (j, ks) in S for k in [j] + ks",
    )
    .unwrap();
    let options = Options {
        print: Values,
        any: vec!["m".into()],
        read: vec!["S".into()],
        ..Options::default()
    };
    let set = Value::list([
        Value::Tuple(vec![2.into(), Value::list([5, 9])].into()),
        Value::Tuple(vec![3.into(), Value::list([0; 0])].into()),
    ]);
    let with = |m: i32| {
        rules
            .with_params(&[("m", m.into()), ("S", set.clone())])
            .unwrap()
    };
    let (input, wanted) = counted([0, 3].map(|m| small_cases(&with(m), 60, &options)));
    let runs = vec![
        (format!("{} {input}", written(&set)), wanted),
        ("0 1 0 61".into(), None),
        ("0 1 0 -1".into(), None),
    ];
    batch.add(
        &rules,
        Method::Table(&[Extent {
            most: 60,
            ..Extent::default()
        }]),
        options,
        runs,
    );
}

fn add_misere_tables(batch: &mut Batch) {
    let two_of = "state n  split [n - 2] if n >= 2  split [n - 3]  split [] if n == 1  misere";
    for (code, text, up_to, print) in [
        ("0.77", &*format!("{KAYLES}  misere"), Some(10), Move),
        ("0.133", two_of, None, Winner),
    ] {
        let (rules, options) = (
            Rules::from_text(text).unwrap(),
            Options {
                print,
                sum: true,
                ..Options::default()
            },
        );
        let strategy = grundy_games::misere::strategy(
            &grundy_games::heaps::Code::parse(code).unwrap(),
            up_to,
            &Budget::default(),
        )
        .unwrap();
        let runs = vec![counted([small_cases(
            &rules,
            up_to.unwrap_or(25),
            &options,
        )])];
        batch.add(&rules, Method::Misere(&strategy), options, runs);
    }
}
