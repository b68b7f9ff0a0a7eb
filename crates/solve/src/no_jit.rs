//! Stands for the compiler in a build without the feature `jit`. Nothing compiles, so the interpreter does it all.

use grundy_base::{Meter, Result};
use grundy_lang::Rules;

use crate::grid::Grid;
use crate::options::OptionList;

pub(crate) enum CompiledMoves {}

impl CompiledMoves {
    pub fn new(_: &Rules, _: &Meter) -> Result<Option<Self>> {
        Ok(None)
    }

    pub fn list(&mut self, _: &[u8], _: &mut OptionList, _: &Meter) -> Result<bool> {
        match *self {}
    }
}

pub(crate) enum Sweeper {}

impl Sweeper {
    pub fn new(_: &Rules, _: &Grid, _: &Meter) -> Result<Option<Self>> {
        Ok(None)
    }

    pub fn run(&mut self, _: &mut Grid, _: &mut [u64], _: u64, _: &Meter) -> Result<bool> {
        match *self {}
    }
}
