//! A guess that fits the tables, as the tests beyond them see it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use grundy_base::{Error, Meter};
use grundy_lang::tree::{BinaryOp, Expr};
use grundy_lang::{Formula, Rules, Value};

use super::scope::Scope;
use crate::find::expr::Inspect;
use crate::find::rows::Rows;

/// No power of numbers below this is too large for the rule language.
const SMALL: i64 = 256;

/// The positions at which a guess has held, by the values of the free params.
pub(super) type Evidence = BTreeMap<Vec<i64>, BTreeSet<Vec<Value>>>;

pub(super) struct Candidate<'a> {
    pub scope: &'a Scope<'a>,
    /// The solved positions, all of which the guess gives.
    pub rows: &'a Rows,
    pub formula: &'a Formula,

    /// The numbers in the guess.
    pub constants: Vec<i64>,
    has_powers: bool,
    pub work: &'a Meter,
    /// Each test that holds adds to it.
    pub evidence: RefCell<Evidence>,
}

/// The largest number among some values and their items.
pub(super) fn largest(values: &[Value]) -> i64 {
    let numbers = values
        .iter()
        .flat_map(|value| value.items().iter().chain([value]));
    numbers.filter_map(Value::as_i64).fold(0, i64::max)
}

impl<'a> Candidate<'a> {
    pub fn new(
        scope: &'a Scope<'a>,
        rows: &'a Rows,
        expr: &Expr,
        formula: &'a Formula,
        work: &'a Meter,
    ) -> Self {
        Self {
            scope,
            rows,
            formula,
            work,
            evidence: RefCell::default(),
            constants: expr.parts().filter_map(Inspect::as_number).collect(),
            has_powers: expr.any(&mut |part| part.operands(BinaryOp::Pow).is_some()),
        }
    }

    /// Whether an error is no fault of the guess: a limit, or what may be a power that has grown too large.
    pub fn excuses(&self, error: &Error, rules: &Rules, position: &[Value]) -> bool {
        error.is_limit()
            || (self.has_powers && largest(position).max(largest(rules.param_values())) >= SMALL)
    }
}
