//! Random positions beyond the tables. Formulas tend to fail at special numbers, so those are drawn often.

use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::{Kind, Value};
use grundy_solve::Range;

use super::scope::{Scope, Setting};

/// Contest inputs end near 2^60.
pub(super) const MOST_BITS: u32 = 60;

/// Draws positions for one setting.
pub(super) struct Far<'a> {
    scope: &'a Scope<'a>,
    /// The numbers of the rules, the params and the guess.
    special: Vec<u64>,
    bounds: Vec<(u64, u64)>,
    pub random: Rng,
}

impl<'a> Far<'a> {
    pub fn new(scope: &'a Scope<'a>, setting: &Setting, in_guess: &[i64], seed: u64, budget: &Budget) -> Self {
        let special = scope.constants.iter().chain(&setting.params).chain(in_guess).chain(&[2, 2, 3]);
        let bounds = |(axis, field): (usize, &grundy_lang::tree::Field)| match field.kind {
            Kind::Natural => scope.bounds(setting, axis, budget),
            _ => (0, u64::MAX),
        };
        Self {
            scope,
            special: special.filter(|&&number| number > 1).map(|&number| number as u64).collect(),
            bounds: scope.rules.axes().iter().enumerate().map(bounds).collect(),
            random: Rng::with_seed(seed),
        }
    }

    /// A number below 2^bits, perhaps related to the one drawn before it.
    fn number(&mut self, bits: u32, before: Option<u64>) -> u64 {
        let (random, top) = (&mut self.random, (1u64 << bits) - 1);
        let special = self.special[random.usize(..self.special.len())];
        let scaled = |start: u64, by: u64| {
            std::iter::successors(Some(start), |n| n.checked_mul(by)).take_while(|&n| n <= top).last()
        };
        let centre = match (random.u8(..12), before) {
            (0, _) => scaled(1, special),
            (1, _) => scaled(random.u64(1..20), special),
            (2, _) => scaled(special, random.u64(2..20)),
            (3, _) => Some(random.u64(..=top) / special * special),
            (4, _) => Some(random.u64(..4)),
            (5, _) => Some(special),
            (6 | 7, Some(before)) => Some(before),
            (8, Some(before)) => Some(before / random.u64(1..4)),
            _ => None,
        };
        let nudge = [0, 0, 0, 1, -1, 2, -2][random.usize(..7)];
        centre
            .and_then(|centre| centre.checked_add_signed(nudge))
            .filter(|&n| n <= top)
            .unwrap_or_else(|| random.u64(..=top))
    }

    fn list(&mut self, length: usize, bits: u32) -> Value {
        let mut items: Vec<u64> = Vec::new();
        let style = self.random.u8(..6);
        while items.len() < length {
            let item = match (style, items.last()) {
                (0, Some(&last)) if items.len() % 2 == 1 => last,
                (1, _) if self.random.u8(..4) > 0 => 1,
                // Many games keep their list strictly ascending.
                (2 | 3, last) => last.unwrap_or(&0) + 1 + (self.number(bits, None) >> length.ilog2()),
                _ => self.number(bits, items.last().copied()),
            };
            items.push(item);
        }
        Value::list(items)
    }

    /// Values of the axes, which may be outside the game. Lists have about `length` items.
    pub fn position(&mut self, length: usize, bits: u32) -> Vec<Value> {
        let (scope, mut before) = (self.scope, None);
        let value = |(axis, field): (usize, &grundy_lang::tree::Field)| {
            let (low, high) = self.bounds[axis];
            let given = scope.given(scope.names.params + axis);
            let (length, alphabet) = match given {
                Some(Range::One(value)) => return value.clone(),
                Some(Range::Lists { lengths, .. }) => (length.max(*lengths.start()), &scope.alphabet),
                Some(Range::Strings { lengths, alphabet }) => (length.max(*lengths.start()), alphabet),
                _ => (length, &scope.alphabet),
            };
            match field.kind {
                Kind::Natural if high < u64::MAX => self.random.u64(low.min(high)..=high).into(),
                Kind::Natural => (*before.insert(self.number(bits, before))).max(low).into(),
                Kind::String => Value::string((0..length).map(|_| alphabet[self.random.usize(..alphabet.len())])),
                _ => self.list(length, bits),
            }
        };
        scope.rules.axes().iter().enumerate().map(value).collect()
    }
}
