//! Which functions automata compute in the solver's numeration, and how.

use std::collections::BTreeSet;

use grundy_base::{Error, Result, msg};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::{OWN, Solver};
use crate::automata::dfa::Dfa;
use crate::automata::logic::{Atom, Extent, Kind, Relation};
use crate::automata::{Bitwise, Formula, Function, Numeration, Set, Term};

/// That the arguments are in the relation.
pub(super) fn holds(relation: &Relation, arguments: Vec<Term>) -> Formula {
    Formula::new(Kind::Holds(relation.clone(), arguments))
}

fn shared(dfa: Dfa) -> Relation {
    Relation::new(dfa, Extent::default())
}

impl Solver {
    /// Whether the atom is a function that no automaton computes in this numeration.
    pub(super) fn is_opaque(&self, atom: &Atom) -> bool {
        let Some((function, arguments)) = atom.applied() else {
            return false;
        };
        let numeration = self.theory.numeration;
        !match function {
            Function::Clip | Function::Table(_) => true,
            Function::Quotient | Function::Remainder => arguments[1].as_constant().is_some(),
            Function::Bits(_) => {
                matches!(numeration, Numeration::Base(base) if base.is_power_of_two())
            }
            Function::Highest(own) | Function::Lowest(own) | Function::Digits(own, _, Some(_)) => {
                *own == numeration
            }
            Function::Member(Set::Places(own)) => self.spacing(*own).is_some(),
            Function::TimesRoot(factor) => self.root_ratio(factor).is_some(),
            Function::Graph(graph) => graph.numeration == numeration,
            _ => false,
        }
    }

    /// How many of the solver's digits make one of `other`.
    fn spacing(&self, other: Numeration) -> Option<u32> {
        match (self.theory.numeration, other) {
            (Numeration::Base(own), Numeration::Base(base)) => {
                (1..32).find(|&j| own.checked_pow(j) == Some(base))
            }
            (own, other) if own == other => Some(1),
            _ => None,
        }
    }

    /// In Ostrowski's numeration a, the fraction by which the root of a² + 4 gives the root of `factor`.
    fn root_ratio(&self, factor: &BigInt) -> Option<(u32, BigInt, BigInt)> {
        let Numeration::Ostrowski(a) = self.theory.numeration else {
            return None;
        };
        let discriminant = BigInt::from(a * a + 4);
        let root = (factor * &discriminant).sqrt();
        // √factor = √(factor D) / D times √D, which is a fraction of √D just if factor D is a square.
        if &root * &root != factor * &discriminant {
            return None;
        }
        let common = root.gcd(&discriminant);
        Some((a, root / &common, discriminant / &common))
    }

    /// Says that `value` is that of a function that is not opaque.
    pub(super) fn define(
        &mut self,
        function: &Function,
        arguments: &[Term],
        value: &Term,
    ) -> Result<Formula> {
        let x = arguments.first().cloned().unwrap_or(0.into());
        let divisor = arguments
            .get(1)
            .and_then(Term::as_constant)
            .filter(|divisor| divisor.is_positive());
        Ok(match (function, divisor) {
            (Function::Clip, _) => x.at_least(0).select(value.equals(&x), value.equals(0)),
            // The divisor is a constant that is not positive, for which both are 0 by definition.
            (Function::Quotient | Function::Remainder, None) => value.equals(0),
            (Function::Quotient, Some(d)) => {
                let x = x.clip();
                (value * d).at_most(&x) & x.below(value * d + d)
            }
            (Function::Remainder, Some(m)) if self.is_wide_mask(m) => {
                value.equals(x.bits(Bitwise::And, &(m - 1u8).into()))
            }
            (Function::Remainder, Some(m)) => {
                value.below(m) & (x - value).is_multiple_of(m.clone())
            }
            (Function::Graph(graph), _) => holds(
                &graph.total,
                [arguments, std::slice::from_ref(value)].concat(),
            ),
            _ => {
                if !self.relations.contains_key(function) {
                    let relation = self.primitive(function)?;
                    self.relations.insert(function.clone(), relation);
                }
                holds(
                    &self.relations[function],
                    [arguments, std::slice::from_ref(value)].concat(),
                )
            }
        })
    }

    /// The graph of a function: its arguments, then its value.
    fn primitive(&mut self, function: &Function) -> Result<Relation> {
        let (factory, variables) = (&self.factory, [OWN + 2, OWN + 3, OWN + 4]);
        let [x, value, shifted] = variables.map(Term::variable);
        let definition = match function {
            // In a base that is a power of 2, each digit is a group of bits.
            Function::Bits(operation) => {
                let next = |_: &(), [a, b, c]: [usize; 3]| {
                    if operation.on(a, b) == c {
                        Some(())
                    } else {
                        None
                    }
                };
                return factory.digitwise((), next, |_| true).map(shared);
            }
            Function::Highest(_) => return factory.highest_place().map(shared),
            Function::Lowest(_) => return factory.lowest_place().map(shared),
            Function::Table(items) => {
                let fibre = |item| factory.finite(items.len(), |at| items[at] == item);
                let inside = self.by_fibres(items.iter().copied().collect(), fibre)?;
                holds(&inside, vec![x.clone(), value.clone()])
                    | (x.at_least(items.len()) & value.equals(0))
            }
            Function::Digits(_, weights, Some(reduce)) => {
                // There is no count until the first digit that is not 0, so that leading zeros have no weight.
                let next = |count: &Option<u64>, [digit]: [usize; 1]| {
                    if count.is_none() && digit == 0 {
                        return Some(None);
                    }
                    Some(Some(
                        reduce.of(count.unwrap_or(0) + u64::from(weights[digit])),
                    ))
                };
                // No count is reduced by more than 256, so these are all its values.
                let fibre = |end| factory.digitwise(None, next, |count| count.unwrap_or(0) == end);
                return self.by_fibres((0..=512).map(|count| reduce.of(count)).collect(), fibre);
            }
            // A place is written as a 1 and then zeros, whose number is a multiple of the spacing.
            Function::Member(Set::Places(places)) if let Some(spacing) = self.spacing(*places) => {
                let next = |zeros: &Option<u32>, [digit]: [usize; 1]| match (zeros, digit) {
                    (_, 0) => Some(zeros.map(|zeros| (zeros + 1) % spacing)),
                    (None, 1) => Some(Some(0)),
                    _ => None,
                };
                let member = shared(factory.digitwise(None, next, |zeros| *zeros == Some(0))?);
                value.equals(holds(&member, vec![x]).indicator())
            }
            // With α = (a + √(a² + 4)) / 2, the floor of z α is z shifted one place up, less 1 if z ends in an odd
            // number of zeros. And y √(a² + 4) = 2 y α - a y.
            Function::TimesRoot(factor)
                if let Some((a, numerator, denominator)) = self.root_ratio(factor) =>
            {
                let y = x * numerator;
                let odd = holds(&shared(factory.odd_zeros()?), vec![&y * 2]).indicator();
                let shift = holds(&shared(factory.shift()?), vec![&y * 2, shifted.clone()]);
                let floor = (shifted - odd - y * a).clip().quotient(&denominator.into());
                Formula::exists([variables[2]], shift & value.equals(floor))
            }
            _ => return Err(Error::unreached(msg!("the formula is beyond automata"))),
        };
        Ok(self.relation(&definition, &variables[..2])?.0)
    }

    /// The graph of a function with these values, from the set on which it takes each.
    fn by_fibres(
        &self,
        values: BTreeSet<u64>,
        fibre: impl Fn(u64) -> Result<Dfa>,
    ) -> Result<Relation> {
        let factory = &self.factory;
        let add = |graph, value| {
            factory.or(
                &graph,
                &factory.and(&fibre(value)?, &factory.constant(1, &value.into())?)?,
            )
        };
        values
            .into_iter()
            .try_fold(factory.truth(false)?, add)
            .map(shared)
    }
}
