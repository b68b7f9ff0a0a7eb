//! Seeded random games: of each special shape, slightly spoiled, and of arbitrary expressions.
//! Set `GRUNDY_GAMES` to try more of them.

use std::collections::HashMap;

use fastrand::Rng;
use grundy_lang::Rules;
use grundy_solve::{Domain, Engine, Range};

use crate::{compare, domain};

/// Expands a template. `$X` is one of the alternatives on the line of X: one of the first two where it is deep.
pub fn expand(grammar: &str, template: &str, depth: u32, random: &mut Rng) -> String {
    let Some((before, rest)) = template.split_once('$') else {
        return template.into();
    };
    let (name, after) = rest.split_at(1);
    let line = grammar
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
        .unwrap();
    let alternatives: Vec<&str> = line.split(" @ ").collect();
    let choice = alternatives[random.usize(..if depth > 3 { 2 } else { alternatives.len() })];
    format!(
        "{before}{}{}",
        expand(grammar, choice, depth + 1, random),
        expand(grammar, after, depth, random)
    )
}

/// Compares `games` random games, of which each of the `engines` must take several.
fn run(grammar: &str, games: u64, top: u64, engines: &[Engine]) {
    let mut taken = HashMap::new();
    for seed in 0..std::env::var("GRUNDY_GAMES").map_or(games, |games| games.parse().unwrap()) {
        let text = expand(grammar, "$G", 0, &mut Rng::with_seed(seed));
        let mut rules = Rules::from_text(&text).unwrap_or_else(|error| panic!("{error}"));
        let mut top = top;
        if seed % 4 == 0 {
            rules = rules.with_misere().unwrap_or(rules);
            top = if rules.program().splits() {
                top.min(6)
            } else {
                top
            };
        }
        let Domain(mut ranges) = domain(&rules, top);
        if let (Some(Range::Numbers(range)), 1) = (ranges.last_mut(), seed % 3) {
            *range = 2..=top - 1;
        }
        for engine in compare(&rules, &Domain(ranges)) {
            *taken.entry(engine.to_string()).or_insert(0) += 1;
        }
    }
    assert!(
        engines
            .iter()
            .all(|engine| taken.get(&engine.to_string()) >= Some(&8)),
        "{taken:?}"
    );
}

#[test]
fn one_heap() {
    let grammar = "
G: state n $M @ state n $M $M
M: move n - k for k in $S @ move n - k for k in $S if $F @ move n - $K for k in $S @ move k for k in $E..$E @ move n - k for k in $E..$E @ move n - $C
S: [$C, $C, $C] @ $C..$T @ primes($T) @ [1] + prime_powers($T) @ squares($T) @ powers($C + 1, $T) @ fibs($T) + [$C] @ $C..$C + 9
T: n @ n @ n @ min(n, 9) @ isqrt(n) @ n - 1 @ n / 2
F: k <= n @ k % 3 != 0 @ n >= 2 * k @ k < n @ n % 2 == 0 @ k not in [$C, $C]
K: k * k @ k + $C @ 2 * k @ (k - 1) @ k / 2 @ k - 1
E: $C @ n - $C @ n / $C @ 0 @ (n + 1) / 2 @ isqrt(n) @ n % 7 @ 20 / (n - 50)
C: 1 @ 2 @ 3 @ 4 @ 7 @ 30";
    run(
        grammar,
        120,
        90,
        &[
            Engine::Subtraction,
            Engine::Intervals,
            Engine::Compiled,
            Engine::Packed,
            Engine::Search,
        ],
    );
}

#[test]
fn rays() {
    let grammar = "
G: state a, b $M $M @ state a, b symmetric $M @ state a, b $M
M: move (a - k, b) for k in 1..a @ move (a, k) for k in 0..<b @ move (a - $C * k, b - $C * k) for k in 1..$T @ move (a - k, b - k) for k in $C..$T @ move (a - x * k, b - y * k) for k in 1..$T for (x, y) in [(1, $C), ($C, 1)] @ move (a + k, b - k) for k in 1..b
T: a @ min(a, b) @ max(a, b) @ a + b @ b / 2 @ a - 1 @ min(a, 4) @ b
C: 1 @ 2 @ 1 @ 0";
    run(grammar, 70, 9, &[Engine::Rays, Engine::Compiled]);
}

#[test]
fn take_and_break() {
    let grammar = "
G: state n $M @ state n $M $M
M: split [a, n - k - a] for k in [$C, $C] for a in $L..$T @ split [a, n - a] for a in 1..n - 1 if $F @ move n - $C @ split [] if n == $C @ move n - 2 if n > $C @ split [a, b, n - 1 - a - b] for a in $L..n for b in $L..n if $H
T: n - k @ n - k - 1 @ (n - k) / 2 @ (n - k - 1) / 2 @ n @ n - k - 2 @ n / 3
F: a != n - a @ a < n - a @ 2 * a == n @ a > 1 @ a + 1 != n - a
H: a + b < n - 1 @ a <= b @ a != b @ a < b and a + 2 * b < n - 1
L: 0 @ 1 @ 1 @ 2
C: 1 @ 2 @ 3";
    run(grammar, 70, 22, &[Engine::Heaps, Engine::Compiled]);
}

const EXPRESSIONS: &str = r#"
I: $V @ $C @ ($I + $I) @ ($I - $I) @ ($I * $I) @ ($I / $D) @ ($I % $D) @ ($I ^ $I) @ ($I & $I) @ ($I | $I) @ ($I << $N % 70) @ ($I >> $N) @ ($I ** ($N % 4)) @ (-$I) @ (~$I) @ (if $B then $I else $I) @ (let z = $I in z * z) @ abs($I) @ min($I, $I) @ max($I, $I, $I) @ gcd($I, $I) @ lcm($I, $I) @ isqrt($N) @ int($B) @ nim_mul($N, $N) @ popcount($N) @ bit_length($N) @ lowbit($I) @ trailing_zeros($D) @ len($L) @ sum($L) @ xor($L) @ mex($L) @ count($L, $I) @ last([3] + $L) @ max($L + [$I]) @ gcd($L) @ ($L + [1, 2])[$N % 2] @ $P[1] @ f($N % 9) @ len($W) @ sum(x * y for (x, y) in [$P, $P]) @ sum(x + len(r) for (x, r) in picks($L)) @ sum(x - y for (x, y) in combinations($L[:4], 2))
N: $V @ 3 @ abs($I) @ ($V + $V)
D: 2 @ ($V + 1) @ 3 @ (-5) @ ($N + 1) @ (2 * $I + 1) @ 4294967297
C: 1 @ 2 @ 0 @ 7 @ (-3) @ 1e9 @ 4611686018427387904 @ 9223372036854775807 @ 1e20
B: $I < $I @ $V % 2 == 0 @ $N % 3 == 0 @ ($V * 7 + 3) % 5 != 0 @ $I >= $I @ $I != $I @ ($B and $B) @ ($B or $B) @ (not $B) @ $I in $L @ $I in $I..$I @ $L < $L @ $P <= $P @ $W == $W @ $W in $W @ $W > $W @ is_prime($V) @ is_prime_power($V) @ is_square($I) @ is_fib($I) @ is_power($I, 2) @ any(x > $I for x in $L) @ all(x < $I for x in $L) @ $L in $Q @ any([$B, $B])
L: [$I, $I] @ (0..$V) @ [] @ [x + $I for x in $L if $B] @ ($L + $L) @ ($L * ($I % 3)) @ $L[$I:] @ $L[:$I] @ ([0] + $L)[0 := $I] @ sorted($L) @ reversed($L) @ distinct($L) @ indices($L) @ remove($L + [1], 0) @ flatten($Q) @ digits($N, 3) @ zeckendorf($N) @ primes($V) @ prime_powers($V) @ squares($V) @ powers(2, $I) @ fibs($I) @ divisors($V) @ prime_factors($V) @ min($Q + [[9]]) @ (if $B then $L else $L) @ g($V % 4)
Q: [$L, $L] @ partitions($V % 6) @ subsets($L[:3]) @ product([$L[:2], $L[:2]]) @ partitions($V, 2) @ sorted($Q) @ distinct($Q) @ [[x] + $L for x in $L[:2]]
P: ($I, $I) @ (1, $V) @ (if $B then $P else $P) @ $P[0 := $I] @ max($P, $P)
W: "ab" @ "abc"[$V % 3] @ ($W + $W) @ $W[1:] @ ($W * 2) @ join([c for c in $W if c != "a"]) @ ("" + sorted($W)) @ ("x" + $W)[0 := "b"] @ (if $B then $W else "")
Z: def f(x) = if x < 2 then x else f(x - 1) + f(x - 2) def g(x) = if x == 0 then [] else [x] + g(x - 1) @ def f(x) = x * x - 3 def g(x) = [x, 1]"#;

#[test]
fn arbitrary_integer_rules() {
    // The first move makes the values tell heaps apart, so that a wrong option shows.
    let grammar = "
G: $Z state a, b $X move (k, 0) for k in 0..a - 1 if b == 0 $M $M @ $Z state a, b $X $M $M
X:  @  @ where $B @ lose if $B win if $B @ symmetric
M: move ($I % 11, 0) if b > 0 @ move ($I % 13 - 2, b - 1) if b > 0 for i in 0..b @ move (x % 9, b - 1) for x in $L @ split [(x % 5, b - 1) for x in $L[:3]] if b > 0 @ split [($I % 7, b - 1), (a, 0)] if b > 0 if $B @ move (a - 1, b)
V: a @ b";
    run(
        &(grammar.to_owned() + EXPRESSIONS),
        150,
        5,
        &[Engine::Compiled, Engine::Packed],
    );
}

#[test]
fn moves_in_equal_heaps() {
    // Some of these tell equal heaps apart by their places, and some do not.
    let grammar = "
G: state h: $K move $T for i in indices(h) if h[i] > 0 $C @ state h: $K, g: list move ($T, $S) for i in indices(h) if h[i] > 0 $C
K: heaps @ bag @ list
T: h[i := $V] @ remove(h, i) + [$V] @ h[i := $V][1:] @ h[i := $V] + [] @ h[0 := 0, i := $V] @ remove(h[i := $V], 0)
S: g @ h[i := 0] @ [i % 2] @ remove(h, i)[:1]
V: h[i] - 1 @ h[i] / 2 @ h[i] - 1 - i % 2 @ h[i] - h[i := 1][0]
C:  @  @ if i % 2 == 1 @ for j in indices(h) if j != i if h[j] == h[i] @ if len(remove(h, i)) > 0 @ if h[i := 9][0] < 9";
    run(grammar, 120, 3, &[Engine::Packed]);
}

#[test]
fn arbitrary_list_and_string_rules() {
    let grammar = "
G: $Z state h: $K $X $M $M @ $Z state h: string, n move (h[:i] + h[i + 1:], n) for i in indices(h) if h[i] != \"a\" or $B move (h[1:] + $W[:1], n - 1)
K: list @ heaps @ bag @ set
X:  @  @ where $B @ win if $B
M: move h[i := h[i] - k] for i in indices(h) for k in 1..h[i] if $B @ move [x % 4 - $V % 2 for x in $L][:len(h) - 1] if len(h) > 0 @ split [h[:i], h[i + 1:]] for i in indices(h) if $B @ move r for (x, r) in picks(h) if x != $I
V: len(h) @ len(distinct(h))";
    run(
        &(grammar.to_owned() + EXPRESSIONS),
        60,
        3,
        &[Engine::Packed, Engine::Search],
    );
}
