//! Facts are true, definitions are exact, and a relaxed formula keeps every solution.

use super::*;
use crate::automata::decide::relax::{Effort, Scope, mention};

/// Asserts every fact that the solver has about the atoms of `terms`. Says how many there were.
fn check_facts(terms: Vec<Term>, theory: &Theory, effort: Effort, points: &[Point]) -> usize {
    let (mut solver, formula) = (solver(theory), mention(terms));
    let mut scope = Scope {
        variables: (0..BOUND).collect(),
        free: BOUND as usize,
        effort,
        ..Scope::default()
    };
    if effort != Effort::None && solver.find_list_invariants(&formula, &mut scope).is_err() {
        return 0;
    }
    if solver.bind(&formula, &mut scope).is_err() {
        return 0;
    }
    let facts = solver.facts(&scope);
    for fact in &facts {
        for point in points {
            assert!(
                point.satisfies(fact),
                "a false fact: {}\nat {point:?}\nin {theory:?}",
                formula_text(fact)
            );
        }
    }
    facts.len()
}

#[test]
fn facts_about_each_function_are_true() {
    let [x, y, z] = free();
    let pool = [
        x.clone(),
        x.clone(),
        y.clone(),
        z.clone(),
        &x - &y,
        &x - 1,
        &y * 2,
        &z + 1,
        1.into(),
        x.least(&y),
    ];
    let mut count = 0;
    for seed in seeds(40) {
        let random = &mut Rng::with_seed(seed);
        let theory = theory(random);
        let (all, points) = (
            functions(&solver(&theory), random),
            points(40, &[3, 6, 40], theory.numeration, random),
        );
        for function in &all {
            // Many facts tie two applications of one function together.
            let chosen = [
                function.clone(),
                function.clone(),
                function.clone(),
                pick(&all, random),
            ];
            let terms =
                chosen.map(|function| function.clone().of(arguments(&function, &pool, random)));
            count += check_facts(terms.into(), &theory, Effort::None, &points);
        }
    }
    assert!(count > 5000, "{count}");
}

#[test]
fn facts_about_divisors_and_powers_are_true() {
    let [x, y, z] = free();
    let unary = |function: Function, x: &Term| function.of(vec![x.clone()]);
    let mut count = 0;
    for seed in seeds(150) {
        let random = &mut Rng::with_seed(seed);
        let (theory, modulus) = (
            theory(random),
            pick(&[y.clone(), &y + 1, &y - 1, &y - &z], random),
        );
        let dividend = pick(&[x.clone(), &x * 2, &x - 3], random);
        let mut terms = vec![
            dividend.remainder(&modulus),
            (&dividend - &z).remainder(&modulus),
            dividend.quotient(&modulus),
            (&dividend - &z).quotient(&modulus),
            &z * &modulus,
            &x * &y,
            Function::IsPower.of(vec![z.clone(), y.clone()]),
            unary(Function::Member(Set::Primes), &x),
            unary(Function::Member(Set::Primes), &y),
            unary(Function::FactorCount, &x),
        ];
        terms.retain(|_| random.u8(..3) > 0);
        let points = points(150, &[4, 10, 40], theory.numeration, random);
        count += check_facts(terms, &theory, Effort::None, &points);
    }
    assert!(count > 3000, "{count}");
}

#[test]
fn facts_about_lists_are_true() {
    let [x, y, z] = free();
    let indices = [x.clone(), y.clone(), z, &x - 1, &y + 1, 0.into(), 1.into()];
    let mut count = 0;
    for seed in seeds(80) {
        let random = &mut Rng::with_seed(seed);
        let list = pick(&LISTS, random);
        let mut terms = vec![
            list.item(&pick(&indices, random)),
            pick(&LISTS, random).item(&x),
        ];
        for _ in 0..random.usize(1..4) {
            let fold = fold(list, random);
            for _ in 0..2 {
                let omitted: Vec<Term> = (0..random.usize(..4))
                    .map(|_| pick(&indices, random))
                    .collect();
                terms.push(fold.without(&omitted));
            }
        }
        let theory = Theory {
            lemmas: vec![Lemma::Folds],
            ..Theory::default()
        };
        let effort = pick(&[Effort::None, Effort::EachFold, Effort::Jointly], random);
        count += check_facts(
            terms,
            &theory,
            effort,
            &points(60, &[2, 5], theory.numeration, random),
        );
    }
    assert!(count > 2000, "{count}");
}

#[test]
fn an_automaton_gives_a_function_its_value_and_no_other() {
    let ([x, y, _], result) = (free(), Term::variable(BOUND));
    let pool = [
        x.clone(),
        x.clone(),
        y,
        &x - 4,
        (-2).into(),
        0.into(),
        3.into(),
        512.into(),
    ];
    let mut count = 0;
    for seed in seeds(24) {
        let random = &mut Rng::with_seed(seed);
        let theory = Theory {
            numeration: NUMERATIONS[seed as usize % NUMERATIONS.len()],
            ..Theory::default()
        };
        let mut solver = solver(&theory);
        for function in functions(&solver, random) {
            let term = Term::raw(function.clone(), arguments(&function, &pool, random));
            let equation = Formula::new(Kind::Test(Test::Zero, &result - &term));
            if !solver.is_exact(&equation) {
                continue;
            }
            let Ok(graph) = solver.solve(&equation) else {
                continue;
            };
            count += 1;
            for mut point in points(40, &[6, 40, 2000], theory.numeration, random) {
                let value = point.value(&term);
                for offered in [
                    value.clone(),
                    &value + 1,
                    &value / 2,
                    random.u32(..8).into(),
                ] {
                    point.numbers.insert(BOUND, offered.clone());
                    let found = graph.contains(|variable| point.numbers[&variable].clone());
                    assert_eq!(found, offered == value, "{} at {point:?}", term_text(&term));
                }
            }
        }
    }
    assert!(count > 100, "{count}");
}

/// Asserts that neither relaxing nor deciding loses a point that satisfies `formula`. Says whether there was one.
fn check_relaxed(formula: &Formula, theory: &Theory, effort: Effort, points: &[Point]) -> bool {
    let mut solver = solver(theory);
    let Ok(relaxed) = solver.relax(formula, effort) else {
        return false;
    };
    let solutions: Vec<&Point> = points
        .iter()
        .filter(|point| point.satisfies(formula))
        .collect();
    let context = format!("{}\nin {theory:?}", formula_text(formula));
    for point in &solutions {
        assert!(
            point.satisfies(&relaxed),
            "relaxing loses {point:?}\nof {context}"
        );
    }
    let is_empty = solver
        .capped(300, |solver| solver.is_empty_by_cases(&relaxed))
        .unwrap();
    assert!(
        solutions.is_empty() || is_empty != Some(true),
        "deciding loses every solution of {context}"
    );
    !solutions.is_empty()
}

#[test]
fn comparisons_of_quotients_are_multiplied_out_exactly() {
    let [x, y, z] = free();
    for seed in seeds(200) {
        let random = &mut Rng::with_seed(seed);
        let mut sum = &z * random.i32(-2..3) + random.i32(-3..4);
        for _ in 0..random.usize(1..3) {
            let (dividend, divisor) = (
                pick(&[&x - 2, x.clone(), z.clone()], random),
                pick(&[&y - 1, &y + 0], random),
            );
            sum = sum + Function::Quotient.of(vec![dividend, divisor]) * random.i32(-2..3);
        }
        let formula = pick(&[sum.at_most(0), sum.equals(0)], random);
        let relaxed = solver(&Theory::default())
            .relax(&formula, Effort::None)
            .unwrap();
        for point in points(60, &[4, 20], Numeration::BINARY, random) {
            assert_eq!(
                point.satisfies(&relaxed),
                point.satisfies(&formula),
                "{} at {point:?}",
                formula_text(&formula)
            );
        }
    }
}

#[test]
fn a_search_for_a_number_keeps_its_solutions() {
    let ([x, y, z], sought) = (free(), Term::variable(BOUND));
    let factors = |number: &Term| Function::FactorCount.of(vec![number.clone()]);
    let divides = sought.at_least(1) & sought.at_most(&x) & x.remainder(&sought).equals(0);
    let ranges = [
        divides.clone(),
        divides,
        sought.at_most(x.quotient(&y)),
        sought.below(&x),
    ];
    let goals = [
        factors(&sought).equals(&z),
        factors(&x.quotient(&sought)).equals(&z),
        x.quotient(&sought).is_in(Set::Primes),
        sought.is_in(Set::Primes) & sought.above(&z),
        (&x - &sought * &y).equals(&z),
        Function::Gcd
            .of(vec![sought.least(&3.into()), y.clone()])
            .equals(&z),
        (&x - &sought).remainder(&y).equals(&z),
        (&x - &sought).is_multiple_of(2) & sought.above(&y),
    ];
    let mut count = 0;
    for seed in seeds(120) {
        let random = &mut Rng::with_seed(seed);
        let theory = Theory {
            numeration: pick(&NUMERATIONS[..2], random),
            ..theory(random)
        };
        let found = Formula::exists([BOUND], pick(&ranges, random) & pick(&goals, random));
        let formula = pick(&[!&found, !&found, found], random);
        let points = points(30, &[4, 20], theory.numeration, random);
        count += usize::from(check_relaxed(&formula, &theory, Effort::None, &points));
    }
    assert!(count > 80, "{count}");
}

#[test]
fn a_search_for_an_item_keeps_its_solutions() {
    let ([x, ..], index) = (free(), Term::variable(BOUND));
    let theory = Theory {
        lemmas: vec![Lemma::Folds],
        ..Theory::default()
    };
    let mut count = 0;
    for seed in seeds(50) {
        let random = &mut Rng::with_seed(seed);
        let list = pick(&LISTS, random);
        let (item, first, second) = (list.item(&index), fold(list, random), fold(list, random));
        let goals = [
            Combine::Xor.of(&item, &first.total()).below(&item),
            first.without(std::slice::from_ref(&index)).equals(&x),
            first
                .without(&[index.clone(), x.clone()])
                .below(first.without(std::slice::from_ref(&index))),
            first.share(&index).above(0),
            item.at_least(first.total()),
        ];
        let found = Formula::exists([BOUND], list.has(&index) & pick(&goals, random));
        // A sum that is asserted to be 0 brings facts of its own.
        let known = pick(
            &[
                second.total().equals(0),
                second.total().above(&x),
                true.into(),
            ],
            random,
        );
        let formula = known & pick(&[!&found, !&found, found], random);
        let effort = pick(
            &[Effort::EachFold, Effort::Jointly, Effort::AllFolds],
            random,
        );
        count += usize::from(check_relaxed(
            &formula,
            &theory,
            effort,
            &points(60, &[2, 5], theory.numeration, random),
        ));
    }
    assert!(count > 25, "{count}");
}
