//! The steps of a report that are about the game itself: its rules, its end, its graph and its table.

use grundy::{Graph, GraphOptions, Table, TableOptions};
use grundy_base::{Outcome, Result, msg};

use super::document::Block;
use super::{Writer, grid};
use crate::draw::{Plot, title};

/// The most positions in a report's graph.
const GRAPH_NODES: usize = 30;
/// The cells of a plot, for one axis and for two.
const PLOT_CELLS: [u64; 2] = [200, 1600];

impl Writer<'_> {
    pub(super) fn rules(&mut self) {
        self.say_all(self.game.notices().iter().cloned());
        for warning in self.game.warnings() {
            self.say(warning.message().clone());
        }
        let Ok(rules) = self.game.rules_text() else {
            return;
        };
        self.blocks
            .push(Block::Heading(msg!("Rules").render(self.options.locale)));
        self.blocks.push(Block::Code("text", rules));
        let settings = self.game.equations();
        if !settings.is_empty() {
            self.say(msg!(
                "Throughout, {settings}.",
                settings = settings.join(", ")
            ));
        }
        if !self.game.any().is_empty() {
            self.say(msg!(
                "The formulas are about every {names} that the rules allow. The graph and the table show one example.",
                names = self.game.any().join(", ")
            ));
        }
    }

    pub(super) fn finiteness(&mut self) {
        self.step(msg!("Is it a finite impartial game?"));
        self.say(msg!("Two players take turns. Both see everything, nothing is left to chance, and both have the same moves, so the game is impartial. It is finite if play always ends."));
        self.claim(self.analysis.check.status, &self.analysis.check.reason);
    }

    pub(super) fn terminals(&mut self) {
        self.step(msg!("Terminal positions"));
        self.say(if self.game.is_misere() {
            msg!("This is misère play: a player who cannot move wins.")
        } else {
            msg!("A player who cannot move loses.")
        });
        let check = &self.analysis.check;
        for outcome in [Outcome::P, Outcome::N] {
            let ends = check.terminals.iter().filter(|end| end.outcome == outcome);
            let positions: Vec<_> = ends.map(|end| end.position.to_string()).collect();
            let positions = positions.join("; ");
            if positions.is_empty() {
                continue;
            }
            self.say(match outcome {
                Outcome::P => msg!(
                    "Play ends at {positions}, where the player to move has lost.",
                    positions
                ),
                _ => msg!(
                    "Play ends at {positions}, where the player to move has won.",
                    positions
                ),
            });
        }
        let (count, ranges) = (check.terminal_count, &check.ranges);
        if count > check.terminals.len() as u64 {
            self.say(msg!(
                "These are the first of {count} that were seen.",
                count
            ));
        }
        if !ranges.is_empty() {
            self.say(msg!(
                "The search for terminal positions covered `{ranges}` and all that play reaches from there.",
                ranges
            ));
        }
    }

    pub(super) fn graph(&mut self) {
        self.step(msg!("Working backwards"));
        self.say(msg!("Colour the positions, starting from where play ends. A position is P (red), lost for the player to move, if every move leads to an N-position. It is N (green), won for that player, if some move leads to a P-position."));
        match self.small_graph() {
            Ok(graph) => {
                self.say_all(self.game.example_notice());
                if !graph.complete {
                    self.say(msg!("Only the first moves are shown."));
                }
                self.blocks.push(Block::Graph(graph));
            }
            Err(error) => self.left_out(&error),
        }
    }

    /// The whole graph if it is small, else that of an example, else the first moves from the example.
    fn small_graph(&self) -> Result<Graph> {
        let budget = self.step_budget();
        let below = |sum: &[grundy::Position], depth| {
            let options = GraphOptions {
                depth,
                max_nodes: GRAPH_NODES,
                ..GraphOptions::default()
            };
            self.game.graph(sum, &options, &budget)
        };
        let error = match below(&[], None) {
            Ok(whole) => return Ok(whole),
            Err(error) => error,
        };
        let example = self.game.example(&budget)?;
        for depth in [None, Some(2), Some(1)] {
            if let Ok(graph) = below(&example, depth) {
                return Ok(graph);
            }
        }
        Err(error)
    }

    pub(super) fn table(&mut self) {
        self.step(msg!("Table"));
        let Some(table) = &self.analysis.table else {
            self.say(msg!("No table could be computed within the limits."));
            return;
        };
        self.say_all(self.game.example_notice());
        if table
            .known()
            .any(|index| table.cell(index).value().is_some())
        {
            self.say(if self.game.is_misere() { msg!("A position's misère value is 1 if it has no move, and otherwise the least natural number that is not the value of a position one move away. Value 0 means P. These values do not add by xor.") } else { msg!("A position's Sprague-Grundy value is the least natural number that is not the value of a position one move away (the mex). Value 0 means P, and the value of a sum of games is the xor of its parts' values.") });
        }
        for grid in grid::grids(table, self.options.locale) {
            self.blocks.push(Block::Table(grid));
        }
        let larger = self.larger_table(table);
        if let Ok(plot) = Plot::new(&title(self.game), larger.as_ref().unwrap_or(table)) {
            self.blocks.push(Block::Plot(plot.svg(self.options.locale)));
        }
        self.say_all(table.closing_notes());
    }

    /// A plot has room for more than a table.
    fn larger_table(&self, table: &Table) -> Option<Table> {
        let cells = *PLOT_CELLS.get(table.axes.len().checked_sub(1)?)?;
        if cells <= table.len() as u64 {
            return None;
        }
        let options = TableOptions {
            cells: Some(cells),
            ..TableOptions::default()
        };
        // On any failure, cancellation too, the plot shows the table that there is.
        let larger = self.game.table(&options, &self.step_budget());
        larger.ok().filter(|larger| larger.stopped.is_none())
    }
}
