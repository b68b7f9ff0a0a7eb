//! A solved graph, and the sums of tokens on it.

mod misere;

use std::sync::OnceLock;

use grundy_base::{
    Basis, Budget, Error, Message, Outcome, Reservation, Result, Solution, WinningMove, msg,
};
use rustc_hash::FxHashSet;

use crate::graphs::retrograde::Retrograde;
use crate::graphs::values::Values;
use crate::graphs::{Graph, Value, Vertex};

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

/// A move of the token `part`.
#[derive(Clone, Copy)]
struct Step {
    part: usize,
    to: Vertex,
}

/// What `-v` says of this module's work.
pub fn engine() -> Message {
    msg!("engine: retrograde analysis, because the game may have cycles")
}

/// A solution that lists up to `limit` of the `winning` moves.
fn solution(
    outcome: Outcome,
    value: Option<Value>,
    winning: &[Step],
    limit: usize,
) -> Solution<Vertex> {
    let finite = value.as_ref().and_then(Value::finite);
    let mut solution = Solution::new(outcome, finite, Basis::Computed, engine());
    for &Step { part, to } in winning.iter().take(limit) {
        let label = msg!("to {vertex}", vertex = to);
        solution
            .winning_moves
            .push(WinningMove::new(part, vec![to], label));
    }
    solution.winning_moves_complete = winning.len() <= limit;
    if let Some(value @ Value::Infinite(_)) = value {
        solution.notes.push(msg!(
            "The value is {value}, which acts as no Nim heap.",
            value
        ));
    }
    solution
}

/// Every distinct move of a sum.
fn moves<'a>(graph: &'a Graph, tokens: &'a [Vertex]) -> impl Iterator<Item = Step> + 'a {
    tokens.iter().enumerate().flat_map(|(part, &token)| {
        let mut seen = FxHashSet::default();
        graph
            .options(token)
            .iter()
            .filter(move |&&to| seen.insert(to))
            .map(move |&to| Step { part, to })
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

        Ok(Self {
            graph,
            reversed,
            misere,
            retrograde,
            values,
            components: OnceLock::new(),
            budget: budget.clone(),
            _reservation,
        })
    }

    /// Who wins with one token on `vertex`.
    pub fn outcome(&self, vertex: Vertex) -> Outcome {
        self.retrograde.outcomes[vertex as usize]
    }

    /// How long play from `vertex` lasts when the winner hurries and the loser delays. None for a draw.
    pub fn moves_to_end(&self, vertex: Vertex) -> Option<u32> {
        match self.outcome(vertex) {
            Outcome::D => None,
            _ => Some(self.retrograde.lengths[vertex as usize]),
        }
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
    ///
    /// Only moves that make progress count as winning: a player who always takes any of them wins in the end.
    pub fn solve(&self, tokens: &[Vertex], max_moves: usize) -> Result<Solution<Vertex>> {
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

    fn solve_one(&self, token: Vertex, max_moves: usize) -> Solution<Vertex> {
        let mut moves: Vec<Step> = moves(self.graph, &[token]).collect();
        let moves_to_end = self.moves_to_end(token);
        moves.retain(|step| {
            self.outcome(step.to) == Outcome::P
                && (self.moves_to_end(step.to) < moves_to_end || !self.can_return(token, step.to))
        });
        let mut solution = solution(self.outcome(token), self.value(token), &moves, max_moves);
        solution.moves_to_end = moves_to_end;
        solution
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

    fn solve_sum(&self, tokens: &[Vertex], max_moves: usize) -> Solution<Vertex> {
        let value = self.sum_value(tokens);
        let outcome = outcome_of(&value);
        let (xor, infinite) = self.split_sum(tokens);
        // A winning move leaves only finite values, whose xor is 0.
        let wins = |step: &Step| {
            let from = self.values.finite(tokens[step.part]);
            infinite.len() == usize::from(from.is_none())
                && self.values.finite(step.to) == Some(xor ^ from.unwrap_or(0))
        };
        let mut winning: Vec<Step> = moves(self.graph, tokens).filter(wins).collect();
        let counter = |vertex: Vertex| i64::from(self.values.counters[vertex as usize]);
        let change = |step: &Step| counter(step.to) - counter(tokens[step.part]);
        // Moves that cannot be undone run out, and after them the least total counter falls at every turn.
        let least = winning.iter().map(change).min();
        winning.retain(|step| {
            Some(change(step)) == least || !self.can_return(tokens[step.part], step.to)
        });
        solution(outcome, Some(value), &winning, max_moves)
    }
}

impl Step {
    /// Where the tokens are after this move.
    fn apply(self, tokens: &[Vertex]) -> Vec<Vertex> {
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
