//! Values of expressions, and states made of them.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::{Int, Type};

/// The value of an expression. It prints as the literal that means it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// An integer.
    Int(Int),
    /// True or false.
    Bool(bool),
    /// Text, by character.
    Str(Arc<Vec<char>>),
    /// A tuple.
    Tuple(Arc<Vec<Value>>),
    /// A list.
    List(Arc<Vec<Value>>),
}

impl Value {
    /// A list.
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(Arc::new(items.into_iter().map(Into::into).collect()))
    }

    /// A string.
    pub fn string(characters: impl IntoIterator<Item = char>) -> Self {
        Self::Str(Arc::new(characters.into_iter().collect()))
    }

    /// The integer, if it is one.
    #[inline]
    pub fn as_int(&self) -> Option<&Int> {
        match self {
            Self::Int(int) => Some(int),
            _ => None,
        }
    }

    /// The integer, if it is one and fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        self.as_int()?.to_i64()
    }

    /// The items of a list or a tuple; none for other values.
    #[inline]
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) | Self::Tuple(items) => items,
            _ => &[],
        }
    }

    /// The characters of a string; none for other values.
    pub fn characters(&self) -> &[char] {
        match self {
            Self::Str(characters) => characters,
            _ => &[],
        }
    }

    /// The length of a list, a tuple or a string; 0 for other values.
    #[inline]
    pub fn length(&self) -> usize {
        self.items().len() + self.characters().len()
    }

    /// The value as one of type `ty`, if it has that shape. A list may stand for a tuple, as it must in a data file.
    pub fn conform(&self, ty: &Type) -> Option<Self> {
        let items = self.items().iter();
        match (self, ty) {
            (Self::Int(_), Type::Int) | (Self::Bool(_), Type::Bool) | (Self::Str(_), Type::Str) => {
                Some(self.clone())
            }
            (Self::List(_) | Self::Tuple(_), Type::List(item)) => Some(Self::List(Arc::new(
                items
                    .map(|value| value.conform(item))
                    .collect::<Option<_>>()?,
            ))),
            (Self::List(_) | Self::Tuple(_), Type::Tuple(members))
                if members.len() == items.len() =>
            {
                let members = items
                    .zip(members.iter())
                    .map(|(value, ty)| value.conform(ty));
                Some(Self::Tuple(Arc::new(members.collect::<Option<_>>()?)))
            }
            _ => None,
        }
    }
}

impl<T: Into<Int>> From<T> for Value {
    #[inline]
    fn from(number: T) -> Self {
        Self::Int(number.into())
    }
}

/// Writes items between brackets, with commas.
pub(crate) fn write_all<T: fmt::Display>(
    f: &mut fmt::Formatter,
    open: &str,
    items: impl Iterator<Item = T>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    f.write_str(close)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Str(characters) => {
                let text = String::from_iter(characters.iter());
                let text = text
                    .replace('\\', r"\\")
                    .replace('"', "\\\"")
                    .replace('\n', r"\n")
                    .replace('\t', r"\t");
                write!(f, "\"{text}\"")
            }
            Self::Tuple(members) => write_all(f, "(", members.iter(), ")"),
            Self::List(items) => write_all(f, "[", items.iter(), "]"),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(int) => int.serialize(serializer),
            Self::Bool(truth) => serializer.serialize_bool(*truth),
            Self::Str(characters) => {
                serializer.serialize_str(&String::from_iter(characters.iter()))
            }
            Self::Tuple(items) | Self::List(items) => serializer.collect_seq(items.iter()),
        }
    }
}

/// A position: one value for each field. It prints and serialises as the rules write it: `7`, or `(3, 5)`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub Vec<Value>);

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0[..] {
            [only] => only.fmt(f),
            fields => write_all(f, "(", fields.iter(), ")"),
        }
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => only.serialize(serializer),
            fields => serializer.collect_seq(fields),
        }
    }
}
