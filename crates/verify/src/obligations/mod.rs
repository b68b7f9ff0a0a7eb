//! What must be shown. Each obligation is a formula that must have no solution; docs/soundness.md says why they suffice.

#![allow(missing_docs, reason = "only the prover sees these")]

mod induction;
mod options;
mod termination;

use grundy_base::{Message, Result, msg};

use crate::automata::Formula;
use crate::game::{Game, Property};
use crate::symbolic::{Symbol, Unit};

/// What an obligation is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Defined,
    Recurrence,
    Termination,
    Within,
    Natural,
    Ending,
    Running,
    KeepsLoss,
    KeepsValue,
    ReachesLoss,
    ReachesValues,
    Follows,
    Code,
    Period,
}

impl Topic {
    /// What is to be shown, in words.
    pub fn describe(self) -> Message {
        match self {
            Self::Defined => msg!("the rules and the formula have a value at every position"),
            Self::Recurrence => msg!("a recursive def equals its automaton"),
            Self::Termination => msg!("play always ends"),
            Self::Within => msg!("play stays among the positions that the proof covers"),
            Self::Natural => msg!("no value is negative"),
            Self::Ending => msg!("the claim is right where play ends"),
            Self::Running => msg!("the running xor of the values equals its automaton"),
            Self::KeepsLoss => msg!("no move leads from a losing position to another"),
            Self::KeepsValue => msg!("no move keeps the value"),
            Self::ReachesLoss => msg!("every other position has a move to a losing one"),
            Self::ReachesValues => msg!("every smaller value is reached by some move"),
            Self::Follows => msg!("the claim follows from what was proved of all states"),
            Self::Code => msg!("the rules amount to the take-and-break code"),
            Self::Period => msg!("the values repeat for as long as a periodicity theorem asks"),
        }
    }
}

/// A formula that must have no solution.
#[derive(Clone)]
pub struct Obligation {
    pub topic: Topic,
    pub formula: Formula,
}

fn never(topic: Topic, formula: Formula) -> Obligation {
    Obligation { topic, formula }
}

impl Game {
    /// The claim, which is over the axes, says of every opening position what the invariant says.
    pub fn follows(
        &mut self,
        claim: &Property,
        invariant: &Property,
    ) -> Result<(Vec<Symbol>, Obligation)> {
        let (axes, opens, fields) = self.opening()?;
        let claimed = self.ask(claim, &opens, &axes)?;
        let known = self.ask(invariant, &opens, &fields)?;
        let differ = match (claimed, known) {
            // The player to move loses just where the value is 0.
            (Symbol::Bool(loses), Symbol::Int(value)) => !loses.iff(value.equals(0)),
            // Outcomes do not tell values.
            (Symbol::Int(_), Symbol::Bool(_)) => true.into(),
            (claimed, known) => !self.evaluator.equal(&claimed, &known)?,
        };
        Ok((axes, never(Topic::Follows, opens & differ)))
    }

    /// Has the recurrence of one of a formula's defs checked, as if it had been called.
    pub fn demand_recurrence(&mut self, formula: &grundy_lang::Formula, index: usize) {
        let unit = Unit {
            defs: formula.defs.as_slice().into(),
            source: formula.source.clone(),
        };
        self.evaluator.recursion.used.push((unit, index));
    }

    /// The automaton of each recursive def that was called satisfies the def.
    pub fn recurrences(&mut self) -> Result<Vec<Obligation>> {
        let mut obligations = Vec::new();
        // A body may call further defs, so the list grows as it is read.
        while let Some((unit, index)) = self
            .evaluator
            .recursion
            .used
            .get(obligations.len())
            .cloned()
        {
            let broken = self.evaluator.within(&[], &self.allowed, |evaluator| {
                evaluator.broken_recurrence(&unit, index)
            })?;
            obligations.push(never(Topic::Recurrence, &self.allowed & broken));
        }
        Ok(obligations)
    }
}
