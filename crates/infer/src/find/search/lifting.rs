//! Finds a sequence at each setting of the params, and then each of its constants as a formula in the params.

use grundy_lang::tree::Expr;

use super::synthesis::forms;
use super::{Best, sequence};
use crate::find::expr::{Build, Evaluator, Inspect, simplify, var};
use crate::find::rows::Rows;

const SETTINGS: usize = 8;
const POINTS: usize = 4000;

/// A formula, and the inputs at which it was found.
type Instance<'a> = (&'a Expr, &'a [i64]);

/// The formula with 0 for each number outside its tables.
fn shape(expr: &Expr) -> Expr {
    let mut shape = expr.clone();
    shape.rewrite(&mut |part| {
        if part.as_number().is_some() {
            *part = 0.into();
        }
    });
    shape
}

/// One formula for instances of the same shape.
fn lifted(instances: &[Instance], forms: &[Expr], evaluator: &mut Evaluator) -> Option<Expr> {
    let (first, _) = *instances.first()?;
    if instances.iter().all(|(expr, _)| *expr == first) {
        return Some(first.clone());
    }
    if first.as_number().is_some() {
        let gives = |form: &&Expr| {
            instances
                .iter()
                .all(|(number, inputs)| evaluator.on(form, inputs) == number.as_number())
        };
        return forms.iter().find(gives).cloned();
    }
    let mut whole = first.clone();
    for (place, child) in whole.children_mut().into_iter().enumerate() {
        let children: Vec<Instance> = instances
            .iter()
            .map(|(expr, inputs)| (expr.children()[place], *inputs))
            .collect();
        *child = lifted(&children, forms, evaluator)?;
    }
    simplify(&mut whole);
    Some(whole)
}

pub(super) fn search(best: &mut Best) {
    let (rows, work) = (best.rows, best.work());
    let [axis] = rows.axes()[..] else { return };
    work.goes_on(rows.len() as u64 * 50);
    let lines = rows.lines(axis);
    let mut found = Vec::new();
    for line in lines.iter().take(SETTINGS) {
        let table = Rows::of_pairs(rows.target, line.points.iter().take(POINTS).copied());
        let mut alone = Best {
            search: best.search,
            rows: &table,
            depth: best.depth + 1,
            found: None,
            bound: best.bound,
        };
        work.share(3, || sequence::search(&mut alone));
        if let Some(expr) = alone.found {
            found.push((expr.apply(&[var(axis)]), &line.inputs[..]));
        }
    }
    let forms = forms(&(0..axis).collect::<Vec<_>>());
    for (place, (model, _)) in found.iter().enumerate() {
        let alike = found[place..]
            .iter()
            .filter(|(expr, _)| shape(model) == shape(expr));
        let instances: Vec<Instance> = alike.map(|(expr, inputs)| (expr, *inputs)).collect();
        if instances.len() > 2
            && let Some(formula) = lifted(&instances, &forms, &mut Evaluator::new(rows))
        {
            best.offer(formula);
        }
    }
}
