//! Reads `NAME=VALUE` settings, and fills in the ranges that are left out.

use std::ops::RangeInclusive;
use std::path::Path;

use grundy_base::{Budget, Error, Result, Source, msg};
use grundy_games::heaps::Code;
use grundy_lang::tree::Field;
use grundy_lang::{Kind as FieldKind, Rules, Type, Value, closest};
use grundy_solve::{Domain, Range};

use crate::Game;
use crate::sums::exact_constants;

/// How many cells a table has by default, for one axis, two, and more.
const CELLS: [u64; 3] = [48, 256, 216];

/// The ends of `A..B` or `A..<B`, and whether B is left out.
fn ends(text: &str) -> Option<(&str, &str, bool)> {
    let (from, to) = text
        .split_once("..")
        .or_else(|| text.split_once("\u{3002}\u{3002}"))?;
    // Dots within brackets or quotes belong to a value.
    let balanced = from.matches(['(', '[', '{']).count() == from.matches([')', ']', '}']).count()
        && !from.contains('"');
    if !balanced {
        return None;
    }
    match to.strip_prefix('<') {
        Some(to) => Some((from, to, true)),
        None => Some((from, to, false)),
    }
}

impl Game {
    /// Sets the params and the ranges that the setup names.
    pub(crate) fn with_settings(mut self, budget: &Budget) -> Result<Self> {
        let mut params = Vec::new();

        for (name, text) in self.setup.settings.clone() {
            let (base, part) = name
                .split_once('.')
                .map_or((name.as_str(), None), |(base, part)| (base, Some(part)));
            match self.kind_of(base)? {
                Setting::Axis(kind) => self.set_axis(base, kind, part, &text, budget)?,
                _ if part.is_some() => {
                    return Err(Error::input(msg!(
                        "`{name}` is a param, which takes one value",
                        name = base
                    )));
                }
                Setting::Param(Type::Int) if ends(&text).is_some() => {
                    let range = self.numbers(&name, &text, budget)?;
                    self.set_range(base, Range::Numbers(range));
                }
                Setting::Param(ty) => {
                    params.push((base.to_owned(), self.value(&name, &text, &ty, budget)?))
                }
                Setting::Done => {}
            }
        }
        for name in &self.setup.any {
            if !matches!(self.kind_of(name)?, Setting::Param(Type::Int)) {
                return Err(Error::input(msg!(
                    "--any needs an integer param, and `{name}` is not one",
                    name
                )));
            }
        }
        if let Some(rules) = self.stated_rules()
            && !params.is_empty()
        {
            self.kind = Box::new(rules.with_params_within(&params, budget)?);
        }
        Ok(self)
    }

    fn kind_of(&self, name: &str) -> Result<Setting> {
        if let Some((_, kind)) = self.axis_kinds().iter().find(|(axis, _)| axis == name) {
            return Ok(Setting::Axis(*kind));
        }
        let Some(rules) = self.stated_rules() else {
            return Ok(Setting::Done);
        };
        let params = &rules.program().params;
        if let Some(param) = params.iter().find(|param| param.name == name) {
            return Ok(Setting::Param(param.default.expr.ty.clone()));
        }
        let mut known = self.axes();
        known.extend(params.iter().map(|param| param.name.clone()));
        let error = Error::input(msg!("this game has no param or axis `{name}`", name));
        Err(match closest(name, known.iter().map(String::as_str)) {
            Some(meant) => error.help(msg!("did you mean `{meant}`?", meant)),
            None if known.is_empty() => error,
            None => error.help(msg!(
                "the names here are: {names}",
                names = known.join(", ")
            )),
        })
    }

    fn set_range(&mut self, name: &str, range: Range) {
        self.ranges.retain(|(known, _)| known != name);
        self.ranges.push((name.into(), range));
    }

    pub(crate) fn range_of(&self, name: &str) -> Option<&Range> {
        self.ranges
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, range)| range)
    }

    fn set_axis(
        &mut self,
        axis: &str,
        kind: FieldKind,
        part: Option<&str>,
        text: &str,
        budget: &Budget,
    ) -> Result<()> {
        let name = part.map_or(axis.to_owned(), |part| format!("{axis}.{part}"));
        let field = Field {
            name: axis.into(),
            kind,
        };
        let given = self
            .range_of(axis)
            .filter(|range| !matches!(range, Range::One(_)))
            .cloned();
        let mut range = given.unwrap_or_else(|| self.default_range(&field, CELLS[0]));
        match (&mut range, part) {
            (Range::Numbers(numbers), None) if ends(text).is_some() => {
                *numbers = self.numbers(&name, text, budget)?
            }
            (range, None) if ends(text).is_none() => {
                *range = Range::One(self.value(&name, text, &kind.ty(), budget)?)
            }
            (Range::Lists { lengths, .. } | Range::Strings { lengths, .. }, Some("len")) => {
                let numbers = self.numbers(&name, text, budget)?;
                *lengths = *numbers.start() as usize..=*numbers.end() as usize;
            }
            (Range::Lists { max, .. }, Some("max")) => {
                *max = *self.numbers(&name, text, budget)?.end()
            }
            (Range::Strings { alphabet, .. }, Some("chars")) => {
                *alphabet = text.trim_matches(['"', '\'']).chars().collect();
                alphabet.sort_unstable();
                alphabet.dedup();
            }
            (range, _) => {
                let error =
                    Error::input(msg!("`{name}={text}` does not suit this axis", name, text));
                return Err(error.help(msg!("write `{form}`", form = range.describe(axis))));
            }
        }
        self.set_range(axis, range);
        Ok(())
    }

    /// A range of naturals, or one natural as a range.
    fn numbers(&mut self, name: &str, text: &str, budget: &Budget) -> Result<RangeInclusive<u64>> {
        let (from, to, exclusive) = ends(text).unwrap_or((text, text, false));
        let mut end = |text: &str| {
            let number = self
                .value(name, text, &Type::Int, budget)?
                .as_i64()
                .and_then(|number| u64::try_from(number).ok());
            number.ok_or_else(|| {
                Error::input(msg!(
                    "a range of `{name}` must lie from 0 up to 2^63 - 1",
                    name
                ))
            })
        };
        let (from, to) = (end(from)?, end(to)?.checked_sub(exclusive.into()));
        let range = to.filter(|&to| from <= to).map(|to| from..=to);
        range.ok_or_else(|| Error::input(msg!("the range `{name}={text}` is empty", name, text)))
    }

    fn value(&mut self, name: &str, text: &str, ty: &Type, budget: &Budget) -> Result<Value> {
        self.setup.allow_file(text)?;
        let is_table = matches!(ty.item(), Some(Type::List(_) | Type::Tuple(_)));
        let named_graph = if is_table {
            grundy_games::boards::named_graph(text)?
        } else {
            None
        };
        let value = match (text.strip_prefix('@'), named_graph) {
            (Some(path), _) => self.value_in_file(Path::new(path), ty, is_table, budget)?,
            (None, Some(edges)) => Value::list(edges.into_iter().map(Value::list)),
            (None, None) => {
                let mut values = exact_constants(&Source::new(name, text), budget)?;
                // `S=1,3,4` and `S=2` can only mean lists.
                if values.len() == 1 && values[0].conform(ty).is_some() {
                    values.remove(0)
                } else {
                    Value::list(values)
                }
            }
        };
        value.conform(ty).ok_or_else(|| {
            Error::input(msg!(
                "`{name}` must be {wanted}",
                name,
                wanted = ty.describe()
            ))
        })
    }

    fn value_in_file(
        &mut self,
        path: &Path,
        ty: &Type,
        is_table: bool,
        budget: &Budget,
    ) -> Result<Value> {
        let source = Source::read(path, budget.memory_left() / 16)?;
        let (value, notices) = match ty {
            Type::List(item) if **item == Type::Int => {
                grundy_read::read_integers(&source, self.setup.header)
                    .map(|list| (Value::list(list.items), list.notices))?
            }
            _ if is_table => {
                grundy_read::read_rows(&source, self.setup.header, budget).map(|list| {
                    (
                        Value::list(list.items.into_iter().map(Value::list)),
                        list.notices,
                    )
                })?
            }
            Type::Str => (Value::string(source.text.trim().chars()), Vec::new()),
            _ => (exact_constants(&source, budget)?.remove(0), Vec::new()),
        };
        self.notices.extend(notices);
        Ok(value)
    }

    /// A range of about `cells` values.
    fn default_range(&self, axis: &Field, cells: u64) -> Range {
        let growing = |range: &dyn Fn(usize) -> Range| {
            (2..40)
                .map(range)
                .take_while(|range| range.size(axis.kind) <= 2 * cells)
                .last()
                .unwrap_or(range(1))
        };
        match axis.kind {
            FieldKind::Natural => Range::Numbers(0..=cells.max(2) - 1),
            FieldKind::String => growing(&|size| Range::Strings {
                lengths: 0..=size,
                alphabet: self.alphabet(),
            }),
            _ => growing(&|size| Range::Lists {
                lengths: 0..=(size + 3) / 2,
                max: size as u64,
            }),
        }
    }

    /// The characters that the rules name, or two letters.
    fn alphabet(&self) -> Vec<char> {
        let mut alphabet = self.stated_rules().map(Rules::alphabet).unwrap_or_default();
        for letter in ['a', 'b'] {
            if alphabet.len() < 2 && !alphabet.contains(&letter) {
                alphabet.push(letter);
            }
        }
        alphabet
    }

    /// The given ranges of the axes, and for the others such as make about `cells` cells together.
    pub(crate) fn domain(&self, rules: &Rules, cells: Option<u64>) -> Domain {
        let free = rules
            .axes()
            .iter()
            .filter(|axis| self.range_of(&axis.name).is_none())
            .count()
            .max(1);
        let count = rules.axes().len().max(1);
        let (cells, axes) = match cells {
            Some(cells) => (cells, free),
            None => (CELLS[count.min(3) - 1], count),
        };
        let each = (cells as f64).powf(1.0 / axes as f64).round() as u64;
        Domain(
            rules
                .axes()
                .iter()
                .map(|axis| {
                    self.range_of(&axis.name)
                        .cloned()
                        .unwrap_or_else(|| self.default_range(axis, each))
                })
                .collect(),
        )
    }

    /// The numbers that were set for an axis.
    pub(crate) fn numbers_set_for(&self, axis: &str) -> Option<RangeInclusive<u64>> {
        numbers_of(self.range_of(axis)?)
    }

    /// The code and the range of the heap, if this is a heap game that the kernels should take.
    pub(crate) fn heaps(
        &self,
        cells: Option<u64>,
        budget: &Budget,
    ) -> Option<(&Code, RangeInclusive<u64>)> {
        if !self.ranged_params().is_empty() {
            return None;
        }
        let code = self.code(budget)?;
        let domain = self.domain(self.stated_rules()?, cells);
        Some((code, numbers_of(domain.0.first()?)?))
    }

    /// Whether any axis was given a range.
    pub(crate) fn has_ranges(&self) -> bool {
        self.axes().iter().any(|axis| self.range_of(axis).is_some())
    }

    /// The params that were given a range.
    pub(crate) fn ranged_params(&self) -> Vec<(&str, RangeInclusive<u64>)> {
        let axes = self.axes();
        let params = self.ranges.iter().filter(|(name, _)| !axes.contains(name));
        params
            .filter_map(|(name, range)| numbers_of(range).map(|numbers| (name.as_str(), numbers)))
            .collect()
    }

    /// Fails if a param has a range, unless it is one of `allowed`.
    pub(crate) fn refuse_ranged_params(&self, allowed: &[String]) -> Result<()> {
        match self.ranged_params().into_iter().find(|(name, _)| !allowed.iter().any(|known| known == name)) {
            Some((name, _)) => Err(Error::input(msg!("the param `{name}` needs one value here", name)).help(msg!(
                "`table` and `sweep` take a range, and `--any {name}` asks for a formula for all its values",
                name
            ))),
            None => Ok(()),
        }
    }
}

pub(crate) fn numbers_of(range: &Range) -> Option<RangeInclusive<u64>> {
    match range {
        Range::Numbers(numbers) => Some(numbers.clone()),
        Range::One(value) => value.as_int()?.to_u64().map(|number| number..=number),
        _ => None,
    }
}

/// What a name on the command line stands for.
enum Setting {
    Axis(FieldKind),
    Param(Type),
    /// A param that a board has read itself.
    Done,
}
