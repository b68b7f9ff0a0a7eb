//! Operations on integers of either sign, in terms of the natural functions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive};

use super::{Bitwise, Formula, Function, Op, Reduce, Set, Term};
use crate::automata::Numeration;

impl Term {
    /// The term where it is positive, else 0.
    pub fn clip(&self) -> Term {
        Function::Clip.of(vec![self.clone()])
    }

    /// The absolute value.
    pub fn abs(&self) -> Term {
        Term::signed_choice(&self.at_least(0), self.clone(), -self, true)
    }

    /// The smaller of two.
    pub fn least(&self, other: &Term) -> Term {
        Term::choice(&self.at_most(other), self, other)
    }

    /// The larger of two.
    pub fn greatest(&self, other: &Term) -> Term {
        Term::signed_choice(
            &self.at_most(other),
            other.clone(),
            self.clone(),
            self.is_natural() || other.is_natural(),
        )
    }

    /// The quotient by a positive divisor, rounded down.
    pub fn quotient(&self, divisor: &Term) -> Term {
        divisor.by_cases(&|divisor| {
            let natural = |dividend: Term| Function::Quotient.of(vec![dividend, divisor.clone()]);
            if self.is_natural() {
                return natural(self.clone());
            }
            // Rounding a negative number down is rounding its size up.
            Term::choice(
                &self.at_least(0),
                natural(self.clone()),
                -natural(divisor - self - 1),
            )
        })
    }

    /// The remainder by a positive divisor.
    pub fn remainder(&self, divisor: &Term) -> Term {
        divisor.by_cases(&|divisor| Function::Remainder.of(vec![self.clone(), divisor.clone()]))
    }

    /// A simpler term that leaves the same remainder.
    pub(crate) fn modulo(&self, modulus: &BigInt) -> Term {
        let small = modulus.to_u32().filter(|&m| m <= 256).map(Reduce::Modulo);
        let reduced = self.map(|atom| match &**atom {
            Op::Choice { test, yes, no, .. } => {
                Term::choice(test, yes.modulo(modulus), no.modulo(modulus))
            }
            // x % m differs from x by a multiple of m.
            Op::Apply(Function::Remainder, arguments)
                if arguments[1]
                    .as_constant()
                    .is_some_and(|m| m.is_positive() && m.is_multiple_of(modulus)) =>
            {
                arguments[0].modulo(modulus)
            }
            // A count of digits has an automaton once it is kept modulo a constant.
            Op::Apply(Function::Digits(numeration, weights, None), arguments)
                if small.is_some() =>
            {
                Term::raw(
                    Function::Digits(*numeration, weights.clone(), small),
                    arguments.clone(),
                )
            }
            // The logarithm is one less than the number of digits, with 0 read as 1.
            Op::Apply(Function::Log(base), arguments) if small.is_some() => {
                let length = Function::Digits(
                    Numeration::Base(*base),
                    vec![1; *base as usize].into(),
                    small,
                );
                Term::raw(length, vec![arguments[0].greatest(&1.into())]) - 1
            }
            // Divided by a power of 2, a number is odd just if it has that bit.
            Op::Apply(Function::Quotient, arguments)
                if *modulus == 2.into()
                    && let Some(place) = arguments[1].as_atom()
                    && let Some((
                        Function::Highest(Numeration::BINARY)
                        | Function::Lowest(Numeration::BINARY),
                        _,
                    )) = place.applied() =>
            {
                arguments[0]
                    .natural_bits(Bitwise::And, &arguments[1])
                    .above(0)
                    .indicator()
            }
            // Each factor but the first is as good as its remainder, which is one of a few constants.
            Op::Apply(Function::Product, factors) if modulus.bits() <= 3 && factors.len() <= 3 => {
                let residue = |factor: &Term| factor.remainder(&modulus.into());
                let times = |product: Term, factor: &Term| {
                    let cases = (1..modulus.to_i32().unwrap_or(0))
                        .map(|r| (residue(factor).equals(r), &product * r));
                    cases.fold(0.into(), |rest: Term, (test, value)| {
                        Term::choice(&test, value, rest)
                    })
                };
                factors[1..].iter().fold(factors[0].clone(), times)
            }
            _ => atom.term(),
        });
        // Weights near 0 give the smallest automata.
        let nearest = |weight: &BigInt| (weight + modulus / 2u8).mod_floor(modulus) - modulus / 2u8;
        let weight = |weight: &BigInt| {
            if weight.abs() * 2 > *modulus {
                nearest(weight)
            } else {
                weight.clone()
            }
        };
        Term::linear(
            reduced
                .parts()
                .iter()
                .map(|(atom, w)| (atom.clone(), weight(w))),
            reduced.offset().mod_floor(modulus),
        )
    }

    /// An operation on the bits of two naturals.
    pub fn natural_bits(&self, operation: Bitwise, other: &Term) -> Term {
        Function::Bits(operation).of(vec![self.clone(), other.clone()])
    }

    /// An operation on the bits of two integers, in two's complement.
    pub fn bits(&self, operation: Bitwise, other: &Term) -> Term {
        if operation == Bitwise::And {
            for (x, mask) in [(self, other), (other, self)] {
                // x & (2^k - 1) is x % 2^k, which every numeration can compute.
                if let Some(size) = mask.as_constant().map(|mask| mask + 1u8)
                    && size.is_positive()
                    && size.magnitude().count_ones() == 1
                    && size.bits() <= 8
                {
                    return x.remainder(&size.into());
                }
                // x & -x is the lowest bit.
                if x.is_natural() && *mask == -x {
                    return x.lowest(Numeration::BINARY);
                }
            }
        }
        let flip = |term: &Term| -term - 1;
        // `a` and `b` are natural; a negative operand is the complement of one.
        let signed = |a: &Term, flip_a: bool, b: &Term, flip_b: bool| {
            let of = |operation| a.natural_bits(operation, b);
            let without = |x: &Term| x - of(Bitwise::And);
            // By De Morgan's laws, and as a & ~b = a - (a & b).
            match (operation, flip_a, flip_b) {
                (_, false, false) | (Bitwise::Xor, true, true) => of(operation),
                (Bitwise::Xor, ..) => flip(&of(Bitwise::Xor)),
                (Bitwise::And, true, true) => flip(&of(Bitwise::Or)),
                (Bitwise::Or, true, true) => flip(&of(Bitwise::And)),
                (Bitwise::And, ..) => without(if flip_a { b } else { a }),
                (Bitwise::Or, ..) => flip(&without(if flip_a { a } else { b })),
            }
        };
        let by_sign = |x: &Term, case: &dyn Fn(&Term, bool) -> Term| {
            if x.is_natural() {
                case(x, false)
            } else {
                Term::choice(&x.at_least(0), case(x, false), case(&flip(x), true))
            }
        };
        by_sign(self, &|a, flip_a| {
            by_sign(other, &|b, flip_b| signed(a, flip_a, b, flip_b))
        })
    }

    /// The lowest place at which a natural has a digit, and 0 for 0.
    pub fn lowest(&self, numeration: Numeration) -> Term {
        Function::Lowest(numeration).of(vec![self.clone()])
    }

    /// The highest place at which a natural has a digit, and 0 for 0.
    pub fn highest(&self, numeration: Numeration) -> Term {
        Function::Highest(numeration).of(vec![self.clone()])
    }

    /// The logarithm of a natural, rounded down, and 0 for 0.
    pub fn log(&self, base: u32) -> Term {
        Function::Log(base).of(vec![self.clone()])
    }

    /// `base` to the power of [`log`](Self::log).
    pub(crate) fn highest_power(&self, base: u32) -> Term {
        self.highest(Numeration::Base(base)).greatest(&1.into())
    }

    /// `base` to the power of this term, if that is made of constants and logarithms. A negative one may give anything.
    pub fn exponential(&self, base: u32) -> Option<Term> {
        if let Some(test) = self.first_test()
            && self.cases() <= 64
        {
            let case = |holds| self.given(test, holds).exponential(base);
            return Some(Term::choice(test, case(true)?, case(false)?));
        }
        let power = match self.parts() {
            [] => 1.into(),
            [(atom, weight)] if weight.is_one() => match atom.applied()? {
                (Function::Log(own), [argument]) if *own == base => argument.highest_power(base),
                _ => return None,
            },
            _ => return None,
        };
        let shift = self
            .offset()
            .abs()
            .to_u32()
            .filter(|&shift| shift <= 4096)?;
        let scale = Term::from(BigInt::from(base).pow(shift));
        // The division is exact unless the whole exponent is negative.
        Some(if self.offset().is_negative() {
            power.quotient(&scale)
        } else {
            power * scale
        })
    }

    /// A natural times the square root of a natural `factor`, rounded down.
    pub(crate) fn times_root(&self, factor: &BigInt) -> Term {
        match factor.sqrt() {
            root if &root * &root == *factor => self * root,
            _ => Function::TimesRoot(factor.clone()).of(vec![self.clone()]),
        }
    }

    /// The square root of a natural, rounded down.
    pub fn square_root(&self) -> Term {
        self.by_cases(&|square| match square.as_square() {
            Some((factor, root)) if factor.is_positive() => root.abs().times_root(&factor),
            _ => Function::SquareRoot.of(vec![square.clone()]),
        })
    }

    /// Whether the term, of either sign, is in `set`.
    pub fn is_in(&self, set: Set) -> Formula {
        self.at_least(0) & Function::Member(set).of(vec![self.clone()]).at_least(1)
    }
}
