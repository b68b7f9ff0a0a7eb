//! Small expressions over given quantities, one for each behaviour on some rows.

use grundy_base::{Budget, Result};
use rustc_hash::FxHashSet;

use crate::prove::syntax::bracketed;

/// How many expressions there may be.
const MOST: usize = 60_000;

/// An expression, with its value in each row.
#[derive(Clone)]
pub struct Candidate {
    pub text: String,
    pub values: Vec<i64>,
    /// Whether it can stand on the left of `+` or `-` without brackets.
    is_sum: bool,
}

impl Candidate {
    pub fn quantity(text: String, values: Vec<i64>) -> Self {
        Self {
            is_sum: !text.contains(['^', '|', '&', '<', '>'])
                && !text.starts_with("if ")
                && !text.starts_with("let "),
            text,
            values,
        }
    }
}

type Operator = (char, fn(i64, i64) -> Option<i64>);

const OPERATORS: [Operator; 4] = [
    ('-', i64::checked_sub),
    ('+', i64::checked_add),
    ('^', |a, b| (a >= 0 && b >= 0).then_some(a ^ b)),
    ('%', |a, b| (b > 0).then(|| a.rem_euclid(b))),
];

/// The quantities, and what up to `operations` operators make of them; the shortest first.
pub fn enumerate(
    mut quantities: Vec<Candidate>,
    operations: usize,
    budget: &Budget,
) -> Result<Vec<Candidate>> {
    let mut seen = FxHashSet::default();
    quantities.sort_by_key(|quantity| quantity.text.len());
    quantities.retain(|quantity| seen.insert(quantity.values.clone()));
    let (mut all, mut newest) = (quantities.clone(), 0);
    for _ in 0..operations {
        let mut made = Vec::new();
        for (known, quantity) in all[newest..]
            .iter()
            .flat_map(|known| quantities.iter().map(move |quantity| (known, quantity)))
        {
            budget.check()?;
            for (a, b, (sign, apply)) in OPERATORS
                .iter()
                .map(|operator| (known, quantity, operator))
                .chain([(quantity, known, &OPERATORS[0])])
            {
                let values: Option<Vec<i64>> = a
                    .values
                    .iter()
                    .zip(&b.values)
                    .map(|(&a, &b)| apply(a, b))
                    .collect();
                if let Some(values) =
                    values.filter(|values| seen.len() < MOST && seen.insert(values.clone()))
                {
                    let left = if a.is_sum && "+-".contains(*sign) {
                        a.text.clone()
                    } else {
                        bracketed(&a.text)
                    };
                    made.push(Candidate {
                        text: format!("{left} {sign} {}", bracketed(&b.text)),
                        values,
                        is_sum: *sign != '^',
                    });
                }
            }
        }
        made.sort_by_key(|candidate| candidate.text.len());
        newest = all.len();
        all.extend(made);
    }
    Ok(all)
}
