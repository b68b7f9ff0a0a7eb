use std::collections::HashMap;

use grundy::{Budget, Game, Outcome, Position};

use crate::boards::{open, position, random_edges, solve, try_open};

/// The definition, on whole sums, using nothing of a game but its list of moves.
struct Plain<'a> {
    board: &'a Game,
    misere: bool,
    budget: Budget,
    values: HashMap<Vec<String>, u32>,
}

impl Plain<'_> {
    /// Each move, as its part, its result and the value that it leaves.
    fn moves(&mut self, sum: &[Position]) -> Vec<(usize, String, u32)> {
        let mut moves = Vec::new();
        for (part, position) in sum.iter().enumerate() {
            for option in self.board.moves(position, &self.budget).unwrap() {
                let value = self.value(&[&sum[..part], &option.to, &sum[part + 1..]].concat());
                moves.push((part, option.to[0].to_string(), value));
            }
        }
        moves
    }

    fn value(&mut self, sum: &[Position]) -> u32 {
        let words: Vec<String> = sum.iter().map(Position::to_string).collect();
        if !self.values.contains_key(&words) {
            let moves = self.moves(sum);
            let mex = (0..)
                .find(|&value| moves.iter().all(|step| step.2 != value))
                .unwrap();
            self.values.insert(
                words.clone(),
                mex + u32::from(self.misere && moves.is_empty()),
            );
        }
        self.values[&words]
    }
}

fn check(name: &str, params: &[(&str, &str)], words: &[&str], misere: bool) {
    let board = &try_open(name, params, misere).unwrap();
    let sum: Vec<_> = words.iter().map(|word| position(board, word)).collect();
    let mut plain = Plain {
        board,
        misere,
        budget: Budget::default(),
        values: HashMap::new(),
    };
    let solution = solve(board, words, usize::MAX);
    let mut found: Vec<_> = solution
        .winning_moves
        .iter()
        .map(|step| (step.part, step.to[0].to_string(), 0))
        .collect();
    let mut wanted = plain.moves(&sum);
    wanted.retain(|step| step.2 == 0);
    found.sort();
    wanted.sort();
    assert_eq!(
        (solution.value.clone(), found),
        (Some(plain.value(&sum).into()), wanted),
        "{words:?} {misere}\n{}",
        board.rules_text().unwrap()
    );
    assert_eq!(
        solution.outcome == Outcome::P,
        solution.value == Some(0.into())
    );
    assert!(solution.winning_moves_complete);
}

fn random_board(rng: &mut fastrand::Rng, rows: usize, columns: usize, covered: f32) -> String {
    let mut cells: Vec<char> = (0..rows * columns)
        .map(|_| if rng.f32() < covered { '#' } else { '.' })
        .collect();
    if rng.u32(..3) == 0 {
        (0..cells.len() / 2).for_each(|cell| cells[cell] = cells[rows * columns - 1 - cell]);
    }
    cells
        .chunks(columns)
        .map(String::from_iter)
        .collect::<Vec<_>>()
        .join("/")
}

#[test]
fn cram_matches() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let rows = rng.usize(1..=6);
        let columns = rng.usize(1..=18 / rows);
        check(
            "cram",
            &[],
            &[&random_board(&mut rng, rows, columns, 0.2)],
            round % 3 == 0,
        );
    }
    for round in 0..30 {
        check(
            "cram",
            &[],
            &[
                &random_board(&mut rng, 2, 4, 0.1),
                &random_board(&mut rng, 3, 3, 0.2),
            ],
            round % 2 == 0,
        );
    }
    // A frame that fills the word, and one that is too large for it.
    for side in [8, 9] {
        let hook = format!(
            "{}{}",
            ".".repeat(side),
            format!("/.{}", "#".repeat(side - 1)).repeat(side - 1)
        );
        [false, true]
            .into_iter()
            .for_each(|misere| check("cram", &[], &[&hook.replacen('#', ".", 1)], misere));
    }
}

#[test]
fn chomp_matches() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut bar = |side: u32| {
        let mut rows: Vec<u32> = (0..rng.u32(1..=side)).map(|_| rng.u32(1..=side)).collect();
        rows.sort_unstable();
        format!("{rows:?}")
    };
    for round in 0..200 {
        check("chomp", &[], &[&bar(6)], round % 3 == 0);
        check("chomp", &[], &[&bar(3), &bar(3)], round % 2 == 0);
    }
}

#[test]
fn games_on_graphs_match() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..300 {
        let misere = round % 4 == 0;
        for name in ["node-kayles", "arc-kayles"] {
            check(
                name,
                &[("edges", &random_edges(&mut rng, 11, 18))],
                &[""],
                misere,
            );
        }
        check(
            "hackenbush",
            &[("edges", &random_edges(&mut rng, 7, 9))],
            &[""],
            misere,
        );
        check(
            "geography",
            &[("edges", &random_edges(&mut rng, 14, 26))],
            &["0"],
            misere,
        );
        let small = random_edges(&mut rng, 5, 5);
        check("hackenbush", &[("edges", &small)], &["", "[0]"], misere);
        check(
            "geography",
            &[("edges", &random_edges(&mut rng, 7, 10))],
            &["0", "0", "0"],
            misere,
        );
    }
    check(
        "hackenbush",
        &[("edges", "grid(2,3)"), ("ground", "[3,5]")],
        &[""],
        false,
    );
    for n in 3..13 {
        for (name, graph) in [
            ("node-kayles", "cycle"),
            ("node-kayles", "path"),
            ("arc-kayles", "cycle"),
            ("arc-kayles", "path"),
        ] {
            check(name, &[("edges", &format!("{graph}({n})"))], &[""], false);
        }
    }
}

/// A move in geography wins when it leads to a loss. On graphs this large, only right matchings keep to that.
#[test]
fn matchings_are_consistent_on_larger_graphs() {
    let (mut rng, budget) = (
        fastrand::Rng::with_seed(4),
        Budget::default().with_memory(1 << 20),
    );
    for _ in 0..300 {
        let board = open("geography", &[("edges", &random_edges(&mut rng, 150, 300))]);
        // With no memory for its stack, the search for the value stops at once.
        let spent = budget.clone().with_memory(0);
        let solve = |position: &Position| {
            board
                .solve(std::slice::from_ref(position), 100, &spent)
                .unwrap()
        };
        let mut position = position(&board, "0");
        while let Some(next) = rng.choice(board.moves(&position, &budget).unwrap()) {
            let listed = solve(&position)
                .winning_moves
                .iter()
                .any(|step| step.to == next.to);
            position = next.to[0].clone();
            assert_eq!(listed, solve(&position).outcome == Outcome::P);
        }
    }
}
