//! The functions that terms can apply.

use std::rc::Rc;

use grundy_lang::arith;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Fold, Graph, List, Term};
use crate::automata::Numeration;

/// An operation on each bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Bitwise {
    And,
    Or,
    Xor,
}

impl Bitwise {
    pub(crate) fn on<T>(self, a: T, b: T) -> T
    where
        T: std::ops::BitAnd<Output = T>
            + std::ops::BitOr<Output = T>
            + std::ops::BitXor<Output = T>,
    {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

/// A set of naturals from number theory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Set {
    /// 2, 3, 5, 7, ...
    Primes,
    /// 2, 3, 4, 5, 7, 8, ...
    PrimePowers,
    /// 0, 1, 4, 9, ...
    Squares,
    /// The values of the places of a numeration: the powers of a base, or the Fibonacci numbers.
    Places(Numeration),
}

/// The primes that divide `number`, ascending.
pub(crate) fn prime_divisors(number: u64) -> Vec<u64> {
    let mut primes = arith::prime_factors(number);
    primes.dedup();
    primes
}

impl Set {
    pub(crate) fn contains(self, number: u32) -> bool {
        match self {
            Self::Primes => arith::is_prime(number.into()),
            Self::PrimePowers => arith::is_prime_power(number.into()),
            Self::Squares => number.isqrt().pow(2) == number,
            Self::Places(numeration) => {
                numeration.places().find(|place| *place >= number.into()) == Some(number.into())
            }
        }
    }

    /// For each remainder, whether a member larger than `modulus` may leave it.
    pub(crate) fn residues(self, modulus: u32) -> Vec<bool> {
        let m = i64::from(modulus);
        let mut possible = vec![false; modulus as usize];
        match self {
            // A prime above the modulus does not divide it.
            Self::Primes => return (0..m).map(|r| r.gcd(&m) == 1).collect(),
            // What divides both the remainder and the modulus divides the number.
            Self::PrimePowers => {
                return (0..m)
                    .map(|r| prime_divisors(r.gcd(&m) as u64).len() <= 1)
                    .collect();
            }
            Self::Squares => {
                for root in 0..m {
                    possible[(root * root % m) as usize] = true;
                }
            }
            // Each place follows from the two before it, so once a pair of remainders recurs nothing new comes.
            Self::Places(numeration) => {
                let mut seen = rustc_hash::FxHashSet::default();
                let mut place = (1 % m, 0);
                while seen.insert(place) {
                    possible[place.0 as usize] = true;
                    place = numeration.push(place, 0);
                    place.0 %= m;
                }
            }
        }
        possible
    }
}

/// How a count is kept finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reduce {
    Modulo(u32),
    AtMost(u32),
}

impl Reduce {
    pub(crate) fn of(self, count: u64) -> u64 {
        match self {
            Self::Modulo(modulus) => count % u64::from(modulus),
            Self::AtMost(cap) => count.min(cap.into()),
        }
    }
}

/// A total function with natural values. It reads a negative argument as 0, except where it says otherwise.
///
/// [`Point`](super::Point) has the definition of each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    /// Its argument.
    Clip,
    /// The product of two or more atoms.
    Product,
    /// Division, rounded down, and 0 where the divisor is 0.
    Quotient,
    /// The least natural remainder, of a negative dividend too, and 0 where the divisor is 0.
    Remainder,
    /// An operation on each bit of two numbers.
    Bits(Bitwise),
    /// The highest place with a digit other than 0, and 0 for 0.
    Highest(Numeration),
    /// The lowest place with a digit other than 0, and 0 for 0.
    Lowest(Numeration),
    /// The logarithm to this base, rounded down, and 0 for 0.
    Log(u32),
    /// The sum of a weight for each digit, leading zeros aside.
    Digits(Numeration, Rc<[u32]>, Option<Reduce>),
    /// The item with that index, and 0 past the end.
    Table(Rc<[u64]>),
    /// The argument times the square root of this number, which is no square, rounded down.
    TimesRoot(BigInt),
    /// The square root, rounded down.
    SquareRoot,
    /// The greatest common divisor of two numbers.
    Gcd,
    /// 1 for a member of the set, else 0.
    Member(Set),
    /// 1 if the first number is a power of the second, and that is positive; else 0.
    IsPower,
    /// What is left of a number when all factors of this prime are taken out, and 0 for 0.
    Core(u32),
    /// The least prime factor, and 1 below 2.
    LeastFactor,
    /// A number divided by its least prime factor, and itself below 2.
    GreatestDivisor,
    /// How many prime factors a number has, with repeats, and 0 for 0.
    FactorCount,
    /// The function that an automaton computes, and 0 where that has no value.
    Graph(Graph),
    /// The item of a list with that index, and 1 past the end.
    Item(List),
    /// A fold of a whole list. Its arguments are the other variables of the fold.
    Total(Fold),
    /// The fold of all the items but those at some indices, which come before the other variables. There may be
    /// any number of indices, and one that the list does not have, a negative one too, leaves nothing out.
    Others(Fold),
    /// A function of which nothing is known.
    Unknown(u32),
}

impl Function {
    /// Applies the function, and simplifies.
    pub fn of(self, arguments: Vec<Term>) -> Term {
        let constants: Option<Vec<BigInt>> = arguments
            .iter()
            .map(|argument| argument.as_constant().cloned())
            .collect();
        if let Some(value) = constants.and_then(|constants| self.evaluate(&constants)) {
            return value.into();
        }
        let is = |term: &Term, value: i32| *term == value.into();
        match (&self, &arguments[..]) {
            (Self::Clip, [x]) if x.is_natural() => x.clone(),
            (Self::Table(items), _) if items.iter().all(|&item| item == 0) => 0.into(),
            (Self::Product, _) => arguments
                .iter()
                .fold(1.into(), |product, factor| product * factor),
            (Self::Quotient, [x, one]) if is(one, 1) => x.clip(),
            // Dividing by c y is dividing by y and then by c, which automata can do.
            (Self::Quotient, [x, divisor])
                if let [(atom, weight)] = divisor.parts()
                    && divisor.offset().is_zero()
                    && *weight > 1.into() =>
            {
                Self::Quotient.of(vec![
                    Self::Quotient.of(vec![x.clone(), atom.term()]),
                    weight.into(),
                ])
            }
            (Self::Remainder, [x, modulus])
                if let Some(m) = modulus.as_constant().filter(|m| m.is_positive()) =>
            {
                let x = x.modulo(m);
                if x.as_constant().is_some() {
                    x
                } else {
                    Term::raw(self, vec![x, modulus.clone()])
                }
            }
            (Self::Bits(Bitwise::Or | Bitwise::Xor), [x, zero] | [zero, x]) if is(zero, 0) => {
                x.clip()
            }
            (Self::Bits(Bitwise::Xor), [a, b]) => xor(a, b),
            // The operands are put in order, so that a & b and b & a are one atom.
            (Self::Bits(_), [a, b]) => {
                Term::raw(self, vec![Ord::min(a, b).clone(), Ord::max(a, b).clone()])
            }
            _ => Term::raw(self, arguments),
        }
    }

    /// The value at numbers, where that is cheap to find.
    fn evaluate(&self, arguments: &[BigInt]) -> Option<BigInt> {
        let natural = |at: usize| {
            arguments
                .get(at)
                .map(|value| value.clone().max(BigInt::zero()))
        };
        let x = natural(0)?;
        Some(match self {
            Self::Clip => x,
            Self::Quotient | Self::Remainder if natural(1)?.is_zero() => BigInt::zero(),
            Self::Quotient => x / natural(1)?,
            Self::Remainder => arguments[0].mod_floor(&natural(1)?),
            Self::Bits(operation) => operation.on(x, natural(1)?),
            Self::Highest(numeration) => numeration
                .places()
                .take_while(|place| *place <= x)
                .last()
                .unwrap_or_default(),
            Self::Lowest(numeration) => {
                let digits = numeration.digits(&x);
                digits
                    .iter()
                    .rev()
                    .zip(numeration.places())
                    .find(|pair| *pair.0 > 0)
                    .map(|pair| pair.1)
                    .unwrap_or_default()
            }
            Self::Log(base) => Numeration::Base(*base)
                .digits(&x)
                .len()
                .saturating_sub(1)
                .into(),
            Self::Digits(numeration, weights, reduce) => {
                let count = numeration
                    .digits(&x)
                    .iter()
                    .map(|&digit| u64::from(weights[digit]))
                    .sum();
                reduce.map_or(count, |reduce| reduce.of(count)).into()
            }
            Self::Table(items) => x
                .to_usize()
                .and_then(|at| items.get(at))
                .copied()
                .unwrap_or(0)
                .into(),
            Self::TimesRoot(factor) => (&x * &x * factor).sqrt(),
            Self::SquareRoot => x.sqrt(),
            Self::Gcd => x.gcd(&natural(1)?),
            Self::Member(set) => u8::from(set.contains(x.to_u32()?)).into(),
            _ => return None,
        })
    }
}

/// The xor of two numbers, in which equal operands of nested xors cancel.
fn xor(a: &Term, b: &Term) -> Term {
    let (mut pending, mut operands) = (vec![a.clone(), b.clone()], Vec::new());
    while let Some(term) = pending.pop() {
        if let Some((Function::Bits(Bitwise::Xor), inner)) =
            term.as_atom().and_then(|atom| atom.applied())
        {
            pending.extend_from_slice(inner);
        } else if let Some(at) = operands.iter().position(|other| *other == term) {
            operands.remove(at);
        } else {
            operands.push(term);
        }
    }
    operands.sort();
    let joined = operands
        .into_iter()
        .reduce(|a, b| Term::raw(Function::Bits(Bitwise::Xor), vec![a, b]));
    joined.map_or(0.into(), |term| term.clip())
}
