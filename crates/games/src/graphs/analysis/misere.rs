//! Misère sums of tokens. No rule adds their values, so they are searched whole.

use grundy_base::{Budget, Error, ErrorKind, Meter, Outcome, Result, Solution, msg};
use rustc_hash::FxHashMap;

use super::{Analysis, Step, moves, solution};
use crate::graphs::{Graph, Value, Vertex};
use crate::search::{Engine, Game, Misere, Options};

struct Token<'a>(&'a Graph);

impl Game for Token<'_> {
    type Position = Vertex;

    fn options(&self, &vertex: &Vertex, options: &mut Options<Vertex>) -> Result<()> {
        for &to in self.0.options(vertex) {
            options.push(to);
        }
        Ok(())
    }

    fn components(&self, vertex: Vertex, parts: &mut Vec<Vertex>) {
        if !self.0.options(vertex).is_empty() {
            parts.push(vertex);
        }
    }
}

pub(super) fn solve_acyclic(
    graph: &Graph,
    tokens: &[Vertex],
    max_moves: usize,
    budget: &Budget,
) -> Result<Solution<Vertex>> {
    let engine = Engine::new(Misere(Token(graph)), budget);
    let whole = |tokens: &[Vertex]| [engine.game.position(tokens)];
    let value = engine.value(&whole(tokens))?;
    let mut winning = Vec::new();
    for step in moves(graph, tokens) {
        if winning.len() <= max_moves && engine.has_value(&whole(&step.apply(tokens)), 0)? {
            winning.push(step);
        }
    }
    Ok(solution(
        Outcome::losing_if(value == 0),
        Some(Value::Finite(value)),
        &winning,
        max_moves,
    ))
}

/// Solves the graph whose vertices are the placements of all the tokens.
pub(super) fn solve_cyclic(
    graph: &Graph,
    tokens: &[Vertex],
    max_moves: usize,
    budget: &Budget,
) -> Result<Solution<Vertex>> {
    let sorted = |mut placement: Vec<Vertex>| {
        placement.sort_unstable();
        placement
    };
    let mut placements = vec![sorted(tokens.to_vec())];
    let mut numbers = FxHashMap::from_iter([(placements[0].clone(), 0)]);
    let mut product = Graph::default();
    let mut reservation = budget.reserve(0)?;
    let meter = Meter::counting(budget, msg!("edges"), None);
    while let Some(placement) = placements
        .get_mut(product.vertex_count())
        .map(std::mem::take)
    {
        let edges = product.edge_count();
        product.push(moves(graph, &placement).map(|step| {
            *numbers
                .entry(sorted(step.apply(&placement)))
                .or_insert_with_key(|new| {
                    placements.push(new.clone());
                    placements.len() as Vertex - 1
                })
        }));
        meter.advance(product.edge_count() - edges)?;
        reservation
            .resize(product.bytes() + placements.len() as u64 * (128 + 8 * tokens.len() as u64))?;
        if product.edge_count() > i32::MAX as usize {
            return Err(Error::new(
                ErrorKind::Memory,
                msg!("the tokens have too many placements to list"),
            ));
        }
    }
    let whole = Analysis::misere(&product, budget)?.solve_one(0, usize::MAX);
    let wins = |step: &Step| {
        let placement = numbers[&sorted(step.apply(tokens))];
        whole.winning_moves.iter().any(|won| won.to == [placement])
    };
    let winning: Vec<Step> = moves(graph, tokens).filter(wins).collect();
    Ok(solution(whole.outcome, None, &winning, max_moves))
}
