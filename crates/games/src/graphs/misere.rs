//! Misère sums of tokens. No rule adds their values, so they are searched whole.

use grundy_base::{Budget, Error, ErrorKind, Meter, Outcome, Result, msg};
use rustc_hash::FxHashMap;

use crate::graphs::analysis::moves;
use crate::graphs::{Analysis, Graph, Move, Value, Verdict, Vertex};
use crate::search::{Game, Options, Solver};

struct Token<'a>(&'a Graph);

impl Game for Token<'_> {
    type Position = Vertex;

    fn options(&self, &vertex: &Vertex, options: &mut Options<Vertex>) -> Result<()> {
        self.0
            .options(vertex)
            .iter()
            .for_each(|&to| options.push(to));
        Ok(())
    }

    fn components(&self, vertex: Vertex, parts: &mut Vec<Vertex>) {
        parts.extend((!self.0.options(vertex).is_empty()).then_some(vertex));
    }
}

pub(crate) fn solve_acyclic(
    graph: &Graph,
    tokens: &[Vertex],
    max_moves: usize,
    budget: &Budget,
) -> Result<Verdict> {
    let solver = Solver::misere(Token(graph), budget);
    let value = solver.value(tokens)?;
    let mut winning = Vec::new();
    for step in moves(graph, tokens) {
        if winning.len() <= max_moves && solver.outcome(&step.apply(tokens))? == Outcome::P {
            winning.push(step);
        }
    }
    let verdict = Verdict::new(
        Outcome::losing_if(value == 0),
        Some(Value::Finite(value)),
        winning,
        max_moves,
    );
    Ok(Verdict {
        best_move: verdict.best_move.or(moves(graph, tokens).next()),
        ..verdict
    })
}

/// Solves the graph whose vertices are the placements of all the tokens.
pub(crate) fn solve_cyclic(
    graph: &Graph,
    tokens: &[Vertex],
    max_moves: usize,
    budget: &Budget,
) -> Result<Verdict> {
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
    let verdict = Analysis::misere(&product, budget)?.solve_one(0, usize::MAX);
    let leads_as = |step: &Move, whole: &Move| numbers[&sorted(step.apply(tokens))] == whole.to;
    let winning = moves(graph, tokens).filter(|step| {
        verdict
            .winning_moves
            .iter()
            .any(|whole| leads_as(step, whole))
    });
    let best_move = verdict
        .best_move
        .and_then(|whole| moves(graph, tokens).find(|step| leads_as(step, &whole)));
    Ok(Verdict {
        best_move,
        ..Verdict::new(verdict.outcome, None, winning.collect(), max_moves)
    })
}
