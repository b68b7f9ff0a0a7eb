//! Misère theory for any game with rules: genus, canonical forms, quotients and sums.

use std::collections::{HashMap, HashSet};

use grundy_base::{Budget, Error, Message, Result, msg};
use grundy_games::heaps::Code;
use grundy_games::misere::{self, Numbered, Quotient, QuotientOptions};
use grundy_games::search::{self, Options};
use grundy_lang::{Interpreter, Rules, State};
use grundy_solve::{Axis, Cell, Solver};

use crate::position::of_states;
use crate::solve::heaps::{heap_move, heap_sizes};
use crate::{Column, Game, Solution, Table, TableOptions, WinningMove};

/// Interpreter steps for listing the positions of a game that has no heap code.
const NUMBERING_STEPS: u64 = 20_000_000;
/// About how many cells the ranges that nobody chose make.
const CELLS: u64 = 24;
/// Longer canonical forms are not written out.
const FORM_LENGTH: usize = 200;

/// The positions below some given ones, numbered so that every move leads to lower numbers.
#[derive(Default)]
struct Reached {
    states: Vec<State>,
    numbers: HashMap<State, u64>,
    options: Vec<Vec<Vec<u64>>>,
}

impl Reached {
    /// The number of `root`, with everything below it numbered first.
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
        // A state is on the stack twice: to list its options, and with them to be numbered.
        let (mut stack, mut open) = (vec![(root.clone(), None)], HashSet::new());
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

impl search::Game for Reached {
    type Position = u64;

    fn options(&self, &position: &u64, options: &mut Options<u64>) -> Result<()> {
        for option in &self.options[position as usize] {
            options.push_sum(option.iter().copied());
        }
        Ok(())
    }

    fn describe(&self, &position: &u64) -> String {
        self.states[position as usize].to_string()
    }
}

/// Gives positions the numbers that misère theory knows them by: the sizes of heaps, or else the order of reaching them.
struct Numbering<'a> {
    code: Option<&'a Code>,
    reached: Reached,
    interpreter: Interpreter<'a>,
    budget: &'a Budget,
}

impl<'a> Numbering<'a> {
    fn new(game: &'a Game, rules: &'a Rules, budget: &'a Budget) -> Self {
        let mut interpreter = Interpreter::new(rules, budget);
        interpreter.limit_steps(NUMBERING_STEPS);
        Self {
            code: game.code(budget),
            reached: Reached::default(),
            interpreter,
            budget,
        }
    }

    fn number(&mut self, state: &State) -> Result<u64> {
        match self.code {
            Some(_) => Ok(heap_sizes(std::slice::from_ref(state))?[0]),
            None => self
                .reached
                .number(state, &mut self.interpreter, self.budget),
        }
    }

    fn game(&self) -> Numbered<'_> {
        match self.code {
            Some(code) => code.into(),
            None => Numbered::new(&self.reached, None),
        }
    }

    /// The move of the rules that leaves the positions with the numbers `to`, which are ascending.
    fn winning_move(&self, part: usize, from: &State, to: &[u64]) -> Result<WinningMove> {
        if self.code.is_some() {
            return Ok(heap_move(
                part,
                heap_sizes(std::slice::from_ref(from))?[0],
                to,
            ));
        }
        let leaves = |option: &grundy_lang::Move| {
            let mut left: Vec<u64> = option
                .to
                .iter()
                .map(|part| self.reached.numbers[part])
                .collect();
            left.sort_unstable();
            left == to
        };
        let options =
            Interpreter::new(self.interpreter.rules(), self.budget).labelled_options(from)?;
        let option = options
            .into_iter()
            .find(leaves)
            .expect("the numbered options came from these");
        let label = Message::verbatim(option.label.unwrap_or_default());
        Ok(WinningMove::new(part, of_states(option.to), label))
    }
}

/// The cells of a table, as misère theory knows them.
struct Cells<'a> {
    numbering: Numbering<'a>,
    axes: Vec<Axis>,
    /// `None` for a cell outside the game.
    numbers: Vec<Option<usize>>,
    last: u64,
}

impl Game {
    fn numbered_cells<'a>(&'a self, cells: u64, budget: &'a Budget) -> Result<Cells<'a>> {
        let rules = self.rules(budget)?;
        let (axes, _memory) = self.domain(rules, Some(cells)).axes(rules.axes(), budget)?;
        let mut numbering = Numbering::new(self, rules, budget);
        let mut numbers = Vec::new();
        let walked = grundy_solve::Table::build(axes.clone(), budget, |position| {
            numbers.push(match numbering.interpreter.opening(position)? {
                Some(state) => Some(numbering.number(&state)? as usize),
                None => None,
            });
            Ok(Cell::Unknown)
        })?;
        if let Some(limit) = walked.stopped() {
            return Err(limit.clone());
        }
        let Some(&last) = numbers.iter().flatten().max() else {
            return Err(Error::input(msg!(
                "no position of the game lies in these ranges"
            )));
        };
        Ok(Cells {
            numbering,
            axes,
            numbers,
            last: last as u64,
        })
    }

    /// The table under misère play, with genus symbols or canonical forms.
    pub(crate) fn misere_table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        let Cells {
            numbering,
            axes,
            numbers,
            last,
        } = self.numbered_cells(options.cells.unwrap_or(CELLS), budget)?;
        let theory = misere::table(numbering.game(), last, budget)?;
        let cells = numbers.iter().map(|&number| match number {
            Some(number) => theory
                .rows
                .get(number)
                .map_or(Cell::Unknown, |row| Cell::Value(row.value)),
            None => Cell::Outside,
        });
        let mut table = Table::of_listed(self.axes(), axes, cells, misere::engine(), budget)?;
        let column = |name, text: &dyn Fn(usize) -> Option<String>| Column {
            name,
            texts: numbers
                .iter()
                .map(|number| number.and_then(text).unwrap_or_default())
                .collect(),
        };
        if options.genus {
            table.columns.push(column("genus", &|number| {
                Some(theory.rows.get(number)?.genus.to_string())
            }));
        }
        table.notes = vec![msg!("Values and outcomes are those of misère play.")];
        table.notes.extend(theory.tameness.explanation);
        table.stopped = theory.stopped;
        if options.canonical {
            let forms = misere::canonical_forms(numbering.game(), last, FORM_LENGTH, budget)?;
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
            let up_to = if self.has_ranges() {
                Some(*heaps.end())
            } else {
                None
            };
            return misere::quotient(code, QuotientOptions { up_to, max_order }, budget);
        }
        let Cells {
            numbering, last, ..
        } = self.numbered_cells(CELLS, budget)?;
        let (game, up_to) = (numbering.game(), Some(last));
        let mut quotient =
            misere::quotient(game.clone(), QuotientOptions { up_to, max_order }, budget)?;
        let rules = self.rules(budget)?;
        let ranges = self.domain(rules, Some(CELLS)).describe(rules.axes());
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
        let mut numbering = Numbering::new(self, rules, budget);
        let numbers = sum
            .iter()
            .map(|state| numbering.number(state))
            .collect::<Result<Vec<_>>>()?;
        let mut solved = misere::solve(numbering.game(), &numbers, most, budget)?;
        let moves = std::mem::take(&mut solved.winning_moves);
        let mut solution = solved.map(|_| unreachable!("only moves hold positions"));
        for won in moves {
            solution.winning_moves.push(numbering.winning_move(
                won.part,
                &sum[won.part],
                &won.to,
            )?);
        }
        Ok(solution)
    }
}
