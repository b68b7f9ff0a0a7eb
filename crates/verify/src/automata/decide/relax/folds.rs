//! What is known of the folds of one list, and the facts that tie them to its items.

use crate::automata::decide::OWN;
use crate::automata::decide::define::holds;
use crate::automata::logic::{Atom, Relation};
use crate::automata::{Fold, Formula, Function, List, Term, Variable};

/// The most folds of one list that get facts. Any further ones are opaque and no more.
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
    /// At first there is only the length, which stays at place 0.
    pub fn new(list: List) -> Self {
        Self {
            list,
            folds: vec![list.counting()],
            invariants: Vec::new(),
            orders: Vec::new(),
            vanishing: Vec::new(),
        }
    }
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

    /// What holds of the folds of any selection of the items: they are natural, and meet the invariants and orders.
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
        let mut facts = Vec::new();
        for (fold, rest) in self.folds.iter().zip(&others) {
            facts.push(
                fold.total()
                    .equals(fold.combine.of(&fold.share(index), rest)),
            );
        }
        facts.extend(self.possible(others));
        for fold in &self.folds {
            for rest in scope {
                if let Some(omitted) = fold.omitted_by(rest) {
                    // Only a maximum or a minimum has such an atom. To count an item twice does not change it.
                    let again = fold.combine.of(&fold.share(index), &rest.term());
                    facts.push(index.is_none_of(omitted).implies(again.equals(rest.term())));
                }
            }
        }
        // All this is true only of an index that the list has.
        facts
            .into_iter()
            .map(|fact| self.list.has(index).implies(fact))
            .collect()
    }

    /// A greatest or least share is that of an item which `rest` leaves out, or else it is `rest`.
    fn remainder_fact(&self, fold: &Fold, rest: &Atom) -> Option<Formula> {
        // `item_facts` says as much where just one item is left out.
        let omitted = fold.omitted_by(rest).filter(|omitted| omitted.len() > 1)?;
        let mut whole = rest.term();
        for index in omitted {
            let share = Term::choice(&self.list.has(index), fold.share(index), 0);
            whole = fold.combine.of(&whole, &share);
        }
        Some(fold.total().equals(whole))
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
