//! Rewrites a formula so that it needs no quotient by a variable, which automata cannot compute.

use num_traits::{One, Signed};

use crate::automata::logic::{Atom, Kind, Op, Test};
use crate::automata::{Formula, Function, Term};

/// The conjuncts of a formula, also those under its own existential quantifiers.
fn bounds(formula: &Formula) -> Vec<&Formula> {
    match formula.kind() {
        Kind::All(parts) => parts.iter().flat_map(bounds).collect(),
        Kind::Exists(_, body) => bounds(body),
        _ => vec![formula],
    }
}

/// Where a search that must succeed runs up to a quotient, tries only its first and last few values.
pub(super) fn at_the_ends(formula: &Formula, wider: bool) -> Formula {
    match formula.kind() {
        Kind::Test(..) | Kind::Holds(..) => formula.clone(),
        Kind::Not(inner) => !at_the_ends(inner, !wider),
        Kind::All(parts) => Formula::all(parts.iter().map(|part| at_the_ends(part, wider))),
        Kind::Exists(atom, body) => {
            let Op::Variable(variable) = &**atom else {
                return formula.clone();
            };
            let body = at_the_ends(body, wider);
            // Instances imply the search, so they may stand for it only under an odd number of negations.
            if wider {
                return Formula::exists([*variable], body);
            }
            let bound = |test: &Formula| {
                let excess = test
                    .as_at_most_zero()
                    .filter(|excess| excess.variables().contains(variable))?;
                let divides = |atom: &&Atom| {
                    matches!(atom.applied(), Some((Function::Quotient, [_, divisor])) if divisor.as_constant().is_none())
                        && atom
                            .extent()
                            .variables
                            .iter()
                            .all(|own| formula.variables().contains(own))
                };
                excess
                    .parts()
                    .iter()
                    .map(|(atom, _)| atom)
                    .find(divides)
                    .map(Atom::term)
            };
            let Some(last) = bounds(&body).into_iter().find_map(bound) else {
                return Formula::exists([*variable], body);
            };
            let instance = |value: Term| {
                (value.at_least(0) & body.substitute(&[(*variable, value)])).propagated(true)
            };
            Formula::any([0.into(), 1.into(), &last - 1, last].map(instance))
        }
    }
}

/// Multiplies a comparison through by the divisor of its quotients.
pub(super) fn without_quotients(formula: &Formula) -> Formula {
    let Kind::Test(test @ (Test::AtMostZero | Test::Zero), term) = formula.kind() else {
        return formula.clone();
    };
    let quotient = |atom: &Atom| match atom.applied() {
        Some((Function::Quotient, [x, divisor])) if divisor.as_constant().is_none() => {
            Some((x.clip(), divisor.clone()))
        }
        _ => None,
    };
    let mut quotients: Vec<_> = term
        .parts()
        .iter()
        .filter_map(|(atom, w)| Some((quotient(atom)?, w)))
        .collect();
    let Some(divisor) = quotients.first().map(|((_, divisor), _)| divisor.clone()) else {
        return formula.clone();
    };
    quotients.retain(|((_, own), _)| *own == divisor);
    let rest = term.map(|atom| {
        if quotient(atom).is_some_and(|own| own.1 == divisor) {
            0.into()
        } else {
            atom.term()
        }
    });
    let multiplied = match &quotients[..] {
        // x / m <= v just if x < (v + 1) m, and x / m >= v just if x >= v m.
        [((x, _), weight)] if weight.abs().is_one() => {
            let multiple = -(&rest * *weight) * &divisor;
            let (at_most, at_least) = (x.below(&multiple + &divisor), x.at_least(multiple));
            match test {
                Test::Zero => at_most & at_least,
                _ if weight.is_positive() => at_most,
                _ => at_least,
            }
        }
        // (x / m) m = x - x % m.
        _ => test.of(&(quotients
            .iter()
            .map(|((x, d), w)| (x - x.remainder(d)) * *w)
            .sum::<Term>()
            + &rest * &divisor)),
    };
    // A quotient by anything less than 1 is 0.
    divisor.at_least(1).select(multiplied, test.of(&rest))
}
