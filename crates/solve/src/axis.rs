//! The values along one side of a table.

use grundy_lang::{Kind, Value};
use serde::{Serialize, Serializer};

use crate::key;

/// An axis of a table, with its values in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Axis {
    /// `count` numbers from `first`.
    Numbers {
        /// The first.
        first: u64,
        /// How many.
        count: usize,
    },
    /// Any values.
    Values(AxisValues),
}

/// The values of an axis that is no run of numbers. [`Axis::value`] reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AxisValues(Store);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Store {
    Plain(Vec<Value>),
    Keys(Keys),
}

/// Lists or strings, arranged as their kind asks and packed end to end: a tenth of the memory of values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Keys {
    kind: Kind,
    bytes: Vec<u8>,
    starts: Vec<usize>,
}

impl Keys {
    pub fn new(kind: Kind, count: usize) -> Self {
        let mut starts = Vec::with_capacity(count + 1);
        starts.push(0);
        Self {
            kind,
            bytes: Vec::new(),
            starts,
        }
    }

    pub fn push(&mut self, items: impl ExactSizeIterator<Item = u64>) {
        key::push(&mut self.bytes, items.len() as u64);
        for item in items {
            key::push(&mut self.bytes, item);
        }
        self.starts.push(self.bytes.len());
    }

    fn get(&self, at: usize) -> &[u8] {
        &self.bytes[self.starts[at]..self.starts[at + 1]]
    }
}

impl From<Keys> for Axis {
    fn from(keys: Keys) -> Self {
        Self::Values(AxisValues(Store::Keys(keys)))
    }
}

impl FromIterator<Value> for AxisValues {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        Self(Store::Plain(values.into_iter().collect()))
    }
}

impl AxisValues {
    fn len(&self) -> usize {
        match &self.0 {
            Store::Plain(values) => values.len(),
            Store::Keys(keys) => keys.starts.len() - 1,
        }
    }

    fn get(&self, at: usize) -> Value {
        match &self.0 {
            Store::Plain(values) => values[at].clone(),
            Store::Keys(keys) => key::unpack_field(keys.kind, &mut keys.get(at)),
        }
    }
}

impl Serialize for AxisValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len()).map(|at| self.get(at)))
    }
}

impl Axis {
    /// How many values it has.
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers { count, .. } => *count,
            Self::Values(values) => values.len(),
        }
    }

    /// Whether it has no value.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value at a place.
    pub fn value(&self, at: usize) -> Value {
        match self {
            Self::Numbers { first, .. } => (first + at as u64).into(),
            Self::Values(values) => values.get(at),
        }
    }

    /// Appends the value at a place to a state's key; false if it may need arranging first.
    pub(crate) fn pack(&self, at: usize, key: &mut Vec<u8>) -> bool {
        match self {
            Self::Numbers { first, .. } if first + at as u64 <= i64::MAX as u64 => {
                key::push(key, first + at as u64)
            }
            Self::Values(AxisValues(Store::Keys(keys))) => key.extend_from_slice(keys.get(at)),
            _ => return false,
        }
        true
    }
}
