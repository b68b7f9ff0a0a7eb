//! Random expressions: the translation has the interpreter's value, and what that finds true is among the solver's solutions.

use std::time::Duration;

use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::{Formula, Interpreter, Rules, Type, Value};
use grundy_verify::Proof;
use grundy_verify::automata::{Lemma, Numeration, Point, Theory};
use grundy_verify::parts::{Session, on_large_stack};

/// Each `#` is a number, `@` a variable, `$` a small constant and `?` a condition.
const NUMBERS: &str = "# + #; # - #; $ * #; @ * @; # / $; # % $; # / -$; # % -$; # / (@ + 1); # % (@ + 1); @ / @; @ % @; @ / @ * @;
    # & #; # | #; # ^ #; # & 3; # % 512; ~#; @ & -@; # >> $; # << 2; abs(#); min(#, #); max(#, #, $); gcd(#, #); isqrt(#);
    isqrt(5 * @ * @); isqrt(2 * (a - b) ** 2); popcount(#); popcount(@) % $; bit_length(#); bit_length(@) % $; lowbit(#);
    trailing_zeros(#); 2 ** (bit_length(@) - 1); 1 << trailing_zeros(@); if ? then # else #; int(?); [3, 1, 4][#];
    [#, #][@ % 2]; zeckendorf(@)[0]; zeckendorf(@)[1]; last(zeckendorf(@)); len(zeckendorf(@)); sum(digits(@, 3)) % $;
    len(digits(@, 3)); last(digits(@, 3)); digits(@, 3)[1]; count(digits(@, 2), 0); len(powers(2, #)); last(powers(3, #));
    last(fibs(#)); mex([#, #]); sum([#] * #); xor([@] * #); sorted([#, #, #])[1]; len(#..#); (#..#)[@]; @ * @ % 3;
    sum(x * @ for x in 1..3 if ?); [#, #, #][@ := #][1]; remove([#, #, #], @)[1]; len([1, 2, 3][#:#]); ([#] + (@..9))[@];
    len(prime_factors(#)); len(prime_factors(@)) % 2; prime_factors(@)[0]; @ / (2 * @); @ / ($ * @) % 2; @ / lowbit(@) % 2";
const CONDITIONS: &str = "# == #; # < #; # <= #; # == $; # > $; ? and ?; ? or ?; not ?; is_prime(#); is_prime_power(#); is_square(#);
    is_fib(#); is_power(#, 2); is_power(#, 4); is_power(#, 3); # in [1, 4, 9]; # in #..#; @ in divisors(#); @ % @ == 0;
    b * b < a * (a + b); b * b <= a * (a + b); (a - b) ** 2 >= 2 * b * b; @ * @ <= 20; a * a + b * b <= 0; (#, #) < (#, #);
    bit_length(@) < trailing_zeros(@) + $; bit_length(@) == bit_length(@); [#, #] == [#] * @; is_prime(@ / 2) and a % b == 0;
    any(x * b == a for x in 0..a); any(a - x * b == $ for x in 1..a / b); all(x % $ != 1 for x in divisors(@));
    any(is_prime(@ - x) for x in powers(2, a)); any(a / x == b for x in divisors(a)); any(is_prime(a / x / 2) for x in divisors(a));
    any(x ^ y == b for (x, y) in partitions(a, 2)); any(sum(c) == b for c in combinations(1..a, 2));
    all(x % (b + 1) != 1 for x in @..a); any(x + y == b for (x, y) in product([0..a, [$, @]]));
    any(2 ** i == # for i in 0..bit_length(@)); all((@ >> i) & 1 == 1 for i in $..bit_length(@) - 1); # in digits(@, 3); is_power(#, @);
    any((a - x) % (b + 1) == a % (b + 1) + $ for x in powers(b, a)); any((a - x) % (b - 1) + 1 == a % (b - 1) for x in powers(b, a));
    any(x > @ for x in digits(@, 4)); any(len(prime_factors(x)) == b for x in divisors(a)); @ in prime_factors(@);
    any(len(prime_factors(a / p)) == $ for p in prime_factors(a)); any(gcd(min(k, 3), a) == $ for k in 0..a / b)";

/// Each `L` is a list.
const LIST_NUMBERS: &str =
    "sum(L); xor(L); len(L); min(L); max(L); count(L, $); L[0]; L[a]; last(L); xor(x % $ for x in L);
    sum(int(x > $) for x in L); let g = L in xor(g[i] for i in indices(g) if i % 2 == 1); # + #; # % 2;
    let g = L in sum(abs(g[i] - g[i - 1]) for i in 1..len(g) - 1); sorted(L)[0]; last(sorted(L)); L[a - b];
    sum(count(h, x) for x in L); max(L) - max(L); min(L) - min(L); max(x + max(remove(h, a)) for x in L);
    sum(int(h[i] == max(h[i := 0])) for i in indices(h)); let g = L in sum(g[i] * i for i in indices(g) if i != a);
    sum(if i == a then b else h[i] for i in indices(h)); xor(h[i] for i in indices(h) if i + 1 != b);
    let g = h[a := 1] in sum(g[i + 1] + gcd(min(i, 2), 6) for i in 0..len(h) - 2)";
const LIST_CONDITIONS: &str = "# == #; # < #; # == $; ? and ?; not ?; all(x <= # for x in L); any(x < # for x in L); $ in L;
    L == [1, 2]; L == L; a in [i for i in indices(h) if h[i] > b]; sum(L) <= sum(L); sum(L) + len(L) < sum(L);
    all(x % 2 == 0 for x in h) and ?; any(h[i] > # for i in indices(h)); any(xor(rest) < x for (x, rest) in picks(h));
    any(xor(h[i := x]) == a for i in indices(h) for x in 0..h[i] - 1); any(sum(remove(h, i)) % 2 == a for i in indices(h))";
const LISTS: &str =
    "h; h; h; h[a := $]; h[a := b, b := a]; remove(h, a); remove(h[b := 1], a); h + [a]; h[1:]; h[:len(h) - 1];
    h[:a] + [b] + h[a + 1:]; h[:a] + h[a + 2:]; h[a:b]; reversed(h); [x for x in h if x > 1]; if a > 0 then h else [b];
    h[2:]; h[a - 2:]; h[1:len(h) - 1]; h[:len(h) - 2]; h[:a - 1] + h[a:]; [a] + h; h * b; h[a := 0][b := 0][a := 3];
    h[1:][a := b]; [h[i] for i in 1..len(h) - 1]; [x for x in h for y in 1..2]; [h[a := 7][i] for i in indices(h)];
    remove(remove(h, a), b); remove(h, a)[b := 2]; [x + a for x in h]; [x / 2 for x in h]; [h[i] * (i % 2) for i in indices(h)]";

fn expression(pattern: &str, depth: u32, lists: bool, random: &mut Rng) -> String {
    let (numbers, conditions) = if lists {
        (LIST_NUMBERS, LIST_CONDITIONS)
    } else {
        (NUMBERS, CONDITIONS)
    };
    let fill = |symbol: char| {
        let menu = match symbol {
            '@' => "a; b",
            '$' => "1; 2; 3; 5",
            '#' if depth == 0 || random.u32(..4) == 0 => "a; b; a; b; 2; 70; a - 3",
            '?' if depth == 0 => "a < b; a % 2 == 0",
            '#' => numbers,
            '?' => conditions,
            'L' => LISTS,
            other => return other.to_string(),
        };
        let chosen = random
            .choice(menu.split(';').collect::<Vec<_>>())
            .unwrap()
            .trim();
        format!(
            "({})",
            expression(chosen, depth.saturating_sub(1), lists, random)
        )
    };
    pattern.chars().map(fill).collect()
}

fn theory(lists: bool, random: &mut Rng) -> Theory {
    let numerations = [
        Numeration::BINARY,
        Numeration::BINARY,
        Numeration::Base(3),
        Numeration::Base(4),
        Numeration::ZECKENDORF,
    ];
    let optional = [
        Lemma::Quotients,
        Lemma::Ends,
        Lemma::Divisors,
        Lemma::Factors,
        Lemma::Counts,
    ];
    let lemmas = if lists {
        vec![Lemma::Folds]
    } else {
        optional.into_iter().filter(|_| random.bool()).collect()
    };
    let numeration = if lists {
        Numeration::BINARY
    } else {
        random.choice(numerations).unwrap()
    };
    Theory {
        numeration,
        modulus: random.choice([1, 2, 4, 6]).unwrap(),
        listed: random.u32(..8),
        lemmas,
    }
}

/// Compares one condition and its negation at some positions. Says whether the solver got through.
fn compare(
    rules: &Rules,
    text: &str,
    theory: Theory,
    positions: &[Vec<Value>],
) -> grundy_base::Result<()> {
    let (budget, unlimited) = (
        Budget::default().with_time(Duration::from_millis(200)),
        Budget::default(),
    );
    let mut session = Session::new(
        rules,
        &[],
        &Proof {
            theory: theory.clone(),
            ..Proof::default()
        },
        false,
        &budget,
        3000,
    )?;
    let (property, fields) = (
        session.game.property(text, rules.axes(), Type::Bool)?,
        session.game.fields.clone(),
    );
    let truth = session
        .game
        .ask(&property, &true.into(), &fields)?
        .truth()?;
    let faults = session
        .game
        .evaluator
        .faults
        .iter()
        .map(|fault| &fault.path & &fault.condition);
    let faults = faults
        .map(|fault| session.solver.solve(&fault))
        .collect::<grundy_base::Result<Vec<_>>>()?;
    let variable = |at: usize| fields[at].int().unwrap().as_variable().unwrap();
    let bound_in_faults = session.game.evaluator.faults.iter().any(|fault| {
        (&fault.path & &fault.condition)
            .variables()
            .iter()
            .any(|v| ![variable(0), variable(1)].contains(v))
    });
    let beyond = session
        .game
        .evaluator
        .faults
        .iter()
        .any(|fault| !fault.real)
        && bound_in_faults;
    let (exact, sets) = (
        session.solver.is_exact(&truth),
        [
            session.solver.solve(&!&truth)?,
            session.solver.solve(&truth)?,
        ],
    );
    let formula = Formula::from_text(rules, text, Type::Bool).unwrap();
    for position in positions {
        let point = |own| {
            position[usize::from(own != variable(0))]
                .as_int()
                .unwrap()
                .big()
                .into_owned()
        };
        let (faulty, context) = (faults.iter().any(|fault| fault.contains(point)), || {
            format!("{text} at {position:?} in {theory:?}")
        });
        match Interpreter::new(rules, &unlimited).formula(&formula, position) {
            Err(error) => assert!(
                faulty || bound_in_faults || error.is_limit(),
                "an error is missed: {}",
                context()
            ),
            Ok(_)
                if beyond
                    || (faulty
                        && session
                            .game
                            .evaluator
                            .faults
                            .iter()
                            .any(|fault| !fault.real)) => {}
            Ok(value) => {
                let holds = usize::from(value == Value::Bool(true));
                assert!(
                    sets[holds].contains(point),
                    "a solution is missed: {}",
                    context()
                );
                assert!(
                    !exact || !sets[1 - holds].contains(point),
                    "not exact: {}",
                    context()
                );
            }
        }
    }
    Ok(())
}

/// Two numbers below one of `tops`, and a short list if the rules have one.
fn position(rules: &Rules, tops: [u32; 3], random: &mut Rng) -> Vec<Value> {
    let top = random.choice(tops).unwrap();
    let mut fields: Vec<Value> = vec![random.u32(..top).into(), random.u32(..top).into()];
    if rules.axes().len() > 2 {
        fields.push(Value::list(
            (0..random.u32(..6))
                .map(|_| random.u32(..2 * top))
                .collect::<Vec<_>>(),
        ));
    }
    rules.arrange_axes(&fields).unwrap().unwrap()
}

/// Compares the translation of a number with the interpreter, with no solver between. Fails if there is none.
fn evaluate(rules: &Rules, text: &str, positions: &[Vec<Value>]) -> grundy_base::Result<()> {
    let budget = Budget::default();
    let mut game = Session::new(rules, &[], &Proof::default(), false, &budget, 1)?.game;
    let (property, fields) = (
        game.property(text, rules.axes(), Type::Int)?,
        game.fields.clone(),
    );
    let term = game.ask(&property, &true.into(), &fields)?.int()?;
    let variables = [0, 1].map(|at| fields[at].int().unwrap().as_variable().unwrap());
    let formula = Formula::from_text(rules, text, Type::Int).unwrap();
    let number = |value: &Value| value.as_int().unwrap().big().into_owned();
    for position in positions {
        // No loop in the menus goes further at these positions.
        let mut point = Point {
            reach: 18,
            ..Point::default()
        };
        point
            .numbers
            .extend(variables.into_iter().zip(position[..2].iter().map(number)));
        for (list, items) in game.evaluator.lists.iter().zip(&position[2..]) {
            point
                .lists
                .insert(*list, items.items().iter().map(number).collect());
        }
        let is_faulty = |real: bool| {
            game.evaluator
                .faults
                .iter()
                .filter(|fault| fault.real == real)
                .any(|fault| {
                    let occurs = &fault.path & &fault.condition;
                    let loops: Vec<_> = occurs
                        .variables()
                        .iter()
                        .copied()
                        .filter(|own| !variables.contains(own))
                        .collect();
                    point.satisfies(&grundy_verify::automata::Formula::exists(loops, occurs))
                })
        };
        if is_faulty(false) {
            continue;
        }
        match Interpreter::new(rules, &budget).formula(&formula, position) {
            Ok(value) => assert_eq!(point.value(&term), number(&value), "{text} at {position:?}"),
            Err(error) => assert!(
                error.is_limit() || is_faulty(true),
                "an error is missed: {text} at {position:?}"
            ),
        }
    }
    Ok(())
}

#[test]
fn a_translation_has_the_value_that_the_interpreter_gives() {
    for state in [
        "state a, b",
        "state a, b, h: list",
        "state a, b, h: heaps",
        "state a, b, h: bag",
    ] {
        let (rules, count) = (Rules::from_text(state).unwrap(), 600 * crate::rounds());
        let lists = rules.axes().len() > 2;
        let translated = (0..count).filter(|&seed| {
            let random = &mut Rng::with_seed(seed);
            let text = expression(
                random.choice(["#", "int(?)"]).unwrap(),
                1 + random.u32(..2),
                lists,
                random,
            );
            let tops = if lists { [2, 3, 4] } else { [3, 6, 14] };
            let positions: Vec<_> = (0..30).map(|_| position(&rules, tops, random)).collect();
            on_large_stack(|| evaluate(&rules, &text, &positions)).is_ok()
        });
        assert!(translated.count() as u64 > count / 2);
    }
}

fn compare_many(rules: &str, lists: bool, count: u64, depth: u32) {
    let rules = Rules::from_text(rules).unwrap();
    let decided = (0..count * crate::rounds()).filter(|&seed| {
        let random = &mut Rng::with_seed(seed);
        let (text, theory) = (
            expression("?", depth + random.u32(..2), lists, random),
            theory(lists, random),
        );
        let tops = if lists { [2, 3, 4] } else { [6, 20, 70] };
        let positions: Vec<_> = (0..120).map(|_| position(&rules, tops, random)).collect();
        on_large_stack(|| compare(&rules, &text, theory, &positions)).is_ok()
    });
    assert!(decided.count() as u64 > count * crate::rounds() / 4);
}

#[test]
fn expressions_of_numbers() {
    compare_many("state a, b", false, 500, 2);
}

#[test]
fn expressions_of_lists() {
    compare_many("state a, b, h: list", true, 90, 2);
    compare_many("state a, b, h: heaps", true, 60, 2);
}
