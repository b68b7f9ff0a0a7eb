//! Lists of any length, which are seen only through their items and their folds.

use super::{Bitwise, Formula, Function, Term, Variable};

/// A finite list of naturals. Like a free variable, it stands for any such list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct List {
    /// Tells lists apart.
    pub name: u32,
    /// Whether no item is 0.
    pub positive: bool,
}

impl List {
    /// The item with an index.
    pub fn item(self, index: &Term) -> Term {
        Term::raw(Function::Item(self), vec![index.clone()])
    }

    /// The number of items.
    pub fn length(self) -> Term {
        self.counting().total()
    }

    /// The fold that gives the length.
    pub(crate) fn counting(self) -> Fold {
        Fold {
            list: self,
            combine: Combine::Sum,
            share: 1.into(),
        }
    }

    /// Whether the list has an item with this index.
    pub fn has(self, index: &Term) -> Formula {
        index.at_least(0) & index.below(self.length())
    }
}

/// An associative and commutative operation on naturals, for which 0 is neutral.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Combine {
    /// Addition.
    Sum,
    /// Exclusive or.
    Xor,
    /// The larger.
    Max,
    /// The smaller, unless that is 0.
    MinPositive,
}

impl Combine {
    /// The operation on two naturals.
    pub fn of(self, a: &Term, b: &Term) -> Term {
        match self {
            Self::Sum => a + b,
            Self::Xor => a.natural_bits(Bitwise::Xor, b),
            Self::Max => a.greatest(b),
            Self::MinPositive => Term::choice(&(a.equals(0) | (b.above(0) & b.below(a))), b, a),
        }
    }
}

/// The shares of all the items of a list, combined.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fold {
    pub(crate) list: List,
    pub(crate) combine: Combine,
    pub(crate) share: Term,
}

impl Term {
    /// If the term is the xor of the shares of a list's items, that list and the share at `index`.
    pub fn as_xor_of_items(&self, index: Variable) -> Option<(List, Term)> {
        let (Function::Total(fold), _) = self.as_atom()?.applied()? else {
            return None;
        };
        // After a substitution the arguments are no longer the variables of the share.
        if fold.combine != Combine::Xor || fold.total() != *self {
            return None;
        }
        Some((fold.list, fold.share(&Term::variable(index))))
    }
}

impl Fold {
    /// Stands for an item's index in a share.
    pub(crate) const INDEX: Variable = 1 << 31;

    /// The fold in which the item at `index` gives `share`, or 0 if that is negative.
    pub fn new(list: List, combine: Combine, index: Variable, share: &Term) -> Self {
        Self {
            list,
            combine,
            share: share
                .substitute(&[(index, Term::variable(Self::INDEX))])
                .clip(),
        }
    }

    /// Whether `condition` holds at some `index` of the list, other than those `omitted`.
    pub fn any(list: List, index: Variable, condition: &Formula, omitted: &[Term]) -> Formula {
        // A test that is the same at every index is taken out, so that the fold depends on fewer variables.
        if let Some(test) = condition.test_without(index)
            && condition.size_and_depth().0 < 1 << 10
        {
            let case = |unit| Self::any(list, index, &condition.assuming(unit), omitted);
            return test.select(case(test.clone()), case(!test));
        }
        if let Some(formula) = Self::any_by_extreme(list, index, condition, omitted) {
            return formula;
        }
        let count = Self::new(list, Combine::Sum, index, &condition.indicator());
        count.without_shares(omitted).above(0)
    }

    /// A comparison with something that the list does not fix needs only the greatest or the least item.
    fn any_by_extreme(
        list: List,
        index: Variable,
        condition: &Formula,
        omitted: &[Term],
    ) -> Option<Formula> {
        // The condition is varying + fixed <= 0, where only the first depends on the index.
        let excess = condition.as_at_most_zero()?;
        let fixed = excess.map(|atom| {
            if atom.extent().variables.contains(&index) {
                0.into()
            } else {
                atom.term()
            }
        });
        if fixed.as_constant().is_some() {
            return None;
        }
        let varying = &excess - &fixed;
        // The shares are raised by 1, so that the fold is 0 just if there is no item.
        let fold =
            |combine, share: &Term| Self::new(list, combine, index, &(share + 1)).without(omitted);
        if varying.is_natural() {
            let least = fold(Combine::MinPositive, &varying);
            Some(least.above(0) & (least + fixed).at_most(1))
        } else if (-&varying).is_natural() {
            let most = fold(Combine::Max, &-varying);
            Some(most.above(0) & most.above(fixed))
        } else {
            None
        }
    }

    /// What the item at a natural `index` gives.
    pub(crate) fn share(&self, index: &Term) -> Term {
        self.share.substitute(&[(Self::INDEX, index.clone())])
    }

    /// The variables of the share, but for the index.
    pub(crate) fn context(&self) -> Vec<Term> {
        self.share
            .variables()
            .iter()
            .filter(|&&own| own != Self::INDEX)
            .map(|&own| Term::variable(own))
            .collect()
    }

    /// The fold of the whole list.
    pub(crate) fn total(&self) -> Term {
        if self.share == 0.into() {
            0.into()
        } else {
            Term::raw(Function::Total(self.clone()), self.context())
        }
    }

    /// The fold of the items whose indices are not among `omitted`.
    pub fn without(&self, omitted: &[Term]) -> Term {
        // A share can be taken back from a sum or an xor. What is left of a maximum or a minimum is a new atom.
        match (self.combine, omitted) {
            (Combine::Sum | Combine::Xor, _) | (_, []) => self.without_shares(omitted),
            (_, [index]) => Term::choice(&self.list.has(index), self.others(index), self.total()),
            _ => Term::raw(
                Function::Others(self.clone()),
                [omitted, &self.context()].concat(),
            ),
        }
    }

    /// The indices that `atom` leaves out, if it is this fold without some items.
    pub(crate) fn omitted_by<'a>(&self, atom: &'a super::Atom) -> Option<&'a [Term]> {
        let (Function::Others(fold), arguments) = atom.applied()? else {
            return None;
        };
        if fold != self {
            return None;
        }
        arguments.strip_suffix(&self.context()[..])
    }

    /// The fold of all the items but one that the list has.
    pub(crate) fn others(&self, index: &Term) -> Term {
        match self.combine {
            Combine::Sum => self.total() - self.share(index),
            Combine::Xor => Combine::Xor.of(&self.total(), &self.share(index)),
            _ => Term::raw(
                Function::Others(self.clone()),
                [vec![index.clone()], self.context()].concat(),
            ),
        }
    }

    /// A sum or an xor, with some shares taken back.
    fn without_shares(&self, omitted: &[Term]) -> Term {
        let mut rest = self.total();
        for (at, index) in omitted.iter().enumerate() {
            // An index counts only if the list has it, and only once.
            let counts = self.list.has(index) & index.is_none_of(&omitted[..at]);
            let share = Term::choice(&counts, self.share(index), 0);
            rest = match self.combine {
                Combine::Sum => rest - share,
                _ => self.combine.of(&rest, &share),
            };
        }
        rest
    }
}
