//! Recognises a take-and-break game in a rule file, and finds its code.
//!
//! Each case of a statement is rewritten over the sizes of the parts that it leaves. If its conditions then only
//! compare parts with each other and with 0, they depend on nothing but the order of the parts, and trying the few
//! small ones shows which digit it is.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use grundy_base::{Budget, Meter, Result};
use grundy_games::heaps::{Code, Digit, Restriction};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Interpreter, Rules, choices};

use super::affine::{Affine, Case};
use crate::grid::Grid;

const MOST_PARTS: usize = 4;

/// The positive parts that a move leaves, ascending, with each size replaced by its rank from 1.
type Shape = Vec<i64>;

/// `form op 0`.
type Condition = (Affine, BinaryOp);

/// The code of the game, if the rules state a take-and-break game on one heap. It is heedless of `start` and misère.
pub fn heap_code(rules: &Rules, budget: &Budget) -> Option<Code> {
    if !super::is_plain(rules) {
        return None;
    }
    code_of(&mut Interpreter::new(rules, budget))
}

pub(super) fn code_of(interpreter: &mut Interpreter) -> Option<Code> {
    if interpreter.rules().program().fields.len() != 1 {
        return None;
    }
    let mut shapes: BTreeMap<u64, BTreeSet<Shape>> = BTreeMap::new();
    for case in Case::all(interpreter)? {
        let (taken, conditions, parts) = over_parts(&case, interpreter)?;
        shapes
            .entry(taken)
            .or_default()
            .extend(shapes_of(parts, |sizes| {
                conditions.iter().all(|condition| holds(condition, sizes))
            }));
    }
    let digits: Vec<_> = shapes
        .iter()
        .map(|(&taken, shapes)| Some((taken, digit(shapes)?)))
        .collect::<Option<_>>()?;
    let cycles = digits
        .iter()
        .any(|(taken, digit)| *taken == 0 && (digit.allows(0) || digit.allows(1)));
    if cycles {
        return None;
    }
    Code::finite(digits).ok()
}

/// How many counters a case takes, its conditions on the parts, and the number of parts.
fn over_parts(case: &Case, interpreter: &mut Interpreter) -> Option<(u64, Vec<Condition>, usize)> {
    let parts = match &case.rule.target.kind {
        _ if !case.rule.split => std::slice::from_ref(&case.rule.target),
        ExprKind::List(parts) if parts.len() <= MOST_PARTS => parts,
        _ => return None,
    };
    let variables = case.rule.locals.len();
    let heap = Affine::variable(0, variables);
    let mut parts: Vec<Affine> = parts
        .iter()
        .map(|part| case.affine(part, interpreter))
        .collect::<Option<_>>()?;
    let mut conditions = Vec::new();
    for &(slot, from, to) in &case.loops {
        let variable = Affine::variable(slot, variables);
        let (dividend, divisor) = case.quotient(to, interpreter)?;
        conditions.push((
            variable.plus(-1, &case.affine(from, interpreter)?)?,
            BinaryOp::Ge,
        ));
        conditions.push((dividend.plus(-divisor, &variable)?, BinaryOp::Ge));
    }
    for filter in &case.filters {
        comparisons(case, filter, interpreter, &mut conditions)?;
    }
    let rest = parts
        .iter()
        .try_fold(heap.clone(), |rest, part| rest.plus(-1, part))?;
    let taken = match (rest.as_constant(), &conditions[..]) {
        (Some(taken), _) => taken,
        // `split [] if n == 3` and `move 0 if n == 3` leave n - 3, which is then nothing.
        (None, [(form, BinaryOp::Eq)])
            if rest == heap && parts.len() <= 1 && form.coefficients[0].abs() == 1 =>
        {
            parts = vec![form.times(form.coefficients[0])?];
            -parts[0].constant
        }
        _ => return None,
    };
    let count = parts.len();
    let conditions = change_variables(parts, conditions, case.loops.len())?;
    if !conditions.iter().all(depends_on_order_alone) {
        return None;
    }
    Some((taken.try_into().ok()?, conditions, count))
}

fn comparisons(
    case: &Case,
    filter: &Expr,
    interpreter: &mut Interpreter,
    conditions: &mut Vec<Condition>,
) -> Option<()> {
    use BinaryOp::*;
    match &filter.kind {
        ExprKind::Binary(And, left, right) => {
            comparisons(case, left, interpreter, conditions)?;
            comparisons(case, right, interpreter, conditions)
        }
        ExprKind::Binary(op @ (Eq | Ne | Lt | Le | Gt | Ge), left, right) => {
            conditions.push((
                case.affine(left, interpreter)?
                    .plus(-1, &case.affine(right, interpreter)?)?,
                *op,
            ));
            Some(())
        }
        _ => None,
    }
}

/// The conditions over the parts instead of the heap and the loop variables, if the two determine each other.
fn change_variables(
    parts: Vec<Affine>,
    conditions: Vec<Condition>,
    loops: usize,
) -> Option<Vec<Condition>> {
    let old = parts.first()?.coefficients.len();
    let count = parts.len();
    if count != loops + 1 {
        return None;
    }
    let widened = |form: &Affine| Affine {
        constant: form.constant,
        coefficients: [&form.coefficients[..], &vec![0; count]].concat(),
    };
    let equation = |(at, part): (usize, &Affine)| {
        widened(part).plus(-1, &Affine::variable(old + at, old + count))
    };
    let mut equations: Vec<Affine> = parts
        .iter()
        .enumerate()
        .map(equation)
        .collect::<Option<_>>()?;
    let mut conditions: Vec<Condition> = conditions
        .iter()
        .map(|(form, op)| (widened(form), *op))
        .collect();
    while let Some(equation) = equations.pop() {
        let slot = equation.coefficients[..old]
            .iter()
            .position(|coefficient| coefficient.abs() == 1)?;
        for form in equations
            .iter_mut()
            .chain(conditions.iter_mut().map(|(form, _)| form))
        {
            *form = form.plus(
                -form.coefficients[slot] * equation.coefficients[slot],
                &equation,
            )?;
        }
    }
    for (form, _) in &mut conditions {
        form.coefficients.drain(..old);
    }
    Some(conditions)
}

fn depends_on_order_alone((form, op): &Condition) -> bool {
    // As `form >= 0`, or as a test of equality.
    let (sign, slack) = match op {
        BinaryOp::Gt => (1, 1),
        BinaryOp::Lt => (-1, 1),
        BinaryOp::Le => (-1, 0),
        _ => (1, 0),
    };
    let constant = sign * form.constant - slack;
    let is_equality = matches!(op, BinaryOp::Eq | BinaryOp::Ne);
    let mut terms: Vec<i64> = form
        .coefficients
        .iter()
        .filter(|&&term| term != 0)
        .map(|term| sign * term)
        .collect();
    terms.sort_unstable();
    let rising = terms.iter().all(|&term| term > 0);
    let falling = terms.iter().all(|&term| term < 0);
    let is_difference = terms == [-1, 1];
    match constant {
        0 => rising || falling || is_difference,
        _ if is_equality => false,
        -1 => rising || falling || is_difference,
        1.. => rising,
        _ => falling,
    }
}

fn holds((form, op): &Condition, sizes: &[i64]) -> bool {
    let terms = form
        .coefficients
        .iter()
        .zip(sizes)
        .map(|(&coefficient, &size)| i128::from(coefficient) * i128::from(size));
    op.accepts((terms.sum::<i128>() + i128::from(form.constant)).cmp(&0))
}

/// The shapes of `parts` sizes that pass the test. Sizes up to `parts` show every order that there is.
fn shapes_of(parts: usize, test: impl Fn(&[i64]) -> bool) -> BTreeSet<Shape> {
    let sizes: Vec<i64> = (0..=parts as i64).collect();
    let mut shapes = BTreeSet::new();
    let Ok(()) = choices::product::<_, Infallible>(&vec![&sizes[..]; parts], |sizes| {
        let rank = |size: &i64| {
            (1..=*size)
                .filter(|smaller| sizes.contains(smaller))
                .count() as i64
        };
        let mut shape: Shape = sizes.iter().filter(|&&size| size > 0).map(rank).collect();
        shape.sort_unstable();
        if test(sizes) {
            shapes.insert(shape);
        }
        Ok(())
    });
    shapes
}

/// The digit that allows exactly these shapes.
fn digit(shapes: &BTreeSet<Shape>) -> Option<Digit> {
    let counts: BTreeSet<usize> = shapes.iter().map(Vec::len).collect();
    let allowed = |restriction: Restriction| {
        let fits = |sizes: &[i64]| {
            let different = BTreeSet::from_iter(sizes).len();
            let restricted = match restriction {
                Restriction::PairwiseUnequal => different == sizes.len(),
                Restriction::NotAllEqual => different > 1,
                Restriction::AllEqual => different == 1,
                Restriction::None => true,
            };
            !sizes.contains(&0) && (restricted || sizes.len() < 2)
        };
        counts
            .iter()
            .flat_map(|&count| shapes_of(count, fits))
            .collect::<BTreeSet<_>>()
            == *shapes
    };
    let restrictions = [
        Restriction::None,
        Restriction::PairwiseUnequal,
        Restriction::NotAllEqual,
        Restriction::AllEqual,
    ];
    let restriction = restrictions
        .into_iter()
        .find(|&restriction| allowed(restriction))?;
    Some(Digit::new(
        counts.iter().map(|count| 1 << count).sum(),
        restriction,
    ))
}

pub(super) fn fill(code: &Code, grid: &mut Grid, meter: &Meter) -> Result<()> {
    // The meter pays in advance, in place of the kernels. This is about what a game without a sparse space costs.
    let heaps = grid.len() as u64;
    // With many digits that split, values grow large and each digit takes a pass of its own.
    let splitting = code.digits().filter(|(_, digit)| digit.allows(2)).count() as u64;
    let passes = if splitting > 4 { 32 * splitting } else { 1 };
    let work = heaps.saturating_mul(20 + heaps.saturating_mul(passes) / 64);
    meter.afford(work)?;
    meter.spend(work)?;
    let values =
        grundy_games::heaps::values(code, heaps - 1, &meter.budget().without_work_limit())?;
    for (heap, value) in values.iter().enumerate() {
        grid.set_value(heap, value);
    }
    Ok(())
}
