//! Binds each opaque atom next to the last of its variables, in the way that can only add solutions.
//!
//! The true value of an atom satisfies the facts. So `∃x φ` implies `∃x ∃atoms (facts ∧ φ)`, and is implied by
//! `∃x ∀atoms (facts → φ)`. The first form stands under an even number of negations, the second under an odd one.

use grundy_base::{Error, Result, msg};
use num_traits::{One, Signed};

use super::lists::Folds;
use super::{Lemma, Solver};
use crate::logic::{Atom, Kind, Op, Test};
use crate::{Formula, Function, Term, Variable};

/// What is bound at one place in a formula.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub variables: Vec<Variable>,
    pub atoms: Vec<Atom>,
    pub lists: Vec<Folds>,
}

/// The opaque atoms that one quantifier brings, and what is known of them.
pub(super) struct Binding {
    pub atoms: Vec<Atom>,
    facts: Formula,
}

impl Binding {
    /// Some values of the atoms satisfy the facts and `body`.
    pub fn some(&self, body: Formula) -> Formula {
        self.atoms.iter().fold(&self.facts & body, |body, atom| Formula::new(Kind::Exists(atom.clone(), body)))
    }
}

impl Solver {
    pub(super) fn opaque_atoms(&self, formula: &Formula) -> Vec<Atom> {
        let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        formula.visit(&mut |atom| {
            let new = seen.insert(atom.clone());
            if new && self.is_opaque(atom) {
                found.push(atom.clone());
            }
            new
        });
        found
    }

    /// A formula that is true wherever `formula` is, if its unbound atoms have their true values.
    pub(super) fn relax(&mut self, formula: &Formula, folds: bool) -> Result<Formula> {
        let formula =
            if self.theory.uses(Lemma::Quotients) { formula.clone() } else { formula.map(&without_quotients) };
        if self.is_exact(&formula) {
            return Ok(formula);
        }
        let mut scope = Scope { variables: formula.variables().to_vec(), ..Scope::default() };
        if folds {
            self.study_lists(&formula, &mut scope)?;
        }
        let binding = self.bind(&formula, &mut scope)?;
        Ok(binding.facts & self.weaken(&formula, true, &scope)?)
    }

    /// Adds to `scope` the opaque atoms of `body`, and those that facts about them use, whose variables it has.
    pub(super) fn bind(&mut self, body: &Formula, scope: &mut Scope) -> Result<Binding> {
        let mut atoms = self.opaque_atoms(body);
        atoms.extend(scope.lists.iter().flat_map(Folds::totals).filter_map(|total| total.as_atom().cloned()));
        for _ in 0..2 {
            let companions: Vec<Term> = atoms.iter().flat_map(|atom| self.companions(atom, scope)).collect();
            atoms.extend(self.opaque_atoms(&mention(companions)));
        }
        let known = scope.atoms.len();
        for atom in atoms {
            if !scope.atoms.contains(&atom) && atom.extent().variables.iter().all(|v| scope.variables.contains(v)) {
                scope.atoms.push(atom);
            }
        }
        if scope.atoms.len() > 64 {
            return Err(Error::unreached(msg!("the formula is too large for automata")));
        }
        let atoms = scope.atoms[known..].to_vec();
        let mut facts = if atoms.is_empty() { Vec::new() } else { self.facts(scope) };
        facts.retain(|fact| {
            let used = self.opaque_atoms(fact);
            used.iter().all(|atom| scope.atoms.contains(atom)) && used.iter().any(|atom| atoms.contains(atom))
        });
        Ok(Binding { atoms, facts: Formula::all(facts) })
    }

    /// A formula that `formula` implies if `wider`, and else one that implies it.
    fn weaken(&mut self, formula: &Formula, wider: bool, scope: &Scope) -> Result<Formula> {
        Ok(match formula.kind() {
            Kind::Test(..) | Kind::Holds(..) => formula.clone(),
            Kind::Not(inner) => !self.weaken(inner, !wider, scope)?,
            Kind::All(parts) => {
                Formula::all(parts.iter().map(|part| self.weaken(part, wider, scope)).collect::<Result<Vec<_>>>()?)
            }
            Kind::Exists(..) if self.is_exact(formula) => formula.clone(),
            Kind::Exists(atom, body) => {
                let variable = match **atom {
                    Op::Variable(variable) if !scope.variables.contains(&variable) => variable,
                    _ => return Err(Error::unreached(msg!("a search inside an expression is beyond automata"))),
                };
                let mut scope = scope.clone();
                scope.variables.push(variable);
                let binding = self.bind(body, &mut scope)?;
                let body = self.weaken(body, wider, &scope)?;
                match wider {
                    true => Formula::exists([variable], binding.some(body)),
                    false => {
                        let some_item = self.some_item(variable, &binding, &body, &scope)?;
                        Formula::exists([variable], !binding.some(!body)) | some_item
                    }
                }
            }
        })
    }
}

/// A formula in which the terms occur, for collecting their atoms.
pub(super) fn mention(terms: Vec<Term>) -> Formula {
    Formula::all(terms.into_iter().map(|term| Formula::new(Kind::Test(Test::Zero, term))))
}

/// Multiplies a comparison through by the divisor of its quotients.
fn without_quotients(formula: &Formula) -> Formula {
    let Kind::Test(test @ (Test::AtMostZero | Test::Zero), term) = formula.kind() else { return formula.clone() };
    let quotient = |atom: &Atom| match atom.applied() {
        Some((Function::Quotient, [x, divisor])) if divisor.as_constant().is_none() => {
            Some((x.clip(), divisor.clone()))
        }
        _ => None,
    };
    let mut quotients: Vec<_> = term.parts().iter().filter_map(|(atom, w)| Some((quotient(atom)?, w))).collect();
    let Some(divisor) = quotients.first().map(|((_, divisor), _)| divisor.clone()) else { return formula.clone() };
    quotients.retain(|((_, own), _)| *own == divisor);
    let rest = term.map(|atom| if quotient(atom).is_some_and(|own| own.1 == divisor) { 0.into() } else { atom.term() });
    let multiplied = match &quotients[..] {
        [((x, _), weight)] if weight.abs().is_one() => {
            let multiple = -(&rest * *weight) * &divisor;
            let (at_most, at_least) = (x.below(&multiple + &divisor), x.at_least(multiple));
            match test {
                Test::Zero => at_most & at_least,
                _ if weight.is_positive() => at_most,
                _ => at_least,
            }
        }
        _ => test.of(&(quotients.iter().map(|((x, d), w)| (x - x.remainder(d)) * *w).sum::<Term>() + &rest * &divisor)),
    };
    divisor.at_least(1).select(multiplied, test.of(&rest))
}
