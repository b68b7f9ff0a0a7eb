//! The solver against plain arithmetic. The checker's tests put whole random expressions through it too.

use grundy_base::{Budget, ErrorKind};
use grundy_verify::automata::{
    Combine, Fold, Formula, Lemma, List, Machine, Numeration, Solver, Term, Theory,
};
use num_bigint::BigInt;

const NUMERATIONS: [Numeration; 6] = [
    Numeration::BINARY,
    Numeration::Base(3),
    Numeration::Base(10),
    Numeration::ZECKENDORF,
    Numeration::Ostrowski(2),
    Numeration::Ostrowski(3),
];

fn solver(numeration: Numeration) -> Solver {
    Solver::new(
        Theory {
            numeration,
            ..Theory::default()
        },
        &Budget::default(),
        100_000,
    )
}

#[test]
fn linear_tests_agree_with_arithmetic_in_every_numeration() {
    let mut random = fastrand::Rng::with_seed(1);
    let [x, y] = [0, 1].map(Term::variable);
    for numeration in NUMERATIONS {
        let mut solver = solver(numeration);
        for _ in 0..20 {
            let (a, b, c, m) = (
                random.i64(-5..6),
                random.i64(-5..6),
                random.i64(-150..150),
                random.i64(2..8),
            );
            let sum = &x * a + &y * b + c;
            let sets = [sum.at_most(0), sum.equals(0), sum.is_multiple_of(m)]
                .map(|test| solver.solve(&test).unwrap());
            for _ in 0..200 {
                let point = [random.i64(0..80), random.i64(0..80)];
                let sum = a * point[0] + b * point[1] + c;
                let found = sets
                    .each_ref()
                    .map(|set| set.contains(|variable| point[variable as usize].into()));
                assert_eq!(
                    found,
                    [sum <= 0, sum == 0, sum % m == 0],
                    "{numeration:?}: {a} x + {b} y + {c} at {point:?}"
                );
            }
        }
    }
}

#[test]
fn quantifiers_reach_numbers_with_more_digits() {
    let [x, y] = [0, 1].map(Term::variable);
    for numeration in NUMERATIONS {
        let larger = Formula::exists([1], y.above(&x * 7 + 100));
        assert!(solver(numeration).is_impossible(&!larger).unwrap());
        let even = solver(numeration)
            .solve(&(x.below(1000) & Formula::exists([1], x.equals(&y * 2))))
            .unwrap();
        assert_eq!(even.count(numeration.digits(&999.into()).len()), 500.into());
    }
}

#[test]
fn huge_constants_stay_cheap_and_the_least_solution_is_found() {
    let (x, bound) = (Term::variable(0), BigInt::from(10).pow(30));
    for numeration in NUMERATIONS {
        let mut solver = Solver::new(
            Theory {
                numeration,
                ..Theory::default()
            },
            &Budget::default(),
            20_000,
        );
        let found = solver
            .solve(&(x.above(&bound) & x.is_multiple_of(3)))
            .unwrap();
        assert_eq!(found.example().unwrap().get(0), &bound + 2);
    }
}

#[test]
fn square_roots_are_exact_in_their_own_numeration() {
    let [x, y] = [0, 1].map(Term::variable);
    for (a, factor) in [(1, 5), (1, 20), (2, 2), (2, 8), (3, 13)] {
        let (mut solver, formula) = (
            solver(Numeration::Ostrowski(a)),
            y.equals((&x * &x * factor).square_root()),
        );
        assert!(solver.is_exact(&formula));
        let graph = solver.solve(&formula).unwrap();
        for x in (0..300).map(BigInt::from).chain([BigInt::from(10).pow(25)]) {
            for error in 0..2 {
                let root = BigInt::sqrt(&(&x * &x * factor)) + error;
                assert_eq!(
                    graph.contains(|variable| [&x, &root][variable as usize].clone()),
                    error == 0,
                    "{factor} at {x}"
                );
            }
        }
    }
}

#[test]
fn some_item_has_the_top_bit_of_the_xor() {
    let (list, index) = (
        List {
            name: 0,
            positive: false,
        },
        Term::variable(1),
    );
    let total = Fold::new(list, Combine::Xor, 1, &list.item(&index)).without(&[]);
    let item = list.item(&index);
    let some = |test: Formula| Formula::exists([1], list.has(&index) & test);
    let mut solver = Solver::new(
        Theory {
            lemmas: vec![Lemma::Folds],
            ..Theory::default()
        },
        &Budget::default(),
        100_000,
    );
    assert!(
        solver
            .is_impossible(&(total.above(0) & !some(Combine::Xor.of(&item, &total).below(&item))))
            .unwrap()
    );
    assert!(
        !solver
            .is_impossible(&(total.above(0) & !some(item.at_least(&total))))
            .unwrap()
    );
}

#[test]
fn limits_give_errors() {
    let hard = Term::variable(0).is_multiple_of(100_003);
    let mut capped = Solver::new(Theory::default(), &Budget::default(), 1000);
    assert_eq!(
        capped.is_impossible(&hard).unwrap_err().kind(),
        ErrorKind::Unreached
    );
    let mut cramped = Solver::new(
        Theory::default(),
        &Budget::default().with_memory(1 << 16),
        1 << 20,
    );
    assert_eq!(
        cramped.is_impossible(&hard).unwrap_err().kind(),
        ErrorKind::Memory
    );
}

#[test]
fn a_machine_must_be_a_function_that_ignores_leading_zeros() {
    let machine = |next: &[&[u32]], reads_value| Machine {
        next: next.iter().map(|row| row.to_vec()).collect(),
        output: vec![Some(1); next.len()],
        reads_value,
    };
    let solver = solver(Numeration::BINARY);
    assert!(
        solver
            .graph(&machine(&[&[0, 1], &[1, 0]], false), 1)
            .is_ok()
    );
    for wrong in [
        machine(&[&[1, 0], &[0, 1]], false),
        machine(&[&[0, 2]], false),
        machine(&[&[0; 4]], true),
        machine(&[], false),
    ] {
        assert!(solver.graph(&wrong, 1).is_err(), "{wrong:?}");
    }
}
