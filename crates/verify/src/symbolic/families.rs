//! The items of a list as [`Family`]s: all that a loop, a fold or a test of membership needs, without their order.

use std::rc::Rc;

use grundy_base::Result;

use super::numbers::ascending;
use super::value::IndexSet;
use super::{Evaluator, Family, Sequence, Stored, Symbol, beyond, integers};
use crate::automata::{Term, Variable};

fn one_by_one(items: Vec<Symbol>) -> Vec<Family> {
    items
        .into_iter()
        .map(|item| Family::single(true, item))
        .collect()
}

impl Evaluator {
    /// A number that is at least `low` if the caller's guard says so.
    fn number_from(&mut self, low: &Term) -> (Variable, Term) {
        let variable = self.fresh();
        if low.is_natural() {
            (variable, Term::variable(variable))
        } else {
            // Variables are natural, so one that may have to be negative is counted from the bound.
            (variable, low + Term::variable(variable))
        }
    }

    /// The items of a list, with variables of their own. Up to `unroll` fixed items are given one by one.
    pub fn families(&mut self, sequence: &Sequence, unroll: usize) -> Result<Vec<Family>> {
        let families = match sequence.items(unroll) {
            Some(items) => one_by_one(items),
            None => self.general_families(sequence, unroll)?,
        };
        self.spend(families.len())?;
        Ok(families)
    }

    fn general_families(&mut self, sequence: &Sequence, unroll: usize) -> Result<Vec<Family>> {
        let is_natural_constant = |item: &Symbol| matches!(item, Symbol::Int(term) if term.as_constant().is_some() && term.is_natural());
        Ok(match sequence {
            Sequence::Items(items) if !items.iter().all(is_natural_constant) => {
                one_by_one(items.clone())
            }
            Sequence::Range(low, high) => {
                let (variable, number) = self.number_from(low);
                let guard = number.at_least(low) & number.at_most(high);
                vec![Family::new(vec![variable], guard, number.into())]
            }
            // Any natural that the list contains. That loses repeats, and so `fold` refuses such a family.
            Sequence::Items(_)
            | Sequence::Members(..)
            | Sequence::Divisors(_)
            | Sequence::Factors(_)
            | Sequence::Powers(..)
            | Sequence::Digits(..) => {
                let (variable, number) = self.number_from(&0.into());
                let guard = self.contains(sequence, &number.clone().into())?;
                vec![Family::new(vec![variable], guard, number.into())]
            }
            Sequence::Partitions(_, count) | Sequence::Combinations(_, _, count) => {
                vec![self.tuples(sequence, *count)]
            }
            Sequence::Product(lists) => self.products(lists, unroll)?,
            Sequence::Picks(list) => {
                let (variable, index) = self.number_from(&0.into());
                let guard = index.below(self.length(list)?);
                let pick = self.within(&[variable], &guard, |this| {
                    Ok(vec![
                        this.item(list, &index)?,
                        this.removed(list, &index)?.into(),
                    ])
                })?;
                vec![Family::new(vec![variable], guard, Symbol::Tuple(pick))]
            }
            Sequence::Chars(inner) => {
                let mut families = self.families(inner, unroll)?;
                for family in &mut families {
                    family.item = Symbol::Text(Rc::new(Sequence::Items(vec![family.item.clone()])));
                }
                families
            }
            Sequence::Sorted(inner) => self.families(inner, unroll)?,
            Sequence::Repeated(inner, times) => {
                let mut families = self.families(inner, unroll)?;
                for family in &mut families {
                    family.count = &family.count * times;
                }
                families
            }
            Sequence::Either(test, yes, no) => {
                let mut families = Vec::new();
                for (case, list) in [(test.clone(), yes), (!test, no)] {
                    for mut family in self.families(list, unroll)? {
                        family.guard = &case & family.guard;
                        families.push(family);
                    }
                }
                families
            }
            Sequence::Stored(stored) => self.stored_families(stored, &[]),
            Sequence::Joined(parts) => self.joined_families(parts, unroll)?,
            Sequence::Slice(inner, from, to)
                if let Some(families) =
                    self.cut_families(inner, &[(0.into(), from.clone())], Some(to))? =>
            {
                families
            }
            Sequence::Unordered(families) => families
                .iter()
                .map(|family| self.renamed(family))
                .collect::<Result<_>>()?,
            Sequence::Slice(..) | Sequence::Unknown { .. } => {
                let (variable, index) = self.number_from(&0.into());
                let guard = index.below(self.length(sequence)?);
                let item = self.within(&[variable], &guard, |this| this.item(sequence, &index))?;
                vec![Family::new(vec![variable], guard, item)]
            }
            Sequence::Mapped(family) => vec![self.renamed(family)?],
            Sequence::Places(..) | Sequence::Choices(_) | Sequence::Subsets(_) => {
                return Err(beyond());
            }
        })
    }

    /// The family with new variables, since two loops over one list choose independently.
    fn renamed(&mut self, family: &Family) -> Result<Family> {
        if family.variables.is_empty() {
            return Ok(family.clone());
        }
        let variables: Vec<Variable> = family.variables.iter().map(|_| self.fresh()).collect();
        let names: Vec<_> = family
            .variables
            .iter()
            .zip(&variables)
            .map(|(&old, &new)| (old, Term::variable(new)))
            .collect();
        Ok(Family {
            variables,
            guard: family.guard.substitute(&names),
            count: family.count.substitute(&names),
            item: family.item.substitute(&names)?,
            index_set: family.index_set.clone(),
        })
    }

    /// The partitions or combinations of a fixed size.
    fn tuples(&mut self, sequence: &Sequence, count: usize) -> Family {
        let low = match sequence {
            Sequence::Combinations(low, ..) => low.clone(),
            _ => 1.into(),
        };
        // The numbers ascend, so the bounds are needed only on the first and the last.
        let (variables, numbers): (Vec<_>, Vec<_>) =
            (0..count).map(|_| self.number_from(&low)).unzip();
        let mut guard = match sequence {
            Sequence::Partitions(n, _) => {
                ascending(&numbers, 0) & n.equals(numbers.iter().cloned().sum::<Term>())
            }
            Sequence::Combinations(_, high, _) => match numbers.last() {
                Some(last) => ascending(&numbers, 1) & last.at_most(high),
                None => true.into(),
            },
            _ => false.into(),
        };
        if let Some(first) = numbers.first() {
            guard = guard & first.at_least(low);
        }
        Family::new(variables, guard, Sequence::of(numbers).into())
    }

    /// The choices of one item from each of the lists.
    fn products(&mut self, lists: &[Rc<Sequence>], unroll: usize) -> Result<Vec<Family>> {
        let mut chosen = vec![(Family::single(true, Symbol::Tuple(Vec::new())), Vec::new())];
        for list in lists {
            let families = self.families(list, unroll / chosen.len().max(1))?;
            self.spend(families.len() * chosen.len() * 16)?;
            for (before, items) in std::mem::take(&mut chosen) {
                for family in &families {
                    let mut items: Vec<Symbol> = Vec::clone(&items);
                    items.push(family.item.clone());
                    chosen.push((before.then(family), items));
                }
            }
        }
        Ok(chosen
            .into_iter()
            .map(|(family, items)| Family {
                item: Sequence::Items(items).into(),
                ..family
            })
            .collect())
    }

    /// The items of a list of the state, but for those at the indices `gone`, which count from before any removal.
    fn stored_families(&mut self, stored: &Stored, gone: &[Term]) -> Vec<Family> {
        let (variable, index) = self.number_from(&0.into());
        let mut omitted: Vec<Term> = [gone, &stored.gaps()].concat();
        let mut families = Vec::new();
        for (at, _) in &stored.edits {
            // An edited item counts once, with its last value, and not at all if it is gone.
            families.push(Family::single(
                at.is_none_of(&omitted),
                stored.edited(at).into(),
            ));
            omitted.push(at.clone());
        }
        let index_set = Some(IndexSet {
            list: stored.list,
            omitted,
        });
        families.push(Family {
            index_set,
            ..Family::new(vec![variable], true.into(), stored.list.item(&index).into())
        });
        families
    }

    /// The items of a list of the state outside some short stretches of indices, and before `end`.
    fn cut_families(
        &mut self,
        list: &Sequence,
        cuts: &[(Term, Term)],
        end: Option<&Term>,
    ) -> Result<Option<Vec<Family>>> {
        let Sequence::Stored(stored) = list else {
            return Ok(None);
        };
        if !stored.removed.is_empty() {
            return Ok(None);
        }
        let tail = end.map(|end| (end.clone(), stored.list.length()));
        let mut gone = Vec::new();
        for (from, to) in cuts.iter().chain(&tail) {
            let Some(indices) = Sequence::Range(from.clone(), to - 1).items(8) else {
                return Ok(None);
            };
            gone.extend(integers(&indices)?);
        }
        Ok(Some(self.stored_families(stored, &gone)))
    }

    fn joined_families(&mut self, parts: &[Rc<Sequence>], unroll: usize) -> Result<Vec<Family>> {
        let mut families = Vec::new();
        let mut rest = parts;
        // `h[:i] + ... + h[i + 1:]` is `h` without one item, and with the others.
        if let [first, middle @ .., last] = parts
            && let (Sequence::Slice(list, start, cut), Sequence::Slice(same, resume, end)) =
                (&**first, &**last)
            && Rc::ptr_eq(list, same)
            && (*start == 0.into() && *end == self.length(list)? && (resume - cut).is_natural())
            && let Some(outer) = self.cut_families(list, &[(cut.clone(), resume.clone())], None)?
        {
            families = outer;
            rest = middle;
        }
        for part in rest {
            families.extend(self.families(part, unroll)?);
        }
        Ok(families)
    }
}
