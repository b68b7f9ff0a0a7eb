//! Finds and proves the formulas of a game.

use grundy_base::{Budget, Error, Result, Source, msg, within_limits};
use grundy_infer::establish::{Patterns, Search, guess_in};
use grundy_infer::find::{Data, Request};
use grundy_infer::prove::About;
use grundy_lang::{Formula, Rules};

use super::allowance::{for_a_search, for_a_step};
use crate::{Game, Proof, TableOptions};

/// Which formulas are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Outcomes,
    Values,
    Both,
}

/// Guesses formulas for a user's own table.
pub fn find_in(data: &Data, budget: &Budget) -> Patterns {
    guess_in(data, &for_a_search(budget))
}

impl Game {
    /// A search in `rules`, which are the game's or a variant. Ranges that were set only serve to refute a guess.
    fn search<'a>(
        &'a self,
        rules: &'a Rules,
        any: &[String],
        wanted: Wanted,
    ) -> Result<Search<'a>> {
        let mut settings = self.setup.settings.iter();
        let request = Request {
            any: any.to_vec(),
            outcomes: wanted != Wanted::Values,
            values: wanted != Wanted::Outcomes,
            only_given_chars: settings.any(|(name, _)| name.ends_with(".chars")),
            ..Request::default()
        };
        // Rules without their `start` have other axes.
        let same_axes = rules.axes() == self.rules(&Budget::unlimited())?.axes();
        let ranges = if same_axes { &self.ranges[..] } else { &[] };
        Ok(Search {
            rules,
            request,
            ranges,
        })
    }

    /// A search for both formulas, which are fitted on the ranges that were set.
    pub(super) fn search_on_ranges<'a>(&'a self, rules: &'a Rules) -> Result<Search<'a>> {
        let mut search = self.search(rules, &self.setup.any, Wanted::Both)?;
        search.request.ranges.clone_from(&self.ranges);
        Ok(search)
    }

    /// Guesses formulas, and proves nothing. Ranges that were set are what they are fitted on.
    pub fn find(&self, budget: &Budget) -> Result<Patterns> {
        self.refuse_ranged_params(&self.setup.any)?;
        let found = self
            .search_on_ranges(self.rules(budget)?)?
            .guess(&for_a_search(budget));
        self.within_ranges(found, budget)
    }

    /// A search for formulas also visits positions and params that nobody asked about. If the rules fail only there,
    /// that ends the search as a limit does, and is no fault in the input.
    pub(super) fn within_ranges<T>(&self, found: Result<T>, budget: &Budget) -> Result<T> {
        let fault = match found {
            Err(error)
                if !error.is_limit() && error.place().is_some() && !self.ranges.is_empty() =>
            {
                error
            }
            found => return found,
        };
        let options = TableOptions {
            outcomes: true,
            ..TableOptions::default()
        };
        within_limits(self.table(&options, &for_a_step(&budget.without_work_limit(), 0.1)))?;
        let error = Error::unreached(msg!(
            "no formula is offered, since the rules fail outside the ranges: {cause}",
            cause = fault.message().clone()
        ));
        Err(fault.notes().iter().cloned().fold(error, Error::note))
    }

    /// Guesses formulas and tries to prove them.
    pub(crate) fn patterns(
        &self,
        rules: &Rules,
        any: &[String],
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Patterns> {
        let found = self
            .search(rules, any, wanted)?
            .guess_and_prove(&for_a_search(budget));
        self.within_ranges(found, budget)
    }

    /// Proves or refutes formulas, values first, with about ten seconds' work unless the budget has a limit.
    ///
    /// With none, it tries those that [`find`](Self::find) gives, and failing that an automaton.
    pub fn prove(&self, claims: &[(About, &str)], budget: &Budget) -> Result<Vec<Proof>> {
        self.prove_for(&self.setup.any, claims, budget)
    }

    /// [`prove`](Self::prove), for all values of the params in `any`.
    pub(crate) fn prove_for(
        &self,
        any: &[String],
        claims: &[(About, &str)],
        budget: &Budget,
    ) -> Result<Vec<Proof>> {
        self.refuse_ranged_params(any)?;
        let rules = self.rules(budget)?;
        let read = |&(about, text): &(About, &str)| {
            let option = if about == About::P { "--p" } else { "--sg" };
            Formula::parse(rules, Source::new(option, text), about.ty())
        };
        let claims = claims.iter().map(read).collect::<Result<_>>()?;
        self.search(rules, any, Wanted::Both)?
            .prove(claims, &for_a_search(budget))
    }
}
