//! Finds formulas for a game: makes tables, searches them, and tries to refute what the search gives.

mod aim;
mod alphabet;
mod bench;
mod checked;
mod demand;
mod direction;
mod far;
mod growth;
mod marks;
mod opening;
mod pursuit;
mod scope;
mod settings;
mod shape;
mod singles;
mod stretch;
mod survey;
mod trial;

use grundy_base::{Budget, Result};
use grundy_lang::{Rules, Value};
use grundy_solve::Range;

use crate::find::Report;
use crate::find::rows::Target;
use crate::find::work::in_parallel;
use pursuit::Pursuit;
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
        let (any, ranges, refuted) = Default::default();
        Self {
            any,
            ranges,
            only_given_chars: false,
            outcomes: true,
            values: true,
            effort: DEFAULT_EFFORT,
            refuted,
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

/// Runs a search for each target until it has its formula or no work is left. Values come first.
fn pursue<'a>(
    scope: &'a Scope,
    targets: &[Target],
    effort: u64,
    shared: &'a Budget,
    threads: usize,
) -> Result<Vec<Pursuit<'a>>> {
    let effort = effort / targets.len().max(1) as u64;
    let mut pursuits: Vec<Pursuit> = targets
        .iter()
        .map(|&target| Pursuit::new(scope, target, effort, shared))
        .collect();
    // The two go in step, so that finding the values ends the search for the outcomes at the same point every time.
    while pursuits.iter().any(Pursuit::is_open) && !pursuits.iter().any(Pursuit::settles_both) {
        in_parallel(&mut pursuits, threads, Pursuit::round)
            .into_iter()
            .collect::<Result<()>>()?;
    }
    Ok(pursuits)
}

/// Looks for the shortest formulas of a game's outcomes and values.
///
/// A deadline or an interruption is no error: see [`Report::stopped`]. Faults in the rules and cycles are.
pub fn find(rules: &Rules, request: &Request, budget: &Budget) -> Result<Report> {
    let scope = Scope::new(rules, request, budget)?;
    let wanted = [
        (Target::Value, request.values && !rules.program().loopy),
        (Target::Outcome, request.outcomes),
    ];
    let targets: Vec<Target> = wanted
        .into_iter()
        .filter_map(|(target, wanted)| wanted.then_some(target))
        .collect();
    let shared = budget
        .clone()
        .with_threads(budget.threads() / targets.len().max(1));
    let mut pursuits = pursue(&scope, &targets, request.effort, &shared, budget.threads())?;
    let mut other_work = 0;
    // A table of openings is short beside the states that it takes, and those may show what it cannot.
    if let Some(inputs) = opening::inputs(&scope)
        .filter(|_| pursuits.iter().all(|pursuit| pursuit.formula().is_none()))
    {
        let whole = rules.without_start();
        let request = Request {
            ranges: Vec::new(),
            refuted: Vec::new(),
            ..request.clone()
        };
        let scope = Scope::new(&whole, &request, budget);
        // States that no opening leads to may be faulty, which is no fault of the game.
        let found = scope.as_ref().ok().and_then(|scope| {
            pursue(
                scope,
                &targets,
                request.effort / EVERY_STATE,
                &shared,
                budget.threads(),
            )
            .ok()
        });
        for (pursuit, found) in pursuits.iter_mut().zip(found.iter().flatten()) {
            other_work += found.work();
            found
                .formula()
                .map_or(Ok(()), |formula| pursuit.adopt(formula.apply(&inputs)))?;
        }
    }
    let of = |target: Target| {
        pursuits
            .iter()
            .find(|pursuit| pursuit.rows().target == target)
    };
    let (values, outcomes) = (of(Target::Value), of(Target::Outcome));
    let own = outcomes.and_then(Pursuit::guess);
    let mut report = Report {
        p: if request.outcomes {
            values.and_then(|values| values.outcomes(outcomes)).or(own)
        } else {
            None
        },
        sg: values.and_then(Pursuit::guess),
        work: other_work + pursuits.iter().map(Pursuit::work).sum::<u64>(),
        ..Report::default()
    };
    if (request.outcomes && report.p.is_none()) || (request.values && report.sg.is_none()) {
        report.clues = pursuits
            .iter()
            .find_map(Pursuit::clues)
            .map(|clues| clues.beside(report.p.as_ref()));
        report.stopped = budget.check().err();
    }
    Ok(report)
}
