//! Looks at every position that play reaches from a domain, for cycles and for the places where play ends.

use grundy_base::{Budget, Error, Outcome, Result};
use grundy_games::graphs::Analysis;
use grundy_lang::{Rules, State};

use crate::metered::{MeteredInterpreter, position_meter};
use crate::reachable::Reachable;
use crate::{Cell, Domain, Table, faults, key};

/// What was seen below the positions of a domain.
#[derive(Clone, Debug)]
pub struct Survey {
    /// How many positions were visited.
    pub positions: u64,
    /// How many of them end play.
    pub terminal_count: u64,
    /// The least of those, each with who wins there.
    pub terminals: Vec<(State, Outcome)>,
    /// Positions that lead each to the next and the last to the first, with the error that says so.
    pub cycle: Option<(Vec<State>, Error)>,
    /// The limit that kept some positions from being visited, if one did.
    pub stopped: Option<Error>,
}

/// Surveys a domain within `work` units, and lists up to `most` terminal positions.
pub fn survey(
    rules: &Rules,
    domain: &Domain,
    most: usize,
    work: u64,
    budget: &Budget,
) -> Result<Survey> {
    let mut reachable = Reachable::new(rules, budget, false)?;
    let mut interpreter = MeteredInterpreter::of(rules, budget);
    let (axes, _memory) = domain.axes(rules.axes(), budget)?;
    let meter = position_meter(budget).allowing(work);
    let mut ends = Vec::new();
    let no_move = Outcome::losing_if(!rules.is_misere());
    let table = Table::build(axes, budget, |position| {
        if let Some(state) = interpreter.run(&meter, |interpreter| interpreter.opening(position))? {
            reachable.vertex(&key::of(&state)?)?;
            reachable.explore(&meter, |vertex, options| {
                ends.push((vertex, options.verdict.unwrap_or(no_move)))
            })?;
        }
        Ok(Cell::Unknown)
    })?;
    let positions = reachable.graph.vertex_count() as u64 - 1;
    reachable.close();
    let state = |vertex| reachable.states(vertex).remove(0);
    let mut terminals: Vec<_> = ends
        .iter()
        .take(most.max(1 << 12))
        .map(|&(vertex, outcome)| (state(vertex), outcome))
        .collect();
    terminals.sort_by(|a, b| a.0.cmp(&b.0));
    terminals.truncate(most);
    // What was explored is worth a look for cycles even when the time is up.
    let analysis = Analysis::new(
        &reachable.graph,
        &Budget::unlimited().with_memory(budget.memory_left()),
    )?;
    let cycle = reachable
        .graph
        .vertices()
        .find_map(|vertex| analysis.cycle_from(vertex))
        .map(|cycle| {
            let line: Vec<Vec<State>> = cycle
                .iter()
                .map(|&vertex| reachable.states(vertex))
                .collect();
            (line.concat(), faults::cycle(rules, &line))
        });
    Ok(Survey {
        positions,
        terminal_count: ends.len() as u64,
        terminals,
        cycle,
        stopped: table.stopped,
    })
}
