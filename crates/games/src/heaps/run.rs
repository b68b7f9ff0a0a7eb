//! Drives a kernel: counts its values, looks for a period now and then, and reports progress.

use grundy_base::{Budget, Result, msg};

use crate::heaps::finding::{Finding, examine};
use crate::heaps::kernel::{Isa, Kernel};
use crate::heaps::tally::Tally;
use crate::heaps::values::with_cells;
use crate::heaps::{Code, Period, Values};

/// The number of heaps at which a period is first sought.
const FIRST_SEARCH: usize = 32;

/// A computation in progress.
pub(crate) struct Run<'a> {
    pub code: &'a Code,
    pub budget: &'a Budget,
    pub values: Values,
    pub tally: Tally,
    pub kernel: Kernel,
    /// What the last search for a period found.
    pub finding: Finding,
    /// The number of heaps at which to search again.
    pub next_search: usize,
    /// If set, a sparse game keeps only about this many values at either end of its table.
    pub ends: Option<usize>,
    /// How many values have been dropped from the middle.
    dropped: u64,
    /// The number of heaps whose work has been charged to the budget.
    charged: u64,
}

impl<'a> Run<'a> {
    pub fn new(code: &'a Code, budget: &'a Budget) -> Self {
        Self {
            code,
            budget,
            values: Values::new(budget),
            tally: Tally::new(budget),
            kernel: Kernel::new(code, Isa::detect(), budget),
            finding: Finding::default(),
            next_search: FIRST_SEARCH,
            ends: None,
            dropped: 0,
            charged: 0,
        }
    }

    /// The period, once it is proved.
    pub fn period(&self) -> Option<Period> {
        self.finding.theorem.and(self.finding.pattern)
    }

    /// Goes on until there are `heaps` values or a period is proved.
    pub fn advance(&mut self, heaps: u64) -> Result<()> {
        while self.tally.heaps < heaps && self.period().is_none() {
            self.step(heaps)?;
            self.report(Some(heaps))?;
        }
        Ok(())
    }

    pub fn report(&self, total: Option<u64>) -> Result<()> {
        self.budget.report(msg!("heaps"), self.tally.heaps, total)
    }

    /// Does a slice of the work towards `heaps` values.
    pub fn step(&mut self, heaps: u64) -> Result<()> {
        let heaps = self.charge(heaps)?;
        let end = usize::try_from(heaps - self.dropped)
            .unwrap_or(usize::MAX)
            .min(self.next_search);
        let stepped = self
            .kernel
            .step(self.code, &mut self.values, &self.tally, end, self.budget);
        self.count()?;
        stepped?;
        if self.values.len() >= self.next_search {
            self.search(self.budget)?;
        }
        self.bound_memory();
        Ok(())
    }

    /// Where work is limited, pays ahead for a stretch of the first `heaps`, and says where what is paid for ends.
    ///
    /// The clock sizes a kernel's slices. The stretches and their price depend on the values alone, so that the work
    /// runs out at the same heap on every machine.
    fn charge(&mut self, heaps: u64) -> Result<u64> {
        if self.budget.work_left().is_none() {
            return Ok(heaps);
        }
        let done = self.tally.heaps;
        if done >= self.charged {
            self.charged = heaps.min(done + done / 8 + 256);
            let price = self.kernel.work_per_heap(&self.tally);
            self.budget
                .charge(price.saturating_mul(self.charged - done));
            self.budget.check()?;
        }
        Ok(heaps.min(self.charged))
    }

    /// Brings the tally up to the table.
    pub fn count(&mut self) -> Result<()> {
        let counted = (self.tally.heaps - self.dropped) as usize;
        with_cells!(&self.values.cells, cells => self.tally.extend(&cells[counted..]))
    }

    /// Looks for a period in the whole table.
    pub fn search(&mut self, budget: &Budget) -> Result<()> {
        let len = self.values.len();
        self.finding = examine(self.code, &self.values, budget)?;
        let needed = self.finding.needed.unwrap_or(usize::MAX);
        // Searching as the table grows by a fixed share keeps the total cost linear.
        self.next_search = needed.clamp(len + len / 16 + 1, len + len / 2 + 1);
        Ok(())
    }

    /// Drops the middle of the table where [`ends`](Self::ends) allows it.
    fn bound_memory(&mut self) {
        let (Some(ends), None, Kernel::Breaks(kernel)) =
            (self.ends, self.finding.theorem, &mut self.kernel)
        else {
            return;
        };
        if kernel.needs_the_middle() {
            // A late rare heap, most likely. Each new start keeps twice as much, so the work is at most doubled.
            let ends = usize::try_from(self.tally.heaps)
                .ok()
                .map(|heaps| heaps + heaps / 8);
            *self = Self {
                ends,
                ..Self::new(self.code, self.budget)
            };
            return;
        }
        self.dropped += kernel.cut(&mut self.values, ends) as u64;
        if self.dropped > 0 {
            self.next_search = usize::MAX;
        }
    }
}
