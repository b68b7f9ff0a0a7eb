//! Lists of any length: which values their folds can have together is found as a fixed point.

use grundy_base::Result;
use rustc_hash::FxHashMap;

use super::cases::{MODEST, SMALL};
use super::define::holds;
use super::relax::{Binding, Closure, Effort, Folds, MOST_FOLDS, Scope, mention, row};
use super::{OWN, Solver};
use crate::automata::{Combine, Fold, Formula, Function, Term, Variable};

/// A fixed point that is not reached in so many rounds is given up.
const ROUNDS: usize = 16;

/// The closures that have been sought, by the operations and the condition on shares.
pub(super) type Closures = FxHashMap<(Vec<Combine>, Formula), Option<Closure>>;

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
            let at = match lists.iter().position(|folds| folds.list == fold.list) {
                Some(at) => at,
                None => {
                    lists.push(Folds::new(fold.list));
                    lists.len() - 1
                }
            };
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
            // Shares are natural, so in every solution each share of such a sum is 0.
            let vanishes = |fold: &&Fold| {
                fold.combine == Combine::Sum
                    && formula.conjuncts().contains(&fold.total().at_most(0))
            };
            folds.vanishing = folds.folds[1..].iter().filter(vanishes).cloned().collect();
            let live = folds.live();
            let together = scope.effort >= Effort::Jointly;
            // Without an invariant of all the folds, pairs are tried: all of them, or those with the length.
            if !(together && self.close(folds, live.clone(), scope)?) {
                let firsts = if together { &live[..] } else { &live[..1] };
                for &a in firsts {
                    for &b in live.iter().filter(|&&b| a < b) {
                        self.close(folds, vec![a, b], scope)?;
                    }
                }
            }
            self.compare_sums(folds, scope)?;
        }
        scope.lists = lists;
        Ok(())
    }

    /// A condition on the row of shares that every item of the list meets.
    fn items(&mut self, folds: &Folds, scope: &Scope) -> Result<Formula> {
        let variable = OWN + 8;
        let mut inner = scope.clone();
        let gives = folds.gives(&Term::variable(variable));
        // The atoms that do not depend on the index stay free: they are the same for every item.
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
        let items = self.items(&some, scope)?;
        let shares = row(1, &some.folds);
        let mut terms: Vec<Term> = shares.iter().map(|&share| Term::variable(share)).collect();
        let last = terms.remove(terms.len() - 1);
        let breaks = Formula::exists(shares, items & terms.into_iter().sum::<Term>().above(last));
        // An empty list has no item to break it, and needs no telling.
        let search = |solver: &mut Self| {
            let (relation, context) = solver.relation(&breaks, &[])?;
            let condition = !holds(&relation, context);
            if solver.is_empty(&(&condition & some.list.length().above(1)))? {
                return Ok(None);
            }
            Ok(Some(condition))
        };
        let Some(condition) = self.capped(SMALL, search)?.flatten() else {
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
        let index = Term::variable(variable);
        let mut reasons = Vec::new();
        for all in &scope.lists {
            let mut groups: Vec<Vec<usize>> = all.live().into_iter().map(|at| vec![at]).collect();
            if scope.effort == Effort::AllFolds && groups.len() > 1 {
                groups.push(all.live());
            }
            for folds in groups.iter().map(|places| all.only(places)) {
                let used = self
                    .opaque_atoms(&(folds.gives(&index) & mention(vec![folds.list.item(&index)])));
                // An atom that is not bound here would be taken to be the same for every item.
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
                // The shares that an item may have if it is not good. Too many of them only weaken the condition.
                let bad = binding.facts() & folds.gives(&index) & !good;
                let covered = self.capped(MODEST, |solver| solver.each_case(&bad, &mut project))?;
                if covered.is_some()
                    && let Some(closure) = self.closure(&folds.folds, &Formula::any(cases))?
                {
                    reasons.push(!closure.at(folds.totals()));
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

    /// Starts from the empty list and adds one item at a time. What no item leads out of holds of every list, by induction.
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
