//! Operators and built-in functions on integers.

use grundy_base::Result;
use grundy_lang::Builtin;
use grundy_lang::tree::BinaryOp;
use num_traits::Signed;

use super::expr::small;
use super::{Evaluator, Sequence, Symbol, beyond};
use crate::automata::{Bitwise, Formula, Function, Numeration, Set, Term};

const LARGEST_BASE: u32 = 1 << 12;

/// The product, unless it is too large to be multiplied out.
pub(super) fn product(a: &Term, b: &Term) -> Result<Term> {
    let scaling = a.as_constant().or(b.as_constant()).is_some();
    if scaling || a.size_and_depth().0.saturating_mul(b.size_and_depth().0) <= 1 << 16 {
        Ok(a * b)
    } else {
        Err(beyond())
    }
}

/// How many digits a natural has.
pub(super) fn digit_count(n: &Term, base: u32) -> Term {
    Term::choice(&n.at_most(0), 0, n.log(base) + 1)
}

/// That `n` is a power of a base that need not be constant.
pub(super) fn is_power(n: &Term, base: &Term) -> Formula {
    n.at_least(1)
        & Function::IsPower
            .of(vec![n.clone(), base.clone()])
            .at_least(1)
}

/// The sum of a weight for each digit of a natural.
pub(super) fn digit_sum(n: &Term, numeration: Numeration, weight: impl Fn(u32) -> u32) -> Term {
    let weights = (0..numeration.radix() as u32).map(weight).collect();
    Function::Digits(numeration, weights, None).of(vec![n.clone()])
}

impl Evaluator {
    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: &Term, b: &Term) -> Result<Term> {
        use BinaryOp::*;
        if matches!(op, Shl | Shr | Pow) {
            self.error_if(b.below(0));
        }
        Ok(match op {
            Add => a + b,
            Sub => a - b,
            Mul => product(a, b)?,
            // Division rounds down, so a / b = -a / -b, and the remainder has the sign of the divisor.
            Div if b.as_constant().is_some_and(Signed::is_negative) => (-a).quotient(&-b),
            Mod if b.as_constant().is_some_and(Signed::is_negative) => -(-a).remainder(&-b),
            Div | Mod => {
                self.error_if(b.equals(0));
                // The solver's quotient and remainder are by naturals.
                self.beyond_if(b.below(0));
                if op == Div {
                    a.quotient(b)
                } else {
                    a.remainder(b)
                }
            }
            BitAnd => a.bits(Bitwise::And, b),
            BitOr => a.bits(Bitwise::Or, b),
            BitXor => a.bits(Bitwise::Xor, b),
            // A shift is by a power of 2, and to the right it rounds down as division does.
            Shl => product(a, &b.exponential(2).ok_or_else(beyond)?)?,
            Shr => a.quotient(&b.exponential(2).ok_or_else(beyond)?),
            Pow if b.as_constant().is_some() => {
                (0..small(b, 0..=8)?).try_fold(1.into(), |power, _| product(&power, a))?
            }
            Pow => b
                .exponential(small(a, 2..=LARGEST_BASE)?)
                .ok_or_else(beyond)?,
            _ => return Err(beyond()),
        })
    }

    pub(super) fn of_numbers(&mut self, builtin: Builtin, arguments: &[Term]) -> Result<Symbol> {
        use Builtin::*;
        let binary = Numeration::BINARY;
        let places = |base: &Term| {
            small(base, 2..=LARGEST_BASE).map(|base| Set::Places(Numeration::Base(base)))
        };
        // These refuse a negative number, so below they need to be right only for naturals.
        if let (
            Isqrt | Popcount | BitLength | Zeckendorf | Divisors | PrimeFactors | Digits,
            [n, ..],
        ) = (builtin, arguments)
        {
            self.error_if(n.below(0));
        }
        Ok(match (builtin, arguments) {
            (Min, [first, rest @ ..]) => pairwise(first, rest, Term::least)?.into(),
            (Max, [first, rest @ ..]) => pairwise(first, rest, Term::greatest)?.into(),
            (Gcd, [first, rest @ ..]) => pairwise(&first.abs(), rest, |a, b| {
                Function::Gcd.of(vec![a.clone(), b.abs()])
            })?
            .into(),
            (Abs, [n]) => n.abs().into(),
            (Isqrt, [n]) => n.square_root().into(),
            (Popcount, [n]) => digit_sum(n, binary, |bit| bit).into(),
            (BitLength, [n]) => digit_count(n, 2).into(),
            // A number and its negative have the same lowest bit.
            (Lowbit, [n]) => n.abs().lowest(binary).into(),
            (TrailingZeros, [n]) => {
                self.error_if(n.equals(0));
                n.abs().lowest(binary).log(2).into()
            }
            (IsPrime, [n]) => n.is_in(Set::Primes).into(),
            (IsPrimePower, [n]) => n.is_in(Set::PrimePowers).into(),
            (IsSquare, [n]) => n.is_in(Set::Squares).into(),
            // The Fibonacci numbers are the places of Zeckendorf's numeration, as the powers are those of a base.
            (IsFib, [n]) => n.is_in(Set::Places(Numeration::ZECKENDORF)).into(),
            (IsPower, [n, base]) | (Powers, [base, n]) if base.as_constant().is_none() => {
                self.error_if(base.below(1));
                if builtin == IsPower {
                    is_power(n, base).into()
                } else {
                    Sequence::Powers(base.clone(), n.clone()).into()
                }
            }
            (IsPower, [n, base]) => n.is_in(places(base)?).into(),
            (Primes, [n]) => Sequence::Members(Set::Primes, n.clone()).into(),
            (PrimePowers, [n]) => Sequence::Members(Set::PrimePowers, n.clone()).into(),
            (Squares, [n]) => Sequence::Members(Set::Squares, n.clone()).into(),
            (Fibs, [n]) => Sequence::Members(Set::Places(Numeration::ZECKENDORF), n.clone()).into(),
            (Powers, [base, n]) => Sequence::Members(places(base)?, n.clone()).into(),
            (Divisors, [n]) => Sequence::Divisors(n.clone()).into(),
            (PrimeFactors, [n]) => Sequence::Factors(n.clone()).into(),
            (Digits, [n, base]) => Sequence::Digits(n.clone(), small(base, 2..=64)?).into(),
            (Zeckendorf, [n]) => Sequence::Places(n.clone(), Numeration::ZECKENDORF).into(),
            (Partitions, [n, count]) => {
                Sequence::Partitions(n.clone(), small(count, 0..=8)? as usize).into()
            }
            _ => return Err(beyond()),
        })
    }
}

/// Combines terms from the left, unless the result grows too large.
pub(super) fn pairwise(
    first: &Term,
    rest: &[Term],
    combine: impl Fn(&Term, &Term) -> Term,
) -> Result<Term> {
    let mut so_far = first.clone();
    for term in rest {
        let (size, depth) = so_far.size_and_depth();
        if size >= 1 << 18 || depth >= 500 {
            return Err(beyond());
        }
        so_far = combine(&so_far, term);
    }
    Ok(so_far)
}

/// Whether the terms ascend, by at least `step` each time.
pub fn ascending(terms: &[Term], step: i32) -> Formula {
    Formula::all(
        terms
            .windows(2)
            .map(|pair| (&pair[0] + step).at_most(&pair[1])),
    )
}
