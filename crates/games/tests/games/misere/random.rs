//! Every method against brute force, on random sums of random games.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_base::{Basis, Budget, Outcome};
use grundy_games::misere::{
    Numbered, Quotient, QuotientOptions, quotient, solve, strategy, table, tameness,
};

use crate::misere::reference::{BruteForce, after, code, listed, random_code, random_listed};

/// Heaps up to `last`, with at most `counters` in all.
fn random_sum(rng: &mut Rng, last: u64, mut counters: u64) -> Vec<u64> {
    let mut sum = Vec::new();
    while counters > 0 && last > 0 && rng.u8(..6) > 0 {
        sum.push(rng.u64(1..=last.min(counters)));
        counters -= sum[sum.len() - 1];
    }
    sum
}

fn small_quotient<'a>(game: impl Into<Numbered<'a>>, up_to: u64) -> Quotient {
    quotient(
        game,
        QuotientOptions {
            up_to: Some(up_to),
            max_order: 150,
        },
        &Budget::default(),
    )
    .unwrap()
}

/// Multiplies by spelling an element in the generators, so that the words are checked too.
fn times(found: &Quotient, mut product: u32, word: &str) -> u32 {
    for generator in &found.generators {
        if let Some((_, rest)) = word.split_once(&generator.name) {
            let digits = rest
                .strip_prefix('^')
                .map(|rest| rest.split(char::is_alphabetic).next().unwrap());
            (0..digits.map_or(1, |digits| digits.parse().unwrap()))
                .for_each(|_| product = generator.action[product as usize]);
        }
    }
    product
}

fn is_losing(found: &Quotient, sum: &[u64]) -> bool {
    let element =
        |heap| found.pretending[found.period.map_or(heap, |period| period.fold(heap)) as usize];
    found.losing.contains(&sum.iter().fold(0, |x, &heap| {
        times(found, x, &found.elements[element(heap) as usize])
    }))
}

#[test]
fn quotients_of_codes_give_the_true_outcomes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..250 {
        let game = random_code(&mut rng);
        let (found, mut brute) = (
            small_quotient(&game, 18),
            BruteForce::new(listed(&game, 22)),
        );
        let reason = found
            .stopped
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        assert!(!reason.contains("verification"), "{game}");
        for _ in 0..40 {
            let sum = random_sum(&mut rng, found.up_to.unwrap_or(22), 22);
            assert_eq!(
                is_losing(&found, &sum),
                brute.value(&sum, 0) == 0,
                "{game} {sum:?}"
            );
        }
        for relation in &found.relations {
            assert_eq!(
                times(&found, 0, &relation.left),
                times(&found, 0, &relation.right),
                "{game}"
            );
        }
    }
}

#[test]
fn a_proved_period_survives_without_the_theorem() {
    let (mut rng, budget, mut closed) = (Rng::with_seed(2), Budget::default(), 0);
    for _ in 0..400 {
        let game = random_code(&mut rng);
        let found = small_quotient(&game, 30);
        if let Some(period) = found.period {
            let plain = small_quotient(&listed(&game, 90), 90);
            let extended: Vec<u32> = (0..=90)
                .map(|heap| found.pretending[period.fold(heap) as usize])
                .collect();
            assert_eq!(
                (plain.order, plain.pretending),
                (found.order, extended),
                "{game}"
            );
            closed += 1;
        }
        if tameness(&game, Some(30), &budget).unwrap().period.is_some() {
            let rows = |game: Numbered| table(game, 90, &budget).unwrap().rows;
            assert_eq!(
                rows((&game).into()),
                rows((&listed(&game, 90)).into()),
                "{game}"
            );
        }
    }
    assert!(closed > 50);
}

fn check_solution<'a>(game: impl Into<Numbered<'a>>, brute: &mut BruteForce, sum: &[u64]) {
    let solution = solve(game, sum, usize::MAX, &Budget::default()).unwrap();
    let (value, normal) = (brute.value(sum, 0), brute.normal_value(sum));
    assert_eq!(
        (solution.outcome, solution.value),
        (Outcome::losing_if(value == 0), Some(value.into())),
        "{sum:?}"
    );
    let (mut winning, mut normally) = (brute.moves(sum), brute.moves(sum));
    winning.retain(|(part, to)| brute.value(&after(sum, *part, to), 0) == 0);
    normally.retain(|(part, to)| brute.normal_value(&after(sum, *part, to)) == 0);
    assert_eq!(solution.winning_moves.len(), winning.len(), "{sum:?}");
    assert_eq!(
        solution
            .winning_moves
            .into_iter()
            .map(|m| (m.part, m.to))
            .collect::<BTreeSet<_>>(),
        winning
    );
    if winning.len().max(normally.len()) <= 16 {
        assert_eq!(
            solution.notes.len() == 2,
            winning != normally || (value == 0) != (normal == 0),
            "{sum:?}"
        );
    }
}

fn check_genera<'a>(game: impl Into<Numbered<'a>>, brute: &mut BruteForce, last: u64) {
    for (position, row) in (0..).zip(table(game, last, &Budget::default()).unwrap().rows) {
        let mut exponents = row.genus.exponents;
        (0..4).for_each(|_| exponents.push(exponents[exponents.len() - 2]));
        let wanted: Vec<u32> = (0..6).map(|twos| brute.value(&[position], twos)).collect();
        assert_eq!(
            (row.genus.value, &exponents[..6]),
            (brute.normal_value(&[position]), &wanted[..])
        );
    }
}

#[test]
fn values_genera_and_moves_of_codes_are_true() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..120 {
        let game = random_code(&mut rng);
        let mut brute = BruteForce::new(listed(&game, 20));
        check_genera(&game, &mut brute, 14);
        (0..10).for_each(|_| check_solution(&game, &mut brute, &random_sum(&mut rng, 20, 20)));
    }
}

#[test]
fn games_that_are_not_codes_are_served() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let game = random_listed(&mut rng, 7, 2);
        let (found, mut brute) = (small_quotient(&game, 6), BruteForce::new(game.clone()));
        check_genera(&game, &mut brute, 6);
        for _ in 0..5 {
            let sum = random_sum(&mut rng, found.up_to.unwrap_or(6), 12);
            assert_eq!(
                is_losing(&found, &sum),
                brute.value(&sum, 0) == 0,
                "{game:?} {sum:?}"
            );
            check_solution(&game, &mut brute, &sum);
        }
    }
}

#[test]
fn moves_in_large_heaps_are_all_found() {
    let (mut rng, budget, mut rules) = (Rng::with_seed(5), Budget::default(), Vec::new());
    for game in [
        "0.77",
        "0.123",
        "0.75",
        "0.15",
        "0.0330003",
        "0.5",
        "0.B",
        "0.152",
    ]
    .map(code)
    {
        let tables = strategy(&game, None, &budget).unwrap();
        let (mut small, large) = (
            BruteForce::new(listed(&game, 20)),
            BruteForce::new(listed(&game, 260)),
        );
        for _ in 0..50 {
            let sum = random_sum(&mut rng, 20, 20);
            assert_eq!(
                tables.is_losing(&sum),
                Some(small.value(&sum, 0) == 0),
                "{game} {sum:?}"
            );
        }
        for _ in 0..2 {
            let sum = [rng.u64(200..=260), rng.u64(..260), rng.u64(..9)];
            let mut winning = large.moves(&sum);
            winning.retain(|(part, to)| tables.is_losing(&after(&sum, *part, to)) == Some(true));
            let solution = solve(&game, &sum, usize::MAX, &budget).unwrap();
            assert_eq!(
                solution
                    .winning_moves
                    .into_iter()
                    .map(|m| (m.part, m.to))
                    .collect::<BTreeSet<_>>(),
                winning
            );
        }
        let huge = [u64::MAX, 1_000_000_000_000_000_003, 5];
        let solution = solve(&game, &huge, 3, &budget).unwrap();
        assert_eq!(
            (solution.basis, Some(solution.outcome == Outcome::P)),
            (Basis::Proved, tables.is_losing(&huge))
        );
        assert!(
            solution
                .winning_moves
                .iter()
                .all(|m| tables.is_losing(&after(&huge, m.part, &m.to)) == Some(true))
        );
        rules.push(solution.notes[0].english());
    }
    for method in ["fickle", "quotient"] {
        assert!(rules.iter().any(|rule| rule.contains(method)));
    }
}
