//! The step of the induction: if a claim is right at every option of a position, it is right there.

use grundy_base::{Error, Result, msg};

use super::{Obligation, Topic, never};
use crate::automata::{Bitwise, Formula, Term};
use crate::game::{Game, Property};
use crate::symbolic::Symbol;

impl Game {
    /// With termination, these show that the property gives the outcome or the value of every position.
    pub fn induction(&mut self, property: &Property) -> Result<Vec<Obligation>> {
        let misere = self.evaluator.rules.is_misere();
        if misere && self.evaluator.rules.program().splits() {
            return Err(Error::unreached(msg!(
                "under misère play the parts of a sum have no values that add, so `split` is beyond the prover"
            )));
        }
        let (position, playing) = (self.position.clone(), self.playing());
        let has_move = if misere { self.has_move() } else { true.into() };
        let mut obligations = Vec::new();
        match self.ask(property, &position, &self.fields.clone())? {
            Symbol::Bool(loses) => {
                obligations.push(never(
                    Topic::Ending,
                    position & loses.select(&self.won, &self.lost),
                ));
                obligations.push(never(Topic::Ending, &playing & &loses & !&has_move));
                for options in self.options(property, self.branches.clone())? {
                    let won = self.outcome(&options)?.1;
                    obligations.push(never(
                        Topic::KeepsLoss,
                        &playing & &loses & &options.branch.guard & !won,
                    ));
                }
                let (all, mut goals) = (self.candidate_options(property)?, Vec::new());
                for options in &all {
                    goals.push((&options.branch, self.outcome(options)?.0));
                }
                obligations.push(never(
                    Topic::ReachesLoss,
                    playing & !loses & has_move & !self.some_move(goals),
                ));
            }
            value => {
                let value = value.int()?;
                obligations.push(never(Topic::Natural, &position & value.below(0)));
                obligations.push(never(
                    Topic::Ending,
                    position & ((&self.lost & !value.equals(0)) | (&self.won & !value.equals(1))),
                ));
                obligations.push(never(
                    Topic::Ending,
                    &playing & !value.equals(1) & !&has_move,
                ));
                if self.has_runs() {
                    let n = self.fields[0].int()?;
                    let step = self
                        .running_xor(&n)?
                        .natural_bits(Bitwise::Xor, &self.running_xor(&(n + 1))?);
                    obligations.push(never(Topic::Running, &self.position & !step.equals(&value)));
                }
                if let Some(local) = self.item_by_item(property, &value, &has_move)? {
                    return Ok([obligations, local].concat());
                }
                for options in self.options(property, self.branches.clone())? {
                    obligations.push(never(
                        Topic::KeepsValue,
                        &playing & &options.branch.guard & options.value()?.equals(&value),
                    ));
                }
                let smaller = self.any_value(&value);
                obligations.push(never(
                    Topic::ReachesValues,
                    playing
                        & smaller.below(value)
                        & has_move
                        & !self.reaches(property, &smaller)?,
                ));
            }
        }
        Ok(obligations)
    }

    /// The Sprague-Grundy argument for a value that is an xor over a list: no move keeps it, and any one share can be
    /// made any smaller while the rest stays. Written as xors, what a move leaves alone cancels.
    fn item_by_item(
        &mut self,
        property: &Property,
        value: &Term,
        has_move: &Formula,
    ) -> Result<Option<Vec<Obligation>>> {
        let (index, playing) = (self.evaluator.fresh(), self.playing());
        let Some((list, share)) = value.as_xor_of_items(index).filter(|_| self.by_item) else {
            return Ok(None);
        };
        let xor = |a: &Term, b: &Term| a.natural_bits(Bitwise::Xor, b);
        let mut obligations = Vec::new();
        for options in self.options(property, self.branches.clone())? {
            let kept = xor(&options.value()?, value).equals(0);
            obligations.push(never(
                Topic::KeepsValue,
                &playing & &options.branch.guard & kept,
            ));
        }
        let smaller = self.any_value(&share);
        let (wanted, all, mut goals) = (
            xor(&xor(value, &share), &smaller),
            self.candidate_options(property)?,
            Vec::new(),
        );
        for options in &all {
            goals.push((&options.branch, xor(&options.value()?, &wanted).equals(0)));
        }
        let (plain, at_index) = Self::moves_at(index, goals);
        let asked = playing & has_move & list.has(&Term::variable(index)) & smaller.below(share);
        obligations.push(never(Topic::ReachesValues, asked & !plain & !at_index));
        Ok(Some(obligations))
    }

    /// A term that takes every natural value. It is a logarithm if `like` has one, as only powers are automatic.
    pub fn any_value(&mut self, like: &Term) -> Term {
        let (variable, mut base) = (Term::variable(self.evaluator.fresh()), None);
        like.each_logarithm(&mut |own| base = Some(own));
        base.map_or(variable.clone(), |base| variable.log(base))
    }
}
