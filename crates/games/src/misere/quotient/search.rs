//! Finds the losing sums of the first heaps exactly, as a subset of a finite monoid.
//!
//! Fix a company of higher heaps. All that the lower heaps see of it is the set of their sums that are *blocked*,
//! because the company has a winning move there. The losing sums follow from that set, one level at a time: those with
//! n copies of the top heap are the losing sums of the level below, where a sum is blocked if it was already, or if a
//! move in one copy reaches a losing sum with n - 1 copies. When that recurrence repeats a state, it has given the
//! answer for every n. Each answer is a translate of the P-portion, so a level has no more of them than the quotient
//! has elements, and the search ends whenever the quotient is finite.

use grundy_base::{Budget, Error, Meter, Result, msg};

use super::automaton::{Action, Partition, powers};
use super::level::{DEAD, Level};
use crate::misere::bits::Bits;
use crate::misere::numbered::Numbered;

/// What the search proposes. Nothing in it is trusted.
pub(super) struct Candidate {
    pub actions: Vec<Action>,
    /// For each heap an index into `actions`, or `None` for the identity.
    pub action_of: Vec<Option<usize>>,
    /// The misère value of each element, or the cap if that is less.
    pub values: Vec<u32>,
}

pub(super) struct Search {
    levels: Vec<Level>,
    /// The first heap that has not been given a level, or found dead.
    next_heap: u64,
    max_order: usize,
    budget: Budget,
}

/// The recurrence of one level, under way.
struct Frame {
    /// Item n is the blocked set, seen from n copies of the level's heap.
    views: Vec<Bits>,
    /// Item n is the slice of the level below that goes with n copies.
    slices: Vec<usize>,
}

impl Frame {
    /// The earlier number of copies at which the recurrence stood as it does now.
    fn repeats(&self) -> Option<usize> {
        let now = self.slices.len();
        (1..now).find(|&then| {
            self.slices[then - 1] == self.slices[now - 1] && self.views[then] == self.views[now]
        })
    }
}

/// Numbers of copies of a heap, counted up to `len - 1` and then again from `start`.
struct Lasso {
    start: usize,
    len: usize,
}

impl Lasso {
    fn fold(&self, copies: usize) -> usize {
        if copies < self.len {
            copies
        } else {
            self.start + (copies - self.start) % (self.len - self.start)
        }
    }

    /// The shortest lasso that folds onto both.
    fn join(&self, other: &Self) -> Self {
        let (start, step) = (self.start.max(other.start), self.len - self.start);
        let mut len = start + step;
        while other.fold(len) != other.fold(start) {
            len += step;
        }
        Self { start, len }
    }
}

impl Search {
    pub fn new(max_order: usize, budget: &Budget) -> Result<Self> {
        Ok(Self {
            levels: vec![Level::ground(budget)?],
            next_heap: 0,
            max_order,
            budget: budget.clone(),
        })
    }

    /// The quotient of the heaps up to `heap`, which has a move and is no lower than in any earlier call.
    pub fn run(
        &mut self,
        game: &Numbered,
        heap: u64,
        cap: u32,
        meter: &Meter,
    ) -> Result<Candidate> {
        while self.next_heap <= heap {
            if !game.options(self.next_heap, meter)?.is_empty() {
                meter.spend(self.next_heap)?;
                self.levels
                    .push(self.levels[self.levels.len() - 1].above(self.next_heap, &self.budget)?);
            }
            self.next_heap += 1;
        }
        // Misère play is normal play in which the empty sum is blocked. The sums of value v are the losing ones
        // beside a nim heap of v, which blocks the sums of lower values.
        let mut by_value: Vec<usize> = Vec::new();
        for value in 0..cap {
            let top = &self.levels[self.levels.len() - 1];
            let mut blocked = Bits::empty(top.size);
            for &slice in &by_value {
                blocked.unite(&top.slices[slice].losing);
            }
            if value == 0 {
                blocked.insert(0);
            }
            by_value.push(self.solve(game, blocked, meter)?);
        }

        let top = &self.levels[self.levels.len() - 1];
        let value = |element| {
            by_value
                .iter()
                .take_while(|&&slice| !top.slices[slice].losing.contains(element))
                .count()
        };
        let labels: Vec<u32> = (0..top.size as u32)
            .map(|element| value(element) as u32)
            .collect();
        let classes = Partition::coarsest(&labels, &top.actions, meter)?;
        if classes.first_members.len() > self.max_order {
            return Err(self.too_large(game));
        }
        let (actions, indices) = classes.induce(&top.actions);
        let action_of = top.action_of.iter().map(|&old| match old {
            DEAD => None,
            _ => Some(indices[old as usize] as usize),
        });
        let values = classes
            .first_members
            .iter()
            .map(|&member| labels[member as usize])
            .collect();
        Ok(Candidate {
            actions,
            action_of: action_of.collect(),
            values,
        })
    }

    /// The slice of the top level for a blocked set. The stack holds one frame a level, from the top down.
    fn solve(&mut self, game: &Numbered, blocked: Bits, meter: &Meter) -> Result<usize> {
        let mut stack = vec![Frame {
            views: vec![blocked],
            slices: Vec::new(),
        }];
        loop {
            let (depth, frame) = (self.levels.len() - stack.len(), &stack[stack.len() - 1]);
            let slice = if let Some(start) = frame.repeats() {
                let slice = self.conclude(game, depth, &frame.slices, start, meter)?;
                stack.pop();
                slice
            } else {
                let level = &self.levels[depth];
                let heap = level.heap;
                let mut blocked = frame.views[frame.slices.len()].preimage(&level.embedding);
                let below = &mut self.levels[depth - 1];
                if let Some(&fewer) = frame.slices.last() {
                    blocked.unite(below.answer(fewer, game, heap, meter)?);
                }
                meter.spend(
                    (200 + 2 * below.size + 4 * below.slices.len() + frame.slices.len()) as u64,
                )?;
                let Some(slice) = below.find(&blocked) else {
                    stack.push(Frame {
                        views: vec![blocked],
                        slices: Vec::new(),
                    });
                    continue;
                };
                slice
            };
            let depth = self.levels.len() - stack.len();
            let Some(frame) = stack.last_mut() else {
                return Ok(slice);
            };
            frame
                .views
                .push(frame.views[frame.slices.len()].preimage(self.levels[depth].step()));
            frame.slices.push(slice);
        }
    }

    /// Joins the slices of the level below, which repeat from `start`, into one of this level.
    fn conclude(
        &mut self,
        game: &Numbered,
        depth: usize,
        slices: &[usize],
        start: usize,
        meter: &Meter,
    ) -> Result<usize> {
        let heap = self.levels[depth].heap;
        let own = Lasso {
            start,
            len: slices.len(),
        };
        let step = self.levels[depth].step();
        let (powers, start) = powers(step.len(), |element| step[element as usize]);
        let lasso = own.join(&Lasso {
            start,
            len: powers.len(),
        });
        let slice_at = |copies: usize| slices[own.fold(copies)];

        // A pair is a number of copies and an element of the level below.
        let width = self.levels[depth - 1].size;
        let _pairs_memory = self.budget.reserve((lasso.len * width * 8) as u64)?;
        meter.spend((3 * lasso.len * width) as u64)?;
        let mut elements = self.levels[depth].embedding.clone();
        for pair in width..lasso.len * width {
            elements.push(step[elements[pair - width] as usize]);
        }
        let lower_losing = |copies: usize| &self.levels[depth - 1].slices[slice_at(copies)].losing;
        let mut lost = Vec::with_capacity(elements.len());
        for losing in (0..lasso.len).map(lower_losing) {
            lost.extend((0..width as u32).map(|element| losing.contains(element)));
        }
        let losing = loop {
            match project(&elements, &lost, self.levels[depth].size) {
                Some(losing) => break losing,
                None => elements = self.refine(game, depth, &lasso, &elements, &lost, meter)?,
            }
        };

        let (mut needy, nothing) = (Bits::empty(self.levels[depth].size), Bits::empty(width));
        for (copies, row) in elements.chunks(width).enumerate() {
            let below = &mut self.levels[depth - 1];
            let answered = match copies {
                0 => nothing.clone(),
                _ => below
                    .answer(slice_at(copies - 1), game, heap, meter)?
                    .clone(),
            };
            for lower in below.slices[slice_at(copies)].needy.without(&answered) {
                needy.insert(row[lower as usize]);
            }
        }
        self.levels[depth].record(losing, needy)
    }

    /// Refines a level until it tells the lost pairs from the others, and returns each pair's new element.
    fn refine(
        &mut self,
        game: &Numbered,
        depth: usize,
        lasso: &Lasso,
        elements: &[u32],
        lost: &[bool],
        meter: &Meter,
    ) -> Result<Vec<u32>> {
        let below = &self.levels[depth - 1];
        let _actions_memory = self
            .budget
            .reserve((4 * elements.len() * (below.actions.len() + 8)) as u64)?;
        let row = |copies: usize| (lasso.fold(copies) * below.size) as u32;
        let on_pairs = |action: &[u32], added: usize| {
            let mut lifted = Vec::with_capacity(elements.len());
            for row in (0..lasso.len).map(|n| row(n + added)) {
                lifted.extend(action.iter().map(|to| row + to));
            }
            lifted
        };
        let mut actions: Vec<Action> = below
            .actions
            .iter()
            .map(|action| on_pairs(action, 0))
            .collect();
        actions.push(on_pairs(&(0..below.size as u32).collect::<Action>(), 1));
        let labels: Vec<u32> = elements
            .iter()
            .zip(lost)
            .map(|(old, &lost)| 2 * old + u32::from(lost))
            .collect();
        let pairs = Partition::coarsest(&labels, &actions, meter)?;
        // Apart from the empty sum, a level tells apart only what the quotient does.
        if pairs.first_members.len() > self.max_order + 1 {
            return Err(self.too_large(game));
        }
        let projection: Vec<u32> = pairs
            .first_members
            .iter()
            .map(|&pair| elements[pair as usize])
            .collect();
        meter.spend((3 * self.levels[depth].slices.len() * projection.len()) as u64)?;
        let (lower, upper) = self.levels.split_at_mut(depth);
        upper[0].refine(&lower[depth - 1], &pairs, &actions, &projection)?;
        if let Some(above) = upper.get_mut(1) {
            above.embedding = projection
                .iter()
                .map(|&old| above.embedding[old as usize])
                .collect();
        }
        Ok(pairs.class_of)
    }

    fn too_large(&self, game: &Numbered) -> Error {
        let (heap, order) = (game.name(self.next_heap - 1), self.max_order);
        Error::unreached(msg!(
            "the quotient up to {heap} has more than {order} elements, and may be infinite",
            heap,
            order
        ))
    }
}

/// The elements whose pairs are lost, unless some element has pairs of both kinds.
fn project(elements: &[u32], lost: &[bool], size: usize) -> Option<Bits> {
    const WON: u8 = 1;
    const LOST: u8 = 2;
    let mut kinds = vec![0; size];
    for (&element, &lost) in elements.iter().zip(lost) {
        kinds[element as usize] |= if lost { LOST } else { WON };
    }
    if kinds.contains(&(WON | LOST)) {
        return None;
    }
    Some(Bits::select(&kinds, |kind| kind == LOST))
}
