//! Which positions a table covers.

use std::convert::Infallible;
use std::fmt;
use std::ops::RangeInclusive;

use grundy_base::{Budget, Error, Reservation, Result, msg};
use grundy_lang::tree::Field;
use grundy_lang::{Kind, Value, choices};

/// The values that one axis takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Range {
    /// These numbers.
    Numbers(RangeInclusive<u64>),
    /// Every list of the axis's kind, shortest first.
    Lists {
        /// Their lengths.
        lengths: RangeInclusive<usize>,
        /// Their largest item.
        max: u64,
    },
    /// Every string, shortest first.
    Strings {
        /// Their lengths.
        lengths: RangeInclusive<usize>,
        /// Their characters.
        alphabet: Vec<char>,
    },
    /// Just this value.
    One(Value),
}

/// One range for each axis of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain(pub Vec<Range>);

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
    Values(Vec<Value>),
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
            Self::Values(values) => values[at].clone(),
        }
    }
}

fn binomial(n: u64, k: u64) -> u64 {
    let Some(rest) = n.checked_sub(k) else { return 0 };
    let step = |so_far: u64, i: u64| u64::try_from(u128::from(so_far) * u128::from(n - i) / u128::from(i + 1)).ok();
    (0..k.min(rest)).try_fold(1, step).unwrap_or(u64::MAX)
}

impl Range {
    /// How many values it has for an axis of this kind, or `u64::MAX` if there are more.
    pub fn size(&self, kind: Kind) -> u64 {
        let (lengths, symbols) = match self {
            Self::Numbers(range) if range.is_empty() => return 0,
            Self::Numbers(range) => return (range.end() - range.start()).saturating_add(1),
            Self::One(_) => return 1,
            Self::Lists { lengths, max } => (lengths, max.saturating_add((kind != Kind::Heaps).into())),
            Self::Strings { lengths, alphabet } => (lengths, alphabet.len() as u64),
        };
        if *lengths.end() > 1 << 20 {
            return u64::MAX;
        }
        let of_length = |length: u64| match kind {
            Kind::Heaps | Kind::Bag => binomial(symbols.saturating_add(length).saturating_sub(1), length),
            Kind::Set => binomial(symbols, length),
            _ => symbols.saturating_pow(length as u32),
        };
        lengths.clone().map(|length| of_length(length as u64)).fold(0, u64::saturating_add)
    }

    fn axis(&self, field: &Field) -> Result<Axis> {
        let count = self.size(field.kind) as usize;
        let mut values = Vec::new();
        match (self, field.kind) {
            (Self::Numbers(range), Kind::Natural) => return Ok(Axis::Numbers { first: *range.start(), count }),
            (Self::One(value), kind) => match value.as_int().and_then(grundy_lang::Int::to_u64) {
                Some(first) if kind == Kind::Natural => return Ok(Axis::Numbers { first, count }),
                _ => values.push(value.clone()),
            },
            (Self::Strings { lengths, alphabet }, Kind::String) => lengths.clone().for_each(|length| {
                every(
                    |keep| choices::product(&vec![&alphabet[..]; length], keep),
                    &mut values,
                    |text| Value::string(text.to_vec()),
                );
            }),
            (Self::Lists { lengths, max }, Kind::List | Kind::Heaps | Kind::Bag | Kind::Set) => {
                lengths.clone().for_each(|length| lists(field.kind, length, *max, &mut values));
            }
            _ => return Err(Error::input(msg!("this range does not suit the axis `{name}`", name = field.name))),
        }
        Ok(Axis::Values(values))
    }

    /// The bytes that its values take once they are listed.
    fn bytes(&self, kind: Kind) -> u64 {
        match self {
            Self::Lists { lengths, .. } | Self::Strings { lengths, .. } => {
                self.size(kind).saturating_mul((*lengths.end() as u64).saturating_add(6).saturating_mul(16))
            }
            _ => 0,
        }
    }

    /// The range as settings on the command line.
    pub fn describe<'a>(&'a self, name: &'a str) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| match self {
            Self::Numbers(range) => write!(f, "{name}={}..{}", range.start(), range.end()),
            Self::One(value) => write!(f, "{name}={value}"),
            Self::Lists { lengths, max } => {
                write!(f, "{name}.len={}..{} {name}.max={max}", lengths.start(), lengths.end())
            }
            Self::Strings { lengths, alphabet } => {
                let alphabet = Value::string(alphabet.clone());
                write!(f, "{name}.len={}..{} {name}.chars={alphabet}", lengths.start(), lengths.end())
            }
        })
    }
}

type Keep<'a, T> = &'a mut dyn FnMut(&[T]) -> Result<(), Infallible>;

fn every<T>(
    choose: impl FnOnce(Keep<T>) -> Result<(), Infallible>,
    values: &mut Vec<Value>,
    value: impl Fn(&[T]) -> Value,
) {
    let Ok(()) = choose(&mut |choice| {
        values.push(value(choice));
        Ok(())
    });
}

fn lists(kind: Kind, length: usize, max: u64, values: &mut Vec<Value>) {
    if length == 0 {
        return values.push(Value::list::<u64>([]));
    }
    // A multiset is a set with its i-th item lowered by i.
    let stretch = u64::from(matches!(kind, Kind::Heaps | Kind::Bag));
    let items: Vec<u64> = (u64::from(kind == Kind::Heaps)..=max + stretch * (length as u64 - 1)).collect();
    let list = |choice: &[u64]| Value::list(choice.iter().zip(0..).map(|(item, at)| item - stretch * at));
    match kind {
        Kind::List => every(|keep| choices::product(&vec![&items[..]; length], keep), values, list),
        _ => every(|keep| choices::combinations(&items, length, keep), values, list),
    }
}

impl Domain {
    /// How many cells a table of it has, or `u64::MAX` if there are more.
    pub fn size(&self, axes: &[Field]) -> u64 {
        self.0.iter().zip(axes).map(|(range, axis)| range.size(axis.kind)).fold(1, u64::saturating_mul)
    }

    /// The ranges as settings on the command line.
    pub fn describe(&self, axes: &[Field]) -> String {
        self.0
            .iter()
            .zip(axes)
            .map(|(range, axis)| range.describe(&axis.name).to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Lists the values of each axis, with the memory that they take.
    pub fn axes(&self, fields: &[Field], budget: &Budget) -> Result<(Vec<Axis>, Reservation)> {
        if self.0.len() != fields.len() {
            return Err(Error::input(msg!("a table needs one range for each axis")));
        }
        let ranges = || self.0.iter().zip(fields);
        let memory =
            budget.reserve(ranges().map(|(range, field)| range.bytes(field.kind)).fold(0, u64::saturating_add))?;
        Ok((ranges().map(|(range, field)| range.axis(field)).collect::<Result<_>>()?, memory))
    }
}
