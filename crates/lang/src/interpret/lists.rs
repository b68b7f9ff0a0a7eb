//! Operators and built-in functions on lists and strings.

use std::collections::HashSet;
use std::sync::Arc;

use grundy_base::{Error, Result, msg};

use super::Interpreter;
use super::numbers::bounded;
use crate::rules::abridged;
use crate::{Builtin, Int, Value, choices, limits};

/// The index as a place in `of`, if it is in range.
pub(super) fn place(of: &Value, index: &Int) -> Result<usize> {
    if !index.is_negative() && index.clamped() < of.length() {
        return Ok(index.clamped());
    }
    let error = Error::input(msg!(
        "index {index} is outside {list}",
        index = abridged(index),
        list = abridged(of)
    ));
    Err(if index.is_negative() {
        error.help(msg!("indices start at 0; the last item is `last(h)`"))
    } else {
        error
    })
}

pub(super) fn item(of: &Value, index: &Int) -> Result<Value> {
    let at = place(of, index)?;
    Ok(if let Value::Str(characters) = of {
        Value::string([characters[at]])
    } else {
        of.items()[at].clone()
    })
}

pub(super) fn contains(whole: &Value, part: &Value) -> bool {
    match whole {
        Value::Str(text) => {
            String::from_iter(text.iter()).contains(&String::from_iter(part.characters()))
        }
        _ => whole.items().contains(part),
    }
}

fn without(items: &[Value], at: usize) -> Value {
    Value::List(Arc::new([&items[..at], &items[at + 1..]].concat()))
}

fn mex(items: &[Value]) -> usize {
    // The mex is at most the length, so all larger items can share the last place.
    let mut seen = vec![false; items.len() + 1];
    for item in items.iter().filter_map(|item| item.as_int()?.to_u64()) {
        seen[item.min(items.len() as u64) as usize] = true;
    }
    seen.iter().position(|seen| !seen).unwrap_or(items.len())
}

impl Interpreter<'_> {
    /// The lists, or the strings, end to end, `times` over.
    pub(super) fn joined(&mut self, parts: &[Value], times: usize) -> Result<Value> {
        let length = parts
            .iter()
            .map(Value::length)
            .sum::<usize>()
            .saturating_mul(times);
        self.building(length)?;
        if let Some(Value::Str(_)) = parts.first() {
            let characters = parts.iter().flat_map(Value::characters);
            return Ok(Value::string(characters.cycle().take(length).copied()));
        }
        let items = parts.iter().flat_map(Value::items);
        Ok(Value::list(items.cycle().take(length).cloned()))
    }

    /// A built-in function, at arguments of the types that it takes.
    pub(super) fn apply(&mut self, builtin: Builtin, arguments: &[Value]) -> Result<Value> {
        use Builtin::*;
        match (builtin, arguments) {
            (Min | Max | Gcd | Lcm, [_, _, ..]) => self.of_items(builtin, arguments),
            (Int, [truth]) => Ok(i32::from(*truth == Value::Bool(true)).into()),
            (Len, [of]) => Ok(of.length().into()),
            (Indices, [of]) => {
                self.spend(of.length())?;
                Ok(Value::list(0..of.length()))
            }
            (Chars, [of]) => {
                self.building(of.length().saturating_mul(4))?;
                let characters = of.characters().iter();
                Ok(Value::list(characters.map(|&one| Value::string([one]))))
            }
            (Count, [list, wanted]) => {
                self.spend(list.length())?;
                let equal = list.items().iter().filter(|item| *item == wanted);
                Ok(equal.count().into())
            }
            (Remove, [list, Value::Int(index)]) => {
                self.spend(list.length())?;
                Ok(without(list.items(), place(list, index)?))
            }
            (Subsets | Combinations | Product | Partitions, _) => self.choices(builtin, arguments),
            (_, [Value::Int(n)]) => self.of_number(builtin, n),
            (_, [Value::Int(a), Value::Int(b)]) => self.of_numbers(builtin, a, b),
            _ => self.of_items(builtin, arguments[0].items()),
        }
    }

    /// A built-in function of the items of one list.
    fn of_items(&mut self, builtin: Builtin, items: &[Value]) -> Result<Value> {
        self.spend(items.len())?;
        let fold = |first: Int, step: fn(&Int, &Int) -> Int| {
            items
                .iter()
                .filter_map(Value::as_int)
                .try_fold(first, |so_far, item| bounded(step(&so_far, item)))
                .map(Value::from)
        };
        let one_of = |item: Option<&Value>| {
            item.cloned().ok_or_else(|| {
                Error::input(msg!(
                    "`{name}` is not defined on an empty list",
                    name = builtin.name()
                ))
            })
        };
        match builtin {
            Builtin::Sum => fold(Int::ZERO, |a, b| a + b),
            Builtin::Xor => fold(Int::ZERO, |a, b| a ^ b),
            Builtin::Gcd => fold(Int::ZERO, Int::gcd),
            Builtin::Lcm => fold(Int::ONE, Int::lcm),
            Builtin::Min => one_of(items.iter().min()),
            Builtin::Max => one_of(items.iter().max()),
            Builtin::Last => one_of(items.last()),
            Builtin::Mex => Ok(mex(items).into()),
            Builtin::Any => Ok(Value::Bool(items.contains(&Value::Bool(true)))),
            Builtin::All => Ok(Value::Bool(!items.contains(&Value::Bool(false)))),
            Builtin::Sorted => {
                let mut sorted = items.to_vec();
                sorted.sort_unstable();
                Ok(Value::List(Arc::new(sorted)))
            }
            Builtin::Reversed => Ok(Value::list(items.iter().rev().cloned())),
            Builtin::Distinct => {
                let mut seen = HashSet::new();
                Ok(Value::list(
                    items.iter().filter(|&item| seen.insert(item)).cloned(),
                ))
            }
            Builtin::Picks => {
                self.building(items.len().saturating_mul(items.len()))?;
                let pick =
                    |at: usize| Value::Tuple(Arc::new(vec![items[at].clone(), without(items, at)]));
                Ok(Value::list((0..items.len()).map(pick)))
            }
            Builtin::Join if items.is_empty() => Ok(Value::string([])),
            Builtin::Join | Builtin::Flatten => self.joined(items, 1),
            _ => unreachable!("`{}` has no meaning for a list", builtin.name()),
        }
    }

    /// `subsets`, `combinations`, `product` or `partitions`.
    fn choices(&mut self, builtin: Builtin, arguments: &[Value]) -> Result<Value> {
        let number = |at: usize| arguments.get(at).and_then(Value::as_int);
        let nearest = |int: &Int| {
            int.to_i64()
                .unwrap_or(if int.is_negative() { -1 } else { i64::MAX })
        };
        if let (Some(n), count) = (number(0), number(1)) {
            self.room_for(count.map_or(0, |count| count.min(n).clamped()))?;
            if n.to_i64().is_none() && !n.is_negative() {
                return Err(Error::unreached(msg!(
                    "{n} is too large to partition",
                    n = abridged(n)
                )));
            }
        }
        let items = arguments[0].items();
        let each =
            |visit: &mut dyn FnMut(&[Value]) -> Result<()>| match (builtin, number(0), number(1)) {
                (Builtin::Subsets, ..) => choices::subsets(items, visit),
                (Builtin::Product, ..) => {
                    choices::product(&items.iter().map(Value::items).collect::<Vec<_>>(), visit)
                }
                (_, Some(n), count) => {
                    let mut choice = Vec::new();
                    choices::partitions(nearest(n), count.map(nearest), |parts| {
                        choice.clear();
                        choice.extend(parts.iter().map(|&part| Value::from(part)));
                        visit(&choice)
                    })
                }
                (_, _, Some(size)) if !size.is_negative() => {
                    choices::combinations(items, size.clamped(), visit)
                }
                _ => Ok(()),
            };
        // Counting is far quicker than building, so too many choices are refused at once.
        let mut count = 0;
        let mut size = 0;
        each(&mut |choice| {
            count += 1;
            size += 4 + choice.len();
            if size > limits::LIST_ITEMS {
                self.room_for(size)
            } else {
                self.spend(1 + choice.len())
            }
        })?;
        self.room_for(size)?;
        let mut all = Vec::with_capacity(count);
        each(&mut |choice| {
            all.push(Value::List(Arc::new(choice.to_vec())));
            if all.len() % 4096 == 0 {
                self.budget.check()
            } else {
                Ok(())
            }
        })?;
        Ok(Value::List(Arc::new(all)))
    }
}
