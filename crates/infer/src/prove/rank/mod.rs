//! Finds a rank that every move lowers: candidates are tried on small positions, and then proved.

mod candidates;

use grundy_base::{Result, msg, unless_failed};
use grundy_lang::build::{binary, chain, number};
use grundy_lang::tree::BinaryOp::{And, Ge};
use grundy_lang::tree::Expr;
use grundy_lang::{Builtin, Formula, Int, Interpreter, Kind, Rules, State, Type};
use grundy_verify::automata::{self, Lemma};
use grundy_verify::parts::{Game, Obligation, Property, Session, Topic};

use crate::prove::plan::Plan;
use crate::prove::terms::{Terms, apply};
use crate::prove::{Prover, Termination};

const MOST_STATES: usize = 20_000;
const MOST_MEASURES: usize = 6;
/// How many moves of small play the candidates are tried on.
const MOST_EDGES: usize = 400;
/// How many candidates that pass on small positions are put to the solver, at each place of the rank.
const TRIES: usize = 24;

/// A proof that play ends.
#[derive(Clone)]
pub(crate) struct Rank {
    /// Every move lowers one that is not negative, and raises none before it.
    pub measures: Vec<Formula>,
    /// The states that the proof covers, if not all.
    pub within: Option<Formula>,
}

impl Rank {
    pub fn described(&self) -> Termination {
        let rank: Vec<String> = self.measures.iter().map(Formula::to_string).collect();
        let mut reason = match &self.measures[..] {
            [list] if *list.ty() != Type::Int => msg!(
                "every move keeps the length of {list} and lowers it in dictionary order",
                list = list.text()
            ),
            [only] => msg!(
                "every move lowers {rank}, which cannot fall for ever",
                rank = only.text()
            ),
            _ => msg!(
                "every move lowers ({ranks}) in dictionary order, and none of them can fall for ever",
                ranks = rank.join(", ")
            ),
        };
        let within = self.within.as_ref().map(Formula::to_string);
        if let Some(condition) = &within {
            reason = msg!(
                "{condition} holds throughout, and {reason}",
                condition,
                reason
            );
        }
        Termination {
            rank,
            within,
            reason,
        }
    }
}

/// A move from a small position, at some values of the params.
#[derive(Clone, Copy)]
struct Edge<'a> {
    rules: &'a Rules,
    from: &'a State,
    to: &'a State,
}

impl Prover<'_> {
    /// A rank in one of the likeliest theories of the rules.
    pub(crate) fn find_rank(&self) -> Result<Option<Rank>> {
        let needs = self.needs(None, None)?;
        let theories = needs.theories(needs.numerations[0]).into_iter().take(3);
        self.rank_by(&theories.map(Plan::in_theory).collect::<Vec<_>>())
    }

    /// A rank, by the first of these outlines that gives one.
    pub(crate) fn rank_by(&self, outlines: &[Plan]) -> Result<Option<Rank>> {
        let settings = self.settings(2);
        let played = settings
            .iter()
            .map(|rules| self.neighbourhood(rules, 40))
            .collect::<Result<Vec<_>>>()?;
        let mut edges = Vec::new();
        for (rules, states) in settings.iter().zip(&played) {
            for (from, parts) in states {
                edges.extend(parts.iter().map(|to| Edge { rules, from, to }));
            }
        }
        let stride = edges.len().div_ceil(MOST_EDGES).max(1);
        let edges: Vec<Edge> = edges.into_iter().step_by(stride).collect();
        let states: Vec<&State> = played.iter().flatten().map(|(state, _)| state).collect();
        for within in self.scopes_of_a_rank(&states)? {
            for outline in outlines {
                let mut plan = Plan {
                    within: within.clone(),
                    ..outline.clone()
                };
                plan.theory.lemmas.retain(|lemma| *lemma != Lemma::Factors);
                let mut session = self.lenient_session(&plan, MOST_STATES)?;
                session.game.read_moves()?;
                if session.first_open(&[])?.is_none()
                    && let Some(measures) = self.measures_in(&mut session, edges.clone())?
                {
                    return Ok(Some(Rank { measures, within }));
                }
            }
        }
        Ok(None)
    }

    /// All states, and then those in which a field is positive that is so in small play: `x * k` grows only from 1 on.
    fn scopes_of_a_rank(&self, played: &[&State]) -> Result<Vec<Option<Formula>>> {
        let mut scopes = vec![None];
        if self.rules.program().start.is_none() {
            return Ok(scopes);
        }
        let terms = Terms::new(self.rules);
        let mut bounds = Vec::new();
        for (at, field) in terms.inputs.iter().enumerate() {
            if field.ty == Type::Int && played.iter().all(|state| state.0[at] != 0.into()) {
                bounds.push(binary(field.clone(), Ge, number(1)));
            }
        }
        if bounds.len() > 1
            && let Some(all) = chain(And, bounds.clone())
        {
            bounds.push(all);
        }
        for bound in bounds {
            scopes.push(Some(terms.formula(bound)?));
        }
        Ok(scopes)
    }

    /// The measures of a rank that the session's solver proves. Each is chosen to leave the fewest moves to the next.
    fn measures_in(
        &self,
        session: &mut Session,
        mut edges: Vec<Edge>,
    ) -> Result<Option<Vec<Formula>>> {
        let mut terms = Terms::new(self.rules);
        // Where counters move towards the end of a list, no sum with fixed weights falls.
        for (field, list) in self.rules.program().fields.iter().zip(&terms.inputs) {
            if field.kind != Kind::List {
                continue;
            }
            let total = self.trial(&terms, &apply(Builtin::Sum, list), &edges);
            let whole = vec![terms.formula(list.clone())?];
            if total.is_none_or(|(_, kept)| !kept.is_empty()) && is_shown(session, &whole, falls)? {
                return Ok(Some(whole));
            }
        }
        let candidates = candidates::candidates(self.rules, &mut terms);
        let mut rank: Vec<Formula> = Vec::new();
        'measures: while rank.len() < MOST_MEASURES {
            let mut partial = Vec::new();
            for candidate in &candidates {
                self.budget.check()?;
                if rank.iter().any(|measure| measure.body.expr == *candidate) {
                    continue;
                }
                let Some((measure, kept)) = self.trial(&terms, candidate, &edges) else {
                    continue;
                };
                if kept.len() >= edges.len().max(1) {
                    continue;
                }
                let longer = [&rank[..], &[measure]].concat();
                if kept.is_empty() && partial.len() < TRIES && is_shown(session, &longer, falls)? {
                    return Ok(Some(longer));
                }
                partial.push((longer, kept));
            }
            partial.sort_by_key(|(_, kept)| kept.len());
            for (longer, kept) in partial.into_iter().take(TRIES) {
                if is_shown(session, &longer, never_rises)? {
                    rank = longer;
                    edges = kept;
                    continue 'measures;
                }
            }
            break;
        }
        Ok(None)
    }

    /// A candidate with the edges that keep it. `None` if one raises it, or lowers it from below 0.
    fn trial<'e>(
        &self,
        terms: &Terms,
        candidate: &Expr,
        edges: &[Edge<'e>],
    ) -> Option<(Formula, Vec<Edge<'e>>)> {
        let measure = terms.formula(candidate.clone()).ok()?;
        let mut kept = Vec::new();
        for edge in edges {
            let mut interpreter = Interpreter::new(edge.rules, &self.budget);
            let before = interpreter.formula(&measure, &edge.from.0).ok()?;
            let after = interpreter.formula(&measure, &edge.to.0).ok()?;
            if after == before {
                kept.push(*edge);
            } else if after > before || before < Int::ZERO.into() {
                return None;
            }
        }
        Some((measure, kept))
    }
}

/// States what is to be shown of a rank.
type Demand = fn(&mut Game, &[Property]) -> Result<Vec<Obligation>>;

/// Every move lowers the rank.
fn falls(game: &mut Game, rank: &[Property]) -> Result<Vec<Obligation>> {
    game.termination(rank)
}

/// Every move lowers the rank or keeps all of it.
fn never_rises(game: &mut Game, rank: &[Property]) -> Result<Vec<Obligation>> {
    let before = game.ranks(rank, &game.position.clone(), &game.fields.clone())?;
    let mut obligations = Vec::new();
    for (occurs, fields) in game.steps() {
        let after = game.ranks(rank, &occurs, &fields)?;
        let same =
            automata::Formula::all(before.iter().zip(&after).map(|(old, new)| old.equals(new)));
        obligations.push(Obligation {
            topic: Topic::Termination,
            formula: occurs & !same & !Game::descends(&before, &after),
        });
    }
    Ok(obligations)
}

fn is_shown(session: &mut Session, rank: &[Formula], demand: Demand) -> Result<bool> {
    let rank: Vec<Property> = rank.iter().map(Property::from).collect();
    let open =
        demand(&mut session.game, &rank).and_then(|obligations| session.first_open(&obligations));
    // What is left unproved concerns this rank alone.
    session.game.evaluator.faults.clear();
    Ok(unless_failed(open)? == Some(None))
}
