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
        let later = || {
            place
                .checked_rem(self.repeating.len())
                .map_or(0, |at| self.repeating[at])
        };
        self.digits.get(place).copied().unwrap_or_else(later)
    }

    pub(crate) fn last_place(&self) -> usize {
        self.digits.len().saturating_sub(1)
    }

    /// The most heaps that a move leaves.
    pub fn most_heaps(&self) -> usize {
        self.digits
            .iter()
            .chain(&self.repeating)
            .fold(1, |all, digit| all | digit)
            .ilog2() as usize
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
    let Some((first, rest)) = some.split_first().filter(|_| some.len() >= wanted.len()) else {
        return wanted.is_empty().into();
    };
    let matched = (0..wanted.len()).map(|at| {
        first.equals(&wanted[at]) & same_heaps(rest, &[&wanted[..at], &wanted[at + 1..]].concat())
    });
    Formula::any(matched) | (first.equals(0) & same_heaps(rest, wanted))
}

impl Game {
    /// Every heap is a position, whose options are those of the code once empty heaps are dropped.
    pub fn amounts_to(&mut self, code: &HeapCode) -> Result<Vec<Obligation>> {
        let plain = !self.evaluator.rules.is_misere()
            && !self.has_runs()
            && self.branches.iter().all(|branch| branch.parts.len() <= 7);
        let (Some([Symbol::Int(n)]), None) = (plain.then_some(&self.fields[..]), &self.within)
        else {
            return Err(Error::unreached(msg!(
                "a period needs a game of one heap under normal play"
            )));
        };
        let (n, playing, branches) = (n.clone(), self.playing(), self.branches.clone());
        let mut formulas = vec![&self.allowed & (!&self.position | &self.won)];
        for branch in &branches {
            let left = heaps(branch)?;
            let (taken, count) = (
                &n - left.iter().cloned().sum::<Term>(),
                left.iter()
                    .map(|heap| heap.above(0).indicator())
                    .sum::<Term>(),
            );
            let allowed = Formula::any(
                (0..=left.len()).map(|heaps| count.equals(heaps) & code.allows(&taken, heaps)),
            );
            let single = Formula::all(branch.parts.iter().map(|part| part.count.at_most(1)));
            formulas.push(&playing & &branch.guard & !(allowed & single));
        }
        for count in (0..8).filter(|count| {
            code.digits
                .iter()
                .chain(&code.repeating)
                .any(|digit| digit >> count & 1 == 1)
        }) {
            let wanted: Vec<Term> = (0..count)
                .map(|_| Term::variable(self.evaluator.fresh()))
                .collect();
            let positive = ascending(&[vec![1.into()], wanted.clone()].concat(), 0);
            let goals = branches
                .iter()
                .map(|branch| Ok((branch, same_heaps(&heaps(branch)?, &wanted))))
                .collect::<Result<Vec<_>>>()?;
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
