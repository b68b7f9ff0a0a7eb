//! What the induction rests on: every move lowers a rank, and stays among the positions that the proof covers.

use grundy_base::{Error, Result, msg};

use super::{Obligation, Topic, never};
use crate::automata::{Formula, Term};
use crate::game::{Game, Property};
use crate::symbolic::{Sequence, Symbol, beyond};

impl Game {
    /// The first of the ranks that changes falls, from a number that is not negative.
    pub fn descends(before: &[Term], after: &[Term]) -> Formula {
        let mut falls = Formula::from(false);
        for (old, new) in before.iter().zip(after).rev() {
            falls = (new.below(old) & old.at_least(0)) | (new.equals(old) & falls);
        }
        falls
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
        let position = self.position.clone();
        let fields = self.fields.clone();
        // Lists of naturals of one length are well ordered in dictionary order.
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
        let mut steps = Vec::new();
        for branch in &self.branches {
            for part in &branch.parts {
                let occurs = &playing & &branch.guard & part.count.above(0);
                steps.push((occurs, part.fields.clone()));
            }
        }
        steps
    }

    /// Every part of every move has a lower rank, and is within the proof's scope.
    pub fn termination(&mut self, rank: &[Property]) -> Result<Vec<Obligation>> {
        let mut obligations = Vec::new();
        let mut steps = self.steps();
        for (occurs, fields) in &steps {
            let falls = self.falls(rank, occurs, fields)?;
            obligations.push(never(Topic::Termination, occurs & !falls));
        }
        if let Some(within) = self.within.clone() {
            // Without a `start` the claim is about every state, so none may be left out.
            if self.evaluator.rules.program().start.is_none() {
                return Err(Error::unreached(msg!(
                    "only a game with a `start` can be narrowed to some of its positions"
                )));
            }
            let (_, opens, fields) = self.opening()?;
            steps.push((opens, fields));
            for (occurs, fields) in steps {
                let inside = self.ask(&within, &occurs, &fields)?.truth()?;
                obligations.push(never(Topic::Within, occurs & !inside));
            }
        }
        Ok(obligations)
    }
}
