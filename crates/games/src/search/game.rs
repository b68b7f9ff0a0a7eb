//! What a game is: its positions and their options. Search, boards and misère theory all work on this one trait.

use std::fmt::Debug;
use std::hash::Hash;

use grundy_base::Result;

/// A finite impartial game. Only [`options`](Self::options) is needed; the other methods make the search faster.
pub trait Game: Sync {
    /// A position. Keep it small: the search stores millions.
    type Position: Clone + Eq + Hash + Debug + Send + Sync;

    /// Lists what one move can leave, in the same order at every call. An error stops the search.
    fn options(
        &self,
        position: &Self::Position,
        options: &mut Options<Self::Position>,
    ) -> Result<()>;

    /// Appends the independent parts of `position` to `parts`. Parts that have no move may be left out.
    fn components(&self, position: Self::Position, parts: &mut Vec<Self::Position>) {
        parts.push(position);
    }

    /// A component with the same game tree, such as the least of its reflections.
    ///
    /// The more components share a form, the less is searched. The answers are right even if some alike do not.
    fn canonical(&self, component: Self::Position) -> Self::Position {
        component
    }

    /// A guess at the work of solving a canonical component, which sets the move order.
    ///
    /// Options are tried by the total over their unsolved components, least first, and ties as they were listed.
    fn difficulty(&self, _component: &Self::Position) -> u64 {
        0
    }

    /// The normal-play value of a canonical component, where a theorem gives it without search.
    fn known_value(&self, _component: &Self::Position) -> Option<u32> {
        None
    }

    /// The bytes that a position owns beyond its `size_of`. They count against the memory limit.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// The position as an error message shows it.
    fn describe(&self, position: &Self::Position) -> String {
        format!("{position:?}")
    }
}

/// The options of one position. Each is a sum of positions, most often of just one.
#[derive(Clone, Debug)]
pub struct Options<P> {
    pub(crate) parts: Vec<P>,
    /// How many of `parts` each option has.
    pub(crate) lengths: Vec<usize>,
}

impl<P> Default for Options<P> {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            lengths: Vec::new(),
        }
    }
}

impl<P> Options<P> {
    /// Adds a move to one position.
    #[inline]
    pub fn push(&mut self, position: P) {
        self.parts.push(position);
        self.lengths.push(1);
    }

    /// Adds a move that leaves independent positions, or none at all.
    pub fn push_sum(&mut self, parts: impl IntoIterator<Item = P>) {
        let before = self.parts.len();
        self.parts.extend(parts);
        self.lengths.push(self.parts.len() - before);
    }

    /// Whether there is no move.
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// The options, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &[P]> {
        let mut rest = self.parts.as_slice();
        self.lengths
            .iter()
            .map_while(move |&length| rest.split_off(..length))
    }
}

/// Calls `each` with the canonical components of `position`, by way of the empty `scratch`.
#[inline]
pub(crate) fn decompose<G: Game>(
    game: &G,
    position: G::Position,
    scratch: &mut Vec<G::Position>,
    mut each: impl FnMut(G::Position),
) {
    game.components(position, scratch);
    for component in scratch.drain(..) {
        each(game.canonical(component));
    }
}

/// The canonical components of a sum.
pub(crate) fn components_of<G: Game>(game: &G, sum: &[G::Position]) -> Vec<G::Position> {
    let (mut parts, mut scratch) = (Vec::new(), Vec::new());
    for position in sum {
        decompose(game, position.clone(), &mut scratch, |part| {
            parts.push(part)
        });
    }
    parts
}

impl<G: Game> Game for &G {
    type Position = G::Position;

    fn options(
        &self,
        position: &Self::Position,
        options: &mut Options<Self::Position>,
    ) -> Result<()> {
        G::options(self, position, options)
    }

    fn components(&self, position: Self::Position, parts: &mut Vec<Self::Position>) {
        G::components(self, position, parts);
    }

    fn canonical(&self, component: Self::Position) -> Self::Position {
        G::canonical(self, component)
    }

    fn difficulty(&self, component: &Self::Position) -> u64 {
        G::difficulty(self, component)
    }

    fn known_value(&self, component: &Self::Position) -> Option<u32> {
        G::known_value(self, component)
    }

    fn heap_bytes(&self, position: &Self::Position) -> usize {
        G::heap_bytes(self, position)
    }

    fn describe(&self, position: &Self::Position) -> String {
        G::describe(self, position)
    }
}
