//! Chooses an engine, and answers questions with it.

use grundy_base::{Budget, Result};
use grundy_lang::{Interpreter, Rules, State};

use crate::meter::Meter;
use crate::reference::Reference;
use crate::{Cell, Domain, Table, Want};

/// Computes values for one game at one setting of its params, and remembers them from one question to the next.
pub struct Solver<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    meter: Meter,
    reference: Option<Reference<'a>>,
}

impl<'a> Solver<'a> {
    /// A solver that picks its own engines.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Self { rules, budget, meter: Meter::new(budget), reference: None }
    }

    /// Makes work fail with kind `Unreached` once it has taken `units` more units.
    pub fn limit_work(&mut self, units: u64) -> &mut Self {
        self.meter.set_limit(self.meter.work().saturating_add(units));
        self
    }

    /// The work done so far, in units of about a nanosecond that are the same on every machine.
    pub fn work(&self) -> u64 {
        self.meter.work()
    }

    /// The value of a legal position.
    pub fn value(&mut self, state: &State) -> Result<u32> {
        self.sum_value(std::slice::from_ref(state))
    }

    /// The value of a sum of legal positions.
    pub fn sum_value(&mut self, sum: &[State]) -> Result<u32> {
        let reference = match &mut self.reference {
            Some(reference) => reference,
            none => none.insert(Reference::new(Interpreter::new(self.rules, self.budget), self.budget)?),
        };
        reference.value(sum, &mut self.meter)
    }

    /// The whole table over a domain of the game's axes.
    pub fn table(&mut self, domain: &Domain, want: Want) -> Result<Table> {
        let mut table = self.partial_table(domain, want)?;
        table.stopped.take().map_or(Ok(table), Err)
    }

    /// As much of the table as the limits allow: see [`Table::stopped`].
    pub fn partial_table(&mut self, domain: &Domain, _want: Want) -> Result<Table> {
        let (axes, memory) = domain.axes(self.rules.axes(), self.budget)?;
        let mut interpreter = Interpreter::new(self.rules, self.budget);
        let mut table = Table::build(axes, self.budget, |position| {
            match self.meter.interpret(&mut interpreter, |interpreter| interpreter.opening(position))? {
                Some(state) => self.value(&state).map(Cell::Value),
                None => Ok(Cell::Outside),
            }
        })?;
        table.memory.push(memory);
        Ok(table)
    }
}
