//! Which positions a table covers.

use std::convert::Infallible;
use std::fmt;
use std::ops::RangeInclusive;

use grundy_base::{Budget, Error, Reservation, Result, msg};
use grundy_lang::tree::Field;
use grundy_lang::{Kind, Value, choices};

use crate::axis::{Axis, Keys};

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

/// The binomial coefficient, or `u64::MAX` if it is more.
fn binomial(n: u64, k: u64) -> u64 {
    let Some(rest) = n.checked_sub(k) else {
        return 0;
    };
    let mut count = 1u128;
    for i in 0..k.min(rest) {
        count = count * u128::from(n - i) / u128::from(i + 1);
        if count > u64::MAX.into() {
            return u64::MAX;
        }
    }
    count as u64
}

impl Range {
    /// How many values it has for an axis of this kind, or `u64::MAX` if there are more.
    pub fn size(&self, kind: Kind) -> u64 {
        let (lengths, symbols) = match self {
            Self::Numbers(range) if range.is_empty() => return 0,
            Self::Numbers(range) => return (range.end() - range.start()).saturating_add(1),
            Self::One(_) => return 1,
            Self::Lists { lengths, max } => {
                (lengths, max.saturating_add((kind != Kind::Heaps).into()))
            }
            Self::Strings { lengths, alphabet } => (lengths, alphabet.len() as u64),
        };
        if *lengths.end() > 1 << 20 {
            return u64::MAX;
        }
        let of_length = |length: u64| match kind {
            Kind::Heaps | Kind::Bag => {
                binomial(symbols.saturating_add(length).saturating_sub(1), length)
            }
            Kind::Set => binomial(symbols, length),
            _ => symbols.saturating_pow(length as u32),
        };
        lengths
            .clone()
            .map(|length| of_length(length as u64))
            .fold(0, u64::saturating_add)
    }

    fn axis(&self, field: &Field) -> Result<Axis> {
        let count = self.size(field.kind) as usize;
        Ok(match (self, field.kind) {
            (Self::Numbers(range), Kind::Natural) => Axis::Numbers {
                first: *range.start(),
                count,
            },
            (Self::One(value), kind) => match value.as_int().and_then(grundy_lang::Int::to_u64) {
                Some(first) if kind == Kind::Natural => Axis::Numbers { first, count },
                _ => Axis::Values([value.clone()].into_iter().collect()),
            },
            (Self::Strings { lengths, alphabet }, Kind::String) => {
                let mut keys = Keys::new(Kind::String, count);
                for length in lengths.clone() {
                    let Ok(()) = choices::product(&vec![&alphabet[..]; length], |text| {
                        keys.push(text.iter().map(|&character| character.into()));
                        Ok::<_, Infallible>(())
                    });
                }
                keys.into()
            }
            (Self::Lists { lengths, max }, Kind::List | Kind::Heaps | Kind::Bag | Kind::Set) => {
                let mut keys = Keys::new(field.kind, count);
                for length in lengths.clone() {
                    lists(field.kind, length, *max, &mut keys);
                }
                keys.into()
            }
            _ => {
                return Err(Error::input(msg!(
                    "this range does not suit the axis `{name}`",
                    name = field.name
                )));
            }
        })
    }

    /// The most bytes that its values take once they are listed.
    fn bytes(&self, kind: Kind) -> u64 {
        let (lengths, largest) = match self {
            Self::Lists { lengths, max } => (lengths, *max),
            Self::Strings { lengths, .. } => (lengths, char::MAX.into()),
            _ => return 0,
        };
        // Seven bits to a byte, and twice that while the store grows.
        let item = 2 * u64::from(largest.max(1).ilog2() / 7 + 1);
        self.size(kind).saturating_mul(
            (*lengths.end() as u64)
                .saturating_mul(item)
                .saturating_add(24),
        )
    }

    /// The range as settings on the command line.
    pub fn describe<'a>(&'a self, name: &'a str) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| match self {
            Self::Numbers(range) => write!(f, "{name}={}..{}", range.start(), range.end()),
            Self::One(value) => write!(f, "{name}={value}"),
            Self::Lists { lengths, max } => {
                write!(
                    f,
                    "{name}.len={}..{} {name}.max={max}",
                    lengths.start(),
                    lengths.end()
                )
            }
            Self::Strings { lengths, alphabet } => {
                let alphabet = Value::string(alphabet.clone());
                write!(
                    f,
                    "{name}.len={}..{} {name}.chars={alphabet}",
                    lengths.start(),
                    lengths.end()
                )
            }
        })
    }
}

/// Adds every list of this kind and length.
fn lists(kind: Kind, length: usize, max: u64, keys: &mut Keys) {
    if length == 0 {
        return keys.push(std::iter::empty());
    }
    // A multiset is a set with its i-th item lowered by i.
    let stretch = u64::from(matches!(kind, Kind::Heaps | Kind::Bag));
    let items: Vec<u64> =
        (u64::from(kind == Kind::Heaps)..=max + stretch * (length as u64 - 1)).collect();
    let keep = |choice: &[u64]| {
        keys.push(
            choice
                .iter()
                .enumerate()
                .map(|(at, item)| item - stretch * at as u64),
        );
        Ok::<_, Infallible>(())
    };
    let Ok(()) = match kind {
        Kind::List => choices::product(&vec![&items[..]; length], keep),
        _ => choices::combinations(&items, length, keep),
    };
}

impl Domain {
    /// How many cells a table of it has, or `u64::MAX` if there are more.
    pub fn size(&self, axes: &[Field]) -> u64 {
        self.0
            .iter()
            .zip(axes)
            .map(|(range, axis)| range.size(axis.kind))
            .fold(1, u64::saturating_mul)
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
        let memory = budget.reserve(
            ranges()
                .map(|(range, field)| range.bytes(field.kind))
                .fold(0, u64::saturating_add),
        )?;
        Ok((
            ranges()
                .map(|(range, field)| range.axis(field))
                .collect::<Result<_>>()?,
            memory,
        ))
    }
}
