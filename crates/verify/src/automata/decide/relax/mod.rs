//! Binds each opaque atom next to the last of its variables, in the way that can only add solutions.
//!
//! The true value of an atom satisfies the facts. So `∃x φ` implies `∃x ∃atoms (facts ∧ φ)`, and is implied by
//! `∃x ∀atoms (facts → φ)`. The first form stands under an even number of negations, the second under an odd one.

mod folds;
mod quotients;

use grundy_base::{Error, Result, msg};

pub(super) use self::folds::{Closure, Folds, MOST_FOLDS, row};
use self::quotients::{at_the_ends, without_quotients};
use super::cases::{MODEST, SMALL};
use super::{Lemma, Solver};
use crate::automata::logic::{Atom, Kind, Op, Test};
use crate::automata::{Formula, Function, Term, Variable};

/// How hard the solver looks for an item with some property.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// Nothing is known of folds.
    #[default]
    None,
    /// Each fold is known beside the length, and one fold at a time must show that there is one.
    EachFold,
    /// The folds are known together.
    Jointly,
    /// The folds may show it together.
    AllFolds,
}

/// What is bound at one place in a formula.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub variables: Vec<Variable>,
    /// How many of the variables, from the first, are free in the whole formula.
    pub free: usize,
    pub atoms: Vec<Atom>,
    pub lists: Vec<Folds>,
    pub effort: Effort,
}

/// The opaque atoms that one quantifier brings, and what is known of them.
pub(super) struct Binding {
    pub atoms: Vec<Atom>,
    facts: Formula,
}

impl Binding {
    /// Some values of the atoms satisfy the facts and `body`.
    pub fn some(&self, body: Formula) -> Formula {
        self.hide(&self.facts & body)
    }

    /// Some values of the atoms satisfy `body`.
    pub fn hide(&self, body: Formula) -> Formula {
        self.atoms.iter().fold(body, |body, atom| {
            Formula::new(Kind::Exists(atom.clone(), body))
        })
    }

    pub fn facts(&self) -> &Formula {
        &self.facts
    }
}

impl Solver {
    /// The atoms of a formula that no automaton computes, each once.
    pub(super) fn opaque_atoms(&self, formula: &Formula) -> Vec<Atom> {
        let mut found = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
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
    pub(super) fn relax(&mut self, formula: &Formula, effort: Effort) -> Result<Formula> {
        let mut formula = formula.propagated(true);
        // These two families have facts about quotients, and so need them as they are.
        if !self.theory.uses(Lemma::Quotients) && !self.theory.uses(Lemma::Divisors) {
            if self.theory.uses(Lemma::Ends) {
                formula = at_the_ends(&formula, true);
            }
            formula = formula.map(&without_quotients);
        }
        if self.is_exact(&formula) {
            return Ok(formula);
        }
        let mut scope = Scope {
            variables: formula.variables().to_vec(),
            free: formula.variables().len(),
            effort,
            ..Scope::default()
        };
        if effort != Effort::None {
            self.find_list_invariants(&formula, &mut scope)?;
        }
        let binding = self.bind(&formula, &mut scope)?;
        Ok((binding.facts & self.weaken(&formula, true, &scope)?).propagated(false))
    }

    /// Adds to `scope` the opaque atoms of `body`, and those that facts about them use, whose variables it has.
    pub(super) fn bind(&mut self, body: &Formula, scope: &mut Scope) -> Result<Binding> {
        let mut atoms = self.opaque_atoms(body);
        atoms.extend(
            scope
                .lists
                .iter()
                .flat_map(Folds::totals)
                .filter_map(|total| total.as_atom().cloned()),
        );
        // An auxiliary term may need others in turn. To stop after two rounds only leaves out facts.
        for _ in 0..2 {
            let auxiliary_terms: Vec<Term> = atoms
                .iter()
                .flat_map(|atom| self.auxiliary_terms(atom, scope))
                .collect();
            atoms.extend(self.opaque_atoms(&mention(auxiliary_terms)));
        }
        let known = scope.atoms.len();
        for atom in atoms {
            if !scope.atoms.contains(&atom)
                && atom
                    .extent()
                    .variables
                    .iter()
                    .all(|v| scope.variables.contains(v))
            {
                scope.atoms.push(atom);
            }
        }
        if scope.atoms.len() > 64 {
            return Err(Error::unreached(msg!(
                "the formula is too large for automata"
            )));
        }
        let atoms = scope.atoms[known..].to_vec();
        let mut facts = if atoms.is_empty() {
            Vec::new()
        } else {
            self.facts(scope)
        };
        // A fact is stated where the last of its atoms is bound, and dropped if one never is.
        facts.retain(|fact| {
            let used = self.opaque_atoms(fact);
            used.iter().all(|atom| scope.atoms.contains(atom))
                && used.iter().any(|atom| atoms.contains(atom))
        });
        Ok(Binding {
            atoms,
            facts: Formula::all(facts),
        })
    }

    /// The binding without its facts about a number's core, if `factors`, and else without those about its factors.
    fn one_family(&self, binding: &Binding, factors: bool) -> Binding {
        let foreign = |atom: &Atom| match atom.applied() {
            Some((Function::Core(_), _)) => factors,
            Some((Function::LeastFactor | Function::GreatestDivisor, _)) => !factors,
            _ => false,
        };
        let facts = binding
            .facts
            .conjuncts()
            .iter()
            .filter(|fact| !self.opaque_atoms(fact).iter().any(foreign));
        Binding {
            atoms: binding.atoms.clone(),
            facts: Formula::all(facts.cloned()),
        }
    }

    /// A formula that `formula` implies if `wider`, and else one that implies it.
    fn weaken(&mut self, formula: &Formula, wider: bool, scope: &Scope) -> Result<Formula> {
        Ok(match formula.kind() {
            Kind::Test(..) | Kind::Holds(..) => formula.clone(),
            Kind::Not(inner) => !self.weaken(inner, !wider, scope)?,
            Kind::All(parts) => Formula::all(
                parts
                    .iter()
                    .map(|part| self.weaken(part, wider, scope))
                    .collect::<Result<Vec<_>>>()?,
            ),
            Kind::Exists(..) if self.is_exact(formula) => formula.clone(),
            Kind::Exists(atom, body) => {
                let variable = match **atom {
                    Op::Variable(variable) if !scope.variables.contains(&variable) => variable,
                    _ => {
                        return Err(Error::unreached(msg!(
                            "a search inside an expression is beyond automata"
                        )));
                    }
                };
                let mut scope = scope.clone();
                scope.variables.push(variable);
                let binding = self.bind(body, &mut scope)?;
                let body = self.weaken(body, wider, &scope)?;
                if wider {
                    Formula::exists([variable], binding.some(body))
                } else {
                    self.surely_exists(variable, &binding, &body, &scope)?
                }
            }
        })
    }

    /// A formula that implies that some value of `variable` satisfies `body`, at the true values of the atoms.
    ///
    /// It has three cases, each enough by itself, so any of them may be dropped.
    fn surely_exists(
        &mut self,
        variable: Variable,
        binding: &Binding,
        body: &Formula,
        scope: &Scope,
    ) -> Result<Formula> {
        let some_item = self.some_item(variable, binding, body, scope)?;
        let some_divisor = self.some_divisor(variable, binding, body, scope);
        // The body holds at all values of the atoms that the facts allow, and so at the true ones.
        let surely = |binding: &Binding| Formula::exists([variable], !binding.some(!body));
        let mut plainly = if self.theory.uses(Lemma::Factors) {
            // A divisor is found by one of two families of facts, and together they cost far more.
            Formula::any([false, true].map(|factors| surely(&self.one_family(binding, factors))))
        } else {
            surely(binding)
        };
        let is_item = |atom: &Atom| matches!(atom.applied(), Some((Function::Item(_), _)));
        // Folds find an item more often than this does, so beside them it is dropped where it costs much.
        let states = if scope.effort == Effort::AllFolds {
            MODEST
        } else {
            SMALL
        };
        if binding.atoms.iter().any(is_item)
            && self.theory.uses(Lemma::Folds)
            && self
                .capped(states, |solver| solver.compile(&plainly))?
                .is_none()
        {
            plainly = false.into();
        }
        Ok(plainly | some_item | some_divisor)
    }
}

/// A formula in which the terms occur, for collecting their atoms.
pub(super) fn mention(terms: Vec<Term>) -> Formula {
    Formula::all(
        terms
            .into_iter()
            .map(|term| Formula::new(Kind::Test(Test::Zero, term))),
    )
}
