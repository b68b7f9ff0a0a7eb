//! Games with the `loopy` statement, where endless play is a draw.

use grundy_base::{Budget, Outcome, Result, Solution};
use grundy_games::graphs::{Analysis, Vertex};
use grundy_lang::{Interpreter, Rules, State};

use crate::metered::position_meter;
use crate::reachable::Reachable;
use crate::sums::{refuse_endings_in, with_moves};
use crate::{Cell, Domain, Table, key};

/// Solves a game that may have cycles, by retrograde analysis of all the positions that play reaches.
pub struct Loopy<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    reachable: Reachable<'a>,
}

impl<'a> Loopy<'a> {
    /// A solver that has explored nothing yet.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Result<Self> {
        Ok(Self {
            rules,
            budget,
            reachable: Reachable::new(rules, budget, rules.program().splits())?,
        })
    }

    /// The vertex of each sum, with everything below them explored.
    fn explore<S: AsRef<[State]>>(
        &mut self,
        sums: impl IntoIterator<Item = S>,
    ) -> Result<Vec<Vertex>> {
        let vertices = sums
            .into_iter()
            .map(|sum| self.reachable.vertex(&key::of_sum(sum.as_ref())?))
            .collect();
        self.reachable
            .explore(&position_meter(self.budget), |_, _| {})?;
        vertices
    }

    fn analysis(&self) -> Result<Analysis<'_>> {
        let graph = &self.reachable.graph;
        if self.rules.is_misere() {
            Analysis::misere(graph, self.budget)
        } else {
            Analysis::new(graph, self.budget)
        }
    }

    /// The cell of each sum. Where the rules have no `split`, each must be a single position.
    pub fn cells<S: AsRef<[State]>>(
        &mut self,
        sums: impl IntoIterator<Item = S>,
    ) -> Result<Vec<Cell>> {
        let vertices = self.explore(sums)?;
        let analysis = self.analysis()?;
        let cell = |vertex| {
            analysis
                .value(vertex)
                .and_then(|value| value.finite())
                .map_or(Cell::Outcome(analysis.outcome(vertex)), Cell::Value)
        };
        Ok(vertices.into_iter().map(cell).collect())
    }

    /// The table over a domain of the game's axes.
    pub fn table(&mut self, domain: &Domain) -> Result<Table> {
        let (axes, memory) = domain.axes(self.rules.axes(), self.budget)?;
        let mut interpreter = Interpreter::new(self.rules, self.budget);
        let mut openings = Vec::new();
        let _openings_memory = self
            .budget
            .reserve(domain.size(self.rules.axes()).saturating_mul(100))?;
        let mut table = Table::build(axes, self.budget, |position| {
            let Some(state) = interpreter.opening(position)? else {
                return Ok(Cell::Outside);
            };
            openings.push([state]);
            Ok(Cell::Unknown)
        })?
        .whole()?;
        let inside = table
            .words
            .iter_mut()
            .filter(|word| Cell::from(**word) == Cell::Unknown);
        for (word, cell) in inside.zip(self.cells(openings)?) {
            *word = cell.into();
        }
        table.memory.push(memory);
        Ok(table)
    }

    /// Solves a sum, with up to `most` winning moves that make progress, and how long best play of one position lasts.
    pub fn solve(&mut self, sum: &[State], most: usize) -> Result<Solution<State>> {
        refuse_endings_in(self.rules, sum)?;
        let tokens = self.explore(sum.chunks(1))?;
        let verdict = self.analysis()?.solve(&tokens, usize::MAX)?;
        let mut solution = Solution::new(
            verdict.outcome,
            verdict.value,
            verdict.basis,
            verdict.engine,
        );
        solution.moves_to_end = verdict.moves_to_end;
        let mut interpreter = Interpreter::new(self.rules, self.budget);
        let mut live = Interpreter::new(self.rules, self.budget);
        with_moves(solution, sum, most, &mut interpreter, |part, to| {
            // The graph leaves out the parts of a split that have no move.
            let mut left = to.to_vec();
            if self.rules.program().splits() {
                left.retain(|state| {
                    !live.options(state).is_ok_and(|options| options.is_empty())
                        || live
                            .verdict(state)
                            .is_ok_and(|verdict| verdict == Some(Outcome::P))
                });
            }
            let to = self.reachable.vertex(&key::of_sum(&left)?)?;
            Ok(verdict
                .winning_moves
                .iter()
                .any(|winning| winning.part == part && winning.to == [to]))
        })
    }
}
