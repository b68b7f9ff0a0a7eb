//! A finite commutative monoid with its P-portion, in a numbering that depends on the game alone.

use grundy_base::{Budget, Meter, Reservation, Result};

use super::search::Candidate;
use super::unverified;

/// Elements are numbered in the order of their least words, where later generators weigh more. The identity is 0.
pub(crate) struct Monoid {
    /// The heaps that lie outside what the heaps before them generate, each with its element.
    pub generators: Vec<(u64, u32)>,
    /// For each element but the identity, its least word: an earlier element, and the generator that ends it.
    steps: Vec<(u32, usize)>,
    table: Vec<u16>,
    /// The misère value of each element, or the cap if that is less. The P-portion has value 0.
    pub values: Vec<u32>,
    _memory: Reservation,
}

impl Monoid {
    /// The most elements that the table can hold.
    pub const MAX_ORDER: usize = 1 << 16;

    /// The quotient of a game without moves.
    pub fn trivial(budget: &Budget) -> Result<Self> {
        let _memory = budget.reserve(0)?;
        Ok(Self {
            generators: Vec::new(),
            steps: Vec::new(),
            table: vec![0],
            values: vec![1],
            _memory,
        })
    }

    /// The monoid of a candidate, and each heap's element.
    ///
    /// Maps that commute, and that reach every state from one, form a commutative monoid with one element a state.
    /// Both conditions are checked, so the table is associative whatever the search did.
    pub(super) fn new(
        candidate: &Candidate,
        budget: &Budget,
        meter: &Meter,
    ) -> Result<(Self, Vec<u32>)> {
        let order = candidate.values.len();
        let _memory = budget.reserve((2 * order * order) as u64)?;
        let mut numbers = vec![None; order];
        numbers[0] = Some(0);
        let (mut states, mut steps, mut generators) = (vec![0], Vec::new(), Vec::new());
        let (mut actions, mut elements) = (Vec::new(), Vec::new());
        for (heap, index) in (0..).zip(&candidate.action_of) {
            let action = index.map(|index| &candidate.actions[index]);
            if let Some(action) = action.filter(|action| numbers[action[0] as usize].is_none()) {
                generators.push((heap, states.len() as u32));
                let mut next = 0;
                while let Some(image) = states
                    .get(next)
                    .map(|&state: &usize| action[state] as usize)
                {
                    if numbers[image].is_none() {
                        numbers[image] = Some(states.len() as u32);
                        states.push(image);
                        steps.push((next as u32, actions.len()));
                    }
                    next += 1;
                }
                actions.push(action);
            }
            let state = action.map_or(0, |action| action[0] as usize);
            elements.push(numbers[state].ok_or_else(unverified)?);
        }
        let numbers: Vec<u32> = numbers
            .into_iter()
            .collect::<Option<_>>()
            .ok_or_else(unverified)?;
        let renumber = |action: &&Vec<u32>| {
            states
                .iter()
                .map(|&state| numbers[action[state] as usize] as u16)
                .collect()
        };
        let actions: Vec<Vec<u16>> = actions.iter().map(renumber).collect();
        for (index, a) in actions.iter().enumerate() {
            meter.spend((index * order) as u64)?;
            if !actions[..index]
                .iter()
                .all(|b| (0..order).all(|x| a[b[x] as usize] == b[a[x] as usize]))
            {
                return Err(unverified());
            }
        }
        let mut table = Vec::with_capacity(order * order);
        table.extend((0..order).map(|element| element as u16));
        for &(earlier, generator) in &steps {
            meter.spend(order as u64)?;
            let start = table.len();
            table.extend_from_within(earlier as usize * order..(earlier as usize + 1) * order);
            for product in &mut table[start..] {
                *product = actions[generator][*product as usize];
            }
        }
        let values = states
            .iter()
            .map(|&state| candidate.values[state])
            .collect();
        Ok((
            Self {
                generators,
                steps,
                table,
                values,
                _memory,
            },
            elements,
        ))
    }

    pub fn order(&self) -> usize {
        self.values.len()
    }

    /// Whether each element is in the P-portion.
    pub fn losing(&self) -> impl Iterator<Item = bool> {
        self.values.iter().map(|&value| value == 0)
    }

    /// The products of `element` with every element.
    pub fn row(&self, element: u32) -> &[u16] {
        &self.table[element as usize * self.order()..][..self.order()]
    }

    #[inline]
    pub fn times(&self, a: u32, b: u32) -> u32 {
        self.table[a as usize * self.order() + b as usize].into()
    }

    /// Each element's least word, as ascending indices of generators.
    pub fn words(&self) -> Vec<Vec<usize>> {
        let mut words = vec![Vec::new()];
        for &(earlier, generator) in &self.steps {
            words.push([&words[earlier as usize][..], &[generator]].concat());
        }
        words
    }

    /// The shortest words that are not least, each with the element that it equals. They present the monoid, and
    /// applying them from left to right, in any order, turns any word into the least one.
    pub fn relations(&self, words: &[Vec<usize>]) -> Vec<(Vec<usize>, u32)> {
        let value = |word: &[usize]| {
            word.iter().fold(0, |x, &generator| {
                self.times(x, self.generators[generator].1)
            })
        };
        let is_least = |word: &[usize]| words[value(word) as usize] == word;
        let mut relations = Vec::new();
        for generator in 0..self.generators.len() {
            for stem in words
                .iter()
                .take_while(|stem| stem.last().is_none_or(|&last| last <= generator))
            {
                let word = [&stem[..], &[generator]].concat();
                let factor_is_least =
                    |gap: usize| is_least(&[&word[..gap], &word[gap + 1..]].concat());
                let mut gaps = (0..stem.len()).filter(|&gap| word[gap] != word[gap + 1]);
                if !is_least(&word) && gaps.all(factor_is_least) {
                    let element = value(&word);
                    relations.push((word, element));
                }
            }
        }
        relations
    }
}
