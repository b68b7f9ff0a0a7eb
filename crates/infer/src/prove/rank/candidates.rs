//! The quantities that a move may lower.

use grundy_lang::build::{binary, builtin, chain, comprehension, index, literal, pattern};
use grundy_lang::choices::tuples;
use grundy_lang::tree::BinaryOp::{Add, Eq, Mul, Sub};
use grundy_lang::tree::{Clause, Expr};
use grundy_lang::{Builtin, Rules, Type, Value};
use rustc_hash::FxHashSet;

use crate::prove::terms::{Terms, apply, param, weighted};

/// Candidate ranks over the fields of `terms`, the plainest first.
pub(super) fn candidates(rules: &Rules, terms: &mut Terms) -> Vec<Expr> {
    let mut sizes = Vec::new();
    let mut lengths = Vec::new();
    let mut others = Vec::new();
    for field in terms.inputs.clone() {
        match field.ty {
            Type::Int => sizes.push(field),
            Type::Str => {
                sizes.push(apply(Builtin::Len, &field));
                for letter in rules.alphabet().into_iter().take(4) {
                    others.extend(of_letter(terms, &field, letter));
                }
            }
            _ => {
                sizes.push(apply(Builtin::Sum, &field));
                lengths.push(apply(Builtin::Len, &field));
                others.extend(of_list(terms, &field));
            }
        }
    }
    let mut all = sizes.clone();
    if let Some(total) = chain(Add, sizes.clone()) {
        all.push(total);
    }
    all.extend(others);
    let quantities: Vec<Expr> = sizes.into_iter().chain(lengths).take(6).collect();
    all.extend(weighted_sums(&quantities, &bounds(rules)));
    let mut seen = FxHashSet::default();
    all.retain(|candidate| seen.insert(candidate.clone()));
    all
}

/// The clause `for i in indices(sequence)`, with `i` and the distances of that place from the two ends.
fn places(terms: &mut Terms, sequence: &Expr) -> (Clause, Expr, [Expr; 2]) {
    let i = terms.scope.declare("i", Type::Int);
    let indices = builtin(
        Builtin::Indices,
        vec![sequence.clone()],
        Type::list(Type::Int),
    );
    let each = Clause::For(pattern(std::slice::from_ref(&i)), indices);
    let from_the_end = binary(apply(Builtin::Len, sequence), Sub, i.clone());
    (each, i.clone(), [i, from_the_end])
}

fn sum(item: Expr, clauses: Vec<Clause>) -> Expr {
    apply(Builtin::Sum, &comprehension(item, clauses))
}

/// How often a letter occurs in a string, and how far its occurrences are from either end.
fn of_letter(terms: &mut Terms, string: &Expr, letter: char) -> Vec<Expr> {
    let letter = literal(Value::string([letter]), Type::Str);
    let chars = builtin(Builtin::Chars, vec![string.clone()], Type::list(Type::Str));
    let mut all = vec![builtin(
        Builtin::Count,
        vec![chars, letter.clone()],
        Type::Int,
    )];
    let (each, i, distances) = places(terms, string);
    let is_letter = Clause::If(binary(index(string.clone(), i), Eq, letter));
    for distance in distances {
        all.push(sum(distance, vec![each.clone(), is_letter.clone()]));
    }
    all
}

/// What falls when the items of a list merge, split, even out, or move towards either end.
fn of_list(terms: &mut Terms, list: &Expr) -> Vec<Expr> {
    let length = apply(Builtin::Len, list);
    let x = terms.scope.declare("x", Type::Int);
    let each_item = Clause::For(pattern(std::slice::from_ref(&x)), list.clone());
    let mut all = vec![
        length.clone(),
        binary(apply(Builtin::Sum, list), Sub, length),
        sum(binary(x.clone(), Mul, x), vec![each_item]),
    ];
    let (each, i, distances) = places(terms, list);
    for distance in distances {
        let moment = binary(distance, Mul, index(list.clone(), i.clone()));
        all.push(sum(moment, vec![each.clone()]));
    }
    all
}

/// What a growing field may stay below: the first params, and the largest numbers of the rules.
fn bounds(rules: &Rules) -> Vec<Expr> {
    let values = rules.param_values();
    let params = (0..values.len()).filter(|&at| values[at].as_int().is_some());
    let numbers = rules
        .literals()
        .into_iter()
        .rev()
        .filter(|value| value.as_int().is_some());
    let numbers = numbers.take(2).map(|number| literal(number, Type::Int));
    params.take(3).map(param).chain(numbers).collect()
}

/// Sums with small weights, the lightest first. What is subtracted may also be subtracted from a bound.
fn weighted_sums(quantities: &[Expr], bounds: &[Expr]) -> Vec<Expr> {
    let small: &[i64] = if quantities.len() <= 3 {
        &[0, 1, -1, 2, 3, -2]
    } else {
        &[0, 1, -1, 2]
    };
    let mut choices: Vec<Vec<i64>> = tuples(&vec![small.len(); quantities.len()])
        .skip(1)
        .map(|tuple| tuple.iter().map(|&at| small[at]).collect())
        .collect();
    choices.sort_by_key(|weights| weights.iter().map(|weight| weight.abs()).sum::<i64>());
    let mut all = Vec::new();
    for weights in choices.iter().take(400) {
        all.push(weighted(quantities, weights));
        let subtracted: i64 = weights.iter().filter(|&&weight| weight < 0).sum();
        if subtracted < 0 {
            let weights = [&[-subtracted], &weights[..]].concat();
            for bound in bounds {
                all.push(weighted(
                    &[std::slice::from_ref(bound), quantities].concat(),
                    &weights,
                ));
            }
        }
    }
    all.into_iter().flatten().collect()
}
