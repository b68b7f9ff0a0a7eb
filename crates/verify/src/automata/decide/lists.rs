//! Lists of any length: which values their folds can have together is found as a fixed point.

use grundy_base::Result;
use rustc_hash::FxHashMap;

use super::cases::MODEST;
use super::define::holds;
use super::relax::{Binding, Scope, mention};
use super::{OWN, Solver};
use crate::automata::logic::{Atom, Relation};
use crate::automata::{Combine, Fold, Formula, Function, List, Term, Variable};

const MOST_FOLDS: usize = 8;
const ROUNDS: usize = 16;

/// The variables that hold one number for each fold: 0 the values so far, 1 an item's shares, 2 the values after it.
fn row(row: u32, folds: &[Fold]) -> Vec<Variable> {
    (OWN + 16 + row * MOST_FOLDS as u32..)
        .take(folds.len())
        .collect()
}

/// How hard the solver looks for an item with some property.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// Nothing is known of folds.
    #[default]
    None,
    /// Each fold is known beside the length, and one fold at a time must show that there is one.
    EachFold,
    /// The folds are known together.
    Jointly,
    /// The folds may show it together.
    AllFolds,
}

/// The folds of one list that a formula uses.
#[derive(Clone)]
pub(super) struct Folds {
    pub list: List,
    folds: Vec<Fold>,
    /// Each holds, in any selection of the items, of the folds at these places.
    invariants: Vec<(Vec<usize>, Closure)>,
    /// The places of sums of which the last is at least all the others together, where the condition holds.
    orders: Vec<(Vec<usize>, Formula)>,
    /// The sums that the formula asserts to be 0, so that each of their shares is.
    vanishing: Vec<Fold>,
}

/// A relation between the values of the folds and some further terms.
#[derive(Clone)]
pub(super) struct Closure(Relation, Vec<Term>);

/// The closures that have been sought, by the operations and the condition on shares.
pub(super) type Closures = FxHashMap<(Vec<Combine>, Formula), Option<Closure>>;

impl Closure {
    fn at(&self, values: Vec<Term>) -> Formula {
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
    fn only(&self, places: &[usize]) -> Self {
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
    fn live(&self) -> Vec<usize> {
        (0..self.folds.len())
            .filter(|&at| !self.vanishing.contains(&self.folds[at]))
            .collect()
    }

    /// The item with this index exists, and its shares are in their row.
    fn gives(&self, index: &Term) -> Formula {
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

impl Solver {
    /// Puts into `scope` the folds of `formula` that depend on no bound variable, with their invariants.
    pub(super) fn find_list_invariants(
        &mut self,
        formula: &Formula,
        scope: &mut Scope,
    ) -> Result<()> {
        let mut lists: Vec<Folds> = Vec::new();
        for atom in self.opaque_atoms(formula) {
            let Some((Function::Total(fold) | Function::Others(fold), _)) = atom.applied() else {
                continue;
            };
            let at = lists
                .iter()
                .position(|folds| folds.list == fold.list)
                .unwrap_or_else(|| {
                    let (invariants, orders, vanishing) = Default::default();
                    lists.push(Folds {
                        list: fold.list,
                        folds: vec![fold.list.counting()],
                        invariants,
                        orders,
                        vanishing,
                    });
                    lists.len() - 1
                });
            let free = fold
                .total()
                .variables()
                .iter()
                .all(|variable| scope.variables.contains(variable));
            if free && !lists[at].folds.contains(fold) && lists[at].folds.len() < MOST_FOLDS {
                lists[at].folds.push(fold.clone());
            }
        }
        for folds in &mut lists {
            let vanishes = |fold: &&Fold| {
                fold.combine == Combine::Sum
                    && formula.conjuncts().contains(&fold.total().at_most(0))
            };
            folds.vanishing = folds.folds[1..].iter().filter(vanishes).cloned().collect();
            let (live, together) = (folds.live(), scope.effort >= Effort::Jointly);
            let mut groups = Vec::new();
            if !(together && self.close(folds, live.clone(), scope)?) {
                let firsts = &live[..if together { live.len() } else { 1 }];
                groups.extend(firsts.iter().flat_map(|&a| {
                    live.iter()
                        .filter(move |&&b| a < b)
                        .map(move |&b| vec![a, b])
                }));
            }
            for places in groups {
                self.close(folds, places, scope)?;
            }
            self.compare_sums(folds, scope)?;
        }
        scope.lists = lists;
        Ok(())
    }

    /// A condition on the row of shares that every item of the list meets.
    fn items(&mut self, folds: &Folds, scope: &Scope) -> Result<Formula> {
        let (variable, mut inner) = (OWN + 8, scope.clone());
        let gives = folds.gives(&Term::variable(variable));
        self.bind(&gives, &mut inner)?;
        inner.variables.push(variable);
        Ok(Formula::exists(
            [variable],
            self.bind(&gives, &mut inner)?.some(gives),
        ))
    }

    /// Adds an invariant of the folds at some places, and says whether one was reached.
    fn close(&mut self, folds: &mut Folds, places: Vec<usize>, scope: &Scope) -> Result<bool> {
        let some = folds.only(&places);
        let items = self.items(&some, scope)?;
        let Some(closure) = self.closure(&some.folds, &items)? else {
            return Ok(false);
        };
        folds.invariants.push((places, closure));
        Ok(true)
    }

    /// Finds the sums that are at least one or two others, because each of their shares is.
    fn compare_sums(&mut self, folds: &mut Folds, scope: &Scope) -> Result<()> {
        let sums: Vec<usize> = folds
            .live()
            .into_iter()
            .filter(|&at| folds.folds[at].combine == Combine::Sum)
            .collect();
        for &greater in &sums {
            let mut lesser = Vec::new();
            for &other in sums.iter().filter(|&&other| other != greater) {
                if self.order(folds, vec![other, greater], scope)? {
                    for &third in &lesser {
                        self.order(folds, vec![third, other, greater], scope)?;
                    }
                    lesser.push(other);
                }
            }
        }
        Ok(())
    }

    /// Records where no item gives less to the last of these sums than to the others together. False if nowhere.
    fn order(&mut self, folds: &mut Folds, places: Vec<usize>, scope: &Scope) -> Result<bool> {
        let some = folds.only(&places);
        let (items, shares) = (self.items(&some, scope)?, row(1, &some.folds));
        let mut terms: Vec<Term> = shares.iter().map(|&share| Term::variable(share)).collect();
        let last = terms.remove(terms.len() - 1);
        let breaks = Formula::exists(shares, items & terms.into_iter().sum::<Term>().above(last));
        // An empty list has no item to break it, and needs no telling.
        let search = |solver: &mut Self| {
            let (relation, context) = solver.relation(&breaks, &[])?;
            let condition = !holds(&relation, context);
            Ok(
                (!solver.is_empty(&(&condition & some.list.length().above(1)))?)
                    .then_some(condition),
            )
        };
        let Some(condition) = self.capped(super::cases::SMALL, search)?.flatten() else {
            return Ok(false);
        };
        folds.orders.push((places, condition));
        Ok(true)
    }

    /// A condition under which `good` holds at some index: the totals cannot come from bad items alone.
    pub(super) fn some_item(
        &mut self,
        variable: Variable,
        binding: &Binding,
        good: &Formula,
        scope: &Scope,
    ) -> Result<Formula> {
        let (index, mut reasons) = (Term::variable(variable), Vec::new());
        for all in &scope.lists {
            let mut groups: Vec<Vec<usize>> = all.live().into_iter().map(|at| vec![at]).collect();
            groups
                .extend((scope.effort == Effort::AllFolds && groups.len() > 1).then(|| all.live()));
            for folds in groups.iter().map(|places| all.only(places)) {
                let used = self
                    .opaque_atoms(&(folds.gives(&index) & mention(vec![folds.list.item(&index)])));
                if !used.iter().all(|atom| scope.atoms.contains(atom)) {
                    continue;
                }
                let mut cases = Vec::new();
                let mut project = |solver: &mut Self, case: &Formula| {
                    let (relation, arguments) = solver.relation(
                        &Formula::exists([variable], binding.hide(case.clone())),
                        &[],
                    )?;
                    cases.push(holds(&relation, arguments));
                    Ok(true)
                };
                let bad = binding.facts() & folds.gives(&index) & !good;
                if self
                    .capped(MODEST, |solver| solver.each_case(&bad, &mut project))?
                    .is_some()
                {
                    let closure = self.closure(&folds.folds, &Formula::any(cases))?;
                    reasons.extend(closure.map(|closure| !closure.at(folds.totals())));
                }
            }
        }
        Ok(Formula::any(reasons))
    }

    /// A relation that holds of the folds of every list whose items' shares satisfy `items`, if one is reached.
    fn closure(&mut self, folds: &[Fold], items: &Formula) -> Result<Option<Closure>> {
        let key = (
            folds.iter().map(|fold| fold.combine).collect(),
            items.clone(),
        );
        if !self.closures.contains_key(&key) {
            let closure = self
                .capped(MODEST, |solver| solver.fixed_point(folds, items))?
                .flatten();
            self.closures.insert(key.clone(), closure);
        }
        Ok(self.closures[&key].clone())
    }

    fn fixed_point(&mut self, folds: &[Fold], items: &Formula) -> Result<Option<Closure>> {
        let [before, shares, after] = [0, 1, 2].map(|number| row(number, folds));
        let terms = |variables: &[Variable]| {
            variables
                .iter()
                .map(|&v| Term::variable(v))
                .collect::<Vec<_>>()
        };
        let (items, context) = self.relation(items, &shares)?;
        let step = |(at, fold): (usize, &Fold)| {
            let [old, share, new] = [before[at], shares[at], after[at]].map(Term::variable);
            let exact = fold.combine.of(&old, &share);
            // A sum that has grown past 2 may grow by any even amount more, or it would never settle.
            let widened = share.above(0)
                & exact.above(2)
                & new.above(&exact)
                & (&new - &exact).is_multiple_of(2);
            new.equals(exact) | (widened & (fold.combine == Combine::Sum))
        };
        let step = holds(&items, context) & Formula::all(folds.iter().enumerate().map(step));
        let mut reached = Formula::all(terms(&after).iter().map(|value| value.equals(0)));
        for _ in 0..ROUNDS {
            let (relation, context) = self.relation(&reached, &after)?;
            let closure = Closure(relation, context);
            let image = Formula::exists(
                [&before[..], &shares[..]].concat(),
                closure.at(terms(&before)) & &step,
            );
            let (image, context) = self.relation(&image, &after)?;
            let (old, new) = (closure.at(terms(&after)), holds(&image, context));
            if self.is_empty(&(&new & !&old))? {
                return Ok(Some(closure));
            }
            reached = old | new;
        }
        Ok(None)
    }
}
