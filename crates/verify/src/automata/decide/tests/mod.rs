//! Everything that the solver asserts, held against the plain meaning of its atoms on small numbers and lists.

mod facts;
mod rewritings;

use std::ops::Range;

use fastrand::Rng;
use grundy_base::Budget;
use num_bigint::BigInt;

use crate::automata::logic::{Atom, Kind, Op, Reduce, Test};
use crate::automata::{
    Bitwise, Combine, Fold, Formula, Function, Lemma, List, Machine, Numeration, Point, Set,
    Solver, Term, Theory, Variable,
};

const NUMERATIONS: [Numeration; 6] = [
    Numeration::BINARY,
    Numeration::Base(3),
    Numeration::Base(4),
    Numeration::Base(6),
    Numeration::ZECKENDORF,
    Numeration::Ostrowski(2),
];
const LISTS: [List; 2] = [
    List {
        name: 0,
        positive: false,
    },
    List {
        name: 1,
        positive: true,
    },
];
const COMBINES: [Combine; 4] = [
    Combine::Sum,
    Combine::Xor,
    Combine::Max,
    Combine::MinPositive,
];
/// The variable of folds and quantifiers. Those below it are free.
const BOUND: Variable = 3;

/// The seeds of a test: `count` of them, times what `GRUNDY_ROUNDS` says.
fn seeds(count: u64) -> Range<u64> {
    0..count
        * std::env::var("GRUNDY_ROUNDS")
            .ok()
            .and_then(|rounds| rounds.parse().ok())
            .unwrap_or(1)
}

fn pick<T: Clone>(items: &[T], random: &mut Rng) -> T {
    items[random.usize(..items.len())].clone()
}

fn free() -> [Term; 3] {
    [0, 1, 2].map(Term::variable)
}

/// Points with numbers below one of `tops`. Small ones often meet, as equal indices and divisors must.
fn points(count: usize, tops: &[u32], numeration: Numeration, random: &mut Rng) -> Vec<Point> {
    let point = |_| {
        let mut point = Point {
            numeration,
            reach: tops.iter().sum::<u32>() + 8,
            ..Point::default()
        };
        for variable in 0..BOUND {
            let top = pick(tops, random);
            point.numbers.insert(variable, random.u32(..top).into());
        }
        for list in LISTS {
            let (least, top) = (u32::from(list.positive), pick(&[2, 4, 9], random));
            point.lists.insert(
                list,
                (0..random.usize(..6))
                    .map(|_| random.u32(least..=top).into())
                    .collect(),
            );
        }
        point
    };
    (0..count).map(point).collect()
}

fn theory(random: &mut Rng) -> Theory {
    let all = [
        Lemma::Quotients,
        Lemma::Ends,
        Lemma::Divisors,
        Lemma::Factors,
        Lemma::Counts,
    ];
    Theory {
        numeration: pick(&NUMERATIONS, random),
        modulus: pick(&[1, 2, 3, 4, 6, 12], random),
        listed: random.u32(..8),
        lemmas: all.into_iter().filter(|_| random.bool()).collect(),
    }
}

fn solver(theory: &Theory) -> Solver {
    Solver::new(theory.clone(), &Budget::unlimited(), 3000)
}

/// What the item at [`BOUND`] may give to a fold.
fn share(list: List, random: &mut Rng) -> Term {
    let (index, [x, ..]) = (Term::variable(BOUND), free());
    let item = list.item(&index);
    let shares = [
        item.clone(),
        &item + 1,
        &item - 2,
        item.remainder(&2.into()),
        item.above(1).indicator(),
        item.equals(1).indicator(),
        item.above(&x).indicator(),
        Term::choice(&index.is_multiple_of(2), &item, 0),
        &item - list.item(&(&index - 1)),
    ];
    pick(&shares, random)
}

fn fold(list: List, random: &mut Rng) -> Fold {
    Fold::new(list, pick(&COMBINES, random), BOUND, &share(list, random))
}

/// One function of each kind, or more where its parameters matter.
fn functions(solver: &Solver, random: &mut Rng) -> Vec<Function> {
    use Function::*;
    let own = solver.theory.numeration;
    let (numeration, list) = (
        pick(&[own, pick(&NUMERATIONS, random)], random),
        pick(&LISTS, random),
    );
    let weights = (0..numeration.radix()).map(|_| random.u32(..3)).collect();
    let reduce = pick(
        &[None, Some(Reduce::Modulo(3)), Some(Reduce::AtMost(2))],
        random,
    );
    // The parity of the digits' sum, where only an odd one gives a value.
    let next = (0..2)
        .map(|state| {
            (0..own.radix() as u32)
                .map(|digit| (state + digit) % 2)
                .collect()
        })
        .collect();
    let machine = Machine {
        next,
        output: vec![None, Some(5)],
        reads_value: false,
    };
    let extreme = Fold::new(
        list,
        pick(&COMBINES[2..], random),
        BOUND,
        &share(list, random),
    );
    vec![
        Clip,
        Product,
        Quotient,
        Remainder,
        Bits(Bitwise::And),
        Bits(Bitwise::Or),
        Bits(Bitwise::Xor),
        Highest(numeration),
        Lowest(numeration),
        Log(pick(&[2, 3], random)),
        Digits(numeration, weights, reduce),
        Table([3, 0, 1, 4].into()),
        TimesRoot(pick(&[2, 3, 5, 8, 20], random).into()),
        SquareRoot,
        Gcd,
        Member(Set::Primes),
        Member(Set::PrimePowers),
        Member(Set::Squares),
        Member(Set::Places(numeration)),
        IsPower,
        Core(pick(&[2, 3], random)),
        LeastFactor,
        GreatestDivisor,
        FactorCount,
        Graph(solver.graph(&machine, 1).unwrap()),
        Item(list),
        Total(fold(list, random)),
        Others(extreme),
        Unknown(7),
    ]
}

/// Arguments for a function, drawn from `pool`. A new kind of function belongs in [`functions`] too.
fn arguments(function: &Function, pool: &[Term], random: &mut Rng) -> Vec<Term> {
    use Function::*;
    let count = match function {
        Clip | Highest(_) | Lowest(_) | Log(_) | Digits(..) | Table(_) | TimesRoot(_)
        | SquareRoot | Member(_) => 1,
        Core(_) | LeastFactor | GreatestDivisor | FactorCount | Graph(_) | Item(_) => 1,
        Quotient | Remainder | Bits(_) | Gcd | IsPower | Unknown(_) => 2,
        Product => pick(&[2, 2, 3], random),
        Total(fold) => fold.context().len(),
        Others(fold) => random.usize(1..4) + fold.context().len(),
    };
    (0..count).map(|_| pick(pool, random)).collect()
}

/// A term on one line, for the message of a failure.
fn term_text(term: &Term) -> String {
    let mut parts: Vec<String> = Vec::new();
    for (atom, weight) in term.parts() {
        parts.push(if *weight == BigInt::from(1) {
            atom_text(atom)
        } else {
            format!("{weight}*{}", atom_text(atom))
        });
    }
    if parts.is_empty() || *term.offset() != BigInt::ZERO {
        parts.push(term.offset().to_string());
    }
    parts.join(" + ")
}

fn terms_text(terms: &[Term]) -> String {
    terms.iter().map(term_text).collect::<Vec<_>>().join(", ")
}

fn atom_text(atom: &Atom) -> String {
    let folded = |fold: &Fold| {
        format!(
            "{:?} over list {} of {}",
            fold.combine,
            fold.list.name,
            term_text(&fold.share)
        )
    };
    match &**atom {
        Op::Variable(Fold::INDEX) => "index".into(),
        Op::Variable(variable) => format!("x{variable}"),
        Op::Choice { test, yes, no, .. } => {
            format!(
                "(if {} then {} else {})",
                formula_text(test),
                term_text(yes),
                term_text(no)
            )
        }
        Op::Apply(function, arguments) => {
            let name = match function {
                Function::Item(list) => format!("Item[{}]", list.name),
                Function::Total(fold) => format!("Total[{}]", folded(fold)),
                Function::Others(fold) => format!("Others[{}]", folded(fold)),
                Function::Graph(_) => "Graph".into(),
                other => format!("{other:?}"),
            };
            format!("{name}({})", terms_text(arguments))
        }
    }
}

fn formula_text(formula: &Formula) -> String {
    match formula.kind() {
        Kind::Test(Test::AtMostZero, term) => format!("{} <= 0", term_text(term)),
        Kind::Test(Test::Zero, term) => format!("{} == 0", term_text(term)),
        Kind::Test(Test::MultipleOf(modulus), term) => {
            format!("{modulus} divides {}", term_text(term))
        }
        Kind::Holds(_, arguments) => format!("holds({})", terms_text(arguments)),
        Kind::Not(inner) => format!("not ({})", formula_text(inner)),
        Kind::All(parts) => format!(
            "all({})",
            parts
                .iter()
                .map(formula_text)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        Kind::Exists(atom, body) => format!("some {}: {}", atom_text(atom), formula_text(body)),
    }
}
