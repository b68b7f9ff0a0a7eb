//! The exact interpreter, which defines what rules mean.

mod expr;
mod lists;
mod numbers;
mod options;

use std::sync::Arc;

use grundy_base::{Budget, Error, ErrorKind, Reservation, Result, Source, msg, resident_memory};

use crate::tree::{Body, Def, Local};
use crate::{Formula, Rules, Value, limits};
pub use options::Move;

/// Steps between looks at the clock.
const STEPS_PER_CHECK: u64 = 1 << 14;
/// Steps after which an evaluation that ends is charged to the budget.
const STEPS_PER_CHARGE: u64 = 1 << 7;
/// The work of a step, in the units of a [`Meter`](grundy_base::Meter).
pub const WORK_PER_STEP: u64 = 100;
/// Steps of one evaluation between looks at the memory. A step allocates some tens of bytes at most.
const STEPS_PER_MEMORY_CHECK: u64 = 1 << 19;

/// Evaluates rules and formulas exactly. Keep one for many positions: it remembers the primes.
pub struct Interpreter<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    /// The variables of every body in progress.
    stack: Vec<Value>,
    steps: u64,
    /// How many of the steps the budget knows of.
    charged: u64,
    next_check: u64,
    step_limit: u64,
    next_memory_check: u64,
    /// In a long evaluation: the process's memory at the first look, and the claim for what it has gained since.
    held: Option<(u64, Reservation)>,
    calls: u32,
    stack_segments: u32,
    primes: numbers::Sieved,
    prime_powers: numbers::Sieved,
}

/// Where the body in progress finds its variables, its defs and its text.
#[derive(Clone, Copy)]
struct Frame<'b> {
    base: usize,
    defs: &'b [Def],
    source: &'b Arc<Source>,
}

impl<'a> Interpreter<'a> {
    /// An interpreter of `rules` that stops when `budget` says so.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Self {
        Self {
            rules,
            budget,
            stack: Vec::new(),
            steps: 0,
            charged: 0,
            next_check: STEPS_PER_CHECK,
            step_limit: u64::MAX,
            next_memory_check: STEPS_PER_MEMORY_CHECK,
            held: None,
            calls: 0,
            stack_segments: 0,
            primes: numbers::Sieved::default(),
            prime_powers: numbers::Sieved::default(),
        }
    }

    /// The rules.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// The work done so far, in loop turns, calls and list items. It is the same on every machine.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Makes work fail with [`ErrorKind::Unreached`] once it has taken `steps` more steps.
    pub fn limit_steps(&mut self, steps: u64) {
        self.step_limit = self.steps.saturating_add(steps);
        self.next_check = self.next_check.min(self.step_limit);
    }

    /// The value of a formula. Its `inputs` are arranged already, as by [`Rules::arrange_axes`].
    pub fn formula(&mut self, formula: &Formula, inputs: &[Value]) -> Result<Value> {
        self.within(&formula.body.locals, inputs, |this, base| {
            let frame = Frame {
                base,
                defs: &formula.defs,
                source: &formula.source,
            };
            this.eval(&formula.body.expr, &frame)
        })
    }

    /// The value of a body that is part of the rules.
    pub fn body(&mut self, body: &Body, inputs: &[Value]) -> Result<Value> {
        self.within(&body.locals, inputs, |this, base| {
            this.eval(&body.expr, &this.rules_frame(base))
        })
    }

    fn rules_frame(&self, base: usize) -> Frame<'a> {
        Frame {
            base,
            defs: &self.rules.program().defs,
            source: self.rules.source(),
        }
    }

    /// Runs `work` with room on the stack for `locals`, the first of which are `inputs`.
    fn within<T>(
        &mut self,
        locals: &[Local],
        inputs: &[Value],
        work: impl FnOnce(&mut Self, usize) -> Result<T>,
    ) -> Result<T> {
        let base = self.stack.len();
        self.stack.extend_from_slice(inputs);
        self.stack.resize(base + locals.len(), Value::Bool(false));
        let result = self.spend(1).and_then(|()| work(self, base));
        self.stack.truncate(base);
        if base == 0 && self.calls == 0 {
            // An interpreter may be dropped before its first check, and many such must add up.
            if self.steps - self.charged > STEPS_PER_CHARGE {
                self.charge();
            }
            self.next_memory_check = self.steps.saturating_add(STEPS_PER_MEMORY_CHECK);
            self.held = None;
        }
        result
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > self.next_check {
            self.check()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        if self.steps > self.step_limit {
            return Err(Error::unreached(msg!(
                "this takes too many steps to evaluate"
            )));
        }
        self.next_check = self
            .steps
            .saturating_add(STEPS_PER_CHECK)
            .min(self.step_limit);
        if self.steps > self.next_memory_check {
            self.check_memory()?;
        }
        self.charge();
        self.budget.check()
    }

    fn charge(&mut self) {
        self.budget
            .charge((self.steps - self.charged).saturating_mul(WORK_PER_STEP));
        self.charged = self.steps;
    }

    /// Values share their parts and may nest, so only the system knows how much they take together.
    fn check_memory(&mut self) -> Result<()> {
        self.next_memory_check = self.steps.saturating_add(STEPS_PER_MEMORY_CHECK);
        match (resident_memory(), &mut self.held) {
            (Some(now), Some((first, claim))) => claim.resize(now.saturating_sub(*first))?,
            (Some(now), None) => self.held = Some((now, self.budget.reserve(0)?)),
            (None, _) => {}
        }
        Ok(())
    }

    /// Fails unless a list of this many items may be built.
    #[inline]
    fn room_for(&self, items: usize) -> Result<()> {
        // A short list is not worth a look at the budget.
        if items < 1 << 12 {
            return Ok(());
        }
        if items > limits::LIST_ITEMS {
            let message = msg!(
                "this list would have more than {limit} items",
                limit = limits::LIST_ITEMS
            );
            return Err(Error::new(ErrorKind::Memory, message));
        }
        self.budget
            .reserve((items * size_of::<Value>()) as u64)
            .map(drop)
    }

    /// Accounts for a list of this many items, before it is built.
    fn building(&mut self, items: usize) -> Result<()> {
        self.room_for(items)?;
        self.spend(items)
    }
}
