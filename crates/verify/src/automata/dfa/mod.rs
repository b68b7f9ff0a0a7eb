//! Minimal deterministic automata that read several numbers at once, one on each track.

mod combine;
mod diagram;
mod minimise;
mod primitives;
mod project;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

use grundy_base::{Budget, Error, Meter, Reservation, Result, msg};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::automata::Numeration;
use diagram::{Builder, Children, Diagram, LEAF, Link, leaf};

pub type Track = u32;

/// The work of building a node, and for each of its digits, in about nanoseconds of an optimised build.
const WORK_PER_NODE: u64 = 70;
const WORK_PER_DIGIT: u64 = 15;
/// Tables of more entries than this leave the processor's caches, and each step then takes so much longer.
const CACHED_ENTRIES: usize = 1 << 16;
const WORK_PER_MISS: u64 = 150;

/// Builds automata in one numeration, within limits on states, work and memory.
pub struct DfaFactory {
    pub numeration: Numeration,
    pub budget: Budget,
    pub meter: Meter,
    pub max_states: usize,
    /// The highest limit on states that an operation has run into; 0 if none has.
    pub outgrown: Cell<usize>,
    steps: Cell<u32>,
    memory: RefCell<Option<Reservation>>,
}

impl DfaFactory {
    pub fn new(numeration: Numeration, budget: &Budget, max_states: usize) -> Self {
        Self {
            numeration,
            budget: budget.clone(),
            meter: Meter::new(budget),
            max_states,
            outgrown: Cell::new(0),
            steps: Cell::new(0),
            memory: RefCell::new(None),
        }
    }

    /// Called once a step, with the number of states and of table entries that the operation holds.
    fn step(&self, states: usize, entries: usize) -> Result<()> {
        let limit = self.max_states;
        if states > limit || entries > limit.saturating_mul(64).min(LEAF as usize / 2) {
            self.outgrown.set(self.outgrown.get().max(limit));
            return Err(Error::unreached(msg!(
                "an automaton grew past the limit of {limit} states",
                limit
            )));
        }
        let radix = self.numeration.radix();
        self.steps.set(self.steps.get().wrapping_add(1));
        if self.steps.get().is_multiple_of(4096) {
            self.memory.take();
            let bytes = (states + entries) * (48 + 8 * radix);
            self.memory
                .replace(Some(self.budget.reserve(bytes as u64)?));
        }
        let mut work = WORK_PER_NODE + WORK_PER_DIGIT * radix as u64;
        if entries > CACHED_ENTRIES {
            work += WORK_PER_MISS;
        }
        self.meter.spend(work)
    }
}

/// A set of tuples of naturals. It starts in state 0, ignores leading zeros and rejects ill-formed numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dfa {
    pub tracks: Vec<Track>,
    accepting: Vec<bool>,
    roots: Vec<Link>,
    diagram: Diagram,
}

/// Numbers things in the order in which they are first met.
struct Numbering<T> {
    items: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn new(first: T) -> Self {
        Self {
            items: vec![first.clone()],
            numbers: [(first, 0)].into_iter().collect(),
        }
    }

    fn leaf(&mut self, item: T) -> Link {
        let next = self.items.len() as u32;
        LEAF | *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            next
        })
    }
}

impl Dfa {
    pub fn states(&self) -> usize {
        self.roots.len()
    }

    pub fn bytes(&self) -> usize {
        5 * self.states() + 4 * self.diagram.len() * (self.diagram.radix + 1)
    }

    pub fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    /// The verdict of a state that no letter leaves.
    fn sink(&self, link: Link) -> Option<bool> {
        leaf(link)
            .filter(|&state| self.roots[state] == link)
            .map(|state| self.accepting[state])
    }

    pub fn accepts(&self, numeration: Numeration, value: impl Fn(Track) -> BigInt) -> bool {
        let words: FxHashMap<_, _> = self
            .tracks
            .iter()
            .map(|&t| (t, numeration.digits(&value(t))))
            .collect();
        let length = words.values().map(Vec::len).max().unwrap_or(0);
        let end = (1..=length).rev().fold(0, |state, left| {
            let digit = |track| {
                words[&track]
                    .len()
                    .checked_sub(left)
                    .map_or(0, |at| words[&track][at])
            };
            self.diagram.follow(self.roots[state], digit)
        });
        self.accepting[end]
    }

    pub fn step(&self, state: usize, digit: impl Fn(Track) -> usize) -> usize {
        self.diagram.follow(self.roots[state], digit)
    }

    pub fn is_accepting(&self, state: usize) -> bool {
        self.accepting[state]
    }

    /// How many words of this length are accepted.
    pub fn count(&self, length: usize) -> BigInt {
        let mut counts: Vec<BigInt> = self
            .accepting
            .iter()
            .map(|&accepts| u8::from(accepts).into())
            .collect();
        for _ in 0..length {
            // Each node holds the mean over its digits, scaled by the number of letters so that it is whole.
            let letters = BigInt::from(self.diagram.radix).pow(self.tracks.len() as u32);
            let mut means: Vec<BigInt> = Vec::with_capacity(self.diagram.len());
            let mean = |means: &[BigInt], link: Link| {
                leaf(link).map_or_else(|| means[link as usize].clone(), |to| &counts[to] * &letters)
            };
            for node in 0..self.diagram.len() as Link {
                means.push(
                    self.diagram
                        .children(node)
                        .iter()
                        .map(|&child| mean(&means, child))
                        .sum::<BigInt>()
                        / self.diagram.radix,
                );
            }
            counts = self.roots.iter().map(|&root| mean(&means, root)).collect();
        }
        counts.swap_remove(0)
    }

    /// An accepted tuple with the fewest digits, and the first such in the order of the letters.
    pub fn example(&self, numeration: Numeration) -> Option<BTreeMap<Track, BigInt>> {
        type Letter = Vec<(Track, usize)>;
        let mut came_from: Vec<Option<(usize, Letter)>> = vec![None; self.states()];
        let mut seen = vec![false; self.diagram.len()];
        let mut queue = VecDeque::from([0]);
        let mut end = loop {
            let state = queue.pop_front()?;
            if self.accepting[state] {
                break state;
            }
            let mut stack = vec![(self.roots[state], Letter::new())];
            while let Some((link, letter)) = stack.pop() {
                if let Some(next) = leaf(link) {
                    if next != 0 && came_from[next].is_none() {
                        came_from[next] = Some((state, letter));
                        queue.push_back(next);
                    }
                } else if !std::mem::replace(&mut seen[link as usize], true) {
                    for (digit, &child) in self.diagram.children(link).iter().enumerate().rev() {
                        stack.push((
                            child,
                            [&letter[..], &[(self.diagram.track(link), digit)]].concat(),
                        ));
                    }
                }
            }
        };
        let mut word = Vec::new();
        while let Some((before, letter)) = &came_from[end] {
            word.push(letter);
            end = *before;
        }
        let digit = |letter: &Letter, track| {
            letter
                .iter()
                .find(|pair| pair.0 == track)
                .map_or(0, |pair| pair.1)
        };
        let digits = |track| {
            word.iter()
                .rev()
                .map(|letter| digit(letter, track))
                .collect::<Vec<_>>()
        };
        Some(
            self.tracks
                .iter()
                .map(|&track| (track, numeration.value(&digits(track))))
                .collect(),
        )
    }
}

impl DfaFactory {
    /// The automaton whose states are reached from `start`. A letter is seen as the weighted sum of its digits.
    pub fn explore<S: Clone + Eq + Hash>(
        &self,
        weights: &[(Track, i64)],
        start: S,
        next: impl Fn(&S, i64) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Dfa> {
        let raw = self.explore_words(weights, start, next, accepts)?;
        let tracks = raw.tracks.clone();
        self.well_formed(raw, &tracks)
    }

    fn explore_words<S: Clone + Eq + Hash>(
        &self,
        weights: &[(Track, i64)],
        start: S,
        next: impl Fn(&S, i64) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Dfa> {
        let radix = self.numeration.radix();
        let mut weights = weights.to_vec();
        weights.sort_unstable();
        // Each layer lists the sums of the earlier tracks, and for each digit where it leads in the next layer.
        let (mut sums, mut layers) = (vec![0], Vec::new());
        for &(_, weight) in &weights {
            self.step(0, sums.len() * radix)?;
            let mut longer = Numbering::new(0);
            let extended = sums
                .iter()
                .flat_map(|sum| (0..radix as i64).map(move |digit| sum + weight * digit));
            layers.push(
                extended
                    .map(|sum| (longer.leaf(sum) & !LEAF) as usize)
                    .collect::<Vec<_>>(),
            );
            sums = longer.items;
        }
        let mut states = Numbering::new(start);
        let mut builder = Builder::new(radix);
        let mut roots = Vec::new();
        while let Some(state) = states.items.get(roots.len()).cloned() {
            let mut links: Vec<Link> = sums
                .iter()
                .map(|&sum| states.leaf(next(&state, sum)))
                .collect();
            for (layer, &(track, _)) in layers.iter().zip(&weights).rev() {
                let node = |row: &[usize]| {
                    self.step(states.items.len(), builder.diagram.len())?;
                    Ok(builder.node(
                        track,
                        &row.iter().map(|&at| links[at]).collect::<Children>(),
                    ))
                };
                links = layer.chunks(radix).map(node).collect::<Result<_>>()?;
            }
            self.step(states.items.len(), 0)?;
            roots.push(links[0]);
        }
        let tracks = weights.iter().map(|&(track, _)| track).collect();
        let accepting = states.items.iter().map(accepts).collect();
        self.minimise(Dfa {
            tracks,
            accepting,
            roots,
            diagram: builder.diagram,
        })
    }

    /// Rejects the words that are not numbers on one of `tracks`.
    fn well_formed(&self, mut dfa: Dfa, tracks: &[Track]) -> Result<Dfa> {
        let Numeration::Ostrowski(a) = self.numeration else {
            return Ok(dfa);
        };
        // The largest digit must be followed by a 0. The state says whether one is owed, and is `None` after a breach.
        let next = |owes_zero: &Option<bool>, digit| match *owes_zero {
            Some(owes) if !owes || digit == 0 => Some(digit == i64::from(a)),
            _ => None,
        };
        for &track in tracks {
            let numbers = self.explore_words(&[(track, 1)], Some(false), next, |owes| {
                *owes == Some(false)
            })?;
            dfa = self.and(&dfa, &numbers)?;
        }
        Ok(dfa)
    }
}
