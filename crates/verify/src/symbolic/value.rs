//! Values that depend on variables.

use std::rc::Rc;

use grundy_base::Result;
use grundy_lang::{Type, Value};

use super::beyond;
use crate::automata::{Formula, List, Numeration, Set, Term, Variable};

/// The value of an expression, for all values of the variables at once.
#[derive(Clone, Debug)]
pub enum Symbol {
    /// An integer.
    Int(Term),
    /// A condition.
    Bool(Formula),
    /// A tuple.
    Tuple(Vec<Symbol>),
    /// A list.
    List(Rc<Sequence>),
    /// A string, as the codes of its characters.
    Text(Rc<Sequence>),
}

/// How a list is made.
#[derive(Clone, Debug)]
pub enum Sequence {
    Items(Vec<Symbol>),
    /// Both ends are included.
    Range(Term, Term),
    /// The positive members up to a bound.
    Members(Set, Term),
    Divisors(Term),
    /// The powers of a base that is not constant, up to a bound.
    Powers(Term, Term),
    /// The prime factors of a natural.
    Factors(Term),
    Digits(Term, u32),
    /// The places that a number uses, in a numeration with the digits 0 and 1.
    Places(Term, Numeration),
    Partitions(Term, usize),
    /// The choices of so many numbers from a range.
    Combinations(Term, Term, usize),
    Product(Vec<Rc<Sequence>>),
    /// The choices of one item from each list of a [`Mapped`](Self::Mapped) one. Only a move can loop over them.
    Choices(Family),
    /// The sublists of a [`Mapped`](Self::Mapped) list. Only a move can loop over them.
    Subsets(Family),
    /// Each item, with the list that is left without it.
    Picks(Rc<Sequence>),
    /// The characters of a string, each as a string.
    Chars(Rc<Sequence>),
    Joined(Vec<Rc<Sequence>>),
    /// The count is natural.
    Repeated(Rc<Sequence>, Term),
    /// The first list where the condition holds, else the second.
    Either(Formula, Rc<Sequence>, Rc<Sequence>),
    /// From one index to before another, as they were written: not yet clipped.
    Slice(Rc<Sequence>, Term, Term),
    Sorted(Rc<Sequence>),
    Stored(Stored),
    /// One item for each index of a list of the state, in order. Its index set omits nothing, and it has no guard.
    Mapped(Family),
    /// The items in an order that is not known.
    Unordered(Vec<Family>),
    /// Only a length and a type of item are known, and perhaps a sum.
    Unknown {
        length: Term,
        sum: Option<Term>,
        item: Type,
    },
}

/// A list of the state, with some items changed and some removed.
#[derive(Clone, Debug)]
pub struct Stored {
    pub list: List,
    /// Indices of the state's list with their new items. A later one wins.
    pub edits: Vec<(Term, Term)>,
    /// The indices that were removed in turn, each as it was counted at that time.
    pub removed: Vec<Term>,
    /// Whether the list is known to ascend.
    pub ascends: bool,
}

/// An indexed family of items of a list: `item`, `count` times, for all values of `variables` that satisfy the condition.
///
/// How often an item occurs can be read off only if there are no variables, or if there is an `index_set`.
#[derive(Clone, Debug)]
pub struct Family {
    pub variables: Vec<Variable>,
    pub guard: Formula,
    /// Natural.
    pub count: Term,
    pub item: Symbol,
    pub index_set: Option<IndexSet>,
}

/// Says that a family's one variable runs over the indices of a list, some aside.
#[derive(Clone, Debug)]
pub struct IndexSet {
    pub list: List,
    pub omitted: Vec<Term>,
}

impl Family {
    pub fn new(variables: Vec<Variable>, guard: Formula, item: Symbol) -> Self {
        Self {
            variables,
            guard,
            count: 1.into(),
            item,
            index_set: None,
        }
    }

    /// One item, where `guard` holds.
    pub fn single(guard: impl Into<Formula>, item: Symbol) -> Self {
        Self::new(Vec::new(), guard.into(), item)
    }

    /// The list that the family runs over, if it gives one item at each of its indices.
    pub fn whole_list(&self) -> Option<List> {
        let once = self.guard.as_constant() == Some(true) && self.count == 1.into();
        match &self.index_set {
            Some(IndexSet { list, omitted }) if once && omitted.is_empty() => Some(*list),
            _ => None,
        }
    }

    /// The item that a family with an index set gives at an index.
    pub fn item_at(&self, index: &Term) -> Result<Symbol> {
        self.item.substitute(&[(self.variables[0], index.clone())])
    }

    /// Where the item occurs.
    pub fn condition(&self) -> Formula {
        let condition = &self.guard & self.count.above(0);
        let Some(IndexSet { list, omitted }) = &self.index_set else {
            return condition;
        };
        let index = Term::variable(self.variables[0]);
        condition & list.has(&index) & index.is_none_of(omitted)
    }

    /// The items of `inner`, which is a family for each item of this one.
    pub fn then(&self, inner: &Family) -> Family {
        let variables = [&self.variables[..], &inner.variables[..]].concat();
        let count = &self.count * &inner.count;
        // An index set is about a family's only variable. Beside others, it becomes a part of the guard.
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

impl From<Term> for Symbol {
    fn from(term: Term) -> Self {
        Self::Int(term)
    }
}

impl From<Formula> for Symbol {
    fn from(formula: Formula) -> Self {
        Self::Bool(formula)
    }
}

impl From<Sequence> for Symbol {
    fn from(sequence: Sequence) -> Self {
        Self::List(Rc::new(sequence))
    }
}

impl From<&Value> for Symbol {
    fn from(value: &Value) -> Self {
        match value {
            Value::Int(int) => Term::from(int.big().into_owned()).into(),
            Value::Bool(truth) => Formula::from(*truth).into(),
            Value::Str(text) => Self::Text(Rc::new(Sequence::of(
                text.iter().map(|&code| u32::from(code).into()),
            ))),
            Value::Tuple(members) => Self::Tuple(members.iter().map(Self::from).collect()),
            Value::List(items) => Sequence::Items(items.iter().map(Self::from).collect()).into(),
        }
    }
}

impl Sequence {
    pub fn of(numbers: impl IntoIterator<Item = Term>) -> Self {
        Self::Items(numbers.into_iter().map(Symbol::Int).collect())
    }

    /// The items one by one, if there is a fixed and modest number of them.
    pub fn items(&self, most: usize) -> Option<Vec<Symbol>> {
        match self {
            Self::Items(items) if items.len() <= most => Some(items.clone()),
            Self::Range(low, high) => {
                let count = (high - low + 1).as_constant()?.clone().max(0.into());
                let count = usize::try_from(count).ok().filter(|&count| count <= most)?;
                Some((0..count).map(|step| (low + step).into()).collect())
            }
            _ => None,
        }
    }
}

impl Symbol {
    /// The integer that this is.
    pub fn int(&self) -> Result<Term> {
        match self {
            Self::Int(term) => Ok(term.clone()),
            _ => Err(beyond()),
        }
    }

    /// The condition that this is.
    pub fn truth(&self) -> Result<Formula> {
        match self {
            Self::Bool(formula) => Ok(formula.clone()),
            _ => Err(beyond()),
        }
    }

    pub(crate) fn sequence(&self) -> Result<Rc<Sequence>> {
        match self {
            Self::List(sequence) | Self::Text(sequence) => Ok(sequence.clone()),
            _ => Err(beyond()),
        }
    }

    /// A string if this is one, else a list.
    pub(crate) fn like(&self, sequence: Sequence) -> Self {
        if let Self::Text(_) = self {
            Self::Text(Rc::new(sequence))
        } else {
            sequence.into()
        }
    }

    /// The value, if it depends on no variable.
    pub(crate) fn constant(&self) -> Option<Value> {
        let all = |items: &[Symbol]| items.iter().map(Self::constant).collect::<Option<Vec<_>>>();
        Some(match self {
            Self::Int(term) => term.as_constant()?.clone().into(),
            Self::Bool(formula) => Value::Bool(formula.as_constant()?),
            Self::Tuple(members) => Value::Tuple(all(members)?.into()),
            Self::List(sequence) => Value::list(all(&sequence.items(1 << 16)?)?),
            Self::Text(sequence) => {
                let character = |code: &Value| char::from_u32(code.as_i64()?.try_into().ok()?);
                Value::string(
                    all(&sequence.items(1 << 16)?)?
                        .iter()
                        .map(character)
                        .collect::<Option<Vec<_>>>()?,
                )
            }
        })
    }

    /// `yes` where `test` holds, else `no`.
    pub(crate) fn choice(test: &Formula, yes: Self, no: Self) -> Result<Self> {
        let each = |a: Vec<Self>, b: Vec<Self>| {
            a.into_iter()
                .zip(b)
                .map(|(a, b)| Self::choice(test, a, b))
                .collect::<Result<_>>()
        };
        Ok(match (test.as_constant(), yes, no) {
            (Some(true), chosen, _) | (Some(false), _, chosen) => chosen,
            (_, Self::Int(a), Self::Int(b)) => Term::choice(test, a, b).into(),
            (_, Self::Bool(a), Self::Bool(b)) => test.select(a, b).into(),
            (_, Self::Tuple(a), Self::Tuple(b)) => Self::Tuple(each(a, b)?),
            (_, yes, no) => {
                let (a, b) = (yes.sequence()?, no.sequence()?);
                yes.like(match (&*a, &*b) {
                    (Sequence::Items(a), Sequence::Items(b)) if a.len() == b.len() => {
                        Sequence::Items(each(a.clone(), b.clone())?)
                    }
                    _ => Sequence::Either(test.clone(), a, b),
                })
            }
        })
    }

    pub(crate) fn substitute(&self, values: &[(Variable, Term)]) -> Result<Self> {
        let all = |items: &[Symbol]| {
            items
                .iter()
                .map(|item| item.substitute(values))
                .collect::<Result<_>>()
        };
        Ok(match self {
            Self::Int(term) => term.substitute(values).into(),
            Self::Bool(formula) => formula.substitute(values).into(),
            Self::Tuple(members) => Self::Tuple(all(members)?),
            Self::List(sequence) | Self::Text(sequence) => self.like(match &**sequence {
                Sequence::Items(items) => Sequence::Items(all(items)?),
                Sequence::Range(low, high) => {
                    Sequence::Range(low.substitute(values), high.substitute(values))
                }
                _ => return Err(beyond()),
            }),
        })
    }

    /// The size as a tree, and the depth.
    pub(crate) fn size_and_depth(&self) -> (u32, u32) {
        match self {
            Self::Int(term) => term.size_and_depth(),
            Self::Bool(formula) => formula.size_and_depth(),
            Self::Tuple(members) => over_parts(members.iter().map(Self::size_and_depth)),
            Self::List(sequence) | Self::Text(sequence) => sequence.size_and_depth(),
        }
    }
}

/// The integers that these are.
pub fn integers(symbols: &[Symbol]) -> Result<Vec<Term>> {
    symbols.iter().map(Symbol::int).collect()
}

/// The size and the depth of a node with these parts.
fn over_parts(parts: impl Iterator<Item = (u32, u32)>) -> (u32, u32) {
    parts.fold((1, 1), |(size, depth), part| {
        (size.saturating_add(part.0), depth.max(part.1 + 1))
    })
}

impl Sequence {
    fn size_and_depth(&self) -> (u32, u32) {
        match self {
            Self::Items(items) => over_parts(items.iter().map(Symbol::size_and_depth)),
            Self::Unordered(families) => over_parts(families.iter().flat_map(|family| {
                [
                    family.item.size_and_depth(),
                    family.guard.size_and_depth(),
                    family.count.size_and_depth(),
                ]
            })),
            Self::Mapped(family) | Self::Choices(family) | Self::Subsets(family) => {
                over_parts([family.item.size_and_depth()].into_iter())
            }
            Self::Product(parts) | Self::Joined(parts) => {
                over_parts(parts.iter().map(|part| part.size_and_depth()))
            }
            Self::Either(_, a, b) => {
                over_parts([a.size_and_depth(), b.size_and_depth()].into_iter())
            }
            Self::Picks(inner)
            | Self::Chars(inner)
            | Self::Sorted(inner)
            | Self::Repeated(inner, _)
            | Self::Slice(inner, ..) => over_parts([inner.size_and_depth()].into_iter()),
            // Each removal doubles the cases of an index, so few are allowed.
            Self::Stored(stored) => (1, (stored.edits.len() + 100 * stored.removed.len()) as u32),
            _ => (1, 1),
        }
    }
}
