//! Integer terms, kept as sums of multiples of atoms.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::{Extent, Formula, Function, Shared, Variable};

pub(crate) type Atom = Shared<Op>;

/// A term that is no sum. All but a choice are natural numbers.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Op {
    Variable(Variable),
    Choice {
        test: Formula,
        yes: Term,
        no: Term,
        /// Whether it is never negative, at any values of its variables.
        natural: bool,
    },
    Apply(Function, Vec<Term>),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sum {
    parts: Vec<(Atom, BigInt)>,
    offset: BigInt,
}

/// An integer that depends on natural variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(crate) Shared<Sum>);

impl Atom {
    pub fn variable(variable: Variable) -> Self {
        Self::new(
            Op::Variable(variable),
            Extent {
                variables: vec![variable],
                size: 1,
                depth: 1,
            },
        )
    }

    pub fn applied(&self) -> Option<(&Function, &[Term])> {
        if let Op::Apply(function, arguments) = &**self {
            Some((function, arguments))
        } else {
            None
        }
    }

    pub fn is_choice(&self) -> bool {
        matches!(**self, Op::Choice { .. })
    }

    pub fn term(&self) -> Term {
        Term::linear([(self.clone(), BigInt::one())], BigInt::zero())
    }

    /// Calls `visit` on this atom, and where it answers true on the atoms within.
    pub fn visit(&self, visit: &mut impl FnMut(&Atom) -> bool) {
        if !visit(self) {
            return;
        }
        match &**self {
            Op::Variable(_) => {}
            Op::Choice { test, yes, no, .. } => {
                test.visit(visit);
                yes.visit(visit);
                no.visit(visit);
            }
            Op::Apply(_, arguments) => arguments.iter().for_each(|argument| argument.visit(visit)),
        }
    }

    /// The atoms whose product this is.
    pub fn factors(&self) -> Vec<Term> {
        if let Some((Function::Product, factors)) = self.applied() {
            factors.to_vec()
        } else {
            vec![self.term()]
        }
    }
}

impl Term {
    /// A natural variable.
    pub fn variable(variable: Variable) -> Self {
        Atom::variable(variable).term()
    }

    pub(crate) fn linear(parts: impl IntoIterator<Item = (Atom, BigInt)>, offset: BigInt) -> Self {
        let mut merged = BTreeMap::<Atom, BigInt>::new();
        for (atom, weight) in parts {
            *merged.entry(atom).or_default() += weight;
        }
        let parts: Vec<_> = merged
            .into_iter()
            .filter(|(_, weight)| !weight.is_zero())
            .collect();
        let mut extent = Extent::over(parts.iter().map(|(atom, _)| atom.extent()));
        // Long numbers count as size too, or repeated squaring would pass every limit.
        let bits = parts.iter().map(|(_, weight)| weight.bits()).sum::<u64>() + offset.bits();
        extent.size = extent
            .size
            .saturating_add(u32::try_from(bits / 8).unwrap_or(u32::MAX));
        Self(Shared::new(Sum { parts, offset }, extent))
    }

    /// The application as it stands.
    pub(crate) fn raw(function: Function, arguments: Vec<Term>) -> Self {
        let extent = Extent::over(arguments.iter().map(|argument| argument.0.extent()));
        Atom::new(Op::Apply(function, arguments), extent).term()
    }

    /// `yes` where `test` holds, else `no`.
    pub fn choice(test: &Formula, yes: impl Into<Term>, no: impl Into<Term>) -> Self {
        let (yes, no) = (yes.into(), no.into());
        let natural = yes.is_natural() && no.is_natural();
        Self::signed_choice(test, yes, no, natural)
    }

    /// A choice of which the caller may know that it is never negative.
    pub(crate) fn signed_choice(test: &Formula, yes: Term, no: Term, natural: bool) -> Self {
        match test.as_constant() {
            Some(false) => no,
            Some(true) => yes,
            None if yes == no => yes,
            None => {
                let extent = Extent::over([test.0.extent(), yes.0.extent(), no.0.extent()]);
                Atom::new(
                    Op::Choice {
                        test: test.clone(),
                        yes,
                        no,
                        natural,
                    },
                    extent,
                )
                .term()
            }
        }
    }

    pub(crate) fn parts(&self) -> &[(Atom, BigInt)] {
        &self.0.parts
    }

    pub(crate) fn offset(&self) -> &BigInt {
        &self.0.offset
    }

    /// The value, if the term is a number.
    pub fn as_constant(&self) -> Option<&BigInt> {
        match self.parts() {
            [] => Some(self.offset()),
            _ => None,
        }
    }

    pub(crate) fn as_atom(&self) -> Option<&Atom> {
        match self.parts() {
            [(atom, weight)] if weight.is_one() && self.offset().is_zero() => Some(atom),
            _ => None,
        }
    }

    /// The variable, if the term is one.
    pub fn as_variable(&self) -> Option<Variable> {
        if let Op::Variable(variable) = **self.as_atom()? {
            Some(variable)
        } else {
            None
        }
    }

    /// Whether its shape shows that the term is never negative.
    pub fn is_natural(&self) -> bool {
        let natural = |atom: &Atom| !matches!(**atom, Op::Choice { natural: false, .. });
        !self.offset().is_negative()
            && self
                .parts()
                .iter()
                .all(|(atom, weight)| weight.is_positive() && natural(atom))
    }

    /// The free variables, ascending.
    pub fn variables(&self) -> &[Variable] {
        &self.0.extent().variables
    }

    /// The size as a tree, and the depth. Work on a term takes time and stack in proportion.
    pub fn size_and_depth(&self) -> (u32, u32) {
        (self.0.extent().size, self.0.extent().depth)
    }

    pub(crate) fn visit(&self, visit: &mut impl FnMut(&Atom) -> bool) {
        self.parts().iter().for_each(|(atom, _)| atom.visit(visit));
    }

    /// Calls `visit` with the base of each logarithm that the term, in one of its cases, adds.
    pub fn each_logarithm(&self, visit: &mut impl FnMut(u32)) {
        for (atom, _) in self.parts() {
            match &**atom {
                Op::Choice { yes, no, .. } => {
                    yes.each_logarithm(visit);
                    no.each_logarithm(visit);
                }
                Op::Apply(Function::Log(base), _) => visit(*base),
                _ => {}
            }
        }
    }

    /// The same sum, over the images of its atoms.
    pub(crate) fn map(&self, mut image: impl FnMut(&Atom) -> Term) -> Self {
        let (mut parts, mut offset) = (Vec::new(), self.offset().clone());
        for (atom, weight) in self.parts() {
            let image = image(atom);
            parts.extend(
                image
                    .parts()
                    .iter()
                    .map(|(atom, inner)| (atom.clone(), inner * weight)),
            );
            offset += image.offset() * weight;
        }
        Self::linear(parts, offset)
    }

    /// Puts terms for variables. They must be natural wherever the result matters, and no quantifier may capture them.
    pub fn substitute(&self, values: &[(Variable, Term)]) -> Self {
        self.map(|atom| match &**atom {
            _ if !values
                .iter()
                .any(|(variable, _)| atom.extent().variables.contains(variable)) =>
            {
                atom.term()
            }
            Op::Variable(own) => values
                .iter()
                .find(|pair| pair.0 == *own)
                .map_or(atom.term(), |pair| pair.1.clone()),
            Op::Choice {
                test,
                yes,
                no,
                natural,
            } => {
                let test = test.substitute(values);
                let yes = yes.substitute(values);
                let no = no.substitute(values);
                // The choice is known to be natural only where its variables are, and facts rely on that everywhere.
                let stays = |(variable, value): &(Variable, Term)| {
                    value.is_natural() || !atom.extent().variables.contains(variable)
                };
                if *natural && values.iter().all(stays) {
                    Self::signed_choice(&test, yes, no, true)
                } else {
                    Self::choice(&test, yes, no)
                }
            }
            Op::Apply(function, arguments) => function.clone().of(arguments
                .iter()
                .map(|argument| argument.substitute(values))
                .collect()),
        })
    }

    /// The test of one of the choices in the sum.
    pub(crate) fn first_test(&self) -> Option<&Formula> {
        self.parts().iter().find_map(|(atom, _)| {
            if let Op::Choice { test, .. } = &**atom {
                Some(test)
            } else {
                None
            }
        })
    }

    /// The term where `known` has the truth value `holds`.
    pub(crate) fn given(&self, known: &Formula, holds: bool) -> Self {
        self.map(|atom| match &**atom {
            Op::Choice { test, yes, no, .. } if test == known => {
                if holds { yes } else { no }.given(known, holds)
            }
            _ => atom.term(),
        })
    }

    /// Into how many sums without choices the term falls, at most.
    pub(crate) fn cases(&self) -> u32 {
        self.parts()
            .iter()
            .fold(1, |count, (atom, _)| match &**atom {
                Op::Choice { yes, no, .. } => {
                    count.saturating_mul(yes.cases().saturating_add(no.cases()))
                }
                _ => count,
            })
    }

    /// The same term, with each choice hidden in natural atoms.
    pub(crate) fn without_choices(&self) -> Self {
        let hide = |term: Term| Term::raw(Function::Clip, vec![term]);
        self.map(|atom| match **atom {
            Op::Choice { natural: true, .. } => hide(atom.term()),
            // Every integer is its positive part less its negative part.
            Op::Choice { natural: false, .. } => hide(atom.term()) - hide(-atom.term()),
            _ => atom.term(),
        })
    }

    /// Applies `leaf` in each case of the choices, if they are few.
    pub fn by_cases(&self, leaf: &impl Fn(&Term) -> Term) -> Self {
        match self.first_test() {
            Some(test) if self.cases() <= 64 => Self::choice(
                test,
                self.given(test, true).by_cases(leaf),
                self.given(test, false).by_cases(leaf),
            ),
            _ => leaf(&self.without_choices()),
        }
    }

    fn scaled(&self, factor: &BigInt) -> Self {
        Self::linear(
            self.parts()
                .iter()
                .map(|(atom, weight)| (atom.clone(), weight * factor)),
            self.offset() * factor,
        )
    }

    fn plus(&self, other: &Self) -> Self {
        Self::linear(
            self.parts().iter().chain(other.parts()).cloned(),
            self.offset() + other.offset(),
        )
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus(&-other)
    }

    /// The product, multiplied out into products of natural atoms.
    fn times(&self, other: &Self) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(factor), _) => return other.scaled(factor),
            (_, Some(factor)) => return self.scaled(factor),
            _ => {}
        }
        if let Some(test) = self.first_test().or(other.first_test()) {
            if self.cases().saturating_mul(other.cases()) > 64 {
                return self.without_choices().times(&other.without_choices());
            }
            let case = |holds| self.given(test, holds).times(&other.given(test, holds));
            return Self::choice(test, case(true), case(false));
        }
        let product = |a: &Atom, b: &Atom| {
            // (x / m) m = x - x % m, and 0 where m is 0.
            for (quotient, divisor) in [(a, b.term()), (b, a.term())] {
                if let Some((Function::Quotient, [x, own])) = quotient.applied()
                    && *own == divisor
                {
                    return Term::choice(
                        &divisor.above(0),
                        x.clip() - x.clip().remainder(&divisor),
                        0,
                    );
                }
            }
            // A remainder by a small constant is one of a few constants.
            for (remainder, other) in [(a, b), (b, a)] {
                if let Some((Function::Remainder, [_, modulus])) = remainder.applied()
                    && let Some(modulus @ 2..=3) = modulus
                        .as_constant()
                        .and_then(num_traits::ToPrimitive::to_i32)
                {
                    let case = |rest: Term, value: i32| {
                        Term::choice(&remainder.term().equals(value), other.term() * value, rest)
                    };
                    return (1..modulus).fold(0.into(), case);
                }
            }
            let mut factors = [a.factors(), b.factors()].concat();
            factors.sort();
            Term::raw(Function::Product, factors)
        };
        let varying = other - other.offset();
        (self - self.offset()).map(|a| varying.map(|b| product(a, b)))
            + varying * self.offset()
            + self * other.offset()
    }
}

macro_rules! constants {
    ($($number:ty),*) => {$(
        impl From<$number> for Term {
            fn from(number: $number) -> Self {
                Self::linear([], number.into())
            }
        }
    )*};
}
constants!(i32, u32, i64, u64, usize, BigInt);

impl From<&BigInt> for Term {
    fn from(number: &BigInt) -> Self {
        number.clone().into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident $method:ident),*) => {$(
        impl<T: Into<Term>> $operator<T> for &Term {
            type Output = Term;
            fn $name(self, other: T) -> Term {
                self.$method(&other.into())
            }
        }

        impl<T: Into<Term>> $operator<T> for Term {
            type Output = Term;
            fn $name(self, other: T) -> Term {
                self.$method(&other.into())
            }
        }
    )*};
}
operators!(Add add plus, Sub sub minus, Mul mul times);

impl Neg for &Term {
    type Output = Term;
    fn neg(self) -> Term {
        self.scaled(&BigInt::from(-1))
    }
}

impl Neg for Term {
    type Output = Term;
    fn neg(self) -> Term {
        -&self
    }
}

impl std::iter::Sum for Term {
    fn sum<I: Iterator<Item = Term>>(terms: I) -> Term {
        let terms: Vec<Term> = terms.collect();
        Term::linear(
            terms.iter().flat_map(Term::parts).cloned(),
            terms.iter().map(Term::offset).sum(),
        )
    }
}
