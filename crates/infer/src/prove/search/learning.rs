//! Learns an automaton from the table, and tries it as the invariant.

use grundy_base::msg;
use grundy_verify::automata::Numeration;

use super::{Attempt, Declined, Goal, Tactic};
use crate::learn::learn;
use crate::prove::oracle::SIZES;
use crate::prove::plan::{Invariant, Plan};
use crate::prove::{About, Prover};

/// Numerations that are worth trying even if nothing in the rules points at them.
const USUAL: [Numeration; 5] = [
    Numeration::ZECKENDORF,
    Numeration::Base(3),
    Numeration::Ostrowski(2),
    Numeration::Base(5),
    Numeration::Ostrowski(3),
];

pub(super) enum Learning {
    SmallTables,
    LargeTables,
}

impl Tactic for Learning {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        prover.require_rank(goal)?;
        let sizes = match self {
            Self::SmallTables => &SIZES[..3],
            Self::LargeTables => &SIZES[3..],
        };
        // An attempt that waits for more states is the better hope.
        let share = prover
            .budget
            .share(if goal.postponed.is_empty() { 0.3 } else { 0.1 });
        let attempt = prover.under(share, |prover| try_tables(prover, goal, sizes));
        attempt.map_err(|reason| {
            reason.or(Declined::open(msg!(
                "no automaton was found that fits the table"
            )))
        })
    }
}

fn try_tables(prover: &mut Prover, goal: &mut Goal, sizes: &[usize]) -> Attempt {
    let numerations = numerations(prover, goal);
    // The outcome of a sum follows only from the values of its parts.
    let about = if prover.rules.program().splits() {
        About::Sg
    } else {
        goal.about
    };
    let mut reason = Declined::NotApplicable;
    for &cells in sizes {
        let within = prover.rank.as_ref().and_then(|rank| rank.within.as_ref());
        // Where a table is out of reach, so are the larger ones.
        let Ok(Some(grid)) = prover.game_grid(about, cells, within) else {
            break;
        };
        let attempt = prover.try_each(&numerations, |prover, &numeration| {
            let machine =
                learn(&grid, numeration, &prover.budget)?.ok_or(Declined::NotApplicable)?;
            if goal.learned.contains(&machine) {
                return Err(Declined::NotApplicable);
            }
            goal.learned.push(machine.clone());
            let outlines = outlines_in(goal, numeration);
            prover.try_invariant(goal, outlines, Some(Invariant::Automaton(about, machine)))
        });
        match attempt {
            Ok(settled) => return Ok(settled),
            Err(declined) => reason = reason.or(declined),
        }
    }
    Err(reason)
}

/// The goal's numerations, the usual ones, and the bases that the rules may divide by.
fn numerations(prover: &Prover, goal: &Goal) -> Vec<Numeration> {
    let mut needs = goal.needs.clone();
    for numeration in USUAL {
        needs.prefer(numeration);
    }
    for literal in prover.rules.literals() {
        if let Some(base @ 6..=12) = literal.as_i64() {
            needs.prefer(Numeration::Base(base as u32));
        }
    }
    needs.numerations
}

/// The goal's outlines in one numeration, or new ones if it has none.
fn outlines_in(goal: &Goal, numeration: Numeration) -> Vec<Plan> {
    let mut outlines = goal.outlines.clone();
    outlines.retain(|outline| outline.theory.numeration == numeration);
    if outlines.is_empty() {
        let theories = goal.needs.theories(numeration);
        return theories.into_iter().map(Plan::in_theory).collect();
    }
    outlines
}
