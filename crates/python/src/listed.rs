//! A game whose positions and moves Python has listed.

use grundy::search::{Options, Solver};
use grundy::{Budget, Game, Result, Setup};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// Vertices are numbered from 0. One that stands for a sum has parts in place of moves.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Listing {
    names: Vec<String>,
    /// Four-byte numbers: the moves of each vertex, or its parts, lie in `targets` up to its item of `ends`.
    ends: PyBackedBytes,
    targets: PyBackedBytes,
    sums: Vec<u32>,
}

/// The four-byte numbers of an `array("I")`.
pub fn numbers(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_ne_bytes(word))
}

struct Listed<'a> {
    names: &'a [String],
    starts: Vec<u32>,
    targets: Vec<u32>,
    is_sum: Vec<bool>,
}

impl Listed<'_> {
    fn targets(&self, vertex: u32) -> &[u32] {
        &self.targets
            [self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The value of each vertex. Parts add by xor only where play ends, so a cycle is an error.
    fn values(&self, budget: &Budget) -> Result<Vec<u32>> {
        let solver = Solver::new(self, &budget.clone().with_threads(1)).exhaustive();
        let mut values = vec![0; self.is_sum.len()];
        let (sums, states): (Vec<u32>, Vec<u32>) =
            (0..values.len() as u32).partition(|&vertex| self.is_sum[vertex as usize]);
        for state in states {
            values[state as usize] = solver.value(&[state])?;
        }
        // No part of a sum is a sum.
        for sum in sums {
            let parts = self.targets(sum).iter();
            values[sum as usize] = parts.fold(0, |total, &part| total ^ values[part as usize]);
        }
        Ok(values)
    }
}

impl grundy::search::Game for Listed<'_> {
    type Position = u32;

    fn options(&self, &vertex: &u32, options: &mut Options<u32>) -> Result<()> {
        for &to in self.targets(vertex) {
            if self.is_sum[to as usize] {
                options.push_sum(self.targets(to).iter().copied())
            } else {
                options.push(to)
            }
        }
        Ok(())
    }

    fn describe(&self, &vertex: &u32) -> String {
        self.names[vertex as usize].clone()
    }
}

impl Listing {
    pub fn has_sums(&self) -> bool {
        !self.sums.is_empty()
    }

    /// The game of a token on this graph. A sum gets the moves of the Nim heap that it equals under normal play, so
    /// for misère play and for pictures Python lists a sum's own moves instead.
    pub fn into_game(self, misere: bool, budget: &Budget) -> Result<Game> {
        let _memory = budget.reserve(3 * self.targets.len() as u64)?;
        let Self {
            mut names,
            ends,
            targets,
            sums,
        } = self;
        let count = names.len() as u32;
        let mut is_sum = vec![false; names.len()];
        for &sum in &sums {
            is_sum[sum as usize] = true;
        }
        let starts = [0].into_iter().chain(numbers(&ends)).collect();
        let listed = Listed {
            names: &names,
            starts,
            targets: numbers(&targets).collect(),
            is_sum,
        };
        let mut edges = Vec::with_capacity(listed.targets.len());
        for from in (0..count).filter(|&from| !listed.is_sum[from as usize]) {
            edges.extend(listed.targets(from).iter().map(|&to| [from, to]));
        }
        if !sums.is_empty() {
            let values = listed.values(budget)?;
            let heaps = sums
                .iter()
                .map(|&sum| values[sum as usize])
                .max()
                .unwrap_or(0);
            let like_heaps = sums.iter().map(|&sum| (sum, values[sum as usize]));
            let like_heaps = like_heaps.chain((0..heaps).map(|size| (count + size, size)));
            let _more = budget.reserve(
                like_heaps
                    .clone()
                    .map(|(_, size)| 8 * u64::from(size))
                    .sum(),
            )?;
            edges.extend(
                like_heaps.flat_map(|(from, size)| (0..size).map(move |less| [from, count + less])),
            );
            names.extend((0..heaps).map(|size| format!("*{size}")));
        }
        Game::from_edges(
            &names,
            edges,
            &Setup {
                misere,
                files: true,
                ..Setup::default()
            },
            budget,
        )
    }
}
