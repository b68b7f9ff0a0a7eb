//! The decision procedure: a formula is relaxed until automata can read it, and then compiled.

mod cases;
mod compile;
mod counts;
mod define;
mod divisors;
mod facts;
mod lists;
mod relax;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::rc::Rc;

use grundy_base::{Budget, Error, Reservation, Result, msg};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::relax::Effort;
use crate::automata::dfa::{Dfa, DfaFactory, Track};
use crate::automata::logic::{Atom, Op, Relation};
use crate::automata::{Fold, Formula, Function, Graph, Machine, Numeration, Variable};

/// The first variable that the solver keeps for itself.
const OWN: Variable = Fold::INDEX + 1;
/// The work of relaxing a formula, for each of its parts and those of the result, in about nanoseconds.
const WORK_PER_PART: u64 = 300;

/// A family of facts that costs time, and so is used only on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lemma {
    /// Quotients by a variable are kept, and count the multiples of the divisor.
    Quotients,
    /// Of the values up to a quotient by a variable, only the first two and the last two are tried.
    Ends,
    /// What is known of a number that divides another.
    Divisors,
    /// What is known of a number's least prime factor.
    Factors,
    /// How the numbers of prime factors of a number and its divisors are related.
    Counts,
    /// The folds of a list are ones that some items give.
    Folds,
}

/// Chooses what is decided exactly and which facts are used. No choice can make the solver miss a solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theory {
    /// How automata read numbers.
    pub numeration: Numeration,
    /// Facts about remainders are stated for this modulus.
    pub modulus: u32,
    /// The primes, squares and such are known exactly up to this number, and up to the modulus.
    pub listed: u32,
    /// The optional families of facts.
    pub lemmas: Vec<Lemma>,
}

impl Default for Theory {
    fn default() -> Self {
        Self {
            numeration: Numeration::BINARY,
            modulus: 1,
            listed: 0,
            lemmas: Vec::new(),
        }
    }
}

impl Theory {
    fn uses(&self, lemma: Lemma) -> bool {
        self.lemmas.contains(&lemma)
    }
}

/// Answers questions in one [`Theory`], and remembers the automata that it has built.
pub struct Solver {
    theory: Theory,
    factory: DfaFactory,
    /// The atom on each track.
    atoms: Vec<Atom>,
    tracks: FxHashMap<Atom, Track>,
    compiled: FxHashMap<Formula, Rc<Dfa>>,
    graphs: FxHashMap<Atom, Rc<Dfa>>,
    relations: FxHashMap<Function, Relation>,
    closures: lists::Closures,
    memory: Vec<Reservation>,
}

/// A set that holds every solution of a formula.
pub struct Solutions {
    dfa: Rc<Dfa>,
    variables: BTreeMap<Track, Variable>,
    numeration: Numeration,
}

/// Values of variables.
#[derive(Clone, Debug, Default)]
pub struct Example(BTreeMap<Variable, BigInt>);

impl Example {
    /// The value of a variable. One that does not matter is 0.
    pub fn get(&self, variable: Variable) -> BigInt {
        self.0.get(&variable).cloned().unwrap_or_default()
    }
}

impl Solutions {
    /// One of the members with the fewest digits.
    pub fn example(&self) -> Option<Example> {
        let values = self.dfa.example(self.numeration)?;
        Some(Example(
            values
                .into_iter()
                .map(|(track, value)| (self.variables[&track], value))
                .collect(),
        ))
    }

    /// The state of its automaton after one more digit of each variable. The first state is 0.
    pub fn step(&self, state: usize, digit: impl Fn(Variable) -> usize) -> usize {
        self.dfa.step(state, |track| digit(self.variables[&track]))
    }

    /// Whether the digits that lead to this state write a member.
    pub fn accepts(&self, state: usize) -> bool {
        self.dfa.is_accepting(state)
    }

    /// How many members have at most so many digits. Only the variables that matter are counted over.
    pub fn count(&self, digits: usize) -> BigInt {
        self.dfa.count(digits)
    }

    /// Whether these natural values are a member.
    pub fn contains(&self, value: impl Fn(Variable) -> BigInt) -> bool {
        self.dfa
            .accepts(self.numeration, |track| value(self.variables[&track]))
    }
}

impl Solver {
    /// A solver that gives up on any automaton of more than `max_states` states.
    pub fn new(theory: Theory, budget: &Budget, max_states: usize) -> Self {
        Self {
            factory: DfaFactory::new(theory.numeration, budget, max_states),
            theory,
            atoms: Vec::new(),
            tracks: FxHashMap::default(),
            compiled: FxHashMap::default(),
            graphs: FxHashMap::default(),
            relations: FxHashMap::default(),
            closures: lists::Closures::default(),
            memory: Vec::new(),
        }
    }

    fn check_theory(&self) -> Result<()> {
        let Theory {
            numeration,
            modulus,
            listed,
            ..
        } = self.theory;
        if numeration.is_supported() && (1..=1 << 12).contains(&modulus) && listed <= 1 << 14 {
            return Ok(());
        }
        Err(Error::unreached(msg!(
            "the numeration, the modulus or the length of the lists is out of range"
        )))
    }

    /// A solver with the same budget, but with the plainest theory and few states.
    pub fn plain(&self) -> Self {
        Self::new(Theory::default(), &self.factory.budget, 2_000)
    }

    /// Whether the formula has no opaque part, so that all the solutions found are real.
    pub fn is_exact(&self, formula: &Formula) -> bool {
        self.opaque_atoms(formula).is_empty()
    }

    /// Whether an automaton has grown past the limit on states, so that a higher limit might help.
    pub fn is_outgrown(&self) -> bool {
        self.factory.outgrown.get() >= self.factory.max_states
    }

    /// [`relax`](Self::relax), with its work counted.
    fn relaxed(&mut self, formula: &Formula, effort: Effort) -> Result<Formula> {
        let relaxed = self.relax(formula, effort)?;
        let parts = u64::from(formula.size_and_depth().0) + u64::from(relaxed.size_and_depth().0);
        self.factory.meter.spend(WORK_PER_PART * parts)?;
        Ok(relaxed)
    }

    /// Whether the formula certainly has no solution.
    pub fn is_impossible(&mut self, formula: &Formula) -> Result<bool> {
        self.check_theory()?;
        if !self.theory.uses(Lemma::Folds) {
            let relaxed = self.relaxed(formula, Effort::None)?;
            return self.is_empty(&relaxed);
        }
        let decide = |solver: &mut Self, effort| {
            let relaxed = solver.relaxed(formula, effort)?;
            solver.is_empty_by_cases(&relaxed)
        };
        // The fixed points for lists cost the most, and many questions do with the smaller ones or with none.
        for effort in [Effort::None, Effort::EachFold, Effort::Jointly] {
            if self.capped(cases::MODEST, |solver| decide(solver, effort))? == Some(true) {
                return Ok(true);
            }
        }
        decide(self, Effort::AllFolds)
    }

    /// The values of the free variables that may make the formula true.
    pub fn solve(&mut self, formula: &Formula) -> Result<Solutions> {
        self.check_theory()?;
        let effort = if self.theory.uses(Lemma::Folds) {
            Effort::AllFolds
        } else {
            Effort::None
        };
        let relaxed = self.relaxed(formula, effort)?;
        let dfa = self.compile(&relaxed)?;
        let (mut variables, mut opaque) = (BTreeMap::new(), Vec::new());
        for &track in &dfa.tracks {
            match *self.atoms[track as usize] {
                Op::Variable(variable) => {
                    variables.insert(track, variable);
                }
                _ => opaque.push(track),
            }
        }
        Ok(Solutions {
            dfa: self.eliminate(vec![dfa], opaque, true)?,
            variables,
            numeration: self.theory.numeration,
        })
    }

    /// The same formula as one automaton, for this solver's later questions. It must be exact.
    pub fn exactly(&mut self, formula: &Formula) -> Result<Formula> {
        self.check_theory()?;
        if !self.is_exact(formula) {
            return Err(Error::unreached(msg!("the formula is beyond automata")));
        }
        let (relation, arguments) = self.relation(formula, &[])?;
        Ok(define::holds(&relation, arguments))
    }

    /// Checks that `machine` computes a function of `arity` numbers.
    pub fn graph(&self, machine: &Machine, arity: u32) -> Result<Graph> {
        self.check_theory()?;
        machine.graph(arity, &self.factory)
    }
}
