//! Misère play as a normal-play game on whole sums, since misère values do not add.

use grundy_base::Result;
use smallvec::SmallVec;

use crate::search::game::{components_of, decompose};
use crate::search::table::hash_of;
use crate::search::{Game, Options};

/// Canonical components, in the order of their hashes.
pub(crate) type Sum<P> = SmallVec<[P; 2]>;

pub(crate) struct Misere<G>(pub G);

impl<G: Game> Misere<G> {
    /// A whole sum as one position.
    pub fn position(&self, sum: &[G::Position]) -> Sum<G::Position> {
        self.canonical(components_of(&self.0, sum).into())
    }
}

impl<G: Game> Game for Misere<G> {
    type Position = Sum<G::Position>;

    fn options(&self, sum: &Self::Position, options: &mut Options<Self::Position>) -> Result<()> {
        let (mut moves, mut scratch) = (Options::default(), Vec::new());
        // Equal parts stand together, and have the same moves.
        for index in (0..sum.len()).filter(|&index| index == 0 || sum[index] != sum[index - 1]) {
            self.0.options(&sum[index], &mut moves)?;
            let mut left = moves.parts.drain(..);
            for length in moves.lengths.drain(..) {
                let mut next: Self::Position = sum[..index]
                    .iter()
                    .chain(&sum[index + 1..])
                    .cloned()
                    .collect();
                for position in left.by_ref().take(length) {
                    decompose(&self.0, position, &mut scratch, |part| next.push(part));
                }
                options.push(next);
            }
        }
        if options.is_empty() {
            // The player who cannot move wins, just as one who has a single move, which ends the game.
            options.push_sum([]);
        }
        Ok(())
    }

    fn canonical(&self, mut sum: Self::Position) -> Self::Position {
        sum.sort_unstable_by_key(hash_of);
        sum
    }

    fn difficulty(&self, sum: &Self::Position) -> u64 {
        sum.iter().fold(0, |total, part| {
            total.saturating_add(self.0.difficulty(part))
        })
    }

    fn heap_bytes(&self, sum: &Self::Position) -> usize {
        let spilled = if sum.spilled() {
            sum.capacity() * size_of::<G::Position>() + 16
        } else {
            0
        };
        spilled
            + sum
                .iter()
                .map(|part| self.0.heap_bytes(part))
                .sum::<usize>()
    }

    fn describe(&self, sum: &Self::Position) -> String {
        sum.iter()
            .map(|part| self.0.describe(part))
            .collect::<Vec<_>>()
            .join(" + ")
    }
}
