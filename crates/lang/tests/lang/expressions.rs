use grundy_base::{Budget, Source};
use grundy_lang::{Formula, Interpreter, Rules, arith};

pub fn eval(text: &str) -> grundy_base::Result<String> {
    let rules = Rules::from_text("state n")?;
    let formula = Formula::over(&rules, &[], Source::new("test", text), None)?;
    Interpreter::new(&rules, &Budget::unlimited())
        .formula(&formula, &[])
        .map(|value| value.to_string())
}

const CASES: &str = r#"
-7 / 2 => -4
(-7 // -2, 7 % -3, -7 % 3) => (3, -2, 2)
(-2 ** 2, 2 ** 3 ** 2, 0 ** 0, (-1) ** 1e30, ~5) => (-4, 512, 1, 1, -6)
1 ^ 3 == 2 and 1 | 2 & 3 << 1 == 3 => true
(1e18 * 1e18 / 1e35, 1 << 64, -(1 << 70) >> 69, 2.5e3) => (10, 18446744073709551616, -2, 2500)
(-9223372036854775807 - 1) / -1 => 9223372036854775808
0xff + 0b101 + 1_000 => 1260
(1 < 2 <= 2, 1 < 3 < 2, 2 not in [1, 3], 5 in 1..1e18, "bc" in "abcd") => (true, false, true, true, true)
(1..3, 1..<3, 3..1, {1, 2}) => ([1, 2, 3], [1, 2], [], [1, 2])
1 + if false then 1 else 2 * 5 => 11
let a = let b = 2 in b + 1 in a * a => 9
let (a, b) = (1, "x") in b * 2 + "y" => "xxy"
!(1 == 2) && (false || true) => true
([1, 2] < [1, 2, 0], "b" > "ab", (1, 2) < (1, 3)) => (true, true, true)
let h = [5, 6, 7] in (h[1:], h[:9], h[-4:1], h[2:1], h[0 := h[1], 1 := h[0]]) => ([6, 7], [5, 6, 7], [5], [], [6, 5, 7])
("abc"[1], "abc"[0 := "z"], (4, 5)[1], (4, 5)[0 := 1], 2 * [0]) => ("b", "zbc", 5, (1, 5), [0, 0])
[a * b for (a, b) in [[1, 2], [3, 4]] let c = a + b if c > 3] => [12]
(any(1 / (2 - x) == 1 for x in 1..3), all(x > 5 for x in 0..1e18)) => (true, false)
(gcd(12, -18), gcd([]), lcm(4, 6, 10), lcm([0, 3]), min(3, 1, 2), max([4, 9]), abs(-3)) => (6, 0, 60, 0, 1, 9, 3)
(isqrt(1e36 - 1), nim_mul(8, 8), nim_mul(1 << 64, 1 << 64) == 3 << 63, int(true)) => (999999999999999999, 13, true, 1)
(popcount(7), bit_length(8), lowbit(12), lowbit(0), trailing_zeros(1 << 80)) => (3, 4, 4, 0, 80)
(digits(120), digits(6, 2), digits(0), zeckendorf(12)) => ([0, 2, 1], [0, 1, 1], [], [1, 3, 8])
(is_prime(2 ** 61 - 1), is_prime(2 ** 67 - 1), is_prime_power(1), is_prime_power(3 ** 50)) => (true, false, false, true)
(is_square(0), is_power(1, 7), is_power(0, 2), is_fib(0), is_fib(13)) => (true, true, false, false, true)
(primes(11), prime_powers(9), squares(9), powers(3, 9), fibs(5)) => ([2, 3, 5, 7, 11], [2, 3, 4, 5, 7, 8, 9], [1, 4, 9], [1, 3, 9], [1, 2, 3, 5])
(divisors(12), divisors(0), prime_factors(1), prime_factors(1000000007 * 998244353)) => ([1, 2, 3, 4, 6, 12], [], [], [998244353, 1000000007])
(len(primes(1e6)), sum(1..4), xor([1, 2]), mex([0, -1, 1, 9]), mex([7]), count("aba", "a"), last([1, 2])) => (78498, 10, 3, 2, 0, 2, 2)
(sorted([2, 1]), reversed([1, 2]), distinct([2, 1, 2]), indices("ab"), remove([4, 5], 0), flatten([[1], [], [2]])) => ([1, 2], [2, 1], [2, 1], [0, 1], [5], [1, 2])
(sorted("ba"), "aba" == reversed("aba"), remove("abc", 1) + "d", join([c + c for c in "ab"]), flatten(["ab", "c"])) => (["a", "b"], true, "acd", "aabb", ["a", "b", "c"])
(picks([1, 2]), sorted(subsets([1, 2])), combinations(1..3, 2)) => ([(1, [2]), (2, [1])], [[], [1], [1, 2], [2]], [[1, 2], [1, 3], [2, 3]])
(product([[1, 2], [3]]), product([]), partitions(0), partitions(6, 3), len(partitions(20))) => ([[1, 3], [2, 3]], [[]], [[]], [[1, 1, 4], [1, 2, 3], [2, 2, 2]], 627)
def twice(x) = x + x; (twice(2), twice([1]), twice("a")) => (4, [1, 1], "aa")
def even(n) = n == 0 or odd(n - 1) def odd(n) = n > 0 and even(n - 1) even(100000) => true
def pair(n) = if n > 0 then let p = pair(n - 1) in (p[1], p[0] + p[1]) else (0, 1); pair(10)[0] => 55
def len(x) = 7; len([]) => 7
（１，２） ≤ (1, 5 − 2) => true
"#;

#[test]
fn expressions_have_their_stated_values() {
    for (text, wanted) in CASES.lines().filter_map(|line| line.split_once(" => ")) {
        assert_eq!(
            eval(text).unwrap_or_else(|error| panic!("{error}")),
            wanted,
            "{text}"
        );
    }
}

#[test]
fn word_arithmetic_agrees_with_the_definitions() {
    let primes = arith::primes(70_000);
    for n in (0..300).chain(65_400..70_000) {
        assert_eq!(arith::is_prime(n), primes.binary_search(&n).is_ok(), "{n}");
        assert_eq!(
            arith::divisors(n),
            (1..=n).filter(|d| n % d == 0).collect::<Vec<_>>(),
            "{n}"
        );
    }
    let mut table = [[0u64; 24]; 24];
    for a in 0..24 {
        for b in 0..24 {
            let options: Vec<u64> = (0..a)
                .flat_map(|x| (0..b).map(move |y| table[x][b] ^ table[a][y] ^ table[x][y]))
                .collect();
            table[a][b] = (0..).find(|value| !options.contains(value)).unwrap();
            assert_eq!(arith::nim_mul(a as u64, b as u64), table[a][b]);
        }
    }
}
