//! Finds a few guesses that between them give a winning move everywhere.
//!
//! Terms are tried on samples of won positions, and a few that cover them all are kept. A program checks each move
//! that it tries, so here any term will do and the samples are huge. The prover gets a narrower choice, as proposals.

mod cover;
pub(crate) mod proposal;
mod sample;
mod words;

use std::collections::BTreeMap;

use grundy_base::{Basis, Budget, ErrorKind, Message, Result, msg};
use grundy_lang::build::Defs;
use grundy_lang::tree::MoveRule;
use grundy_lang::{Formula, Rules, Type};

use crate::apply::Claims;
use crate::apply::game::with_wanted_value;
use crate::apply::search::Moves;
use crate::apply::terms::MOST_OPERATORS;
use cover::{Candidate, Cover, Pool, narrowed};
use sample::Sampling;

/// The sizes of the numbers in the samples, and of the params, in bits.
const SIZES: [u32; 7] = [59, 45, 20, 9, 5, 3, 2];
const PARAM_SIZES: [u32; 3] = [30, 12, 3];
const POOL: Pool = Pool {
    operators: Some(MOST_OPERATORS),
    given: &[],
    most: 12,
    failures: 3,
};
/// The most moves that a person is asked to try.
const MOST_ADVISED: usize = 4;

/// Rules that offer few moves at any size, among which is a winning one.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// The rules, as [`with_wanted_value`] makes them. Every move that they offer is a move of the game.
    pub rules: Vec<MoveRule>,
    /// How many won positions it was tried on.
    pub trials: usize,
    /// Whether guesses found a move at each of them. If not, the rules end by offering every move.
    pub guesses_suffice: bool,
    /// The guesses in words, with their number, if they suffice and are fit to be read.
    advice: Option<(Message, usize)>,
}

/// What a strategy must serve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand<'a> {
    /// The integer params that may have any value.
    pub any: &'a [String],
    /// Whether it must reach every smaller value, as in a sum, and not only 0.
    pub every_value: bool,
}

/// A strategy by a formula over the state's fields, which is linked in `defs` as `def`. It may add defs.
pub fn strategy(
    rules: &Rules,
    formula: &Formula,
    defs: &mut Defs,
    def: usize,
    demand: Demand,
    budget: &Budget,
) -> Result<Strategy> {
    let moves = Moves::new(rules, defs, def)?;
    let games = sample::games(rules, demand.any, &PARAM_SIZES, budget);
    let sampling = Sampling {
        formula: Some(formula),
        sizes: &SIZES,
        in_play: false,
        every_value: demand.every_value,
    };
    let samples = sample::won_positions(&games, &sampling, budget)?;
    let mut cover = Cover::new(&games, defs, &moves, &samples, budget);
    cover.find_long_lists()?;
    let (chosen, covers_all) = cover.choose(&POOL)?;
    let long = cover.long_lists();

    let has_guesses = !long.is_empty() && !chosen.is_empty();
    let mut strategy = Strategy {
        rules: Vec::new(),
        trials: samples.len(),
        guesses_suffice: has_guesses && covers_all,
        advice: None,
    };
    if has_guesses {
        // A branch without a long list costs little, and may win where no sample was.
        let short: Vec<Candidate> = (0..moves.branches.len())
            .filter(|&branch| long.iter().all(|list| list.0 != branch))
            .map(|branch| Candidate::whole(&moves, branch))
            .collect();
        strategy.rules = merged(&moves, chosen.iter().chain(&short));
    }
    if strategy.guesses_suffice {
        let words = words::one_of(rules, defs, &moves, &chosen);
        strategy.advice = words.map(|words| (words, chosen.len()));
    } else {
        for rule in &rules.program().moves {
            strategy
                .rules
                .push(with_wanted_value(rules.program(), rule));
        }
    }
    Ok(strategy)
}

/// The narrowed rules of some candidates: one for all that guess single values for the same variables of a branch.
fn merged<'c>(moves: &Moves, candidates: impl Iterator<Item = &'c Candidate>) -> Vec<MoveRule> {
    let mut groups: BTreeMap<_, Vec<&Candidate>> = BTreeMap::new();
    for (at, candidate) in candidates.enumerate() {
        let places: Vec<usize> = candidate.guessed().map(|(place, _)| place).collect();
        let apart = if candidate.has_window(moves) {
            at + 1
        } else {
            0
        };
        let key = (candidate.branch, apart, places);
        groups.entry(key).or_default().push(candidate);
    }
    groups
        .values()
        .map(|group| narrowed(moves, group))
        .collect()
}

/// How to win, in a sentence or two, by formulas over the axes; `None` if they say nothing of the positions in play.
pub fn how_to_win(rules: &Rules, claims: &Claims, budget: &Budget) -> Result<Option<Message>> {
    let program = rules.program();
    if program.start.is_some() || (program.splits() && rules.is_misere()) {
        return Ok(None);
    }
    let claim = if program.splits() {
        claims.values()
    } else {
        claims.outcomes()
    };
    let Some(claim) = claim else {
        return Ok(None);
    };
    let mut aim = if program.splits() {
        msg!("Move so that the values of all parts xor to 0.")
    } else if *claim.formula.ty() == Type::Int {
        msg!("Move to a position of value 0.")
    } else {
        msg!("Move to a position where the formula for losing holds.")
    };
    if claim.basis() != Basis::Proved {
        aim = msg!("If the conjecture holds: {aim}", aim);
    }
    let mut defs = Defs::of(rules);
    let def = defs.link("formula", &claim.formula, program.fields.len());
    let demand = Demand::default();
    let found = match strategy(rules, &claim.formula, &mut defs, def, demand, budget) {
        Err(error) if error.kind() == ErrorKind::Time => return Ok(Some(aim)),
        found => found?,
    };
    let trials = found.trials;
    let mut advice = match found.advice {
        Some((only, 1)) => msg!(
            "{aim} In each of {trials} won positions tried, this move did it: {only}.",
            aim,
            trials,
            only
        ),
        Some((moves, ..=MOST_ADVISED)) => msg!(
            "{aim} In each of {trials} won positions tried, one of these moves did it: {moves}.",
            aim,
            trials,
            moves
        ),
        _ => return Ok(Some(aim)),
    };
    if program.symmetric {
        // Formulas see the fields ascending, but a move was tried on every ordering of them.
        advice = msg!(
            "{advice} Try the fields in every order: a move may need them swapped.",
            advice
        );
    }
    Ok(Some(advice))
}
