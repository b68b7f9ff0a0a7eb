//! Finds a rank that every move lowers: candidates from a menu are tried on small positions, and then proved.

use grundy_base::{Result, Source, msg, unless_failed};
use grundy_lang::{Int, Interpreter, Kind, Rules, State, Type, Value};
use grundy_verify::Proof;
use grundy_verify::automata::{Formula, Lemma, Term};
use grundy_verify::parts::{Game, Obligation, Session, Topic};

use crate::prove::samples::tuples;
use crate::prove::{Prover, Termination, syntax};

const MOST_STATES: usize = 20_000;
const MOST_RANKS: usize = 6;
/// How many candidates that pass on small positions are put to the solver, at each place of the rank.
const TRIES: usize = 24;

/// The sum of some quantities with these weights, the positive ones first.
pub(crate) fn weighted(quantities: &[String], weights: &[i64]) -> String {
    let mut terms: Vec<_> = quantities
        .iter()
        .zip(weights)
        .filter(|(_, weight)| **weight != 0)
        .collect();
    terms.sort_by_key(|(_, weight)| **weight < 0);
    let term = |(quantity, weight): (&String, &i64)| {
        let factor = if weight.abs() == 1 {
            String::new()
        } else {
            format!("{} * ", weight.abs())
        };
        format!(
            " {} {factor}{quantity}",
            if *weight < 0 { '-' } else { '+' }
        )
    };
    terms
        .into_iter()
        .map(term)
        .collect::<String>()
        .trim_start_matches(" + ")
        .trim()
        .into()
}

/// Candidate ranks, the plainest first.
fn menu(rules: &Rules) -> Vec<String> {
    let program = rules.program();
    let (mut sizes, mut others) = (Vec::new(), Vec::new());
    for field in &program.fields {
        let name = &field.name;
        let [i, x] = [["i", "j"], ["x", "y"]].map(|names| names[usize::from(names[0] == name)]);
        match field.kind {
            Kind::Natural => sizes.push(name.clone()),
            Kind::String => {
                sizes.push(format!("len({name})"));
                for letter in syntax::alphabet(rules)
                    .into_iter()
                    .take(4)
                    .map(|letter| Value::string([letter]))
                {
                    others.push(format!("count({name}, {letter})"));
                    others.extend(
                        [i.into(), format!("len({name}) - {i}")].map(|place: String| {
                            format!(
                                "sum({place} for {i} in indices({name}) if {name}[{i}] == {letter})"
                            )
                        }),
                    );
                }
            }
            _ => {
                sizes.push(format!("sum({name})"));
                others.extend([
                    format!("len({name})"),
                    format!("sum({name}) - len({name})"),
                    format!("sum({x} * {x} for {x} in {name})"),
                ]);
                others.extend(
                    [i.into(), format!("(len({name}) - {i})")].map(|place: String| {
                        format!("sum({place} * {name}[{i}] for {i} in indices({name}))")
                    }),
                );
            }
        }
    }
    let mut all = [&sizes[..], &[sizes.join(" + ")], &others[..]].concat();
    // A field that grows is subtracted from another, from a param or from a constant.
    let params = program
        .params
        .iter()
        .filter(|param| param.default.expr.ty == Type::Int)
        .map(|param| param.name.clone());
    let numbers = syntax::literals(rules)
        .into_iter()
        .rev()
        .filter(|value| value.as_int().is_some())
        .take(2);
    let bounds: Vec<String> = params
        .take(3)
        .chain(numbers.map(|number| number.to_string()))
        .collect();
    let quantities: Vec<String> = sizes
        .iter()
        .chain(others.iter().filter(|other| other.starts_with("len(")))
        .take(6)
        .cloned()
        .collect();
    let menu: &[i64] = if quantities.len() <= 3 {
        &[0, 1, -1, 2, 3, -2]
    } else {
        &[0, 1, -1, 2]
    };
    let mut weights: Vec<Vec<i64>> = tuples(&vec![menu.len(); quantities.len()])
        .skip(1)
        .map(|at| at.iter().map(|&at| menu[at]).collect())
        .collect();
    weights.sort_by_key(|weights| weights.iter().map(|weight| weight.abs()).sum::<i64>());
    for weights in weights.iter().take(400) {
        let falling: i64 = weights.iter().filter(|&&weight| weight < 0).sum();
        all.extend(
            weights
                .iter()
                .any(|&weight| weight > 0)
                .then(|| weighted(&quantities, weights)),
        );
        for bound in bounds.iter().filter(|_| falling < 0) {
            all.push(weighted(
                &[std::slice::from_ref(bound), &quantities].concat(),
                &[&[-falling], &weights[..]].concat(),
            ));
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    all.retain(|text| seen.insert(text.clone()));
    all
}

/// A move from a small position, at some values of the params.
#[derive(Clone)]
struct Edge<'a> {
    rules: &'a Rules,
    from: &'a State,
    to: &'a State,
}

impl Prover<'_> {
    /// The edges that keep a candidate, unless one raises it or lowers it from below 0.
    fn kept<'e>(&self, text: &str, edges: &[Edge<'e>]) -> Option<Vec<Edge<'e>>> {
        let fields = &self.rules.program().fields;
        let formula = grundy_lang::Formula::over(
            self.rules,
            fields,
            Source::new("rank", text),
            Some(Type::Int),
        )
        .ok()?;
        let mut kept = Vec::new();
        for edge in edges {
            let mut interpreter = Interpreter::new(edge.rules, &self.budget);
            let [before, after] =
                [edge.from, edge.to].map(|state| interpreter.formula(&formula, &state.0).ok());
            match (before?, after?) {
                (before, after) if before == after => kept.push(edge.clone()),
                (before, after) if after < before && before >= Int::ZERO.into() => {}
                _ => return None,
            }
        }
        Some(kept)
    }

    /// A rank that the session's solver proves.
    fn rank_in(&self, session: &mut Session, mut edges: Vec<Edge>) -> Result<Option<Vec<String>>> {
        let (menu, mut rank) = (menu(self.rules), Vec::new());
        // Where counters move towards the end of a list, no sum with fixed weights falls.
        for field in self
            .rules
            .program()
            .fields
            .iter()
            .filter(|field| field.kind == Kind::List)
        {
            let (whole, total) = (vec![field.name.clone()], format!("sum({})", field.name));
            if self
                .kept(&total, &edges)
                .is_none_or(|kept| !kept.is_empty())
                && proves(session, &whole, true)?
            {
                return Ok(Some(whole));
            }
        }
        while rank.len() < MOST_RANKS {
            let mut partial = Vec::new();
            for text in menu.iter().filter(|text| !rank.contains(*text)) {
                self.budget.check()?;
                let Some(kept) = self
                    .kept(text, &edges)
                    .filter(|kept| kept.len() < edges.len().max(1))
                else {
                    continue;
                };
                let longer = [&rank[..], std::slice::from_ref(text)].concat();
                if kept.is_empty() && partial.len() < TRIES && proves(session, &longer, true)? {
                    return Ok(Some(longer));
                }
                partial.push((longer, kept));
            }
            partial.sort_by_key(|(_, kept)| kept.len());
            let mut chosen = None;
            for (longer, kept) in partial.into_iter().take(TRIES) {
                if proves(session, &longer, false)? {
                    chosen = Some((longer, kept));
                    break;
                }
            }
            let Some(step) = chosen else { break };
            (rank, edges) = step;
        }
        Ok(None)
    }

    /// A proof that play ends, by the first of these proofs' theories that gives one.
    pub(crate) fn termination_by(&mut self, proofs: &[Proof]) -> Result<Option<Termination>> {
        let settings = self.settings(2);
        let samples = settings
            .iter()
            .map(|rules| self.neighbourhood(rules, 40))
            .collect::<Result<Vec<_>>>()?;
        let mut edges = Vec::new();
        for (rules, states) in settings.iter().zip(&samples) {
            edges.extend(
                states
                    .iter()
                    .flat_map(|(from, parts)| parts.iter().map(move |to| Edge { rules, from, to })),
            );
        }
        let edges: Vec<Edge> = edges
            .iter()
            .step_by(edges.len().div_ceil(400).max(1))
            .cloned()
            .collect();
        let fields = self.rules.program().fields.iter().enumerate();
        let positive = |at: usize| {
            samples
                .iter()
                .flatten()
                .all(|(state, _)| state.0[at].as_int().is_some_and(|number| !number.is_zero()))
        };
        let bounds: Vec<String> = fields
            .filter(|(at, _)| positive(*at))
            .map(|(_, field)| format!("{} >= 1", field.name))
            .collect();
        let narrowed = bounds
            .iter()
            .cloned()
            .chain((bounds.len() > 1).then(|| bounds.join(" and ")))
            .filter(|_| self.rules.program().start.is_some());
        for within in [None].into_iter().chain(narrowed.map(Some)) {
            for proof in proofs {
                let mut proof = Proof {
                    within: within.clone(),
                    ..proof.clone()
                };
                proof.theory.lemmas.retain(|lemma| *lemma != Lemma::Factors);
                let mut session = Session::new(
                    self.rules,
                    &self.any,
                    &proof,
                    true,
                    &self.budget,
                    MOST_STATES,
                )?;
                session.game.read_moves()?;
                if session.first_open(&[])?.is_some() {
                    continue;
                }
                if let Some(rank) = self.rank_in(&mut session, edges.clone())? {
                    self.rank = Some(described(self.rules, rank, within));
                    return Ok(self.rank.clone());
                }
            }
        }
        Ok(None)
    }

    pub(crate) fn find_termination(&mut self) -> Result<Option<Termination>> {
        if self.rank.is_some() {
            return Ok(self.rank.clone());
        }
        let needs = self.needs(None, None)?;
        let theories = needs.theories(needs.numerations[0]).into_iter().take(3);
        self.termination_by(
            &theories
                .map(|theory| Proof {
                    theory,
                    ..Proof::default()
                })
                .collect::<Vec<_>>(),
        )
    }
}

/// Whether every move lowers the rank or, unless `strictly`, at least keeps all of it.
fn proves(session: &mut Session, rank: &[String], strictly: bool) -> Result<bool> {
    let mut attempt = || {
        let (rank, game) = (session.rank(rank)?, &mut session.game);
        if strictly {
            let obligations = game.termination(&rank)?;
            return session.first_open(&obligations);
        }
        let (before, mut obligations) = (
            game.ranks(&rank, &game.position.clone(), &game.fields.clone())?,
            Vec::new(),
        );
        for (occurs, fields) in game.steps() {
            let after: Vec<Term> = game.ranks(&rank, &occurs, &fields)?;
            let same = Formula::all(before.iter().zip(&after).map(|(old, new)| old.equals(new)));
            obligations.push(Obligation {
                topic: Topic::Termination,
                formula: occurs & !same & !Game::descends(&before, &after),
            });
        }
        session.first_open(&obligations)
    };
    let open = unless_failed(attempt())?;
    // What is left unproved concerns this rank alone.
    session.game.evaluator.faults.clear();
    Ok(open == Some(None))
}

pub(crate) fn described(rules: &Rules, rank: Vec<String>, within: Option<String>) -> Termination {
    let reason = match &rank[..] {
        [list]
            if rules
                .program()
                .fields
                .iter()
                .any(|field| field.name == *list && field.kind == Kind::List) =>
        {
            msg!(
                "every move keeps the length of {list} and lowers it in dictionary order",
                list
            )
        }
        [only] => msg!(
            "every move lowers {rank}, which cannot fall for ever",
            rank = only
        ),
        _ => msg!(
            "every move lowers ({ranks}) in dictionary order, and none of them can fall for ever",
            ranks = rank.join(", ")
        ),
    };
    let reason = within.as_ref().map_or(reason.clone(), |condition| {
        msg!(
            "{condition} holds throughout, and {reason}",
            condition,
            reason
        )
    });
    Termination {
        rank,
        within,
        reason,
    }
}
