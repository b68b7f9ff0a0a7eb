//! Exact integers that cost a machine word while they fit one.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;
use std::{fmt, ops};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

/// An integer of any size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// `Big` never holds what fits `Small`, so equal numbers are equal here.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Int {
    /// Nought.
    pub const ZERO: Self = Self(Repr::Small(0));
    /// One.
    pub const ONE: Self = Self(Repr::Small(1));

    /// The number, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(small) => Some(small),
            Repr::Big(_) => None,
        }
    }

    /// The number, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Small(small) => u64::try_from(*small).ok(),
            Repr::Big(big) => big.to_u64(),
        }
    }

    /// The nearest `usize`.
    pub fn clamped(&self) -> usize {
        let beyond = if self.is_negative() { 0 } else { usize::MAX };
        self.to_u64()
            .and_then(|n| usize::try_from(n).ok())
            .unwrap_or(beyond)
    }

    /// The number as a big integer.
    pub fn big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Repr::Small(small) => Cow::Owned(BigInt::from(*small)),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }

    /// Whether it is below 0.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(small) => *small < 0,
            Repr::Big(big) => big.is_negative(),
        }
    }

    /// Whether it is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// The bits in its magnitude.
    #[inline]
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Repr::Small(small) => u64::from(64 - small.unsigned_abs().leading_zeros()),
            Repr::Big(big) => big.bits(),
        }
    }

    /// Its magnitude.
    pub fn abs(&self) -> Self {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    /// The quotient rounded down; `None` for a divisor of 0.
    pub fn div_floor(&self, divisor: &Self) -> Option<Self> {
        let small = |a: i64, b: i64| a.checked_div(b).map(|_| Integer::div_floor(&a, &b));
        (!divisor.is_zero()).then(|| self.combine(divisor, small, Integer::div_floor))
    }

    /// The remainder with the divisor's sign; `None` for a divisor of 0.
    pub fn mod_floor(&self, divisor: &Self) -> Option<Self> {
        let small = |a: i64, b: i64| a.checked_rem(b).map(|_| a.mod_floor(&b));
        (!divisor.is_zero()).then(|| self.combine(divisor, small, Integer::mod_floor))
    }

    /// The greatest common divisor, never negative.
    pub fn gcd(&self, other: &Self) -> Self {
        self.combine(
            other,
            |a, b| i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs())).ok(),
            Integer::gcd,
        )
    }

    /// The least common multiple, never negative.
    pub fn lcm(&self, other: &Self) -> Self {
        self.div_floor(&self.gcd(other))
            .map_or(Self::ZERO, |cofactor| (&cofactor * other).abs())
    }

    /// The number to a power.
    pub fn pow(&self, exponent: u32) -> Self {
        self.to_i64()
            .and_then(|n| n.checked_pow(exponent))
            .map_or_else(|| self.big().pow(exponent).into(), Self::from)
    }

    /// The number times 2 to the `shift`.
    pub fn shifted_left(&self, shift: usize) -> Self {
        match self.to_i64() {
            Some(small) if shift < 64 => (i128::from(small) << shift).into(),
            _ => (&*self.big() << shift).into(),
        }
    }

    /// The number over 2 to the `shift`, rounded down.
    pub fn shifted_right(&self, shift: usize) -> Self {
        self.to_i64().map_or_else(
            || (&*self.big() >> shift).into(),
            |small| (small >> shift.min(63)).into(),
        )
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: impl FnOnce(i64, i64) -> Option<i64>,
        big: fn(&BigInt, &BigInt) -> BigInt,
    ) -> Self {
        if let (Repr::Small(a), Repr::Small(b)) = (&self.0, &other.0)
            && let Some(result) = small(*a, *b)
        {
            return Self(Repr::Small(result));
        }
        self.combine_big(other, big)
    }

    #[cold]
    fn combine_big(&self, other: &Self, big: fn(&BigInt, &BigInt) -> BigInt) -> Self {
        big(&self.big(), &other.big()).into()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $small:expr;)*) => {$(
        impl ops::$trait for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: Self) -> Int {
                self.combine(other, $small, |a, b| ops::$trait::$method(a, b))
            }
        }
    )*};
}

operators! {
    Add add i64::checked_add;
    Sub sub i64::checked_sub;
    Mul mul i64::checked_mul;
    BitAnd bitand |a, b| Some(a & b);
    BitOr bitor |a, b| Some(a | b);
    BitXor bitxor |a, b| Some(a ^ b);
}

impl ops::Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl From<BigInt> for Int {
    fn from(big: BigInt) -> Self {
        Self(
            big.to_i64()
                .map_or_else(|| Repr::Big(Arc::new(big)), Repr::Small),
        )
    }
}

macro_rules! from_primitives {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(number: $primitive) -> Self {
                number.to_i64().map_or_else(|| BigInt::from(number).into(), |small| Self(Repr::Small(small)))
            }
        }
    )*};
}

from_primitives!(i32 u32 i64 u64 i128 u128 usize);

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Repr::Small(small) => small.fmt(f),
            Repr::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A JSON number with all its digits.
impl serde::Serialize for Int {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.to_i64(), self.to_u64()) {
            (Some(small), _) => serializer.serialize_i64(small),
            (_, Some(small)) => serializer.serialize_u64(small),
            _ => serde_json::value::RawValue::from_string(self.to_string())
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
        }
    }
}
