//! What a formula must cover: the free params with their settings, and the axes with their bounds.

use std::collections::BTreeSet;

use grundy_base::{Budget, Error, Result, msg};
use grundy_lang::tree::Expr;
use grundy_lang::{Interpreter, Kind, Rules, Value, closest};
use grundy_solve::Range;

use super::Request;
use super::alphabet::Alphabet;
use super::boundaries::Boundaries;
use crate::find::expr::{FIRST_LOCAL, Inspect};
use crate::find::rows::Input;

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
    pub schema: Vec<Input>,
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
    let params = rules.param_values().iter().enumerate();
    let fixed = params.filter(|(param, _)| !free.contains(param));
    let in_params = fixed
        .flat_map(|(_, value)| value.items().iter().chain([value]))
        .filter_map(Value::as_i64);
    let parts = rules
        .program()
        .expressions()
        .into_iter()
        .flat_map(Expr::parts);
    let numbers: BTreeSet<i64> = parts
        .filter_map(Inspect::as_number)
        .chain(in_params)
        .collect();
    numbers.range(2..).copied().collect()
}

impl<'a> Scope<'a> {
    pub fn new(rules: &'a Rules, request: &'a Request, budget: &Budget) -> Result<Self> {
        let program = rules.program();
        let free = request
            .any
            .iter()
            .map(|name| rules.param_named(name))
            .collect::<Result<BTreeSet<usize>>>()?;
        if let Some(&param) = free
            .iter()
            .find(|&&param| rules.param_values()[param].as_int().is_none())
        {
            let param = &program.params[param];
            let message = msg!(
                "a formula can hold for any `{name}` only if that is a number",
                name = param.name
            );
            return Err(Error::input(message).at(rules.source(), param.default.expr.span));
        }
        let (mut names, mut schema) = (Vec::new(), Vec::new());
        for &param in &free {
            names.push(program.params[param].name.clone());
            schema.push(Input {
                kind: Kind::Natural,
                is_param: true,
            });
        }
        for axis in rules.axes() {
            names.push(axis.name.clone());
            schema.push(Input {
                kind: axis.kind,
                is_param: false,
            });
        }
        if schema.len() > FIRST_LOCAL {
            return Err(Error::unreached(msg!(
                "formulas are sought over at most {FIRST_LOCAL} params and axes",
                FIRST_LOCAL
            )));
        }

        let own = free
            .iter()
            .map(|&param| rules.param_values()[param].as_i64().unwrap_or(0))
            .collect();
        let mut scope = Self {
            rules,
            request,
            names,
            params: free.len(),
            schema,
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
            let kind = self.schema[input].kind;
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
        for input in self.params..self.schema.len() {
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
        self.request
            .ranges
            .iter()
            .rfind(|(name, _)| *name == self.names[input])
            .map(|(_, range)| range)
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
        (self.params..self.schema.len())
            .filter(|&input| self.given(input).is_some())
            .count()
    }

    /// Whether a formula is about an arranged position, which it is unless the user's ranges leave that out.
    pub fn covers(&self, position: &[Value]) -> bool {
        if self.request.ranges.is_empty() {
            return true;
        }
        let inputs = self.params..self.schema.len();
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
                let is_given = || {
                    value
                        .characters()
                        .iter()
                        .all(|letter| alphabet.contains(letter))
                };
                value.length() >= *lengths.start() && (!self.request.only_given_chars || is_given())
            }
            Some(Range::One(Value::List(only))) => {
                let mut only = only.to_vec();
                self.schema[input].kind.arrange(&mut only, &Value::from(0));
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
        if low == high
            || (program.condition.is_none()
                && program
                    .start
                    .as_ref()
                    .is_none_or(|start| start.condition.is_none()))
        {
            return (low, high);
        }
        let mut interpreter = Interpreter::new(&setting.rules, budget);
        interpreter.limit_steps(100_000);
        // A condition may hold the other axes above any of the rules' numbers.
        let high_enough = self.constants.last().map(|&largest| largest as u64 + 1);
        let mut legal = |&value: &u64| {
            [value, 1, 0, 2, 3, value + 1, value / 2, 2 * value + 2]
                .into_iter()
                .chain(high_enough)
                .any(|other| {
                    let length = other.min(2 * SCANNED + 2);
                    let companion =
                        |(place, field): (usize, &grundy_lang::tree::Field)| match field.kind {
                            _ if place == axis => value.into(),
                            Kind::Natural => other.into(),
                            Kind::String => {
                                Value::string(vec![self.alphabets[place].usual[0]; length as usize])
                            }
                            _ => Value::list(1..=length),
                        };
                    let position: Vec<Value> = setting
                        .rules
                        .axes()
                        .iter()
                        .enumerate()
                        .map(companion)
                        .collect();
                    // Where the test itself fails, nothing is ruled out.
                    !matches!(interpreter.opening(&position), Ok(None))
                })
        };
        let greatest = (low..=SCANNED / 2)
            .rev()
            .find(&mut legal)
            .filter(|&greatest| greatest < SCANNED / 4);
        (
            (low..=SCANNED).find(legal).unwrap_or(low),
            greatest.unwrap_or(high),
        )
    }
}
