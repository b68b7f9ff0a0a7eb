//! Lists of any length: which values their folds can have together is found as a fixed point.

use grundy_base::Result;

use super::define::holds;
use super::relax::{Binding, Scope, mention};
use super::{OWN, Solver};
use crate::logic::{Atom, Relation};
use crate::{Combine, Fold, Formula, Function, List, Term, Variable};

const MOST_FOLDS: usize = 8;
const ROUNDS: usize = 16;

/// The variables that hold one number for each fold: 0 the values so far, 1 an item's shares, 2 the values after it.
fn row(row: u32, folds: &[Fold]) -> Vec<Variable> {
    (OWN + 16 + row * MOST_FOLDS as u32..).take(folds.len()).collect()
}

/// How hard the solver looks for an item with some property.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Effort {
    /// Nothing is known of folds.
    #[default]
    None,
    /// One fold at a time must show that there is one.
    EachFold,
    /// The folds may show it together.
    AllFolds,
}

/// The folds of one list that a formula uses.
#[derive(Clone)]
pub(super) struct Folds {
    pub list: List,
    folds: Vec<Fold>,
    /// Holds of the folds of any selection of the items.
    invariant: Option<Closure>,
}

/// A relation between the values of the folds and some further terms.
#[derive(Clone)]
struct Closure(Relation, Vec<Term>);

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
    pub fn beside(&self, index: &Term) -> Vec<Term> {
        [self.shares(index), self.others(index)].concat()
    }

    pub fn possible(&self, values: Vec<Term>) -> Option<Formula> {
        let natural = Formula::all(values.iter().map(|value| value.at_least(0)));
        Some(natural & self.invariant.as_ref()?.at(values))
    }

    /// The whole list is an item and a selection of the others.
    pub fn item_facts(&self, atom: &Atom) -> Vec<Formula> {
        let index = match atom.applied() {
            Some((Function::Item(list), [index])) if *list == self.list => index,
            _ => return Vec::new(),
        };
        let others = self.others(index);
        let parts = self.folds.iter().zip(self.shares(index).into_iter().zip(&others));
        let mut facts: Vec<_> =
            parts.map(|(fold, (own, rest))| fold.total().equals(fold.combine.of(&own, rest))).collect();
        facts.extend(self.possible(others));
        facts.into_iter().map(|fact| self.list.has(index).implies(fact)).collect()
    }

    /// The item with this index exists, and its shares are in their row.
    fn gives(&self, index: &Term) -> Formula {
        let shares = self.shares(index).into_iter().zip(row(1, &self.folds));
        self.list.has(index) & Formula::all(shares.map(|(share, variable)| share.equals(Term::variable(variable))))
    }
}

impl Solver {
    /// Puts into `scope` the folds of `formula` that depend on no bound variable, with their invariants.
    pub(super) fn study_lists(&mut self, formula: &Formula, scope: &mut Scope) -> Result<()> {
        let mut lists: Vec<Folds> = Vec::new();
        for atom in self.opaque_atoms(formula) {
            let Some((Function::Total(fold) | Function::Others(fold), _)) = atom.applied() else { continue };
            let at = lists.iter().position(|folds| folds.list == fold.list).unwrap_or_else(|| {
                lists.push(Folds { list: fold.list, folds: vec![fold.list.counting()], invariant: None });
                lists.len() - 1
            });
            let free = fold.total().variables().iter().all(|variable| scope.variables.contains(variable));
            if free && !lists[at].folds.contains(fold) && lists[at].folds.len() < MOST_FOLDS {
                lists[at].folds.push(fold.clone());
            }
        }
        for folds in &mut lists {
            let (variable, mut inner) = (OWN + 8, scope.clone());
            let gives = folds.gives(&Term::variable(variable));
            self.bind(&gives, &mut inner)?;
            inner.variables.push(variable);
            let items = Formula::exists([variable], self.bind(&gives, &mut inner)?.some(gives));
            folds.invariant = self.closure(&folds.folds, &items)?;
        }
        scope.lists = lists;
        Ok(())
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
        let together = scope.effort == Effort::AllFolds;
        for folds in scope.lists.iter().flat_map(|all| {
            let chunks = all.folds.chunks(if together { MOST_FOLDS } else { 1 });
            chunks.map(|folds| Folds { list: all.list, folds: folds.to_vec(), invariant: None })
        }) {
            let used = self.opaque_atoms(&mention([folds.shares(&index), vec![folds.list.item(&index)]].concat()));
            if used.iter().all(|atom| scope.atoms.contains(atom)) {
                let bad = Formula::exists([variable], binding.some(folds.gives(&index) & !good));
                reasons.extend(self.closure(&folds.folds, &bad)?.map(|closure| !closure.at(folds.totals())));
            }
        }
        Ok(Formula::any(reasons))
    }

    /// A relation that holds of the folds of every list whose items' shares satisfy `items`, if one is reached.
    fn closure(&mut self, folds: &[Fold], items: &Formula) -> Result<Option<Closure>> {
        let [before, shares, after] = [0, 1, 2].map(|number| row(number, folds));
        let terms = |variables: &[Variable]| variables.iter().map(|&v| Term::variable(v)).collect::<Vec<_>>();
        let (items, context) = self.relation(items, &shares)?;
        let step = |(at, fold): (usize, &Fold)| {
            let [old, share, new] = [before[at], shares[at], after[at]].map(Term::variable);
            let exact = fold.combine.of(&old, &share);
            // A sum that has grown past 2 may grow by any even amount more, or it would never settle.
            let widened = share.above(0) & exact.above(2) & new.above(&exact) & (&new - &exact).is_multiple_of(2);
            new.equals(exact) | (widened & (fold.combine == Combine::Sum))
        };
        let step = holds(&items, context) & Formula::all(folds.iter().enumerate().map(step));
        let mut reached = Formula::all(terms(&after).iter().map(|value| value.equals(0)));
        for _ in 0..ROUNDS {
            let (relation, context) = self.relation(&reached, &after)?;
            let closure = Closure(relation, context);
            let image = Formula::exists([&before[..], &shares[..]].concat(), closure.at(terms(&before)) & &step);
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
