//! Lists of any length: which values their folds can have together is found as a fixed point.

use grundy_base::Result;
use rustc_hash::FxHashMap;

use super::cases::MODEST;
use super::define::holds;
pub(super) use super::relax::Effort;
use super::relax::{Binding, Closure, Folds, MOST_FOLDS, Scope, mention, row};
use super::{OWN, Solver};
use crate::automata::{Combine, Fold, Formula, Function, Term, Variable};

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
