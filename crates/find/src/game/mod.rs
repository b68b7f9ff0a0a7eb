//! Finds formulas for a game: makes tables, searches them, and tries to refute what the search gives.

mod far;
mod growth;
mod pursuit;
mod scope;
mod shape;
mod survey;
mod trial;

use grundy_base::{Budget, Result};
use grundy_lang::{Rules, Value};
use grundy_solve::Range;

use crate::rows::Target;
use crate::work::in_parallel;
use crate::{Clues, Report};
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
        Self { any, ranges, outcomes: true, values: true, effort: DEFAULT_EFFORT, refuted }
    }
}

/// A position at which a formula is wrong. No formula that gives the same answer there is offered.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// The formula, for outcomes or for values.
    pub formula: String,
    /// The values of the params in `any`. Any that are left out are as the rules have them.
    pub params: Vec<(String, Value)>,
    /// A value for each axis.
    pub position: Vec<Value>,
}

/// Looks for the shortest formulas of a game's outcomes and values.
///
/// A deadline or an interruption is no error: see [`Report::stopped`]. Faults in the rules and cycles are.
pub fn find(rules: &Rules, request: &Request, budget: &Budget) -> Result<Report> {
    let scope = Scope::new(rules, request, budget)?;
    let wanted = [(Target::Value, request.values && !rules.program().loopy), (Target::Outcome, request.outcomes)];
    let targets: Vec<Target> = wanted.into_iter().filter_map(|(target, wanted)| wanted.then_some(target)).collect();
    let effort = request.effort / targets.len().max(1) as u64;
    let shared = budget.clone().with_threads(budget.threads() / targets.len().max(1));
    let mut pursuits: Vec<Pursuit> =
        targets.iter().map(|&target| Pursuit::new(&scope, target, effort, &shared)).collect();
    // The two go in step, so that finding the values ends the search for the outcomes at the same point every time.
    while pursuits.iter().any(Pursuit::is_open) && !pursuits.iter().any(Pursuit::settles_both) {
        in_parallel(&mut pursuits, budget.threads(), Pursuit::round).into_iter().collect::<Result<()>>()?;
    }
    let of = |target: Target| pursuits.iter().find(|pursuit| pursuit.rows().target == target);
    let (values, outcomes) = (of(Target::Value), of(Target::Outcome));
    let own = outcomes.and_then(Pursuit::guess);
    let mut report = Report {
        p: if request.outcomes { values.and_then(|values| values.outcomes(outcomes)).or(own) } else { None },
        sg: values.and_then(Pursuit::guess),
        work: pursuits.iter().map(Pursuit::work).sum(),
        ..Report::default()
    };
    if (request.outcomes && report.p.is_none()) || (request.values && report.sg.is_none()) {
        report.clues = pursuits.iter().find_map(|pursuit| Clues::of(pursuit.rows(), scope.usual_params()));
        report.stopped = budget.check().err();
    }
    Ok(report)
}
