//! Lists without their order: which items they have, and what those add up to.

use std::rc::Rc;

use grundy_base::{ErrorKind, Result};
use grundy_lang::{Builtin, Kind, Type};

use super::numbers::{ascending, digit_sum, is_power, pairwise, product};
use super::value::Spread;
use super::{Evaluator, Sequence, Stored, Symbol, Way, beyond};
use crate::automata::{Bitwise, Combine, Fold, Formula, Function, Numeration, Term, Variable};

fn single(item: Symbol) -> Way {
    Way::new(Vec::new(), true.into(), item)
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
    pub fn ways(&mut self, sequence: &Sequence, unroll: usize) -> Result<Vec<Way>> {
        let ways = match sequence.items(unroll) {
            Some(items) => items.into_iter().map(single).collect(),
            None => self.general_ways(sequence, unroll)?,
        };
        self.spend(ways.len())?;
        Ok(ways)
    }

    fn general_ways(&mut self, sequence: &Sequence, unroll: usize) -> Result<Vec<Way>> {
        let changed = |ways: Vec<Way>, change: &dyn Fn(Way) -> Way| {
            ways.into_iter().map(change).collect::<Vec<_>>()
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
                vec![Way::new(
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
                vec![Way::new(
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
                vec![Way::new(
                    vec![variable],
                    guard.clone(),
                    Symbol::Tuple(self.within(&[variable], &guard, pick)?),
                )]
            }
            Sequence::Chars(inner) => changed(self.ways(inner, unroll)?, &|way| Way {
                item: Symbol::Text(Rc::new(Sequence::Items(vec![way.item]))),
                ..way
            }),
            Sequence::Sorted(inner) => self.ways(inner, unroll)?,
            Sequence::Repeated(inner, times) => changed(self.ways(inner, unroll)?, &|way| Way {
                count: &way.count * times,
                ..way
            }),
            Sequence::Either(test, yes, no) => {
                let yes = changed(self.ways(yes, unroll)?, &|way| Way {
                    guard: test & &way.guard,
                    ..way
                });
                [
                    yes,
                    changed(self.ways(no, unroll)?, &|way| Way {
                        guard: !test & &way.guard,
                        ..way
                    }),
                ]
                .concat()
            }
            Sequence::Stored(stored) => self.stored_ways(stored, &[]),
            Sequence::Joined(parts) => self.joined_ways(parts, unroll)?,
            Sequence::Slice(inner, from, to)
                if let Some(ways) =
                    self.cut_ways(inner, &[(0.into(), from.clone())], Some(to))? =>
            {
                ways
            }
            Sequence::Ways(ways) => ways
                .iter()
                .map(|way| self.renamed(way))
                .collect::<Result<_>>()?,
            Sequence::Slice(..) | Sequence::Vague { .. } => {
                let (variable, index) = self.number_from(&0.into());
                let guard = index.below(self.length(sequence)?);
                let item = self.within(&[variable], &guard, |this| this.item(sequence, &index))?;
                vec![Way::new(vec![variable], guard, item)]
            }
            Sequence::Mapped(way) => vec![self.renamed(way)?],
            Sequence::Places(..) | Sequence::Choices(_) | Sequence::Subsets(_) => {
                return Err(beyond());
            }
        })
    }

    fn renamed(&mut self, way: &Way) -> Result<Way> {
        if way.variables.is_empty() {
            return Ok(way.clone());
        }
        let variables: Vec<Variable> = way.variables.iter().map(|_| self.fresh()).collect();
        let names: Vec<_> = way
            .variables
            .iter()
            .zip(&variables)
            .map(|(&old, &new)| (old, Term::variable(new)))
            .collect();
        let (guard, count, item) = (
            way.guard.substitute(&names),
            way.count.substitute(&names),
            way.item.substitute(&names)?,
        );
        Ok(Way {
            variables,
            guard,
            count,
            item,
            spread: way.spread.clone(),
        })
    }

    /// The partitions or combinations of a fixed size.
    fn tuples(&mut self, sequence: &Sequence, count: usize) -> Way {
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
        Way::new(
            variables,
            guard
                & numbers
                    .first()
                    .map_or(true.into(), |first| first.at_least(low)),
            Sequence::of(numbers).into(),
        )
    }

    fn products(&mut self, lists: &[Rc<Sequence>], unroll: usize) -> Result<Vec<Way>> {
        let mut chosen = vec![(single(Symbol::Tuple(Vec::new())), Vec::new())];
        for list in lists {
            let ways = self.ways(list, unroll / chosen.len().max(1))?;
            self.spend(ways.len() * chosen.len() * 16)?;
            let extended = |(before, items): &(Way, Vec<Symbol>), way: &Way| {
                (
                    before.then(way),
                    [&items[..], std::slice::from_ref(&way.item)].concat(),
                )
            };
            chosen = chosen
                .iter()
                .flat_map(|before| ways.iter().map(|way| extended(before, way)))
                .collect();
        }
        Ok(chosen
            .into_iter()
            .map(|(way, items)| Way {
                item: Sequence::Items(items).into(),
                ..way
            })
            .collect())
    }

    /// The items of a list of the state, but for those at the indices `gone`, which count from before any removal.
    fn stored_ways(&mut self, stored: &Stored, gone: &[Term]) -> Vec<Way> {
        let (variable, index) = self.number_from(&0.into());
        let mut omitted: Vec<Term> = [gone, &stored.gaps()].concat();
        let mut ways = Vec::new();
        for (at, _) in &stored.edits {
            let first = Formula::all(omitted.iter().map(|earlier| !earlier.equals(at)));
            ways.push(Way::new(Vec::new(), first, stored.edited(at).into()));
            omitted.push(at.clone());
        }
        let spread = Some(Spread {
            list: stored.list,
            omitted,
        });
        ways.push(Way {
            spread,
            ..Way::new(vec![variable], true.into(), stored.list.item(&index).into())
        });
        ways
    }

    /// The items of a list of the state outside some short stretches of indices, and before `end`.
    fn cut_ways(
        &mut self,
        list: &Sequence,
        cuts: &[(Term, Term)],
        end: Option<&Term>,
    ) -> Result<Option<Vec<Way>>> {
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
        Ok(Some(self.stored_ways(stored, &gone)))
    }

    fn joined_ways(&mut self, parts: &[Rc<Sequence>], unroll: usize) -> Result<Vec<Way>> {
        let (mut ways, mut rest) = (Vec::new(), parts);
        // `h[:i] + ... + h[i + 1:]` is `h` without one item, and with the others.
        if let [first, middle @ .., last] = parts
            && let (Sequence::Slice(list, start, cut), Sequence::Slice(same, resume, end)) =
                (&**first, &**last)
            && Rc::ptr_eq(list, same)
            && (*start == 0.into() && *end == self.length(list)? && (resume - cut).is_natural())
            && let Some(outer) = self.cut_ways(list, &[(cut.clone(), resume.clone())], None)?
        {
            (ways, rest) = (outer, middle);
        }
        for part in rest {
            ways.extend(self.ways(part, unroll)?);
        }
        Ok(ways)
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
            (Sequence::Ways(ways), Symbol::Int(x))
                if let [
                    way @ Way {
                        spread: Some(_),
                        item: Symbol::Int(index),
                        ..
                    },
                ] = &ways[..]
                    && index.as_variable() == Some(way.variables[0]) =>
            {
                x.at_least(0) & way.condition().substitute(&[(way.variables[0], x.clone())])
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
        for way in self.ways(
            sequence,
            if let Sequence::Range(..) = sequence {
                16
            } else {
                usize::MAX
            },
        )? {
            let passes = self.within(&way.variables, &way.condition(), |this| {
                test(this, &way.item)
            })?;
            cases.push(match &way.spread {
                Some(Spread { list, omitted }) => Fold::any(
                    *list,
                    way.variables[0],
                    &(&way.guard & way.count.above(0) & passes),
                    omitted,
                ),
                None => Formula::exists(way.variables.clone(), way.condition() & passes),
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
        for way in self.ways(
            sequence,
            if let Sequence::Range(..) = sequence {
                64
            } else {
                1 << 12
            },
        )? {
            let signed = combine == Combine::Sum && way.spread.is_none();
            let own = self.within(&way.variables, &way.condition(), |this| {
                let own = share(this, &way.item)?;
                this.beyond_if(own.below(0) & !signed);
                Ok(own)
            })?;
            let own = match combine {
                Combine::Sum => Term::choice(&way.guard, product(&own, &way.count)?, 0),
                Combine::Xor => Term::choice(&(&way.guard & !way.count.is_multiple_of(2)), own, 0),
                _ => Term::choice(&(&way.guard & way.count.above(0)), own, 0),
            };
            shares.push(match (&way.spread, &way.variables[..]) {
                (None, []) => own,
                (Some(spread), &[index]) => {
                    Fold::new(spread.list, combine, index, &own).without(&spread.omitted)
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
            (Sum, Sequence::Vague { sum: Some(sum), .. }, _) => sum.clone().into(),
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

impl Way {
    /// The items of `inner`, which is a way for each item of this one.
    pub fn then(&self, inner: &Way) -> Way {
        let (variables, count) = (
            [&self.variables[..], &inner.variables[..]].concat(),
            &self.count * &inner.count,
        );
        let (guard, spread) = match (&self.variables[..], &inner.variables[..]) {
            ([], _) => (&self.guard & &inner.guard, inner.spread.clone()),
            (_, []) => (&self.guard & &inner.guard, self.spread.clone()),
            _ => (self.condition() & inner.condition(), None),
        };
        Way {
            variables,
            guard,
            count,
            item: inner.item.clone(),
            spread,
        }
    }
}

impl Evaluator {
    /// A list as a field of this kind holds it, and the condition that no item is negative.
    pub fn arranged(&mut self, kind: Kind, list: &Symbol) -> Result<(Symbol, Formula)> {
        let sequence = list.sequence()?;
        let natural = match self.some(&sequence, |_, item| Ok(item.int()?.below(0))) {
            Err(error) if self.lenient && error.kind() == ErrorKind::Unreached => {
                self.unknown_natural().equals(0)
            }
            negative => !negative?,
        };
        let arranged = match (kind, &*sequence) {
            (Kind::Natural | Kind::List | Kind::String, _) => return Ok((list.clone(), natural)),
            (Kind::Bag, _) => Sequence::Sorted(sequence),
            (Kind::Heaps, _) if let Ok(ways) = self.positive(&sequence) => {
                Sequence::Sorted(Rc::new(Sequence::Ways(ways)))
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
                Sequence::Vague {
                    length: length.unwrap_or_else(|| self.unknown_natural()),
                    sum,
                    item: Type::Int,
                }
            }
            _ => return Err(beyond()),
        };
        Ok((arranged.into(), natural))
    }

    fn positive(&mut self, sequence: &Sequence) -> Result<Vec<Way>> {
        let kept = |way: Way| match (&way.spread, way.item.int()?, &way.variables[..]) {
            (Some(Spread { list, .. }), item, &[at])
                if list.positive && item == list.item(&Term::variable(at)) =>
            {
                Ok(way)
            }
            (None, _, [_, ..]) => Err(beyond()),
            (_, item, _) => Ok(Way {
                guard: &way.guard & item.above(0),
                ..way
            }),
        };
        self.ways(sequence, 256)?.into_iter().map(kept).collect()
    }
}
