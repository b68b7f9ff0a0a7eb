//! The items of a list as [`Family`]s: all that a loop, a fold or a test of membership needs, without their order.

use std::rc::Rc;

use grundy_base::Result;

use super::numbers::ascending;
use super::value::IndexSet;
use super::{Evaluator, Family, Sequence, Stored, Symbol, beyond};
use crate::automata::{Formula, Term, Variable};

fn single(item: Symbol) -> Family {
    Family::new(Vec::new(), true.into(), item)
}

impl Evaluator {
    /// A number that is at least `low` if the caller's guard says so.
    fn number_from(&mut self, low: &Term) -> (Variable, Term) {
        let variable = self.fresh();
        (
            variable,
            if low.is_natural() {
                Term::variable(variable)
            } else {
                low + Term::variable(variable)
            },
        )
    }

    /// The items of a list, with variables of their own. Up to `unroll` fixed items are given one by one.
    pub fn families(&mut self, sequence: &Sequence, unroll: usize) -> Result<Vec<Family>> {
        let families = match sequence.items(unroll) {
            Some(items) => items.into_iter().map(single).collect(),
            None => self.general_families(sequence, unroll)?,
        };
        self.spend(families.len())?;
        Ok(families)
    }

    fn general_families(&mut self, sequence: &Sequence, unroll: usize) -> Result<Vec<Family>> {
        let changed = |families: Vec<Family>, change: &dyn Fn(Family) -> Family| {
            families.into_iter().map(change).collect::<Vec<_>>()
        };
        Ok(match sequence {
            Sequence::Items(items)
                if !items.iter().all(|item| {
                    item.int()
                        .is_ok_and(|term| term.as_constant().is_some() && term.is_natural())
                }) =>
            {
                items.iter().cloned().map(single).collect()
            }
            Sequence::Range(low, high) => {
                let (variable, number) = self.number_from(low);
                vec![Family::new(
                    vec![variable],
                    number.at_least(low) & number.at_most(high),
                    number.into(),
                )]
            }
            Sequence::Items(_)
            | Sequence::Members(..)
            | Sequence::Divisors(_)
            | Sequence::Factors(_)
            | Sequence::Powers(..)
            | Sequence::Digits(..) => {
                let (variable, number) = self.number_from(&0.into());
                vec![Family::new(
                    vec![variable],
                    self.contains(sequence, &number.clone().into())?,
                    number.into(),
                )]
            }
            Sequence::Partitions(_, count) | Sequence::Combinations(_, _, count) => {
                vec![self.tuples(sequence, *count)]
            }
            Sequence::Product(lists) => self.products(lists, unroll)?,
            Sequence::Picks(list) => {
                let (variable, index) = self.number_from(&0.into());
                let guard = index.below(self.length(list)?);
                let pick = |this: &mut Self| {
                    Ok(vec![
                        this.item(list, &index)?,
                        this.removed(list, &index)?.into(),
                    ])
                };
                vec![Family::new(
                    vec![variable],
                    guard.clone(),
                    Symbol::Tuple(self.within(&[variable], &guard, pick)?),
                )]
            }
            Sequence::Chars(inner) => changed(self.families(inner, unroll)?, &|family| Family {
                item: Symbol::Text(Rc::new(Sequence::Items(vec![family.item]))),
                ..family
            }),
            Sequence::Sorted(inner) => self.families(inner, unroll)?,
            Sequence::Repeated(inner, times) => {
                changed(self.families(inner, unroll)?, &|family| Family {
                    count: &family.count * times,
                    ..family
                })
            }
            Sequence::Either(test, yes, no) => {
                let yes = changed(self.families(yes, unroll)?, &|family| Family {
                    guard: test & &family.guard,
                    ..family
                });
                [
                    yes,
                    changed(self.families(no, unroll)?, &|family| Family {
                        guard: !test & &family.guard,
                        ..family
                    }),
                ]
                .concat()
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
        let (guard, count, item) = (
            family.guard.substitute(&names),
            family.count.substitute(&names),
            family.item.substitute(&names)?,
        );
        Ok(Family {
            variables,
            guard,
            count,
            item,
            index_set: family.index_set.clone(),
        })
    }

    /// The partitions or combinations of a fixed size.
    fn tuples(&mut self, sequence: &Sequence, count: usize) -> Family {
        let low = if let Sequence::Combinations(low, ..) = sequence {
            low.clone()
        } else {
            1.into()
        };
        let (variables, numbers): (Vec<_>, Vec<_>) =
            (0..count).map(|_| self.number_from(&low)).unzip();
        let guard = match sequence {
            Sequence::Partitions(n, _) => {
                ascending(&numbers, 0) & n.equals(numbers.iter().cloned().sum::<Term>())
            }
            Sequence::Combinations(_, high, _) => {
                ascending(&numbers, 1)
                    & numbers
                        .last()
                        .map_or(true.into(), |last| last.at_most(high))
            }
            _ => false.into(),
        };
        Family::new(
            variables,
            guard
                & numbers
                    .first()
                    .map_or(true.into(), |first| first.at_least(low)),
            Sequence::of(numbers).into(),
        )
    }

    fn products(&mut self, lists: &[Rc<Sequence>], unroll: usize) -> Result<Vec<Family>> {
        let mut chosen = vec![(single(Symbol::Tuple(Vec::new())), Vec::new())];
        for list in lists {
            let families = self.families(list, unroll / chosen.len().max(1))?;
            self.spend(families.len() * chosen.len() * 16)?;
            let extended = |(before, items): &(Family, Vec<Symbol>), family: &Family| {
                (
                    before.then(family),
                    [&items[..], std::slice::from_ref(&family.item)].concat(),
                )
            };
            chosen = chosen
                .iter()
                .flat_map(|before| families.iter().map(|family| extended(before, family)))
                .collect();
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
            let first = Formula::all(omitted.iter().map(|earlier| !earlier.equals(at)));
            families.push(Family::new(Vec::new(), first, stored.edited(at).into()));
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
            gone.extend(
                indices
                    .iter()
                    .map(Symbol::int)
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        Ok(Some(self.stored_families(stored, &gone)))
    }

    fn joined_families(&mut self, parts: &[Rc<Sequence>], unroll: usize) -> Result<Vec<Family>> {
        let (mut families, mut rest) = (Vec::new(), parts);
        // `h[:i] + ... + h[i + 1:]` is `h` without one item, and with the others.
        if let [first, middle @ .., last] = parts
            && let (Sequence::Slice(list, start, cut), Sequence::Slice(same, resume, end)) =
                (&**first, &**last)
            && Rc::ptr_eq(list, same)
            && (*start == 0.into() && *end == self.length(list)? && (resume - cut).is_natural())
            && let Some(outer) = self.cut_families(list, &[(cut.clone(), resume.clone())], None)?
        {
            (families, rest) = (outer, middle);
        }
        for part in rest {
            families.extend(self.families(part, unroll)?);
        }
        Ok(families)
    }
}
