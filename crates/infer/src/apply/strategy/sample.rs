//! Won positions, drawn from a fixed seed, to try guesses on.

use std::collections::HashSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use grundy_base::{Budget, Result, unless_failed};
use grundy_lang::tree::Field;
use grundy_lang::{Formula, Int, Interpreter, Kind, Rules, State, Value};
use grundy_solve::Solver;

use crate::apply::game::{orderings, value_by};
use crate::apply::search::SOLVER_WORK;

const SAMPLES_OF_A_SIZE: usize = 48;
const DRAWS_OF_A_SIZE: usize = 1000;
/// After so many draws that repeat an earlier one or are too costly, a size has little more to give.
const WASTED_DRAWS: usize = 100;
/// How many settings of the params are tried.
const GAMES: usize = 12;
/// The most steps that the rules and the formula may take on a draw.
const STEPS: u64 = 1 << 14;

/// A position, with a value that some move from it must reach.
pub(crate) struct Sample {
    /// The place of its rules among the games.
    pub game: usize,
    /// The fields in each of their orderings, the ascending one first, with the wanted value after them.
    pub inputs: Vec<Vec<Value>>,
}

/// Which positions are drawn.
pub(crate) struct Sampling<'a> {
    /// What tells which are won; without it the solver does.
    pub formula: Option<&'a Formula>,
    /// The sizes of numbers, in bits. Large ones come first, since a guess seldom fits them by chance.
    pub sizes: &'a [u32],
    /// Whether they must arise in play from a `start`, rather than be any legal state.
    pub in_play: bool,
    /// Whether any smaller value may be wanted, and not only 0.
    pub every_value: bool,
}

/// The rules with other values, of these sizes in bits, for the integer params in `any`; and the rules as they are.
pub(crate) fn games(rules: &Rules, any: &[String], sizes: &[u32], budget: &Budget) -> Vec<Rules> {
    let is_number = |name: &&String| {
        let at = rules.param_named(name);
        at.is_ok_and(|at| rules.param_values()[at].as_int().is_some())
    };
    let names: Vec<&String> = any.iter().filter(is_number).collect();
    let mut rng = Rng::with_seed(1);
    let mut games = Vec::new();
    // Many draws may break a `where`.
    for bits in sizes.iter().cycle().take(100) {
        if names.is_empty() || games.len() + 1 == GAMES {
            break;
        }
        let draw = |name| (name, Value::from(rng.u64(..1 << bits)));
        let settings: Vec<_> = names.iter().map(draw).collect();
        if let Ok(game) = rules.with_params_within(&settings, budget) {
            games.push(game);
        }
    }
    games.push(rules.clone());
    games
}

fn random_fields(rng: &mut Rng, fields: &[Field], bits: u32, alphabet: &[char]) -> Vec<Value> {
    // Numbers of unlike sizes, and round ones, often take another branch of a formula.
    let number = |rng: &mut Rng| match (rng.u64(..1 << bits), rng.u32(..8)) {
        (n, 0) => n >> rng.u32(..bits),
        (n, 1) => n & u64::MAX << rng.u32(..bits),
        (n, _) => n,
    };
    let lengths = 1..(bits as usize + 3).min(8);
    let value = |field: &Field| match field.kind {
        Kind::Natural => number(rng).into(),
        Kind::String => {
            let len = rng.usize(lengths.clone());
            Value::string((0..len).map(|_| alphabet[rng.usize(..alphabet.len())]))
        }
        _ => {
            let len = rng.usize(lengths.clone());
            let mut items: Vec<_> = (0..len).map(|_| number(rng)).collect();
            if rng.bool() {
                items.sort_unstable();
            }
            Value::list(items)
        }
    };
    fields.iter().map(value).collect()
}

/// Draws and values the positions of one game.
struct Sampler<'a> {
    interpreter: Interpreter<'a>,
    solver: Solver<'a>,
    alphabet: Vec<char>,
    seen: HashSet<State>,
}

impl Sampler<'_> {
    /// A legal state, unless the draw is illegal.
    fn draw(&mut self, rng: &mut Rng, bits: u32, in_play: bool) -> Result<Option<State>> {
        let rules = self.interpreter.rules();
        self.interpreter.limit_steps(STEPS);
        if !in_play {
            let fields = random_fields(rng, &rules.program().fields, bits, &self.alphabet);
            return self.interpreter.state(fields);
        }
        let axes = random_fields(rng, rules.axes(), bits, &self.alphabet);
        let Some(mut state) = self.interpreter.opening(&axes)? else {
            return Ok(None);
        };
        let longest = 1 << rng.u32(..6);
        for _ in 0..rng.u32(..longest) {
            let options = self.interpreter.options(&state)?;
            let parts: Vec<State> = options.into_iter().flat_map(|option| option.to).collect();
            match rng.choice(parts) {
                Some(next) => state = next,
                None => break,
            }
        }
        Ok(Some(state))
    }

    /// The value of a state in which the player to move wins by a `move` or a `split`; 0 for any other.
    fn value(&mut self, state: &State, formula: Option<&Formula>) -> Result<Int> {
        if self.interpreter.verdict(state)?.is_some() {
            return Ok(Int::ZERO);
        }
        let value = match formula {
            Some(formula) => value_by(&mut self.interpreter, formula, state)?,
            None => self.solver.limit_work(SOLVER_WORK).value(state)?.into(),
        };
        // Under misère play a position without moves is won as it stands.
        if self.interpreter.rules().is_misere() {
            let mut has_moves = false;
            let looked = self.interpreter.each_option(state, false, &mut |_| {
                has_moves = true;
                Ok(ControlFlow::Break(()))
            });
            if unless_failed(looked)?.is_some() && !has_moves {
                return Ok(Int::ZERO);
            }
        }
        Ok(value)
    }
}

/// Distinct positions in which the player to move wins by a `move` or a `split`, large ones first.
pub(crate) fn won_positions(
    games: &[Rules],
    sampling: &Sampling,
    budget: &Budget,
) -> Result<Vec<Sample>> {
    let mut samplers = Vec::new();
    for game in games {
        let mut alphabet = game.alphabet();
        if alphabet.len() < 2 {
            alphabet.extend('a'..='c');
        }
        samplers.push(Sampler {
            interpreter: Interpreter::new(game, budget),
            solver: Solver::new(game, budget),
            alphabet,
            seen: HashSet::new(),
        });
    }
    let mut rng = Rng::with_seed(2);
    let mut samples = Vec::new();
    for &bits in sampling.sizes {
        let enough = samples.len() + SAMPLES_OF_A_SIZE;
        let mut wasted = 0;
        for game in (0..games.len()).cycle().take(DRAWS_OF_A_SIZE) {
            if samples.len() == enough || wasted == WASTED_DRAWS {
                break;
            }
            let sampler = &mut samplers[game];
            let state = match unless_failed(sampler.draw(&mut rng, bits, sampling.in_play))? {
                Some(None) => continue,
                Some(Some(state)) if sampler.seen.insert(state.clone()) => state,
                _ => {
                    wasted += 1;
                    continue;
                }
            };
            let Some(value) = unless_failed(sampler.value(&state, sampling.formula))? else {
                wasted += 1;
                continue;
            };
            if value <= Int::ZERO {
                continue;
            }
            let want = if sampling.every_value {
                rng.u64(..value.to_u64().unwrap_or(u64::MAX))
            } else {
                0
            };
            let mut inputs = orderings(&games[game], &state);
            for fields in &mut inputs {
                fields.push(want.into());
            }
            samples.push(Sample { game, inputs });
        }
    }
    Ok(samples)
}
