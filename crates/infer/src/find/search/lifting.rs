//! Finds a sequence at each setting of the params, and then each of its constants as a formula in the params.

use super::synthesis::forms;
use super::{Best, sequence};
use crate::find::expr::{Evaluator, Expr, Op};
use crate::find::rows::Rows;

const SETTINGS: usize = 8;
const POINTS: usize = 4000;

/// A formula, and the inputs at which it was found.
type Instance<'a> = (&'a Expr, &'a [i64]);

fn differ_in_numbers_only(a: &Expr, b: &Expr) -> bool {
    (a.op() == b.op() || (a.as_number().is_some() && b.as_number().is_some()))
        && a.args()
            .iter()
            .zip(b.args())
            .all(|(a, b)| differ_in_numbers_only(a, b))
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
    let arg = |place: usize| {
        let args: Vec<Instance> = instances
            .iter()
            .map(|(expr, inputs)| (&expr.args()[place], *inputs))
            .collect();
        lifted(&args, forms, evaluator)
    };
    let args: Vec<Expr> = (0..first.args().len()).map(arg).collect::<Option<_>>()?;
    Some(if let Op::Binary(op) = first.op() {
        args[0].binary(*op, &args[1])
    } else {
        Expr::new(first.op().clone(), args)
    })
}

pub(super) fn search(best: &mut Best) {
    let (rows, work) = (best.rows, best.work());
    let [axis] = rows.axes()[..] else { return };
    work.spend(rows.len() * 50);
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
        found.extend(
            alone
                .found
                .map(|expr| (expr.apply(&[Expr::var(axis)]), &line.inputs[..])),
        );
    }
    let forms = forms(&(0..axis).collect::<Vec<_>>());
    for (place, (model, _)) in found.iter().enumerate() {
        let alike = found[place..]
            .iter()
            .filter(|(expr, _)| differ_in_numbers_only(model, expr));
        let instances: Vec<Instance> = alike.map(|(expr, inputs)| (expr, *inputs)).collect();
        if let Some(formula) =
            lifted(&instances, &forms, &mut Evaluator::new(rows)).filter(|_| instances.len() > 2)
        {
            best.offer(formula);
        }
    }
}
