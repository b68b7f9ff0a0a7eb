//! A game that is stated in the rule language. Its positions are states.

use std::collections::HashSet;

use grundy_base::{Budget, Error, Message, Result, Solution, Source, msg};
use grundy_lang::tree::Field;
use grundy_lang::{Interpreter, Kind as FieldKind, Rules, State, Value};
use grundy_solve::Cell;

use super::{Game, Kind};
use crate::check::Check;
use crate::position::{Move, Position, of_states};
use crate::sums::{ambiguity, conformed, is_bare_string, values_in};
use crate::table::{Table, TableOptions};

/// How many openings an example is chosen from, at most.
const EXAMPLES: usize = 200;

impl Kind for Rules {
    fn axes(&self) -> Vec<(String, Option<FieldKind>)> {
        Rules::axes(self)
            .iter()
            .map(|axis| (axis.name.clone(), Some(axis.kind)))
            .collect()
    }

    fn stated_rules(&self) -> Option<&Rules> {
        Some(self)
    }

    fn state(&self, game: &Game, word: &str, budget: &Budget) -> Result<Position> {
        let fields = &self.program().fields;
        if let Some(values) = conformed(&values(game, word, fields, budget)?, fields)
            && let Some(state) = Interpreter::new(self, budget).state(values)?
        {
            return Ok(state.into());
        }
        Err(Error::input(msg!(
            "{position} is not a position of this game",
            position = word
        )))
    }

    fn openings(&self, game: &Game, word: &str, budget: &Budget) -> Result<Vec<Position>> {
        let axes = Rules::axes(self);
        let values = values(game, word, axes, budget)?;
        // Where a position is one number, a list of numbers is a sum.
        if let ([Value::List(items)], [axis]) = (&values[..], axes)
            && axis.kind == FieldKind::Natural
        {
            return items
                .chunks(1)
                .map(|item| opening(self, item, budget))
                .collect();
        }
        Ok(vec![opening(self, &values, budget)?])
    }

    fn examples(&self, game: &Game, budget: &Budget) -> Result<Vec<Position>> {
        let fields = Rules::axes(self);
        let cells = if fields.len() == 1 { 30 } else { 64 };
        let (axes, _memory) = game.domain(self, Some(cells)).axes(fields, budget)?;
        let mut examples = Vec::new();
        grundy_solve::Table::build(axes, budget, |values| {
            if let Ok(position) = opening(self, values, budget) {
                examples.push(position);
            }
            if examples.len() == EXAMPLES {
                // A limit ends the walk, and is no failure of it.
                return Err(Error::unreached(msg!("a position is needed")));
            }
            Ok(Cell::Unknown)
        })?;
        Ok(examples)
    }

    fn moves(&self, position: &Position, budget: &Budget) -> Result<Vec<Move>> {
        let (mut seen, mut moves) = (HashSet::new(), Vec::new());
        for option in Interpreter::new(self, budget).labelled_options(position.state()?)? {
            let mut result = option.to.clone();
            result.sort();
            if seen.insert(result) {
                moves.push(Move {
                    to: of_states(option.to),
                    label: Message::verbatim(option.label.unwrap_or_default()),
                });
            }
        }
        Ok(moves)
    }

    fn solve(
        &self,
        game: &Game,
        sum: &[Position],
        max_moves: usize,
        budget: &Budget,
    ) -> Result<Solution<Position>> {
        game.solve_states(self, sum, max_moves, budget)
    }

    fn table(&self, game: &Game, options: &TableOptions, budget: &Budget) -> Result<Table> {
        game.tabulate(self, options, budget)
    }

    fn check(&self, game: &Game, budget: &Budget) -> Result<Check> {
        game.check_rules(self, budget)
    }
}

/// The values in a word, read as the fields make natural.
fn values(game: &Game, word: &str, fields: &[Field], budget: &Budget) -> Result<Vec<Value>> {
    game.setup.allow_file(word)?;
    let source = match word.strip_prefix('@') {
        Some(path) => Source::read(path.as_ref(), grundy_lang::limits::SOURCE_BYTES)?,
        None => Source::new("position", word),
    };
    let text = source.text.trim();
    if is_bare_string(text, fields) {
        return Ok(vec![Value::string(text.chars())]);
    }
    if fields.len() == 1 && word.starts_with('@') {
        return Ok(vec![Value::list(
            grundy_read::read_integers(&source, game.setup.header)?.items,
        )]);
    }
    match ambiguity(text, fields, budget) {
        Some(error) => Err(error),
        None => values_in(&source, fields, budget),
    }
}

fn opening(rules: &Rules, values: &[Value], budget: &Budget) -> Result<Position> {
    let Some(state) = Interpreter::new(rules, budget).opening(values)? else {
        let error = Error::input(msg!(
            "{position} is not a position of this game",
            position = State(values.to_vec())
        ));
        let program = rules.program();
        let condition = program
            .start
            .as_ref()
            .and_then(|start| start.condition.as_ref())
            .or(program.condition.as_ref());
        return Err(match (condition, rules.arrange_axes(values)) {
            (Some(condition), Ok(Some(_))) => error.at(rules.source(), condition.expr.span),
            _ => error.note(msg!("no number in a position may be negative")),
        });
    };
    Ok(Position {
        axes: rules.arrange_axes(values)?,
        ..state.into()
    })
}
