//! Reads the settings of a family: the values that each param takes, and the ranges of the axes.

use std::collections::HashSet;

use grundy_base::msg;
use grundy_lang::{Rules, Type, constants};

use super::request::Request;
use crate::{Budget, Error, Result, Source, Value};

/// The values that one param takes.
pub(super) enum Choices {
    Each(Vec<Value>),
    Subsets(Vec<Value>),
}

impl Choices {
    pub fn len(&self) -> usize {
        match self {
            Self::Each(values) => values.len(),
            Self::Subsets(items) => power(2, items.len()) - 1,
        }
    }

    pub fn get(&self, index: usize) -> Value {
        match self {
            Self::Each(values) => values[index].clone(),
            Self::Subsets(items) => {
                // The bits of the index, counted from 1, choose the items.
                let chosen = items
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| (index + 1) >> bit & 1 == 1);
                Value::list(chosen.map(|(_, item)| item.clone()))
            }
        }
    }
}

pub(super) fn power(base: usize, exponent: usize) -> usize {
    base.saturating_pow(exponent.try_into().unwrap_or(u32::MAX))
}

/// The value of a setting. Several with commas are a list.
fn evaluate(name: &str, text: &str, budget: &Budget) -> Result<Value> {
    let text = text.replace("\u{3002}\u{3002}", "..");
    let (mut values, _) = constants(&Source::new(name, text), budget)?;
    Ok(if values.len() == 1 {
        values.remove(0)
    } else {
        Value::list(values)
    })
}

/// The first and last number of `A..B`, `A..<B` or one number.
pub(super) fn ends(text: &str, budget: &Budget) -> Option<(i64, i64)> {
    let text = text.replace("\u{3002}\u{3002}", "..");
    let number = |text: &str| evaluate("", text, budget).ok()?.as_i64();
    let (from, to) = text.split_once("..").unwrap_or((&text, &text));
    let last = match to.strip_prefix('<') {
        Some(end) => number(end)?.checked_sub(1)?,
        None => number(to)?,
    };
    Some((number(from)?, last))
}

/// The items of a list as values of a type, each once, if they all are such.
fn items_of(list: &Value, ty: &Type) -> Option<Vec<Value>> {
    let Value::List(items) = list else {
        return None;
    };
    let mut items: Vec<Value> = items
        .iter()
        .map(|item| item.conform(ty))
        .collect::<Option<_>>()?;
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    Some(items)
}

/// The params that take several values in turn.
pub(super) fn swept_params(
    request: &Request,
    rules: &Rules,
    budget: &Budget,
) -> Result<Vec<(String, Choices)>> {
    let Request { setup, subsets, .. } = request;
    let params = &rules.program().params;
    let type_of = |name: &str| {
        params
            .iter()
            .find(|param| param.name == name)
            .map(|param| &param.default.expr.ty)
    };
    let mut seen = HashSet::new();
    let mut names = setup
        .settings
        .iter()
        .chain(subsets)
        .map(|(name, _)| name)
        .chain(&setup.any);
    if let Some(name) = names.find(|name| type_of(name).is_some() && !seen.insert(*name)) {
        return Err(Error::input(msg!("`{name}` is set twice", name)));
    }
    let mut swept = Vec::new();
    for (name, text) in &setup.settings {
        let Some(ty) = type_of(name) else { continue };
        match evaluate(name, text, budget) {
            Ok(value) => {
                if value.conform(ty).is_none()
                    && let Some(values) = items_of(&value, ty)
                {
                    swept.push((name.clone(), Choices::Each(values)));
                }
            }
            Err(error) if *ty == Type::Int && text.contains("..") && !text.starts_with('@') => {
                return Err(error);
            }
            // What is no expression, such as `@FILE`, is one value. Opening a game reads it, or says what is wrong.
            Err(_) => {}
        }
    }
    for (name, text) in subsets {
        let Some(item) = type_of(name).and_then(Type::item) else {
            return Err(Error::input(msg!(
                "--subsets needs a list param, and `{name}` is not one",
                name
            )));
        };
        let value = evaluate(name, text, budget)?;
        let items = items_of(&value, item).or_else(|| Some(vec![value.conform(item)?]));
        let wrong = || {
            Error::input(msg!(
                "each item of `{name}` must be {wanted}",
                name,
                wanted = item.describe()
            ))
        };
        swept.push((name.clone(), Choices::Subsets(items.ok_or_else(wrong)?)));
    }
    match swept.iter().find(|(_, choices)| choices.len() == 0) {
        Some((name, _)) => Err(Error::input(msg!(
            "`{name}` has no value to sweep over",
            name
        ))),
        None => Ok(swept),
    }
}
