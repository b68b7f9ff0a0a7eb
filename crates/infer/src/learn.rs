//! Guesses an automaton from a table: two prefixes are one state if no continuation within the table tells them apart.
//!
//! [`merge_states`] is the learner. [`learn`] runs it on digits that are read highest first, as the checker's automata
//! read them. The finder runs it lowest first, as a recursive def does.

use std::collections::VecDeque;

use grundy_base::{Budget, Meter, Result};
use grundy_lang::choices::tuples;
use grundy_verify::automata::{Machine, Numeration};

/// The most numbers that an automaton reads, its value included.
pub const MOST_TRACKS: usize = 6;
const MOST_STATES: usize = 400;
/// Up to so many different values, the states give the value. Beyond that it is read as one more number.
const FEW_VALUES: usize = 24;
/// The work of following two prefixes by one letter.
const WORK_PER_LETTER: u64 = 30;

/// The states of an automaton, each as the first prefix that reached it, and where each letter leads from each.
pub(crate) struct Automaton<S> {
    pub states: Vec<S>,
    pub next: Vec<Vec<u32>>,
}

/// Follows each letter from each state, breadth first. A prefix becomes a new state unless an earlier one can `merge` it.
///
/// `None` if that takes more than `most` states, or `read` finds that the table does not show enough of a prefix.
pub(crate) fn merge_states<S>(
    start: S,
    letters: &[Vec<usize>],
    most: usize,
    read: impl Fn(&S, &[usize]) -> Option<S>,
    merge: impl Fn(&mut S, &S) -> bool,
) -> Option<Automaton<S>> {
    let (mut states, mut next) = (vec![start], Vec::new());
    while next.len() < states.len() {
        let mut row = Vec::new();
        for letter in letters {
            if states.len() > most {
                return None;
            }
            let prefix = read(&states[next.len()], letter)?;
            let known = states.iter_mut().position(|known| merge(known, &prefix));
            row.push(known.unwrap_or(states.len()) as u32);
            if known.is_none() {
                states.push(prefix);
            }
        }
        next.push(row);
    }
    Some(Automaton { states, next })
}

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
    meter: Meter,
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
            *value = self.numeration.push(*value, digit as i64);
            *owes_zero = self.numeration == Numeration::Ostrowski(digit as u32);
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
        let mut index = 0;
        for ((value, _), owes_zero) in arguments.iter().rev() {
            if *owes_zero {
                return None;
            }
            index = index * self.grid.side + *value as usize;
        }
        let cell = self.grid.cells[index]?;
        if !self.reads_value {
            return Some(cell);
        }
        let room = self.places[unread.checked_sub(usize::from(owes_zero))?];
        cell.checked_sub(value[0].0.0 as u64)
            .filter(|&rest| rest < room as u64)
    }

    /// Whether the next digit of the value must be 0.
    fn owes_zero(&self, point: &Point) -> bool {
        point.is_some_and(|point| point[self.grid.arity].1)
    }

    /// Whether two points agree on all continuations in the table.
    fn agree(&self, first: Point, second: Point) -> bool {
        let owes = [first, second].map(|point| self.owes_zero(&point));
        let mut queue = VecDeque::from([(first, second, 0)]);
        while let Some((a, b, depth)) = queue.pop_front() {
            if self.output(&a, depth, owes[0]) != self.output(&b, depth, owes[1]) {
                return false;
            }
            if depth + 1 >= self.places.len() {
                continue;
            }
            self.meter
                .goes_on(WORK_PER_LETTER * self.letters.len() as u64);
            for letter in &self.letters {
                let (a, b) = (self.step(a, letter), self.step(b, letter));
                if a != b && self.is_inside(&a) && self.is_inside(&b) {
                    queue.push_back((a, b, depth + 1));
                }
            }
        }
        true
    }

    fn machine(&self) -> Option<Machine> {
        let sizes = vec![self.numeration.radix(); self.grid.arity + usize::from(self.reads_value)];
        let read = |state: &Point, letter: &[usize]| {
            let point = self.step(*state, letter);
            // A point without a continuation in the table would agree with too much.
            let is_seen = self.is_inside(&self.step(point, &[]));
            (is_seen && self.meter.goes_on(WORK_PER_LETTER)).then_some(point)
        };
        let merge = |known: &mut Point, point: &Point| known == point || self.agree(*point, *known);
        let letters: Vec<_> = tuples(&sizes).collect();
        let Automaton { states, next } =
            merge_states(Some(Default::default()), &letters, MOST_STATES, read, merge)?;
        let output = |state: &Point| self.output(state, 0, self.owes_zero(state));
        Some(Machine {
            next,
            output: states.iter().map(output).collect(),
            reads_value: self.reads_value,
        })
    }
}

/// The state in which a machine ends on these numbers.
fn run(machine: &Machine, radix: usize, words: &[&[usize]]) -> usize {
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
            let mut read: Vec<&[usize]> = arguments
                .iter()
                .map(|&number| &words[&(number as u64)][..])
                .collect();
            if !machine.reads_value {
                return machine.output[run(machine, numeration.radix(), &read)] == *cell;
            }
            let Some(value) = cell else { return true };
            read.push(&words[value]);
            machine.output[run(machine, numeration.radix(), &read)].is_some()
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
        meter: Meter::new(budget),
    };
    let machine = learner.machine();
    budget.check()?;
    Ok(machine.filter(|machine| fits(machine, grid, numeration)))
}
