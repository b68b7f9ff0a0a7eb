//! Whether play by some rules ends: a survey of small positions looks for a cycle, and the prover for a rank.

use grundy_base::{Budget, Result, Status, msg, within_limits};
use grundy_infer::prove::Prover;
use grundy_lang::Rules;
use grundy_solve::survey;

use super::{Check, TERMINALS_SHOWN, Terminal};
use crate::Game;
use crate::position::of_states;

/// The work of looking through ranges that nobody chose, and for a rank.
const SURVEY_WORK: u64 = 100_000_000;
const RANK_WORK: u64 = 1_000_000_000;
/// The cells of a second look, where the usual ranges lead to too many positions.
const FEW_CELLS: u64 = 9;

impl Game {
    pub(crate) fn check_rules(&self, rules: &Rules, budget: &Budget) -> Result<Check> {
        let work = if self.has_ranges() {
            u64::MAX
        } else {
            SURVEY_WORK
        };
        let mut domain = self.domain(rules, None);
        let mut seen = survey(rules, &domain, TERMINALS_SHOWN, work, budget)?;
        if seen.stopped.is_some() && seen.cycle.is_none() && !self.has_ranges() {
            domain = self.domain(rules, Some(FEW_CELLS));
            seen = survey(rules, &domain, TERMINALS_SHOWN, work, budget)?;
        }
        let find_rank = || {
            Prover::new(rules, &self.setup.any, &budget.clone().with_work(RANK_WORK))?.termination()
        };
        let count = seen.positions;
        let check = if let Some((cycle, error)) = seen.cycle {
            Check {
                error: Some(error),
                ..Check::cyclic(of_states(cycle))
            }
        } else if let Some(Some(found)) = within_limits(find_rank())? {
            Check {
                rank: found.rank,
                ..Check::new(Status::Proved, found.reason)
            }
        } else if seen.stopped.is_none() {
            let reason = msg!(
                "Play ends from the {count} positions that were seen, but no rank was found that every move lowers.",
                count
            );
            Check::new(Status::Conjectured, reason)
        } else {
            let reason = msg!(
                "No rank was found, and play was still reaching new positions after {count}.",
                count
            );
            Check {
                error: seen.stopped,
                ..Check::new(Status::Unknown, reason)
            }
        };
        let terminals = seen.terminals.into_iter().map(|(state, outcome)| Terminal {
            position: state.into(),
            outcome,
        });
        Ok(Check {
            ranges: domain.describe(rules.axes()),
            positions: count,
            terminals: terminals.collect(),
            terminal_count: seen.terminal_count,
            ..check
        })
    }
}
