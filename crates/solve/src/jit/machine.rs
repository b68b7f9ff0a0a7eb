//! Runs compiled code, with more fuel or a larger arena when it runs short.

use grundy_base::{Meter, Outcome, Reservation, Result};
use grundy_lang::tree::Clause;
use grundy_lang::{Kind, Rules};

use super::GAVE_UP;
use super::code::{Code, compile};
use super::moves::{DONE, LOST, OUTGROWN, WON};
use super::runtime::Context;
use super::writer::Writer;
use crate::cell::value_of;
use crate::grid::Grid;
use crate::key;
use crate::options::OptionList;

/// Fuel for one run: at first a few milliseconds, and at most what can pass unnoticed after Ctrl-C.
const FUEL: i64 = 1 << 22;
const MOST_FUEL: i64 = 1 << 30;
const ARENA_WORDS: usize = 1 << 12;
const MOST_ARENA_WORDS: usize = 1 << 26;
/// The work of compiling.
const COMPILING: u64 = 1_000_000;
/// Each ordering of a symmetric state is compiled apart.
const MOST_SYMMETRIC_FIELDS: usize = 4;

struct Machine {
    code: Code,
    context: Context,
    arena: Vec<i64>,
    memory: Reservation,
}

impl Machine {
    fn new(rules: &Rules, meter: &Meter, write: impl FnOnce(&mut Writer)) -> Result<Option<Self>> {
        let program = rules.program();
        if program.symmetric && program.fields.len() > MOST_SYMMETRIC_FIELDS {
            return Ok(None);
        }
        meter.spend(COMPILING)?;
        let mut context = Context::default();
        context.kinds = program.fields.iter().map(|field| field.kind).collect();
        let memory = meter.budget().reserve(8 * ARENA_WORDS as u64)?;
        Ok(compile(rules, write).map(|code| Self {
            code,
            context,
            arena: vec![0; ARENA_WORDS],
            memory,
        }))
    }

    /// Runs the code once, on fields that `prepare` may build in the emptied arena.
    ///
    /// # Safety
    /// The fields and `argument` must be what the code was compiled for, and so must the context's table and stamps.
    unsafe fn run(
        &mut self,
        fuel: i64,
        argument: i64,
        meter: &Meter,
        prepare: impl FnOnce(&mut Context) -> Option<*mut i64>,
    ) -> Result<i64> {
        let arena = self.arena.as_mut_ptr_range();
        let context = &mut self.context;
        context.top = arena.start as usize;
        context.end = arena.end as usize;
        context.arena_full = 0;
        context.fuel = fuel;
        // SAFETY: the arena was set just above, and the caller answers for the rest.
        let status = prepare(context).map_or(GAVE_UP, |fields| unsafe {
            (self.code.entry)(context, fields, argument)
        });
        meter.spend((fuel - context.fuel.max(0)) as u64)?;
        // What the code lacked may already be more than is allowed.
        meter.afford(context.fuel.min(0).unsigned_abs())?;
        Ok(status)
    }

    /// After the code gave up on a position: whether to try it again, now that what ran short has grown.
    fn make_room(&mut self, fuel: &mut i64) -> bool {
        if self.context.fuel < 0 {
            *fuel *= 4;
            return *fuel <= MOST_FUEL;
        }
        let words = 4 * self.arena.len();
        let grow = self.context.arena_full != 0
            && words <= MOST_ARENA_WORDS
            && self.memory.resize(8 * words as u64).is_ok();
        if grow {
            self.arena = vec![0; words];
        }
        grow
    }
}

/// Lists the options of any packed position.
pub(crate) struct CompiledMoves {
    machine: Machine,
    fields: Vec<i64>,
    items: Vec<i64>,
}

impl CompiledMoves {
    pub fn new(rules: &Rules, meter: &Meter) -> Result<Option<Self>> {
        let machine = Machine::new(rules, meter, |writer| writer.write_lister())?;
        Ok(machine.map(|machine| Self {
            machine,
            fields: Vec::new(),
            items: Vec::new(),
        }))
    }

    /// Fills `options`; false if the interpreter must do it.
    pub fn list(&mut self, state: &[u8], options: &mut OptionList, meter: &Meter) -> Result<bool> {
        let mut fuel = FUEL;
        loop {
            std::mem::swap(options, &mut self.machine.context.options);
            let prepare = |context: &mut Context| {
                let mut rest = state;
                context.options.clear();
                self.fields.clear();
                for at in 0..context.kinds.len() {
                    let mut word = key::pop(&mut rest) as i64;
                    if context.kinds[at] != Kind::Natural {
                        self.items.clear();
                        self.items
                            .extend((0..word).map(|_| key::pop(&mut rest) as i64));
                        word = context.joined(&[&self.items])?;
                    }
                    self.fields.push(word);
                }
                Some(self.fields.as_mut_ptr())
            };
            // SAFETY: `prepare` gives one word of the right kind for each field, and the lister reads nothing else.
            let status = unsafe { self.machine.run(fuel, 0, meter, prepare) };
            std::mem::swap(options, &mut self.machine.context.options);
            match status? {
                DONE => options.drop_unfinished(),
                LOST => options.verdict = Some(Outcome::P),
                WON => options.verdict = Some(Outcome::N),
                _ if meter.budget().reserve(4 * options.size()).is_ok()
                    && self.machine.make_room(&mut fuel) =>
                {
                    continue;
                }
                _ => return Ok(false),
            }
            return Ok(true);
        }
    }
}

/// Solves the cells of a dense table whose options are in it already.
pub(crate) struct Sweeper {
    machine: Machine,
    dims: Vec<u64>,
    stamps: Vec<u32>,
    /// While the code keeps the values reached in one word: the rules, to compile again when they outgrow it.
    masked: Option<Rules>,
}

impl Sweeper {
    pub fn new(rules: &Rules, grid: &Grid, meter: &Meter) -> Result<Option<Self>> {
        let dims = grid.dims().to_vec();
        // With few moves, a mex without branches pays. With many, one store a move is cheaper.
        let mut clauses = rules.program().moves.iter().flat_map(|rule| &rule.clauses);
        let few_moves = !clauses
            .any(|clause| matches!(clause, Clause::For(_, list) if (0..dims.len()).any(|field| list.uses(field))));
        let masked = few_moves && grid.value_bound() <= u64::BITS;
        let machine = Machine::new(rules, meter, |writer| writer.write_sweep(&dims, masked))?;
        Ok(machine.map(|machine| Self {
            machine,
            dims,
            stamps: Vec::new(),
            masked: if masked { Some(rules.clone()) } else { None },
        }))
    }

    /// Solves the row from `at` up to where its last field is `last`. False if it stopped, with `at` on that cell.
    pub fn run(
        &mut self,
        grid: &mut Grid,
        at: &mut [u64],
        last: u64,
        meter: &Meter,
    ) -> Result<bool> {
        let axis = at.len() - 1;
        assert!(
            grid.dims() == self.dims
                && at.len() == self.dims.len()
                && grid.index(at).is_some()
                && last < self.dims[axis]
        );
        let mut fuel = FUEL;
        loop {
            if grid.value_bound() > u64::BITS
                && let Some(rules) = &self.masked
            {
                let Some(stamping) = Self::new(rules, grid, meter)? else {
                    return Ok(false);
                };
                *self = stamping;
            }
            self.attach(grid);
            let from = at[axis];
            // SAFETY: the fields and `last` lie in a grid of the compiled dimensions, as was asserted, and `attach` has
            // sized the stamps for every value in it.
            let status = unsafe {
                self.machine
                    .run(fuel, last as i64, meter, |_| Some(at.as_mut_ptr().cast()))
            };
            if let Some(value) = grid.index(at).and_then(|index| value_of(grid.word(index))) {
                grid.admit(value);
            }
            let status = status?;
            if at[axis] > from {
                meter.reach(
                    grid.index(at).unwrap_or_default() as u64,
                    Some(grid.len() as u64),
                );
            }
            match status {
                DONE => return Ok(true),
                OUTGROWN => {}
                GAVE_UP if at[axis] > from || self.machine.make_room(&mut fuel) => {}
                _ => return Ok(false),
            }
        }
    }

    fn attach(&mut self, grid: &mut Grid) {
        let context = &mut self.machine.context;
        let bound = grid.value_bound() as usize;
        // One run takes fewer stamps than it has fuel.
        if self.stamps.len() <= bound || context.stamp > i64::from(u32::MAX) - MOST_FUEL {
            self.stamps = vec![0; bound + 1];
            context.stamp = 1;
        }
        context.cells = grid.address();
        context.stamps = self.stamps.as_mut_ptr() as usize;
        context.word_limit = 4 * bound as i64;
    }
}
