//! Misère theory for any game with rules: genus, canonical forms, quotients and sums.

use std::collections::HashMap;

use grundy_base::{Budget, Error, Message, Result, msg};
use grundy_games::misere::{Quotient, QuotientOptions, Visit};
use grundy_lang::{Interpreter, Rules, State};
use grundy_solve::{Cell, Solver};

use crate::solve::{heap_move, heap_sizes};
use crate::{Column, Game, Solution, Table, TableOptions, WinningMove};

/// Interpreter steps for listing the positions of a game that has no heap code.
const NUMBERING_STEPS: u64 = 20_000_000;
/// Longer canonical forms are not written out.
const FORM_LENGTH: usize = 200;

/// The positions below some given ones, numbered so that every move leads to lower numbers.
#[derive(Default)]
struct Numbered {
    states: Vec<State>,
    numbers: HashMap<State, u64>,
    options: Vec<Vec<Vec<u64>>>,
}

impl Numbered {
    fn number(
        &mut self,
        root: &State,
        interpreter: &mut Interpreter,
        budget: &Budget,
    ) -> Result<u64> {
        let rules = interpreter.rules();
        if let Some(ending) = rules.program().endings.first() {
            let message = msg!("under misère play `win if` and `lose if` cannot be used in a sum");
            return Err(Error::input(message).at(rules.source(), ending.condition.expr.span));
        }
        let (mut stack, mut open) = (vec![(root.clone(), None)], std::collections::HashSet::new());
        while let Some((state, listed)) = stack.pop() {
            if let Some(options) = listed {
                let numbers = |option: grundy_lang::Move| {
                    option.to.iter().map(|part| self.numbers[part]).collect()
                };
                self.options
                    .push(Vec::into_iter(options).map(numbers).collect());
                self.numbers.insert(state.clone(), self.states.len() as u64);
                self.states.push(state);
            } else if !self.numbers.contains_key(&state) {
                if !open.insert(state.clone()) {
                    // The solver meets the same cycle, and shows it.
                    Solver::new(rules, budget).value(&state)?;
                    return Err(Error::input(msg!(
                        "misère theory needs a game without cycles"
                    )));
                }
                let options = interpreter.options(&state)?;
                let mut parts: Vec<State> = options
                    .iter()
                    .flat_map(|option| &option.to)
                    .filter(|part| !self.numbers.contains_key(part))
                    .cloned()
                    .collect();
                parts.sort_by(|a, b| b.cmp(a));
                stack.push((state, Some(options)));
                stack.extend(parts.into_iter().map(|part| (part, None)));
            }
        }
        Ok(self.numbers[root])
    }
}

impl grundy_games::misere::Game for Numbered {
    fn options(&self, position: u64, visit: &mut Visit) -> Result<()> {
        self.options.options(position, visit)
    }

    fn name(&self, position: u64) -> String {
        self.states[position as usize].to_string()
    }
}

fn limited<'a>(rules: &'a Rules, budget: &'a Budget) -> Interpreter<'a> {
    let mut interpreter = Interpreter::new(rules, budget);
    interpreter.limit_steps(NUMBERING_STEPS);
    interpreter
}

/// A table's positions, as the misère theory knows them.
struct Positions {
    game: Box<dyn grundy_games::misere::Game>,
    /// Its cells say only what is outside the game.
    layout: grundy_solve::Table,
    /// For each cell inside the game.
    numbers: Vec<u64>,
}

impl Game {
    fn numbered_positions(&self, cells: Option<u64>, budget: &Budget) -> Result<Positions> {
        let (rules, code) = (self.rules(budget)?, self.code(budget));
        let (axes, _memory) = self
            .domain(rules, cells.or(Some(24)))
            .axes(rules.axes(), budget)?;
        let (mut interpreter, mut numbered, mut numbers) =
            (limited(rules, budget), Numbered::default(), Vec::new());
        let layout = grundy_solve::Table::build(axes, budget, |position| {
            let Some(state) = interpreter.opening(position)? else {
                return Ok(Cell::Outside);
            };
            numbers.push(if code.is_some() {
                heap_sizes(&[state])?[0]
            } else {
                numbered.number(&state, &mut interpreter, budget)?
            });
            Ok(Cell::Unknown)
        })?;
        layout.stopped().cloned().map_or(Ok(()), Err)?;
        if numbers.is_empty() {
            return Err(Error::input(msg!(
                "no position of the game lies in these ranges"
            )));
        }
        let game: Box<dyn grundy_games::misere::Game> = if let Some(code) = code {
            Box::new(code.clone())
        } else {
            Box::new(numbered)
        };
        Ok(Positions {
            game,
            layout,
            numbers,
        })
    }

    /// The table under misère play, with genus symbols or canonical forms.
    pub(crate) fn misere_table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        let Positions {
            game,
            layout,
            numbers,
        } = self.numbered_positions(options.cells, budget)?;
        let last = numbers.iter().copied().max().unwrap_or(0);
        let mut numbers = numbers.into_iter();
        let numbers: Vec<Option<usize>> = layout
            .cells()
            .map(|cell| {
                (cell != Cell::Outside).then(|| numbers.next().map(|number| number as usize))?
            })
            .collect();
        let theory = grundy_games::misere::table(&*game, last, budget)?;
        let mut cells = numbers.iter().map(|number| {
            number.map_or(Cell::Outside, |number| {
                theory
                    .rows
                    .get(number)
                    .map_or(Cell::Unknown, |row| Cell::Value(row.value))
            })
        });
        let cells = grundy_solve::Table::build(layout.axes().to_vec(), budget, |_| {
            Ok(cells.next().unwrap_or(Cell::Unknown))
        })?;
        let mut table = Table::new(
            self.axes(),
            cells,
            msg!("engine: misère canonical forms and quotients"),
        );
        let column = |name, text: &dyn Fn(usize) -> Option<String>| Column {
            name,
            texts: numbers
                .iter()
                .map(|number| number.and_then(text).unwrap_or_default())
                .collect(),
        };
        table.columns.extend(options.genus.then(|| {
            column("genus", &|number| {
                theory.rows.get(number).map(|row| row.genus.to_string())
            })
        }));
        table.notes = [msg!("Values and outcomes are those of misère play.")]
            .into_iter()
            .chain(theory.tameness.explanation)
            .collect();
        table.stopped = theory.stopped;
        if options.canonical {
            let forms = grundy_games::misere::canonical_forms(&*game, last, FORM_LENGTH, budget)?;
            table.columns.push(column("canonical_form", &|number| {
                forms.forms.get(number)?.text.clone()
            }));
            table.stopped = table.stopped.or(forms.stopped);
        }
        Ok(table)
    }

    /// The misère quotient: the whole one of a heap game, or that of the positions in the ranges.
    /// The search gives up at `max_order` elements, since many quotients are infinite.
    pub fn quotient(&self, max_order: usize, budget: &Budget) -> Result<Quotient> {
        self.refuse_ranged_params(&[])?;
        self.refuse_any()?;
        if let Some((code, heaps)) = self.heaps(None, budget) {
            return grundy_games::misere::quotient(
                code,
                QuotientOptions {
                    up_to: self.has_ranges().then(|| *heaps.end()),
                    max_order,
                },
                budget,
            );
        }
        let Positions { game, numbers, .. } = self.numbered_positions(None, budget)?;
        let last = numbers.into_iter().max().unwrap_or(0);
        let mut quotient = grundy_games::misere::quotient(
            &*game,
            QuotientOptions {
                up_to: Some(last),
                max_order,
            },
            budget,
        )?;
        let rules = self.rules(budget)?;
        let ranges = self.domain(rules, Some(24)).describe(rules.axes());
        quotient.explanation.insert(
            0,
            msg!(
                "This is about the positions with {ranges} and those below them, and no others.",
                ranges
            ),
        );
        if (0..=last).any(|number| game.name(number) != number.to_string()) {
            let names: Vec<String> = (0..=last).map(|number| game.name(number)).collect();
            quotient.explanation.push(msg!(
                "The heaps 0, 1, 2, ... stand for the positions {names}.",
                names = names.join(", ")
            ));
        }
        Ok(quotient)
    }

    /// Solves a sum by the tame rule or a quotient.
    pub(crate) fn solve_misere(
        &self,
        rules: &Rules,
        sum: &[State],
        most: usize,
        budget: &Budget,
    ) -> Result<Solution> {
        let (code, mut interpreter, mut numbered) = (
            self.code(budget),
            limited(rules, budget),
            Numbered::default(),
        );
        let numbers = match code {
            Some(_) => heap_sizes(sum)?,
            None => sum
                .iter()
                .map(|state| numbered.number(state, &mut interpreter, budget))
                .collect::<Result<_>>()?,
        };
        let solved = grundy_games::misere::solve(
            code.map_or(&numbered, |code| code as &dyn grundy_games::misere::Game),
            &numbers,
            most,
            budget,
        )?;
        let mut solution = Solution::new(
            solved.outcome,
            solved.value,
            solved.basis,
            msg!("engine: misère canonical forms and quotients"),
        );
        for won in solved.winning_moves {
            if code.is_some() {
                solution
                    .winning_moves
                    .push(heap_move(won.part, numbers[won.part], &won.to));
                continue;
            }
            let leaves = |option: &grundy_lang::Move| {
                let mut left: Vec<u64> = option
                    .to
                    .iter()
                    .map(|part| numbered.numbers[part])
                    .collect();
                left.sort_unstable();
                left == won.to
            };
            let option = Interpreter::new(rules, budget)
                .labelled_options(&sum[won.part])?
                .into_iter()
                .find(leaves);
            solution.winning_moves.extend(option.map(|option| {
                WinningMove::new(
                    won.part,
                    crate::position::of_states(option.to),
                    Message::verbatim(option.label.unwrap_or_default()),
                )
            }));
        }
        solution.winning_moves_complete = solved.winning_moves_complete;
        solution.notes = [solved.reason]
            .into_iter()
            .chain(solved.difference)
            .collect();
        Ok(solution)
    }
}
