//! Primality and factoring, which a proof trusts, against plain definitions and the numbers that fool quick tests.

use fastrand::Rng;
use grundy_lang::arith;

use crate::expressions::eval;

/// The primes from `low` to before `high`, by the sieve of Eratosthenes.
fn sieve(low: u64, high: u64) -> Vec<u64> {
    let mut composite = vec![false; (high - low) as usize];
    for divisor in 2..=high.isqrt() {
        let first = low.next_multiple_of(divisor).max(divisor * divisor);
        for multiple in (first..high).step_by(divisor as usize) {
            composite[(multiple - low) as usize] = true;
        }
    }
    (low.max(2)..high)
        .filter(|n| !composite[(n - low) as usize])
        .collect()
}

/// A prime of about so many bits.
fn prime(random: &mut Rng, bits: u32) -> u64 {
    let low = random.u64(1 << (bits - 1)..(1 << bits) - 500);
    sieve(low, low + 500)[0]
}

#[test]
fn primes_and_factors_agree_with_a_sieve() {
    let mut random = Rng::with_seed(1);
    // The method changes at 2^16 and at 2^32.
    let mut windows = vec![(0, 100_000), ((1 << 32) - 2_000, (1 << 32) + 2_000)];
    for bits in 18..=42 {
        let low = random.u64(1 << (bits - 1)..1 << bits);
        windows.push((low, low + 400));
    }
    for (low, high) in windows {
        let found: Vec<u64> = (low..high).filter(|&n| arith::is_prime(n)).collect();
        assert_eq!(found, sieve(low, high), "from {low}");
        for n in low.max(1)..high {
            let factors = arith::prime_factors(n);
            assert_eq!(factors.iter().product::<u64>(), n);
            assert!(factors.is_sorted(), "{n}");
            assert!(factors.into_iter().all(arith::is_prime), "{n}");
        }
    }
}

#[test]
fn strong_pseudoprimes_are_composite() {
    // The least that pass for the first k primes as bases, and for the bases 2, 7 and 61.
    let words: [&[u64]; 9] = [
        &[23, 89],
        &[829, 1657],
        &[2251, 11251],
        &[151, 751, 28351],
        &[6763, 10627, 29947],
        &[1303, 16927, 157543],
        &[10670053, 32010157],
        &[149491, 747451, 34233211],
        &[48781, 97561],
    ];
    assert_eq!(words[3].iter().product::<u64>(), 3215031751);
    assert_eq!(words[7].iter().product::<u64>(), 3825123056546413051);
    for factors in words {
        let n = factors.iter().product();
        assert!(!arith::is_prime(n), "{n}");
        assert_eq!(arith::prime_factors(n), factors);
    }
    // This one passes for 12 bases.
    assert_eq!(eval("is_prime(318665857834031151167461)").unwrap(), "false");
    // And this for all 13, so nothing may be said of it.
    let error = eval("is_prime(3317044064679887385961981)").unwrap_err();
    assert!(error.is_limit(), "{error}");
}

#[test]
fn products_of_large_primes_are_composite() {
    let mut random = Rng::with_seed(2);
    for _ in 0..100 {
        let mut pair = [0; 2].map(|_| {
            let bits = random.u32(12..=32);
            prime(&mut random, bits)
        });
        pair.sort_unstable();
        let [p, q] = pair;
        assert!(!arith::is_prime(p * q), "{p} * {q}");
        assert_eq!(arith::prime_factors(p * q), [p, q]);
        assert!(arith::is_prime_power(q * q), "{q}");
        if let Some(cube) = p.checked_pow(3) {
            assert_eq!(arith::prime_factors(cube), [p; 3]);
        }
    }
    for _ in 0..10 {
        let (p, q) = (prime(&mut random, 34), prime(&mut random, 36));
        assert_eq!(eval(&format!("is_prime({p} * {q})")).unwrap(), "false");
    }
}

#[test]
fn the_primes_next_to_a_machine_word_are_found() {
    let near = "[k for k in -100..100 if is_prime(2 ** 64 + k)]";
    assert_eq!(eval(near).unwrap(), "[-95, -83, -59, 13, 37, 51, 81, 93]");
}
