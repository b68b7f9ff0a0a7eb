//! The plain solver, which defines the truth: the interpreter, a hash map, and every option of every position.

use std::collections::HashMap;

use grundy_base::{Budget, Meter, Reservation, Result, msg};
use grundy_lang::{Rules, State};

use crate::evaluation::{Evaluation, adds, total};
use crate::metered::{LONG_SEARCH, MeteredInterpreter};
use crate::sums::after;
use crate::{faults, key};

/// One state if the evaluation adds, and else any sum, sorted.
type Position = Vec<State>;

/// A rough count of the bytes that a stored state takes beyond its items.
const STATE_BYTES: usize = 250;

/// A position on the line of play.
struct Frame {
    position: Position,
    /// Each option is the sum of its positions.
    options: Vec<Vec<Position>>,
    unvisited: Vec<Position>,
}

pub(crate) struct Reference<'a, E: Evaluation> {
    rules: &'a Rules,
    evaluation: E,
    interpreter: MeteredInterpreter<'a>,
    /// `None` while the position is on the line of play.
    worths: HashMap<Position, Option<E::Worth>>,
    bytes: usize,
    memory: Reservation,
}

fn bytes_of<'p>(positions: impl IntoIterator<Item = &'p Position>) -> usize {
    let mut bytes = 0;
    for state in positions.into_iter().flatten() {
        let items: usize = state.0.iter().map(|field| field.length()).sum();
        bytes += STATE_BYTES + 16 * items;
    }
    bytes
}

impl<'a, E: Evaluation> Reference<'a, E> {
    pub fn new(rules: &'a Rules, evaluation: E, budget: &Budget) -> Result<Self> {
        Ok(Self {
            rules,
            evaluation,
            interpreter: MeteredInterpreter::of(rules, budget),
            worths: HashMap::new(),
            bytes: 0,
            memory: budget.reserve(0)?,
        })
    }

    /// The worth of a sum of legal positions.
    pub fn evaluate(&mut self, sum: &[State], meter: &Meter) -> Result<E::Worth> {
        // What the other engines cannot pack is refused here too.
        key::of_sum(sum)?;
        let positions = self.positions(sum.to_vec(), meter)?;
        for position in &positions {
            if let Err(error) = self.search(position, meter) {
                self.worths.retain(|_, worth| worth.is_some());
                return Err(error);
            }
        }
        Ok(self.worth(&positions))
    }

    /// The worth of a sum of solved positions.
    fn worth(&self, sum: &[Position]) -> E::Worth {
        let parts = sum
            .iter()
            .map(|part| self.worths[part].expect("the part is solved"));
        total(&self.evaluation, parts)
    }

    /// The positions whose worths make up that of a sum.
    fn positions(&mut self, sum: Vec<State>, meter: &Meter) -> Result<Vec<Position>> {
        if adds(&self.evaluation) || sum.len() == 1 {
            return Ok(sum.into_iter().map(|state| vec![state]).collect());
        }
        // A part without moves changes nothing, and keeping such parts would multiply the sums.
        let mut live = Vec::new();
        for state in sum {
            let is_live = self.interpreter.run(meter, |interpreter| {
                Ok(interpreter.verdict(&state)?.is_some()
                    || !interpreter.options(&state)?.is_empty())
            })?;
            if is_live {
                live.push(state);
            }
        }
        live.sort();
        Ok(vec![live])
    }

    fn search(&mut self, root: &Position, meter: &Meter) -> Result<()> {
        let mut line = Vec::new();
        let mut solved = 0;
        self.visit(root.clone(), &mut line, meter)?;
        while let Some(mut frame) = line.pop() {
            if let Some(next) = frame.unvisited.pop() {
                line.push(frame);
                self.visit(next, &mut line, meter)?;
            } else {
                self.close(frame);
                solved += 1;
                if solved > LONG_SEARCH {
                    meter.reach(solved, None);
                }
            }
        }
        Ok(())
    }

    /// Puts a position on the line, unless it is solved or a `win if` or a `lose if` decides it.
    fn visit(&mut self, position: Position, line: &mut Vec<Frame>, meter: &Meter) -> Result<()> {
        match self.worths.get(&position) {
            Some(Some(_)) => return Ok(()),
            Some(None) => {
                let played = line.drain(..).map(|frame| frame.position);
                let cycle: Vec<_> = played.skip_while(|earlier| *earlier != position).collect();
                return Err(faults::cycle(self.rules, &cycle));
            }
            None => self.bytes += bytes_of([&position]),
        }
        if let [only] = &position[..]
            && !self.rules.program().endings.is_empty()
            && let Some(verdict) = self
                .interpreter
                .run(meter, |interpreter| interpreter.verdict(only))?
        {
            self.worths
                .insert(position, Some(self.evaluation.decided(verdict)));
            return Ok(());
        }
        let mut options = Vec::new();
        for (at, part) in position.iter().enumerate() {
            for option in self
                .interpreter
                .run(meter, |interpreter| interpreter.options(part))?
            {
                if key::of_sum(&option.to).is_err() {
                    return Err(faults::overflow(self.rules, option.rule)
                        .note(msg!("in position {state}", state = part)));
                }
                options.push(self.positions(after(&position, at, &option.to), meter)?);
            }
        }
        self.bytes += bytes_of(options.iter().flatten());
        self.memory.resize(self.bytes as u64)?;
        // The least is visited first, which keeps the line short.
        let mut unvisited: Vec<Position> = options.iter().flatten().cloned().collect();
        unvisited.sort_by(|a, b| b.cmp(a));
        self.worths.insert(position.clone(), None);
        line.push(Frame {
            position,
            options,
            unvisited,
        });
        Ok(())
    }

    fn close(&mut self, frame: Frame) {
        let options: Vec<_> = frame
            .options
            .iter()
            .map(|option| self.worth(option))
            .collect();
        let worth = if options.is_empty() {
            self.evaluation.without_moves()
        } else {
            self.evaluation.combine(&options)
        };
        self.bytes -= bytes_of(frame.options.iter().flatten());
        self.worths.insert(frame.position, Some(worth));
    }
}
