//! The proof that some rules allow just the moves of a take-and-break code.

use grundy_base::{Error, Result, msg};

use crate::HeapCode;
use crate::automata::{Formula, Function, Term};
use crate::game::{Branch, Game};
use crate::obligations::{Obligation, Topic};
use crate::symbolic::{Symbol, ascending};

impl HeapCode {
    /// The digit at a place.
    pub fn digit(&self, place: usize) -> u8 {
        match self.digits.get(place) {
            Some(&digit) => digit,
            None if self.repeating.is_empty() => 0,
            None => self.repeating[place % self.repeating.len()],
        }
    }

    /// The last place before the digits that repeat: the t of the theorems.
    pub(crate) fn last_place(&self) -> usize {
        self.digits.len().saturating_sub(1)
    }

    /// The most heaps that a move leaves.
    pub fn most_heaps(&self) -> usize {
        (self.union() | 1).ilog2() as usize
    }

    /// The bits that some digit has.
    fn union(&self) -> u8 {
        let digits = self.digits.iter().chain(&self.repeating);
        digits.fold(0, |all, digit| all | digit)
    }

    /// A move may take `taken` counters and leave so many heaps.
    fn allows(&self, taken: &Term, heaps: usize) -> Formula {
        let bit = |digits: &[u8], place: Term| {
            let bits = digits
                .iter()
                .map(|&digit| u64::from(heaps < 8 && digit >> heaps & 1 == 1));
            Function::Table(bits.collect()).of(vec![place]).at_least(1)
        };
        let later = match self.repeating.len() {
            0 => false.into(),
            cycle => {
                taken.at_least(self.digits.len())
                    & bit(&self.repeating, taken.remainder(&cycle.into()))
            }
        };
        // A table is 0 past its end, but reads a negative index as 0.
        taken.at_least(0) & (bit(&self.digits, taken.clone()) | later)
    }
}

/// The heaps that a move leaves, with 0 for one that is absent.
fn heaps(branch: &Branch) -> Result<Vec<Term>> {
    branch
        .parts
        .iter()
        .map(|part| Ok(Term::choice(&part.count.above(0), part.fields[0].int()?, 0)))
        .collect()
}

/// Without their zeros, `some` are the positive `wanted`, in any order.
fn same_heaps(some: &[Term], wanted: &[Term]) -> Formula {
    if some.len() < wanted.len() {
        return false.into();
    }
    let Some((first, rest)) = some.split_first() else {
        return true.into();
    };
    let matched = (0..wanted.len()).map(|at| {
        first.equals(&wanted[at]) & same_heaps(rest, &[&wanted[..at], &wanted[at + 1..]].concat())
    });
    Formula::any(matched) | (first.equals(0) & same_heaps(rest, wanted))
}

impl Game {
    /// Every heap is a position, whose options are those of the code once empty heaps are dropped.
    pub fn amounts_to(&mut self, code: &HeapCode) -> Result<Vec<Obligation>> {
        // A digit has bits for up to 7 heaps.
        let plain = !self.evaluator.rules.is_misere()
            && !self.has_runs()
            && self.within.is_none()
            && self.branches.iter().all(|branch| branch.parts.len() <= 7);
        let n = match &self.fields[..] {
            [Symbol::Int(n)] if plain => n.clone(),
            _ => {
                return Err(Error::unreached(msg!(
                    "a period needs a game of one heap under normal play"
                )));
            }
        };
        let playing = self.playing();
        let branches = self.branches.clone();
        // Every heap is a position, and none is won outright, which no code could say.
        let mut formulas = vec![&self.allowed & (!&self.position | &self.won)];
        // Each move of the game is one of the code.
        for branch in &branches {
            let left = heaps(branch)?;
            let taken = &n - left.iter().cloned().sum::<Term>();
            let count: Term = left.iter().map(|heap| heap.above(0).indicator()).sum();
            let allowed = Formula::any(
                (0..=left.len()).map(|heaps| count.equals(heaps) & code.allows(&taken, heaps)),
            );
            // `heaps` counts each part once, so it must not have copies.
            let single = Formula::all(branch.parts.iter().map(|part| part.count.at_most(1)));
            formulas.push(&playing & &branch.guard & !(allowed & single));
        }
        // Each move of the code is one of the game.
        for count in (0..8).filter(|count| code.union() >> count & 1 == 1) {
            let wanted: Vec<Term> = (0..count)
                .map(|_| Term::variable(self.evaluator.fresh()))
                .collect();
            let positive = ascending(&[vec![1.into()], wanted.clone()].concat(), 0);
            let goals = branches
                .iter()
                .map(|branch| Ok((branch, same_heaps(&heaps(branch)?, &wanted))))
                .collect::<Result<Vec<_>>>()?;
            // A heap that is lost outright has no moves.
            let offered = !&self.lost & self.some_move(goals);
            formulas.push(
                &self.allowed
                    & positive
                    & code.allows(&(&n - wanted.into_iter().sum::<Term>()), count)
                    & !offered,
            );
        }
        Ok(formulas
            .into_iter()
            .map(|formula| Obligation {
                topic: Topic::Code,
                formula,
            })
            .collect())
    }
}
