//! Finds formulas for a game: makes tables, searches them, and tries to refute what the search gives.

mod agreement;
mod aim;
mod alphabet;
mod boundaries;
mod candidate;
mod checked;
mod coverage;
mod direction;
mod finder;
mod growth;
mod opening;
mod random;
mod sampler;
mod scope;
mod settings;
mod shape;
mod sparse;
mod stretch;
mod tables;
mod tester;

use grundy_base::{Budget, Result};
use grundy_lang::{Rules, Value};
use grundy_solve::Range;

use crate::find::Report;
use crate::find::expr::Build;
use crate::find::parallel::in_parallel;
use crate::find::rows::Target;
use finder::Finder;
use scope::Scope;

/// The work that a search may do unless it is told otherwise, in units of about a nanosecond on one core.
pub const DEFAULT_EFFORT: u64 = 6_000_000_000;

/// What to look for.
#[derive(Clone, Debug)]
pub struct Request {
    /// Integer params for all of whose values the formulas must hold. The others keep the values that the rules have.
    pub any: Vec<String>,
    /// Ranges of axes, and of params in `any`, to fit on.
    ///
    /// A guess is still checked past the upper end of a range, but not below its lower end; one value stays fixed.
    pub ranges: Vec<(String, Range)>,
    /// Whether strings that have a range hold only its characters. Otherwise a guess is checked on others too.
    pub only_given_chars: bool,
    /// Whether to look for the losing positions.
    pub outcomes: bool,
    /// Whether to look for the values.
    pub values: bool,
    /// About how much work to do at most. With the same effort the result is the same on every machine.
    pub effort: u64,
    /// Earlier guesses that proved wrong.
    pub refuted: Vec<Refutation>,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            any: Vec::new(),
            ranges: Vec::new(),
            only_given_chars: false,
            outcomes: true,
            values: true,
            effort: DEFAULT_EFFORT,
            refuted: Vec::new(),
        }
    }
}

/// A position at which a formula is wrong. No formula that gives the same answer there is offered.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// The formula, for outcomes or for values.
    pub formula: grundy_lang::Formula,
    /// The values of the params in `any`. Any that are left out are as the rules have them.
    pub params: Vec<(String, Value)>,
    /// A value for each axis.
    pub position: Vec<Value>,
}

/// The part of the effort that goes to a search over every state, where one over the openings has failed.
const EVERY_STATE: u64 = 6;

/// Searches that run side by side draw on one limit of memory. With less than this each, what one of them finds could
/// depend on how far the others have come.
const BYTES_PER_THREAD: u64 = 256 << 20;

/// Runs a search for each target until it has its formula or no work is left. Values come first.
fn run_finders<'a>(
    scope: &'a Scope,
    targets: &[Target],
    effort: u64,
    budget: &Budget,
) -> Result<Vec<Finder<'a>>> {
    let count = targets.len().max(1);
    let threads = (budget.threads() as u64).min(budget.memory_left() / BYTES_PER_THREAD) as usize;
    let mut finders: Vec<Finder> = targets
        .iter()
        .map(|&target| {
            Finder::new(
                scope,
                target,
                effort / count as u64,
                threads / count,
                budget,
            )
        })
        .collect();
    // The two go in step, so that finding the values ends the search for the outcomes at the same point every time.
    while finders.iter().any(Finder::is_open) && !finders.iter().any(Finder::has_values) {
        in_parallel(&mut finders, threads, Finder::round)
            .into_iter()
            .collect::<Result<()>>()?;
    }
    Ok(finders)
}

/// Offers the `finders` formulas for every state, with the opening put in. Gives the work that the search took.
///
/// A table of openings is short beside the states that it takes, and those may show what it cannot.
fn try_every_state(
    finders: &mut [Finder],
    scope: &Scope,
    targets: &[Target],
    budget: &Budget,
) -> Result<u64> {
    let Some(opening) = opening::inputs(scope) else {
        return Ok(0);
    };
    let rules = scope.rules.without_start();
    let request = Request {
        ranges: Vec::new(),
        refuted: Vec::new(),
        ..scope.request.clone()
    };
    // States that no opening leads to may be faulty, which is no fault of the game.
    let Ok(scope) = Scope::new(&rules, &request, budget) else {
        return Ok(0);
    };
    let Ok(found) = run_finders(&scope, targets, request.effort / EVERY_STATE, budget) else {
        return Ok(0);
    };
    for (finder, found) in finders.iter_mut().zip(&found) {
        if let Some(formula) = found.formula() {
            finder.adopt(formula.apply(&opening))?;
        }
    }
    Ok(found.iter().map(Finder::work).sum())
}

/// Looks for the shortest formulas of a game's outcomes and values.
///
/// The request's effort alone limits the work. The budget's allowance of work is neither heeded nor charged, since
/// threads would draw on it in no fixed order: charge it [`Report::work`] afterwards.
///
/// A deadline or an interruption is no error: see [`Report::stopped`]. Faults in the rules and cycles are.
pub fn find(rules: &Rules, request: &Request, budget: &Budget) -> Result<Report> {
    let budget = &budget.without_work_limit();
    let scope = Scope::new(rules, request, budget)?;
    let mut targets = Vec::new();
    if request.values && !rules.program().loopy {
        targets.push(Target::Value);
    }
    if request.outcomes {
        targets.push(Target::Outcome);
    }
    let mut finders = run_finders(&scope, &targets, request.effort, budget)?;
    let mut other_work = 0;
    if finders.iter().all(|finder| finder.formula().is_none()) {
        other_work = try_every_state(&mut finders, &scope, &targets, budget)?;
    }
    let of = |target: Target| finders.iter().find(|finder| finder.rows().target == target);
    let (values, outcomes) = (of(Target::Value), of(Target::Outcome));
    let own = outcomes.and_then(Finder::guess);
    let mut report = Report {
        p: if request.outcomes {
            values.and_then(|values| values.outcomes(outcomes)).or(own)
        } else {
            None
        },
        sg: values.and_then(Finder::guess),
        work: other_work + finders.iter().map(Finder::work).sum::<u64>(),
        ..Report::default()
    };
    if (request.outcomes && report.p.is_none()) || (request.values && report.sg.is_none()) {
        report.clues = finders
            .iter()
            .find_map(Finder::clues)
            .map(|clues| clues.beside(report.p.is_some()));
        report.stopped = budget.check().err();
    }
    Ok(report)
}
