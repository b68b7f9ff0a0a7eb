//! The options of one position, packed.

use grundy_base::Outcome;
use grundy_lang::Rules;

/// Options, each a sum of packed parts, in three flat arrays that are reused from one position to the next.
#[derive(Clone, Default)]
pub(crate) struct OptionList {
    /// What a `win if` or a `lose if` says. There are then no options.
    pub verdict: Option<Outcome>,
    /// The keys of all parts. Append a key, then call [`end_part`](Self::end_part).
    pub bytes: Vec<u8>,
    part_ends: Vec<usize>,
    option_ends: Vec<usize>,
}

impl OptionList {
    pub fn clear(&mut self) {
        self.verdict = None;
        self.option_ends.clear();
        self.drop_unfinished();
    }

    #[inline]
    pub fn end_part(&mut self) {
        self.part_ends.push(self.bytes.len());
    }

    #[inline]
    pub fn end_option(&mut self) {
        self.option_ends.push(self.part_ends.len());
    }

    /// Forgets the parts of an option that turned out to be illegal.
    #[inline]
    pub fn drop_unfinished(&mut self) {
        self.part_ends
            .truncate(self.option_ends.last().copied().unwrap_or(0));
        self.bytes
            .truncate(self.part_ends.last().copied().unwrap_or(0));
    }

    pub fn is_empty(&self) -> bool {
        self.option_ends.is_empty()
    }

    /// Whether the verdict is that of a position whose only move ends the game, rather than of one without moves.
    pub fn ends_by_a_move(&self, rules: &Rules) -> bool {
        self.verdict == Some(Outcome::losing_if(rules.is_misere()))
    }

    /// The bytes in use.
    pub fn size(&self) -> u64 {
        (self.bytes.len() + 8 * (self.part_ends.len() + self.option_ends.len())) as u64
    }

    pub fn part_count(&self) -> usize {
        self.part_ends.len()
    }

    /// The keys of all parts of all options.
    pub fn parts(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        self.part_ends
            .iter()
            .map(move |&end| &self.bytes[std::mem::replace(&mut start, end)..end])
    }

    /// Each option, as the keys of its parts.
    pub fn iter(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = &[u8]>> {
        let span = |ends: &[usize], at: usize| {
            at.checked_sub(1).map_or(0, |before| ends[before])..ends[at]
        };
        let part = move |at: usize| &self.bytes[span(&self.part_ends, at)];
        (0..self.option_ends.len()).map(move |at| span(&self.option_ends, at).map(part))
    }
}
