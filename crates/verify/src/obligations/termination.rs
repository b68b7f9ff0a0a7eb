//! What the induction rests on: every move lowers a rank, and stays among the positions that the proof covers.

use grundy_base::{Error, Result, msg};

use super::{Obligation, Topic, never};
use crate::automata::{Formula, Term};
use crate::game::{Game, Property};
use crate::symbolic::{Sequence, Symbol, beyond};

impl Game {
    /// The first of the ranks that changes falls, from a number that is not negative.
    pub fn descends(before: &[Term], after: &[Term]) -> Formula {
        let step = |later, (old, new): (&Term, &Term)| {
            (new.below(old) & old.at_least(0)) | (new.equals(old) & later)
        };
        before.iter().zip(after).rev().fold(false.into(), step)
    }

    /// The value of each rank at a position.
    pub fn ranks(
        &mut self,
        rank: &[Property],
        path: &Formula,
        fields: &[Symbol],
    ) -> Result<Vec<Term>> {
        rank.iter()
            .map(|property| self.ask(property, path, fields)?.int())
            .collect()
    }

    /// The fields `after` a move have a lower rank than the position.
    fn falls(&mut self, rank: &[Property], occurs: &Formula, after: &[Symbol]) -> Result<Formula> {
        let (position, fields) = (self.position.clone(), self.fields.clone());
        if let [only] = rank
            && let Symbol::List(old) = self.ask(only, &position, &fields)?
        {
            return match (&*old, &*self.ask(only, occurs, after)?.sequence()?) {
                (Sequence::Stored(old), Sequence::Stored(new)) => {
                    new.precedes(old).ok_or_else(beyond)
                }
                _ => Err(beyond()),
            };
        }
        Ok(Self::descends(
            &self.ranks(rank, &position, &fields)?,
            &self.ranks(rank, occurs, after)?,
        ))
    }

    /// Each part of each move, with the condition under which it occurs.
    pub fn steps(&self) -> Vec<(Formula, Vec<Symbol>)> {
        let playing = self.playing();
        let step = |branch: &Branch, part: &crate::game::Part| {
            (
                &playing & &branch.guard & part.count.above(0),
                part.fields.clone(),
            )
        };
        self.branches
            .iter()
            .flat_map(|branch| {
                branch
                    .parts
                    .iter()
                    .map(|part| step(branch, part))
                    .collect::<Vec<_>>()
            })
            .collect()
    }

    /// Every part of every move has a lower rank, and is within the proof's scope.
    pub fn termination(&mut self, rank: &[Property]) -> Result<Vec<Obligation>> {
        let (mut obligations, mut steps) = (Vec::new(), self.steps());
        for (occurs, fields) in &steps {
            obligations.push(never(
                Topic::Termination,
                occurs & !self.falls(rank, occurs, fields)?,
            ));
        }
        if let Some(within) = self.within.clone() {
            if self.evaluator.rules.program().start.is_none() {
                return Err(Error::unreached(msg!(
                    "only a game with a `start` can be narrowed to some of its positions"
                )));
            }
            let (_, opens, fields) = self.opening()?;
            steps.push((opens, fields));
            for (occurs, fields) in steps {
                obligations.push(never(
                    Topic::Within,
                    &occurs & !self.ask(&within, &occurs, &fields)?.truth()?,
                ));
            }
        }
        Ok(obligations)
    }
}
