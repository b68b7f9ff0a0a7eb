//! Guesses an automaton from a table: two prefixes are one state if no continuation within the table tells them apart.

use std::collections::VecDeque;

use grundy_base::{Budget, Result};
use grundy_verify::automata::{Machine, Numeration};

use grundy_lang::choices::tuples;

/// The most numbers that an automaton reads, its value included.
pub const MOST_TRACKS: usize = 6;
const MOST_STATES: usize = 400;
/// Up to so many different values, the states give the value. Beyond that it is read as one more number.
const FEW_VALUES: usize = 24;

/// A partial function on all tuples of numbers below `side`, the first varying fastest.
pub struct Grid {
    pub side: usize,
    pub arity: usize,
    pub cells: Vec<Option<u64>>,
}

/// What has been read of one number: its value, that shifted down a place, and whether a 0 must come next.
type Prefix = ((i64, i64), bool);

/// What has been read of all numbers; `None` if they are ill-formed.
type Point = Option<[Prefix; MOST_TRACKS]>;

struct Learner<'a> {
    grid: &'a Grid,
    numeration: Numeration,
    reads_value: bool,
    /// The digits of each letter of the arguments.
    letters: Vec<Vec<usize>>,
    places: Vec<i64>,
}

impl Learner<'_> {
    /// Reads the digits of the first numbers, and 0 for the value if that is not among them.
    fn step(&self, point: Point, digits: &[usize]) -> Point {
        let mut point = point?;
        for (track, (value, owes_zero)) in point.iter_mut().enumerate().take(self.grid.arity + 1) {
            let digit = digits.get(track).copied().unwrap_or(0);
            if *owes_zero && digit != 0 {
                return None;
            }
            (*value, *owes_zero) = (
                self.numeration.push(*value, digit as i64),
                self.numeration == Numeration::Ostrowski(digit as u32),
            );
        }
        Some(point)
    }

    fn is_inside(&self, point: &Point) -> bool {
        point
            .iter()
            .flat_map(|point| &point[..self.grid.arity])
            .all(|((value, _), _)| (*value as usize) < self.grid.side)
    }

    /// The function's value at a point. If the value is read, then what is left of it for the last `unread` digits.
    fn output(&self, point: &Point, unread: usize, owes_zero: bool) -> Option<u64> {
        let (arguments, value) = point.as_ref()?.split_at(self.grid.arity);
        let index = |index: usize, ((value, _), owes_zero): &Prefix| {
            (!owes_zero).then_some(index * self.grid.side + *value as usize)
        };
        let cell = self.grid.cells[arguments.iter().rev().try_fold(0, index)?]?;
        if !self.reads_value {
            return Some(cell);
        }
        let room = self.places[unread.checked_sub(usize::from(owes_zero))?];
        cell.checked_sub(value[0].0.0 as u64)
            .filter(|&rest| rest < room as u64)
    }

    /// Whether two points agree on all continuations in the table.
    fn agree(&self, first: Point, second: Point) -> bool {
        let owes = [first, second].map(|point| point.is_some_and(|point| point[self.grid.arity].1));
        let mut queue = VecDeque::from([(first, second, 0)]);
        while let Some((a, b, depth)) = queue.pop_front() {
            if self.output(&a, depth, owes[0]) != self.output(&b, depth, owes[1]) {
                return false;
            }
            for letter in self
                .letters
                .iter()
                .filter(|_| depth + 1 < self.places.len())
            {
                let (a, b) = (self.step(a, letter), self.step(b, letter));
                if a != b && self.is_inside(&a) && self.is_inside(&b) {
                    queue.push_back((a, b, depth + 1));
                }
            }
        }
        true
    }

    fn machine(&self, budget: &Budget) -> Result<Option<Machine>> {
        let sizes = vec![self.numeration.radix(); self.grid.arity + usize::from(self.reads_value)];
        let (mut states, mut next): (Vec<Point>, Vec<Vec<u32>>) =
            (vec![Some(Default::default())], Vec::new());
        while let Some(&state) = states.get(next.len()) {
            let mut row = Vec::new();
            for letter in tuples(&sizes) {
                budget.check()?;
                let point = self.step(state, &letter);
                // A point without a continuation in the table would agree with too much.
                if !self.is_inside(&self.step(point, &[])) || states.len() > MOST_STATES {
                    return Ok(None);
                }
                let known = states
                    .iter()
                    .position(|&known| known == point || self.agree(point, known));
                row.push(known.unwrap_or_else(|| (states.push(point), states.len() - 1).1) as u32);
            }
            next.push(row);
        }
        let output = |state: &Point| {
            self.output(
                state,
                0,
                state.is_some_and(|point| point[self.grid.arity].1),
            )
        };
        Ok(Some(Machine {
            next,
            output: states.iter().map(output).collect(),
            reads_value: self.reads_value,
        }))
    }
}

/// The state in which a machine ends on these numbers.
pub fn run(machine: &Machine, radix: usize, words: &[&[usize]]) -> usize {
    let length = words.iter().map(|word| word.len()).max().unwrap_or(0);
    (1..=length).rev().fold(0, |state, left| {
        let digit = |word: &[usize]| word.len().checked_sub(left).map_or(0, |at| word[at]);
        machine.next[state][words
            .iter()
            .rev()
            .fold(0, |letter, word| letter * radix + digit(word))] as usize
    })
}

fn fits(machine: &Machine, grid: &Grid, numeration: Numeration) -> bool {
    let mut words = rustc_hash::FxHashMap::default();
    for number in (0..grid.side as u64).chain(grid.cells.iter().flatten().copied()) {
        words
            .entry(number)
            .or_insert_with(|| numeration.digits(&number.into()));
    }
    tuples(&vec![grid.side; grid.arity])
        .zip(&grid.cells)
        .all(|(arguments, cell)| {
            let numbers = arguments
                .iter()
                .map(|&number| number as u64)
                .chain(cell.filter(|_| machine.reads_value));
            let output = machine.output[run(
                machine,
                numeration.radix(),
                &numbers
                    .map(|number| &words[&number][..])
                    .collect::<Vec<_>>(),
            )];
            if machine.reads_value {
                cell.is_none() || output.is_some()
            } else {
                output == *cell
            }
        })
}

/// An automaton that agrees with the whole grid, if the grid is large enough to show one.
pub fn learn(grid: &Grid, numeration: Numeration, budget: &Budget) -> Result<Option<Machine>> {
    let values: std::collections::BTreeSet<u64> = grid.cells.iter().flatten().copied().collect();
    let letters = numeration.radix().saturating_pow(grid.arity as u32);
    if grid.arity >= MOST_TRACKS
        || letters > 1 << 10
        || values.last().is_some_and(|&largest| largest > 1 << 40)
    {
        return Ok(None);
    }
    let places = numeration
        .places()
        .filter_map(|place| i64::try_from(place).ok());
    let places: Vec<i64> = places
        .take_while(|&place| place <= (grid.side * numeration.radix()) as i64)
        .collect();
    let letters = tuples(&vec![numeration.radix(); grid.arity]).collect();
    let learner = Learner {
        grid,
        numeration,
        reads_value: values.len() > FEW_VALUES,
        letters,
        places,
    };
    Ok(learner
        .machine(budget)?
        .filter(|machine| fits(machine, grid, numeration)))
}
