//! Heap codes as games.

use grundy_base::Result;

use crate::heaps::Code;
use crate::misere::game::{Game, Take, Visit};

impl Game for Code {
    fn options(&self, heap: u64, visit: &mut Visit) -> Result<()> {
        if self.is_restricted() || self.most_heaps().is_none_or(|most| most > 2) {
            return Code::options(self, heap).try_for_each(|option| visit(&option.parts));
        }
        // The usual codes are listed here, without an allocation for each option.
        for (take, digit) in self.digits().take_while(|&(take, _)| take <= heap) {
            match heap - take {
                0 if digit.allows(0) => visit(&[])?,
                rest @ 1.. if digit.allows(1) => visit(&[rest])?,
                _ => {}
            }
            if digit.allows(2) {
                (1..=(heap - take) / 2)
                    .try_for_each(|smaller| visit(&[smaller, heap - take - smaller]))?;
            }
        }
        Ok(())
    }

    fn takes(&self) -> Option<Vec<Take>> {
        let most = self
            .most_heaps()
            .filter(|_| self.is_finite() && !self.is_restricted())? as u8;
        let rules = self.digits().flat_map(|(take, digit)| {
            (0..=most)
                .filter(move |&parts| digit.allows(parts.into()))
                .map(move |parts| Take { take, parts })
        });
        Some(rules.collect())
    }
}
