//! Tests a guess where it is likeliest to fail: at what the rules name, and past the edges of the tables.

use grundy_base::Budget;
use grundy_lang::tree::Body;
use grundy_lang::{Interpreter, Kind, Value};

use super::boundaries::{Boundaries, spread};
use super::candidate::Candidate;
use super::direction::Direction;
use super::sampler::{MOST_BITS, Sampler};
use super::scope::Setting;
use super::stretch::LONGEST;
use super::tester::{Failure, Tester, Verdict};

const POSITIONS: usize = 2400;
/// How many of the rules' numbers, samples and comparisons are aimed at.
const BOUNDARIES: usize = 32;
/// An aim is given up after so many tests that cost too much.
const COSTLY_TESTS: u8 = 3;
/// With less than this, no position is solved.
const LEAST_ALLOWANCE: u64 = 1_500_000;
/// How many of the smallest positions are tested at a setting that has no tables.
const SMALLEST: usize = 32;

enum Aim<'a> {
    At(Direction, i64),
    /// A list or a string of the rules, on an axis.
    Sample(usize, Value),
    /// The size on an axis at which a comparison turns.
    Turn(usize, &'a Body),
}

/// The position with another number, or another last item, on one axis.
fn with_number(base: &[Value], axis: usize, number: i64) -> Vec<Value> {
    let mut position = base.to_vec();
    position[axis] = match base[axis].items().split_last() {
        _ if base[axis].as_int().is_some() => number.into(),
        Some((_, rest)) => Value::list(rest.iter().cloned().chain([number.into()])),
        None => Value::list([number]),
    };
    position
}

/// By bisection, a number on an axis at which a comparison of the fields comes out otherwise than just before.
fn turn(
    interpreter: &mut Interpreter,
    comparison: &Body,
    base: &[Value],
    axis: usize,
) -> Option<i64> {
    let program = interpreter.rules().program();
    let mut truth = |number: i64| {
        let mut fields = with_number(base, axis, number);
        if let Some(start) = &program.start {
            let state = interpreter.body(&start.state, &fields).ok()?;
            fields = if program.fields.len() == 1 {
                vec![state]
            } else {
                state.items().to_vec()
            };
        }
        interpreter.body(comparison, &fields).ok()
    };
    let (mut low, mut high) = (1, 1 << MOST_BITS);
    let first = truth(low)?;
    if truth(high)? == first {
        return None;
    }
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        if truth(middle)? == first {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(high)
}

impl Candidate<'_> {
    /// The rows at these values of the params.
    pub fn rows_at(&self, params: &[i64]) -> Vec<usize> {
        (0..self.rows.len())
            .filter(|&row| self.rows.inputs(row).starts_with(params))
            .collect()
    }

    /// The positions of the first few of some rows, which are small, and of a spread of the others.
    pub fn bases(&self, rows: &[usize]) -> Vec<Vec<Value>> {
        let (first, rest) = rows.split_at(rows.len().min(SMALLEST));
        let position = |&row: &usize| self.rows.values(row).split_off(self.scope.params);
        first
            .iter()
            .chain(&spread(rest, 2 * SMALLEST))
            .map(position)
            .collect()
    }

    fn aims<'m>(&self, boundaries: &'m Boundaries, rows: &[usize]) -> Vec<Aim<'m>> {
        let (scope, mut aims) = (self.scope, Vec::new());
        // The tables are full of smaller ones.
        let mut numbers = boundaries.values();
        numbers.retain(|&number| number > 3);
        let mut numbers = spread(&numbers, BOUNDARIES);
        let in_guess = self.constants.iter().filter(|&&number| number > 8);
        numbers.extend(in_guess.take(BOUNDARIES / 4));
        for direction in Direction::all(scope) {
            let measure = |&row: &usize| direction.of_row(scope, self.rows, row);
            let edge = rows.iter().map(measure).fold(0, i64::max);
            let mut sizes = vec![
                edge.saturating_add(2),
                edge.saturating_add(4),
                edge.saturating_mul(2),
            ];
            match direction {
                Direction::Param(_) => continue,
                Direction::OtherChars(_) => sizes = vec![1, 3],
                Direction::Length(_) => {
                    sizes.push(70);
                    sizes.extend(numbers.iter().filter(|&&length| length <= LONGEST));
                }
                Direction::Size(axis) => {
                    sizes.extend(numbers.iter().chain(&[1 << 12, 1 << 40]));
                    if let Some(end) = scope.given_end(scope.params + axis) {
                        sizes.push(end);
                    }
                    for comparison in boundaries.comparisons.iter().take(BOUNDARIES) {
                        aims.push(Aim::Turn(axis, comparison));
                    }
                }
            }
            sizes.sort_unstable();
            sizes.dedup();
            aims.extend(sizes.into_iter().map(|size| Aim::At(direction, size)));
        }
        for (axis, field) in scope.rules.axes().iter().enumerate() {
            let suits = |sample: &&Value| match sample {
                Value::Str(_) => field.kind == Kind::String,
                _ => !matches!(field.kind, Kind::String | Kind::Natural),
            };
            let samples: Vec<&Value> = boundaries.samples.iter().filter(suits).collect();
            for sample in spread(&samples, BOUNDARIES) {
                aims.push(Aim::Sample(axis, sample.clone()));
            }
        }
        aims
    }

    /// Tests some `positions` at one setting. They are made from `rows`, which may be those of another.
    fn aim_at_setting(
        &self,
        setting: &Setting,
        rows: &[usize],
        positions: usize,
    ) -> Result<(), Failure> {
        let boundaries = Boundaries::of(&setting.rules, self.work.budget());
        let bases = self.bases(rows);
        let aims = self.aims(&boundaries, rows).into_iter();
        let mut aims: Vec<(Aim, u8)> = aims.map(|aim| (aim, COSTLY_TESTS)).collect();
        let named = [boundaries.values(), self.constants.clone()].concat();
        let mut sampler = Sampler::new(self.scope, setting, &named, 4, self.work.budget());
        let mut tester = Tester::new(self, setting);
        let mut interpreter = Interpreter::new(&setting.rules, self.work.budget());
        let allowance = (self.work.left() / (2 * aims.len() + 1) as u64).max(LEAST_ALLOWANCE);
        if !self.scope.has_setting(&setting.params) {
            let smallest = bases.iter().take(SMALLEST);
            for base in smallest.take_while(|_| self.work.left() > 0) {
                tester.test(base, allowance)?;
            }
        }
        // The aims take turns, so that each has had some if the work runs out.
        for round in 0..positions.div_ceil(aims.len().max(1)).clamp(3, 200) {
            let nudge = [0, 1, -1, 0, 2, 0, 1, 3][round % 8];
            for (aim, tries_left) in aims.iter_mut().filter(|(_, tries_left)| *tries_left > 0) {
                if self.work.left() == 0 || bases.is_empty() {
                    return Ok(());
                }
                // Small bases first: a position that is large in one way only is the cheapest to test.
                let base = &bases[sampler.random.usize(..bases.len().min(4 + 8 * round))];
                let position = match aim {
                    Aim::At(direction, size) => {
                        sampler.stretched(base, *direction, size.saturating_add(nudge))
                    }
                    Aim::Sample(axis, sample) => sampler.holding(base, *axis, sample),
                    Aim::Turn(axis, comparison) => {
                        interpreter.limit_steps(2_000);
                        self.work.goes_on(20_000);
                        let Some(number) = turn(&mut interpreter, comparison, base, *axis) else {
                            continue;
                        };
                        with_number(base, *axis, number + nudge)
                    }
                };
                if let Verdict::TooCostly = tester.test(&position, allowance)? {
                    *tries_left -= 1;
                }
            }
        }
        Ok(())
    }

    /// Settings without tables in which a param is as the rules have it, or at one of their numbers.
    fn boundary_settings(&self, budget: &Budget) -> Vec<Setting> {
        let scope = self.scope;
        let numbers = spread(&scope.boundaries.values(), BOUNDARIES / 2);
        let mut candidates = vec![scope.own.clone()];
        for nudge in [0, 1, -1] {
            for param in 0..scope.params {
                for number in numbers.iter().copied().chain(scope.given_end(param)) {
                    let value = number.saturating_add(nudge);
                    if let Some(setting) = scope.setting_with(param, value, budget) {
                        candidates.push(setting.params);
                    }
                }
            }
        }
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..BOUNDARIES {
            let drawn = scope.own.iter().map(|_| random.choice(&numbers).copied());
            if let Some(params) = drawn.collect() {
                candidates.push(params);
            }
        }
        let mut settings: Vec<Setting> = Vec::new();
        for params in candidates {
            if !scope.has_setting(&params)
                && settings.iter().all(|known| known.params != params)
                && let Some(setting) = scope.allowed_setting(params, budget)
            {
                settings.push(setting);
            }
        }
        settings
    }

    /// Tests at the numbers and words of the rules, and at stretched copies of the tables' positions.
    pub fn at_boundaries(&self) -> Result<(), Failure> {
        let tabled = spread(&self.scope.settings, 3);
        let others = self.boundary_settings(self.work.budget());
        for (done, setting) in tabled.iter().enumerate() {
            let rows = self.rows_at(&setting.params);
            let parts = tabled.len() - done + others.len().min(3);
            self.work.share(parts, || {
                self.aim_at_setting(setting, &rows, POSITIONS / tabled.len())
            })?;
        }
        let mut rows = self.rows_at(self.scope.usual_params());
        rows.truncate(8 * SMALLEST);
        for (done, setting) in others.iter().enumerate() {
            let positions = POSITIONS / 2 / others.len();
            self.work.share(others.len() - done, || {
                self.aim_at_setting(setting, &rows, positions)
            })?;
        }
        Ok(())
    }
}
