//! Functions given by transition tables, as certificates store them.

use grundy_base::{Error, Result, msg};
use serde::{Deserialize, Serialize};

use crate::automata::dfa::{Dfa, Track, Workshop};
use crate::automata::logic::{Extent, Relation};
use crate::automata::{Formula, Function, Numeration, Term};

/// A partial function of naturals, as an automaton that reads their digits together, most significant first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Machine {
    /// For each state, where each letter leads. A letter has the first number's digit as its lowest digit.
    pub next: Vec<Vec<u32>>,
    /// For each state, the value of the function if the input ends there.
    pub output: Vec<Option<u64>>,
    /// Whether the value is read as one more number, which any output then accepts.
    pub reads_value: bool,
}

/// A [`Machine`] that is known to have at most one value for each input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Graph {
    pub(crate) numeration: Numeration,
    /// The arguments and then the value, which is 0 outside the domain.
    pub(crate) total: Relation,
    /// The arguments, and then 1 inside the domain and 0 outside.
    domain: Relation,
}

impl Graph {
    /// The value, and 0 where there is none.
    pub fn value(&self, arguments: &[Term]) -> Term {
        Term::raw(Function::Graph(self.clone()), arguments.to_vec())
    }

    /// Whether the arguments are natural and the function has a value there.
    pub fn is_defined(&self, arguments: &[Term]) -> Formula {
        let natural = Formula::all(arguments.iter().map(|argument| argument.at_least(0)));
        natural
            & Self {
                total: self.domain.clone(),
                ..self.clone()
            }
            .value(arguments)
            .at_least(1)
    }
}

impl Machine {
    fn is_well_formed(&self, letters: Option<usize>) -> bool {
        let states = self.next.len();
        let row = |row: &Vec<u32>| {
            Some(row.len()) == letters && row.iter().all(|&state| (state as usize) < states)
        };
        states > 0
            && states == self.output.len()
            && self.next.iter().all(row)
            && self.next[0][0] == 0
    }

    fn relation(&self, arity: Track, workshop: &Workshop) -> Result<Dfa> {
        let (radix, tracks) = (
            workshop.numeration.radix(),
            arity.saturating_add(self.reads_value.into()),
        );
        if !self.is_well_formed(radix.checked_pow(tracks)) {
            return Err(Error::unreached(msg!(
                "an automaton's table has the wrong shape"
            )));
        }
        let weights: Vec<(Track, i64)> = (0..tracks)
            .map(|track| (track, radix.pow(track) as i64))
            .collect();
        let inputs = |test: &dyn Fn(Option<u64>) -> bool| {
            let next = |&state: &usize, letter: i64| self.next[state][letter as usize] as usize;
            workshop.explore(&weights, 0, next, |&state| test(self.output[state]))
        };
        if self.reads_value {
            return inputs(&|output| output.is_some());
        }
        let values: std::collections::BTreeSet<u64> =
            self.output.iter().flatten().copied().collect();
        values
            .into_iter()
            .try_fold(workshop.truth(false)?, |relation, value| {
                let fibre = inputs(&|output| output == Some(value))?;
                workshop.or(
                    &relation,
                    &workshop.and(&fibre, &workshop.constant(arity, &value.into())?)?,
                )
            })
    }

    pub(crate) fn graph(&self, arity: Track, workshop: &Workshop) -> Result<Graph> {
        let relation = self.relation(arity, workshop)?;
        if self.reads_value {
            let other = workshop.rename(&relation, |track| track + u32::from(track == arity))?;
            let smaller = workshop.linear(&[(arity, 1), (arity + 1, -1)], -1, true)?;
            if !workshop
                .and(&workshop.and(&relation, &smaller)?, &other)?
                .is_empty()
            {
                return Err(Error::unreached(msg!(
                    "an automaton gives two values for one input"
                )));
            }
        }
        let domain = workshop.project(&relation, arity)?;
        let elsewhere = workshop.and(
            &workshop.not(&domain)?,
            &workshop.constant(arity, &0.into())?,
        )?;
        let total = Relation::new(workshop.or(&relation, &elsewhere)?, Extent::default());
        let domain = workshop.or(
            &workshop.and(&domain, &workshop.constant(arity, &1.into())?)?,
            &elsewhere,
        )?;
        Ok(Graph {
            numeration: workshop.numeration,
            total,
            domain: Relation::new(domain, Extent::default()),
        })
    }
}
