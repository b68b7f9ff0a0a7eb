//! Known games: which engine takes them, and sums, draws and long chains.

use grundy_base::{Budget, Outcome};
use grundy_lang::{Rules, State};
use grundy_solve::{Cell, Engine, Loopy, Solver, Want, heap_code, survey};

use crate::{compare, domain};

pub fn heap(n: u64) -> State {
    State(vec![n.into()])
}

#[test]
fn the_shape_of_the_rules_picks_the_engine() {
    let games = [
        ("state n move n - k for k in 1..n", Engine::Rays, 200),
        (
            "state a, b symmetric move (a - k, b) for k in 1..a move (a - k, b - k) for k in 1..min(a, b)",
            Engine::Rays,
            40,
        ),
        (
            "param m = 70 state n move n - k for k in 1..m",
            Engine::Intervals,
            300,
        ),
        (
            "state n move n - q for q in [1] + prime_powers(n)",
            Engine::Subtraction,
            300,
        ),
        (
            "state n move n - k * k * k for k in 1..n",
            Engine::Subtraction,
            250,
        ),
        (
            "state n split [a, n - k - a] for k in 1..2 for a in 0..n - k",
            Engine::Heaps,
            100,
        ),
        (
            "state n move n - k for k in 1..n split [a, n - a] for a in 1..n - 1",
            Engine::Compiled,
            150,
        ),
        (
            "state n where n != 9 move n - k for k in 1..99",
            Engine::Compiled,
            250,
        ),
        (
            "state n, q move (n - k, 2 * k) for k in 1..min(n, q)",
            Engine::Compiled,
            30,
        ),
        (
            "state n, q move (n - 1, q * 1000 + k) for k in 1..2 if q < 1e12",
            Engine::Compiled,
            5,
        ),
        (
            "state h: heaps move h[i := x] for i in indices(h) for x in 0..<h[i]",
            Engine::Packed,
            0,
        ),
    ];
    let budget = Budget::unlimited();
    for (text, engine, top) in games {
        let rules = Rules::from_text(text).unwrap();
        let mut solver = Solver::new(&rules, &budget);
        solver.table(&domain(&rules, top), Want::Values).unwrap();
        assert_eq!(solver.engine(), engine, "{text}");
        assert!(
            compare(&rules, &domain(&rules, top)).contains(&engine),
            "{text}"
        );
    }
}

#[test]
fn rule_files_give_their_heap_codes() {
    let games = [
        (
            "split [a, n - k - a] for k in 1..2 for a in 0..n - k",
            Some("0.77"),
        ),
        (
            "split [a, n - a] for a in 1..n - 1 if a != n - a",
            Some("4!.0"),
        ),
        (
            "split [a, n - 1 - a] for a in 1..(n - 1) / 2 move n - 1 if n > 1",
            Some("0.6"),
        ),
        ("split [a, n - a] for a in 2..n - 2", None),
    ];
    for (moves, code) in games {
        let found = heap_code(
            &Rules::from_text(&format!("state n {moves}")).unwrap(),
            &Budget::unlimited(),
        );
        assert_eq!(
            found.map(|code| code.to_string()).as_deref(),
            code,
            "{moves}"
        );
    }
}

#[test]
fn a_long_chain_needs_no_stack() {
    let rules = Rules::from_text("state n where n != 1 move n - 2").unwrap();
    let budget = Budget::unlimited();
    for (engine, n) in [
        (None, 10_000_002),
        (Some(Engine::Packed), 1_000_002),
        (Some(Engine::Reference), 100_002),
    ] {
        assert_eq!(
            Solver::new(&rules, &budget)
                .with_engine(engine)
                .value(&heap(n))
                .unwrap(),
            1
        );
    }
}

#[test]
fn misere_sums_are_searched_and_not_added() {
    let rules =
        Rules::from_text("state n move n - k for k in 1..n as \"take {k}\" misere").unwrap();
    let budget = Budget::unlimited();
    for engine in [None, Some(Engine::Reference), Some(Engine::Search)] {
        let mut solver = Solver::new(&rules, &budget).with_engine(engine);
        assert_eq!(
            solver.solve(&[heap(1), heap(1)], 9).unwrap().outcome,
            Outcome::N
        );
        assert_eq!(
            solver.solve(&[heap(2), heap(2)], 9).unwrap().outcome,
            Outcome::P
        );
        let solution = solver.solve(&[heap(1), heap(1), heap(5)], 9).unwrap();
        assert_eq!(
            solution
                .winning_moves
                .iter()
                .map(|won| (won.part, won.label.english()))
                .collect::<Vec<_>>(),
            [(2, "take 4".to_owned())]
        );
    }
}

#[test]
fn a_list_of_moves_says_whether_it_is_whole() {
    let rules = Rules::from_text("state n move n - k for k in 1..n").unwrap();
    let budget = Budget::unlimited();
    let counted = |most| {
        Solver::new(&rules, &budget)
            .solve(&[heap(3), heap(5), heap(7)], most)
            .map(|s| (s.winning_moves.len(), s.winning_moves_complete))
    };
    assert_eq!(
        [0, 2, 3].map(|most| counted(most).unwrap()),
        [(0, false), (2, false), (3, true)]
    );
}

#[test]
fn loopy_games_have_draws_and_winning_moves_make_progress() {
    let text = "loopy state n move w for w in [[], [0, 2], [1], [4], [3], [2, 0]][n]";
    let (rules, budget) = (Rules::from_text(text).unwrap(), Budget::unlimited());
    let mut loopy = Loopy::new(&rules, &budget).unwrap();
    let outcomes: Vec<_> = loopy
        .table(&domain(&rules, 5))
        .unwrap()
        .cells()
        .filter_map(Cell::outcome)
        .collect();
    assert_eq!(
        outcomes,
        [
            Outcome::P,
            Outcome::N,
            Outcome::P,
            Outcome::D,
            Outcome::D,
            Outcome::N
        ]
    );
    let solution = loopy.solve(&[heap(1)], 9).unwrap();
    assert_eq!(
        (
            solution
                .winning_moves
                .iter()
                .map(|won| &won.to[0])
                .collect::<Vec<_>>(),
            solution.moves_to_end
        ),
        (vec![&heap(0)], Some(1))
    );
    let seen = survey(&rules, &domain(&rules, 5), 9, u64::MAX, &budget).unwrap();
    assert_eq!(
        (seen.terminals, seen.cycle.unwrap().0.len()),
        (vec![(heap(0), Outcome::P)], 2)
    );
}
