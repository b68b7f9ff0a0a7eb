//! A token on an explicit graph, which may have cycles.

use std::collections::HashSet;

use grundy_base::{Budget, Message, Result, Solution, Status, msg};
use grundy_games::graphs::{self, Analysis, Value, Vertex};
use grundy_lang::Kind as FieldKind;
use grundy_read::GraphFile;
use grundy_solve::Cell;

use super::{Game, Kind};
use crate::check::{Check, TERMINALS_SHOWN, Terminal};
use crate::position::{Move, Position};
use crate::table::{Column, Table, TableOptions, axis_of_names};

/// How many of the first vertices an example is chosen from.
const EXAMPLES: usize = 100;

fn wrap(file: &GraphFile, vertex: Vertex) -> Position {
    Position::named(file.name(vertex).into(), vertex)
}

fn unwrap(file: &GraphFile, position: &Position) -> Result<Vertex> {
    let (&vertex, name) = (position.data::<Vertex>()?, position.to_string());
    if (vertex as usize) < file.graph().vertex_count() && file.name(vertex) == name {
        return Ok(vertex);
    }
    // It comes from another graph.
    file.vertex(&name)
}

fn label(file: &GraphFile, from: Vertex, to: Vertex) -> Message {
    match file.label(from, to) {
        Some(label) => Message::verbatim(label),
        None => msg!("to {vertex}", vertex = file.name(to)),
    }
}

impl Game {
    /// Solves a graph under this game's convention.
    pub(crate) fn analyse<'g>(
        &self,
        graph: &'g graphs::Graph,
        budget: &Budget,
    ) -> Result<Analysis<'g>> {
        if self.is_misere() {
            Analysis::misere(graph, budget)
        } else {
            Analysis::new(graph, budget)
        }
    }
}

impl Kind for GraphFile {
    fn axes(&self) -> Vec<(String, Option<FieldKind>)> {
        vec![("vertex".into(), None)]
    }

    fn state(&self, _: &Game, word: &str, _: &Budget) -> Result<Position> {
        Ok(wrap(self, self.vertex(word)?))
    }

    fn examples(&self, _: &Game, _: &Budget) -> Result<Vec<Position>> {
        Ok(self
            .graph()
            .vertices()
            .take(EXAMPLES)
            .map(|vertex| wrap(self, vertex))
            .collect())
    }

    fn all_positions(&self) -> Option<Vec<Position>> {
        Some(
            self.graph()
                .vertices()
                .map(|vertex| wrap(self, vertex))
                .collect(),
        )
    }

    fn moves(&self, position: &Position, _: &Budget) -> Result<Vec<Move>> {
        let from = unwrap(self, position)?;
        let mut seen = HashSet::new();
        let targets = self
            .graph()
            .options(from)
            .iter()
            .filter(|&&to| seen.insert(to));
        Ok(targets
            .map(|&to| Move {
                to: vec![wrap(self, to)],
                label: label(self, from, to),
            })
            .collect())
    }

    fn solve(
        &self,
        game: &Game,
        sum: &[Position],
        max_moves: usize,
        budget: &Budget,
    ) -> Result<Solution<Position>> {
        let tokens = sum
            .iter()
            .map(|part| unwrap(self, part))
            .collect::<Result<Vec<_>>>()?;
        let mut solution = game
            .analyse(self.graph(), budget)?
            .solve(&tokens, max_moves)?;
        for won in &mut solution.winning_moves {
            won.label = label(self, tokens[won.part], won.to[0]);
        }
        Ok(solution.map(|vertex| wrap(self, vertex)))
    }

    fn table(&self, game: &Game, _: &TableOptions, budget: &Budget) -> Result<Table> {
        let analysis = game.analyse(self.graph(), budget)?;
        let vertices = || self.graph().vertices();
        let cells = vertices().map(|vertex| match analysis.value(vertex) {
            Some(Value::Finite(value)) => Cell::Value(value),
            _ => Cell::Outcome(analysis.outcome(vertex)),
        });
        let axes = vec![axis_of_names(vertices().map(|vertex| self.name(vertex)))];
        let mut table = Table::of_listed(game.axes(), axes, cells, graphs::engine(), budget)?;
        if vertices().any(|vertex| analysis.leads_to_cycle(vertex)) {
            let infinite = |vertex| match analysis.value(vertex) {
                Some(value @ Value::Infinite(_)) => value.to_string(),
                _ => String::new(),
            };
            let length = |vertex| {
                analysis
                    .moves_to_end(vertex)
                    .map_or(String::new(), |moves| moves.to_string())
            };
            table.columns = vec![
                Column {
                    name: "infinite_value",
                    texts: vertices().map(infinite).collect(),
                },
                Column {
                    name: "moves_to_end",
                    texts: vertices().map(length).collect(),
                },
            ];
        }
        Ok(table)
    }

    fn check(&self, game: &Game, budget: &Budget) -> Result<Check> {
        let graph = self.graph();
        let analysis = game.analyse(graph, budget)?;
        let mut check = match graph
            .vertices()
            .find_map(|vertex| analysis.cycle_from(vertex))
        {
            Some(cycle) => {
                Check::cyclic(cycle.into_iter().map(|vertex| wrap(self, vertex)).collect())
            }
            None => Check::new(Status::Proved, msg!("The graph has no cycle.")),
        };
        check.positions = graph.vertex_count() as u64;
        for end in graph
            .vertices()
            .filter(|&vertex| graph.options(vertex).is_empty())
        {
            check.terminal_count += 1;
            if check.terminals.len() < TERMINALS_SHOWN {
                check.terminals.push(Terminal {
                    position: wrap(self, end),
                    outcome: analysis.outcome(end),
                });
            }
        }
        Ok(check)
    }
}
