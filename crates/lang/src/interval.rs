//! Interval arithmetic with the rule language's rounding. Every result holds every value that the operation can give.

use crate::tree::BinaryOp;
use crate::{Builtin, Int};

const INFINITY: i128 = i128::MAX;

/// The integers from `lo` to `hi`. An end of `±i128::MAX` stands for infinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The least.
    pub lo: i128,
    /// The greatest.
    pub hi: i128,
}

fn is_infinite(end: i128) -> bool {
    end.unsigned_abs() >= INFINITY as u128
}

fn end_sum(a: i128, b: i128) -> i128 {
    if is_infinite(a) {
        a
    } else if is_infinite(b) {
        b
    } else {
        a.saturating_add(b)
    }
}

fn floor_div(a: i128, b: i128) -> i128 {
    a / b - i128::from(a % b != 0 && (a < 0) != (b < 0))
}

fn bit_length(n: i128) -> i128 {
    (128 - n.leading_zeros()).into()
}

/// The least number of the form 2^k - 1 that is at least `n`.
fn all_ones(n: i128) -> i128 {
    if n <= 0 {
        0
    } else {
        INFINITY >> (n.leading_zeros() - 1)
    }
}

impl Interval {
    /// No integer.
    pub const EMPTY: Self = Self {
        lo: INFINITY,
        hi: -INFINITY,
    };
    /// Every integer.
    pub const ALL: Self = Self {
        lo: -INFINITY,
        hi: INFINITY,
    };
    /// Every integer from 0 up.
    pub const NATURAL: Self = Self {
        lo: 0,
        hi: INFINITY,
    };
    /// 0 and 1, which also stand for false and true.
    pub const BIT: Self = Self { lo: 0, hi: 1 };

    /// From `lo` to `hi`, either of which may have saturated.
    pub fn new(lo: i128, hi: i128) -> Self {
        if lo > hi {
            return Self::EMPTY;
        }
        Self {
            lo: lo.clamp(-INFINITY, INFINITY - 1),
            hi: hi.max(1 - INFINITY),
        }
    }

    /// One integer.
    pub fn point(n: i128) -> Self {
        Self::new(n, n)
    }

    /// One integer of any size.
    pub fn of(n: &Int) -> Self {
        let beyond = if n.is_negative() { -INFINITY } else { INFINITY };
        Self::point(
            n.to_i64()
                .map_or_else(|| i128::try_from(&*n.big()).unwrap_or(beyond), i128::from),
        )
    }

    /// Whether it holds nothing.
    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    /// Whether neither end is infinite.
    pub fn is_bounded(self) -> bool {
        self.is_empty() || !(is_infinite(self.lo) || is_infinite(self.hi))
    }

    /// Its member, if it has exactly one.
    pub fn as_point(self) -> Option<i128> {
        if self.lo == self.hi {
            Some(self.lo)
        } else {
            None
        }
    }

    /// Whether all of it lies from `lo` to `hi`.
    pub fn within(self, lo: impl Into<i128>, hi: impl Into<i128>) -> bool {
        self.is_empty() || (lo.into() <= self.lo && self.hi <= hi.into())
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> i128 {
        if self.is_empty() {
            0
        } else {
            self.hi.max(-self.lo)
        }
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            lo: self.lo.min(other.lo),
            hi: self.hi.max(other.hi),
        }
    }

    /// What both hold.
    pub fn meet(self, other: Self) -> Self {
        Self::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    /// `-x`.
    pub fn negated(self) -> Self {
        Self {
            lo: -self.hi,
            hi: -self.lo,
        }
    }

    /// An operator on integers; any other gives [`ALL`](Self::ALL).
    pub fn apply(self, op: BinaryOp, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        match op {
            BinaryOp::Add => Self::new(end_sum(self.lo, other.lo), end_sum(self.hi, other.hi)),
            BinaryOp::Sub => self.apply(BinaryOp::Add, other.negated()),
            BinaryOp::Mul => self.corners(other, i128::saturating_mul),
            BinaryOp::Div => {
                other.by_sign(|by| self.quotient(by), |by| self.negated().quotient(by))
            }
            BinaryOp::Mod => other.by_sign(
                |by| self.remainder(by),
                |by| self.negated().remainder(by).negated(),
            ),
            BinaryOp::Shl => self.apply(BinaryOp::Mul, Self::point(2).power(other)),
            BinaryOp::Shr => self.apply(BinaryOp::Div, Self::point(2).power(other)),
            BinaryOp::Pow => self.power(other),
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => self.bitwise(op, other),
            _ => Self::ALL,
        }
    }

    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let pairs = [
            (self.lo, other.lo),
            (self.lo, other.hi),
            (self.hi, other.lo),
            (self.hi, other.hi),
        ];
        pairs
            .into_iter()
            .fold(Self::EMPTY, |all, (a, b)| all.hull(Self::point(op(a, b))))
    }

    /// Joins the results for the positive members and for the absolute values of the negative ones.
    fn by_sign(self, positive: impl Fn(Self) -> Self, negative: impl Fn(Self) -> Self) -> Self {
        let part =
            |all: Self| Some(all.meet(Self::new(1, INFINITY))).filter(|part| !part.is_empty());
        part(self)
            .map_or(Self::EMPTY, positive)
            .hull(part(self.negated()).map_or(Self::EMPTY, negative))
    }

    fn quotient(self, by: Self) -> Self {
        self.corners(by, |a, b| {
            if is_infinite(b) {
                -i128::from(a < 0)
            } else if is_infinite(a) {
                a
            } else {
                floor_div(a, b)
            }
        })
    }

    fn remainder(self, by: Self) -> Self {
        if self.lo >= 0 && self.hi < by.lo {
            return self;
        }
        match by.as_point() {
            Some(by) if self.is_bounded() && floor_div(self.lo, by) == floor_div(self.hi, by) => {
                Self::new(self.lo.rem_euclid(by), self.hi.rem_euclid(by))
            }
            _ => Self::new(
                0,
                end_sum(by.hi, -1).min(if self.lo >= 0 { self.hi } else { INFINITY }),
            ),
        }
    }

    fn power(self, exponent: Self) -> Self {
        let exponent = exponent.meet(Self::NATURAL);
        if exponent.is_empty() {
            return Self::EMPTY;
        }
        let raise = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 128) as u32);
        if self.lo >= 0 {
            return self.corners(exponent, raise);
        }
        let most = raise(self.magnitude(), exponent.hi).max(1);
        let is_even = exponent
            .as_point()
            .is_some_and(|exponent| exponent % 2 == 0);
        Self::new(if is_even { 0 } else { -most }, most)
    }

    /// The bits that all members share, and a mask of the others.
    fn known_bits(self) -> (i128, i128) {
        let unknown = if is_infinite(self.hi) {
            INFINITY
        } else {
            all_ones(self.lo ^ self.hi)
        };
        (self.lo & !unknown, unknown)
    }

    fn bitwise(self, op: BinaryOp, other: Self) -> Self {
        let exact = |a: i128, b: i128| match op {
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            _ => a ^ b,
        };
        if let (Some(a), Some(b)) = (self.as_point(), other.as_point()) {
            return Self::point(exact(a, b));
        }
        let mut result = Self::ALL;
        for side in [self, other] {
            if op == BinaryOp::BitAnd && side.lo >= 0 {
                result = result.meet(Self::new(0, side.hi));
            }
        }
        if self.lo < 0 || other.lo < 0 {
            let most = all_ones(self.magnitude().max(other.magnitude()));
            return result.meet(Self::new(-1 - most, most));
        }
        let ((a, a_unknown), (b, b_unknown)) = (self.known_bits(), other.known_bits());
        let unknown = a_unknown | b_unknown;
        result.meet(match op {
            BinaryOp::BitXor => Self::new((a ^ b) & !unknown, (a ^ b) | unknown),
            _ => Self::new(exact(a, b), exact(a | a_unknown, b | b_unknown)),
        })
    }

    /// A built-in function from one integer to an integer; any other gives [`ALL`](Self::ALL).
    pub fn function(self, builtin: Builtin) -> Self {
        let natural = self.meet(Self::NATURAL);
        let rising = |f: fn(i128) -> i128| {
            if natural.is_empty() {
                Self::EMPTY
            } else if is_infinite(natural.hi) {
                Self::new(f(natural.lo), INFINITY)
            } else {
                Self::new(f(natural.lo), f(natural.hi))
            }
        };
        match builtin {
            Builtin::Abs => natural.hull(self.negated().meet(Self::NATURAL)),
            Builtin::Isqrt => rising(i128::isqrt),
            Builtin::BitLength => rising(bit_length),
            Builtin::Popcount => Self::new(natural.lo.min(1), rising(bit_length).hi),
            Builtin::Lowbit => Self::new(i128::from(self.lo > 0), self.magnitude()),
            Builtin::TrailingZeros => Self::new(
                0,
                Self::new(0, self.magnitude())
                    .function(Builtin::BitLength)
                    .hi,
            ),
            _ => Self::ALL,
        }
    }

    /// A built-in function of two integers; any other gives [`ALL`](Self::ALL).
    pub fn function_with(self, builtin: Builtin, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let most = self.magnitude().max(other.magnitude());
        match builtin {
            Builtin::Min => Self::new(self.lo.min(other.lo), self.hi.min(other.hi)),
            Builtin::Max => Self::new(self.lo.max(other.lo), self.hi.max(other.hi)),
            Builtin::Gcd => Self::new(i128::from(self.lo > 0 || other.lo > 0), most),
            Builtin::Lcm => Self::new(0, self.magnitude().saturating_mul(other.magnitude())),
            // The numbers below 2^(2^k) are a field.
            Builtin::NimMul => Self::new(
                0,
                2i128.saturating_pow((bit_length(most) as u32).next_power_of_two()),
            ),
            _ => Self::ALL,
        }
    }

    /// Bounds on every integer in the result of any built-in function, given bounds on every integer in each argument.
    /// No list or string among the arguments is longer than `longest`.
    pub fn of_call(builtin: Builtin, arguments: &[Self], longest: i128) -> Self {
        use Builtin::*;
        let first = arguments[0];
        let all = arguments.iter().copied().fold(Self::EMPTY, Self::hull);
        let with_zero = first.hull(Self::point(0));
        let length = Self::new(0, longest);
        // There is no default: compiled code drops its checks on the word of this match.
        match builtin {
            Abs | Isqrt | Popcount | BitLength | Lowbit | TrailingZeros => first.function(builtin),
            Min | Max => all,
            Gcd => Self::new(0, all.magnitude()),
            Lcm => Self::NATURAL,
            NimMul => first.function_with(builtin, arguments[1]),
            Int | IsPrime | IsPrimePower | IsSquare | IsPower | IsFib | Any | All => Self::BIT,
            Digits | Zeckendorf | Primes | PrimePowers | Squares | Fibs | Divisors
            | PrimeFactors | Partitions => Self::new(0, first.hi),
            Powers => Self::new(0, arguments[1].hi),
            Len | Count | Mex | Indices => length,
            Sum => with_zero.apply(BinaryOp::Mul, length),
            Xor => with_zero.apply(BinaryOp::BitXor, with_zero),
            Last | Sorted | Reversed | Distinct | Remove | Flatten | Picks | Subsets
            | Combinations | Product => first,
            Chars | Join => Self::EMPTY,
        }
    }

    /// The members that stand in the relation `op` to some member of `other`.
    pub fn satisfying(self, op: BinaryOp, other: Self) -> Self {
        match op {
            _ if other.is_empty() => Self::EMPTY,
            BinaryOp::Eq => self.meet(other),
            BinaryOp::Le => self.meet(Self::new(-INFINITY, other.hi)),
            BinaryOp::Lt => self.meet(Self::new(-INFINITY, end_sum(other.hi, -1))),
            BinaryOp::Ge => self.meet(Self::new(other.lo, INFINITY)),
            BinaryOp::Gt => self.meet(Self::new(end_sum(other.lo, 1), INFINITY)),
            BinaryOp::Ne if other.as_point() == Some(self.lo) => {
                self.satisfying(BinaryOp::Gt, other)
            }
            BinaryOp::Ne if other.as_point() == Some(self.hi) => {
                self.satisfying(BinaryOp::Lt, other)
            }
            _ => self,
        }
    }
}

/// The comparison that holds exactly where `op` fails, if `op` is one.
pub fn opposite(op: BinaryOp) -> Option<BinaryOp> {
    use BinaryOp::*;
    match op {
        Eq => Some(Ne),
        Ne => Some(Eq),
        Lt => Some(Ge),
        Ge => Some(Lt),
        Gt => Some(Le),
        Le => Some(Gt),
        _ => None,
    }
}

/// The same comparison with its operands swapped.
pub fn mirrored(op: BinaryOp) -> BinaryOp {
    use BinaryOp::*;
    match op {
        Lt => Gt,
        Gt => Lt,
        Le => Ge,
        Ge => Le,
        _ => op,
    }
}
