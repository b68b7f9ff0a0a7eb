//! The search against a plain mex, on random games, and at its limits.

use std::collections::HashMap;
use std::time::Duration;

use grundy_base::{Budget, Error, ErrorKind, Outcome, Result, msg};
use grundy_games::search::{Game, Options, Solver};

/// A game given by a function from a number to its options.
struct Rule<F>(F);

impl<F: Fn(u32) -> Vec<Vec<u32>> + Sync> Game for Rule<F> {
    type Position = u32;

    fn options(&self, &position: &u32, options: &mut Options<u32>) -> Result<()> {
        self.0(position)
            .into_iter()
            .for_each(|sum| options.push_sum(sum));
        Ok(())
    }

    fn difficulty(&self, &position: &u32) -> u64 {
        (position % 7).into()
    }
}

fn mex(values: &[u32]) -> u32 {
    (0..).find(|value| !values.contains(value)).unwrap()
}

/// Options are sums of up to two positions, all smaller.
fn random_game(seed: u64, size: u32, degree: usize) -> Vec<Vec<Vec<u32>>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut options = |n: u32| -> Vec<Vec<u32>> {
        let count = if n == 0 { 0 } else { rng.usize(..=degree) };
        let mut sum = || match (rng.u32(..12), rng.u32(..n)) {
            (0, _) => vec![],
            (1..4, left) => vec![left, rng.u32(..n - left)],
            (_, next) => vec![next],
        };
        (0..count).map(|_| sum()).collect()
    };
    (0..size).map(&mut options).collect()
}

fn normal_values(game: &[Vec<Vec<u32>>]) -> Vec<u32> {
    game.iter().fold(Vec::new(), |mut values, options| {
        let xor = |sum: &Vec<u32>| sum.iter().fold(0, |xor, &part| xor ^ values[part as usize]);
        values.push(mex(&options.iter().map(xor).collect::<Vec<_>>()));
        values
    })
}

/// Each move of a sum: the part, the option, and the sum that it leaves.
fn moves(game: &[Vec<Vec<u32>>], sum: &[u32]) -> Vec<(usize, usize, Vec<u32>)> {
    let in_part = |part: usize| {
        let after = move |(option, to): (usize, &Vec<u32>)| {
            (part, option, [&sum[..part], to, &sum[part + 1..]].concat())
        };
        game[sum[part] as usize].iter().enumerate().map(after)
    };
    (0..sum.len()).flat_map(in_part).collect()
}

fn whole_value(
    game: &[Vec<Vec<u32>>],
    mut sum: Vec<u32>,
    end: u32,
    memo: &mut HashMap<Vec<u32>, u32>,
) -> u32 {
    sum.sort_unstable();
    if !memo.contains_key(&sum) {
        let below: Vec<_> = moves(game, &sum)
            .into_iter()
            .map(|(.., to)| whole_value(game, to, end, memo))
            .collect();
        memo.insert(
            sum.clone(),
            if below.is_empty() { end } else { mex(&below) },
        );
    }
    memo[&sum]
}

#[test]
fn values_and_outcomes_match_the_mex() {
    for seed in 0..60 {
        let game = random_game(seed, 300, [3, 10, 150][seed as usize % 3]);
        let rule = Rule(|n| game[n as usize].clone());
        let solver = Solver::new(&rule, &Budget::default());
        let solver = if seed % 4 == 0 {
            solver.exhaustive()
        } else {
            solver
        };
        for (n, value) in normal_values(&game).into_iter().enumerate().rev() {
            assert_eq!(
                solver.outcome(&[n as u32]).unwrap(),
                Outcome::losing_if(value == 0)
            );
            assert_eq!(
                solver.value(&[n as u32]).unwrap(),
                value,
                "seed {seed}, position {n}"
            );
        }
    }
}

#[test]
fn sums_and_their_winning_moves_match_in_both_conventions() {
    for seed in 0..200 {
        let (game, end) = (random_game(seed, 10, 4), seed as u32 % 2);
        let rule = Rule(|n| game[n as usize].clone());
        let solver = [Solver::new, Solver::misere][end as usize](&rule, &Budget::default());
        let mut memo = HashMap::new();
        for sum in [vec![], vec![9], vec![8, 9], vec![7, 3, 7]] {
            assert_eq!(
                solver.value(&sum).unwrap(),
                whole_value(&game, sum.clone(), end, &mut memo)
            );
            let mut wanted = moves(&game, &sum);
            wanted.retain(|(.., to)| whole_value(&game, to.clone(), end, &mut memo) == 0);
            let found = solver.winning_moves(&sum, 2);
            assert_eq!(found.complete, wanted.len() <= 2);
            assert!(
                found
                    .moves
                    .iter()
                    .map(|m| (m.part, m.option))
                    .eq(wanted.iter().take(2).map(|m| (m.0, m.1)))
            );
        }
    }
}

#[test]
fn threads_and_eviction_change_no_value() {
    let game = random_game(1, 20_000, 12);
    let values = normal_values(&game);
    let rule = Rule(|n| game[n as usize].clone());
    for (threads, memory) in [(4, 1 << 30), (1, 200_000), (3, 200_000)] {
        let budget = Budget::default().with_threads(threads).with_memory(memory);
        let solver = Solver::new(&rule, &budget);
        let sum: Vec<u32> = (19_700..20_000).collect();
        sum.iter()
            .for_each(|&n| assert_eq!(solver.value(&[n]).unwrap(), values[n as usize]));
        drop(solver);
        assert_eq!(budget.memory_left(), memory);
    }
    // One root above all the rest, so that the question lasts long enough for the helpers to start.
    let rule = Rule(|n| {
        game.get(n as usize)
            .cloned()
            .unwrap_or_else(|| (0..n).map(|to| vec![to]).collect())
    });
    let solver = Solver::new(&rule, &Budget::default().with_threads(4));
    assert_eq!(solver.value(&[20_000]).unwrap(), mex(&values));
    (0..20_000).for_each(|n| assert_eq!(solver.value(&[n]).unwrap(), values[n as usize]));
}

#[test]
fn a_long_chain_needs_no_machine_stack() {
    let chain = Rule(|n: u32| n.checked_sub(1).map(|to| vec![to]).into_iter().collect());
    assert_eq!(
        Solver::new(&chain, &Budget::default())
            .value(&[2_000_001])
            .unwrap(),
        1
    );
    let error = Solver::new(&chain, &Budget::default().with_memory(1 << 20))
        .value(&[2_000_001])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
}

#[test]
fn a_cycle_is_shown() {
    let rule = Rule(|n| vec![vec![if n == 2 { 4 } else { n - 1 }]]);
    for solver in [
        Solver::new(&rule, &Budget::default()),
        Solver::misere(&rule, &Budget::default()),
    ] {
        let error = solver.value(&[9]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cycle);
        assert!(error.to_string().contains("4 -> 3 -> 2 -> 4"), "{error}");
    }
    let far = Rule(|n| vec![vec![if n == 0 { 9_999 } else { n - 1 }]]);
    let error = Solver::new(&far, &Budget::default())
        .value(&[50_000])
        .unwrap_err();
    assert!(
        error.to_string().contains("the cycle has 10000 moves"),
        "{error}"
    );
    let avoidable = Rule(|n| {
        if n == 0 {
            vec![]
        } else {
            vec![vec![], vec![n]]
        }
    });
    let error = Solver::new(&avoidable, &Budget::default())
        .exhaustive()
        .outcome(&[1])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cycle);
}

#[test]
fn limits_and_faults_stop_the_search() {
    struct Faulty;
    impl Game for Faulty {
        type Position = ();
        fn options(&self, (): &(), _: &mut Options<()>) -> Result<()> {
            Err(Error::input(msg!("no")))
        }
    }
    let stopped = Solver::new(Faulty, &Budget::default())
        .winning_moves(&[()], 1)
        .stopped;
    assert_eq!(stopped.unwrap().kind(), ErrorKind::Input);
    let endless = Rule(|n| vec![vec![n + 1]]);
    let budget = Budget::default().with_time(Duration::from_millis(20));
    assert_eq!(
        Solver::new(endless, &budget)
            .value(&[0])
            .unwrap_err()
            .kind(),
        ErrorKind::Time
    );
}
