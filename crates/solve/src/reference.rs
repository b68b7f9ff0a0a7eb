//! The plain solver, which defines the truth: the interpreter, a hash map and the definition of mex.

use std::collections::{BTreeSet, HashMap};

use grundy_base::{Budget, Outcome, Reservation, Result, msg};
use grundy_lang::{Interpreter, State};

use crate::key;
use crate::meter::Meter;

/// Under normal play one state. Under misère play any sum, sorted, since values then do not add.
type Position = Vec<State>;

/// A rough count of the bytes that a stored state takes beyond its items.
const STATE_BYTES: usize = 250;

struct Frame {
    position: Position,
    /// Each option is worth the xor of the values of its positions.
    options: Vec<Vec<Position>>,
    unvisited: Vec<Position>,
}

pub(crate) struct Reference<'a> {
    interpreter: Interpreter<'a>,
    /// `None` while the position is on the line of play.
    values: HashMap<Position, Option<u32>>,
    bytes: usize,
    memory: Reservation,
}

fn bytes_of<'p>(positions: impl IntoIterator<Item = &'p Position>) -> usize {
    let state = |state: &State| {
        STATE_BYTES
            + state
                .0
                .iter()
                .map(|field| 16 * field.length())
                .sum::<usize>()
    };
    positions.into_iter().flatten().map(state).sum()
}

impl<'a> Reference<'a> {
    pub fn new(interpreter: Interpreter<'a>, budget: &Budget) -> Result<Self> {
        Ok(Self {
            interpreter,
            values: HashMap::new(),
            bytes: 0,
            memory: budget.reserve(0)?,
        })
    }

    pub fn value(&mut self, sum: &[State], meter: &mut Meter) -> Result<u32> {
        sum.iter().try_for_each(|state| key::of(state).map(drop))?;
        let mut total = 0;
        for position in self.positions(sum.to_vec(), meter)? {
            total ^= self
                .search(position, meter)
                .inspect_err(|_| self.values.retain(|_, value| value.is_some()))?;
        }
        Ok(total)
    }

    /// The positions whose values make up that of a sum.
    fn positions(&mut self, sum: Vec<State>, meter: &mut Meter) -> Result<Vec<Position>> {
        if !self.interpreter.rules().is_misere() {
            return Ok(sum.into_iter().map(|state| vec![state]).collect());
        }
        // A part without moves changes nothing, and keeping such parts would multiply the sums.
        let (alone, mut live) = (sum.len() == 1, Vec::new());
        for state in sum {
            if alone
                || !meter
                    .interpret(&mut self.interpreter, |interpreter| {
                        interpreter.options(&state)
                    })?
                    .is_empty()
            {
                live.push(state);
            }
        }
        live.sort();
        Ok(vec![live])
    }

    fn search(&mut self, root: Position, meter: &mut Meter) -> Result<u32> {
        let mut line = vec![Frame {
            position: Vec::new(),
            options: Vec::new(),
            unvisited: vec![root.clone()],
        }];
        while let Some(frame) = line.last_mut() {
            match frame.unvisited.pop() {
                Some(next) => match self.values.get(&next) {
                    Some(Some(_)) => {}
                    Some(None) => {
                        let cycle = line
                            .into_iter()
                            .skip(1)
                            .map(|frame| frame.position)
                            .skip_while(|position| *position != next);
                        return Err(key::cycle(
                            self.interpreter.rules(),
                            &cycle.collect::<Vec<_>>(),
                        ));
                    }
                    None => line.extend(self.open(next, meter)?),
                },
                None => {
                    if let Some(frame) = line.pop().filter(|_| !line.is_empty()) {
                        self.close(frame);
                        meter.done += 1;
                    }
                }
            }
        }
        Ok(self.values[&root].unwrap_or_default())
    }

    /// Starts on a position, unless a `win if` or a `lose if` settles it.
    fn open(&mut self, position: Position, meter: &mut Meter) -> Result<Option<Frame>> {
        self.bytes += bytes_of([&position]);
        if let [only] = &position[..]
            && let Some(verdict) = self.interpreter.verdict(only)?
        {
            self.values
                .insert(position, Some((verdict == Outcome::N).into()));
            return Ok(None);
        }
        let mut options = Vec::new();
        for (at, part) in position.iter().enumerate() {
            for option in meter.interpret(&mut self.interpreter, |interpreter| {
                interpreter.options(part)
            })? {
                if !option
                    .to
                    .iter()
                    .all(|state| key::pack(state, &mut Vec::new()))
                {
                    return Err(key::overflow(self.interpreter.rules(), option.rule)
                        .note(msg!("in position {state}", state = part)));
                }
                options.push(self.positions(
                    [&position[..at], &option.to, &position[at + 1..]].concat(),
                    meter,
                )?);
            }
        }
        self.bytes += bytes_of(options.iter().flatten());
        self.memory.resize(self.bytes as u64)?;
        let mut unvisited: Vec<Position> = options.iter().flatten().cloned().collect();
        unvisited.sort_by(|a, b| b.cmp(a));
        self.values.insert(position.clone(), None);
        Ok(Some(Frame {
            position,
            options,
            unvisited,
        }))
    }

    fn close(
        &mut self,
        Frame {
            position, options, ..
        }: Frame,
    ) {
        let worth = |option: &Vec<Position>| {
            option
                .iter()
                .fold(0, |sum, part| sum ^ self.values[part].unwrap_or_default())
        };
        let reached: BTreeSet<u32> = options.iter().map(worth).collect();
        let mex = (0..).take_while(|value| reached.contains(value)).count() as u32;
        let terminal_under_misere = options.is_empty() && self.interpreter.rules().is_misere();
        self.bytes -= bytes_of(options.iter().flatten());
        self.values
            .insert(position, Some(if terminal_under_misere { 1 } else { mex }));
    }
}
