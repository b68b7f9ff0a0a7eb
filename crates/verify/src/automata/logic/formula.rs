//! First-order formulas.

use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Not};

use num_bigint::BigInt;

use super::{Atom, Extent, Function, Op, Shared, Term, Variable};
use crate::automata::dfa::Dfa;

/// An automaton on the tracks 0, 1, 2, ...
pub(crate) type Relation = Shared<Dfa>;

/// What is asked of a sum.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Test {
    AtMostZero,
    Zero,
    MultipleOf(BigInt),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// The sum has no choices.
    Test(Test, Term),
    /// A negative argument is read as 0.
    Holds(Relation, Vec<Term>),
    Not(Formula),
    /// True if there are no parts.
    All(Vec<Formula>),
    /// Binds a variable or, once a formula is relaxed, an opaque atom.
    Exists(Atom, Formula),
}

/// A statement about natural variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(pub(crate) Shared<Kind>);

impl From<bool> for Formula {
    fn from(value: bool) -> Self {
        let truth = Self::new(Kind::All(Vec::new()));
        if value { truth } else { !truth }
    }
}

impl From<&Formula> for Formula {
    fn from(formula: &Formula) -> Self {
        formula.clone()
    }
}

impl Formula {
    pub(crate) fn new(kind: Kind) -> Self {
        let mut extent = match &kind {
            Kind::Test(_, term) => Extent::over([term.0.extent()]),
            Kind::Holds(_, terms) => Extent::over(terms.iter().map(|term| term.0.extent())),
            Kind::Not(inner) | Kind::Exists(_, inner) => Extent::over([inner.0.extent()]),
            Kind::All(parts) => Extent::over(parts.iter().map(|part| part.0.extent())),
        };
        if let Kind::Exists(atom, _) = &kind {
            extent
                .variables
                .retain(|&variable| **atom != Op::Variable(variable));
        }
        Self(Shared::new(kind, extent))
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.0
    }

    /// The truth value, if the formula is plainly one.
    pub fn as_constant(&self) -> Option<bool> {
        match self.kind() {
            Kind::All(parts) if parts.is_empty() => Some(true),
            Kind::Not(inner) => inner.as_constant().map(Not::not),
            _ => None,
        }
    }

    /// The free variables, ascending.
    pub fn variables(&self) -> &[Variable] {
        &self.0.extent().variables
    }

    /// The size as a tree, and the depth.
    pub fn size_and_depth(&self) -> (u32, u32) {
        (self.0.extent().size, self.0.extent().depth)
    }

    /// A term that is at most 0 just where the formula holds, if it is one inequality.
    pub(crate) fn as_at_most_zero(&self) -> Option<Term> {
        match self.kind() {
            Kind::Test(Test::AtMostZero, term) => Some(term.clone()),
            // An integer is above 0 just if it is at least 1.
            Kind::Not(inner) => inner.as_at_most_zero().map(|term| -term + 1),
            _ => None,
        }
    }

    pub(crate) fn conjuncts(&self) -> &[Formula] {
        if let Kind::All(parts) = self.kind() {
            parts
        } else {
            std::slice::from_ref(self)
        }
    }

    /// The conjunction.
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Self {
        let (mut kept, mut seen) = (Vec::new(), BTreeSet::new());
        for part in parts {
            for conjunct in part.conjuncts() {
                if conjunct.as_constant() == Some(false) || seen.contains(&!conjunct) {
                    return false.into();
                }
                if seen.insert(conjunct.clone()) {
                    kept.push(conjunct.clone());
                }
            }
        }
        if kept.len() == 1 {
            kept.remove(0)
        } else {
            Self::new(Kind::All(kept))
        }
    }

    /// The disjunction.
    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Self {
        !Self::all(parts.into_iter().map(Not::not))
    }

    /// Some natural values of `variables` make `body` true.
    pub fn exists(
        variables: impl IntoIterator<Item = Variable, IntoIter: DoubleEndedIterator>,
        body: Formula,
    ) -> Self {
        let mut formula = body;
        for variable in variables.into_iter().rev() {
            if formula.variables().contains(&variable) {
                formula = Self::new(Kind::Exists(Atom::variable(variable), formula));
            }
        }
        formula
    }

    /// Where this holds, so does `other`.
    pub fn implies(&self, other: impl Into<Formula>) -> Self {
        !self | other
    }

    /// Both hold or neither does.
    pub fn iff(&self, other: impl Into<Formula>) -> Self {
        let other = other.into();
        self.select(&other, !&other)
    }

    /// `yes` where this holds, else `no`.
    pub fn select(&self, yes: impl Into<Formula>, no: impl Into<Formula>) -> Self {
        let (yes, no) = (yes.into(), no.into());
        match (yes.as_constant(), no.as_constant()) {
            _ if yes == no => yes,
            (Some(true), _) => self | no,
            (_, Some(true)) => !self | yes,
            _ => (self & yes) | (!self & no),
        }
    }

    /// 1 where this holds, else 0.
    pub fn indicator(&self) -> Term {
        Term::choice(self, 1, 0)
    }

    /// See [`Atom::visit`].
    pub(crate) fn visit(&self, visit: &mut impl FnMut(&Atom) -> bool) {
        match self.kind() {
            Kind::Test(_, term) => term.visit(visit),
            Kind::Holds(_, terms) => terms.iter().for_each(|term| term.visit(visit)),
            Kind::Not(inner) | Kind::Exists(_, inner) => inner.visit(visit),
            Kind::All(parts) => parts.iter().for_each(|part| part.visit(visit)),
        }
    }

    /// Calls `visit` on each application within. A test of divisibility counts as a remainder.
    pub fn each_application(&self, visit: &mut impl FnMut(&Function, &[Term])) {
        let mut terms = Vec::new();
        match self.kind() {
            Kind::Test(test, term) => {
                if let Test::MultipleOf(modulus) = test {
                    visit(&Function::Remainder, &[term.clone(), modulus.into()]);
                }
                terms.push(term.clone());
            }
            Kind::Holds(_, arguments) => terms.clone_from(arguments),
            Kind::Not(inner) | Kind::Exists(_, inner) => inner.each_application(visit),
            Kind::All(parts) => parts.iter().for_each(|part| part.each_application(visit)),
        }
        while let Some(term) = terms.pop() {
            for (atom, _) in term.parts() {
                match &**atom {
                    Op::Variable(_) => {}
                    Op::Choice { test, yes, no, .. } => {
                        test.each_application(visit);
                        terms.extend([yes.clone(), no.clone()]);
                    }
                    Op::Apply(function, arguments) => {
                        visit(function, arguments);
                        terms.extend(arguments.iter().cloned());
                        if let Function::Total(fold) = function {
                            terms.push(fold.share.clone());
                        }
                    }
                }
            }
        }
    }

    /// The same formula, over the images of its tests and relations.
    pub(crate) fn map(&self, image: &impl Fn(&Formula) -> Formula) -> Self {
        match self.kind() {
            Kind::Test(..) | Kind::Holds(..) => image(self),
            Kind::Not(inner) => !inner.map(image),
            Kind::All(parts) => Self::all(parts.iter().map(|part| part.map(image))),
            Kind::Exists(atom, body) => Self::new(Kind::Exists(atom.clone(), body.map(image))),
        }
    }

    /// See [`Term::substitute`].
    pub fn substitute(&self, values: &[(Variable, Term)]) -> Self {
        let free: Vec<_> = values
            .iter()
            .filter(|(variable, _)| self.variables().contains(variable))
            .cloned()
            .collect();
        match self.kind() {
            _ if free.is_empty() => self.clone(),
            Kind::Test(test, term) => test.of(&term.substitute(&free)),
            Kind::Holds(relation, terms) => Self::new(Kind::Holds(
                relation.clone(),
                terms.iter().map(|term| term.substitute(&free)).collect(),
            )),
            Kind::Not(inner) => !inner.substitute(&free),
            Kind::All(parts) => Self::all(parts.iter().map(|part| part.substitute(&free))),
            Kind::Exists(atom, body) => {
                Self::new(Kind::Exists(atom.clone(), body.substitute(&free)))
            }
        }
    }
}

impl Not for &Formula {
    type Output = Formula;
    fn not(self) -> Formula {
        if let Kind::Not(inner) = self.kind() {
            inner.clone()
        } else {
            Formula::new(Kind::Not(self.clone()))
        }
    }
}

impl Not for Formula {
    type Output = Formula;
    fn not(self) -> Formula {
        !&self
    }
}

macro_rules! connectives {
    ($($operator:ident $name:ident $method:ident $owner:ty),*) => {$(
        impl<T: Into<Formula>> $operator<T> for $owner {
            type Output = Formula;
            fn $name(self, other: T) -> Formula {
                Formula::$method([self.into(), other.into()])
            }
        }
    )*};
}
connectives!(BitAnd bitand all Formula, BitAnd bitand all &Formula, BitOr bitor any Formula, BitOr bitor any &Formula);
