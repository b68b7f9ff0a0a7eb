//! A solved graph, and the sums of tokens on it.

use std::sync::OnceLock;

use grundy_base::{Budget, Error, Outcome, Reservation, Result, msg};
use rustc_hash::FxHashSet;

use crate::graphs::retrograde::Retrograde;
use crate::graphs::values::Values;
use crate::graphs::{Graph, Value, Vertex, misere};

/// The outcome and value of every vertex of a graph. A move pushes one token along an edge; endless play is a draw.
pub struct Analysis<'a> {
    graph: &'a Graph,
    reversed: Graph,
    misere: bool,
    retrograde: Retrograde,
    values: Values,
    components: OnceLock<Vec<Vertex>>,
    budget: Budget,
    _reservation: Reservation,
}

/// A move of one token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Which token, from 0.
    pub part: usize,
    /// Where it goes.
    pub to: Vertex,
}

/// The solution of a sum of tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Who wins.
    pub outcome: Outcome,
    /// The value. Under misère play there is none where a cycle can be reached.
    pub value: Option<Value>,
    /// For one token that is not drawn, how long play lasts when the winner hurries and the loser delays.
    pub moves_to_end: Option<u32>,
    /// Moves that win and make progress: a player who always takes any of them wins in the end.
    pub winning_moves: Vec<Move>,
    /// Whether there is no other such move.
    pub winning_moves_complete: bool,
    /// A move that wins, or else keeps the draw, or else delays the loss. None if there is no move.
    pub best_move: Option<Move>,
}

impl Verdict {
    pub(crate) fn new(
        outcome: Outcome,
        value: Option<Value>,
        mut winning_moves: Vec<Move>,
        limit: usize,
    ) -> Self {
        let (winning_moves_complete, best_move) =
            (winning_moves.len() <= limit, winning_moves.first().copied());
        winning_moves.truncate(limit);
        Self {
            outcome,
            value,
            moves_to_end: None,
            winning_moves,
            winning_moves_complete,
            best_move,
        }
    }
}

/// Every distinct move of a sum.
pub(crate) fn moves<'a>(graph: &'a Graph, tokens: &'a [Vertex]) -> impl Iterator<Item = Move> + 'a {
    tokens.iter().enumerate().flat_map(|(part, &token)| {
        let mut seen = FxHashSet::default();
        graph
            .options(token)
            .iter()
            .filter(move |&&to| seen.insert(to))
            .map(move |&to| Move { part, to })
    })
}

impl<'a> Analysis<'a> {
    /// Solves a graph for normal play, where a player who cannot move loses.
    pub fn new(graph: &'a Graph, budget: &Budget) -> Result<Self> {
        Self::solve_graph(graph, false, budget)
    }

    /// Solves a graph for misère play, where a player who cannot move wins.
    pub fn misere(graph: &'a Graph, budget: &Budget) -> Result<Self> {
        Self::solve_graph(graph, true, budget)
    }

    fn solve_graph(graph: &'a Graph, misere: bool, budget: &Budget) -> Result<Self> {
        check_vertices(
            graph,
            graph.vertices().flat_map(|vertex| graph.options(vertex)),
        )?;
        let _reservation = budget.reserve(graph.bytes() + 48 * graph.vertex_count() as u64)?;
        let reversed = graph.reversed();
        let retrograde = Retrograde::new(graph, &reversed, misere, budget)?;
        let values = Values::new(graph, &reversed, misere, budget)?;
        let (components, budget) = (OnceLock::new(), budget.clone());
        Ok(Self {
            graph,
            reversed,
            misere,
            retrograde,
            values,
            components,
            budget,
            _reservation,
        })
    }

    /// Who wins with one token on `vertex`.
    pub fn outcome(&self, vertex: Vertex) -> Outcome {
        self.retrograde.outcomes[vertex as usize]
    }

    /// How long play from `vertex` lasts when the winner hurries and the loser delays. None for a draw.
    pub fn moves_to_end(&self, vertex: Vertex) -> Option<u32> {
        (self.outcome(vertex) != Outcome::D).then(|| self.retrograde.lengths[vertex as usize])
    }

    /// The value of `vertex`. Under misère play there is none where a cycle can be reached.
    pub fn value(&self, vertex: Vertex) -> Option<Value> {
        if self.misere {
            self.values.finite(vertex).map(Value::Finite)
        } else {
            Some(self.sum_value(&[vertex]))
        }
    }

    /// Whether play from `vertex` can go on for ever, however badly it is played.
    pub fn leads_to_cycle(&self, vertex: Vertex) -> bool {
        self.values.leads_to_cycle(vertex)
    }

    /// A cycle that play from `vertex` can enter: each of its vertices moves to the next, and the last to the first.
    pub fn cycle_from(&self, mut vertex: Vertex) -> Option<Vec<Vertex>> {
        let (mut line, mut seen) = (Vec::new(), FxHashSet::default());
        while seen.insert(vertex) {
            line.push(vertex);
            vertex = *self
                .graph
                .options(vertex)
                .iter()
                .find(|&&option| self.leads_to_cycle(option))?;
        }
        Some(
            line.into_iter()
                .skip_while(|&step| step != vertex)
                .collect(),
        )
    }

    /// Solves a sum of tokens, with up to `max_moves` winning moves. Misère sums are searched, which may take long.
    pub fn solve(&self, tokens: &[Vertex], max_moves: usize) -> Result<Verdict> {
        check_vertices(self.graph, tokens.iter())?;
        match tokens {
            &[token] => Ok(self.solve_one(token, max_moves)),
            _ if !self.misere => Ok(self.solve_sum(tokens, max_moves)),
            _ if tokens.iter().any(|&token| self.leads_to_cycle(token)) => {
                misere::solve_cyclic(self.graph, tokens, max_moves, &self.budget)
            }
            _ => misere::solve_acyclic(self.graph, tokens, max_moves, &self.budget),
        }
    }

    /// Whether a token that moves `from` one vertex `to` another can come back.
    fn can_return(&self, from: Vertex, to: Vertex) -> bool {
        self.leads_to_cycle(to) && {
            let components = self
                .components
                .get_or_init(|| self.graph.strong_components(&self.reversed));
            components[from as usize] == components[to as usize]
        }
    }

    pub(crate) fn solve_one(&self, token: Vertex, max_moves: usize) -> Verdict {
        let mut moves: Vec<Move> = moves(self.graph, &[token]).collect();
        let best_move = moves
            .iter()
            .copied()
            .min_by_key(|step| match self.moves_to_end(step.to) {
                Some(length) if self.outcome(step.to) == Outcome::P => (0, length),
                Some(length) => (2, !length),
                None => (1, 0),
            });
        let moves_to_end = self.moves_to_end(token);
        moves.retain(|step| {
            self.outcome(step.to) == Outcome::P
                && (self.moves_to_end(step.to) < moves_to_end || !self.can_return(token, step.to))
        });
        Verdict {
            moves_to_end,
            best_move,
            ..Verdict::new(self.outcome(token), self.value(token), moves, max_moves)
        }
    }

    /// The xor of the finite values among `tokens`, and the tokens that have none.
    fn split_sum(&self, tokens: &[Vertex]) -> (u32, Vec<Vertex>) {
        let xor = tokens
            .iter()
            .filter_map(|&token| self.values.finite(token))
            .fold(0, |xor, value| xor ^ value);
        (
            xor,
            tokens
                .iter()
                .copied()
                .filter(|&token| self.values.finite(token).is_none())
                .collect(),
        )
    }

    fn sum_value(&self, tokens: &[Vertex]) -> Value {
        let (xor, infinite) = self.split_sum(tokens);
        match infinite[..] {
            [] => Value::Finite(xor),
            [token] => {
                let options = self.graph.options(token).iter();
                let mut exits: Vec<u32> = options
                    .filter_map(|&to| Some(self.values.finite(to)? ^ xor))
                    .collect();
                exits.sort_unstable();
                exits.dedup();
                Value::Infinite(exits)
            }
            _ => Value::Infinite(Vec::new()),
        }
    }

    fn solve_sum(&self, tokens: &[Vertex], max_moves: usize) -> Verdict {
        let value = self.sum_value(tokens);
        let outcome = outcome_of(&value);
        let (xor, infinite) = self.split_sum(tokens);
        let wins = |step: &Move| {
            let from = self.values.finite(tokens[step.part]);
            infinite.len() == usize::from(from.is_none())
                && self.values.finite(step.to) == Some(xor ^ from.unwrap_or(0))
        };
        let mut winning: Vec<Move> = moves(self.graph, tokens).filter(wins).collect();
        let counter = |vertex: Vertex| i64::from(self.values.counters[vertex as usize]);
        let change = |step: &Move| counter(step.to) - counter(tokens[step.part]);
        // Moves that cannot be undone run out, and after them the least total counter falls at every turn.
        let least = winning.iter().map(change).min();
        winning.retain(|step| {
            Some(change(step)) == least || !self.can_return(tokens[step.part], step.to)
        });
        let mut verdict = Verdict::new(outcome, Some(value), winning, max_moves);
        let holds = |step: &Move| {
            outcome == Outcome::P || outcome_of(&self.sum_value(&step.apply(tokens))) == outcome
        };
        verdict.best_move = verdict
            .best_move
            .or_else(|| moves(self.graph, tokens).find(holds));
        verdict
    }
}

impl Move {
    /// Where the tokens are after this move.
    pub fn apply(self, tokens: &[Vertex]) -> Vec<Vertex> {
        let mut after = tokens.to_vec();
        after[self.part] = self.to;
        after
    }
}

fn outcome_of(value: &Value) -> Outcome {
    match value {
        Value::Finite(value) => Outcome::losing_if(*value == 0),
        Value::Infinite(exits) if exits.first() == Some(&0) => Outcome::N,
        Value::Infinite(_) => Outcome::D,
    }
}

fn check_vertices<'a>(graph: &Graph, mut vertices: impl Iterator<Item = &'a Vertex>) -> Result<()> {
    match vertices.find(|&&vertex| vertex as usize >= graph.vertex_count()) {
        Some(name) => Err(Error::input(msg!("the graph has no vertex {name}", name))),
        None => Ok(()),
    }
}
