//! A commutative monoid given by how its generators act on it, and its minimisation.

use grundy_base::{Meter, Result};
use rustc_hash::FxHashMap;

/// Sends each element to its product with one fixed element. The identity is element 0.
pub(super) type Action = Vec<u32>;

/// A partition of `0..n`, with the classes numbered in the order of their first members.
pub(super) struct Partition {
    pub class_of: Vec<u32>,
    pub first_members: Vec<u32>,
}

impl Partition {
    /// The coarsest partition that keeps different labels apart and that every action respects.
    ///
    /// The actions commute, so splitting by one never spoils an earlier one, and one pass over them is enough.
    pub fn coarsest(labels: &[u32], actions: &[Action], meter: &Meter) -> Result<Self> {
        let mut partition = Self {
            class_of: vec![0; labels.len()],
            first_members: vec![0],
        };
        partition.split(labels);
        for action in actions {
            loop {
                meter.spend((4 * labels.len()) as u64)?;
                let images: Vec<u32> = action
                    .iter()
                    .map(|&image| partition.class_of[image as usize])
                    .collect();
                if !partition.split(&images) {
                    break;
                }
            }
        }
        partition.renumber();
        Ok(partition)
    }

    /// Separates members with different keys, and tells whether there were any.
    fn split(&mut self, keys: &[u32]) -> bool {
        let mut offshoots = FxHashMap::default();
        for ((class, &key), member) in self.class_of.iter_mut().zip(keys).zip(0..) {
            if key != keys[self.first_members[*class as usize] as usize] {
                *class = *offshoots.entry((*class, key)).or_insert_with(|| {
                    self.first_members.push(member);
                    self.first_members.len() as u32 - 1
                });
            }
        }
        !offshoots.is_empty()
    }

    fn renumber(&mut self) {
        self.first_members.sort_unstable();
        let mut numbers = vec![0; self.first_members.len()];
        for (&member, number) in self.first_members.iter().zip(0..) {
            numbers[self.class_of[member as usize] as usize] = number;
        }
        for class in &mut self.class_of {
            *class = numbers[*class as usize];
        }
    }

    /// The distinct actions on the classes, and which of them each of the given actions has become.
    pub fn induce(&self, actions: &[Action]) -> (Vec<Action>, Vec<u32>) {
        let mut induced: Vec<Action> = Vec::new();
        let mut by_element = FxHashMap::default();
        let mut index_of = |action: &Action| {
            let image = |&member: &u32| self.class_of[action[member as usize] as usize];
            *by_element.entry(image(&0)).or_insert_with(|| {
                induced.push(self.first_members.iter().map(image).collect());
                induced.len() as u32 - 1
            })
        };
        let indices = actions.iter().map(&mut index_of).collect();
        (induced, indices)
    }
}

/// The distinct powers of an element from the 0th, and the exponent to which the next one returns.
pub(super) fn powers(size: usize, times: impl Fn(u32) -> u32) -> (Vec<u32>, usize) {
    let mut exponents = vec![usize::MAX; size];
    let (mut powers, mut power) = (Vec::new(), 0);
    while exponents[power as usize] == usize::MAX {
        exponents[power as usize] = powers.len();
        powers.push(power);
        power = times(power);
    }
    (powers, exponents[power as usize])
}
