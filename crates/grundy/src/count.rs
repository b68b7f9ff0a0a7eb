//! Counts over ranges: of each value, and of losing positions.

use grundy_base::{Basis, Budget, Error, Message, Outcome, Result, within_limits};
use grundy_games::heaps::Statistics;
use grundy_infer::apply::Claim;
use grundy_infer::prove::Prover;
use grundy_lang::{Int, Rules};
use grundy_solve::Domain;
use serde::Serialize;

use crate::analysis::{
    Wanted, after_a_search, for_a_search, for_a_step, patience, share, unless_guess_fails,
};
use crate::settings::numbers_of;
use crate::{Cell, Game, TableOptions};

/// A table of more cells than this is tried only after a formula.
const FEW_CELLS: u64 = 100_000;
/// Where there is a conjecture, a table of more cells than this gets only the work of a search.
const MANY_CELLS: u64 = 10_000_000;

/// Statistics of a table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many positions are counted.
    pub count: u64,
    /// How many of them are lost.
    pub losing: u64,
    /// How many of them are drawn.
    pub drawn: u64,
    /// Item v counts the positions of value v. It is empty where only outcomes were asked for.
    pub histogram: Vec<u64>,
    /// For a heap game, the largest value and the rare values, from heap 0 on.
    #[serde(flatten)]
    pub statistics: Option<Statistics>,
    /// Whether the ranges were counted in full.
    pub complete: bool,
    /// Which engine did the work, and why.
    #[serde(skip)]
    pub engine: Message,
    /// The limit that stopped the work.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

/// How many positions in the ranges are lost.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The number. Each ordering of a symmetric position counts.
    pub losing: Int,
    /// What it rests on.
    pub basis: Basis,
    /// The formula, if one was used.
    pub formula: Option<String>,
    /// The ranges, as settings.
    pub ranges: String,
}

/// Counts by the formula's automaton, which reads digits, or else by its periods and the places where it changes.
fn by_formula_alone(
    rules: &Rules,
    claim: &Claim,
    ends: &[(Int, Int)],
    budget: &Budget,
) -> Result<Option<Int>> {
    let prover = Prover::new(rules, &[], &for_a_step(budget, 0.5))?;
    match within_limits(prover.count(&claim.formula, ends))?.flatten() {
        None => grundy_infer::apply::count(rules, claim, ends, budget),
        counted => Ok(counted),
    }
}

impl Game {
    /// The statistics of the table. A heap game needs no room for the table itself.
    pub fn summary(&self, options: &TableOptions, budget: &Budget) -> Result<Summary> {
        if !self.is_misere()
            && let Some((code, heaps)) = self.heaps(options.cells, budget)
        {
            let grundy_games::heaps::Summary {
                count,
                losing,
                histogram,
                statistics,
                kernel: engine,
                stopped,
                ..
            } = grundy_games::heaps::summary(code, heaps, budget);
            return Ok(Summary {
                count,
                losing,
                drawn: 0,
                histogram,
                statistics: Some(statistics),
                complete: stopped.is_none(),
                engine,
                stopped,
            });
        }
        let table = self.table(options, budget)?;
        // A table holds values, outcomes or both.
        let mut outcomes = [0; 3];
        let mut histogram: Vec<u64> = Vec::new();
        table.cells().for_each(|cell| match cell {
            Cell::Value(value) => {
                let value = value as usize;
                if value >= histogram.len() {
                    histogram.resize(value + 1, 0);
                }
                histogram[value] += 1;
            }
            Cell::Outcome(outcome) => outcomes[outcome as usize] += 1,
            Cell::Outside | Cell::Unknown => {}
        });
        for (value, count) in histogram.iter().enumerate() {
            outcomes[Outcome::losing_if(value == 0) as usize] += count;
        }
        if options.outcomes {
            histogram.clear();
        }
        Ok(Summary {
            count: outcomes.iter().sum(),
            losing: outcomes[Outcome::P as usize],
            drawn: outcomes[Outcome::D as usize],
            histogram,
            statistics: None,
            complete: table.stopped.is_none(),
            engine: table.engine,
            stopped: table.stopped,
        })
    }

    /// Counts the losing positions in the ranges: by a proved formula where they are large and one allows it, else by
    /// table, and by a conjectured formula only where no table is in reach.
    pub fn count(&self, budget: &Budget) -> Result<Count> {
        self.refuse_ranged_params(&[])?;
        let Some(rules) = self.computed_rules(budget)? else {
            return self.count_by_table(String::new(), budget);
        };
        let domain = self.domain(rules, None);
        let (ranges, cells) = (domain.describe(rules.axes()), domain.size(rules.axes()));
        let mut by_formula = None;
        if cells > FEW_CELLS {
            // Half of the work is kept for the table.
            let counted = within_limits(self.count_by_formula(rules, &domain, &share(budget, 0.5)));
            by_formula = unless_guess_fails(counted, rules)?.flatten().flatten();
        }
        match by_formula {
            None => self.count_by_table(ranges, budget),
            Some(count) if count.basis == Basis::Proved || cells > patience(budget) => Ok(count),
            Some(conjecture) => {
                let within = if cells > MANY_CELLS {
                    for_a_search(budget)
                } else {
                    after_a_search(budget)
                };
                Ok(within_limits(self.count_by_table(ranges, &within))?.unwrap_or(conjecture))
            }
        }
    }

    fn count_by_table(&self, ranges: String, budget: &Budget) -> Result<Count> {
        let summary = self.summary(
            &TableOptions {
                outcomes: true,
                ..TableOptions::default()
            },
            budget,
        )?;
        match summary.stopped {
            Some(limit) => Err(limit),
            None => Ok(Count {
                losing: summary.losing.into(),
                basis: Basis::Computed,
                formula: None,
                ranges,
            }),
        }
    }

    fn count_by_formula(
        &self,
        rules: &Rules,
        domain: &Domain,
        budget: &Budget,
    ) -> Result<Option<Count>> {
        let ends = |range| {
            numbers_of(range).map(|range| (Int::from(*range.start()), Int::from(*range.end())))
        };
        let Some(ends) = domain.0.iter().map(ends).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let Some(claim) = self
            .patterns(rules, &[], Wanted::Both, budget)?
            .claims(rules)?
            .p
        else {
            return Ok(None);
        };
        Ok(
            by_formula_alone(rules, &claim, &ends, budget)?.map(|losing| Count {
                losing,
                basis: claim.basis(),
                formula: Some(claim.formula.to_string()),
                ranges: domain.describe(rules.axes()),
            }),
        )
    }
}
