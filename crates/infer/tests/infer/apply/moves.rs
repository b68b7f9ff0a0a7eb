use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_base::{Basis, Budget, Outcome, Solution, Status};
use grundy_infer::apply::{Claims, how_to_win, solve};
use grundy_lang::{Interpreter, Kind, Rules, State, Value};
use grundy_solve::Solver;

use crate::apply::{KAYLES, WYTHOFF, game};

const NIM: (&str, &str) = ("state n  move n - k for k in 1..n as \"take {k}\"", "n");
const GAMES: &[(&str, &str)] = &[
    NIM,
    WYTHOFF,
    KAYLES,
    (
        "param m = 1000000007  state n  move n - k for k in 1..m",
        "n % (m + 1)",
    ),
    (
        "state n  move n - k for k in [1] + prime_powers(n)",
        "n % 6",
    ),
    ("state n  move n - k for k in powers(2, n)", "n % 3"),
    (
        "state n  move n - k for k in 1..n if 2 * k >= n",
        "bit_length(n)",
    ),
    (
        "state n, q  move (n - k, 2 * k) for k in 1..min(n, q)",
        "n == 0 or q < zeckendorf(n)[0]",
    ),
    (
        "state a, b symmetric  lose if a == 0  move (a - k * b, b) for k in 1..a / b",
        "a == 0 or (a < b and b * b < a * (a + b))",
    ),
    (
        "state n  move n - k for k in 1..n  split [a, n - a] for a in 1..n - 1",
        "if n % 4 == 3 then n + 1 else if n > 0 and n % 4 == 0 then n - 1 else n",
    ),
    (
        "state h: list  move h[i := h[i] - k, i - 1 := h[i - 1] + k] for i in 1..len(h) - 1 for k in 1..h[i]",
        "xor(h[i] for i in indices(h) if i % 2 == 1)",
    ),
    (
        "state h: heaps  move g for g in product([0..x for x in h]) if 1 <= sum(int(g[i] < h[i]) for i in indices(h)) <= 2",
        "all(sum((x >> b) & 1 for x in h) % 3 == 0 for b in 0..bit_length(sum(h)))",
    ),
    (
        "state h: heaps  move h[i := x] for i in indices(h) for x in 0..h[i] - 1  misere",
        "xor(h) == int(all(x == 1 for x in h))",
    ),
    (
        "state a, b  move (a - i, b) for i in 1..a  move (a, b - i) for i in 1..b
         move (a - i, b - j) for i in 1..a for j in 1..b if abs(i - j) <= 1",
        "let i = abs(a - b) / 2 in abs(a - b) % 2 == 0 and min(a, b) == isqrt(2 * i * i)",
    ),
    (
        "state a, b where a >= 1 and b >= 1  move (x, n - x) for n in [a, b] for x in 1..n - 1",
        "trailing_zeros(((a - 1) | (b - 1)) + 1)",
    ),
    (
        "state n  split others for k in 0..2 for others in combinations(0..n - 1, k)",
        "2 * n + 1 - popcount(n) % 2",
    ),
    (
        "state h: list  win if xor(h) == 0  move remove(h, i) for i in indices(h)",
        "xor(h) != 0 and len(h) % 2 == 1",
    ),
];

/// A sum of legal states; of one, unless the values are known.
fn draw(rng: &mut Rng, rules: &Rules, claims: &Claims, most: u64, len: usize) -> Vec<State> {
    let budget = Budget::default();
    let parts = if claims.sg.is_some() {
        rng.usize(1..=3)
    } else {
        1
    };
    let states = std::iter::repeat_with(|| {
        let field = |kind| match kind {
            Kind::Natural => Value::from(rng.u64(..=most)),
            _ => Value::list((0..rng.usize(1..=len)).map(|_| rng.u64(..=most))),
        };
        let fields = rules
            .program()
            .fields
            .iter()
            .map(|field| field.kind)
            .map(field)
            .collect();
        Interpreter::new(rules, &budget).state(fields).unwrap()
    });
    states.flatten().take(parts).collect()
}

fn after(sum: &[State], part: usize, to: &[State]) -> Vec<State> {
    [&sum[..part], to, &sum[part + 1..]].concat()
}

fn listed(solution: &Solution<State>) -> BTreeSet<(usize, Vec<State>)> {
    solution
        .winning_moves
        .iter()
        .map(|found| (found.part, sorted(&found.to)))
        .collect()
}

fn sorted(sum: &[State]) -> Vec<State> {
    let mut sum = sum.to_vec();
    sum.sort();
    sum
}

#[test]
fn small_positions_get_exactly_the_solvers_moves() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::default());
    for (text, formula) in GAMES {
        // The interpreter tries every move, legal or not.
        let (rules, claims) = game(&text.replace("1000000007", "7"), formula);
        let mut solver = Solver::new(&rules, &budget);
        for _ in 0..8 {
            let most = if text.contains("state h") { 4 } else { 20 };
            let sum = draw(&mut rng, &rules, &claims, most, 4);
            let mut wanted = BTreeSet::new();
            for (part, state) in sum.iter().enumerate() {
                for option in Interpreter::new(&rules, &budget).options(state).unwrap() {
                    if solver.sum_value(&after(&sum, part, &option.to)).unwrap() == 0 {
                        wanted.insert((part, sorted(&option.to)));
                    }
                }
            }
            let solution = solve(&rules, &claims, &sum, 1000, &budget).unwrap();
            assert_eq!(listed(&solution), wanted, "{text} at {sum:?}");
            assert!(solution.winning_moves_complete, "{text} at {sum:?}");
        }
    }
}

#[test]
fn huge_positions_get_a_move_to_a_lost_one() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::default());
    for (text, formula) in GAMES {
        let (rules, claims) = game(text, formula);
        for _ in 0..6 {
            let sum = draw(&mut rng, &rules, &claims, 10u64.pow(18), 7);
            let solution = solve(&rules, &claims, &sum, 5, &budget).unwrap();
            assert_eq!(
                solution.winning_moves.is_empty(),
                solution.outcome == Outcome::P,
                "{text} at {sum:?}"
            );
            for found in solution
                .winning_moves
                .iter()
                .filter(|found| !found.to.is_empty())
            {
                let next = solve(
                    &rules,
                    &claims,
                    &after(&sum, found.part, &found.to),
                    0,
                    &budget,
                )
                .unwrap();
                assert_eq!(next.outcome, Outcome::P, "{text} at {sum:?}");
            }
        }
    }
}

#[test]
fn nim_gets_all_its_moves_with_their_labels() {
    let (rules, claims) = game(NIM.0, NIM.1);
    let heaps = [10u64.pow(18), 10u64.pow(18) - 1, 10u64.pow(18) + 12345];
    let (sum, total) = (
        heaps.map(|heap| State(vec![heap.into()])),
        heaps[0] ^ heaps[1] ^ heaps[2],
    );
    let solution = solve(&rules, &claims, &sum, 100, &Budget::default()).unwrap();
    let labels: Vec<_> = solution
        .winning_moves
        .iter()
        .map(|found| found.label.english())
        .collect();
    assert_eq!(
        labels,
        heaps.map(|heap| format!("take {}", heap - (heap ^ total)))
    );
    assert!(solution.winning_moves_complete);
    assert_eq!(solution.value, Some(total.into()));
    assert!(
        !solve(&rules, &claims, &sum, 2, &Budget::default())
            .unwrap()
            .winning_moves_complete
    );
}

#[test]
fn a_conjectured_value_does_not_pass_as_proved() {
    let (rules, mut claims) = game(NIM.0, NIM.1);
    claims.sg.as_mut().unwrap().status = Status::Conjectured;
    claims.p = game(NIM.0, "n == 0").1.p;
    let heap = State(vec![5.into()]);
    let alone = solve(
        &rules,
        &claims,
        std::slice::from_ref(&heap),
        1,
        &Budget::default(),
    )
    .unwrap();
    assert_eq!((alone.basis, alone.value), (Basis::Proved, None));
    assert_eq!(
        solve(
            &rules,
            &claims,
            &[heap.clone(), heap],
            1,
            &Budget::default()
        )
        .unwrap()
        .basis,
        Basis::Conjectured
    );
}

#[test]
fn advice_names_the_move() {
    let (rules, claims) = game(
        "param m = 1000  state n  move n - k for k in 1..m",
        "n % (m + 1) == 0",
    );
    let advice = how_to_win(&rules, &claims, &Budget::default())
        .unwrap()
        .unwrap()
        .english();
    assert!(advice.ends_with("did it: take n % (m + 1)."), "{advice}");
}

#[test]
fn advice_is_no_firmer_than_its_formula() {
    let (rules, mut claims) = game(NIM.0, NIM.1);
    let advice = |claims: &Claims| {
        how_to_win(&rules, claims, &Budget::default())
            .unwrap()
            .unwrap()
            .english()
    };
    assert!(advice(&claims).starts_with("Move to"));
    claims.sg.as_mut().unwrap().status = Status::Conjectured;
    assert!(advice(&claims).starts_with("If the conjecture holds"));
}

#[test]
fn advice_on_symmetric_fields_says_that_they_may_be_swapped() {
    // With a <= b, which is how the formula reads them, only b has anything to spare.
    let (rules, claims) = game(
        "state a, b symmetric  move (a - k, b) for k in 1..a",
        "a == b",
    );
    let advice = how_to_win(&rules, &claims, &Budget::default())
        .unwrap()
        .unwrap()
        .english();
    assert!(
        advice.contains("move to (a - k, b) with k = a - b")
            && advice.ends_with("may need them swapped."),
        "{advice}"
    );

    // The formula's `b - a` is never negative, whichever way round the rule sees the fields.
    let (rules, claims) = game(
        "state a, b symmetric  move (a - k, b) for k in 1..min(a - b, 999)",
        "(b - a) % 1000 == 0",
    );
    let advice = how_to_win(&rules, &claims, &Budget::default())
        .unwrap()
        .unwrap()
        .english();
    assert!(
        advice.contains("k = (max(a, b) - min(a, b)) % 1000"),
        "{advice}"
    );
}

#[test]
fn advice_is_in_the_words_of_the_label() {
    let (rules, claims) = game(
        "state n  move n - k for k in 1..1000 as \"eat {k} beans\"",
        "let r = n % 1001 in r == 0",
    );
    let advice = how_to_win(&rules, &claims, &Budget::default());
    let advice = advice.unwrap().unwrap().english();
    assert!(advice.ends_with("did it: eat n % 1001 beans."), "{advice}");
}
