use grundy_base::ErrorKind;

use super::*;
use crate::heaps::kernel::General;
use crate::heaps::{Cells, values};

#[test]
fn every_kernel_follows_the_definition() {
    let mut rng = Rng::with_seed(1);
    let families = [
        ("0 1 2 3", 12, 3, 150),
        (OCTAL, 5, 2, 80),
        (HEXADECIMAL, 3, 1, 50),
        (EXOTIC, 3, 2, 22),
    ];
    for (digits, places, repeating, heaps) in families {
        for _ in 0..120 {
            let code = random_code(&mut rng, digits, places, repeating);
            let wanted = reference(&code, heaps);
            assert_same(&code, &computed(&code, heaps), &wanted);
            let general = Kernel::General(Box::new(General::new(&code, &budget())));
            assert_same(&code, &by_kernel(&code, general, heaps, &budget()), &wanted);
            assert_same(
                &code,
                &Vec::from_iter(values(&code, heaps as u64 - 1, &budget()).unwrap().iter()),
                &wanted,
            );
        }
    }
}

#[test]
fn three_way_splits_are_right_past_a_word_of_values() {
    for text in ["0.F8", "0.F6", "0.F!F?", "0.[F]"] {
        assert_same(
            &code(text),
            &computed(&code(text), 130),
            &reference(&code(text), 130),
        );
    }
}

#[test]
fn intervals_of_takes_are_right() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..40 {
        let starts: Vec<_> = (0..rng.usize(1..5)).map(|_| rng.u64(1..300)).collect();
        let set: Vec<_> = starts
            .into_iter()
            .flat_map(|start| start..start + rng.u64(1..120))
            .collect();
        for code in [
            Code::subtraction(set.clone()).unwrap(),
            Code::all_but(set).unwrap(),
        ] {
            assert_same(&code, &computed(&code, 600), &reference(&code, 600));
        }
    }
}

fn check_two_way(code: &Code, heaps: usize) {
    let wanted = two_way_reference(code, heaps);
    for (isa, threads) in [(Isa::detect(), 1), (Isa::PORTABLE, 1), (Isa::detect(), 3)] {
        let budget = budget().with_threads(threads);
        assert_same(
            code,
            &by_kernel(code, Kernel::new(code, isa, &budget), heaps, &budget),
            &wanted,
        );
    }
}

#[test]
fn the_dense_and_sparse_kernels_are_right_on_random_codes() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let code = random_code(&mut rng, "0 0 1 2 3 4 5 6 7 4! 7!", 4, 0);
        assert_same(&code, &two_way_reference(&code, 40), &reference(&code, 40));
        check_two_way(&code, rng.usize(4000..9000));
    }
}

#[test]
fn the_dense_and_sparse_kernels_are_right_on_hard_games() {
    for text in [
        "0.6", "4!.0", "0.161", "0.007", "0.106", "0.104", "0.376", "0.354", "0.127",
    ] {
        check_two_way(&code(text), 36_000);
    }
}

#[test]
fn values_are_as_narrow_as_they_can_be() {
    let nim = |last| {
        values(&code("0.[3]"), last, &budget())
            .unwrap()
            .cells()
            .clone()
    };
    assert_eq!(nim(255), Cells::U8((0..=255).collect()));
    assert_eq!(nim(256), Cells::U16((0..=256).collect()));
    assert_eq!(nim(70_000), Cells::U32((0..=70_000).collect()));
    let bash = Code::subtraction(1..=70_000).unwrap();
    assert!(
        computed(&bash, 150_000)
            .into_iter()
            .eq((0..150_000).map(|heap| heap % 70_001))
    );
}

#[test]
fn limits_stop_the_work_and_leave_exact_values() {
    let officers = code("0.6");
    assert_eq!(
        values(&officers, u64::MAX, &budget()).unwrap_err().kind(),
        ErrorKind::Memory
    );
    let sequence = crate::heaps::sequence(&officers, 1 << 40, &budget().with_memory(30_000));
    assert_eq!(sequence.stopped().unwrap().kind(), ErrorKind::Memory);
    assert_same(
        &officers,
        &Vec::from_iter(sequence.values().iter()),
        &two_way_reference(&officers, sequence.values().len()),
    );
}
