//! Evaluations that the solvers know nothing of, through the reference solver and the memoised engines.

use std::fmt::Debug;

use fastrand::Rng;
use grundy_base::{Budget, Outcome, Result};
use grundy_lang::{Rules, State};
use grundy_solve::{Engine, Evaluation, Outcomes, Solver, Worth};

use crate::games::heap;
use crate::random::expand;

/// A number of moves. It has no cell, and may be too large for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Moves(u64);

impl Worth for Moves {}

/// The length of play when the winner hurries and the loser delays. It is odd if the mover wins, and does not add.
#[derive(Clone)]
struct Remoteness;

impl Evaluation for Remoteness {
    type Worth = Moves;

    fn without_moves(&self) -> Moves {
        Moves(0)
    }

    fn decided(&self, outcome: Outcome) -> Moves {
        Moves((outcome == Outcome::N).into())
    }

    fn combine(&self, options: &[Moves]) -> Moves {
        let quickest_win = options.iter().filter(|option| option.0 % 2 == 0).min();
        Moves(quickest_win.or(options.iter().max()).unwrap().0 + 1)
    }

    fn is_decisive(&self, option: Moves) -> bool {
        option == Moves(0)
    }
}

/// The length of the longest play, which adds.
#[derive(Clone)]
struct Longest;

impl Evaluation for Longest {
    type Worth = Moves;

    fn without_moves(&self) -> Moves {
        Moves(0)
    }

    fn decided(&self, outcome: Outcome) -> Moves {
        Moves((outcome == Outcome::N).into())
    }

    fn sum(&self, a: Moves, b: Moves) -> Option<Moves> {
        Some(Moves(a.0 + b.0))
    }

    fn combine(&self, options: &[Moves]) -> Moves {
        Moves(options.iter().max().unwrap().0 + 1)
    }
}

fn evaluate<E: Evaluation>(
    evaluation: &E,
    rules: &Rules,
    engine: Option<Engine>,
    sum: &[State],
) -> Result<E::Worth> {
    Solver::evaluating(evaluation.clone(), rules, &Budget::unlimited())
        .with_engine(engine)
        .evaluate(sum)
}

/// Holds each engine that takes the question to the reference solver, and says which did.
fn compare<E: Evaluation<Worth: PartialEq + Debug>>(
    evaluation: &E,
    rules: &Rules,
    sum: &[State],
) -> Vec<Engine> {
    let truth = evaluate(evaluation, rules, Some(Engine::Reference), sum).unwrap();
    let context = format!("{sum:?} of {}", rules.source().text);
    assert_eq!(
        evaluate(evaluation, rules, None, sum).unwrap(),
        truth,
        "{context}"
    );
    let mut agreed = Vec::new();
    for &engine in &Engine::ALL[1..] {
        match evaluate(evaluation, rules, Some(engine), sum) {
            Ok(worth) => {
                assert_eq!(worth, truth, "{engine}: {context}");
                agreed.push(engine);
            }
            Err(error) => assert!(error.to_string().contains("does not take"), "{error}"),
        }
    }
    agreed
}

#[test]
fn only_the_general_engines_take_what_does_not_follow_from_values() {
    let rules = Rules::from_text("state n move n - k for k in 1..3").unwrap();
    // Each round takes four counters.
    for (n, moves) in [(400, 200), (402, 201)] {
        assert_eq!(
            evaluate(&Remoteness, &rules, None, &[heap(n)]).unwrap(),
            Moves(moves)
        );
        assert_eq!(
            compare(&Remoteness, &rules, &[heap(n)]),
            [Engine::Compiled, Engine::Packed]
        );
    }
    assert!(compare(&Outcomes::of(&rules), &rules, &[heap(402)]).contains(&Engine::Subtraction));
}

#[test]
fn a_worth_may_be_larger_than_a_cell() {
    let rules = Rules::from_text("state n split [n - 1, n - 1] if n > 0").unwrap();
    assert_eq!(
        evaluate(&Longest, &rules, None, &[heap(60)]).unwrap(),
        Moves((1 << 60) - 1)
    );
    assert_eq!(
        compare(&Longest, &rules, &[heap(60)]),
        [Engine::Compiled, Engine::Packed]
    );
}

#[test]
fn a_decisive_option_ends_the_search() {
    // Play that takes the second move never ends.
    let rules = Rules::from_text("state n move 0 if n > 0 move n + 1 if n > 0").unwrap();
    let budget = Budget::unlimited();
    let mut solver = Solver::evaluating(Remoteness, &rules, &budget);
    solver.limit_work(1_000_000);
    // The first time the decisive option must be solved, and the second time it is known.
    assert_eq!(
        [5, 9].map(|n| solver.evaluate(&[heap(n)]).unwrap()),
        [Moves(1); 2]
    );
}

#[test]
fn random_games_and_their_sums() {
    let grammar = "
G: state n $X $M $M @ state n $X $M
X:  @  @ where n != 2 @ lose if n == 3 @ win if n % 4 == 1 lose if n == 2
M: move n - $C @ move n - k for k in 1..$C @ move n / 2 if n > 0 @ split [a, n - $C - a] for a in 0..n @ split [] if n == $C
C: 1 @ 2 @ 3";
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let rules = Rules::from_text(&expand(grammar, "$G", 0, &mut random)).unwrap();
        for sum in [
            vec![heap(random.u64(4..12))],
            vec![heap(4), heap(random.u64(3..7))],
        ] {
            assert!(compare(&Remoteness, &rules, &sum).contains(&Engine::Packed));
            assert!(compare(&Longest, &rules, &sum).contains(&Engine::Compiled));
            assert!(compare(&Outcomes::of(&rules), &rules, &sum).contains(&Engine::Search));
            let Moves(moves) = evaluate(&Remoteness, &rules, None, &sum).unwrap();
            let value = Solver::new(&rules, &Budget::unlimited())
                .sum_value(&sum)
                .unwrap();
            assert_eq!(
                moves % 2 == 0,
                value == 0,
                "{sum:?} of {}",
                rules.source().text
            );
        }
    }
}
