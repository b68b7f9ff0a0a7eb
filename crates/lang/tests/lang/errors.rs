use grundy_base::{Error, ErrorKind};
use grundy_lang::Rules;

use crate::expressions::eval;

/// Each line: the text, the part that is pointed at, and words of the message.
fn expect(table: &str, fail: impl Fn(&str) -> Error) {
    for line in table.lines().filter(|line| !line.is_empty()) {
        let [text, part, words] = line.split(" @ ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let error = fail(text);
        let (source, span) = error.place().unwrap();
        assert_eq!(source.slice(span), part, "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn faults_in_rules_are_pointed_at_with_the_fix() {
    let table = r#"
state n move n - k for k in range(1, 3) @ range @ `a..<b`
state n move n - 1 if n = 3 @ = @ write `==`
state n move n - 1 if n > 2 else n @ else @ if CONDITION then A else B
state n move n - 2k for k in 1..2 @ k @ `2 * k`
state n move n - 1 // take one @ one @ starts with `#`
state n move n - 1 // take @ take @ starts with `#`
state n /* heap */ move n - 1 @ / @ starts with `#`
state n for k in 1..3 move n - k @ for @ clauses follow the move
state n move n - k for 1 <= k <= 3 @ 1 @ for k in 1..n
state n move n - k² for k in 1..n @ k² @ k ** 2
state a b move (a - 1, b) @ b @ with commas
state n mvoe n - 1 @ mvoe @ did you mean `move`
state n move n - k @ k @ for k in
state n move n - k for k in prime_power(n) @ prime_power @ `prime_powers`
state a, b move a - 1, b @ , @ goes in brackets
state a, b move a - 1 @ a - 1 @ (a, b)
state n move [n - 1, 1] @ [n - 1, 1] @ use `split`
state n move n - 1 if n @ n @ n != 0
state n move n - (n > 2) @ (n > 2) @ int(condition)
state n def f(x) = n move f(1) @ n @ as arguments
state n def f(x) = y @ y @ not defined
state n state m @ state @ only one
state h: array @ array @ heaps
state n move n - 1 as "take {j}" @ j @ not defined
state n move n / 1.5 @ 1.5 @ whole
state h: list, n symmetric @ symmetric @ all numbers
param a = b param b = 1 state n @ b @ before it
param n = 1 state n @ n @ twice
state n move min() @ min() @ min(list)
state n move (1, 2)[n] @ (1, 2) @ literal index
state n misere lose if n == 1 split [n - 1] @ n == 1 @ cannot be used with `split`
"#;
    expect(table, |text| Rules::from_text(text).unwrap_err());
}

#[test]
fn faults_in_evaluation_are_pointed_at() {
    let table = r#"
1 + 4 / (2 - 2) @ 4 / (2 - 2) @ division by zero
[1, 2][-1] @ [1, 2][-1] @ last(h)
[1][3 := 0] @ 3 @ outside
2 ** -1 @ 2 ** -1 @ negative
1 + 9 ** 9 ** 9 @ 9 ** 9 ** 9 @ overflow
def f(x) = 1 + f(x + 1); f(0) @ f(x + 1) @ base case
trailing_zeros(0) @ trailing_zeros(0) @ not defined
min([x for x in 1..0]) @ min([x for x in 1..0]) @ empty
[a for (a, b) in [[1]]] @ [[1]] @ 2 items
"#;
    expect(table, |text| eval(text).unwrap_err());
}

#[test]
fn huge_lists_are_refused_before_they_are_built() {
    for text in [
        "sum(1..1e18)",
        "[0] * 1e30",
        "primes(1e18)",
        "squares(1e18)",
        "partitions(1e12, 1e11)",
    ] {
        assert_eq!(eval(text).unwrap_err().kind(), ErrorKind::Memory, "{text}");
    }
}

#[test]
fn no_nesting_overflows_the_stack() {
    let doubling = (0..60).map(|_| "let a = (a, a) in ").collect::<String>();
    let texts = [
        "(".repeat(100_000),
        "-".repeat(100_000),
        "1+".repeat(100_000) + "1",
        format!("let a = 1 in {doubling} a"),
    ];
    for text in texts {
        assert_eq!(eval(&text).unwrap_err().kind(), ErrorKind::Input);
    }
    assert_eq!(
        eval(&format!("{}1{}", "abs(".repeat(490), ")".repeat(490))).unwrap(),
        "1"
    );
}

#[test]
fn a_tight_caret_draws_a_warning() {
    let warnings = |text| Rules::from_text(text).unwrap().warnings().len();
    assert_eq!(warnings("state n move n - 2^k for k in 0..5"), 1);
    assert_eq!(warnings("state n move n % 2 ^ 1 if n^1 > 9"), 0);
}

#[test]
fn scrambled_rules_never_panic() {
    let words: Vec<&str> =
        "state n h : list move split for in if then else let def f ( ) [ ] , .. + * - == := 1 0 \"a{n}\" \
        start = where param as len sorted flatten not and ; 。 \u{201c}"
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let scramble = |_| {
        (0..random.usize(1..8))
            .map(|_| words[random.usize(..words.len())])
            .collect::<Vec<_>>()
            .join(" ")
    };
    let accepted = (0..50_000).map(scramble).filter(|text| {
        match Rules::from_text(&format!("state n move {text}")) {
            Ok(_) => true,
            Err(error) => error.to_string().is_empty(),
        }
    });
    assert!((100..5000).contains(&accepted.count()));
}
