//! Chooses a few candidates of which one wins at every sample: a greedy set cover.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;

use grundy_base::{Budget, Result};
use grundy_lang::build::{Defs, list};
use grundy_lang::tree::{Clause, MoveRule};
use grundy_lang::{Rules, Value};

use super::sample::Sample;
use crate::apply::search::{Moves, Search, Source};

/// The work for one branch at one sample.
const EFFORT: u64 = 25_000_000;
/// The most candidates of one branch that are compared on all the samples.
const RIVALS: usize = 40;
/// On so many samples the others are weeded out. One is dropped when it has won `LAG` fewer than the best.
const HEATS: usize = 32;
const LAG: usize = 3;

/// A branch, with terms for some of its `for` variables. The others run over their lists.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Candidate {
    pub branch: usize,
    /// An entry for each clause. An earlier term is a simpler one.
    pub terms: Vec<Option<usize>>,
    /// For each `symmetric` field as the rule names it, its place among the ascending fields. If this is empty, the
    /// rule is tried on every ordering.
    pub order: Vec<usize>,
}

impl Candidate {
    /// The branch as it is.
    pub fn whole(moves: &Moves, branch: usize) -> Self {
        Self {
            branch,
            terms: vec![None; moves.guesses[branch].len()],
            order: Vec::new(),
        }
    }

    /// Its terms, each after the place of its clause.
    pub fn guessed(&self) -> impl Iterator<Item = (usize, usize)> {
        let terms = self.terms.iter().enumerate();
        terms.filter_map(|(place, term)| Some((place, (*term)?)))
    }

    pub fn has_window(&self, moves: &Moves) -> bool {
        let guesses = &moves.guesses[self.branch];
        self.guessed()
            .any(|(place, term)| guesses[place].term(term).is_window())
    }
}

/// The rule that tries just the terms of some candidates, and tests that they are in its lists.
///
/// The candidates have the same branch, and terms for the same variables. One with a window stands alone.
pub(crate) fn narrowed(moves: &Moves, group: &[&Candidate]) -> MoveRule {
    let branch = &moves.branches[group[0].branch];
    let mut clauses = Vec::new();
    for (place, clause) in branch.rule.clauses.iter().enumerate() {
        let guesses = &moves.guesses[group[0].branch][place];
        let terms: BTreeSet<usize> = group.iter().filter_map(|one| one.terms[place]).collect();
        let (Clause::For(bound, _), Some(each), Some(&first)) =
            (clause, &branch.loops[place], terms.first())
        else {
            clauses.push(clause.clone());
            continue;
        };
        let values = if guesses.term(first).is_window() {
            guesses.expr(first)
        } else {
            let all = terms.iter().map(|&term| guesses.expr(term)).collect();
            list(all, branch.variable(each.slot).ty)
        };
        clauses.push(Clause::For(bound.clone(), values));
        clauses.push(Clause::If(each.membership.clone()));
    }
    MoveRule {
        clauses,
        ..branch.rule.clone()
    }
}

/// What a cover may be made of.
pub(crate) struct Pool<'p> {
    /// The most operators in the terms that are tried; `None` if only `given` is.
    pub operators: Option<usize>,
    /// More candidates, which yield to a term that wins as often.
    pub given: &'p [Candidate],
    /// The most candidates in the cover.
    pub most: usize,
    /// The search ends at so many samples that no candidate wins.
    pub failures: usize,
}

/// Tries candidates on samples.
pub(crate) struct Cover<'a> {
    /// One for each game.
    pub searches: Vec<Search<'a>>,
    moves: &'a Moves,
    samples: &'a [Sample],
}

impl<'a> Cover<'a> {
    pub fn new(
        games: &'a [Rules],
        defs: &'a Defs,
        moves: &'a Moves,
        samples: &'a [Sample],
        budget: &'a Budget,
    ) -> Self {
        let search = |game| Search::new(game, defs, moves, budget);
        Self {
            searches: games.iter().map(search).collect(),
            moves,
            samples,
        }
    }

    /// The lists that have been long at some sample, by branch and place.
    pub fn long_lists(&self) -> HashSet<(usize, usize)> {
        let all = self.searches.iter().flat_map(|search| &search.long);
        all.copied().collect()
    }

    /// Finds out which lists can be long, so that they are guessed at in every sample alike.
    pub fn find_long_lists(&mut self) -> Result<()> {
        for sample in self.samples.iter().take(24) {
            for branch in 0..self.moves.branches.len() {
                let search = &mut self.searches[sample.game];
                search.allow(EFFORT / 16);
                let stop = &mut |_: &[Value], _: &[_]| ControlFlow::Break(());
                let _ = search.walk(branch, &sample.inputs[0], Source::Guesses, stop)?;
            }
        }
        let long = self.long_lists();
        for search in &mut self.searches {
            search.long.clone_from(&long);
        }
        Ok(())
    }

    /// The chosen candidates, and whether they cover every sample.
    ///
    /// There are too many to try each everywhere. So each round takes the largest sample that is still open, and of
    /// the candidates that win it the one that wins most others; the simplest among equals.
    pub fn choose(&mut self, pool: &Pool) -> Result<(Vec<Candidate>, bool)> {
        let mut open: Vec<&Sample> = self.samples.iter().collect();
        let mut chosen = Vec::new();
        let mut failures = 0;
        while !open.is_empty() && chosen.len() < pool.most && failures < pool.failures {
            let mut best = None;
            let mut still_open = open.clone();
            for rival in self.rivals(pool, &open)? {
                if let Some(missed) = self.misses(&rival, &open, still_open.len())? {
                    best = Some(rival);
                    still_open = missed;
                }
            }
            open = still_open;
            match best {
                Some(best) => chosen.push(best),
                None => {
                    failures += 1;
                    open.remove(0);
                }
            }
        }
        Ok((chosen, open.is_empty() && failures == 0))
    }

    /// The samples that a candidate does not win, if they are fewer than `to_beat`.
    fn misses(
        &mut self,
        candidate: &Candidate,
        samples: &[&'a Sample],
        to_beat: usize,
    ) -> Result<Option<Vec<&'a Sample>>> {
        let mut missed = Vec::new();
        let mut rest = samples.iter();
        while missed.len() < to_beat {
            let Some(&sample) = rest.next() else {
                return Ok(Some(missed));
            };
            if !self.wins(candidate, sample)? {
                missed.push(sample);
            }
        }
        Ok(None)
    }

    fn wins(&mut self, candidate: &Candidate, sample: &Sample) -> Result<bool> {
        let mut ordered = [sample.inputs[0].clone()];
        for (field, &place) in candidate.order.iter().enumerate() {
            ordered[0][field] = sample.inputs[0][place].clone();
        }
        let orderings = if candidate.order.is_empty() {
            &sample.inputs[..]
        } else {
            &ordered
        };
        let search = &mut self.searches[sample.game];
        for inputs in orderings {
            search.allow(EFFORT);
            let source = Source::Terms(&candidate.terms);
            let stop = &mut |_: &[Value], _: &[_]| ControlFlow::Break(());
            if search
                .walk(candidate.branch, inputs, source, stop)?
                .is_break()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The most promising candidates that win the first of the open samples.
    fn rivals(&mut self, pool: &Pool, open: &[&Sample]) -> Result<Vec<Candidate>> {
        let mut rivals = Vec::new();
        if let Some(operators) = pool.operators {
            for branch in 0..self.moves.branches.len() {
                let all = self.winners(branch, operators, open[0])?;
                rivals.extend(self.shortlist(all, &open[1..])?);
            }
        }
        for candidate in pool.given {
            if self.wins(candidate, open[0])? {
                rivals.push(candidate.clone());
            }
        }
        Ok(rivals)
    }

    /// The candidates of a branch that win one sample. Of several guessed variables, only the last gets each term
    /// that gives its value, and the others their simplest.
    fn winners(
        &mut self,
        branch: usize,
        operators: usize,
        sample: &Sample,
    ) -> Result<BTreeSet<Candidate>> {
        let whole = Candidate::whole(self.moves, branch);
        let mut found = BTreeSet::new();
        let mut note = |_: &[Value], trail: &[Vec<usize>]| {
            let mut candidate = whole.clone();
            for (term, all) in candidate.terms.iter_mut().zip(trail) {
                *term = all.first().copied();
            }
            if let Some(last) = candidate.terms.iter().rposition(Option::is_some) {
                for &term in &trail[last] {
                    candidate.terms[last] = Some(term);
                    found.insert(candidate.clone());
                }
            } else {
                found.insert(candidate);
            }
            ControlFlow::Continue(())
        };
        let search = &mut self.searches[sample.game];
        search.operators = operators;
        for inputs in &sample.inputs {
            search.allow(EFFORT);
            let _ = search.walk(branch, inputs, Source::Guesses, &mut note)?;
        }
        Ok(found)
    }

    /// The candidates that do best on a few other samples, the simplest first. Most won the one by chance.
    fn shortlist(
        &mut self,
        all: BTreeSet<Candidate>,
        others: &[&Sample],
    ) -> Result<Vec<Candidate>> {
        let mut scored: Vec<(Candidate, usize)> = all.into_iter().map(|one| (one, 0)).collect();
        for sample in others.iter().take(HEATS) {
            if scored.len() <= RIVALS {
                break;
            }
            let mut best = 0;
            for (candidate, wins) in &mut scored {
                *wins += usize::from(self.wins(candidate, sample)?);
                best = best.max(*wins);
            }
            scored.retain(|(_, wins)| wins + LAG > best);
        }
        scored.sort_by_key(|(_, wins)| Reverse(*wins));
        scored.truncate(RIVALS);
        scored.sort();
        Ok(scored.into_iter().map(|(one, _)| one).collect())
    }
}
