//! Operators and built-in functions on integers of any size.

use grundy_base::{Error, Result, msg};
use num_prime::PrimalityUtils;

use super::Interpreter;
use crate::rules::abridged;
use crate::tree::BinaryOp;
use crate::{Builtin, Int, Value, arith, limits};

/// As Miller-Rabin bases these decide every number below 3.3e24 (Sorenson and Webster).
const WITNESSES: [u64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

/// The primes, or their powers, up to `top`.
#[derive(Default)]
pub(super) struct Sieved {
    top: u64,
    members: Vec<u64>,
}

#[cold]
fn overflow() -> Error {
    Error::input(msg!(
        "overflow: this number has more than {limit} bits",
        limit = limits::INTEGER_BITS
    ))
}

/// The number, unless it has more bits than the language allows.
#[inline]
pub(super) fn bounded(int: Int) -> Result<Int> {
    if int.bits() > limits::INTEGER_BITS {
        Err(overflow())
    } else {
        Ok(int)
    }
}

#[inline]
pub(super) fn arithmetic(op: BinaryOp, a: &Int, b: &Int) -> Result<Int> {
    let by_zero = || Error::input(msg!("division by zero"));
    bounded(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a.div_floor(b).ok_or_else(by_zero)?,
        BinaryOp::Mod => a.mod_floor(b).ok_or_else(by_zero)?,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        _ => scaled(op, a, b)?,
    })
}

/// Shifts and powers, which are refused before they are computed if they would be too large.
fn scaled(op: BinaryOp, a: &Int, by: &Int) -> Result<Int> {
    if by.is_negative() {
        return Err(Error::input(msg!(
            "an exponent or a shift cannot be negative, but this is {by}",
            by = abridged(by)
        )));
    }
    let count = by.clamped();
    match op {
        BinaryOp::Shr => Ok(a.shifted_right(count)),
        BinaryOp::Shl if a.is_zero() => Ok(Int::ZERO),
        BinaryOp::Shl if count as u64 <= limits::INTEGER_BITS => Ok(a.shifted_left(count)),
        // A power of -1, 0 or 1 depends only on the parity of the exponent, however large that is.
        BinaryOp::Pow if a.bits() <= 1 && count > 0 => {
            Ok(a.pow(if (by & &Int::ONE).is_zero() { 2 } else { 1 }))
        }
        BinaryOp::Pow
            if a.bits().saturating_sub(1).saturating_mul(count as u64) <= limits::INTEGER_BITS =>
        {
            Ok(a.pow(count as u32))
        }
        _ => Err(overflow()),
    }
}

fn at_least(builtin: Builtin, least: i64, n: &Int) -> Result<()> {
    if *n >= least.into() {
        return Ok(());
    }
    let (name, n) = (builtin.name(), abridged(n));
    Err(Error::input(msg!(
        "`{name}` needs a number of at least {least} here, not {n}",
        name,
        least,
        n
    )))
}

fn isqrt(n: &Int) -> Int {
    n.to_u64()
        .map_or_else(|| n.big().sqrt().into(), |small| small.isqrt().into())
}

fn fibs(top: &Int) -> Vec<Int> {
    let pairs = std::iter::successors(Some((Int::ONE, Int::from(2))), |(a, b)| {
        Some((b.clone(), a + b))
    });
    pairs
        .map(|(fib, _)| fib)
        .take_while(|fib| fib <= top)
        .collect()
}

/// The Fibonacci numbers that add up to `n`, ascending. Taking the largest that fits leaves no two neighbours.
fn zeckendorf(n: &Int) -> Vec<Int> {
    let mut rest = n.clone();
    let mut terms = Vec::new();
    for fib in fibs(n).into_iter().rev() {
        if fib <= rest {
            rest = &rest - &fib;
            terms.push(fib);
        }
    }
    terms.reverse();
    terms
}

fn powers(base: &Int, top: &Int) -> impl Iterator<Item = Int> {
    let next = move |power: &Int| {
        // The base 1 has just one power.
        if *base > Int::ONE {
            Some(power * base)
        } else {
            None
        }
    };
    std::iter::successors(Some(Int::ONE), next).take_while(move |power| power <= top)
}

fn digits(n: &Int, base: &Int) -> impl Iterator<Item = Int> {
    let quotients = std::iter::successors(Some(n.clone()), |rest| rest.div_floor(base));
    quotients
        .take_while(|rest| !rest.is_zero())
        .filter_map(|rest| rest.mod_floor(base))
}

fn too_large_to_factor(n: &Int) -> Error {
    Error::unreached(msg!(
        "{n} is too large to factor or to test for primality with certainty",
        n = abridged(n)
    ))
}

/// Whether `n` is prime. It is an error where that is only probable.
fn is_prime(n: &Int) -> Result<bool> {
    if n.is_negative() {
        return Ok(false);
    }
    if let Some(small) = n.to_u64() {
        return Ok(arith::is_prime(small));
    }
    let divides = |&prime: &u64| n.mod_floor(&prime.into()) == Some(Int::ZERO);
    if WITNESSES.iter().any(divides) {
        return Ok(false);
    }
    if n.bits() > 1024 {
        return Err(too_large_to_factor(n));
    }
    let big = n.big();
    let passes = WITNESSES
        .iter()
        .all(|&base| big.magnitude().is_sprp(base.into()));
    // A number that fails is composite at any size. One that passes is prime only within the bound, which is above 2^81.
    if passes && n.bits() > 81 {
        return Err(too_large_to_factor(n));
    }
    Ok(passes)
}

/// The prime factors, ascending. Beyond 64 bits, small factors must leave a machine word or a prime.
fn prime_factors(n: &Int) -> Result<Vec<Int>> {
    let mut rest = n.clone();
    let mut factors = Vec::new();
    let mut trial = 2u64;
    while rest.to_u64().is_none() && trial < 1 << 16 {
        match rest
            .div_floor(&trial.into())
            .filter(|quotient| quotient * &trial.into() == rest)
        {
            Some(quotient) => {
                rest = quotient;
                factors.push(trial.into());
            }
            None => trial += 1,
        }
    }
    match rest.to_u64() {
        Some(small) => factors.extend(arith::prime_factors(small).into_iter().map(Int::from)),
        None if is_prime(&rest)? => factors.push(rest),
        None => return Err(too_large_to_factor(n)),
    }
    Ok(factors)
}

/// As [`arith::nim_mul`] does, by halves.
fn nim_mul(a: &Int, b: &Int) -> Int {
    if let (Some(a), Some(b)) = (a.to_u64(), b.to_u64()) {
        return arith::nim_mul(a, b).into();
    }
    let half = 1 << (a.bits().max(b.bits()) - 1).ilog2();
    let halves = |n: &Int| {
        (
            n.shifted_right(half),
            n & &(&Int::ONE.shifted_left(half) - &Int::ONE),
        )
    };
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let low = nim_mul(&a_low, &b_low);
    let middle = &nim_mul(&(&a_high ^ &a_low), &(&b_high ^ &b_low)) ^ &low;
    &(&middle.shifted_left(half) ^ &low)
        ^ &nim_mul(&nim_mul(&a_high, &b_high), &Int::ONE.shifted_left(half - 1))
}

impl Interpreter<'_> {
    fn sieve_of(&mut self, which: Builtin) -> &mut Sieved {
        match which {
            Builtin::Primes => &mut self.primes,
            _ => &mut self.prime_powers,
        }
    }
    /// The primes, or their powers, up to `top`.
    pub(super) fn sieved(&mut self, which: Builtin, top: &Int) -> Result<&[u64]> {
        let top = top.clamped() as u64;
        let known = self.sieve_of(which).top;
        if top > known {
            // There are more than n / 21 primes up to any n that the limit on lists allows.
            self.building((top / 21) as usize)?;
            // Doubling keeps a table of growing numbers from sieving anew at each.
            let top = top.max(2 * known.min(1 << 24));
            let members = match which {
                Builtin::Primes => arith::primes(top),
                _ => arith::prime_powers(top),
            };
            *self.sieve_of(which) = Sieved { top, members };
        }
        let members = &self.sieve_of(which).members;
        Ok(&members[..members.partition_point(|&member| member <= top)])
    }

    /// A built-in function of one integer.
    pub(super) fn of_number(&mut self, builtin: Builtin, n: &Int) -> Result<Value> {
        use Builtin::*;
        if matches!(
            builtin,
            Isqrt | Popcount | BitLength | Zeckendorf | Divisors | PrimeFactors
        ) {
            at_least(builtin, 0, n)?;
        }
        // The Fibonacci numbers up to n are about as many as n has bits, and up to as long.
        if matches!(builtin, Zeckendorf | Fibs | IsFib) {
            self.building((n.bits() * n.bits() / 128) as usize)?;
        }
        let lowbit = || n & &-n;
        let value = match builtin {
            Abs => n.abs().into(),
            Isqrt => isqrt(n).into(),
            Popcount => match n.to_u64() {
                Some(small) => u64::from(small.count_ones()).into(),
                None => n.big().magnitude().count_ones().into(),
            },

            BitLength => n.bits().into(),
            Lowbit => lowbit().into(),
            TrailingZeros if n.is_zero() => {
                return Err(Error::input(msg!("`trailing_zeros` is not defined at 0")));
            }
            TrailingZeros => (lowbit().bits() - 1).into(),
            Zeckendorf => Value::list(zeckendorf(n)),
            IsPrime => Value::Bool(is_prime(n)?),
            IsPrimePower => Value::Bool(
                *n > crate::Int::ONE && prime_factors(n)?.windows(2).all(|two| two[0] == two[1]),
            ),
            IsSquare => Value::Bool(!n.is_negative() && isqrt(n).pow(2) == *n),
            IsFib => Value::Bool(fibs(n).last() == Some(n)),
            Primes | PrimePowers => Value::list(self.sieved(builtin, n)?.iter().copied()),
            Squares => {
                let count = if n.is_negative() {
                    0
                } else {
                    isqrt(n).clamped()
                };
                self.room_for(count)?;
                Value::list((1..=count as u64).map(|root| root * root))
            }
            Fibs => Value::list(fibs(n)),
            Divisors if !n.is_zero() => {
                let factors = prime_factors(n)?;
                // A prime that occurs k times leaves k + 1 choices.
                let runs = factors.chunk_by(|a, b| a == b);
                self.room_for(runs.fold(1, |count, run| (run.len() + 1).saturating_mul(count)))?;
                Value::list(arith::products(&factors, crate::Int::ONE, |a, b| a * b))
            }
            Divisors | PrimeFactors => Value::list(prime_factors(n)?),
            _ => unreachable!("`{}` has no meaning for one number", builtin.name()),
        };
        self.spend(value.length())?;
        Ok(value)
    }

    /// A built-in function of two integers.
    pub(super) fn of_numbers(&mut self, builtin: Builtin, a: &Int, b: &Int) -> Result<Value> {
        let bits = a.bits().max(b.bits());
        self.building((bits * bits / 128) as usize)?;
        Ok(match builtin {
            Builtin::NimMul => {
                at_least(builtin, 0, a.min(b))?;
                bounded(nim_mul(a, b))?.into()
            }
            Builtin::Digits => {
                at_least(builtin, 0, a)?;
                at_least(builtin, 2, b)?;
                Value::list(digits(a, b))
            }
            Builtin::Powers => {
                at_least(builtin, 1, a)?;
                Value::list(powers(a, b))
            }
            Builtin::IsPower => {
                at_least(builtin, 1, b)?;
                Value::Bool(powers(b, a).last().as_ref() == Some(a))
            }
            _ => unreachable!("`{}` has no meaning for two numbers", builtin.name()),
        })
    }
}
