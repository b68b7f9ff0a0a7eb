//! A game of the catalogue that has a solver of its own.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use grundy_base::{Budget, Error, Message, Result, Solution, Status, msg};
use grundy_games::boards::{self, Board, Network, Query};
use grundy_lang::Kind as FieldKind;
use grundy_solve::{Axis, Cell};

use super::{Game, Kind, Setup};
use crate::check::Check;
use crate::position::{Move, Place, Position};
use crate::table::{Table, TableOptions, axis_of_names};

/// The sides of the rectangles in a table, unless a range is set.
const SIDES: RangeInclusive<u32> = 1..=5;

/// How a board is set up.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    /// What an opening gives. A game without axes has just one.
    pub axes: &'static [&'static str],
    /// Each param, with its default.
    pub params: &'static [(&'static str, &'static str)],
    pub make: fn(&Params) -> Result<Box<dyn Kind>>,
}

/// The params of a board that is being set up.
pub(crate) struct Params<'a> {
    axes: &'static [&'static str],
    texts: Vec<(&'static str, String)>,
    notices: RefCell<Vec<Message>>,
    setup: &'a Setup,
    budget: &'a Budget,
}

impl Recipe {
    /// The board with the params of `setup`, and what was decided while they were read.
    pub fn open(
        &self,
        game: &str,
        setup: &Setup,
        budget: &Budget,
    ) -> Result<(Box<dyn Kind>, Vec<Message>)> {
        let mut texts: Vec<_> = self
            .params
            .iter()
            .map(|&(name, default)| (name, default.to_owned()))
            .collect();
        for (name, value) in &setup.settings {
            if self.axes.contains(&name.as_str()) {
                continue;
            }
            setup.allow_file(value)?;
            let Some((_, text)) = texts.iter_mut().find(|(known, _)| known == name) else {
                return Err(self.no_such_param(game, name));
            };
            *text = value.trim().into();
        }
        let params = Params {
            axes: self.axes,
            texts,
            notices: RefCell::default(),
            setup,
            budget,
        };
        Ok(((self.make)(&params)?, params.notices.take()))
    }

    fn no_such_param(&self, game: &str, name: &str) -> Error {
        let error = Error::input(msg!("{game} has no param {name}", game, name));
        if self.params.is_empty() {
            return error;
        }
        let names: Vec<_> = self.params.iter().map(|param| param.0).collect();
        error.help(msg!("its params are {names}", names = names.join(", ")))
    }
}

impl Params<'_> {
    /// A param as it was typed. One that the game lacks is an empty list.
    pub fn text(&self, name: &str) -> &str {
        self.texts
            .iter()
            .find(|(known, _)| *known == name)
            .map_or("[]", |(_, text)| text)
    }

    /// The graph of `edges` and `vertices`.
    pub fn network(&self) -> Result<Network> {
        let network = Network::read(
            self.text("edges"),
            self.text("vertices"),
            self.setup.header,
            self.budget,
        )?;
        self.notices.replace(network.notices.clone());
        Ok(network)
    }

    /// The game on a board that was made from these params.
    pub fn game<B: Board + 'static>(&self, board: B) -> Result<Box<dyn Kind>> {
        Ok(Box::new(OnBoard {
            board: Arc::new(board),
            axes: self.axes,
            params: self.texts.clone(),
        }))
    }
}

struct OnBoard<B> {
    board: Arc<B>,
    axes: &'static [&'static str],
    params: Vec<(&'static str, String)>,
}

impl<B: Board + 'static> OnBoard<B> {
    fn wrap(&self, position: B::Position) -> Position {
        Position::named(self.board.word(&position), (self.board.clone(), position))
    }

    fn unwrap(&self, position: &Position) -> Result<B::Position> {
        let (board, own) = position.data::<(Arc<B>, B::Position)>()?;
        if Arc::ptr_eq(board, &self.board) {
            return Ok(own.clone());
        }
        // The game was opened again, perhaps on another graph, whose vertices have other numbers.
        self.board.parse(&position.to_string())
    }

    /// Solves each opening alone. After a limit, `cells` has what was found before it.
    fn fill(
        &self,
        ranges: &[Option<RangeInclusive<u32>>],
        misere: bool,
        cells: &mut Vec<Cell>,
        budget: &Budget,
    ) -> Result<()> {
        if let Some(Some(last)) = self.board.openings(ranges)?.next_back() {
            self.board.prepare(&last, misere, budget);
        }
        let query = Query {
            misere,
            max_moves: 0,
        };
        for opening in self.board.openings(ranges)? {
            let Some(opening) = opening else {
                cells.push(Cell::Outside);
                continue;
            };
            let solution = boards::solve(&*self.board, &[opening], query, budget)?;
            cells.push(match solution.value.and_then(|value| value.to_u64()) {
                Some(value) => Cell::Value(value as u32),
                None => Cell::Outcome(solution.outcome),
            });
            if let Some(limit) = solution.stopped {
                return Err(limit);
            }
        }
        Ok(())
    }
}

impl<B: Board + 'static> Kind for OnBoard<B> {
    fn axes(&self) -> Vec<(String, Option<FieldKind>)> {
        self.axes
            .iter()
            .map(|&axis| (axis.into(), Some(FieldKind::Natural)))
            .collect()
    }

    fn twin(&self) -> Option<String> {
        Some(self.board.twin())
    }

    fn own_params(&self) -> Option<&[(&'static str, String)]> {
        Some(&self.params)
    }

    fn state(&self, _: &Game, word: &str, _: &Budget) -> Result<Position> {
        Ok(self.wrap(self.board.parse(word.trim())?))
    }

    fn examples(&self, _: &Game, _: &Budget) -> Result<Vec<Position>> {
        Ok(self
            .board
            .openings(&[])?
            .flatten()
            .map(|opening| self.wrap(opening))
            .collect())
    }

    fn moves(&self, position: &Position, budget: &Budget) -> Result<Vec<Move>> {
        let from = self.unwrap(position)?;
        let (mut moves, mut memory, mut bytes) = (Vec::new(), budget.reserve(0)?, 0);
        for step in self.board.steps(&from) {
            budget.check()?;
            let to = self.wrap(self.board.play(&from, step));
            // The position takes no more room than its word.
            bytes += 256 + 2 * to.to_string().len() as u64;
            memory.resize(bytes)?;
            moves.push(Move {
                to: vec![to],
                label: self.board.label(step),
            });
        }
        Ok(moves)
    }

    fn picture(&self, position: &Position) -> Result<Option<String>> {
        match position.place {
            // A position of the twin.
            Place::State(_) => Ok(None),
            Place::Named(_) => Ok(self.board.picture(&self.unwrap(position)?, None)),
        }
    }

    fn solve(
        &self,
        game: &Game,
        sum: &[Position],
        max_moves: usize,
        budget: &Budget,
    ) -> Result<Solution<Position>> {
        let sum = sum
            .iter()
            .map(|part| self.unwrap(part))
            .collect::<Result<Vec<_>>>()?;
        let query = Query {
            misere: game.is_misere(),
            max_moves,
        };
        Ok(boards::solve(&*self.board, &sum, query, budget)?.map(|to| self.wrap(to)))
    }

    fn table(&self, game: &Game, _: &TableOptions, budget: &Budget) -> Result<Table> {
        let narrow = |number: &u64| u32::try_from(*number).unwrap_or(u32::MAX);
        let given = |axis: &&str| {
            game.numbers_set_for(axis)
                .map(|range| narrow(range.start())..=narrow(range.end()))
        };
        let mut ranges: Vec<_> = self.axes.iter().map(given).collect();
        let mut axes = Vec::new();
        if ranges.len() == 2 {
            for range in &mut ranges {
                let sides = range.get_or_insert(SIDES);
                axes.push(Axis::Numbers {
                    first: (*sides.start()).into(),
                    count: sides.clone().count(),
                });
            }
        }
        // This refuses ranges that are too large.
        let openings = self.board.openings(&ranges)?;
        if ranges.len() == 1 {
            axes.push(axis_of_names(
                openings.flatten().map(|opening| self.board.word(&opening)),
            ));
        }
        let mut cells = Vec::new();
        let stopped = self
            .fill(&ranges, game.is_misere(), &mut cells, budget)
            .err();
        let mut table = Table::of_listed(game.axes(), axes, cells, boards::engine(), budget)?;
        table.stopped = stopped.or(table.stopped);
        Ok(table)
    }

    fn check(&self, _: &Game, _: &Budget) -> Result<Check> {
        Ok(Check::new(
            Status::Proved,
            msg!("Every move uses up a part of the board."),
        ))
    }
}
