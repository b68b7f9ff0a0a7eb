//! The ways in which a position can lie beyond the tables.

use grundy_lang::{Kind, Value};

use super::scope::Scope;
use crate::find::rows::{Rows, words};

/// A measure of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// The value of a free param.
    Param(usize),
    /// The number on an axis, or the largest item of its list.
    Size(usize),
    /// The length of the list or the string on an axis.
    Length(usize),
    /// How many characters of the string on an axis are not among the usual ones.
    OtherChars(usize),
}

impl Direction {
    /// Those of the axes, and then those of the params.
    pub fn all(scope: &Scope) -> Vec<Self> {
        let mut all = Vec::new();
        for (axis, field) in scope.rules.axes().iter().enumerate() {
            match field.kind {
                Kind::Natural => all.push(Self::Size(axis)),
                Kind::String => all.extend([Self::Length(axis), Self::OtherChars(axis)]),
                _ => all.extend([Self::Length(axis), Self::Size(axis)]),
            }
        }
        all.extend((0..scope.params).map(Self::Param));
        all
    }

    fn of_words(self, scope: &Scope, words: &[i64]) -> i64 {
        match self {
            Self::Param(_) | Self::Size(_) => words.iter().copied().max().unwrap_or(0),
            Self::Length(_) => words.len() as i64,
            Self::OtherChars(axis) => {
                let usual = &scope.alphabets[axis].usual;
                let is_other = |&&code: &&i64| usual.iter().all(|&letter| letter as i64 != code);
                words.iter().filter(is_other).count() as i64
            }
        }
    }

    pub fn of_position(self, scope: &Scope, params: &[i64], position: &[Value]) -> i64 {
        match self {
            Self::Param(param) => params[param],
            Self::Size(axis) | Self::Length(axis) | Self::OtherChars(axis) => {
                self.of_words(scope, &words(&position[axis]))
            }
        }
    }

    pub fn of_row(self, scope: &Scope, rows: &Rows, row: usize) -> i64 {
        let input = match self {
            Self::Param(param) => param,
            Self::Size(axis) | Self::Length(axis) | Self::OtherChars(axis) => scope.params + axis,
        };
        let word = rows.inputs(row)[input];
        if rows.kinds[input] == Kind::Natural {
            word
        } else {
            self.of_words(scope, rows.items(word))
        }
    }
}
