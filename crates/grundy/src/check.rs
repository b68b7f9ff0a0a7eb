//! Is it a finite impartial game?

use grundy_base::{Budget, Error, ErrorKind, Message, Outcome, Result, Status, msg};
use grundy_infer::prove::Prover;
use grundy_lang::Rules;
use grundy_read::GraphFile;
use serde::Serialize;

use crate::game::Kind;
use crate::position::{Place, of_states};
use crate::{Game, Position};

const TERMINALS_SHOWN: usize = 12;
/// The work of looking through ranges that nobody chose.
const SURVEY_WORK: u64 = 100_000_000;
/// The work of looking for a rank.
const RANK_WORK: u64 = 1_000_000_000;

/// Whether play always ends. Every game here is impartial by its form: the moves never ask whose turn it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Whether it does, as far as `status` says; `None` if that is unknown.
    pub finite: Option<bool>,
    /// Proved, conjectured from a range, refuted by a cycle, or unknown.
    pub status: Status,
    /// The rank, the range or the cycle, in words.
    pub reason: Message,
    /// Formulas that every move lowers, the first that changes deciding.
    pub rank: Vec<String>,
    /// The ranges that were looked through, as settings.
    pub ranges: String,
    /// How many positions were seen there.
    pub positions: u64,
    /// The least of those at which play ends.
    pub terminals: Vec<Terminal>,
    /// How many such there were.
    pub terminal_count: u64,
    /// Positions that lead each to the next, and the last to the first.
    pub cycle: Option<Vec<Position>>,
    /// A cycle as an error that points at the rule, or the limit that left the question open.
    #[serde(skip)]
    pub error: Option<Error>,
}

/// A position at which play ends.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Terminal {
    /// The position.
    pub position: Position,
    /// Who has won there.
    pub outcome: Outcome,
}

impl Check {
    fn new(status: Status, reason: Message) -> Self {
        let finite = (status != Status::Unknown).then_some(status != Status::Refuted);
        let (rank, ranges, terminals) = Default::default();
        Self {
            finite,
            status,
            reason,
            rank,
            ranges,
            positions: 0,
            terminals,
            terminal_count: 0,
            cycle: None,
            error: None,
        }
    }

    fn cyclic(cycle: Vec<Position>) -> Self {
        let shown = cycle.iter().take(TERMINALS_SHOWN).map(Position::to_string);
        let shown: Vec<_> = shown
            .chain((cycle.len() > TERMINALS_SHOWN).then(|| "...".into()))
            .chain(cycle.first().map(Position::to_string))
            .collect();
        Self {
            cycle: Some(cycle),
            ..Self::new(
                Status::Refuted,
                msg!(
                    "play can go round for ever: {cycle}",
                    cycle = shown.join(" -> ")
                ),
            )
        }
    }
}

impl Game {
    /// Looks for a proof that play ends, for the positions where it does, and for cycles.
    pub fn check(&self, budget: &Budget) -> Result<Check> {
        self.refuse_ranged_params(&self.setup.any)?;
        match &self.kind {
            Kind::Rules(rules) => self.check_rules(rules, budget),
            Kind::Board(..) => Ok(Check::new(
                Status::Proved,
                msg!("Every move uses up a part of the board."),
            )),
            Kind::Graph(file) => self.check_graph(file, budget),
        }
    }

    fn check_rules(&self, rules: &Rules, budget: &Budget) -> Result<Check> {
        let look = |cells| {
            let (domain, work) = (
                self.domain(rules, cells),
                if self.has_ranges() {
                    u64::MAX
                } else {
                    SURVEY_WORK
                },
            );
            grundy_solve::survey(rules, &domain, TERMINALS_SHOWN, work, budget)
                .map(|seen| (seen, domain.describe(rules.axes())))
        };
        let (mut seen, mut ranges) = look(None)?;
        if seen.stopped.is_some() && seen.cycle.is_none() && !self.has_ranges() {
            (seen, ranges) = look(Some(9))?;
        }
        let rank = match seen.cycle.is_none().then(|| {
            Prover::new(rules, &self.setup.any, &budget.clone().with_work(RANK_WORK))?.termination()
        }) {
            Some(Err(error)) if error.kind() == ErrorKind::Interrupted || !error.is_limit() => {
                return Err(error);
            }
            rank => rank.and_then(Result::ok).flatten(),
        };
        let check = match (seen.cycle, rank, seen.stopped) {
            (Some((cycle, error)), ..) => Check {
                error: Some(error),
                ..Check::cyclic(of_states(cycle))
            },
            (_, Some(rank), _) => Check {
                rank: rank.rank,
                ..Check::new(Status::Proved, rank.reason)
            },
            (.., None) => Check::new(
                Status::Conjectured,
                msg!(
                    "Play ends from the {count} positions that were seen, but no rank was found that every move lowers.",
                    count = seen.positions
                ),
            ),
            (.., error) => Check {
                error,
                ..Check::new(
                    Status::Unknown,
                    msg!(
                        "No rank was found, and play was still reaching new positions after {count}.",
                        count = seen.positions
                    ),
                )
            },
        };
        let terminals = seen.terminals.into_iter().map(|(state, outcome)| Terminal {
            position: Place::State(state).into(),
            outcome,
        });
        Ok(Check {
            ranges,
            positions: seen.positions,
            terminals: terminals.collect(),
            terminal_count: seen.terminal_count,
            ..check
        })
    }

    fn check_graph(&self, file: &GraphFile, budget: &Budget) -> Result<Check> {
        let (graph, analysis) = (file.graph(), self.analyse(file.graph(), budget)?);
        let check = match graph
            .vertices()
            .find_map(|vertex| analysis.cycle_from(vertex))
        {
            Some(cycle) => Check::cyclic(
                cycle
                    .into_iter()
                    .map(|vertex| self.vertex(vertex))
                    .collect(),
            ),
            None => Check::new(Status::Proved, msg!("The graph has no cycle.")),
        };
        let ends = || {
            graph
                .vertices()
                .filter(|&vertex| graph.options(vertex).is_empty())
        };
        let terminals = ends().take(TERMINALS_SHOWN).map(|vertex| Terminal {
            position: self.vertex(vertex),
            outcome: analysis.outcome(vertex),
        });
        Ok(Check {
            positions: graph.vertex_count() as u64,
            terminals: terminals.collect(),
            terminal_count: ends().count() as u64,
            ..check
        })
    }
}
