//! The functions of one and of two numbers that the enumeration applies to columns.
//!
//! Each builds its tree, is told from that tree, and computes on machine words, where conditions are 0 and 1. Some take
//! several calls to write, and are one step of the search all the same.

use std::sync::LazyLock;

use grundy_lang::build::{binary, binding, builtin, index, node};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Type, arith};
use num_integer::Integer;

use super::fold::Fold;
use super::{Inspect, var};

/// A function of one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Plain(Builtin),
    /// The length of the list that a built-in function gives.
    CountOf(Builtin),
    /// Its first item, which is the least.
    FirstOf(Builtin),
    GreatestFactor,
    DistinctFactors,
    XorOfExponents,
    GreatestExponent,
}

/// A function of two numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Op(BinaryOp),
    Function(Builtin),
    /// `Sum`, `Xor` or `Len` of the digits of the first number, in the second as the base.
    OfDigits(Builtin),
    Distance,
}

impl From<Builtin> for Unary {
    fn from(builtin: Builtin) -> Self {
        Self::Plain(builtin)
    }
}

impl From<Builtin> for Binary {
    fn from(builtin: Builtin) -> Self {
        Self::Function(builtin)
    }
}

impl From<BinaryOp> for Binary {
    fn from(op: BinaryOp) -> Self {
        Self::Op(op)
    }
}

/// Counting primes is cheap only this far.
const COUNTED_PRIMES: u64 = 1 << 21;

fn exponents(n: u64) -> Vec<u64> {
    let factors = arith::prime_factors(n);
    let runs = factors.chunk_by(u64::eq);
    runs.map(|run| run.len() as u64).collect()
}

fn digits(n: i64, base: i64) -> Option<impl Iterator<Item = i64>> {
    if n < 0 || base < 2 {
        return None;
    }
    Some(arith::digits(n as u64, base as u64).map(|digit| digit as i64))
}

fn is_test(function: Builtin) -> bool {
    use Builtin::*;
    matches!(
        function,
        IsPrime | IsPrimePower | IsSquare | IsFib | IsPower
    )
}

/// A call that gives a number or a condition.
fn call(function: Builtin, arguments: Vec<Expr>) -> Expr {
    let ty = if is_test(function) {
        Type::Bool
    } else {
        Type::Int
    };
    builtin(function, arguments, ty)
}

/// A call that gives a list of numbers.
fn list_call(function: Builtin, arguments: Vec<Expr>) -> Expr {
    builtin(function, arguments, Type::list(Type::Int))
}

impl Unary {
    pub fn tree(self, n: Expr) -> Expr {
        use Builtin::*;
        let factors = |n| list_call(PrimeFactors, vec![n]);
        let distinct = |list| list_call(Distinct, vec![list]);
        match self {
            Self::Plain(function) => call(function, vec![n]),
            Self::CountOf(list) => call(Len, vec![list_call(list, vec![n])]),
            Self::FirstOf(list) => index(list_call(list, vec![n]), 0.into()),
            Self::GreatestFactor => call(Last, vec![factors(n)]),
            Self::DistinctFactors => call(Len, vec![distinct(factors(n))]),
            Self::XorOfExponents | Self::GreatestExponent => {
                let (slot, prime) = (n.fresh_slot(), n.fresh_slot() + 1);
                let list = node(ExprKind::Local(slot), Type::list(Type::Int));
                let exponent = call(Count, vec![list.clone(), var(prime)]);
                let body = if self == Self::XorOfExponents {
                    Fold::Xor.over(&distinct(list), prime, exponent)
                } else {
                    Fold::MaxOrZero.over(&list, prime, exponent)
                };
                binding(Pattern::Local(slot), factors(n), body)
            }
        }
    }

    /// The function and the argument of which `expr` is the [`tree`](Self::tree).
    #[inline]
    pub fn of(expr: &Expr) -> Option<(Self, &Expr)> {
        use Builtin::*;
        let (outer, inner): (Builtin, &Expr) = match &expr.kind {
            ExprKind::Builtin(outer, arguments) if arguments.len() == 1 => (*outer, &arguments[0]),
            ExprKind::Index(list, _) => {
                let (list, arguments) = list.as_builtin()?;
                return Some((Self::FirstOf(list), &arguments[0]));
            }
            ExprKind::Let(_, value, body) if let Some((PrimeFactors, [n])) = value.as_builtin() => {
                return match body.as_builtin()? {
                    (Xor, _) => Some((Self::XorOfExponents, n)),
                    _ => Some((Self::GreatestExponent, n)),
                };
            }
            _ => return None,
        };
        match (outer, inner.as_builtin()) {
            (Last, Some((PrimeFactors, [n]))) => Some((Self::GreatestFactor, n)),
            (Len, Some((Distinct, [list]))) => match list.as_builtin()? {
                (PrimeFactors, [n]) => Some((Self::DistinctFactors, n)),
                _ => None,
            },
            (Len, Some((list, [n]))) => Some((Self::CountOf(list), n)),
            _ if matches!(inner.ty, Type::Int | Type::Bool) => Some((Self::Plain(outer), inner)),
            _ => None,
        }
    }

    /// `None` where the rule language gives an error, and for a count at a negative or a huge number.
    pub fn apply(self, n: i64) -> Option<i64> {
        match self {
            Self::Plain(Builtin::Int) => Some(n),
            Self::Plain(Builtin::Abs) => n.checked_abs(),
            Self::Plain(Builtin::Lowbit) => Some(n & n.wrapping_neg()),
            Self::Plain(Builtin::TrailingZeros) if n != 0 => Some(n.trailing_zeros().into()),
            Self::Plain(function) if n < 0 && is_test(function) => Some(0),
            _ => Some(self.of_natural(n.try_into().ok()?)? as i64),
        }
    }

    fn of_natural(self, n: u64) -> Option<u64> {
        use Builtin::*;
        static PRIMES: LazyLock<Vec<u64>> = LazyLock::new(|| arith::primes(COUNTED_PRIMES));
        Some(match self {
            Self::Plain(Isqrt) => n.isqrt(),
            Self::Plain(Popcount) => n.count_ones().into(),
            Self::Plain(BitLength) => (u64::BITS - n.leading_zeros()).into(),
            Self::Plain(IsPrime) => arith::is_prime(n).into(),
            Self::Plain(IsPrimePower) => arith::is_prime_power(n).into(),
            Self::Plain(IsSquare) => (n.isqrt().pow(2) == n).into(),
            Self::Plain(IsFib) => (arith::fibs(n).last() == Some(n)).into(),
            Self::CountOf(PrimeFactors) => arith::prime_factors(n).len() as u64,
            Self::CountOf(Divisors) => arith::divisors(n).len() as u64,
            Self::CountOf(Primes) if n <= COUNTED_PRIMES => {
                PRIMES.partition_point(|&prime| prime <= n) as u64
            }
            Self::CountOf(Zeckendorf) => arith::zeckendorf(n).count() as u64,
            Self::CountOf(Fibs) => arith::fibs(n).count() as u64,
            Self::FirstOf(PrimeFactors) => *arith::prime_factors(n).first()?,
            Self::FirstOf(Zeckendorf) => arith::zeckendorf(n).last()?,
            Self::GreatestFactor => *arith::prime_factors(n).last()?,
            Self::DistinctFactors => exponents(n).len() as u64,
            Self::XorOfExponents => exponents(n).into_iter().fold(0, |all, one| all ^ one),
            Self::GreatestExponent => exponents(n).into_iter().max().unwrap_or(0),
            _ => return None,
        })
    }

    /// What it adds to the size of a formula. Rarer functions count for more, so that plain ones are preferred.
    pub fn size(self) -> u32 {
        use Builtin::*;
        match self {
            Self::Plain(Int | Abs) => 1,
            Self::Plain(Isqrt | Popcount | BitLength | Lowbit | TrailingZeros) => 2,
            Self::Plain(IsPrime | IsSquare | IsFib) => 3,
            Self::Plain(IsPrimePower) | Self::FirstOf(_) | Self::CountOf(PrimeFactors) => 4,
            _ => 5,
        }
    }
}

impl Binary {
    pub fn tree(self, a: Expr, b: Expr) -> Expr {
        match self {
            Self::Op(op) => binary(a, op, b),
            Self::Function(function) => call(function, vec![a, b]),
            Self::OfDigits(fold) => call(fold, vec![list_call(Builtin::Digits, vec![a, b])]),
            Self::Distance => call(Builtin::Abs, vec![binary(a, BinaryOp::Sub, b)]),
        }
    }

    /// The function and the arguments of which `expr` is the [`tree`](Self::tree). A distance is taken for an `abs`.
    #[inline]
    pub fn of(expr: &Expr) -> Option<(Self, &Expr, &Expr)> {
        if let ExprKind::Binary(op, a, b) = &expr.kind {
            return Some((Self::Op(*op), a, b));
        }
        match expr.as_builtin()? {
            (function, [a, b]) if a.ty == Type::Int => Some((Self::Function(function), a, b)),
            (fold, [list]) if let Some((Builtin::Digits, [a, b])) = list.as_builtin() => {
                Some((Self::OfDigits(fold), a, b))
            }
            _ => None,
        }
    }

    /// `None` where the rule language gives an error, or the result does not fit.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        use BinaryOp::*;
        // Narrow division is several times faster.
        let narrow = (a | b) as u64 >> 32 == 0;
        Some(match self {
            Self::Op(Or | BitOr) => a | b,
            Self::Op(And | BitAnd) => a & b,
            Self::Op(op @ (Eq | Ne | Lt | Le | Gt | Ge)) => op.accepts(a.cmp(&b)).into(),
            Self::Op(BitXor) => a ^ b,
            Self::Op(Shr) if b >= 0 => a >> b.min(63),
            Self::Op(Add) => a.checked_add(b)?,
            Self::Op(Sub) => a.checked_sub(b)?,
            Self::Op(Mul) => a.checked_mul(b)?,
            Self::Op(Div | Mod) if b == 0 || a == i64::MIN => return None,
            Self::Op(Div) if narrow => (a as u32 / b as u32).into(),
            Self::Op(Mod) if narrow => (a as u32 % b as u32).into(),
            Self::Op(Div) => Integer::div_floor(&a, &b),
            Self::Op(Mod) => a.mod_floor(&b),
            Self::Function(Builtin::Min) => a.min(b),
            Self::Function(Builtin::Max) => a.max(b),
            Self::Distance => a.checked_sub(b)?.checked_abs()?,
            _ => return self.apply_slowly(a, b),
        })
    }

    fn apply_slowly(self, a: i64, b: i64) -> Option<i64> {
        use Builtin::*;
        match self {
            Self::Op(BinaryOp::Pow) => a.checked_pow(b.try_into().ok()?),
            Self::Function(Gcd) => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok(),
            Self::Function(NimMul) => arith::nim_mul(a.try_into().ok()?, b.try_into().ok()?)
                .try_into()
                .ok(),
            Self::Function(IsPower) if b == 1 || (b > 1 && a < 1) => Some((a == 1).into()),
            Self::Function(IsPower) => Some((digits(a, b)?.sum::<i64>() == 1).into()),
            Self::OfDigits(Sum) => Some(digits(a, b)?.sum()),
            Self::OfDigits(Xor) => Some(digits(a, b)?.fold(0, |all, digit| all ^ digit)),
            Self::OfDigits(Len) => Some(digits(a, b)?.count() as i64),
            _ => None,
        }
    }

    pub fn commutes(self) -> bool {
        use {BinaryOp::*, Builtin::*};
        matches!(
            self,
            Self::Op(BitOr | BitXor | BitAnd | Add | Mul)
                | Self::Function(Min | Max | Gcd | NimMul)
                | Self::Distance
        )
    }

    /// Whether it takes a loop to compute.
    pub fn is_slow(self) -> bool {
        matches!(
            self,
            Self::Function(Builtin::Gcd | Builtin::NimMul) | Self::OfDigits(_)
        )
    }

    /// As [`Unary::size`].
    pub fn size(self) -> u32 {
        match self {
            Self::Function(Builtin::NimMul) => 6,
            Self::OfDigits(_) => 4,
            Self::Op(BinaryOp::Pow) | Self::Function(_) | Self::Distance => 2,
            Self::Op(_) => 1,
        }
    }
}
