//! Faults in the rules, and limits.

use grundy_base::{Budget, ErrorKind};
use grundy_lang::Rules;
use grundy_solve::{Cell, Engine, Solver, Want};

use crate::domain;
use crate::games::heap;

#[test]
fn every_engine_names_the_place_and_the_position() {
    let faults = [
        (
            "move n - 1 - 0 / (n - 37)",
            "0 / (n - 37)",
            "in position 37",
        ),
        (
            "move n - [1, 1][n / 40]",
            "[1, 1][n / 40]",
            "in position 80",
        ),
        (
            "move n * n * 1e15 if n == 99",
            "n * n * 1e15",
            "in position 99",
        ),
        (
            "def f(x) = 1 + f(x) move f(n) if n == 20",
            "f(x)",
            "in position 20",
        ),
        (
            "move n - 1 move 52 if n == 50",
            "move 52 if n == 50",
            "50 -> 52 -> 51 -> 50",
        ),
    ];
    let budget = Budget::unlimited();
    for (moves, place, words) in faults {
        let rules = Rules::from_text(&format!("state n {moves}")).unwrap();
        for engine in [Engine::Reference, Engine::Compiled, Engine::Packed] {
            let error = Solver::new(&rules, &budget)
                .with_engine(Some(engine))
                .table(&domain(&rules, 100), Want::Values)
                .unwrap_err();
            let (source, span) = error.place().unwrap();
            assert!(
                error.to_string().contains(words) && !error.is_limit(),
                "{engine}: {error}"
            );
            assert!(
                source.slice(span) == place || error.kind() == ErrorKind::Cycle,
                "{engine}: {error}"
            );
        }
    }
}

#[test]
fn a_fault_that_play_cannot_reach_is_no_fault() {
    let rules =
        Rules::from_text("state n move n - 2 - 0 / (n - 7) move n + 2 if n % 2 == 1").unwrap();
    assert_eq!(
        Solver::new(&rules, &Budget::unlimited())
            .value(&heap(2_000_002))
            .unwrap(),
        1
    );
}

#[test]
fn limits_stop_the_work_and_keep_what_is_known() {
    let rules = Rules::from_text("state n move n - k for k in 1..n if gcd(n, k) == 1").unwrap();
    let table = |budget: &Budget, top| {
        Solver::new(&rules, budget).partial_table(&domain(&rules, top), Want::Values)
    };
    assert_eq!(
        table(&Budget::unlimited().with_memory(1 << 20), 1 << 20)
            .unwrap_err()
            .kind(),
        ErrorKind::Memory
    );
    let late = table(&Budget::unlimited().with_work(10_000_000), 1 << 20).unwrap();
    assert_eq!(
        (
            late.stopped().unwrap().kind(),
            late.cell(1),
            late.cell(1 << 20)
        ),
        (ErrorKind::Time, Cell::Value(1), Cell::Unknown)
    );
    let endless = Rules::from_text("state n move n + 1").unwrap();
    let error = Solver::new(&endless, &Budget::unlimited().with_memory(1 << 22))
        .value(&heap(0))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
}

#[test]
fn the_budget_is_charged_once_for_all_the_work() {
    const ALLOWED: u64 = 1 << 40;
    let rules = Rules::from_text("state n move n - k for k in 1..n if gcd(n, k) == 1").unwrap();
    for engine in [None, Some(Engine::Reference), Some(Engine::Packed)] {
        let budget = Budget::unlimited().with_work(ALLOWED);
        let mut solver = Solver::new(&rules, &budget).with_engine(engine);
        solver.solve(&[heap(301)], 9).unwrap();
        let work = solver.work();
        drop(solver);
        assert!(work > 0);
        assert_eq!(budget.work_left(), Some(ALLOWED - work), "{engine:?}");
    }
}

#[test]
fn the_work_of_the_budget_ends_one_endless_position() {
    let rules = Rules::from_text("state n move n - 1 for k in 1..1e15 if k % 7 == 9").unwrap();
    let budget = Budget::unlimited().with_work(1_000_000);
    let mut solver = Solver::new(&rules, &budget).with_engine(Some(Engine::Reference));
    assert_eq!(solver.value(&heap(1)).unwrap_err().kind(), ErrorKind::Time);
}
