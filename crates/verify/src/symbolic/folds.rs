//! Lists without their order: which items they have, and what those add up to.

use std::rc::Rc;

use grundy_base::{ErrorKind, Result};
use grundy_lang::{Builtin, Kind, Type};

use super::numbers::{ascending, digit_sum, is_power, pairwise, product};
use super::value::IndexSet;
use super::{Evaluator, Family, Sequence, Stored, Symbol, beyond};
use crate::automata::{Bitwise, Combine, Fold, Formula, Function, Numeration, Term, Variable};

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

    pub(super) fn contains(&mut self, sequence: &Sequence, wanted: &Symbol) -> Result<Formula> {
        let number = |item: &Symbol| {
            item.constant()?
                .as_int()?
                .to_u64()
                .filter(|&number| number < 1 << 17)
        };
        Ok(match (sequence, wanted) {
            (Sequence::Range(low, high), Symbol::Int(x)) => x.at_least(low) & x.at_most(high),
            (Sequence::Members(set, top), Symbol::Int(x)) => {
                x.at_least(1) & x.at_most(top) & x.is_in(*set)
            }
            (Sequence::Divisors(n), Symbol::Int(x)) => {
                x.at_least(1) & x.at_most(n) & n.remainder(x).equals(0)
            }
            (Sequence::Items(items), Symbol::Int(x))
                if items.len() > 8
                    && let Some(numbers) = items.iter().map(number).collect::<Option<Vec<_>>>() =>
            {
                let mut table = vec![0; numbers.iter().max().map_or(0, |&most| most as usize + 1)];
                numbers
                    .into_iter()
                    .for_each(|number| table[number as usize] = 1);
                x.at_least(0)
                    & Function::Table(table.into())
                        .of(vec![x.clone()])
                        .at_least(1)
            }
            (Sequence::Powers(base, top), Symbol::Int(x)) => x.at_most(top) & is_power(x, base),
            (Sequence::Factors(n), Symbol::Int(x)) => {
                x.is_in(crate::automata::Set::Primes) & x.at_most(n) & n.remainder(x).equals(0)
            }
            (Sequence::Digits(n, base), Symbol::Int(x)) => {
                let count = |wanted| {
                    digit_sum(n, Numeration::Base(*base), |digit| {
                        u32::from(digit == wanted)
                    })
                };
                Formula::any((0..*base).map(|digit| x.equals(digit) & count(digit).above(0)))
            }
            // Some indices of a list, of which just one can be `x`.
            (Sequence::Unordered(families), Symbol::Int(x))
                if let [
                    family @ Family {
                        index_set: Some(_),
                        item: Symbol::Int(index),
                        ..
                    },
                ] = &families[..]
                    && index.as_variable() == Some(family.variables[0]) =>
            {
                x.at_least(0)
                    & family
                        .condition()
                        .substitute(&[(family.variables[0], x.clone())])
            }
            _ => self.some(sequence, |this, item| this.equal(item, wanted))?,
        })
    }

    /// Whether some item passes `test`.
    pub fn some(
        &mut self,
        sequence: &Sequence,
        test: impl Fn(&mut Self, &Symbol) -> Result<Formula>,
    ) -> Result<Formula> {
        let mut cases = Vec::new();
        for family in self.families(
            sequence,
            if let Sequence::Range(..) = sequence {
                16
            } else {
                usize::MAX
            },
        )? {
            let passes = self.within(&family.variables, &family.condition(), |this| {
                test(this, &family.item)
            })?;
            cases.push(match &family.index_set {
                Some(IndexSet { list, omitted }) => Fold::any(
                    *list,
                    family.variables[0],
                    &(&family.guard & family.count.above(0) & passes),
                    omitted,
                ),
                None => Formula::exists(family.variables.clone(), family.condition() & passes),
            });
        }
        Ok(Formula::any(cases))
    }

    /// Combines the `share` of each item.
    pub(super) fn fold(
        &mut self,
        sequence: &Sequence,
        combine: Combine,
        share: impl Fn(&mut Self, &Symbol) -> Result<Term>,
    ) -> Result<Term> {
        let mut shares = Vec::new();
        for family in self.families(
            sequence,
            if let Sequence::Range(..) = sequence {
                64
            } else {
                1 << 12
            },
        )? {
            let signed = combine == Combine::Sum && family.index_set.is_none();
            let own = self.within(&family.variables, &family.condition(), |this| {
                let own = share(this, &family.item)?;
                this.beyond_if(own.below(0) & !signed);
                Ok(own)
            })?;
            let own = match combine {
                Combine::Sum => Term::choice(&family.guard, product(&own, &family.count)?, 0),
                Combine::Xor => {
                    Term::choice(&(&family.guard & !family.count.is_multiple_of(2)), own, 0)
                }
                _ => Term::choice(&(&family.guard & family.count.above(0)), own, 0),
            };
            shares.push(match (&family.index_set, &family.variables[..]) {
                (None, []) => own,
                (Some(index_set), &[index]) => {
                    Fold::new(index_set.list, combine, index, &own).without(&index_set.omitted)
                }
                _ => return Err(beyond()),
            });
        }
        pairwise(&0.into(), &shares, |a, b| combine.of(a, b))
    }

    /// The greatest or the least item of a list that has one.
    pub(super) fn extreme(&mut self, sequence: &Sequence, greatest: bool) -> Result<Term> {
        let share = |this: &mut Self, item: &Symbol| {
            this.beyond_if(item.int()?.below(0));
            Ok(item.int()? + 1)
        };
        Ok(self.fold(
            sequence,
            if greatest {
                Combine::Max
            } else {
                Combine::MinPositive
            },
            share,
        )? - 1)
    }

    /// The built-in functions that make one value of all the items.
    pub(super) fn summary(
        &mut self,
        builtin: Builtin,
        sequence: &Sequence,
        other: Option<&Symbol>,
    ) -> Result<Symbol> {
        use Builtin::*;
        let numbers = |items: &[Symbol]| items.iter().map(Symbol::int).collect::<Result<Vec<_>>>();
        Ok(match (builtin, sequence, other) {
            (Any, ..) => self.some(sequence, |_, item| item.truth())?.into(),
            (All, ..) => (!self.some(sequence, |_, item| Ok(!item.truth()?))?).into(),
            (Sum, Sequence::Digits(n, base), _) => {
                digit_sum(n, Numeration::Base(*base), |digit| digit).into()
            }
            (Sum, Sequence::Unknown { sum: Some(sum), .. }, _) => sum.clone().into(),
            (Sum, ..) => self
                .fold(sequence, Combine::Sum, |_, item| item.int())?
                .into(),
            (Xor, Sequence::Items(items), _) => {
                pairwise(&0.into(), &numbers(items)?, |a, b| a.bits(Bitwise::Xor, b))?.into()
            }
            (Xor, ..) => self
                .fold(sequence, Combine::Xor, |_, item| item.int())?
                .into(),
            (Count, Sequence::Digits(n, base), Some(wanted)) => {
                let wanted = wanted.int()?.as_constant().cloned().ok_or_else(beyond)?;
                digit_sum(n, Numeration::Base(*base), |digit| {
                    u32::from(wanted == digit.into())
                })
                .into()
            }
            (Count, _, Some(wanted)) => self
                .fold(sequence, Combine::Sum, |this, item| {
                    Ok(this.equal(item, wanted)?.indicator())
                })?
                .into(),
            (Mex, ..) => {
                let most = super::expr::small(&self.length(sequence)?, 0..=12)?;
                let choose = |later, value: u32| {
                    Ok(Term::choice(
                        &self.contains(sequence, &Term::from(value).into())?,
                        later,
                        value,
                    ))
                };
                (0..most)
                    .rev()
                    .try_fold(Term::from(most), choose)
                    .map(Symbol::Int)?
            }
            _ => return Err(beyond()),
        })
    }
}

impl Family {
    /// The items of `inner`, which is a family for each item of this one.
    pub fn then(&self, inner: &Family) -> Family {
        let (variables, count) = (
            [&self.variables[..], &inner.variables[..]].concat(),
            &self.count * &inner.count,
        );
        let (guard, index_set) = match (&self.variables[..], &inner.variables[..]) {
            ([], _) => (&self.guard & &inner.guard, inner.index_set.clone()),
            (_, []) => (&self.guard & &inner.guard, self.index_set.clone()),
            _ => (self.condition() & inner.condition(), None),
        };
        Family {
            variables,
            guard,
            count,
            item: inner.item.clone(),
            index_set,
        }
    }
}

impl Evaluator {
    /// A list as a field of this kind holds it, and the condition that no item is negative.
    pub fn normalised(&mut self, kind: Kind, list: &Symbol) -> Result<(Symbol, Formula)> {
        let sequence = list.sequence()?;
        let natural = match self.some(&sequence, |_, item| Ok(item.int()?.below(0))) {
            Err(error) if self.lenient && error.kind() == ErrorKind::Unreached => {
                self.unknown_natural().equals(0)
            }
            negative => !negative?,
        };
        let normalised = match (kind, &*sequence) {
            (Kind::Natural | Kind::List | Kind::String, _) => return Ok((list.clone(), natural)),
            (Kind::Bag, _) => Sequence::Sorted(sequence),
            (Kind::Heaps, _) if let Ok(families) = self.positive(&sequence) => {
                Sequence::Sorted(Rc::new(Sequence::Unordered(families)))
            }
            _ if self.lenient => {
                // Dropping items that are not negative can only lower the length and the sum.
                let (length, sum) = (
                    self.length(&sequence),
                    self.summary(Builtin::Sum, &sequence, None)
                        .and_then(|sum| sum.int()),
                );
                let mut at_most = |bound: Term| self.unknown_natural().least(&bound);
                let (length, sum) = (length.ok().map(&mut at_most), sum.ok().map(at_most));
                Sequence::Unknown {
                    length: length.unwrap_or_else(|| self.unknown_natural()),
                    sum,
                    item: Type::Int,
                }
            }
            _ => return Err(beyond()),
        };
        Ok((normalised.into(), natural))
    }

    fn positive(&mut self, sequence: &Sequence) -> Result<Vec<Family>> {
        let kept =
            |family: Family| match (&family.index_set, family.item.int()?, &family.variables[..]) {
                (Some(IndexSet { list, .. }), item, &[at])
                    if list.positive && item == list.item(&Term::variable(at)) =>
                {
                    Ok(family)
                }
                (None, _, [_, ..]) => Err(beyond()),
                (_, item, _) => Ok(Family {
                    guard: &family.guard & item.above(0),
                    ..family
                }),
            };
        self.families(sequence, 256)?
            .into_iter()
            .map(kept)
            .collect()
    }
}
