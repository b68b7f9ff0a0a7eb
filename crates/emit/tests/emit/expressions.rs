//! Every operator and built-in function, against the interpreter.

use fastrand::Rng;
use grundy_base::Budget;
use grundy_emit::{Language, Method, Options, Print};
use grundy_lang::{Builtin, Interpreter, Rules, Value};

use crate::batch::Batch;
use crate::{claims, written};

const RULES: &str =
    "param pairs = [(1, [2, 3]), (4, [])]  param both = (\"ab\", [1])  param spot = (3, true)
    state which, a, b, h: list, s: string";
/// Tells lists apart, in few enough bits.
const DEFS: &str = "def mark(xs) = xor((xs[i] % 1009 + 1) * (i % 97 + 1) for i in indices(xs))
    def marks(xss) = mark([mark(xs) for xs in sorted(xss)])
    def even(n) = n == 0 or odd(n - 1)
    def odd(n) = n != 0 and even(n - 1)
    def fusc(n) = if n < 2 then n else if n % 2 == 0 then fusc(n / 2) else fusc(n / 2) ^ fusc(n / 2 + 1) + 1
    def first(pair, ignored) = let (x, y) = pair in x
    def twice(x) = x + x;";

/// These fit in 64 bits.
const NARROW: &[&str] = &[
    "(a - b) / 7 + (a - b) % 7 + a / -3 + a % -5 + int((a - b) % 3 == 0)",
    "(a - b) / (b % 9 - 10) + (-a >> 3) + (a >> b) + (~a & b) + (a ^ b | 5)",
    "(1 << a % 50) + 2 ** (b % 40) + 3 ** (a % 20) + (-1) ** (b % 2) + (-3 << b % 9)",
    "int(a > b) * 2000000000 * 2 + (if a > 5 then 100000 else 7) * 100000",
    "sum(k * 2000000000 for k in [1, 2, if a > 5 then 3 else 4]) + sum(k << 40 for k in 1..3)",
    "abs(a - b) + min(a, b, 7) + max(a, 9) + gcd(a - b, 12, b) + lcm(a % 99, b % 99 - 9) + isqrt(a)",
    "popcount(a) + 64 * bit_length(b) + lowbit(a - b) + trailing_zeros(b + 1) + nim_mul(a % 65536, b % 256)",
    "mark(digits(a)) + mark(digits(b, 3)) + mark(zeckendorf(a)) + mark(fibs(b)) + mark(powers(b % 5 + 1, a))",
    "mark([int(t) for t in [is_prime(a), is_prime_power(b), is_square(a), is_power(b, 2), is_fib(a), is_prime(-a)]])",
    "mark(primes(a % 300)) + mark(prime_powers(b % 300)) + mark(squares(a % 300 - 9)) + len(primes(b % 99999))",
    "mark(divisors(a)) + mark(prime_factors(b))",
    "prime_factors(a + 2)[0] + int(is_prime_power(a)) + 2 * int(is_prime_power(b - 3))",
    "len(h) + mex(h) + count(h, 1) + gcd(h) + xor(h) + min(h + [9]) + max([0] + [x % 8 for x in h]) + last([3] + h)",
    "sum(int(x == min(h)) + int(x < max([2] + h)) for x in h if x != xor(h)) + len([1 for x in h if x > max(h) / 2])",
    "if a - 3 > a then h[-3] + 1 / 0 + int(a % 0 == 0) else 7",
    "mark(sorted(h)) + 2 * mark(reversed(h)) + 3 * mark(distinct(h)) + mark(remove(h + [1], 0)) + mark(indices(h))",
    "mark(h[a % 9 - 3:]) + mark(h[:b % 9 - 3]) + mark(h[1:3] * (a % 4 - 1)) + mark((h + [5, 6])[0 := a, 1 := b])",
    "marks(subsets(h)) + marks(combinations(h, a % 5 - 1)) + marks(product([h, 1..b % 3]))",
    "marks(partitions(a % 9)) + marks(partitions(b % 12, a % 5)) + mark(flatten([h, [], [a]]))",
    "xor(x ^ mark(rest) for (x, rest) in picks(h)) + xor(x ^ y + 1 for (x, y) in combinations(sorted(h), 2))",
    "int(h < [1, 2]) + 2 * int((a, h) == (b, h)) + 4 * int([a] in [[1], [b]]) + 8 * int(a in h) + 16 * int(a in 2..b)",
    "int(any(x > y for x in h for y in h if y > 0) or all([x > 0 for x in h] + [a > 3]) and a not in [1, 2, 3, 5])",
    "1 + (if a > b then let t = a - b in t % 5 else len([x for x in h if x > 1])) + int(a > 1 and (let t = b in t > 2))",
    "len(s) + count(s, \"a\") + int(\"ab\" in s) + 2 * int(s[0] < \"b\") + int(s[1:] + \"a\" == \"a\" + s[:1] * 2)",
    "int(reversed(s) == s) + len(distinct(s)) + int(sorted(s) <= s[0 := \"b\"]) + int(max(s) in [\"a\", last(s)])",
    "sum(x + len(ys) for (x, ys) in pairs) + len(both[0] + s) + len(first(both[0 := s], 0)) + first(spot, h)",
    "let ((x, unused), zs) = ((a, b), h) in let dead = b in x % 7 + len(max(zs, [1])) + mark(twice(h)) + twice(x % 9)",
];

/// These do not.
const WIDE: &[&str] = &[
    "int(even(a % 50)) + fusc(b % 999)",
    "a * b - (a - b) * b / 7 + (a * b) % (b + 1)",
    "isqrt(5 * a * a) + int(is_square(a * a)) + sum(h) + lcm(a, b) + gcd(a * b, a * a) + abs(a * b - b * b)",
    "popcount(a * b) + bit_length(a * b) + trailing_zeros((a + 1) << 64) + lowbit(a * b) + (a * b >> b % 200)",
    "nim_mul(a, b) + mark(zeckendorf(a * b)) + mark(digits(a * b, 7)) + 10 ** 30 - 12345678901234567890123",
    "int(is_prime_power((101 + 2 * (a % 4)) ** (b % 10))) + mark(prime_factors(2 ** 64 - 1 - a % 200))",
    "mark(prime_factors(a + b)) + int(is_prime(a * 9 + 1)) + lcm([x % 9 for x in h]) + (a % 7) ** (b % 30)",
];

fn number(rng: &mut Rng) -> u64 {
    let hard = [
        1_000_003 * 1_000_033,
        101 * 101,
        103 * 103 * 103,
        3_215_031_751,
        10u64.pow(18),
        1 << 59,
        832_040,
    ];
    [
        rng.u64(..4),
        rng.u64(..200),
        rng.u64(..=10u64.pow(18)),
        hard[rng.usize(..hard.len())],
    ][rng.usize(..4)]
}

/// The formula in which `which` picks one of the expressions.
fn any_of(rules: &Rules, expressions: &[&str]) -> grundy_infer::apply::Claims {
    let branches = expressions
        .iter()
        .enumerate()
        .map(|(at, expression)| format!("if which == {at} then ({expression}) else "));
    claims(rules, &format!("{DEFS} {} 0", String::from_iter(branches)))
}

fn add(batch: &mut Batch, expressions: &[&str]) {
    let (rules, budget, mut rng) = (
        Rules::from_text(RULES).unwrap(),
        Budget::default(),
        Rng::with_seed(5),
    );
    let claims = any_of(&rules, expressions);
    let (mut input, mut wanted) = ((expressions.len() * 40).to_string(), Vec::new());
    for which in (0..expressions.len()).flat_map(|which| [which; 40]) {
        let (a, b) = (number(&mut rng), number(&mut rng));
        let h = Value::list((0..rng.usize(..5)).map(|_| number(&mut rng)));
        let axes = [
            which.into(),
            a.into(),
            b.into(),
            h,
            Value::string((0..rng.usize(1..5)).map(|_| rng.char('a'..='c'))),
        ];
        input.extend(axes.iter().map(|axis| format!(" {}", written(axis))));
        let value =
            Interpreter::new(&rules, &budget).formula(&claims.values().unwrap().formula, &axes);
        wanted.push(vec![value.expect(expressions[which]).to_string()]);
    }
    let options = Options {
        print: Print::Value,
        ..Options::default()
    };
    batch.add(
        &rules,
        Method::Formulas(&claims),
        options,
        vec![(input, Some(wanted))],
    );
}

pub fn add_to(batch: &mut Batch) {
    add(batch, NARROW);
    add(batch, WIDE);
    // Python goes on where the others must stop.
    let rules = Rules::from_text("state k, n").unwrap();
    let beyond =
        (batch.language == Language::Python).then(|| vec![vec![format!("1{}", "0".repeat(72))]]);
    let runs = vec![
        (
            "1 1000000 1000000000".into(),
            Some(vec![vec![format!("1{}", "0".repeat(30))]]),
        ),
        (format!("1 {0} {0}", 10u64.pow(18)), beyond),
    ];
    let options = Options {
        print: Print::Value,
        ..Options::default()
    };
    batch.add(
        &rules,
        Method::Formulas(&claims(&rules, "k * k * n * n")),
        options,
        runs,
    );
}

#[test]
fn every_built_in_is_among_the_expressions() {
    let text = [NARROW, WIDE].concat().join(" ");
    let implied = [Builtin::Chars, Builtin::Join];
    for builtin in Builtin::ALL
        .iter()
        .filter(|builtin| !implied.contains(builtin))
    {
        assert!(
            text.contains(&format!("{}(", builtin.name())),
            "{builtin:?}"
        );
    }
}

#[test]
fn integers_are_wide_only_where_they_must_be() {
    let rules = Rules::from_text(RULES).unwrap();
    let is_wide = |expression: &str| {
        let claims = any_of(&rules, &[expression]);
        let source = grundy_emit::emit(
            &rules,
            Method::Formulas(&claims),
            &Options::default(),
            &Budget::default(),
        );
        source.unwrap().contains("using Int")
    };
    assert_eq!(
        Vec::from_iter(NARROW.iter().filter(|expression| is_wide(expression))),
        [&""; 0]
    );
    assert!(WIDE.iter().all(|expression| is_wide(expression)));
}
