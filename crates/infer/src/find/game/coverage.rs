//! The places where a guess must have been tested, if the game has positions there. Otherwise it is not offered.
//!
//! They lie beyond what it was fitted on, and beyond each number at which the rules may change.

use std::collections::BTreeSet;

use grundy_lang::{Kind, Value};

use super::boundaries::spread;
use super::candidate::Candidate;
use super::direction::Direction;
use super::sampler::Sampler;
use super::scope::Setting;
use super::stretch::LONGEST;
use super::tester::{Failure, Tester, Verdict};

/// How many tests must hold beyond a size.
const ENOUGH: usize = 4;
/// How many positions are made up in each of two passes.
const DRAWS: i64 = 200;
/// A table over this many values of a number shows its pattern by itself.
const LONG_RUN: i64 = 8;

impl Candidate<'_> {
    /// The sizes to be passed in a direction, ascending. `fitted` has the measure of each row that was fitted on.
    fn required_sizes(&self, direction: Direction, fitted: &[i64]) -> Vec<i64> {
        let (scope, mut sizes) = (self.scope, BTreeSet::new());
        if let Direction::OtherChars(_) = direction {
            return vec![0];
        }
        if let (Some(&least), Some(&greatest)) = (fitted.iter().min(), fitted.iter().max())
            && (matches!(direction, Direction::Length(_))
                || greatest.saturating_sub(least) < LONG_RUN)
        {
            sizes.insert(greatest);
        }
        for &(number, role) in &scope.boundaries.numbers {
            let applies = match direction {
                Direction::Length(axis) => {
                    role.is_length || scope.rules.axes()[axis].kind == Kind::String
                }
                Direction::Size(axis) => {
                    !role.is_length || scope.rules.axes()[axis].kind == Kind::Natural
                }
                _ => true,
            };
            if applies && number > 0 && !role.is_bound {
                sizes.insert(number);
            }
        }
        spread(&Vec::from_iter(sizes), 16)
    }

    /// How many tests have held beyond a size.
    fn held_beyond(&self, direction: Direction, size: i64) -> usize {
        let mut count = 0;
        for (params, held) in self.evidence.borrow().iter() {
            let measure =
                |position: &Vec<Value>| direction.of_position(self.scope, params, position);
            count += held.iter().map(measure).filter(|&own| own > size).count();
        }
        count
    }

    /// Tests stretched copies of `rows` until enough hold beyond `size`, or none seems to be in the game.
    fn go_beyond(
        &self,
        direction: Direction,
        size: i64,
        setting: &Setting,
        rows: &[usize],
    ) -> Result<(), Failure> {
        let (scope, bases) = (self.scope, self.bases(rows));
        // Positions of one size differ greatly in cost, so the first pass looks for cheap ones.
        let passes = [self.work.left() / (4 * DRAWS as u64), self.work.left() / 4];
        let mut sampler = Sampler::new(scope, setting, &[], 7, self.work.budget());
        let mut tester = Tester::new(self, setting);
        // Of a length that is out of reach, it can only be seen whether the game comes near it.
        let is_too_long = matches!(direction, Direction::Length(_)) && size >= LONGEST;
        let (mut held, mut is_open) = (BTreeSet::new(), false);
        for (pass, draw) in (0..2 * DRAWS).map(|count| (count / DRAWS, count % DRAWS)) {
            let allowance = passes[pass as usize];
            let base = &bases[sampler.random.usize(..bases.len().min(2 + draw as usize))];
            // Mostly just beyond the size, and late in a pass now and then up to twice as far.
            let most = if draw % 8 == 7 && draw > DRAWS / 2 {
                size.max(0)
            } else {
                draw / 8
            };
            let step = sampler.random.i64(0..=most);
            let drawn =
                sampler.stretched(base, direction, size.saturating_add(1).saturating_add(step));
            let Ok(Some(position)) = setting.rules.arrange_axes(&drawn) else {
                continue;
            };
            let least = if is_too_long {
                LONGEST
            } else {
                size.saturating_add(1)
            };
            if direction.of_position(scope, &setting.params, &position) < least
                || held.contains(&position)
            {
                continue;
            }
            match tester.test(&position, allowance)? {
                Verdict::Outside => {}
                _ if is_too_long => return Err(Failure::Untested),
                Verdict::TooCostly => is_open = true,
                Verdict::Holds(_) => {
                    held.insert(position);
                }
            }
            if held.len() == ENOUGH {
                return Ok(());
            }
            if self.work.left() == 0 {
                return Err(Failure::Untested);
            }
        }
        if is_open {
            Err(Failure::Untested)
        } else {
            Ok(())
        }
    }

    /// Makes the tests that are still due. The first `fitted` rows are those that the guess was fitted on.
    pub fn complete_coverage(&self, fitted: usize) -> Result<(), Failure> {
        let (scope, allowance) = (self.scope, self.work.left());
        for direction in Direction::all(scope) {
            let measures: Vec<i64> = (0..self.rows.len())
                .map(|row| direction.of_row(scope, self.rows, row))
                .collect();
            // The rows that go furthest are the best to go on from.
            let Some(furthest) = (0..measures.len()).rev().max_by_key(|&row| measures[row]) else {
                continue;
            };
            let params = &self.rows.inputs(furthest)[..scope.params];
            let sizes = self.required_sizes(direction, &measures[..fitted]);
            for size in sizes.into_iter().rev() {
                let in_tables = measures.iter().filter(|&&measure| measure > size).count();
                if in_tables.max(self.held_beyond(direction, size)) >= ENOUGH {
                    break;
                }
                let mut rows = self.rows_at(params);
                let setting = if let Direction::Param(param) = direction {
                    (1..DRAWS).find_map(|step| {
                        scope.setting_with(param, size.saturating_add(step), self.work.budget())
                    })
                } else {
                    rows.retain(|&row| measures[row] >= measures[furthest] - 1);
                    scope.setting(params.to_vec(), self.work.budget())
                };
                if let Some(setting) = setting {
                    self.work.with_allowance(allowance, || {
                        self.go_beyond(direction, size, &setting, &rows)
                    })?;
                }
            }
        }
        Ok(())
    }
}
