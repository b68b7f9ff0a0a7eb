//! What is computed of a position: its value, its outcome, or anything else that follows from its options.

use grundy_base::Outcome;
use grundy_lang::Rules;

use crate::cell::Cell;

/// A recursion over the game tree. The reference solver and the memoised engines compute any that they are given.
pub trait Evaluation: Clone {
    /// What a position is worth to the player who is to move.
    type Worth: Worth;

    /// Whether the worth is [read off](Worth::from_cell) the position's value under the rules' play convention.
    /// Only then do the engines that compute nothing but values take it.
    const FOLLOWS_FROM_VALUE: bool = false;

    /// The worth of a position without moves, and so of the empty sum.
    fn without_moves(&self) -> Self::Worth;

    /// The worth of a position that a `win if` (N) or a `lose if` (P) decides.
    fn decided(&self, outcome: Outcome) -> Self::Worth;

    /// The worth of a sum of two positions. It is `None` for all parts or for none, and if it is, each sum is
    /// searched as one position.
    fn sum(&self, _a: Self::Worth, _b: Self::Worth) -> Option<Self::Worth> {
        None
    }

    /// The worth of a position, given those of its options: at least one, in any order, perhaps with repeats.
    fn combine(&self, options: &[Self::Worth]) -> Self::Worth;

    /// Whether an option is so good that no other can change the result, and a search may stop at it.
    fn is_decisive(&self, _option: Self::Worth) -> bool {
        false
    }
}

/// The result of an [`Evaluation`]. One that has a cell is stored in four bytes, and any other beside the table.
pub trait Worth: Copy {
    /// Its cell, if it has one.
    fn to_cell(self) -> Option<Cell> {
        None
    }

    /// What a cell says of it.
    fn from_cell(_cell: Cell) -> Option<Self> {
        None
    }
}

/// Whether the parts of a sum can be solved apart.
pub(crate) fn adds(evaluation: &impl Evaluation) -> bool {
    let nothing = evaluation.without_moves();
    evaluation.sum(nothing, nothing).is_some()
}

/// The worth of a sum of parts that were solved apart.
#[inline]
pub(crate) fn total<E: Evaluation>(
    evaluation: &E,
    parts: impl IntoIterator<Item = E::Worth>,
) -> E::Worth {
    let sum = |a, b| {
        evaluation
            .sum(a, b)
            .expect("a sum that does not add is kept whole")
    };
    parts
        .into_iter()
        .reduce(sum)
        .unwrap_or_else(|| evaluation.without_moves())
}

/// Sprague-Grundy values, or under misère play misère values.
#[derive(Clone, Copy, Debug)]
pub struct Values {
    misere: bool,
}

impl Values {
    /// The values for the play convention of these rules.
    pub fn of(rules: &Rules) -> Self {
        Self {
            misere: rules.is_misere(),
        }
    }
}

impl Evaluation for Values {
    type Worth = u32;

    const FOLLOWS_FROM_VALUE: bool = true;

    fn without_moves(&self) -> u32 {
        self.misere.into()
    }

    fn decided(&self, outcome: Outcome) -> u32 {
        (outcome == Outcome::N).into()
    }

    fn sum(&self, a: u32, b: u32) -> Option<u32> {
        if self.misere { None } else { Some(a ^ b) }
    }

    /// The mex. It is nearly always small enough to be found in one word.
    #[inline]
    fn combine(&self, options: &[u32]) -> u32 {
        let mut small = 0;
        for &value in options {
            small |= 1u64.unbounded_shl(value);
        }
        if small != u64::MAX {
            return small.trailing_ones();
        }
        let mut reached = vec![false; options.len() + 1];
        for &value in options {
            reached[options.len().min(value as usize)] = true;
        }
        reached
            .iter()
            .position(|reached| !reached)
            .unwrap_or(options.len()) as u32
    }
}

impl Worth for u32 {
    #[inline]
    fn to_cell(self) -> Option<Cell> {
        // A cell has 30 bits for its value.
        if self < 1 << 30 {
            Some(Cell::Value(self))
        } else {
            None
        }
    }

    #[inline]
    fn from_cell(cell: Cell) -> Option<Self> {
        cell.value()
    }
}

/// Who wins.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes {
    misere: bool,
}

impl Outcomes {
    /// The outcomes for the play convention of these rules.
    pub fn of(rules: &Rules) -> Self {
        Self {
            misere: rules.is_misere(),
        }
    }
}

impl Evaluation for Outcomes {
    type Worth = Outcome;

    const FOLLOWS_FROM_VALUE: bool = true;

    fn without_moves(&self) -> Outcome {
        Outcome::losing_if(!self.misere)
    }

    fn decided(&self, outcome: Outcome) -> Outcome {
        outcome
    }

    fn combine(&self, options: &[Outcome]) -> Outcome {
        Outcome::losing_if(!options.contains(&Outcome::P))
    }

    fn is_decisive(&self, option: Outcome) -> bool {
        option == Outcome::P
    }
}

impl Worth for Outcome {
    fn to_cell(self) -> Option<Cell> {
        Some(Cell::Outcome(self))
    }

    fn from_cell(cell: Cell) -> Option<Self> {
        cell.outcome()
    }
}
