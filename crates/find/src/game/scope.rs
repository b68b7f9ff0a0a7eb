//! What a formula must cover: the free params with their settings, and the axes with their bounds.

use std::collections::BTreeSet;

use grundy_base::{Budget, Error, Result, msg};
use grundy_lang::tree::{Clause, Expr, ExprKind};
use grundy_lang::{Interpreter, Kind, Rules, Value, closest};
use grundy_solve::Range;

use super::Request;
use crate::expr::{FIRST_LOCAL, Names};
use crate::rows::Input;

/// Params and axes are tried up to here in the search for legal values.
const SCANNED: u64 = 200;

/// The rules at one value of each free param.
#[derive(Clone)]
pub(super) struct Setting {
    pub params: Vec<i64>,
    pub rules: Rules,
}

pub(super) struct Scope<'a> {
    pub rules: &'a Rules,
    pub request: &'a Request,
    pub names: Names,
    pub schema: Vec<Input>,
    /// The numbers that stand in the rules, ascending.
    pub constants: Vec<i64>,
    pub alphabet: Vec<char>,
    /// The settings to make tables at, smallest first.
    pub settings: Vec<Setting>,
    usual: usize,
}

/// The expressions that say what the moves are.
fn expressions(rules: &Rules) -> Vec<&Expr> {
    let program = rules.program();
    let start = program.start.iter().flat_map(|start| start.condition.iter().chain([&start.state]));
    let bodies = start.chain(&program.condition).chain(program.defs.iter().map(|def| &def.body));
    let bodies = bodies.chain(program.endings.iter().map(|ending| &ending.condition));
    let moves = program.moves.iter().flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.target]));
    bodies.map(|body| &body.expr).chain(moves).collect()
}

impl<'a> Scope<'a> {
    pub fn new(rules: &'a Rules, request: &'a Request, budget: &Budget) -> Result<Self> {
        let program = rules.program();
        let free = request.any.iter().map(|name| rules.param_named(name)).collect::<Result<BTreeSet<usize>>>()?;
        if let Some(&param) = free.iter().find(|&&param| rules.param_values()[param].as_int().is_none()) {
            let param = &program.params[param];
            let message = msg!("a formula can hold for any `{name}` only if that is a number", name = param.name);
            return Err(Error::input(message).at(rules.source(), param.default.expr.span));
        }
        let params =
            free.iter().map(|&param| (&program.params[param].name, Input { kind: Kind::Natural, is_param: true }));
        let axes = rules.axes().iter().map(|axis| (&axis.name, Input { kind: axis.kind, is_param: false }));
        let (inputs, schema): (Vec<String>, Vec<Input>) =
            params.chain(axes).map(|(name, input)| (name.clone(), input)).unzip();
        if schema.len() > usize::from(FIRST_LOCAL) {
            return Err(Error::unreached(msg!(
                "formulas are sought over at most {FIRST_LOCAL} params and axes",
                FIRST_LOCAL
            )));
        }
        let taken = program.params.iter().map(|param| &param.name).chain(program.defs.iter().map(|def| &def.name));
        let names = Names { inputs, params: free.len(), taken: taken.cloned().collect() };
        let (constants, alphabet, settings) = Default::default();
        let mut scope = Self { rules, request, names, schema, constants, alphabet, settings, usual: 0 };
        scope.check_ranges()?;
        scope.gather_literals(&free);
        scope.choose_settings(
            free.iter().map(|&param| rules.param_values()[param].as_i64().unwrap_or(0)).collect(),
            budget,
        );
        if scope.settings.is_empty() {
            budget.check()?;
            return Err(Error::input(msg!("no value in the ranges of the params meets their conditions")));
        }
        Ok(scope)
    }

    fn check_ranges(&self) -> Result<()> {
        for (name, range) in &self.request.ranges {
            let Some(input) = self.names.inputs.iter().position(|input| input == name) else {
                let error = Error::input(msg!("`{name}` is neither an axis nor a param named by --any", name));
                return Err(match closest(name, self.names.inputs.iter().map(String::as_str)) {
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
            if !suits || range.size(kind) == 0 {
                return Err(Error::input(msg!("the range of `{name}` is empty, or not of its kind", name)));
            }
        }
        Ok(())
    }

    fn gather_literals(&mut self, free: &BTreeSet<usize>) {
        let fixed = self.rules.param_values().iter().enumerate().filter(|(param, _)| !free.contains(param));
        let mut values: Vec<Value> = fixed.map(|(_, value)| value.clone()).collect();
        for expr in expressions(self.rules) {
            expr.any(&mut |part| {
                values.extend(if let ExprKind::Literal(value) = &part.kind { Some(value.clone()) } else { None });
                false
            });
        }
        let numbers = values.iter().flat_map(|value| value.items().iter().chain([value])).filter_map(Value::as_i64);
        self.constants = numbers.filter(|&number| number > 1).collect::<BTreeSet<_>>().into_iter().collect();
        let mut letters: BTreeSet<char> = values.iter().flat_map(Value::characters).copied().collect();
        // Rules that name no character compare them with each other, and a third one shows more of that.
        letters.extend(
            "abc"
                .chars()
                .filter(|letter| !letters.contains(letter))
                .take([3, 1, 0][letters.len().min(2)])
                .collect::<Vec<_>>(),
        );
        self.alphabet = letters.into_iter().collect();
    }

    /// The range that the user gave for an input.
    pub fn given(&self, input: usize) -> Option<&Range> {
        self.request.ranges.iter().rfind(|(name, _)| *name == self.names.inputs[input]).map(|(_, range)| range)
    }

    /// Whether the user's ranges leave out small positions, so that a formula need not hold at the options of one.
    pub fn is_narrowed(&self) -> bool {
        (self.names.params..self.schema.len()).filter_map(|axis| self.given(axis)).any(|range| match range {
            Range::Numbers(range) => *range.start() > 0 || *range.end() == 0,
            Range::Lists { lengths, .. } => *lengths.start() > 0,
            Range::Strings { .. } | Range::One(_) => true,
        })
    }

    /// The least and the greatest value that the user allows an input that is a number.
    pub fn allowed(&self, input: usize) -> (u64, u64) {
        match self.given(input) {
            Some(Range::Numbers(range)) if range.start() == range.end() => (*range.start(), *range.end()),
            Some(Range::Numbers(range)) => (*range.start(), u64::MAX),
            Some(Range::One(value)) => value.as_i64().map_or((0, u64::MAX), |only| (only as u64, only as u64)),
            _ => (0, u64::MAX),
        }
    }

    /// The rules at these values of the free params, if those are allowed.
    pub fn setting(&self, params: Vec<i64>, budget: &Budget) -> Option<Setting> {
        let named: Vec<(&String, Value)> =
            self.names.inputs.iter().zip(params.iter().map(|&value| value.into())).collect();
        Some(Setting { rules: self.rules.with_params_within(&named, budget).ok()?, params })
    }

    /// A setting whose params are `offsets` above the least that the user allows.
    pub fn setting_at(&self, offsets: impl IntoIterator<Item = u64>, budget: &Budget) -> Option<Setting> {
        let value = |(param, offset): (usize, u64)| {
            let (low, high) = self.allowed(param);
            low.saturating_add(offset).min(high) as i64
        };
        self.setting(offsets.into_iter().enumerate().map(value).collect(), budget)
    }

    fn choose_settings(&mut self, own: Vec<i64>, budget: &Budget) {
        let count = self.names.params;
        let (small, all) = if count > 1 { (28, 38) } else { (13, 19) };
        let mut random = fastrand::Rng::with_seed(1);
        let cube = |side: u64| {
            let corners = (0..side.saturating_pow(count as u32).min(4096)).map(move |code| {
                (0..count as u32).map(|place| code / side.saturating_pow(place) % side).collect::<Vec<u64>>()
            });
            corners.filter(move |offsets| count == 0 || offsets.contains(&(side - 1)))
        };
        let mut smallest = (1..=SCANNED).flat_map(cube).take(20_000);
        for attempt in 0..20_000 {
            let offsets = match self.settings.len() < small {
                true => smallest.next(),
                false => Some(
                    (0..count)
                        .map(|_| random.u64(..16 + 9 * (self.settings.len() - small) as u64 + attempt / 100))
                        .collect(),
                ),
            };
            let Some(offsets) = offsets.filter(|_| self.settings.len() < all && (count > 0 || attempt == 0)) else {
                break;
            };
            let setting = self.setting_at(offsets, budget);
            self.settings.extend(setting.filter(|new| self.settings.iter().all(|old| old.params != new.params)));
        }
        let within =
            |(param, &value): (usize, &i64)| (self.allowed(param).0..=self.allowed(param).1).contains(&(value as u64));
        if self.settings.is_empty() && own.iter().enumerate().all(within) {
            // The conditions allow only large values, so look near those that the rules have.
            let near = |step: i64| self.setting(own.iter().map(|value| value.saturating_add(step)).collect(), budget);
            self.settings = (0..SCANNED as i64).filter_map(near).take(small).collect();
        }
        self.usual = self.settings.iter().take(8).position(|setting| setting.params == own).unwrap_or(0);
    }

    /// The setting that clues are about: the rules' own, if it is among the first.
    pub fn usual_params(&self) -> &[i64] {
        &self.settings[self.usual].params
    }

    /// The least and the greatest value of an axis that is a number, as far as trying small positions shows.
    pub fn bounds(&self, setting: &Setting, axis: usize, budget: &Budget) -> (u64, u64) {
        let (low, high) = self.allowed(self.names.params + axis);
        let program = setting.rules.program();
        if low == high
            || (program.condition.is_none() && program.start.as_ref().is_none_or(|start| start.condition.is_none()))
        {
            return (low, high);
        }
        let mut interpreter = Interpreter::new(&setting.rules, budget);
        interpreter.limit_steps(100_000);
        let mut legal = |&value: &u64| {
            [value, 1, 0, 2, 3, value + 1, value / 2, 2 * value + 2].into_iter().any(|other| {
                let companion = |(place, field): (usize, &grundy_lang::tree::Field)| match field.kind {
                    _ if place == axis => value.into(),
                    Kind::Natural => other.into(),
                    Kind::String => Value::string(vec![self.alphabet[0]; other as usize]),
                    _ => Value::list(1..=other),
                };
                let position: Vec<Value> = setting.rules.axes().iter().enumerate().map(companion).collect();
                // Where the test itself fails, nothing is ruled out.
                !matches!(interpreter.opening(&position), Ok(None))
            })
        };
        let greatest = (low..=SCANNED / 2).rev().find(&mut legal).filter(|&greatest| greatest < SCANNED / 4);
        ((low..=SCANNED).find(legal).unwrap_or(low), greatest.unwrap_or(high))
    }
}
