//! Unit propagation: what a conjunction asserts outright is taken as true in the rest of it.

use std::collections::BTreeMap;

use num_traits::{Signed, Zero};
use rustc_hash::FxHashSet;

use super::{Atom, Formula, Kind, Op, Term, Test};

/// What is taken as true.
struct Known {
    /// Tests and negated tests.
    units: FxHashSet<Formula>,
    /// Whether terms may be rewritten too.
    in_terms: bool,
}

impl Known {
    /// The truth of a test, if a unit is that test or bounds the same sum.
    fn decides(&self, test: &Formula) -> Option<bool> {
        if self.units.contains(test) || self.units.contains(&!test) {
            return Some(self.units.contains(test));
        }
        let Kind::Test(asked @ (Test::AtMostZero | Test::Zero), term) = test.kind() else {
            return None;
        };
        self.units.iter().find_map(|unit| {
            let (holds, unit) = if let Kind::Not(inner) = unit.kind() {
                (false, inner)
            } else {
                (true, unit)
            };
            let Kind::Test(known, other) = unit.kind() else {
                return None;
            };

            if other.parts() != term.parts() {
                return None;
            }
            let gap = term.offset() - other.offset();
            match (known, holds, asked) {
                // As `other` is 0, `term` is `gap`.
                (Test::Zero, true, Test::AtMostZero) => Some(!gap.is_positive()),
                (Test::Zero, true, _) => Some(gap.is_zero()),
                // As `other` is at most 0, `term` is at most `gap`.
                (Test::AtMostZero, true, Test::AtMostZero) if !gap.is_positive() => Some(true),
                (Test::AtMostZero, true, Test::Zero) if gap.is_negative() => Some(false),
                // As `other` is positive, `term` is above `gap`.
                (Test::AtMostZero, false, _) if !gap.is_negative() => Some(false),
                _ => None,
            }
        })
    }
}

impl Formula {
    /// An equivalent formula, often with far fewer cases. Once atoms are bound, terms must be left as they are.
    pub(crate) fn propagated(&self, in_terms: bool) -> Self {
        self.given(&Known {
            units: FxHashSet::default(),
            in_terms,
        })
    }

    /// A formula that agrees with this one wherever the test or negated test `unit` holds.
    pub(crate) fn assuming(&self, unit: Formula) -> Self {
        self.given(&Known {
            units: [unit].into_iter().collect(),
            in_terms: false,
        })
    }

    /// A test over the free variables on which many choices inside applications turn.
    pub(crate) fn pivot(&self) -> Option<Formula> {
        let mut votes = BTreeMap::<Formula, usize>::new();
        let mut seen = FxHashSet::default();
        self.visit(&mut |atom| {
            let new = seen.insert(atom.clone());
            if new && let Op::Choice { test, .. } = &**atom {
                let free = |own: &&Formula| {
                    own.is_unit() && own.variables().iter().all(|v| self.variables().contains(v))
                };
                for own in test.tests().into_iter().filter(free) {
                    *votes.entry(own.clone()).or_default() += 1;
                }
            }
            new
        });
        votes
            .into_iter()
            .max_by_key(|(test, count)| (*count, std::cmp::Reverse(test.size_and_depth())))
            .map(|(test, _)| test)
    }

    /// The tests outside all quantifiers and terms.
    fn tests(&self) -> Vec<&Formula> {
        match self.kind() {
            Kind::Test(..) => vec![self],
            Kind::Not(inner) => inner.tests(),
            Kind::All(parts) => parts.iter().flat_map(Self::tests).collect(),
            Kind::Holds(..) | Kind::Exists(..) => Vec::new(),
        }
    }

    /// A test in the formula, outside its quantifiers, that does not depend on `variable`.
    pub(crate) fn test_without(&self, variable: super::Variable) -> Option<&Formula> {
        self.tests()
            .into_iter()
            .find(|test| !test.variables().contains(&variable))
    }

    /// Whether this is a test, or its negation, in which nothing can be simplified.
    fn is_unit(&self) -> bool {
        match self.kind() {
            Kind::Test(..) => !self.has_atom(Atom::is_choice),
            Kind::Not(inner) => inner.is_unit(),
            _ => false,
        }
    }

    /// Whether some atom within passes `test`.
    fn has_atom(&self, test: impl Fn(&Atom) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |atom| {
            found |= test(atom);
            !found
        });
        found
    }

    /// A formula that agrees with this one wherever all of `known` holds.
    fn given(&self, known: &Known) -> Self {
        match self.kind() {
            Kind::Test(..) if let Some(truth) = known.decides(self) => truth.into(),
            Kind::Test(..) | Kind::Holds(..) if !known.in_terms => self.clone(),
            Kind::Test(test, term) => {
                let new = term.knowing(known);
                if new == *term {
                    self.clone()
                } else {
                    test.of(&new)
                }
            }
            Kind::Holds(relation, terms) => Self::new(Kind::Holds(
                relation.clone(),
                terms.iter().map(|term| term.knowing(known)).collect(),
            )),
            Kind::Not(inner) => !inner.given(known),
            Kind::All(parts) => {
                let (units, others): (Vec<_>, Vec<_>) =
                    parts.iter().partition(|part| part.is_unit());
                let more = Known {
                    units: known
                        .units
                        .iter()
                        .chain(units.iter().copied())
                        .cloned()
                        .collect(),
                    ..*known
                };
                // A unit is simplified only by what was known before, or it would cancel itself.
                Self::all(
                    units
                        .iter()
                        .map(|unit| unit.given(known))
                        .chain(others.iter().map(|other| other.given(&more))),
                )
            }
            Kind::Exists(atom, body) => {
                // What is known of an outer variable says nothing of a bound one with the same name.
                let mentions = |unit: &Formula| match **atom {
                    Op::Variable(variable) => unit.variables().contains(&variable),
                    _ => unit.has_atom(|own| own == atom),
                };
                let body = body.given(&Known {
                    units: known
                        .units
                        .iter()
                        .filter(|unit| !mentions(unit))
                        .cloned()
                        .collect(),
                    ..*known
                });
                if body.as_constant().is_some() {
                    body
                } else {
                    Self::new(Kind::Exists(atom.clone(), body))
                }
            }
        }
    }
}

impl Term {
    /// A term that agrees with this one wherever all of `known` holds.
    fn knowing(&self, known: &Known) -> Self {
        self.map(|atom| match &**atom {
            Op::Variable(_) => atom.term(),
            // The result is natural where `known` holds, but perhaps not elsewhere.
            Op::Choice {
                test,
                yes,
                no,
                natural,
            } => match (test.given(known), yes.knowing(known), no.knowing(known)) {
                (own, a, b) if (&own, &a, &b) == (test, yes, no) => {
                    Term::signed_choice(test, a, b, *natural)
                }
                (own, a, b) => Term::choice(&own, a, b),
            },
            Op::Apply(function, arguments) => {
                match arguments
                    .iter()
                    .map(|argument| argument.knowing(known))
                    .collect::<Vec<_>>()
                {
                    new if new == *arguments => atom.term(),
                    new => function.clone().of(new),
                }
            }
        })
    }
}
