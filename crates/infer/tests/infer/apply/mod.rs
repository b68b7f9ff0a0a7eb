//! Formulas at work, checked against plain enumeration where that is possible.

mod counts;
mod intervals;
mod moves;

use grundy_base::Status;
use grundy_infer::apply::{Claim, Claims};
use grundy_lang::{Formula, Rules, Type};

/// Rules with a formula, which may be for values or for outcomes.
fn game(rules: &str, formula: &str) -> (Rules, Claims) {
    let rules = Rules::from_text(rules).unwrap();
    let claim = |ty| {
        Formula::from_text(&rules, formula, ty)
            .ok()
            .map(|formula| Claim {
                formula,
                status: Status::Proved,
                checked: None,
            })
    };
    let claims = Claims {
        p: claim(Type::Bool),
        sg: claim(Type::Int),
        winning: None,
    };
    assert!(claims.outcomes().is_some(), "{formula} does not parse");
    (rules, claims)
}

const WYTHOFF: (&str, &str) = (
    "state a, b  move (a - i, b) for i in 1..a  move (a, b - i) for i in 1..b  move (a - i, b - i) for i in 1..min(a, b)",
    "let d = abs(a - b) in min(a, b) == (d + isqrt(5 * d * d)) / 2",
);
const KAYLES: (&str, &str) = (
    "state n  split [a, n - k - a] for k in 1..2 for a in 0..n - k",
    "if n == 0 then 0 else if n in [3, 6, 18, 39] then 3 else if n in [9, 21, 57] then 4 else if n == 28 then 5
     else if n in [11, 22, 34, 70] then 6 else if n == 15 then 7 else [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7][n % 12]",
);
