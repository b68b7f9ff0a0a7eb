//! Won positions of all sizes, drawn from a fixed seed, to try a strategy on.

use fastrand::Rng;
use grundy_base::{Budget, Result, unless_failed};
use grundy_lang::{Int, Interpreter, Kind, Rules, Value};

use crate::apply::Claim;
use crate::apply::solution::{orderings, worth};

/// The sizes of numbers, in bits. Large ones come first, since a guess seldom fits them by chance.
const SIZES: [u32; 7] = [59, 45, 20, 9, 5, 3, 2];
const SAMPLES_OF_A_SIZE: usize = 48;
const DRAWS_OF_A_SIZE: usize = 1000;
/// How many settings of the params are tried.
const GAMES: usize = 12;
/// The most steps that a formula may take on a sample.
const STEPS: u64 = 1 << 14;

/// A position, with a value that some move from it must reach.
pub(crate) struct Sample {
    /// The place of its rules among the games.
    pub game: usize,
    /// The fields in each of their orderings, with the wanted value after them.
    pub inputs: Vec<Vec<Value>>,
}

/// The rules as they are, and with other values for the params in `any`.
pub(crate) fn games(rules: &Rules, any: &[String], budget: &Budget) -> Vec<Rules> {
    let mut rng = Rng::with_seed(1);
    let is_number = |name: &str| {
        rules
            .param_named(name)
            .is_ok_and(|at| rules.param_values()[at].as_int().is_some())
    };
    let draws = (0..if any.is_empty() { 0 } else { 100 }).filter_map(|draw| {
        let settings: Vec<_> = any
            .iter()
            .filter(|name| is_number(name))
            .map(|name| (name, Value::from(rng.u64(..1 << [30, 12, 3][draw % 3]))))
            .collect();
        rules.with_params_within(&settings, budget).ok()
    });
    let mut games: Vec<_> = draws.take(GAMES - 1).collect();
    games.push(rules.clone());
    games
}

fn field(rng: &mut Rng, kind: Kind, bits: u32) -> Value {
    // Numbers of unlike sizes, and round ones, often take another branch of a formula.
    let number = |rng: &mut Rng| match (rng.u64(..1 << bits), rng.u32(..8)) {
        (n, 0) => n >> rng.u32(..bits),
        (n, 1) => n & u64::MAX << rng.u32(..bits),
        (n, _) => n,
    };
    match kind {
        Kind::Natural => number(rng).into(),
        Kind::String => Value::string((0..rng.usize(1..8)).map(|_| rng.char('a'..='c'))),
        _ => {
            let mut items: Vec<_> = (0..rng.usize(1..8)).map(|_| number(rng)).collect();
            if rng.bool() {
                items.sort_unstable();
            }
            Value::list(items)
        }
    }
}

/// Positions in which the player to move wins by a `move` or a `split`, large ones first.
pub(crate) fn won_positions(
    games: &[Rules],
    claim: &Claim,
    every_value: bool,
    budget: &Budget,
) -> Result<Vec<Sample>> {
    let (mut rng, mut samples) = (Rng::with_seed(2), Vec::new());
    let mut interpreters: Vec<_> = games
        .iter()
        .map(|game| Interpreter::new(game, budget))
        .collect();
    for bits in SIZES {
        let enough = samples.len() + SAMPLES_OF_A_SIZE;
        for game in (0..games.len()).cycle().take(DRAWS_OF_A_SIZE) {
            let (rules, interpreter) = (&games[game], &mut interpreters[game]);
            interpreter.limit_steps(STEPS);
            let fields = rules
                .program()
                .fields
                .iter()
                .map(|one| field(&mut rng, one.kind, bits))
                .collect();
            let Some(Some(state)) = unless_failed(interpreter.state(fields))? else {
                continue;
            };
            let is_open = unless_failed(interpreter.verdict(&state))? == Some(None);
            let Some(value) = unless_failed(worth(interpreter, claim, &state))?
                .filter(|value| is_open && *value > Int::ZERO)
            else {
                continue;
            };
            // Under misère play a position without moves is won as it stands.
            let mut has_moves = !rules.is_misere();
            let stop = &mut |_| {
                has_moves = true;
                Ok(std::ops::ControlFlow::Break(()))
            };
            if rules.is_misere()
                && unless_failed(interpreter.each_option(&state, false, stop))?.is_some()
                && !has_moves
            {
                continue;
            }
            let want = if every_value {
                rng.u64(..value.to_u64().unwrap_or(u64::MAX))
            } else {
                0
            };
            let inputs = orderings(rules, &state)
                .into_iter()
                .map(|fields| [fields, vec![want.into()]].concat())
                .collect();
            samples.push(Sample { game, inputs });
            if samples.len() == enough {
                break;
            }
        }
    }
    Ok(samples)
}
