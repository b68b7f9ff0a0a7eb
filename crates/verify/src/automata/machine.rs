//! Functions given by transition tables, as certificates store them.

use grundy_base::{Error, Result, msg};
use serde::{Deserialize, Serialize};

use crate::automata::dfa::{Dfa, DfaFactory, Track};
use crate::automata::logic::{Extent, Graph, Relation};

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

impl Machine {
    /// Whether the table is complete, and leading zeros change nothing.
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

    /// The pairs of an input and a value, which is on the last track.
    fn relation(&self, arity: Track, factory: &DfaFactory) -> Result<Dfa> {
        let (radix, tracks) = (
            factory.numeration.radix(),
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
            factory.explore(&weights, 0, next, |&state| test(self.output[state]))
        };
        if self.reads_value {
            return inputs(&|output| output.is_some());
        }
        let values: std::collections::BTreeSet<u64> =
            self.output.iter().flatten().copied().collect();
        values
            .into_iter()
            .try_fold(factory.truth(false)?, |relation, value| {
                let fibre = inputs(&|output| output == Some(value))?;
                factory.or(
                    &relation,
                    &factory.and(&fibre, &factory.constant(arity, &value.into())?)?,
                )
            })
    }

    /// The function, made total. It is an error if the table gives two values for one input.
    pub(crate) fn graph(&self, arity: Track, factory: &DfaFactory) -> Result<Graph> {
        let relation = self.relation(arity, factory)?;
        if self.reads_value {
            let other = factory.rename(&relation, |track| track + u32::from(track == arity))?;
            let smaller = factory.linear(&[(arity, 1), (arity + 1, -1)], -1, true)?;
            if !factory
                .and(&factory.and(&relation, &smaller)?, &other)?
                .is_empty()
            {
                return Err(Error::unreached(msg!(
                    "an automaton gives two values for one input"
                )));
            }
        }
        let domain = factory.project(&relation, arity)?;
        let elsewhere =
            factory.and(&factory.not(&domain)?, &factory.constant(arity, &0.into())?)?;
        let total = Relation::new(factory.or(&relation, &elsewhere)?, Extent::default());
        let domain = factory.or(
            &factory.and(&domain, &factory.constant(arity, &1.into())?)?,
            &elsewhere,
        )?;
        Ok(Graph {
            numeration: factory.numeration,
            total,
            domain: Relation::new(domain, Extent::default()),
        })
    }
}
