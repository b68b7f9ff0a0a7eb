//! Lists in their order: lengths, items, slices and changed copies.

use std::rc::Rc;

use grundy_base::Result;
use grundy_lang::Builtin;

use super::expr::small;
use super::numbers::{digit_count, digit_sum, product};
use super::{Evaluator, Sequence, Stored, Symbol, beyond, integers};
use crate::automata::{Combine, Formula, Function, Numeration, Set, Term};

impl Sequence {
    pub(super) fn joined(left: Rc<Self>, right: Rc<Self>) -> Self {
        let parts = |side: Rc<Self>| {
            if let Self::Joined(parts) = &*side {
                parts.clone()
            } else {
                vec![side]
            }
        };
        match left.items(1 << 12).zip(right.items(1 << 12)) {
            Some((a, b)) => Self::Items([a, b].concat()),
            None => Self::Joined([parts(left), parts(right)].concat()),
        }
    }

    pub(super) fn repeated(list: Rc<Self>, times: &Term) -> Self {
        match list.items(8).zip(small(times, 0..=4).ok()) {
            Some((items, times)) => Self::Items(vec![items; times as usize].concat()),
            // A negative count gives the empty list.
            None => Self::Repeated(list, times.greatest(&0.into())),
        }
    }
}

impl Stored {
    /// Where the item stood that has this index after the first `removals`.
    fn origin_after(&self, removals: usize, index: &Term) -> Term {
        // The last removal is undone first. Each moved the later items down by one.
        let mut at = index.clone();
        for gap in self.removed[..removals].iter().rev() {
            at = &at + at.at_least(gap).indicator();
        }
        at
    }

    /// Where the item with this index stood.
    pub(super) fn origin(&self, index: &Term) -> Term {
        self.origin_after(self.removed.len(), index)
    }

    /// That this list is before `other` in dictionary order, if it is an edited copy of that and so as long.
    pub fn precedes(&self, other: &Self) -> Option<Formula> {
        let change = |at: &Term| self.edited(at) - self.list.item(at);
        // The item at this edit falls, and no edit before it changes anything.
        let first = |(at, _): &(Term, Term)| {
            change(at).below(0)
                & Formula::all(
                    self.edits
                        .iter()
                        .map(|(own, _)| own.at_least(at) | change(own).equals(0)),
                )
        };
        let comparable = self.list == other.list
            && other.edits.is_empty()
            && self.removed.is_empty()
            && other.removed.is_empty();
        if !comparable {
            return None;
        }
        Some(Formula::any(self.edits.iter().map(first)))
    }

    /// Where the removed items stood.
    pub(super) fn gaps(&self) -> Vec<Term> {
        self.removed
            .iter()
            .enumerate()
            .map(|(earlier, gap)| self.origin_after(earlier, gap))
            .collect()
    }

    /// The item that stands, after the edits, where the item with this index stood.
    pub(super) fn edited(&self, index: &Term) -> Term {
        let mut item = self.list.item(index);
        for (at, new) in &self.edits {
            item = Term::choice(&at.equals(index), new, item);
        }
        item
    }
}

/// The ends of a slice, clipped to a list of this length.
pub(super) fn clipped(from: &Term, to: &Term, length: &Term) -> (Term, Term) {
    let to = to.greatest(&0.into()).least(length);
    (from.greatest(&0.into()).least(&to), to)
}

impl Evaluator {
    pub(super) fn length(&mut self, sequence: &Sequence) -> Result<Term> {
        Ok(match sequence {
            Sequence::Items(items) => items.len().into(),
            Sequence::Range(low, high) => (high - low + 1).greatest(&0.into()),
            // A number has one digit for each power of the base up to it.
            Sequence::Members(Set::Places(Numeration::Base(base)), top) => digit_count(top, *base),
            Sequence::Digits(n, base) => digit_count(n, *base),
            Sequence::Places(n, numeration) => digit_sum(n, *numeration, |digit| digit),
            Sequence::Picks(inner) | Sequence::Chars(inner) | Sequence::Sorted(inner) => {
                self.length(inner)?
            }
            Sequence::Joined(parts) => parts
                .iter()
                .map(|part| self.length(part))
                .sum::<Result<_>>()?,
            Sequence::Repeated(inner, times) => product(&self.length(inner)?, times)?,
            Sequence::Either(test, yes, no) => {
                Term::choice(test, self.length(yes)?, self.length(no)?)
            }
            Sequence::Slice(inner, from, to) => {
                let (from, to) = clipped(from, to, &self.length(inner)?);
                to - from
            }
            Sequence::Stored(stored) => stored.list.length() - stored.removed.len(),
            Sequence::Mapped(family) => family.whole_list().ok_or_else(beyond)?.length(),
            Sequence::Factors(n) => Function::FactorCount.of(vec![n.clone()]),
            Sequence::Unknown { length, .. } => length.clone(),
            _ => self.fold(sequence, Combine::Sum, |_, _| Ok(1.into()))?,
        })
    }

    /// Records the error of an index that the list does not have.
    fn check_index(&mut self, sequence: &Sequence, index: &Term) -> Result<()> {
        let outside = match sequence {
            // That these are empty is easier to decide than their length.
            Sequence::Places(n, _) | Sequence::Digits(n, _) if *index == 0.into() => n.at_most(0),
            Sequence::Factors(n) if *index == 0.into() => n.at_most(1),
            _ => index.below(0) | index.at_least(self.length(sequence)?),
        };
        self.error_if(outside);
        Ok(())
    }

    pub(super) fn index(&mut self, of: &Symbol, index: &Term) -> Result<Symbol> {
        let sequence = of.sequence()?;
        self.check_index(&sequence, index)?;
        let item = self.item(&sequence, index)?;
        // An item of a string is a string of one character.
        Ok(if let Symbol::Text(_) = of {
            of.like(Sequence::Items(vec![item]))
        } else {
            item
        })
    }

    /// The item with an index that the list has. At any other the result means nothing.
    pub(super) fn item(&mut self, sequence: &Sequence, index: &Term) -> Result<Symbol> {
        let is_first = *index == 0.into();
        Ok(match sequence {
            Sequence::Items(items) => self.pick(items, index)?,
            Sequence::Range(low, _) => (low + index).into(),
            // The lowest digit, or place, comes first.
            Sequence::Digits(n, base) => n
                .quotient(&index.exponential(*base).ok_or_else(beyond)?)
                .remainder(&(*base).into())
                .into(),
            Sequence::Places(n, numeration) if is_first => n.lowest(*numeration).into(),
            Sequence::Places(n, numeration) if *index == 1.into() => {
                (n - n.lowest(*numeration)).lowest(*numeration).into()
            }
            Sequence::Chars(inner) => {
                Symbol::Text(Rc::new(Sequence::Items(vec![self.item(inner, index)?])))
            }
            Sequence::Either(test, yes, no) => {
                Symbol::choice(test, self.item(yes, index)?, self.item(no, index)?)?
            }
            // A slice that has this index is not empty, so its start is clipped only at 0.
            Sequence::Slice(inner, from, _) => {
                self.item(inner, &(from.greatest(&0.into()) + index))?
            }
            Sequence::Joined(parts) => {
                let mut start = Term::from(0);
                let mut found = None;
                // A part that is plainly empty has no item to offer.
                for part in parts.iter().filter(|part| part.items(0).is_none()) {
                    let item = self.item(part, &(index - &start))?;
                    found = Some(match found {
                        Some(earlier) => Symbol::choice(&index.below(&start), earlier, item)?,
                        None => item,
                    });
                    start = start + self.length(part)?;
                }
                found.ok_or_else(beyond)?
            }
            // The solver does not know that a list ascends, but it knows its least item.
            Sequence::Sorted(_) | Sequence::Stored(Stored { ascends: true, .. }) if is_first => {
                self.extreme(sequence, false)?.into()
            }
            // The turns that would meet an edit are evaluated apart.
            Sequence::Stored(stored)
                if stored.removed.is_empty() && self.peel_edits(stored, index) =>
            {
                stored.list.item(index).into()
            }
            Sequence::Stored(stored) => stored
                .origin(index)
                .by_cases(&|origin| stored.edited(origin))
                .into(),
            Sequence::Mapped(family) => family.item_at(index)?,
            Sequence::Factors(n) if is_first => Function::LeastFactor.of(vec![n.clone()]).into(),
            Sequence::Unknown { item, .. } => self.unknown(item),
            _ => return Err(beyond()),
        })
    }

    /// The item with an index among fixed ones: by a table if they are constants, else by bisection.
    fn pick(&mut self, items: &[Symbol], index: &Term) -> Result<Symbol> {
        let last = items.len().checked_sub(1).ok_or_else(beyond)?;
        if let Some(index) = index.as_constant() {
            return Ok(items[usize::try_from(index).unwrap_or(0).min(last)].clone());
        }
        self.spend(items.len())?;
        let number = |item: &Symbol| item.constant()?.as_int()?.to_u64();
        if let Some(table) = items.iter().map(number).collect() {
            return Ok(Function::Table(table).of(vec![index.clone()]).into());
        }
        let (front, back) = items.split_at(items.len() / 2);
        if front.is_empty() {
            return Ok(back[0].clone());
        }
        Symbol::choice(
            &index.below(front.len()),
            self.pick(front, index)?,
            self.pick(back, &(index - front.len()))?,
        )
    }

    pub(super) fn slice(
        &mut self,
        of: Rc<Sequence>,
        from: Option<Term>,
        to: Option<Term>,
    ) -> Result<Sequence> {
        let from = from.unwrap_or(0.into());
        let to = match to {
            Some(to) => to,
            None => self.length(&of)?,
        };
        if let Sequence::Items(items) = &*of {
            let (from, to) = clipped(&from, &to, &items.len().into());
            if let (Ok(from), Ok(to)) = (small(&from, 0..=u32::MAX), small(&to, 0..=u32::MAX)) {
                return Ok(Sequence::Items(items[from as usize..to as usize].to_vec()));
            }
        }
        Ok(Sequence::Slice(of, from, to))
    }

    /// `of[index := value]`
    pub(super) fn update(
        &mut self,
        of: &Symbol,
        index: &Term,
        mut value: Symbol,
    ) -> Result<Symbol> {
        let changed = |items: &[Symbol], value: &Symbol| {
            let item = |(at, old): (usize, &Symbol)| {
                Symbol::choice(&index.equals(at), value.clone(), old.clone())
            };
            items.iter().enumerate().map(item).collect::<Result<_>>()
        };
        if let Symbol::Tuple(members) = of {
            return Ok(Symbol::Tuple(changed(members, &value)?));
        }
        let sequence = of.sequence()?;
        self.check_index(&sequence, index)?;
        if let Symbol::Text(_) = of {
            let character = value.sequence()?;
            let length = self.length(&character)?;
            self.error_if(!length.equals(1));
            value = self.item(&character, &0.into())?;
        }
        Ok(of.like(match &*sequence {
            Sequence::Items(items) => Sequence::Items(changed(items, &value)?),
            Sequence::Stored(stored) => {
                let mut edited = stored.clone();
                edited.edits.push((stored.origin(index), value.int()?));
                edited.ascends = false;
                Sequence::Stored(edited)
            }
            _ => self.spliced(&sequence, index, vec![value])?,
        }))
    }

    /// The list with other items in the place of one that it has.
    fn spliced(
        &mut self,
        sequence: &Rc<Sequence>,
        index: &Term,
        items: Vec<Symbol>,
    ) -> Result<Sequence> {
        let before = self.slice(sequence.clone(), None, Some(index.clone()))?;
        let after = self.slice(sequence.clone(), Some(index + 1), None)?;
        Ok(Sequence::joined(
            Sequence::joined(before.into(), Sequence::Items(items).into()).into(),
            after.into(),
        ))
    }

    /// The list without an item that it has.
    pub(super) fn removed(&mut self, sequence: &Rc<Sequence>, index: &Term) -> Result<Sequence> {
        match &**sequence {
            Sequence::Stored(stored) => {
                // A list that ascends still does so without an item.
                let mut shorter = stored.clone();
                shorter.removed.push(index.clone());
                Ok(Sequence::Stored(shorter))
            }
            Sequence::Items(items) => {
                // Before the index each item stays, and from there on it gives way to the next.
                let item = |(at, two): (usize, &[Symbol])| {
                    Symbol::choice(&index.above(at), two[0].clone(), two[1].clone())
                };
                items
                    .windows(2)
                    .enumerate()
                    .map(item)
                    .collect::<Result<_>>()
                    .map(Sequence::Items)
            }
            _ => self.spliced(sequence, index, Vec::new()),
        }
    }

    /// A built-in function of a list, and perhaps of one more argument.
    pub(super) fn of_list(
        &mut self,
        builtin: Builtin,
        list: &Symbol,
        other: Option<&Symbol>,
    ) -> Result<Symbol> {
        use Builtin::*;
        let sequence = list.sequence()?;
        Ok(match (builtin, &*sequence, other) {
            (Len, ..) => self.length(&sequence)?.into(),
            (Indices, ..) => Sequence::Range(0.into(), self.length(&sequence)? - 1).into(),
            (Chars, ..) => Sequence::Chars(sequence).into(),
            (Picks, ..) => Sequence::Picks(sequence).into(),
            (Sorted, Sequence::Items(items), _) if items.len() <= 4 => {
                Sequence::of(sorted(integers(items)?)).into()
            }
            (Sorted, ..) => Sequence::Sorted(sequence).into(),
            (Reversed, Sequence::Items(items), _) => {
                Sequence::Items(items.iter().rev().cloned().collect()).into()
            }
            // The items stay the same. The order is forgotten, so what needs it has no translation.
            (Reversed, ..) => Sequence::Unordered(self.families(&sequence, 256)?).into(),
            (Remove, _, Some(index)) => {
                self.check_index(&sequence, &index.int()?)?;
                self.removed(&sequence, &index.int()?)?.into()
            }
            (Product, Sequence::Items(lists), _) => {
                Sequence::Product(lists.iter().map(Symbol::sequence).collect::<Result<_>>()?).into()
            }
            (Product, ..) if let Some(family) = self.aligned(&sequence)? => {
                Sequence::Choices(family).into()
            }
            (Subsets, ..) if let Some(family) = self.aligned(&sequence)? => {
                Sequence::Subsets(family).into()
            }
            (Combinations, Sequence::Range(low, high), Some(size)) => Sequence::Combinations(
                low.clone(),
                high.clone(),
                small(&size.int()?, 0..=8)? as usize,
            )
            .into(),
            (Min | Max | Last, ..) => self.end(builtin, &sequence)?,
            _ => self.summary(builtin, &sequence, other)?,
        })
    }

    /// `min`, `max` or `last`.
    fn end(&mut self, builtin: Builtin, sequence: &Sequence) -> Result<Symbol> {
        // Each is an error on the empty list.
        self.check_index(sequence, &0.into())?;
        let last = builtin == Builtin::Last;
        // In a list that ascends, the last item is the greatest.
        let greatest = builtin != Builtin::Min;
        Ok(match sequence {
            Sequence::Places(n, numeration) if greatest => n.highest(*numeration).into(),
            Sequence::Places(n, numeration) => n.lowest(*numeration).into(),
            Sequence::Members(Set::Places(numeration), top) if greatest => {
                top.highest(*numeration).into()
            }
            Sequence::Digits(n, base) if last => {
                // The leading digit is how many multiples of the highest place fit.
                let top = n.highest(Numeration::Base(*base));
                (1..*base)
                    .map(|digit| Formula::indicator(&n.at_least(&top * digit)))
                    .sum::<Term>()
                    .into()
            }
            Sequence::Sorted(_) | Sequence::Stored(Stored { ascends: true, .. }) => {
                self.extreme(sequence, greatest)?.into()
            }
            _ if last => {
                let index = self.length(sequence)? - 1;
                self.item(sequence, &index)?
            }
            Sequence::Items(items) => self.of_numbers(builtin, &integers(items)?)?,
            _ => self.extreme(sequence, greatest)?.into(),
        })
    }
}

/// A few numbers in ascending order, by the comparisons of a bubble sort.
pub fn sorted(mut terms: Vec<Term>) -> Vec<Term> {
    for end in (1..terms.len()).rev() {
        for at in 0..end {
            (terms[at], terms[at + 1]) = (
                terms[at].least(&terms[at + 1]),
                terms[at].greatest(&terms[at + 1]),
            );
        }
    }
    terms
}
