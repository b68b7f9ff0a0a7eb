//! The tuned games against a plain mex over their moves, against their twins, and against published values.

mod plain;
mod published;
mod twins;
mod words;

use grundy_base::Budget;
use grundy_games::boards::{Board, Entry, Query, Solution};

fn open(name: &str, params: &[(&str, &str)]) -> Box<dyn Board> {
    Entry::named(name)
        .unwrap()
        .open(params, Default::default(), &Budget::default())
        .unwrap()
}

fn solve(board: &dyn Board, words: &[&str], misere: bool, max_moves: usize) -> Solution {
    let sum: Vec<_> = words
        .iter()
        .map(|word| board.position(word).unwrap())
        .collect();
    board
        .solve(&sum, Query { misere, max_moves }, &Budget::default())
        .unwrap()
}

/// Edges on a few vertices, with loops and repeats. The first is at vertex 0.
fn random_edges(rng: &mut fastrand::Rng, vertices: u32, edges: usize) -> String {
    let (vertices, count) = (rng.u32(2..=vertices), rng.usize(1..=edges));
    let edges: Vec<_> = (0..count)
        .map(|index| {
            [
                if index == 0 { 0 } else { rng.u32(..vertices) },
                rng.u32(..vertices),
            ]
        })
        .collect();
    format!("{edges:?}")
}
