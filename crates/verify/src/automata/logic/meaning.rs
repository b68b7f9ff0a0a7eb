//! What terms and formulas mean, by the plainest definitions. Every fact and every rewriting is tested against this.
//!
//! No match on a kind of atom has a wildcard here, so a new kind does not compile until it has its meaning.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{
    Atom, Bitwise, Combine, Fold, Formula, Function, Kind, List, Op, Reduce, Set, Term, Test,
    Variable,
};
use crate::automata::Numeration;

/// Values for the variables and the lists. It is meant for small ones, and panics if one that is needed is missing.
#[derive(Clone, Debug, Default)]
pub struct Point {
    /// The value of each free variable.
    pub numbers: BTreeMap<Variable, BigInt>,
    /// The items of each list.
    pub lists: BTreeMap<List, Vec<BigInt>>,
    /// A quantifier tries the numbers below this.
    pub reach: u32,
    /// The numeration of the solver whose automata stand in the formula, if any do.
    pub numeration: Numeration,
}

impl Point {
    /// The value of a term.
    pub fn value(&self, term: &Term) -> BigInt {
        term.parts()
            .iter()
            .map(|(atom, weight)| self.atom(atom) * weight)
            .sum::<BigInt>()
            + term.offset()
    }

    /// Whether a formula holds. An opaque atom has its true value, even where the solver has bound it.
    pub fn satisfies(&self, formula: &Formula) -> bool {
        match formula.kind() {
            Kind::Test(Test::AtMostZero, term) => !self.value(term).is_positive(),
            Kind::Test(Test::Zero, term) => self.value(term).is_zero(),
            Kind::Test(Test::MultipleOf(modulus), term) => self.value(term).is_multiple_of(modulus),
            Kind::Holds(relation, arguments) => relation.accepts(self.numeration, |track| {
                clipped(&self.value(&arguments[track as usize]))
            }),
            Kind::Not(inner) => !self.satisfies(inner),
            Kind::All(parts) => parts.iter().all(|part| self.satisfies(part)),
            Kind::Exists(atom, body) => {
                let Op::Variable(variable) = **atom else {
                    return self.satisfies(body);
                };
                let mut inner = self.clone();
                (0..self.reach).any(|number| {
                    inner.numbers.insert(variable, number.into());
                    inner.satisfies(body)
                })
            }
        }
    }

    fn atom(&self, atom: &Atom) -> BigInt {
        match &**atom {
            Op::Variable(variable) => self.numbers[variable].clone(),
            Op::Choice {
                test,
                yes,
                no,
                natural: _,
            } => self.value(if self.satisfies(test) { yes } else { no }),
            Op::Apply(function, arguments) => self.apply(
                function,
                &arguments
                    .iter()
                    .map(|argument| self.value(argument))
                    .collect::<Vec<_>>(),
            ),
        }
    }

    /// The value of a function at numbers of either sign.
    pub(crate) fn apply(&self, function: &Function, signed: &[BigInt]) -> BigInt {
        let natural: Vec<BigInt> = signed.iter().map(clipped).collect();
        let [x, y] = [0, 1].map(|at| natural.get(at).cloned().unwrap_or_default());
        match function {
            Function::Clip => x,
            Function::Product => signed.iter().product(),
            Function::Quotient | Function::Remainder if y.is_zero() => y,
            Function::Quotient => x / y,
            Function::Remainder => signed[0].mod_floor(&y),
            Function::Bits(Bitwise::And) => x & y,
            Function::Bits(Bitwise::Or) => x | y,
            Function::Bits(Bitwise::Xor) => x ^ y,
            Function::Highest(numeration) => used_places(*numeration, &x).max().unwrap_or_default(),
            Function::Lowest(numeration) => used_places(*numeration, &x).min().unwrap_or_default(),
            Function::Log(base) => (1..)
                .take_while(|&exponent| BigInt::from(*base).pow(exponent) <= x)
                .count()
                .into(),
            Function::Digits(numeration, weights, reduce) => {
                let sum: u32 = numeration
                    .digits(&x)
                    .iter()
                    .map(|&digit| weights[digit])
                    .sum();
                match reduce {
                    None => sum.into(),
                    Some(Reduce::Modulo(modulus)) => (sum % modulus).into(),
                    Some(Reduce::AtMost(cap)) => sum.min(*cap).into(),
                }
            }
            Function::Table(items) => x
                .to_usize()
                .and_then(|at| items.get(at))
                .map_or(0, |item| *item)
                .into(),
            Function::TimesRoot(factor) => (x.pow(2) * factor).sqrt(),
            Function::SquareRoot => x.sqrt(),
            Function::Gcd => x.gcd(&y),
            Function::Member(set) => u8::from(is_member(*set, &x)).into(),
            Function::IsPower => u8::from(y.is_positive() && without_factor(x, &y).is_one()).into(),
            Function::Core(prime) => without_factor(x, &(*prime).into()),
            Function::LeastFactor => prime_factors(&x).into_iter().min().unwrap_or(1.into()),
            Function::GreatestDivisor => {
                &x / prime_factors(&x).into_iter().min().unwrap_or(1.into())
            }
            Function::FactorCount => prime_factors(&x).len().into(),
            Function::Graph(graph) => {
                let mut value = BigInt::zero();
                while !graph.total.accepts(graph.numeration, |at| {
                    natural.get(at as usize).unwrap_or(&value).clone()
                }) {
                    value += 1;
                }
                value
            }
            Function::Item(list) => x
                .to_usize()
                .and_then(|at| self.lists[list].get(at))
                .cloned()
                .unwrap_or(1.into()),
            Function::Total(fold) => self.fold(fold, &[], &natural),
            Function::Others(fold) => {
                let omitted = signed.len() - fold.context().len();
                self.fold(fold, &signed[..omitted], &natural[omitted..])
            }
            // Any function will do. This one has no order, and tells its arguments apart.
            Function::Unknown(name) => natural
                .iter()
                .fold((*name).into(), |hash, x| (hash * 5 + x * x + 3) % 11),
        }
    }

    /// The shares of the items whose indices are not `omitted`, with `context` for the fold's other variables.
    fn fold(&self, fold: &Fold, omitted: &[BigInt], context: &[BigInt]) -> BigInt {
        let variables = fold
            .context()
            .iter()
            .filter_map(Term::as_variable)
            .collect::<Vec<_>>();
        let mut inner = Self {
            numbers: variables.into_iter().zip(context.to_vec()).collect(),
            ..self.clone()
        };
        let indices = (0..self.lists[&fold.list].len())
            .map(BigInt::from)
            .filter(|index| !omitted.contains(index));
        let shares = indices.map(|index| {
            inner.numbers.insert(Fold::INDEX, index);
            inner.value(&fold.share)
        });
        match fold.combine {
            Combine::Sum => shares.sum(),
            Combine::Xor => shares.fold(BigInt::zero(), |all, share| all ^ share),
            Combine::Max => shares.max().unwrap_or_default(),
            Combine::MinPositive => shares.filter(Signed::is_positive).min().unwrap_or_default(),
        }
    }
}

fn clipped(number: &BigInt) -> BigInt {
    number.clone().max(BigInt::zero())
}

/// The places at which a natural has a digit other than 0.
fn used_places(numeration: Numeration, number: &BigInt) -> impl Iterator<Item = BigInt> {
    let digits = numeration.digits(number).into_iter().rev();
    digits
        .zip(numeration.places())
        .filter(|(digit, _)| *digit > 0)
        .map(|(_, place)| place)
}

fn without_factor(mut number: BigInt, factor: &BigInt) -> BigInt {
    while number.is_positive() && *factor > BigInt::one() && number.is_multiple_of(factor) {
        number /= factor;
    }
    number
}

/// With repeats, and none below 2.
fn prime_factors(number: &BigInt) -> Vec<BigInt> {
    let (mut factors, mut rest, mut trial) = (Vec::new(), number.clone(), BigInt::from(2));
    while rest > BigInt::one() {
        if &trial * &trial > rest {
            trial = rest.clone();
        }
        if rest.is_multiple_of(&trial) {
            rest /= &trial;
            factors.push(trial.clone());
        } else {
            trial += 1;
        }
    }
    factors
}

fn is_member(set: Set, number: &BigInt) -> bool {
    match set {
        Set::Primes => prime_factors(number).len() == 1,
        Set::PrimePowers => {
            let factors = prime_factors(number);
            !factors.is_empty() && factors.first() == factors.last()
        }
        Set::Squares => number.sqrt().pow(2) == *number,
        Set::Places(numeration) => numeration
            .places()
            .take_while(|place| place <= number)
            .any(|own| own == *number),
    }
}
