//! Types of expressions, and kinds of fields.

use std::fmt;
use std::sync::Arc;

use grundy_base::{Message, msg};

/// The type of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer of any size.
    Int,
    /// True or false.
    Bool,
    /// Text. A character is a string of length 1.
    Str,
    /// Two or more values.
    Tuple(Arc<[Type]>),
    /// Any number of values of one type.
    List(Arc<Type>),
    /// Still being inferred. Checked rules never contain it.
    Unknown(u32),
}

impl Type {
    /// A list of `item`.
    pub fn list(item: Type) -> Self {
        Self::List(Arc::new(item))
    }

    /// The type of a state with these fields: the field's own if there is one, else a tuple.
    pub fn of_state(kinds: impl IntoIterator<Item = Kind>) -> Self {
        let mut types: Vec<_> = kinds.into_iter().map(Kind::ty).collect();
        if types.len() == 1 {
            types.remove(0)
        } else {
            Self::Tuple(types.into())
        }
    }

    /// What a list or a string holds.
    pub fn item(&self) -> Option<&Type> {
        match self {
            Self::List(item) => Some(item),
            Self::Str => Some(self),
            _ => None,
        }
    }

    /// The type in words, for errors.
    pub fn describe(&self) -> Message {
        match self {
            Self::Int => msg!("a number"),
            Self::Bool => msg!("a condition (true or false)"),
            Self::Str => msg!("a string"),
            Self::Tuple(_) => msg!("a tuple {shape}", shape = self),
            Self::List(item) if **item == Self::Int => msg!("a list of numbers"),
            Self::List(item) if matches!(**item, Self::Unknown(_)) => msg!("a list"),
            Self::List(_) => msg!("a list {shape}", shape = self),
            Self::Unknown(_) => msg!("a value"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Bool => f.write_str("bool"),
            Self::Str => f.write_str("string"),
            Self::Tuple(members) => crate::value::write_all(f, "(", members.iter(), ")"),
            Self::List(item) => write!(f, "[{item}]"),
            Self::Unknown(_) => f.write_str("_"),
        }
    }
}

/// What a field of a state, or an argument of `start`, holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A natural number.
    Natural,
    /// Naturals, in order.
    List,
    /// Positive numbers, ascending; zeros are dropped.
    Heaps,
    /// Naturals, ascending.
    Bag,
    /// Naturals, ascending; repeats are dropped.
    Set,
    /// Text.
    String,
}

impl Kind {
    /// The kinds that are written after a colon.
    pub(crate) const NAMED: [(&str, Kind); 5] = [
        ("list", Self::List),
        ("heaps", Self::Heaps),
        ("bag", Self::Bag),
        ("set", Self::Set),
        ("string", Self::String),
    ];

    /// The type of its values.
    pub fn ty(self) -> Type {
        match self {
            Self::Natural => Type::Int,
            Self::String => Type::Str,
            Self::List | Self::Heaps | Self::Bag | Self::Set => Type::list(Type::Int),
        }
    }

    /// Sorts and drops items as this kind asks.
    pub fn arrange<T: Ord>(self, items: &mut Vec<T>, zero: &T) {
        if matches!(self, Self::Heaps | Self::Bag | Self::Set) {
            items.sort_unstable();
        }
        match self {
            Self::Heaps => items.retain(|item| item != zero),
            Self::Set => items.dedup(),
            _ => {}
        }
    }
}
