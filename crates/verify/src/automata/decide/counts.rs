//! Facts about the number of prime factors.

use super::relax::{Binding, Scope};
use super::{Lemma, OWN, Solver};
use crate::automata::logic::Atom;
use crate::automata::{Formula, Function, Set, Term, Variable};

fn count(x: &Term) -> Term {
    Function::FactorCount.of(vec![x.clone()])
}

fn cofactor(n: &Term, d: &Term) -> Term {
    Function::Quotient.of(vec![n.clone(), d.clone()])
}

impl Solver {
    /// The dividend and the divisor of a remainder, if this family of facts is in use.
    fn division<'a>(&self, atom: &'a Atom) -> Option<(&'a Term, &'a Term)> {
        let (Function::Remainder, [n, d]) = atom.applied()? else {
            return None;
        };
        if !self.theory.uses(Lemma::Counts) {
            return None;
        }
        Some((n, d))
    }

    pub(super) fn count_auxiliary_terms(&self, atom: &Atom) -> Vec<Term> {
        match self.division(atom) {
            Some((n, d)) => vec![count(n), count(d), count(&cofactor(n, d))],
            None => Vec::new(),
        }
    }

    pub(super) fn count_facts(&self, atoms: &[Atom]) -> Vec<Formula> {
        let mut facts = Vec::new();
        for atom in atoms {
            if let Some((n, d)) = self.division(atom) {
                let divides = n.at_least(1) & d.at_least(1) & atom.term().equals(0);
                let q = cofactor(n, d);
                // As n = d q, its prime factors are those of d and those of q.
                facts.push(divides.implies(count(n).equals(count(d) + count(&q))));
                // And one of d and q is 1 just if the other is n.
                facts.push(divides.implies(
                    q.at_least(1) & q.equals(1).iff(d.equals(n)) & q.equals(n).iff(d.equals(1)),
                ));
            }
            if let Some((Function::Member(Set::Primes), [x])) = atom.applied() {
                // A prime is a number with one prime factor.
                facts.push(atom.term().at_least(1).iff(count(x).equals(1)));
            }
        }
        facts
    }

    /// A condition under which `good` holds of some number: it does of all divisors that have so many prime factors.
    pub(super) fn some_divisor(
        &self,
        variable: Variable,
        binding: &Binding,
        good: &Formula,
        scope: &Scope,
    ) -> Formula {
        let wanted = Term::variable(OWN + 9);
        let reason = |atom: &Atom| {
            let (n, d) = self.division(atom)?;
            let at_hand = |x: &Term| {
                count(x)
                    .as_atom()
                    .is_some_and(|atom| scope.atoms.contains(atom))
            };
            let divides_fixed =
                d.as_variable() == Some(variable) && !n.variables().contains(&variable);
            if !(divides_fixed && at_hand(n) && at_hand(d)) {
                return None;
            }
            // Such a divisor exists for each count up to that of n: the product of so many of its prime factors.
            let suits =
                d.at_least(1) & d.at_most(n) & atom.term().equals(0) & count(d).equals(&wanted);
            let fails = Formula::exists([variable], binding.some(suits & !good));
            Some(Formula::exists(
                [OWN + 9],
                n.at_least(1) & wanted.at_most(count(n)) & !fails,
            ))
        };
        Formula::any(binding.atoms.iter().filter_map(reason))
    }
}
