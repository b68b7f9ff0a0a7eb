//! What is known of the folds of one list, and the facts that tie them to its items.

use crate::automata::decide::OWN;
use crate::automata::decide::define::holds;
use crate::automata::logic::{Atom, Relation};
use crate::automata::{Fold, Formula, Function, List, Term, Variable};

pub const MOST_FOLDS: usize = 8;

/// The variables that hold one number for each fold: 0 the values so far, 1 an item's shares, 2 the values after it.
pub fn row(row: u32, folds: &[Fold]) -> Vec<Variable> {
    (OWN + 16 + row * MOST_FOLDS as u32..)
        .take(folds.len())
        .collect()
}

/// The folds of one list that a formula uses.
#[derive(Clone)]
pub struct Folds {
    pub list: List,
    pub folds: Vec<Fold>,
    /// Each holds, in any selection of the items, of the folds at these places.
    pub invariants: Vec<(Vec<usize>, Closure)>,
    /// The places of sums of which the last is at least all the others together, where the condition holds.
    pub orders: Vec<(Vec<usize>, Formula)>,
    /// The sums that the formula asserts to be 0, so that each of their shares is.
    pub vanishing: Vec<Fold>,
}

/// A relation between the values of the folds and some further terms.
#[derive(Clone)]
pub struct Closure(pub Relation, pub Vec<Term>);

impl Closure {
    pub fn at(&self, values: Vec<Term>) -> Formula {
        holds(&self.0, [&values[..], &self.1[values.len()..]].concat())
    }
}

impl Folds {
    pub fn totals(&self) -> Vec<Term> {
        self.folds.iter().map(Fold::total).collect()
    }

    fn shares(&self, index: &Term) -> Vec<Term> {
        self.folds.iter().map(|fold| fold.share(index)).collect()
    }

    fn others(&self, index: &Term) -> Vec<Term> {
        self.folds.iter().map(|fold| fold.others(index)).collect()
    }

    /// The terms that facts about one item use.
    pub fn terms_of_item(&self, index: &Term) -> Vec<Term> {
        [self.shares(index), self.others(index)].concat()
    }

    /// What holds of the folds of any selection of the items.
    pub fn possible(&self, values: Vec<Term>) -> Vec<Formula> {
        let at = |places: &[usize]| {
            places
                .iter()
                .map(|&at| values[at].clone())
                .collect::<Vec<_>>()
        };
        let ordered = |(places, condition): &(Vec<usize>, Formula)| {
            let (lesser, last) = places.split_at(places.len() - 1);
            condition.implies(
                at(lesser)
                    .into_iter()
                    .sum::<Term>()
                    .at_most(&values[last[0]]),
            )
        };
        let closed = self
            .invariants
            .iter()
            .map(|(places, closure)| closure.at(at(places)));
        values
            .iter()
            .map(|value| value.at_least(0))
            .chain(closed)
            .chain(self.orders.iter().map(ordered))
            .collect()
    }

    /// The whole list is an item and a selection of the others.
    pub fn item_facts(&self, atom: &Atom, scope: &[Atom]) -> Vec<Formula> {
        let index = match atom.applied() {
            Some((Function::Item(list), [index])) if *list == self.list => index,
            _ => {
                return self
                    .folds
                    .iter()
                    .filter_map(|fold| self.remainder_fact(fold, atom))
                    .collect();
            }
        };
        let others = self.others(index);
        let parts = self
            .folds
            .iter()
            .zip(self.shares(index).into_iter().zip(&others));
        let mut facts: Vec<_> = parts
            .map(|(fold, (own, rest))| fold.total().equals(fold.combine.of(&own, rest)))
            .collect();
        facts.extend(self.possible(others));
        for (fold, rest) in self
            .folds
            .iter()
            .flat_map(|fold| scope.iter().map(move |rest| (fold, rest)))
        {
            if let Some(omitted) = fold.omitted_by(rest) {
                let counted = Formula::all(omitted.iter().map(|other| !other.equals(index)));
                facts.push(
                    counted.implies(
                        fold.combine
                            .of(&fold.share(index), &rest.term())
                            .equals(rest.term()),
                    ),
                );
            }
        }
        facts
            .into_iter()
            .map(|fact| self.list.has(index).implies(fact))
            .collect()
    }

    /// A greatest or least share is that of an item which `rest` leaves out, or else it is `rest`.
    fn remainder_fact(&self, fold: &Fold, rest: &Atom) -> Option<Formula> {
        let omitted = fold.omitted_by(rest).filter(|omitted| omitted.len() > 1)?;
        let shares = omitted
            .iter()
            .map(|index| Term::choice(&self.list.has(index), fold.share(index), 0));
        Some(
            fold.total()
                .equals(shares.fold(rest.term(), |all, share| fold.combine.of(&all, &share))),
        )
    }

    /// Just the folds at some places.
    pub fn only(&self, places: &[usize]) -> Self {
        let folds = places.iter().map(|&at| self.folds[at].clone()).collect();
        Self {
            list: self.list,
            folds,
            invariants: Vec::new(),
            orders: Vec::new(),
            vanishing: self.vanishing.clone(),
        }
    }

    /// The places of the folds that are not asserted to be 0.
    pub fn live(&self) -> Vec<usize> {
        (0..self.folds.len())
            .filter(|&at| !self.vanishing.contains(&self.folds[at]))
            .collect()
    }

    /// The item with this index exists, and its shares are in their row.
    pub fn gives(&self, index: &Term) -> Formula {
        let shares = self.shares(index).into_iter().zip(row(1, &self.folds));
        let none = Formula::all(
            self.vanishing
                .iter()
                .map(|fold| fold.share(index).at_most(0)),
        );
        let given = shares.map(|(share, variable)| share.equals(Term::variable(variable)));
        self.list.has(index) & none & Formula::all(given)
    }
}
