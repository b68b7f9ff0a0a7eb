//! Looks at the budget as work goes on.

use grundy_base::{Budget, Message, Result};

pub(crate) struct Pace<'a> {
    budget: &'a Budget,
    unit: Message,
    total: Option<u64>,
    done: u64,
    next: u64,
}

impl<'a> Pace<'a> {
    pub fn new(budget: &'a Budget, unit: Message, total: Option<usize>) -> Self {
        Self { budget, unit, total: total.map(|total| total as u64), done: 0, next: 0 }
    }

    #[inline]
    pub fn advance(&mut self, amount: usize) -> Result<()> {
        self.done += amount as u64;
        if self.done < self.next {
            return Ok(());
        }
        self.next = self.done + (1 << 16);
        self.budget.report(self.unit.clone(), self.done, self.total)
    }
}
