//! One level of the search: what is known about the sums of one heap and the heaps below it.

use grundy_base::{Budget, Meter, Reservation, Result};
use rustc_hash::FxHashSet;

use super::automaton::{Action, Partition};
use crate::misere::bits::Bits;
use crate::misere::numbered::Numbered;

/// In place of the action of a heap that has no move.
pub(super) const DEAD: u32 = u32::MAX;

/// The losing sums of a level, in some company of higher heaps.
pub(super) struct Slice {
    pub losing: Bits,
    /// Includes every winning sum that has no winning move of its own, and so needs one in the company.
    pub needy: Bits,
    /// The sums that are lost once some option of the next level's heap is added.
    pub answered: Option<Bits>,
}

/// Sets of sums are stored as subsets of a monoid, which is refined whenever a new set does not fit it.
/// Its element 0 stands for the empty sum alone.
pub(super) struct Level {
    pub heap: u64,
    pub size: usize,
    pub actions: Vec<Action>,
    /// For each heap up to this one, an index into `actions`, or [`DEAD`].
    pub action_of: Vec<u32>,
    /// Sends the monoid of the level below into this one.
    pub embedding: Vec<u32>,
    pub slices: Vec<Slice>,
    /// How the distinct options of the next level's heap act here.
    next_options: Option<Vec<Action>>,
    memory: Reservation,
}

impl Level {
    /// The level of no heaps. Its one sum is won if the company has a winning move, and else lost.
    pub fn ground(budget: &Budget) -> Result<Self> {
        let slice = |lost: bool| Slice {
            losing: Bits::select(&[lost], |lost| lost),
            needy: Bits::select(&[lost], |lost| !lost),
            answered: None,
        };
        Ok(Self {
            heap: 0,
            size: 1,
            actions: Vec::new(),
            action_of: Vec::new(),
            embedding: Vec::new(),
            slices: vec![slice(true), slice(false)],
            next_options: None,
            memory: budget.reserve(0)?,
        })
    }

    /// The level above this one, which so far tells only the empty sum from the others.
    pub fn above(&self, heap: u64, budget: &Budget) -> Result<Self> {
        let memory = budget.reserve(4 * heap)?;
        let mut action_of: Vec<u32> = self
            .action_of
            .iter()
            .map(|&old| if old == DEAD { DEAD } else { 0 })
            .collect();
        action_of.resize(heap as usize, DEAD);
        action_of.push(0);
        Ok(Self {
            heap,
            size: 2,
            actions: vec![vec![1, 1]],
            action_of,
            embedding: (0..self.size)
                .map(|element| u32::from(element != 0))
                .collect(),
            slices: Vec::new(),
            next_options: None,
            memory,
        })
    }

    /// Multiplication by this level's own heap.
    pub fn step(&self) -> &Action {
        &self.actions[self.action_of[self.heap as usize] as usize]
    }

    /// The known slice that is right where the company has a winning move in exactly the `blocked` sums.
    ///
    /// This is the mex rule: none of its losing sums may be blocked, and all of its needy ones must be.
    pub fn find(&self, blocked: &Bits) -> Option<usize> {
        self.slices
            .iter()
            .position(|slice| slice.losing.is_disjoint(blocked) && slice.needy.is_subset(blocked))
    }

    /// Records a slice, or narrows the needy sums of the equal one, and returns its index.
    pub fn record(&mut self, losing: Bits, needy: Bits) -> Result<usize> {
        if let Some(index) = self.slices.iter().position(|slice| slice.losing == losing) {
            self.slices[index].needy.intersect(&needy);
            return Ok(index);
        }
        self.claim(self.size)?;
        self.slices.push(Slice {
            losing,
            needy,
            answered: None,
        });
        Ok(self.slices.len() - 1)
    }

    fn claim(&mut self, size: usize) -> Result<()> {
        let maps = self.actions.len() + self.next_options.as_ref().map_or(0, Vec::len) + 2;
        let bytes = (self.slices.len() + 1) * (3 * size / 8 + 128)
            + 4 * (maps * size + self.action_of.len());
        self.memory.resize(bytes as u64)
    }

    /// Works out [`Slice::answered`], where `heap` is that of the next level.
    pub fn answer(
        &mut self,
        index: usize,
        game: &Numbered,
        heap: u64,
        meter: &Meter,
    ) -> Result<&Bits> {
        let answered = match self.slices[index].answered.take() {
            Some(answered) => answered,
            None => {
                let options = match self.next_options.take() {
                    Some(options) => options,
                    None => self.option_actions(game, heap, meter)?,
                };
                let options = self.next_options.insert(options);
                meter.spend((options.len() * self.size) as u64)?;
                let mut answered = Bits::empty(self.size);
                for option in options {
                    answered.unite(&self.slices[index].losing.preimage(option));
                }
                answered
            }
        };
        Ok(self.slices[index].answered.insert(answered))
    }

    fn option_actions(&self, game: &Numbered, heap: u64, meter: &Meter) -> Result<Vec<Action>> {
        let times = |element: u32, option: &[u64]| {
            option.iter().fold(element, |element, &part| {
                match self.action_of.get(part as usize) {
                    None | Some(&DEAD) => element,
                    Some(&action) => self.actions[action as usize][element as usize],
                }
            })
        };
        let (mut seen, mut options) = (FxHashSet::default(), Vec::new());
        for option in game.options(heap, meter)?.iter() {
            if seen.insert(times(0, option)) {
                options.push(
                    (0..self.size as u32)
                        .map(|element| times(element, option))
                        .collect(),
                );
            }
        }
        meter.spend((3 * options.len() * self.size) as u64)?;
        Ok(options)
    }

    /// Replaces the monoid by a finer one: the classes of pairs (copies of this heap, element of the level `below`).
    ///
    /// `actions` act on the pairs, first those of `below` and last this heap's. `projection` gives each new element's
    /// old one. Nothing changes on failure.
    pub fn refine(
        &mut self,
        below: &Self,
        pairs: &Partition,
        actions: &[Action],
        projection: &[u32],
    ) -> Result<()> {
        self.claim(projection.len())?;
        let (induced, indices) = pairs.induce(actions);
        for (new, &old) in self
            .action_of
            .iter_mut()
            .zip(&below.action_of)
            .filter(|(_, old)| **old != DEAD)
        {
            *new = indices[old as usize];
        }
        self.action_of[self.heap as usize] = indices[below.actions.len()];
        self.actions = induced;
        self.embedding = pairs.class_of[..below.size].to_vec();
        self.size = projection.len();
        self.next_options = None;
        for slice in &mut self.slices {
            for set in [&mut slice.losing, &mut slice.needy]
                .into_iter()
                .chain(&mut slice.answered)
            {
                *set = set.preimage(projection);
            }
        }
        Ok(())
    }
}
