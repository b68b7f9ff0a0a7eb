//! What one search of a table for a period finds: a pattern, and what the theorems say of it.

use grundy_base::{Budget, Message, Result};

use crate::heaps::theorems::{self, Theorem, Verdict};
use crate::heaps::values::with_cells;
use crate::heaps::{Code, Values};
use crate::period::Period;

/// A pattern that no theorem can prove ends the run once it has lasted so many heaps, and so many times its own length.
const LASTING_HEAPS: u64 = 1 << 14;
const LASTING_TIMES: u64 = 64;

/// What one search of the table found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Finding {
    /// The pattern that fits best, which may be chance.
    pub pattern: Option<Period>,
    pub theorem: Option<Theorem>,
    /// How many values a theorem needs for it.
    pub needed: Option<usize>,
    /// Why no theorem ever applies to it.
    pub obstacle: Option<Message>,
    /// How many values were searched.
    pub heaps: u64,
}

/// Searches the whole table.
pub(crate) fn examine(code: &Code, values: &Values, budget: &Budget) -> Result<Finding> {
    // A finite code that splits in two at most has no saltus, and the search without one is faster.
    let with_saltus = !code.is_finite() || code.most_heaps().is_none_or(|most| most > 2);
    let pattern = if with_saltus {
        Period::apparent_with_saltus(values.iter(), budget)?
    } else {
        with_cells!(&values.cells, cells => Period::apparent(cells, budget)?)
    };
    let mut finding = Finding {
        pattern,
        heaps: values.len() as u64,
        ..Finding::default()
    };
    match pattern
        .map(|pattern| theorems::judge(code, values, pattern, budget))
        .transpose()?
    {
        Some(Verdict::Proved(theorem)) => finding.theorem = Some(theorem),
        Some(Verdict::Needs(heaps)) => finding.needed = usize::try_from(heaps).ok(),
        Some(Verdict::Outside(reason)) => finding.obstacle = Some(reason),
        None => {}
    }
    Ok(finding)
}

impl Finding {
    /// Whether more values would hardly change anything.
    pub fn is_final(&self) -> bool {
        let lasting = |pattern: Period| {
            self.heaps >= LASTING_HEAPS.max(LASTING_TIMES * (pattern.preperiod + pattern.period))
        };
        self.theorem.is_some() || (self.obstacle.is_some() && self.pattern.is_some_and(lasting))
    }

    /// The pattern, if it is proved or has repeated over enough of the table to be more than chance.
    pub fn claim(&self, heaps: u64) -> Option<Period> {
        self.pattern.filter(|pattern| {
            let span = heaps - pattern.preperiod;
            let convincing =
                span >= 2 * pattern.period && span - pattern.period >= (heaps / 4).max(16);
            self.theorem.is_some() || (self.heaps == heaps && convincing)
        })
    }
}
