use super::*;
use crate::heaps::{HeapMove, Sequence, sequence};

fn nim_sum(sequence: &Sequence, option: &HeapMove) -> u64 {
    option
        .parts
        .iter()
        .fold(0, |sum, &part| sum ^ sequence.value(part).unwrap())
}

#[test]
fn small_heaps_get_every_move() {
    let mut rng = Rng::with_seed(7);
    for (digits, repeating, heaps) in [
        ("0 1 2 3", 3, 300),
        (OCTAL, 1, 150),
        (HEXADECIMAL, 0, 120),
        (EXOTIC, 1, 20),
    ] {
        for _ in 0..80 {
            let (code, heap) = (
                random_code(&mut rng, digits, 3, repeating),
                rng.u64(..heaps),
            );
            let sequence = sequence(&code, heap, &budget());
            let target = rng.u64(..sequence.value(heap).unwrap() + 3);
            let wanted: Vec<_> = code
                .options(heap)
                .filter(|option| nim_sum(&sequence, option) == target)
                .collect();
            let found = sequence
                .moves_to(heap, target, usize::MAX, &budget())
                .unwrap();
            assert_eq!(
                (found.moves, found.complete),
                (wanted.clone(), true),
                "{code} {heap} {target}"
            );
            let few = sequence.moves_to(heap, target, 2, &budget()).unwrap();
            assert_eq!(
                (few.moves.len(), few.complete),
                (wanted.len().min(2), wanted.len() <= 2)
            );
        }
    }
}

#[test]
fn huge_heaps_get_legal_moves_to_lower_values() {
    let mut rng = Rng::with_seed(8);
    for text in [
        "0.77",
        "0.07",
        "0.F8",
        "0.B8",
        "4.[3]",
        "0.[7]",
        "0.[3]",
        "0.[30]",
        "all-but{2,5}",
        "0.303",
    ] {
        let sequence = sequence(&code(text), u64::MAX, &budget());
        for round in 0..12 {
            let heap = rng.u64(1 << 50..1 << 60);
            let value = sequence.value(heap).unwrap();
            let target = if round % 2 == 0 {
                rng.u64(..=value)
            } else {
                value.saturating_sub(round)
            };
            let found = sequence.moves_to(heap, target, 3, &budget()).unwrap();
            assert_eq!(
                found.moves.is_empty(),
                target == value,
                "{text} {heap} {target}"
            );
            for option in &found.moves {
                assert!(
                    code(text)
                        .digit(option.take)
                        .allows(option.parts.len() as u64)
                        && !option.parts.contains(&0)
                );
                assert_eq!(
                    (
                        option.parts.iter().sum::<u64>() + option.take,
                        nim_sum(&sequence, option)
                    ),
                    (heap, target)
                );
            }
        }
    }
}

#[test]
fn a_period_lists_all_the_splits_of_a_large_heap() {
    let (kayles, heap) = (code("0.77"), 4_200_003);
    let sequence = sequence(&kayles, heap, &budget());
    for target in [0, 1, 9] {
        let splits = |total: u64| {
            (0..=total / 2)
                .filter(move |&a| a < total)
                .map(move |a| (a, total - a))
        };
        let value = |part| sequence.value(part).unwrap();
        let wanted = splits(heap - 1)
            .chain(splits(heap - 2))
            .filter(|&(a, b)| value(a) ^ value(b) == target)
            .count();
        let found = sequence.moves_to(heap, target, 1000, &budget()).unwrap();
        assert_eq!(
            (found.moves.len(), found.complete),
            (wanted.min(1000), wanted <= 1000)
        );
    }
}
