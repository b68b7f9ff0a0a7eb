//! The whole method: check, table, pattern, proof, strategy.

mod advice;
mod allowance;
mod formulas;

use grundy_base::{Budget, Error, ErrorKind, Message, Result, Status, within_limits};
use grundy_infer::find::Clues;
use grundy_infer::prove::{About, Prover};
use grundy_lang::Rules;
use serde::Serialize;

use crate::{Check, Game, Proof, Table, TableOptions};
pub(crate) use allowance::{after_a_search, for_a_search, for_a_step, patience, share};
pub(crate) use formulas::Wanted;
pub use formulas::find_in;
pub(crate) use grundy_infer::establish::unless_guess_fails;
pub use grundy_infer::establish::{Finding, Patterns};

/// The work for the table, and for the automaton or the advice, as parts of that of the search for formulas.
/// None is taken from the search, so what one step spends cannot change what another finds.
const TABLE: f64 = 0.2;
const BRIEF: f64 = 0.1;

/// All that the method finds out about a game.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// Whether it is finite.
    pub check: Check,
    /// A table that fits a screen, unless ranges were set; `None` if none could be computed.
    pub table: Option<Table>,
    /// Whether formulas were looked for. They are not for a board, a graph, a game with cycles or a single position.
    #[serde(skip)]
    pub formulas_sought: bool,
    /// Where the player to move loses.
    pub p: Option<Finding>,
    /// The value.
    pub sg: Option<Finding>,
    /// What the table looks like, where a formula is missing.
    pub clues: Option<Clues>,
    /// An automaton for the losing positions that is proved, where no formula for them is. It proves no formula.
    pub automaton: Option<Proof>,
    /// How to win.
    pub strategy: Option<Message>,
    /// The limit that cut the search short.
    #[serde(skip)]
    pub stopped: Option<Error>,
}

impl Game {
    /// Runs the whole method, with about ten seconds' work unless the budget has a limit.
    pub fn analyze(&self, budget: &Budget) -> Result<Analysis> {
        let check = self.check(&for_a_search(budget))?;
        let acyclic = self.stated_rules().filter(|rules| !rules.program().loopy);
        if acyclic.is_some()
            && check.cycle.is_some()
            && let Some(error) = &check.error
        {
            return Err(error.clone());
        }
        let mut analysis = Analysis {
            check,
            table: within_limits(self.table(&TableOptions::default(), &for_a_step(budget, TABLE)))?,
            formulas_sought: false,
            p: None,
            sg: None,
            clues: None,
            automaton: None,
            strategy: None,
            stopped: None,
        };
        if let Some(rules) = acyclic
            && !(rules.axes().is_empty() && self.setup.any.is_empty())
        {
            analysis.formulas_sought = true;
            let added = self.add_formulas(&mut analysis, rules, budget);
            match self.within_ranges(added, budget) {
                Err(limit) if limit.kind() == ErrorKind::Unreached => {
                    analysis.stopped = Some(limit)
                }
                added => added?,
            }
        }
        Ok(analysis)
    }

    /// Adds the formulas, an automaton if none for the outcomes is proved, and how to win.
    fn add_formulas(&self, analysis: &mut Analysis, rules: &Rules, budget: &Budget) -> Result<()> {
        let any = &self.setup.any;
        let found = self
            .search_on_ranges(rules)?
            .guess_and_prove(&for_a_search(budget));
        let patterns = within_limits(found)?.unwrap_or_default();
        if !patterns.p.as_ref().is_some_and(Finding::is_proved) {
            let learned = Prover::new(rules, any, &for_a_step(budget, BRIEF))?.learn(About::P);
            analysis.automaton =
                within_limits(learned)?.filter(|proof| proof.status == Status::Proved);
        }
        let learned = analysis
            .automaton
            .as_ref()
            .and_then(|proof| proof.strategy.as_ref());
        analysis.strategy = match patterns.strategy().or(learned) {
            Some(strategy) => Some(advice::of_strategy(strategy, rules, patterns.sg.is_some())),
            None => advice::of_formulas(&patterns, rules, any, &for_a_step(budget, BRIEF))?,
        };
        analysis.p = patterns.p;
        analysis.sg = patterns.sg;
        analysis.clues = patterns.clues;
        analysis.stopped = patterns.stopped;
        Ok(())
    }
}
