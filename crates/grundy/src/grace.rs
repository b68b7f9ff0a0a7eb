//! Bounds the time that it takes to show a large result.

use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use grundy_base::{Budget, Error, Instant};

const TO_PRINT: Duration = Duration::from_millis(600);
const TO_MEASURE: Duration = Duration::from_millis(150);
/// How many items pass between two looks at the clock.
const STRIDE: usize = 256;

/// A moment more than a [`Budget`] allows, so that what was computed before a limit or Ctrl-C can still be shown.
///
/// The moment starts when the limit is first noticed. The default never ends.
#[derive(Clone, Debug)]
pub struct Grace {
    budget: Budget,
    length: Duration,
    began: OnceLock<Instant>,
    cut: OnceLock<Error>,
}

impl Default for Grace {
    fn default() -> Self {
        Self::new(&Budget::unlimited())
    }
}

impl Grace {
    /// Ends shortly after `budget` does.
    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: budget.clone(),
            length: TO_PRINT,
            began: OnceLock::new(),
            cut: OnceLock::new(),
        }
    }

    /// A shorter one of its own, for a pass that only measures what is to be shown.
    #[must_use]
    pub fn for_measuring(&self) -> Self {
        Self {
            length: TO_MEASURE,
            ..Self::new(&self.budget)
        }
    }

    /// Whether it has run out. Ask only with something still to do, since the answer yes counts as a [cut](Self::cut).
    pub fn is_over(&self) -> bool {
        let Err(limit) = self.budget.check() else {
            return false;
        };
        if self.began.get_or_init(Instant::now).elapsed() < self.length {
            return false;
        }
        self.cut.get_or_init(|| limit);
        true
    }

    /// The first of `indices`, for as long as it lasts.
    pub fn limit(&self, indices: Range<usize>) -> impl Iterator<Item = usize> {
        let end = if self.cut().is_some() {
            indices.start
        } else {
            indices.end
        };
        (indices.start..end).take_while(|index| index % STRIDE != STRIDE - 1 || !self.is_over())
    }

    /// The limit for which something was left out, if anything was.
    pub fn cut(&self) -> Option<&Error> {
        self.cut.get()
    }
}
