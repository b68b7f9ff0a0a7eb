//! Makes a position of a wanted size out of a legal one.
//!
//! A random position seldom meets a strict `where`. A legal one that is changed in some regular way often still does.

use grundy_lang::{Kind, Value};

use super::direction::Direction;
use super::sampler::{Sampler, make_palindrome};
use crate::find::rows::{of_words, words};

/// No longer list or string is made.
pub(super) const LONGEST: i64 = 4096;

impl Sampler<'_> {
    fn kind(&self, axis: usize) -> Kind {
        self.scope.rules.axes()[axis].kind
    }

    fn with_length(&mut self, axis: usize, base: &Value, length: usize) -> Value {
        let (kind, old) = (self.kind(axis), words(base));
        let style = self.random.u8(..8);
        let bits = self.random.u32(1..=3);
        let fresh = words(&if kind == Kind::String {
            self.string(axis, length)
        } else {
            self.list(length, bits)
        });
        if old.is_empty() || style == 0 {
            return of_words(kind, &fresh);
        }
        let least = old.iter().copied().fold(i64::MAX, i64::min);
        let greatest = old.iter().copied().fold(0, i64::max);
        let mut items = old.clone();
        items.truncate(length);
        while items.len() < length {
            let (count, anywhere) = (items.len(), self.random.usize(..=items.len()));
            let (place, item) = match style {
                1 => (anywhere, old[self.random.usize(..old.len())]),
                2 => (anywhere, fresh[count]),
                3 => (0, least),
                4 => (count, least),
                5 if kind == Kind::String => (count, fresh[count]),
                5 => (
                    count,
                    greatest.saturating_add((count + 1 - old.len()) as i64),
                ),
                _ => (count, old[count % old.len()]),
            };
            items.insert(place, item);
        }
        if style == 7 {
            make_palindrome(&mut items);
        }
        of_words(kind, &items)
    }

    /// The list with `size` for an item, or for its sum.
    fn with_size(&mut self, base: &Value, size: i64) -> Value {
        let mut items = words(base);
        let (count, greatest) = (items.len(), items.iter().copied().fold(0, i64::max));
        match self.random.u8(..5) {
            _ if count == 0 => items.push(size),
            0 => items.push(size),
            1 => items[count - 1] = size,
            2 => items[self.random.usize(..count)] = size,
            3 => {
                for item in &mut items {
                    *item = size - (greatest - *item).min(size);
                }
            }
            _ => {
                items[count - 1] = items[..count - 1]
                    .iter()
                    .fold(size, |rest, item| (rest - item).max(0))
            }
        }
        Value::list(items)
    }

    fn with_other_chars(&mut self, axis: usize, base: &Value, count: i64) -> Value {
        let (far, mut text) = (&self.scope.alphabets[axis].far, base.characters().to_vec());
        for _ in 0..count.min(LONGEST) {
            let letter = far[self.random.usize(..far.len())];
            let place = self.random.usize(..=text.len());
            match text.get_mut(place) {
                Some(old) => *old = letter,
                None => text.push(letter),
            }
        }
        Value::string(text)
    }

    /// A position like `base` that measures about `size` in a direction. It may be outside the game.
    pub fn stretched(&mut self, base: &[Value], direction: Direction, size: i64) -> Vec<Value> {
        let (mut position, size) = (base.to_vec(), size.max(0));
        let (Direction::Size(axis) | Direction::Length(axis) | Direction::OtherChars(axis)) =
            direction
        else {
            return position;
        };
        let length = size.min(LONGEST) as usize;
        position[axis] = match direction {
            Direction::Length(_) => self.with_length(axis, &base[axis], length),
            Direction::OtherChars(_) => self.with_other_chars(axis, &base[axis], size),
            _ if self.kind(axis) == Kind::Natural => size.into(),
            _ => self.with_size(&base[axis], size),
        };
        // A `where` may tie the other axes to this one, and a rule may ask for several numbers at once.
        let style = self.random.u8(..8);
        let gain = size.saturating_sub(direction.of_position(self.scope, &[], base));
        for other in (0..base.len()).filter(|&other| other != axis) {
            match (style, base[other].as_i64()) {
                (0 | 1, Some(_)) if self.random.u8(..4) > 0 => {
                    position[other] = self.special_number().into()
                }
                (2, Some(number)) => position[other] = number.saturating_add(gain).into(),
                (3, Some(_)) => position[other] = self.random.i64(0..=size).into(),
                (0..4, None) if direction == Direction::Length(axis) => {
                    position[other] = self.with_length(other, &base[other], length);
                }
                _ => {}
            }
        }
        position
    }

    /// A position like `base` whose list or string on an axis is `sample`, or holds it.
    pub fn holding(&mut self, base: &[Value], axis: usize, sample: &Value) -> Vec<Value> {
        let (mut position, mut items) = (base.to_vec(), words(&base[axis]));
        let place = self.random.usize(..=items.len());
        let replaced = match self.random.u8(..5) {
            0 => 0..items.len(),
            1 => 0..0,
            2 => items.len()..items.len(),
            3 => place..place,
            _ => place..items.len().min(place + sample.length()),
        };
        items.splice(replaced, words(sample));
        position[axis] = of_words(self.kind(axis), &items);
        position
    }
}
