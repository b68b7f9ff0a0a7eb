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
        // Under normal play a position without a move needs no obligation of its own: it has the mex of nothing.
        let has_move = if misere { self.has_move() } else { true.into() };
        match self.ask(property, &self.position.clone(), &self.fields.clone())? {
            Symbol::Bool(loses) => self.outcomes(property, loses, has_move),
            value => self.values(property, value.int()?, has_move),
        }
    }

    /// The obligations of the claim that the player to move loses just where `loses` holds.
    fn outcomes(
        &mut self,
        property: &Property,
        loses: Formula,
        has_move: Formula,
    ) -> Result<Vec<Obligation>> {
        let playing = self.playing();
        let mut obligations = vec![
            never(
                Topic::Ending,
                &self.position & loses.select(&self.won, &self.lost),
            ),
            // Under misère play, the player who cannot move wins.
            never(Topic::Ending, &playing & &loses & !&has_move),
        ];
        for options in self.options(property, self.branches.clone())? {
            let (_, won) = self.outcome(&options)?;
            let keeps = &playing & &loses & &options.branch.guard & !won;
            obligations.push(never(Topic::KeepsLoss, keeps));
        }
        let candidates = self.candidate_options(property)?;
        let mut goals = Vec::new();
        for options in &candidates {
            let (lost, _) = self.outcome(options)?;
            goals.push((&options.branch, lost));
        }
        let stuck = playing & !loses & has_move & !self.some_move(goals);
        obligations.push(never(Topic::ReachesLoss, stuck));
        Ok(obligations)
    }

    /// The obligations of the claim that `value` is the mex of its own values at the options.
    fn values(
        &mut self,
        property: &Property,
        value: Term,
        has_move: Formula,
    ) -> Result<Vec<Obligation>> {
        let playing = self.playing();
        let misjudged = (&self.lost & !value.equals(0)) | (&self.won & !value.equals(1));
        let mut obligations = vec![
            never(Topic::Natural, &self.position & value.below(0)),
            never(Topic::Ending, &self.position & misjudged),
            // Under misère play, a position without a move has the value 1.
            never(Topic::Ending, &playing & !value.equals(1) & !&has_move),
        ];
        if self.has_runs() {
            // X(n) ^ X(n + 1) = g(n) is what lets the xor over a range telescope.
            let n = self.fields[0].int()?;
            let before = self.running_xor(&n)?;
            let step = before.natural_bits(Bitwise::Xor, &self.running_xor(&(n + 1))?);
            obligations.push(never(Topic::Running, &self.position & !step.equals(&value)));
        }
        if let Some(local) = self.item_by_item(property, &value, &has_move)? {
            return Ok([obligations, local].concat());
        }
        for options in self.options(property, self.branches.clone())? {
            let keeps = &playing & &options.branch.guard & options.value()?.equals(&value);
            obligations.push(never(Topic::KeepsValue, keeps));
        }
        let smaller = self.any_value(&value);
        let missed =
            playing & smaller.below(value) & has_move & !self.reaches(property, &smaller)?;
        obligations.push(never(Topic::ReachesValues, missed));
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
        let index = self.evaluator.fresh();
        if !self.by_item {
            return Ok(None);
        }
        let Some((list, share)) = value.as_xor_of_items(index) else {
            return Ok(None);
        };
        let playing = self.playing();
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
        // Every number below the value is of this form, for a share with the highest bit in which the two differ.
        let wanted = xor(&xor(value, &share), &smaller);
        let candidates = self.candidate_options(property)?;
        let mut goals = Vec::new();
        for options in &candidates {
            goals.push((&options.branch, xor(&options.value()?, &wanted).equals(0)));
        }
        // A move that reads an item must read this one. That asks more than is needed, and spares a quantifier.
        let (plain, at_index) = Self::moves_at(index, goals);
        let asked = playing & has_move & list.has(&Term::variable(index)) & smaller.below(share);
        obligations.push(never(Topic::ReachesValues, asked & !plain & !at_index));
        Ok(Some(obligations))
    }

    /// A term that takes every natural value. It is a logarithm if `like` has one, as only powers are automatic.
    pub fn any_value(&mut self, like: &Term) -> Term {
        let variable = Term::variable(self.evaluator.fresh());
        let mut base = None;
        like.each_logarithm(&mut |own| base = Some(own));
        match base {
            Some(base) => variable.log(base),
            None => variable,
        }
    }
}
