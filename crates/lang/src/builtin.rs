//! The built-in functions, by name.

macro_rules! builtins {
    ($($variant:ident $name:literal $usage:literal,)*) => {
        /// A built-in function.
        ///
        /// In checked rules only `Len`, `Indices` and `Chars` take a string; others get `Chars` of it.
        /// `Min`, `Max`, `Gcd` and `Lcm` have one list or several values, and `Digits` always has its base.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $(#[doc = concat!("`", $usage, "`")] $variant,)*
        }

        impl Builtin {
            /// Every built-in function.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// What rules call it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// How it is called.
            pub fn usage(self) -> &'static str {
                match self { $(Self::$variant => $usage,)* }
            }
        }
    };
}

builtins! {
    Abs "abs" "abs(n)",
    Min "min" "min(a, b, ...), min(list)",
    Max "max" "max(a, b, ...), max(list)",
    Gcd "gcd" "gcd(a, b, ...), gcd(list)",
    Lcm "lcm" "lcm(a, b, ...), lcm(list)",
    Isqrt "isqrt" "isqrt(n)",
    Int "int" "int(condition)",
    NimMul "nim_mul" "nim_mul(a, b)",
    Popcount "popcount" "popcount(n)",
    BitLength "bit_length" "bit_length(n)",
    Lowbit "lowbit" "lowbit(n)",
    TrailingZeros "trailing_zeros" "trailing_zeros(n)",
    Digits "digits" "digits(n), digits(n, base)",
    Zeckendorf "zeckendorf" "zeckendorf(n)",
    IsPrime "is_prime" "is_prime(n)",
    IsPrimePower "is_prime_power" "is_prime_power(n)",
    IsSquare "is_square" "is_square(n)",
    IsPower "is_power" "is_power(n, base)",
    IsFib "is_fib" "is_fib(n)",
    Primes "primes" "primes(n)",
    PrimePowers "prime_powers" "prime_powers(n)",
    Squares "squares" "squares(n)",
    Powers "powers" "powers(base, n)",
    Fibs "fibs" "fibs(n)",
    Divisors "divisors" "divisors(n)",
    PrimeFactors "prime_factors" "prime_factors(n)",
    Len "len" "len(list)",
    Sum "sum" "sum(list)",
    Xor "xor" "xor(list)",
    Mex "mex" "mex(list)",
    Any "any" "any(list)",
    All "all" "all(list)",
    Count "count" "count(list, x)",
    Last "last" "last(list)",
    Sorted "sorted" "sorted(list)",
    Reversed "reversed" "reversed(list)",
    Distinct "distinct" "distinct(list)",
    Indices "indices" "indices(list)",
    Remove "remove" "remove(list, i)",
    Flatten "flatten" "flatten(lists)",
    Picks "picks" "picks(list)",
    Subsets "subsets" "subsets(list)",
    Combinations "combinations" "combinations(list, k)",
    Product "product" "product(lists)",
    Partitions "partitions" "partitions(n), partitions(n, k)",
    Chars "chars" "chars(string)",
    Join "join" "join(strings)",
}

impl Builtin {
    /// The function of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|builtin| builtin.name() == name)
    }
}
