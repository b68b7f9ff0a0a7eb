//! The operators and functions that guesses are made of, on machine words. Conditions are 0 and 1.

use std::sync::LazyLock;

use grundy_lang::arith;
use num_integer::Integer;

/// A function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Not,
    Int,
    Abs,
    Isqrt,
    Popcount,
    BitLength,
    Lowbit,
    TrailingZeros,
    IsPrime,
    IsPrimePower,
    IsSquare,
    IsFib,
    LeastFactor,
    GreatestFactor,
    Factors,
    DistinctFactors,
    XorOfExponents,
    GreatestExponent,
    Divisors,
    PrimesUpTo,
    LeastFib,
    FibTerms,
    FibsUpTo,
}

/// A function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Or,
    And,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    BitOr,
    Xor,
    BitAnd,
    Shr,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    Gcd,
    NimMul,
    IsPower,
    DigitSum,
    DigitXor,
    Digits,
}

/// Counting primes is cheap only this far.
const COUNTED_PRIMES: u64 = 1 << 21;

fn fibs(top: u64) -> impl Iterator<Item = u64> {
    let pairs = std::iter::successors(Some((1u64, 2u64)), |&(a, b)| Some((b, a.checked_add(b)?)));
    pairs.map(|(fib, _)| fib).take_while(move |&fib| fib <= top)
}

/// The terms of `n`, largest first.
fn zeckendorf(mut n: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || fibs(n).last().inspect(|fib| n -= fib))
}

fn exponents(n: u64) -> Vec<u64> {
    arith::prime_factors(n)
        .chunk_by(u64::eq)
        .map(|run| run.len() as u64)
        .collect()
}

fn digits(n: i64, base: i64) -> Option<impl Iterator<Item = i64>> {
    let quotients = std::iter::successors(Some(n), move |rest| Some(rest / base));
    (n >= 0 && base >= 2).then(|| {
        quotients
            .take_while(|&rest| rest > 0)
            .map(move |rest| rest % base)
    })
}

impl Unary {
    /// `None` where the rule language gives an error.
    pub fn apply(self, n: i64) -> Option<i64> {
        match self {
            Self::Not => Some(1 - n),
            Self::Int => Some(n),
            Self::Abs => n.checked_abs(),
            Self::Lowbit => Some(n & n.wrapping_neg()),
            Self::TrailingZeros => (n != 0).then(|| n.trailing_zeros().into()),
            _ if n < 0 => self.is_condition().then_some(0),
            _ => self.of_natural(n as u64).map(|result| result as i64),
        }
    }

    fn of_natural(self, n: u64) -> Option<u64> {
        static PRIMES: LazyLock<Vec<u64>> = LazyLock::new(|| arith::primes(COUNTED_PRIMES));
        Some(match self {
            Self::Isqrt => n.isqrt(),
            Self::Popcount => n.count_ones().into(),
            Self::BitLength => (u64::BITS - n.leading_zeros()).into(),
            Self::IsPrime => arith::is_prime(n).into(),
            Self::IsPrimePower => arith::is_prime_power(n).into(),
            Self::IsSquare => (n.isqrt().pow(2) == n).into(),
            Self::IsFib => (fibs(n).last() == Some(n)).into(),
            Self::LeastFactor => *arith::prime_factors(n).first()?,
            Self::GreatestFactor => *arith::prime_factors(n).last()?,
            Self::Factors => arith::prime_factors(n).len() as u64,
            Self::DistinctFactors => arith::prime_factors(n).chunk_by(u64::eq).count() as u64,
            Self::XorOfExponents => exponents(n)
                .into_iter()
                .fold(0, |all, exponent| all ^ exponent),
            Self::GreatestExponent => exponents(n).into_iter().max().unwrap_or(0),
            Self::Divisors => arith::divisors(n).len() as u64,
            Self::PrimesUpTo if n <= COUNTED_PRIMES => {
                PRIMES.partition_point(|&prime| prime <= n) as u64
            }
            Self::LeastFib => zeckendorf(n).last()?,
            Self::FibTerms => zeckendorf(n).count() as u64,
            Self::FibsUpTo => fibs(n).count() as u64,
            _ => return None,
        })
    }

    pub fn is_condition(self) -> bool {
        matches!(
            self,
            Self::Not | Self::IsPrime | Self::IsPrimePower | Self::IsSquare | Self::IsFib
        )
    }

    /// The text before and after its argument.
    pub fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Not => ("not ", ""),
            Self::Int => ("int(", ")"),
            Self::Abs => ("abs(", ")"),
            Self::Isqrt => ("isqrt(", ")"),
            Self::Popcount => ("popcount(", ")"),
            Self::BitLength => ("bit_length(", ")"),
            Self::Lowbit => ("lowbit(", ")"),
            Self::TrailingZeros => ("trailing_zeros(", ")"),
            Self::IsPrime => ("is_prime(", ")"),
            Self::IsPrimePower => ("is_prime_power(", ")"),
            Self::IsSquare => ("is_square(", ")"),
            Self::IsFib => ("is_fib(", ")"),
            Self::LeastFactor => ("prime_factors(", ")[0]"),
            Self::GreatestFactor => ("last(prime_factors(", "))"),
            Self::Factors => ("len(prime_factors(", "))"),
            Self::DistinctFactors => ("len(distinct(prime_factors(", ")))"),
            Self::XorOfExponents => (
                "let f = prime_factors(",
                ") in xor(count(f, p) for p in distinct(f))",
            ),
            Self::GreatestExponent => (
                "let f = prime_factors(",
                ") in max([0] + [count(f, p) for p in f])",
            ),
            Self::Divisors => ("len(divisors(", "))"),
            Self::PrimesUpTo => ("len(primes(", "))"),
            Self::LeastFib => ("zeckendorf(", ")[0]"),
            Self::FibTerms => ("len(zeckendorf(", "))"),
            Self::FibsUpTo => ("len(fibs(", "))"),
        }
    }

    /// What it adds to the size of a formula. Rarer functions count for more, so that plain ones are preferred.
    pub fn size(self) -> u32 {
        match self {
            Self::Not | Self::Int | Self::Abs => 1,
            Self::Isqrt | Self::Popcount | Self::BitLength | Self::Lowbit | Self::TrailingZeros => {
                2
            }
            Self::IsPrime | Self::IsSquare | Self::IsFib => 3,
            Self::IsPrimePower | Self::LeastFactor | Self::Factors | Self::LeastFib => 4,
            _ => 5,
        }
    }
}

impl Binary {
    /// `None` where the rule language gives an error, or the result does not fit.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        // Narrow division is several times faster.
        let narrow = (a | b) as u64 >> 32 == 0;
        Some(match self {
            Self::Or | Self::BitOr => a | b,
            Self::And | Self::BitAnd => a & b,
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
            Self::Xor => a ^ b,
            Self::Shr => (b >= 0).then(|| a >> b.min(63))?,
            Self::Add => a.checked_add(b)?,
            Self::Sub => a.checked_sub(b)?,
            Self::Mul => a.checked_mul(b)?,
            Self::Div | Self::Mod if b == 0 || a == i64::MIN => return None,
            Self::Div if narrow => (a as u32 / b as u32).into(),
            Self::Mod if narrow => (a as u32 % b as u32).into(),
            Self::Div => Integer::div_floor(&a, &b),
            Self::Mod => a.mod_floor(&b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            _ => return self.apply_slowly(a, b),
        })
    }

    fn apply_slowly(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Pow => a.checked_pow(b.try_into().ok()?),
            Self::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(),
            Self::NimMul => arith::nim_mul(a.try_into().ok()?, b.try_into().ok()?)
                .try_into()
                .ok(),
            Self::IsPower if b == 1 || (b > 1 && a < 1) => Some((a == 1).into()),
            Self::IsPower => Some((digits(a, b)?.sum::<i64>() == 1).into()),
            Self::DigitSum => Some(digits(a, b)?.sum()),
            Self::DigitXor => Some(digits(a, b)?.fold(0, |all, digit| all ^ digit)),
            Self::Digits => Some(digits(a, b)?.count() as i64),
            _ => None,
        }
    }

    pub fn is_comparison(self) -> bool {
        self.opposite().is_some()
    }

    pub fn is_condition(self) -> bool {
        self.is_comparison() || matches!(self, Self::Or | Self::And | Self::IsPower)
    }

    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(
            self,
            BitOr | Xor | BitAnd | Add | Mul | Min | Max | Gcd | NimMul
        )
    }

    /// The comparison that holds where this one does not.
    pub fn opposite(self) -> Option<Self> {
        let pairs = [
            (Self::Eq, Self::Ne),
            (Self::Lt, Self::Ge),
            (Self::Le, Self::Gt),
        ];
        pairs
            .into_iter()
            .find_map(|(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
    }

    /// The comparison that says the same with its operands exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Gt => Self::Lt,
            Self::Le => Self::Ge,
            Self::Ge => Self::Le,
            _ => self,
        }
    }

    /// As [`Unary::size`].
    pub fn size(self) -> u32 {
        match self {
            Self::NimMul => 6,
            Self::Pow | Self::Gcd | Self::IsPower | Self::Min | Self::Max => 2,
            Self::DigitSum | Self::DigitXor | Self::Digits => 4,
            _ => 1,
        }
    }
}
