//! What the items of a list come to, whatever their order: membership, quantifiers and folds.

use std::rc::Rc;

use grundy_base::{ErrorKind, Result};
use grundy_lang::{Builtin, Kind, Type};

use super::expr::small;
use super::numbers::{digit_sum, is_power, pairwise, product};
use super::value::IndexSet;
use super::{Evaluator, Family, Sequence, Symbol, beyond, integers};
use crate::automata::{Bitwise, Combine, Fold, Formula, Function, Numeration, Set, Term};

impl Evaluator {
    /// That the list has the item `wanted`.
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
            // Many small constants make a smaller automaton as a table than as so many comparisons.
            (Sequence::Items(items), Symbol::Int(x))
                if items.len() > 8
                    && let Some(numbers) = items.iter().map(number).collect::<Option<Vec<_>>>() =>
            {
                let mut table = vec![0; numbers.iter().max().map_or(0, |&most| most as usize + 1)];
                for number in numbers {
                    table[number as usize] = 1;
                }
                x.at_least(0)
                    & Function::Table(table.into())
                        .of(vec![x.clone()])
                        .at_least(1)
            }
            (Sequence::Powers(base, top), Symbol::Int(x)) => x.at_most(top) & is_power(x, base),
            (Sequence::Factors(n), Symbol::Int(x)) => {
                x.is_in(Set::Primes) & x.at_most(n) & n.remainder(x).equals(0)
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
        let unroll = match sequence {
            Sequence::Range(..) => 16,
            _ => usize::MAX,
        };
        let mut cases = Vec::new();
        for family in self.families(sequence, unroll)? {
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
        let unroll = match sequence {
            Sequence::Range(..) => 64,
            _ => 1 << 12,
        };
        let mut shares = Vec::new();
        for family in self.families(sequence, unroll)? {
            // The solver folds naturals. Only a sum of fixed items can take negative shares.
            let signed = combine == Combine::Sum && family.index_set.is_none();
            let own = self.within(&family.variables, &family.condition(), |this| {
                let own = share(this, &family.item)?;
                this.beyond_if(own.below(0) & !signed);
                Ok(own)
            })?;
            // An item that is absent gives 0, which is neutral. Copies multiply a sum, and cancel in pairs in an xor.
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
                // Without an index set it is not known how often each item occurs.
                _ => return Err(beyond()),
            });
        }
        pairwise(&0.into(), &shares, |a, b| combine.of(a, b))
    }

    /// The greatest or the least item of a list that has one.
    pub(super) fn extreme(&mut self, sequence: &Sequence, greatest: bool) -> Result<Term> {
        // A share of 0 means no item, so the items are raised by 1.
        let share = |this: &mut Self, item: &Symbol| {
            this.beyond_if(item.int()?.below(0));
            Ok(item.int()? + 1)
        };
        let combine = if greatest {
            Combine::Max
        } else {
            Combine::MinPositive
        };
        Ok(self.fold(sequence, combine, share)? - 1)
    }

    /// The built-in functions that make one value of all the items.
    pub(super) fn summary(
        &mut self,
        builtin: Builtin,
        sequence: &Sequence,
        other: Option<&Symbol>,
    ) -> Result<Symbol> {
        use Builtin::*;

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
                pairwise(&0.into(), &integers(items)?, |a, b| a.bits(Bitwise::Xor, b))?.into()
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
                let most = small(&self.length(sequence)?, 0..=12)?;
                // The mex is at most the length.
                let mut mex = Term::from(most);
                for value in (0..most).rev() {
                    let present = self.contains(sequence, &Term::from(value).into())?;
                    mex = Term::choice(&present, mex, value);
                }
                mex.into()
            }
            _ => return Err(beyond()),
        })
    }

    /// A list as a field of this kind holds it, and the condition that no item is negative.
    pub fn normalised(&mut self, kind: Kind, list: &Symbol) -> Result<(Symbol, Formula)> {
        let sequence = list.sequence()?;
        let natural = match self.some(&sequence, |_, item| Ok(item.int()?.below(0))) {
            // An unknown condition can only add moves.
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
                let length = self.length(&sequence);
                let sum = self
                    .summary(Builtin::Sum, &sequence, None)
                    .and_then(|sum| sum.int());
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

    /// The items above 0, which are those that `heaps` keeps.
    fn positive(&mut self, sequence: &Sequence) -> Result<Vec<Family>> {
        let kept =
            |family: Family| match (&family.index_set, family.item.int()?, &family.variables[..]) {
                // The old items of a list of heaps are positive already.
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
