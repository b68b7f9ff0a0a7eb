//! Engines for rules of a special shape. Each reads the shape off the typed rules, and declines all else.

mod affine;
mod heaps;
mod intervals;
mod rays;
mod subtraction;

use grundy_base::{Budget, Result};
use grundy_lang::{Interpreter, Kind, Rules};

use crate::memo::Grid;
use crate::meter::Meter;
use crate::{Engine, Want};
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
        let interpreter = &mut Interpreter::new(rules, budget);
        let (one_heap, splits) = (dims.len() == 1, rules.program().splits());
        let engines = [
            Engine::Rays,
            Engine::Intervals,
            Engine::Subtraction,
            Engine::Heaps,
        ];
        let mut allowed = engines
            .into_iter()
            .filter(|&engine| is_plain(rules) && forced.is_none_or(|forced| forced == engine));
        allowed.find_map(|engine| match engine {
            Engine::Rays if !splits => rays::Rays::of(interpreter).map(Self::Rays),
            Engine::Intervals if one_heap && !splits => {
                intervals::Intervals::of(interpreter).map(Self::Intervals)
            }
            Engine::Subtraction if one_heap && !splits => {
                subtraction::Subtraction::of(interpreter, dims[0] - 1).map(Self::Subtraction)
            }
            Engine::Heaps if !rules.is_misere() => heaps::code_of(interpreter).map(Self::Heaps),
            _ => None,
        })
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
    pub fn fill(
        &self,
        rules: &Rules,
        grid: &mut Grid,
        want: Want,
        meter: &mut Meter,
    ) -> Result<bool> {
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
