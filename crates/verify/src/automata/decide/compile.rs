//! Turns a relaxed formula into its automaton. An opaque atom is read as one more variable.

use std::collections::BTreeSet;
use std::rc::Rc;

use grundy_base::{Error, Result, msg};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{OWN, Solver};
use crate::automata::dfa::{Dfa, Track};
use crate::automata::logic::{Atom, Extent, Kind, Op, Relation, Test};
use crate::automata::{Formula, Function, Numeration, Term, Variable};

/// Stands for a function's value in its definition.
const VALUE: Variable = OWN;
/// Carries a large constant.
const CONSTANT: Variable = OWN + 1;

/// A conjunction under existential quantifiers.
#[derive(Default)]
struct Block {
    hidden: Vec<Atom>,
    conjuncts: Vec<Formula>,
}

impl Block {
    /// Takes in `formula`, and with it every quantifier whose variable is not one of `free` or hidden already.
    fn gather(&mut self, formula: &Formula, free: &[Variable]) {
        match formula.kind() {
            Kind::All(parts) => parts.iter().for_each(|part| self.gather(part, free)),
            Kind::Exists(atom, body)
                if !self.hidden.contains(atom)
                    && !matches!(**atom, Op::Variable(v) if free.contains(&v)) =>
            {
                self.hidden.push(atom.clone());
                self.gather(body, free);
            }
            _ => self.conjuncts.push(formula.clone()),
        }
    }
}

fn small(number: &BigInt) -> Result<i64> {
    let fits = number
        .to_i64()
        .filter(|number| number.unsigned_abs() <= 1 << 24);
    fits.ok_or_else(|| {
        Error::unreached(msg!(
            "the factor or modulus {number} is too large for automata",
            number
        ))
    })
}

impl Solver {
    /// The track on which automata read an atom.
    fn track(&mut self, atom: &Atom) -> Result<Track> {
        if self.atoms.len() > 1 << 20 {
            return Err(Error::unreached(msg!(
                "the formula is too large for automata"
            )));
        }
        Ok(*self.tracks.entry(atom.clone()).or_insert_with(|| {
            self.atoms.push(atom.clone());
            self.atoms.len() as Track - 1
        }))
    }

    /// The automaton of a formula, on the tracks of its variables and opaque atoms.
    pub(super) fn compile(&mut self, formula: &Formula) -> Result<Rc<Dfa>> {
        if let Some(dfa) = self.compiled.get(formula) {
            return Ok(dfa.clone());
        }
        self.factory.budget.check()?;
        let dfa = match formula.kind() {
            Kind::Test(test, term) => self.test(test, term)?,
            Kind::Holds(relation, arguments) => self.apply(relation, arguments)?,
            Kind::Not(inner) => {
                let inner = self.compile(inner)?;
                Rc::new(self.factory.not(&inner)?)
            }
            Kind::All(_) | Kind::Exists(..) => self.block(formula, true)?,
        };
        self.memory
            .push(self.factory.budget.reserve(dfa.bytes() as u64 + 256)?);
        self.compiled.insert(formula.clone(), dfa.clone());
        Ok(dfa)
    }

    pub(super) fn is_empty(&mut self, formula: &Formula) -> Result<bool> {
        Ok(self.block(formula, false)?.is_empty())
    }

    /// Unless the `whole` automaton is wanted, gives one that is empty just if that is.
    fn block(&mut self, formula: &Formula, whole: bool) -> Result<Rc<Dfa>> {
        let mut block = Block::default();
        block.gather(formula, formula.variables());
        // The small conjuncts come first, as one that is empty spares the rest.
        block.conjuncts.sort_by_key(Formula::size_and_depth);
        let mut parts = Vec::new();
        for conjunct in &block.conjuncts {
            let part = self.compile(conjunct)?;
            if part.is_empty() {
                return Ok(part);
            }
            parts.push(part);
        }
        if !whole {
            let tracks: BTreeSet<Track> =
                parts.iter().flat_map(|part| part.tracks.clone()).collect();
            return self.eliminate(parts, tracks.into_iter().collect(), false);
        }
        let hidden = block
            .hidden
            .iter()
            .map(|atom| self.track(atom))
            .collect::<Result<_>>()?;
        let dfa = self.eliminate(parts, hidden, true)?;
        // An opaque atom that outlived its variable would be taken to have one value for all values of that.
        let mut left = dfa
            .tracks
            .iter()
            .flat_map(|&track| &self.atoms[track as usize].extent().variables);
        if left.any(|&variable| block.hidden.contains(&Atom::variable(variable))) {
            return Err(Error::unreached(msg!(
                "a search inside an expression is beyond automata"
            )));
        }
        Ok(dfa)
    }

    /// Intersects `parts`, and projects each hidden track as soon as all that read it are joined.
    pub(super) fn eliminate(
        &self,
        mut parts: Vec<Rc<Dfa>>,
        mut hidden: Vec<Track>,
        whole: bool,
    ) -> Result<Rc<Dfa>> {
        loop {
            let reach = |track: &Track| {
                let readers = parts.iter().filter(|part| part.tracks.contains(track));
                readers
                    .flat_map(|part| part.tracks.iter().copied())
                    .collect::<BTreeSet<_>>()
            };
            hidden.retain(|track| parts.iter().any(|part| part.tracks.contains(track)));
            // The track that is read beside the fewest others is cheapest to project.
            let Some((track, near)) = hidden
                .iter()
                .map(|track| (*track, reach(track)))
                .min_by_key(|pair| pair.1.len())
            else {
                return self.intersect(parts);
            };
            // Parts that read no further track can only prune.
            let (bucket, rest) = parts
                .into_iter()
                .partition(|part| part.tracks.iter().all(|own| near.contains(own)));
            let joined = self.intersect(bucket)?;
            parts = rest;
            if joined.is_empty() || (!whole && parts.is_empty()) {
                return Ok(joined);
            }
            parts.push(Rc::new(self.factory.project(&joined, track)?));
        }
    }

    /// The intersection. It grows by the part that brings the fewest new tracks, which keeps it small.
    fn intersect(&self, mut parts: Vec<Rc<Dfa>>) -> Result<Rc<Dfa>> {
        parts.sort_by_key(|part| std::cmp::Reverse((part.tracks.len(), part.states())));
        let Some(mut joined) = parts.pop() else {
            return Ok(Rc::new(self.factory.truth(true)?));
        };
        while !parts.is_empty() && !joined.is_empty() {
            let fresh = |part: &Rc<Dfa>| {
                part.tracks
                    .iter()
                    .filter(|track| !joined.tracks.contains(track))
                    .count()
            };
            let next = (0..parts.len())
                .min_by_key(|&at| (fresh(&parts[at]), parts[at].states()))
                .unwrap_or(0);
            joined = Rc::new(self.factory.and(&joined, &parts.swap_remove(next))?);
        }
        Ok(joined)
    }

    /// The automaton of one test of a sum.
    fn test(&mut self, test: &Test, term: &Term) -> Result<Rc<Dfa>> {
        // A power of 2 divides 0, and the numbers whose lowest bit is at least that.
        if let Test::MultipleOf(modulus) = test
            && self.is_wide_mask(modulus)
        {
            let size = term.abs();
            return self
                .compile(&(size.equals(0) | size.lowest(Numeration::BINARY).at_least(modulus)));
        }
        if term.parts().len() > 64 {
            return Err(Error::unreached(msg!(
                "the formula is too large for automata"
            )));
        }
        let mut weights = Vec::new();
        for (atom, weight) in term.parts() {
            weights.push((self.track(atom)?, small(weight)?));
        }
        let bound = -term.offset();
        let dfa = match test {
            Test::MultipleOf(m) => {
                self.factory
                    .congruence(&weights, small(&bound.mod_floor(m))?, small(m)?)?
            }
            _ if bound.bits() <= 6 => {
                self.factory
                    .linear(&weights, small(&bound)?, *test == Test::AtMostZero)?
            }
            _ => {
                // A number's own automaton has one state for each digit, where the sum's would have one for each unit.
                let track = self.track(&Atom::variable(CONSTANT))?;
                weights.push((track, if bound > BigInt::ZERO { -1 } else { 1 }));
                let sum = self
                    .factory
                    .linear(&weights, 0, *test == Test::AtMostZero)?;
                let constant = self
                    .factory
                    .constant(track, &bound.magnitude().clone().into())?;
                self.factory
                    .project(&self.factory.and(&sum, &constant)?, track)?
            }
        };
        self.expand(dfa, term.parts().iter().map(|(atom, _)| atom.clone()))
    }

    /// Whether the modulus is a power of 2 so large that bits are cheaper than a state for each remainder.
    pub(super) fn is_wide_mask(&self, modulus: &BigInt) -> bool {
        self.theory.numeration == Numeration::BINARY
            && modulus.bits() > 8
            && modulus.magnitude().count_ones() == 1
    }

    /// The automaton of a relation at some terms.
    fn apply(&mut self, relation: &Relation, arguments: &[Term]) -> Result<Rc<Dfa>> {
        let mut atoms: Vec<Atom> = Vec::new();
        for argument in arguments {
            let mut term = argument.clone();
            // Each argument needs a track of its own. Clipping makes a new atom, and a relation clips anyway.
            let atom = loop {
                match term.as_atom() {
                    Some(atom) if !atom.is_choice() && !atoms.contains(atom) => break atom.clone(),
                    _ => term = Term::raw(Function::Clip, vec![term]),
                }
            };
            atoms.push(atom);
        }
        let tracks = atoms
            .iter()
            .map(|atom| self.track(atom))
            .collect::<Result<Vec<_>>>()?;
        let dfa = self
            .factory
            .rename(relation, |track| tracks[track as usize])?;
        self.expand(dfa, atoms)
    }

    /// Replaces the tracks of those atoms that are defined by the tracks that they depend on.
    fn expand(&mut self, dfa: Dfa, atoms: impl IntoIterator<Item = Atom>) -> Result<Rc<Dfa>> {
        let (mut parts, mut hidden) = (vec![Rc::new(dfa)], Vec::new());
        for atom in atoms {
            let Some((function, arguments)) = atom.applied() else {
                continue;
            };
            if self.is_opaque(&atom) {
                continue;
            }
            let own = self.track(&atom)?;
            if !self.graphs.contains_key(&atom) {
                let definition = self.define(function, arguments, &Term::variable(VALUE))?;
                let (graph, value) = (
                    self.compile(&definition)?,
                    self.track(&Atom::variable(VALUE))?,
                );
                let graph = self
                    .factory
                    .rename(&graph, |track| if track == value { own } else { track })?;
                self.graphs.insert(atom.clone(), Rc::new(graph));
            }
            parts.push(self.graphs[&atom].clone());
            hidden.push(own);
        }
        self.eliminate(parts, hidden, true)
    }

    /// The formula's automaton, with `first` on the first tracks, and the terms that all its tracks stand for.
    pub(super) fn relation(
        &mut self,
        formula: &Formula,
        first: &[Variable],
    ) -> Result<(Relation, Vec<Term>)> {
        let dfa = self.compile(formula)?;
        let mut tracks = first
            .iter()
            .map(|&v| self.track(&Atom::variable(v)))
            .collect::<Result<Vec<_>>>()?;
        for &track in &dfa.tracks {
            if !tracks.contains(&track) {
                tracks.push(track);
            }
        }
        let place = |track| tracks.iter().position(|&other| other == track).unwrap_or(0) as Track;
        let relation = Relation::new(self.factory.rename(&dfa, place)?, Extent::default());
        Ok((
            relation,
            tracks
                .iter()
                .map(|&track| self.atoms[track as usize].term())
                .collect(),
        ))
    }
}
