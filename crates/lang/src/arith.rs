//! Number theory and nim arithmetic on machine words, for the interpreter and the engines alike.

use std::sync::LazyLock;

use num_prime::nt_funcs::{factorize64, is_prime64};

/// The least prime factor of each composite number below 2^16, else 0: tables ask about small numbers all the time.
static LEAST_FACTOR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut least = vec![0; 1 << 16];
    for prime in primes(255).into_iter().rev().map(|prime| prime as usize) {
        for factor in least[prime * prime..].iter_mut().step_by(prime) {
            *factor = prime as u8;
        }
    }
    least
});

/// Whether `n` is prime.
pub fn is_prime(n: u64) -> bool {
    match LEAST_FACTOR.get(n.min(1 << 16) as usize) {
        Some(&factor) => n >= 2 && factor == 0,
        None => is_prime64(n),
    }
}

/// The Fibonacci numbers 1, 2, 3, 5, ... up to `top`.
pub fn fibs(top: u64) -> impl Iterator<Item = u64> {
    let pairs = std::iter::successors(Some((1u128, 2)), |&(a, b)| Some((b, a + b)));
    pairs.map_while(move |(fib, _)| u64::try_from(fib).ok().filter(|&fib| fib <= top))
}

/// The Fibonacci numbers, no two of them neighbours, whose sum is `n`, descending.
pub fn zeckendorf(mut n: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let largest = fibs(n).last()?;
        n -= largest;
        Some(largest)
    })
}

/// The powers of `base` from 1 up to `top`. The base is at least 2.
pub fn powers(base: u64, top: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(1u64), move |power| power.checked_mul(base))
        .take_while(move |&power| power <= top)
}

/// The digits of `n`, least first; none for 0. The base is at least 2.
pub fn digits(n: u64, base: u64) -> impl Iterator<Item = u64> {
    let quotients = std::iter::successors(Some(n), move |rest| Some(rest / base));
    quotients
        .take_while(|&rest| rest > 0)
        .map(move |rest| rest % base)
}

/// The prime factors of `n` with repeats, ascending; none for 0.
pub fn prime_factors(n: u64) -> Vec<u64> {
    if n >= 1 << 16 {
        return factorize64(n)
            .into_iter()
            .flat_map(|(prime, times)| std::iter::repeat_n(prime, times))
            .collect();
    }
    let mut rest = n;
    let mut factors = Vec::new();
    while rest > 1 {
        let factor = match LEAST_FACTOR[rest as usize] {
            0 => rest,
            least => least.into(),
        };
        factors.push(factor);
        rest /= factor;
    }
    factors
}

/// Every product of some of the ascending `factors`, once each and ascending.
pub(crate) fn products<T: Ord + Clone>(
    factors: &[T],
    one: T,
    times: impl Fn(&T, &T) -> T,
) -> Vec<T> {
    let mut products = vec![one];
    for repeats in factors.chunk_by(T::eq) {
        for at in 0..products.len() * repeats.len() {
            products.push(times(&products[at], &repeats[0]));
        }
    }
    products.sort_unstable();
    products
}

/// The divisors of `n`, ascending; none for 0.
pub fn divisors(n: u64) -> Vec<u64> {
    if n == 0 {
        vec![]
    } else {
        products(&prime_factors(n), 1, |a, b| a * b)
    }
}

/// Whether `n` is a prime to a positive power.
pub fn is_prime_power(n: u64) -> bool {
    let factors = prime_factors(n);
    !factors.is_empty() && factors.first() == factors.last()
}

/// The primes up to `n`. It takes `n / 16` bytes beside the result.
pub fn primes(n: u64) -> Vec<u64> {
    let odds = n.div_ceil(2) as usize;
    let mut composite = vec![0u64; odds.div_ceil(64)];
    let mut primes = if n < 2 { vec![] } else { vec![2] };
    for half in 1..odds {
        if composite[half / 64] >> (half % 64) & 1 == 0 {
            let prime = 2 * half + 1;
            primes.push(prime as u64);
            for multiple in (prime.saturating_mul(prime) / 2..odds).step_by(prime) {
                composite[multiple / 64] |= 1 << (multiple % 64);
            }
        }
    }
    primes
}

/// The prime powers up to `n`, ascending.
pub fn prime_powers(n: u64) -> Vec<u64> {
    let mut all: Vec<u64> = primes(n)
        .into_iter()
        .flat_map(|prime| powers(prime, n).skip(1))
        .collect();
    all.sort_unstable();
    all
}

/// The product of two nimbers.
pub fn nim_mul(a: u64, b: u64) -> u64 {
    static NIBBLES: LazyLock<[u8; 256]> = LazyLock::new(|| {
        std::array::from_fn(|both| by_halves(both as u64 >> 4, both as u64 & 15, 2, small) as u8)
    });
    fn small(a: u64, b: u64) -> u64 {
        if a < 2 || b < 2 {
            a * b
        } else {
            by_halves(a, b, 1, small)
        }
    }
    match a.max(b) {
        _ if a < 2 || b < 2 => a * b,
        0..16 => NIBBLES[(a << 4 | b) as usize].into(),
        larger => by_halves(a, b, 1 << larger.ilog2().ilog2(), nim_mul),
    }
}

/// With F = 2^half a Fermat power, F times a smaller nimber is the ordinary product, and F times F is 3F/2.
fn by_halves(a: u64, b: u64, half: u32, times: fn(u64, u64) -> u64) -> u64 {
    let halves = |n: u64| (n >> half, n & ((1 << half) - 1));
    let (a_high, a_low) = halves(a);
    let (b_high, b_low) = halves(b);
    let low = times(a_low, b_low);
    (times(a_high ^ a_low, b_high ^ b_low) ^ low) << half
        ^ low
        ^ times(times(a_high, b_high), 1 << (half - 1))
}
