//! What a formula must cover: the free params with their settings, and the axes with their bounds.

use std::collections::BTreeSet;

use grundy_base::{Budget, Error, Result, msg};
use grundy_lang::{Interpreter, Kind, Rules, Value, closest};
use grundy_solve::Range;

use super::Request;
use super::alphabet::Alphabet;
use super::boundaries::Boundaries;
use crate::find::expr::{FIRST_LOCAL, Inspect};

/// Params and axes are tried up to here in the search for legal values.
pub(super) const SCANNED: u64 = 200;

/// The rules at one value of each free param.
#[derive(Clone)]
pub(super) struct Setting {
    pub params: Vec<i64>,
    pub rules: Rules,
}

impl Setting {
    /// Few rules are written with negative params in mind, so a fault at such a setting only leaves it without values.
    pub fn is_negative(&self) -> bool {
        self.params.iter().any(|&value| value < 0)
    }
}

pub(super) struct Scope<'a> {
    pub rules: &'a Rules,
    pub request: &'a Request,
    /// What the inputs of a formula are called: the free params, then the axes.
    pub names: Vec<String>,
    /// How many params are free.
    pub params: usize,
    pub kinds: Vec<Kind>,
    /// The numbers that stand in the rules, ascending.
    pub constants: Vec<i64>,
    /// What stands in the rules at every setting.
    pub boundaries: Boundaries,
    /// For each axis, the characters that it is tried over if it is a string.
    pub alphabets: Vec<Alphabet>,
    /// The strings whose characters a formula may name. Any other character only stands in for many.
    pub words: Vec<Vec<char>>,
    /// The values that the rules have for the free params.
    pub own: Vec<i64>,
    /// The settings to make tables at, smallest first.
    pub settings: Vec<Setting>,
    /// The place among them of the one that clues are about.
    pub usual: usize,
}

/// The numbers above 1 in the rules and in the params that are not `free`, ascending.
fn constants(rules: &Rules, free: &BTreeSet<usize>) -> Vec<i64> {
    let mut numbers = BTreeSet::new();
    for expr in rules.program().expressions() {
        numbers.extend(expr.parts().filter_map(Inspect::as_number));
    }
    for (param, value) in rules.param_values().iter().enumerate() {
        if !free.contains(&param) {
            let values = value.items().iter().chain([value]);
            numbers.extend(values.filter_map(Value::as_i64));
        }
    }
    numbers.range(2..).copied().collect()
}

impl<'a> Scope<'a> {
    pub fn new(rules: &'a Rules, request: &'a Request, budget: &Budget) -> Result<Self> {
        let program = rules.program();
        let free = request.any.iter().map(|name| rules.param_named(name));
        let free = free.collect::<Result<BTreeSet<usize>>>()?;
        let (mut names, mut own) = (Vec::new(), Vec::new());
        for &place in &free {
            let param = &program.params[place];
            let Some(value) = rules.param_values()[place].as_int() else {
                let message = msg!(
                    "a formula can hold for any `{name}` only if that is a number",
                    name = param.name
                );
                return Err(Error::input(message).at(rules.source(), param.default.expr.span));
            };
            names.push(param.name.clone());
            own.push(value.to_i64().unwrap_or(0));
        }
        let mut kinds = vec![Kind::Natural; free.len()];
        for axis in rules.axes() {
            names.push(axis.name.clone());
            kinds.push(axis.kind);
        }
        if kinds.len() > FIRST_LOCAL {
            return Err(Error::unreached(msg!(
                "formulas are sought over at most {FIRST_LOCAL} params and axes",
                FIRST_LOCAL
            )));
        }

        let mut scope = Self {
            rules,
            request,
            names,
            params: free.len(),
            kinds,
            constants: constants(rules, &free),
            boundaries: Boundaries::default(),
            alphabets: Vec::new(),
            words: Vec::new(),
            own,
            settings: Vec::new(),
            usual: 0,
        };
        scope.check_ranges()?;
        scope.choose_settings(budget);
        if scope.settings.is_empty() {
            budget.check()?;
            return Err(Error::input(msg!(
                "no value in the ranges of the params meets their conditions"
            )));
        }
        scope.gather_boundaries(budget);
        Ok(scope)
    }

    fn check_ranges(&self) -> Result<()> {
        for (name, range) in &self.request.ranges {
            let Some(input) = self.names.iter().position(|input| input == name) else {
                let error = Error::input(msg!(
                    "`{name}` is neither an axis nor a param named by --any",
                    name
                ));
                return Err(match closest(name, self.names.iter().map(String::as_str)) {
                    Some(meant) => error.help(msg!("did you mean `{meant}`?", meant)),
                    None => error,
                });
            };
            let kind = self.kinds[input];
            let suits = match range {
                Range::Numbers(_) => kind == Kind::Natural,
                Range::Lists { .. } => !matches!(kind, Kind::Natural | Kind::String),
                Range::Strings { .. } => kind == Kind::String,
                Range::One(value) => value.conform(&kind.ty()).is_some(),
            };
            let has_no_letters =
                matches!(range, Range::Strings { alphabet, .. } if alphabet.is_empty());
            if !suits || has_no_letters || range.size(kind) == 0 {
                return Err(Error::input(msg!(
                    "the range of `{name}` is empty, or not of its kind",
                    name
                )));
            }
        }
        Ok(())
    }

    fn gather_boundaries(&mut self, budget: &Budget) {
        self.boundaries = Boundaries::of(&self.settings[0].rules, budget);
        if let [_, .., last] = &self.settings[..] {
            // A number that changes with the params is no boundary of the game as a whole.
            let other = Boundaries::of(&last.rules, budget);
            self.boundaries
                .numbers
                .retain(|number| other.numbers.contains(number));
        }
        let words = self
            .boundaries
            .samples
            .iter()
            .map(|sample| sample.characters().to_vec());
        self.words = words.filter(|word| !word.is_empty()).collect();
        for input in self.params..self.kinds.len() {
            let alphabet = match self.given(input) {
                Some(Range::Strings { alphabet, .. }) if self.request.only_given_chars => {
                    self.words
                        .extend(alphabet.iter().map(|&letter| vec![letter]));
                    Alphabet::only(alphabet)
                }
                Some(Range::Strings { alphabet, .. }) => {
                    Alphabet::new(self.rules, &self.boundaries, Some(alphabet))
                }
                _ => Alphabet::new(self.rules, &self.boundaries, None),
            };
            self.alphabets.push(alphabet);
        }
    }

    /// The range that the user gave for an input.
    pub fn given(&self, input: usize) -> Option<&'a Range> {
        let mut ranges = self.request.ranges.iter();
        let (_, range) = ranges.rfind(|(name, _)| *name == self.names[input])?;
        Some(range)
    }

    /// The greatest number, or the greatest item, in the range that the user gave for an input.
    pub fn given_end(&self, input: usize) -> Option<i64> {
        match self.given(input)? {
            Range::Numbers(range) => (*range.end()).try_into().ok(),
            Range::Lists { max, .. } => (*max).try_into().ok(),
            Range::Strings { .. } | Range::One(_) => None,
        }
    }

    /// How many of the axes have a range from the user.
    pub fn given_axes(&self) -> usize {
        (self.params..self.kinds.len())
            .filter(|&input| self.given(input).is_some())
            .count()
    }

    /// Whether a formula is about an arranged position, which it is unless the user's ranges leave that out.
    pub fn covers(&self, position: &[Value]) -> bool {
        if self.request.ranges.is_empty() {
            return true;
        }
        let inputs = self.params..self.kinds.len();
        let program = self.rules.program();
        if !program.symmetric || program.start.is_some() {
            return inputs
                .zip(position)
                .all(|(input, value)| self.admits(input, value));
        }
        // Some ordering must fit. Fixed values choose first, and then each range takes the least number that it can.
        let (mut inputs, mut left) = (Vec::from_iter(inputs), position.to_vec());
        inputs.sort_by_key(|&input| self.allowed(input).1);
        inputs.into_iter().all(|input| {
            let place = left.iter().position(|value| self.admits(input, value));
            place.map(|place| left.remove(place)).is_some()
        })
    }

    fn admits(&self, input: usize, value: &Value) -> bool {
        match self.given(input) {
            None => true,
            Some(Range::Numbers(_)) => {
                let (low, high) = self.allowed(input);
                value.as_i64().map_or(high == u64::MAX, |number| {
                    (low..=high).contains(&(number as u64))
                })
            }
            Some(Range::Lists { lengths, .. }) => value.length() >= *lengths.start(),
            Some(Range::Strings { lengths, alphabet }) => {
                let is_given = value.characters().iter().all(|c| alphabet.contains(c));
                value.length() >= *lengths.start() && (is_given || !self.request.only_given_chars)
            }
            Some(Range::One(Value::List(only))) => {
                let mut only = only.to_vec();
                self.kinds[input].arrange(&mut only, &Value::from(0));
                value.items() == only
            }
            Some(Range::One(only)) => value == only,
        }
    }

    /// The least and the greatest value that the user allows an input that is a number.
    pub fn allowed(&self, input: usize) -> (u64, u64) {
        match self.given(input) {
            Some(Range::Numbers(range)) if range.start() == range.end() => {
                (*range.start(), *range.end())
            }
            Some(Range::Numbers(range)) => (*range.start(), u64::MAX),
            Some(Range::One(value)) => value
                .as_i64()
                .map_or((0, u64::MAX), |only| (only as u64, only as u64)),
            _ => (0, u64::MAX),
        }
    }

    /// The least and the greatest value of an axis that is a number, as far as trying small positions shows.
    pub fn bounds(&self, setting: &Setting, axis: usize, budget: &Budget) -> (u64, u64) {
        let (low, high) = self.allowed(self.params + axis);
        let program = setting.rules.program();
        let start = program.start.as_ref();
        let has_condition =
            program.condition.is_some() || start.is_some_and(|start| start.condition.is_some());
        if low == high || !has_condition {
            return (low, high);
        }
        let mut interpreter = Interpreter::new(&setting.rules, budget);
        interpreter.limit_steps(100_000);
        // A condition may hold the other axes above any of the rules' numbers.
        let high_enough = self.constants.last().map(|&largest| largest as u64 + 1);
        let mut is_legal = |&value: &u64| {
            let others = [value, 1, 0, 2, 3, value + 1, value / 2, 2 * value + 2];
            others.into_iter().chain(high_enough).any(|other| {
                let mut position = self.position_of_size(other);
                position[axis] = value.into();
                // Where the test itself fails, nothing is ruled out.
                !matches!(interpreter.opening(&position), Ok(None))
            })
        };
        let greatest = (low..=SCANNED / 2).rev().find(&mut is_legal);
        let least = (low..=SCANNED).find(is_legal).unwrap_or(low);
        match greatest {
            Some(greatest) if greatest < SCANNED / 4 => (least, greatest),
            _ => (least, high),
        }
    }

    /// A position with this number on each axis, or a list or a string about as long.
    fn position_of_size(&self, size: u64) -> Vec<Value> {
        let length = size.min(2 * SCANNED + 2);
        let axes = self.kinds[self.params..].iter().zip(&self.alphabets);
        let value = |(kind, alphabet): (&Kind, &Alphabet)| match kind {
            Kind::Natural => size.into(),
            Kind::String => Value::string(vec![alphabet.usual[0]; length as usize]),
            _ => Value::list(1..=length),
        };
        axes.map(value).collect()
    }
}
