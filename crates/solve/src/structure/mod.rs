//! Engines for rules of a special shape. Each reads the shape off the typed rules, and declines all else.
//!
//! They compute values, so they serve only the evaluations that follow from those.

mod affine;
mod heaps;
mod intervals;
mod rays;
mod subtraction;

use grundy_base::{Budget, Meter, Result};
use grundy_lang::{Interpreter, Kind, Rules};

use crate::engine::Engine;
use crate::grid::Grid;
use crate::table::Want;
pub use heaps::heap_code;

/// The shape of a game, as far as it matters within one box of states.
pub(crate) enum Structure {
    Rays(rays::Rays),
    Intervals(intervals::Intervals),
    Subtraction(subtraction::Subtraction),
    Heaps(grundy_games::heaps::Code),
}

/// Whether every tuple of naturals is a position, and only the moves decide it.
fn is_plain(rules: &Rules) -> bool {
    let program = rules.program();
    program
        .fields
        .iter()
        .all(|field| field.kind == Kind::Natural)
        && program.condition.is_none()
        && program.endings.is_empty()
}

impl Structure {
    /// The best engine that takes these rules, or the `forced` one if it does.
    pub fn of(
        rules: &Rules,
        dims: &[u64],
        forced: Option<Engine>,
        budget: &Budget,
    ) -> Option<Self> {
        if !is_plain(rules) {
            return None;
        }
        let interpreter = &mut Interpreter::new(rules, budget);
        let allows = |engine| forced.is_none_or(|forced| forced == engine);
        let splits = rules.program().splits();
        let one_heap = dims.len() == 1 && !splits;
        if allows(Engine::Rays)
            && !splits
            && let Some(rays) = rays::Rays::of(interpreter)
        {
            return Some(Self::Rays(rays));
        }
        if allows(Engine::Intervals)
            && one_heap
            && let Some(intervals) = intervals::Intervals::of(interpreter)
        {
            return Some(Self::Intervals(intervals));
        }
        if allows(Engine::Subtraction)
            && one_heap
            && let Some(set) = subtraction::Subtraction::of(interpreter, dims[0] - 1)
        {
            return Some(Self::Subtraction(set));
        }
        if allows(Engine::Heaps) && !rules.is_misere() {
            return heaps::code_of(interpreter).map(Self::Heaps);
        }
        None
    }

    pub fn engine(&self) -> Engine {
        match self {
            Self::Rays(_) => Engine::Rays,
            Self::Intervals(_) => Engine::Intervals,
            Self::Subtraction(_) => Engine::Subtraction,
            Self::Heaps(_) => Engine::Heaps,
        }
    }

    /// Fills an empty grid. False if the rules turn out not to have the shape throughout.
    pub fn fill(&self, rules: &Rules, grid: &mut Grid, want: Want, meter: &Meter) -> Result<bool> {
        match self {
            Self::Rays(rays) => rays.fill(grid, rules.is_misere(), meter)?,
            Self::Intervals(intervals) => return intervals.fill(rules, grid, meter),
            Self::Subtraction(subtraction) => {
                subtraction.fill(grid, rules.is_misere(), want, meter)?
            }
            Self::Heaps(code) => heaps::fill(code, grid, meter)?,
        }
        Ok(true)
    }
}
