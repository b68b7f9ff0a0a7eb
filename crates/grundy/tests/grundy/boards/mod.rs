//! The tuned games against a plain mex over their moves, against their twins, and against published values.

mod plain;
mod published;
mod twins;
mod words;

use grundy::{Budget, Game, Position, Result, Setup, Solution};

fn try_open(name: &str, params: &[(&str, &str)], misere: bool) -> Result<Game> {
    let settings = params
        .iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect();
    let setup = Setup {
        settings,
        misere,
        files: true,
        ..Setup::default()
    };
    Game::from_text(name, &setup, &Budget::default())
}

fn open(name: &str, params: &[(&str, &str)]) -> Game {
    try_open(name, params, false).unwrap()
}

fn position(game: &Game, word: &str) -> Position {
    game.state(word, &Budget::unlimited()).unwrap()
}

fn solve(game: &Game, words: &[&str], max_moves: usize) -> Solution {
    let sum: Vec<_> = words.iter().map(|word| position(game, word)).collect();
    game.solve(&sum, max_moves, &Budget::default()).unwrap()
}

fn value(game: &Game, word: &str) -> u64 {
    solve(game, &[word], 0).value.unwrap().to_u64().unwrap()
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
