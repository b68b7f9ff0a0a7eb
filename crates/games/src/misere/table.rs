//! Misère values and genus symbols of single positions.

use grundy_base::{Budget, Error, Meter, Outcome, Reservation, Result};

use crate::misere::engines::Engines;
use crate::misere::genus::{Class, Genus, tame_exponents};
use crate::misere::numbered::Numbered;
use crate::misere::race::{race, stopping_limit};
use crate::misere::tame::{Kind, Shape, Tameness};

/// One position under misère play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// Who wins.
    pub outcome: Outcome,
    /// The misère value: the mex of the options' values, and 1 without a move.
    pub value: u32,
    /// The genus, which holds the normal-play value too.
    pub genus: Genus,
}

/// The positions from 0 under misère play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// One row a position, as far as the limits allowed.
    pub rows: Vec<Row>,
    /// Whether the game is tame on the range.
    pub tameness: Tameness,
    /// The limit that stopped the work.
    pub stopped: Option<Error>,
}

/// The misère values and genus symbols of the positions up to `up_to`.
///
/// A limit is no error here: the result then has fewer rows, and [`Table::stopped`] is set.
pub fn table<'a>(game: impl Into<Numbered<'a>>, up_to: u64, budget: &Budget) -> Result<Table> {
    let game = &game.into();
    game.require(up_to)?;
    let mut state = Tabulation {
        engines: Engines::new(game, budget)?,
        rows: Vec::new(),
        memory: budget.reserve(0)?,
    };
    let by_search = |state: &mut Tabulation, meter: &Meter| {
        state.fill(up_to, meter, |engines, sum, meter| {
            engines.exponents_by_search(sum, meter)
        })
    };
    let by_quotient = |state: &mut Tabulation, meter: &Meter| {
        state.fill(up_to, meter, |engines, sum, meter| {
            engines.exponents_by_quotient(sum, meter)
        })
    };
    let stopped = stopping_limit(race(
        &mut state,
        &[&by_search, &by_quotient],
        u64::MAX,
        budget,
    ))?;
    Ok(Table {
        tameness: state.engines.kinds.report(stopped.clone()),
        rows: state.rows,
        stopped,
    })
}

struct Tabulation<'a> {
    engines: Engines<'a>,
    rows: Vec<Row>,
    memory: Reservation,
}

impl Tabulation<'_> {
    fn fill(
        &mut self,
        up_to: u64,
        meter: &Meter,
        exponents_of: impl Fn(&mut Engines, &[u64], &Meter) -> Result<Vec<u32>>,
    ) -> Result<()> {
        for position in self.rows.len() as u64..=up_to {
            meter.reach(position, Some(up_to));
            meter.spend(100)?;
            self.memory
                .resize(position * (2 * size_of::<Row>() as u64 + 32))?;
            let kind = self.engines.kind(&[position], meter)?;
            let exponents =
                match tame_exponents(kind).or_else(|| self.engines.ready_exponents(position)) {
                    Some(exponents) => exponents,
                    None => exponents_of(&mut self.engines, &[position], meter)?,
                };
            let class = self.class(position, kind, &exponents, meter)?;
            let (value, genus) = (
                exponents[0],
                Genus {
                    value: kind.value,
                    exponents,
                    class,
                },
            );
            self.rows.push(Row {
                outcome: Outcome::losing_if(value == 0),
                value,
                genus,
            });
        }
        Ok(())
    }

    fn class(
        &mut self,
        position: u64,
        kind: Kind,
        exponents: &[u32],
        meter: &Meter,
    ) -> Result<Class> {
        let shape = if exponents[0] == kind.value {
            Shape::Firm
        } else {
            Shape::Fickle
        };
        let looks_tame =
            tame_exponents(Kind { shape, ..kind }).is_some_and(|tame| tame == exponents);
        if kind.shape == Shape::NimHeap || !looks_tame {
            return Ok(if looks_tame {
                Class::NimHeap
            } else {
                Class::Other
            });
        }
        let forms = &mut self.engines.tree.forms;
        Ok(
            match forms
                .within_reach(position, meter)?
                .map(|form| forms.facts(form))
            {
                Some(facts) if facts.nim_heap => Class::NimHeap,
                facts if kind.shape != Shape::Wild || facts.is_some_and(|facts| facts.tame) => {
                    Class::Tame
                }
                _ => Class::Other,
            },
        )
    }
}
