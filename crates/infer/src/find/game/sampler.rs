//! Random positions beyond the tables. Formulas tend to fail at special numbers, so those are drawn often.

use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::{Kind, Value};
use grundy_solve::Range;

use super::scope::{Scope, Setting};

/// Contest inputs end near 2^60.
pub(super) const MOST_BITS: u32 = 60;

/// Draws positions for one setting.
pub(super) struct Sampler<'a> {
    pub scope: &'a Scope<'a>,
    /// The numbers of the rules, the params and the guess.
    special: Vec<u64>,
    bounds: Vec<(u64, u64)>,
    pub random: Rng,
}

pub(super) fn make_palindrome<T: Copy>(items: &mut [T]) {
    for place in 0..items.len() / 2 {
        items[items.len() - 1 - place] = items[place];
    }
}

impl<'a> Sampler<'a> {
    pub fn new(
        scope: &'a Scope<'a>,
        setting: &Setting,
        in_guess: &[i64],
        seed: u64,
        budget: &Budget,
    ) -> Self {
        let special = scope
            .constants
            .iter()
            .chain(&setting.params)
            .chain(in_guess)
            .chain(&[2, 2, 3]);
        let bounds = |(axis, field): (usize, &grundy_lang::tree::Field)| match field.kind {
            Kind::Natural => scope.bounds(setting, axis, budget),
            _ => (0, u64::MAX),
        };
        Self {
            scope,
            special: special
                .filter(|&&number| number > 1)
                .map(|&number| number as u64)
                .collect(),
            bounds: scope.rules.axes().iter().enumerate().map(bounds).collect(),
            random: Rng::with_seed(seed),
        }
    }

    /// One of the numbers of the rules, the params and the guess. The larger are likelier, as no table holds them.
    pub fn special_number(&mut self) -> u64 {
        let mut draw = || self.special[self.random.usize(..self.special.len())];
        draw().max(draw())
    }

    /// A number below 2^bits, perhaps related to the one drawn before it.
    fn number(&mut self, bits: u32, before: Option<u64>) -> u64 {
        let (random, top) = (&mut self.random, (1u64 << bits) - 1);
        let special = self.special[random.usize(..self.special.len())];
        let scaled = |start: u64, by: u64| {
            std::iter::successors(Some(start), |n| n.checked_mul(by))
                .take_while(|&n| n <= top)
                .last()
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

    pub fn list(&mut self, length: usize, bits: u32) -> Value {
        let mut items: Vec<u64> = Vec::new();
        let style = self.random.u8(..6);
        while items.len() < length {
            let item = match (style, items.last()) {
                (0, Some(&last)) if items.len() % 2 == 1 => last,
                (1, _) if self.random.u8(..4) > 0 => 1,
                // Many games keep their list strictly ascending.
                (2 | 3, last) => {
                    last.unwrap_or(&0) + 1 + (self.number(bits, None) >> length.ilog2())
                }
                _ => self.number(bits, items.last().copied()),
            };
            items.push(item);
        }
        Value::list(items)
    }

    pub fn string(&mut self, axis: usize, length: usize) -> Value {
        let (alphabet, words) = (&self.scope.alphabets[axis], &self.scope.words);
        let random = &mut self.random;
        let mut letters = [
            &alphabet.usual,
            &alphabet.usual,
            &alphabet.wide,
            &alphabet.far,
        ][random.usize(..4)]
        .clone();
        // A `where` may allow only some of them.
        if random.u8(..3) == 0 {
            random.shuffle(&mut letters);
            letters.truncate(2);
        }
        let (style, mut text) = (random.u8(..6), Vec::new());
        while text.len() < length {
            match (style, text.last()) {
                (0, Some(&last)) if random.u8(..4) > 0 => text.push(last),
                (1, _) if !words.is_empty() && random.bool() => {
                    text.extend(&words[random.usize(..words.len())])
                }
                _ => text.push(letters[random.usize(..letters.len())]),
            }
        }
        text.truncate(length);
        if style == 2 {
            make_palindrome(&mut text);
        }
        Value::string(text)
    }

    /// Values of the axes, heedless of the user's ranges. They may be outside the game. Lists have about `length` items.
    pub fn anywhere(&mut self, length: usize, bits: u32) -> Vec<Value> {
        let (axes, mut before) = (self.scope.rules.axes(), None);
        let value = |axis: usize| match axes[axis].kind {
            Kind::Natural => (*before.insert(self.number(bits, before))).into(),
            Kind::String => self.string(axis, length),
            _ => self.list(length, bits),
        };
        (0..axes.len()).map(value).collect()
    }

    /// As [`anywhere`](Self::anywhere), but not below the user's ranges, and mostly within the bounds of the game.
    pub fn position(&mut self, length: usize, bits: u32) -> Vec<Value> {
        let (scope, mut position) = (self.scope, self.anywhere(length, bits));
        // The bounds are read off a few small positions, and the game may go on past them.
        let is_bounded = self.random.u8(..8) > 0;
        for (axis, value) in position.iter_mut().enumerate() {
            let input = scope.params + axis;
            let (low, high) = if is_bounded {
                self.bounds[axis]
            } else {
                scope.allowed(input)
            };
            match (scope.given(input), value.as_i64()) {
                (Some(Range::One(only)), _) => *value = only.clone(),
                (Some(Range::Lists { lengths, .. }), _) if *lengths.start() > 0 => {
                    *value = self.list(lengths.start() + length.saturating_sub(1), bits);
                }
                (Some(Range::Strings { lengths, .. }), _) if *lengths.start() > 0 => {
                    *value = self.string(axis, lengths.start() + length.saturating_sub(1));
                }
                (_, Some(_)) if high < u64::MAX => {
                    *value = self.random.u64(low.min(high)..=high).into()
                }
                (_, Some(number)) if (number as u64) < low => {
                    *value = low.saturating_add(number as u64).into()
                }
                _ => {}
            }
        }
        position
    }
}
