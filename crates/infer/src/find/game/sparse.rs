//! Long lists with one item that is not blank. Boxes of lists stay short, so a rule about places needs these.

use grundy_base::Meter;
use grundy_lang::{Interpreter, Kind, Value};
use grundy_solve::Solver;

use super::scope::{Scope, Setting};

const LONGEST: usize = 40;
const ITEMS: [u64; 6] = [1, 2, 3, 4, 5, 7];

/// Such positions with their values, as far as `units` of work allow.
pub(super) fn solved(
    scope: &Scope,
    setting: &Setting,
    units: u64,
    work: &Meter,
) -> Vec<(Value, i64)> {
    let rows: Vec<(Value, Value)> = match setting.rules.axes() {
        [axis] if axis.kind == Kind::List => ITEMS.map(|item| (0.into(), item.into())).into(),
        [axis]
            if axis.kind == Kind::String
                && let [a, b] = scope.alphabets[0].usual[..] =>
        {
            [(a, b), (b, a)]
                .map(|(blank, item)| (Value::string([blank]), Value::string([item])))
                .into()
        }
        _ => Vec::new(),
    };
    let mut solver = Solver::new(&setting.rules, work.budget());
    let mut interpreter = Interpreter::new(&setting.rules, work.budget());
    let mut found = Vec::new();
    for ((blank, item), is_last) in rows.iter().flat_map(|row| [(row, true), (row, false)]) {
        solver.limit_work(units / (2 * rows.len() as u64));
        for length in 1..=LONGEST {
            let mut items = vec![blank.clone(); length];
            items[if is_last { length - 1 } else { 0 }] = item.clone();
            let position = match blank.as_int() {
                Some(_) => Value::list(items),
                None => Value::string(items.iter().flat_map(Value::characters).copied()),
            };
            if !scope.covers(std::slice::from_ref(&position)) {
                continue;
            }
            interpreter.limit_steps(10_000);
            let Ok(Some(state)) = interpreter.opening(std::slice::from_ref(&position)) else {
                continue;
            };
            let Ok(value) = solver.value(&state) else {
                break;
            };
            found.push((position, value.into()));
        }
    }
    work.goes_on(solver.work());
    found
}
